#include "compiler/lower/relation.h"

#include "compiler/lower/closure.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/lookup.h"
#include "compiler/lower/relation_form.h"
#include "compiler/lower/survey.h"

enum {
    MOST_COMPOSED_STRANDS = 1024, /* beyond this, a sequence of constants is left as one */
    MOST_SHIFTS = 8,              /* beyond this, a set's rows are looked up instead */
    MOST_SHIFTS_OF_A_POINT = 2,
};

static const Relation *keep(Lowering *lowering, Relation relation) {
    return arena_copy(lowering->arena, &relation, 1, sizeof relation);
}

static const Relation *fixed(Lowering *lowering, Strands strands) {
    return keep(lowering, (Relation){.tag = RELATION_FIXED,
                                     .is_constant = true,
                                     .strands = strands,
                                     .table = ARENA_NEW(lowering->arena, uint32_t)});
}

static const Relation *joined(Lowering *lowering, RelationTag tag, const Relation *left,
                              const Relation *right) {
    const bool is_constant = left->is_constant && (!right || right->is_constant);
    const uint32_t size = 1 + left->size + (right ? right->size : 0);
    if (size > MAX_RELATION_SIZE) {
        refuse_size(lowering, "a relation", MAX_RELATION_SIZE, "parts once its definitions are written out");
        return fixed(lowering, (Strands){0});
    }
    return keep(
        lowering,
        (Relation){.tag = tag, .is_constant = is_constant, .size = size, .left = left, .right = right});
}

static bool leads_nowhere(const Relation *relation) {
    return relation->tag == RELATION_FIXED && relation->strands.count == 0;
}

void strands_add(Lowering *lowering, Strands *strands, Strand strand) {
    if (is_always_empty(lowering->code, strand.arrivals))
        return;
    for (uint32_t i = 0; i < strands->count; i++) {
        Strand *same = &strands->items[i];
        if (same->distance == strand.distance) {
            same->arrivals = unite(lowering->code, same->arrivals, strand.arrivals);
            return;
        }
    }
    ARENA_APPEND(lowering->arena, strands->items, strands->count, strand);
}

/* Gathers pairs of points into strands, without making a constant for each pair. */
typedef struct {
    Index by_distance;
    int64_t *distances;
    Word **arrivals;
    uint32_t count;
} Pairs;

static void pairs_add(Lowering *lowering, Pairs *pairs, Point from, Point to) {
    const int64_t distance = (int64_t)to - from;
    uint64_t *entry = index_entry(&pairs->by_distance, lowering->arena, &distance, sizeof distance);
    if (!*entry) {
        uint32_t count = pairs->count;
        ARENA_APPEND(lowering->arena, pairs->distances, count, distance);
        ARENA_APPEND(lowering->arena, pairs->arrivals, pairs->count, new_words(lowering->code));
        *entry = pairs->count;
    }
    set_add(pairs->arrivals[*entry - 1], to);
}

static const Relation *relation_of_pairs(Lowering *lowering, const Pairs *pairs) {
    Strands strands = {0};
    for (uint32_t i = 0; i < pairs->count; i++) {
        const Strand strand = {pairs->distances[i], constant_set(lowering->code, pairs->arrivals[i])};
        ARENA_APPEND(lowering->arena, strands.items, strands.count, strand);
    }
    return fixed(lowering, strands);
}

const Relation *relation_none(Lowering *lowering) {
    return fixed(lowering, (Strands){0});
}

const Relation *relation_test(Lowering *lowering, Set set) {
    if (!operand_is_constant(set.operand))
        return keep(lowering, (Relation){.tag = RELATION_TEST, .set = set});
    Strands strands = {0};
    strands_add(lowering, &strands, (Strand){0, set});
    return fixed(lowering, strands);
}

const Relation *relation_offset(Lowering *lowering, const int64_t *distances) {
    const Board *board = &lowering->program->board;
    Pairs pairs = {0};
    SET_FOR_EACH (from, board->points, board->words) {
        int64_t coordinates[MAX_DIMENSIONS] = {0};
        for (uint32_t axis = 0; axis < board->dimensions; axis++) {
            const int64_t extent = board->extent[axis];
            const int64_t moved = board_coordinate(board, from, axis) + distances[axis];
            coordinates[axis] = board->wraps[axis] ? ((moved - 1) % extent + extent) % extent + 1 : moved;
        }
        const Point to = board_point_at(board, coordinates);
        if (to != NOWHERE)
            pairs_add(lowering, &pairs, from, to);
    }
    return relation_of_pairs(lowering, &pairs);
}

