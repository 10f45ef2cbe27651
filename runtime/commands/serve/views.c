#include "runtime/commands/serve/views.h"

#include <stdlib.h>

#include "runtime/commands/geometry/sketch.h"
#include "runtime/commands/line_view.h"
#include "runtime/commands/serve/description.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"
#include "runtime/game/variable.h"
#include "runtime/mappings/tracker.h"

enum { MOST_MOVES = 20000, MOST_REACHED = 20000, LARGEST_COMPARED_STATE = 1 << 12 };

static void add_piece(const Program *program, json_t **pieces, const Kind *kind, int side, Point point) {
    json_push(pieces, json_pack("{s:o, s:o, s:o}", "kind", json_of_string(kind->name), "side",
                                kind->is_neutral ? json_null() : json_of_string(program->sides[side]),
                                "point", json_of_point(&program->board, point)));
}

static json_t *pieces_of(const Program *program, const State *state) {
    json_t *pieces = json_array();
    for (const Kind *kind = program->kinds; kind && kind < program->kinds + program->kind_count; kind++) {
        for (int side = 0; side < (kind->is_neutral ? 1 : SIDE_COUNT); side++) {
            const Field *field = &program->fields[kind->fields[side]];
            if (field->role == FIELD_PIECES) {
                SET_FOR_EACH (point, state_set(state, field, 0), program->board.words)
                    add_piece(program, &pieces, kind, side, point);
                continue;
            }
            for (uint32_t unit = 0; unit < field->length; unit++)
                if (state_integer(state, field, unit) != NOWHERE)
                    add_piece(program, &pieces, kind, side, (Point)state_integer(state, field, unit));
        }
    }
    return pieces;
}

static int64_t index_size(const Domain *index) {
    return index->high - index->low + 1;
}

static bool has_element(const Board *board, const Field *field, int64_t element) {
    for (uint32_t axis = field->rank; axis-- > 0; element /= index_size(&field->indexes[axis])) {
        const Domain *index = &field->indexes[axis];
        if (!index_has(board, index, index->low + element % index_size(index)))
            return false;
    }
    return true;
}

static json_t *values_of(const Program *program, const State *state, const Field *field) {
    json_t *values = json_array();
    for (uint32_t element = 0; variable_is_listed(field) && element < field->length; element++)
        if (has_element(&program->board, field, element))
            json_push(&values,
                      field->domain.type == DOMAIN_SET
                          ? json_of_points(&program->board, state_set(state, field, element))
                          : json_of_value(program, &field->domain, state_integer(state, field, element)));
    return values;
}

static json_t *variables_of(const Program *program, const State *state) {
    json_t *variables = json_array();
    Text text = {0};
    for (uint32_t i = 0; i < program->field_count; i++) {
        const Field *field = &program->fields[i];
        if (field->role != FIELD_VARIABLE)
            continue;
        text_cut(&text, 0);
        variable_write(program, state, field, &text);
        json_push(&variables, json_pack("{s:o, s:o, s:o}", "name", json_of_string(field->name), "text",
                                        json_of_text(&text), "values", values_of(program, state, field)));
    }
    text_free(&text);
    return variables;
}

static bool holds_counters(const Field *field) {
    for (uint32_t axis = 0; axis < field->rank; axis++)
        if (field->indexes[axis].type == DOMAIN_POINT)
            return false;
    return field->role == FIELD_VARIABLE &&
           (field->domain.type == DOMAIN_INT || field->domain.type == DOMAIN_BOOL);
}

/* Returns whether the move's first argument is the element's last index, and any side among those the mover.
 */
static bool is_named_by(const Program *program, const State *state, Move move, const Field *field,
                        int64_t element) {
    const Rule *rule = &program->rules[move_rule(move)];
    if (!rule->parameter_count || !field->rank)
        return false;
    for (uint32_t axis = field->rank; axis-- > 0; element /= index_size(&field->indexes[axis])) {
        const Domain *index = &field->indexes[axis];
        const int64_t value = index->low + element % index_size(index);
        if (axis + 1 == field->rank ? index->type != rule->parameters[0].domain.type ||
                                          value != move_argument(move, &rule->parameters[0])
                                    : index->type == DOMAIN_SIDE && value != state_mover(program, state))
            return false;
    }
    return true;
}

