#include "runtime/geometry/distance.h"

DistanceMap distance_map_from(Atlas *atlas, const Piece *piece) {
    return (DistanceMap){.atlas = atlas, .piece = *piece};
}

DistanceMap distance_map_to(Atlas *atlas, const Piece *piece, Point end, Ending ending) {
    return (DistanceMap){.atlas = atlas,
                         .piece = {piece->kind, piece->side, end},
                         .first_mode = ending_backwards(ending),
                         .mode = REACH_REVERSED};
}

/* Adds the next ball. Returns false if there is none. */
static bool grow(DistanceMap *map) {
    Atlas *atlas = map->atlas;
    const uint32_t words = atlas->board->words;
    const Word **balls =
        atlas_extend(atlas, &atlas->arena, map->balls, (size_t)map->ball_count, sizeof(const Word *));
    Word *ball = atlas_new_set(atlas);
    if (!map->ring)
        map->ring = atlas_new_set(atlas);
    if (!balls || !ball || !map->ring || !atlas_spend(atlas, 1))
        return false;
    map->balls = balls;
    if (map->ball_count == 0) {
        set_add(ball, map->piece.point);
        set_copy(map->ring, ball, words);
    } else {
        const Word *inner = balls[map->ball_count - 1];
        atlas_reach(atlas, &map->piece, map->ball_count == 1 ? map->first_mode : map->mode, map->ring, ball);
        set_subtract(map->ring, ball, inner, words);
        set_union(ball, ball, inner, words);
    }
    if (!set_any(map->ring, words))
        return false;
    balls[map->ball_count++] = ball;
    return true;
}

static bool is_mapped(const DistanceMap *map, Point point, int32_t radius) {
    if (radius >= map->ball_count)
        radius = map->ball_count - 1;
    return radius >= 0 && set_has(map->balls[radius], point, map->atlas->board->words);
}

bool distance_is_within(DistanceMap *map, Point point, int32_t radius) {
    while (!is_mapped(map, point, radius)) {
        if (map->is_complete || radius < map->ball_count)
            return false;
        map->is_complete = !grow(map);
    }
    return true;
}

bool distance_is(DistanceMap *map, Point point, int32_t radius) {
    return distance_is_within(map, point, radius) && !is_mapped(map, point, radius - 1);
}

int32_t distance_of(DistanceMap *map, Point point, int32_t limit) {
    if (!distance_is_within(map, point, limit))
        return UNREACHABLE;
    int32_t low = 0;
    int32_t high = map->ball_count - 1;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (is_mapped(map, point, middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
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
