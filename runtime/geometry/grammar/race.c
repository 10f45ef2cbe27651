#include "runtime/geometry/grammar/race.h"

#include "runtime/geometry/grammar/run_status.h"

/* A promotion decides a race if it multiplies the runner's value by this much. */
enum { DECISIVE_FACTOR = 4 };

static void *allocate(const Race *race, size_t count, size_t size) {
    Atlas *atlas = race->scene->chart->atlas;
    return atlas_allocate(atlas, &atlas->arena, count, size);
}

bool race_open(Race *race, Scene *scene) {
    const uint32_t slots = scene->program->board.slots;
    *race = (Race){.scene = scene};
    race->walk = allocate(race, slots, sizeof *race->walk);
    race->walked = allocate(race, slots, sizeof *race->walked);
    for (uint32_t slot = 0; race->walk && slot < slots; slot++)
        race->walk[slot] = FAR;
    return race->walk && race->walked;
}

static bool is_decisive(const Program *program, const KindGoal *goal, int kind) {
    if (goal->reward != GOAL_PROMOTES)
        return goal->reward >= GOAL_WINS_IF_SAFE;
    return program->kinds[goal->becomes].value >= DECISIVE_FACTOR * program->kinds[kind].value;
}

/* Returns the best that any kind of a side's pieces, on the board or not, gets from a decisive goal. */
static Reward best_reward(const Scene *scene, int side) {
    Reward best = GOAL_NONE;
    for (int kind = 0; kind < (int)scene->program->kind_count; kind++) {
        const KindGoal *goal = chart_goal(scene->chart, &(Piece){kind, side, NOWHERE});
        if (goal->reward > best && is_decisive(scene->program, goal, kind))
            best = goal->reward;
    }
    return best;
}

bool race_is_on(const Scene *scene) {
    if (scene->count > MOST_RACERS || scene->has_placements || scene->program->board.is_shared)
        return false;
    const Reward rewards[SIDE_COUNT] = {best_reward(scene, 0), best_reward(scene, 1)};
    if (rewards[0] == GOAL_NONE || rewards[1] == GOAL_NONE)
        return false;
    for (const Piece *piece = scene->pieces; piece < scene->pieces + scene->count; piece++) {
        const KindGoal *goal = chart_goal(scene->chart, piece);
        const bool is_harmless = rewards[piece->side] != GOAL_PROMOTES || scene->is_priceless[piece->kind];
        if (goal->reward == GOAL_NONE ? !is_harmless : !is_decisive(scene->program, goal, piece->kind))
            return false;
    }
    return true;
}

/* Returns the stop after `from` that the enemy is the longest in reaching, and sets `time` to that. */
static Point next_stop(const Scene *scene, const Piece *runner, Point from, int32_t *time) {
    const int32_t *distances = chart_goal(scene->chart, runner)->distances;
    const Steps *steps = chart_steps(scene->chart, runner, 0, from);
    Point best = from;
    *time = -1;
    for (const Step *step = steps->steps; step < steps->steps + steps->count; step++) {
        if (distances[step->end] >= distances[from])
            continue;
        int32_t soonest =
            scene->occupants[step->end] != VACANT || scene_count_blockers(scene, step) ? 0 : FAR;
        for (const Piece *enemy = scene->pieces; enemy < scene->pieces + scene->count && soonest > 1; enemy++)
            if (enemy->side != runner->side && enemy->point != NOWHERE)
                soonest = least_of(soonest, scene_time_to_stop(scene, enemy, step->end));
        if (soonest > *time) {
            best = step->end;
            *time = soonest;
        }
    }
    return best;
}

bool race_is_unopposed(const Scene *scene, const Piece *runner, int32_t start) {
    const KindGoal *goal = chart_goal(scene->chart, runner);
    const int32_t length = goal->distances[runner->point];
    Point point = runner->point;
    for (int32_t index = 1; index <= length; index++) {
        int32_t time = 0;
        point = next_stop(scene, runner, point, &time);
        const bool is_over = index == length && goal->reward == GOAL_WINS;
        if (time <= index + start - is_over)
            return false;
    }
    return !start || !scene_is_dominated(scene, !runner->side, runner->point);
}

static bool make_room(Race *race, int32_t length) {
    if (length < race->capacity)
        return true;
    const int32_t capacity = 2 * length + 1;
    Point *paths = allocate(race, (size_t)capacity * MOST_RACERS, sizeof *paths);
    Deadline *deadlines = allocate(race, (size_t)capacity, sizeof *deadlines);
    if (!paths || !deadlines)
        return false;
    for (size_t index = 0; index < MOST_RACERS; index++) {
        Point *path = paths + index * (size_t)capacity;
        if (index < race->count)
            memcpy(path, race->runs[index].path, (size_t)race->capacity * sizeof *path);
        race->runs[index].path = path;
    }
    race->deadlines = deadlines;
    race->capacity = capacity;
    return true;
}

