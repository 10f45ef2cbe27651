#include "runtime/mappings/positional.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum { MOST_ENUMERATED_CELLS = 12, BRIEF_SAMPLE = 20000 };

/* What is known of a set of cells, for one side: it is a position's marks, or lies within some. */
enum { IS_WON = 1, WITHIN_WON = 2, WITHIN_SAFE = 4, IS_CANDIDATE = 8 };

typedef struct {
    const Family *family;
    bool has_sets;
} Survey;

static void check_outcome(Tour *tour, const Word *marks, Outcome outcome) {
    const Family *family = ((const Survey *)tour->context)->family;
    uint32_t taken = 0;
    for (int side = 0; side < SIDE_COUNT; side++) {
        const Word *held = marks + (size_t)side * family->words;
        const bool has_won = outcome.result == RESULT_WIN && outcome.winner == side;
        taken += set_count(held, family->words);
        if (has_won != family_is_won(family, side, held))
            tour_fail(tour, "P3",
                      has_won ? "a side has won without a winning set"
                              : "a side has a winning set, and has not won",
                      NULL, NULL, NO_MOVE);
    }
    if (outcome.result != RESULT_WIN && (outcome.result == RESULT_DRAW) != (taken == family->cells.count))
        tour_fail(tour, "P3", "a game that nobody wins must be drawn just when the last cell is taken", NULL,
                  NULL, NO_MOVE);
}

static void examine(Tour *tour, const State *state) {
    const Survey *survey = tour->context;
    const Family *family = survey->family;
    Referee *referee = tour->referee;
    const Word *marks = stop_extra(referee->program, state);
    const Outcome outcome = referee_outcome(referee, state, DRAWS_SET_ASIDE);
    if (survey->has_sets)
        check_outcome(tour, marks, outcome);
    if (outcome.result != RESULT_ONGOING)
        return;
    const int mover = state_mover(referee->program, state);
    Word after[SIDE_COUNT * MOST_CELLS / WORD_BITS];
    moves_list(referee, state, &tour->moves, &tour->budget);
    for (size_t i = 0; i < tour->moves.count && tour_goes_on(tour); i++) {
        const Move move = tour->moves.moves[i];
        const Point cell = family_cell(family, move);
        state_after(referee, state, move, tour->next);
        if (state_mover(referee->program, tour->next) == mover) {
            tour_fail(tour, "P1", "after {} the same side moves again", referee, state, move);
        } else if (cell == NOWHERE) {
            tour_fail(tour, "P2", "the move {} is on offer, and was not at the start", referee, state, move);
        } else if (set_has(marks, cell, family->words) ||
                   set_has(marks + family->words, cell, family->words)) {
            tour_fail(tour, "P2", "the move {} is on offer again", referee, state, move);
        } else {
            set_copy(after, marks, SIDE_COUNT * family->words);
            set_add(after + (size_t)mover * family->words, cell);
            tour_offer(tour, tour->next, after, move, NO_MOVE);
        }
    }
    if (tour->moves.count + set_count(marks, SIDE_COUNT * family->words) != family->cells.count)
        tour_fail(tour, "P2", "a move that nobody has made is no longer on offer", NULL, NULL, NO_MOVE);
}

static bool open_tour(Tour *tour, Survey *survey, Referee *referee, Allowance allowance,
                      Inspection *inspection, Error *error) {
    *tour = (Tour){.referee = referee,
                   .extra_size = SIDE_COUNT * sizeof(Word) * survey->family->words,
                   .context = survey,
                   .allowance = allowance,
                   .inspection = inspection};
    if (!tour_open(tour, error))
        return false;
    referee_start(referee, tour->chosen);
    return true;
}

bool positional_check(const Family *family, Referee *referee, Allowance allowance, Inspection *inspection,
                      Error *error) {
    Tour tour;
    Survey survey = {family, true};
    const bool is_done = open_tour(&tour, &survey, referee, allowance, inspection, error) &&
                         tour_inspect(&tour, tour.chosen, NULL, examine, error) &&
                         (!inspection->is_exhaustive || tour_count_states(&tour, error));
    tour_close(&tour);
    return is_done;
}

