#include "compiler/lower/binder.h"

#include "compiler/lower/domain.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/value.h"

static Opcode fold_opcode(TermTag tag) {
    switch (tag) {
    case TERM_ALL: return OP_AND;
    case TERM_ANY: return OP_OR;
    case TERM_MINIMUM_OF: return OP_MINIMUM;
    case TERM_MAXIMUM_OF: return OP_MAXIMUM;
    case TERM_XOR_OF: return OP_XOR;
    default: return OP_ADD;
    }
}

/* The value of an empty domain. For `min` and `max` it is a number that no term can have. */
static Value identity(Lowering *lowering, const Term *term) {
    switch (term->tag) {
    case TERM_ALL: return scalar_value(constant(lowering->code, 1));
    case TERM_MINIMUM_OF: return scalar_value(constant(lowering->code, INT64_MAX));
    case TERM_MAXIMUM_OF: return scalar_value(constant(lowering->code, INT64_MIN));
    default: return placeholder(lowering, term->type);
    }
}

typedef struct {
    Lowering *lowering;
    const Term *term;
    Bounds body; /* of every value that the body has given */
} Fold;

static Value combine(const Fold *fold, Value left, Value right) {
    Builder *code = fold->lowering->code;
    switch (fold->term->tag) {
    case TERM_UNION_OF: return united_values(fold->lowering, left, right);
    case TERM_ALL: return scalar_value(both(code, left.scalar, right.scalar));
    case TERM_ANY: return scalar_value(either(code, left.scalar, right.scalar));
    default: return scalar_value(arithmetic(code, fold_opcode(fold->term->tag), left.scalar, right.scalar));
    }
}

static bool is_decided(const Fold *fold, Value value) {
    const TermTag tag = fold->term->tag;
    return (tag == TERM_ALL || tag == TERM_ANY) &&
           is_always(fold->lowering->code, value.scalar, tag == TERM_ANY);
}

/* `all` and `any` stop early, whether their loop is written out or not. */
static Int is_still_open(const Fold *fold, Value total) {
    Builder *code = fold->lowering->code;
    if (fold->term->tag == TERM_ANY)
        return negation(code, total.scalar);
    return fold->term->tag == TERM_ALL ? total.scalar : constant(code, 1);
}

static void refuse_domain(Lowering *lowering, const Term *domain, const char *what) {
    if (!lowering->is_exhausted)
        complain(lowering, CODE_NOT_CONSTANT, domain->span,
                 "the domain of %s must be constant, with at most %d members", what, MAX_MEMBERS);
}

static Value fold_from(Fold *fold, uint32_t level);

static Value fold_member(Fold *fold, uint32_t level, Value member, Int exists) {
    Lowering *lowering = fold->lowering;
    const View outer = lowering->view;
    lowering->view.guard = both(lowering->code, outer.guard, exists);
    bind_value(lowering, fold->term->locals[level], member);
    const Value value = fold_from(fold, level + 1);
    lowering->view = outer;
    if (is_always(lowering->code, exists, 1))
        return value;
    return choose_value(lowering, exists, value, identity(lowering, fold->term), fold->term->span);
}

static Bounds bounds_after_loop(Opcode opcode, Bounds before, Bounds body, int64_t rounds) {
    if (opcode == OP_ADD)
        body = result_bounds(OP_MULTIPLY, body, (Bounds){0, rounds});
    return joined_bounds(before, result_bounds(opcode, before, body));
}

static Value fold_by_loop(Fold *fold, uint32_t level, Value domain, Value before) {
    Lowering *lowering = fold->lowering;
    Builder *code = lowering->code;
    const TermTag tag = fold->term->tag;
    const int64_t rounds = bounds_of(code, domain_size(lowering, domain)).high;
    const uint32_t depth = block_depth(code);
    const Cell total = value_cell(lowering, before);

    const Int member = begin_loop(lowering, domain, KEEPS_STATE);
    const Value value = fold_member(fold, level, scalar_value(member), constant(code, 1));
    const bool is_logical = tag == TERM_ALL || tag == TERM_ANY;
    const Value sum =
        combine(fold, read_cell(lowering, total, is_logical ? (Bounds){0, 1} : UNBOUNDED), value);
    write_cell(code, total, value_operand(sum));
    if (is_logical)
        emit(code, OP_BREAK_IF, (tag == TERM_ANY ? sum.scalar : negation(code, sum.scalar)).operand, 0, 0);
    end_blocks_to(code, depth);

    if (total.holds_set)
        return read_cell(lowering, total, UNBOUNDED);
    const Bounds body = bounds_of(code, value.scalar);
    return read_cell(lowering, total,
                     bounds_after_loop(fold_opcode(tag), bounds_of(code, before.scalar), body, rounds));
}

