#include "runtime/geometry/zones/auxiliary.h"

#include "runtime/game/state.h"

typedef struct {
    Survey *helpers;
    Atlas *atlas;
    const Zone *zone;
    const Piece *main;
    int32_t horizon;
    Word *way;   /* the main trajectory's stops, and the points that it slides over */
    Word *taken; /* the points that hold a piece */
} Planner;

static void add_once(Survey *helpers, const Zone *zone, Attack attack) {
    for (const Attack *known = helpers->attacks; known < helpers->attacks + helpers->attack_count; known++)
        if (known->kind == attack.kind && known->route.piece == attack.route.piece &&
            known->route.end == attack.route.end && known->focus == attack.focus)
            return;
    attack.value = zone->attack->value;
    attack.served = zone->attack;
    survey_add(helpers, attack);
}

/* Adds the piece's way to an empty point, if it is no longer than `limit`. */
static void add_arrival(const Planner *planner, ZoneKind kind, Route route, Point focus, int32_t limit) {
    if (set_has(planner->taken, route.end, planner->atlas->board->words) || route.end == route.piece->point)
        return;
    route.length = distance_of(survey_map(planner->helpers, route.piece), route.end,
                               limit < planner->horizon ? limit : planner->horizon);
    if (route.length != UNREACHABLE)
        add_once(planner->helpers, planner->zone, (Attack){.route = route, .kind = kind, .focus = focus});
}

static bool is_free(const Planner *planner, const Piece *piece) {
    return piece != planner->main && piece != planner->zone->attack->target &&
           atlas_has_reach(planner->atlas, piece);
}

static int32_t attack_length(const Planner *planner, const Piece *piece, Point point) {
    return distance_to_attack(survey_map(planner->helpers, piece), point, planner->horizon + 1);
}

static void add_dominations(const Planner *planner, const Piece *piece, Point stop) {
    const int32_t length = attack_length(planner, piece, stop);
    if (length == UNREACHABLE || length == 1 || stop == piece->point)
        return;
    const PointList posts = atlas_neighbours(planner->atlas, piece, ending_backwards(ENDING_ATTACK), stop);
    for (uint32_t each = 0; each < posts.count; each++)
        if (piece->side != planner->main->side ||
            !set_has(planner->way, posts.points[each], planner->atlas->board->words))
            add_arrival(planner, ZONE_DOMINATION, (Route){.piece = piece, .end = posts.points[each]}, stop,
                        length - 1);
}

static bool is_opposing_first(const Planner *planner, const Negation *negation) {
    return negation->level == 1 && negation->route.piece->side != planner->main->side;
}

static void add_protection(const Planner *planner, const Piece *friend) {
    const Zone *zone = planner->zone;
    for (const Negation *each = zone->negations; each < zone->negations + zone->negation_count; each++)
        if (is_opposing_first(planner, each))
            add_dominations(planner, friend, each->route.end);
}

static void add_interception(const Planner *planner, const Piece *enemy) {
    const Zone *zone = planner->zone;
    int32_t least_delay = UNREACHABLE;
    Point stop = NOWHERE;
    for (int32_t index = 1; index <= zone->attack->route.length; index++) {
        const int32_t length = attack_length(planner, enemy, zone->path[index]);
        if (length != UNREACHABLE && length - zone_stop_time(zone, index) < least_delay) {
            least_delay = length - zone_stop_time(zone, index);
            stop = zone->path[index];
        }
    }
    if (stop != NOWHERE && least_delay > 0 && atlas_can_take(planner->atlas, enemy, planner->main))
        add_dominations(planner, enemy, stop);
}

static void add_blocks(const Planner *planner, int side, const Word *points, int32_t limit) {
    const Atlas *atlas = planner->atlas;
    SET_FOR_EACH (point, points, atlas->board->words)
        for (const Piece *piece = atlas->pieces; piece < atlas->pieces + atlas->piece_count; piece++)
            if (piece->side == side && is_free(planner, piece))
                add_arrival(planner, ZONE_BLOCK, (Route){.piece = piece, .end = point}, point, limit);
}

/* Also gathers the way. */
static void block_main(const Planner *planner, Word *points) {
    const Zone *zone = planner->zone;
    const uint32_t words = planner->atlas->board->words;
    for (int32_t index = 1; index <= zone->attack->route.length; index++) {
        set_clear(points, words);
        set_add(points, zone->path[index]);
        atlas_add_passed(planner->atlas, planner->main, route_step_mode(zone->attack->route, index),
                         zone->path[index - 1], zone->path[index], points);
        set_union(planner->way, planner->way, points, words);
        add_blocks(planner, !planner->main->side, points, zone_stop_time(zone, index) - 1);
    }
}

