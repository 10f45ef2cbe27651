/* A private copy of a line, from whose end one thread tries out continuations. */
#ifndef ABG_SEARCH_AGENTS_WALK_H
#define ABG_SEARCH_AGENTS_WALK_H

#include "runtime/base/budget.h"
#include "runtime/game/line.h"

/* Zero is a closed walk. */
typedef struct {
    const Program *program;
    Referee *referee;
    Line *line;
    State *state, *trial; /* where the path has led; room to try a move from there */
    MoveList path;
    size_t history_length; /* at the end of the line */
    uint64_t played_out;   /* the moves of the last playout */
    uint64_t stretch;      /* how many moves may be made between looks at a budget */
} Walk;

/* Opens a walk at the game's start. walk_close() releases it, whether or not this succeeds. */
bool walk_open(Walk *walk, const Game *game, uint64_t seed, Error *error);
void walk_close(Walk *walk);

/* Returns whether the first `length` moves of `line` begin with the walk's own line. */
bool walk_is_behind(const Walk *walk, const Line *line, size_t length);

/* Makes the walk's line a copy of the first `length` moves of `line`, with an empty path. */
bool walk_follow(Walk *walk, const Line *line, size_t length, Error *error);

/* Goes back to the end of the line. */
void walk_return(Walk *walk);

/* Plays a legal move. */
void walk_step(Walk *walk, Move move);

/* Returns how the game would stand after a legal move, the history draws included. */
Outcome walk_try(Walk *walk, Move move);

/* Plays random moves to the end of the game, after which the walk can only return. A game that goes on
 * too long counts as drawn; the result is RESULT_ONGOING only after a fault or if the budget ran out. */
Outcome walk_play_out(Walk *walk, Budget *budget);

/* Returns what such an outcome is worth to `side`, from 0 to 1. A quick win is worth a little more than a
 * slow one, so that a side that is far ahead makes progress. */
double walk_reward(const Walk *walk, Outcome outcome, int side);

/* Turns the referee's fault into an error that gives the moves that led to it. Returns false. */
bool walk_take_fault(Walk *walk, Error *error);

/* Returns how many moves a game may last before it is taken to be endless. */
uint64_t walk_longest_game(const Program *program);

#endif
