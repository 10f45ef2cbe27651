/* Goals: their parameters, their clauses, and the goals that combine others. */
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
    checker_enter(checker, ALLOW_READING, "a goal");
    checker->frame->scope = origin->scope;
    checker->frame->bindings = origin->parameters;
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
    for (uint32_t i = 0; i < node->items.count; i++) {
        const Node *item = node->items.items[i];
        const Type *type = NULL;
        Parameter *parameter = &signature->parameters[i];
        parameter->domain = convert_to_domain(checker, check_expression(checker, item->domain), &type);
        parameter->local = bind_local(checker, item->name->text, item->name->span, type)->local;
        if (item->kind == NODE_GIVEN || type->tag > TYPE_UNIT)
            checker_report(
                checker, CODE_WRONG_TYPE, item->span,
                "a goal's parameter is `NAME in DOMAIN`, for something that can be written in a call")
                ->help = "that is a point, a unit, a number, a kind, a side or a member of an enum";
    }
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

static void report_no_goal(const Goals *goals, const Node *name) {
    Spelling spelling = {.written = name->kind == NODE_NAME ? name->text : ""};
    for (uint32_t i = 0; i < goals->count; i++)
        spelling_offer(&spelling, goals->origins[i].node->name->text);
    Diagnostic *diagnostic = checker_report(goals->checker, CODE_UNKNOWN_NAME, name->span, "%s is not a goal",
                                            checker_quote(goals->checker, name->span));
    if (name->kind != NODE_NAME || !checker_suggest(goals->checker, diagnostic, name->span, spelling.best))
        diagnostic->help =
            "goals combine with `and`, `or` and `not`; for a condition, write `{ achieved when ... }`";
}

static GoalPart check_part(const Goals *goals, const Node *node) {
    Checker *checker = goals->checker;
    const Node *name = node->kind == NODE_CALL ? node->left : node;
    const int32_t index = name->kind == NODE_NAME ? find_goal(goals, name->text) : NO_INDEX;
    if (index == NO_INDEX) {
        report_no_goal(goals, name);
        return (GoalPart){.step.operation = GOAL_NOT};
    }
    const GeneralRule *signature = &checker->game.goals[index].signature;
    GoalPart part = {.step = {GOAL_PART, (uint32_t)index}};
    if (node->items.count != signature->parameter_count) {
        checker_report(checker, CODE_WRONG_ARGUMENTS, node->span, "the goal `%s` takes %u argument%s",
                       signature->name, signature->parameter_count,
                       signature->parameter_count == 1 ? "" : "s");
        return part;
    }
    for (uint32_t i = 0; i < node->items.count; i++)
        terms_add(checker, &part.arguments,
                  convert(checker, check_expression(checker, node->items.items[i]),
                          signature->parameters[i].local->type));
    return part;
}

static void check_combination(const Goals *goals, const Node *node, DeclaredGoal *goal) {
    GoalPart part = {.step.operation = GOAL_NOT};
    if (node->operation == OPERATION_NOT) {
        check_combination(goals, node->value, goal);
    } else if (node->operation == OPERATION_AND || node->operation == OPERATION_OR) {
        check_combination(goals, node->left, goal);
        check_combination(goals, node->right, goal);
        part.step.operation = node->operation == OPERATION_AND ? GOAL_AND : GOAL_OR;
    } else {
        part = check_part(goals, node);
    }
    ARENA_APPEND(goals->checker->arena, goal->parts, goal->part_count, part);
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
            check_combination(&goals, origin->node->value, &checker->game.goals[i]);
        else
            check_clauses(checker, origin, &checker->game.goals[i]);
        check_win(checker, origin->node, &checker->game.goals[i]);
    }
    for (uint32_t i = 0; i < goals.count; i++)
        check_circles(&goals, i);
    checker->frame->scope = checker->scope;
}
