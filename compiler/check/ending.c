/* The declarations that end a game: targets, and the rules that see history. */
#include "compiler/check/declaration.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"

static Target check_ending(Checker *checker, const Node *node) {
    static const TargetTag tags[] = {[FORM_WIN] = TARGET_WIN,
                                     [FORM_LOSS] = TARGET_LOSS,
                                     [FORM_DRAW] = TARGET_DRAW,
                                     [FORM_SCORE] = TARGET_SCORE};
    checker_enter(checker, ALLOW_BETWEEN_TURNS, "a target");
    const Symbol *side = node->name ? find_constant(checker, node->name, TYPE_SIDE) : NULL;
    Target target = {.tag = tags[node->form], .span = node->span, .side = side ? (int)side->index : NO_INDEX};
    if (node->value)
        target.score = check_as(checker, node->value, TYPE_INT);
    return target;
}

void check_target(Checker *checker, const Node *node) {
    Target target = check_ending(checker, node);
    target.condition = check_as(checker, node->condition, TYPE_BOOL);
    ARENA_APPEND(checker->arena, checker->game.targets, checker->game.target_count, target);
    checker_limit_count(checker, checker->game.target_count, "targets", node->span);
}

static void report_not_compared(Checker *checker, const Node *name) {
    Spelling spelling = {.written = name->text};
    spelling_offer(&spelling, "pieces");
    spelling_offer(&spelling, "mover");
    for (uint32_t i = 0; i < checker->game.variable_count; i++)
        spelling_offer(&spelling, checker->game.variables[i]->name);
    Diagnostic *diagnostic =
        checker_report(checker, CODE_UNKNOWN_NAME, name->span, "`%s` is not a part of the state", name->text);
    if (!checker_suggest(checker, diagnostic, name->span, spelling.best))
        diagnostic->help = "a repetition rule compares `pieces`, `mover` and variables";
}

static void check_compared(Checker *checker, const Node *name, RepetitionRule *rule) {
    const Symbol *symbol = find_symbol(checker, name);
    if (symbol && symbol->tag == SYMBOL_VARIABLE)
        ARENA_APPEND(checker->arena, rule->variables, rule->variable_count,
                     checker->game.variables[symbol->index]);
    else if (node_is_word(name, "pieces"))
        rule->compares_pieces = true;
    else if (node_is_word(name, "mover"))
        rule->compares_mover = true;
    else
        report_not_compared(checker, name);
}

void check_repetition(Checker *checker, const Node *node) {
    RepetitionRule rule = {
        .rule = REPETITION_FORBIDDEN, .span = node->span, .compares_all = !node->items.count};
    if (node->body) {
        rule.rule = node->form == FORM_DRAW ? REPETITION_DRAWS : REPETITION_DECIDES;
        rule.ending = check_ending(checker, node->body);
    }
    checker_enter(checker, node->body ? ALLOW_CONSTANT : ALLOW_READING, "this part of a repetition rule");
    if (node->value)
        rule.occurrences = check_as(checker, node->value, TYPE_INT);
    check_distinct(checker, node->items);
    for (uint32_t i = 0; i < node->items.count; i++)
        check_compared(checker, node->items.items[i], &rule);
    if (node->condition)
        rule.when = check_as(checker, node->condition, TYPE_BOOL);
    ARENA_APPEND(checker->arena, checker->game.repetitions, checker->game.repetition_count, rule);
}

void check_draw_after(Checker *checker, const Node *node) {
    checker_enter(checker, ALLOW_CONSTANT, "the number of turns");
    checker->game.quiet_turns = check_as(checker, node->value, TYPE_INT);
    checker_enter(checker, ALLOW_READING, "`draw after`");
    checker->game.quiet_unless = node->condition ? check_as(checker, node->condition, TYPE_BOOL)
                                                 : term_scalar(checker, node->span, type_plain(TYPE_BOOL), 0);
}
