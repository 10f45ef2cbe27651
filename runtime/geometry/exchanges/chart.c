#include "runtime/geometry/exchanges/chart.h"

#include "runtime/game/state.h"

enum { MOST_TRIALS = 4, MOST_PLACES = 512, WIDE_BOARD = 2048, CLOCK_STRIDE = 64 };

typedef enum { UNASKED, ANSWERED_NO, ANSWERED_YES } Answer;

struct KindChart {
    const int32_t **distances[2]; /* by ending, and then by the end's slot */
    KindGoal goal;
    bool has_goal;
    Answer *victims, *deterrents; /* by the victim's kind, and by the guard's */
};

static void *allocate(Chart *chart, size_t count, size_t size) {
    return atlas_allocate(chart->atlas, &chart->atlas->arena, count, size);
}

static KindChart *chart_of(const Chart *chart, const Piece *piece) {
    return &chart->kinds[piece->kind * SIDE_COUNT + piece->side];
}

static int32_t *new_table(Chart *chart) {
    const uint32_t slots = chart->atlas->board->slots;
    int32_t *table = allocate(chart, slots, sizeof *table);
    for (uint32_t slot = 0; table && slot < slots; slot++)
        table[slot] = FAR;
    return table;
}

bool chart_open(Chart *chart, Atlas *atlas) {
    const Program *program = atlas->referee->program;
    *chart = (Chart){.atlas = atlas};
    chart->kinds = allocate(chart, (size_t)program->kind_count * SIDE_COUNT, sizeof *chart->kinds);
    chart->steps = allocate(chart, (size_t)program->kind_count * SIDE_COUNT * 2, sizeof(Steps *));
    chart->nowhere = new_table(chart);
    chart->queue = allocate(chart, atlas->board->slots, sizeof *chart->queue);
    chart->origin = atlas_new_set(atlas);
    chart->blockers = atlas_new_set(atlas);
    chart->reached = atlas_new_set(atlas);
    chart->trial = allocate(chart, 1, program->state_size);
    return chart->kinds && chart->steps && chart->nowhere && chart->queue && chart->origin &&
           chart->blockers && chart->reached && chart->trial;
}

void chart_close(Chart *chart) {
    move_list_free(&chart->moves);
}

bool chart_is_late(const Chart *chart, size_t points_done) {
    Budget *budget = chart->atlas->budget;
    if (chart->atlas->board->slots < WIDE_BOARD || points_done % CLOCK_STRIDE != 0 || budget_check(budget))
        return false;
    return budget->stop == STOP_TIME || budget->stop == STOP_INTERRUPT;
}

/* The steps of one piece from one point, while the points that they pass are being found. */
typedef struct {
    Chart *chart;
    const Piece *piece;
    int mode;
    Point from;
    Step *steps;
    uint32_t count;
} Fan;

/* Sets the chart's `reached` to where the fan still leads with its `blockers` in the way. */
static void reach_past_blockers(const Fan *fan) {
    Chart *chart = fan->chart;
    const Atlas *atlas = chart->atlas;
    set_add(chart->origin, fan->from);
    referee_reach(atlas->referee, atlas->state, fan->piece->kind, fan->piece->side, fan->mode, chart->origin,
                  chart->blockers, chart->reached);
    set_remove(chart->origin, fan->from);
}

static void try_blocker(const Fan *fan, Point blocker) {
    Chart *chart = fan->chart;
    Atlas *atlas = chart->atlas;
    set_clear(chart->blockers, atlas->board->words);
    set_add(chart->blockers, blocker);
    reach_past_blockers(fan);
    for (Step *step = fan->steps; step < fan->steps + fan->count; step++) {
        if (step->end == blocker || set_has(chart->reached, step->end, atlas->board->words))
            continue;
        Point *points = atlas_extend(atlas, &atlas->arena, (Point *)step->passed.points, step->passed.count,
                                     sizeof *points);
        if (!points)
            return;
        points[step->passed.count] = blocker;
        step->passed = (PointList){points, step->passed.count + 1};
    }
}

/* Returns whether the chart's `blockers`, less the fan's own points, stop one of its steps. */
static bool is_stopped_by_blockers(const Fan *fan) {
    Chart *chart = fan->chart;
    const Board *board = chart->atlas->board;
    set_intersect(chart->blockers, chart->blockers, board->points, board->words);
    set_remove(chart->blockers, fan->from);
    for (uint32_t index = 0; index < fan->count; index++)
        set_remove(chart->blockers, fan->steps[index].end);
    reach_past_blockers(fan);
    for (uint32_t index = 0; index < fan->count; index++)
        if (!set_has(chart->reached, fan->steps[index].end, board->words))
            return true;
    return false;
}

