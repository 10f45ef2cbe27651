#include "compiler/check/expression.h"

#include "compiler/check/builtin.h"
#include "compiler/check/claims.h"
#include "compiler/check/declaration.h"
#include "compiler/check/definition.h"
#include "compiler/check/scope.h"

bool has_binder(const Node *node) {
    return node->items.count == 1 && node->items.items[0]->kind == NODE_BINDER;
}

bool check_argument_count(Checker *checker, const Node *call, uint32_t count, const char *usage) {
    if (call->items.count == count)
        return true;
    const Node *name = call->name ? call->name : call->left;
    Diagnostic *diagnostic =
        checker_report(checker, CODE_WRONG_ARGUMENTS, call->span, "%s takes %u argument%s, but is given %u",
                       checker_quote(checker, name->span), count, count == 1 ? "" : "s", call->items.count);
    diagnostic->help = usage;
    return false;
}

const Type *check_list_type(Checker *checker, Span span, const Type *member) {
    if (type_list_depth(member) < MAX_NESTING)
        return type_of_many(checker->arena, TYPE_LIST, member);
    checker_report(checker, CODE_BEYOND_LIMIT, span, "lists nest at most %d deep", MAX_NESTING);
    return type_plain(TYPE_ERROR);
}

static Term *check_symbol(Checker *checker, Symbol *symbol, Span span) {
    switch (symbol->tag) {
    case SYMBOL_CONSTANT: return term_scalar(checker, span, symbol->type, symbol->index);
    case SYMBOL_ENUM: return term_all_of(checker, span, symbol->type, symbol->type->enumeration->count);
    case SYMBOL_VARIABLE: return check_variable_use(checker, symbol, span);
    default: return check_definition_use(checker, symbol, span);
    }
}

/* A graph's points are the game's own names, so no word that a library or the language gains can hide one. */
static bool is_graph_point(const Checker *checker, const Node *name) {
    return checker->frame->scope == checker->scope && name_table_find(&checker->graph_points, name->text) &&
           !name_table_find(&checker->scope->table, name->text);
}

static Term *check_name(Checker *checker, const Node *name) {
    const Binding *binding = find_local(checker, name->text);
    if (binding)
        return term_local(checker, name->span, binding->local);
    if (is_graph_point(checker, name))
        return find_point(checker, name);
    Symbol *symbol = find_symbol(checker, name);
    if (symbol)
        return check_symbol(checker, symbol, name->span);
    const Builtin *builtin = builtin_find(name->text);
    return builtin ? check_builtin_value(checker, builtin, name) : find_point(checker, name);
}

static Term *check_conditional(Checker *checker, const Node *node) {
    Terms operands = {0};
    terms_add(checker, &operands, check_as(checker, node->condition, TYPE_BOOL));
    terms_add(checker, &operands, check_expression(checker, node->left));
    terms_add(checker, &operands, check_expression(checker, node->right));
    const Type *type = convert_alike(checker, (Terms){operands.items + 1, 2}, "the branches of `if`");
    return term_of(checker, TERM_IF, node->span, type, operands);
}

static void report_not_callable(Checker *checker, const Node *name, const Term *callee) {
    Diagnostic *diagnostic = report_mismatch(checker, callee, "a function or a relation");
    if (name->kind == NODE_NAME && builtin_find(name->text) && callee->tag != TERM_POINTS)
        diagnostic->help = arena_format(checker->arena,
                                        "a name of the game's own hides a built-in one; if the "
                                        "built-in `%s` is meant, rename the other",
                                        name->text);
    else if (callee->type->tag == TYPE_LIST || callee->type->tag == TYPE_ARRAY)
        diagnostic->help = "an index stands in square brackets";
}

static Term *check_application(Checker *checker, const Node *node) {
    Term *callee = check_expression(checker, node->left);
    if (term_failed(callee) && has_binder(node))
        return callee;
    const Terms arguments = check_expressions(checker, node->items);
    if (term_failed(callee))
        return callee;
    if (!type_converts(callee->type, type_plain(TYPE_RELATION)))
        report_not_callable(checker, node->left, callee);
    else if (check_argument_count(checker, node, 1, "a relation is applied to one set, such as `{a1, h1}`"))
        return term_new(checker, TERM_APPLY, node->span, type_plain(TYPE_SET),
                        convert_to(checker, callee, TYPE_RELATION),
                        convert_to(checker, arguments.items[0], TYPE_SET));
    return term_failure(checker, node->span);
}

