/* One thread's Monte Carlo tree. It has no transpositions, so what it proves holds under the history rules.
 */
#ifndef ABG_SEARCH_AGENTS_TREE_H
#define ABG_SEARCH_AGENTS_TREE_H

#include "runtime/search/agents/placing.h"

/* A move and the position after it. Children lie in a row, in the order of the game's moves. */
typedef struct {
    Move move;
    double score; /* the sum of the rewards, for `side` */
    uint32_t visits;
    uint32_t first_child, child_count;
    float echo_score, echo_visits; /* of the playouts in which `side` made this move at any time */
    uint16_t distance;             /* with a verdict: the most moves that the proof still takes */
    uint8_t verdict;               /* as proved; otherwise VERDICT_ONGOING */
    uint8_t side;                  /* that makes the move */
} TreeNode;

/* Zero, with the walk opened and the settings filled in, is an empty tree. Node 0 is the root. */
typedef struct {
    double exploration; /* the weight of uncertainty; negative for the usual one */
    bool may_echo;      /* credit moves as if they had come first, in a game that suits that */
    size_t memory;      /* in bytes */

    Walk walk;
    Placing placing;
    TreeNode *nodes;
    size_t count, capacity;
    uint32_t *trail;     /* the nodes from the root to the walk's state */
    size_t drawn_length; /* so many of them are credited with a draw that a side on the way could take */
    Word *owners;
    MoveList moves;
} Tree;

/* Moves the root to the end of `line`, keeping what is known of that position. */
bool tree_follow(Tree *tree, const Line *line, Error *error);

/* Adds playouts, each a node of the budget, until that runs out, the root is proved or has only one move,
 * or the walk's referee has a fault. A tree that fills its memory drops its least visited branches. */
void tree_grow(Tree *tree, Budget *budget);

/* Returns the best child of a node whose `count` children are given, or NULL if there are none. */
const TreeNode *tree_best(const TreeNode *children, size_t count);

/* Releases the tree's memory and its walk. */
void tree_free(Tree *tree);

#endif