/* Returns whether a piece on one of the slots from `low` up to `high` might stop a step. */
static bool may_be_stopped(const Fan *fan, Point low, Point high) {
    Chart *chart = fan->chart;
    const Board *board = chart->atlas->board;
    for (uint32_t index = 0; fan->count > 1 && index < fan->count; index++)
        if (fan->steps[index].end >= low && fan->steps[index].end < high)
            return true;
    set_clear(chart->blockers, board->words);
    for (Point point = low; point < high; point++)
        set_add(chart->blockers, point);
    return is_stopped_by_blockers(fan);
}

/* Halves the slots for as long as they matter, so a large board costs few questions. */
static void try_blockers(const Fan *fan, Point low, Point high) {
    const Board *board = fan->chart->atlas->board;
    if (high - low == 1) {
        if (low != fan->from && set_has(board->points, low, board->words))
            try_blocker(fan, low);
    } else if (may_be_stopped(fan, low, high)) {
        try_blockers(fan, low, low + (high - low) / 2);
        try_blockers(fan, low + (high - low) / 2, high);
    }
}

/* A slider is stopped only on its own ends. Returns whether other points matter, as to a lame leaper. */
static bool is_stopped_elsewhere(const Fan *fan) {
    const Board *board = fan->chart->atlas->board;
    set_copy(fan->chart->blockers, board->points, board->words);
    return is_stopped_by_blockers(fan);
}

static Steps find_steps(Chart *chart, const Piece *piece, int mode, Point from) {
    const Board *board = chart->atlas->board;
    const PointList ends = atlas_neighbours(chart->atlas, piece, mode, from);
    const Fan fan = {chart, piece, mode, from, allocate(chart, ends.count, sizeof(Step)), ends.count};
    uint8_t *places =
        board->slots <= MOST_PLACES && ends.count < UINT8_MAX ? allocate(chart, board->slots, 1) : NULL;
    if (!fan.steps)
        return (Steps){0};
    for (uint32_t index = 0; index < ends.count; index++) {
        fan.steps[index].end = ends.points[index];
        if (places)
            places[ends.points[index]] = (uint8_t)(index + 1);
    }
    if (is_stopped_elsewhere(&fan)) {
        try_blockers(&fan, 0, (Point)board->slots);
    } else {
        for (uint32_t index = 0; ends.count > 1 && index < ends.count; index++)
            try_blocker(&fan, ends.points[index]);
    }
    return (Steps){fan.steps, fan.count, places};
}

const Steps *chart_find_steps(Chart *chart, const Piece *piece, int mode, Point from) {
    static const Steps none = {0};
    Steps **table = &chart->steps[(piece->kind * SIDE_COUNT + piece->side) * 2 + mode];
    if (!*table)
        *table = allocate(chart, chart->atlas->board->slots, sizeof **table);
    if (!*table)
        return &none;
    (*table)[from] = find_steps(chart, piece, mode, from);
    return &(*table)[from];
}

const Step *steps_search(const Steps *steps, Point to) {
    uint32_t low = 0;
    for (uint32_t high = steps->count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (steps->steps[middle].end < to)
            low = middle + 1;
        else
            high = middle;
    }
    return low < steps->count && steps->steps[low].end == to ? &steps->steps[low] : NULL;
}

/* Returns the place of an answer about a kind, or NULL without memory. */
static Answer *answer_about(Chart *chart, Answer **answers, int kind) {
    if (!*answers)
        *answers = allocate(chart, chart->atlas->referee->program->kind_count, sizeof **answers);
    return *answers ? *answers + kind : NULL;
}

bool chart_can_take(Chart *chart, const Piece *captor, const Piece *victim) {
    Answer *answer = answer_about(chart, &chart_of(chart, captor)->victims, victim->kind);
    if (answer && *answer == UNASKED)
        *answer = atlas_can_take(chart->atlas, captor, victim) ? ANSWERED_YES : ANSWERED_NO;
    return answer && *answer == ANSWERED_YES;
}

/* Fills in a table backwards from the `count` points in the queue, which have their distances. Returns
 * NULL if it is too late, since half a table must not be kept for a later search. */
