#include "runtime/commands/geometry/sketch.h"

#include <float.h>
#include <inttypes.h>

#include "runtime/commands/picture.h"
#include "runtime/formats/svg.h"
#include "runtime/game/value.h"
#include "runtime/geometry/stage.h"

Sketch sketch_of_position(Command *command, Atlas *atlas) {
    return (Sketch){command, atlas,
                    .diagram = {.program = command->program, .state = atlas->state, .is_close_up = true}};
}

static void add_label(Sketch *sketch, Label label) {
    Label *labels = arena_extend(&sketch->arena, sketch->labels, sketch->diagram.label_count, sizeof *labels);
    if (!label.label || !labels) {
        sketch->command->has_lost_memory = true;
        return;
    }
    sketch->diagram.labels = sketch->labels = labels;
    labels[sketch->diagram.label_count++] = label;
}

void sketch_label(Sketch *sketch, Point point, const char *sign, int32_t number, Tint tint) {
    add_label(sketch,
              (Label){point, arena_format(&sketch->arena, "%s%d", sign, number), tint, tint != TINT_PLAIN});
}

void sketch_shade(Sketch *sketch, Point point, const char *label, Tint tint) {
    add_label(sketch, (Label){point, label, tint, true});
}

void sketch_region(Sketch *sketch, const Region *region) {
    const uint32_t words = sketch->atlas->board->words;
    SET_FOR_EACH (point, region->gateways, words)
        sketch_shade(sketch, point, "G", TINT_PLAIN);
    SET_FOR_EACH (point, region->points, words)
        sketch_shade(sketch, point, "o", region->wanted == ZONE_PROTECT ? TINT_FRIEND : TINT_ENEMY);
}

/* Returns the point on which the piece comes down. */
static Point true_stop(Atlas *atlas, Route route, Stride stride) {
    return route_step_mode(route, stride.index + 1) == REACH_CAPTURING
               ? stage_landing(atlas, route.piece, stride.from, stride.to)
               : stride.to;
}

static void add_arrow(Sketch *sketch, Route route, Stride stride, Tint tint) {
    if (!option_is_given(&sketch->command->options, OPTION_SVG))
        return;
    const Arrow arrow = {stride.from, true_stop(sketch->atlas, route, stride), tint};
    Arrow *arrows = arena_extend(&sketch->arena, sketch->arrows, sketch->diagram.arrow_count, sizeof *arrows);
    if (!arrows) {
        sketch->command->has_lost_memory = true;
        return;
    }
    sketch->diagram.arrows = sketch->arrows = arrows;
    arrows[sketch->diagram.arrow_count++] = arrow;
}

void sketch_path(Sketch *sketch, Route route, const Point *path, Tint tint) {
    for (int32_t index = 0; index < route.length; index++)
        add_arrow(sketch, route, (Stride){index, path[index], path[index + 1]}, tint);
}

void sketch_bundle(Sketch *sketch, Route route, const Bundle *bundle, Tint tint) {
    for (int32_t index = 0; bundle->layers && index < bundle->length; index++) {
        for (size_t place = 0; place < bundle->layers[index].count; place++) {
            const Waypoint *waypoint = &bundle->layers[index].waypoints[place];
            for (size_t each = 0; waypoint->is_used && each < waypoint->next_count; each++)
                add_arrow(sketch, route, (Stride){index, waypoint->point, waypoint->next[each]->point}, tint);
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
    return error_prefix(error, "%s: ", option_name(option));
}

static Point true_point(Atlas *atlas, Route route, const Point *path, int32_t index) {
    return index ? true_stop(atlas, route, (Stride){index - 1, path[index - 1], path[index]}) : path[0];
}

void path_write(Atlas *atlas, Route route, const Point *path, Text *text) {
    Point point = NOWHERE;
    for (int32_t index = 0; index <= route.length; index++) {
        point = true_point(atlas, route, path, index);
        text_add(text, index > 0 ? "-" : "");
        board_write_point(atlas->board, point, text);
    }
    if (point == route.end)
        return;
    text_add(text, " taking ");
    board_write_point(atlas->board, route.end, text);
}

json_t *json_of_path(Command *command, Atlas *atlas, Route route, const Point *path) {
    json_t *list = json_array();
    for (int32_t index = 0; index <= route.length; index++)
        command_append(command, list, json_of_point(atlas->board, true_point(atlas, route, path, index)));
    return list;
}

void piece_write(const Program *program, const Piece *piece, Text *text) {
    text_format(text, "%s %s", program->sides[piece->side], program->kinds[piece->kind].name);
}

void piece_write_in_full(const Program *program, const Piece *piece, Text *text) {
    text_add(text, "the ");
    piece_write(program, piece, text);
    text_add(text, " on ");
    board_write_point(&program->board, piece->point, text);
}

void tally_write(PathTally tally, const char *one, const char *many, Text *text) {
    if (tally_is_exact(tally))
        text_format(text, "%" PRId64 " %s", tally.exact, tally.exact == 1 ? one : many);
    else
        text_format(text, "%s %.3g %s", tally.rough < DBL_MAX ? "about" : "over", tally.rough, many);
}

json_t *json_of_tally(PathTally tally) {
    return tally_is_exact(tally) ? json_integer(tally.exact) : json_real(tally.rough);
}