static bool has_won(Tour *tour, const State *state, int side) {
    const Outcome outcome = referee_outcome(tour->referee, state, DRAWS_SET_ASIDE);
    return outcome.result == RESULT_WIN && outcome.winner == side;
}

static Word held_at(const Tour *tour, const State *state, int side) {
    return ((const Word *)stop_extra(tour->referee->program, state))[side];
}

static void gather_facts(Tour *tour, int side, uint8_t *facts, Word size) {
    for (uint32_t i = 0; i < tour->table.count; i++) {
        const State *state = tour_visit(tour, i);
        facts[held_at(tour, state, side)] |= has_won(tour, state, side) ? IS_WON | WITHIN_WON : WITHIN_SAFE;
    }
    for (Word set = size; set-- > 0;)
        for (Word rest = set; rest; rest &= rest - 1)
            facts[set & ~(rest & -rest)] |= facts[set] & (WITHIN_WON | WITHIN_SAFE);
    for (Word set = 0; set < size; set++) {
        bool is_least = (facts[set] & (WITHIN_WON | WITHIN_SAFE)) == WITHIN_WON;
        for (Word rest = set; rest; rest &= rest - 1)
            is_least &= (facts[set & ~(rest & -rest)] & WITHIN_SAFE) != 0;
        facts[set] |= is_least ? IS_CANDIDATE : 0;
    }
}

/* Returns whether some won set holds this candidate and no other. */
static bool is_needed(const uint8_t *facts, Word size, Word candidate) {
    for (Word won = candidate; won < size; won = (won + 1) | candidate) {
        bool has_other = !(facts[won] & IS_WON);
        for (Word part = won; part && !has_other; part = (part - 1) & won)
            has_other = part != candidate && facts[part] & IS_CANDIDATE;
        if (!has_other)
            return true;
    }
    return false;
}

static bool derive_sets(Tour *tour, Family *family, int side) {
    uint8_t facts[1 << MOST_ENUMERATED_CELLS] = {0};
    const Word size = (Word)1 << family->cells.count;
    gather_facts(tour, side, facts, size);
    for (uint32_t i = 0; i < tour->table.count; i++) {
        const State *state = tour_visit(tour, i);
        if (has_won(tour, state, side) && facts[held_at(tour, state, side)] & WITHIN_SAFE)
            tour_fail(tour, "P3",
                      "the winner's cells do not decide the game: with the same cells or more, it has not "
                      "won elsewhere",
                      NULL, NULL, NO_MOVE);
    }
    for (int length = (int)family->cells.count; length >= 0; length--)
        for (Word set = 0; set < size; set++)
            if (facts[set] & IS_CANDIDATE && __builtin_popcountll(set) == length &&
                !is_needed(facts, size, set))
                facts[set] &= (uint8_t)~IS_CANDIDATE;
    for (Word set = 1; set < size; set++)
        if (facts[set] & IS_CANDIDATE && !family_add(family, side, &set))
            return false;
    return true;
}

bool positional_find(Family *family, Referee *referee, Allowance allowance, Inspection *inspection,
                     Error *error) {
    Tour tour;
    Survey survey = {family, false};
    const bool is_small = family->cells.count <= MOST_ENUMERATED_CELLS;
    const Allowance brief = {.whole = allowance.whole, .nodes = BRIEF_SAMPLE, .seed = allowance.seed};
    bool is_done = open_tour(&tour, &survey, referee, is_small ? allowance : brief, inspection, error) &&
                   tour_inspect(&tour, tour.chosen, NULL, examine, error);
    if (is_done && is_small && inspection->is_exhaustive)
        is_done =
            (derive_sets(&tour, family, 0) && derive_sets(&tour, family, 1)) || error_out_of_memory(error);
    else if (is_done && !inspection->condition)
        is_done = positional_read(family, referee, allowance.whole, error);
    tour_close(&tour);
    return is_done;
}
