#include <inttypes.h>

#include "runtime/commands/sketch.h"
#include "runtime/geometry/zone.h"

enum {
    USUAL_HORIZON = 4,
    ZONES_IN_TEXT = 8,
    ZONES_IN_JSON = 200,
    NEGATIONS_IN_TEXT = 40, /* for one zone */
    NEGATIONS_IN_JSON = 10000,
};

typedef struct {
    Command *command;
    const Program *program;
    Atlas atlas;
    json_t *zones;
    int64_t shown;
} Report;

static void write_piece(const Program *program, const Piece *piece, Text *text) {
    text_format(text, "%s %s", program->sides[piece->side], program->kinds[piece->kind].name);
}

static Tally count_negations(const Zone *zone) {
    Tally count = {0};
    for (size_t index = 0; index < zone->negation_count; index++)
        count = tally_add(count, zone->negations[index].bundle.count);
    return count;
}

static void write_heading(const Report *report, const Zone *zone) {
    const Route route = zone->attack->route;
    Text *text = &report->command->text;
    text_format(text, "\nzone %" PRId64 ": the ", report->shown + 1);
    write_piece(report->program, route.piece, text);
    text_add(text, " on ");
    board_write_point(&report->program->board, route.piece->point, text);
    text_add(text, zone->attack->target ? " attacks the " : " heads for ");
    if (zone->attack->target) {
        write_piece(report->program, zone->attack->target, text);
        text_add(text, " on ");
    }
    board_write_point(&report->program->board, route.end, text);
    text_add(text, ", with ");
    tally_write(count_negations(zone), "negation", "negations", text);
    text_add(text, zone->status == ZONE_PROTECT ? "; status protect\n" : "\n");
}

static int32_t largest_stop_time(const Zone *zone) {
    int32_t largest = 0;
    for (size_t index = 0; index < zone->negation_count; index++)
        if (negation_stop_time(&zone->negations[index]) > largest)
            largest = negation_stop_time(&zone->negations[index]);
    return largest;
}

static void label_inner_stops(Sketch *sketch, const Negation *negation) {
    for (int32_t index = 1; index < negation->bundle.length; index++) {
        const Layer *layer = &negation->bundle.layers[index];
        for (size_t place = 0; place < layer->count; place++)
            if (layer->waypoints[place].is_used)
                sketch_label(sketch, layer->waypoints[place].point, "+", negation_stop_time(negation),
                             TINT_ENEMY);
    }
}

static bool draw(const Report *report, const Zone *zone, Error *error) {
    const Route route = zone->attack->route;
    Sketch sketch = {.command = report->command,
                     .diagram = {.program = report->program, .state = report->atlas.state}};
    for (int32_t index = 1; index <= route.length; index++) {
        sketch_label(&sketch, zone->path[index], "*", zone_stop_time(zone, index), TINT_MAIN);
        sketch_arrow(&sketch, zone->path[index - 1], zone->path[index], TINT_MAIN);
    }
    /* A stop of several negations shows the largest of their times. */
    for (int32_t time = largest_stop_time(zone); time > 0; time--) {
        for (size_t index = 0; index < zone->negation_count; index++) {
            const Negation *negation = &zone->negations[index];
            if (negation_stop_time(negation) != time)
                continue;
            label_inner_stops(&sketch, negation);
            sketch_bundle(&sketch, &negation->bundle,
                          negation->route.piece->side == route.piece->side ? TINT_FRIEND : TINT_ENEMY);
        }
    }
    return sketch_finish(&sketch, report->shown == 0, error);
}

/* One trajectory of a zone. */
typedef struct {
    Route route;
    const Point *path;
    int32_t level, time;
} Row;

static void add_row(const Report *report, Row row, json_t *list) {
    Command *command = report->command;
    const Piece *piece = row.route.piece;
    if (option_is_given(&command->options, OPTION_JSON)) {
        command_append(command, list,
                       json_pack("{s:o, s:o, s:o, s:i, s:i}", "piece",
                                 json_of_string(report->program->kinds[piece->kind].name), "side",
                                 json_of_string(report->program->sides[piece->side]), "path",
                                 json_of_path(command, row.path, row.route.length), "time", row.time, "level",
                                 row.level));
        return;
    }
    if (row.level == 0)
        text_format(&command->text, "  main     time %-2d ", row.time);
    else
        text_format(&command->text, "  level %-2d time %-2d ", row.level, row.time);
    write_piece(report->program, piece, &command->text);
    text_add_char(&command->text, ' ');
    path_write(&report->program->board, row.path, row.route.length, &command->text);
    text_add_char(&command->text, '\n');
}

