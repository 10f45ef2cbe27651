#include "runtime/commands/geometry/zone_view.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/game/value.h"

enum { ROWS_IN_TEXT = 40, ROWS_IN_JSON = 10000 };

/* Some trajectories of a zone: `path` if there is one, or else those of the bundle. */
typedef struct {
    Route route;
    const Bundle *bundle;
    const Point *path;
    int32_t level, time;
    bool is_frozen;
} Strand;

typedef struct {
    Strand *items;
    size_t count;
    bool is_partial; /* some negations have no strand */
} Strands;

static bool wants_json(const ZoneView *view) {
    return option_is_given(&view->command->options, OPTION_JSON);
}

static Strand strand_of_remnant(const ZoneView *view, const Remnant *remnant) {
    const Ending ending = remnant->level ? ENDING_ATTACK : view->zone->attack->route.ending;
    return (Strand){{&remnant->piece, remnant->end, ending, remnant->bundle.length},
                    &remnant->bundle,
                    NULL,
                    remnant->level,
                    remnant->time,
                    remnant->is_frozen};
}

static Strands gather_strands(const ZoneView *view) {
    Zone *zone = view->zone;
    Strands strands = {
        .items = atlas_allocate(view->atlas, &zone->arena, zone->negation_count + 1, sizeof(Strand))};
    if (!strands.items)
        return strands;
    if (view->translation) {
        for (size_t index = 0; index < view->translation->count; index++)
            strands.items[strands.count++] = strand_of_remnant(view, &view->translation->remnants[index]);
        return strands;
    }
    strands.items[strands.count++] =
        (Strand){zone->attack->route, &zone->attack->bundle, zone->path, .time = zone->time};
    for (const Negation *each = zone->negations; each < zone->negations + zone->negation_count; each++) {
        const Point *path = each->bundle.layers ? NULL : each->sample;
        if (path || each->bundle.layers)
            strands.items[strands.count++] =
                (Strand){each->route, &each->bundle, path, each->level, .time = each->time};
        strands.is_partial |= !each->bundle.layers && (!path || each->bundle.count.exact > 1);
    }
    return strands;
}

void zone_write_purpose(const Program *program, const Attack *attack, Text *text) {
    static const char *const VERBS[ZONE_KIND_COUNT] = {[ZONE_ATTACK] = " heads for ",
                                                       [ZONE_DOMINATION] = " heads for ",
                                                       [ZONE_BLOCK] = " relocates to ",
                                                       [ZONE_RETREAT] = " retreats to ",
                                                       [ZONE_UNBLOCK] = " makes way to "};
    piece_write_in_full(program, attack->route.piece, text);
    if (attack->kind == ZONE_ATTACK && attack->target) {
        text_add(text, " attacks ");
        piece_write_in_full(program, attack->target, text);
        return;
    }
    text_add(text, VERBS[attack->kind]);
    board_write_point(&program->board, attack->route.end, text);
    if (attack->kind == ZONE_DOMINATION) {
        text_add(text, " to dominate ");
        board_write_point(&program->board, attack->focus, text);
    }
}

static void write_region(const ZoneView *view, Text *text) {
    const Region *region = view->region;
    const Program *program = view->command->program;
    text_format(text, "the region in which the ");
    piece_write(program, region->piece, text);
    text_format(text, " %ss has %u points", zone_status_name(region->wanted),
                set_count(region->points, program->board.words));
    if (region->undecided)
        text_format(text, " (%u more are undecided)", region->undecided);
    if (region->distance != UNREACHABLE) {
        text_format(text, "; gateways at distance %d: ", region->distance);
        value_write_points(&program->board, region->gateways, " ", text);
    }
    text_add_char(text, '\n');
}

static void write_heading(const ZoneView *view, Text *text) {
    const Program *program = view->command->program;
    const Attack *attack = view->zone->attack;
    zone_write_purpose(program, attack, text);
    if (view->zone->is_whole && attack->bundle.count.exact > 1) {
        text_add(text, " by ");
        tally_write(attack->bundle.count, "trajectory", "trajectories", text);
    }
    if (!view->translation) {
        text_add(text, ", with ");
        tally_write(zone_count_negations(view->zone), "negation", "negations", text);
    }
    if (view->status != ZONE_UNDECIDED)
        text_format(text, "; status %s", zone_status_name(view->status));
    text_add_char(text, '\n');
    if (attack->served) {
        text_format(text, "a%s %s zone, since ", attack->kind == ZONE_UNBLOCK ? "n" : "",
                    zone_kind_name(attack->kind));
        zone_write_purpose(program, attack->served, text);
        text_add_char(text, '\n');
    }
    if (view->region)
        write_region(view, text);
    if (view->translation && view->translation->count == 0)
        text_add(text, "its main trajectory has vanished, so all of it is frozen\n");
}

