#include "runtime/search/tables/build.h"

#include <stdlib.h>

#include "runtime/base/threads.h"

enum { RUN_ENTRIES = 1024, CHECK_INTERVAL = 1 << 16 };

/* An entry has a vertex, a start among the edges and a place on the agenda. */
static const double BYTES_AN_ENTRY = 12, BYTES_A_MOVE = 4;

typedef struct {
    const Builders *builders;
    MaterialTable *const *tables;
    size_t table_count;
    uint64_t entries_end; /* the vertices are the ratings, the entries, and then the extras */
    unsigned threads;
    Block vertices;
    Journal *journals; /* one a thread */
    Edges edges;
    atomic_uint_fast64_t next_run, next_extra;
} Build;

double build_memory(double entries, double open_moves) {
    return BYTES_AN_ENTRY * (entries + RATING_LIMIT) + BYTES_A_MOVE * open_moves;
}

static Vertex *vertex_at(const Build *build, uint64_t number) {
    return (Vertex *)build->vertices.bytes + number;
}

static void sweep_runs(Build *build, Sweeper *sweeper) {
    MaterialTable *const *table = build->tables;
    while (sweeper->snag == SNAG_NONE) {
        uint64_t number = atomic_fetch_add(&build->next_run, RUN_ENTRIES);
        const uint64_t end =
            number + RUN_ENTRIES < build->entries_end ? number + RUN_ENTRIES : build->entries_end;
        if (number >= end)
            return;
        for (; number < end && sweeper->snag == SNAG_NONE; number++) {
            while (number - (*table)->first >= (*table)->index.size)
                table++;
            sweeper->asker = *table;
            *vertex_at(build, number) = sweep_entry(sweeper, (uint32_t)(number - (*table)->first));
        }
    }
}

static void sweep_share(void *context, const Worker *worker) {
    Build *build = context;
    const Builders *builders = build->builders;
    Sweeper *sweeper = &builders->sweepers[worker->index];
    if (!sweeper->library && !sweeper_open(sweeper, builders->library, builders->game)) {
        sweeper_close(sweeper);
        *sweeper = (Sweeper){0};
        return; /* the others do its part */
    }
    Journal journal = {0};
    sweeper_begin(sweeper, NULL, worker->budget);
    sweeper->journal = &journal;
    sweeper->next_extra = &build->next_extra;
    sweep_runs(build, sweeper);
    sweeper->journal = NULL;
    build->journals[worker->index] = journal;
    if (sweeper->snag > SNAG_BUDGET)
        threads_dismiss(worker);
}

/* Gives the first sweeper the snag that stopped the others. Returns whether there was none. */
static bool gather_snags(const Build *build) {
    Sweeper *first = build->builders->sweepers;
    for (const Sweeper *other = first + 1; other < first + build->threads; other++) {
        if (other->snag > first->snag) {
            first->snag = other->snag;
            state_copy(build->builders->game->program, first->culprit, other->culprit);
        }
    }
    return first->snag == SNAG_NONE && build->builders->budget->stop == STOP_NONE;
}

static bool find_moves(Build *build) {
    const Builders *builders = build->builders;
    if (build->entries_end >= NO_STATE || !build->journals)
        return budget_halt(builders->budget, STOP_MEMORY);
    if (!block_make(&build->vertices, build->entries_end * sizeof(Vertex), builders->budget))
        return false;
    for (Rating rating = 0; rating < RATING_LIMIT; rating++)
        *vertex_at(build, rating) = vertex_of_rating(rating);
    build->next_run = RATING_LIMIT;
    build->next_extra = build->entries_end;
    builders->budget->activity = "building endgame tables";
    threads_run(build->threads, builders->budget, sweep_share, build);
    if (!gather_snags(build) ||
        !block_fit(&build->vertices, build->next_extra * sizeof(Vertex), builders->budget))
        return false;
    for (const Sweeper *sweeper = builders->sweepers; sweeper < builders->sweepers + build->threads;
         sweeper++) {
        const ExtraVertex *extras = sweeper->extras.bytes;
        for (size_t i = 0; i < sweeper->extra_count; i++)
            *vertex_at(build, extras[i].number) = extras[i].vertex;
    }
    return true;
}