/* Returns the layer's one point, or NOWHERE if the trajectories have a choice. */
static Point only_point(const Layer *layer) {
    Point point = NOWHERE;
    for (const Waypoint *each = layer->waypoints; each < layer->waypoints + layer->count; each++) {
        if (each->is_used && point != NOWHERE && point != each->point)
            return NOWHERE;
        point = each->is_used ? each->point : point;
    }
    return point;
}

static void block_negation(const Planner *planner, const Negation *negation, Word *points) {
    const uint32_t words = planner->atlas->board->words;
    for (int32_t index = 1; index <= negation->route.length; index++) {
        const Point from = only_point(&negation->bundle.layers[index - 1]);
        const Point to = only_point(&negation->bundle.layers[index]);
        set_clear(points, words);
        if (to != NOWHERE && index < negation->route.length)
            set_add(points, to);
        if (to != NOWHERE && from != NOWHERE)
            atlas_add_passed(planner->atlas, negation->route.piece, route_step_mode(negation->route, index),
                             from, to, points);
        set_subtract(points, points, planner->way, words);
        add_blocks(planner, planner->main->side, points, index);
    }
}

/* Adds each step of the piece to a point outside `shunned`, which may be NULL. */
static void add_steps(const Planner *planner, ZoneKind kind, const Piece *piece, const Word *shunned) {
    Atlas *atlas = planner->atlas;
    for (int mode = 0; mode <= REACH_CAPTURING; mode++) {
        const PointList ends = atlas_neighbours(atlas, piece, mode, piece->point);
        for (uint32_t each = 0; each < ends.count; each++) {
            const Point end = ends.points[each];
            const Piece *victim = mode ? atlas_piece_at(atlas, end) : NULL;
            if (shunned && set_has(shunned, end, atlas->board->words))
                continue;
            if (!mode)
                add_arrival(planner, kind, (Route){.piece = piece, .end = end}, piece->point, 1);
            else if (victim && victim->side != piece->side && atlas_can_take(atlas, piece, victim))
                add_once(
                    planner->helpers, planner->zone,
                    (Attack){{piece, end, ENDING_ATTACK, 1}, victim, .kind = kind, .focus = piece->point});
        }
    }
}

void auxiliaries_add(Survey *helpers, const Zone *zone, int32_t horizon) {
    Atlas *atlas = helpers->atlas;
    const Piece *main = zone->attack->route.piece;
    const Planner planner = {helpers, atlas, zone, main, horizon, atlas_new_set(atlas), atlas_new_set(atlas)};
    Word *points = atlas_new_set(atlas);
    if (!helpers->maps || !zone->path || !planner.way || !planner.taken || !points)
        return;
    /* On a shared board nothing is in anything's way. */
    if (!atlas->board->is_shared) {
        state_occupied(atlas->referee->program, atlas->state, planner.taken);
        block_main(&planner, points);
        for (const Negation *each = zone->negations; each < zone->negations + zone->negation_count; each++)
            if (is_opposing_first(&planner, each) && each->bundle.layers)
                block_negation(&planner, each, points);
    }
    for (const Piece *piece = atlas->pieces; piece < atlas->pieces + atlas->piece_count; piece++) {
        if (!is_free(&planner, piece))
            continue;
        if (piece->side != main->side) {
            add_interception(&planner, piece);
            continue;
        }
        add_protection(&planner, piece);
        if (set_has(planner.way, piece->point, atlas->board->words))
            add_steps(&planner, ZONE_UNBLOCK, piece, planner.way);
    }
    if (zone->attack->target && atlas_has_reach(atlas, zone->attack->target))
        add_steps(&planner, ZONE_RETREAT, zone->attack->target, NULL);
}

void auxiliaries_add_gateways(Survey *helpers, const Zone *zone, const Piece *piece, const Word *gateways) {
    SET_FOR_EACH (gateway, gateways, helpers->atlas->board->words) {
        const int32_t length = distance_of(survey_map(helpers, piece), gateway, MAX_SLOTS);
        if (length != UNREACHABLE && length > 0)
            add_once(
                helpers, zone,
                (Attack){{piece, gateway, ENDING_ARRIVAL, length}, .kind = ZONE_BLOCK, .focus = gateway});
    }
}
