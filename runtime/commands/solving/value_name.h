/* A value as `solve` gives it. */
#ifndef ABG_COMMANDS_SOLVING_VALUE_NAME_H
#define ABG_COMMANDS_SOLVING_VALUE_NAME_H

#include "runtime/search/solve.h"

/* Returns the word for a value, in text and in JSON. */
static inline const char *value_name(Value value) {
    static const char *const names[] = {
        [VALUE_LOSS] = "loss", [VALUE_UNKNOWN] = "unknown", [VALUE_DRAW] = "draw", [VALUE_WIN] = "win"};
    return names[value];
}

#endif
