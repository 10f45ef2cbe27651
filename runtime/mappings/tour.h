/* Visits what can be reached from a root, to test a condition at each stop: all of it, breadth first, or
 * where that is too much, along random games. A stop is a state and some extra bytes, such as a related
 * state. */
#ifndef ABG_MAPPINGS_TOUR_H
#define ABG_MAPPINGS_TOUR_H

#include "runtime/game/state_table.h"
#include "runtime/mappings/link.h"

/* What came of a check. Zero is empty; inspection_free() releases it. */
typedef struct {
    bool is_exhaustive;    /* every stop was reached; otherwise the check is no proof */
    uint64_t stops;        /* those tested one by one, in order of distance */
    uint64_t samples;      /* those tested along random games */
    const char *condition; /* the first that failed, such as "H3"; or NULL */
    Text reason;           /* why it did */
    bool is_shortest;      /* no failure is nearer to the root */
    State *root, *failure; /* two stops; the root is NULL if no moves lead to the failure */
    MoveList moves;        /* from the one to the other */
    MoveList image_moves;  /* those that go with them, or NO_MOVE */
    uint64_t states, several, most_images, failing; /* of a mapping's pairs */
    uint64_t imaged, reversed, losses;              /* moves of either sort; states lost for the mover */
} Inspection;

/* How much work a check may do. It has this much for each stage, and its nodes count towards `whole`. */
typedef struct {
    Budget *whole;
    uint64_t nodes; /* these two are 0 where the user sets no limit; if both are, the usual ones apply */
    double seconds;
    uint64_t seed;
} Allowance;

typedef struct Tour Tour;

/* Tests a stop, and offers those that follow it. It may give up once the budget has stopped. */
typedef void Examine(Tour *tour, const State *stop);

/* Set the first six members, and call tour_open(). */
struct Tour {
    Referee *referee;
    Link *link;        /* or NULL */
    size_t extra_size; /* a multiple of 8 */
    void *context;
    Allowance allowance;
    Inspection *inspection;

    Budget budget;
    Program shape;    /* of a stop, for the table */
    StateTable table; /* each stop, with the number of the one before */
    MoveList trail;   /* by stop: the move and the image's move that led to it */
    MoveList moves;   /* for `examine` to use, as is `next`, a state */
    State *next, *present, *offered, *chosen;
    uint32_t current, most_stops;
    bool is_sampling;
    uint32_t offers;
    Move chosen_moves[2];
    Random random;
    MoveList demands; /* see tour_rank() */
    uint32_t *ranks;  /* by stop, from 1; 0 for none */
};

/* Prepares a tour. tour_close() releases it, whether or not this succeeds. */
bool tour_open(Tour *tour, Error *error);
void tour_close(Tour *tour);

/* Examines every stop from a root, until one fails or the allowance is spent. `extra` may be NULL for zeros.
 * Here and below, false means an error, such as a fault in the rules or Ctrl-C. */
bool tour_exhaust(Tour *tour, const State *root, const void *extra, Examine *examine, Error *error);

/* The same, and then if it has neither failed nor finished, it goes on along random games. */
bool tour_inspect(Tour *tour, const State *root, const void *extra, Examine *examine, Error *error);

/* Examines along random games alone. */
bool tour_sample(Tour *tour, const State *root, const void *extra, Examine *examine, Error *error);

/* Opens a tour without extra bytes, and lists every state from the start. Fails if there are too many. */
bool tour_states(Tour *tour, Error *error);

/* Offers a stop that follows the present one. */
void tour_offer(Tour *tour, const State *state, const void *extra, Move move, Move image_move);

/* Offers the state after each of `moves`, in a tour without extra bytes. */
void tour_offer_moves(Tour *tour, const State *stop, const MoveList *moves);

/* Lists the stop's legal moves in `moves`. In a sample it keeps at most `most`, at random. */
void tour_list(Tour *tour, Referee *referee, const State *state, MoveList *moves, size_t most);

/* Records that a condition fails at a stop, unless the budget has stopped or one has failed already. Each
 * `{}` in the reason stands for `move`, which is legal for `referee` in `state`; the referee may be NULL. */
void tour_fail(Tour *tour, const char *condition, const char *reason, Referee *referee, const State *state,
               Move move);

/* Returns whether there is still something to do at this stop, and counts a node. */
bool tour_goes_on(Tour *tour);

/* Returns a stop's extra bytes. */
static inline void *stop_extra(const Program *program, const State *stop) {
    return (char *)stop + program->state_size;
}

/* Makes the stop with this number the present one, and returns it. */
const State *tour_visit(Tour *tour, uint32_t number);

/* After a whole tour without extra bytes, ranks the stops so that each of a stop's demands has an option of
 * lower rank. `list` calls tour_demand() for each demand, and then tour_option() for each of its options. If
 * no such ranks exist, the condition fails. If the allowance is spent, the tour is no longer exhaustive. */
bool tour_rank(Tour *tour, Examine *list, const char *condition, const char *reason, Error *error);
void tour_demand(Tour *tour);
void tour_option(Tour *tour, const State *state);

/* Returns the number of a stop without extra bytes, or NO_ENTRY. */
uint32_t tour_number(Tour *tour, const State *state);

/* Counts the states of the stops, and those that have several stops, for the inspection. */
bool tour_count_states(Tour *tour, Error *error);

/* Releases its memory, and leaves it empty. */
void inspection_free(Inspection *inspection);

#endif
