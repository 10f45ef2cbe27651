#include "runtime/geometry/zones/zone.h"

#include "runtime/game/state.h"
#include "runtime/geometry/zones/detour.h"
#include "runtime/geometry/zones/sweep.h"

/* The marks on one point: the largest, and the largest of any other piece. */
struct MarkedPoint {
    const Piece *piece;
    int32_t time, other_time;
};

typedef struct {
    const Survey *survey;
    Atlas *atlas;
    Zone *zone;
    const Piece *main;
    const Round **rounds;  /* each piece's last */
    MarkedPoint *marks_at; /* by slot; they hold on the points in `marked` */
    Word *marked, *patches, *contested;
    Point *points; /* the members of `marked` */
    size_t point_count;
    SlotRange range; /* holds them */
    int32_t largest_time;
} Builder;

static void add_mark(Builder *builder, Mark mark) {
    MarkedPoint *known = &builder->marks_at[mark.point];
    if (!set_has(builder->marked, mark.point, builder->atlas->board->words)) {
        set_add(builder->marked, mark.point);
        set_add(builder->patches, mark.point / PATCH_SIZE);
        slot_range_add(&builder->range, mark.point);
        builder->point_count++;
        *known = (MarkedPoint){mark.piece, mark.time, 0};
    } else if (mark.time > known->time) {
        *known = (MarkedPoint){mark.piece, mark.time,
                               mark.piece == known->piece ? known->other_time : known->time};
    } else if (mark.piece != known->piece && mark.time > known->other_time) {
        known->other_time = mark.time;
    }
    if (mark.time > builder->largest_time)
        builder->largest_time = mark.time;
}

static void mark_main_stops(Builder *builder) {
    const Zone *zone = builder->zone;
    const Bundle *bundle = &zone->attack->bundle;
    for (int32_t index = 1; index <= bundle->length; index++) {
        const Layer *layer = &bundle->layers[index];
        for (const Waypoint *stop = layer->waypoints; stop < layer->waypoints + layer->count; stop++)
            if (zone->is_whole ? stop->is_used : stop->point == zone->path[index])
                add_mark(builder, (Mark){stop->point, zone_stop_time(zone, index), builder->main});
    }
}

static bool shares_a_patch(const Builder *builder, const Rings *rings) {
    Word common = 0;
    const Point span = PATCH_SIZE * WORD_BITS;
    for (Point word = builder->range.low / span; word <= (builder->range.high - 1) / span; word++)
        common |= builder->patches[word] & rings->patches[word];
    return common != 0;
}

static int32_t time_allowed(const Builder *builder, const Piece *piece) {
    return piece->side == builder->main->side ? 1 : builder->largest_time;
}

static Round find_ends(Builder *builder, const Piece *piece, int32_t level) {
    const bool is_protector = piece->side == builder->main->side;
    const Rings *rings = distance_attacks(survey_map(builder->survey, piece), time_allowed(builder, piece));
    Round round = {.level = level};
    if (!rings || !shares_a_patch(builder, rings))
        return round;
    for (size_t index = 0; index < builder->point_count; index++) {
        const Point point = builder->points[index];
        const int32_t length = rings->attacks[point];
        if (!length || point == piece->point || (is_protector && length > 1))
            continue;
        const MarkedPoint *known = &builder->marks_at[point];
        const int32_t time = known->piece == piece ? known->other_time : known->time;
        if (length > time)
            continue;
        End *ends =
            atlas_extend(builder->atlas, &builder->zone->arena, round.ends, round.count, sizeof *ends);
        if (!ends)
            break;
        round.ends = ends;
        ends[round.count++] = (End){point, length, time};
        if (level == 1 && !is_protector)
            set_add(builder->contested, point);
    }
    return round;
}

static void add_round(Builder *builder, const Piece *piece, int32_t level) {
    const Round found = find_ends(builder, piece, level);
    Round *round =
        found.count ? atlas_allocate(builder->atlas, &builder->zone->arena, 1, sizeof *round) : NULL;
    if (!round)
        return;
    const Round **last = &builder->rounds[piece - builder->atlas->pieces];
    *round = found;
    round->earlier = *last;
    *last = round;
    DistanceMap *map = survey_map(builder->survey, piece);
    if (builder->survey->has_detours)
        detour_round(map, piece, round, builder->zone);
    else
        sweep_round(map, piece, round, builder->zone);
}

