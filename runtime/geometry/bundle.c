#include "runtime/geometry/bundle.h"

#include <float.h>
#include <stdlib.h>

/* A step that the sieve admitted. */
typedef struct {
    Point from;
    Notes notes;
    Waypoint *to;
} Link;

/* The newest layer, and what is needed to make the one before it. */
typedef struct {
    Arena *scratch;
    Link *links;
    size_t link_count;
    Layer layer;
    Notes *notes; /* one a waypoint */
} Front;

PathTally tally_add(PathTally left, PathTally right) {
    const double rough = left.rough + right.rough;
    return (PathTally){left.exact < INT64_MAX - right.exact ? left.exact + right.exact : INT64_MAX,
                       rough < DBL_MAX ? rough : DBL_MAX};
}

static int compare_origins(const Link *left, const Link *right) {
    if (left->from != right->from)
        return left->from < right->from ? -1 : 1;
    if (left->notes.count != right->notes.count)
        return left->notes.count < right->notes.count ? -1 : 1;
    return left->notes.count
               ? memcmp(left->notes.items, right->notes.items, left->notes.count * sizeof(int32_t))
               : 0;
}

static int compare_links(const void *left_link, const void *right_link) {
    const Link *left = left_link;
    const Link *right = right_link;
    const int order = compare_origins(left, right);
    return order ? order : (left->to > right->to) - (left->to < right->to);
}

static bool add_link(Atlas *atlas, Front *front, Link link) {
    Link *links = atlas_extend(atlas, front->scratch, front->links, front->link_count, sizeof *links);
    int32_t *items =
        link.notes.count ? atlas_allocate(atlas, front->scratch, link.notes.count, sizeof *items) : NULL;
    if (!links || (link.notes.count && !items))
        return false;
    if (items)
        memcpy(items, link.notes.items, link.notes.count * sizeof *items);
    link.notes.items = items;
    front->links = links;
    links[front->link_count++] = link;
    return true;
}

/* Gathers in `front` the admitted steps from layer `index` into the layer after it. */
static bool gather_links(Atlas *atlas, Route route, Sieve sieve, int32_t index, const Front *after,
                         Front *front) {
    const int mode = ending_backwards(index == route.length - 1 ? route.ending : ENDING_ARRIVAL);
    for (size_t place = 0; place < after->layer.count; place++) {
        Waypoint *to = &after->layer.waypoints[place];
        const Notes *known = &after->notes[place];
        const PointList origins = atlas_neighbours(atlas, route.piece, mode, to->point);
        int32_t *items = atlas_allocate(atlas, front->scratch, known->count + 1, sizeof *items);
        if (!items || !atlas_spend(atlas, 1))
            return false;
        for (uint32_t each = 0; each < origins.count; each++) {
            Link link = {origins.points[each], {items, known->count}, to};
            if (known->count)
                memcpy(items, known->items, known->count * sizeof *items);
            if (sieve.admits(sieve.context, (Stride){index, link.from, to->point}, &link.notes) &&
                !add_link(atlas, front, link))
                return false;
        }
    }
    return front->link_count > 0;
}

/* Makes a waypoint of each run of links with one origin. */
static bool merge_links(Atlas *atlas, Front *front, Arena *arena) {
    const Link *links = front->links;
    qsort(front->links, front->link_count, sizeof *links, compare_links);
    size_t count = 1;
    for (size_t index = 1; index < front->link_count; index++)
        count += compare_origins(&links[index - 1], &links[index]) != 0;
    Waypoint **next = atlas_allocate(atlas, arena, front->link_count, sizeof(Waypoint *));
    Waypoint *waypoints = atlas_allocate(atlas, arena, count, sizeof *waypoints);
    front->notes = atlas_allocate(atlas, front->scratch, count, sizeof *front->notes);
    if (!next || !waypoints || !front->notes)
        return false;

    front->layer.waypoints = waypoints;
    for (size_t index = 0; index < front->link_count; index++) {
        if (index == 0 || compare_origins(&links[index - 1], &links[index]) != 0) {
            front->notes[front->layer.count] = links[index].notes;
            waypoints[front->layer.count++] = (Waypoint){.point = links[index].from, .next = &next[index]};
        }
        Waypoint *waypoint = &waypoints[front->layer.count - 1];
        waypoint->next[waypoint->next_count++] = links[index].to;
        waypoint->onward = tally_add(waypoint->onward, links[index].to->onward);
    }
    return true;
}