/* A move without points is clicked on a counter that it changes: the one that it names, or else the one that
 * falls most. */
static json_t *counter_of(Referee *referee, const State *state, Move move, State *next) {
    const Program *program = referee->program;
    state_copy(program, next, state);
    referee_apply(referee, next, move);
    if (referee_has_fault(referee)) { /* it is reported if the move is played */
        referee_take_fault(referee, &(Error){0});
        return json_null();
    }
    const Field *best = NULL;
    uint32_t best_element = 0;
    int64_t best_fall = INT64_MIN;
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        for (uint32_t element = 0; holds_counters(field) && element < field->length; element++) {
            int64_t fall = state_integer(state, field, element) - state_integer(next, field, element);
            if (fall && is_named_by(program, state, move, field, element))
                fall = INT64_MAX;
            if (fall && fall > best_fall) {
                best = field;
                best_element = element;
                best_fall = fall;
            }
        }
    }
    if (!best)
        return json_null();
    return json_pack("{s:o, s:i, s:I}", "variable", json_of_string(best->name), "element", (int)best_element,
                     "value", (json_int_t)state_integer(next, best, best_element));
}

static json_t *points_of(const Program *program, Move move) {
    const Rule *rule = &program->rules[move_rule(move)];
    json_t *points = json_array();
    for (uint32_t i = 0; i < rule->parameter_count; i++) {
        const int64_t value = move_argument(move, &rule->parameters[i]);
        if (rule->parameters[i].domain.type == DOMAIN_POINT && value != NOWHERE)
            json_push(&points, json_of_point(&program->board, (Point)value));
    }
    return points;
}

static json_t *kind_of(const Program *program, Move move) {
    const Rule *rule = &program->rules[move_rule(move)];
    for (uint32_t i = 0; i < rule->parameter_count; i++) {
        const int64_t value = move_argument(move, &rule->parameters[i]);
        if (rule->parameters[i].domain.type == DOMAIN_KIND && value != NO_INDEX)
            return json_of_value(program, &rule->parameters[i].domain, value);
    }
    return json_null();
}

static void put_moves(Command *command, const State *state) {
    const Program *program = command->program;
    MoveList legal = {0};
    Text texts = {0};
    const size_t count = referee_moves(command->referee, state, &legal);
    if (count <= MOST_MOVES)
        notation_write_all(command->referee, state, &texts);
    for (size_t i = 0; count > MOST_MOVES && i < MOST_MOVES; i++) {
        notation_write_short(command->referee, state, legal.moves[i], &texts);
        text_add_char(&texts, '\0');
    }
    const bool is_sound = !referee_has_fault(command->referee);
    State *next = program->state_size <= LARGEST_COMPARED_STATE ? state_new(program, 1) : NULL;
    json_t *moves = texts.failed ? NULL : json_array();
    const char *text = text_string(&texts);
    for (size_t i = 0; is_sound && moves && i < count && i < MOST_MOVES; i++, text += strlen(text) + 1) {
        const Move move = legal.moves[i];
        json_t *points = points_of(program, move);
        json_t *counter =
            next && !json_array_size(points) ? counter_of(command->referee, state, move, next) : json_null();
        json_push(&moves, json_pack("{s:o, s:o, s:o, s:o, s:o}", "move", json_of_string(text), "rule",
                                    json_of_string(program->rules[move_rule(move)].name), "points", points,
                                    "kind", kind_of(program, move), "counter", counter));
    }
    command_put(command, "moves", moves);
    command_put(command, "move_count", json_integer((json_int_t)count));
    free(next);
    text_free(&texts);
    move_list_free(&legal);
}

