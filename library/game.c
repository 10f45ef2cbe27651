/* Opening a game, and what can be asked of it without a position. */
#include <stdlib.h>

#include "compiler/driver/open.h"
#include "library/handles.h"
#include "runtime/engine/built.h"
#include "runtime/engine/engine.h"

/* Where a game comes from: a path, or else bytes. */
typedef struct {
    const char *path;
    const char *bytes;
    size_t length;
    const NativeCode *built;
} Origin;

enum { FIRST_OPTIONS_SIZE = offsetof(AbgOptions, params) + sizeof(const char *const *) };

/* A caller may have been compiled with a shorter structure than this version's, or with a longer one. */
static bool read_options(const AbgOptions *given, AbgOptions *options, Error *error) {
    *options = (AbgOptions){0};
    if (!given)
        return true;
    if (given->size < FIRST_OPTIONS_SIZE)
        return error_set(error, ERROR_USAGE, "set the options' `size` to sizeof(AbgOptions)");
    for (size_t index = sizeof *options; index < given->size; index++)
        if (((const char *)given)[index])
            return error_set(error, ERROR_USAGE, "an option needs a later libabg than " ABG_VERSION);
    memcpy(options, given, given->size < sizeof *options ? given->size : sizeof *options);
    return (unsigned)options->engine <= ABG_ENGINE_NATIVE ||
           error_set(error, ERROR_USAGE, "there is no engine %d", (int)options->engine);
}

static bool read_params(const char *const *params, Options *options, Error *error) {
    size_t count = 0;
    while (params && params[count])
        count++;
    options->settings = ARENA_ARRAY(&options->arena, Setting, count + 1);
    bool is_read = options->settings || error_out_of_memory(error);
    for (size_t index = 0; is_read && index < count; index++)
        is_read = options_add_setting(options, params[index], error);
    return is_read;
}

/* The compiler's diagnostics become the message, since a library has nowhere else to put them. */
static Program *open_program(const Origin *origin, const char *const *params, Error *error) {
    /* As for `abg compile`, all that any search may need is compiled. */
    static const Verb compiling = {.name = "compile"};
    Command command = {
        .verb = &compiling, .path = origin->path ? origin->path : "game", .json = json_object()};
    Program *program = NULL;
    if (read_params(params, &command.options, error))
        program = origin->path ? open_game(&command, error)
                               : open_contents(&command, origin->bytes, origin->length, error);
    if (!program && command.remarks.length) {
        while (command.remarks.length && command.remarks.bytes[command.remarks.length - 1] == '\n')
            text_cut(&command.remarks, command.remarks.length - 1);
        error_append(error, "\n%s", text_string(&command.remarks));
    }
    text_free(&command.remarks);
    json_decref(command.json);
    options_free(&command.options);
    return program;
}

static bool fill_game(AbgGame *game, const Origin *origin, const AbgOptions *given, Error *error) {
    static const EngineChoice choices[] = {[ABG_ENGINE_AUTO] = ENGINE_BEST_SPEED,
                                           [ABG_ENGINE_INTERPRETER] = ENGINE_INTERPRETER,
                                           [ABG_ENGINE_NATIVE] = ENGINE_JIT};
    AbgOptions options;
    if (!read_options(given, &options, error))
        return false;
    const Program *program = game->program = open_program(origin, options.params, error);
    game->game = program ? engine_open(program, choices[options.engine], origin->built, error) : NULL;
    if (!game->game)
        return false;
    return (grid_lay_out(&game->grid, &program->board, &game->arena) &&
            planes_lay_out(&game->planes, program, &game->grid, &game->arena) &&
            actions_lay_out(&game->actions, program, &game->grid, &game->arena)) ||
           error_out_of_memory(error);
}

static AbgGame *open_origin(const Origin *origin, const AbgOptions *options, AbgError *error) {
    Error cause = {0};
    AbgGame *game = calloc(1, sizeof *game);
    if (game ? fill_game(game, origin, options, &cause) : error_out_of_memory(&cause))
        return game;
    abg_game_free(game);
    library_report(&cause, error);
    return NULL;
}

const char *abg_version(void) {
    return ABG_VERSION;
}

AbgGame *abg_game_open(const char *path, const AbgOptions *options, AbgError *error) {
    return open_origin(&(Origin){.path = path}, options, error);
}

AbgGame *abg_game_open_bytes(const void *bytes, size_t length, const AbgOptions *options, AbgError *error) {
    return open_origin(&(Origin){.bytes = length ? bytes : "", .length = length}, options, error);
}

AbgGame *abg_game_open_built(const AbgOptions *options, AbgError *error) {
    if (!&abg_built_image_length) {
        library_refuse(error, ERROR_USAGE,
                       "this library holds no game; `abg build --library` makes one that does");
        return NULL;
    }
    const Origin origin = {
        .bytes = abg_built_image, .length = abg_built_image_length, .built = &abg_native_code};
    return open_origin(&origin, options, error);
}

void abg_game_free(AbgGame *game) {
    if (!game)
        return;
    engine_close(game->game);
    program_free(game->program);
    arena_free(&game->arena);
    free(game);
}

const char *abg_game_title(const AbgGame *game) {
    return game->program->title;
}

const char *abg_game_side(const AbgGame *game, int side) {
    return library_check_side(side, NULL) ? game->program->sides[side] : NULL;
}

AbgEngine abg_game_engine(const AbgGame *game) {
    return game->game->native ? ABG_ENGINE_NATIVE : ABG_ENGINE_INTERPRETER;
}
