#include "compiler/check/goal.h"

#include "compiler/check/declaration.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"

enum { MAX_GOALS = 1 << RULE_BITS };

typedef enum { MARK_NEW, MARK_OPEN, MARK_DONE } Mark;

/* A goal on its way through the checker. */
typedef struct {
    const Node *node;
    const Scope *scope;
    Binding *parameters;
    Mark mark;
} Origin;

typedef struct {
    Checker *checker;
    Origin *origins; /* as the game's goals */
    uint32_t count;
} Goals;

static const char *const clause_words[CLAUSE_TOTAL + 1] = {"achieved", "failed", "needs", "tries", "matters"};

static int32_t find_goal(const Goals *goals, const char *name) {
    for (uint32_t i = 0; i < goals->count; i++)
        if (strcmp(goals->origins[i].node->name->text, name) == 0)
            return (int32_t)i;
    return NO_INDEX;
}

/* The game's own goals come last, and replace those of its libraries. */
static void gather(Goals *goals, const Scope *scope, Nodes declarations) {
    Checker *checker = goals->checker;
    for (uint32_t i = 0; i < declarations.count; i++) {
        const Node *node = declarations.items[i];
        if (node->kind != NODE_GOAL)
            continue;
        const int32_t first = find_goal(goals, node->name->text);
        if (goals->count == MAX_GOALS)
            checker_report(checker, CODE_BEYOND_LIMIT, node->span, "a game has at most %d goals", MAX_GOALS);
        if (first == NO_INDEX)
            ARENA_APPEND(checker->arena, goals->origins, goals->count,
                         (Origin){.node = node, .scope = scope});
        else if (scope == checker->scope && goals->origins[first].scope != scope)
            goals->origins[first] = (Origin){.node = node, .scope = scope};
        else
            checker_report_twice(checker, node->name->span, goals->origins[first].node->name->span,
                                 arena_format(checker->arena, "the goal `%s`", node->name->text));
    }
}

static void enter(Checker *checker, const Origin *origin) {
    checker_enter(checker, ALLOW_BETWEEN_TURNS, "a goal");
    checker->frame->scope = origin->scope;
    checker->frame->bindings = origin->parameters;
}

Parameter check_goal_parameter(Checker *checker, const Node *node, const char *owner) {
    const Type *type = NULL;
    Term *domain = convert_to_domain(checker, check_expression(checker, node->domain), &type);
    if (node->kind == NODE_GIVEN || !(type_is_scalar(type) || type->tag == TYPE_ERROR))
        checker_report(checker, CODE_WRONG_TYPE, node->span,
                       "%s's parameter is `NAME in DOMAIN`, for something that can be written in a call",
                       owner)
            ->help = "that is a point, a unit, a number, a kind, a side or a member of an enum";
    return (Parameter){.local = bind_local(checker, node->name->text, node->name->span, type)->local,
                       .domain = domain};
}

static void check_signature(Checker *checker, Origin *origin, GeneralRule *signature) {
    const Node *node = origin->node;
    *signature = (GeneralRule){.name = node->name->text,
                               .span = node->name->span,
                               .parameters = ARENA_ARRAY(checker->arena, Parameter, node->items.count),
                               .parameter_count = node->items.count};
    if (node->items.count > MAX_GOAL_PARAMETERS)
        checker_report(checker, CODE_BEYOND_LIMIT, signature->span, "a goal has at most %d parameters",
                       MAX_GOAL_PARAMETERS);
    check_distinct(checker, node->items);
    enter(checker, origin);
    for (uint32_t i = 0; i < node->items.count; i++)
        signature->parameters[i] = check_goal_parameter(checker, node->items.items[i], "a goal");
    origin->parameters = checker->frame->bindings;
}

/* A hint's sets are a list, though one may stand alone. */
static Term *check_tiers(Checker *checker, const Node *node) {
    Term *term = check_expression(checker, node);
    const Type *tiers = type_of_many(checker->arena, TYPE_LIST, type_plain(TYPE_SET));
    if (term->type->tag == TYPE_LIST)
        return convert(checker, term, tiers);
    return term_new(checker, TERM_LIST, node->span, tiers, convert_to(checker, term, TYPE_SET), NULL);
}

static Term *check_clause(Checker *checker, DeclaredGoal *goal, GoalClause clause, const Node *value) {
    if (clause <= CLAUSE_FAILED)
        return check_as(checker, value, TYPE_BOOL);
    if (clause == CLAUSE_MATTERS) {
        goal->zone = bind_local(checker, "zone", value->span, type_plain(TYPE_SET))->local;
    } else {
        Binding *order = bind_local(checker, "order", value->span, type_plain(TYPE_INT));
        goal->order = order->local = goal->order ? goal->order : order->local;
    }
    if (clause == CLAUSE_NEEDS)
        return check_as(checker, value, TYPE_INT);
    checker_need(checker, NEED_BOARD, value->span);
    return check_tiers(checker, value);
}

static void check_clauses(Checker *checker, const Origin *origin, DeclaredGoal *goal) {
    const Nodes clauses = origin->node->body->items;
    bool is_misspelt = false;
    check_distinct(checker, clauses);
    for (uint32_t i = 0; i < clauses.count; i++) {
        const int word = check_clause_name(checker, clauses.items[i], clause_words, "a goal");
        enter(checker, origin);
        is_misspelt |= word == NO_INDEX;
        if (word != NO_INDEX)
            goal->clauses[word] =
                check_clause(checker, goal, (GoalClause)word, clauses.items[i]->items.items[0]);
    }
    if (!goal->clauses[CLAUSE_ACHIEVED] && !is_misspelt && !node_is_word(origin->node->name, "win"))
        checker_report(checker, CODE_BAD_CLAUSE, goal->signature.span,
                       "this goal does not say when it is achieved")
            ->help = "add `achieved when CONDITION`";
}

