/* The tree of the grammar of translations. It is kept whole, and a position that is reached in two ways is
 * one node, so no move is ever made twice: its size is the number of positions made. */
#ifndef ABG_GEOMETRY_GRAMMAR_TREE_H
#define ABG_GEOMETRY_GRAMMAR_TREE_H

#include "runtime/game/line.h"
#include "runtime/geometry/grammar/race.h"

/* For the side to move. An ordinary score is a balance of worth. */
#define SCORE_WON (INT64_C(1) << 60)  /* the game is won in every line of the tree */
#define SCORE_SURE (INT64_C(1) << 59) /* it is won by the status of a zone */

/* What a move does for a zone. */
typedef enum {
    PURPOSE_WAIT,      /* nothing: it lies on no trajectory */
    PURPOSE_STOP,      /* no move at all: the side lets the other show its threat */
    PURPOSE_CAPTURE,   /* ends an attack on the piece on `point` */
    PURPOSE_RUN,       /* a step towards the goal on `point` */
    PURPOSE_INTERCEPT, /* a step towards the trajectory of the enemy on `point` */
    PURPOSE_ESCORT,    /* a step towards dominating the trajectory of the friend on `point` */
    PURPOSE_ATTACK,    /* threatens the piece on `point` */
    PURPOSE_UNBLOCK,   /* opens a friend's attack on the piece on `point` */
    PURPOSE_CONFINE,   /* dominates a retreat of the piece on `point`, or lines up behind its cover */
    PURPOSE_RETREAT,   /* takes the piece on `point` out of danger, or makes room for that */
    PURPOSE_DOMINATE,  /* dominates `point`, where a refutation arrived or captured */
    PURPOSE_BLOCK,     /* stands in the way of a refutation that went to `point` */
    PURPOSE_FORCED,    /* answers an attack on the priceless piece on `point` */
} Purpose;

typedef struct {
    Purpose purpose;
    Point point;
} Motive;

enum { MOST_MOTIVES = 2 };

typedef struct Node Node;
typedef struct Tree Tree;

typedef struct {
    Move move;                    /* NO_MOVE for PURPOSE_STOP */
    Node *child;                  /* NULL until the move is made */
    Motive motives[MOST_MOTIVES]; /* the first of the zones that it serves */
    int64_t hope;                 /* the most that those can win */
    int64_t winnings; /* what a capture or an arrival gains in its exchange; negative for others */
    int32_t priority; /* higher ones are tried first */
    uint32_t work;    /* the positions made under it */
    uint8_t zone_count;
    uint8_t cost;       /* in a fight, the depth that it uses; in a race, 1 if it makes no progress */
    bool is_closed;     /* the exchange on its stop loses */
    bool is_dormant;    /* it is tried only if a bad line brings it in */
    bool is_brought_in; /* it was dormant */
    bool is_defence;    /* it would have helped in a bad line */
    bool is_first;      /* it is the move that first reached its child */
} Branch;

/* Fills in all but the move of each branch, for the position in the scene. */
typedef void Planner(Tree *tree, Branch *branches, size_t count);

/* A bound on a score, and the depth of the search that gave it. */
typedef struct {
    int64_t score;
    int32_t depth;
} Bound;

struct Node {
    State *state;
    Node *next; /* in its bucket */
    Branch *branches;
    uint32_t branch_count;
    Planner *planner; /* NULL until it has branches */
    int mover;
    bool is_over; /* the game is, or the position is an earlier one that is to be avoided */
    bool is_race, is_on_path;
    bool must_win[SIDE_COUNT], may_win[SIDE_COUNT]; /* by the end of the game, or by the zones' statuses */

    /* In a race. Each array is by the side whose win is in question. */
    bool is_contested;           /* guards meet here or in the lines that decide it */
    uint32_t height[SIDE_COUNT]; /* 0 until that side is found to win, and then more than in its lines */
    uint32_t visit[SIDE_COUNT];
    int32_t patience; /* at the last visit */

    /* In a fight. */
    bool is_appraised;
    bool is_forced; /* the mover may not stop */
    int64_t score;
    Bound lower, upper;
    Branch stop;
    const Branch *answered; /* the last refutation whose defences were brought in */
    Branch *best;           /* the last that reached the bound that was asked for, or else came nearest */
};

struct Tree {
    Line *line;
    Referee *referee;
    const Program *program;
    Budget *budget;
    Arena arena; /* the nodes and their branches */
    Atlas atlas;
    Chart chart;
    Scene scene;
    Race race;
    const Node *shown; /* whose position the scene has */
    MoveList moves, path;
    bool has_faulty_path; /* the path leads to the referee's fault, and stays so */
    State *made;

    Node *root, **buckets;
    size_t node_count, bucket_count;
    uint64_t size;   /* the moves made */
    uint64_t limit;  /* the work stops once the budget has counted this many nodes */
    double deadline; /* or, unless this is 0, once it has run for so many seconds */
    uint32_t visit;  /* counts the passes over a race */
    uint32_t fight_depth;
    bool is_racing;   /* a fight only judges the end of a race, and searches no later race */
    bool is_wide;     /* a fight also tries moves that lie on no trajectory */
    uint64_t entries; /* the times that a branch was gone down */
};

/* Begins a tree at the line's position. `tree` is zero, or an earlier tree of the same game, whose geometry
 * is kept if it still holds. The line and the budget last while it is used. It is released with tree_close()
 * whether or not this succeeds. */
bool tree_open(Tree *tree, Line *line, Budget *budget, Error *error);
void tree_close(Tree *tree);

/* Makes the line's earlier positions count as draws, so that a side that is winning makes progress. */
void tree_avoid_repetition(Tree *tree);

/* Returns whether the work must stop. Answers from then on mean nothing. */
static inline bool tree_is_stopped(const Tree *tree) {
    return tree->budget->stop != STOP_NONE || tree->budget->nodes >= tree->limit ||
           referee_has_fault(tree->referee);
}

/* Returns the node of a position, or NULL if the tree has none. */
Node *tree_find(const Tree *tree, const State *state);

/* Gives the scene the node's position, and the race its zones if it is one. */
void tree_show(Tree *tree, const Node *node);

/* Gives a node a branch for each legal move, in order of priority, unless it has them from this planner.
 * Those of another keep their children. */
void tree_list(Tree *tree, Node *node, Planner *plan);

/* Goes down a branch, making its move if that is new, and returns the child; or NULL if the work must stop.
 * Otherwise tree_leave() is to follow, with the size that the tree had before. */
Node *tree_enter(Tree *tree, const Node *node, Branch *branch);
void tree_leave(Tree *tree, Branch *branch, uint64_t earlier_size);

/* Adds a zone to those that a move serves. */
void branch_serve(Branch *branch, Purpose purpose, Point point);

#endif
