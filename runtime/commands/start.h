/* Brings a command's line to the position that its options name. */
#ifndef ABG_COMMANDS_START_H
#define ABG_COMMANDS_START_H

#include "runtime/commands/command.h"
#include "runtime/formats/epd.h"

/* Applies --position or --record; then `entry`, a line of the --each file or NULL; then --moves and
 * --turn. Whatever the line held before is forgotten. */
bool start_position(Command *command, const EpdLine *entry, Error *error);

/* Returns whether any option says where to start. */
bool start_is_named(const Options *options);

/* Restarts the line at a position text or a FEN, or at the start if `text` is NULL. */
bool start_at_text(Line *line, const char *text, Error *error);

/* Gives the turn to the side of this name. If it changes hands, the line restarts there. */
bool start_give_turn(Line *line, const char *name, Error *error);

#endif
