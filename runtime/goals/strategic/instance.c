#include "runtime/goals/strategic/instance.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/game/value.h"
#include "runtime/goals/strategic/zone_status.h"
#include "runtime/interpreter/support.h"

/* Small enough for the sum of the gains along any line. */
#define LARGEST_VALUE (INT64_C(1) << 40)

void *matcher_allocate(Matcher *matcher, size_t count, size_t size) {
    void *memory = arena_allocate(&matcher->arena, count + 1, size);
    if (!memory)
        referee_lack_memory(matcher->referee);
    return memory;
}

bool matcher_open(Matcher *matcher, Referee *referee, const State *state, Budget *budget, Error *error) {
    const Program *program = referee->program;
    *matcher = (Matcher){.referee = referee, .program = program, .budget = budget};
    matcher->spare = matcher_allocate(matcher, 1, program->state_size);
    Word *protected = matcher_allocate(matcher, program->board.words, sizeof(Word));
    Word *intercepted = matcher_allocate(matcher, program->board.words, sizeof(Word));
    if (referee_has_fault(referee))
        return referee_take_fault(referee, error);
    for (uint32_t i = 0; i < program->model_count; i++) {
        if (program->models[i].uses_zones) {
            matcher->zones[0] = protected;
            matcher->zones[1] = intercepted;
            return zone_status_find(referee, state, budget, protected, intercepted, error);
        }
    }
    return true;
}

static void forget_pass(Matcher *matcher) {
    Referee *referee = matcher->passed ? line_referee(matcher->passed) : NULL;
    line_free(matcher->passed);
    referee_free(referee);
    matcher->passed = NULL;
}

Line *matcher_pass(Matcher *matcher, const State *state) {
    if (matcher->passed)
        return matcher->passed;
    state_copy(matcher->program, matcher->spare, state);
    if (state_is_mid_turn(matcher->program, state) || !referee_pass(matcher->referee, matcher->spare) ||
        referee_outcome(matcher->referee, matcher->spare, DRAWS_SET_ASIDE).result != RESULT_ONGOING)
        return NULL;
    Error error;
    Referee *referee = referee_new(matcher->referee->game, 0);
    matcher->passed = referee ? line_new(referee, &error) : NULL;
    if (matcher->passed && line_restart(matcher->passed, matcher->spare, 0, &error))
        return matcher->passed;
    if (!matcher->passed)
        referee_free(referee);
    forget_pass(matcher);
    referee_lack_memory(matcher->referee);
    return NULL;
}

void matcher_close(Matcher *matcher) {
    forget_pass(matcher);
    arena_free(&matcher->arena);
}

int64_t matcher_ask(const Matcher *matcher, const State *state, Instance instance, int64_t question,
                    MoveList *list) {
    return referee_ask_model(matcher->referee, ENTRY_MODEL_ASK, state, instance.packed,
                             instance.owner + SIDE_COUNT * question, matcher->zones, list);
}

int64_t matcher_evaluate(const Matcher *matcher, const State *state, int side) {
    return clamped(
        referee_ask_model(matcher->referee, ENTRY_MODEL_EVALUATE, state, 0, side, matcher->zones, NULL),
        LARGEST_VALUE);
}

Instances matcher_match(Matcher *matcher, const State *state, int side, ModelRole role) {
    const Program *program = matcher->program;
    MoveList list = {0};
    referee_ask_model(matcher->referee, ENTRY_MODEL_MATCH, state, 0, side + SIDE_COUNT * (int64_t)role,
                      matcher->zones, &list);
    Instances found = {matcher_allocate(matcher, list.count, sizeof(Instance)), 0};
    for (size_t i = 0; found.items && i < list.count; i++)
        if (move_rule(list.moves[i]) < program->model_count &&
            program->models[move_rule(list.moves[i])].role == role)
            found.items[found.count++] = (Instance){.packed = list.moves[i], .owner = side};
    move_list_free(&list);
    return found;
}

bool instance_has_inverse(const Program *program, Instance instance) {
    bool has_inverse = instance_model(program, instance)->inverse != NO_INDEX;
    for (uint32_t i = 0; i < program->model_count; i++)
        has_inverse |= program->models[i].inverse == (int32_t)move_rule(instance.packed);
    return has_inverse;
}

void instance_predict(const Matcher *matcher, const State *state, Instance instance, State *predicted) {
    state_copy(matcher->program, predicted, state);
    matcher_ask(matcher, predicted, instance, QUERY_ASSUME, NULL);
}

void instance_weigh(const Matcher *matcher, const State *state, int64_t standing, Instance *instance) {
    int64_t change = 0;
    if (instance_model(matcher->program, *instance)->uses_change) {
        instance_predict(matcher, state, *instance, matcher->spare);
        change =
            clamped(matcher_evaluate(matcher, matcher->spare, instance->owner) - standing, LARGEST_CHANGE);
    }
    const int64_t question = QUERY_VALUE + QUERY_TOTAL * (change + LARGEST_CHANGE);
    instance->value = clamped(matcher_ask(matcher, state, *instance, question, NULL), LARGEST_VALUE);
    instance->risk = clamped(matcher_ask(matcher, state, *instance, QUERY_RISK, NULL), HIGHEST_RISK);
    instance->gain = instance->value * (HIGHEST_RISK - instance->risk);
}

