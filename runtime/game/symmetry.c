#include "runtime/game/symmetry.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum {
    BYTE_BITS = 8,
    BYTE_VALUES = 256,
    WIDEST_TABLED_SET = 2, /* in words; the tables grow with its square */
};

/* An element of the state that a symmetry changes or moves. */
typedef struct {
    uint32_t from, to; /* offsets, for a set; otherwise elements of the field */
    const Field *source, *target;
} Transfer;

typedef struct {
    Symmetry symmetry;
    const Word *points; /* the board's */
    Word *byte_images;  /* for each byte of a set and each value of it, a set; NULL on a wide board */
    Transfer *sets, *integers;
    size_t set_count, integer_count;
} Mapping;

struct Symmetries {
    Arena arena;
    const Program *program;
    uint64_t conditions; /* those of any symmetry */
    size_t count;
    Mapping *mappings;
};

static int64_t map_value(const Board *board, const Symmetry *symmetry, const Domain *domain, int64_t value) {
    if (domain->type == DOMAIN_POINT)
        return value >= 0 && value < board->slots ? symmetry->images[value] : value;
    return domain->type == DOMAIN_SIDE && symmetry->swaps_sides ? !value : value;
}

/* Returns where an element of a variable goes, or NO_INDEX if its index is a slot that is no point. */
static int64_t map_element(const Board *board, const Symmetry *symmetry, const Field *field,
                           uint32_t element) {
    int64_t image = field->rank ? 0 : element;
    int64_t stride = 1;
    for (uint32_t i = field->rank; i--;) {
        const Domain *domain = &field->indexes[i];
        const int64_t size = domain->high - domain->low + 1;
        const int64_t index = element / stride % size;
        if (domain->type == DOMAIN_POINT && !set_has(board->points, index, board->words))
            return NO_INDEX;
        image += stride * map_value(board, symmetry, domain, index);
        stride *= size;
    }
    return image;
}

static const Field *map_field(const Program *program, const Symmetry *symmetry, int32_t field) {
    for (uint32_t kind = 0; symmetry->swaps_sides && kind < program->kind_count; kind++)
        for (int side = 0; side < SIDE_COUNT; side++)
            if (program->kinds[kind].fields[side] == field)
                return &program->fields[program->kinds[kind].fields[1 - side]];
    return &program->fields[field];
}

static bool plan_transfers(Symmetries *symmetries, Mapping *mapping) {
    const Program *program = symmetries->program;
    const Symmetry *symmetry = &mapping->symmetry;
    size_t elements = 0;
    for (uint32_t i = 0; i < program->field_count; i++)
        elements += program->fields[i].length;
    mapping->sets = ARENA_ARRAY(&symmetries->arena, Transfer, elements);
    mapping->integers = ARENA_ARRAY(&symmetries->arena, Transfer, elements);
    if (!mapping->sets || !mapping->integers)
        return false;
    for (uint32_t i = 0; i < program->field_count; i++) {
        const Field *source = &program->fields[i];
        const Field *target = map_field(program, symmetry, (int32_t)i);
        const DomainType type = source->domain.type;
        const bool is_changed = type == DOMAIN_POINT || (type == DOMAIN_SIDE && symmetry->swaps_sides);
        for (uint32_t from = 0; from < source->length; from++) {
            const int64_t to = map_element(&program->board, symmetry, source, from);
            if (to != NO_INDEX && type == DOMAIN_SET)
                mapping->sets[mapping->set_count++] =
                    (Transfer){source->offset + from * source->size,
                               target->offset + (uint32_t)to * target->size, source, target};
            else if (to != NO_INDEX && (is_changed || to != from))
                mapping->integers[mapping->integer_count++] = (Transfer){from, (uint32_t)to, source, target};
        }
    }
    return true;
}

