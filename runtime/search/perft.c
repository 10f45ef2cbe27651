#include "runtime/search/perft.h"

#include <stdatomic.h>

#include "runtime/game/history.h"
#include "runtime/game/state.h"
#include "runtime/search/block.h"
#include "runtime/search/crew.h"

enum { MOST_STEPS = 10000, TABLE_SIZE = 256 << 20, DEEPEST_SPLIT = 4 };

static const char TOO_MANY[] = "the count does not fit in 63 bits; try a smaller depth";
static const uint64_t IN_USE = UINT64_MAX;

/* A place in the table, followed by the state's identity. */
typedef struct {
    uint64_t count;
    _Atomic uint64_t turns; /* 0 while it is empty, and IN_USE while a thread reads or writes it */
} Known;

/* Every thread walks the first `split` steps alike. The states that they come to are numbered in that
 * order, and each is counted by the thread that draws its number. Ranks take the numbers in turn. */
typedef struct {
    const PerftRequest *request;
    size_t split;
    _Atomic uint64_t next_ticket, total;
    MoveList first_moves;
    Block shares; /* an atomic count for each of the first moves */
    _Atomic size_t finished_shares;
    Block table;
    size_t table_places;
} Census;

typedef struct {
    Census *census;
    Line *line;
    Referee *referee;
    const Program *program;
    Budget *budget;
    size_t split;            /* 0 for a lone thread */
    uint64_t passed, ticket; /* the next state at the split, and the next to be counted here */
    size_t finished_shares;
    History *history;      /* NULL unless it decides which moves are legal */
    size_t history_length; /* at the position */
    bool has_steps;        /* a turn may be several moves */
    Block states;          /* the position, and the state after each move of the path */
    Block path;
    MoveList moves; /* those of each state of the path, one list after another */
    bool has_failed;
    Error *error;
} Walk;

static State *state_after(const Walk *walk, size_t steps) {
    return state_at(walk->program, walk->states.bytes, steps);
}

/* Each of these returns 0, as the count for the state at which the walk gave up. */
static uint64_t fail_by_fault(Walk *walk, size_t steps) {
    walk->has_failed = true;
    if (walk->history)
        history_cut(walk->history, walk->history_length);
    return line_take_fault_after(walk->line, walk->path.bytes, steps, walk->error);
}

static uint64_t fail_by_budget(Walk *walk) {
    walk->has_failed = true;
    return 0;
}

static uint64_t fail_by_limit(Walk *walk, const char *message) {
    walk->has_failed = true;
    return error_set(walk->error, ERROR_INPUT, "%s", message);
}

static bool make_room(Walk *walk, size_t steps) {
    return block_fit(&walk->states, (steps + 1) * walk->program->state_size, walk->budget) &&
           block_fit(&walk->path, (steps + 1) * sizeof(Move), walk->budget);
}

/* Being stuck is a fault unless the game is over, and only the outcome shows it. */
static bool is_sound(const Walk *walk, size_t steps, uint64_t move_count) {
    if (!move_count)
        referee_outcome(walk->referee, state_after(walk, steps), DRAWS_SET_ASIDE);
    return !referee_has_fault(walk->referee);
}

static uint64_t count_from(Walk *walk, size_t steps, uint32_t turns);

static Known *place_of(const Walk *walk, size_t steps, uint32_t turns) {
    const Census *census = walk->census;
    const size_t place = (state_hash(walk->program, state_after(walk, steps)) + turns) % census->table_places;
    return (Known *)((char *)census->table.bytes + place * (sizeof(Known) + walk->program->identity_size));
}

/* A thread that finds a place in use does without it. */
static uint64_t count_through_table(Walk *walk, size_t steps, uint32_t turns) {
    const size_t size = walk->program->identity_size;
    Known *known = place_of(walk, steps, turns);
    const uint64_t held = atomic_exchange(&known->turns, IN_USE);
    const bool is_known = held == turns && memcmp(known + 1, state_after(walk, steps), size) == 0;
    uint64_t count = is_known ? known->count : 0;
    if (held != IN_USE)
        known->turns = held;
    if (is_known)
        return count;
    count = count_from(walk, steps, turns);
    if (!walk->has_failed && atomic_exchange(&known->turns, IN_USE) != IN_USE) {
        known->count = count;
        memcpy(known + 1, state_after(walk, steps), size);
        known->turns = turns;
    }
    return count;
}

