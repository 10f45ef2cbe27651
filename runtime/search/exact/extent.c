#include "runtime/search/exact/extent.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/search/tables/census.h"

enum {
    MOST_SAMPLES = 512,
    MOST_WALKS = 16,
    LONGEST_WALK = 128,
    LARGEST_STATE = 1 << 14, /* in bytes */
    VALUE_WORDS = 16,        /* integers are told apart by their remainders in so wide a set */
};

typedef struct {
    const Program *program;
    State *states;
    size_t count;
    Word *always, *ever, *shared; /* sets to work in; the last gathers where pieces come and go */
    bool has_margins;
} Sample;

static void walk(Referee *referee, const State *start, Random *random, Sample *sample, MoveList *legal,
                 Budget *budget) {
    const State *state = start;
    for (int length = 0; length < LONGEST_WALK && sample->count < MOST_SAMPLES && budget_check(budget);
         length++) {
        legal->count = 0;
        if (!referee_moves(referee, state, legal) || referee_has_fault(referee))
            break;
        State *next = state_at(sample->program, sample->states, sample->count++);
        state_copy(sample->program, next, state);
        const Move move = legal->moves[random_below(random, (uint32_t)legal->count)];
        sample->has_margins |= referee_play(referee, next, move).margin != 0;
        state = next;
    }
    referee_forgive(referee);
}

static double integer_values(const Sample *sample, const Field *field, uint32_t element) {
    Word seen[VALUE_WORDS] = {0};
    for (size_t i = 0; i < sample->count; i++) {
        const int64_t value = state_integer(state_at(sample->program, sample->states, i), field, element);
        set_add(seen, (Point)((uint64_t)value % (VALUE_WORDS * WORD_BITS)));
    }
    return set_count(seen, VALUE_WORDS);
}

/* Counts the sets that differ only where the samples do, and are no larger than the largest. */
static double set_values(const Sample *sample, const Field *field, uint32_t element) {
    const uint32_t words = sample->program->board.words;
    set_copy(sample->always, state_set(sample->states, field, element), words);
    set_clear(sample->ever, words);
    uint32_t most = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const Word *set = state_set(state_at(sample->program, sample->states, i), field, element);
        const uint32_t size = set_count(set, words);
        set_intersect(sample->always, sample->always, set, words);
        set_union(sample->ever, sample->ever, set, words);
        most = size > most ? size : most;
    }
    set_subtract(sample->ever, sample->ever, sample->always, words);
    if (field->role == FIELD_PIECES)
        set_union(sample->shared, sample->shared, sample->ever, words);
    const uint32_t varying = set_count(sample->ever, words);
    const uint32_t most_varying = most - set_count(sample->always, words);
    double total = 1;
    double ways = 1;
    for (uint32_t size = 1; size <= most_varying; size++) {
        ways *= (double)(varying - size + 1) / size;
        total += ways;
    }
    return total;
}

static double combinations(const Sample *sample) {
    const Program *program = sample->program;
    double placings = 1;
    double others = 1;
    double contents = 1; /* what one point may hold */
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        if (field->role == FIELD_QUIET || field->role == FIELD_TURN)
            continue;
        for (uint32_t i = 0; i < field->length; i++) {
            const double values = field->domain.type == DOMAIN_SET ? set_values(sample, field, i)
                                                                   : integer_values(sample, field, i);
            *(field->role == FIELD_PIECES ? &placings : &others) *= values;
            contents += field->role == FIELD_PIECES && values > 1;
        }
    }
    return others * fmin(placings, pow(contents, set_count(sample->shared, program->board.words)));
}

/* Walks seldom see a promotion, after which the piece may go anywhere. */
static double promotions(const Sample *sample) {
    const Program *program = sample->program;
    const uint32_t words = program->board.words;
    uint32_t count = 0;
    for (int kind = 0; kind < (int)program->kind_count; kind++) {
        for (int side = 0; side < SIDE_COUNT && kind_can_change(program, kind); side++) {
            state_pieces(program, sample->states, kind, side, sample->ever);
            count += set_count(sample->ever, words);
        }
    }
    return pow(set_count(program->board.points, words), count);
}

Extent extent_estimate(Referee *referee, const State *state, Budget *budget) {
    const Program *program = referee->program;
    Extent extent = {.states = INFINITY};
    if (program->state_size > LARGEST_STATE)
        return extent;
    const size_t words = program->board.words;
    Word *sets = calloc(3 * words, sizeof *sets);
    State *states = state_new(program, MOST_SAMPLES);
    if (sets && states) {
        Sample sample = {program, states, 1, sets, sets + words, sets + 2 * words, false};
        state_copy(program, states, state);
        Random random = random_from_seed(0);
        MoveList legal = {0};
        for (int walks = 0; walks < MOST_WALKS && budget_check(budget); walks++) {
            const size_t before = sample.count;
            walk(referee, states, &random, &sample, &legal, budget);
            budget_spend(budget, sample.count - before);
        }
        move_list_free(&legal);
        extent = (Extent){combinations(&sample) * promotions(&sample), sample.has_margins};
    }
    free(states);
    free(sets);
    return extent;
}
