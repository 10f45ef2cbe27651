/* The graph that a lambda search builds, and the walk through it. A node is a state with an aim. */
#ifndef ABG_GOALS_GRAPH_H
#define ABG_GOALS_GRAPH_H

#include "runtime/base/hash.h"
#include "runtime/goals/lambda.h"
#include "runtime/goals/points.h"

typedef uint32_t NodeId;
enum { NO_NODE = 0, FULL_WIDTH = HIGHEST_ORDER + 1 /* the order of a search without threats */ };
#define ENDLESS (UINT32_C(1) << 30) /* a proof number that stands for infinity */

enum {
    MODE_ALL_ATTACKS = 1,
    MODE_ALL_REPLIES = 2,
    MODE_DIRECT = 4, /* a threat of order n must win in n + 1 moves, the fewest that such an order can mean */
    MODE_ATTACKER_RETAKES = 8, /* bans by ko do not bind this side */
    MODE_DEFENDER_RETAKES = 16,
};

typedef struct {
    uint8_t order, mode;
    uint16_t plies; /* the most that may be taken; 0 for any number */
} Aim;

/* Edges that are no moves: to the same state at the next order down; to the state after a null move; and the
 * attacks that have not been listed yet. */
enum { EDGE_LOWER = -2, EDGE_NULL = -3, EDGE_MORE = -4 };

typedef struct {
    Move move;
    NodeId node;
    /* Estimates, until it has a node. A proof of 0 means that it achieves the goal. */
    uint16_t proof, disproof;
} Edge;

/* Where the defender moves, the only edge is at first the null move, and then the replies take its place. */
typedef struct {
    WideHash key;
    uint32_t proof, disproof;
    uint32_t first_edge, edge_count;
    uint32_t best;  /* the edge that proves it, or the longest reply */
    NodeId threat;  /* the proof after a null move, once there is one */
    NodeId refuter; /* the node after the reply that makes a doubtful disproof */
    uint32_t zone;  /* of its proof */
    uint32_t epoch; /* in which a doubtful disproof was made */
    float bulk;     /* a guess at the nodes that replaying its proof would take */
    Aim aim;
    uint16_t plies; /* enough for its proof */
    bool is_attack : 1, is_expanded : 1, is_on_path : 1;
    bool is_assumed : 1;  /* to fail, by a line that came back to it */
    bool is_doubtful : 1; /* its disproof leans on that, or on the limit of depth */
    bool is_too_deep : 1; /* it was given up at that limit */
    bool is_listed : 1;   /* by the check of a disproof */
    bool is_replayed : 1; /* its proof holds against every reply */
    bool has_ko : 1;      /* in its proof a reply is banned by ko */
} Node;

/* A place on the walk. Its state is valid until the walk next steps to the same depth. */
typedef struct {
    uint32_t depth;
    Latches latches;
    int64_t tested; /* what goal_test() said */
    uint64_t past;  /* a hash of the earlier states, where the rules look at them */
    size_t history_length;
    bool is_imagined; /* a null move led here, so the state may be one that play never reaches */
    bool is_unbound;  /* the side to move may repeat a position, whatever the rules say */
} Spot;

/* A zone is a set for each number of free moves that the defender might have had, from none. */
enum { ZONE_GRADES = 4, MERIT_SLOTS = 1 << 12 };

struct Lambda {
    Goal goal;
    Zones zones;
    Line *line;
    Referee *referee;
    const Program *program;
    Budget *budget;
    size_t first_length; /* of the line, when the goal was read */
    uint32_t words;
    bool looks_back; /* the rules see the history, for more than a draw */

    Node *nodes;
    Edge *edges;
    Word *zone_sets;
    NodeId *slots;
    uint32_t node_count, edge_count, zone_count;
    uint32_t node_capacity, edge_capacity, zone_capacity;
    size_t memory;
    uint32_t epoch;

    State *states, *spare; /* one for each depth; and three more */
    Move *path;            /* the move to each depth */
    uint32_t deepest, fault_depth;
    Word *mask;           /* of the words of a state's identity: the bits that count */
    Word *points, *focus; /* a set each */
    uint8_t *tiers;       /* by point */
    MoveList moves, hinted;
    uint32_t merits[SIDE_COUNT][MERIT_SLOTS]; /* how often a move has settled a node, by its hash */

    Spot root;
    float width;        /* the number of moves there */
    uint64_t last_node; /* the budget's count at which the present spell ends */
    bool has_met_ko;    /* an attack was banned by ko */
};

typedef enum { ANSWER_UNKNOWN, ANSWER_YES, ANSWER_NO } Answer;

/* graph.c */

/* Returns the node of a spot with an aim, new if need be; or NO_NODE once the budget has stopped. */
NodeId graph_node(Lambda *lambda, Spot spot, Aim aim);

/* Returns that node only if it exists. */
NodeId graph_find(Lambda *lambda, Spot spot, Aim aim);

/* Appends an edge to a node, whose edges are the last in the graph. */
void graph_add_edge(Lambda *lambda, NodeId id, Edge edge);

/* Moves a node's edges to the end of the graph, so that more can be added. */
void graph_reopen_edges(Lambda *lambda, NodeId id);

