#include "runtime/geometry/squads/orders.h"

#include <stdlib.h>

#include "runtime/geometry/stage.h"

enum {
    HORIZON = 48,
    FAR = 1 << 16, /* more than any cost that counts */
    CLOSE = 4,     /* from here on a hunter minds its quarry's retreats */

    /* The scores, from what matters most. */
    CAPTURE = 1 << 26,
    EXPOSURE = 1 << 25,
    PROTECTED_RUN = 1 << 22,
    LATENESS = 1 << 10,
    STEP = 1 << 6,
};

static bool heads_somewhere(const Orders *orders, const Piece *piece) {
    return orders->quarries[piece - orders->atlas->pieces].aim != NOWHERE;
}

static int32_t attack_length(const Orders *orders, const Piece *piece, Point from, Point end) {
    DistanceMap map = distance_map_to(orders->atlas, piece, end, ENDING_ATTACK);
    const int32_t length = distance_of(&map, from, HORIZON);
    return length < HORIZON ? length : HORIZON;
}

static Quarry find_quarry(const Orders *orders, const Piece *piece, const Word *aims) {
    Atlas *atlas = orders->atlas;
    if (set_has(aims, piece->point, atlas->board->words))
        return (Quarry){piece, piece->point, piece->point, 0};
    DistanceMap *from = survey_map(&orders->survey, piece);
    Quarry quarry = {piece, distance_nearest(from, aims, HORIZON), piece->point, UNREACHABLE};
    if (quarry.aim == NOWHERE)
        return quarry;
    quarry.length = distance_of(from, quarry.aim, HORIZON);
    DistanceMap to = distance_map_to(atlas, piece, quarry.aim, ENDING_ARRIVAL);
    const PointList steps = atlas_neighbours(atlas, piece, 0, piece->point);
    for (uint32_t each = 0; each < steps.count; each++)
        if (distance_is_within(&to, steps.points[each], quarry.length - 1))
            quarry.next = steps.points[each];
    return quarry;
}

static void find_quarries(Orders *orders) {
    Atlas *atlas = orders->atlas;
    Word *aims = NULL;
    for (size_t index = 0; index < atlas->piece_count; index++) {
        const Piece *piece = &atlas->pieces[index];
        if (index == 0 || piece->kind != piece[-1].kind || piece->side != piece[-1].side) {
            aims = atlas_new_set(atlas);
            if (!aims)
                return;
            referee_aims(atlas->referee, atlas->state, piece->kind, piece->side, aims);
            if (piece->side == orders->side && set_any(aims, atlas->board->words))
                orders->fields[piece->kind].aims = aims;
        }
        orders->quarries[index] = find_quarry(orders, piece, aims);
    }
}

/* Returns by how many moves a piece on `from`, with `spent` moves made, misses the quarry's last stop. */
static int32_t lateness(const Orders *orders, const Piece *piece, Point from, const Quarry *quarry,
                        int32_t spent) {
    if (quarry->aim == NOWHERE)
        return 0;
    const int32_t time = quarry->length + (orders->atlas->referee->program->turn_order != TURNS_TOGETHER);
    const int32_t late = spent + attack_length(orders, piece, from, quarry->aim) - time;
    return late > 0 ? late : 0;
}

static bool may_hunt(const Orders *orders, const Piece *piece, const Quarry *quarry) {
    return piece->side == orders->side && quarry->piece->side != orders->side &&
           !heads_somewhere(orders, piece) && atlas_has_reach(orders->atlas, piece) &&
           atlas_can_take(orders->atlas, piece, quarry->piece);
}

static int compare_urgency(const void *left_quarry, const void *right_quarry) {
    const Quarry *left = *(const Quarry *const *)left_quarry;
    const Quarry *right = *(const Quarry *const *)right_quarry;
    return left->length != right->length ? (left->length < right->length ? -1 : 1)
                                         : (left > right) - (left < right);
}

