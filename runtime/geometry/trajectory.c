#include "runtime/geometry/trajectory.h"

static bool admits_shortest(void *map, Stride stride, Notes *notes) {
    (void)notes;
    return distance_is(map, stride.from, stride.index);
}

Bundle trajectories_shortest(DistanceMap *map, Route route, Arena *arena) {
    return bundle_sift(map->atlas, route, (Sieve){.admits = admits_shortest, .context = map}, arena);
}

typedef struct {
    DistanceMap *from_start;
    DistanceMap to_end;
    int32_t length;
} Detour;

/* Going backwards, a trajectory keeps to a shortest way to the end for as long as it can, so it has one
 * dock here however many it passes. The notes are those of its later points that the first part, which
 * meets each point at its distance from the start, might yet come upon. */
static bool admits_detour(void *context, Stride stride, Notes *notes) {
    Detour *detour = context;
    const bool is_after_dock = distance_is(&detour->to_end, stride.from, detour->length - stride.index) &&
                               distance_is_within(detour->from_start, stride.from, stride.index);
    const bool is_before_dock = distance_is(detour->from_start, stride.from, stride.index) &&
                                distance_is(detour->from_start, stride.to, stride.index + 1);
    if (!is_after_dock && !is_before_dock)
        return false;
    notes->items[notes->count++] = stride.to;
    size_t kept = 0;
    for (size_t index = 0; index < notes->count; index++) {
        const Point later = notes->items[index];
        if (later == stride.from)
            return false;
        if (distance_is_within(detour->from_start, later, stride.index - 1))
            notes->items[kept++] = later;
    }
    notes->count = kept;
    return true;
}

Bundle trajectories_admissible(DistanceMap *map, Route route, Arena *arena, Word *docks) {
    Atlas *atlas = map->atlas;
    Detour detour = {map, distance_map_to(atlas, route.piece, route.end, route.ending), route.length};
    SET_FOR_EACH (point, atlas->board->points, atlas->board->words) {
        const int32_t distance = distance_of(map, point, route.length - 1);
        if (distance != UNREACHABLE && distance_is(&detour.to_end, point, route.length - distance))
            set_add(docks, point);
    }
    if (!set_any(docks, atlas->board->words))
        return (Bundle){.length = route.length};
    return bundle_sift(atlas, route, (Sieve){.admits = admits_detour, .context = &detour}, arena);
}
