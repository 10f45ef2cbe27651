/* The order of the moves in a race, and the zones that each serves. */
#include "runtime/geometry/grammar/race_search.h"

#include "runtime/geometry/grammar/run_status.h"

enum {
    PRIORITY_CAPTURE = 9000000,
    PRIORITY_GATEWAY = 8000000,
    PRIORITY_DASH = 7000000, /* a runner that gets through, or cannot wait */
    PRIORITY_ZONE = 1000000, /* for each zone that a guard's move serves */
    PRIORITY_PUSH = 500000,
    PRIORITY_APPROACH = 16000, /* for coming a step nearer to every stop */
    PRIORITY_WAY = 16,
    PRIORITY_IDLE = -1000000,
};

enum { LARGEST_GAIN = 32 /* the most steps by which one move counts as nearing a stop */ };

static const Run *run_of(const Race *race, const Piece *runner) {
    for (const Run *run = race->runs; run < race->runs + race->count; run++)
        if (run->runner == runner)
            return run;
    return NULL;
}

/* Returns the least time of the enemy's runs that get through, or FAR. */
static int32_t rival_time(const Race *race, int side) {
    int32_t time = FAR;
    for (const Run *run = race->runs; run < race->runs + race->count; run++)
        if (run->runner->side != side && run->status == RUN_PROTECT && run->time < time)
            time = run->time;
    return time;
}

/* The last arrival that is in time comes straight after the rival's. */
static bool is_in_time(const Race *race, const Run *run) {
    return run->status == RUN_PROTECT && run->time - 1 <= rival_time(race, run->runner->side);
}

static void plan_run(const Race *race, const Run *run, PieceStep shift, Branch *branch) {
    const int32_t *distances = run->goal->distances;
    const bool is_lesser = shift.becomes != NO_INDEX && shift.becomes != run->goal->becomes;
    if (distances[shift.to] >= run->length && !branch->zone_count)
        return;
    branch_serve(branch, PURPOSE_RUN, run->path[run->length]);
    branch->is_dormant = is_lesser;
    if (is_lesser || branch->zone_count > 1)
        return;
    const bool cannot_wait = run->length - 1 == rival_time(race, run->runner->side);
    const bool is_main = shift.to == run->path[1];
    if (is_in_time(race, run) || (cannot_wait && run->status != RUN_INTERCEPT))
        branch->priority = PRIORITY_DASH;
    else
        branch->priority = run->status == RUN_INTERCEPT ? 0 : PRIORITY_PUSH;
    branch->priority += is_main - 2 * run->length;
}

/* A run needs no guard of its own side if it gets through alone. */
static bool concerns(const Run *run, const Piece *guard) {
    return run->runner->side != guard->side || run->status != RUN_PROTECT || run->guard;
}

static int32_t to_stop(const Race *race, const Piece *guard, Point from, Point stop) {
    return from == stop ? 1 : chart_distances(race->scene->chart, guard, stop, ENDING_ATTACK)[from];
}

/* Counts the shortest trajectories' next steps from a point. More of them leave more choice. */
static int32_t count_ways(const Race *race, const Piece *guard, Point from, Point stop) {
    Chart *chart = race->scene->chart;
    const int32_t *distances = chart_distances(chart, guard, stop, ENDING_ARRIVAL);
    const PointList ends = atlas_neighbours(chart->atlas, guard, 0, from);
    int32_t count = 0;
    for (uint32_t index = 0; index < ends.count; index++)
        count += distances[ends.points[index]] < distances[from];
    return count;
}

static void plan_guard(const Race *race, const Piece *guard, Point to, Branch *branch) {
    int32_t progress = 0;
    for (const Run *run = race->runs; run < race->runs + race->count; run++) {
        if (!concerns(run, guard))
            continue;
        const bool is_friend = run->runner->side == guard->side;
        int32_t gain = 0;
        int32_t ways = 0;
        bool serves = false;
        for (int32_t index = 0; index <= run->length; index++) {
            const int32_t after = to_stop(race, guard, to, run->path[index]);
            if (after == FAR)
                continue;
            /* A guard that cannot capture is FAR from a stop until it stands there. */
            const int32_t before =
                least_of(to_stop(race, guard, guard->point, run->path[index]), after + LARGEST_GAIN);
            serves |= after < before || after == 1;
            gain += before - after + (after == 1);
            progress += before - after;
            ways += count_ways(race, guard, to, run->path[index]);
        }
        if (serves)
            branch_serve(branch, is_friend ? PURPOSE_ESCORT : PURPOSE_INTERCEPT, run->runner->point);
        branch->priority +=
            serves * PRIORITY_ZONE + (gain * PRIORITY_APPROACH + ways * PRIORITY_WAY) / (run->length + 1);
        if (is_friend && run->guard == guard && run->gateway != NOWHERE &&
            (is_in_time(race, run) || (run->status == RUN_SHADOWED && rival_time(race, guard->side) < FAR))) {
            const int32_t *distances =
                chart_distances(race->scene->chart, guard, run->gateway, ENDING_ARRIVAL);
            branch->priority += distances[to] < distances[guard->point] ? PRIORITY_GATEWAY : 0;
        }
    }
    branch->cost = progress <= 0;
}

