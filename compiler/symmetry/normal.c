/* The laws that bring a form to its normal form, apart from those of sets. */
#include <stdlib.h>

#include "compiler/symmetry/sets.h"

enum { SHORT_LIST = 32 };

/* A fault, such as a divisor of 0, may be given any value. */
static int64_t calculate(Operator op, int64_t left, int64_t right) {
    switch (op) {
    case FORM_AND: return left && right;
    case FORM_OR: return left || right;
    case FORM_ADD: return (int64_t)((uint64_t)left + (uint64_t)right);
    case FORM_SUBTRACT: return (int64_t)((uint64_t)left - (uint64_t)right);
    case FORM_MULTIPLY: return (int64_t)((uint64_t)left * (uint64_t)right);
    case FORM_XOR: return left ^ right;
    case FORM_MINIMUM: return left < right ? left : right;
    case FORM_MAXIMUM: return left < right ? right : left;
    case FORM_EQUAL: return left == right;
    case FORM_LESS: return left < right;
    case FORM_DIVIDE: return right > 0 ? left / right - (left % right < 0) : 0;
    default: return right > 0 ? left % right + (left % right < 0 ? right : 0) : 0;
    }
}

static int64_t number_at(const Form *form, uint32_t slot) {
    return form->op == FORM_NUMBER ? form->payload : (int64_t)form->parts[0]->words[slot];
}

/* Works out an operation on two numbers that depend on one point at most. Otherwise it returns NULL. */
static Form *fold_numbers(Forms *forms, Operator op, Form *left, Form *right) {
    if (left->op == FORM_NUMBER && right->op == FORM_NUMBER)
        return form_number(forms, calculate(op, left->payload, right->payload));
    const Form *lookup = left->op == FORM_LOOKUP ? left : right;
    const Form *other = lookup == left ? right : left;
    if (lookup->op != FORM_LOOKUP ||
        !(other->op == FORM_NUMBER || (other->op == FORM_LOOKUP && other->parts[1] == lookup->parts[1])))
        return NULL;
    const Board *board = forms->board;
    Word *numbers = form_new_words(forms, FORM_NUMBERS);
    for (uint32_t slot = 0; slot <= board->slots; slot++)
        if (slot == board->slots || set_has(board->points, slot, board->words))
            numbers[slot] = (Word)calculate(op, number_at(left, slot), number_at(right, slot));
    return FORM(forms, FORM_LOOKUP, 0, form_of_words(forms, FORM_NUMBERS, numbers), lookup->parts[1]);
}

static Form *fold_constants(Forms *forms, Operator op, Form *left, Form *right) {
    if (left == forms->nothing || right == forms->nothing)
        return left == forms->nothing ? right : left;
    if (left->op == FORM_NUMBER && right->op == FORM_NUMBER)
        return fold_numbers(forms, op, left, right);
    if (left->op != FORM_SET || right->op != FORM_SET)
        forms_give_up(forms);
    return fold_sets(forms, op, left, right);
}

static int compare_forms(const void *left, const void *right) {
    const uint32_t first = (*(Form *const *)left)->id;
    const uint32_t second = (*(Form *const *)right)->id;
    return (first > second) - (first < second);
}

static uint32_t drop_repeats(Form **parts, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!kept || parts[kept - 1] != parts[i])
            parts[kept++] = parts[i];
    return kept;
}

static bool absorbs(const Forms *forms, Operator op, const Form *constant) {
    if (op == FORM_AND || op == FORM_MULTIPLY)
        return form_is_number(constant, 0);
    return op == FORM_OR ? form_is_number(constant, 1) : op == FORM_MEET && constant == forms->no_points;
}

/* The parts are flattened and sorted, and the constants among them become one, which stands first. */
static Form *make_unordered(Forms *forms, Operator op, Form **parts, uint32_t count) {
    size_t most = 1;
    for (uint32_t i = 0; i < count; i++)
        most += parts[i]->op == op ? parts[i]->count : 1;
    Form *short_list[SHORT_LIST];
    Form **list = most <= SHORT_LIST ? short_list : ARENA_ARRAY(&forms->arena, Form *, most);
    Form **rest = list + 1;
    uint32_t length = 0;
    Form *neutral = form_neutral(forms, op);
    Form *constant = neutral;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_nested = parts[i]->op == op;
        for (uint32_t j = 0; j < (is_nested ? parts[i]->count : 1); j++) {
            Form *part = is_nested ? parts[i]->parts[j] : parts[i];
            if (form_is_constant(part))
                constant = constant == neutral ? part : fold_constants(forms, op, constant, part);
            else
                rest[length++] = part;
            if (op == FORM_MEET)
                constant = fold_sets(forms, op, constant, part->possible);
        }
    }
    if (!length || absorbs(forms, op, constant))
        return constant;
    qsort((void *)rest, length, sizeof(Form *), compare_forms);
    if (op != FORM_ADD && op != FORM_MULTIPLY && op != FORM_XOR)
        length = drop_repeats(rest, length);
    if (length == 1 && constant == (op == FORM_MEET ? rest[0]->possible : neutral))
        return rest[0];
    const bool has_constant = op == FORM_MEET || constant != neutral;
    list[0] = constant;
    Form **first = has_constant ? list : rest;
    length += has_constant;
    Form *folded = length == 2 ? fold_numbers(forms, op, first[0], first[1]) : NULL;
    return folded ? folded : form_intern(forms, op, 0, first, length);
}

