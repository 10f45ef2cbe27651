#include "compiler/check/convert.h"

Diagnostic *report_mismatch(Checker *checker, const Term *term, const char *wanted) {
    const char *found =
        term->type->tag == TYPE_PIECE ? "a set of pieces" : type_describe(checker->arena, term->type);
    return checker_report(checker, CODE_WRONG_TYPE, term->span, "%s is %s, but %s is needed here",
                          checker_quote(checker, term->span), found, wanted);
}

static const char *surround(Checker *checker, const char *before, Span span, const char *after) {
    return arena_format(checker->arena, "%s%s%s", before, checker_source(checker, span), after);
}

static void help_with_kind(Checker *checker, Diagnostic *diagnostic, const Term *term) {
    if (term->tag != TERM_SCALAR || term->number == NO_INDEX) {
        diagnostic->help = "say whose piece of that kind is meant, as in `my[k]` or `their[k]`";
        return;
    }
    const char *mine = surround(checker, "my.", term->span, "");
    diagnostic->help = arena_format(checker->arena, "say whose it is: `%s` or `%s`", mine,
                                    surround(checker, "their.", term->span, ""));
    checker_offer_fix(diagnostic, term->span, mine);
}

static const char *plain_help(const Type *found, TypeTag wanted) {
    const bool wants_points = wanted == TYPE_SET || wanted == TYPE_POINT;
    if (wanted == TYPE_RELATION && type_is_like_set(found))
        return "a relation leads from point to point: `r -> SET` keeps the ends of r that lie in a set, and "
               "`relation(p in points: SET)` leads to the set from anywhere";
    if ((wants_points || wanted == TYPE_BOOL) && type_holds_relations(found))
        return "apply it to get the points that it leads to, as in `r(SET)`";
    if (wanted == TYPE_INT && type_is_like_set(found))
        return found->tag == TYPE_POINT ? "`coord(p, axis)` gives a point's coordinate"
                                        : "`count(...)` gives the number of its members";
    if (wanted == TYPE_INT && found->tag == TYPE_RELATION)
        return "`r -> r` takes two steps, and `r(SET)` is where one step leads";
    if (wanted == TYPE_INT && found->tag == TYPE_BOOL)
        return "write `if CONDITION then 1 else 0`";
    if (wanted == TYPE_BOOL && found->tag == TYPE_INT)
        return "compare it, as in `n > 0`";
    if (wants_points && found->tag == TYPE_UNIT)
        return "`at(u)` gives a unit's point";
    if (wants_points && found->tag == TYPE_SIDE)
        return "a side's pieces are `SIDE.pieces`, as in `my.pieces`";
    if (wanted == TYPE_SET && found->tag == TYPE_BOOL)
        return "conditions are joined by `and` and `or`, and sets by `&` and `|`";
    if (wanted == TYPE_PIECE)
        return "a piece is a side and a kind, such as `my.KIND`";
    return found->tag == TYPE_ARRAY ? "choose one of its elements with `[...]`" : NULL;
}

static void report_conversion(Checker *checker, const Term *term, const Type *type) {
    Diagnostic *diagnostic = report_mismatch(checker, term, type_describe(checker->arena, type));
    const bool wants_pieces = type->tag == TYPE_SET || type->tag == TYPE_PIECE || type->tag == TYPE_BOOL;
    if (wants_pieces && term->type->tag == TYPE_KIND) {
        help_with_kind(checker, diagnostic, term);
    } else if (type->tag == TYPE_POINT && type_is_like_set(term->type)) {
        diagnostic->help =
            "`only(...)` gives the point of a set of one, and `first(...)` a set's lowest point";
        checker_offer_fix(diagnostic, term->span, surround(checker, "only(", term->span, ")"));
    } else {
        diagnostic->help = plain_help(term->type, type->tag);
    }
}

static Term *convert_members(Checker *checker, Term *list, const Type *type) {
    Terms members = {0};
    if (list->tag == TERM_LIST || list->type->element == type_empty_list()->element) {
        for (uint32_t i = 0; list->tag == TERM_LIST && i < list->operands.count; i++)
            terms_add(checker, &members, convert(checker, list->operands.items[i], type->element));
        return term_of(checker, TERM_LIST, list->span, type, members);
    }
    Local *member = ARENA_NEW(checker->arena, Local);
    *member = (Local){.name = "member", .span = list->span, .type = list->type->element};
    Term *body = convert(checker, term_local(checker, list->span, member), type->element);
    Term *term = term_new(checker, TERM_LIST_OF, list->span, type, list, body);
    term->locals = ARENA_NEW(checker->arena, Local *);
    term->locals[0] = member;
    return term;
}

/* Converts to a set or a relation. */
static Term *convert_to_union(Checker *checker, Term *term, const Type *type) {
    if (term->type->tag == TYPE_LIST)
        term = convert(checker, term, type_of_many(checker->arena, TYPE_LIST, type));
    else if (term->type->tag == TYPE_KIND)
        term = convert_to(checker, term, TYPE_PIECE);
    if (term->type->tag == TYPE_PIECE)
        checker_use(checker, USES(USE_STATE), term->span);
    const TermTag tag = type->tag == TYPE_SET ? TERM_TO_SET : TERM_TO_RELATION;
    return term_new(checker, tag, term->span, type, term, NULL);
}

