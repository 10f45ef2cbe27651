#include "compiler/builder/algebra.h"

static int64_t least(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static int64_t greatest(int64_t left, int64_t right) {
    return left > right ? left : right;
}

Bounds joined_bounds(Bounds left, Bounds right) {
    return (Bounds){least(left.low, right.low), greatest(left.high, right.high)};
}

/* For operations whose extremes lie at the operands' extremes. */
static Bounds corner_bounds(Opcode opcode, Bounds left, Bounds right) {
    Bounds bounds = {INT64_MAX, INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        const int64_t a = corner & 1 ? left.high : left.low;
        const int64_t b = corner & 2 ? right.high : right.low;
        int64_t result = 0;
        const bool overflows = opcode == OP_ADD        ? __builtin_add_overflow(a, b, &result)
                               : opcode == OP_SUBTRACT ? __builtin_sub_overflow(a, b, &result)
                                                       : __builtin_mul_overflow(a, b, &result);
        if (overflows || result > LARGEST_NUMBER || result < -LARGEST_NUMBER)
            return UNBOUNDED;
        bounds = joined_bounds(bounds, (Bounds){result, result});
    }
    return bounds;
}

static Bounds bitwise_bounds(Opcode opcode, Bounds left, Bounds right) {
    if (opcode == OP_AND && right.low >= 0)
        return (Bounds){0, left.low >= 0 ? least(left.high, right.high) : right.high};
    const Bounds operands = joined_bounds(left, right);
    int64_t ones = 0;
    while (ones < operands.high || -ones - 1 > operands.low)
        ones = 2 * ones + 1;
    return (Bounds){operands.low < 0 ? -ones - 1 : 0, ones};
}

static Bounds less_bounds(Bounds left, Bounds right) {
    return (Bounds){left.high < right.low, left.low < right.high};
}

Bounds result_bounds(Opcode opcode, Bounds left, Bounds right) {
    switch (opcode) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY: return corner_bounds(opcode, left, right);
    case OP_DIVIDE: return joined_bounds(left, (Bounds){0, 0});
    case OP_REMAINDER: return (Bounds){0, greatest(right.high, 1) - 1};
    case OP_MINIMUM: return (Bounds){least(left.low, right.low), least(left.high, right.high)};
    case OP_MAXIMUM: return (Bounds){greatest(left.low, right.low), greatest(left.high, right.high)};
    case OP_AND:
    case OP_OR:
    case OP_XOR: return bitwise_bounds(opcode, left, right);
    case OP_EQUAL: return (Bounds){0, left.low <= right.high && right.low <= left.high};
    case OP_LESS: return less_bounds(left, right);
    case OP_BELOW: return left.low >= 0 && right.low >= 0 ? less_bounds(left, right) : (Bounds){0, 1};
    default: return UNBOUNDED;
    }
}

static bool commutes(Opcode opcode) {
    return opcode == OP_ADD || opcode == OP_MULTIPLY || opcode == OP_MINIMUM || opcode == OP_MAXIMUM ||
           opcode == OP_AND || opcode == OP_OR || opcode == OP_XOR || opcode == OP_EQUAL;
}

static bool leaves_left(const Builder *builder, Opcode opcode, Int right) {
    if (opcode == OP_MULTIPLY || opcode == OP_DIVIDE)
        return is_always(builder, right, 1);
    const bool has_zero_identity = opcode == OP_ADD || opcode == OP_SUBTRACT || opcode == OP_OR ||
                                   opcode == OP_XOR || opcode == OP_SHIFT_RIGHT;
    return has_zero_identity && is_always(builder, right, 0);
}

Int arithmetic(Builder *builder, Opcode opcode, Int left, Int right) {
    /* One order for both spellings, with a constant last. */
    if (commutes(opcode) && left.operand > right.operand)
        return arithmetic(builder, opcode, right, left);
    if (leaves_left(builder, opcode, right))
        return left;
    const Bounds bounds = result_bounds(opcode, bounds_of(builder, left), bounds_of(builder, right));
    if (bounds.low == bounds.high)
        return constant(builder, bounds.low);
    return with_bounds(builder, (Int){emit_pure(builder, opcode, left.operand, right.operand, 0)}, bounds);
}

Int plus(Builder *builder, Int left, Int right) {
    return arithmetic(builder, OP_ADD, left, right);
}

Int plus_number(Builder *builder, Int value, int64_t number) {
    return plus(builder, value, constant(builder, number));
}

Int times_number(Builder *builder, Int value, int64_t number) {
    return arithmetic(builder, OP_MULTIPLY, value, constant(builder, number));
}