/* A long domain is still gone through now for as long as the body stays constant. */
static Value fold_from(Fold *fold, uint32_t level) {
    Lowering *lowering = fold->lowering;
    const Term *operand = fold->term->operands.items[level];
    Value domain = lower_term(lowering, operand);
    if (level + 1 == fold->term->operands.count) {
        if (domain.tag == VALUE_SCALAR)
            fold->body = joined_bounds(fold->body, bounds_of(lowering->code, domain.scalar));
        return domain;
    }

    const bool joins_relations = fold->term->type->tag == TYPE_RELATION;
    const bool unrolls = joins_relations || is_worth_unrolling(lowering, domain);
    const uint32_t copies = lowering->view.copies;
    const Int guard = lowering->view.guard;
    if (unrolls)
        count_copies(lowering, domain);
    Value total = identity(lowering, fold->term);
    Value rest = domain;
    Value member;
    Int exists;
    for (int taken = 0; taken < MAX_MEMBERS && !is_decided(fold, total); taken++) {
        if (!take_member(lowering, &rest, &member, &exists))
            break;
        lowering->view.guard = both(lowering->code, guard, is_still_open(fold, total));
        const Value value = fold_member(fold, level, member, exists);
        if (!unrolls && !value_is_constant(value))
            break;
        total = combine(fold, total, value);
        if (fold->term->tag == TERM_SUM_OF)
            total.scalar = checked_number(lowering, total.scalar, fold->term->span);
        domain = rest;
    }
    lowering->view.copies = copies;
    lowering->view.guard = guard;

    if (is_exhausted_domain(lowering, domain) || is_decided(fold, total) || lowering->is_exhausted)
        return total;
    if (!joins_relations)
        return fold_by_loop(fold, level, domain, total);
    refuse_domain(lowering, operand, "a union of relations");
    return total;
}

Value lower_fold(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    Fold fold = {lowering, term, {0, 0}};
    Value total = fold_from(&fold, 0);
    if (term->tag == TERM_MINIMUM_OF || term->tag == TERM_MAXIMUM_OF) {
        const Int is_empty = equals(code, total.scalar, identity(lowering, term).scalar);
        total.scalar = with_bounds(code, choose(code, is_empty, constant(code, 0), total.scalar), fold.body);
    }
    return total.tag == VALUE_SCALAR ? scalar_value(checked_number(lowering, total.scalar, term->span))
                                     : total;
}

static void gather_members(Lowering *lowering, const Term *term, uint32_t level, Value **members,
                           uint32_t *count) {
    Value domain = lower_term(lowering, term->operands.items[level]);
    if (level + 1 == term->operands.count) {
        ARENA_APPEND(lowering->arena, *members, *count, domain);
        return;
    }
    const View outer = lowering->view;
    Value member;
    Int exists;
    while (*count < MAX_MEMBERS && take_member(lowering, &domain, &member, &exists)) {
        if (!is_always(lowering->code, exists, 1))
            refuse_domain(lowering, term->operands.items[level], "a list");
        bind_value(lowering, term->locals[level], member);
        gather_members(lowering, term, level + 1, members, count);
        lowering->view = outer;
    }
    if (!is_exhausted_domain(lowering, domain))
        refuse_domain(lowering, term->operands.items[level], "a list");
}

/* A list made from another has that one's length, which need not be constant. */
static Value map_list(Lowering *lowering, const Term *term) {
    Value list = lower_term(lowering, term->operands.items[0]);
    Value *members = ARENA_ARRAY(lowering->arena, Value, list.list.count);
    const View outer = lowering->view;
    for (uint32_t i = 0; i < list.list.count; i++) {
        bind_value(lowering, term->locals[0], list.list.members[i]);
        members[i] = lower_term(lowering, term->operands.items[1]);
        lowering->view = outer;
    }
    list.list.members = members;
    return list;
}

Value lower_list_of(Lowering *lowering, const Term *term) {
    if (term->operands.count == 2 && term->operands.items[0]->type->tag == TYPE_LIST)
        return map_list(lowering, term);
    Value *members = NULL;
    uint32_t count = 0;
    gather_members(lowering, term, 0, &members, &count);
    return list_value(lowering, members, count);
}

static Int passes_filter(Lowering *lowering, const Term *term, Int point) {
    const View outer = lowering->view;
    bind_value(lowering, term->locals[0], scalar_value(point));
    const Int passes = lower_scalar(lowering, term->operands.items[1]);
    lowering->view = outer;
    return passes;
}

/* Tries the test on each of `candidates`. Returns those that pass, or NULL if it is not constant. */
static const Word *constant_filter(Lowering *lowering, const Term *term, const Word *candidates) {
    Builder *code = lowering->code;
    const uintptr_t key = (uintptr_t)term;
    if (*index_entry(&lowering->costly_filters, lowering->arena, &key, sizeof key))
        return NULL;
    Word *passed = new_words(code);
    bool is_constant = true;

    /* The trial runs must leave no fault behind, as a candidate need not be a member. */
    const Rehearsal rehearsal = begin_rehearsal(lowering);
    SET_FOR_EACH (point, candidates, lowering->program->board.words) {
        const Int passes = passes_filter(lowering, term, constant(code, point));
        is_constant = operand_is_constant(passes.operand) && is_faultless(lowering, rehearsal) &&
                      is_affordable(lowering, rehearsal);
        if (!is_constant)
            break;
        if (!is_always(code, passes, 0))
            set_add(passed, point);
    }
    end_rehearsal(lowering);
    *index_entry(&lowering->costly_filters, lowering->arena, &key, sizeof key) =
        !is_affordable(lowering, rehearsal);
    return is_constant ? passed : NULL;
}

Set lower_filter(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    const Set domain = lower_set(lowering, term->operands.items[0]);
    const Word *members = known_words(code, domain);
    const bool is_small = lowering->program->board.slots <= LARGEST_TABLED_BOARD;
    if (members || is_small) {
        const Word *passed =
            constant_filter(lowering, term, members ? members : lowering->program->board.points);
        if (passed)
            return intersect(code, domain, constant_set(code, passed));
    }

    const Cell result = set_cell(code, no_points(code));
    const Int point = begin_each(code, domain, KEEPS_STATE);
    const Int passes = passes_filter(lowering, term, point);
    unite_into_cell(code, result, single(code, choose(code, passes, point, constant(code, NOWHERE))));
    end_block(code);
    return read_set(code, result);
}
