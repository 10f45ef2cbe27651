#include "runtime/commands/sketch.h"

#include <float.h>
#include <inttypes.h>

#include "runtime/commands/picture.h"
#include "runtime/formats/svg.h"
#include "runtime/game/value.h"

void sketch_label(Sketch *sketch, Point point, const char *sign, int32_t number, Tint tint) {
    const char *label = arena_format(&sketch->arena, "%s%d", sign, number);
    Label *labels = arena_extend(&sketch->arena, sketch->labels, sketch->diagram.label_count, sizeof *labels);
    if (!label || !labels) {
        sketch->command->has_lost_memory = true;
        return;
    }
    sketch->diagram.labels = sketch->labels = labels;
    labels[sketch->diagram.label_count++] = (Label){point, label, tint};
}

void sketch_arrow(Sketch *sketch, Point from, Point to, Tint tint) {
    if (!option_is_given(&sketch->command->options, OPTION_SVG))
        return;
    Arrow *arrows = arena_extend(&sketch->arena, sketch->arrows, sketch->diagram.arrow_count, sizeof *arrows);
    if (!arrows) {
        sketch->command->has_lost_memory = true;
        return;
    }
    sketch->diagram.arrows = sketch->arrows = arrows;
    arrows[sketch->diagram.arrow_count++] = (Arrow){from, to, tint};
}

void sketch_bundle(Sketch *sketch, const Bundle *bundle, Tint tint) {
    for (int32_t index = 0; bundle->layers && index < bundle->length; index++) {
        for (size_t place = 0; place < bundle->layers[index].count; place++) {
            const Waypoint *waypoint = &bundle->layers[index].waypoints[place];
            for (size_t each = 0; waypoint->is_used && each < waypoint->next_count; each++)
                sketch_arrow(sketch, waypoint->point, waypoint->next[each]->point, tint);
        }
    }
}

bool sketch_finish(Sketch *sketch, bool may_save, Error *error) {
    Command *command = sketch->command;
    const char *path = option_text(&command->options, OPTION_SVG);
    if (!option_is_given(&command->options, OPTION_EACH) && !option_is_given(&command->options, OPTION_JSON))
        picture_write(&sketch->diagram, screen_of(stdout), &command->text);
    const bool is_done = !may_save || !path || svg_save(&sketch->diagram, path, error);
    arena_free(&sketch->arena);
    return is_done;
}

bool require_reach(const Program *program, int kind, Error *error) {
    static const char *const MEND = "a `moves`, `captures`, `reaches` or `strikes` line";
    if (program->board.shape == BOARD_NONE)
        return error_set(
            error, ERROR_INPUT,
            "this game has no board for a piece to cross; its file needs a `board`, and a `piece` "
            "with %s",
            MEND);
    if (kind != NO_INDEX)
        return program->kinds[kind].has_reach ||
               error_set(error, ERROR_INPUT, "the piece `%s` has no reach; add %s to its declaration",
                         program->kinds[kind].name, MEND);
    for (uint32_t each = 0; each < program->kind_count; each++)
        if (program->kinds[each].has_reach)
            return true;
    return error_set(error, ERROR_INPUT, "no piece of this game has reach; add %s to a `piece`", MEND);
}

bool option_point(const Command *command, Option option, Point *point, Error *error) {
    const Board *board = &command->program->board;
    const char *name = option_text(&command->options, option);
    if (value_read_point(command->program, name, point, error) &&
        (!set_has(board->obstacles, *point, board->words) ||
         error_set(error, ERROR_INPUT, "%s is an obstacle", name)))
        return true;
    Text usage = {0};
    option_write_usage(option, &usage);
    error_prefix(error, "%.*s: ", (int)strcspn(text_string(&usage), " "), text_string(&usage));
    text_free(&usage);
    return false;
}

void path_write(const Board *board, const Point *path, int32_t length, Text *text) {
    for (int32_t index = 0; index <= length; index++) {
        if (index > 0)
            text_add_char(text, '-');
        board_write_point(board, path[index], text);
    }
}

json_t *json_of_path(Command *command, const Point *path, int32_t length) {
    json_t *list = json_array();
    for (int32_t index = 0; index <= length; index++)
        command_append(command, list, json_of_point(&command->program->board, path[index]));
    return list;
}

void tally_write(Tally tally, const char *one, const char *many, Text *text) {
    if (tally_is_exact(tally))
        text_format(text, "%" PRId64 " %s", tally.exact, tally.exact == 1 ? one : many);
    else
        text_format(text, "%s %.3g %s", tally.rough < DBL_MAX ? "about" : "over", tally.rough, many);
}

json_t *json_of_tally(Tally tally) {
    return tally_is_exact(tally) ? json_integer(tally.exact) : json_real(tally.rough);
}
