#include <stdlib.h>

#include "runtime/commands/geometry/sketch.h"
#include "runtime/game/value.h"
#include "runtime/geometry/trajectory.h"

enum { PATHS_IN_TEXT = 20, PATHS_IN_JSON = 10000, POINTS_IN_JSON = 1000000 };

typedef struct {
    Command *command;
    Piece piece;
    Route route;
    int32_t least;
    Word *obstacles;
    Word *docks; /* NULL unless the length is greater than the least */
    Word *cells;
    Atlas atlas;
    Bundle bundle;
} Query;

static bool read_obstacles(Query *query, Error *error) {
    static const char *const SEPARATORS = " \t\r\n,";
    const char *next = option_text(&query->command->options, OPTION_OBSTACLES);
    Text name = {0};
    bool is_read = true;
    while (is_read && next && *(next += strspn(next, SEPARATORS))) {
        const size_t length = strcspn(next, SEPARATORS);
        text_cut(&name, 0);
        text_add_bytes(&name, next, length);
        next += length;
        Point point = NOWHERE;
        is_read = value_read_point(query->command->program, text_string(&name), &point, error) &&
                  ((point != query->piece.point && point != query->route.end) ||
                   error_set(error, ERROR_INPUT, "%s is an end of the trajectories", text_string(&name)));
        if (is_read)
            set_add(query->obstacles, point);
    }
    text_free(&name);
    return is_read || error_prefix(error, "--obstacles: ");
}

static bool read_query(Query *query, Error *error) {
    const Command *command = query->command;
    const Program *program = command->program;
    query->piece.side = state_mover(program, line_state(command->line));
    query->route.piece = &query->piece;
    query->route.ending = option_is_given(&command->options, OPTION_ATTACK) ? ENDING_ATTACK : ENDING_ARRIVAL;
    if (!require_reach(program, NO_INDEX, error))
        return false;
    if (!value_read_kind(program, option_text(&command->options, OPTION_PIECE), &query->piece.kind, error))
        return error_prefix(error, "--piece: ");
    return require_reach(program, query->piece.kind, error) &&
           option_point(command, OPTION_FROM, &query->piece.point, error) &&
           option_point(command, OPTION_TO, &query->route.end, error) && read_obstacles(query, error);
}

static bool find_bundle(Query *query, Error *error) {
    Atlas *atlas = &query->atlas;
    Route *route = &query->route;
    DistanceMap map = distance_map_from(atlas, &query->piece);
    query->least = distance_to_end(&map, route->end, route->ending, MAX_SLOTS);
    route->length = (int32_t)option_number(&query->command->options, OPTION_LENGTH, query->least);
    if (route->length > query->least) {
        query->docks = atlas_new_set(atlas);
        if (query->docks)
            query->bundle = trajectories_admissible(&map, *route, &atlas->arena, query->docks);
    } else if (route->length == query->least && query->least != UNREACHABLE) {
        query->bundle = trajectories_shortest(&map, *route, &atlas->arena);
    }
    query->cells = atlas_new_set(atlas);
    if (query->cells)
        bundle_add_points(&query->bundle, query->cells);
    return atlas_check(atlas, error);
}

static json_t *json_of_length(int32_t length) {
    return length == UNREACHABLE ? json_null() : json_integer(length);
}

static void put_figures(const Query *query) {
    Command *command = query->command;
    const Board *board = &command->program->board;
    command_put(command, "length", json_of_length(query->route.length));
    command_put(command, "distance", json_of_length(query->least));
    command_put(command, "count", json_of_tally(query->bundle.count));
    command_put(command, "cells", json_of_points(board, query->cells));
    if (query->docks)
        command_put(command, "dock", json_of_points(board, query->docks));
}

static void write_summary(const Query *query) {
    const Program *program = query->command->program;
    const Board *board = &program->board;
    Text *text = &query->command->text;
    text_format(text, "%s %s from ", program->sides[query->piece.side],
                program->kinds[query->piece.kind].name);
    board_write_point(board, query->piece.point, text);
    text_add(text, query->route.ending == ENDING_ATTACK ? " to an attack on " : " to ");
    board_write_point(board, query->route.end, text);
    text_add(text, ": ");
    if (query->least == UNREACHABLE) {
        text_add(text, "unreachable\n");
        return;
    }
    if (query->route.length == query->least)
        tally_write(query->bundle.count, "shortest trajectory", "shortest trajectories", text);
    else
        tally_write(query->bundle.count, "admissible trajectory", "admissible trajectories", text);
    text_format(text, " of length %d", query->route.length);
    if (query->bundle.layers)
        text_format(text, ", over %u point%s", set_count(query->cells, board->words),
                    query->route.length ? "s" : "");
    if (query->route.length != query->least)
        text_format(text, "; the distance is %d", query->least);
    text_add_char(text, '\n');
    if (query->docks && set_any(query->docks, board->words)) {
        text_add(text, "dock: ");
        value_write_points(board, query->docks, " ", text);
        text_add_char(text, '\n');
    }
}

