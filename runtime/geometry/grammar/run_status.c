#include "runtime/geometry/grammar/run_status.h"

enum { NEAR = 3 };

/* A piece's ways about a run: an interceptor's round what `guard` dominates, or a guard's round every enemy.
 */
typedef struct {
    Race *race;
    const Run *run;
    const Piece *walker, *guard;
    bool fears_runner; /* it also keeps off what the runner dominates as it runs */
    size_t count;
} Walk;

static bool is_denied(const Walk *walk, Point point, int32_t moves) {
    const Scene *scene = walk->race->scene;
    const Run *run = walk->run;
    if (walk->walker->side == run->runner->side)
        return scene->occupants[point] != VACANT || scene_is_dominated(scene, !run->runner->side, point);
    if (walk->guard &&
        (point == walk->guard->point || scene_dominates(scene, walk->guard, walk->guard->point, point)))
        return true;
    if (!walk->fears_runner)
        return false;
    const Piece *occupant = scene_piece_at(scene, point);
    const Point runner = run->path[least_of(moves - scene_head_start(scene, run->runner), run->length)];
    return (occupant && occupant != run->runner) || scene_dominates(scene, run->runner, runner, point);
}

static void begin_walk(Walk *walk, int32_t radius) {
    Race *race = walk->race;
    race->walked[walk->count++] = walk->walker->point;
    race->walk[walk->walker->point] = 0;
    for (size_t next = 0; next < walk->count && race->walk[race->walked[next]] < radius; next++) {
        if (chart_is_late(race->scene->chart, next + 1))
            return;
        const int32_t moves = race->walk[race->walked[next]] + 1;
        const PointList ends =
            atlas_neighbours(race->scene->chart->atlas, walk->walker, 0, race->walked[next]);
        for (const Point *end = ends.points; end < ends.points + ends.count; end++) {
            if (race->walk[*end] == FAR && !is_denied(walk, *end, moves)) {
                race->walk[*end] = moves;
                race->walked[walk->count++] = *end;
            }
        }
    }
}

static int32_t walk_to_attack(const Walk *walk, Point stop) {
    const PointList origins = atlas_neighbours(walk->race->scene->chart->atlas, walk->walker,
                                               ending_backwards(ENDING_ATTACK), stop);
    int32_t moves = FAR;
    for (uint32_t index = 0; index < origins.count; index++)
        moves = least_of(moves, walk->race->walk[origins.points[index]] + 1);
    return moves;
}

static void end_walk(const Walk *walk) {
    for (size_t index = 0; index < walk->count; index++)
        walk->race->walk[walk->race->walked[index]] = FAR;
}

static void set_deadlines(Race *race, const Run *run, const Piece *guard) {
    const Scene *scene = race->scene;
    for (int32_t index = 0; index <= run->length; index++)
        race->deadlines[index] = (Deadline){FAR, FAR, FAR};
    for (const Piece *enemy = scene->pieces; enemy < scene->pieces + scene->count; enemy++) {
        if (enemy->side == run->runner->side)
            continue;
        const bool is_shy = guard && !scene_is_runner(scene, enemy) &&
                            chart_is_deterred(scene->chart, enemy, run->runner, guard);
        Walk walk = {race, run, enemy, guard, false, 0};
        if (is_shy)
            begin_walk(&walk, run->length + 2);
        for (int32_t index = 0; index <= run->length; index++) {
            const Point stop = run->path[index];
            Deadline *deadline = &race->deadlines[index];
            const int32_t time = index ? scene_time_to_stop(scene, enemy, stop)
                                       : scene_distance(scene, enemy, stop, ENDING_ATTACK);
            if (is_shy) {
                deadline->shy = least_of(deadline->shy, time);
                deadline->held =
                    least_of(deadline->held, least_of(race->walk[stop], walk_to_attack(&walk, stop)));
            } else {
                deadline->bold = least_of(deadline->bold, time);
            }
        }
        end_walk(&walk);
    }
}

