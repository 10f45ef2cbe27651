#include "runtime/commands/geometry/zone_quality.h"

#include "runtime/geometry/exchanges/inquest.h"

void rater_open(Rater *rater, Command *command, const Survey *survey) {
    Atlas *atlas = survey->atlas;
    const Program *program = command->program;
    Scene *scene = &rater->scene;
    *rater =
        (Rater){.command = command, .is_by_search = option_is(&command->options, OPTION_QUALITY, "search")};
    if (program->board.is_shared || program->turn_order != TURNS_ALTERNATE ||
        !chart_open(&rater->chart, atlas) || !scene_open(scene, &rater->chart))
        return;
    scene_set(scene, atlas->state);
    int64_t *situational = atlas_allocate(atlas, &atlas->arena, scene->count, sizeof *situational);
    rater->is_in_opt = atlas_allocate(atlas, &atlas->arena, scene->count, sizeof *rater->is_in_opt);
    if (!situational || !rater->is_in_opt)
        return;
    rater->constant = scene->worths;
    rater->situational =
        option_is(&command->options, OPTION_QUALITY, "constant") ? scene->worths : situational;
    if (rater->situational == situational)
        (rater->is_by_search ? inquest_find_values : quality_find_values)(scene, survey, situational);
}

void rater_close(Rater *rater) {
    chart_close(&rater->chart);
}

static Quality rate(Rater *rater, int64_t *worths, const Attack *attack, const Point *path,
                    const Visitor *visitor) {
    rater->scene.worths = worths;
    return quality_of(&rater->scene, attack, path, visitor);
}

Quality rater_rank(Rater *rater, const Attack *attack, int64_t rank, Point *path) {
    bundle_path(&attack->bundle, rank, path);
    return rate(rater, rater->situational, attack, path, NULL);
}

static double units(int64_t worth) {
    return (double)worth / WORTH_SCALE;
}

static const char *quality_name(Quality quality) {
    switch (quality) {
    case QUALITY_VULNERABLE: return "open, and its target is vulnerable";
    case QUALITY_OPEN: return "open";
    case QUALITY_ONE_CLOSED: return "one closed stop";
    case QUALITY_TWO_CLOSED: return "two closed stops";
    case QUALITY_CLOSED: break;
    }
    return "more than two closed stops";
}

typedef struct {
    const Rater *rater;
    json_t *stops, *retreats;
    Text line; /* the stops that are closed or have an exchange */
} Visits;

static void note_visit(void *context, const Visit *visit) {
    Visits *visits = context;
    const Scene *scene = &visits->rater->scene;
    const Board *board = &scene->program->board;
    Command *command = visits->rater->command;
    Text names = {0};
    json_t *opt = json_array();
    for (size_t index = 0; index < scene->count; index++) {
        if (!visit->is_in_opt[index])
            continue;
        command_append(command, opt, json_of_point(board, scene->pieces[index].point));
        text_add(&names, names.length ? " " : " through ");
        board_write_point(board, scene->pieces[index].point, &names);
    }
    command_append(command, visit->is_retreat ? visits->retreats : visits->stops,
                   json_pack("{s:o, s:b, s:o, s:o}", "point", json_of_point(board, visit->point), "open",
                             visit_is_open(visit), "exchange",
                             visit->is_blocked ? json_null() : json_real(units(visit->exchange)), "opt",
                             opt));
    if (!visit->is_retreat && (visit->is_blocked || visit->exchange || names.length)) {
        text_add(&visits->line, visits->line.length ? ", " : "exchanges: ");
        board_write_point(board, visit->point, &visits->line);
        if (visit->is_blocked)
            text_add(&visits->line, " blocked");
        else
            text_format(&visits->line, " %+g%s", units(visit->exchange), text_string(&names));
    }
    text_free(&names);
}

void rater_show_zone(Rater *rater, const Zone *zone, json_t *object) {
    Command *command = rater->command;
    if (!rater->situational || !zone->path)
        return;
    Visits visits = {rater, json_array(), json_array(), {0}};
    const Visitor visitor = {note_visit, &visits, rater->is_in_opt};
    const Quality constant = rate(rater, rater->constant, zone->attack, zone->path, NULL);
    const Quality quality = rate(rater, rater->situational, zone->attack, zone->path, &visitor);
    if (rater->is_by_search) {
        const double result = units(inquest_result(&rater->scene, zone));
        text_format(&command->text, "quality by search: it wins %g", result);
        command_set(command, object, "quality", json_real(result));
    } else {
        text_format(&command->text, "quality %d: %s", quality, quality_name(quality));
        command_set(command, object, "quality", json_integer(quality));
    }
    if (constant != quality || rater->is_by_search)
        text_format(&command->text, " (constant quality %d)", constant);
    text_format(&command->text, "%s%s\n", visits.line.length ? "; " : "", text_string(&visits.line));
    command_set(command, object, "constant_quality", json_integer(constant));
    command_set(command, object, "stops", visits.stops);
    command_set(command, object, "retreats", visits.retreats);
    command->has_lost_memory |= visits.line.failed;
    text_free(&visits.line);
}

void rater_show_values(Rater *rater) {
    if (!rater->situational)
        return;
    Command *command = rater->command;
    const Program *program = command->program;
    const bool has_text = !option_is_given(&command->options, OPTION_EACH);
    json_t *values = json_array();
    size_t raised = 0;
    for (size_t index = 0; index < rater->scene.count; index++) {
        const Piece *piece = &rater->scene.pieces[index];
        const char *name = program->kinds[piece->kind].name;
        command_append(command, values,
                       json_pack("{s:o, s:o, s:o, s:f, s:f}", "piece", json_of_string(name), "side",
                                 json_of_string(program->sides[piece->side]), "point",
                                 json_of_point(&program->board, piece->point), "value",
                                 units(rater->constant[index]), "situational_value",
                                 units(rater->situational[index])));
        if (!has_text || rater->situational[index] == rater->constant[index])
            continue;
        text_format(&command->text, "%s%s ", raised++ ? ", " : "situational values: ", name);
        board_write_point(&program->board, piece->point, &command->text);
        text_format(&command->text, " %g", units(rater->situational[index]));
    }
    text_add(&command->text, raised ? "\n" : "");
    command_put(command, "pieces", values);
}