static uint64_t draw_ticket(Census *census) {
    const Cluster *cluster = census->request->cluster;
    return census->next_ticket++ * cluster_size(cluster) + cluster_rank(cluster);
}

static bool is_own_share(Walk *walk) {
    if (walk->passed > walk->ticket)
        walk->ticket = draw_ticket(walk->census);
    return walk->passed++ == walk->ticket;
}

/* Counts the sequences that begin with `move`, in the state after `steps` moves of the path. */
static inline uint64_t count_after(Walk *walk, size_t steps, uint32_t turns, Move move) {
    if (steps + 1 == walk->split && !is_own_share(walk))
        return 0;
    State *next = state_after(walk, steps + 1);
    ((Move *)walk->path.bytes)[steps] = move;
    state_copy(walk->program, next, state_after(walk, steps));
    referee_apply(walk->referee, next, move);
    if (referee_has_fault(walk->referee))
        return fail_by_fault(walk, steps + 1);
    if (!budget_spend(walk->budget, 1))
        return fail_by_budget(walk);
    if (walk->has_steps && state_is_mid_turn(walk->program, next))
        return count_from(walk, steps + 1, turns);
    if (turns == 1)
        return 1;
    if (walk->census->table_places && turns > 2 && steps + 1 >= walk->split)
        return count_through_table(walk, steps + 1, turns - 1);
    if (!walk->history)
        return count_from(walk, steps + 1, turns - 1);
    const size_t length = history_length(walk->history);
    if (!history_push(walk->history, next))
        referee_lack_memory(walk->referee);
    const uint64_t count = count_from(walk, steps + 1, turns - 1);
    history_cut(walk->history, length);
    return count;
}

/* The last two turns are one call of the game's code. After a fault it returns false, and the moves are
 * counted again one by one, to find the line that leads to it. */
static bool count_last_turns(Walk *walk, size_t steps, size_t first, uint64_t *total) {
    const size_t count = walk->moves.count - first;
    *total = referee_count_after(walk->referee, state_after(walk, steps), walk->moves.moves + first, count);
    if (referee_has_fault(walk->referee)) {
        *total = 0;
        Error passing;
        return referee_take_fault(walk->referee, &passing);
    }
    if (!budget_spend(walk->budget, count))
        fail_by_budget(walk);
    walk->moves.count = first;
    return true;
}

static uint64_t count_by_moves(Walk *walk, size_t steps, uint32_t turns) {
    if (steps == MOST_STEPS)
        return fail_by_limit(
            walk, "a line of play has more than 10000 steps: a turn may be able to go on for ever");
    if (!make_room(walk, steps + 1))
        return fail_by_budget(walk);
    const size_t first = walk->moves.count;
    const size_t end = first + referee_moves(walk->referee, state_after(walk, steps), &walk->moves);
    if (!is_sound(walk, steps, end - first))
        return fail_by_fault(walk, steps);
    if (!steps && end - first != walk->census->first_moves.count) {
        referee_note_contradiction(walk->referee);
        return fail_by_fault(walk, steps);
    }
    uint64_t total = 0;
    const bool is_plain = !walk->has_steps && !walk->history && steps && steps >= walk->split;
    if (turns == 2 && is_plain && count_last_turns(walk, steps, first, &total))
        return total;
    for (size_t i = first; i < end && !walk->has_failed; i++) {
        const uint64_t count = count_after(walk, steps, turns, walk->moves.moves[i]);
        total += count;
        if (total > INT64_MAX)
            return fail_by_limit(walk, TOO_MANY);
        if (!steps && !walk->has_failed)
            ((_Atomic uint64_t *)walk->census->shares.bytes)[walk->finished_shares++] += count;
    }
    walk->moves.count = first;
    return total;
}

static uint64_t count_from(Walk *walk, size_t steps, uint32_t turns) {
    if (turns > 1 || walk->has_steps)
        return count_by_moves(walk, steps, turns);
    const uint64_t count = referee_count_moves(walk->referee, state_after(walk, steps));
    return is_sound(walk, steps, count) ? count : fail_by_fault(walk, steps);
}

static bool make_table(Census *census, const Program *program, Budget *budget) {
    if (!census->request->has_table || program->repetition == REPETITION_FORBIDDEN)
        return true;
    const size_t half = budget->memory_limit / 2;
    const size_t size = half && half < TABLE_SIZE ? half : TABLE_SIZE;
    census->table_places = size / (sizeof(Known) + program->identity_size);
    return block_make(&census->table, size, budget);
}

