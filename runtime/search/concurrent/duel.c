#include "runtime/search/concurrent/duel.h"

#include "runtime/game/position.h"
#include "runtime/game/state.h"

/* The scratch states: the one being expanded, the one after a row, and then one for each step. */
enum { SCRATCH_START, SCRATCH_ROW, SCRATCH_STEPS };

static State *scratch(const Duel *duel, size_t index) {
    return state_at(duel->states.program, duel->scratch.bytes, index);
}

static bool fail(Duel *duel, const State *state, Error *error) {
    Referee *referee = line_referee(duel->line);
    if (duel->has_overrun)
        return error_set(error, ERROR_INPUT,
                         "the compiled game is damaged: a turn has more steps than there are units");
    if (!referee_has_fault(referee))
        return budget_error(duel->budget, error);
    referee_take_fault(referee, error);
    Text position = {0};
    position_write(referee, state, &position);
    error_append(error, "\n  in a turn from: %s", text_string(&position));
    text_free(&position);
    return false;
}

static uint32_t add_state(Duel *duel, const State *state) {
    const uint32_t known = duel->states.count;
    const uint32_t number = state_table_add(&duel->states, state, 0);
    if (number != known)
        return number;
    if (!block_fit(&duel->junctions, (number + 1) * sizeof(Junction), duel->budget))
        return NO_ENTRY;
    const Outcome outcome = referee_outcome(line_referee(duel->line), state, DRAWS_SET_ASIDE);
    const int verdict = outcome.result == RESULT_WIN ? VERDICT_WIN + outcome.winner : (int)outcome.result;
    *duel_junction(duel, number) = (Junction){.verdict = (uint8_t)verdict};
    return number;
}

bool duel_open(Duel *duel, Line *line, Budget *budget, Error *error) {
    const Program *program = line_referee(line)->program;
    *duel = (Duel){.line = line, .budget = budget, .states = {.program = program, .budget = budget}};
    if (state_is_mid_turn(program, line_state(line)))
        return error_set(
            error, ERROR_INPUT,
            "the position is in the middle of a concurrent turn: give all of its steps, or none");
    size_t units = 0;
    for (uint32_t i = 0; i < program->field_count; i++)
        units += program->fields[i].role == FIELD_UNITS ? program->fields[i].length : 0;
    duel->most_steps = units;
    if (!move_list_reserve(&duel->path, units + 1))
        return error_out_of_memory(error);
    if (!block_make(&duel->scratch, (SCRATCH_STEPS + units + 1) * program->state_size, budget) ||
        add_state(duel, line_state(line)) == NO_ENTRY || referee_has_fault(line_referee(line)))
        return fail(duel, line_state(line), error);
    state_copy(program, scratch(duel, SCRATCH_START), line_state(line));
    return true;
}

/* Lists the parts that begin with the `depth` steps of the path, whose state is in the scratch. */
static bool list_from(Duel *duel, int side, uint32_t depth, bool has_begun) {
    Referee *referee = line_referee(duel->line);
    const Program *program = referee->program;
    const State *state = scratch(duel, SCRATCH_STEPS + depth);
    Parts *parts = &duel->parts[side];
    if (state_mover(program, state) != side || (has_begun && !state_is_mid_turn(program, state))) {
        parts->length = depth;
        const size_t size = depth * sizeof(Move);
        if (parts->count == NEVER - 1 ||
            !block_fit(&parts->steps, (parts->count + 1) * size + 1, duel->budget))
            return budget_halt(duel->budget, STOP_MEMORY);
        memcpy((char *)parts->steps.bytes + parts->count++ * size, duel->path.moves, size);
        return true;
    }
    duel->has_overrun = depth == duel->most_steps;
    if (duel->has_overrun)
        return false;
    const size_t first = duel->legal.count;
    const size_t count = referee_moves(referee, state, &duel->legal);
    bool is_listed = budget_spend(duel->budget, count);
    for (size_t i = 0; i < count && is_listed; i++) {
        State *next = scratch(duel, SCRATCH_STEPS + depth + 1);
        duel->path.moves[depth] = duel->legal.moves[first + i];
        state_copy(program, next, state);
        referee_apply(referee, next, duel->path.moves[depth]);
        is_listed = !referee_has_fault(referee) && list_from(duel, side, depth + 1, true);
    }
    duel->legal.count = first;
    return is_listed;
}