Term *convert(Checker *checker, Term *term, const Type *type) {
    if (term_failed(term) || type->tag == TYPE_ERROR)
        return term_failure(checker, term->span);
    if (type_fits(term->type, type))
        return term;
    if (!type_converts(term->type, type)) {
        report_conversion(checker, term, type);
        return term_failure(checker, term->span);
    }
    switch (type->tag) {
    case TYPE_BOOL:
        return term_new(checker, TERM_TO_CONDITION, term->span, type, convert_to(checker, term, TYPE_SET),
                        NULL);
    case TYPE_PIECE:
        return term_new(checker, TERM_PIECE, term->span, type,
                        term_scalar(checker, term->span, type_plain(TYPE_SIDE), 0), term);
    case TYPE_LIST: return convert_members(checker, term, type);
    default: return convert_to_union(checker, term, type);
    }
}

Term *convert_to(Checker *checker, Term *term, TypeTag tag) {
    return convert(checker, term, type_plain(tag));
}

static const Type *located_type(Checker *checker, const Type *type) {
    if (type->tag == TYPE_LIST && type != type_empty_list())
        return type_of_many(checker->arena, TYPE_LIST, located_type(checker, type->element));
    return type->tag == TYPE_PIECE ? type_plain(TYPE_SET) : type;
}

Term *locate_pieces(Checker *checker, Term *term) {
    return convert(checker, term, located_type(checker, term->type));
}

static void report_unlike(Checker *checker, const Term *first, const Type *type, const Term *odd,
                          const char *what) {
    const char *earlier = type_describe(checker->arena, type);
    Diagnostic *diagnostic = checker_report(
        checker, CODE_MIXED_TYPES, odd->span, "%s must have one type, but %s is %s and not %s", what,
        checker_quote(checker, odd->span), type_describe(checker->arena, odd->type), earlier);
    diagnostic_relate(checker->diagnostics, diagnostic, first->span,
                      arena_format(checker->arena, "this is %s", type_describe(checker->arena, first->type)));
    if (type_holds_relations(type) && type_is_like_set(odd->type))
        diagnostic->help = "the relation that leads nowhere is `[]`";
    else if (type == type_neutral_kind() && odd->type->tag == TYPE_INT)
        diagnostic->help = "`count(...)` gives the number of such pieces";
    else if (type->tag == TYPE_KIND && type_is_like_set(odd->type))
        diagnostic->help = "`kind_at(p)` gives the kind on a point, and `my.KIND` the points of a kind";
    else if (odd->type->tag == TYPE_KIND && type_is_like_set(type))
        help_with_kind(checker, diagnostic, odd);
}

const Type *convert_alike(Checker *checker, Terms terms, const char *what) {
    const Type *type = terms.items[0]->type;
    for (uint32_t i = 1; i < terms.count; i++) {
        const Type *joined = type_join(checker->arena, type, terms.items[i]->type);
        if (!joined)
            report_unlike(checker, terms.items[0], type, terms.items[i], what);
        type = joined ? joined : type_plain(TYPE_ERROR);
    }
    for (uint32_t i = 0; i < terms.count; i++)
        terms.items[i] = convert(checker, terms.items[i], type);
    return type;
}

/* Returns what was written for a function's parameter, through any calls that only pass it on; or the term.
 */
static const Term *argument_behind(const Frame *frame, const Term *term) {
    for (uint32_t i = 0; term->tag == TERM_LOCAL && i < frame->arguments.count; i++)
        if (frame->parameters[i] == term->local)
            return argument_behind(frame->caller, frame->arguments.items[i]);
    return term;
}

/* A relation is not taken for a list of one, since a slide along `a | b` would turn corners unasked. */
static void help_with_relation(Checker *checker, Diagnostic *diagnostic, const Term *term) {
    const Term *written = argument_behind(checker->frame, term);
    if (written == term) {
        diagnostic->help = "`[r]` is a list of one relation, `[a, b]` of two, and `r(SET)` is where r leads";
        return;
    }
    if (written->tag == TERM_UNION) {
        diagnostic->help = "list the directions with commas, as in `[a, b]`; `a | b` is one relation";
        return;
    }
    const char *list = surround(checker, "[", written->span, "]");
    diagnostic->help = arena_format(checker->arena, "write `%s`, which is a list of one relation", list);
    checker_offer_fix(diagnostic, written->span, list);
}

Term *convert_to_domain(Checker *checker, Term *term, const Type **member) {
    *member = type_plain(TYPE_ERROR);
    switch (term->type->tag) {
    case TYPE_ERROR: return term;
    case TYPE_RANGE:
    case TYPE_LIST: *member = term->type->element; return term;
    case TYPE_UNITS: *member = type_plain(TYPE_UNIT); return term;
    default: break;
    }
    if (type_is_like_set(term->type)) {
        *member = type_plain(TYPE_POINT);
        return convert_to(checker, term, TYPE_SET);
    }
    Diagnostic *diagnostic = report_mismatch(checker, term, "a domain");
    diagnostic->help = "a domain is a range such as `1..9`, a set, a list, an enum, `side`, `kind`, `point`, "
                       "`bool` or `units(...)`";
    if (term->type->tag == TYPE_KIND)
        help_with_kind(checker, diagnostic, term);
    if (term->type->tag == TYPE_RELATION)
        help_with_relation(checker, diagnostic, term);
    return term_failure(checker, term->span);
}
