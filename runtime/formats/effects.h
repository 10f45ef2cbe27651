/* What a move does, as far as a notation marks it. */
#ifndef ABG_FORMATS_EFFECTS_H
#define ABG_FORMATS_EFFECTS_H

#include "runtime/game/game.h"

typedef struct {
    bool captures; /* the enemy has fewer pieces after it */
    bool checks;   /* an enemy king is then within the capturing reach of the mover's pieces */
    bool wins;
} Effects;

/* Returns the effects of a legal move; without memory, none. `king` is a kind, or NO_INDEX. */
Effects effects_of_move(Referee *referee, const State *state, Move move, int king);

#endif
