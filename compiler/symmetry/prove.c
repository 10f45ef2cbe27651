#include "compiler/symmetry/prove.h"

#include "compiler/symmetry/reader.h"
#include "compiler/symmetry/rewrite.h"

enum { LARGEST_BOARD = 4096, MOST_RESTING_VALUES = 8 };

typedef struct {
    Forms forms;
    Form *game;
    Index restrictions; /* by conditions: the game's form under them */
    Candidates candidates;
    Symmetry *proved; /* a group, with the identity first; a later entry may make an earlier one needless */
    uint32_t *generators;
    uint32_t count, generator_count;
    uint32_t closed; /* so many of them are a whole group, even if the proof is given up */
} Prover;

static Form *restricted(Prover *prover, uint64_t conditions) {
    Forms *forms = &prover->forms;
    uint64_t *entry = index_entry(&prover->restrictions, &forms->arena, &conditions, sizeof conditions);
    if (!*entry)
        *entry = (uintptr_t)form_restrict(forms, conditions, ++forms->stamp, prover->game);
    return (Form *)(uintptr_t)*entry; // NOLINT(performance-no-int-to-ptr)
}

/* Returns the most of `conditions` that no move can break while they all hold. */
static uint64_t lasting(Prover *prover, uint64_t conditions) {
    uint64_t broken;
    while ((broken = restricted(prover, conditions)->changes & conditions))
        conditions &= ~broken;
    return conditions;
}

static void list_conditions(Forms *forms) {
    const Program *program = forms->program;
    for (uint32_t i = 0; i < program->kind_count && forms->condition_count < MAX_CONDITIONS / 2; i++)
        forms->conditions[forms->condition_count++] = (Condition){(int32_t)i, NO_INDEX, 0};
    for (uint32_t i = 0; i < program->field_count && forms->condition_count < MAX_CONDITIONS; i++) {
        const Field *field = &program->fields[i];
        if (field->role == FIELD_VARIABLE && field->domain.type != DOMAIN_SIDE)
            forms->conditions[forms->condition_count++] =
                (Condition){NO_INDEX, (int32_t)i, field->domain.low};
    }
}

/* Gives a variable's condition a value that it never leaves: one of its first few, or its last. */
static void choose_resting_value(Prover *prover, uint32_t index) {
    Forms *forms = &prover->forms;
    Condition *condition = &forms->conditions[index];
    const Domain *domain = &forms->program->fields[condition->field].domain;
    const uint64_t bit = UINT64_C(1) << index;
    const int64_t last = domain->type == DOMAIN_POINT ? domain->low : domain->high;
    for (int64_t value = domain->low; value <= last; value++) {
        value = value - domain->low == MOST_RESTING_VALUES ? last : value;
        condition->value = value;
        if (!(form_restrict(forms, bit, ++forms->stamp, prover->game)->changes & bit))
            return;
    }
    condition->value = domain->low;
}

static bool is_same_map(const Prover *prover, const Symmetry *left, const Symmetry *right) {
    return left->swaps_sides == right->swaps_sides &&
           memcmp(left->images, right->images, prover->forms.board->slots * sizeof(Point)) == 0;
}

/* Returns the last other entry with the same map and none but its conditions, or NULL. */
static const Symmetry *find_stronger(const Prover *prover, const Symmetry *symmetry) {
    for (const Symmetry *other = prover->proved + prover->count; other-- > prover->proved;)
        if (other != symmetry && !(other->conditions & ~symmetry->conditions) &&
            is_same_map(prover, other, symmetry))
            return other;
    return NULL;
}

/* Adds a symmetry and its products with those before, unless that makes too many. */
static void add_generator(Prover *prover, Symmetry generator) {
    Forms *forms = &prover->forms;
    const uint32_t slots = forms->board->slots;
    const uint32_t before = prover->count;
    if (before == MAX_SYMMETRIES)
        return;
    prover->generators[prover->generator_count++] = before;
    prover->proved[prover->count++] = generator;
    Point *images = NULL;
    for (uint32_t i = 1; i < prover->count; i++) {
        for (uint32_t j = i < before ? prover->generator_count - 1 : 0; j < prover->generator_count; j++) {
            const Symmetry *first = &prover->proved[i];
            const Symmetry *second = &prover->proved[prover->generators[j]];
            images = images ? images : ARENA_ARRAY(&forms->arena, Point, slots + 1);
            for (uint32_t slot = 0; slot < slots; slot++)
                images[slot] = second->images[first->images[slot]];
            const Symmetry product = {NULL, images, first->swaps_sides != second->swaps_sides,
                                      first->conditions | second->conditions};
            if (find_stronger(prover, &product))
                continue;
            if (prover->count == MAX_SYMMETRIES) {
                prover->count = before;
                prover->generator_count--;
                return;
            }
            prover->proved[prover->count++] = product;
            images = NULL;
        }
    }
}