/* Adds the negations of the marked stops, and marks theirs instead. */
static void add_level(Builder *builder, int32_t level) {
    Atlas *atlas = builder->atlas;
    Zone *zone = builder->zone;
    builder->points = atlas_allocate(atlas, &zone->arena, builder->point_count, sizeof *builder->points);
    if (!builder->points)
        return;
    for (size_t index = 0; index < builder->point_count; index++)
        builder->points[index] =
            set_next(builder->marked, index ? builder->points[index - 1] + 1 : builder->range.low,
                     atlas->board->words);

    const size_t first = zone->mark_count;
    for (const Piece *piece = atlas->pieces; piece < atlas->pieces + atlas->piece_count; piece++)
        if (piece != builder->main && piece != zone->attack->target && atlas_has_reach(atlas, piece) &&
            survey_may_attack(builder->survey, piece, time_allowed(builder, piece), builder->range))
            add_round(builder, piece, level);

    for (size_t index = 0; index < builder->point_count; index++)
        set_remove(builder->marked, builder->points[index]);
    builder->range = (SlotRange){0};
    set_clear(builder->patches, patch_words(atlas->board));
    builder->point_count = 0;
    builder->largest_time = 0;
    for (size_t index = first; index < zone->mark_count; index++)
        add_mark(builder, zone->marks[index]);
}

/* Returns the next waypoint with the fewest contested stops from there on, which `marks_at` holds as a time.
 */
static const Waypoint *safest_after(const Builder *builder, const Waypoint *waypoint) {
    const Waypoint *safest = waypoint->next[0];
    for (size_t each = 1; each < waypoint->next_count; each++)
        if (builder->marks_at[waypoint->next[each]->point].time < builder->marks_at[safest->point].time)
            safest = waypoint->next[each];
    return safest;
}

static void choose_path(const Builder *builder, Point *path) {
    const Bundle *bundle = &builder->zone->attack->bundle;
    for (int32_t index = bundle->length; index > 0; index--) {
        const Layer *layer = &bundle->layers[index];
        for (const Waypoint *stop = layer->waypoints; stop < layer->waypoints + layer->count; stop++)
            builder->marks_at[stop->point].time =
                set_has(builder->contested, stop->point, builder->atlas->board->words) +
                (stop->next_count ? builder->marks_at[safest_after(builder, stop)->point].time : 0);
    }
    const Waypoint *waypoint = bundle->layers[0].waypoints;
    for (int32_t index = 1; index <= bundle->length; index++) {
        waypoint = safest_after(builder, waypoint);
        path[index] = waypoint->point;
    }
}

/* Returns whether a piece of the side, the main one aside, attacks one of the first stops in time. Where the
 * main piece stands counts as a stop with time 1. */
static bool is_watched(const Builder *builder, int side, int32_t stops) {
    const Atlas *atlas = builder->atlas;
    const Zone *zone = builder->zone;
    SlotRange range = {0};
    for (int32_t index = 0; index <= stops; index++)
        slot_range_add(&range, zone->path[index]);
    for (const Piece *piece = atlas->pieces; piece < atlas->pieces + atlas->piece_count; piece++) {
        if (piece->side != side || piece == builder->main ||
            !survey_may_attack(builder->survey, piece, stops ? zone_stop_time(zone, stops) : 1, range))
            continue;
        DistanceMap *map = survey_map(builder->survey, piece);
        for (int32_t index = 0; index <= stops; index++)
            if (distance_to_attack(map, zone->path[index], index ? zone_stop_time(zone, index) : 1) !=
                UNREACHABLE)
                return true;
    }
    return false;
}

/* Returns whether each step of the main trajectory can be made with the other pieces where they are. */
static bool is_clear(const Builder *builder) {
    Atlas *atlas = builder->atlas;
    const Zone *zone = builder->zone;
    const Route route = zone->attack->route;
    if (atlas->board->is_shared)
        return true;
    Word *blockers = builder->marked;
    state_occupied(atlas->referee->program, atlas->state, blockers);
    set_remove(blockers, route.piece->point);
    for (int32_t index = 1; index <= route.length; index++) {
        const int mode = route_step_mode(route, index);
        if (mode == REACH_CAPTURING)
            set_remove(blockers, route.end);
        if (set_has(blockers, zone->path[index], atlas->board->words) ||
            !atlas_can_pass(atlas, route.piece, mode, zone->path[index - 1], zone->path[index], blockers))
            return false;
    }
    return true;
}

