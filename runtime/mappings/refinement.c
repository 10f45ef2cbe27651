#include "runtime/mappings/refinement.h"

#include <stdlib.h>

#include "runtime/game/state.h"

/* A state of either game. Its signature is its class and then its successors' classes, rising, each once. */
typedef struct {
    uint32_t class, number;
    uint32_t successor_count, length;
    uint32_t *successors, *signature;
} Vertex;

typedef struct {
    Arena arena;
    Vertex *vertices, *sorted;
    uint32_t count, second; /* the number of the second game's start */
} Graph;

static uint32_t first_class(Referee *referee, const State *state) {
    const Outcome outcome = referee_outcome(referee, state, DRAWS_SET_ASIDE);
    const int side = outcome.result == RESULT_ONGOING ? state_mover(referee->program, state) : outcome.winner;
    return outcome.result * SIDE_COUNT + (uint32_t)side;
}

static bool add_game(Graph *graph, Tour *tour, uint32_t first) {
    for (uint32_t i = 0; i < tour->table.count; i++) {
        const State *state = tour_visit(tour, i);
        moves_list(tour->referee, state, &tour->moves, &tour->budget);
        const uint32_t count = (uint32_t)tour->moves.count;
        uint32_t *room = ARENA_ARRAY(&graph->arena, uint32_t, 2 * (size_t)count + 1);
        if (!room)
            return false;
        graph->vertices[first + i] =
            (Vertex){first_class(tour->referee, state), first + i, count, 0, room, room + count};
        for (uint32_t j = 0; j < count; j++) {
            state_after(tour->referee, state, tour->moves.moves[j], tour->next);
            room[j] = first + tour_number(tour, tour->next);
        }
    }
    return true;
}

static int compare_numbers(const void *left, const void *right) {
    const uint32_t one = *(const uint32_t *)left;
    const uint32_t other = *(const uint32_t *)right;
    return (one > other) - (one < other);
}

static int compare_signatures(const void *left, const void *right) {
    const Vertex *one = left;
    const Vertex *other = right;
    const int order = compare_numbers(&one->length, &other->length);
    return order ? order : memcmp(one->signature, other->signature, one->length * sizeof(uint32_t));
}

static void sign(const Graph *graph, Vertex *vertex) {
    uint32_t *classes = vertex->signature + 1;
    for (uint32_t i = 0; i < vertex->successor_count; i++)
        classes[i] = graph->vertices[vertex->successors[i]].class;
    qsort(classes, vertex->successor_count, sizeof *classes, compare_numbers);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < vertex->successor_count; i++)
        if (!kept || classes[kept - 1] != classes[i])
            classes[kept++] = classes[i];
    vertex->signature[0] = vertex->class;
    vertex->length = kept + 1;
}

/* Splits every class once, and returns how many there are. */
static uint32_t split(Graph *graph) {
    for (uint32_t i = 0; i < graph->count; i++)
        sign(graph, &graph->vertices[i]);
    memcpy(graph->sorted, graph->vertices, graph->count * sizeof(Vertex));
    qsort(graph->sorted, graph->count, sizeof(Vertex), compare_signatures);
    uint32_t class = 0;
    for (uint32_t i = 0; i < graph->count; i++) {
        class += i && compare_signatures(&graph->sorted[i - 1], &graph->sorted[i]);
        graph->vertices[graph->sorted[i].number].class = class;
    }
    return class + 1;
}

static void count_classes(const Graph *graph, Refinement *result) {
    uint64_t members[COMPARED_GAMES] = {0};
    for (uint32_t i = 0; i < graph->count; i++) {
        members[graph->sorted[i].number >= graph->second]++;
        if (i + 1 < graph->count && !compare_signatures(&graph->sorted[i], &graph->sorted[i + 1]))
            continue;
        result->pairs += members[0] * members[1];
        for (int game = 0; game < COMPARED_GAMES; game++) {
            result->classes[game] += members[game] > 0;
            members[game] = 0;
        }
    }
}

static bool refine(Graph *graph, Tour *tours, Allowance allowance, Refinement *result, Error *error) {
    graph->second = tours[0].table.count;
    graph->count = graph->second + tours[1].table.count;
    graph->vertices = ARENA_ARRAY(&graph->arena, Vertex, graph->count);
    graph->sorted = ARENA_ARRAY(&graph->arena, Vertex, graph->count);
    if (!graph->vertices || !graph->sorted || !add_game(graph, &tours[0], 0) ||
        !add_game(graph, &tours[1], graph->second))
        return error_out_of_memory(error);
    *result = (Refinement){.states = {tours[0].table.count, tours[1].table.count}};
    /* There is a round for each ply of the longest game, so this is a stage with a time of its own. */
    Budget budget = {.time_limit = allowance.seconds,
                     .interrupted = allowance.whole->interrupted,
                     .clock = allowance.whole->clock};
    budget_start(&budget);
    for (uint32_t before = UINT32_MAX, after = 0; after != before;) {
        result->are_alike = graph->vertices[0].class == graph->vertices[graph->second].class;
        result->plies += result->are_alike;
        if (!budget_check(&budget))
            return budget_halt(allowance.whole, budget.stop) || budget_error(&budget, error);
        before = after;
        after = split(graph);
    }
    count_classes(graph, result);
    return true;
}

bool refinement_compare(Referee *const referees[COMPARED_GAMES], Allowance allowance, Refinement *result,
                        Error *error) {
    Inspection listings[COMPARED_GAMES] = {{0}};
    Tour tours[COMPARED_GAMES];
    Graph graph = {.arena.limit = allowance.whole->memory_limit};
    bool is_done = true;
    for (int game = 0; game < COMPARED_GAMES; game++) {
        tours[game] =
            (Tour){.referee = referees[game], .allowance = allowance, .inspection = &listings[game]};
        is_done = is_done && tour_states(&tours[game], error);
    }
    is_done = is_done && refine(&graph, tours, allowance, result, error);
    for (int game = 0; game < COMPARED_GAMES; game++) {
        tour_close(&tours[game]);
        inspection_free(&listings[game]);
    }
    arena_free(&graph.arena);
    return is_done;
}