/* A plan: the guard walks to a gateway and covers the stops from `first` on that it dominates there, and the
 * runner outruns the enemy on the others. Without a guard it outruns the enemy everywhere. */
typedef struct {
    const Piece *guard;
    Point gateway;
    int32_t moves; /* the guard's */
    int32_t first;
    bool is_in_way; /* the guard stands on a stop */
} Escort;

static bool covers(const Race *race, const Run *run, const Escort *escort, int32_t index) {
    return escort->guard && index >= escort->first &&
           scene_dominates(race->scene, escort->guard, escort->gateway, run->path[index]);
}

static int32_t shy_time(const Race *race, const Escort *escort, int32_t index) {
    return escort->moves <= 1 ? race->deadlines[index].held : race->deadlines[index].shy;
}

/* Returns the enemy's move before which the guard must be on the gateway. */
static int32_t escort_due(Race *race, const Run *run, const Escort *escort) {
    const Scene *scene = race->scene;
    const Piece *guard = escort->guard;
    int32_t due = FAR;
    for (int32_t index = escort->first; index <= run->length; index++) {
        const bool is_held =
            escort->moves <= 1 && guard && scene_dominates(scene, guard, guard->point, run->path[index]);
        if (covers(race, run, escort, index) && !is_held)
            due = least_of(due, shy_time(race, escort, index));
    }
    for (const Piece *enemy = scene->pieces; escort->moves && enemy < scene->pieces + scene->count; enemy++) {
        if (enemy->side == guard->side)
            continue;
        int32_t moves = scene_distance(scene, enemy, escort->gateway, ENDING_ATTACK) - 1;
        if (escort->moves == 1 && moves == 1 && !scene_is_runner(scene, enemy)) {
            Walk walk = {race, run, enemy, guard, false, 0};
            begin_walk(&walk, 1);
            moves = least_of(2, walk_to_attack(&walk, escort->gateway) - 1);
            end_walk(&walk);
        }
        due = least_of(due, moves);
    }
    return due;
}

/* Takes the plan if each of its jobs, done in the order in which they fall due, is done in time. */
static void try_escort(Race *race, Run *run, const Escort *escort) {
    const int32_t start = scene_head_start(race->scene, run->runner);
    const int32_t due = escort_due(race, run, escort);
    int32_t steps_before = 0;
    for (int32_t index = 0; index <= run->length; index++) {
        const int32_t time = shy_time(race, escort, index);
        if (race->deadlines[index].bold <= index + escort->moves + start || time == 0)
            return;
        if (covers(race, run, escort, index))
            continue;
        if (index + 1 + (due <= time || escort->is_in_way ? escort->moves : 0) > time - start)
            return;
        steps_before = time <= due ? index + 1 : steps_before;
    }
    if (escort->moves + steps_before > due - start)
        return;
    /* The guard's other moves each answer one of the interceptor's, and so lose no time in a race. */
    const bool loses_move = escort->moves > 0 && (escort->moves >= due || escort->is_in_way);
    if (run->status == RUN_PROTECT && run->time <= run->length + loses_move)
        return;
    run->status = RUN_PROTECT;
    run->time = run->length + loses_move;
    run->guard = escort->guard;
    run->gateway = loses_move ? escort->gateway : NOWHERE;
    run->post = loses_move ? escort->gateway : escort->guard ? escort->guard->point : NOWHERE;
}

static bool is_stop(const Run *run, Point point) {
    for (int32_t index = 0; index <= run->length; index++)
        if (run->path[index] == point)
            return true;
    return false;
}

/* Returns whether no friend but the guard is in the runner's way, and no enemy watches a point it passes. */
static bool is_clear(const Race *race, const Run *run, const Piece *guard) {
    const Scene *scene = race->scene;
    for (int32_t index = 1; index <= run->length; index++) {
        const Step *step = chart_step(scene->chart, run->runner, 0, run->path[index - 1], run->path[index]);
        if (!step || scene_count_blockers(scene, step) ||
            (scene->occupants[step->end] != VACANT && (!guard || step->end != guard->point)))
            return false;
        for (uint32_t passed = 0; passed < step->passed.count; passed++)
            if (scene_is_dominated(scene, !run->runner->side, step->passed.points[passed]))
                return false;
    }
    return true;
}

