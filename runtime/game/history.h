/* The states between turns of a line of play, the present one included, for the repetition rules. */
#ifndef ABG_GAME_HISTORY_H
#define ABG_GAME_HISTORY_H

#include "runtime/ir/machine.h"

typedef struct History History;

/* Returns whether the rules look at the earlier states for more than a draw. */
static inline bool history_decides(const Program *program) {
    return program->repetition == REPETITION_DECIDES || program->repetition == REPETITION_FORBIDDEN;
}

/* Returns an empty history, or NULL without memory. It compares the fields with `is_compared`. */
History *history_new(const Program *program);

/* Releases it. NULL is allowed. */
void history_free(History *history);

/* Makes the machine's code consult and extend `history`, or none if that is NULL. */
void history_attach(History *history, Machine *machine);

/* Adds a state. Returns false without memory, which is asked for only to beat the longest length. */
bool history_push(History *history, const State *state);

/* Returns the number of states held. */
size_t history_length(const History *history);

/* Keeps the first `length` states. */
void history_cut(History *history, size_t length);

/* Returns how many of the states held are the same as `state`. */
int64_t history_count(History *history, const State *state);

#endif
