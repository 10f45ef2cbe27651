#include "compiler/lower/entries/goals.h"

#include "compiler/lower/effects.h"
#include "compiler/lower/entries/reach.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/generate.h"
#include "compiler/lower/judge.h"
#include "compiler/lower/routine.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/turn.h"

enum { HIGHEST_NUMBER = 1 << 20 };

/* Writes one goal's part of an entry, with its arguments bound and `me` its owner. */
typedef void GoalWriter(Lowering *lowering, const DeclaredGoal *goal, Int number);

void describe_goals(Lowering *lowering) {
    Program *program = lowering->program;
    program->goal_count = lowering->game->goal_count;
    program->goals = ARENA_ARRAY(&program->arena, GoalRule, program->goal_count);
    for (uint32_t i = 0; i < program->goal_count; i++) {
        const DeclaredGoal *goal = &lowering->game->goals[i];
        GoalRule *rule = &program->goals[i];
        *rule = (GoalRule){.has_needs = goal->clauses[CLAUSE_NEEDS] != NULL,
                           .has_tries = goal->clauses[CLAUSE_TRIES] != NULL,
                           .has_matters = goal->clauses[CLAUSE_MATTERS] != NULL,
                           .step_count = goal->part_count,
                           .steps = ARENA_ARRAY(&program->arena, GoalStep, goal->part_count)};
        encode_signature(lowering, &goal->signature, &rule->signature);
        for (uint32_t j = 0; j < goal->part_count; j++)
            rule->steps[j] = goal->parts[j].step;
        for (uint32_t j = 0; j < goal->signature.parameter_count; j++)
            rule->unit_parameters |= (uint64_t)(goal->signature.parameters[j].local->type->tag == TYPE_UNIT)
                                     << j;
    }
}

/* A second generator is worth its code only where each move is tested alone, as a placement may be. */
static bool gains_from_focus(const Lowering *lowering) {
    bool has_placement = false;
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        if (!rule->general)
            return false;
        has_placement |=
            rule->encoding->parameter_count == 1 && rule->encoding->parameters->domain.type == DOMAIN_POINT;
    }
    return has_placement;
}

Int write_moves_at(Lowering *lowering) {
    Builder *code = lowering->code;
    if (!gains_from_focus(lowering))
        return call_generator(lowering, SINK_LIST, LEGALITY_LEGAL, constant(code, 0));
    const Set focus = input_set(code, INPUT_POINTS);
    lowering->view.focus = arena_copy(lowering->arena, &focus, 1, sizeof focus);
    return generate_moves(lowering, SINK_LIST, weakest_legality(lowering, LEGALITY_LEGAL), constant(code, 0));
}

Int write_pass(Lowering *lowering) {
    Builder *code = lowering->code;
    if (lowering->program->turn_order == TURNS_TOGETHER)
        return constant(code, 0);
    pass_turn(lowering);
    if (lowering->game->forbids.count)
        return_if(code, is_turn_forbidden(lowering, false), constant(code, 0));
    settle(lowering, lowering->view.mover);
    clear_turn_record(lowering);
    return constant(code, 1);
}

static const Rule *encoding_of(const Lowering *lowering, const DeclaredGoal *goal) {
    return &lowering->program->goals[goal - lowering->game->goals].signature;
}

static void write_for_owner(Lowering *lowering, const DeclaredGoal *goal, GoalWriter *write, int owner) {
    Builder *code = lowering->code;
    const View outer = lowering->view;
    lowering->view.me = owner;
    for (uint32_t i = 0; i < goal->signature.parameter_count; i++)
        bind_value(lowering, goal->signature.parameters[i].local,
                   scalar_value(unpacked_argument(lowering, &encoding_of(lowering, goal)->parameters[i],
                                                  argument(0))));
    const Int number = arithmetic(code, OP_SHIFT_RIGHT, argument(1), constant(code, 1));
    write(lowering, goal,
          with_bounds(code, arithmetic(code, OP_AND, number, constant(code, HIGHEST_NUMBER - 1)),
                      (Bounds){0, HIGHEST_NUMBER - 1}));
    lowering->view = outer;
}

static void write_goal(Lowering *lowering, const DeclaredGoal *goal, GoalWriter *write) {
    Builder *code = lowering->code;
    begin_if(code, equals_number(code, rule_of_move(lowering, argument(0)), goal - lowering->game->goals));
    begin_if(code, arithmetic(code, OP_AND, argument(1), constant(code, 1)));
    write_for_owner(lowering, goal, write, 1);
    begin_else(code);
    write_for_owner(lowering, goal, write, 0);
    end_block(code);
    end_block(code);
}

static Int write_goals_with(Lowering *lowering, GoalClause clause, GoalWriter *write) {
    for (uint32_t i = 0; i < lowering->game->goal_count; i++)
        if (lowering->game->goals[i].clauses[clause])
            write_goal(lowering, &lowering->game->goals[i], write);
    return constant(lowering->code, 0);
}

static void write_needs(Lowering *lowering, const DeclaredGoal *goal, Int number) {
    Builder *code = lowering->code;
    lowering->view.mover = lowering->view.me;
    bind_value(lowering, goal->order, scalar_value(plus_number(code, number, -1)));
    emit_return(code, arithmetic(code, OP_MAXIMUM, lower_scalar(lowering, goal->clauses[CLAUSE_NEEDS]),
                                 constant(code, 0)));
}