static void add_point(const Board *board, Word *points, int64_t point) {
    if (set_has(board->points, point, board->words))
        set_add(points, (Point)point);
}

/* Adds the points that an element stands for: where a unit is, and each index that is a point. */
static void add_element(const Board *board, const State *state, const Field *field, uint32_t element,
                        Word *points) {
    if (field->role == FIELD_UNITS)
        add_point(board, points, state_integer(state, field, element));
    for (uint32_t axis = field->rank; axis-- > 0;) {
        const Domain *index = &field->indexes[axis];
        const uint32_t size = (uint32_t)(index->high - index->low + 1);
        if (index->type == DOMAIN_POINT)
            add_point(board, points, index->low + element % size);
        element /= size;
    }
}

/* Adds the points of `state` for which a mask, laid out as a state, has a bit. */
static void add_masked(const Program *program, const State *state, const State *mask, Word *points) {
    const Board *board = &program->board;
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        for (uint32_t i = 0; field->role != FIELD_TURN && i < field->length; i++) {
            if (field->domain.type == DOMAIN_SET)
                set_union(points, points, state_set(mask, field, i), board->words);
            else if (state_integer(mask, field, i))
                add_element(board, state, field, i, points);
        }
    }
    set_intersect(points, points, board->points, board->words);
}

void states_add_changes(const Matcher *matcher, const State *before, const State *after, Word *points) {
    const Program *program = matcher->program;
    State *difference = state_new(program, 1);
    if (!difference) {
        referee_lack_memory(matcher->referee);
        return;
    }
    for (size_t i = 0; i < program->state_size; i++)
        ((unsigned char *)difference)[i] =
            ((const unsigned char *)before)[i] ^ ((const unsigned char *)after)[i];
    add_masked(program, before, difference, points);
    add_masked(program, after, difference, points);
    free(difference);
}

/* A match that is too long to trace is taken to rely on the whole board. */
static void add_support(const Matcher *matcher, const State *state, Instance instance, Word *points) {
    const Program *program = matcher->program;
    Machine machine = matcher->referee->machine;
    memcpy((void *)machine.inputs, (const void *)matcher->zones, sizeof machine.inputs);
    Support support = {0};
    Error ignored;
    if (support_find(&support, SUPPORT_OF_RESULT, program, ENTRY_MODEL_ASK, &machine, state, instance.packed,
                     instance.owner + SIDE_COUNT * QUERY_MATCHES, &ignored))
        add_masked(program, state, support.mask, points);
    else
        set_copy(points, program->board.points, program->board.words);
    support_free(&support);
}

void instance_find_footprint(Matcher *matcher, const State *state, Instance *instance) {
    const Board *board = &matcher->program->board;
    const Rule *signature = &instance_model(matcher->program, *instance)->signature;
    instance->footprint = matcher_allocate(matcher, board->words, sizeof(Word));
    if (!instance->footprint)
        return;
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].domain.type == DOMAIN_POINT)
            add_point(board, instance->footprint, move_argument(instance->packed, &signature->parameters[i]));
    add_support(matcher, state, *instance, instance->footprint);
    instance_predict(matcher, state, *instance, matcher->spare);
    states_add_changes(matcher, state, matcher->spare, instance->footprint);
}

static int compare_numbers(int64_t left, int64_t right) {
    return (left > right) - (left < right);
}

int instance_compare(const Program *program, const Instance *left, const Instance *right) {
    int order = compare_numbers(right->gain, left->gain);
    if (!order)
        order = compare_numbers(left->risk, right->risk);
    if (!order)
        order = compare_numbers(move_rule(left->packed), move_rule(right->packed));
    const Rule *signature = &instance_model(program, *left)->signature;
    for (uint32_t i = 0; !order && i < signature->parameter_count; i++)
        order = compare_numbers(move_argument(left->packed, &signature->parameters[i]),
                                move_argument(right->packed, &signature->parameters[i]));
    return order;
}

void signature_write(const Program *program, const Rule *signature, Move packed, Text *text) {
    text_add(text, signature->name);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        text_add(text, i ? ", " : "(");
        value_write(program, &signature->parameters[i].domain,
                    move_argument(packed, &signature->parameters[i]), text);
    }
    text_add(text, signature->parameter_count ? ")" : "");
}

bool instance_write_goal(const Matcher *matcher, const State *state, Instance instance, Text *text) {
    const Program *program = matcher->program;
    const int32_t index = instance_model(program, instance)->goal;
    const Move packed = matcher_ask(matcher, state, instance, QUERY_GOAL, NULL);
    if (packed < 0 || (int32_t)move_rule(packed) != index)
        return false;
    const GoalRule *goal = &program->goals[index];
    text_add(text, goal->signature.name);
    for (uint32_t i = 0; i < goal->signature.parameter_count; i++) {
        const RuleParameter *parameter = &goal->signature.parameters[i];
        text_add(text, i ? ", " : "(");
        if (goal->unit_parameters >> i & 1)
            board_write_point(&program->board,
                              referee_ask_goal(matcher->referee, ENTRY_GOAL_BIND, state, packed,
                                               instance.owner, BIND_PLACE + (int64_t)BIND_TOTAL * i),
                              text);
        else
            value_write(program, &parameter->domain, move_argument(packed, parameter), text);
    }
    text_add(text, goal->signature.parameter_count ? ")" : "");
    if (text->failed)
        referee_lack_memory(matcher->referee);
    return !text->failed;
}
