#include "compiler/check/claims.h"

#include "compiler/check/declaration.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"

bool node_is_claim(const Node *node) {
    return node->kind == NODE_MAPPING || node->kind == NODE_POSITIONAL || node->kind == NODE_REDUCIBLE ||
           node->kind == NODE_STRATEGY;
}

void declare_mapping(Checker *checker) {
    const TypedMapping *mapping = checker->request.mapping;
    if (!mapping)
        return;
    const Nodes parts[] = {checker->declarations, mapping->definitions};
    Nodes all = {0};
    for (size_t part = 0; part < sizeof parts / sizeof *parts; part++)
        for (uint32_t i = 0; i < parts[part].count; i++)
            ARENA_APPEND(checker->arena, all.items, all.count, parts[part].items[i]);
    checker->declarations = all;
}

static const Type *list_of(Checker *checker, const Type *member) {
    return type_of_many(checker->arena, TYPE_LIST, member);
}

static Term *check_sets(Checker *checker, const Node *node, const Type *set) {
    checker_enter(checker, USES(USE_SIDE), "the winning sets");
    return convert(checker, check_expression(checker, node), list_of(checker, set));
}

static void check_reducible(Checker *checker, const Node *node, TypedClaims *claims) {
    static const char *const words[] = {"properties", "sets", NULL};
    static const char *const usages[] = {"`properties LIST`, with a number from 0 to 3 for each",
                                         "`sets LIST`, with a list of properties for each"};
    const Type *numbers = list_of(checker, type_plain(TYPE_INT));
    const uint32_t failures = checker->failure_count;
    check_distinct(checker, node->items);
    for (uint32_t i = 0; i < node->items.count; i++) {
        const Node *clause = node->items.items[i];
        const int word = check_clause_name(checker, clause, words, "`reducible`");
        if (word == NO_INDEX)
            continue;
        checker_enter(checker, ALLOW_BETWEEN_TURNS, "`properties`");
        if (clause->items.count != 1)
            report_clause(checker, clause->span, words[word], usages[word]);
        else if (word == 0)
            claims->properties = convert(checker, check_expression(checker, clause->items.items[0]), numbers);
        else
            claims->sets = check_sets(checker, clause->items.items[0], numbers);
    }
    if (checker->failure_count == failures && (!claims->properties || !claims->sets))
        checker_report(checker, CODE_BAD_CLAUSE, node->span,
                       "`reducible` needs both `properties` and `sets`");
}

/* Returns whether this is the first claim of its sort, after reporting it if not. */
static bool is_first(Checker *checker, const Node *node, const Node **first, const char *what) {
    if (*first)
        checker_report_twice(checker, node->span, (*first)->span, what);
    else
        *first = node;
    return *first == node;
}

static bool suits_mapping_file(const Node *node) {
    const NodeKind kind = node->kind;
    return node_is_claim(node) || kind == NODE_VERSION || kind == NODE_IMPORT || kind == NODE_PARAM ||
           kind == NODE_CONST || kind == NODE_LET || kind == NODE_FUNCTION || kind == NODE_TEST;
}

/* A file of mappings speaks of its source as it is, so it replaces nothing but params. */
static void check_mapping_file(Checker *checker, const Module *module) {
    const Nodes inherited = merge_variants(checker, module->parent);
    for (uint32_t i = 0; i < module->tree->items.count; i++) {
        const Node *node = module->tree->items.items[i];
        if (!suits_mapping_file(node))
            checker_report(checker, CODE_MISPLACED_DECLARATION, node->span,
                           "this belongs in a game, and the file holds mappings")
                ->help = "to change the rules, begin with `game \"TITLE\" extends NAME` and leave out `from`";
        if (node->kind != NODE_CONST && node->kind != NODE_LET && node->kind != NODE_FUNCTION)
            continue;
        for (uint32_t j = 0; j < inherited.count; j++) {
            const Node *name = inherited.items[j]->name;
            const NodeKind kind = inherited.items[j]->kind;
            if (name && kind != NODE_MOVE && kind != NODE_MAPPING && node_is_word(name, node->name->text))
                checker_report_twice(checker, node->name->span, name->span,
                                     checker_quote(checker, name->span));
        }
    }
}

static void check_source_name(Checker *checker, const Node *node) {
    const Module *module = checker->request.module;
    if (!node->left || (module->holds_mappings && strcmp(node->left->text, module->game->right->text) == 0))
        return;
    checker_report(checker, CODE_MISPLACED_DECLARATION, node->left->span,
                   module->holds_mappings ? "the mappings of one file are all from the same game"
                                          : "a mapping in a game's file is from that game")
        ->help = "leave out `from`, or put the mapping in a file of its own";
}

void check_claims(Checker *checker) {
    TypedClaims *claims = ARENA_NEW(checker->arena, TypedClaims);
    claims->reading = checker->request.mapping;
    checker->game.claims = claims;
    if (claims->reading) {
        check_mapping_image(checker, claims->reading);
        return;
    }
    if (checker->request.module->holds_mappings)
        check_mapping_file(checker, checker->request.module);
    const Node *sets = NULL;
    const Node *strategy = NULL;
    Nodes mappings = {0};
    for (uint32_t i = 0; i < checker->declarations.count; i++) {
        Node *node = checker->declarations.items[i];
        if (node->kind == NODE_POSITIONAL && is_first(checker, node, &sets, "a claim of winning sets")) {
            claims->sets = check_sets(checker, node->value, type_plain(TYPE_SET));
        } else if (node->kind == NODE_REDUCIBLE &&
                   is_first(checker, node, &sets, "a claim of winning sets")) {
            check_reducible(checker, node, claims);
        } else if (node->kind == NODE_STRATEGY && is_first(checker, node, &strategy, "`strategy`")) {
            checker_enter(checker, ALLOW_BETWEEN_TURNS, "`strategy`");
            claims->loses = check_as(checker, node->condition, TYPE_BOOL);
        } else if (node->kind == NODE_MAPPING) {
            check_source_name(checker, node);
            ARENA_APPEND(checker->arena, mappings.items, mappings.count, node);
            ARENA_APPEND(checker->arena, claims->mappings, claims->mapping_count,
                         check_mapping_source(checker, node));
        }
    }
    check_distinct(checker, mappings);
}