/* Gives a node an empty zone, and returns its sets; or NULL once the budget has stopped. */
Word *graph_new_zone(Lambda *lambda, NodeId id);

/* Returns the sets of a proved node's zone, valid until another is made. */
static inline Word *graph_zone(const Lambda *lambda, NodeId id) {
    return lambda->zone_sets + (size_t)lambda->nodes[id].zone * ZONE_GRADES * lambda->words;
}

/* Returns a proved node's best edge, which it must have. */
static inline Edge graph_best(const Lambda *lambda, NodeId id) {
    return lambda->edges[lambda->nodes[id].first_edge + lambda->nodes[id].best];
}

/* Returns the node of the lowest order on which a proved node's proof rests, at the same state. */
NodeId graph_lowest(const Lambda *lambda, NodeId id);

/* spot.c */

/* Returns the spot's state. */
State *spot_state(const Lambda *lambda, Spot spot);

/* Returns whether the attacker is to move. */
bool spot_is_attack(const Lambda *lambda, Spot spot);

/* Makes the line's present position the root. */
void spot_take_root(Lambda *lambda);

/* Leaves the referee as spot_take_root() found it. Returns false, with the error, after a fault. */
bool spot_leave_root(Lambda *lambda, Error *error);

/* Returns the spot after a legal move, EDGE_NULL, or NO_MOVE for a copy; tested at the aim's order if
 * `counts`. After a null move that the rules forbid, the goal counts as achieved. */
Spot spot_after(Lambda *lambda, Spot spot, Move move, Aim aim, bool counts);

/* Appends to the search's list the legal moves, or only those with an argument among `points` if that is not
 * NULL, and returns their number. */
size_t spot_moves(Lambda *lambda, Spot spot, const Word *points);

/* Returns whether a move of the same side's is legal here. */
bool spot_allows(Lambda *lambda, Spot spot, Move move);

/* Returns whether a ko bans a move, at `points` unless that is NULL: whether the side to move would have more
 * moves after two null moves, and with the history forgotten. */
bool spot_has_ban(Lambda *lambda, Spot spot, const Word *points);

/* Returns whether a move that is banned by ko would undo the goal, which has just been achieved at this spot.
 * `latches` are those from before that. */
bool spot_has_retake(Lambda *lambda, Spot spot, Latches latches);

/* Returns whether a move has one of these points. One with none has, unless it has no arguments at all. */
bool move_is_at(const Lambda *lambda, Move move, const Word *points);

/* Returns whether the spell may go on. */
static inline bool lambda_may_go_on(const Lambda *lambda) {
    return lambda->budget->nodes < lambda->last_node && lambda->budget->stop == STOP_NONE &&
           !referee_has_fault(lambda->referee);
}

/* expand.c */

/* Gives a new node its first edges. `guide` is the proof of a similar node, or NO_NODE. */
void expand_node(Lambda *lambda, NodeId id, Spot spot, NodeId guide);

/* Add the attacks that EDGE_MORE stood for; and the replies, once the threat is proved. */
void expand_attacks(Lambda *lambda, NodeId id, Spot spot);
void expand_replies(Lambda *lambda, NodeId id, Spot spot);

/* Returns the points at which the hints begin an attack of this order, valid until the walk goes on. */
const Word *expand_hinted_points(Lambda *lambda, Spot spot, int order);

/* Notes that a move of the attacker's, or of the defender's, has settled a node. */
void expand_note_merit(Lambda *lambda, bool is_attack, Move move);

/* zone.c */

/* Returns the points at which a reply might stop a proved threat, valid until the walk goes on. */
const Word *zone_of_replies(Lambda *lambda, Spot spot, NodeId threat);

/* Works out the zone of a node that has just been proved. */
void zone_of_proof(Lambda *lambda, NodeId id, Spot spot);

/* descent.c */

/* Returns the aim of the node to which an edge leads. */
Aim aim_after(Aim aim, Move move, bool ends_turn);

/* Returns the guide for the node to which an edge leads. */
NodeId guide_after(const Lambda *lambda, NodeId id, NodeId guide, Move move);

/* Searches a node until it is settled or the spell ends. A proof holds within its zones. */
Answer descent_solve(Lambda *lambda, NodeId id, Spot spot, NodeId guide);

/* Marks a node as disproved. `refuter` is the node after the reply that does it, or NO_NODE. */
void descent_refute(Lambda *lambda, NodeId id, NodeId refuter, bool is_doubtful);

/* Takes a node at the limit of depth to be disproved, doubtfully. */
void descent_give_up(Lambda *lambda, NodeId id);

/* disproof.c */

/* What a disproof rests on, from the best: only nodes that are disproved; one that was given up; one that was
 * taken to fail while on the path, and has not. */
typedef enum { FOOTING_FIRM, FOOTING_TOO_DEEP, FOOTING_OPEN } Footing;

/* Returns that for a disproved node, while no node is on the path. */
Footing disproof_footing(Lambda *lambda, NodeId id);

/* replay.c */

/* The same as descent_solve(), but a proof holds against every reply. */
Answer replay_solve(Lambda *lambda, NodeId id, Spot spot, NodeId guide);

#endif
