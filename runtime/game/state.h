/* States: flat blocks that are copied, compared and hashed as bytes. */
#ifndef ABG_GAME_STATE_H
#define ABG_GAME_STATE_H

#include "runtime/ir/program.h"

/* Returns `count` zeroed states in a row, to be released with free(), or NULL. */
State *state_new(const Program *program, size_t count);

/* Returns one state of such a row. */
static inline State *state_at(const Program *program, State *states, size_t index) {
    return (State *)((char *)states + index * program->state_size);
}

/* Copies a whole state, its bookkeeping too. */
static inline void state_copy(const Program *program, State *copy, const State *state) {
    memcpy(copy, state, program->state_size);
}

/* Compare and hash states by their identity. */
bool state_equal(const Program *program, const State *left, const State *right);
uint64_t state_hash(const Program *program, const State *state);

/* Read and write an integer field's element, which must exist. */
int64_t state_integer(const State *state, const Field *field, uint32_t element);
void state_put_integer(State *state, const Field *field, uint32_t element, int64_t value);

/* Return a set field's element, which must exist, to read or to write. */
const Word *state_set(const State *state, const Field *field, uint32_t element);
Word *state_writable_set(State *state, const Field *field, uint32_t element);

/* Returns the side that makes the next move. */
int state_mover(const Program *program, const State *state);

/* Returns whether a turn is under way, with more steps to come. */
bool state_is_mid_turn(const Program *program, const State *state);

/* Sets `result` to the points where the side's pieces of a kind stand. */
void state_pieces(const Program *program, const State *state, int kind, int side, Word *result);

/* Sets `result` to the points that hold any piece. */
void state_occupied(const Program *program, const State *state, Word *result);

/* Finds a piece on `point`: the first kind, and side, on a shared board. The side of a neutral piece
 * is NO_INDEX. Returns false if there is none. */
bool state_piece_at(const Program *program, const State *state, Point point, int *kind, int *side);

/* Adds a piece. Returns false if its kind has units and all of them are on the board. */
bool state_put_piece(const Program *program, State *state, int kind, int side, Point point);

#endif