static bool holds(Prover *prover, const Attempt *attempt, uint64_t conditions) {
    Form *game = restricted(prover, conditions);
    return form_map(&prover->forms, attempt, game) == game;
}

static bool leaves_no_kind(const Forms *forms, uint64_t conditions) {
    const uint32_t kinds = forms->program->kind_count;
    return kinds && kinds <= MAX_CONDITIONS / 2 && !(~conditions & ((UINT64_C(1) << kinds) - 1));
}

/* Begins with every condition, and drops each that the proof can do without. */
static void try_candidate(Prover *prover, const Candidate *candidate, bool swaps_sides) {
    Forms *forms = &prover->forms;
    const Attempt attempt = {candidate, swaps_sides, ++forms->stamp};
    Symmetry symmetry = {NULL, candidate->images, swaps_sides, 0};
    if (find_stronger(prover, &symmetry))
        return;
    if (!holds(prover, &attempt, 0)) {
        symmetry.conditions = lasting(prover, prover->game->mentions);
        const Symmetry *known = find_stronger(prover, &symmetry);
        if (known)
            symmetry.conditions = known->conditions;
        else if (!holds(prover, &attempt, symmetry.conditions))
            return;
    }
    for (uint32_t i = 0; i < forms->condition_count; i++) {
        if (!(symmetry.conditions >> i & 1))
            continue;
        const uint64_t fewer = lasting(prover, symmetry.conditions & ~(UINT64_C(1) << i));
        if (holds(prover, &attempt, fewer))
            symmetry.conditions = fewer;
    }
    if (!find_stronger(prover, &symmetry) && !leaves_no_kind(forms, symmetry.conditions) &&
        !(symmetry.conditions && is_lifeless(forms, restricted(prover, symmetry.conditions))))
        add_generator(prover, symmetry);
    prover->closed = prover->count;
}

/* The steps of a concurrent turn go by side, a shared point shows the first side's piece, and a field of
 * a turn that holds a side holds the first between turns. */
static bool may_swap_sides(const Program *program) {
    for (uint32_t i = 0; i < program->field_count; i++)
        if (program->fields[i].role == FIELD_TURN && program->fields[i].domain.type == DOMAIN_SIDE)
            return false;
    return program->turn_order == TURNS_ALTERNATE && !program->board.is_shared;
}

static void search(Prover *prover, const TypedGame *game, const Program *program) {
    Forms *forms = &prover->forms;
    if (setjmp(forms->given_up))
        return;
    forms_begin(forms, program);
    forms->keeps_victim = game->uses_victim;
    list_conditions(forms);
    prover->game = read_game(forms, game);
    for (uint32_t i = 0; i < forms->condition_count; i++)
        if (forms->conditions[i].field != NO_INDEX)
            choose_resting_value(prover, i);
    prover->candidates = find_candidates(forms, prover->game);
    prover->proved = ARENA_ARRAY(&forms->arena, Symmetry, MAX_SYMMETRIES);
    prover->generators = ARENA_ARRAY(&forms->arena, uint32_t, MAX_SYMMETRIES);
    prover->proved[prover->count++] = (Symmetry){.images = prover->candidates.items[0].images};
    for (uint32_t i = 0; i < prover->candidates.count; i++)
        for (int swaps = 0; swaps <= may_swap_sides(program); swaps++)
            try_candidate(prover, &prover->candidates.items[i], swaps);
}

/* A map that is no candidate of a lattice is left without a name. */
static const char *name_of(const Prover *prover, const Symmetry *symmetry) {
    for (uint32_t i = 0; i < prover->candidates.count; i++) {
        const Candidate *candidate = &prover->candidates.items[i];
        const Symmetry map = {.images = candidate->images, .swaps_sides = symmetry->swaps_sides};
        if (candidate->name && is_same_map(prover, &map, symmetry))
            return candidate->name;
    }
    return "";
}

static void store(const Prover *prover, Program *program) {
    const Forms *forms = &prover->forms;
    Arena *arena = &program->arena;
    for (uint32_t i = 1; i < prover->count; i++) {
        Symmetry symmetry = prover->proved[i];
        if (find_stronger(prover, &prover->proved[i]))
            continue;
        const char *name = name_of(prover, &symmetry);
        symmetry.name = arena_string(arena, name, strlen(name));
        symmetry.images = arena_copy(arena, symmetry.images, program->board.slots, sizeof(Point));
        ARENA_APPEND(arena, program->symmetries, program->symmetry_count, symmetry);
    }
    program->condition_count = forms->condition_count;
    program->conditions = arena_copy(arena, forms->conditions, forms->condition_count, sizeof(Condition));
}

void prove_symmetries(const TypedGame *game, Program *program) {
    if (program->board.slots > LARGEST_BOARD)
        return;
    Prover prover = {0};
    search(&prover, game, program);
    prover.count = prover.closed;
    if (prover.count)
        store(&prover, program);
    arena_free(&prover.forms.arena);
}
