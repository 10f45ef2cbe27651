/* The public C interface, over the game interface. */
#include "runtime/include/abg.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/base/file.h"
#include "runtime/engine/built.h"
#include "runtime/engine/engine.h"
#include "runtime/game/line.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/ir/image.h"

enum { MAX_IMAGE_FILE_SIZE = 1 << 30 };

struct AbgGame {
    Program *program;
    Game *game;
};

struct AbgState {
    Referee *referee;
    Line *line;
    State *spare;
    MoveList listed, checked; /* apart, so that playing a move leaves the caller's list alone */
    Text text;
    Error cause;
};

/* Returns false. */
static bool report(const Error *cause, AbgError *error) {
    error->kind =
        cause->kind == ERROR_INPUT || cause->kind == ERROR_USAGE ? ABG_ERROR_INPUT : ABG_ERROR_SYSTEM;
    snprintf(error->message, sizeof error->message, "%s", cause->message);
    return false;
}

static EngineChoice choice_of(AbgEngine engine) {
    switch (engine) {
    case ABG_ENGINE_INTERPRETER: return ENGINE_INTERPRETER;
    case ABG_ENGINE_NATIVE: return ENGINE_JIT;
    default: return ENGINE_BEST_SPEED;
    }
}

AbgGame *built_game_load(const void *image, size_t length, const NativeCode *built, AbgEngine engine,
                         AbgError *error) {
    Error cause = {0};
    AbgGame *game = calloc(1, sizeof *game);
    if (game) {
        game->program = image_read(image, length, &cause);
        game->game = game->program ? engine_open(game->program, choice_of(engine), built, &cause) : NULL;
        if (game->game)
            return game;
    } else {
        error_out_of_memory(&cause);
    }
    abg_game_free(game);
    report(&cause, error);
    return NULL;
}

AbgGame *abg_game_load(const void *image, size_t length, AbgEngine engine, AbgError *error) {
    return built_game_load(image, length, NULL, engine, error);
}

AbgGame *abg_game_load_file(const char *path, AbgEngine engine, AbgError *error) {
    Error cause = {0};
    Text image = {0};
    const bool is_read = file_read(path, MAX_IMAGE_FILE_SIZE, &image, &cause) || report(&cause, error);
    AbgGame *game = is_read ? abg_game_load(text_string(&image), image.length, engine, error) : NULL;
    text_free(&image);
    return game;
}

void abg_game_free(AbgGame *game) {
    if (!game)
        return;
    engine_close(game->game);
    program_free(game->program);
    free(game);
}

const char *abg_game_title(const AbgGame *game) {
    return game->program->title;
}

const char *abg_game_side(const AbgGame *game, int side) {
    return side >= 0 && side < SIDE_COUNT ? game->program->sides[side] : NULL;
}

AbgState *abg_state_new(const AbgGame *game, uint64_t seed, AbgError *error) {
    Error cause = {0};
    error_out_of_memory(&cause);
    AbgState *state = calloc(1, sizeof *state);
    if (state) {
        state->referee = referee_new(game->game, seed);
        state->spare = state_new(game->program, 1);
        state->line = state->referee && state->spare ? line_new(state->referee, &cause) : NULL;
        if (state->line)
            return state;
    }
    abg_state_free(state);
    report(&cause, error);
    return NULL;
}

void abg_state_free(AbgState *state) {
    if (!state)
        return;
    line_free(state->line);
    referee_free(state->referee);
    free(state->spare);
    move_list_free(&state->listed);
    move_list_free(&state->checked);
    text_free(&state->text);
    free(state);
}

static bool is_sound(AbgState *state, AbgError *error) {
    if (!referee_has_fault(state->referee))
        return true;
    line_take_fault(state->line, &state->cause);
    return report(&state->cause, error);
}

static const char *finish_text(AbgState *state, AbgError *error) {
    if (!state->text.failed)
        return is_sound(state, error) ? text_string(&state->text) : NULL;
    error_out_of_memory(&state->cause);
    report(&state->cause, error);
    return NULL;
}

bool abg_state_read(AbgState *state, const char *text, AbgError *error) {
    return (position_read(state->referee, text, state->spare, &state->cause) &&
            line_restart(state->line, state->spare, 0, &state->cause)) ||
           report(&state->cause, error);
}

const char *abg_state_text(AbgState *state, AbgError *error) {
    text_free(&state->text);
    position_write(state->referee, line_state(state->line), &state->text);
    return finish_text(state, error);
}

int abg_state_mover(const AbgState *state) {
    return state_mover(state->referee->program, line_state(state->line));
}

static AbgOutcome public_outcome(Outcome outcome) {
    static const AbgResult results[] = {
        [RESULT_ONGOING] = ABG_ONGOING, [RESULT_DRAW] = ABG_DRAW, [RESULT_WIN] = ABG_WIN};
    return (AbgOutcome){results[outcome.result], outcome.winner, outcome.margin};
}

bool abg_state_outcome(AbgState *state, AbgOutcome *outcome, AbgError *error) {
    *outcome = public_outcome(referee_outcome(state->referee, line_state(state->line), DRAWS_APPLIED));
    return is_sound(state, error);
}

static bool list_moves(AbgState *state, MoveList *list, AbgError *error) {
    list->count = 0;
    if (referee_outcome(state->referee, line_state(state->line), DRAWS_APPLIED).result == RESULT_ONGOING)
        referee_moves(state->referee, line_state(state->line), list);
    return is_sound(state, error);
}

bool abg_state_moves(AbgState *state, const AbgMove **moves, size_t *count, AbgError *error) {
    const bool is_listed = list_moves(state, &state->listed, error);
    *moves = state->listed.moves;
    *count = is_listed ? state->listed.count : 0;
    return is_listed;
}

static bool is_legal(AbgState *state, AbgMove move, AbgError *error) {
    if (!list_moves(state, &state->checked, error))
        return false;
    for (size_t index = 0; index < state->checked.count; index++)
        if (state->checked.moves[index] == move)
            return true;
    error_set(&state->cause, ERROR_INPUT, "%s",
              state->checked.count ? "the move is not legal in this position" : "the game is over");
    return report(&state->cause, error);
}

bool abg_state_apply(AbgState *state, AbgMove move, AbgError *error) {
    return is_legal(state, move, error) &&
           (line_play(state->line, move, &state->cause) || report(&state->cause, error));
}

bool abg_state_undo(AbgState *state) {
    if (!line_length(state->line))
        return false;
    line_undo(state->line);
    return true;
}

bool abg_state_playout(AbgState *state, uint64_t limit, AbgOutcome *outcome, uint64_t *played,
                       AbgError *error) {
    state_copy(state->referee->program, state->spare, line_state(state->line));
    *played = 0;
    *outcome = public_outcome(referee_playout(state->referee, state->spare, limit, played));
    return is_sound(state, error);
}

const char *abg_move_text(AbgState *state, AbgMove move, AbgError *error) {
    if (!is_legal(state, move, error))
        return NULL;
    text_free(&state->text);
    notation_write(state->referee, line_state(state->line), move, &state->text);
    return finish_text(state, error);
}

bool abg_move_read(AbgState *state, const char *text, AbgMove *move, AbgError *error) {
    if (!notation_read(state->referee, line_state(state->line), text, move, &state->cause))
        return report(&state->cause, error);
    return is_legal(state, *move, error);
}