Int equals(Builder *builder, Int left, Int right) {
    const Instruction made = definition_of(builder, OPERAND_INT, left.operand);
    const bool compares_constants = made.opcode == OP_SELECT && operand_is_constant(made.operands[1]) &&
                                    operand_is_constant(made.operands[2]) &&
                                    operand_is_constant(right.operand);
    if (compares_constants) {
        const Int is_otherwise = equals_number(builder, (Int){made.operands[0]}, 0);
        if (made.operands[1] == right.operand)
            return negation(builder, is_otherwise);
        return made.operands[2] == right.operand ? is_otherwise : constant(builder, 0);
    }
    return left.operand == right.operand ? constant(builder, 1) : arithmetic(builder, OP_EQUAL, left, right);
}

Int equals_number(Builder *builder, Int value, int64_t number) {
    return equals(builder, value, constant(builder, number));
}

Int less(Builder *builder, Int left, Int right) {
    return arithmetic(builder, OP_LESS, left, right);
}

Int negation(Builder *builder, Int condition) {
    const Instruction made = definition_of(builder, OPERAND_INT, condition.operand);
    if (made.opcode == OP_EQUAL && is_always(builder, (Int){made.operands[1]}, 0)) {
        const Bounds inner = bounds_of(builder, (Int){made.operands[0]});
        if (inner.low == 0 && inner.high == 1)
            return (Int){made.operands[0]};
    }
    return equals_number(builder, condition, 0);
}

Int both(Builder *builder, Int left, Int right) {
    if (is_always(builder, left, 1))
        return right;
    return is_always(builder, right, 1) ? left : arithmetic(builder, OP_AND, left, right);
}

Int either(Builder *builder, Int left, Int right) {
    if (is_always(builder, left, 1) || is_always(builder, right, 1))
        return constant(builder, 1);
    const Instruction first = definition_of(builder, OPERAND_INT, left.operand);
    const Instruction second = definition_of(builder, OPERAND_INT, right.operand);
    if (first.opcode == OP_ANY && second.opcode == OP_ANY)
        return has_any(builder, unite(builder, (Set){first.operands[0]}, (Set){second.operands[0]}));
    return arithmetic(builder, OP_OR, left, right);
}

Int is_between(Builder *builder, Int value, Int low, Int high) {
    const Int is_under = less(builder, value, low);
    const Int is_over = less(builder, high, value);
    return negation(builder, either(builder, is_under, is_over));
}

Int choose(Builder *builder, Int condition, Int chosen, Int otherwise) {
    if (operand_is_constant(condition.operand) || chosen.operand == otherwise.operand)
        return is_always(builder, condition, 0) ? otherwise : chosen;
    const Int result = {emit_pure(builder, OP_SELECT, condition.operand, chosen.operand, otherwise.operand)};
    return with_bounds(builder, result,
                       joined_bounds(bounds_of(builder, chosen), bounds_of(builder, otherwise)));
}

static uint32_t width(const Builder *builder) {
    return builder->program->board.words;
}

static const Word *possible(const Builder *builder, Set set) {
    return facts_of(builder, set).possible;
}

/* The next two leave their answer in builder->folded, so it must be used at once. */
static const Word *possible_in_either(Builder *builder, Set left, Set right) {
    if (!possible(builder, left) || !possible(builder, right))
        return NULL;
    set_union(builder->folded, possible(builder, left), possible(builder, right), width(builder));
    return builder->folded;
}

static const Word *possible_in_both(Builder *builder, Set left, Set right) {
    if (!possible(builder, left) || !possible(builder, right))
        return possible(builder, left) ? possible(builder, left) : possible(builder, right);
    set_intersect(builder->folded, possible(builder, left), possible(builder, right), width(builder));
    return builder->folded;
}

static bool lies_within(const Builder *builder, const Word *members, Set outer) {
    const Word *words = known_words(builder, outer);
    return members && words && set_within(members, words, width(builder));
}

Set choose_set(Builder *builder, Int condition, Set chosen, Set otherwise) {
    if (operand_is_constant(condition.operand) || chosen.operand == otherwise.operand)
        return is_always(builder, condition, 0) ? otherwise : chosen;
    const Set result = {
        emit_pure(builder, OP_SET_SELECT, condition.operand, chosen.operand, otherwise.operand)};
    return with_facts(builder, result,
                      (SetFacts){.possible = possible_in_either(builder, chosen, otherwise)});
}

Set no_points(Builder *builder) {
    set_clear(builder->folded, width(builder));
    return constant_set(builder, builder->folded);
}

Set all_points(Builder *builder) {
    return constant_set(builder, builder->program->board.points);
}

