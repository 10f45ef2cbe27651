/* The zones, the order and the cost of the moves in a fight. */
#include "runtime/geometry/grammar/fight.h"

enum { MOST_SCREENS = 32, FEW_REPLIES = 3 };

/* The depth that a move uses up. A check is an attack on a priceless piece; replies to one cost from 0 to 2.
 */
enum {
    COST_OPEN_CHECK = 2,
    COST_OPEN_CAPTURE = 2,
    COST_INTERCEPTION = 2,
    COST_CLOSED_CAPTURING_CHECK = 3,
    COST_CLOSED_CHECK = 4,
    COST_CLOSED_CAPTURE = 5,
    COST_OPEN_THREAT = 6,
    COST_CONFINEMENT = 8,
    COST_CLOSED_THREAT = 9,
    COST_IDLE = 12,
};

/* In the order of moves, beside the worths that they win. */
enum { PRIORITY_OF_COST = WORTH_SCALE / 2, PRIORITY_OF_ZONE = WORTH_SCALE / 8, LARGEST_PRIORITY = 1 << 30 };

/* An attack that one piece of the attacker's own side is in the way of. */
typedef struct {
    const Piece *screen, *attacker, *target;
} Screen;

typedef struct {
    Scene *scene;
    const Piece *check;
    Screen screens[MOST_SCREENS];
    size_t screen_count;
    const Piece *runner; /* the enemy's nearest that is unopposed, or NULL */
} Outlook;

/* What one move does, as it is worked out. */
typedef struct {
    Branch *branch;
    const Piece *piece;
    PieceStep shift;
    int64_t taken, exchange; /* at once; and when the exchange on its stop is over */
    int64_t threat;
    int32_t run_length;
    int32_t confinement;
    bool checks, intercepts;
} Effect;

const Piece *fight_find_check(const Scene *scene) {
    for (const Piece *piece = scene->pieces; piece < scene->pieces + scene->count; piece++)
        if (piece->side == scene->mover && scene->is_priceless[piece->kind] &&
            scene_is_dominated(scene, !piece->side, piece->point))
            return piece;
    return NULL;
}

static const Piece *only_blocker(const Scene *scene, const Step *step) {
    if (!step || scene_count_blockers(scene, step) != 1)
        return NULL;
    const Point *point = step->passed.points;
    while (scene->occupants[*point] == VACANT)
        point++;
    return scene_piece_at(scene, *point);
}

static void find_screens(Outlook *outlook) {
    const Scene *scene = outlook->scene;
    for (const Piece *attacker = scene->pieces; attacker < scene->pieces + scene->count; attacker++) {
        if (attacker->side != scene->mover)
            continue;
        const Steps *steps = chart_steps(scene->chart, attacker, REACH_CAPTURING, attacker->point);
        for (const Step *step = steps->steps; step < steps->steps + steps->count; step++) {
            const Piece *target = scene_piece_at(scene, step->end);
            const Piece *screen = target && target->side != attacker->side ? only_blocker(scene, step) : NULL;
            if (screen && screen->side == attacker->side && outlook->screen_count < MOST_SCREENS)
                outlook->screens[outlook->screen_count++] = (Screen){screen, attacker, target};
        }
    }
}

static void note_attack(Scene *scene, Effect *effect, Purpose purpose, const Piece *target) {
    if (scene->is_priceless[target->kind]) {
        effect->checks = true;
    } else {
        const int64_t threat = exchange_threat(scene, target);
        if (threat == 0)
            return;
        effect->threat = threat > effect->threat ? threat : effect->threat;
    }
    branch_serve(effect->branch, purpose, target->point);
}

/* Counts the retreats of a priceless enemy that the piece dominates from its new point, and not from its old.
 */
static void note_confinement(const Scene *scene, Effect *effect, const Piece *target) {
    const Piece *piece = effect->piece;
    const PointList retreats = atlas_neighbours(scene->chart->atlas, target, 0, target->point);
    for (const Point *retreat = retreats.points; retreat < retreats.points + retreats.count; retreat++)
        effect->confinement += scene_dominates(scene, piece, piece->point, *retreat) &&
                               !scene_dominates(scene, piece, effect->shift.from, *retreat);
    const Piece *cover =
        only_blocker(scene, chart_step(scene->chart, piece, REACH_CAPTURING, piece->point, target->point));
    effect->confinement += cover != NULL;
    if (effect->confinement && !effect->checks)
        branch_serve(effect->branch, PURPOSE_CONFINE, target->point);
}

