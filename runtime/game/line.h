/* A line of play: a first state and the moves made from it, with the history that rules may see. */
#ifndef ABG_GAME_LINE_H
#define ABG_GAME_LINE_H

#include "runtime/game/game.h"

typedef struct Line Line;

/* Returns a line at the game's start, or NULL with an error. Until line_free(), the referee's
 * repetition rule looks at this line; so a referee has one line at a time, and outlives it. */
Line *line_new(Referee *referee, Error *error);

/* Releases it. NULL is allowed. */
void line_free(Line *line);

/* Forgets the moves and begins again at a copy of `state`, with `earlier_turns` played before it. */
bool line_restart(Line *line, const State *state, uint64_t earlier_turns, Error *error);

/* Returns the referee that it was made with. */
Referee *line_referee(const Line *line);

/* Returns the present state, valid until the line next changes. */
const State *line_state(const Line *line);

/* Returns the number of moves made. Each step of a turn is one. */
size_t line_length(const Line *line);

/* Return move `index`, from 0, and the state in which it was made (the present one at the length). */
Move line_move(const Line *line, size_t index);
const State *line_state_before(const Line *line, size_t index);

/* Returns the number of turns finished, the earlier ones included. */
uint64_t line_turns(const Line *line);

/* Plays a legal move. On a fault the line stays as it was, and the error names the rule, the
 * position and the moves that led there. */
bool line_play(Line *line, Move move, Error *error);

/* Takes back the last move, of which there must be one. */
void line_undo(Line *line);

/* Turns the referee's fault into an error as line_play() does. Returns false. */
bool line_take_fault(Line *line, Error *error);

/* The same for a search that met the fault in the state after `count` more moves than the line has. */
bool line_take_fault_after(Line *line, const Move *moves, size_t count, Error *error);

/* Appends the moves from number `first` on, with a space between turns and a comma between steps. */
void line_write(Line *line, size_t first, Text *text);

#endif