/* Sets on the quarry the nearest idle piece that is in time for it. */
static void set_hunter(const Orders *orders, const Quarry *quarry) {
    const Atlas *atlas = orders->atlas;
    int32_t least = HORIZON;
    const Quarry **duty = NULL;
    for (size_t index = 0; index < atlas->piece_count; index++) {
        const Piece *piece = &atlas->pieces[index];
        if (orders->duties[index] || !may_hunt(orders, piece, quarry) ||
            lateness(orders, piece, piece->point, quarry, 0) > 0)
            continue;
        const int32_t length = attack_length(orders, piece, piece->point, quarry->piece->point);
        if (length < least) {
            least = length;
            duty = &orders->duties[index];
        }
    }
    if (duty)
        *duty = quarry;
}

/* One that is left over joins the nearest hunt, unless it is too late for that. */
static void join_hunt(const Orders *orders, size_t index) {
    const Atlas *atlas = orders->atlas;
    const Piece *piece = &atlas->pieces[index];
    int32_t least = HORIZON;
    for (const Quarry *quarry = orders->quarries; quarry < orders->quarries + atlas->piece_count; quarry++) {
        if (!may_hunt(orders, piece, quarry))
            continue;
        const int32_t cost = attack_length(orders, piece, piece->point, quarry->piece->point) +
                             lateness(orders, piece, piece->point, quarry, 0);
        if (cost < least) {
            least = cost;
            orders->duties[index] = quarry;
        }
    }
}

static void share_duties(const Orders *orders) {
    Atlas *atlas = orders->atlas;
    const Quarry **sorted = atlas_allocate(atlas, &atlas->arena, atlas->piece_count, sizeof(const Quarry *));
    if (!sorted)
        return;
    for (size_t index = 0; index < atlas->piece_count; index++)
        sorted[index] = &orders->quarries[index];
    qsort(sorted, atlas->piece_count, sizeof(const Quarry *), compare_urgency);
    for (size_t index = 0; index < atlas->piece_count && sorted[index]->aim != NOWHERE; index++)
        set_hunter(orders, sorted[index]);
    for (size_t index = 0; index < atlas->piece_count; index++)
        if (!orders->duties[index])
            join_hunt(orders, index);
}

void orders_make(Orders *orders, Atlas *atlas, int side) {
    Arena *arena = &atlas->arena;
    *orders = (Orders){.atlas = atlas, .survey = survey_new(atlas), .side = side};
    orders->quarries = atlas_allocate(atlas, arena, atlas->piece_count, sizeof *orders->quarries);
    orders->duties = atlas_allocate(atlas, arena, atlas->piece_count, sizeof(const Quarry *));
    orders->fields =
        atlas_allocate(atlas, arena, atlas->referee->program->kind_count, sizeof *orders->fields);
    orders->steps = atlas_allocate(atlas, arena, atlas->board->slots, sizeof *orders->steps);
    orders->queue = atlas_allocate(atlas, arena, atlas->board->slots, sizeof *orders->queue);
    if (atlas_spend(atlas, 0))
        find_quarries(orders);
    if (atlas_spend(atlas, 0))
        share_duties(orders);
}

static int32_t *new_field(Atlas *atlas) {
    int32_t *field = atlas_allocate(atlas, &atlas->arena, atlas->board->slots, sizeof *field);
    for (uint32_t slot = 0; field && slot < atlas->board->slots; slot++)
        field[slot] = FAR;
    return field;
}

static void enqueue(const Orders *orders, size_t place, Point point, int32_t steps) {
    orders->queue[place] = point;
    orders->steps[point] = steps;
}

/* Takes the enemies that can take the piece a kind at a time, and spreads out from all of them at once. */
static void find_threats(const Orders *orders, const Piece *piece, int32_t *threats) {
    Atlas *atlas = orders->atlas;
    for (int kind = 0; kind < (int)atlas->referee->program->kind_count; kind++) {
        const Piece like = {kind, !orders->side, NOWHERE};
        size_t count = 0;
        for (const Piece *enemy = atlas->pieces; enemy < atlas->pieces + atlas->piece_count; enemy++)
            if (enemy->kind == kind && enemy->side == like.side && atlas_can_take(atlas, enemy, piece))
                enqueue(orders, count++, enemy->point, 1);
        for (size_t index = 0; index < count; index++) {
            const Point from = orders->queue[index];
            const int32_t length = orders->steps[from];
            const PointList victims = atlas_neighbours(atlas, &like, REACH_CAPTURING, from);
            for (uint32_t each = 0; each < victims.count; each++)
                if (length < threats[victims.points[each]])
                    threats[victims.points[each]] = length;
            const PointList next = atlas_neighbours(atlas, &like, 0, from);
            for (uint32_t each = 0; each < next.count && length < HORIZON; each++)
                if (!orders->steps[next.points[each]])
                    enqueue(orders, count++, next.points[each], length + 1);
        }
        while (count > 0)
            orders->steps[orders->queue[--count]] = 0;
    }
}

