/* Warnings for the parts of a game that can never matter. */
#ifndef ABG_LOWER_DEAD_RULES_H
#define ABG_LOWER_DEAD_RULES_H

#include "compiler/lower/lowering.h"

/* Warns of them, once the playing entries are written. What a param switches off is left alone. */
void warn_of_dead_rules(Lowering *lowering);

#endif