static void hand_in(Walk *walk, uint64_t count) {
    Census *census = walk->census;
    if (atomic_fetch_add(&census->total, count) + count > INT64_MAX)
        fail_by_limit(walk, TOO_MANY);
    size_t least = census->finished_shares;
    while (walk->finished_shares < least &&
           !atomic_compare_exchange_weak(&census->finished_shares, &least, walk->finished_shares)) {
    }
}

static bool walk_tree(void *context, const Worker *worker, Line *line, Error *error) {
    Census *census = context;
    Referee *referee = line_referee(line);
    const Program *program = referee->program;
    Walk walk = {
        .census = census,
        .line = line,
        .referee = referee,
        .program = program,
        .budget = worker->budget,
        .split = worker->count > 1 || census->request->cluster ? census->split : 0,
        .ticket = draw_ticket(census),
        .history = program->repetition == REPETITION_FORBIDDEN ? referee->machine.history : NULL,
        .has_steps = program->pending_field != NO_INDEX,
        .error = error,
    };
    walk.history_length = walk.history ? history_length(walk.history) : 0;
    uint64_t count = 0;
    if (make_room(&walk, 0)) {
        state_copy(program, state_after(&walk, 0), line_state(line));
        count = count_by_moves(&walk, 0, census->request->depth);
    }
    hand_in(&walk, count);
    block_free(&walk.states, walk.budget);
    block_free(&walk.path, walk.budget);
    move_list_free(&walk.moves);
    return error->kind == ERROR_NONE;
}

/* Which fault several threads meet first is chance, so one thread then looks for the first in order. */
static bool take_census(Census *census, Line *line, Budget *budget, Error *error) {
    const unsigned threads = census->split ? census->request->threads : 1;
    const Cluster *cluster = census->request->cluster;
    if ((!census->split && cluster_rank(cluster)) ||
        crew_run(line, threads, budget, walk_tree, census, error))
        return true;
    if (threads > 1 && !cluster && error->kind == ERROR_INPUT)
        crew_run(line, 1, budget, walk_tree, census, error);
    return false;
}

/* Gives every rank the counts of all. The total is summed by halves, to notice when it is too large. */
static bool pool_counts(Census *census, Budget *budget, Error *error) {
    enum { HALF = 32 };
    const Cluster *cluster = census->request->cluster;
    const size_t width = census->first_moves.count;
    cluster_goes_on(cluster, budget);
    census->finished_shares = width - cluster_greatest(cluster, width - census->finished_shares);
    if (census->finished_shares)
        cluster_combine(cluster, census->shares.bytes, census->finished_shares, COMBINE_SUM);
    const uint64_t low = cluster_sum(cluster, (uint32_t)census->total);
    const uint64_t high = cluster_sum(cluster, census->total >> HALF) + (low >> HALF);
    census->total = high << HALF | (uint32_t)low;
    return high <= INT32_MAX || error_set(error, ERROR_INPUT, "%s", TOO_MANY);
}

bool perft(Line *line, const PerftRequest *request, Budget *budget, uint64_t *count, Error *error) {
    *count = 1;
    if (!request->depth)
        return true;
    Referee *referee = line_referee(line);
    const size_t half_depth = (request->depth - (request->depth < 4)) / 2;
    Census census = {.request = request, .split = half_depth < DEEPEST_SPLIT ? half_depth : DEEPEST_SPLIT};
    budget->activity = "counting";
    const size_t width = referee_moves(referee, line_state(line), &census.first_moves);
    bool is_sound = !referee_has_fault(referee) || line_take_fault(line, error);
    if (is_sound && block_make(&census.shares, (width + 1) * sizeof(uint64_t), budget) &&
        make_table(&census, referee->program, budget)) {
        census.finished_shares = width;
        is_sound = take_census(&census, line, budget, error);
    }
    is_sound = cluster_agree(request->cluster, is_sound, error) && pool_counts(&census, budget, error);
    const _Atomic uint64_t *shares = census.shares.bytes;
    for (size_t i = 0; is_sound && request->divide && i < census.finished_shares; i++)
        request->divide(request->context, census.first_moves.moves[i], shares[i]);
    *count = census.total;
    block_free(&census.shares, budget);
    block_free(&census.table, budget);
    move_list_free(&census.first_moves);
    return is_sound && (budget->stop == STOP_NONE || budget_error(budget, error));
}