static void add_run(Race *race, const Piece *runner) {
    const KindGoal *goal = chart_goal(race->scene->chart, runner);
    const int32_t length = goal->distances ? goal->distances[runner->point] : FAR;
    if (length == FAR || !make_room(race, length))
        return;
    Run *run = &race->runs[race->count++];
    *run = (Run){.runner = runner, .goal = goal, .length = length, .path = run->path, .gateway = NOWHERE};
    run->path[0] = runner->point;
    for (int32_t index = 1, time = 0; index <= length; index++)
        run->path[index] = next_stop(race->scene, runner, run->path[index - 1], &time);
    race->quickest[runner->side] = least_of(race->quickest[runner->side], length);
}

/* Returns whether the rival gains a move on its way, by attacking a piece that the run cannot do without. */
static bool gains_move(const Race *race, const Run *run, const Run *rival) {
    const Scene *scene = race->scene;
    for (const Piece *piece = scene->pieces; piece < scene->pieces + scene->count; piece++) {
        if (piece->side != run->runner->side || (piece != run->guard && !scene->is_priceless[piece->kind]))
            continue;
        for (int32_t index = 1; index < rival->length; index++)
            if (scene_dominates(scene, rival->runner, rival->path[index], piece->point))
                return true;
    }
    return false;
}

/* Returns whether the piece that the rival becomes could stop the run, or win what the runner becomes. */
static bool is_menaced(const Race *race, const Run *run, const Run *rival) {
    const Scene *scene = race->scene;
    const Piece promoted = {rival->goal->becomes, rival->runner->side, rival->path[rival->length]};
    const Point goal = run->path[run->length];
    Chart *chart = scene->chart;
    if (chart_step(chart, &promoted, REACH_CAPTURING, promoted.point, goal))
        return true;
    for (const Piece *piece = scene->pieces; piece < scene->pieces + scene->count; piece++) {
        if (piece->side != run->runner->side || !scene->is_priceless[piece->kind])
            continue;
        const Point post = piece == run->guard ? run->post : piece->point;
        const Step *skewer = chart_step(chart, &promoted, REACH_CAPTURING, post, goal);
        if (chart_step(chart, &promoted, REACH_CAPTURING, promoted.point, post) ||
            (skewer && skewer->passed.count))
            return true;
    }
    return false;
}

/* Settles the race between a run that gets through and all of the other side's. */
static void settle(Race *race, const Run *run) {
    const int side = run->runner->side;
    const Reward reward = run->goal->reward;
    bool wins = run->status == RUN_PROTECT;
    bool holds = true;
    for (const Run *rival = race->runs; rival < race->runs + race->count; rival++) {
        if (rival->runner->side == side)
            continue;
        /* The steps that the rival still needs when the run arrives. At 0 it arrived just before. */
        const int32_t lead = rival->length - (run->time - 1 + scene_head_start(race->scene, run->runner)) -
                             gains_move(race, run, rival);
        const bool is_level = lead == 0 && rival->goal->reward != GOAL_WINS &&
                              (rival->goal->reward != GOAL_PROMOTES || !is_menaced(race, run, rival));
        wins &= lead > (reward == GOAL_WINS ? 0 : reward == GOAL_WINS_IF_SAFE ? 1 : 2);
        holds &= lead > 0 || is_level;
    }
    race->must_win[side] |= wins;
    race->may_win[!side] &= !holds;
}

void race_assess(Race *race) {
    const Scene *scene = race->scene;
    race->count = 0;
    for (int side = 0; side < SIDE_COUNT; side++) {
        race->must_win[side] = false;
        race->may_win[side] = true;
        race->quickest[side] = FAR;
    }
    for (const Piece *piece = scene->pieces; piece < scene->pieces + scene->count; piece++)
        add_run(race, piece);
    /* Once a runner has arrived, only the rules can say what follows. */
    if (race->quickest[0] == 0 || race->quickest[1] == 0)
        return;
    race->may_win[0] = race->may_win[1] = false;
    for (Run *run = race->runs; run < race->runs + race->count; run++) {
        run_find_status(race, run);
        race->may_win[run->runner->side] |= run->status != RUN_INTERCEPT;
    }
    for (const Run *run = race->runs; run < race->runs + race->count; run++)
        if (run->status == RUN_PROTECT || run->status == RUN_SHADOWED)
            settle(race, run);
    for (int side = 0; side < SIDE_COUNT; side++)
        race->must_win[side] &= race->may_win[side];
}