/* Concurrent turns have no local game, so there the times also say when a zone is lost. */
static ZoneStatus plain_status(const Builder *builder) {
    const Zone *zone = builder->zone;
    const TurnOrder order = builder->atlas->referee->program->turn_order;
    const bool can_flee = zone->attack->target && atlas_has_reach(builder->atlas, zone->attack->target);
    const bool has_lead = zone->time == zone->attack->route.length;
    if (order == TURNS_ALTERNATE_TOGETHER && can_flee && zone->time == 1)
        return is_clear(builder) ? ZONE_PROTECT : ZONE_UNDECIDED;
    const bool is_opposed =
        zone->contested > 0 || (!has_lead && is_watched(builder, !builder->main->side, 0));
    if (!can_flee && !is_opposed)
        return is_clear(builder) ? ZONE_PROTECT : ZONE_UNDECIDED;
    if (order == TURNS_ALTERNATE || is_watched(builder, builder->main->side, zone->attack->route.length))
        return ZONE_UNDECIDED;
    return ZONE_INTERCEPT;
}

bool zone_has_lead(const Atlas *atlas, const Piece *piece) {
    const Program *program = atlas->referee->program;
    return program->turn_order == TURNS_TOGETHER || state_mover(program, atlas->state) == piece->side;
}

static bool open_builder(Builder *builder) {
    Atlas *atlas = builder->atlas;
    Arena *arena = &builder->zone->arena;
    if (!atlas->archive->marks_at)
        atlas->archive->marks_at = archive_allocate(atlas, atlas->board->slots, sizeof(MarkedPoint));
    builder->marks_at = atlas->archive->marks_at;
    builder->rounds = atlas_allocate(atlas, arena, atlas->piece_count, sizeof(const Round *));
    builder->marked = atlas_allocate(atlas, arena, atlas->board->words, sizeof(Word));
    builder->contested = atlas_allocate(atlas, arena, atlas->board->words, sizeof(Word));
    builder->patches = atlas_allocate(atlas, arena, patch_words(atlas->board), sizeof(Word));
    return builder->marks_at && builder->rounds && builder->marked && builder->contested && builder->patches;
}

Zone zone_outline(const Survey *survey, const Attack *attack, int64_t rank, bool has_lead) {
    Atlas *atlas = survey->atlas;
    const Route route = attack->route;
    Zone zone = {.attack = attack, .is_whole = rank == WHOLE_BUNDLE, .time = route.length + !has_lead};
    Builder builder = {.survey = survey, .atlas = atlas, .zone = &zone, .main = route.piece};
    Point *path = atlas_allocate(atlas, &zone.arena, (size_t)route.length + 1, sizeof *path);
    if (!path || !open_builder(&builder))
        return zone;
    bundle_path(&attack->bundle, zone.is_whole ? 0 : rank, path);
    zone.path = path;

    mark_main_stops(&builder);
    /* The largest time falls from each level to the next. */
    for (int32_t level = 1; level <= MOST_LEVELS && builder.point_count > 0 && atlas_spend(atlas, 1); level++)
        add_level(&builder, level);
    if (zone.is_whole)
        choose_path(&builder, path);
    for (int32_t index = 1; index <= route.length; index++)
        zone.contested += set_has(builder.contested, path[index], atlas->board->words);
    zone.status = plain_status(&builder);
    return zone;
}

void zone_fill(const Survey *survey, Zone *zone) {
    for (size_t index = 0; index < zone->negation_count; index++) {
        Negation *negation = &zone->negations[index];
        if (!negation->bundle.layers)
            negation->bundle =
                sweep_bundle(survey_map(survey, negation->route.piece), negation, &zone->arena);
        if (!negation->bundle.layers)
            zone->negation_count = index; /* the work has stopped */
    }
}

Zone zone_make(const Survey *survey, const Attack *attack, int64_t rank) {
    Zone zone = zone_outline(survey, attack, rank, zone_has_lead(survey->atlas, attack->route.piece));
    zone_fill(survey, &zone);
    return zone;
}

void zone_add_mark(Atlas *atlas, Zone *zone, Mark mark) {
    Mark *marks = atlas_extend(atlas, &zone->arena, zone->marks, zone->mark_count, sizeof mark);
    if (!marks)
        return;
    zone->marks = marks;
    marks[zone->mark_count++] = mark;
}

void zone_free(Zone *zone) {
    arena_free(&zone->arena);
}

PathTally zone_count_negations(const Zone *zone) {
    PathTally count = {0};
    for (size_t index = 0; index < zone->negation_count; index++)
        count = tally_add(count, zone->negations[index].bundle.count);
    return count;
}

const char *zone_status_name(ZoneStatus status) {
    if (status == ZONE_UNDECIDED)
        return NULL;
    return status == ZONE_PROTECT ? "protect" : "intercept";
}
