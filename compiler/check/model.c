#include "compiler/check/model.h"

#include "compiler/check/declaration.h"
#include "compiler/check/expression.h"
#include "compiler/check/goal.h"
#include "compiler/check/scope.h"
#include "compiler/check/statement.h"

typedef enum {
    WORD_WHEN,
    WORD_TRY,
    WORD_BUDGET, /* a plan has only the clauses down to this */
    WORD_VALUE,
    WORD_RISK,
    WORD_ASSUME,
    WORD_INVERSE,
    WORD_SERVES,
    WORD_FEATURES,
} ClauseWord;

static const char *const model_words[] = {"when",   "try",     "budget", "value",    "risk",
                                          "assume", "inverse", "serves", "features", NULL};
static const char *const plan_words[] = {"when", "try", "budget", NULL};
static const char *const zone_words[INPUT_COUNT] = {"protected", "intercepted"};

static void add_to_prelude(Checker *checker, DeclaredModel *model, const Local *local, Term *term) {
    Block *prelude = &model->signature.action.prelude;
    Statement *statement = ARENA_NEW(checker->arena, Statement);
    *statement =
        (Statement){.tag = local ? STATEMENT_LET : STATEMENT_REQUIRE, .span = term->span, .local = local};
    terms_add(checker, &statement->operands, term);
    ARENA_APPEND(checker->arena, prelude->items, prelude->count, statement);
}

/* `s in components(SET, LINK)`: the argument is a group's first point, and `s` is the whole group. */
static void check_components(Checker *checker, const Node *node, DeclaredModel *model, Parameter *parameter) {
    const Span span = node->span;
    const Type *set = type_plain(TYPE_SET);
    const Type *relation = type_plain(TYPE_RELATION);
    const Type *point = type_plain(TYPE_POINT);
    const bool is_whole = check_argument_count(checker, node->domain, 2, "write `components(SET, RELATION)`");
    Node *const *arguments = node->domain->items.items;
    parameter->domain = is_whole ? check_as(checker, arguments[0], TYPE_SET) : term_failure(checker, span);
    Term *link = is_whole ? check_as(checker, arguments[1], TYPE_RELATION) : parameter->domain;
    parameter->local = bind_local(checker, node->name->text, node->name->span, point)->local;

    Term *seed = term_local(checker, span, parameter->local);
    Term *within = term_new(checker, TERM_TO_RELATION, span, relation, parameter->domain, NULL);
    Term *step = term_new(checker, TERM_SEQUENCE, span, relation, link, within);
    Term *group =
        term_new(checker, TERM_APPLY, span, set, term_new(checker, TERM_REPEAT, span, relation, step, NULL),
                 convert_to(checker, seed, TYPE_SET));
    const Local *whole = bind_local(checker, node->name->text, node->name->span, set)->local;
    Term *first = term_new(checker, TERM_FIRST, span, point, term_local(checker, span, whole), NULL);
    add_to_prelude(checker, model, whole, group);
    add_to_prelude(checker, model, NULL,
                   term_new(checker, TERM_EQUAL, span, type_plain(TYPE_BOOL), seed, first));
}

static void check_parameters(Checker *checker, const Node *node, DeclaredModel *model) {
    model->signature.parameters = ARENA_ARRAY(checker->arena, Parameter, node->items.count);
    model->signature.parameter_count = node->items.count;
    if (node->items.count > MAX_GOAL_PARAMETERS)
        checker_report(checker, CODE_BEYOND_LIMIT, node->name->span, "a model has at most %d parameters",
                       MAX_GOAL_PARAMETERS);
    check_distinct(checker, node->items);
    for (uint32_t i = 0; i < node->items.count; i++) {
        const Node *item = node->items.items[i];
        Parameter *parameter = &model->signature.parameters[i];
        if (item->domain->kind == NODE_CALL && node_is_word(item->domain->left, "components")) {
            check_components(checker, item, model, parameter);
            if (i + 1 < node->items.count)
                checker_report(checker, CODE_WRONG_TYPE, item->span,
                               "only a model's last parameter is a group")
                    ->help = "let this one range over points, and name its group in a `let`";
        } else {
            *parameter = check_goal_parameter(checker, item, "a model");
        }
    }
}

static void check_goal_arguments(Checker *checker, const Node *call, DeclaredModel *model) {
    model->goal = check_goal_call(checker, call);
    if (model->goal.step.operation == GOAL_PART)
        model->rule.goal = (int32_t)model->goal.step.goal;
}

