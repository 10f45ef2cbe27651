/* What `abg learn` reads from games: each time that a player went for a pattern's goal, and how it ended. */
#ifndef ABG_STRATEGIC_ATTEMPTS_H
#define ABG_STRATEGIC_ATTEMPTS_H

#include "runtime/goals/strategic/decisions.h"

enum { FARTHEST_MOVE = 3 };

typedef struct {
    int32_t change; /* in the evaluation, until the goal was decided */
    int8_t dx, dy;  /* from the first point of the instance to the end of the move */
    bool has_offset, succeeded, is_held_out;
    uint8_t side;
} GoalAttempt;

/* Those of one pattern. Zero is none. */
typedef struct {
    GoalAttempt *items;
    int16_t *features; /* the pattern's, for each in turn */
    size_t count, capacity;
} GoalAttempts;

typedef struct {
    int64_t radius; /* a move this near an instance's points is an attempt */
    size_t horizon; /* the moves within which its goal has to be decided */
    size_t length;  /* the moves that are studied; later ones only decide goals */
    bool is_held_out;
} AttemptTerms;

/* Adds a line's attempts to `attempts`, which has a list for each of the program's models, and its
 * choices to `decisions`. */
bool attempts_gather(GoalAttempts *attempts, Decisions *decisions, Line *line, AttemptTerms terms,
                     Budget *budget, Error *error);

/* Releases one list and leaves it empty. */
void attempts_free(GoalAttempts *attempts);

#endif