static void check_win(Checker *checker, const Node *node, const DeclaredGoal *goal) {
    if (node_is_word(node->name, "win") &&
        (node->items.count || node->value || goal->clauses[CLAUSE_ACHIEVED] || goal->clauses[CLAUSE_FAILED]))
        checker_report(checker, CODE_BAD_CLAUSE, node->name->span, "the targets say what the goal `win` is")
            ->help = "give it no parameters, and only the hints `needs`, `tries` and `matters`";
}

int32_t check_goal_name(Checker *checker, const Node *name) {
    Spelling spelling = {.written = name->kind == NODE_NAME ? name->text : ""};
    for (uint32_t i = 0; i < checker->game.goal_count; i++) {
        if (node_is_word(name, checker->game.goals[i].signature.name))
            return (int32_t)i;
        spelling_offer(&spelling, checker->game.goals[i].signature.name);
    }
    Diagnostic *diagnostic = checker_report(checker, CODE_UNKNOWN_NAME, name->span, "%s is not a goal",
                                            checker_quote(checker, name->span));
    if (name->kind != NODE_NAME || !checker_suggest(checker, diagnostic, name->span, spelling.best))
        diagnostic->help = "declare one with `goal NAME { achieved when CONDITION }`, and name it here";
    return NO_INDEX;
}

int32_t check_goal_use(Checker *checker, const Node *call) {
    const int32_t index = check_goal_name(checker, call->kind == NODE_CALL ? call->left : call);
    if (index == NO_INDEX)
        return NO_INDEX;
    const GeneralRule *goal = &checker->game.goals[index].signature;
    if (call->items.count == goal->parameter_count)
        return index;
    checker_report(checker, CODE_WRONG_ARGUMENTS, call->span, "the goal `%s` takes %u argument%s", goal->name,
                   goal->parameter_count, goal->parameter_count == 1 ? "" : "s");
    return NO_INDEX;
}

GoalPart check_goal_call(Checker *checker, const Node *call) {
    const int32_t index = check_goal_use(checker, call);
    if (index == NO_INDEX)
        return (GoalPart){.step.operation = GOAL_NOT};
    const Parameter *parameters = checker->game.goals[index].signature.parameters;
    GoalPart part = {.step = {GOAL_PART, (uint32_t)index}};
    for (uint32_t i = 0; i < call->items.count; i++)
        terms_add(
            checker, &part.arguments,
            convert(checker, check_expression(checker, call->items.items[i]), parameters[i].local->type));
    return part;
}

static void check_combination(Checker *checker, const Node *node, DeclaredGoal *goal) {
    GoalPart part = {.step.operation = GOAL_NOT};
    if (node->operation == OPERATION_NOT) {
        check_combination(checker, node->value, goal);
    } else if (node->operation == OPERATION_AND || node->operation == OPERATION_OR) {
        check_combination(checker, node->left, goal);
        check_combination(checker, node->right, goal);
        part.step.operation = node->operation == OPERATION_AND ? GOAL_AND : GOAL_OR;
    } else {
        part = check_goal_call(checker, node);
    }
    ARENA_APPEND(checker->arena, goal->parts, goal->part_count, part);
}

static void check_circles(const Goals *goals, uint32_t index) {
    Origin *origin = &goals->origins[index];
    const DeclaredGoal *goal = &goals->checker->game.goals[index];
    if (origin->mark == MARK_OPEN)
        checker_report(goals->checker, CODE_USES_ITSELF, goal->signature.span,
                       "the goal `%s` is a part of itself", goal->signature.name);
    if (origin->mark != MARK_NEW)
        return;
    origin->mark = MARK_OPEN;
    for (uint32_t i = 0; i < goal->part_count; i++)
        if (goal->parts[i].step.operation == GOAL_PART)
            check_circles(goals, goal->parts[i].step.goal);
    origin->mark = MARK_DONE;
}

/* Others may name `win` although the file gives it no hints. */
static void add_win(Goals *goals) {
    Arena *arena = goals->checker->arena;
    Node *nodes = ARENA_ARRAY(arena, Node, 3);
    nodes[0] = (Node){.kind = NODE_GOAL, .name = &nodes[1], .body = &nodes[2]};
    nodes[1] = (Node){.kind = NODE_NAME, .text = "win", .span = goals->checker->game.span};
    if (find_goal(goals, "win") == NO_INDEX)
        ARENA_APPEND(arena, goals->origins, goals->count,
                     (Origin){.node = nodes, .scope = goals->checker->scope});
}

void check_goals(Checker *checker) {
    Goals goals = {.checker = checker};
    for (uint32_t i = 0; i < checker->scope->visible_count; i++)
        gather(&goals, checker->scope->visible[i], checker->scope->visible[i]->module->tree->items);
    gather(&goals, checker->scope, checker->declarations);
    add_win(&goals);
    checker->game.goals = ARENA_ARRAY(checker->arena, DeclaredGoal, goals.count);
    checker->game.goal_count = goals.count;
    for (uint32_t i = 0; i < goals.count; i++)
        check_signature(checker, &goals.origins[i], &checker->game.goals[i].signature);
    for (uint32_t i = 0; i < goals.count; i++) {
        const Origin *origin = &goals.origins[i];
        enter(checker, origin);
        if (origin->node->value)
            check_combination(checker, origin->node->value, &checker->game.goals[i]);
        else
            check_clauses(checker, origin, &checker->game.goals[i]);
        check_win(checker, origin->node, &checker->game.goals[i]);
    }
    for (uint32_t i = 0; i < goals.count; i++)
        check_circles(&goals, i);
    checker->frame->scope = checker->scope;
}
