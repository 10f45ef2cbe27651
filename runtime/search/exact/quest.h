/* Shares the work on a position among the searches, until what is asked of it is proved. */
#ifndef ABG_SEARCH_EXACT_QUEST_H
#define ABG_SEARCH_EXACT_QUEST_H

#include "runtime/search/exact/prover.h"

typedef enum { USE_ALPHABETA = 1, USE_PROOF_NUMBERS = 2, USE_BOTH = 3 } Searches;

/* Asks for a win of any length. */
#define ANY_LENGTH (FOREVER - 1)

/* A goal, and what is proved of it in the line's position. */
typedef struct {
    WinGoal goal;
    Fact fact;
    Move winning; /* the mover's best in the proof of `won_in`, or NO_MOVE if the table gave that */
    Move saving;  /* the same for `safe_for` */
} Quest;

/* Returns a quest that holds what the table knows. */
Quest quest_begin(Prover *prover, WinGoal goal);

/* Returns whether the goal is won, and its length is the shortest. */
static inline bool quest_is_exact(const Quest *quest) {
    return quest->fact.won_in == quest->fact.safe_for + 1 && quest->fact.won_in != 0;
}

/* Works on goals that exclude each other, until one is won within `enough` turns or by its shortest way, or
 * none can ever be. Returns false if the prover is stopped first, or the budget has counted `last_node`. */
bool quests_settle(Prover *prover, Searches searches, Quest *quests, size_t count, uint32_t enough,
                   uint64_t last_node);

/* Return `winning` and `saving`, searching for the move if need be; or NO_MOVE if the prover is stopped. */
Move quest_winning_move(Prover *prover, Quest *quest);
Move quest_saving_move(Prover *prover, Quest *quest);

#endif
