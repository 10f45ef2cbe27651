#include "runtime/mappings/reading/prospect.h"

#include <stdlib.h>

enum { MOST_WORK = 40000000, MOST_GATHERED = 1 << 13 };

static const Truth TRUE_ALWAYS = {ALWAYS, NEVER};
static const Truth FALSE_ALWAYS = {NEVER, ALWAYS};
static const Truth UNKNOWN_TRUTH = {ALWAYS, ALWAYS};
static const Prospect ANY_INTEGER = {0};

void prospector_spend(Prospector *prospector, uint64_t work) {
    prospector->work += work;
    if (prospector->work > MOST_WORK)
        premises_give_up(&prospector->premises);
}

static Premise both(Prospector *prospector, Premise left, Premise right) {
    return premise_both(&prospector->premises, left, right);
}

static Premise either(Prospector *prospector, Premise left, Premise right) {
    return premise_either(&prospector->premises, left, right);
}

static Truth truth_not(Truth truth) {
    return (Truth){truth.no, truth.yes};
}

static Truth truth_or(Prospector *prospector, Truth left, Truth right) {
    return (Truth){either(prospector, left.yes, right.yes), both(prospector, left.no, right.no)};
}

static Truth truth_and(Prospector *prospector, Truth left, Truth right) {
    return truth_not(truth_or(prospector, truth_not(left), truth_not(right)));
}

static Truth truth_choose(Prospector *prospector, Truth which, Truth one, Truth other) {
    if (one.yes == other.yes && one.no == other.no)
        return one;
    return (Truth){
        either(prospector, both(prospector, which.yes, one.yes), both(prospector, which.no, other.yes)),
        either(prospector, both(prospector, which.yes, one.no), both(prospector, which.no, other.no))};
}

static const Prospect *keep(Prospector *prospector, Prospect prospect) {
    return arena_copy(prospector->premises.arena, &prospect, 1, sizeof prospect);
}

const Prospect *prospect_of_integer(Prospector *prospector, int64_t value) {
    const Case *only = arena_copy(prospector->premises.arena, &(Case){value, ALWAYS}, 1, sizeof(Case));
    return keep(prospector,
                (Prospect){.is_certain = true, .datum.integer = value, .cases = only, .case_count = 1});
}

const Prospect *prospect_of_set(Prospector *prospector, const Word *set) {
    return keep(prospector, (Prospect){.is_set = true, .is_certain = true, .datum.set = set});
}

/* Integers are made by gathering cases, in any order, and then collecting them. */
static void gather(Prospector *prospector, int64_t value, Premise premise) {
    if (!prospector->gathered)
        prospector->gathered = ARENA_ARRAY(prospector->premises.arena, Case, MOST_GATHERED);
    prospector_spend(prospector, 1);
    if (premise != NEVER && prospector->gathered_count++ < MOST_GATHERED)
        prospector->gathered[prospector->gathered_count - 1] = (Case){value, premise};
}

static int compare_cases(const void *first, const void *second) {
    const Case *left = first;
    const Case *right = second;
    return left->value != right->value ? (left->value > right->value) - (left->value < right->value)
                                       : (left->premise > right->premise) - (left->premise < right->premise);
}

static const Prospect *collect(Prospector *prospector) {
    Case *cases = prospector->gathered;
    const uint32_t gathered = prospector->gathered_count;
    prospector->gathered_count = 0;
    if (!gathered || gathered > MOST_GATHERED)
        return &ANY_INTEGER;
    qsort(cases, gathered, sizeof *cases, compare_cases);
    uint32_t count = 1;
    for (uint32_t i = 1; i < gathered; i++) {
        if (cases[i].value == cases[count - 1].value)
            cases[count - 1].premise = either(prospector, cases[count - 1].premise, cases[i].premise);
        else
            cases[count++] = cases[i];
    }
    if (count == 1)
        return prospect_of_integer(prospector, cases->value);
    const Case *kept = arena_copy(prospector->premises.arena, cases, count, sizeof *cases);
    return keep(prospector, (Prospect){.cases = kept, .case_count = count});
}

static void gather_from(Prospector *prospector, const Prospect *integer, int64_t addend, Premise premise) {
    for (const Case *each = integer->cases; each < integer->cases + integer->case_count; each++)
        gather(prospector, each->value + addend, both(prospector, premise, each->premise));
}

static const Prospect *integer_of_truth(Prospector *prospector, Truth truth) {
    gather(prospector, 0, truth.no);
    gather(prospector, 1, truth.yes);
    return collect(prospector);
}

bool prospect_is_boolean(const Prospect *integer) {
    return integer->case_count && integer->cases[0].value >= 0 &&
           integer->cases[integer->case_count - 1].value <= 1;
}