static bool tabulate_bytes(Symmetries *symmetries, Mapping *mapping) {
    const Board *board = &symmetries->program->board;
    const size_t words = board->words;
    if (words > WIDEST_TABLED_SET)
        return true;
    mapping->byte_images = ARENA_ARRAY(&symmetries->arena, Word, words * sizeof(Word) * BYTE_VALUES * words);
    if (!mapping->byte_images)
        return false;
    for (size_t slot = 0; slot < board->slots; slot++)
        for (size_t value = 0; value < BYTE_VALUES; value++)
            if (value >> slot % BYTE_BITS & 1)
                set_add(mapping->byte_images + (slot / BYTE_BITS * BYTE_VALUES + value) * words,
                        mapping->symmetry.images[slot]);
    return true;
}

static bool prepare(Symmetries *symmetries, SymmetryScope scope) {
    const Program *program = symmetries->program;
    Point *unmoved = ARENA_ARRAY(&symmetries->arena, Point, program->board.slots + 1);
    Mapping *mappings = ARENA_ARRAY(&symmetries->arena, Mapping, program->symmetry_count + 1);
    if (!unmoved || !mappings)
        return false;
    for (uint32_t slot = 0; slot < program->board.slots; slot++)
        unmoved[slot] = (Point)slot;
    symmetries->mappings = mappings;
    mappings[symmetries->count++].symmetry = (Symmetry){.name = "identity", .images = unmoved};
    for (uint32_t i = 0; i < program->symmetry_count; i++)
        if (scope == SIDES_KEPT_OR_SWAPPED || !program->symmetries[i].swaps_sides)
            mappings[symmetries->count++].symmetry = program->symmetries[i];

    for (Mapping *mapping = mappings + 1; mapping < mappings + symmetries->count; mapping++) {
        mapping->points = program->board.points;
        symmetries->conditions |= mapping->symmetry.conditions;
        if (!plan_transfers(symmetries, mapping) || !tabulate_bytes(symmetries, mapping))
            return false;
    }
    return true;
}

Symmetries *symmetries_new(const Program *program, SymmetryScope scope) {
    Symmetries *symmetries = calloc(1, sizeof *symmetries);
    if (!symmetries)
        return NULL;
    symmetries->program = program;
    if (prepare(symmetries, scope))
        return symmetries;
    symmetries_free(symmetries);
    return NULL;
}

void symmetries_free(Symmetries *symmetries) {
    if (symmetries)
        arena_free(&symmetries->arena);
    free(symmetries);
}

size_t symmetries_count(const Symmetries *symmetries) {
    return symmetries->count;
}

const Symmetry *symmetries_at(const Symmetries *symmetries, size_t index) {
    return &symmetries->mappings[index].symmetry;
}

static bool is_filled_with(const Program *program, const State *state, int32_t index, int64_t value) {
    const Field *field = &program->fields[index];
    if (field->domain.type == DOMAIN_SET)
        return !set_any(state_set(state, field, 0), field->length * program->board.words);
    const Symmetry *any = program->symmetries;
    for (uint32_t i = 0; i < field->length; i++)
        if (state_integer(state, field, i) != value &&
            map_element(&program->board, any, field, i) != NO_INDEX)
            return false;
    return true;
}

static bool meets(const Program *program, const State *state, const Condition *condition) {
    if (condition->kind == NO_INDEX)
        return is_filled_with(program, state, condition->field, condition->value);
    const int32_t *fields = program->kinds[condition->kind].fields;
    return is_filled_with(program, state, fields[0], NOWHERE) &&
           is_filled_with(program, state, fields[1], NOWHERE);
}

/* Returns those of `conditions` that the state does not meet. */
static uint64_t unmet(const Program *program, const State *state, uint64_t conditions) {
    for (uint64_t rest = conditions; rest; rest &= rest - 1)
        if (meets(program, state, &program->conditions[__builtin_ctzll(rest)]))
            conditions &= ~(rest & -rest);
    return conditions;
}

bool symmetry_holds(const Symmetries *symmetries, size_t index, const State *state) {
    return !unmet(symmetries->program, state, symmetries->mappings[index].symmetry.conditions);
}

