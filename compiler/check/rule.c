/* Moves and steps, and the names by which `can`, `then` and `compulsory` choose among rules. */
#include "compiler/check/declaration.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"
#include "compiler/check/statement.h"

/* Returns how many of the rule's parameters `then` gives. */
static uint32_t given_count(const GeneralRule *rule) {
    uint32_t count = 0;
    while (rule->is_step && count < rule->parameter_count && rule->parameters[count].given.type)
        count++;
    return count;
}

void check_rule_signature(Checker *checker, const Symbol *symbol) {
    const GeneralRule *rule = &checker->game.rules[symbol->index];
    const Nodes parameters = symbol->declaration->items;
    check_distinct(checker, parameters);
    checker_enter(checker, ALLOW_CONSTANT, "a parameter's type");
    for (uint32_t i = 0; i < parameters.count; i++) {
        const Node *node = parameters.items[i];
        if (node->kind != NODE_GIVEN)
            continue;
        if (!rule->is_step) {
            Diagnostic *diagnostic = checker_report(checker, CODE_WRONG_RULE, node->span,
                                                    "the player chooses each parameter of a `move`");
            diagnostic->help = "write `NAME in DOMAIN`; `NAME: TYPE` is for what `then` gives to a `step`";
        } else if (i > 0 && parameters.items[i - 1]->kind != NODE_GIVEN) {
            checker_report(checker, CODE_WRONG_RULE, node->span,
                           "the parameters that `then` gives come before those that the player chooses");
        }
        rule->parameters[i].given = check_extent(checker, node->domain, false);
    }
}

void check_rule(Checker *checker, const Symbol *symbol) {
    GeneralRule *rule = &checker->game.rules[symbol->index];
    if (symbol->index == MAX_RULES)
        checker_report(checker, CODE_BEYOND_LIMIT, rule->span, "a game has at most %d rules", MAX_RULES);
    if (checker->game.turn_order != TURNS_ALTERNATE)
        checker_report(checker, CODE_NOT_CONCURRENT, rule->span,
                       "a game of concurrent turns has no `%s` rules", rule->is_step ? "step" : "move")
            ->help = "its units go by their `moves` lines, and `resolve` says what happens then";

    checker_enter(checker, ALLOW_RULE, "a rule");
    for (uint32_t i = 0; i < rule->parameter_count; i++) {
        const Node *node = symbol->declaration->items.items[i];
        Parameter *parameter = &rule->parameters[i];
        const Type *type = parameter->given.type;
        if (!type)
            parameter->domain = convert_to_domain(checker, check_expression(checker, node->domain), &type);
        parameter->local = bind_local(checker, node->name->text, node->name->span, type)->local;
    }
    rule->action = check_action(checker, symbol->declaration->body, true);
}

static bool choose_rule(Checker *checker, const Node *name, const Symbol *symbol, Chooser chooser) {
    const GeneralRule *rule = &checker->game.rules[symbol->index];
    Diagnostic *diagnostic = NULL;
    if (chooser == CHOOSER_CAN && given_count(rule))
        diagnostic =
            checker_report(checker, CODE_WRONG_RULE, name->span,
                           "`can` cannot try `%s`, since only `then` gives its parameters", rule->name);
    else if (chooser == CHOOSER_COMPULSORY && rule->is_step)
        diagnostic = checker_report(checker, CODE_WRONG_RULE, name->span,
                                    "`%s` is a step, which the turn already has to take", rule->name);
    if (diagnostic)
        diagnostic_relate(checker->diagnostics, diagnostic, rule->span, "it is declared here");
    return !diagnostic;
}

static void report_no_rule(Checker *checker, const Node *node, Chooser chooser) {
    static const char *const helps[] = {
        [CHOOSER_CAN] = "`can` takes the name of a rule, a label or a kind of piece, or `captures`",
        [CHOOSER_THEN] = "`then` takes the name of a `step`, a `move` or a label",
        [CHOOSER_COMPULSORY] = "`compulsory` takes the name of a `move` or a label, or `captures`",
    };
    Diagnostic *diagnostic =
        checker_report(checker, CODE_UNKNOWN_NAME, node->span, "%s is not the name of a rule",
                       checker_quote(checker, node->span));
    diagnostic->help = helps[chooser];
    if (checker->frame->scope != checker->scope) {
        diagnostic->help = "a library does not see the game's rules";
    } else if (node->kind == NODE_NAME) {
        Spelling spelling = {.written = node->text};
        scope_offer(&checker->rules, &spelling);
        for (uint32_t i = 0; chooser == CHOOSER_CAN && i < checker->game.kind_count; i++)
            spelling_offer(&spelling, checker->game.kinds[i].name);
        if (chooser != CHOOSER_THEN)
            spelling_offer(&spelling, "captures");
        checker_suggest(checker, diagnostic, node->span, spelling.best);
    }
}

bool check_choice(Checker *checker, const Node *node, Chooser chooser, Choice *choice) {
    const bool sees_game = node->kind == NODE_NAME && checker->frame->scope == checker->scope;
    Symbol *rule = sees_game ? name_table_find(&checker->rules.table, node->text) : NULL;
    if (rule) {
        rule->is_used |= chooser == CHOOSER_THEN;
        *choice = rule->tag == SYMBOL_RULE ? (Choice){.tag = CHOICE_RULE, .index = rule->index}
                                           : (Choice){.tag = CHOICE_LABEL, .label = node->text};
        return rule->tag == SYMBOL_LABEL || choose_rule(checker, node, rule, chooser);
    }
    const Symbol *kind = sees_game ? name_table_find(&checker->scope->table, node->text) : NULL;
    if (chooser == CHOOSER_CAN && kind && kind->declaration->kind == NODE_PIECE) {
        *choice = (Choice){.tag = CHOICE_KIND, .index = kind->index};
        return true;
    }
    *choice = (Choice){.tag = CHOICE_CAPTURES};
    if (chooser != CHOOSER_THEN && node_is_word(node, "captures"))
        return true;
    report_no_rule(checker, node, chooser);
    return false;
}

void convert_given_arguments(Checker *checker, const Node *then, Choice choice, Terms arguments) {
    if (choice.tag == CHOICE_LABEL) {
        if (check_argument_count(checker, then, 1, "give the point of the piece that goes on, such as `to`"))
            arguments.items[0] = convert_to(checker, arguments.items[0], TYPE_POINT);
        return;
    }
    const GeneralRule *rule = &checker->game.rules[choice.index];
    if (!check_argument_count(checker, then, given_count(rule),
                              "`then` gives the parameters `NAME: TYPE`; the player chooses those with `in`"))
        return;
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i] = convert(checker, arguments.items[i], rule->parameters[i].given.type);
}
