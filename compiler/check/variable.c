/* Variables and their types. */
#include "compiler/check/declaration.h"
#include "compiler/check/definition.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"

static const struct {
    const char *word;
    TypeTag tag;
    Need need;
} type_words[] = {
    {"bool", TYPE_BOOL, NEED_NOTHING}, {"side", TYPE_SIDE, NEED_NOTHING}, {"kind", TYPE_KIND, NEED_NOTHING},
    {"point", TYPE_POINT, NEED_BOARD}, {"set", TYPE_SET, NEED_BOARD},
};
enum { TYPE_WORD_COUNT = sizeof type_words / sizeof *type_words };

static Extent refuse_type(Checker *checker, const Node *node, bool is_index) {
    Diagnostic *diagnostic = checker_report(
        checker, CODE_WRONG_TYPE, node->span, "%s is not %s", checker_quote(checker, node->span),
        is_index ? "something that an array can be indexed by" : "a type");
    diagnostic->help = is_index ? "an index is a length, a range, `side`, `kind`, `point` or an enum"
                                : "a type is a range such as `0..9`, `bool`, `point`, `set`, `side`, `kind` "
                                  "or an enum";
    return (Extent){type_plain(TYPE_ERROR), NULL};
}

static Extent refuse_unknown_type(Checker *checker, const Node *name, bool is_index) {
    Spelling spelling = {.written = name->text};
    for (size_t i = 0; i < TYPE_WORD_COUNT; i++)
        spelling_offer(&spelling, type_words[i].word);
    scope_offer(checker->scope, &spelling);
    if (!spelling.best)
        return refuse_type(checker, name, is_index);
    checker_suggest(
        checker, checker_report(checker, CODE_UNKNOWN_NAME, name->span, "no type is named `%s`", name->text),
        name->span, spelling.best);
    return (Extent){type_plain(TYPE_ERROR), NULL};
}

Extent check_extent(Checker *checker, const Node *node, bool is_index) {
    for (size_t i = 0; i < TYPE_WORD_COUNT; i++) {
        if (!node_is_word(node, type_words[i].word))
            continue;
        if (is_index && type_words[i].tag == TYPE_SET)
            return refuse_type(checker, node, is_index);
        const bool is_possible = checker_need(checker, type_words[i].need, node->span);
        return (Extent){type_plain(is_possible ? type_words[i].tag : TYPE_ERROR), NULL};
    }
    if (node->kind == NODE_NAME && !find_symbol(checker, node))
        return refuse_unknown_type(checker, node, is_index);

    Term *term = check_expression(checker, node);
    if (is_index && term->type->tag == TYPE_INT)
        term = apply_operation(checker, OPERATION_RANGE, node->span,
                               term_scalar(checker, node->span, term->type, 1), term);
    if (term_failed(term))
        return (Extent){term->type, NULL};
    if (term->type->tag != TYPE_RANGE)
        return refuse_type(checker, node, is_index);
    return (Extent){term->type->element, term->type->element->tag == TYPE_INT ? term : NULL};
}

static const Type *check_type(Checker *checker, const Node *node, Variable *variable) {
    if (node->items.count > MAX_ARRAY_RANK) {
        checker_report(checker, CODE_BEYOND_LIMIT, node->items.items[MAX_ARRAY_RANK]->span,
                       "an array has at most %d indexes", MAX_ARRAY_RANK);
        return type_plain(TYPE_ERROR);
    }
    variable->rank = node->items.count;
    for (uint32_t i = 0; i < variable->rank; i++)
        variable->indexes[i] = check_extent(checker, node->items.items[i], true);
    variable->values = check_extent(checker, node->domain, false);

    const Type *type = variable->values.type;
    for (uint32_t i = variable->rank; i-- > 0;) {
        if (type->tag == TYPE_ERROR || variable->indexes[i].type->tag == TYPE_ERROR)
            return type_plain(TYPE_ERROR);
        Type *array = ARENA_NEW(checker->arena, Type);
        *array = (Type){.tag = TYPE_ARRAY, .element = type, .index = variable->indexes[i].type};
        type = array;
    }
    return type;
}

static const Type *type_of_variable(Checker *checker, Symbol *symbol, Span use) {
    if (symbol->type)
        return symbol->type;
    Frame frame;
    if (!open_frame(checker, &frame, symbol, use))
        return type_plain(TYPE_ERROR);
    checker_enter(checker, ALLOW_CONSTANT, "a variable's type");
    symbol->type = check_type(checker, symbol->declaration, checker->game.variables[symbol->index]);
    close_frame(checker);
    return symbol->type;
}

Term *check_variable_use(Checker *checker, Symbol *symbol, Span span) {
    Term *term = term_new(checker, TERM_VARIABLE, span, type_of_variable(checker, symbol, span), NULL, NULL);
    term->variable = checker->game.variables[symbol->index];
    if (!checker->is_in_test || checker->frame != &checker->outermost)
        checker->game.variables[symbol->index]->read_count++;
    if (!term_failed(term))
        checker_use(checker, USES(USE_STATE), span);
    return term;
}

void check_variable(Checker *checker, Symbol *symbol) {
    const Type *type = type_of_variable(checker, symbol, symbol->name->span);
    if (!symbol->declaration->value)
        return;
    checker_enter(checker, ALLOW_CONSTANT, "a variable's initial value");
    Term *initial = check_expression(checker, symbol->declaration->value);
    if (type->tag == TYPE_ERROR)
        return;
    Variable *variable = checker->game.variables[symbol->index];
    const Type *wanted = variable->values.type;
    for (uint32_t depth = 0; depth < variable->rank && depth < type_list_depth(initial->type); depth++)
        wanted = type_of_many(checker->arena, TYPE_LIST, wanted);
    variable->initial = convert(checker, initial, wanted);
}