static json_t *list_trajectories(Report *report, Zone *zone) {
    Command *command = report->command;
    json_t *list = json_array();
    add_row(report, (Row){zone->attack->route, zone->path, 0, zone->time}, list);
    /* No negation is longer than the zone's time. */
    Point *path = atlas_allocate(&report->atlas, &zone->arena, (size_t)zone->time + 1, sizeof *path);
    const int64_t most =
        option_is_given(&command->options, OPTION_JSON) ? NEGATIONS_IN_JSON : NEGATIONS_IN_TEXT;
    int64_t listed = 0;
    for (size_t index = 0; path && index < zone->negation_count; index++) {
        const Negation *negation = &zone->negations[index];
        for (int64_t rank = 0; rank < negation->bundle.count.exact && listed < most; rank++, listed++) {
            bundle_path(&negation->bundle, rank, path);
            add_row(report, (Row){negation->route, path, negation->level, negation->time}, list);
        }
    }
    if (listed < count_negations(zone).exact)
        text_add(&command->text, "  and more, which --json lists\n");
    return list;
}

static bool add_zone(Report *report, Zone *zone, Error *error) {
    const Program *program = report->program;
    const Attack *attack = zone->attack;
    if (!atlas_check(&report->atlas, error))
        return false;
    write_heading(report, zone);
    if (!draw(report, zone, error))
        return false;
    json_t *target = attack->target ? json_of_string(program->kinds[attack->target->kind].name) : json_null();
    command_append(report->command, report->zones,
                   json_pack("{s:s, s:o, s:o, s:n, s:s?, s:o, s:o}", "kind", "attack", "side",
                             json_of_string(program->sides[attack->route.piece->side]), "target", target,
                             "quality", "status", zone->status == ZONE_PROTECT ? "protect" : NULL,
                             "negations", json_of_tally(count_negations(zone)), "trajectories",
                             list_trajectories(report, zone)));
    report->shown++;
    return true;
}

static bool add_zones(Report *report, const Survey *survey, Error *error) {
    const Options *options = &report->command->options;
    const int64_t in_text = option_is_given(options, OPTION_EACH) ? 0 : ZONES_IN_TEXT;
    const int64_t limit =
        option_number(options, OPTION_LIMIT, option_is_given(options, OPTION_JSON) ? ZONES_IN_JSON : in_text);
    for (size_t index = 0; index < survey->attack_count; index++) {
        const Attack *attack = &survey->attacks[index];
        for (int64_t rank = 0; rank < attack->bundle.count.exact && report->shown < limit; rank++) {
            Zone zone = zone_make(survey, attack, rank);
            const bool is_added = add_zone(report, &zone, error);
            zone_free(&zone);
            if (!is_added)
                return false;
        }
    }
    if (report->shown == 0) {
        Sketch sketch = {.command = report->command,
                         .diagram = {.program = report->program, .state = report->atlas.state}};
        return sketch_finish(&sketch, true, error);
    }
    text_add(&report->command->text,
             "\n* a stop of the main trajectory, + a stop of a negation; each with its time\n");
    if (report->shown < survey->zone_count.exact)
        text_add(&report->command->text,
                 "there are more zones: --main picks a piece, and --limit shows more\n");
    return atlas_check(&report->atlas, error);
}

static bool read_origin(const Report *report, Point *origin, Error *error) {
    const Command *command = report->command;
    if (!option_is_given(&command->options, OPTION_MAIN))
        return true;
    if (!option_point(command, OPTION_MAIN, origin, error))
        return false;
    int kind = NO_INDEX;
    int side = NO_INDEX;
    if (!state_piece_at(report->program, report->atlas.state, *origin, &kind, &side) || side == NO_INDEX)
        return error_set(error, ERROR_INPUT, "--main: neither side has a piece on %s",
                         option_text(&command->options, OPTION_MAIN));
    return report->program->board.is_shared || require_reach(report->program, kind, error);
}

static bool answer(Report *report, Error *error) {
    Command *command = report->command;
    const State *state = line_state(command->line);
    const int32_t horizon = (int32_t)option_number(&command->options, OPTION_HORIZON, USUAL_HORIZON);
    Point origin = NOWHERE;
    if (!require_reach(report->program, NO_INDEX, error) ||
        !atlas_open(&report->atlas, command->referee, state, NULL, &command->budget, error) ||
        !read_origin(report, &origin, error))
        return false;
    const Survey survey = survey_attacks(&report->atlas, horizon, origin);
    if (!atlas_check(&report->atlas, error))
        return false;
    command_put(command, "horizon", json_integer(horizon));
    command_put(command, "count", json_of_tally(survey.zone_count));
    tally_write(survey.zone_count, "zone", "zones", &command->text);
    text_format(&command->text, " within a horizon of %d, with %s to move%s\n", horizon,
                report->program->sides[state_mover(report->program, state)],
                survey.attack_count ? "" : "; --horizon looks further");
    report->zones = json_array();
    const bool is_done = add_zones(report, &survey, error);
    command_put(command, "zones", report->zones);
    return is_done;
}

static bool run(Command *command, Error *error) {
    Report report = {.command = command, .program = command->program};
    const bool is_done = answer(&report, error);
    atlas_close(&report.atlas);
    return is_done;
}

const Verb verb_zones = {
    .name = "zones",
    .summary = "draw each attack with all that can interfere in time",
    .needs = NEEDS_POSITION,
    .options = OPTION_LIST(OPTION_HORIZON, OPTION_MAIN, OPTION_LIMIT, OPTION_SVG),
    .run = run,
};
