#include "runtime/commands/serve/description.h"

#include <stdlib.h>

#include "runtime/commands/agents.h"
#include "runtime/commands/line_view.h"
#include "runtime/formats/letters.h"
#include "runtime/game/state.h"
#include "runtime/game/value.h"
#include "runtime/ir/claims.h"

/* The texts of a `param` hint. */
enum { PARAM_NAME, PARAM_TYPE, PARAM_CHOICES };

enum { LARGEST_LINKED_GRAPH = 512 };

static const char *const DOMAIN_WORDS[] = {
    [DOMAIN_INT] = "number", [DOMAIN_BOOL] = "bool",  [DOMAIN_POINT] = "point", [DOMAIN_KIND] = "kind",
    [DOMAIN_SIDE] = "side",  [DOMAIN_NAMED] = "enum", [DOMAIN_SET] = "set"};

static const char *const TURN_WORDS[] = {[TURNS_ALTERNATE] = "alternate",
                                         [TURNS_ALTERNATE_TOGETHER] = "alternate together",
                                         [TURNS_TOGETHER] = "together"};

void json_push(json_t **array, json_t *element) {
    if (json_array_append_new(*array, element) == 0)
        return;
    json_decref(*array);
    *array = NULL;
}

json_t *json_of_value(const Program *program, const Domain *domain, int64_t value) {
    if (domain->type == DOMAIN_INT)
        return json_integer(value);
    if (domain->type == DOMAIN_BOOL)
        return json_boolean(value);
    Text text = {0};
    value_write(program, domain, value, &text);
    return json_take_text(&text);
}

static json_t *json_of_strings(const char *const *strings, size_t first, size_t end) {
    json_t *array = json_array();
    for (size_t i = first; i < end; i++)
        json_push(&array, json_of_string(strings[i]));
    return array;
}

/* One character for each place of the lattice, or point of the graph, with the first axis running fastest. */
static json_t *cells_of(const Board *board) {
    Text cells = {0};
    for (Point slot = 0; slot < (Point)board->slots; slot++) {
        bool is_padding = false;
        for (uint32_t axis = 0; axis < board->dimensions; axis++)
            is_padding |= (uint32_t)board_coordinate(board, slot, axis) > board->extent[axis];
        if (!is_padding)
            text_add_char(&cells, set_has(board->obstacles, slot, board->words) ? '#'
                                  : set_has(board->points, slot, board->words)  ? '.'
                                                                                : ' ');
    }
    return json_take_text(&cells);
}

static json_t *columns_of(const Board *board) {
    if (board->naming != NAMING_LETTERS)
        return json_null();
    json_t *columns = json_array();
    for (uint32_t x = 1; x <= board->extent[0]; x++) {
        Text name = {0};
        board_write_column(board, (int32_t)x, &name);
        json_push(&columns, json_take_text(&name));
    }
    return columns;
}

/* `sets` has room for three. */
static void add_links(Referee *referee, const State *state, Point point, Word *sets, json_t **links) {
    const Program *program = referee->program;
    const uint32_t words = program->board.words;
    Word *ends = sets + words;
    Word *all_ends = ends + words;
    set_clear(sets, 3 * words);
    set_add(sets, point);
    for (int kind = 0; kind < (int)program->kind_count; kind++) {
        for (int side = 0; side < SIDE_COUNT && program->kinds[kind].has_reach; side++) {
            referee_reach(referee, state, kind, side, 0, sets, NULL, ends);
            set_union(all_ends, all_ends, ends, words);
        }
    }
    SET_FOR_EACH (end, all_ends, words) {
        json_push(links, json_of_point(&program->board, point));
        json_push(links, json_of_point(&program->board, end));
    }
}

/* A graph's edges are only constants of its rules, so they are found from where the pieces can step. */
static json_t *links_of(const Game *game) {
    const Board *board = &game->program->board;
    if (board->shape != BOARD_GRAPH || board->slots > LARGEST_LINKED_GRAPH)
        return json_array();
    Referee *referee = referee_new(game, 0);
    State *state = state_new(game->program, 1);
    Word *sets = calloc(3 * (size_t)board->words, sizeof *sets);
    json_t *links = referee && state && sets ? json_array() : NULL;
    if (links)
        referee_start(referee, state);
    for (Point point = 0; links && point < (Point)board->slots; point++)
        add_links(referee, state, point, sets, &links);
    free(sets);
    free(state);
    referee_free(referee);
    return links;
}