static void find_runner(Outlook *outlook) {
    const Scene *scene = outlook->scene;
    int32_t nearest = RUN_HORIZON + 1;
    for (const Piece *enemy = scene->pieces; enemy < scene->pieces + scene->count; enemy++) {
        const int32_t *distances = chart_goal(scene->chart, enemy)->distances;
        if (enemy->side != scene->mover && distances && distances[enemy->point] < nearest &&
            race_is_unopposed(scene, enemy, 0)) {
            outlook->runner = enemy;
            nearest = distances[enemy->point];
        }
    }
}

/* The piece stands on its new point. */
static void find_attacks(const Outlook *outlook, Effect *effect) {
    Scene *scene = outlook->scene;
    const Piece *piece = effect->piece;
    const Steps *steps = chart_steps(scene->chart, piece, REACH_CAPTURING, piece->point);
    for (const Step *step = steps->steps; step < steps->steps + steps->count; step++) {
        const Piece *target = scene_piece_at(scene, step->end);
        if (target && target->side != piece->side && scene_count_blockers(scene, step) == 0)
            note_attack(scene, effect, PURPOSE_ATTACK, target);
    }
    for (const Screen *screen = outlook->screens; screen < outlook->screens + outlook->screen_count; screen++)
        if (screen->screen == piece && screen->target->point != NOWHERE &&
            scene_dominates(scene, screen->attacker, screen->attacker->point, screen->target->point))
            note_attack(scene, effect, PURPOSE_UNBLOCK, screen->target);
    for (const Piece *target = scene->pieces; target < scene->pieces + scene->count; target++)
        if (target->side != piece->side && target->point != NOWHERE && scene->is_priceless[target->kind])
            note_confinement(scene, effect, target);
    const Piece *runner = outlook->runner;
    if (runner && runner->point != NOWHERE && !race_is_unopposed(scene, runner, 0)) {
        const int32_t length = chart_goal(scene->chart, runner)->distances[runner->point];
        effect->threat += fight_run_worth(scene, runner, length, true);
        effect->intercepts = true;
        branch_serve(effect->branch, PURPOSE_INTERCEPT, runner->point);
    }
}

/* A move that is no step of its piece on a bare board jumps over its victim. That is taken to be the nearest.
 */
static const Piece *find_victim(const Scene *scene, const Piece *piece, Point to) {
    const Piece *victim = scene_piece_at(scene, to);
    if (victim || chart_step(scene->chart, piece, 0, piece->point, to))
        return victim && victim->side != piece->side ? victim : NULL;
    for (const Piece *enemy = scene->pieces; enemy < scene->pieces + scene->count; enemy++) {
        if (enemy->side == piece->side || !scene_dominates(scene, piece, piece->point, enemy->point))
            continue;
        const int32_t *distances = chart_distances(scene->chart, piece, to, ENDING_ARRIVAL);
        if (!victim || distances[enemy->point] < distances[victim->point])
            victim = enemy;
    }
    return victim;
}

static void note_run(const Scene *scene, Effect *effect) {
    const KindGoal *goal = chart_goal(scene->chart, effect->piece);
    if (!goal->distances)
        return;
    const int32_t length = goal->distances[effect->shift.to];
    if (length >= goal->distances[effect->shift.from] || length >= RUN_HORIZON)
        return;
    effect->run_length = length;
    branch_serve(effect->branch, PURPOSE_RUN, length ? NOWHERE : effect->shift.to);
    const int64_t gain = scene_goal_gain(scene, effect->piece);
    if (length > 0)
        effect->threat += gain / length;
    else if (goal->reward == GOAL_PROMOTES && effect->shift.becomes != NO_INDEX)
        effect->taken +=
            scene_kind_worth(scene, effect->shift.becomes) - scene_kind_worth(scene, effect->piece->kind);
    else
        effect->taken += gain;
}

