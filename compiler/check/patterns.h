/* Patterns for `abg learn` in a game that declares none. */
#ifndef ABG_CHECK_PATTERNS_H
#define ABG_CHECK_PATTERNS_H

#include "compiler/check/checker.h"

/* Returns a pattern for each goal of one or two points and each move of one, on a lattice of two dimensions;
 * or nothing if one of `models` has `features` already. */
Nodes usual_patterns(Checker *checker, Nodes models);

#endif
