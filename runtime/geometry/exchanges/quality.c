#include "runtime/geometry/exchanges/quality.h"

enum { KEPT_SPOTS = 3, SAMPLE_SIZE = 64 };

static void find_opt(Scene *scene, const Piece *arriving, const Visit *visit, bool *is_in_opt) {
    for (size_t index = 0; index < scene->count; index++) {
        const Piece *piece = &scene->pieces[index];
        const Point point = piece->point;
        is_in_opt[index] = false;
        if (visit->is_blocked || piece == arriving || point == NOWHERE ||
            !chart_step(scene->chart, piece, REACH_CAPTURING, point, visit->point))
            continue;
        scene_place(scene, piece, NOWHERE);
        is_in_opt[index] = exchange_on_arrival(scene, arriving, visit->point) != visit->exchange;
        scene_place(scene, piece, point);
    }
}

/* The piece is lifted, and comes from `from`. Returns whether the point is open. */
static bool visit(Scene *scene, const Piece *piece, Point from, Visit visit, const Visitor *visitor) {
    visit.is_blocked = !scene_can_step(scene, piece, from, visit.point);
    if (!visit.is_blocked)
        visit.exchange = exchange_on_arrival(scene, piece, visit.point);
    if (visitor) {
        find_opt(scene, piece, &visit, visitor->is_in_opt);
        visit.is_in_opt = visitor->is_in_opt;
        visitor->see(visitor->context, &visit);
    }
    return visit_is_open(&visit);
}

/* The attacker stands on its last stop but one. */
static bool can_retreat(Scene *scene, const Piece *target, const Visitor *visitor) {
    const Point home = target->point;
    bool is_any_open = false;
    scene_place(scene, target, NOWHERE);
    for (int mode = 0; mode <= REACH_CAPTURING; mode++) {
        const Steps *steps = chart_steps(scene->chart, target, mode, home);
        for (const Step *step = steps->steps; step < steps->steps + steps->count; step++) {
            const Piece *occupant = scene_piece_at(scene, step->end);
            if ((occupant && occupant->side != target->side) == (mode == REACH_CAPTURING))
                is_any_open |= visit(scene, target, home, (Visit){step->end, .is_retreat = true}, visitor);
        }
    }
    scene_place(scene, target, home);
    return is_any_open;
}

static bool is_vulnerable(Scene *scene, const Piece *piece, Point post, const Piece *target,
                          const Visitor *visitor) {
    if (scene->occupants[post] == NEUTRAL)
        return false;
    const Piece *displaced = scene_piece_at(scene, post);
    if (displaced)
        scene_place(scene, displaced, NOWHERE);
    scene_place(scene, piece, post);
    const bool is_trapped = displaced == target || !can_retreat(scene, target, visitor);
    scene_place(scene, piece, NOWHERE);
    if (displaced)
        scene_place(scene, displaced, post);
    return is_trapped;
}

Quality quality_of(Scene *scene, const Attack *attack, const Point *path, const Visitor *visitor) {
    const int32_t length = attack->route.length;
    const Piece *piece = scene_piece_at(scene, path[0]);
    const Piece *target = attack->target ? scene_piece_at(scene, attack->target->point) : NULL;
    if (!piece)
        return QUALITY_CLOSED;
    scene_place(scene, piece, NOWHERE);
    int closed = 0;
    for (int32_t index = 1; index <= length; index++)
        closed += !visit(scene, piece, path[index - 1], (Visit){.point = path[index]}, visitor);
    /* A goal cannot retreat, and the zones that serve another have no target. */
    bool is_trapped = attack->kind == ZONE_ATTACK;
    if (target && (closed == 0 || visitor))
        is_trapped = is_vulnerable(scene, piece, path[length - 1], target, visitor);
    scene_place(scene, piece, path[0]);
    if (closed == 0)
        return is_trapped ? QUALITY_VULNERABLE : QUALITY_OPEN;
    return closed == 1 ? QUALITY_ONE_CLOSED : closed == 2 ? QUALITY_TWO_CLOSED : QUALITY_CLOSED;
}

/* A piece's largest spots, in falling order, and its largest from the present bundle. */
typedef struct {
    Quality kept[KEPT_SPOTS];
    Quality pending;
} Spots;

typedef struct {
    size_t piece_count;
    Spots *spots;
    Quality quality; /* the present trajectory's */
} Spotter;

static void give_spots(void *context, const Visit *visit) {
    const Spotter *spotter = context;
    for (size_t index = 0; index < spotter->piece_count; index++)
        if (visit->is_in_opt[index] && spotter->quality > spotter->spots[index].pending)
            spotter->spots[index].pending = spotter->quality;
}

static void keep_pending(Spots *spots) {
    for (int place = 0; place < KEPT_SPOTS; place++) {
        if (spots->pending > spots->kept[place]) {
            const Quality smaller = spots->kept[place];
            spots->kept[place] = spots->pending;
            spots->pending = smaller;
        }
    }
    spots->pending = QUALITY_CLOSED;
}

static void spot_bundle(Scene *scene, const Attack *attack, Spotter *spotter, const Visitor *visitor) {
    Atlas *atlas = scene->chart->atlas;
    Point *path = atlas_allocate(atlas, &atlas->arena, (size_t)attack->route.length + 1, sizeof *path);
    const int64_t count = attack->bundle.count.exact;
    const int64_t samples = count < SAMPLE_SIZE ? count : SAMPLE_SIZE;
    for (int64_t sample = 0; path && sample < samples && atlas_spend(atlas, 0); sample++) {
        bundle_path(&attack->bundle, sample * (count / samples), path);
        spotter->quality = quality_of(scene, attack, path, NULL);
        if (spotter->quality != QUALITY_CLOSED)
            quality_of(scene, attack, path, visitor);
    }
    for (size_t index = 0; index < scene->count; index++)
        keep_pending(&spotter->spots[index]);
}

void quality_find_values(Scene *scene, const Survey *survey, int64_t *worths) {
    Atlas *atlas = scene->chart->atlas;
    Spotter spotter = {.piece_count = scene->count};
    spotter.spots = atlas_allocate(atlas, &atlas->arena, scene->count, sizeof(Spots));
    const Visitor visitor = {give_spots, &spotter,
                             atlas_allocate(atlas, &atlas->arena, scene->count, sizeof(bool))};
    if (!spotter.spots || !visitor.is_in_opt)
        return;
    for (size_t index = 0; index < survey->attack_count; index++)
        spot_bundle(scene, &survey->attacks[index], &spotter, &visitor);
    for (size_t index = 0; index < scene->count; index++) {
        worths[index] = scene->worths[index];
        for (int place = 0; place < KEPT_SPOTS; place++)
            worths[index] += (int64_t)spotter.spots[index].kept[place] * WORTH_SCALE / SPOT_DIVISOR;
    }
}