/* A plan has its goal's parameters, under names of its own. */
static void check_plan_heading(Checker *checker, const Node *call, DeclaredModel *model) {
    const int32_t index = check_goal_use(checker, call);
    const GeneralRule *goal = index == NO_INDEX ? NULL : &checker->game.goals[index].signature;
    model->rule.goal = index;
    model->goal.step = (GoalStep){GOAL_PART, (uint32_t)index};
    for (uint32_t i = 0; i < call->items.count; i++) {
        const Node *name = call->items.items[i];
        if (name->kind != NODE_NAME) {
            checker_report(checker, CODE_WRONG_ARGUMENTS, name->span,
                           "a plan gives each argument of its goal a name")
                ->help = "test it with `when`";
        } else if (goal) {
            const Local *own = goal->parameters[i].local;
            add_to_prelude(checker, model, bind_local(checker, name->text, name->span, own->type)->local,
                           term_local(checker, name->span, own));
        } else {
            bind_local(checker, name->text, name->span, type_plain(TYPE_ERROR));
        }
    }
    model->signature.parameters = goal ? goal->parameters : NULL;
    model->signature.parameter_count = goal ? goal->parameter_count : 0;
}

static bool names_moves(const Checker *checker, const Node *name) {
    if (name->kind != NODE_NAME)
        return false;
    const Symbol *rule = name_table_find(&checker->rules.table, name->text);
    const Symbol *kind = name_table_find(&checker->scope->table, name->text);
    return rule ? rule->tag == SYMBOL_RULE : kind && kind->declaration->kind == NODE_PIECE;
}

/* `try SET`, `try RULE`, `try RULE(TO)` or `try RULE(FROM, TO)`. */
static TryClause check_attempt(Checker *checker, const Node *node) {
    const Node *name = node->kind == NODE_CALL ? node->left : node;
    if (!names_moves(checker, name) || find_local(checker, name->text))
        return (TryClause){.to = check_as(checker, node, TYPE_SET)};
    TryClause attempt = {.names_rule = true};
    const Nodes sets = node->items;
    check_choice(checker, name, CHOOSER_CAN, &attempt.choice);
    if (sets.count > 2)
        checker_report(checker, CODE_WRONG_ARGUMENTS, node->span, "`try` gives a rule one set, or two")
            ->help = "they are where its moves begin and where they end";
    if (sets.count == 2)
        attempt.from = check_as(checker, sets.items[0], TYPE_SET);
    if (sets.count)
        attempt.to = check_as(checker, sets.items[sets.count - 1], TYPE_SET);
    return attempt;
}

static void check_value(Checker *checker, const Node *node, DeclaredModel *model) {
    const Binding *change = bind_local(checker, "change", node->span, type_plain(TYPE_INT));
    model->change = change->local;
    model->value = check_as(checker, node, TYPE_INT);
    model->rule.uses_change = change->is_used;
    checker->frame->bindings = change->outer;
}

static void check_assumption(Checker *checker, const Node *clause, DeclaredModel *model) {
    Binding *outer = checker->frame->bindings;
    checker->frame->allowed = ALLOW_EFFECTS;
    check_statements(checker, clause->body->items, &model->signature.action.effects);
    checker->frame->allowed = ALLOW_READING;
    checker->frame->bindings = outer;
    model->rule.effect = arena_format(checker->arena, "    %s\n", checker_source(checker, clause->span));
}

static void check_item(Checker *checker, ClauseWord word, const Node *item, DeclaredModel *model) {
    switch (word) {
    case WORD_WHEN: add_to_prelude(checker, model, NULL, check_as(checker, item, TYPE_BOOL)); break;
    case WORD_TRY:
        ARENA_APPEND(checker->arena, model->attempts, model->attempt_count, check_attempt(checker, item));
        break;
    case WORD_BUDGET: model->effort = check_as(checker, item, TYPE_INT); break;
    case WORD_VALUE: check_value(checker, item, model); break;
    case WORD_RISK: model->risk = check_as(checker, item, TYPE_INT); break;
    case WORD_FEATURES:
        terms_add(checker, &model->features, check_as(checker, item, TYPE_INT));
        ARENA_APPEND(checker->arena, model->rule.features, model->rule.feature_count,
                     checker_source(checker, item->span));
        break;
    default: break;
    }
}

static bool may_repeat(int word) {
    return word == WORD_WHEN || word == WORD_TRY || word == WORD_FEATURES || word == WORD_SERVES;
}

/* Returns whether the rules that are learned from a pattern have this clause too. */
static bool is_inherited(const Node *clause) {
    return clause->kind == NODE_LET || node_is_word(clause->name, "when") ||
           node_is_word(clause->name, "try") || node_is_word(clause->name, "budget") ||
           node_is_word(clause->name, "serves");
}

