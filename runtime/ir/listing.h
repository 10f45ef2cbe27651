/* The text form of a program. */
#ifndef ABG_IR_LISTING_H
#define ABG_IR_LISTING_H

#include "runtime/ir/program.h"

/* Appends the description and the code of a verified program. */
void listing_write(const Program *program, Text *text);

#endif
