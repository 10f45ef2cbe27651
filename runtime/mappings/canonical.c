#include "runtime/mappings/canonical.h"

#ifdef ABG_HAS_NAUTY

#include <math.h>
#include <nausparse.h>

/* A graph with a vertex for each cell and each set, in three colours, and an edge for each member. */
typedef struct {
    int *labels; /* the vertices in canonical order, of which the cells come first */
    sparsegraph canonical;
    double symmetries;
} Labelling;

static void join(sparsegraph *graph, int one, int other) {
    graph->e[graph->v[one] + (size_t)graph->d[one]++] = other;
    graph->e[graph->v[other] + (size_t)graph->d[other]++] = one;
}

/* Without edges to write, it only counts each vertex's. */
static void add_members(const Family *family, sparsegraph *graph) {
    int vertex = (int)family->cells.count;
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < family->counts[side]; i++, vertex++) {
            SET_FOR_EACH (cell, family_set(family, side, i), family->words) {
                if (graph->e) {
                    join(graph, cell, vertex);
                } else {
                    graph->d[cell]++;
                    graph->d[vertex]++;
                }
            }
        }
    }
}

static bool build_graph(const Family *family, sparsegraph *graph, Arena *arena) {
    graph->nv = (int)(family->cells.count + family->counts[0] + family->counts[1]);
    graph->v = ARENA_ARRAY(arena, size_t, (size_t)graph->nv);
    graph->d = ARENA_ARRAY(arena, int, (size_t)graph->nv);
    if (!graph->v || !graph->d)
        return false;
    add_members(family, graph);
    for (int vertex = 0; vertex < graph->nv; vertex++) {
        graph->v[vertex] = graph->nde;
        graph->nde += (size_t)graph->d[vertex];
        graph->d[vertex] = 0;
    }
    graph->e = ARENA_ARRAY(arena, int, graph->nde + 1);
    if (graph->e)
        add_members(family, graph);
    return graph->e != NULL;
}

static bool label(const Family *family, Labelling *labelling, Arena *arena) {
    sparsegraph graph = {0};
    if (!build_graph(family, &graph, arena))
        return false;
    const size_t count = (size_t)graph.nv;
    int *goes_on = ARENA_ARRAY(arena, int, count);
    int *orbits = ARENA_ARRAY(arena, int, count);
    labelling->labels = ARENA_ARRAY(arena, int, count);
    if (!goes_on || !orbits || !labelling->labels)
        return false;
    for (size_t i = 0; i < count; i++) {
        labelling->labels[i] = (int)i;
        goes_on[i] = i + 1 != family->cells.count && i + 1 != family->cells.count + family->counts[0] &&
                     i + 1 != count;
    }
    DEFAULTOPTIONS_SPARSEGRAPH(options);
    options.getcanon = TRUE;
    options.defaultptn = FALSE;
    statsblk statistics;
    sparsenauty(&graph, labelling->labels, goes_on, orbits, &options, &statistics, &labelling->canonical);
    labelling->symmetries = statistics.grpsize1 * pow(10, statistics.grpsize2);
    return true;
}

bool canonical_is_available(void) {
    return true;
}

bool canonical_match(const Family *family, const Family *other, Bijection *bijection, Error *error) {
    bijection->is_found = false;
    if (family->cells.count != other->cells.count || family->counts[0] != other->counts[0] ||
        family->counts[1] != other->counts[1])
        return true;
    Arena arena = {0};
    Labelling own = {0};
    Labelling others = {0};
    const bool is_done = label(family, &own, &arena) && label(other, &others, &arena);
    bijection->is_found = is_done && aresame_sg(&own.canonical, &others.canonical);
    bijection->count = own.symmetries;
    for (size_t i = 0; bijection->is_found && i < family->cells.count; i++)
        bijection->cells[own.labels[i]] = others.labels[i];
    SG_FREE(own.canonical);
    SG_FREE(others.canonical);
    arena_free(&arena);
    return is_done || error_out_of_memory(error);
}

#else

bool canonical_is_available(void) {
    return false;
}

bool canonical_match(const Family *family, const Family *other, Bijection *bijection, Error *error) {
    (void)family;
    (void)other;
    bijection->is_found = false;
    return error_set(error, ERROR_SYSTEM,
                     "matching games needs nauty: install libnauty2-dev and build abg again");
}

#endif