/* Returns whether a guard on `post` is as near as the interceptor to every stop, from the other side of them.
 */
static bool shadows(const Race *race, const Run *run, const Piece *guard, Point post,
                    const Piece *interceptor) {
    const Scene *scene = race->scene;
    const int32_t apart = scene_distance(scene, interceptor, post, ENDING_ATTACK);
    bool is_across = false;
    for (int32_t index = 0; index <= run->length; index++) {
        const int32_t moves = chart_distances(scene->chart, guard, run->path[index], ENDING_ATTACK)[post];
        const int32_t deadline = race->deadlines[index].shy;
        if (post == run->path[index] || moves > deadline ||
            race->deadlines[index].bold <= index + 1 + (post != guard->point))
            return false;
        is_across |= moves + deadline <= apart;
    }
    return is_across;
}

static void try_shadow(const Race *race, Run *run, const Piece *guard) {
    const Scene *scene = race->scene;
    const Piece *interceptor = NULL;
    for (const Piece *enemy = scene->pieces; enemy < scene->pieces + scene->count; enemy++) {
        if (enemy->side == guard->side || scene_is_runner(scene, enemy))
            continue;
        if (interceptor)
            return;
        interceptor = enemy;
    }
    if (!interceptor)
        return;
    const PointList ends = atlas_neighbours(scene->chart->atlas, guard, 0, guard->point);
    const uint32_t count = scene_head_start(scene, guard) ? 0 : ends.count;
    for (uint32_t index = 0; index <= count; index++) {
        const Point post = index ? ends.points[index - 1] : guard->point;
        if (index && (scene->occupants[post] != VACANT || scene_is_dominated(scene, !guard->side, post)))
            continue;
        if (shadows(race, run, guard, post, interceptor)) {
            run->status = RUN_SHADOWED;
            run->time = run->length + (index > 0);
            run->guard = guard;
            run->gateway = index ? post : NOWHERE;
            run->post = post;
            return;
        }
    }
}

/* Near a gateway, the pieces in the way make a difference. */
static int32_t moves_to_gateway(Race *race, const Run *run, const Piece *guard, Point gateway) {
    const int32_t bare = scene_distance(race->scene, guard, gateway, ENDING_ARRIVAL);
    if (bare > NEAR)
        return bare;
    Walk walk = {race, run, guard, NULL, false, 0};
    begin_walk(&walk, bare + 1);
    const int32_t moves = race->walk[gateway];
    end_walk(&walk);
    return moves;
}

static void try_guard(Race *race, Run *run, const Piece *guard) {
    const Scene *scene = race->scene;
    if (!is_clear(race, run, guard))
        return;
    set_deadlines(race, run, guard);
    const bool is_in_way = guard && is_stop(run, guard->point);
    if (!is_in_way)
        try_escort(race, run, &(Escort){guard, guard ? guard->point : NOWHERE, 0, 0, false});
    if (!guard || run->status == RUN_PROTECT)
        return;
    const PointList gateways =
        atlas_neighbours(scene->chart->atlas, guard, ending_backwards(ENDING_ATTACK), run->path[run->length]);
    for (const Point *gateway = gateways.points; gateway < gateways.points + gateways.count; gateway++) {
        if (scene->occupants[*gateway] != VACANT || is_stop(run, *gateway))
            continue;
        Escort escort = {guard, *gateway, moves_to_gateway(race, run, guard, *gateway), 0, is_in_way};
        for (; escort.moves < FAR && escort.first <= run->length; escort.first++)
            if (covers(race, run, &escort, escort.first))
                try_escort(race, run, &escort);
    }
    if (run->status == RUN_UNDECIDED)
        try_shadow(race, run, guard);
}