static const int32_t *flood(Chart *chart, const Piece *piece, int32_t *table, size_t count) {
    for (size_t next = 0; next < count; next++) {
        if (chart_is_late(chart, next))
            return NULL;
        const Point point = chart->queue[next];
        const PointList origins = atlas_neighbours(chart->atlas, piece, REACH_REVERSED, point);
        for (const Point *origin = origins.points; origin < origins.points + origins.count; origin++) {
            if (table[*origin] == FAR) {
                table[*origin] = table[point] + 1;
                chart->queue[count++] = *origin;
            }
        }
    }
    return table;
}

static const int32_t *find_distances(Chart *chart, const Piece *piece, Point end, Ending ending) {
    int32_t *table = chart_is_late(chart, 0) ? NULL : new_table(chart);
    if (!table)
        return NULL;
    const bool is_attack = ending == ENDING_ATTACK;
    const PointList last = is_attack ? atlas_neighbours(chart->atlas, piece, ending_backwards(ending), end)
                                     : (PointList){&end, 1};
    for (uint32_t index = 0; index < last.count; index++) {
        chart->queue[index] = last.points[index];
        table[last.points[index]] = is_attack;
    }
    return flood(chart, piece, table, last.count);
}

const int32_t *chart_distances(Chart *chart, const Piece *piece, Point end, Ending ending) {
    const int32_t ***tables = &chart_of(chart, piece)->distances[ending];
    if (!*tables)
        *tables = allocate(chart, chart->atlas->board->slots, sizeof(const int32_t *));
    if (*tables && !(*tables)[end])
        (*tables)[end] = find_distances(chart, piece, end, ending);
    return *tables && (*tables)[end] ? (*tables)[end] : chart->nowhere;
}

static void count_trial(Chart *chart) {
    chart->trials++;
    budget_spend(chart->atlas->budget, 1);
}

/* Sets up the pieces alone, with the first one's side to move. Returns its legal move to `to` that leaves
 * the most valuable kind, or NO_MOVE. */
static Move try_step(Chart *chart, const Piece *pieces, size_t count, Point to) {
    Referee *referee = chart->atlas->referee;
    const Program *program = referee->program;
    if (referee_has_fault(referee))
        return NO_MOVE;
    count_trial(chart);
    referee_blank(referee, chart->trial);
    for (const Piece *piece = pieces; piece < pieces + count; piece++)
        state_put_piece(program, chart->trial, piece->kind, piece->side, piece->point);
    referee_give_turn(referee, chart->trial, pieces->side);
    chart->moves.count = 0;
    referee_moves(referee, chart->trial, &chart->moves);
    if (referee_forgive(referee))
        return NO_MOVE;
    Move best = NO_MOVE;
    int64_t best_value = INT64_MIN;
    for (size_t index = 0; index < chart->moves.count; index++) {
        const PieceStep shift = piece_step(program, chart->moves.moves[index]);
        const int64_t value = program->kinds[shift.becomes == NO_INDEX ? pieces->kind : shift.becomes].value;
        if (shift.from == pieces->point && shift.to == to && value > best_value) {
            best = chart->moves.moves[index];
            best_value = value;
        }
    }
    return best;
}

static bool is_won_by(Outcome outcome, int side) {
    return outcome.result == RESULT_WIN && outcome.winner == side;
}

/* Plays the last step in the trial position, and then lets the opponent pass. */
static void find_reward(Chart *chart, const Piece *piece, Move move, KindGoal *goal) {
    Referee *referee = chart->atlas->referee;
    const int becomes = piece_step(referee->program, move).becomes;
    if (becomes != NO_INDEX && becomes != piece->kind) {
        goal->reward = GOAL_PROMOTES;
        goal->becomes = becomes;
        return;
    }
    count_trial(chart);
    if (is_won_by(referee_play(referee, chart->trial, move), piece->side)) {
        goal->reward = GOAL_WINS;
    } else if (!state_is_mid_turn(referee->program, chart->trial)) {
        count_trial(chart);
        referee_give_turn(referee, chart->trial, piece->side);
        if (is_won_by(referee_outcome(referee, chart->trial, DRAWS_SET_ASIDE), piece->side))
            goal->reward = GOAL_WINS_IF_SAFE;
    }
    if (referee_forgive(referee))
        goal->reward = GOAL_OTHER;
}

/* Returns an enemy that keeps the trial game going without taking part: one that is off the
 * step and not on a goal of its own. */
