#include "runtime/mappings/tour.h"

#include <stdlib.h>

#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"

enum {
    USUAL_NODES = 20000000,
    USUAL_STOPS = 500000,
    SAMPLE_NODES = 500000,
    LONGEST_SAMPLE = 2000, /* moves of one game */
    STOP_COUNT = 4,        /* of scratch */
};

/* In `demands`, each demand is this less its stop's number, and its options' numbers follow it. */
enum { FIRST_DEMAND = -1 };

bool tour_open(Tour *tour, Error *error) {
    const uint32_t size = tour->referee->program->state_size + (uint32_t)tour->extra_size;
    tour->shape = (Program){.state_size = size, .identity_size = size};
    tour->table = (StateTable){.program = &tour->shape, .budget = &tour->budget};
    tour->random = random_from_seed(tour->allowance.seed);
    tour->next = state_new(&tour->shape, STOP_COUNT);
    if (!tour->next)
        return error_out_of_memory(error);
    tour->present = state_at(&tour->shape, tour->next, 1);
    tour->offered = state_at(&tour->shape, tour->next, 2);
    tour->chosen = state_at(&tour->shape, tour->next, 3);
    return mapping_suits(tour->referee->program, error);
}

void tour_close(Tour *tour) {
    state_table_free(&tour->table);
    move_list_free(&tour->trail);
    move_list_free(&tour->moves);
    move_list_free(&tour->demands);
    free(tour->next);
    free(tour->ranks);
    *tour = (Tour){0};
}

void inspection_free(Inspection *inspection) {
    text_free(&inspection->reason);
    free(inspection->root);
    free(inspection->failure);
    move_list_free(&inspection->moves);
    move_list_free(&inspection->image_moves);
    *inspection = (Inspection){0};
}

static void begin_stage(Tour *tour, uint64_t usual_nodes) {
    const Allowance *allowance = &tour->allowance;
    const Budget *whole = allowance->whole;
    const bool is_usual = !allowance->nodes && !(allowance->seconds > 0);
    const size_t memory = tour->budget.memory;
    tour->most_stops = is_usual ? USUAL_STOPS : NO_ENTRY;
    tour->budget = (Budget){.time_limit = allowance->seconds,
                            .node_limit = is_usual ? usual_nodes : allowance->nodes,
                            .memory_limit = whole->memory_limit,
                            .interrupted = whole->interrupted,
                            .report = whole->report,
                            .context = whole->context,
                            .clock = whole->clock};
    budget_start(&tour->budget);
    tour->budget.memory = memory;
}

static bool has_fault(const Tour *tour) {
    return tour->link ? link_has_fault(tour->link) : referee_has_fault(tour->referee);
}

static bool end_stage(Tour *tour, Error *error) {
    Budget *whole = tour->allowance.whole;
    whole->nodes += tour->budget.nodes;
    if (tour->budget.reported > tour->budget.started)
        whole->reported = tour->budget.reported;
    if (tour->budget.stop == STOP_INTERRUPT)
        return budget_halt(whole, STOP_INTERRUPT) || budget_error(whole, error);
    if (!has_fault(tour))
        return true;
    if (tour->link)
        link_check(tour->link, error);
    else
        referee_take_fault(tour->referee, error);
    Text position = {0};
    position_write(tour->referee, tour->present, &position);
    error_append(error, "\n  at or just after: %s", text_string(&position));
    text_free(&position);
    return false;
}

static bool is_running(const Tour *tour) {
    return !tour->budget.stop && !tour->inspection->condition && !has_fault(tour);
}

bool tour_goes_on(Tour *tour) {
    return budget_spend(&tour->budget, 1) && is_running(tour);
}

static void add_number(Tour *tour, MoveList *list, int64_t number) {
    if (move_list_reserve(list, 1))
        list->moves[list->count++] = number;
    else
        referee_lack_memory(tour->referee);
}

/* Bookkeeping outside the identity is left out, so that equal positions are one stop. */
static void compose(const Tour *tour, const State *state, const void *extra, State *stop) {
    const Program *program = tour->referee->program;
    memset(stop, 0, tour->shape.state_size);
    memcpy(stop, state, program->identity_size);
    if (extra)
        memcpy(stop_extra(program, stop), extra, tour->extra_size);
}

