#include "runtime/geometry/zone.h"

#include <stdlib.h>

#include "runtime/game/state.h"

/* A stop that the next level may attack, with the time that a piece's trajectory gave it. */
typedef struct {
    Point point;
    int32_t time;
    const Piece *piece;
} Mark;

/* A marked stop that one piece attacks in time. */
typedef struct {
    Point point;
    int32_t length, time;
} End;

/* All of one piece's ends at one level, in rising order of their points. */
typedef struct {
    End *ends;
    size_t count;
} Ends;

typedef struct {
    const Survey *survey;
    Atlas *atlas;
    Zone *zone;
    Arena scratch;
    Mark *marks;
    size_t mark_count;
    Ends *siblings; /* for each negation, the ends that its piece had at its level */
} Builder;

/* What chooses the trajectories of one negation. */
typedef struct {
    const Builder *builder;
    DistanceMap *map;
    Route route;
    Ends ends;
} Choice;

static void add_mark(Builder *builder, Mark mark) {
    Mark *marks =
        atlas_extend(builder->atlas, &builder->scratch, builder->marks, builder->mark_count, sizeof mark);
    if (!marks)
        return;
    builder->marks = marks;
    marks[builder->mark_count++] = mark;
}

static void mark_inner_stops(Builder *builder, const Negation *negation) {
    for (int32_t index = 1; index < negation->bundle.length; index++) {
        const Layer *layer = &negation->bundle.layers[index];
        for (size_t place = 0; place < layer->count; place++)
            if (layer->waypoints[place].is_used)
                add_mark(builder, (Mark){layer->waypoints[place].point, negation_stop_time(negation),
                                         negation->route.piece});
    }
}

/* By point, and on each the largest time first. */
static int compare_marks(const void *left_mark, const void *right_mark) {
    const Mark *left = left_mark;
    const Mark *right = right_mark;
    return left->point != right->point ? left->point - right->point : right->time - left->time;
}

static Ends find_ends(Builder *builder, const Piece *piece, DistanceMap *map) {
    const bool is_protector = piece->side == builder->zone->attack->route.piece->side;
    Ends found = {0};
    Point settled = NOWHERE;
    for (size_t index = 0; index < builder->mark_count; index++) {
        const Mark *mark = &builder->marks[index];
        if (mark->piece == piece || mark->point == piece->point || mark->point == settled)
            continue;
        settled = mark->point;
        const int32_t length =
            distance_to_end(map, mark->point, ENDING_ATTACK, is_protector ? 1 : mark->time);
        if (length == UNREACHABLE)
            continue;
        End *ends = atlas_extend(builder->atlas, &builder->scratch, found.ends, found.count, sizeof *ends);
        if (!ends)
            break;
        found.ends = ends;
        ends[found.count++] = (End){mark->point, length, mark->time};
    }
    return found;
}

static int compare_ends(const void *left, const void *right) {
    return ((const End *)left)->point - ((const End *)right)->point;
}

/* Returns whether the trajectory as far as this step is itself one of those to `ends`. */
static bool completes_shorter(const Choice *choice, Ends ends, Stride stride) {
    if (stride.index + 1 == choice->route.length)
        return false;
    const End *end = bsearch(&(End){.point = stride.to}, ends.ends, ends.count, sizeof *end, compare_ends);
    return end && end->length == stride.index + 1 &&
           atlas_captures(choice->builder->atlas, choice->route.piece, stride.from, stride.to);
}

/* The notes are the negations of earlier levels that may still hold this very trajectory. */
static bool admits_negation(void *context, Stride stride, Notes *notes) {
    const Choice *choice = context;
    if (!distance_is(choice->map, stride.from, stride.index) ||
        completes_shorter(choice, choice->ends, stride))
        return false;
    size_t kept = 0;
    for (size_t index = 0; index < notes->count; index++)
        if (!completes_shorter(choice, choice->builder->siblings[notes->items[index]], stride))
            notes->items[kept++] = notes->items[index];
    notes->count = kept;
    return stride.index > 0 || kept == 0;
}

/* A piece has at most one negation to a point at each level. */
static Notes earlier_negations(Builder *builder, Route route, int32_t level) {
    const Zone *zone = builder->zone;
    Notes notes = {atlas_allocate(builder->atlas, &builder->scratch, (size_t)level, sizeof(int32_t)), 0};
    for (size_t index = 0; notes.items && index < zone->negation_count; index++) {
        const Negation *negation = &zone->negations[index];
        if (negation->level == level)
            break;
        if (negation->route.piece == route.piece && negation->route.end == route.end)
            notes.items[notes.count++] = (int32_t)index;
    }
    return notes;
}

static void add_negation(Builder *builder, Negation negation, Ends ends) {
    Zone *zone = builder->zone;
    const size_t count = zone->negation_count;
    Negation *negations = atlas_extend(builder->atlas, &zone->arena, zone->negations, count, sizeof negation);
    Ends *siblings = atlas_extend(builder->atlas, &builder->scratch, builder->siblings, count, sizeof ends);
    if (!negations || !siblings)
        return;
    zone->negations = negations;
    builder->siblings = siblings;
    negations[count] = negation;
    siblings[count] = ends;
    zone->negation_count++;
}

