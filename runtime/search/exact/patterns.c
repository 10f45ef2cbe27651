#include "runtime/search/exact/patterns.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/search/block.h"

enum {
    MOST_WORDS = PATTERN_WORDS,
    MOST_SLOTS = MOST_WORDS * WORD_BITS,
    MOST_PATTERNS = 2048, /* of a side */
    MOST_POINTS = 12,     /* of a pattern */
    MOST_DRAWS = 512,
    PATIENCE = 24, /* draws in a row that may find nothing new */
};

typedef struct {
    const Field *field; /* the side's pieces */
    size_t count;
    Word *sets;
} SidePatterns;

/* Where a position's open patterns lie among the `lacking`, in words: the first side's, then the second's. */
typedef struct {
    size_t bounds[SIDE_COUNT + 1];
} Level;

struct Patterns {
    Budget *budget;
    uint32_t words;
    SidePatterns sides[SIDE_COUNT];

    /* Play only spoils patterns, so each position sifts those of the one before. Level 0 has them all. */
    Block levels;
    Block lacking; /* the points that each still lacks */
    int32_t weights[MOST_SLOTS];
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
    const bool is_sound = !referee_forgive(referee);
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
    return found->count > 0;
}

static bool make_first_level(Patterns *patterns) {
    Level level = {0};
    for (int side = 0; side < SIDE_COUNT; side++)
        level.bounds[side + 1] = level.bounds[side] + patterns->sides[side].count * patterns->words;
    if (!block_make(&patterns->levels, sizeof level, patterns->budget) ||
        !block_make(&patterns->lacking, level.bounds[SIDE_COUNT] * sizeof(Word), patterns->budget))
        return false;
    *(Level *)patterns->levels.bytes = level;
    for (int side = 0; side < SIDE_COUNT; side++)
        memcpy((Word *)patterns->lacking.bytes + level.bounds[side], patterns->sides[side].sets,
               (level.bounds[side + 1] - level.bounds[side]) * sizeof(Word));
    return true;
}

Patterns *patterns_learn(Referee *referee, Budget *budget) {
    const Program *program = referee->program;
    const Board *board = &program->board;
    Patterns *patterns = board->words <= MOST_WORDS ? malloc(sizeof *patterns) : NULL;
    if (!patterns)
        return NULL;
    *patterns = (Patterns){.budget = budget, .words = board->words};
    Learner learner = {referee, budget, board, state_new(program, 1), .random = random_from_seed(0)};
    bool is_learned = learner.state != NULL;
    for (; is_learned && learner.side < SIDE_COUNT; learner.side++) {
        learner.found = &patterns->sides[learner.side];
        is_learned = learn_side(&learner);
    }
    free(learner.state);
    if (is_learned && make_first_level(patterns))
        return patterns;
    patterns_free(patterns);
    return NULL;
}

static const Word *pieces_of(const Patterns *patterns, const State *state, int side) {
    return (const Word *)((const char *)state + patterns->sides[side].field->offset);
}

Point patterns_point(const Patterns *patterns, const State *before, const State *after, int side) {
    const Word *had = pieces_of(patterns, before, side);
    const Word *has = pieces_of(patterns, after, side);
    for (uint32_t i = 0; i < patterns->words; i++)
        if (has[i] & ~had[i])
            return (Point)(i * WORD_BITS) + __builtin_ctzll(has[i] & ~had[i]);
    return NOWHERE;
}

#define ALWAYS_INLINE inline __attribute__((always_inline))

static ALWAYS_INLINE void sift(Patterns *patterns, Level *level, const State *state, uint32_t words) {
    Word *lacking = patterns->lacking.bytes;
    const Level above = level[-1];
    size_t end = level->bounds[0] = above.bounds[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++) {
        const Word *owned = pieces_of(patterns, state, side);
        const Word *blockers = pieces_of(patterns, state, !side);
        for (size_t at = above.bounds[side]; at < above.bounds[side + 1]; at += words) {
            Word spoiled = 0;
            for (uint32_t i = 0; i < words; i++) {
                spoiled |= lacking[at + i] & blockers[i];
                lacking[end + i] = lacking[at + i] & ~owned[i];
            }
            end += spoiled ? 0 : words;
        }
        level->bounds[side + 1] = end;
    }
}