static int32_t stop_cost(const Fields *fields, Point point) {
    static const int32_t NEAR_ENEMY[] = {8, 8, 3, 2};
    return fields->aims && fields->threats[point] < CLOSE ? NEAR_ENEMY[fields->threats[point]] : 1;
}

/* Lowers the costs outwards from the first `count` of the queue, which is a ring. `steps` marks its members.
 */
static void spread_costs(const Orders *orders, const Piece *piece, const Fields *fields, size_t count) {
    const size_t slots = orders->atlas->board->slots;
    for (size_t first = 0; count > 0; first = (first + 1) % slots, count--) {
        const Point to = orders->queue[first];
        const int32_t cost = fields->costs[to] + stop_cost(fields, to);
        const PointList origins = atlas_neighbours(orders->atlas, piece, REACH_REVERSED, to);
        for (uint32_t each = 0; each < origins.count; each++) {
            const Point from = origins.points[each];
            if (cost >= fields->costs[from])
                continue;
            fields->costs[from] = cost;
            if (!orders->steps[from])
                enqueue(orders, (first + count++) % slots, from, 1);
        }
        orders->steps[to] = 0;
    }
}

static void find_costs(const Orders *orders, const Piece *piece, const Fields *fields) {
    Atlas *atlas = orders->atlas;
    Word *ends = fields->aims ? fields->aims : atlas_new_set(atlas);
    if (!ends)
        return;
    for (const Quarry *each = orders->quarries; !fields->aims && each < orders->quarries + atlas->piece_count;
         each++)
        if (may_hunt(orders, piece, each))
            set_add(ends, each->piece->point);
    size_t count = 0;
    SET_FOR_EACH (end, ends, atlas->board->words) {
        fields->costs[end] = 0;
        enqueue(orders, count++, end, 1);
    }
    spread_costs(orders, piece, fields, count);
}

static const Fields *fields_of(const Orders *orders, const Piece *piece) {
    Fields *fields = &orders->fields[piece->kind];
    if (fields->costs)
        return fields;
    fields->threats = new_field(orders->atlas);
    fields->costs = fields->threats ? new_field(orders->atlas) : NULL;
    if (!fields->costs)
        return NULL;
    find_threats(orders, piece, fields->threats);
    find_costs(orders, piece, fields);
    return fields;
}

/* Returns the length of the shortest trajectory to an aim, with `point` as its first stop, to which no enemy
 * has a first negation; or UNREACHABLE. */
static int32_t protected_length(const Orders *orders, const Piece *piece, const Fields *fields, Point point) {
    size_t count = 0;
    int32_t found = UNREACHABLE;
    if (fields->threats[point] > 1)
        enqueue(orders, count++, point, 1);
    for (size_t index = 0; index < count && found == UNREACHABLE; index++) {
        const Point from = orders->queue[index];
        const int32_t length = orders->steps[from];
        if (set_has(fields->aims, from, orders->atlas->board->words))
            found = length;
        const PointList next = atlas_neighbours(orders->atlas, piece, 0, from);
        for (uint32_t each = 0; each < next.count && length < HORIZON; each++)
            if (!orders->steps[next.points[each]] && fields->threats[next.points[each]] > length + 1)
                enqueue(orders, count++, next.points[each], length + 1);
    }
    while (count > 0)
        orders->steps[orders->queue[--count]] = 0;
    return found;
}

