#include "runtime/geometry/distance.h"

/* With more steps than this from one point, as a slider has, whole sets are quicker than lists. */
enum { MOST_LISTED_STEPS = 64 };

DistanceMap distance_map_from(Atlas *atlas, const Piece *piece) {
    return (DistanceMap){.atlas = atlas, .piece = *piece};
}

DistanceMap distance_map_to(Atlas *atlas, const Piece *piece, Point end, Ending ending) {
    return (DistanceMap){.atlas = atlas,
                         .piece = {piece->kind, piece->side, end},
                         .first_mode = ending_backwards(ending),
                         .mode = REACH_REVERSED};
}

static bool add_point(Atlas *atlas, Rings *rings, Point point, int32_t distance) {
    Point *points = archive_reserve(atlas, rings->points, rings->count, &rings->capacity, sizeof *points);
    if (!points)
        return false;
    rings->points = points;
    rings->points[rings->count++] = point;
    rings->steps[point] = distance + 1;
    return true;
}

static Rings *find_rings(DistanceMap *map) {
    Atlas *atlas = map->atlas;
    Rings ***table = &atlas->sheet->rings[atlas_table(atlas, &map->piece, map->first_mode) - atlas->tables];
    if (!*table)
        *table = archive_allocate(atlas, atlas->board->slots, sizeof(Rings *));
    if (!*table)
        return NULL;
    Rings **known = &(*table)[map->piece.point];
    if (*known)
        return *known;
    Rings *rings = archive_allocate(atlas, 1, sizeof *rings);
    if (rings)
        rings->steps = archive_allocate(atlas, atlas->board->slots, sizeof *rings->steps);
    if (rings && rings->steps && add_point(atlas, rings, map->piece.point, 0))
        *known = rings;
    return *known;
}

static bool has_rings(DistanceMap *map) {
    if (!map->rings)
        map->rings = find_rings(map);
    return map->rings;
}

static void spread_by_lists(DistanceMap *map, int mode, size_t end) {
    Rings *rings = map->rings;
    for (size_t index = rings->outer; index < end; index++) {
        const PointList next = atlas_neighbours(map->atlas, &map->piece, mode, rings->points[index]);
        for (uint32_t each = 0; each < next.count; each++)
            if (!rings->steps[next.points[each]])
                add_point(map->atlas, rings, next.points[each], rings->radius + 1);
    }
}

static void spread_by_sets(DistanceMap *map, int mode, size_t end) {
    Atlas *atlas = map->atlas;
    Rings *rings = map->rings;
    for (size_t index = rings->outer; index < end; index++)
        set_add(atlas->origin, rings->points[index]);
    atlas_reach(atlas, &map->piece, mode, atlas->origin, atlas->reached);
    set_clear(atlas->origin, atlas->board->words);
    SET_FOR_EACH (point, atlas->reached, atlas->board->words)
        if (!rings->steps[point])
            add_point(atlas, rings, point, rings->radius + 1);
}

/* Adds the next ring. Returns false if the work has stopped. */
static bool grow(DistanceMap *map) {
    Rings *rings = map->rings;
    if (!atlas_spend(map->atlas, 1))
        return false;
    const size_t end = rings->count;
    if (rings->radius == 0)
        spread_by_lists(map, map->first_mode, end);
    else if (atlas_neighbours(map->atlas, &map->piece, map->mode, map->piece.point).count <=
             MOST_LISTED_STEPS)
        spread_by_lists(map, map->mode, end);
    else
        spread_by_sets(map, map->mode, end);
    rings->outer = end;
    rings->radius = rings->count > end ? rings->radius + 1 : UNREACHABLE;
    return true;
}

int32_t distance_of(DistanceMap *map, Point point, int32_t limit) {
    if (!has_rings(map))
        return UNREACHABLE;
    const Rings *rings = map->rings;
    while (!rings->steps[point])
        if (rings->radius >= limit || !grow(map))
            return UNREACHABLE;
    return rings->steps[point] - 1 <= limit ? rings->steps[point] - 1 : UNREACHABLE;
}

bool distance_is_within(DistanceMap *map, Point point, int32_t radius) {
    return distance_of(map, point, radius) != UNREACHABLE;
}

