#include "compiler/lower/dead_rules.h"

#include "compiler/lower/expression.h"
#include "compiler/lower/piece_lines.h"
#include "compiler/lower/relation.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/survey.h"

static void warn(Lowering *lowering, int code, Span span, const char *message, const char *help) {
    diagnose(lowering->diagnostics, SEVERITY_WARNING, code, span, "%s", message)->help = help;
}

static bool depends_on_param(const TypedGame *game, const MoveRule *rule) {
    const Block prelude = rule_action(rule)->prelude;
    bool depends = false;
    for (uint32_t i = 0; i < prelude.count; i++)
        depends |= term_uses_param(game, prelude.items[i]->operands.items[0]);
    for (uint32_t i = 0; rule->general && i < rule->general->parameter_count; i++)
        depends |=
            rule->general->parameters[i].domain && term_uses_param(game, rule->general->parameters[i].domain);
    return depends;
}

static bool leads_anywhere(Lowering *lowering, const PieceLine *line) {
    bool leads = false;
    builder_open(lowering->code);
    begin_if(lowering->code, constant(lowering->code, 0)); /* so that it calls nothing */
    for (int side = 0; side < SIDE_COUNT; side++) {
        lowering->view = view_of_side(lowering, side);
        leads |= !is_always_empty(lowering->code, relation_apply(lowering, line_relation(lowering, line),
                                                                 all_points(lowering->code)));
    }
    builder_close(lowering->code);
    return leads;
}

static void check_rule(Lowering *lowering, const MoveRule *rule) {
    for (uint32_t i = 0; i < rule->line_count; i++) {
        const PieceLine *line = rule->lines[i];
        if (!leads_anywhere(lowering, line) && !term_uses_param(lowering->game, line->relation))
            warn(lowering, CODE_NEVER_MOVES, line->span, "this line never gives a move",
                 "on this board its relation leads nowhere");
    }
    if (!rule->general || rule->is_offered || depends_on_param(lowering->game, rule))
        return;
    const Choice choice = {CHOICE_RULE, (uint32_t)(rule->general - lowering->game->rules), NULL};
    const bool is_unreached =
        rule->general->is_step && continuation_index(lowering, choice) == lowering->continuation_count;
    warn(lowering, CODE_NEVER_MOVES, rule_span(rule),
         arena_format(lowering->arena, "`%s` never has a move", rule->general->name),
         is_unreached ? "a step is reached only by a `then` that names it"
                      : "one of its domains is always empty, or a `require` never holds");
}

/* Returns the points of a `put my.KIND on SET` whose set is constant, and otherwise none. */
static Set starting_points(Lowering *lowering, const Statement *statement) {
    Term *const *operands = statement->operands.items;
    const bool puts_mine = statement->tag == STATEMENT_PUT && operands[0]->tag == TERM_PIECE &&
                           operands[0]->operands.items[0]->tag == TERM_ME;
    if (!puts_mine || term_reads_state(operands[1]))
        return no_points(lowering->code);
    const Set points = lower_set(lowering, operands[1]);
    return known_words(lowering->code, points) ? points : no_points(lowering->code);
}

/* It looks no further than the first local name, which has no value here. */
static void check_start(Lowering *lowering) {
    Builder *code = lowering->code;
    const Block start = lowering->game->start;
    builder_open(code);
    begin_if(code, constant(code, 0)); /* so that it calls nothing */
    Set taken = no_points(code);
    for (int side = 0; side < SIDE_COUNT; side++) {
        lowering->view = view_of_side(lowering, side);
        for (uint32_t i = 0; i < start.count && start.items[i]->tag != STATEMENT_LET; i++) {
            const Set points = starting_points(lowering, start.items[i]);
            if (side == 0)
                taken = unite(code, taken, points);
            else if (!is_always_empty(code, intersect(code, taken, points)))
                warn(lowering, CODE_SAME_START, start.items[i]->operands.items[1]->span,
                     "`start` runs for each side, so the second side's pieces replace some of the first's "
                     "here",
                     "give each side its own points, as with `by_side(A, B)`, or name the side in place of "
                     "`my`");
        }
    }
    builder_close(code);
}

void warn_of_dead_rules(Lowering *lowering) {
    const TypedGame *game = lowering->game;
    if (!lowering->program->board.is_shared)
        check_start(lowering);
    for (uint32_t i = 0; i < lowering->rule_count; i++)
        check_rule(lowering, &lowering->rules[i]);
    for (uint32_t i = 0; i < game->target_count; i++)
        if (!lowering->live_targets[i] && !term_uses_param(game, game->targets[i].condition))
            warn(lowering, CODE_NEVER_HOLDS, game->targets[i].condition->span, "this target can never hold",
                 "its condition is false in every position");
    for (uint32_t kind = 0; kind < game->kind_count; kind++)
        if (!lowering->filled_fields[piece_field(lowering, kind, 0)] &&
            !lowering->filled_fields[piece_field(lowering, kind, 1)])
            warn(lowering, CODE_NEVER_PLACED, game->kinds[kind].span,
                 arena_format(lowering->arena, "no %s ever comes onto the board", game->kinds[kind].name),
                 "`put` one there in `start` or in a move");
}