static void try_protection(Race *race, Run *run) {
    const Scene *scene = race->scene;
    const int side = run->runner->side;
    for (const Piece *piece = scene->pieces; piece < scene->pieces + scene->count; piece++)
        if (piece->side == side && scene->is_priceless[piece->kind] &&
            scene_is_dominated(scene, !side, piece->point))
            return;
    try_guard(race, run, NULL);
    for (const Piece *guard = scene->pieces; guard < scene->pieces + scene->count; guard++)
        if (run->status != RUN_PROTECT && guard->side == side && !scene_is_runner(scene, guard) &&
            !scene_is_dominated(scene, !side, guard->point))
            try_guard(race, run, guard);
}

/* Returns the runner's friend that is the soonest to dominate a stop, and sets `moves` to how soon. */
static const Piece *nearest_friend(const Scene *scene, const Run *run, Point stop, int32_t *moves) {
    const Piece *nearest = NULL;
    *moves = FAR;
    for (const Piece *piece = scene->pieces; piece < scene->pieces + scene->count; piece++) {
        if (piece == run->runner || piece->side != run->runner->side)
            continue;
        const int32_t time = piece->point == stop ? 1 : scene_distance(scene, piece, stop, ENDING_ATTACK) - 1;
        if (time < *moves) {
            nearest = piece;
            *moves = time;
        }
    }
    return nearest;
}

/* The interceptor must be in time on some stop, and on each stop before the runner can be guarded there. */
static bool intercepts(Race *race, const Run *run, const Piece *interceptor) {
    const Scene *scene = race->scene;
    const int32_t start = scene_head_start(scene, run->runner);
    if (!start && scene_is_dominated(scene, run->runner->side, interceptor->point))
        return false;
    int32_t moves = 0;
    Walk walk = {race, run, interceptor, nearest_friend(scene, run, interceptor->point, &moves), true, 0};
    if (walk.guard && scene_is_runner(scene, walk.guard))
        walk.guard = NULL;
    begin_walk(&walk, FAR);
    bool is_in_time = false;
    bool is_first = true;
    for (int32_t index = 0; index <= run->length && is_first; index++) {
        const int32_t time = walk_to_attack(&walk, run->path[index]);
        nearest_friend(scene, run, run->path[index], &moves);
        is_first = moves >= FAR - 1 || (moves > 0 && time < index + moves + start);
        is_in_time |= time <= index + start && (index < run->length || run->goal->reward != GOAL_WINS);
        if (index == 0 && is_first && is_in_time) /* it takes the runner now */
            break;
    }
    end_walk(&walk);
    return is_in_time && is_first;
}

/* A runner that can leave its main trajectory is not caught by watching that. */
static bool is_confined(const Race *race, const Run *run) {
    Atlas *atlas = race->scene->chart->atlas;
    for (int32_t index = 0; index < run->length; index++) {
        const Step *step =
            chart_step(race->scene->chart, run->runner, 0, run->path[index], run->path[index + 1]);
        if (!step || atlas_neighbours(atlas, run->runner, 0, run->path[index]).count > 1 + step->passed.count)
            return false;
    }
    return true;
}

static bool is_intercepting(const Race *race, const Piece *piece) {
    for (const Run *run = race->runs; run < race->runs + race->count; run++)
        if (run->status == RUN_INTERCEPT && run->guard == piece)
            return true;
    return false;
}

static void try_interception(Race *race, Run *run) {
    const Scene *scene = race->scene;
    if (!is_confined(race, run))
        return;
    for (const Piece *enemy = scene->pieces; enemy < scene->pieces + scene->count; enemy++) {
        if (enemy->side != run->runner->side && !scene_is_runner(scene, enemy) &&
            !is_intercepting(race, enemy) && intercepts(race, run, enemy)) {
            run->status = RUN_INTERCEPT;
            run->guard = enemy;
            return;
        }
    }
}

void run_find_status(Race *race, Run *run) {
    try_protection(race, run);
    if (run->status == RUN_UNDECIDED)
        try_interception(race, run);
}