/* Each point bears the earliest step at which a trajectory is there. */
static bool draw(Query *query, Error *error) {
    Sketch sketch = sketch_of_position(query->command, &query->atlas);
    sketch.diagram.state = NULL;
    sketch.diagram.obstacles = query->obstacles;
    sketch.diagram.caption = "each point bears the earliest step at which a trajectory is there";
    const Bundle *bundle = &query->bundle;
    sketch_label(&sketch, query->piece.point, "", 0, TINT_PLAIN);
    for (int32_t index = 1; bundle->layers && index <= bundle->length; index++)
        for (size_t place = 0; place < bundle->layers[index].count; place++)
            if (bundle->layers[index].waypoints[place].is_used)
                sketch_label(&sketch, bundle->layers[index].waypoints[place].point, "", index, TINT_MAIN);
    sketch_bundle(&sketch, query->route, bundle, TINT_FRIEND);
    return sketch_finish(&sketch, true, error);
}

static int64_t paths_to_list(const Query *query) {
    const Options *options = &query->command->options;
    const int64_t fitting = POINTS_IN_JSON / (query->bundle.length + 1) + 1;
    int64_t limit = option_is_given(options, OPTION_EACH) ? 0 : PATHS_IN_TEXT;
    if (option_is_given(options, OPTION_JSON))
        limit = fitting < PATHS_IN_JSON ? fitting : PATHS_IN_JSON;
    limit = option_number(options, OPTION_LIMIT, limit);
    return limit < query->bundle.count.exact ? limit : query->bundle.count.exact;
}

static bool list_paths(Query *query, Error *error) {
    Command *command = query->command;
    const Bundle *bundle = &query->bundle;
    const int64_t count = paths_to_list(query);
    json_t *paths = json_array();
    Point *path =
        atlas_allocate(&query->atlas, &query->atlas.arena, (size_t)bundle->length + 1, sizeof *path);
    for (int64_t rank = 0; rank < count && atlas_spend(&query->atlas, 1); rank++) {
        bundle_path(bundle, rank, path);
        if (option_is_given(&command->options, OPTION_JSON)) {
            command_append(command, paths, json_of_path(command, &query->atlas, query->route, path));
            continue;
        }
        text_add(&command->text, rank == 0 ? "\n" : "");
        path_write(&query->atlas, query->route, path, &command->text);
        text_add_char(&command->text, '\n');
    }
    command_put(command, "paths", paths);
    if (count > 0 && count < bundle->count.exact)
        text_add(&command->text, "and more; --limit sets how many are listed\n");
    return atlas_check(&query->atlas, error);
}

static bool answer(Query *query, Error *error) {
    Command *command = query->command;
    if (!read_query(query, error) ||
        !atlas_open(&query->atlas, command->referee, line_state(command->line), query->obstacles,
                    &command->budget, error) ||
        !find_bundle(query, error))
        return false;
    put_figures(query);
    write_summary(query);
    if (!option_is_given(&command->options, OPTION_EACH))
        text_add_char(&command->text, '\n');
    return draw(query, error) && list_paths(query, error);
}

static bool run(Command *command, Error *error) {
    Query query = {.command = command, .obstacles = calloc(command->program->board.words, sizeof(Word))};
    const bool is_done = query.obstacles ? answer(&query, error) : error_out_of_memory(error);
    atlas_close(&query.atlas);
    free(query.obstacles);
    return is_done;
}

const Verb verb_trajectories = {
    .name = "trajectories",
    .summary = "count, draw and list a piece's paths between two points",
    .needs = NEEDS_POSITION,
    .options = OPTION_LIST(OPTION_LENGTH, OPTION_OBSTACLES, OPTION_ATTACK, OPTION_LIMIT, OPTION_SVG),
    .required = OPTION_LIST(OPTION_PIECE, OPTION_FROM, OPTION_TO),
    .run = run,
};
