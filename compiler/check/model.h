/* One model or plan. strategy.c gathers them. */
#ifndef ABG_CHECK_MODEL_H
#define ABG_CHECK_MODEL_H

#include "compiler/check/checker.h"

/* Checks it in the game's scope, all but what `inverse` and `serves` name. */
DeclaredModel check_model(Checker *checker, const Node *node);

#endif
