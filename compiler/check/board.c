/* The `board` declaration. */
#include <ctype.h>

#include "compiler/check/declaration.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"

typedef enum { CLAUSE_HOLES, CLAUSE_OBSTACLES, CLAUSE_WRAP, CLAUSE_SHARED, CLAUSE_NAMES } BoardClause;

static const char *const clause_words[] = {"holes", "obstacles", "wrap", "shared", "names", NULL};

/* Spaces and marks divide moves and position text, so a name with one could be written and not read. */
static bool is_point_name(const char *text) {
    for (const unsigned char *next = (const unsigned char *)text; *next; next++)
        if (*next < 0x80 && !isalnum(*next) && *next != '_')
            return false;
    return *text;
}

static Term *check_graph(Checker *checker, const Node *call) {
    Terms names = {0};
    for (uint32_t i = 0; i < call->items.count; i++) {
        Node *name = call->items.items[i];
        if ((name->kind != NODE_NAME && name->kind != NODE_STRING) || !is_point_name(name->text)) {
            checker_report(checker, CODE_WRONG_ARGUMENTS, name->span, "%s is not a name for a point",
                           checker_quote(checker, name->span))
                ->help = "a point's name has letters, digits and `_`, and is quoted if it begins with a "
                         "digit: `graph(a1, hub, \"7\")`";
            return term_failure(checker, call->span);
        }
        name_table_store(&checker->graph_points, checker->arena, name->text, name);
        terms_add(checker, &names, term_string(checker, name->span, name->text));
    }
    if (!names.count)
        checker_report(checker, CODE_WRONG_ARGUMENTS, call->span, "a graph needs at least one point");
    check_distinct(checker, call->items);
    return term_of(checker, TERM_GRAPH, call->span, type_plain(TYPE_BOARD), names);
}

static bool are_column_letters(const char *text) {
    for (const char *next = text; *next; next++) {
        const char lower = (char)(*next | ('a' - 'A'));
        if (lower < 'a' || lower > 'z' || strchr(next + 1, lower) || strchr(next + 1, lower - ('a' - 'A')))
            return false;
    }
    return *text;
}

static void check_names(Checker *checker, const Node *clause) {
    const Node *given = clause->items.count == 1 ? clause->items.items[0] : NULL;
    if (given && node_is_word(given, "digits"))
        checker->plan.has_digit_names = true;
    else if (!given || given->kind != NODE_STRING)
        report_clause(checker, clause->span, "names", "`names digits` or `names \"ABCDEFGHJ\"`");
    else if (are_column_letters(given->text))
        checker->plan.letters = given->text;
    else
        checker_report(checker, CODE_BAD_CLAUSE, given->span,
                       "the columns are named by letters from A to Z, each used once");
}

static void check_clause(Checker *checker, const Node *clause) {
    BoardPlan *plan = &checker->plan;
    const int word = check_clause_name(checker, clause, clause_words, "a board");
    if (plan->shape->tag == TERM_GRAPH && (word == CLAUSE_WRAP || word == CLAUSE_NAMES)) {
        checker_report(checker, CODE_BAD_CLAUSE, clause->span, "`%s` is for a lattice, and this is a graph",
                       clause_words[word]);
        return;
    }
    switch (word) {
    case CLAUSE_HOLES:
    case CLAUSE_OBSTACLES:
        if (clause->items.count != 1)
            report_clause(checker, clause->span, clause_words[word],
                          arena_format(checker->arena, "`%s {b2, c3}`, with one set", clause_words[word]));
        break;
    case CLAUSE_WRAP:
        if (!clause->items.count)
            report_clause(checker, clause->span, "wrap", "`wrap 1, 2`, with the numbers of the axes");
        for (uint32_t i = 0; i < clause->items.count; i++)
            terms_add(checker, &plan->wraps, check_as(checker, clause->items.items[i], TYPE_INT));
        break;
    case CLAUSE_SHARED:
        if (clause->items.count)
            report_clause(checker, clause->span, "shared", "`shared` by itself");
        plan->is_shared = true;
        break;
    case CLAUSE_NAMES: check_names(checker, clause); break;
    default: break;
    }
}

const BoardPlan *check_board(Checker *checker) {
    const Node *node = checker->board_declaration;
    BoardPlan *plan = &checker->plan;
    plan->span = node ? node->span : checker->game.span;
    plan->game_file = checker->game.span.source;
    if (!node)
        return plan;

    const uint32_t failures = checker->failure_count;
    checker->is_board_stage = true;
    checker_enter(checker, ALLOW_CONSTANT, "the board");
    const bool is_graph = node->value->kind == NODE_CALL && node_is_word(node->value->left, "graph") &&
                          !find_symbol(checker, node->value->left);
    plan->shape = is_graph ? check_graph(checker, node->value) : check_as(checker, node->value, TYPE_BOARD);
    check_distinct(checker, node->items);
    for (uint32_t i = 0; i < node->items.count; i++)
        check_clause(checker, node->items.items[i]);
    checker->is_board_stage = false;
    return checker->failure_count == failures && checker->error->kind == ERROR_NONE ? plan : NULL;
}

void check_board_regions(Checker *checker) {
    const Node *node = checker->board_declaration;
    checker_enter(checker, ALLOW_CONSTANT, "the board");
    for (uint32_t i = 0; node && i < node->items.count; i++) {
        const Node *clause = node->items.items[i];
        if (clause->items.count != 1)
            continue;
        if (node_is_word(clause->name, clause_words[CLAUSE_HOLES]))
            checker->game.holes = check_as(checker, clause->items.items[0], TYPE_SET);
        else if (node_is_word(clause->name, clause_words[CLAUSE_OBSTACLES]))
            checker->game.obstacles = check_as(checker, clause->items.items[0], TYPE_SET);
    }
}
