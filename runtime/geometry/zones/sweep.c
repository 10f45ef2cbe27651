/* A round is a bit, that of its level. A trajectory is *cut* in a round once it has completed an attack on
 * one of that round's ends. It is a negation if it is uncut in the present round when it makes its last step,
 * and cut in each earlier round that had the same end, since otherwise the zone holds it already. */
#include "runtime/geometry/zones/sweep.h"

typedef uint64_t Rounds;

/* The ways from the piece to one point that are uncut in the same rounds. Node 0 is none. */
typedef struct {
    Point point;
    uint32_t sibling; /* another on the same point */
    uint32_t parent;  /* one that leads to it */
    int32_t time;     /* the largest that a negation through it gives it, or 0 */
    Rounds uncut;
    PathTally ways;
} Node;

typedef struct {
    uint32_t from, to;
} Edge;

/* All zero between sweeps. */
typedef struct {
    Rounds ends;
    uint32_t node;
    bool leads_to_end;
} Spot;

struct Workspace {
    Spot *spots; /* by slot */
    Point *cone; /* the points that lead to an end */
    Node *nodes;
    Edge *edges;
    size_t cone_capacity, node_capacity, edge_capacity;
};

typedef struct {
    Atlas *atlas;
    const Piece *piece;
    const Rings *rings;
    Workspace *space;
    Rounds present;
    size_t cone_count, node_count, edge_count;
} Sweep;

static Workspace *find_workspace(Atlas *atlas) {
    if (atlas->archive->workspace)
        return atlas->archive->workspace;
    Workspace *space = archive_allocate(atlas, 1, sizeof *space);
    if (space)
        space->spots = archive_allocate(atlas, atlas->board->slots, sizeof *space->spots);
    return atlas->archive->workspace = space && space->spots ? space : NULL;
}

static Rounds bit_of(const Round *round) {
    return (Rounds)1 << (round->level - 1);
}

/* Notes the ends of the round and of those before it, or takes the notes away again. */
static void toggle_ends(Spot *spots, const Round *round) {
    for (; round; round = round->earlier)
        for (size_t index = 0; index < round->count; index++)
            spots[round->ends[index].point].ends ^= bit_of(round);
}

/* Adds to the cone those of the points that are `steps` less one from the piece. */
static void widen_cone(Sweep *sweep, PointList points, int32_t steps) {
    Workspace *space = sweep->space;
    for (uint32_t each = 0; each < points.count; each++) {
        const Point point = points.points[each];
        if (sweep->rings->steps[point] != steps || space->spots[point].leads_to_end)
            continue;
        Point *cone = archive_reserve(sweep->atlas, space->cone, sweep->cone_count, &space->cone_capacity,
                                      sizeof *cone);
        if (!cone)
            return;
        space->cone = cone;
        cone[sweep->cone_count++] = point;
        space->spots[point].leads_to_end = true;
    }
}

static PointList posts_of(const Sweep *sweep, Point end) {
    return atlas_neighbours(sweep->atlas, sweep->piece, ending_backwards(ENDING_ATTACK), end);
}

static void find_cone(Sweep *sweep, const Round *round) {
    for (size_t index = 0; index < round->count; index++)
        widen_cone(sweep, posts_of(sweep, round->ends[index].point), round->ends[index].length);
    for (size_t index = 0; index < sweep->cone_count; index++) {
        const Point point = sweep->space->cone[index];
        const int32_t steps = sweep->rings->steps[point];
        if (steps > 1)
            widen_cone(sweep, atlas_neighbours(sweep->atlas, sweep->piece, REACH_REVERSED, point), steps - 1);
    }
}

static uint32_t add_node(Sweep *sweep, Node node) {
    Workspace *space = sweep->space;
    Node *nodes =
        archive_reserve(sweep->atlas, space->nodes, sweep->node_count, &space->node_capacity, sizeof *nodes);
    if (!nodes)
        return 0;
    space->nodes = nodes;
    node.sibling = space->spots[node.point].node;
    nodes[sweep->node_count] = node;
    return space->spots[node.point].node = (uint32_t)sweep->node_count++;
}

