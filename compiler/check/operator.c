/* Operators, whose meaning depends on the types of their operands. */
#include "compiler/check/expression.h"

typedef struct {
    Checker *checker;
    Span span;
    Term *left, *right;
} Operands;

/* Converts both operands to one type. */
static Term *combine(Operands operands, TermTag tag, TypeTag operand, const Type *result) {
    Checker *checker = operands.checker;
    Term *left = convert_to(checker, operands.left, operand);
    if (term_failed(left) && !term_failed(operands.left) &&
        type_equal(operands.left->type, operands.right->type))
        return left;
    return term_new(checker, tag, operands.span, result, left, convert_to(checker, operands.right, operand));
}

static Term *closed(Operands operands, TermTag tag, TypeTag type) {
    return combine(operands, tag, type, type_plain(type));
}

static Term *negate(Checker *checker, Term *condition) {
    return term_new(checker, TERM_NOT, condition->span, type_plain(TYPE_BOOL), condition, NULL);
}

static Term *less(Operands operands, bool is_swapped) {
    Term *term = combine(operands, TERM_LESS, TYPE_INT, type_plain(TYPE_BOOL));
    if (!is_swapped || term_failed(term))
        return term;
    return term_new(operands.checker, TERM_LESS, term->span, term->type, term->operands.items[1],
                    term->operands.items[0]);
}

static Term *refuse(Operands operands, const char *message, const char *help) {
    checker_report(operands.checker, CODE_MIXED_TYPES, operands.span, "%s", message)->help = help;
    return term_failure(operands.checker, operands.span);
}

static bool has_relation(Operands operands) {
    return type_holds_relations(operands.left->type) || type_holds_relations(operands.right->type);
}

static bool are_relations(Operands operands) {
    return type_holds_relations(operands.left->type) && type_holds_relations(operands.right->type);
}

static const char JOINING_RELATIONS[] = "`a | b` goes either way, and `a -> b` goes by a and then by b";

static Term *connect(Operands operands, TermTag tag) {
    if (are_relations(operands))
        return refuse(operands, "`and` and `or` join conditions, not relations", JOINING_RELATIONS);
    return closed(operands, tag, TYPE_BOOL);
}

static bool is_only_set(const Term *term) {
    return type_is_like_set(term->type) && !type_converts(term->type, type_plain(TYPE_RELATION));
}

static Term *unite(Operands operands) {
    if (!has_relation(operands))
        return closed(operands, TERM_UNION, TYPE_SET);
    if (is_only_set(operands.left) || is_only_set(operands.right))
        return refuse(operands, "`|` joins two sets or two relations, but not a set and a relation",
                      "apply the relation to get a set, as in `r(SET)`, or make the set a test in a path, as "
                      "in `r -> SET`");
    return closed(operands, TERM_UNION, TYPE_RELATION);
}

static Term *restrict_set(Operands operands, TermTag tag) {
    if (has_relation(operands))
        return refuse(operands,
                      tag == TERM_INTERSECT ? "`&` works on sets, not on relations"
                                            : "`-` works on numbers and sets, not on relations",
                      "`r -> SET` keeps the ends of r that lie in a set, and `r(SET)` is where r leads");
    return closed(operands, tag, TYPE_SET);
}

static Term *subtract(Operands operands) {
    const Type *left = operands.left->type;
    if (type_is_like_set(left) || left->tag == TYPE_KIND || has_relation(operands))
        return restrict_set(operands, TERM_DIFFERENCE);
    return closed(operands, TERM_SUBTRACT, TYPE_INT);
}

/* In a path, a set is a test. */
static Term *as_step(Checker *checker, Term *term) {
    if (!is_only_set(term) && term->type->tag != TYPE_KIND)
        return convert_to(checker, term, TYPE_RELATION);
    return term_new(checker, TERM_TO_RELATION, term->span, type_plain(TYPE_RELATION),
                    convert_to(checker, term, TYPE_SET), NULL);
}

static Term *sequence(Operands operands) {
    operands.left = as_step(operands.checker, operands.left);
    operands.right = as_step(operands.checker, operands.right);
    return closed(operands, TERM_SEQUENCE, TYPE_RELATION);
}

static Term *equal(Operands operands) {
    Checker *checker = operands.checker;
    Term *pair[] = {operands.left, operands.right};
    const Type *type = convert_alike(checker, (Terms){pair, 2}, "values that are compared");
    if (type->tag == TYPE_ERROR || type_is_scalar(type))
        return term_new(checker, TERM_EQUAL, operands.span, type_plain(TYPE_BOOL), pair[0], pair[1]);
    const bool are_lists = operands.left->type->tag == TYPE_LIST && operands.right->type->tag == TYPE_LIST;
    if (type_is_like_set(type) && !are_lists)
        return combine(operands, TERM_EQUAL, TYPE_SET, type_plain(TYPE_BOOL));
    return refuse(operands,
                  arena_format(checker->arena, "%s cannot be compared with another",
                               type_describe(checker->arena, type)),
                  type->tag == TYPE_STRING ? "to choose among named cases, declare an `enum`"
                                           : "`==` compares numbers, conditions, points, sets, sides, kinds, "
                                             "units and members of an enum");
}

