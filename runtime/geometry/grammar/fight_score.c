/* The score of a fight as it stands: material, runners, and the hunt for a last piece. */
#include "runtime/geometry/grammar/fight.h"

#include <stdlib.h>

/* Worths here are in the cheapest pieces. */
enum { HUNTING_LEAD = 4, FARTHEST_HUNT = 8, LARGEST_ROOM = 64, ROOM_WORTH = 160, ROOM_OFFSET = 12 };

int64_t fight_run_worth(const Scene *scene, const Piece *runner, int32_t length, bool is_unopposed) {
    const int64_t gain = scene_goal_gain(scene, runner);
    return is_unopposed ? 2 * gain / (length + 2) : gain / (2 * (int64_t)length * length + 4);
}

/* Counts the points that a piece can get to without stopping on one that is dominated, up to the limit. */
static int64_t count_room(const Scene *scene, const Piece *prey) {
    Point room[LARGEST_ROOM] = {prey->point};
    int64_t count = 1;
    set_clear(scene->scratch, scene->program->board.words);
    set_add(scene->scratch, prey->point);
    for (int64_t next = 0; next < count; next++) {
        const PointList ends = atlas_neighbours(scene->chart->atlas, prey, 0, room[next]);
        for (const Point *end = ends.points; end < ends.points + ends.count && count < LARGEST_ROOM; end++) {
            if (set_has(scene->scratch, *end, scene->program->board.words))
                continue;
            set_add(scene->scratch, *end);
            if (scene->occupants[*end] == VACANT && !scene_is_dominated(scene, !prey->side, *end))
                room[count++] = *end;
        }
    }
    return count;
}

/* Against a last piece, more material is no progress. Less room for it is, and shorter attacks on it. */
static int64_t hunt_worth(const Scene *scene, int side) {
    const Piece *prey = NULL;
    for (const Piece *piece = scene->pieces; piece < scene->pieces + scene->count; piece++) {
        if (piece->side != side && prey)
            return 0;
        prey = piece->side != side ? piece : prey;
    }
    if (!prey)
        return 0;
    int64_t worth = ROOM_WORTH * scene->least_worth / (count_room(scene, prey) + ROOM_OFFSET);
    for (const Piece *piece = scene->pieces; piece < scene->pieces + scene->count; piece++) {
        const int32_t length = chart_distances(scene->chart, piece, prey->point, ENDING_ATTACK)[piece->point];
        if (piece != prey && length < FARTHEST_HUNT)
            worth += (FARTHEST_HUNT - (length > 2 ? length : 2)) * scene->least_worth / 2;
    }
    return worth;
}

int64_t fight_appraise(const Scene *scene) {
    int64_t worths[SIDE_COUNT] = {0};
    int32_t quickest[SIDE_COUNT] = {FAR, FAR};
    int32_t winning[SIDE_COUNT] = {FAR, FAR};
    for (const Piece *piece = scene->pieces; piece < scene->pieces + scene->count; piece++) {
        const KindGoal *goal = chart_goal(scene->chart, piece);
        const int32_t length = goal->distances ? goal->distances[piece->point] : FAR;
        const int side = piece->side;
        worths[side] += scene_worth(scene, piece);
        if (length == FAR)
            continue;
        const bool is_unopposed =
            length <= RUN_HORIZON && race_is_unopposed(scene, piece, side != scene->mover);
        worths[side] += fight_run_worth(scene, piece, length, is_unopposed);
        if (length < quickest[side])
            quickest[side] = length;
        if (is_unopposed && goal->reward == GOAL_WINS && length < winning[side])
            winning[side] = length;
    }
    const int mover = scene->mover;
    if (winning[mover] < FAR && winning[mover] <= quickest[!mover])
        return SCORE_SURE - winning[mover];
    if (winning[!mover] < quickest[mover])
        return winning[!mover] - SCORE_SURE;
    const int64_t lead = worths[mover] - worths[!mover];
    if (llabs(lead) < HUNTING_LEAD * scene->least_worth)
        return lead;
    return lead > 0 ? lead + hunt_worth(scene, mover) : lead - hunt_worth(scene, !mover);
}