static void add_edge(Sweep *sweep, uint32_t from, Point point, Rounds uncut) {
    Workspace *space = sweep->space;
    uint32_t to = space->spots[point].node;
    while (to && space->nodes[to].uncut != uncut)
        to = space->nodes[to].sibling;
    if (!to)
        to = add_node(sweep, (Node){.point = point, .parent = from, .uncut = uncut});
    Edge *edges =
        archive_reserve(sweep->atlas, space->edges, sweep->edge_count, &space->edge_capacity, sizeof *edges);
    if (!to || !edges)
        return;
    space->edges = edges;
    edges[sweep->edge_count++] = (Edge){from, to};
    space->nodes[to].ways = tally_add(space->nodes[to].ways, space->nodes[from].ways);
}

/* Nodes are made in order of distance, so each has all its ways before it is left. */
static void go_forwards(Sweep *sweep) {
    const Workspace *space = sweep->space;
    const Rings *rings = sweep->rings;
    add_node(sweep, (Node){.point = sweep->piece->point});
    add_node(sweep, (Node){.point = sweep->piece->point, .uncut = ~(Rounds)0, .ways = {1, 1}});
    for (uint32_t index = 1; index < sweep->node_count; index++) {
        const Point from = space->nodes[index].point;
        const int32_t steps = rings->steps[from];
        const PointList next = atlas_neighbours(sweep->atlas, sweep->piece, 0, from);
        for (uint32_t each = 0; each < next.count; each++) {
            const Point to = next.points[each];
            if (!space->spots[to].leads_to_end || rings->steps[to] != steps + 1)
                continue;
            Rounds uncut = space->nodes[index].uncut;
            if ((uncut & space->spots[to].ends) && rings->attacks[to] == steps &&
                atlas_captures(sweep->atlas, sweep->piece, from, to))
                uncut &= ~space->spots[to].ends;
            if (uncut & sweep->present)
                add_edge(sweep, index, to, uncut);
        }
    }
}

/* Counts the negation's trajectories, and times their last inner stops. Returns one of those, or 0. */
static uint32_t finish_negation(const Sweep *sweep, Negation *negation) {
    const Workspace *space = sweep->space;
    const Rounds ends = space->spots[negation->route.end].ends;
    const PointList posts = posts_of(sweep, negation->route.end);
    uint32_t last = 0;
    for (uint32_t each = 0; each < posts.count; each++) {
        if (sweep->rings->steps[posts.points[each]] != negation->route.length)
            continue;
        for (uint32_t at = space->spots[posts.points[each]].node; at; at = space->nodes[at].sibling) {
            Node *node = &space->nodes[at];
            if ((node->uncut & ends) != sweep->present)
                continue;
            negation->bundle.count = tally_add(negation->bundle.count, node->ways);
            if (node->time < negation_stop_time(negation))
                node->time = negation_stop_time(negation);
            last = last ? last : at;
        }
    }
    return last;
}

static void give_sample(const Sweep *sweep, Zone *zone, Negation *negation, uint32_t last) {
    Point *path =
        atlas_allocate(sweep->atlas, &zone->arena, (size_t)negation->route.length + 1, sizeof *path);
    if (!path)
        return;
    path[negation->route.length] = negation->route.end;
    for (int32_t index = negation->route.length - 1; index >= 0; index--) {
        path[index] = sweep->space->nodes[last].point;
        last = sweep->space->nodes[last].parent;
    }
    negation->sample = path;
}

