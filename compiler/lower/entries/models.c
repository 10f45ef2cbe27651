#include "compiler/lower/entries/models.h"

#include "compiler/lower/domain.h"
#include "compiler/lower/effects.h"
#include "compiler/lower/entries/goals.h"
#include "compiler/lower/entries/reach.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/routine.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/statement.h"
#include "compiler/lower/turn.h"

enum { HIGHEST_RISK = 10 };

/* The zones are not known while arguments are given their bits, so a point may then be any. */
static GeneralRule surveyed_signature(Lowering *lowering, const DeclaredModel *model) {
    GeneralRule signature = model->signature;
    signature.action = (Action){0};
    if (!model->rule.uses_zones || model->rule.role == ROLE_PLAN || !signature.parameter_count)
        return signature;
    signature.parameters =
        arena_copy(lowering->arena, signature.parameters, signature.parameter_count, sizeof(Parameter));
    for (uint32_t i = 0; i < signature.parameter_count; i++) {
        const Term *domain = signature.parameters[i].domain;
        const Term anywhere = {.tag = TERM_POINTS, .span = domain->span, .type = domain->type};
        if (domain->type->tag == TYPE_SET)
            signature.parameters[i].domain = arena_copy(lowering->arena, &anywhere, 1, sizeof anywhere);
    }
    return signature;
}

static void describe_models(Lowering *lowering) {
    Program *program = lowering->program;
    const DeclaredStrategy *strategy = &lowering->game->strategy;
    program->model_count = strategy->model_count;
    program->models = ARENA_ARRAY(&program->arena, ModelRule, program->model_count);
    for (uint32_t i = 0; i < program->model_count; i++) {
        const ModelRule *checked = &strategy->models[i].rule;
        ModelRule *rule = &program->models[i];
        *rule = *checked;
        rule->heading = keep_text(lowering, checked->heading);
        rule->conditions = keep_text(lowering, checked->conditions);
        rule->effect = keep_text(lowering, checked->effect);
        rule->features = ARENA_ARRAY(&program->arena, const char *, rule->feature_count);
        for (uint32_t j = 0; j < rule->feature_count; j++)
            rule->features[j] = keep_text(lowering, checked->features[j]);
        const GeneralRule signature = surveyed_signature(lowering, &strategy->models[i]);
        encode_signature(lowering, &signature, &rule->signature);
    }
}

static void describe_tree(Lowering *lowering) {
    Program *program = lowering->program;
    const DeclaredStrategy *strategy = &lowering->game->strategy;
    program->concept_count = strategy->concept_count;
    program->concepts = ARENA_ARRAY(&program->arena, Concept, program->concept_count);
    for (uint32_t i = 0; i < program->concept_count; i++)
        program->concepts[i] =
            (Concept){keep_text(lowering, strategy->concepts[i].name), strategy->concepts[i].sort};
    program->link_count = strategy->link_count;
    program->links = ARENA_ARRAY(&program->arena, ConceptLink, program->link_count);
    for (uint32_t i = 0; i < program->link_count; i++)
        program->links[i] = strategy->links[i];
}

static uint32_t index_of(const Lowering *lowering, const DeclaredModel *model) {
    return (uint32_t)(model - lowering->game->strategy.models);
}

static const RuleParameter *encoding_of(const Lowering *lowering, const DeclaredModel *model,
                                        uint32_t parameter) {
    return &lowering->program->models[index_of(lowering, model)].signature.parameters[parameter];
}

static void bind_zones(Lowering *lowering, const DeclaredModel *model) {
    for (int i = 0; i < INPUT_COUNT; i++)
        if (model->zones[i])
            bind_value(lowering, model->zones[i], set_value(input_set(lowering->code, i)));
}

static void emit_number(Builder *code, Int number) {
    emit(code, OP_EMIT, number.operand, 0, 0);
}

static void emit_points(Lowering *lowering, const Term *points) {
    Builder *code = lowering->code;
    if (points)
        emit(code, OP_EMIT_GROUP, lower_set(lowering, points).operand, constant(code, 0).operand,
             constant(code, 1).operand);
    else
        emit_number(code, constant(code, ANY_POINT));
    emit_number(code, constant(code, NO_MOVE));
}

static bool is_named_by(const Lowering *lowering, const MoveRule *rule, Choice choice) {
    if (choice.tag == CHOICE_KIND)
        return !rule->general && rule->kind == choice.index;
    return rule->general == &lowering->game->rules[choice.index];
}