static void add_negations(Builder *builder, const Piece *piece, int32_t level) {
    DistanceMap *map = &builder->survey->maps[piece - builder->atlas->pieces];
    const Ends ends = find_ends(builder, piece, map);
    for (size_t index = 0; index < ends.count; index++) {
        const End *end = &ends.ends[index];
        Choice choice = {builder, map, {piece, end->point, ENDING_ATTACK, end->length}, ends};
        const Sieve sieve = {admits_negation, &choice, earlier_negations(builder, choice.route, level)};
        const Bundle bundle = bundle_sift(builder->atlas, choice.route, sieve, &builder->zone->arena);
        if (bundle.layers)
            add_negation(builder, (Negation){choice.route, bundle, level, end->time}, ends);
    }
}

/* Adds the negations of the marked stops, and marks theirs instead. */
static void add_level(Builder *builder, int32_t level) {
    const Atlas *atlas = builder->atlas;
    const Zone *zone = builder->zone;
    const size_t first = zone->negation_count;
    qsort(builder->marks, builder->mark_count, sizeof *builder->marks, compare_marks);
    for (size_t index = 0; index < atlas->piece_count; index++) {
        const Piece *piece = &atlas->pieces[index];
        if (piece != zone->attack->route.piece && piece != zone->attack->target &&
            atlas->referee->program->kinds[piece->kind].has_reach)
            add_negations(builder, piece, level);
    }
    builder->marks = NULL;
    builder->mark_count = 0;
    for (size_t index = first; index < zone->negation_count; index++)
        mark_inner_stops(builder, &zone->negations[index]);
}

static bool is_opposed(Atlas *atlas, const Zone *zone) {
    const Piece *main = zone->attack->route.piece;
    for (size_t index = 0; index < zone->negation_count; index++)
        if (zone->negations[index].route.piece->side != main->side)
            return true;
    for (size_t index = 0; index < atlas->piece_count; index++) {
        const Piece *enemy = &atlas->pieces[index];
        if (enemy->side != main->side && atlas_captures(atlas, enemy, enemy->point, main->point))
            return true;
    }
    return false;
}

/* Returns whether each step of the main trajectory can be made with the other pieces where they are. */
static bool is_clear(Builder *builder) {
    Atlas *atlas = builder->atlas;
    const Program *program = atlas->referee->program;
    const Zone *zone = builder->zone;
    const Route route = zone->attack->route;
    const uint32_t words = atlas->board->words;
    Word *blockers = atlas_allocate(atlas, &builder->scratch, words, sizeof(Word));
    if (!blockers)
        return false;
    state_occupied(program, atlas->state, blockers);
    set_remove(blockers, route.piece->point);
    for (int32_t index = 1; index <= route.length; index++) {
        const bool captures = index == route.length && route.ending == ENDING_ATTACK;
        if (captures)
            set_remove(blockers, route.end);
        set_add(atlas->origin, zone->path[index - 1]);
        referee_reach(atlas->referee, atlas->state, route.piece->kind, route.piece->side,
                      captures ? REACH_CAPTURING : 0, atlas->origin, blockers, atlas->reached);
        set_remove(atlas->origin, zone->path[index - 1]);
        if (set_has(blockers, zone->path[index], words) || !set_has(atlas->reached, zone->path[index], words))
            return false;
    }
    return true;
}

static ZoneStatus plain_status(Builder *builder) {
    /* In concurrent turns `resolve` withdraws pieces, and reach does not show that. */
    if (builder->atlas->referee->program->turn_order != TURNS_ALTERNATE)
        return ZONE_UNDECIDED;
    const Piece *target = builder->zone->attack->target;
    const bool can_flee = target && builder->atlas->referee->program->kinds[target->kind].has_reach;
    return can_flee || is_opposed(builder->atlas, builder->zone) || !is_clear(builder) ? ZONE_UNDECIDED
                                                                                       : ZONE_PROTECT;
}

Zone zone_make(const Survey *survey, const Attack *attack, int64_t rank) {
    Atlas *atlas = survey->atlas;
    const Route route = attack->route;
    const bool is_to_move = state_mover(atlas->referee->program, atlas->state) == route.piece->side;
    Zone zone = {.attack = attack, .time = route.length + !is_to_move};
    Point *path = atlas_allocate(atlas, &zone.arena, (size_t)route.length + 1, sizeof *path);
    if (!path)
        return zone;
    bundle_path(&attack->bundle, rank, path);
    zone.path = path;

    Builder builder = {.survey = survey, .atlas = atlas, .zone = &zone};
    for (int32_t index = 1; index <= route.length; index++)
        add_mark(&builder, (Mark){path[index], zone_stop_time(&zone, index), route.piece});
    /* This ends, since the largest time falls from each level to the next. */
    for (int32_t level = 1; builder.mark_count > 0 && atlas_spend(atlas, 1); level++)
        add_level(&builder, level);
    zone.status = plain_status(&builder);
    arena_free(&builder.scratch);
    return zone;
}

void zone_free(Zone *zone) {
    arena_free(&zone->arena);
}
