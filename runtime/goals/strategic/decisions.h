/* What `abg learn` reads from games about the players' taste: the instances that they had to choose from, and
 * how near each came to the move that was played. */
#ifndef ABG_STRATEGIC_DECISIONS_H
#define ABG_STRATEGIC_DECISIONS_H

#include "runtime/goals/strategic/instance.h"

enum { LARGEST_FEATURE = 1023 /* greater ones are read as this, and likewise below zero */ };

/* A position of a game, and the move that was played there. */
typedef struct {
    Matcher matcher;
    const State *state;
    Point ends[2]; /* of the move */
    uint32_t end_count;
    int64_t radius; /* a move this near an instance's points is an attempt at it */
    bool is_held_out;
    Word *points; /* scratch, as is the next */
    MoveList features;
} Moment;

typedef struct {
    const int16_t *features; /* a pattern's, and then its `change`; NULL for one of the game's models */
    uint32_t model;
    float credit; /* from 1 if it names the very move, to 0 if the move was no attempt at it */
    float weight; /* how many instances it stands for, where there were too many to keep */
    float gain;   /* of one of the game's models */
} Alternative;

typedef struct Decision Decision;
struct Decision {
    Decision *next;
    Alternative *alternatives;
    size_t count;
    bool is_held_out;
};

/* Zero is none. They are released with their arena. */
typedef struct {
    Arena arena;
    Decision *first;
    size_t count, alternative_count;
    Random random;
} Decisions;

/* Returns the steps of a king between two points; on a board without coordinates, 0 or 1. */
int64_t distance_between(const Board *board, Point one, Point other);

/* Sets the scratch points to an instance's arguments and what it changes, and the matcher's spare state to
 * its prediction. Returns the first argument that is a point, or NOWHERE. */
Point moment_locate(Moment *moment, Instance instance);

/* Returns how far one of the scratch points is from the nearer end of the move; INT64_MAX if it has none. */
int64_t moment_distance(const Moment *moment, Point point);

/* Writes the features of an instance of a pattern. Returns false after a fault. */
bool moment_read_features(Moment *moment, Instance instance, int16_t *features);

/* Adds the choice among the mover's `patterns` and the instances of its models, unless the move was an
 * attempt at none. The caller tests the referee for a fault, and the budget for a stop. */
void decisions_add(Decisions *decisions, Moment *moment, Instances patterns);

#endif