static int64_t score_run(const Orders *orders, const Piece *piece, const Fields *fields, Point point,
                         Text *reason) {
    const int32_t length = protected_length(orders, piece, fields, point);
    if (reason && length == UNREACHABLE)
        text_add(reason, "every zone of its own is contested, so it takes the way farthest from the enemy");
    else if (reason)
        text_format(reason, "no enemy is in time for its trajectory of length %d", length);
    /* Where only one piece moves, the step that is nearest to the end gains the most. */
    const int64_t way = -(int64_t)STEP * fields->costs[point] +
                        (fields->threats[point] < CLOSE ? fields->threats[point] : CLOSE);
    return length == UNREACHABLE ? way : PROTECTED_RUN + PROTECTED_RUN / length + way / STEP;
}

/* Returns whether the piece, once on `point`, takes an enemy that is then on `victim`. */
static bool takes_there(const Orders *orders, const Piece *piece, Point point, Point victim) {
    Atlas *atlas = orders->atlas;
    if (atlas->referee->program->turn_order == TURNS_ALTERNATE)
        return point == victim;
    const Grasp *grasp = stage_grasp(atlas, piece);
    for (size_t each = 0; grasp && each < grasp->count; each++)
        if (offset_point(atlas->board, point, &grasp->offsets[each], 1) == victim)
            return true;
    return false;
}

/* Where both sides move at once, an enemy is expected on its next stop. */
static bool captures(const Orders *orders, const Piece *piece, Point point) {
    Atlas *atlas = orders->atlas;
    const bool is_hidden = atlas->referee->program->turn_order == TURNS_TOGETHER;
    for (const Quarry *each = orders->quarries; each < orders->quarries + atlas->piece_count; each++)
        if (each->piece->side != orders->side && atlas_can_take(atlas, piece, each->piece) &&
            takes_there(orders, piece, point, is_hidden ? each->next : each->piece->point))
            return true;
    return false;
}

/* Counts the steps to each of the quarry's retreats, which favours the points that cut off the most. */
static int64_t retreat_distance(const Orders *orders, const Piece *piece, Point point, const Quarry *quarry) {
    const PointList retreats = atlas_neighbours(orders->atlas, quarry->piece, 0, quarry->piece->point);
    const int32_t own = attack_length(orders, piece, point, quarry->piece->point);
    if (own > CLOSE || retreats.count == 0)
        return (int64_t)STEP * own;
    int64_t sum = 0;
    for (uint32_t each = 0; each < retreats.count; each++)
        sum += attack_length(orders, piece, point, retreats.points[each]);
    return STEP * sum / retreats.count;
}

static int64_t score_hunt(const Orders *orders, const Piece *piece, const Quarry *duty, Point point,
                          Text *reason) {
    const Atlas *atlas = orders->atlas;
    const int32_t late = lateness(orders, piece, point, duty, 1);
    if (reason) {
        text_add(reason,
                 late || duty->aim == NOWHERE ? "it closes in on " : "it stays in time for the zone of ");
        board_write_point(atlas->board, duty->piece->point, reason);
    }
    int64_t score = -(int64_t)LATENESS * late - retreat_distance(orders, piece, point, duty) -
                    (int64_t)STEP / 2 * attack_length(orders, piece, point, duty->next);
    /* Among equals, the step that serves the other zones too. */
    for (const Quarry *each = orders->quarries; each < orders->quarries + atlas->piece_count; each++)
        if (each != duty && each->aim != NOWHERE)
            score -= attack_length(orders, piece, point, each->aim);
    return score;
}

int64_t orders_score(Orders *orders, const Piece *piece, Point point, Text *reason) {
    const Fields *fields = fields_of(orders, piece);
    if (!fields)
        return 0;
    const bool is_capture = captures(orders, piece, point);
    if (is_capture && reason)
        text_add(reason, "it captures, and ");
    const int64_t risk = (is_capture ? CAPTURE : 0) - (fields->threats[point] <= 1 ? EXPOSURE : 0);
    if (fields->aims)
        return risk + score_run(orders, piece, fields, point, reason);
    const Quarry *duty = orders->duties[piece - orders->atlas->pieces];
    if (duty)
        return risk + score_hunt(orders, piece, duty, point, reason);
    if (reason)
        text_add(reason, "no zone is within its horizon");
    return risk - (int64_t)STEP * fields->costs[point];
}
