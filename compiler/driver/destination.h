/* The file that a verb's -o names. */
#ifndef ABG_DRIVER_DESTINATION_H
#define ABG_DRIVER_DESTINATION_H

#include "runtime/commands/command.h"

/* Returns the path, or NULL with an error if writing there would destroy the game or another source. */
const char *destination_of(const Command *command, Error *error);

#endif