const char *zone_view_legend(bool has_region) {
    return has_region
               ? "G a gateway, o another point of the region, * a stop of the main trajectory with its time\n"
               : "* a stop of the main trajectory, + a stop of a negation; each with its time\n";
}

static Tint tint_of(const ZoneView *view, const Piece *piece) {
    return piece->side == view->zone->attack->route.piece->side ? TINT_FRIEND : TINT_ENEMY;
}

static void draw_main(const ZoneView *view, Sketch *sketch, const Strand *main) {
    const bool is_one = main->path && !view->zone->is_whole;
    for (int32_t index = 1; index <= main->route.length; index++) {
        const Layer *layer = &main->bundle->layers[index];
        for (const Waypoint *stop = layer->waypoints; stop < layer->waypoints + layer->count; stop++)
            if (is_one ? stop->point == main->path[index] : stop->is_used)
                sketch_label(sketch, stop->point, "*", main->time - main->route.length + index, TINT_MAIN);
    }
    if (main->path)
        sketch_path(sketch, main->route, main->path, TINT_MAIN);
    else
        sketch_bundle(sketch, main->route, main->bundle, TINT_MAIN);
}

/* Returns the inner stops of what is left of the negations. They lie in the sketch's arena. */
static Mark *marks_of_strands(Sketch *sketch, Strands strands, size_t *count) {
    Mark *marks = NULL;
    for (const Strand *strand = strands.items + 1; strand < strands.items + strands.count; strand++) {
        for (int32_t index = 1; !strand->is_frozen && index < strand->route.length; index++) {
            const Layer *layer = &strand->bundle->layers[index];
            for (const Waypoint *stop = layer->waypoints; stop < layer->waypoints + layer->count; stop++) {
                Mark *more = atlas_extend(sketch->atlas, &sketch->arena, marks, *count, sizeof *marks);
                if (!more)
                    return marks;
                marks = more;
                marks[*count] =
                    (Mark){stop->point, strand->time - strand->route.length + 1, strand->route.piece};
                *count += stop->is_used;
            }
        }
    }
    return marks;
}

/* The largest time first, since that is the one that a stop shows. */
static int compare_marks(const void *left_mark, const void *right_mark) {
    const Mark *left = left_mark;
    const Mark *right = right_mark;
    return left->time != right->time ? right->time - left->time : left->piece->side - right->piece->side;
}

static void draw_negations(const ZoneView *view, Sketch *sketch, Strands strands) {
    size_t count = view->translation ? 0 : view->zone->mark_count;
    Mark *marks = view->translation ? marks_of_strands(sketch, strands, &count)
                                    : arena_copy(&sketch->arena, view->zone->marks, count, sizeof *marks);
    if (marks)
        qsort(marks, count, sizeof *marks, compare_marks);
    for (size_t index = 0; marks && index < count; index++)
        sketch_label(sketch, marks[index].point, "+", marks[index].time, tint_of(view, marks[index].piece));
    for (const Strand *strand = strands.items + 1; strand < strands.items + strands.count; strand++) {
        if (strand->path)
            sketch_path(sketch, strand->route, strand->path, tint_of(view, strand->route.piece));
        else if (!strand->is_frozen)
            sketch_bundle(sketch, strand->route, strand->bundle, tint_of(view, strand->route.piece));
    }
}

static bool draw(const ZoneView *view, Strands strands, const char *heading, Error *error) {
    Sketch sketch = sketch_of_position(view->command, view->atlas);
    sketch.diagram.state = view->state;
    sketch.diagram.caption = arena_format(&sketch.arena, "%s%s", heading, zone_view_legend(view->region));
    if (view->region) {
        sketch_region(&sketch, view->region);
        sketch_shade(&sketch, view->region->piece->point, "", TINT_PLAIN);
    }
    if (strands.count > 0)
        draw_main(view, &sketch, strands.items);
    if (strands.count > 0 && !view->region)
        draw_negations(view, &sketch, strands);
    /* An empty label keeps a piece within a close-up. */
    for (size_t index = 0; index < strands.count; index++)
        sketch_shade(&sketch, strands.items[index].route.piece->point, "",
                     index ? tint_of(view, strands.items[index].route.piece) : TINT_MAIN);
    return sketch_finish(&sketch, view->number == 1, error);
}