static void find_effect(const Outlook *outlook, Effect *effect) {
    Scene *scene = outlook->scene;
    const PieceStep shift = effect->shift;
    const size_t index = (size_t)(effect->piece - scene->pieces);
    const Piece before = *effect->piece;
    const int64_t worth = scene->worths[index];
    const Piece *victim = find_victim(scene, effect->piece, shift.to);
    const Point victim_point = victim ? victim->point : NOWHERE;
    if (victim) {
        effect->taken = scene_worth(scene, victim);
        branch_serve(effect->branch, PURPOSE_CAPTURE, victim_point);
        scene_place(scene, victim, NOWHERE);
    }
    const Point stop = shift.is_strike ? shift.from : shift.to;
    const int32_t occupant = scene->occupants[stop];
    if (!shift.is_strike)
        note_run(scene, effect);
    scene_place(scene, effect->piece, stop);
    if (shift.becomes != NO_INDEX) {
        scene->pieces[index].kind = shift.becomes;
        scene->worths[index] = scene_kind_worth(scene, shift.becomes);
    }
    effect->exchange = effect->taken - exchange_threat(scene, effect->piece);
    find_attacks(outlook, effect);

    scene->pieces[index].kind = before.kind;
    scene->worths[index] = worth;
    scene_place(scene, effect->piece, before.point);
    scene->occupants[stop] = occupant;
    if (victim)
        scene_place(scene, victim, victim_point);
}

static int32_t cost_of(const Effect *effect) {
    const bool is_open = effect->exchange >= 0;
    const bool is_double = effect->branch->zone_count > 1;
    if (effect->checks)
        return is_open ? COST_OPEN_CHECK : effect->taken ? COST_CLOSED_CAPTURING_CHECK : COST_CLOSED_CHECK;
    if (effect->taken)
        return is_open ? COST_OPEN_CAPTURE : COST_CLOSED_CAPTURE;
    if (effect->intercepts && is_open)
        return COST_INTERCEPTION;
    if (effect->threat && (is_open || effect->threat + effect->exchange > 0 || effect->run_length < FAR))
        return (is_open ? COST_OPEN_THREAT : COST_CLOSED_THREAT) - is_double;
    if (effect->confinement)
        return is_open ? COST_CONFINEMENT : COST_IDLE;
    return COST_IDLE;
}

static int32_t priority_of(const Effect *effect) {
    const int64_t worth = 4 * effect->exchange + effect->taken + effect->threat / 2;
    const int64_t priority = worth + (COST_IDLE - effect->branch->cost) * PRIORITY_OF_COST +
                             (effect->branch->zone_count + effect->confinement) * PRIORITY_OF_ZONE;
    return priority > LARGEST_PRIORITY    ? LARGEST_PRIORITY
           : priority < -LARGEST_PRIORITY ? -LARGEST_PRIORITY
                                          : (int32_t)priority;
}

static void plan_move(const Outlook *outlook, Branch *branch, size_t count) {
    Scene *scene = outlook->scene;
    Effect effect = {.branch = branch, .shift = piece_step(scene->program, branch->move), .run_length = FAR};
    effect.piece = effect.shift.from == NOWHERE ? NULL : scene_piece_at(scene, effect.shift.from);
    if (effect.piece)
        find_effect(outlook, &effect);
    branch->is_closed = effect.exchange < 0;
    branch->is_defence = effect.intercepts;
    branch->cost = (uint8_t)cost_of(&effect);
    branch->hope = effect.checks || effect.confinement ? SCORE_WON : effect.taken + effect.threat;
    branch->winnings = effect.taken ? effect.exchange : -1;
    branch->is_dormant = branch->zone_count == 0;
    branch->priority = priority_of(&effect);
    if (outlook->check) {
        branch->cost = (count > 1) + (count > FEW_REPLIES);
        branch->is_dormant = false;
        if (!branch->zone_count)
            branch_serve(branch, PURPOSE_FORCED, outlook->check->point);
    }
}

void fight_plan(Tree *tree, Branch *branches, size_t count) {
    Outlook outlook = {.scene = &tree->scene, .check = fight_find_check(&tree->scene)};
    find_screens(&outlook);
    find_runner(&outlook);
    for (Branch *branch = branches; branch < branches + count; branch++)
        plan_move(&outlook, branch, count);
}
