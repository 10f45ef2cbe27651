/* Observations and actions, as abg.h offers them. */
#include <inttypes.h>

#include "library/handles.h"

size_t abg_game_shape(const AbgGame *game, const size_t **shape) {
    *shape = game->planes.shape;
    return 1 + (size_t)game->grid.rank;
}

bool abg_state_observe(const AbgState *state, int viewer, float *values, size_t capacity, AbgError *error) {
    const Planes *planes = &state->game->planes;
    const size_t size = planes->shape[0] * planes->grid->cell_count;
    if (!library_check_side(viewer, error))
        return false;
    if (!size)
        return library_refuse(error, ERROR_INPUT,
                              "this game's variables need more than the limit of %d planes", MOST_PLANES);
    if (capacity < size)
        return library_refuse(error, ERROR_USAGE, "an observation has %zu values, and there is room for %zu",
                              size, capacity);
    planes_observe(planes, line_state(state->line), viewer, values);
    return true;
}

uint64_t abg_game_action_count(const AbgGame *game) {
    return game->actions.count;
}

/* Only a compiled file that abg did not write can fail here. */
static bool find_action(const AbgState *state, Move move, uint64_t *action, AbgError *error) {
    return actions_number(&state->game->actions, move, action) ||
           library_refuse(error, ERROR_INPUT, "the game gave a move that none of its rules has");
}

bool abg_state_actions(AbgState *state, const uint64_t **actions, size_t *count, AbgError *error) {
    *actions = NULL;
    *count = 0;
    if (!library_list_moves(state, error))
        return false;
    if (!move_list_reserve(&state->given_actions, state->legal.count + 1))
        return library_lack_memory(error);
    uint64_t *given = (uint64_t *)state->given_actions.moves;
    for (size_t index = 0; index < state->legal.count; index++)
        if (!find_action(state, state->legal.moves[index], &given[index], error))
            return false;
    *actions = given;
    *count = state->legal.count;
    return true;
}

bool abg_state_mask(AbgState *state, uint8_t *mask, size_t capacity, AbgError *error) {
    const uint64_t count = state->game->actions.count;
    if (capacity < count)
        return library_refuse(error, ERROR_USAGE,
                              "there are %" PRIu64 " actions, and the mask has room for %zu", count,
                              capacity);
    if (!library_list_moves(state, error))
        return false;
    memset(mask, 0, count);
    for (size_t index = 0; index < state->legal.count; index++) {
        uint64_t action = 0;
        if (!find_action(state, state->legal.moves[index], &action, error))
            return false;
        mask[action] = 1;
    }
    return true;
}

bool abg_move_of_action(AbgState *state, uint64_t action, AbgMove *move, AbgError *error) {
    if (!library_list_moves(state, error))
        return false;
    for (size_t index = 0; index < state->legal.count; index++) {
        uint64_t own = 0;
        if (actions_number(&state->game->actions, state->legal.moves[index], &own) && own == action) {
            *move = state->legal.moves[index];
            return true;
        }
    }
    return library_refuse(error, ERROR_INPUT, "action %" PRIu64 " is not legal in this position", action);
}

bool abg_move_action(AbgState *state, AbgMove move, uint64_t *action, AbgError *error) {
    return library_check_move(state, move, error) && find_action(state, move, action, error);
}