static const Piece *find_bystander(Chart *chart, const Piece *piece, Point to) {
    Atlas *atlas = chart->atlas;
    for (const Piece *enemy = atlas->pieces; enemy < atlas->pieces + atlas->piece_count; enemy++) {
        if (enemy->side == piece->side || enemy->point == piece->point || enemy->point == to ||
            atlas_captures(atlas, enemy, enemy->point, to) ||
            atlas_captures(atlas, piece, piece->point, enemy->point))
            continue;
        referee_aims(atlas->referee, atlas->state, enemy->kind, enemy->side, chart->reached);
        if (!set_has(chart->reached, enemy->point, atlas->board->words))
            return enemy;
    }
    return NULL;
}

static void try_goal(Chart *chart, const Piece *piece, KindGoal *goal) {
    const Board *board = chart->atlas->board;
    int trials = 0;
    for (Point from = 0; from < (Point)board->slots && trials < MOST_TRIALS; from++) {
        if (goal->distances[from] != 1)
            continue;
        const PointList ends = atlas_neighbours(chart->atlas, piece, 0, from);
        const Point *to = ends.points;
        while (to < ends.points + ends.count && goal->distances[*to] != 0)
            to++;
        if (to == ends.points + ends.count)
            continue;
        Piece pieces[2] = {{piece->kind, piece->side, from}};
        const Piece *bystander = find_bystander(chart, pieces, *to);
        if (bystander)
            pieces[1] = *bystander;
        const Move move = try_step(chart, pieces, bystander ? 2 : 1, *to);
        if (move != NO_MOVE) {
            find_reward(chart, piece, move, goal);
            return;
        }
        trials++;
    }
}

const KindGoal *chart_goal(Chart *chart, const Piece *piece) {
    Atlas *atlas = chart->atlas;
    KindChart *kind = chart_of(chart, piece);
    if (kind->has_goal || (kind->goal.distances && chart_is_late(chart, 0)))
        return &kind->goal;
    kind->has_goal = true;
    kind->goal.becomes = piece->kind;
    referee_aims(atlas->referee, atlas->state, piece->kind, piece->side, chart->reached);
    set_intersect(chart->reached, chart->reached, atlas->board->points, atlas->board->words);
    int32_t *table = set_any(chart->reached, atlas->board->words) ? new_table(chart) : NULL;
    if (!table)
        return &kind->goal;
    size_t count = 0;
    SET_FOR_EACH (aim, chart->reached, atlas->board->words) {
        chart->queue[count++] = aim;
        table[aim] = 0;
    }
    kind->goal.reward = GOAL_OTHER;
    kind->has_goal = flood(chart, piece, table, count) != NULL;
    kind->goal.distances = kind->has_goal ? table : chart->nowhere;
    try_goal(chart, piece, &kind->goal);
    return &kind->goal;
}

/* The capture must be legal without the guard and illegal with it. Neither attacks the captor. */
static Answer try_deterrence(Chart *chart, const Piece *captor, Piece victim, const Piece *guard) {
    Atlas *atlas = chart->atlas;
    const int mode = ending_backwards(ENDING_ATTACK);
    const PointList posts = atlas_neighbours(atlas, guard, mode, victim.point);
    const PointList origins = atlas_neighbours(atlas, captor, mode, victim.point);
    for (const Point *origin = origins.points; origin < origins.points + origins.count; origin++) {
        for (const Point *post = posts.points; post < posts.points + posts.count; post++) {
            if (*post == *origin || atlas_captures(atlas, guard, *post, *origin) ||
                atlas_captures(atlas, &victim, victim.point, *origin))
                continue;
            const Piece pieces[] = {
                {captor->kind, captor->side, *origin}, victim, {guard->kind, guard->side, *post}};
            const bool is_deterred = try_step(chart, pieces, 3, victim.point) == NO_MOVE &&
                                     try_step(chart, pieces, 2, victim.point) != NO_MOVE;
            return is_deterred ? ANSWERED_YES : ANSWERED_NO;
        }
    }
    return UNASKED;
}

bool chart_is_deterred(Chart *chart, const Piece *captor, const Piece *victim, const Piece *guard) {
    Answer *answer = answer_about(chart, &chart_of(chart, captor)->deterrents, guard->kind);
    if (answer && *answer == UNASKED)
        *answer = try_deterrence(chart, captor, *victim, guard);
    return answer && *answer == ANSWERED_YES;
}