bool is_always_empty(const Builder *builder, Set set) {
    const Word *words = known_words(builder, set);
    return words && !set_any(words, width(builder));
}

Set unite(Builder *builder, Set left, Set right) {
    if (left.operand > right.operand)
        return unite(builder, right, left);
    if (left.operand == right.operand || is_always_empty(builder, right))
        return left;
    if (lies_within(builder, possible(builder, left), right))
        return right;
    const Set result = {emit_pure(builder, OP_UNION, left.operand, right.operand, 0)};
    return with_facts(builder, result, (SetFacts){.possible = possible_in_either(builder, left, right)});
}

/* Returns `set` without its mask, if intersecting it with `other` does all that the mask does. This
 * is how a padding column spares the edge masks. */
static Set without_idle_mask(Builder *builder, Set set, Set other) {
    const SetFacts facts = facts_of(builder, set);
    const bool is_idle =
        facts.is_masked && lies_within(builder, possible_in_both(builder, facts.unmasked, other), facts.mask);
    return is_idle ? facts.unmasked : set;
}

static Set intersect_plainly(Builder *builder, Set left, Set right) {
    if (left.operand > right.operand)
        return intersect_plainly(builder, right, left);
    if (left.operand == right.operand || lies_within(builder, possible(builder, left), right))
        return left;
    const bool has_mask = operand_is_constant(right.operand);
    const SetFacts left_facts = facts_of(builder, left);
    if (has_mask && left_facts.is_masked)
        return intersect(builder, left_facts.unmasked, intersect(builder, left_facts.mask, right));

    left = without_idle_mask(builder, left, right);
    right = without_idle_mask(builder, right, left);
    const Set result = {emit_pure(builder, OP_INTERSECT, left.operand, right.operand, 0)};
    const SetFacts facts = {.possible = possible_in_both(builder, left, right),
                            .is_masked = has_mask,
                            .unmasked = left,
                            .mask = right};
    return with_facts(builder, result, facts);
}

/* Returns the run that `moved` and `base` have in common, where `moved` is a shorter one a step on. */
static Run longer_run(Builder *builder, Set moved, Set base) {
    const SetFacts facts = facts_of(builder, moved);
    const Instruction step =
        definition_of(builder, OPERAND_SET, (facts.is_masked ? facts.unmasked : moved).operand);
    if (step.opcode != OP_SHIFT || !facts.is_masked || operand_is_constant(base.operand))
        return (Run){0};
    const int64_t distance = bounds_of(builder, (Int){step.operands[1]}).low;
    if (step.operands[0] == base.operand)
        return (Run){base, facts.mask, distance, 2};
    const Run run = facts_of(builder, (Set){step.operands[0]}).run;
    if (!run.length || run.base.operand != base.operand || run.distance != distance)
        return (Run){0};
    return (Run){base, intersect(builder, facts.mask, shifted(builder, run.mask, distance)), distance,
                 run.length + 1};
}

/* Two runs of half the length make a whole one. */
static Set unmasked_run(Builder *builder, Run run, int64_t length) {
    if (length == 1)
        return run.base;
    const Set half = unmasked_run(builder, run, (length + 1) / 2);
    return intersect_plainly(builder, half, shifted(builder, half, length / 2 * run.distance));
}

Set intersect(Builder *builder, Set left, Set right) {
    Run run = longer_run(builder, left, right);
    if (!run.length)
        run = longer_run(builder, right, left);
    if (!run.length || !uses_pass(builder, PASS_DOUBLING))
        return intersect_plainly(builder, left, right);
    const Set result = intersect_plainly(builder, unmasked_run(builder, run, run.length), run.mask);
    SetFacts facts = facts_of(builder, result);
    facts.run = run;
    return with_facts(builder, result, facts);
}

Set subtract(Builder *builder, Set left, Set right) {
    if (is_always_empty(builder, right))
        return left;
    if (left.operand == right.operand || lies_within(builder, possible(builder, left), right))
        return no_points(builder);
    const Set result = {emit_pure(builder, OP_DIFFERENCE, left.operand, right.operand, 0)};
    const Word *members = possible(builder, left);
    if (members && known_words(builder, right)) {
        set_subtract(builder->folded, members, known_words(builder, right), width(builder));
        members = builder->folded;
    }
    return with_facts(builder, result, (SetFacts){.possible = members});
}

Set shifted(Builder *builder, Set set, int64_t distance) {
    if (distance == 0)
        return set;
    const Set result = {emit_pure(builder, OP_SHIFT, set.operand, constant(builder, distance).operand, 0)};
    const Word *members = possible(builder, set);
    if (members)
        set_shift(builder->folded, members, distance, width(builder));
    return with_facts(builder, result, (SetFacts){.possible = members ? builder->folded : NULL});
}

