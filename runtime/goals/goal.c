#include "runtime/goals/goal.h"

#include "runtime/game/state.h"

enum { LATCH_ACHIEVED = 1, LATCH_FAILED = 2, LATCH_BITS = 2, OUT_OF_REACH = INT32_MAX };

typedef struct {
    bool holds;
    int64_t needs; /* OUT_OF_REACH if it can never hold */
} Standing;

static unsigned latch_of(Latches latches, uint32_t atom) {
    return latches >> atom * LATCH_BITS & (LATCH_ACHIEVED | LATCH_FAILED);
}

static int64_t test_atom(const Atom *atom, Referee *referee, const State *state, Outcome outcome, int order) {
    const bool is_over = outcome.result != RESULT_ONGOING;
    const bool counts = atom->rule->has_needs && !atom->is_negated && !is_over;
    if (atom->is_win && outcome.result == RESULT_WIN && outcome.winner == atom->owner)
        return TESTED_ACHIEVED;
    int64_t tested = 0;
    if (counts || !atom->is_win)
        tested = referee_ask_goal(referee, ENTRY_GOAL_TEST, state, atom->instance, atom->owner,
                                  counts ? order + 1 : 0);
    if (tested == TESTED_ACHIEVED)
        return tested;
    if (is_over || tested < 0)
        return TESTED_FAILED;
    return tested < OUT_OF_REACH ? tested : OUT_OF_REACH - 1;
}

static Standing atom_standing(const Atom *atom, unsigned latch, int64_t needs) {
    if (latch == LATCH_ACHIEVED)
        return (Standing){!atom->is_negated, atom->is_negated ? OUT_OF_REACH : 0};
    if (atom->is_negated)
        return (Standing){true, 0};
    return (Standing){false, latch ? OUT_OF_REACH : needs};
}

static Standing combine(GoalOperator operation, Standing left, Standing right) {
    if (operation == GOAL_AND)
        return (Standing){left.holds && right.holds, left.needs > right.needs ? left.needs : right.needs};
    return (Standing){left.holds || right.holds, left.needs < right.needs ? left.needs : right.needs};
}

int64_t goal_test(const Goal *goal, Referee *referee, const State *state, Outcome outcome, int order,
                  Latches *latches) {
    if (state_is_mid_turn(referee->program, state))
        return 0;
    /* A goal of one part is settled as soon as that is, so it needs no latch. */
    if (goal->atom_count == 1)
        return test_atom(goal->atoms, referee, state, outcome, order);
    Standing stack[MAX_ATOMS] = {0};
    uint32_t depth = 0;
    for (const GoalStep *step = goal->steps; step < goal->steps + goal->step_count; step++) {
        if (step->operation != GOAL_PART) {
            depth--;
            stack[depth - 1] = combine(step->operation, stack[depth - 1], stack[depth]);
            continue;
        }
        const Atom *atom = &goal->atoms[step->goal];
        const int64_t tested =
            latch_of(*latches, step->goal) ? 0 : test_atom(atom, referee, state, outcome, order);
        if (tested < 0)
            *latches |= (Latches)(tested == TESTED_ACHIEVED ? LATCH_ACHIEVED : LATCH_FAILED)
                        << step->goal * LATCH_BITS;
        stack[depth++] = atom_standing(atom, latch_of(*latches, step->goal), tested);
    }
    if (stack[0].holds)
        return TESTED_ACHIEVED;
    return stack[0].needs == OUT_OF_REACH ? TESTED_FAILED : stack[0].needs;
}

/* What would bring about a part that must not be achieved is worth a move by either side. */
void goal_tries(const Goal *goal, Referee *referee, const State *state, Latches latches, int order,
                MoveList *points) {
    for (uint32_t i = 0; i < goal->atom_count; i++) {
        const Atom *atom = &goal->atoms[i];
        if (!latch_of(latches, i))
            referee_hint(referee, ENTRY_GOAL_TRIES, state, atom->instance, atom->owner, order, NULL, points);
    }
}

void goal_matters(const Goal *goal, Referee *referee, const State *state, Latches latches, const Word *zone,
                  MoveList *points) {
    for (uint32_t i = 0; i < goal->atom_count; i++) {
        const Atom *atom = &goal->atoms[i];
        if (!latch_of(latches, i) && (atom->is_negated ? atom->rule->has_tries : atom->rule->has_matters))
            referee_hint(referee, atom->is_negated ? ENTRY_GOAL_TRIES : ENTRY_GOAL_MATTERS, state,
                         atom->instance, atom->owner, 1, zone, points);
    }
}