static inline Word map_word(const Word *byte_images, Word set) {
    Word image = 0;
#pragma GCC unroll 8
    for (size_t byte = 0; byte < sizeof(Word); byte++)
        image |= byte_images[byte * BYTE_VALUES + (uint8_t)(set >> byte * BYTE_BITS)];
    return image;
}

static void map_wide_set(const Mapping *mapping, uint32_t words, const Word *set, Word *image) {
    set_clear(image, words);
    if (!mapping->byte_images) {
        for (size_t word = 0; word < words; word++)
            for (Word rest = set[word] & mapping->points[word]; rest; rest &= rest - 1)
                set_add(image, mapping->symmetry.images[word * WORD_BITS + (size_t)__builtin_ctzll(rest)]);
        return;
    }
    for (size_t byte = 0; byte < words * sizeof(Word); byte++) {
        const uint8_t value = (uint8_t)(set[byte / sizeof(Word)] >> byte % sizeof(Word) * BYTE_BITS);
        for (size_t word = 0; word < words; word++)
            image[word] |= mapping->byte_images[(byte * BYTE_VALUES + value) * words + word];
    }
}

static inline void map_set(const Mapping *mapping, uint32_t words, const Word *set, Word *image) {
    if (words == 1)
        *image = map_word(mapping->byte_images, *set);
    else
        map_wide_set(mapping, words, set, image);
}

/* `image` already holds the parts of the state that the mapping leaves alone. */
static inline void transfer(const Mapping *mapping, const Board *board, const State *state, State *image) {
    for (const Transfer *set = mapping->sets; set < mapping->sets + mapping->set_count; set++)
        map_set(mapping, board->words, (const Word *)((const char *)state + set->from),
                (Word *)((char *)image + set->to));
    for (size_t i = 0; i < mapping->integer_count; i++) {
        const Transfer *integer = &mapping->integers[i];
        const int64_t value = state_integer(state, integer->source, integer->from);
        state_put_integer(image, integer->target, integer->to,
                          map_value(board, &mapping->symmetry, &integer->source->domain, value));
    }
}

void symmetry_map_state(const Symmetries *symmetries, size_t index, const State *state, State *image) {
    state_copy(symmetries->program, image, state);
    if (index)
        transfer(&symmetries->mappings[index], &symmetries->program->board, state, image);
}

static inline bool comes_before(const Program *program, const State *left, const State *right) {
    const Word *left_words = (const Word *)left;
    const Word *right_words = (const Word *)right;
    for (size_t i = 0; i < program->identity_size / sizeof(Word); i++)
        if (left_words[i] != right_words[i])
            return left_words[i] < right_words[i];
    return false;
}

size_t symmetry_canonical(const Symmetries *symmetries, const State *state, State *canonical,
                          State *scratch) {
    const Program *program = symmetries->program;
    const uint64_t failed = unmet(program, state, symmetries->conditions);
    size_t best = 0;
    state_copy(program, canonical, state);
    for (size_t i = 1; i < symmetries->count; i++) {
        if (symmetries->mappings[i].symmetry.conditions & failed)
            continue;
        symmetry_map_state(symmetries, i, state, scratch);
        if (comes_before(program, scratch, canonical)) {
            state_copy(program, canonical, scratch);
            best = i;
        }
    }
    return best;
}

Move symmetry_guess_move(const Symmetries *symmetries, size_t index, Move move) {
    if (!index || move == NO_MOVE)
        return move;
    const Rule *rule = &symmetries->program->rules[move_rule(move)];
    Move image = move_rule(move);
    for (uint32_t i = 0; i < rule->parameter_count; i++) {
        const RuleParameter *parameter = &rule->parameters[i];
        const Domain *domain = &parameter->domain;
        const int64_t value = map_value(&symmetries->program->board, &symmetries->mappings[index].symmetry,
                                        domain, move_argument(move, parameter));
        if (value < domain->low || value > domain->high)
            return move;
        image |= (value - domain->low) << parameter->shift;
    }
    return image;
}