/* A point that is chosen or picked need not be turned into a number and back. */
static Set set_of_point(Builder *builder, Int point) {
    const Instruction made = definition_of(builder, OPERAND_INT, point.operand);
    if (made.opcode == OP_NTH && width(builder) == 1)
        return (Set){emit_pure(builder, OP_PICK, made.operands[0], made.operands[1], 0)};
    const bool may_be_nowhere =
        made.opcode == OP_SELECT && (is_always(builder, (Int){made.operands[1]}, NOWHERE) ||
                                     is_always(builder, (Int){made.operands[2]}, NOWHERE));
    if (!may_be_nowhere || width(builder) != 1)
        return (Set){emit_pure(builder, OP_SINGLE, point.operand, 0, 0)};
    const Set chosen = single(builder, (Int){made.operands[1]});
    const Set otherwise = single(builder, (Int){made.operands[2]});
    const Set set = choose_set(builder, (Int){made.operands[0]}, chosen, otherwise);

    /* The set's facts will name the point, so a set from an outer block will not do. */
    return is_made_before(builder, set, point) ? (Set){emit_pure(builder, OP_SINGLE, point.operand, 0, 0)}
                                               : set;
}

Set single(Builder *builder, Int point) {
    const Set result = set_of_point(builder, point);
    const SetFacts facts = {.possible = builder->program->board.points, .is_single = true, .point = point};
    return with_facts(builder, result, facts);
}

Set table_row(Builder *builder, uint32_t table, Int index) {
    const Set result = {emit_pure(builder, OP_ROW, table, index.operand, 0)};
    return with_facts(builder, result, (SetFacts){.possible = builder->program->board.points});
}

Set table_image(Builder *builder, uint32_t table, Set set) {
    const SetFacts facts = facts_of(builder, set);
    if (facts.is_single)
        return table_row(builder, table, facts.point);
    const Set result = {emit_pure(builder, OP_IMAGE, table, set.operand, 0)};
    return with_facts(builder, result, (SetFacts){.possible = builder->program->board.points});
}

static Int measure(Builder *builder, Opcode opcode, Set set, Operand second, Bounds bounds) {
    return with_bounds(builder, (Int){emit_pure(builder, opcode, set.operand, second, 0)}, bounds);
}

static Bounds point_bounds(const Builder *builder) {
    return (Bounds){NOWHERE, (int64_t)builder->program->board.slots - 1};
}

Int count_of(Builder *builder, Set set) {
    const Word *members = possible(builder, set);
    const uint32_t most = members ? set_count(members, width(builder)) : builder->program->board.slots;
    return measure(builder, OP_COUNT, set, 0, (Bounds){0, most});
}

Int has_any(Builder *builder, Set set) {
    const SetFacts facts = facts_of(builder, set);
    if (facts.is_single)
        return less(builder, constant(builder, NOWHERE), facts.point);
    return measure(builder, OP_ANY, set, 0, (Bounds){0, 1});
}

Int has_member(Builder *builder, Set set, Int point) {
    if (is_always_empty(builder, set))
        return constant(builder, 0);
    return measure(builder, OP_HAS, set, point.operand, (Bounds){0, 1});
}

Int sets_equal(Builder *builder, Set left, Set right) {
    if (left.operand == right.operand)
        return constant(builder, 1);
    if (is_always_empty(builder, left) || is_always_empty(builder, right))
        return negation(builder, has_any(builder, unite(builder, left, right)));
    return measure(builder, OP_SET_EQUAL, left, right.operand, (Bounds){0, 1});
}

Int first_member(Builder *builder, Set set) {
    const SetFacts facts = facts_of(builder, set);
    return facts.is_single ? facts.point : measure(builder, OP_FIRST, set, 0, point_bounds(builder));
}

Int nth_member(Builder *builder, Set set, Int index) {
    return measure(builder, OP_NTH, set, index.operand, point_bounds(builder));
}

Int extracted(Builder *builder, Set set, Set places) {
    return (Int){emit_pure(builder, OP_EXTRACT, set.operand, places.operand, 0)};
}

Int table_entry(Builder *builder, uint32_t table, Int index) {
    return (Int){emit_pure(builder, OP_LOOKUP, table, index.operand, 0)};
}

void add_to_cell(Builder *builder, Cell cell, Int number) {
    write_cell(builder, cell, plus(builder, read_int(builder, cell, UNBOUNDED), number).operand);
}

void unite_into_cell(Builder *builder, Cell cell, Set set) {
    write_cell(builder, cell, unite(builder, read_set(builder, cell), set).operand);
}
