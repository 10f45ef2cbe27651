/* The checker's stages, and what concerns the game as a whole. */
#include "compiler/check/claims.h"
#include "compiler/check/declaration.h"
#include "compiler/check/definition.h"
#include "compiler/check/expression.h"
#include "compiler/check/goal.h"
#include "compiler/check/scope.h"
#include "compiler/check/statement.h"

/* Returns the declaration of a sort of which a game has at most one, or NULL. */
static const Node *find_single(Checker *checker, NodeKind kind, const char *what) {
    const Node *found = NULL;
    for (uint32_t i = 0; i < checker->declarations.count; i++) {
        const Node *node = checker->declarations.items[i];
        if (node->kind == kind && found)
            checker_report_twice(checker, node->span, found->span, what);
        else if (node->kind == kind)
            found = node;
    }
    return found;
}

static void report_missing(Checker *checker, const char *message, const char *help) {
    checker_report(checker, CODE_MISSING_DECLARATION, checker->game.span, "%s", message)->help = help;
}

static void report_no_game(Checker *checker) {
    const Node *tree = checker->request.module->tree;
    checker->game.span = tree->items.count ? tree->items.items[0]->span : (Span){tree->span.source, 0, 0};
    report_missing(checker, "this file declares no game",
                   "begin it with `game \"TITLE\"`; a library is checked through a game that imports it");
}

static bool check_sides(Checker *checker) {
    const Node *node = find_single(checker, NODE_SIDES, "`sides`");
    if (!node) {
        report_missing(checker, "this game does not name its sides",
                       "add a line such as `sides white, black`");
        return false;
    }
    if (node->items.count > SIDE_COUNT)
        checker_report(checker, CODE_BAD_SIDES, node->items.items[SIDE_COUNT]->span,
                       "a game has two sides; more sides are not supported");
    else if (node->items.count < SIDE_COUNT)
        checker_report(checker, CODE_BAD_SIDES, node->span, "a game has two sides, and this names only one");
    for (uint32_t i = 0; i < SIDE_COUNT && i < node->items.count; i++)
        checker->game.sides[i] = node->items.items[i]->text;
    return true;
}

static void check_turns(Checker *checker) {
    const Node *node = find_single(checker, NODE_TURNS, "`turns`");
    if (node && node->form != FORM_ALTERNATE)
        checker->game.turn_order = node->form == FORM_TOGETHER ? TURNS_TOGETHER : TURNS_ALTERNATE_TOGETHER;
}

Checker *checker_new(const CheckRequest *request, Diagnostics *diagnostics, Error *error) {
    Checker *checker = ARENA_NEW(diagnostics->arena, Checker);
    *checker = (Checker){.request = *request,
                         .arena = diagnostics->arena,
                         .diagnostics = diagnostics,
                         .error = error,
                         .frame = &checker->outermost};
    const Node *game = request->module->game;
    if (!game) {
        report_no_game(checker);
        return NULL;
    }
    checker->game.title = game->value->text;
    checker->game.span = game->span;
    checker->declarations = merge_variants(checker, request->module);
    checker->board_declaration = find_single(checker, NODE_BOARD, "`board`");
    find_single(checker, NODE_DRAW_AFTER, "`draw after`");
    find_single(checker, NODE_EVALUATE, "`evaluate`");
    check_turns(checker);
    declare_mapping(checker);
    declare_game(checker);
    return check_sides(checker) && check_setting_names(checker) ? checker : NULL;
}

static void check_hook(Checker *checker, const Node *node) {
    TypedGame *game = &checker->game;
    const bool is_concurrent = game->turn_order != TURNS_ALTERNATE;
    const struct {
        const char *place;
        Uses allowed;
        Block *block;
    } hooks[] = {
        [FORM_START] = {"`start`", 0, &game->start},
        [FORM_EACH_MOVE] = {"`each move`", 0, &game->each_move},
        [FORM_AFTER_MOVE] = {"`after move`", is_concurrent ? 0 : USES(USE_THEN), &game->after_move},
        [FORM_RESOLVE] = {"`resolve`", USES(USE_OLD), &game->resolve},
        [FORM_SETTLE] = {"`settle`", 0, &game->settle},
    };
    if (node->form == FORM_RESOLVE && !is_concurrent)
        checker_report(checker, CODE_NOT_CONCURRENT, node->span,
                       "`resolve` is for concurrent turns, and in this game one piece moves at a time")
            ->help = "write `after move`, or declare `turns together` or `turns alternate together`";
    checker_enter(checker, ALLOW_EFFECTS | hooks[node->form].allowed, hooks[node->form].place);
    check_statements(checker, node->body->items, hooks[node->form].block);
}

