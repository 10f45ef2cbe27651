#include "runtime/search/exact/patterns.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum {
    MOST_SLOTS = 1024,
    MOST_WORDS = MOST_SLOTS / WORD_BITS,
    MOST_PATTERNS = 2048, /* of a side */
    MOST_POINTS = 12,     /* of a pattern */
    MOST_DRAWS = 512,
    PATIENCE = 24, /* draws in a row that may find nothing new */
};

typedef struct {
    const Field *field; /* the side's pieces */
    size_t count;
    Word *sets;
    uint32_t *starts; /* by point: where the patterns through it begin in `through` */
    Word *through;
} SidePatterns;

struct Patterns {
    uint32_t words;
    SidePatterns sides[SIDE_COUNT];
};

typedef struct {
    Referee *referee;
    Budget *budget;
    const Board *board;
    State *state; /* blank but for the side's pieces, with the other side to move */
    int side;
    SidePatterns *found;
    Random random;
} Learner;

/* A made-up position may break the rules, which then says nothing about the game. */
static bool wins(Learner *learner, const Word *set) {
    Referee *referee = learner->referee;
    set_copy(state_writable_set(learner->state, learner->found->field, 0), set, learner->board->words);
    const Outcome outcome = referee_outcome(referee, learner->state, DRAWS_SET_ASIDE);
    const bool is_sound = !referee_has_fault(referee);
    referee->machine.fault = FAULT_NONE;
    budget_spend(learner->budget, 1);
    return is_sound && outcome.result == RESULT_WIN && outcome.winner == learner->side;
}

/* Takes points from the full board, in a random order, for as long as the rest still win. */
static bool draw_pattern(Learner *learner, Word *set) {
    const uint32_t words = learner->board->words;
    Word untried[MOST_WORDS];
    set_subtract(set, learner->board->points, learner->board->obstacles, words);
    set_copy(untried, set, words);
    if (!wins(learner, set))
        return false;
    for (uint32_t left = set_count(untried, words); left; left--) {
        const Point point = set_nth(untried, random_below(&learner->random, left), words);
        set_remove(untried, point);
        set_remove(set, point);
        if (!wins(learner, set))
            set_add(set, point);
    }
    return set_count(set, words) > 1;
}

static bool is_known(const Learner *learner, const Word *set) {
    const uint32_t words = learner->board->words;
    for (size_t i = 0; i < learner->found->count; i++)
        if (set_within(learner->found->sets + i * words, set, words))
            return true;
    return false;
}

/* Adds the pattern, and each copy of it elsewhere on the board that wins too. */
static void add_with_copies(Learner *learner, const Word *set) {
    const Board *board = learner->board;
    SidePatterns *found = learner->found;
    const uint32_t size = set_count(set, board->words);
    const Point first = set_next(set, 0, board->words);
    for (Point place = 0; place < (Point)board->slots && found->count < MOST_PATTERNS; place++) {
        Word *copy = found->sets + found->count * board->words;
        set_shift(copy, set, place - first, board->words);
        set_intersect(copy, copy, board->points, board->words);
        set_subtract(copy, copy, board->obstacles, board->words);
        if (set_count(copy, board->words) == size && wins(learner, copy) && !is_known(learner, copy))
            found->count++;
    }
}

static void draw_patterns(Learner *learner) {
    const SidePatterns *found = learner->found;
    Word set[MOST_WORDS];
    for (int draws = 0, idle = 0; draws < MOST_DRAWS && idle < PATIENCE; draws++, idle++) {
        if (found->count == MOST_PATTERNS || learner->budget->stop || !draw_pattern(learner, set))
            return;
        if (set_count(set, learner->board->words) <= MOST_POINTS && !is_known(learner, set)) {
            add_with_copies(learner, set);
            idle = 0;
        }
    }
}

static bool index_by_point(SidePatterns *found, const Board *board) {
    found->starts = calloc(board->slots + 1, sizeof *found->starts);
    found->through = calloc(found->count * MOST_POINTS * board->words, sizeof *found->through);
    if (!found->starts || !found->through)
        return false;
    uint32_t length = 0;
    for (Point point = 0; point < (Point)board->slots; point++) {
        for (size_t i = 0; i < found->count; i++)
            if (set_has(found->sets + i * board->words, point, board->words))
                set_copy(found->through + (size_t)length++ * board->words, found->sets + i * board->words,
                         board->words);
        found->starts[point + 1] = length;
    }
    return true;
}