static void play_part(Duel *duel, const State *before, int side, uint32_t part, State *after) {
    state_copy(duel->states.program, after, before);
    for (uint32_t i = 0; i < duel->parts[side].length; i++)
        referee_apply(line_referee(duel->line), after, duel_steps(duel, side, part)[i]);
}

/* A matrix is read by the numbers of the parts, so they must not change when they are listed again. */
static bool has_same_parts(const Duel *duel, const State *state) {
    const uint32_t number = state_table_find(&duel->states, state, 0);
    if (number >= duel->expanded)
        return true;
    const Junction *junction = duel_junction(duel, number);
    return junction->counts[0] == duel->parts[0].count && junction->counts[1] == duel->parts[1].count;
}

/* The second side's parts do not depend on the first's, so any one of those will do to list them. */
bool duel_list_parts(Duel *duel, const State *state, Error *error) {
    duel->parts[0].count = duel->parts[1].count = 0;
    state_copy(duel->states.program, scratch(duel, SCRATCH_STEPS), state);
    bool is_listed = list_from(duel, 0, 0, false);
    if (is_listed && duel->parts[0].count) {
        play_part(duel, state, 0, 0, scratch(duel, SCRATCH_STEPS));
        is_listed = list_from(duel, 1, 0, duel->parts[0].length > 0);
    }
    if (is_listed && !has_same_parts(duel, state))
        referee_note_contradiction(line_referee(duel->line));
    if (!is_listed || referee_has_fault(line_referee(duel->line)))
        return fail(duel, state, error);
    return duel->parts[1].count ||
           error_set(error, ERROR_INPUT, "a side has no legal part, and no target holds");
}

static bool expand(Duel *duel, uint32_t number, Error *error) {
    State *start = scratch(duel, SCRATCH_START);
    state_table_fetch(&duel->states, number, start);
    if (!duel_list_parts(duel, start, error))
        return false;
    const uint32_t rows = duel->parts[0].count;
    const uint32_t columns = duel->parts[1].count;
    const uint64_t first = duel->successor_count;
    if (!block_fit(&duel->successors, (first + (uint64_t)rows * columns) * sizeof(uint32_t), duel->budget))
        return fail(duel, start, error);
    uint32_t *successor = (uint32_t *)duel->successors.bytes + first;
    for (uint32_t row = 0; row < rows; row++) {
        play_part(duel, start, 0, row, scratch(duel, SCRATCH_ROW));
        for (uint32_t column = 0; column < columns; column++) {
            play_part(duel, scratch(duel, SCRATCH_ROW), 1, column, scratch(duel, SCRATCH_STEPS));
            *successor = add_state(duel, scratch(duel, SCRATCH_STEPS));
            if (*successor++ == NO_ENTRY)
                return fail(duel, start, error);
        }
        if (referee_has_fault(line_referee(duel->line)) || !budget_spend(duel->budget, columns))
            return fail(duel, start, error);
    }
    Junction *junction = duel_junction(duel, number);
    junction->first = first;
    junction->counts[0] = rows;
    junction->counts[1] = columns;
    duel->successor_count += (uint64_t)rows * columns;
    return true;
}

bool duel_explore(Duel *duel, uint32_t most, Error *error) {
    for (; duel->expanded < duel->states.count && duel->expanded < most; duel->expanded++)
        if (duel_junction(duel, duel->expanded)->verdict == VERDICT_ONGOING &&
            !expand(duel, duel->expanded, error))
            return false;
    return true;
}

void duel_free(Duel *duel) {
    state_table_free(&duel->states);
    block_free(&duel->junctions, duel->budget);
    block_free(&duel->successors, duel->budget);
    block_free(&duel->scratch, duel->budget);
    for (int side = 0; side < SIDE_COUNT; side++)
        block_free(&duel->parts[side].steps, duel->budget);
    move_list_free(&duel->legal);
    move_list_free(&duel->path);
}