static bool is_void(Vertex vertex) {
    return vertex.verdict == VOID_VERTEX.verdict && vertex.number == VOID_VERTEX.number;
}

/* Makes void every state from which a void one can be reached. */
static bool spread_void(const Build *build) {
    Budget *budget = build->builders->budget;
    Block stack = {0};
    bool is_going = block_make(&stack, build->next_extra * sizeof(StateNumber), budget);
    StateNumber *numbers = stack.bytes;
    size_t count = 0;
    for (StateNumber number = 0, end = (StateNumber)build->next_extra; is_going && number < end; number++)
        if (is_void(*vertex_at(build, number)) && edges_sources(&build->edges, number).count)
            numbers[count++] = number;
    for (size_t taken = 1; is_going && count; taken++) {
        const Sources sources = edges_sources(&build->edges, numbers[--count]);
        for (size_t i = 0; i < sources.count; i++) {
            Vertex *source = vertex_at(build, sources_at(sources, i));
            if (!is_void(*source))
                numbers[count++] = (StateNumber)sources_at(sources, i);
            *source = VOID_VERTEX;
        }
        is_going = taken % CHECK_INTERVAL || budget_check(budget);
    }
    block_free(&stack, budget);
    return is_going;
}

static bool work_backwards(Build *build) {
    Budget *budget = build->builders->budget;
    const Retrograde problem = {
        .vertices = build->vertices.bytes,
        .count = build->next_extra,
        .edges = &build->edges,
        .known_count = RATING_LIMIT,
        .is_relative = true,
        .threads = build->threads,
    };
    const bool is_done = edges_reverse(&build->edges, build->journals, build->threads, problem.count,
                                       problem.count, build->threads, budget) &&
                         spread_void(build) && retrograde_analyse(&problem, budget);
    edges_free(&build->edges, budget);
    return is_done;
}

static inline Rating rating_of_vertex(Vertex vertex) {
    if (vertex_is_won(vertex))
        return rating_of(vertex.verdict != VERDICT_WIN, vertex.number);
    return is_void(vertex) ? RATING_VOID : RATING_DRAW;
}

static bool keep_ratings(const Build *build, MaterialTable *table) {
    const Vertex *vertices = vertex_at(build, table->first);
    const size_t count = table->index.size;
    Ratings ratings = {0};
    Rating all = 0;
    for (size_t entry = 0; entry < count; entry++)
        all |= rating_of_vertex(vertices[entry]);
    if (!ratings_make(&ratings, count, all, build->builders->budget))
        return false;
    for (size_t entry = 0; entry < count; entry++)
        ratings_set(&ratings, entry, rating_of_vertex(vertices[entry]));
    ratings_save(&ratings, table->key);
    table->ratings = ratings;
    return budget_check(build->builders->budget);
}

static void clear_up(Build *build) {
    const Builders *builders = build->builders;
    for (unsigned i = 0; i < build->threads; i++) {
        if (build->journals)
            journal_free(&build->journals[i], builders->budget);
        block_free(&builders->sweepers[i].extras, builders->budget);
        builders->sweepers[i].extra_count = 0;
        if (i)
            builders->sweepers[i].snag = SNAG_NONE;
    }
    for (size_t i = 0; i < build->table_count; i++)
        build->tables[i]->first = 0;
    block_free(&build->vertices, builders->budget);
    free(build->journals);
}

bool build_tables(const Builders *builders, MaterialTable *const *tables, size_t count) {
    Build build = {.builders = builders, .tables = tables, .table_count = count, .entries_end = RATING_LIMIT};
    for (size_t i = 0; i < count; i++) {
        tables[i]->first = (StateNumber)build.entries_end;
        build.entries_end += tables[i]->index.size;
    }
    const uint64_t runs = (build.entries_end - RATING_LIMIT) / RUN_ENTRIES + 1;
    build.threads = runs < builders->thread_count ? (unsigned)runs : builders->thread_count;
    build.journals = calloc(build.threads, sizeof(Journal));
    bool is_done = find_moves(&build) && work_backwards(&build);
    for (size_t i = 0; is_done && i < count; i++)
        is_done = keep_ratings(&build, tables[i]);
    if (builders->budget->stop != STOP_NONE)
        builders->sweepers->snag = SNAG_BUDGET;
    clear_up(&build);
    return is_done;
}
