/* Gathers the models and plans of a game and its libraries, and joins them to each other and to the goals. */
#include "compiler/check/declaration.h"
#include "compiler/check/expression.h"
#include "compiler/check/goal.h"
#include "compiler/check/goal_tree.h"
#include "compiler/check/model.h"
#include "compiler/check/patterns.h"
#include "compiler/check/scope.h"

enum { MAX_MODELS = 1 << RULE_BITS };

typedef struct {
    Nodes models, services;
    const Node *appraisal;
    uint32_t own_count; /* the game's own models come first, and hide those of its libraries */
    bool is_users;      /* some of it is not bundled */
} Gathering;

static int32_t find_model(Nodes models, NodeKind kind, const Node *name) {
    for (uint32_t i = 0; i < models.count; i++)
        if (models.items[i]->kind == kind && node_is_word(name, models.items[i]->name->text))
            return (int32_t)i;
    return NO_INDEX;
}

static void gather_model(Checker *checker, Gathering *all, Node *node) {
    const int32_t first = find_model(all->models, node->kind, node->name);
    if (all->models.count == MAX_MODELS)
        checker_report(checker, CODE_BEYOND_LIMIT, node->span, "a game has at most %d models and plans",
                       MAX_MODELS);
    if (first == NO_INDEX)
        ARENA_APPEND(checker->arena, all->models.items, all->models.count, node);
    else if ((uint32_t)first >= all->own_count)
        checker_report_twice(checker, node->name->span, all->models.items[first]->name->span,
                             arena_format(checker->arena, "`%s`", node->name->text));
}

static void gather(Checker *checker, Gathering *all, Nodes declarations) {
    const Node *appraisal = NULL;
    for (uint32_t i = 0; i < declarations.count; i++) {
        Node *node = declarations.items[i];
        if (node->kind == NODE_MODEL || node->kind == NODE_PLAN)
            gather_model(checker, all, node);
        else if (node->kind == NODE_SERVES)
            ARENA_APPEND(checker->arena, all->services.items, all->services.count, node);
        else if (node->kind == NODE_APPRAISAL && appraisal)
            checker_report_twice(checker, node->span, appraisal->span, "`evaluate ... for models`");
        else if (node->kind == NODE_APPRAISAL)
            appraisal = node;
        else
            continue;
        all->is_users |= !node->span.source->find_bundled;
    }
    if (!all->appraisal)
        all->appraisal = appraisal;
}

static void check_appraisal(Checker *checker, const Node *node) {
    if (!node_is_word(node->right, "models"))
        checker_report(checker, CODE_BAD_CLAUSE, node->right->span, "an evaluation can only be `for models`")
            ->help = "it serves both sides, with `me` the one that it is asked about";
    checker_enter(checker, ALLOW_BETWEEN_TURNS, "`evaluate`");
    checker->game.strategy.evaluation = check_as(checker, node->value, TYPE_INT);
}

static void check_inverse(Checker *checker, Nodes nodes, DeclaredModel *model, const Node *name) {
    model->rule.inverse = find_model(nodes, NODE_MODEL, name);
    if (model->rule.inverse == NO_INDEX)
        checker_report(checker, CODE_UNKNOWN_NAME, name->span, "%s is not a model",
                       checker_quote(checker, name->span))
            ->help =
            "name the model that the other side loses, on the same arguments, once this one is achieved";
    else if (nodes.items[model->rule.inverse]->items.count != model->signature.parameter_count)
        checker_report(checker, CODE_WRONG_ARGUMENTS, name->span,
                       "an inverse has as many parameters as its model");
}

static uint32_t concept_of_goal(Checker *checker, int32_t goal) {
    return goal_tree_concept(checker, CONCEPT_GOAL, checker->game.goals[goal].signature.name);
}

static void join_model(Checker *checker, Nodes nodes, uint32_t index) {
    DeclaredModel *model = &checker->game.strategy.models[index];
    const ConceptSort sort = model->rule.role == ROLE_PLAN ? CONCEPT_PLAN : CONCEPT_MODEL;
    const uint32_t concept = goal_tree_concept(checker, sort, model->signature.name);
    if (model->rule.goal != NO_INDEX)
        goal_tree_link(checker,
                       (ConceptLink){.from = concept_of_goal(checker, model->rule.goal), .to = concept});
    const Nodes clauses = nodes.items[index]->body->items;
    for (uint32_t i = 0; sort == CONCEPT_MODEL && i < clauses.count; i++) {
        const Node *clause = clauses.items[i];
        for (uint32_t j = 0; j < clause->items.count; j++) {
            if (node_is_word(clause->name, "inverse"))
                check_inverse(checker, nodes, model, clause->items.items[j]);
            else if (node_is_word(clause->name, "serves"))
                goal_tree_serve(checker, concept, clause->items.items[j]);
        }
    }
}

static void check_service(Checker *checker, const Node *node) {
    const int32_t goal = check_goal_name(checker, node->left);
    if (node->items.count)
        checker_report(checker, CODE_WRONG_ARGUMENTS, node->items.items[0]->span,
                       "this does not declare the goal")
            ->help = "declare it by itself, and then write `goal NAME serves NODE`";
    else if (goal != NO_INDEX)
        goal_tree_serve(checker, concept_of_goal(checker, goal), node->value);
}

void check_strategy(Checker *checker) {
    Gathering all = {0};
    gather(checker, &all, checker->declarations);
    all.own_count = all.models.count;
    for (uint32_t i = 0; i < checker->scope->visible_count; i++)
        gather(checker, &all, checker->scope->visible[i]->module->tree->items);
    if (!all.is_users && !checker->request.has_strategy)
        return;

    DeclaredStrategy *strategy = &checker->game.strategy;
    if (checker->request.is_learning && !checker->diagnostics->error_count)
        gather(checker, &all, usual_patterns(checker, all.models));
    if (all.appraisal)
        check_appraisal(checker, all.appraisal);
    for (uint32_t i = 0; i < all.models.count; i++)
        ARENA_APPEND(checker->arena, strategy->models, strategy->model_count,
                     check_model(checker, all.models.items[i]));
    if (checker->diagnostics->error_count)
        return;
    goal_tree_derive(checker);
    for (uint32_t i = 0; i < checker->game.goal_count; i++)
        concept_of_goal(checker, (int32_t)i);
    for (uint32_t i = 0; i < all.services.count; i++)
        check_service(checker, all.services.items[i]);
    for (uint32_t i = 0; i < all.models.count; i++)
        join_model(checker, all.models, i);
    goal_tree_finish(checker);
}