/* The rule's names mean what they did where it was written; the position is the present one. */
static Set ends_of_rule(Lowering *lowering, const Relation *rule, Int from) {
    const View outer = lowering->view;
    lowering->view.me = rule->view.me;
    lowering->view.bindings = rule->view.bindings;
    lowering->view.open_lines = rule->view.open_lines;
    bind_value(lowering, rule->term->locals[0], scalar_value(from));
    const Set ends = lower_set(lowering, rule->term->operands.items[1]);
    lowering->view = outer;
    return ends;
}

/* A load is constant just after a store, but may not be so by the time the rule is applied. */
static bool find_constant_pairs(Lowering *lowering, const Relation *rule, const Word *origins, Pairs *pairs) {
    Builder *code = lowering->code;
    const uint32_t words = lowering->program->board.words;
    const uint64_t load_count = code->load_count;
    const Rehearsal rehearsal = begin_rehearsal(lowering);
    bool is_constant = true;
    SET_FOR_EACH (from, origins, words) {
        const Word *ends = known_words(code, ends_of_rule(lowering, rule, constant(code, from)));
        is_constant = ends && code->load_count == load_count && is_faultless(lowering, rehearsal) &&
                      is_affordable(lowering, rehearsal);
        if (!is_constant)
            break;
        SET_FOR_EACH (to, ends, words)
            pairs_add(lowering, pairs, from, to);
    }
    end_rehearsal(lowering);
    return is_constant;
}

/* A rule is applied later, but a local variable in it keeps the value that it has now. */
static View view_of_rule(Lowering *lowering, const Term *term) {
    const View outer = lowering->view;
    for (const Binding *each = outer.bindings; each; each = each->outer) {
        const Local *local = each->local;
        if (local->is_mutable && term_uses_local(term, local))
            bind_value(lowering, local, local_value(lowering, local));
    }
    const View view = lowering->view;
    lowering->view = outer;
    return view;
}

const Relation *relation_of_term(Lowering *lowering, const Term *term, Set origins) {
    const Board *board = &lowering->program->board;
    const Relation *rule = keep(
        lowering,
        (Relation){.tag = RELATION_RULE, .set = origins, .term = term, .view = view_of_rule(lowering, term)});
    const Word *members = known_words(lowering->code, origins);
    if (!members || set_count(members, board->words) > LARGEST_TABLED_BOARD)
        return rule;

    Pairs pairs = {0};
    return find_constant_pairs(lowering, rule, members, &pairs) ? relation_of_pairs(lowering, &pairs) : rule;
}

const Relation *relation_union(Lowering *lowering, const Relation *left, const Relation *right) {
    if (leads_nowhere(left) || leads_nowhere(right))
        return leads_nowhere(left) ? right : left;
    if (left->tag != RELATION_FIXED || right->tag != RELATION_FIXED)
        return joined(lowering, RELATION_UNION, left, right);
    Strands strands = {0};
    for (uint32_t i = 0; i < left->strands.count; i++)
        ARENA_APPEND(lowering->arena, strands.items, strands.count, left->strands.items[i]);
    for (uint32_t i = 0; i < right->strands.count; i++)
        strands_add(lowering, &strands, right->strands.items[i]);
    return fixed(lowering, strands);
}

static void add_continued(Lowering *lowering, Strands *strands, Strand before, Strands steps) {
    for (uint32_t i = 0; i < steps.count; i++) {
        const Strand step = steps.items[i];
        strands_add(lowering, strands,
                    (Strand){before.distance + step.distance, follow(lowering->code, step, before.arrivals)});
    }
}

const Relation *relation_sequence(Lowering *lowering, const Relation *left, const Relation *right) {
    if (leads_nowhere(left) || leads_nowhere(right))
        return relation_none(lowering);
    if (left->tag != RELATION_FIXED || right->tag != RELATION_FIXED ||
        (uint64_t)left->strands.count * right->strands.count > MOST_COMPOSED_STRANDS)
        return joined(lowering, RELATION_SEQUENCE, left, right);
    Strands strands = {0};
    for (uint32_t i = 0; i < left->strands.count; i++)
        add_continued(lowering, &strands, left->strands.items[i], right->strands);
    return fixed(lowering, strands);
}

