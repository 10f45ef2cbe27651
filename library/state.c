/* States and their moves. */
#include <stdlib.h>

#include "library/handles.h"
#include "runtime/commands/start.h"
#include "runtime/formats/move_list.h"
#include "runtime/formats/san.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/search/crew.h"

AbgState *abg_state_new(const AbgGame *game, uint64_t seed, AbgError *error) {
    Error cause;
    error_out_of_memory(&cause);
    AbgState *state = calloc(1, sizeof *state);
    if (state) {
        state->game = game;
        state->referee = referee_new(game->game, seed);
        state->line = state->referee ? line_new(state->referee, &cause) : NULL;
        if (state->line)
            return state;
    }
    abg_state_free(state);
    library_report(&cause, error);
    return NULL;
}

AbgState *abg_state_copy(const AbgState *state, uint64_t seed, AbgError *error) {
    Error cause;
    AbgState *copy = abg_state_new(state->game, seed, error);
    if (!copy || crew_follow(copy->line, state->line, &cause))
        return copy;
    abg_state_free(copy);
    library_report(&cause, error);
    return NULL;
}

void abg_state_free(AbgState *state) {
    if (!state)
        return;
    line_free(state->line);
    referee_free(state->referee);
    move_list_free(&state->legal);
    move_list_free(&state->given_moves);
    move_list_free(&state->given_actions);
    text_free(&state->text);
    free(state);
}

static bool is_sound(AbgState *state, AbgError *error) {
    if (!referee_has_fault(state->referee))
        return true;
    Error cause;
    line_take_fault(state->line, &cause);
    return library_report(&cause, error);
}

/* Reports an error that a rule's fault may be behind, and clears the fault. Returns false. */
static bool fail(AbgState *state, const Error *cause, AbgError *error) {
    return is_sound(state, error) && library_report(cause, error);
}

static const char *finish_text(AbgState *state, AbgError *error) {
    const bool is_written = is_sound(state, error) && (!state->text.failed || library_lack_memory(error));
    return is_written ? text_string(&state->text) : NULL;
}

bool abg_state_read(AbgState *state, const char *text, AbgError *error) {
    Error cause = {0};
    state->knows_moves = false;
    return start_at_text(state->line, text, &cause) || fail(state, &cause, error);
}

const char *abg_state_text(AbgState *state, AbgError *error) {
    text_free(&state->text);
    position_write(state->referee, line_state(state->line), &state->text);
    return finish_text(state, error);
}

uint64_t abg_state_hash(const AbgState *state) {
    return state_hash(state->game->program, line_state(state->line));
}

int abg_state_mover(const AbgState *state) {
    return state_mover(state->game->program, line_state(state->line));
}

bool abg_state_give_turn(AbgState *state, int side, AbgError *error) {
    Error cause = {0};
    state->knows_moves = false;
    return library_check_side(side, error) &&
           (start_give_turn(state->line, state->game->program->sides[side], &cause) ||
            fail(state, &cause, error));
}

bool abg_state_outcome(AbgState *state, AbgOutcome *outcome, AbgError *error) {
    const Outcome found = referee_outcome(state->referee, line_state(state->line), DRAWS_APPLIED);
    if (found.result == RESULT_WIN)
        *outcome = (AbgOutcome){ABG_WIN, found.winner, found.margin};
    else
        *outcome = (AbgOutcome){found.result == RESULT_DRAW ? ABG_DRAW : ABG_ONGOING, -1, 0};
    return is_sound(state, error);
}

bool library_list_moves(AbgState *state, AbgError *error) {
    if (state->knows_moves)
        return true;
    state->legal.count = 0;
    if (referee_outcome(state->referee, line_state(state->line), DRAWS_APPLIED).result == RESULT_ONGOING)
        referee_moves(state->referee, line_state(state->line), &state->legal);
    state->knows_moves = is_sound(state, error);
    return state->knows_moves;
}

bool abg_state_moves(AbgState *state, const AbgMove **moves, size_t *count, AbgError *error) {
    *moves = NULL;
    *count = 0;
    if (!library_list_moves(state, error))
        return false;
    if (!move_list_reserve(&state->given_moves, state->legal.count + 1))
        return library_lack_memory(error);
    for (size_t index = 0; index < state->legal.count; index++)
        state->given_moves.moves[index] = state->legal.moves[index];
    *moves = state->given_moves.moves;
    *count = state->legal.count;
    return true;
}

static bool has_moves(AbgState *state, AbgError *error) {
    return library_list_moves(state, error) &&
           (state->legal.count || library_refuse(error, ERROR_INPUT, "the game is over"));
}

bool abg_state_random_move(AbgState *state, AbgMove *move, AbgError *error) {
    if (!has_moves(state, error))
        return false;
    *move = state->legal.moves[random_below(&state->referee->machine.random, (uint32_t)state->legal.count)];
    return true;
}

bool library_check_move(AbgState *state, AbgMove move, AbgError *error) {
    if (!has_moves(state, error))
        return false;
    for (size_t index = 0; index < state->legal.count; index++)
        if (state->legal.moves[index] == move)
            return true;
    return library_refuse(error, ERROR_INPUT, "the move is not legal in this position");
}

bool abg_state_apply(AbgState *state, AbgMove move, AbgError *error) {
    if (!library_check_move(state, move, error))
        return false;
    Error cause;
    state->knows_moves = false;
    return line_play(state->line, move, &cause) || fail(state, &cause, error);
}

bool abg_state_play(AbgState *state, const char *moves, AbgError *error) {
    Error cause = {0};
    const size_t length = line_length(state->line);
    state->knows_moves = false;
    if (move_list_play(state->line, moves, &cause))
        return true;
    fail(state, &cause, error);
    while (line_length(state->line) > length)
        line_undo(state->line);
    return false;
}

bool abg_state_undo(AbgState *state) {
    if (!line_length(state->line))
        return false;
    state->knows_moves = false;
    line_undo(state->line);
    return true;
}

size_t abg_state_length(const AbgState *state) {
    return line_length(state->line);
}

const char *abg_move_text(AbgState *state, AbgMove move, AbgError *error) {
    if (!library_check_move(state, move, error))
        return NULL;
    text_free(&state->text);
    notation_write(state->referee, line_state(state->line), move, &state->text);
    return finish_text(state, error);
}

bool abg_move_read(AbgState *state, const char *text, AbgMove *move, AbgError *error) {
    Error cause = {0};
    return has_moves(state, error) &&
           (san_read(state->referee, line_state(state->line), text, move, &cause) ||
            fail(state, &cause, error));
}
