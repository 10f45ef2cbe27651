/* Games between two agents. They come in pairs: both start alike, and the agents change sides. */
#ifndef ABG_SEARCH_AGENTS_MATCH_H
#define ABG_SEARCH_AGENTS_MATCH_H

#include "runtime/base/cluster.h"
#include "runtime/search/agent.h"

/* A kind of agent with its setup, from which each game opens a fresh one. */
typedef struct {
    const AgentKind *kind;
    AgentSetup setup;
} Entrant;

/* A position, with the moves that led there for the history rules to see. */
typedef struct {
    const State *first;
    const Move *moves;
    size_t move_count;
} Start;

/* One finished game. The arrays are by entrant. */
typedef struct {
    uint64_t number; /* from 0 */
    int sides[SIDE_COUNT];
    size_t start_length; /* the line's moves that belong to the start */
    uint64_t turns;      /* since the start */
    Outcome outcome;
    bool is_cut; /* it went on too long, and counts as drawn */
    uint64_t moves[SIDE_COUNT], nodes[SIDE_COUNT];
    double seconds[SIDE_COUNT];
} Bout;

typedef struct {
    const Game *game;
    Entrant entrants[SIDE_COUNT]; /* in the first game of a pair, the first one is to move at the start */
    const Start *starts;          /* taken in turn, one a pair; none is a finished game */
    size_t start_count;
    uint64_t games;
    uint64_t opening_turns; /* played at random after the start, fewer if that keeps ending the game */
    uint64_t most_turns;
    double closing_time; /* unless 0: a thread that has played a game begins no other once the budget has run
                            so long */
    uint64_t seed;
    unsigned threads; /* games played at once. Under node budgets the games do not depend on it */

    /* May be NULL. Its ranks take the games in turn, and rank 0 is told of them all. */
    const Cluster *cluster;

    /* Told of each game, one at a time but in any order. It may change the line. */
    bool (*record)(void *context, const Bout *bout, Line *line, Error *error);
    void *context;
} Match;

/* Copies the line's present position into `arena`. Fails if the game is over. */
bool match_copy_start(Line *line, Arena *arena, Start *start, Error *error);

/* Plays the games, each move a node of `budget`. If that stops, so do the games under way, unrecorded. */
bool match_run(const Match *match, Budget *budget, Error *error);

typedef struct {
    double low, high;
} Interval;

/* Returns Wilson's 95% interval for a share of `count` games. With draws as halves it errs on the wide side.
 */
Interval match_interval(double points, uint64_t count);

#endif