const Relation *relation_repeat(Lowering *lowering, const Relation *relation) {
    if (leads_nowhere(relation))
        return relation_test(lowering, all_points(lowering->code));
    return joined(lowering, RELATION_REPEAT, relation, NULL);
}

static const Relation *reversed_strands(Lowering *lowering, Strands forwards) {
    Strands strands = {0};
    for (uint32_t i = 0; i < forwards.count; i++) {
        const int64_t distance = -forwards.items[i].distance;
        const Strand strand = {distance, shifted(lowering->code, forwards.items[i].arrivals, distance)};
        ARENA_APPEND(lowering->arena, strands.items, strands.count, strand);
    }
    return fixed(lowering, strands);
}

const Relation *relation_reverse(Lowering *lowering, const Relation *relation) {
    Relation reversed = *relation;
    switch (relation->tag) {
    case RELATION_FIXED: return reversed_strands(lowering, relation->strands);
    case RELATION_TEST: return relation;
    case RELATION_RULE: reversed.is_reversed = !relation->is_reversed; break;
    case RELATION_REPEAT: reversed.left = relation_reverse(lowering, relation->left); break;
    case RELATION_UNION:
    case RELATION_SEQUENCE:
        reversed.left = relation_reverse(lowering, relation->right);
        reversed.right = relation_reverse(lowering, relation->left);
        break;
    }
    return keep(lowering, reversed);
}

bool relation_has_rule(const Relation *relation) {
    if (!relation || relation->is_constant)
        return false;
    return relation->tag == RELATION_RULE || relation_has_rule(relation->left) ||
           relation_has_rule(relation->right);
}

/* Backwards, a rule is worked out for each of its origins, whatever test comes before it. */
static const Relation *with_origins_in(Lowering *lowering, const Relation *relation, Set open) {
    if (!relation || relation->is_constant)
        return relation;
    Relation narrowed = *relation;
    if (relation->tag == RELATION_RULE)
        narrowed.set = intersect(lowering->code, relation->set, open);
    narrowed.left = with_origins_in(lowering, relation->left, open);
    narrowed.right = with_origins_in(lowering, relation->right, open);
    return keep(lowering, narrowed);
}

const Relation *relation_if(Lowering *lowering, Int condition, const Relation *relation) {
    Builder *code = lowering->code;
    const Set open = choose_set(code, condition, all_points(code), no_points(code));
    if (relation_has_rule(relation))
        relation = with_origins_in(lowering, relation, open);
    return relation_sequence(lowering, relation_test(lowering, open), relation);
}

const Relation *relation_relaxed(Lowering *lowering, const Relation *relation) {
    if (relation->is_constant)
        return relation;
    if (relation->tag == RELATION_TEST)
        return relation_test(lowering, all_points(lowering->code));
    if (relation->tag == RELATION_RULE)
        return keep(lowering, (Relation){.tag = RELATION_RULE, .is_constant = true});
    const Relation *left = relation_relaxed(lowering, relation->left);
    if (relation->tag == RELATION_REPEAT)
        return relation_repeat(lowering, left);
    const Relation *right = relation_relaxed(lowering, relation->right);
    return relation->tag == RELATION_UNION ? relation_union(lowering, left, right)
                                           : relation_sequence(lowering, left, right);
}

bool relation_is_constant(const Relation *relation) {
    return relation->is_constant;
}

static bool continue_strands(Lowering *lowering, const Relation *relation, Strands before, uint32_t most,
                             Strands *after) {
    Strands between = {0};
    switch (relation->tag) {
    case RELATION_FIXED:
        if (relation->strands.count > most)
            return false;
        for (uint32_t i = 0; i < before.count; i++)
            add_continued(lowering, after, before.items[i], relation->strands);
        return after->count <= most;
    case RELATION_TEST:
        for (uint32_t i = 0; i < before.count; i++)
            add_continued(lowering, after, before.items[i], (Strands){&(Strand){0, relation->set}, 1});
        return after->count <= most;
    case RELATION_UNION:
        return continue_strands(lowering, relation->left, before, most, after) &&
               continue_strands(lowering, relation->right, before, most, after);
    case RELATION_SEQUENCE:
        return continue_strands(lowering, relation->left, before, most, &between) &&
               continue_strands(lowering, relation->right, between, most, after);
    default: return false;
    }
}