static void add_row(const ZoneView *view, const Strand *strand, const Point *path, json_t *list) {
    Command *command = view->command;
    const Program *program = command->program;
    const Piece *piece = strand->route.piece;
    if (wants_json(view)) {
        command_append(command, list,
                       json_pack("{s:o, s:o, s:o, s:o, s:i, s:i}", "piece",
                                 json_of_string(program->kinds[piece->kind].name), "side",
                                 json_of_string(program->sides[piece->side]), "path",
                                 json_of_path(command, view->atlas, strand->route, path), "end",
                                 json_of_point(&program->board, strand->route.end), "time", strand->time,
                                 "level", strand->level));
        return;
    }
    if (strand->level == 0)
        text_format(&command->text, "  main     time %-2d ", strand->time);
    else
        text_format(&command->text, "  level %-2d time %-2d ", strand->level, strand->time);
    piece_write(program, piece, &command->text);
    text_add_char(&command->text, ' ');
    path_write(view->atlas, strand->route, path, &command->text);
    text_add(&command->text, strand->is_frozen ? " (frozen)\n" : "\n");
}

static json_t *list_rows(const ZoneView *view, Strands strands, bool are_frozen) {
    json_t *list = json_array();
    /* No trajectory is longer than the zone's time. */
    Point *path = atlas_allocate(view->atlas, &view->zone->arena, (size_t)view->zone->time + 1, sizeof *path);
    int64_t room = 1 + (wants_json(view) ? ROWS_IN_JSON : ROWS_IN_TEXT);
    bool has_more = strands.is_partial && !are_frozen;
    for (const Strand *strand = strands.items; path && strand < strands.items + strands.count; strand++) {
        const int64_t count = strand->path || strand->level == 0 ? 1 : strand->bundle->count.exact;
        if (strand->is_frozen != are_frozen)
            continue;
        has_more |= count > room;
        for (int64_t rank = 0; rank < count && room > 0; rank++, room--) {
            if (!strand->path)
                bundle_path(strand->bundle, rank, path);
            add_row(view, strand, strand->path ? strand->path : path, list);
        }
    }
    if (has_more)
        text_add(&view->command->text,
                 view->zone->is_whole ? "  and more\n" : "  and more, which --json lists\n");
    return list;
}

static json_t *json_of_served(const ZoneView *view) {
    const Board *board = view->atlas->board;
    const Attack *served = view->zone->attack->served;
    return served ? json_pack("[o, o]", json_of_point(board, served->route.piece->point),
                              json_of_point(board, served->route.end))
                  : json_null();
}

static json_t *json_of_region(const Board *board, const Region *region) {
    return json_pack("{s:s, s:o, s:o, s:o, s:i}", "status", zone_status_name(region->wanted), "points",
                     json_of_points(board, region->points), "gateways",
                     json_of_points(board, region->gateways), "distance",
                     region->distance == UNREACHABLE ? json_null() : json_integer(region->distance),
                     "undecided", (int)region->undecided);
}

static json_t *json_of_zone(const ZoneView *view, Strands strands) {
    const Program *program = view->command->program;
    const Attack *attack = view->zone->attack;
    json_t *zone = json_pack(
        "{s:s, s:o, s:o, s:o, s:o, s:n, s:s?, s:o, s:o, s:o}", "kind", zone_kind_name(attack->kind), "side",
        json_of_string(program->sides[attack->route.piece->side]), "target",
        attack->target ? json_of_string(program->kinds[attack->target->kind].name) : json_null(), "focus",
        json_of_point(&program->board, attack->focus), "serves", json_of_served(view), "quality", "status",
        zone_status_name(view->status), "mains",
        view->zone->is_whole ? json_of_tally(attack->bundle.count) : json_integer(1), "negations",
        json_of_tally(zone_count_negations(view->zone)), "trajectories", list_rows(view, strands, false));
    if (view->translation)
        command_set(view->command, zone, "frozen", list_rows(view, strands, true));
    if (view->region)
        command_set(view->command, zone, "region", json_of_region(&program->board, view->region));
    return zone;
}

bool zone_view_show(const ZoneView *view, json_t *zones, Error *error) {
    Command *command = view->command;
    const Strands strands = gather_strands(view);
    if (!atlas_check(view->atlas, error))
        return false;
    Text heading = {0};
    write_heading(view, &heading);
    text_format(&command->text, "\nzone %" PRId64 ": %s", view->number, text_string(&heading));
    json_t *quality = json_object();
    if (view->rater)
        rater_show_zone(view->rater, view->zone, quality);
    const bool needs_picture =
        !wants_json(view) || (view->number == 1 && option_is_given(&command->options, OPTION_SVG));
    const bool is_drawn = !needs_picture || draw(view, strands, text_string(&heading), error);
    command->has_lost_memory |= heading.failed;
    text_free(&heading);
    if (is_drawn) {
        json_t *zone = json_of_zone(view, strands);
        command->has_lost_memory |= json_object_update(zone, quality) != 0;
        command_append(command, zones, zone);
    }
    json_decref(quality);
    return is_drawn;
}