static json_t *steps_of(const Command *command) {
    const Program *program = command->program;
    json_t *steps = json_array();
    for (size_t i = 0; i < line_length(command->line); i++) {
        const State *state = line_state_before(command->line, i);
        const Move move = line_move(command->line, i);
        json_push(&steps,
                  json_pack("{s:o, s:o, s:o, s:b}", "move", json_of_move(command->referee, state, move),
                            "side", json_of_string(program->sides[state_mover(program, state)]), "points",
                            points_of(program, move), "ends_turn",
                            !state_is_mid_turn(program, line_state_before(command->line, i + 1))));
    }
    return steps;
}

static bool view(Command *command, Error *error) {
    (void)error;
    const Program *program = command->program;
    const State *state = line_state(command->line);
    const Outcome outcome = command_put_standing(command, command->line);
    command_put(command, "pieces", pieces_of(program, state));
    command_put(command, "variables", variables_of(program, state));
    command_put(command, "line", steps_of(command));
    if (outcome.result == RESULT_ONGOING) {
        put_moves(command, state);
    } else {
        command_put(command, "moves", json_array());
        command_put(command, "move_count", json_integer(0));
    }
    return true;
}

/* `sets` has room for three. */
static void put_reach(Command *command, int kind, int side, Point from, Word *sets) {
    const Board *board = &command->program->board;
    const State *state = line_state(command->line);
    Word *seen = sets;
    Word *front = sets + board->words;
    Word *next = front + board->words;
    set_add(seen, from);
    set_add(front, from);
    referee_reach(command->referee, state, kind, side, REACH_CAPTURING, front, NULL, next);
    command_put(command, "captures", json_of_points(board, next));
    json_t *steps = json_array();
    while (set_count(seen, board->words) < MOST_REACHED && budget_check(&command->budget)) {
        referee_reach(command->referee, state, kind, side, 0, front, NULL, next);
        set_subtract(front, next, seen, board->words);
        set_union(seen, seen, front, board->words);
        if (!set_any(front, board->words))
            break;
        json_push(&steps, json_of_points(board, front));
    }
    command_put(command, "steps", steps);
}

static bool reach(Command *command, Error *error) {
    const Program *program = command->program;
    Point from = NOWHERE;
    int kind = 0;
    int side = 0;
    if (!require_reach(program, NO_INDEX, error) || !option_point(command, OPTION_FROM, &from, error))
        return false;
    if (!state_piece_at(program, line_state(command->line), from, &kind, &side))
        return error_set(error, ERROR_INPUT, "there is no piece on %s",
                         option_text(&command->options, OPTION_FROM));
    if (!require_reach(program, kind, error))
        return false;
    Word *sets = calloc(3 * (size_t)program->board.words, sizeof *sets);
    if (!sets)
        return error_out_of_memory(error);
    put_reach(command, kind, side == NO_INDEX ? 0 : side, from, sets);
    free(sets);
    return true;
}

static bool view_image(Command *command, Tracker *tracker, Error *error) {
    Command inner = {.program = tracker->referee->program,
                     .referee = tracker->referee,
                     .line = tracker->line,
                     .json = command->json};
    view(&inner, error);
    command->has_lost_memory |= inner.has_lost_memory;
    return !referee_has_fault(tracker->referee) || line_take_fault(tracker->line, error);
}

static bool image(Command *command, Error *error) {
    const char *name = option_text(&command->options, OPTION_VIA);
    uint32_t index = 0;
    Tracker tracker = {0};
    const bool is_done = mapping_find(command->program, name, strlen(name), &index, error) &&
                         tracker_open(&tracker, command->game, index, error) &&
                         tracker_follow(&tracker, command->line, NULL, &command->budget, error) &&
                         view_image(command, &tracker, error);
    tracker_close(&tracker);
    return is_done;
}

const Verb verb_view = {.name = "view", .needs = NEEDS_POSITION, .run = view};
const Verb verb_reach = {
    .name = "reach", .needs = NEEDS_POSITION, .required = OPTION_LIST(OPTION_FROM), .run = reach};
const Verb verb_image = {
    .name = "image", .needs = NEEDS_POSITION, .required = OPTION_LIST(OPTION_VIA), .run = image};