Truth prospect_truth(Prospector *prospector, const Prospect *integer) {
    Truth truth = integer->case_count ? (Truth){NEVER, NEVER} : UNKNOWN_TRUTH;
    for (uint32_t i = 0; i < integer->case_count; i++) {
        Premise *premise = integer->cases[i].value ? &truth.yes : &truth.no;
        *premise = either(prospector, *premise, integer->cases[i].premise);
    }
    return truth;
}

static Point slot_count(const Prospector *prospector) {
    return (Point)prospector->words * WORD_BITS;
}

Truth prospect_member(const Prospector *prospector, const Prospect *set, int64_t point) {
    if (set->is_certain)
        return set_has(set->datum.set, point, prospector->words) ? TRUE_ALWAYS : FALSE_ALWAYS;
    return point >= 0 && point < slot_count(prospector) ? set->members[point] : FALSE_ALWAYS;
}

static Truth *new_members(Prospector *prospector, Truth each) {
    Truth *members = ARENA_ARRAY(prospector->premises.arena, Truth, (size_t)slot_count(prospector));
    prospector_spend(prospector, (uint64_t)slot_count(prospector));
    for (Point point = 0; point < slot_count(prospector); point++)
        members[point] = each;
    return members;
}

static const Prospect *set_of_members(Prospector *prospector, const Truth *members) {
    Word *set = ARENA_ARRAY(prospector->premises.arena, Word, prospector->words);
    for (Point point = 0; point < slot_count(prospector); point++) {
        if (members[point].yes != NEVER && members[point].no != NEVER)
            return keep(prospector, (Prospect){.is_set = true, .members = members});
        if (members[point].no == NEVER)
            set_add(set, point);
    }
    return prospect_of_set(prospector, set);
}

const Prospect *prospect_choose(Prospector *prospector, Truth which, const Prospect *one,
                                const Prospect *other) {
    if (!one || !other)
        return one ? one : other;
    if (one == other || which.yes == NEVER || which.no == NEVER)
        return which.yes == NEVER ? other : one;
    if (one->is_set) {
        Truth *members = new_members(prospector, FALSE_ALWAYS);
        for (Point point = 0; point < slot_count(prospector); point++)
            members[point] = truth_choose(prospector, which, prospect_member(prospector, one, point),
                                          prospect_member(prospector, other, point));
        return set_of_members(prospector, members);
    }
    if (!one->case_count || !other->case_count)
        return &ANY_INTEGER;
    gather_from(prospector, one, 0, which.yes);
    gather_from(prospector, other, 0, which.no);
    return collect(prospector);
}

static const Prospect *compute_certain(Prospector *prospector, Opcode opcode,
                                       const Prospect *const operands[OPERAND_COUNT]) {
    const Datum data[] = {operands[0]->datum, operands[1]->datum, operands[2]->datum};
    if (opcode_info(opcode)->result == OPERAND_INT)
        return prospect_of_integer(prospector, meaning_of_integer(opcode, data, prospector->words));
    Word *set = ARENA_ARRAY(prospector->premises.arena, Word, prospector->words);
    meaning_of_set(opcode, set, data, prospector->words);
    return prospect_of_set(prospector, set);
}

static const Prospect *compute_arithmetic(Prospector *prospector, Opcode opcode, const Prospect *left,
                                          const Prospect *right) {
    if ((opcode == OP_OR || opcode == OP_AND) && prospect_is_boolean(left) && prospect_is_boolean(right))
        return integer_of_truth(
            prospector, (opcode == OP_OR ? truth_or : truth_and)(prospector, prospect_truth(prospector, left),
                                                                 prospect_truth(prospector, right)));
    if ((uint64_t)left->case_count * right->case_count > MOST_GATHERED)
        return &ANY_INTEGER;
    for (uint32_t i = 0; i < left->case_count; i++)
        for (uint32_t j = 0; j < right->case_count; j++)
            gather(prospector, meaning_of_arithmetic(opcode, left->cases[i].value, right->cases[j].value, 0),
                   both(prospector, left->cases[i].premise, right->cases[j].premise));
    return collect(prospector);
}

static const Prospect *any_result(Prospector *prospector, Opcode opcode) {
    if (opcode_info(opcode)->result == OPERAND_INT)
        return &ANY_INTEGER;
    return set_of_members(prospector, new_members(prospector, UNKNOWN_TRUTH));
}

/* Computes the instruction once for each value of an integer operand that is not certain. */
static const Prospect *compute_by_cases(Prospector *prospector, Opcode opcode,
                                        const Prospect *const operands[OPERAND_COUNT], int varied) {
    const Prospect *integer = operands[varied];
    const Prospect *fixed[] = {operands[0], operands[1], operands[2]};
    const Prospect *result = NULL;
    Premise earlier = NEVER;
    for (uint32_t i = 0; i < integer->case_count; i++) {
        const Case each = integer->cases[i];
        fixed[varied] = prospect_of_integer(prospector, each.value);
        result = prospect_choose(prospector, (Truth){each.premise, earlier},
                                 prospect_compute(prospector, opcode, fixed), result);
        earlier = either(prospector, earlier, each.premise);
    }
    return result ? result : any_result(prospector, opcode);
}

