/* Moves as text: `e2-e4`, `e7-e8=Q`, `d4`, `take(2,3)`, `pass`. */
#ifndef ABG_GAME_NOTATION_H
#define ABG_GAME_NOTATION_H

#include "runtime/game/game.h"

/* Appends the text of a legal move, which no other legal move of `state` shares. */
void notation_write(Referee *referee, const State *state, Move move, Text *text);

/* Appends the same text for every legal move, each followed by a NUL, and returns their number. It is
 * far quicker than writing them one by one. */
size_t notation_write_all(Referee *referee, const State *state, Text *texts);

/* Finds the legal move that `text` names. Otherwise the error says whether it is unreadable,
 * illegal or ambiguous, and what could be played. */
bool notation_read(Referee *referee, const State *state, const char *text, Move *move, Error *error);

/* Appends the usual text of any move of the game's rules, legal or not, which others may share. */
void notation_write_short(Referee *referee, const State *state, Move move, Text *text);

/* Returns whether `text` is a way to write `move`, which need not be legal. */
bool notation_names(Referee *referee, const State *state, Move move, const char *text);

#endif
