/* What a game is, and what its planes and actions mean, as JSON. */
#include "library/handles.h"
#include "runtime/commands/command.h"

static void put_names(Command *command, const Program *program) {
    json_t *params = json_object();
    for (const Setting *param = program->settings; param < program->settings + program->setting_count;
         param++)
        command->has_lost_memory |=
            json_object_set_new(params, param->name, json_of_string(param->value)) != 0;
    json_t *kinds = json_array();
    for (uint32_t kind = 0; kind < program->kind_count; kind++)
        command_append(command, kinds, json_of_string(program->kinds[kind].name));
    command_put(command, "title", json_of_string(program->title));
    command_put(command, "sides",
                json_pack("[o, o]", json_of_string(program->sides[0]), json_of_string(program->sides[1])));
    command_put(command, "params", params);
    command_put(command, "kinds", kinds);
}

static void put_cells(Command *command, const Board *board, const Grid *grid) {
    json_t *cells = json_array();
    for (size_t cell = 0; cell < grid->cell_count; cell++)
        command_append(command, cells, json_null());
    SET_FOR_EACH (point, board->points, board->words)
        command->has_lost_memory |=
            json_array_set_new(cells, (size_t)grid_cell(grid, point), json_of_point(board, point)) != 0;
    command_put(command, "cells", cells);
}

static void put_planes(Command *command, const Planes *planes) {
    json_t *names = json_array();
    for (size_t index = 0; index < planes->shape[0]; index++) {
        Text name = {0};
        planes_write_name(planes, index, &name);
        command_append(command, names, json_of_text(&name));
        text_free(&name);
    }
    command_put(command, "planes", names);
}

static void put_actions(Command *command, const Actions *actions) {
    const Program *program = actions->program;
    json_t *blocks = json_array();
    for (uint32_t index = 0; index < program->rule_count; index++) {
        const Rule *rule = &program->rules[index];
        json_t *digits = json_array();
        for (uint32_t digit = 0; digit < rule->parameter_count; digit++) {
            const RuleParameter *parameter = actions_digit(rule, digit);
            command_append(command, digits,
                           json_pack("{s:o, s:I}", "name", json_of_string(parameter->name), "size",
                                     (json_int_t)actions_radix(actions, parameter)));
        }
        command_append(command, blocks,
                       json_pack("{s:o, s:I, s:o}", "rule", json_of_string(rule->name), "first",
                                 (json_int_t)actions->firsts[index], "arguments", digits));
    }
    command_put(command, "actions", blocks);
}

AbgAnswer *abg_game_describe(const AbgGame *game, AbgError *error) {
    const Program *program = game->program;
    Command command = {.json = json_object()};
    put_names(&command, program);
    put_cells(&command, &program->board, &game->grid);
    put_planes(&command, &game->planes);
    put_actions(&command, &game->actions);
    text_format(&command.text, "%s, for %s and %s\n", program->title, program->sides[0], program->sides[1]);
    command.text.failed |= command.has_lost_memory;
    AbgAnswer *answer = library_answer(command.json, &command.text, error);
    json_decref(command.json);
    text_free(&command.text);
    return answer;
}