void tour_offer(Tour *tour, const State *state, const void *extra, Move move, Move image_move) {
    if (tour->is_sampling) {
        if (random_below(&tour->random, ++tour->offers) == 0) {
            compose(tour, state, extra, tour->chosen);
            tour->chosen_moves[0] = move;
            tour->chosen_moves[1] = image_move;
        }
        return;
    }
    compose(tour, state, extra, tour->offered);
    const uint32_t fresh = tour->table.count;
    if (state_table_add(&tour->table, tour->offered, 0) != fresh)
        return;
    *state_table_value(&tour->table, fresh) = tour->current;
    add_number(tour, &tour->trail, move);
    add_number(tour, &tour->trail, image_move);
    if (fresh == tour->most_stops)
        budget_halt(&tour->budget, STOP_NODES);
}

void tour_offer_moves(Tour *tour, const State *stop, const MoveList *moves) {
    for (size_t i = 0; i < moves->count && tour_goes_on(tour); i++) {
        state_after(tour->referee, stop, moves->moves[i], tour->next);
        tour_offer(tour, tour->next, NULL, moves->moves[i], NO_MOVE);
    }
}

void tour_list(Tour *tour, Referee *referee, const State *state, MoveList *moves, size_t most) {
    moves_list(referee, state, moves, &tour->budget);
    if (!tour->is_sampling || moves->count <= most)
        return;
    for (size_t i = 0; i < most; i++) {
        const size_t place = i + random_below(&tour->random, (uint32_t)(moves->count - i));
        const Move move = moves->moves[place];
        moves->moves[place] = moves->moves[i];
        moves->moves[i] = move;
    }
    moves->count = most;
}

static State *copy_stop(Tour *tour, const State *stop) {
    State *copy = state_new(&tour->shape, 1);
    if (copy)
        state_copy(&tour->shape, copy, stop);
    else
        referee_lack_memory(tour->referee);
    return copy;
}

/* Adds the moves that lead to a stop, from the last to the first, and then turns them round. */
static void trace_back(Tour *tour) {
    MoveList *lists[] = {&tour->inspection->moves, &tour->inspection->image_moves};
    for (size_t which = 0; which < 2; which++) {
        MoveList *list = lists[which];
        for (uint64_t stop = tour->current; stop; stop = *state_table_value(&tour->table, (uint32_t)stop))
            add_number(tour, list, tour->trail.moves[2 * stop + which]);
        for (size_t i = 0; i < list->count / 2; i++) {
            const Move move = list->moves[i];
            list->moves[i] = list->moves[list->count - 1 - i];
            list->moves[list->count - 1 - i] = move;
        }
    }
}

void tour_fail(Tour *tour, const char *condition, const char *reason, Referee *referee, const State *state,
               Move move) {
    Inspection *inspection = tour->inspection;
    if (!is_running(tour))
        return;
    inspection->condition = condition;
    for (const char *gap = strstr(reason, "{}"); gap && referee; gap = strstr(reason, "{}")) {
        text_add_bytes(&inspection->reason, reason, (size_t)(gap - reason));
        notation_write(referee, state, move, &inspection->reason);
        reason = gap + strlen("{}");
    }
    text_add(&inspection->reason, reason);
    inspection->failure = copy_stop(tour, tour->present);
    inspection->is_shortest = !tour->is_sampling;
    if (!tour->is_sampling)
        trace_back(tour);
}

const State *tour_visit(Tour *tour, uint32_t number) {
    tour->current = number;
    state_table_fetch(&tour->table, number, tour->present);
    return tour->present;
}

static void keep_root(Tour *tour, const State *root, const void *extra) {
    compose(tour, root, extra, tour->present);
    free(tour->inspection->root);
    tour->inspection->root = copy_stop(tour, tour->present);
}

bool tour_exhaust(Tour *tour, const State *root, const void *extra, Examine *examine, Error *error) {
    begin_stage(tour, USUAL_NODES);
    keep_root(tour, root, extra);
    tour_offer(tour, root, extra, NO_MOVE, NO_MOVE);
    uint32_t number = 0;
    for (; number < tour->table.count && is_running(tour); number++)
        examine(tour, tour_visit(tour, number));
    tour->inspection->stops = number;
    tour->inspection->is_exhaustive = is_running(tour);
    return end_stage(tour, error);
}

static void sample_game(Tour *tour, Examine *examine) {
    Inspection *inspection = tour->inspection;
    inspection->moves.count = inspection->image_moves.count = 0;
    state_copy(&tour->shape, tour->present, inspection->root);
    while (inspection->moves.count < LONGEST_SAMPLE && tour_goes_on(tour)) {
        tour->offers = 0;
        examine(tour, tour->present);
        inspection->samples += !tour->budget.stop;
        if (!tour->offers || !is_running(tour))
            return;
        add_number(tour, &inspection->moves, tour->chosen_moves[0]);
        add_number(tour, &inspection->image_moves, tour->chosen_moves[1]);
        state_copy(&tour->shape, tour->present, tour->chosen);
    }
}

