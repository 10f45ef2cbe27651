/* Clauses, and the `test` blocks that are made of them. */
#include "compiler/check/declaration.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"

int check_clause_name(Checker *checker, const Node *clause, const char *const *words, const char *owner) {
    const char *name = clause->kind == NODE_WITH ? "with" : clause->name->text;
    Spelling spelling = {.written = name};
    for (int i = 0; words[i]; i++) {
        if (strcmp(words[i], name) == 0)
            return i;
        spelling_offer(&spelling, words[i]);
    }
    const Span span = clause->kind == NODE_WITH ? clause->span : clause->name->span;
    Diagnostic *diagnostic =
        checker_report(checker, CODE_BAD_CLAUSE, span, "%s has no clause named `%s`", owner, name);
    if (!checker_suggest(checker, diagnostic, span, spelling.best)) {
        diagnostic->help = "its clauses are:";
        for (int i = 0; words[i]; i++)
            diagnostic->help =
                arena_format(checker->arena, "%s%s %s", diagnostic->help, i ? "," : "", words[i]);
    }
    return NO_INDEX;
}

void report_clause(Checker *checker, Span span, const char *word, const char *usage) {
    checker_report(checker, CODE_BAD_CLAUSE, span, "this is not how `%s` is written", word)->help =
        arena_format(checker->arena, "write %s", usage);
}

typedef enum {
    TEST_POSITION,
    TEST_PLAY,
    TEST_LEGAL,
    TEST_ILLEGAL,
    TEST_MOVES,
    TEST_PERFT,
    TEST_OUTCOME,
    TEST_EXPECT,
    TEST_WITH,
} TestClause;

static const char *const test_words[] = {"position", "play",    "legal",  "illegal", "moves",
                                         "perft",    "outcome", "expect", "with",    NULL};

static const struct {
    NodeKind argument; /* NODE_ERROR for any */
    uint32_t least, most;
    const char *usage;
} test_forms[] = {
    [TEST_POSITION] = {NODE_STRING, 1, 1, "`position \"TEXT\"`"},
    [TEST_PLAY] = {NODE_STRING, 1, 1, "`play \"MOVE MOVE ...\"`, with the moves in one string"},
    [TEST_LEGAL] = {NODE_STRING, 1, UINT32_MAX, "`legal \"MOVE\", ...`"},
    [TEST_ILLEGAL] = {NODE_STRING, 1, UINT32_MAX, "`illegal \"MOVE\", ...`"},
    [TEST_MOVES] = {NODE_STRING, 0, UINT32_MAX, "`moves \"MOVE\", ...`"},
    [TEST_PERFT] = {NODE_NUMBER, 1, UINT32_MAX, "`perft 20, 400`, with a count for each depth"},
    [TEST_OUTCOME] = {NODE_NAME, 1, 1, "`outcome` and then a side, `draw` or `none`"},
    [TEST_EXPECT] = {NODE_ERROR, 1, 1, "`expect CONDITION`"},
    [TEST_WITH] = {NODE_ERROR, 0, 0, "`with PARAM = VALUE`"},
};

static bool check_form(Checker *checker, const Node *clause, TestClause word) {
    const Nodes arguments = clause->items;
    bool fits = arguments.count >= test_forms[word].least && arguments.count <= test_forms[word].most &&
                (word == TEST_WITH) == (clause->kind == NODE_WITH);
    Span span = clause->span;
    for (uint32_t i = 0; fits && test_forms[word].argument != NODE_ERROR && i < arguments.count; i++) {
        fits = arguments.items[i]->kind == test_forms[word].argument;
        span = arguments.items[i]->span;
    }
    if (!fits)
        report_clause(checker, span, test_words[word], test_forms[word].usage);
    return fits;
}

static void check_with(Checker *checker, const Node *clause) {
    const Symbol *symbol = name_table_find(&checker->scope->table, clause->name->text);
    if (!symbol || symbol->declaration->kind != NODE_PARAM) {
        Spelling spelling = {.written = clause->name->text};
        for (uint32_t i = 0; i < checker->game.param_count; i++)
            spelling_offer(&spelling, checker->game.params[i]->name);
        Diagnostic *diagnostic = checker_report(checker, CODE_UNKNOWN_NAME, clause->name->span,
                                                "there is no param named `%s`", clause->name->text);
        checker_suggest(checker, diagnostic, clause->name->span, spelling.best);
        return;
    }
    const Node *value = clause->value;
    const bool is_negative = value->operation == OPERATION_NEGATE && value->value->kind == NODE_NUMBER;
    Term *term =
        convert(checker, check_expression(checker, value), symbol->instances[0]->definition.result->type);
    if (!term_failed(term) && !is_negative && term->tag != TERM_SCALAR && term->tag != TERM_STRING)
        report_clause(checker, value->span, "with", "a plain value, as in `with size = 5`");
}

/* Under other params the board may lack a point that the test names. The condition is then false. */
static void check_expectation(Checker *checker, const Node *condition, bool may_differ) {
    Frame *frame = checker->frame;
    const Usage usage = frame->usage;
    const uint32_t failures = checker->failure_count;
    frame->forgives_points = may_differ;
    checker->is_in_test = true;
    Term *probe = check_as(checker, condition, TYPE_BOOL);
    checker->is_in_test = false;
    frame->forgives_points = false;
    if (checker->failure_count != failures)
        probe = term_scalar(checker, condition->span, type_plain(TYPE_BOOL), 0);
    terms_add(checker, &checker->game.probes, probe);
    if (!checker->request.has_probes)
        frame->usage = usage;
}

void check_test(Checker *checker, const Node *node) {
    Nodes settings = {0};
    for (uint32_t i = 0; i < node->items.count; i++)
        if (node->items.items[i]->kind == NODE_WITH)
            ARENA_APPEND(checker->arena, settings.items, settings.count, node->items.items[i]);
    check_distinct(checker, settings);
    const bool may_differ = checker->request.setting_count || settings.count;
    checker_enter(checker, ALLOW_READING, "a test");
    for (uint32_t i = 0; i < node->items.count; i++) {
        const Node *clause = node->items.items[i];
        const int word = check_clause_name(checker, clause, test_words, "a test");
        if (word == NO_INDEX || !check_form(checker, clause, (TestClause)word))
            continue;
        Node *const *arguments = clause->items.items;
        if (word == TEST_WITH)
            check_with(checker, clause);
        else if (word == TEST_EXPECT)
            check_expectation(checker, arguments[0], may_differ);
        else if (word == TEST_OUTCOME && !node_is_word(arguments[0], "draw") &&
                 !node_is_word(arguments[0], "none"))
            find_constant(checker, arguments[0], TYPE_SIDE);
    }
}
