/* Builds terms. */
#include "compiler/check/checker.h"

bool node_is_word(const Node *node, const char *word) {
    return node->kind == NODE_NAME && strcmp(node->text, word) == 0;
}

void terms_add(Checker *checker, Terms *terms, Term *term) {
    ARENA_APPEND(checker->arena, terms->items, terms->count, term);
}

Term *term_of(Checker *checker, TermTag tag, Span span, const Type *type, Terms operands) {
    for (uint32_t i = 0; i < operands.count; i++)
        if (term_failed(operands.items[i]))
            type = type_plain(TYPE_ERROR);
    Term *term = ARENA_NEW(checker->arena, Term);
    *term = (Term){.tag = tag, .span = span, .type = type, .operands = operands};
    return term;
}

Term *term_new(Checker *checker, TermTag tag, Span span, const Type *type, Term *first, Term *second) {
    Terms operands = {0};
    if (first)
        terms_add(checker, &operands, first);
    if (second)
        terms_add(checker, &operands, second);
    return term_of(checker, tag, span, type, operands);
}

Term *term_scalar(Checker *checker, Span span, const Type *type, int64_t number) {
    Term *term = term_new(checker, TERM_SCALAR, span, type, NULL, NULL);
    term->number = number;
    return term;
}

Term *term_string(Checker *checker, Span span, const char *text) {
    Term *term = term_new(checker, TERM_STRING, span, type_plain(TYPE_STRING), NULL, NULL);
    term->text = text;
    return term;
}

Term *term_local(Checker *checker, Span span, const Local *local) {
    Term *term = term_new(checker, TERM_LOCAL, span, local->type, NULL, NULL);
    term->local = local;
    return term;
}

Term *term_failure(Checker *checker, Span span) {
    return term_scalar(checker, span, type_plain(TYPE_ERROR), 0);
}

Term *term_all_of(Checker *checker, Span span, const Type *type, uint32_t count) {
    return term_new(checker, TERM_RANGE, span, type_of_many(checker->arena, TYPE_RANGE, type),
                    term_scalar(checker, span, type, 0),
                    term_scalar(checker, span, type, (int64_t)count - 1));
}