static Term *check_call(Checker *checker, const Node *node) {
    const Node *name = node->left;
    if (name->kind != NODE_NAME || find_local(checker, name->text))
        return check_application(checker, node);
    Symbol *symbol = find_symbol(checker, name);
    if (symbol && symbol->declaration->kind == NODE_FUNCTION)
        return check_function_call(checker, symbol, node, false);
    const Builtin *builtin = symbol ? NULL : builtin_find(name->text);
    return builtin ? check_builtin_call(checker, builtin, node) : check_application(checker, node);
}

/* Checks what stands before `.` or `[`. */
static Term *check_owner(Checker *checker, const Node *node) {
    const bool is_mine = node_is_word(node, "my");
    if (!is_mine && !node_is_word(node, "their"))
        return check_expression(checker, node);
    checker_use(checker, USES(USE_SIDE), node->span);
    return term_new(checker, is_mine ? TERM_ME : TERM_THEY, node->span, type_plain(TYPE_SIDE), NULL, NULL);
}

static Term *check_index(Checker *checker, const Node *node) {
    Term *owner = check_owner(checker, node->left);
    Term *index = check_expression(checker, node->right);
    const Type *type = owner->type;
    switch (type->tag) {
    case TYPE_SIDE:
        return term_new(checker, TERM_PIECE, node->span, type_plain(TYPE_PIECE), owner,
                        convert_to(checker, index, TYPE_KIND));
    case TYPE_LIST:
        return term_new(checker, TERM_INDEX, node->span, type->element, owner,
                        convert_to(checker, index, TYPE_INT));
    case TYPE_ARRAY:
        return term_new(checker, TERM_INDEX, node->span, type->element, owner,
                        convert(checker, index, type->index));
    case TYPE_ERROR: return owner;
    default: report_mismatch(checker, owner, "a list, an array or a side"); break;
    }
    return term_failure(checker, node->span);
}

/* Returns whether the name after a dot is a local kind, after reporting that it needs brackets. */
static bool is_local_kind(Checker *checker, const Node *node) {
    const char *name = node->name->text;
    const Symbol *symbol = name_table_find(&checker->frame->scope->table, name);
    const Binding *binding = symbol && symbol->tag == SYMBOL_CONSTANT ? NULL : find_local(checker, name);
    if (!binding || (binding->local->type->tag != TYPE_KIND && binding->local->type->tag != TYPE_ERROR))
        return false;
    Diagnostic *diagnostic =
        checker_report(checker, CODE_UNKNOWN_NAME, node->name->span,
                       "a piece's own name follows the dot, and `%s` is a local name", name);
    const char *brackets = arena_format(checker->arena, "[%s]", name);
    diagnostic->help = arena_format(checker->arena, "write `%s` in place of `.%s`", brackets, name);
    checker_offer_fix(diagnostic, (Span){node->span.source, node->left->span.end, node->name->span.end},
                      brackets);
    return true;
}

static Term *check_member(Checker *checker, const Node *node) {
    Term *export = check_export_use(checker, node);
    if (export)
        return export;
    Term *side = convert_to(checker, check_owner(checker, node->left), TYPE_SIDE);
    if (node_is_word(node->name, "pieces")) {
        if (!checker_need(checker, NEED_BOARD, node->span))
            return term_failure(checker, node->span);
        checker_use(checker, USES(USE_STATE), node->span);
        return term_new(checker, TERM_PIECES, node->span, type_plain(TYPE_SET), side, NULL);
    }
    const Symbol *kind = is_local_kind(checker, node) ? NULL : find_constant(checker, node->name, TYPE_KIND);
    if (!kind)
        return term_failure(checker, node->span);
    if (kind->type == type_neutral_kind()) {
        checker_suggest(checker,
                        checker_report(checker, CODE_BAD_PIECE, node->span,
                                       "`%s` is neutral, so it belongs to no side", node->name->text),
                        node->span, node->name->text);
        return term_failure(checker, node->span);
    }
    return term_new(checker, TERM_PIECE, node->span, type_plain(TYPE_PIECE), side,
                    term_scalar(checker, node->name->span, kind->type, kind->index));
}