enum { FAR = 4 };

/* What it is worth to add to a pattern and to spoil one, by the number of points that it lacks. */
static const int32_t advancing[FAR + 1] = {0, 0, 700, 200, 30};
static const int32_t spoiling[FAR + 1] = {0, 0, 50, 30, 15};

/* Returns the number of members, or `most` if there are more. */
static ALWAYS_INLINE uint32_t few_members(const Word *set, uint32_t most, uint32_t words) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < words; i++) {
        Word rest = set[i];
#pragma GCC unroll 4
        for (uint32_t taken = 0; taken < most; taken++, rest &= rest - 1)
            count += rest != 0;
    }
    return count < most ? count : most;
}

/* Sets `winning` to the points that alone would finish one of the side's open patterns. */
static ALWAYS_INLINE void find_winning(const Patterns *patterns, const Level *level, int side, Word *winning,
                                       uint32_t words) {
    const Word *lacking = patterns->lacking.bytes;
    set_clear(winning, words);
    for (size_t at = level->bounds[side]; at < level->bounds[side + 1]; at += words) {
        const Word mask = few_members(lacking + at, 2, words) == 1 ? ~(Word)0 : 0;
        for (uint32_t i = 0; i < words; i++)
            winning[i] |= lacking[at + i] & mask;
    }
}

/* Credits the wanted points of a side's open patterns. One that lacks a winning point adds nothing. */
static ALWAYS_INLINE void credit(Patterns *patterns, const Level *level, int side, const Word *wanted,
                                 const Word *winning, const int32_t *credits, uint32_t words) {
    const Word *lacking = patterns->lacking.bytes;
    for (size_t at = level->bounds[side]; at < level->bounds[side + 1]; at += words) {
        const Word *set = lacking + at;
        Word needless = 0;
        for (uint32_t i = 0; i < words; i++)
            needless |= set[i] & winning[i];
        const int32_t amount = needless ? 0 : credits[few_members(set, FAR, words)];
        for (uint32_t i = 0; i < words; i++)
            for (Word rest = set[i] & wanted[i]; rest; rest &= rest - 1)
                patterns->weights[i * WORD_BITS + __builtin_ctzll(rest)] += amount;
    }
}

static ALWAYS_INLINE void weigh(Patterns *patterns, Level *level, const State *state, int side,
                                const Word *wanted, uint32_t words) {
    Word winning[MOST_WORDS];
    Word urgent = 0;
    sift(patterns, level, state, words);
    find_winning(patterns, level, !side, winning, words);
    for (uint32_t i = 0; i < words; i++) {
        urgent |= wanted[i] & winning[i];
        for (Word rest = wanted[i]; rest; rest &= rest - 1) {
            const int bit = __builtin_ctzll(rest);
            patterns->weights[i * WORD_BITS + bit] = winning[i] >> bit & 1 ? PATTERN_URGENT : 0;
        }
    }
    if (urgent)
        return;
    credit(patterns, level, !side, wanted, winning, spoiling, words);
    find_winning(patterns, level, side, winning, words);
    credit(patterns, level, side, wanted, winning, advancing, words);
}

const int32_t *patterns_weigh(Patterns *patterns, size_t depth, const State *state, int side,
                              const Word *wanted) {
    if (!block_fit(&patterns->levels, (depth + 1) * sizeof(Level), patterns->budget))
        return NULL;
    Level *level = (Level *)patterns->levels.bytes + depth;
    const size_t most = 2 * level[-1].bounds[SIDE_COUNT] - level[-1].bounds[0] + patterns->words;
    if (!block_fit(&patterns->lacking, most * sizeof(Word), patterns->budget))
        return NULL;
    /* Most boards have one word, and the loops over words then vanish. */
    if (patterns->words == 1)
        weigh(patterns, level, state, side, wanted, 1);
    else
        weigh(patterns, level, state, side, wanted, patterns->words);
    return patterns->weights;
}

void patterns_free(Patterns *patterns) {
    if (!patterns)
        return;
    for (int side = 0; side < SIDE_COUNT; side++)
        free(patterns->sides[side].sets);
    block_free(&patterns->levels, patterns->budget);
    block_free(&patterns->lacking, patterns->budget);
    free(patterns);
}