bool distance_is(DistanceMap *map, Point point, int32_t radius) {
    return distance_of(map, point, radius) == radius;
}

static bool grow_to(DistanceMap *map, int32_t radius) {
    if (!has_rings(map))
        return false;
    while (map->rings->radius < radius)
        if (!grow(map))
            return false;
    return true;
}

/* Returns how many of the points found are nearer than `radius`. */
static size_t count_nearer(const Rings *rings, int32_t radius) {
    size_t low = 0;
    size_t high = rings->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (rings->steps[rings->points[middle]] <= radius)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

PointList distance_ring(DistanceMap *map, int32_t radius) {
    if (!grow_to(map, radius))
        return (PointList){0};
    const size_t first = count_nearer(map->rings, radius);
    return (PointList){map->rings->points + first, (uint32_t)(count_nearer(map->rings, radius + 1) - first)};
}

Point distance_nearest(DistanceMap *map, const Word *points, int32_t limit) {
    const uint32_t words = map->atlas->board->words;
    Point nearest = NOWHERE;
    for (int32_t radius = 1; nearest == NOWHERE && radius <= limit && set_any(points, words); radius++) {
        const PointList ring = distance_ring(map, radius);
        if (ring.count == 0)
            break;
        for (uint32_t each = 0; each < ring.count; each++)
            if (set_has(points, ring.points[each], words) &&
                (nearest == NOWHERE || ring.points[each] < nearest))
                nearest = ring.points[each];
    }
    return nearest;
}

static bool enter_captures(DistanceMap *map, Point from) {
    Atlas *atlas = map->atlas;
    Rings *rings = map->rings;
    const PointList victims = atlas_neighbours(atlas, &map->piece, REACH_CAPTURING, from);
    if (victims.count && !rings->attacks)
        rings->attacks = archive_allocate(atlas, atlas->board->slots, sizeof *rings->attacks);
    for (uint32_t each = 0; rings->attacks && each < victims.count; each++) {
        const Point victim = victims.points[each];
        if (rings->attacks[victim])
            continue;
        rings->attacks[victim] = rings->steps[from];
        set_add(rings->patches, victim / PATCH_SIZE);
        slot_range_add(&rings->attacked, victim);
    }
    return rings->attacks || !victims.count;
}

const Rings *distance_attacks(DistanceMap *map, int32_t limit) {
    if (map->rings && map->rings->patches && map->rings->attack_radius >= limit)
        return map->rings;
    if (!grow_to(map, limit - 1))
        return NULL;
    Rings *rings = map->rings;
    if (!rings->patches)
        rings->patches = archive_allocate(map->atlas, patch_words(map->atlas->board), sizeof(Word));
    if (!rings->patches)
        return NULL;
    for (const size_t end = count_nearer(rings, limit); rings->attacker_count < end; rings->attacker_count++)
        if (!atlas_spend(map->atlas, 0) || !enter_captures(map, rings->points[rings->attacker_count]))
            return NULL;
    rings->attack_radius = limit > rings->attack_radius ? limit : rings->attack_radius;
    return rings;
}

int32_t distance_to_attack(DistanceMap *map, Point end, int32_t limit) {
    const Rings *rings = distance_attacks(map, limit);
    if (!rings || !set_has(rings->patches, end / PATCH_SIZE, patch_words(map->atlas->board)))
        return UNREACHABLE;
    return rings->attacks[end] && rings->attacks[end] <= limit ? rings->attacks[end] : UNREACHABLE;
}

int32_t distance_to_end(DistanceMap *map, Point end, Ending ending, int32_t limit) {
    if (ending == ENDING_ARRIVAL)
        return distance_of(map, end, limit);
    const PointList origins = atlas_neighbours(map->atlas, &map->piece, ending_backwards(ending), end);
    int32_t least = UNREACHABLE;
    for (uint32_t index = 0; index < origins.count; index++) {
        const int32_t distance = distance_of(map, origins.points[index], limit - 1);
        if (distance == UNREACHABLE)
            continue;
        least = distance + 1;
        limit = distance;
    }
    return least;
}