static json_t *board_of(const Game *game) {
    const Board *board = &game->program->board;
    if (board->shape == BOARD_NONE)
        return json_null();
    json_t *extent = json_array();
    for (uint32_t axis = 0; axis < board->dimensions; axis++)
        json_push(&extent, json_integer(board->extent[axis]));
    return json_pack("{s:o, s:o, s:b, s:o, s:o, s:o}", "links", links_of(game), "extent", extent, "skewed",
                     board->is_skewed, "cells", cells_of(board), "columns", columns_of(board), "names",
                     board->naming == NAMING_LISTED ? json_of_strings(board->names, 0, board->slots)
                                                    : json_null());
}

static json_t *kinds_of(const Program *program) {
    json_t *kinds = json_array();
    for (int i = 0; i < (int)program->kind_count; i++) {
        const Kind *kind = &program->kinds[i];
        json_push(&kinds, json_pack("{s:o, s:[o, o], s:b, s:b}", "name", json_of_string(kind->name),
                                    "letters", json_of_string(letter_of(program, i, 0).text),
                                    json_of_string(letter_of(program, i, 1).text), "neutral",
                                    kind->is_neutral, "reach", kind->has_reach));
    }
    return kinds;
}

static json_t *index_of(const Program *program, const Domain *index, bool is_listed) {
    json_t *labels = json_array();
    for (int64_t value = index->low; is_listed && value <= index->high; value++) {
        Text label = {0};
        if (!index_has(&program->board, index, value))
            continue;
        value_write(program, index, value, &label);
        json_push(&labels, json_take_text(&label));
    }
    return json_pack("{s:s, s:o}", "type", DOMAIN_WORDS[index->type], "labels", labels);
}

static json_t *variables_of(const Program *program) {
    json_t *variables = json_array();
    for (uint32_t i = 0; i < program->field_count; i++) {
        const Field *field = &program->fields[i];
        if (field->role != FIELD_VARIABLE)
            continue;
        json_t *indexes = json_array();
        for (uint32_t axis = 0; axis < field->rank; axis++)
            json_push(&indexes, index_of(program, &field->indexes[axis], variable_is_listed(field)));
        json_push(&variables, json_pack("{s:o, s:s, s:o}", "name", json_of_string(field->name), "type",
                                        DOMAIN_WORDS[field->domain.type], "indexes", indexes));
    }
    return variables;
}

static json_t *goals_of(const Program *program) {
    json_t *goals = json_array();
    for (uint32_t i = 0; i < program->goal_count; i++) {
        const Rule *goal = &program->goals[i].signature;
        json_t *parameters = json_array();
        for (uint32_t j = 0; j < goal->parameter_count; j++) {
            const bool is_unit = program->goals[i].unit_parameters >> j & 1;
            json_push(&parameters,
                      json_pack("{s:o, s:s}", "name", json_of_string(goal->parameters[j].name), "type",
                                DOMAIN_WORDS[is_unit ? DOMAIN_POINT : goal->parameters[j].domain.type]));
        }
        json_push(&goals,
                  json_pack("{s:o, s:o}", "name", json_of_string(goal->name), "parameters", parameters));
    }
    return goals;
}

static json_t *numbers_of(const DisplayHint *hint) {
    json_t *numbers = json_array();
    for (uint32_t i = 0; i < hint->number_count; i++)
        json_push(&numbers, json_integer(hint->numbers[i]));
    return numbers;
}

static bool is_param(const DisplayHint *hint) {
    return strcmp(hint->word, "param") == 0 && hint->text_count >= PARAM_CHOICES;
}

static const DisplayHint *find_param(const Program *program, const char *name) {
    for (uint32_t i = 0; i < program->hint_count; i++)
        if (is_param(&program->hints[i]) && strcmp(program->hints[i].texts[PARAM_NAME], name) == 0)
            return &program->hints[i];
    return NULL;
}

bool description_offers_param(const Program *program, const char *name) {
    const DisplayHint *hint = find_param(program, name);
    return hint && (strcmp(hint->texts[PARAM_TYPE], "string") != 0 || hint->text_count > PARAM_CHOICES);
}