static const Prospect *compute_by_slots(Prospector *prospector, Opcode opcode, const Prospect *left,
                                        const Prospect *right) {
    Truth *members = new_members(prospector, FALSE_ALWAYS);
    for (Point point = 0; point < slot_count(prospector); point++) {
        if (opcode == OP_SHIFT) {
            members[point] = prospect_member(prospector, left, point - right->datum.integer);
            continue;
        }
        const Truth one = prospect_member(prospector, left, point);
        const Truth other = prospect_member(prospector, right, point);
        members[point] = opcode == OP_UNION
                             ? truth_or(prospector, one, other)
                             : truth_and(prospector, one, opcode == OP_DIFFERENCE ? truth_not(other) : other);
    }
    return set_of_members(prospector, members);
}

static const Prospect *compute_image(Prospector *prospector, const Table *table, const Prospect *set) {
    Truth *members = new_members(prospector, FALSE_ALWAYS);
    for (Point from = 0; from < slot_count(prospector) && (uint32_t)from < table->length; from++) {
        SET_FOR_EACH (to, table->entries + (size_t)from * prospector->words, prospector->words) {
            prospector_spend(prospector, 1);
            members[to] = truth_or(prospector, members[to], prospect_member(prospector, set, from));
        }
    }
    return set_of_members(prospector, members);
}

static Truth has_any(Prospector *prospector, const Prospect *set) {
    Truth any = FALSE_ALWAYS;
    prospector_spend(prospector, (uint64_t)slot_count(prospector));
    for (Point point = 0; point < slot_count(prospector); point++)
        any = truth_or(prospector, any, prospect_member(prospector, set, point));
    return any;
}

static const Prospect *compute_equality(Prospector *prospector, const Prospect *left, const Prospect *right) {
    const Truth has_more = has_any(prospector, compute_by_slots(prospector, OP_DIFFERENCE, left, right));
    const Truth has_less = has_any(prospector, compute_by_slots(prospector, OP_DIFFERENCE, right, left));
    return integer_of_truth(prospector, truth_not(truth_or(prospector, has_more, has_less)));
}

static const Prospect *compute_count(Prospector *prospector, const Prospect *set) {
    const Prospect *count = prospect_of_integer(prospector, 0);
    for (Point point = 0; point < slot_count(prospector); point++) {
        if (set->members[point].yes == NEVER)
            continue;
        gather_from(prospector, count, 1, set->members[point].yes);
        gather_from(prospector, count, 0, set->members[point].no);
        count = collect(prospector);
    }
    return count;
}

static const Prospect *compute_first(Prospector *prospector, const Prospect *set) {
    Premise none_before = ALWAYS;
    for (Point point = 0; point < slot_count(prospector); point++) {
        gather(prospector, point, both(prospector, none_before, set->members[point].yes));
        none_before = both(prospector, none_before, set->members[point].no);
    }
    gather(prospector, NOWHERE, none_before);
    return collect(prospector);
}

const Prospect *prospect_compute(Prospector *prospector, Opcode opcode,
                                 const Prospect *const operands[OPERAND_COUNT]) {
    const Prospect *a = operands[0];
    const Prospect *b = operands[1];
    if (opcode == OP_COPY || opcode == OP_SET_COPY)
        return a;
    if (opcode == OP_SELECT || opcode == OP_SET_SELECT)
        return prospect_choose(prospector, prospect_truth(prospector, a), b, operands[2]);
    if (a->is_certain && b->is_certain)
        return compute_certain(prospector, opcode, operands);
    const OperandType *types = opcode_info(opcode)->operands;
    if (types[0] == OPERAND_INT && types[1] == OPERAND_INT)
        return compute_arithmetic(prospector, opcode, a, b);
    for (int i = 0; i < 2; i++)
        if (types[i] == OPERAND_INT && !operands[i]->is_certain)
            return compute_by_cases(prospector, opcode, operands, i);
    switch (opcode) {
    case OP_UNION:
    case OP_INTERSECT:
    case OP_DIFFERENCE:
    case OP_SHIFT: return compute_by_slots(prospector, opcode, a, b);
    case OP_IMAGE: return compute_image(prospector, a->datum.table, b);
    case OP_ANY: return integer_of_truth(prospector, has_any(prospector, a));
    case OP_HAS: return integer_of_truth(prospector, prospect_member(prospector, a, b->datum.integer));
    case OP_SET_EQUAL: return compute_equality(prospector, a, b);
    case OP_COUNT: return compute_count(prospector, a);
    case OP_FIRST: return compute_first(prospector, a);
    default: return any_result(prospector, opcode);
    }
}
