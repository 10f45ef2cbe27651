/* Finds winning sets by what the rules make of one side's cells alone. */
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/mappings/positional.h"
#include "runtime/mappings/reading/reading.h"

enum {
    FRUITLESS_TRIALS = 1000, /* in a row, after which the search ends */
    MOST_WINNING_SETS = 5000,
};

typedef struct {
    Family *family;
    Referee *referee;
    Budget *budget;
    int side;
    State *start, *kept, *state;
    Random random;
    Point order[MOST_CELLS], taken[MOST_CELLS];
    MoveList sets_with[MOST_CELLS]; /* by cell: the numbers of the side's sets */
} Trials;

static void claim(Trials *trials, State *state, Point cell) {
    referee_give_turn(trials->referee, state, trials->side);
    referee_apply(trials->referee, state, trials->family->cells.moves[cell]);
}

/* A fault counts for nothing, since no real game comes this way. */
static bool has_won(Trials *trials, const State *state) {
    Referee *referee = trials->referee;
    const Outcome outcome = referee_outcome(referee, state, DRAWS_SET_ASIDE);
    return !referee_forgive(referee) && outcome.result == RESULT_WIN && outcome.winner == trials->side;
}

/* Takes a cell, and returns whether that wins. */
static bool take(Trials *trials, State *state, Point cell) {
    budget_spend(trials->budget, 1);
    claim(trials, state, cell);
    return has_won(trials, state);
}

static bool completes_known_set(const Trials *trials, const Word *held, Point cell) {
    const MoveList *numbers = &trials->sets_with[cell];
    for (size_t i = 0; i < numbers->count; i++)
        if (set_within(family_set(trials->family, trials->side, (uint32_t)numbers->moves[i]), held,
                       trials->family->words))
            return true;
    return false;
}

/* Returns how many cells were taken up to a win, or 0. */
static uint32_t try_once(Trials *trials) {
    const uint32_t cells = (uint32_t)trials->family->cells.count;
    Word held[MOST_CELLS / WORD_BITS] = {0};
    uint32_t count = 0;
    state_copy(trials->referee->program, trials->state, trials->start);
    for (uint32_t i = 0; i < cells; i++) {
        const uint32_t place = i + random_below(&trials->random, cells - i);
        const Point cell = trials->order[place];
        trials->order[place] = trials->order[i];
        trials->order[i] = cell;
        set_add(held, cell);
        if (completes_known_set(trials, held, cell)) {
            set_remove(held, cell);
            continue;
        }
        trials->taken[count++] = cell;
        if (take(trials, trials->state, cell))
            return count;
    }
    return 0;
}

/* The cell that wins is needed. It is moved to the front, and the others are taken again until one wins. */
static void cut_down(Trials *trials, uint32_t count, Word *set) {
    const Program *program = trials->referee->program;
    state_copy(program, trials->kept, trials->start);
    while (count) {
        const Point needed = trials->taken[--count];
        set_add(set, needed);
        if (take(trials, trials->kept, needed))
            return;
        state_copy(program, trials->state, trials->kept);
        uint32_t used = 0;
        while (used < count && !take(trials, trials->state, trials->taken[used++]))
            continue;
        count = used;
    }
}

static bool record(Trials *trials, const Word *set) {
    Family *family = trials->family;
    SET_FOR_EACH (cell, set, family->words) {
        MoveList *numbers = &trials->sets_with[cell];
        if (!move_list_reserve(numbers, 1))
            return false;
        numbers->moves[numbers->count++] = family->counts[trials->side];
    }
    return family_add(family, trials->side, set);
}

static bool try_side(Trials *trials, Error *error) {
    const Family *family = trials->family;
    for (Point cell = 0; cell < (Point)family->cells.count; cell++) {
        trials->order[cell] = cell;
        trials->sets_with[cell].count = 0;
    }
    for (uint32_t fruitless = 0; fruitless < FRUITLESS_TRIALS; fruitless++) {
        const uint32_t count = try_once(trials);
        if (trials->budget->stop)
            return budget_error(trials->budget, error);
        if (referee_has_fault(trials->referee))
            return referee_take_fault(trials->referee, error);
        if (!count)
            continue;
        if (family->counts[trials->side] == MOST_WINNING_SETS)
            return error_set(error, ERROR_BUDGET,
                             "the winning sets of %s cannot be read from its rules, and trials find more "
                             "than %d, which is too many to list",
                             trials->referee->program->title, MOST_WINNING_SETS);
        Word set[MOST_CELLS / WORD_BITS] = {0};
        cut_down(trials, count, set);
        if (!record(trials, set))
            return error_out_of_memory(error);
        fruitless = 0;
    }
    return true;
}

static bool wins(Trials *trials, const Word *set) {
    state_copy(trials->referee->program, trials->state, trials->start);
    SET_FOR_EACH (cell, set, trials->family->words)
        claim(trials, trials->state, cell);
    return has_won(trials, trials->state);
}

/* No win lacks one of the sets that are read, so if each of them wins they are all that there are. */
static bool read_rules(Trials *trials) {
    Family *family = trials->family;
    const volatile sig_atomic_t *interrupted = trials->budget->interrupted;
    bool is_read = true;
    for (int side = 0; is_read && side < SIDE_COUNT; side++) {
        trials->side = side;
        is_read = reading_find_sets(family, trials->referee->program, trials->start, side,
                                    trials->budget->memory_limit);
        for (uint32_t i = 0; is_read && i < family->counts[side]; i++)
            is_read = !(interrupted && *interrupted) && wins(trials, family_set(family, side, i));
    }
    if (!is_read)
        family->counts[0] = family->counts[1] = 0;
    return family->counts[0] || family->counts[1];
}

static bool find_sets(Trials *trials, Error *error) {
    Family *family = trials->family;
    family->origin = SETS_FROM_RULES;
    if (read_rules(trials))
        return true;
    if (family_is_claimed(trials->referee->program))
        return family_read_claim(family, trials->referee, error);
    family->origin = SETS_FROM_TRIALS;
    for (trials->side = 0; trials->side < SIDE_COUNT; trials->side++)
        if (!try_side(trials, error))
            return false;
    return true;
}

bool positional_read(Family *family, Referee *referee, Budget *budget, Error *error) {
    const Program *program = referee->program;
    Trials *trials = calloc(1, sizeof *trials);
    State *states = state_new(program, 3);
    bool is_done = trials && states;
    if (is_done) {
        trials->family = family;
        trials->referee = referee;
        trials->budget = budget;
        trials->start = states;
        trials->kept = state_at(program, states, 1);
        trials->state = state_at(program, states, 2);
        referee_start(referee, states);
        is_done = find_sets(trials, error);
        for (size_t cell = 0; cell < family->cells.count; cell++)
            move_list_free(&trials->sets_with[cell]);
    } else {
        error_out_of_memory(error);
    }
    free(trials);
    free(states);
    return is_done;
}
