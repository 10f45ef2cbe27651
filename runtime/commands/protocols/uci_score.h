/* An agent's verdict as UCI gives it: in moves to a mate, or in hundredths of a pawn. */
#ifndef ABG_COMMANDS_PROTOCOLS_UCI_SCORE_H
#define ABG_COMMANDS_PROTOCOLS_UCI_SCORE_H

#include "runtime/search/agent.h"

/* Returns what stands for a pawn: the least by which losing one piece at the start changes the evaluation. */
double uci_pawn(Referee *referee);

/* Appends ` score cp N` or ` score mate N` for `side`, which is to move; or nothing if the choice has
 * neither. */
void uci_write_score(const Choice *choice, int side, double pawn, Text *text);

#endif