static Term *check_list(Checker *checker, const Node *node) {
    if (has_binder(node))
        return check_binder(checker, node, TERM_LIST_OF);
    if (node->items.count > MAX_LIST_LENGTH) {
        checker_report(checker, CODE_BEYOND_LIMIT, node->items.items[MAX_LIST_LENGTH]->span,
                       "a list has at most %d members, and this one has %u", MAX_LIST_LENGTH,
                       node->items.count);
        return term_failure(checker, node->span);
    }
    const Terms members = check_expressions(checker, node->items);
    const Type *type = type_empty_list();
    if (members.count)
        type = check_list_type(checker, node->span, convert_alike(checker, members, "the members of a list"));
    return term_of(checker, TERM_LIST, node->span, type, members);
}

static Term *check_set(Checker *checker, const Node *node) {
    if (!checker_need(checker, NEED_BOARD, node->span))
        return term_failure(checker, node->span);
    if (has_binder(node))
        return check_binder(checker, node, TERM_FILTER);
    Terms members = {0};
    for (uint32_t i = 0; i < node->items.count; i++)
        terms_add(checker, &members, check_as(checker, node->items.items[i], TYPE_SET));
    return term_of(checker, TERM_UNION, node->span, type_plain(TYPE_SET), members);
}

static Term *check_node(Checker *checker, const Node *node) {
    switch (node->kind) {
    case NODE_NAME: return check_name(checker, node);
    case NODE_NUMBER: return term_scalar(checker, node->span, type_plain(TYPE_INT), node->number);
    case NODE_TRUTH: return term_scalar(checker, node->span, type_plain(TYPE_BOOL), node->number);
    case NODE_STRING: return term_string(checker, node->span, node->text);
    case NODE_CONDITIONAL: return check_conditional(checker, node);
    case NODE_UNARY:
    case NODE_BINARY: return check_operator(checker, node);
    case NODE_CALL: return check_call(checker, node);
    case NODE_INDEX: return check_index(checker, node);
    case NODE_MEMBER: return check_member(checker, node);
    case NODE_LIST: return check_list(checker, node);
    case NODE_SET: return check_set(checker, node);
    default:
        checker_report(checker, CODE_WRONG_ARGUMENTS, node->span, "a binder does not fit here")->help =
            "`NAME in DOMAIN: ...` stands in `[]` or `{}`, or in all, any, count, sum, min, max, xor, union, "
            "relation or lattice";
        return term_failure(checker, node->span);
    }
}

Term *check_expression(Checker *checker, const Node *node) {
    if (!checker_reach(checker, (Depth){.terms = 1}, node->span))
        return term_failure(checker, node->span);
    checker->depth.terms++;
    Term *term = check_node(checker, node);
    checker->depth.terms--;
    const Node *name = node->kind == NODE_MEMBER ? node->name : node->kind == NODE_CALL ? node->left : node;
    if (name->kind == NODE_NAME && !(node->kind == NODE_CALL && term->tag == TERM_APPLY))
        note_type(checker, name->span, term->type);
    return term;
}

Term *check_as(Checker *checker, const Node *node, TypeTag tag) {
    const bool may_be_piece = tag == TYPE_PIECE && node->kind == NODE_NAME;
    const Binding *binding = may_be_piece ? find_local(checker, node->text) : NULL;
    if (binding && binding->piece)
        return term_local(checker, node->span, binding->piece);
    return convert_to(checker, check_expression(checker, node), tag);
}

Terms check_expressions(Checker *checker, Nodes nodes) {
    Terms terms = {0};
    for (uint32_t i = 0; i < nodes.count; i++)
        terms_add(checker, &terms, check_expression(checker, nodes.items[i]));
    return terms;
}