/* Returns the moves to a point from which the guard attacks the runner, and is not attacked by it. */
static int32_t to_safe_attack(const Race *race, const Piece *guard, Point from, const Piece *runner) {
    const Scene *scene = race->scene;
    const PointList posts =
        atlas_neighbours(scene->chart->atlas, guard, ending_backwards(ENDING_ATTACK), runner->point);
    int32_t moves = FAR;
    for (const Point *post = posts.points; post < posts.points + posts.count; post++)
        if (!scene_dominates(scene, runner, runner->point, *post))
            moves = least_of(moves, chart_distances(scene->chart, guard, *post, ENDING_ARRIVAL)[from]);
    return moves;
}

/* Returns whether a guard on `left` is at least as near to every stop, and to each enemy runner, as on
 * `right`. */
static bool is_as_near(const Race *race, const Piece *guard, Point left, Point right) {
    for (const Run *run = race->runs; run < race->runs + race->count; run++) {
        for (int32_t index = 0; concerns(run, guard) && index <= run->length; index++)
            if (to_stop(race, guard, left, run->path[index]) > to_stop(race, guard, right, run->path[index]))
                return false;
        if (run->runner->side != guard->side &&
            to_safe_attack(race, guard, left, run->runner) > to_safe_attack(race, guard, right, run->runner))
            return false;
    }
    return true;
}

/* A guard's move that does nothing which a better one does not do waits for a bad line to bring it in. */
static bool is_outdone(const Race *race, const Branch *branch, const Branch *branches, size_t count) {
    const Scene *scene = race->scene;
    const PieceStep shift = piece_step(scene->program, branch->move);
    for (const Branch *other = branches; other < branches + count; other++) {
        const PieceStep rival = piece_step(scene->program, other->move);
        const bool is_better =
            other->priority > branch->priority || (other->priority == branch->priority && other < branch);
        if (is_better && rival.from == shift.from && !rival.is_strike &&
            !scene_is_dominated(scene, !scene->mover, rival.to) &&
            is_as_near(race, scene_piece_at(scene, shift.from), rival.to, shift.to))
            return true;
    }
    return false;
}

static void plan_move(const Race *race, Branch *branch) {
    const Scene *scene = race->scene;
    const PieceStep shift = piece_step(scene->program, branch->move);
    const Piece *piece = shift.from == NOWHERE ? NULL : scene_piece_at(scene, shift.from);
    if (!piece)
        return;
    const Piece *victim = scene_piece_at(scene, shift.to);
    const Run *run = run_of(race, piece);
    if (victim) {
        branch_serve(branch, PURPOSE_CAPTURE, shift.to);
        branch->priority = PRIORITY_CAPTURE;
    }
    if (run && !shift.is_strike)
        plan_run(race, run, shift, branch);
    else if (!run && !victim)
        plan_guard(race, piece, shift.to, branch);
    if (!victim && !run && scene_is_dominated(scene, !piece->side, shift.to)) {
        branch->is_closed = true;
        branch->priority = 0;
    }
}

void race_plan(Tree *tree, Branch *branches, size_t count) {
    const Race *race = &tree->race;
    for (Branch *branch = branches; branch < branches + count; branch++)
        plan_move(race, branch);
    for (Branch *branch = branches; branch < branches + count; branch++) {
        const Purpose purpose = branch->motives[0].purpose;
        if (purpose == PURPOSE_ESCORT || purpose == PURPOSE_INTERCEPT)
            branch->is_dormant = branch->is_closed || is_outdone(race, branch, branches, count);
        else if (purpose == PURPOSE_WAIT)
            branch->is_dormant = true;
    }
    for (Branch *branch = branches; branch < branches + count; branch++)
        branch->priority += branch->zone_count ? 0 : PRIORITY_IDLE;
}