/* The patterns are those of the first kind of piece that has any. */
static bool learn_side(Learner *learner) {
    const Program *program = learner->referee->program;
    SidePatterns *found = learner->found;
    found->sets = calloc((size_t)MOST_PATTERNS * program->board.words, sizeof *found->sets);
    for (uint32_t kind = 0; found->sets && !found->count && kind < program->kind_count; kind++) {
        found->field = &program->fields[program->kinds[kind].fields[learner->side]];
        if (program->kinds[kind].is_neutral || found->field->role != FIELD_PIECES)
            continue;
        referee_blank(learner->referee, learner->state);
        state_put_integer(learner->state, &program->fields[program->mover_field], 0, !learner->side);
        draw_patterns(learner);
    }
    return found->count && index_by_point(found, &program->board);
}

Patterns *patterns_learn(Referee *referee, Budget *budget) {
    const Program *program = referee->program;
    if (program->board.slots > MOST_SLOTS || program->board.words > MOST_WORDS)
        return NULL;
    Patterns *patterns = calloc(1, sizeof *patterns);
    Learner learner = {referee, budget, &program->board, state_new(program, 1),
                       .random = random_from_seed(0)};
    bool is_learned = patterns && learner.state;
    for (; is_learned && learner.side < SIDE_COUNT; learner.side++) {
        learner.found = &patterns->sides[learner.side];
        is_learned = learn_side(&learner);
    }
    free(learner.state);
    if (!is_learned) {
        patterns_free(patterns);
        return NULL;
    }
    patterns->words = program->board.words;
    return patterns;
}

enum { FAR = 3 };

/* Counts, by how many points they lack (FAR for that many or more), the patterns through `point` that
 * `blockers` have not spoiled. */
static inline void count_open(const SidePatterns *side, Point point, const Word *owned, const Word *blockers,
                              uint32_t words, int32_t *counts) {
    const Word *end = side->through + (size_t)side->starts[point + 1] * words;
    for (const Word *set = side->through + (size_t)side->starts[point] * words; set < end; set += words) {
        Word spoiled = 0;
        uint32_t lacking = 0;
        for (uint32_t i = 0; i < words; i++) {
            const Word one = set[i] & ~owned[i];
            const Word two = one & (one - 1);
            spoiled |= set[i] & blockers[i];
            lacking += (one != 0) + (two != 0) + ((two & (two - 1)) != 0);
        }
        counts[lacking < FAR ? lacking : FAR] += !spoiled;
    }
}

static inline int32_t weigh(const Patterns *patterns, const State *before, const State *after, int side,
                            uint32_t words) {
    const SidePatterns *own = &patterns->sides[side];
    const SidePatterns *other = &patterns->sides[!side];
    const Word *had = (const Word *)((const char *)before + own->field->offset);
    const Word *has = (const Word *)((const char *)after + own->field->offset);
    const Word *theirs = (const Word *)((const char *)after + other->field->offset);
    int32_t advanced[FAR + 1] = {0};
    int32_t spoiled[FAR + 1] = {0};
    for (uint32_t i = 0; i < words; i++) {
        const Word added = has[i] & ~had[i];
        if (added) {
            const Point point = (Point)(i * WORD_BITS) + __builtin_ctzll(added);
            count_open(own, point, has, theirs, words, advanced);
            count_open(other, point, theirs, had, words, spoiled);
            break;
        }
    }
    return (spoiled[1] ? 1 << 16 : 0) + 400 * advanced[1] + 100 * advanced[2] + 30 * advanced[FAR] +
           100 * spoiled[2] + 30 * spoiled[FAR];
}

int32_t patterns_weigh(const Patterns *patterns, const State *before, const State *after, int side) {
    /* Most boards have one word, and the loops over words then vanish. */
    return patterns->words == 1 ? weigh(patterns, before, after, side, 1)
                                : weigh(patterns, before, after, side, patterns->words);
}

void patterns_free(Patterns *patterns) {
    for (int side = 0; patterns && side < SIDE_COUNT; side++) {
        free(patterns->sides[side].sets);
        free(patterns->sides[side].starts);
        free(patterns->sides[side].through);
    }
    free(patterns);
}
