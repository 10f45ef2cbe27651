/* What a search needs to know about the kinds of piece, whatever the position: their steps, their distances
 * to each point, and what their goals are worth. All of it is worked out on demand and kept. */
#ifndef ABG_GEOMETRY_EXCHANGES_CHART_H
#define ABG_GEOMETRY_EXCHANGES_CHART_H

#include "runtime/geometry/distance.h"
#include "runtime/geometry/stage.h"

/* In a table of distances. It is small enough to add to. */
enum { FAR = 1 << 28 };

/* One step of a piece, and the points on which another piece would stop it. */
typedef struct {
    Point end;
    PointList passed;
} Step;

/* In rising order of their ends. */
typedef struct {
    const Step *steps;
    uint32_t count;
    const uint8_t *places; /* by slot: 1 + the index of the step to it, or 0; NULL on a large board */
} Steps;

/* What comes of reaching a point that a piece heads for. */
typedef enum {
    GOAL_NONE,         /* it heads for none */
    GOAL_OTHER,        /* nothing that shows at once */
    GOAL_PROMOTES,     /* it changes kind */
    GOAL_WINS_IF_SAFE, /* its side wins unless the reply prevents it */
    GOAL_WINS,
} Reward;

typedef struct {
    Reward reward;
    int becomes;              /* the most valuable kind that it can turn into, or its own */
    const int32_t *distances; /* to the nearest such point, by slot; NULL for GOAL_NONE */
} KindGoal;

typedef struct KindChart KindChart;

/* After a failure, which the atlas remembers, answers are empty or FAR. */
typedef struct {
    Atlas *atlas;
    Steps **steps;    /* by kind, side and mode, and then by slot; `steps` is NULL until it is known */
    KindChart *kinds; /* by kind and side */
    int32_t *nowhere; /* a table of distances that are all FAR */
    Point *queue;     /* scratch, with room for every slot */
    Word *origin, *blockers, *reached;
    State *trial;
    MoveList moves;
    uint64_t trials; /* positions made to find out what the rules allow; the budget counts them too */
} Chart;

/* Prepares a chart in the atlas's arena, or returns false without memory. It is released with
 * chart_close() either way. */
bool chart_open(Chart *chart, Atlas *atlas);
void chart_close(Chart *chart);

/* Returns whether a spread over the board should be given up after so many points, for the time or for
 * Ctrl-C. It never is on a small board, where finishing costs little and the answer is better for it. */
bool chart_is_late(const Chart *chart, size_t points_done);

/* Works out, and remembers, what chart_steps() does not find in its table. */
const Steps *chart_find_steps(Chart *chart, const Piece *piece, int mode, Point from);

/* Returns the steps of a piece like this from a point. `mode` is 0 or REACH_CAPTURING. */
static inline const Steps *chart_steps(Chart *chart, const Piece *piece, int mode, Point from) {
    const Steps *table = chart->steps[(piece->kind * SIDE_COUNT + piece->side) * 2 + mode];
    return table && table[from].steps ? &table[from] : chart_find_steps(chart, piece, mode, from);
}

/* Returns the step that ends on `to`, or NULL, without the use of `places`. */
const Step *steps_search(const Steps *steps, Point to);

/* Returns the step of a piece like this between two points, or NULL. */
static inline const Step *chart_step(Chart *chart, const Piece *piece, int mode, Point from, Point to) {
    const Steps *steps = chart_steps(chart, piece, mode, from);
    if (!steps->places)
        return steps_search(steps, to);
    return steps->places[to] ? &steps->steps[steps->places[to] - 1] : NULL;
}

/* Returns whether a piece like `captor` ever takes one like `victim`, which stands within its reach. */
bool chart_can_take(Chart *chart, const Piece *captor, const Piece *victim);

/* Returns, by slot, the length of the shortest trajectories of a piece like this to `end`. */
const int32_t *chart_distances(Chart *chart, const Piece *piece, Point end, Ending ending);

/* Returns the goal of a piece like this. The reward is found by playing a last step. */
const KindGoal *chart_goal(Chart *chart, const Piece *piece);

/* Returns whether the rules forbid a piece like `captor` to take one like `victim` where one like `guard`
 * could take it back, as with kings in chess. It is found by setting that up. */
bool chart_is_deterred(Chart *chart, const Piece *captor, const Piece *victim, const Piece *guard);

#endif