static bool is_one_set(const Type *type) {
    return type->tag == TYPE_SET || type->tag == TYPE_PIECE || type == type_neutral_kind();
}

/* Returns whether `x in list` asks for a member that equals x, as against a place within their union. */
static bool seeks_member(const Type *sought, const Type *list) {
    if (sought->tag == TYPE_KIND && list->element->tag == TYPE_KIND)
        return true;
    if (!type_is_like_set(sought) || !type_is_like_set(list))
        return true;
    if (sought->tag == TYPE_POINT)
        return list->element->tag == TYPE_POINT;
    return is_one_set(sought) && is_one_set(list->element);
}

static Term *within_list(Operands operands) {
    Checker *checker = operands.checker;
    const bool is_empty = operands.right->type->element == type_empty_list()->element;
    const Type *member = is_empty ? operands.left->type : operands.right->type->element;
    if (member->tag == TYPE_KIND && operands.left->type->tag == TYPE_KIND)
        member = type_plain(TYPE_KIND);
    else if (is_one_set(member))
        member = type_plain(TYPE_SET);
    if (!type_is_scalar(member) && member->tag != TYPE_SET)
        return refuse(operands,
                      arena_format(checker->arena, "`in` cannot look for %s in a list",
                                   type_describe(checker->arena, member)),
                      NULL);
    Term *list = convert(checker, operands.right, type_of_many(checker->arena, TYPE_LIST, member));
    Term *sought = convert(checker, operands.left, member);
    return term_new(checker, TERM_IN, operands.span, type_plain(TYPE_BOOL), sought, list);
}

static Term *within(Operands operands) {
    Checker *checker = operands.checker;
    Term *left = operands.left;
    Term *right = operands.right;
    if (right->type->tag == TYPE_LIST && seeks_member(left->type, right->type))
        return within_list(operands);
    if (right->type->tag == TYPE_RANGE) {
        left = convert(checker, left, right->type->element);
    } else {
        right = convert_to(checker, right, TYPE_SET);
        if (left->type->tag != TYPE_POINT && !term_failed(right))
            left = convert_to(checker, left, TYPE_SET);
    }
    return term_new(checker, TERM_IN, operands.span, type_plain(TYPE_BOOL), left, right);
}

Term *apply_operation(Checker *checker, Operation operation, Span span, Term *left, Term *right) {
    if (term_failed(left) || term_failed(right))
        return term_failure(checker, span);
    const Operands operands = {checker, span, left, right};
    switch (operation) {
    case OPERATION_SEQUENCE: return sequence(operands);
    case OPERATION_MULTIPLY: return closed(operands, TERM_MULTIPLY, TYPE_INT);
    case OPERATION_DIVIDE: return closed(operands, TERM_DIVIDE, TYPE_INT);
    case OPERATION_REMAINDER: return closed(operands, TERM_REMAINDER, TYPE_INT);
    case OPERATION_ADD:
        if (type_is_like_set(left->type) && type_is_like_set(right->type))
            return refuse(operands, "`+` adds numbers, not sets", "`|` joins two sets");
        if (are_relations(operands))
            return refuse(operands, "`+` adds numbers, not relations", JOINING_RELATIONS);
        return closed(operands, TERM_ADD, TYPE_INT);
    case OPERATION_SUBTRACT: return subtract(operands);
    case OPERATION_INTERSECT: return restrict_set(operands, TERM_INTERSECT);
    case OPERATION_UNION: return unite(operands);
    case OPERATION_RANGE:
        return combine(operands, TERM_RANGE, TYPE_INT,
                       type_of_many(checker->arena, TYPE_RANGE, type_plain(TYPE_INT)));
    case OPERATION_EQUAL: return equal(operands);
    case OPERATION_NOT_EQUAL: return negate(checker, equal(operands));
    case OPERATION_LESS: return less(operands, false);
    case OPERATION_LESS_EQUAL: return negate(checker, less(operands, true));
    case OPERATION_GREATER: return less(operands, true);
    case OPERATION_GREATER_EQUAL: return negate(checker, less(operands, false));
    case OPERATION_IN: return within(operands);
    case OPERATION_NOT_IN: return negate(checker, within(operands));
    case OPERATION_AND: return connect(operands, TERM_AND);
    default: return connect(operands, TERM_OR);
    }
}

Term *check_operator(Checker *checker, const Node *node) {
    if (node->operation == OPERATION_NOT)
        return term_new(checker, TERM_NOT, node->span, type_plain(TYPE_BOOL),
                        check_as(checker, node->value, TYPE_BOOL), NULL);
    const Type *number = type_plain(TYPE_INT);
    if (node->operation == OPERATION_NEGATE)
        return term_new(checker, TERM_SUBTRACT, node->span, number,
                        term_scalar(checker, node->span, number, 0),
                        check_as(checker, node->value, TYPE_INT));
    Term *left = check_expression(checker, node->left);
    Term *right = check_expression(checker, node->right);
    return apply_operation(checker, node->operation, node->span, left, right);
}