static json_t *params_of(const Program *program) {
    json_t *params = json_array();
    for (uint32_t i = 0; i < program->setting_count; i++) {
        const Setting *setting = &program->settings[i];
        const DisplayHint *hint = find_param(program, setting->name);
        if (hint)
            json_push(&params,
                      json_pack("{s:o, s:o, s:o, s:o, s:o, s:b}", "name", json_of_string(setting->name),
                                "value", json_of_string(setting->value), "type",
                                json_of_string(hint->texts[PARAM_TYPE]), "choices",
                                json_of_strings(hint->texts, PARAM_CHOICES, hint->text_count), "range",
                                hint->number_count ? numbers_of(hint) : json_null(), "settable",
                                description_offers_param(program, setting->name)));
    }
    return params;
}

static json_t *hints_of(const Program *program) {
    json_t *hints = json_array();
    for (uint32_t i = 0; i < program->hint_count; i++) {
        const DisplayHint *hint = &program->hints[i];
        if (is_param(hint))
            continue;
        json_t *points = json_array();
        for (uint32_t j = 0; j < hint->point_count; j++)
            json_push(&points, json_of_point(&program->board, hint->points[j]));
        json_push(&hints, json_pack("{s:o, s:o, s:o, s:o}", "hint", json_of_string(hint->word), "texts",
                                    json_of_strings(hint->texts, 0, hint->text_count), "numbers",
                                    numbers_of(hint), "points", points));
    }
    return hints;
}

static uint32_t mapping_count(const Program *program) {
    return program->claims ? program->claims->mapping_count : 0;
}

static json_t *mappings_of(const Game *game) {
    const Program *program = game->program;
    json_t *mappings = json_array();
    for (uint32_t i = 0; i < mapping_count(program); i++) {
        const Mapping *mapping = &program->claims->mappings[i];
        json_push(&mappings, json_pack("{s:o, s:o}", "name", json_of_string(mapping->name), "game",
                                       description_of_game(game->images[i])));
    }
    return mappings;
}

json_t *description_of_game(const Game *game) {
    const Program *program = game->program;
    return json_pack("{s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:o}", "title",
                     json_of_string(program->title), "sides", json_of_strings(program->sides, 0, SIDE_COUNT),
                     "turns", TURN_WORDS[program->turn_order], "board", board_of(game), "kinds",
                     kinds_of(program), "variables", variables_of(program), "params", params_of(program),
                     "display", hints_of(program), "goals", goals_of(program), "models",
                     program->model_count > 0, "mappings", mappings_of(game));
}

json_t *description_of_play(const Command *command, const Program *program) {
    const char *named = option_text(&command->options, OPTION_AGENT);
    const char *side = option_text(&command->options, OPTION_AS);
    json_t *agents = json_array();
    bool is_named_listed = !named;
    for (size_t i = 0; agents_kind(i); i++) {
        if (agents_kind(i)->argument)
            continue;
        is_named_listed |= named && strcmp(named, agents_kind(i)->name) == 0;
        json_push(&agents, json_string(agents_kind(i)->name));
    }
    for (uint32_t i = 0; i < mapping_count(program); i++) {
        Text name = {0};
        text_format(&name, "via:%s", program->claims->mappings[i].name);
        is_named_listed |= named && strcmp(named, text_string(&name)) == 0;
        json_push(&agents, json_take_text(&name));
    }
    if (!is_named_listed)
        json_push(&agents, json_of_string(named));
    return json_pack("{s:o, s:o, s:o, s:f}", "agents", agents, "agent",
                     json_of_string(named ? named : agents_usual(program)), "as",
                     side ? json_of_string(side) : json_null(), "time",
                     option_seconds(&command->options, OPTION_TIME, 1));
}

json_t *description_of_opening(Command *command) {
    Line *line = command->line;
    json_t *moves = json_of_line(line, 0);
    /* The game's own start is not spelt out, so that it follows an edit. */
    const bool is_set_up = option_is_given(&command->options, OPTION_POSITION) ||
                           option_is_given(&command->options, OPTION_TURN) || command->record;
    return json_pack("{s:o, s:o}", "position",
                     is_set_up ? json_of_position(command->referee, line_state_before(line, 0)) : json_null(),
                     "moves", moves);
}
