#include "runtime/search/perft.h"

#include "runtime/game/history.h"
#include "runtime/game/state.h"
#include "runtime/search/block.h"

enum { MOST_STEPS = 10000, TABLE_SIZE = 256 << 20 };

/* A place in the table, followed by the state's identity. */
typedef struct {
    uint64_t count;
    uint64_t turns; /* 0 while it is empty */
} Known;

typedef struct {
    Line *line;
    Referee *referee;
    const Program *program;
    const PerftRequest *request;
    Budget *budget;
    History *history;      /* NULL unless it decides which moves are legal */
    size_t history_length; /* at the position */
    bool has_steps;        /* a turn may be several moves */
    Block states;          /* the position, and the state after each move of the path */
    Block path;
    MoveList moves; /* those of each state of the path, one list after another */
    Block table;
    size_t table_places;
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
    return budget_error(walk->budget, walk->error);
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
    const size_t place = (state_hash(walk->program, state_after(walk, steps)) + turns) % walk->table_places;
    return (Known *)((char *)walk->table.bytes + place * (sizeof(Known) + walk->program->identity_size));
}

static uint64_t count_through_table(Walk *walk, size_t steps, uint32_t turns) {
    const size_t size = walk->program->identity_size;
    Known *known = place_of(walk, steps, turns);
    if (known->turns == turns && memcmp(known + 1, state_after(walk, steps), size) == 0)
        return known->count;
    const uint64_t count = count_from(walk, steps, turns);
    *known = (Known){count, turns};
    memcpy(known + 1, state_after(walk, steps), size);
    return count;
}

/* Counts the sequences that begin with `move`, in the state after `steps` moves of the path. */
static inline uint64_t count_after(Walk *walk, size_t steps, uint32_t turns, Move move) {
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
    if (!walk->history)
        return walk->table_places && turns > 2 ? count_through_table(walk, steps + 1, turns - 1)
                                               : count_from(walk, steps + 1, turns - 1);
    const size_t length = history_length(walk->history);
    if (!history_push(walk->history, next))
        referee_lack_memory(walk->referee);
    const uint64_t count = count_from(walk, steps + 1, turns - 1);
    history_cut(walk->history, length);
    return count;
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
    uint64_t total = 0;
    for (size_t i = first; i < end && !walk->has_failed; i++) {
        const uint64_t count = count_after(walk, steps, turns, walk->moves.moves[i]);
        total += count;
        if (total > INT64_MAX)
            return fail_by_limit(walk, "the count does not fit in 63 bits; try a smaller depth");
        if (!steps && walk->request->divide && !walk->has_failed)
            walk->request->divide(walk->request->context, walk->moves.moves[i], count);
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

static bool make_table(Walk *walk) {
    const size_t half = walk->budget->memory_limit / 2;
    const size_t size = half && half < TABLE_SIZE ? half : TABLE_SIZE;
    walk->table_places = size / (sizeof(Known) + walk->program->identity_size);
    return block_make(&walk->table, size, walk->budget);
}

bool perft(Line *line, const PerftRequest *request, Budget *budget, uint64_t *count, Error *error) {
    Referee *referee = line_referee(line);
    const Program *program = referee->program;
    Walk walk = {
        .line = line,
        .referee = referee,
        .program = program,
        .request = request,
        .budget = budget,
        .history = program->repetition == REPETITION_FORBIDDEN ? referee->machine.history : NULL,
        .has_steps = program->pending_field != NO_INDEX,
        .error = error,
    };
    walk.history_length = walk.history ? history_length(walk.history) : 0;
    budget->activity = "counting";
    if (!make_room(&walk, 0) || (request->has_table && !walk.history && !make_table(&walk))) {
        *count = fail_by_budget(&walk);
    } else {
        state_copy(program, state_after(&walk, 0), line_state(line));
        *count = request->depth ? count_by_moves(&walk, 0, request->depth) : 1;
    }
    block_free(&walk.states, budget);
    block_free(&walk.path, budget);
    block_free(&walk.table, budget);
    move_list_free(&walk.moves);
    return !walk.has_failed;
}