bool relation_strands(Lowering *lowering, const Relation *relation, Set origins, uint32_t most,
                      Strands *strands) {
    return continue_strands(lowering, relation, (Strands){&(Strand){0, origins}, 1}, most, strands);
}

static uint32_t table_of(Lowering *lowering, const Relation *relation) {
    const Board *board = &lowering->program->board;
    if (!*relation->table) {
        Word *rows = ARENA_ARRAY(lowering->arena, Word, (size_t)board->slots * board->words);
        for (uint32_t i = 0; i < relation->strands.count; i++) {
            const Strand strand = relation->strands.items[i];
            SET_FOR_EACH (to, known_words(lowering->code, strand.arrivals), board->words)
                set_add(rows + (to - strand.distance) * board->words, to);
        }
        *relation->table = constant_table(lowering->code, true, rows, board->slots) + 1;
    }
    return *relation->table - 1;
}

/* Returns whether a shift along the strand comes to no point but its arrivals, as with padding. */
static bool needs_no_own_mask(Builder *code, Strand strand) {
    const Set landings = intersect(code, shifted(code, all_points(code), strand.distance), all_points(code));
    return landings.operand == strand.arrivals.operand;
}

static Set apply_fixed(Lowering *lowering, const Relation *relation, Set origins) {
    Builder *code = lowering->code;
    const uint32_t most = facts_of(code, origins).is_single ? MOST_SHIFTS_OF_A_POINT : MOST_SHIFTS;
    if (relation->strands.count > most && lowering->program->board.slots <= LARGEST_TABLED_BOARD &&
        !operand_is_constant(origins.operand))
        return table_image(code, table_of(lowering, relation), origins);

    /* The strands that need only the board's mask share it. */
    const Strands strands = relation->strands;
    Set unmasked = no_points(code);
    Set ends = no_points(code);
    for (const Strand *strand = strands.items; strand < strands.items + strands.count; strand++) {
        if (strands.count > 1 && needs_no_own_mask(code, *strand))
            unmasked = unite(code, unmasked, shifted(code, origins, strand->distance));
        else
            ends = unite(code, ends, follow(code, *strand, origins));
    }
    return unite(code, ends, intersect(code, unmasked, all_points(code)));
}

/* A rule without a term is a relaxed one, which leads everywhere. */
static Set apply_rule(Lowering *lowering, const Relation *rule, Set origins) {
    Builder *code = lowering->code;
    if (!rule->term)
        return all_points(code);
    const Cell result = set_cell(code, no_points(code));
    const Int from =
        begin_each(code, rule->is_reversed ? rule->set : intersect(code, rule->set, origins), KEEPS_STATE);
    Set ends = ends_of_rule(lowering, rule, from);
    if (rule->is_reversed) {
        const Int arrives = has_any(code, intersect(code, ends, origins));
        const Set origin = single(code, from);
        ends = choose_set(code, arrives, origin, no_points(code));
    }
    unite_into_cell(code, result, ends);
    end_block(code);
    return read_set(code, result);
}

Set relation_apply(Lowering *lowering, const Relation *relation, Set origins) {
    Builder *code = lowering->code;
    if (is_always_empty(code, origins) || !lowering_may_go_on(lowering))
        return no_points(code);
    switch (relation->tag) {
    case RELATION_FIXED: return apply_fixed(lowering, relation, origins);
    case RELATION_TEST: return intersect(code, origins, relation->set);
    case RELATION_REPEAT: return closure_of(lowering, relation->left, origins);
    case RELATION_RULE: return apply_rule(lowering, relation, origins);
    default: break;
    }
    const SetFacts facts = facts_of(code, origins);
    if (facts.is_single && has_lookup(lowering, relation))
        return look_up_ends(lowering, relation, facts.point);
    const Set first = relation_apply(lowering, relation->left, origins);
    if (relation->tag == RELATION_SEQUENCE)
        return relation_apply(lowering, relation->right, first);
    return unite(code, first, relation_apply(lowering, relation->right, origins));
}