static void check_clauses(Checker *checker, const Node *node, DeclaredModel *model) {
    const bool is_plan = node->kind == NODE_PLAN;
    Nodes singles = {0};
    for (uint32_t i = 0; i < node->body->items.count; i++) {
        Node *clause = node->body->items.items[i];
        if (is_inherited(clause))
            model->rule.conditions = arena_format(checker->arena, "%s    %s\n", model->rule.conditions,
                                                  checker_source(checker, clause->span));
        if (clause->kind == NODE_LET) {
            check_statements(checker, (Nodes){&clause, 1}, &model->signature.action.prelude);
            continue;
        }
        const int word =
            check_clause_name(checker, clause, is_plan ? plan_words : model_words, checker->frame->place);
        if (word == NO_INDEX)
            continue;
        if (!may_repeat(word))
            ARENA_APPEND(checker->arena, singles.items, singles.count, clause);
        if (!may_repeat(word) && clause->items.count > 1)
            checker_report(checker, CODE_BAD_CLAUSE, clause->items.items[1]->span, "`%s` takes one value",
                           clause->name->text);
        if (word == WORD_ASSUME)
            check_assumption(checker, clause, model);
        for (uint32_t j = 0; j < clause->items.count; j++)
            check_item(checker, (ClauseWord)word, clause->items.items[j], model);
    }
    check_distinct(checker, singles);
}

static bool term_uses(const Term *term, const Local *local) {
    for (uint32_t i = 0; i < term->operands.count; i++)
        if (term_uses(term->operands.items[i], local))
            return true;
    return term->tag == TERM_LOCAL && term->local == local;
}

static void check_zone_use(Checker *checker, const GeneralRule *signature, const Local *zone) {
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Term *domain = signature->parameters[i].domain;
        if (domain->type->tag != TYPE_SET && term_uses(domain, zone))
            checker_report(checker, CODE_NOT_ALLOWED_HERE, domain->span,
                           "only a set of points may depend on `%s` here", zone->name)
                ->help = "widen the domain, and test it with `when`";
    }
}

static void note_pattern(Checker *checker, const Node *node, DeclaredModel *model) {
    model->rule.role = ROLE_PATTERN;
    /* The heading is all between the name and the brace. */
    Span heading = {node->span.source, node->name->span.end, node->name->span.end};
    const char *text = heading.source->text;
    if (node->value) {
        heading.end = node->value->span.end;
    } else if (node->items.count) {
        heading.end = node->items.items[node->items.count - 1]->span.end;
        while (heading.end < node->span.end && text[heading.end++] != ')')
            if (text[heading.end - 1] == '#')
                heading.end += strcspn(text + heading.end, "\n");
    }
    model->rule.heading = checker_source(checker, heading);
}

DeclaredModel check_model(Checker *checker, const Node *node) {
    const bool is_plan = node->kind == NODE_PLAN;
    DeclaredModel model = {.signature = {.name = node->name->text, .span = node->name->span},
                           .rule = {.role = is_plan ? ROLE_PLAN : ROLE_MODEL,
                                    .goal = NO_INDEX,
                                    .inverse = NO_INDEX,
                                    .uses_change = true,
                                    .heading = "",
                                    .conditions = "",
                                    .effect = ""}};
    checker_enter(checker, ALLOW_READING, is_plan ? "a plan" : "a model");
    const Binding *zones[INPUT_COUNT];
    for (int i = 0; i < INPUT_COUNT; i++)
        zones[i] = name_table_find(&checker->scope->table, zone_words[i])
                       ? NULL
                       : bind_local(checker, zone_words[i], node->name->span, type_plain(TYPE_SET));
    if (is_plan)
        check_plan_heading(checker, node->value, &model);
    else
        check_parameters(checker, node, &model);
    if (!is_plan && node->value)
        check_goal_arguments(checker, node->value, &model);
    check_clauses(checker, node, &model);

    for (int i = 0; i < INPUT_COUNT; i++) {
        model.zones[i] = zones[i] && zones[i]->is_used ? zones[i]->local : NULL;
        model.rule.uses_zones |= model.zones[i] != NULL;
        if (model.zones[i])
            check_zone_use(checker, &model.signature, model.zones[i]);
    }
    model.rule.has_tries = model.attempt_count > 0;
    if (model.features.count)
        note_pattern(checker, node, &model);
    else
        model.rule.conditions = model.rule.effect = "";
    return model;
}