static void mark_used(const Layer *layers, int32_t length) {
    layers[0].waypoints[0].is_used = true;
    for (int32_t index = 0; index < length; index++) {
        for (size_t place = 0; place < layers[index].count; place++) {
            const Waypoint *waypoint = &layers[index].waypoints[place];
            for (size_t each = 0; waypoint->is_used && each < waypoint->next_count; each++)
                waypoint->next[each]->is_used = true;
        }
    }
}

Bundle bundle_sift(Atlas *atlas, Route route, Sieve sieve, Arena *arena) {
    Layer *layers = atlas_allocate(atlas, arena, (size_t)route.length + 1, sizeof *layers);
    Waypoint *end = atlas_allocate(atlas, arena, 1, sizeof *end);
    if (!layers || !end)
        return (Bundle){.length = route.length};
    *end = (Waypoint){.point = route.end, .onward = {1, 1}};
    Front after = {.layer = {end, 1}, .notes = &sieve.last_notes};
    layers[route.length] = after.layer;

    Arena scratch = {0};
    bool is_open = route.length > 0 || (route.end == route.piece->point && route.ending == ENDING_ARRIVAL);
    for (int32_t index = route.length - 1; is_open && index >= 0; index--) {
        Front front = {.scratch = &scratch};
        is_open =
            gather_links(atlas, route, sieve, index, &after, &front) && merge_links(atlas, &front, arena);
        layers[index] = front.layer;
        after = front;
    }
    arena_free(&scratch);
    if (!is_open)
        return (Bundle){.length = route.length};
    mark_used(layers, route.length);
    return (Bundle){layers[0].waypoints[0].onward, route.length, layers};
}

void bundle_path(const Bundle *bundle, int64_t rank, Point *path) {
    const Waypoint *waypoint = &bundle->layers[0].waypoints[0];
    for (int32_t index = 0; index < bundle->length; index++) {
        path[index] = waypoint->point;
        Waypoint *const *next = waypoint->next;
        for (; rank >= (*next)->onward.exact; next++)
            rank -= (*next)->onward.exact;
        waypoint = *next;
    }
    path[bundle->length] = waypoint->point;
}

static int compare_addresses(const void *left_address, const void *right_address) {
    const Waypoint *left = *(const Waypoint *const *)left_address;
    const Waypoint *right = *(const Waypoint *const *)right_address;
    return (left > right) - (left < right);
}

/* Returns copies of the waypoints that the layer's lead to. */
static Layer layer_after(Atlas *atlas, Layer layer, Arena *arena) {
    size_t count = 0;
    for (size_t place = 0; place < layer.count; place++)
        count += layer.waypoints[place].next_count;
    const Waypoint **next = atlas_allocate(atlas, arena, count, sizeof(const Waypoint *));
    Layer after = {atlas_allocate(atlas, arena, count, sizeof *after.waypoints), 0};
    if (!next || !after.waypoints)
        return after;
    count = 0;
    for (size_t place = 0; place < layer.count; place++)
        for (size_t each = 0; each < layer.waypoints[place].next_count; each++)
            next[count++] = layer.waypoints[place].next[each];
    qsort(next, count, sizeof(const Waypoint *), compare_addresses);
    for (size_t index = 0; index < count; index++)
        if (index == 0 || next[index] != next[index - 1])
            after.waypoints[after.count++] = *next[index];
    return after;
}

Bundle bundle_shorten(Atlas *atlas, const Bundle *bundle, Point point, Arena *arena) {
    const Bundle none = {.length = bundle->length - 1};
    const Waypoint *start = bundle->layers[0].waypoints;
    size_t each = 0;
    while (each < start->next_count && start->next[each]->point != point)
        each++;
    Layer *layers = each < start->next_count
                        ? atlas_allocate(atlas, arena, (size_t)bundle->length, sizeof *layers)
                        : NULL;
    if (!layers)
        return none;
    layers[0] = (Layer){start->next[each], 1};
    for (int32_t index = 1; index <= none.length; index++)
        layers[index] = layer_after(atlas, layers[index - 1], arena);
    return layers[none.length].count ? (Bundle){start->next[each]->onward, none.length, layers} : none;
}

static bool admits_path(void *path, Stride stride, Notes *notes) {
    (void)notes;
    return (*(const Point **)path)[stride.index] == stride.from;
}

Bundle bundle_of_path(Atlas *atlas, Route route, const Point *path, Arena *arena) {
    return bundle_sift(atlas, route, (Sieve){.admits = admits_path, .context = &path}, arena);
}

void bundle_add_points(const Bundle *bundle, Word *set) {
    for (int32_t index = 0; bundle->layers && index <= bundle->length; index++)
        for (size_t place = 0; place < bundle->layers[index].count; place++)
            if (bundle->layers[index].waypoints[place].is_used)
                set_add(set, bundle->layers[index].waypoints[place].point);
}