static void check_compulsory(Checker *checker, const Node *node) {
    for (uint32_t i = 0; i < node->items.count; i++) {
        Choice choice;
        if (check_choice(checker, node->items.items[i], CHOOSER_COMPULSORY, &choice))
            ARENA_APPEND(checker->arena, checker->game.compulsory, checker->game.compulsory_count, choice);
    }
}

static void check_declaration(Checker *checker, const Node *node) {
    switch (node->kind) {
    case NODE_HOOK: check_hook(checker, node); break;
    case NODE_COMPULSORY: check_compulsory(checker, node); break;
    case NODE_FORBID:
        checker_enter(checker, ALLOW_READING, "a `forbid`");
        terms_add(checker, &checker->game.forbids, check_as(checker, node->condition, TYPE_BOOL));
        checker_limit_count(checker, checker->game.forbids.count, "`forbid` declarations", node->span);
        break;
    case NODE_TARGET: check_target(checker, node); break;
    case NODE_REPETITION: check_repetition(checker, node); break;
    case NODE_DRAW_AFTER: check_draw_after(checker, node); break;
    case NODE_EVALUATE:
        checker_enter(checker, ALLOW_BETWEEN_TURNS, "`evaluate`");
        checker->game.evaluation = check_as(checker, node->value, TYPE_INT);
        break;
    case NODE_DISPLAY: check_display(checker, node); break;
    case NODE_TEST: check_test(checker, node); break;
    default: break;
    }
}

static void check_params_and_variables(Checker *checker) {
    for (uint32_t i = 0; i < checker->scope->symbol_count; i++) {
        Symbol *symbol = checker->scope->symbols[i];
        if (symbol->tag == SYMBOL_VARIABLE) {
            check_variable(checker, symbol);
        } else if (symbol->declaration->kind == NODE_PARAM) {
            check_definition(checker, symbol);
            ARENA_APPEND(checker->arena, checker->game.params, checker->game.param_count,
                         &symbol->instances[0]->definition);
        }
    }
}

static void visit_rules(Checker *checker, void (*visit)(Checker *, const Symbol *)) {
    for (uint32_t i = 0; i < checker->rules.symbol_count; i++)
        if (checker->rules.symbols[i]->tag == SYMBOL_RULE)
            visit(checker, checker->rules.symbols[i]);
}

static void check_labels(Checker *checker) {
    Nodes labels = {0};
    for (uint32_t i = 0; i < checker->declarations.count; i++)
        if (checker->declarations.items[i]->label)
            ARENA_APPEND(checker->arena, labels.items, labels.count, checker->declarations.items[i]->label);
    check_distinct(checker, labels);
}

static void check_playable(Checker *checker) {
    const TypedGame *game = &checker->game;
    bool has_move = false;
    for (uint32_t i = 0; i < game->rule_count; i++)
        has_move |= !game->rules[i].is_step;
    for (uint32_t i = 0; i < game->kind_count; i++)
        has_move |= game->kinds[i].line_count > 0;
    const char *no_moves = "add a `move` rule, or give a piece a line such as `moves offset(0, 1)`";
    const char *no_target = "say how it ends, with a line such as `target loss when stuck`";
    if (!has_move && !game->target_count)
        report_missing(checker, "this game has no moves and no target",
                       arena_format(checker->arena, "%s; and %s", no_moves, no_target));
    else if (!has_move)
        report_missing(checker, "this game has no moves", no_moves);
    else if (!game->target_count)
        report_missing(checker, "this game has no target", no_target);
}

static void note_uses(TypedGame *game, Uses uses) {
    game->has_then = uses & USES(USE_THEN);
    game->uses_touched = uses & USES(USE_TOUCHED);
    game->uses_captured = uses & USES(USE_CAPTURED);
    game->uses_moved = uses & USES(USE_MOVED);
    game->uses_victim = uses & USES(USE_VICTIM);
}

const TypedGame *check_game(Checker *checker, const Board *board) {
    checker->board = board;
    visit_rules(checker, check_rule_signature);
    check_params_and_variables(checker);
    check_board_regions(checker);
    check_pieces(checker);
    visit_rules(checker, check_rule);
    for (uint32_t i = 0; i < checker->declarations.count; i++)
        check_declaration(checker, checker->declarations.items[i]);
    check_goals(checker);
    check_claims(checker);
    check_strategy(checker);
    for (uint32_t i = 0; i < checker->scope->symbol_count; i++)
        if (checker->scope->symbols[i]->tag == SYMBOL_DEFINITION)
            check_definition(checker, checker->scope->symbols[i]);
    check_labels(checker);
    check_playable(checker);
    if (!board || checker->diagnostics->error_count || checker->error->kind != ERROR_NONE)
        return NULL;
    note_uses(&checker->game, checker->outermost.usage.uses);
    warn_of_unused(checker);
    return &checker->game;
}