static void emit_attempt(Lowering *lowering, const TryClause *attempt, int64_t rule) {
    emit_number(lowering->code, constant(lowering->code, rule));
    emit_points(lowering, attempt->from);
    emit_points(lowering, attempt->to);
}

static void emit_attempts(Lowering *lowering, const DeclaredModel *model) {
    for (uint32_t i = 0; i < model->attempt_count; i++) {
        const TryClause *attempt = &model->attempts[i];
        if (!attempt->names_rule)
            emit_attempt(lowering, attempt, NO_INDEX);
        for (uint32_t rule = 0; attempt->names_rule && rule < lowering->rule_count; rule++)
            if (is_named_by(lowering, &lowering->rules[rule], attempt->choice))
                emit_attempt(lowering, attempt, rule);
    }
}

static Int lower_value(Lowering *lowering, const DeclaredModel *model) {
    Builder *code = lowering->code;
    const Bounds raised = {0, 2 * (int64_t)LARGEST_CHANGE};
    const Int number = arithmetic(code, OP_DIVIDE, argument(1), constant(code, QUERY_TOTAL));
    const Int capped = arithmetic(code, OP_MINIMUM, number, constant(code, raised.high));
    const Int change =
        plus_number(code, arithmetic(code, OP_MAXIMUM, capped, constant(code, 0)), -LARGEST_CHANGE);
    if (!model->value)
        return change;
    bind_value(lowering, model->change, scalar_value(change));
    return lower_scalar(lowering, model->value);
}

static Int lower_risk(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    const Int risk = lower_scalar(lowering, term);
    fault_unless(lowering, is_between(code, risk, constant(code, 0), constant(code, HIGHEST_RISK)), risk,
                 term->span, "a risk cannot be {}: its range is 0..10");
    return risk;
}

static Int lower_answer(Lowering *lowering, const DeclaredModel *model, int question) {
    Builder *code = lowering->code;
    const Int nothing = constant(code, 0);
    switch (question) {
    case QUERY_MATCHES: return constant(code, 1);
    case QUERY_VALUE: return lower_value(lowering, model);
    case QUERY_RISK: return model->risk ? lower_risk(lowering, model->risk) : nothing;
    case QUERY_EFFORT: return model->effort ? lower_scalar(lowering, model->effort) : nothing;
    case QUERY_GOAL:
        return model->rule.goal == NO_INDEX ? constant(code, NO_MOVE)
                                            : instance_of_part(lowering, &model->goal);
    case QUERY_TRIES: emit_attempts(lowering, model); return nothing;
    case QUERY_FEATURES:
        for (uint32_t i = 0; i < model->features.count; i++)
            emit_number(code, lower_scalar(lowering, model->features.items[i]));
        return nothing;
    default:
        lower_block(lowering, model->signature.action.effects);
        clear_turn_record(lowering);
        return nothing;
    }
}

/* One function for each model and owner answers every question, so that each clause is written once. */
static Int write_answers(Lowering *lowering, const void *subject) {
    Builder *code = lowering->code;
    const DeclaredModel *model = subject;
    const uint32_t depth = block_depth(code);
    bind_zones(lowering, model);
    for (uint32_t i = 0; i < model->signature.parameter_count; i++) {
        const Parameter *parameter = &model->signature.parameters[i];
        bind_value(lowering, parameter->local,
                   scalar_value(unpacked_argument(lowering, encoding_of(lowering, model, i), argument(0))));
        if (model->rule.role != ROLE_PLAN)
            begin_if(code, is_member(lowering, parameter));
    }
    const Block prelude = model->signature.action.prelude;
    for (uint32_t i = 0; i < prelude.count; i++)
        test_prelude_statement(lowering, prelude.items[i]);
    const Int asked = arithmetic(code, OP_REMAINDER, argument(1), constant(code, QUERY_TOTAL));
    for (int question = 0; question < QUERY_TOTAL; question++) {
        begin_if(code, equals_number(code, asked, question));
        emit_return(code, lower_answer(lowering, model, question));
        end_block(code);
    }
    end_blocks_to(code, depth);
    return constant(code, 0);
}

static Int call_answers(Lowering *lowering, const DeclaredModel *model, Int instance, Int question,
                        StateEffect effect) {
    const char *sort = model->rule.role == ROLE_PLAN ? "plan" : "model";
    const Request request = {.name = arena_format(lowering->arena, "%s.%s", sort, model->signature.name),
                             .side = lowering->view.me,
                             .write = write_answers,
                             .subject = model};
    return emit_call(lowering->code, routine_index(lowering, &request), instance, question, effect);
}