static Int write_all_needs(Lowering *lowering, const void *subject) {
    (void)subject;
    return write_goals_with(lowering, CLAUSE_NEEDS, write_needs);
}

static void write_conditions(Lowering *lowering, const DeclaredGoal *goal, Int number) {
    (void)number;
    Builder *code = lowering->code;
    return_if(code, lower_scalar(lowering, goal->clauses[CLAUSE_ACHIEVED]), constant(code, TESTED_ACHIEVED));
    if (goal->clauses[CLAUSE_FAILED])
        return_if(code, lower_scalar(lowering, goal->clauses[CLAUSE_FAILED]), constant(code, TESTED_FAILED));
}

/* `needs` does not see who is to move, so one function serves both movers. */
Int write_goal_test(Lowering *lowering) {
    Builder *code = lowering->code;
    write_goals_with(lowering, CLAUSE_ACHIEVED, write_conditions);
    return_if(code, less(code, argument(1), constant(code, SIDE_COUNT)), constant(code, 0));
    const Request request = {.name = "goal_needs", .side = NO_INDEX, .write = write_all_needs};
    return emit_call(code, routine_index(lowering, &request), argument(0), argument(1), KEEPS_STATE);
}

static void emit_tiers(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    const Value tiers = lower_term(lowering, term);
    for (uint32_t i = 0; i < tiers.list.count; i++)
        emit(code, OP_EMIT_GROUP, tiers.list.members[i].set.operand,
             constant(code, i < MAX_TIERS ? i : MAX_TIERS - 1).operand, constant(code, MAX_TIERS).operand);
}

static void write_tries(Lowering *lowering, const DeclaredGoal *goal, Int number) {
    lowering->view.mover = lowering->view.me;
    bind_value(lowering, goal->order, scalar_value(number));
    emit_tiers(lowering, goal->clauses[CLAUSE_TRIES]);
}

Int write_goal_tries(Lowering *lowering) {
    return write_goals_with(lowering, CLAUSE_TRIES, write_tries);
}

static void write_matters(Lowering *lowering, const DeclaredGoal *goal, Int number) {
    (void)number;
    lowering->view.mover = other_side(lowering->view.me);
    bind_value(lowering, goal->zone, set_value(input_set(lowering->code, INPUT_POINTS)));
    emit_tiers(lowering, goal->clauses[CLAUSE_MATTERS]);
}

Int write_goal_matters(Lowering *lowering) {
    return write_goals_with(lowering, CLAUSE_MATTERS, write_matters);
}

Int is_member(Lowering *lowering, const Parameter *parameter) {
    const Value value = bound_value(lowering, parameter->local);
    return is_in_domain(lowering, value, lower_term(lowering, parameter->domain));
}

Int instance_of_part(Lowering *lowering, const GoalPart *part) {
    Builder *code = lowering->code;
    const Rule *encoding = &lowering->program->goals[part->step.goal].signature;
    Int instance = constant(code, part->step.goal);
    Int fits = constant(code, 1);
    for (uint32_t i = 0; i < part->arguments.count; i++) {
        const RuleParameter *parameter = &encoding->parameters[i];
        const Int value = lower_scalar(lowering, part->arguments.items[i]);
        fits = both(code, fits,
                    is_between(code, value, constant(code, parameter->domain.low),
                               constant(code, parameter->domain.high)));
        instance = plus(code, instance, packed_argument(lowering, parameter, value));
    }
    return choose(code, fits, instance, constant(code, NO_MOVE));
}

static void begin_question(Lowering *lowering, Int number, int question, uint32_t index) {
    begin_if(lowering->code, equals_number(lowering->code, number, question + (int64_t)BIND_TOTAL * index));
}

static void write_binding(Lowering *lowering, const DeclaredGoal *goal, Int number) {
    Builder *code = lowering->code;
    for (uint32_t i = 0; i < goal->signature.parameter_count; i++) {
        const Parameter *parameter = &goal->signature.parameters[i];
        begin_question(lowering, number, BIND_FITS, i);
        emit_return(code, is_member(lowering, parameter));
        end_block(code);
        if (parameter->local->type->tag != TYPE_UNIT)
            continue;
        begin_question(lowering, number, BIND_PLACE, i);
        emit_return(code, unit_point(lowering, bound_value(lowering, parameter->local).scalar));
        end_block(code);
    }
    for (uint32_t i = 0; i < goal->part_count; i++) {
        if (goal->parts[i].step.operation != GOAL_PART)
            continue;
        begin_question(lowering, number, BIND_PART, i);
        emit_return(code, instance_of_part(lowering, &goal->parts[i]));
        end_block(code);
    }
}

Int write_goal_bind(Lowering *lowering) {
    for (uint32_t i = 0; i < lowering->game->goal_count; i++) {
        const DeclaredGoal *goal = &lowering->game->goals[i];
        if (goal->signature.parameter_count || goal->part_count)
            write_goal(lowering, goal, write_binding);
    }
    return constant(lowering->code, 0);
}