static Form *make_not(Forms *forms, Form *condition) {
    if (condition->op == FORM_NOT)
        return condition->parts[0];
    Form *folded = fold_numbers(forms, FORM_EQUAL, condition, form_number(forms, 0));
    return folded ? folded : form_intern(forms, FORM_NOT, 0, &condition, 1);
}

static Form *make_equal(Forms *forms, Form *left, Form *right) {
    if (left == right || (form_is_constant(left) && form_is_constant(right)))
        return form_number(forms, left == right);
    if (form_is_constant(left) || (!form_is_constant(right) && right->id < left->id))
        return make_equal(forms, right, left);
    if (right == forms->no_points)
        return make_not(forms, FORM(forms, FORM_ANY, 0, left));
    if (right->op == FORM_SIDE && right->payload)
        return make_not(forms, make_equal(forms, left, form_side(forms, 0)));
    Form *known = fold_numbers(forms, FORM_EQUAL, left, right);
    known = known ? known : united_form(forms, left, right);
    known = known ? known : united_form(forms, right, left);
    return known ? known : form_intern(forms, FORM_EQUAL, 0, (Form *[]){left, right}, 2);
}

static Form *make_if(Forms *forms, Form *condition, Form *chosen, Form *otherwise) {
    if (condition->op == FORM_NUMBER || chosen == otherwise)
        return condition->payload ? chosen : otherwise;
    if (condition->op == FORM_NOT)
        return make_if(forms, condition->parts[0], otherwise, chosen);
    return form_intern(forms, FORM_IF, 0, (Form *[]){condition, chosen, otherwise}, 3);
}

/* A bound point ranges over the normal translate of its domain, and its uses are shifted back. */
static Form *make_bound(Forms *forms, int64_t level, Form *domain) {
    if (domain == forms->no_points)
        return domain;
    int64_t vector;
    domain = normal_translate(forms, domain, &vector);
    return FORM(forms, FORM_SHIFT, vector, form_intern(forms, FORM_BOUND, level, &domain, 1));
}

static bool is_empty_domain(const Forms *forms, const Form *domain) {
    if (domain->op != FORM_RANGE)
        return domain == forms->no_points;
    Form *const *ends = domain->parts;
    return ends[0]->op == FORM_NUMBER && ends[1]->op == FORM_NUMBER && ends[0]->payload > ends[1]->payload;
}

static Form *make_over(Forms *forms, int64_t level, Form **parts) {
    Form *neutral = form_neutral(forms, (Operator)parts[2]->payload);
    if (is_empty_domain(forms, parts[0]) || parts[1] == neutral)
        return neutral;
    int64_t vector;
    parts[0] = normal_translate(forms, parts[0], &vector);
    return form_intern(forms, FORM_OVER, level, parts, 3);
}

/* Two puts of one piece, or two removals, are one. The set is part `index`, and the last. */
static Form *make_effect(Forms *forms, Operator op, Form **parts, uint32_t count, uint32_t index) {
    const Form *before = parts[0];
    if (parts[index] == forms->no_points)
        return parts[0];
    bool merges = !forms->keeps_victim && before->op == op && count == index + 1 && before->count == count;
    for (uint32_t i = 1; i < index; i++)
        merges = merges && before->parts[i] == parts[i];
    if (merges) {
        parts[index] = FORM(forms, FORM_UNION, 0, before->parts[index], parts[index]);
        parts[0] = before->parts[0];
    }
    return form_intern(forms, op, 0, parts, count);
}

/* Returns NULL if no law applies. */
static Form *simplify(Forms *forms, Operator op, int64_t payload, Form **parts, uint32_t count) {
    switch (op) {
    case FORM_NOT: return make_not(forms, parts[0]);
    case FORM_EQUAL: return make_equal(forms, parts[0], parts[1]);
    case FORM_LESS:
    case FORM_SUBTRACT:
    case FORM_DIVIDE:
    case FORM_REMAINDER: return fold_numbers(forms, op, parts[0], parts[1]);
    case FORM_OR_ZERO:
        if (parts[0] == forms->nothing)
            return form_number(forms, 0);
        return parts[0]->op == FORM_NUMBER ? parts[0] : NULL;
    case FORM_IF: return make_if(forms, parts[0], parts[1], parts[2]);
    case FORM_BOUND: return make_bound(forms, payload, parts[0]);
    case FORM_OVER: return make_over(forms, payload, parts);
    case FORM_PUT: return make_effect(forms, op, parts, count, 3);
    case FORM_REMOVE: return make_effect(forms, op, parts, count, 1);
    default: return simplify_set(forms, op, payload, parts);
    }
}

Form *form_make(Forms *forms, Operator op, int64_t payload, Form **parts, uint32_t count) {
    if (op >= FORM_AND && op <= FORM_MOVES)
        return make_unordered(forms, op, parts, count);
    Form *simpler = simplify(forms, op, payload, parts, count);
    return simpler ? simpler : form_intern(forms, op, payload, parts, count);
}
