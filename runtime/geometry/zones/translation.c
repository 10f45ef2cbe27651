#include "runtime/geometry/zones/translation.h"

#include <stdlib.h>

static int compare_points(const void *point, const void *waypoint) {
    return *(const Point *)point - ((const Waypoint *)waypoint)->point;
}

static bool layer_has(const Layer *layer, Point point) {
    const Waypoint *found = bsearch(&point, layer->waypoints, layer->count, sizeof *found, compare_points);
    if (!found)
        return false;
    while (found > layer->waypoints && found[-1].point == point)
        found--;
    for (; found < layer->waypoints + layer->count && found->point == point; found++)
        if (found->is_used)
            return true;
    return false;
}

/* Returns the time that a remnant gives to a point, or 0. The main piece can also be taken where it stands.
 */
static int32_t time_given(const Remnant *giver, Point point) {
    const int32_t length = giver->bundle.length;
    const bool is_main = giver->level == 0;
    for (int32_t index = is_main ? length : length - 1; index >= !is_main; index--)
        if (layer_has(&giver->bundle.layers[index], point))
            return giver->time - length + (is_main ? index : 1);
    return 0;
}

static bool is_same_piece(const Piece *left, const Piece *right) {
    return left->point == right->point && left->kind == right->kind && left->side == right->side;
}

static void set_times(const Atlas *atlas, const Translation *translation) {
    Remnant *remnants = translation->remnants;
    remnants->time = remnants->bundle.length + (atlas->referee->program->turn_order != TURNS_TOGETHER);
    for (Remnant *remnant = remnants + 1; remnant < remnants + translation->count; remnant++) {
        remnant->time = 0;
        for (const Remnant *giver = remnants; giver->level < remnant->level; giver++) {
            if (giver->level + 1 < remnant->level || giver->is_frozen ||
                is_same_piece(&giver->piece, &remnant->piece))
                continue;
            const int32_t time = time_given(giver, remnant->end);
            remnant->time = time > remnant->time ? time : remnant->time;
        }
        remnant->is_frozen = remnant->bundle.length > remnant->time;
    }
}

Translation translation_start(Atlas *atlas, const Zone *zone, Arena *arena) {
    const Attack *attack = zone->attack;
    const Bundle main =
        zone->is_whole ? attack->bundle : bundle_of_path(atlas, attack->route, zone->path, arena);
    Translation start = {atlas_allocate(atlas, arena, zone->negation_count + 1, sizeof *start.remnants), 0,
                         attack->target != NULL, attack->target ? *attack->target : (Piece){0}};
    if (!start.remnants || !main.layers)
        return start;
    start.remnants[start.count++] = (Remnant){*attack->route.piece, attack->route.end, .bundle = main};
    for (const Negation *each = zone->negations; each < zone->negations + zone->negation_count; each++)
        start.remnants[start.count++] =
            (Remnant){*each->route.piece, each->route.end, each->bundle, .level = each->level};
    set_times(atlas, &start);
    return start;
}

/* Returns where one of the moves took the piece, or its own point. */
static Point destination(const Program *program, const Piece *piece, const Move *moves, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const PieceStep step = piece_step(program, moves[index]);
        if (step.from == piece->point && step.kind == piece->kind && !step.is_strike)
            return step.to;
    }
    return piece->point;
}

Translation translation_follow(Atlas *atlas, const Translation *before, const Move *moves, size_t move_count,
                               const State *state, Arena *arena) {
    const Program *program = atlas->referee->program;
    Translation after = *before;
    after.remnants = atlas_allocate(atlas, arena, before->count, sizeof *after.remnants);
    after.count = 0;
    if (!after.remnants || (after.has_target && !stage_holds(program, state, after.target)))
        return after;
    for (size_t index = 0; index < before->count && (index == 0 || after.count > 0); index++) {
        Remnant remnant = before->remnants[index];
        const Point point = destination(program, &remnant.piece, moves, move_count);
        if (point != remnant.piece.point)
            remnant.bundle = bundle_shorten(atlas, &remnant.bundle, point, arena);
        remnant.piece.point = point;
        if (remnant.bundle.layers && remnant.bundle.length > 0 && stage_holds(program, state, remnant.piece))
            after.remnants[after.count++] = remnant;
    }
    if (after.count > 0)
        set_times(atlas, &after);
    return after;
}
