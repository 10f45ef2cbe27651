#include "runtime/geometry/zones/detour.h"

#include <stdlib.h>

#include "runtime/geometry/trajectory.h"

typedef struct {
    const Point *points;
    int32_t length, time;
} Way;

typedef struct {
    Way *items;
    size_t count;
} Ways;

static int compare_ways(const void *left_way, const void *right_way) {
    const Way *left = left_way;
    const Way *right = right_way;
    if (left->length != right->length)
        return left->length - right->length;
    for (int32_t index = 0; index <= left->length; index++)
        if (left->points[index] != right->points[index])
            return left->points[index] - right->points[index];
    return 0;
}

static bool add_way(Atlas *atlas, Arena *arena, Ways *ways, Way way) {
    Way *items = atlas_extend(atlas, arena, ways->items, ways->count, sizeof way);
    if (!items)
        return false;
    ways->items = items;
    items[ways->count++] = way;
    return atlas_spend(atlas, 1);
}

static void sort_ways(Ways ways) {
    if (ways.count)
        qsort(ways.items, ways.count, sizeof *ways.items, compare_ways);
}

static bool holds(Ways sorted, Way way) {
    return sorted.count && bsearch(&way, sorted.items, sorted.count, sizeof way, compare_ways);
}

static void list_ways(DistanceMap *map, Route route, const End *end, Arena *arena, Ways *ways) {
    Atlas *atlas = map->atlas;
    Word *docks = atlas_allocate(atlas, arena, atlas->board->words, sizeof(Word));
    if (!docks)
        return;
    const Bundle bundle = route.length == end->length ? trajectories_shortest(map, route, arena)
                                                      : trajectories_admissible(map, route, arena, docks);
    for (int64_t rank = 0; rank < bundle.count.exact; rank++) {
        Point *points = atlas_allocate(atlas, arena, (size_t)route.length + 1, sizeof *points);
        if (!points)
            return;
        bundle_path(&bundle, rank, points);
        if (!add_way(atlas, arena, ways, (Way){points, route.length, end->time}))
            return;
    }
}

static bool begins_with_another(Ways sorted, Way way) {
    while (--way.length > 0)
        if (holds(sorted, way))
            return true;
    return false;
}

static void add_negation(Atlas *atlas, Zone *zone, Negation negation, Way way) {
    Point *path = atlas_allocate(atlas, &zone->arena, (size_t)way.length + 1, sizeof *path);
    Negation *negations =
        atlas_extend(atlas, &zone->arena, zone->negations, zone->negation_count, sizeof negation);
    negation.bundle = bundle_of_path(atlas, negation.route, way.points, &zone->arena);
    if (!path || !negations || !negation.bundle.layers)
        return;
    negation.sample = memcpy(path, way.points, ((size_t)way.length + 1) * sizeof *path);
    zone->negations = negations;
    negations[zone->negation_count++] = negation;
    for (int32_t index = 1; index < way.length; index++)
        zone_add_mark(atlas, zone, (Mark){path[index], negation_stop_time(&negation), negation.route.piece});
}

void detour_round(DistanceMap *map, const Piece *piece, const Round *round, Zone *zone) {
    Atlas *atlas = map->atlas;
    const bool is_protector = piece->side == zone->attack->route.piece->side;
    Arena scratch = {0};
    Ways found = {0};
    Ways known = {0};
    for (const End *end = round->ends; end < round->ends + round->count; end++)
        for (int32_t length = end->length; length <= (is_protector ? 1 : end->time) && atlas_spend(atlas, 1);
             length++)
            list_ways(map, (Route){piece, end->point, ENDING_ATTACK, length}, end, &scratch, &found);
    for (const Negation *each = zone->negations; each < zone->negations + zone->negation_count; each++)
        if (each->route.piece == piece)
            add_way(atlas, &scratch, &known, (Way){each->sample, each->route.length, each->time});
    sort_ways(found);
    sort_ways(known);
    for (size_t index = 0; index < found.count && atlas_spend(atlas, 0); index++) {
        const Way way = found.items[index];
        const Negation negation = {.route = {piece, way.points[way.length], ENDING_ATTACK, way.length},
                                   .level = round->level,
                                   .time = way.time,
                                   .round = round};
        if (!holds(known, way) && !begins_with_another(found, way))
            add_negation(atlas, zone, negation, way);
    }
    arena_free(&scratch);
}