bool tour_sample(Tour *tour, const State *root, const void *extra, Examine *examine, Error *error) {
    begin_stage(tour, SAMPLE_NODES);
    keep_root(tour, root, extra);
    tour->is_sampling = true;
    tour->inspection->is_exhaustive = false;
    while (is_running(tour))
        sample_game(tour, examine);
    tour->is_sampling = false;
    return end_stage(tour, error);
}

bool tour_inspect(Tour *tour, const State *root, const void *extra, Examine *examine, Error *error) {
    if (!tour_exhaust(tour, root, extra, examine, error))
        return false;
    if (tour->inspection->is_exhaustive || tour->inspection->condition)
        return true;
    state_table_free(&tour->table);
    return tour_sample(tour, root, extra, examine, error);
}

void tour_demand(Tour *tour) {
    add_number(tour, &tour->demands, FIRST_DEMAND - (int64_t)tour->current);
}

uint32_t tour_number(Tour *tour, const State *state) {
    compose(tour, state, NULL, tour->offered);
    return state_table_find(&tour->table, tour->offered, 0);
}

void tour_option(Tour *tour, const State *state) {
    const uint32_t number = tour_number(tour, state);
    if (number != NO_ENTRY)
        add_number(tour, &tour->demands, number);
}

/* Ranks each stop whose demands are all met, from the last stop to the first. Returns whether it ranked any.
 */
static bool sweep(Tour *tour, uint32_t *last_rank) {
    const uint32_t before = *last_rank;
    size_t place = tour->demands.count;
    for (uint32_t stop = tour->table.count; stop-- > 0;) {
        bool are_met = true;
        bool has_option = false;
        for (size_t next = place; next-- > 0;) {
            const int64_t entry = tour->demands.moves[next];
            if (entry >= 0) {
                has_option |= tour->ranks[entry] != 0;
                continue;
            }
            if (FIRST_DEMAND - entry != stop)
                break;
            are_met &= has_option;
            has_option = false;
            place = next;
        }
        if (are_met && !tour->ranks[stop])
            tour->ranks[stop] = ++*last_rank;
    }
    return *last_rank > before;
}

bool tour_rank(Tour *tour, Examine *list, const char *condition, const char *reason, Error *error) {
    enum { ENTRIES_A_NODE = 64 };
    if (!tour->inspection->is_exhaustive || tour->inspection->condition)
        return true;
    begin_stage(tour, USUAL_NODES);
    free(tour->ranks);
    tour->ranks = calloc(tour->table.count, sizeof *tour->ranks);
    if (!tour->ranks)
        return error_out_of_memory(error);
    tour->demands.count = 0;
    for (uint32_t number = 0; number < tour->table.count && is_running(tour); number++)
        list(tour, tour_visit(tour, number));
    uint32_t last_rank = 0;
    while (is_running(tour) && sweep(tour, &last_rank))
        budget_spend(&tour->budget, (tour->demands.count + tour->table.count) / ENTRIES_A_NODE);
    for (uint32_t number = 0; number < tour->table.count && is_running(tour); number++) {
        tour_visit(tour, number);
        if (!tour->ranks[number])
            tour_fail(tour, condition, reason, NULL, NULL, NO_MOVE);
    }
    tour->inspection->is_exhaustive = !tour->budget.stop;
    return end_stage(tour, error);
}

static void examine_nothing(Tour *tour, const State *state) {
    moves_list(tour->referee, state, &tour->moves, &tour->budget);
    tour_offer_moves(tour, state, &tour->moves);
}

bool tour_states(Tour *tour, Error *error) {
    if (!tour_open(tour, error))
        return false;
    referee_start(tour->referee, tour->chosen);
    return tour_exhaust(tour, tour->chosen, NULL, examine_nothing, error) &&
           (tour->inspection->is_exhaustive ||
            error_set(error, ERROR_BUDGET, "%s has too many states to list; --nodes or --time allows more",
                      tour->referee->program->title));
}

bool tour_count_states(Tour *tour, Error *error) {
    Inspection *inspection = tour->inspection;
    Budget unlimited = {0};
    StateTable sources = {.program = tour->referee->program, .budget = &unlimited};
    for (uint32_t i = 0; i < tour->table.count && !unlimited.stop; i++) {
        const uint32_t number = state_table_add(&sources, tour_visit(tour, i), 0);
        const uint64_t images = number == NO_ENTRY ? 0 : ++*state_table_value(&sources, number);
        inspection->several += images == 2;
        if (images > inspection->most_images)
            inspection->most_images = images;
    }
    inspection->states = sources.count;
    state_table_free(&sources);
    return !unlimited.stop || error_out_of_memory(error);
}
