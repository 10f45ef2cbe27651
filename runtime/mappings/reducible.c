#include "runtime/mappings/reducible.h"

#include <stdlib.h>

#include "runtime/game/state.h"

typedef struct {
    const Claims *claims;
    MoveList before, after;
    int64_t *expected; /* by property, as are the flags */
    bool *has_move, *is_needed;
} Audit;

bool reducible_properties(Referee *referee, const State *state, MoveList *values) {
    values->count = 0;
    referee_tell(referee, state, ASK_PROPERTIES, 0, values);
    if (values->count != referee->program->claims->property_count)
        referee_lack_memory(referee);
    return !referee_has_fault(referee);
}

static bool completes_set(const SetList *sets, const int64_t *values, int side) {
    bool is_whole = true;
    for (uint32_t i = 0; i < sets->length; i++) {
        if (sets->members[i] == NO_INDEX && is_whole)
            return true;
        is_whole =
            sets->members[i] == NO_INDEX || (is_whole && values[sets->members[i]] == PROPERTY_OWNED + side);
    }
    return false;
}

/* Marks each of the side's properties that lies in a set which it can still complete. */
static void mark_needed(Audit *audit, int side) {
    const SetList *sets = &audit->claims->sets[side];
    const int64_t own = PROPERTY_OWNED + side;
    for (uint32_t first = 0, end = 0; first < sets->length; first = ++end) {
        bool is_open = true;
        for (; sets->members[end] != NO_INDEX; end++)
            is_open &= audit->expected[sets->members[end]] == PROPERTY_FREE ||
                       audit->expected[sets->members[end]] == own;
        for (uint32_t i = first; is_open && i < end; i++)
            audit->is_needed[sets->members[i]] = true;
    }
}

static bool follows_rule(Audit *audit, uint32_t taken, int mover) {
    const uint32_t count = audit->claims->property_count;
    memcpy(audit->expected, audit->before.moves, count * sizeof *audit->expected);
    memset(audit->is_needed, 0, count);
    audit->expected[taken] = PROPERTY_OWNED + mover;
    for (int side = 0; side < SIDE_COUNT; side++)
        mark_needed(audit, side);
    for (uint32_t i = 0; i < count; i++) {
        const bool stays = audit->expected[i] == PROPERTY_FREE || audit->is_needed[i];
        if (audit->after.moves[i] != (stays ? audit->expected[i] : PROPERTY_DEAD))
            return false;
    }
    return true;
}

static void examine_move(Tour *tour, const State *state, Move move) {
    Audit *audit = tour->context;
    Referee *referee = tour->referee;
    const int mover = state_mover(referee->program, state);
    state_after(referee, state, move, tour->next);
    if (!reducible_properties(referee, tour->next, &audit->after))
        return;
    uint32_t taken = 0;
    uint32_t taken_count = 0;
    for (uint32_t i = 0; i < audit->claims->property_count; i++) {
        if (audit->before.moves[i] == PROPERTY_FREE && audit->after.moves[i] != PROPERTY_FREE) {
            taken = i;
            taken_count++;
        }
    }
    if (state_mover(referee->program, tour->next) == mover)
        tour_fail(tour, "Q1", "after {} the same side moves again", referee, state, move);
    else if (taken_count != 1)
        tour_fail(tour, "Q3", "{} does not take exactly one property that is 0", referee, state, move);
    else if (!follows_rule(audit, taken, mover))
        tour_fail(tour, "Q4", "{} does not leave the properties as the sets demand", referee, state, move);
    else
        audit->has_move[taken] = true;
    tour_offer(tour, tour->next, NULL, move, NO_MOVE);
}

static void examine(Tour *tour, const State *state) {
    Audit *audit = tour->context;
    Referee *referee = tour->referee;
    const uint32_t count = audit->claims->property_count;
    if (!reducible_properties(referee, state, &audit->before))
        return;
    for (uint32_t i = 0; !tour->is_sampling && tour->current == 0 && i < count; i++)
        if (audit->before.moves[i] != PROPERTY_FREE)
            tour_fail(tour, "Q1", "a property is not 0 at the start", NULL, NULL, NO_MOVE);
    const Outcome outcome = referee_outcome(referee, state, DRAWS_SET_ASIDE);
    for (int side = 0; side < SIDE_COUNT; side++) {
        const bool has_won = outcome.result == RESULT_WIN && outcome.winner == side;
        if (has_won != completes_set(&audit->claims->sets[side], audit->before.moves, side))
            tour_fail(tour, "Q2",
                      has_won ? "a side has won without a whole set"
                              : "a side has a whole set, and has not won",
                      NULL, NULL, NO_MOVE);
    }
    if (outcome.result == RESULT_WIN)
        return;
    memset(audit->has_move, 0, count);
    moves_list(referee, state, &tour->moves, &tour->budget);
    for (size_t i = 0; i < tour->moves.count && tour_goes_on(tour); i++)
        examine_move(tour, state, tour->moves.moves[i]);
    for (uint32_t i = 0; i < count; i++)
        if (audit->before.moves[i] == PROPERTY_FREE && !audit->has_move[i])
            tour_fail(tour, "Q3", "a property that is 0 has no move", NULL, NULL, NO_MOVE);
}

bool reducible_check(Referee *referee, Allowance allowance, Inspection *inspection, Error *error) {
    const Claims *claims = referee->program->claims;
    const size_t count = (size_t)claims->property_count + 1;
    Audit audit = {.claims = claims,
                   .expected = calloc(count, sizeof(int64_t)),
                   .has_move = calloc(count, sizeof(bool)),
                   .is_needed = calloc(count, sizeof(bool))};
    Tour tour = {.referee = referee, .context = &audit, .allowance = allowance, .inspection = inspection};
    bool is_done = audit.expected && audit.has_move && audit.is_needed ? tour_open(&tour, error)
                                                                       : error_out_of_memory(error);
    if (is_done) {
        referee_start(referee, tour.chosen);
        is_done = tour_inspect(&tour, tour.chosen, NULL, examine, error);
    }
    tour_close(&tour);
    move_list_free(&audit.before);
    move_list_free(&audit.after);
    free(audit.expected);
    free(audit.has_move);
    free(audit.is_needed);
    return is_done;
}
