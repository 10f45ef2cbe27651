/* Binders: `NAME in DOMAIN, ...: BODY`. */
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"

static Term *check_domain(Checker *checker, const Node *node, TermTag tag, const Type **member) {
    Term *domain = check_expression(checker, node);
    if (tag == TERM_FILTER || tag == TERM_RELATION_OF)
        domain = convert_to(checker, domain, TYPE_SET);
    else if (tag == TERM_LATTICE_OF)
        domain = convert(checker, domain, type_of_many(checker->arena, TYPE_RANGE, type_plain(TYPE_INT)));
    return convert_to_domain(checker, domain, member);
}

/* Converts the body, and returns the type of the whole. */
static const Type *convert_body(Checker *checker, TermTag tag, Term **body) {
    TypeTag wanted = TYPE_BOOL;
    TypeTag result = TYPE_BOOL;
    switch (tag) {
    case TERM_LIST_OF: return check_list_type(checker, (*body)->span, (*body)->type);
    case TERM_ALL:
    case TERM_ANY: break;
    case TERM_COUNT_OF: result = TYPE_INT; break;
    case TERM_FILTER: result = TYPE_SET; break;
    case TERM_LATTICE_OF: result = TYPE_BOARD; break;
    case TERM_UNION_OF:
        wanted = result = type_holds_relations((*body)->type) ? TYPE_RELATION : TYPE_SET;
        break;
    case TERM_RELATION_OF:
        wanted = TYPE_SET;
        result = TYPE_RELATION;
        break;
    default: wanted = result = TYPE_INT; break;
    }
    *body = convert_to(checker, *body, wanted);
    return type_plain(result);
}

static bool check_name_count(Checker *checker, Nodes bindings, TermTag tag) {
    if ((tag == TERM_FILTER || tag == TERM_RELATION_OF) && bindings.count > 1) {
        checker_report(checker, CODE_WRONG_ARGUMENTS, bindings.items[1]->span,
                       "%s binds one name, to each point of a set in turn",
                       tag == TERM_FILTER ? "`{p in SET: CONDITION}`" : "`relation(p in SET: SET)`")
            ->help = "for more names, put `any(...)` or `union(...)` after the colon";
        return false;
    }
    const uint32_t most = tag == TERM_LATTICE_OF ? MAX_DIMENSIONS : MAX_NESTING;
    if (bindings.count > most)
        checker_report(checker, CODE_BEYOND_LIMIT, bindings.items[most]->span,
                       tag == TERM_LATTICE_OF ? "a lattice has at most %u dimensions"
                                              : "a binder has at most %u names",
                       most);
    return bindings.count <= most;
}

Term *check_binder(Checker *checker, const Node *node, TermTag tag) {
    const Node *binder = node->items.items[0];
    if (!check_name_count(checker, binder->items, tag))
        return term_failure(checker, node->span);
    check_distinct(checker, binder->items);

    Binding *const outer = checker->frame->bindings;
    Local **locals = ARENA_ARRAY(checker->arena, Local *, binder->items.count);
    Terms operands = {0};
    for (uint32_t i = 0; i < binder->items.count; i++) {
        const Node *binding = binder->items.items[i];
        const Type *member = NULL;
        terms_add(checker, &operands, check_domain(checker, binding->domain, tag, &member));
        locals[i] = bind_local(checker, binding->name->text, binding->name->span, member)->local;
    }
    Term *body = check_expression(checker, binder->value);
    const Type *type = convert_body(checker, tag, &body);
    terms_add(checker, &operands, body);
    checker->frame->bindings = outer;

    Term *term = term_of(checker, tag, node->span, type, operands);
    term->locals = locals;
    return term;
}
