/* The grammar of translations: a search whose moves come from zones and whose branches end by their status.
 * What it finds is an estimate. */
#ifndef ABG_GEOMETRY_GRAMMAR_GRAMMAR_H
#define ABG_GEOMETRY_GRAMMAR_GRAMMAR_H

#include "runtime/geometry/grammar/tree.h"
#include "runtime/search/agent.h"
#include "runtime/search/solve.h"

/* The most positions that a search makes if its budget limits neither them nor the time. */
enum { GRAMMAR_USUAL_NODES = 100000 };

typedef struct {
    Value value;        /* unknown if a fight ends with neither side clearly ahead */
    const Branch *best; /* one of the root's; NULL if the game is over */
    bool is_race;       /* the search of a race came to its end; otherwise it is a fight's */
    int64_t score;      /* a fight's */
    int32_t depth;      /* the last of a fight's that was finished, or 0 */
} Estimate;

/* Fails, with an error that says why, unless the game has pieces with reach that move one at a time. */
bool grammar_suits(const Program *program, Error *error);

/* Searches the tree's root, within a share of the budget's nodes and time. A budget that runs out is no
 * failure: the estimate so far is the answer. */
bool grammar_search(Tree *tree, double share, Estimate *estimate, Error *error);

/* Returns the value of one of the root's moves, searching it if need be; unknown unless the estimate is a
 * race's. */
Value grammar_rate(Tree *tree, const Estimate *estimate, Branch *branch);

/* Appends the moves that the estimate expects, as far as the tree has them. Returns false without memory. */
bool grammar_line(const Tree *tree, const Estimate *estimate, MoveList *line);

/* Returns advice that orders moves as the tree did, and elsewhere as it would. The tree outlives it. */
MoveAdvice grammar_advice(Tree *tree);

/* Plays the estimate's move. */
extern const AgentKind agent_lg;

#endif