static void add_negations(const Sweep *sweep, const Round *round, Zone *zone) {
    size_t best = 0;
    uint32_t best_last = 0;
    for (const End *end = round->ends; end < round->ends + round->count; end++) {
        Negation negation = {.route = {sweep->piece, end->point, ENDING_ATTACK, end->length},
                             .bundle.length = end->length,
                             .level = round->level,
                             .time = end->time,
                             .round = round};
        const uint32_t last = finish_negation(sweep, &negation);
        if (!last)
            continue;
        Negation *negations =
            atlas_extend(sweep->atlas, &zone->arena, zone->negations, zone->negation_count, sizeof negation);
        if (!negations)
            return;
        if (!best_last || negation_stop_time(&negation) > negation_stop_time(&negations[best])) {
            best = zone->negation_count;
            best_last = last;
        }
        zone->negations = negations;
        negations[zone->negation_count++] = negation;
    }
    if (best_last)
        give_sample(sweep, zone, &zone->negations[best], best_last);
}

static void go_backwards(const Sweep *sweep, Zone *zone) {
    Node *nodes = sweep->space->nodes;
    for (size_t index = sweep->edge_count; index-- > 0;) {
        const Edge edge = sweep->space->edges[index];
        if (nodes[edge.from].time < nodes[edge.to].time)
            nodes[edge.from].time = nodes[edge.to].time;
    }
    for (size_t index = 2; index < sweep->node_count; index++)
        if (nodes[index].time)
            zone_add_mark(sweep->atlas, zone, (Mark){nodes[index].point, nodes[index].time, sweep->piece});
}

void sweep_round(DistanceMap *map, const Piece *piece, const Round *round, Zone *zone) {
    Sweep sweep = {map->atlas, piece, map->rings, find_workspace(map->atlas), .present = bit_of(round)};
    if (!sweep.space)
        return;
    Spot *spots = sweep.space->spots;
    toggle_ends(spots, round);
    find_cone(&sweep, round);
    go_forwards(&sweep);
    if (atlas_spend(sweep.atlas, 1)) {
        add_negations(&sweep, round, zone);
        go_backwards(&sweep, zone);
    }
    toggle_ends(spots, round);
    for (size_t index = 0; index < sweep.cone_count; index++)
        spots[sweep.space->cone[index]] = (Spot){0};
    spots[piece->point] = (Spot){0};
}

typedef struct {
    DistanceMap *map;
    const Negation *negation;
    const Spot *spots;
} Choice;

/* Going backwards, the notes are the levels in which the trajectory has yet to be cut. */
static bool admits_negation(void *context, Stride stride, Notes *notes) {
    const Choice *choice = context;
    const Route route = choice->negation->route;
    if (!distance_is(choice->map, stride.from, stride.index))
        return false;
    Rounds cut = stride.index + 1 < route.length ? choice->spots[stride.to].ends : 0;
    if (cut && (choice->map->rings->attacks[stride.to] != stride.index + 1 ||
                !atlas_captures(choice->map->atlas, route.piece, stride.from, stride.to)))
        cut = 0;
    size_t kept = 0;
    for (size_t index = 0; index < notes->count; index++)
        if (!(cut >> (notes->items[index] - 1) & 1))
            notes->items[kept++] = notes->items[index];
    notes->count = kept;
    return !(cut & bit_of(choice->negation->round)) && (stride.index > 0 || kept == 0);
}

Bundle sweep_bundle(DistanceMap *map, const Negation *negation, Arena *arena) {
    Spot *spots = map->atlas->archive->workspace->spots;
    int32_t levels[MOST_LEVELS];
    Choice choice = {map, negation, spots};
    Sieve sieve = {admits_negation, &choice, {levels, 0}};
    toggle_ends(spots, negation->round);
    for (const Round *round = negation->round->earlier; round; round = round->earlier)
        if (spots[negation->route.end].ends & bit_of(round))
            levels[sieve.last_notes.count++] = round->level;
    const Bundle bundle = bundle_sift(map->atlas, negation->route, sieve, arena);
    toggle_ends(spots, negation->round);
    return bundle;
}