static void write_matches(Lowering *lowering, const DeclaredModel *model, uint32_t level, Int instance);

static void write_member(Lowering *lowering, const DeclaredModel *model, uint32_t level, Int instance,
                         Int member) {
    bind_value(lowering, model->signature.parameters[level].local, scalar_value(member));
    const Int packed = packed_argument(lowering, encoding_of(lowering, model, level), member);
    write_matches(lowering, model, level + 1, plus(lowering->code, instance, packed));
}

static void write_matches(Lowering *lowering, const DeclaredModel *model, uint32_t level, Int instance) {
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    if (level == model->signature.parameter_count) {
        begin_if(code, call_answers(lowering, model, instance, constant(code, QUERY_MATCHES), KEEPS_STATE));
        emit_number(code, instance);
        end_block(code);
        return;
    }
    Value domain = lower_term(lowering, model->signature.parameters[level].domain);
    Value member;
    Int exists;
    while (domain.tag == VALUE_LIST && take_member(lowering, &domain, &member, &exists)) {
        begin_if(code, exists);
        write_member(lowering, model, level, instance, member.scalar);
        end_block(code);
    }
    if (!is_exhausted_domain(lowering, domain) && !lowering->is_exhausted)
        write_member(lowering, model, level, instance, begin_loop(lowering, domain, KEEPS_STATE));
    end_blocks_to(code, depth);
}

static Int number_asked(Builder *code) {
    return arithmetic(code, OP_SHIFT_RIGHT, argument(1), constant(code, 1));
}

static Int write_match(Lowering *lowering) {
    Builder *code = lowering->code;
    const DeclaredStrategy *strategy = &lowering->game->strategy;
    for (ModelRole role = ROLE_MODEL; role < ROLE_PLAN; role++) {
        begin_if(code, equals_number(code, number_asked(code), role));
        for (uint32_t i = 0; i < strategy->model_count; i++) {
            if (strategy->models[i].rule.role != role)
                continue;
            bind_zones(lowering, &strategy->models[i]);
            write_matches(lowering, &strategy->models[i], 0, constant(code, i));
        }
        end_block(code);
    }
    return constant(code, 0);
}

static Int write_ask(Lowering *lowering) {
    Builder *code = lowering->code;
    const DeclaredStrategy *strategy = &lowering->game->strategy;
    const Int rule = rule_of_move(lowering, argument(0));
    for (uint32_t i = 0; i < strategy->model_count; i++) {
        begin_if(code, equals_number(code, rule, i));
        emit_return(code, call_answers(lowering, &strategy->models[i], argument(0), number_asked(code),
                                       CHANGES_STATE));
        end_block(code);
    }
    return constant(code, 0);
}

static Int write_appraisal(Lowering *lowering) {
    const TypedGame *game = lowering->game;
    const Term *evaluation = game->strategy.evaluation ? game->strategy.evaluation : game->evaluation;
    return evaluation ? lower_scalar(lowering, evaluation) : constant(lowering->code, 0);
}

typedef struct {
    const char *name;
    Int (*write)(Lowering *lowering);
    Entry entry;
} ModelEntry;

static Int write_for_owners(Lowering *lowering, const void *subject) {
    Builder *code = lowering->code;
    const ModelEntry *entry = subject;
    for (int owner = 0; lowering->program->model_count && owner < SIDE_COUNT; owner++) {
        begin_if(code, equals_number(code, arithmetic(code, OP_AND, argument(1), constant(code, 1)), owner));
        lowering->view = view_of_side(lowering, owner);
        emit_return(code, entry->write(lowering));
        end_block(code);
    }
    return constant(code, 0);
}

void write_strategy(Lowering *lowering) {
    static const ModelEntry entries[] = {
        {"model_ask", write_ask, ENTRY_MODEL_ASK},
        {"model_match", write_match, ENTRY_MODEL_MATCH},
        {"model_evaluate", write_appraisal, ENTRY_MODEL_EVALUATE},
    };
    describe_models(lowering);
    describe_tree(lowering);
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        const Request request = {
            .name = entries[i].name, .side = NO_INDEX, .write = write_for_owners, .subject = &entries[i]};
        lowering->program->entries[entries[i].entry] = routine_index(lowering, &request);
    }
}
