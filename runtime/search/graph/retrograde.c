#include "runtime/search/graph/retrograde.h"

#include <stdatomic.h>

#include "runtime/base/threads.h"

enum {
    RUN_LENGTH = 64,    /* the won states that a thread takes at a time */
    NEWS_LENGTH = 512,  /* the sources that are fetched together, and the wins that are posted together */
    LEAST_SHARED = 4096 /* a level with fewer states is not worth a second thread */
};

/* The won states whose sources have yet to hear of it, in order of turns to the end. Those before
 * `level_end` are being told; the states that they decide all take `turns`. */
typedef struct {
    const Retrograde *problem;
    StateNumber *agenda;
    atomic_size_t head, tail;
    size_t level_end;
    uint32_t turns;
} Analysis;

/* That a move from `source` leads to a state with this verdict. */
typedef struct {
    StateNumber source;
    uint32_t verdict;
} News;

/* One thread's part of a level. */
typedef struct {
    Analysis *analysis;
    Budget *budget;
    News news[NEWS_LENGTH];
    StateNumber wins[NEWS_LENGTH];
    size_t news_count, win_count;

    /* A move into the middle of a turn adds no turn, so such states are told within the level. */
    Block mid_turn_wins;
    size_t mid_turn_count;
} Teller;

static Vertex read_vertex(Vertex *vertex) {
    Vertex copy;
    __atomic_load(vertex, &copy, __ATOMIC_RELAXED);
    return copy;
}

static void post_wins(Teller *teller) {
    Analysis *analysis = teller->analysis;
    const size_t place = atomic_fetch_add(&analysis->tail, teller->win_count);
    memcpy(analysis->agenda + place, teller->wins, teller->win_count * sizeof(StateNumber));
    teller->win_count = 0;
}

static void note_win(Teller *teller, StateNumber number, bool is_mid_turn) {
    if (!is_mid_turn) {
        teller->wins[teller->win_count++] = number;
        if (teller->win_count == NEWS_LENGTH)
            post_wins(teller);
    } else if (block_fit(&teller->mid_turn_wins, (teller->mid_turn_count + 1) * sizeof number,
                         teller->budget)) {
        ((StateNumber *)teller->mid_turn_wins.bytes)[teller->mid_turn_count++] = number;
    }
}

static inline void deliver(Teller *teller, Vertex *vertex, News news) {
    Vertex before = read_vertex(vertex);
    while (before.verdict == VERDICT_ONGOING) {
        Vertex after = vertex_after_news(before, news.verdict, teller->analysis->turns);
        if (__atomic_compare_exchange(vertex, &before, &after, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
            if (vertex_is_won(after))
                note_win(teller, news.source, after.is_mid_turn);
            return;
        }
    }
}

static void deliver_news(Teller *teller) {
    Vertex *vertices = teller->analysis->problem->vertices;
    for (size_t i = 0; i < teller->news_count; i++)
        deliver(teller, &vertices[teller->news[i].source], teller->news[i]);
    teller->news_count = 0;
}

static void tell_sources(Teller *teller, StateNumber number, Sources sources) {
    const Retrograde *problem = teller->analysis->problem;
    const uint32_t verdict = read_vertex(&problem->vertices[number]).verdict ^ problem->is_relative;
    for (size_t i = 0; i < sources.count; i++) {
        const StateNumber source = (StateNumber)sources_at(sources, i);
        __builtin_prefetch(&problem->vertices[source]);
        teller->news[teller->news_count++] = (News){source, verdict};
        if (teller->news_count == NEWS_LENGTH)
            deliver_news(teller);
    }
}

static void tell_run(Teller *teller, const StateNumber *numbers, size_t count) {
    const Retrograde *problem = teller->analysis->problem;
    Sources sources[RUN_LENGTH];
    for (size_t i = 0; i < count; i++) {
        sources[i] = edges_sources(problem->edges, numbers[i]);
        __builtin_prefetch(sources[i].bytes);
        __builtin_prefetch(&problem->vertices[numbers[i]]);
    }
    for (size_t i = 0; i < count; i++)
        tell_sources(teller, numbers[i], sources[i]);
    for (deliver_news(teller); teller->mid_turn_count; deliver_news(teller)) {
        const StateNumber number = ((StateNumber *)teller->mid_turn_wins.bytes)[--teller->mid_turn_count];
        tell_sources(teller, number, edges_sources(problem->edges, number));
    }
}

static void tell_level(void *context, const Worker *worker) {
    Analysis *analysis = context;
    Teller teller = {.analysis = analysis, .budget = worker->budget};
    for (size_t runs = 0; runs % RUN_LENGTH || budget_check(worker->budget); runs++) {
        const size_t first = atomic_fetch_add(&analysis->head, RUN_LENGTH);
        if (first >= analysis->level_end)
            break;
        const size_t left = analysis->level_end - first;
        tell_run(&teller, analysis->agenda + first, left < RUN_LENGTH ? left : RUN_LENGTH);
    }
    post_wins(&teller);
    block_free(&teller.mid_turn_wins, worker->budget);
}

/* Returns the first known result from `number` on that has any source, or their count. */
static size_t next_known(const Retrograde *problem, size_t number) {
    while (number < problem->known_count && !(vertex_is_won(problem->vertices[number]) &&
                                              edges_sources(problem->edges, (StateNumber)number).count))
        number++;
    return number;
}

bool retrograde_analyse(const Retrograde *problem, Budget *budget) {
    budget->activity = "working backwards";
    Block agenda = {0};
    if (!block_make(&agenda, problem->count * sizeof(StateNumber), budget))
        return false;
    Analysis analysis = {.problem = problem, .agenda = agenda.bytes};
    size_t tail = 0;
    for (size_t number = problem->known_count; number < problem->count; number++)
        if (vertex_is_won(problem->vertices[number]))
            analysis.agenda[tail++] = (StateNumber)number;
    size_t known = next_known(problem, 0);
    while (budget->stop == STOP_NONE && (tail || known < problem->known_count)) {
        for (; known < problem->known_count && problem->vertices[known].number <= analysis.turns;
             known = next_known(problem, known + 1))
            analysis.agenda[tail++] = (StateNumber)known;
        analysis.head = 0;
        analysis.tail = analysis.level_end = tail;
        analysis.turns += analysis.turns < GREATEST_VERTEX_NUMBER;
        threads_run(tail < LEAST_SHARED ? 1 : problem->threads, budget, tell_level, &analysis);
        tail = analysis.tail - analysis.level_end;
        memmove(analysis.agenda, analysis.agenda + analysis.level_end, tail * sizeof(StateNumber));
    }
    block_free(&agenda, budget);
    return budget->stop == STOP_NONE;
}
