#include "runtime/engine/engine.h"

#include <stdlib.h>

#include "runtime/engine/built.h"
#include "runtime/engine/jit.h"
#include "runtime/engine/processor.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/ir/claims.h"

typedef struct {
    Game game;
    EngineChoice choice;
    Supplier supplier;
    Jit *jit; /* NULL on the interpreter and on built code */
} Engine;

static void *open_interpreter(const Program *program) {
    return interpreter_new(program);
}

static void close_interpreter(void *runner) {
    interpreter_free(runner);
}

static int64_t interpret(void *runner, Entry entry, Machine *machine, State *state, int64_t a, int64_t b) {
    return interpreter_run(runner, entry, machine, state, a, b);
}

static const Fallback INTERPRETER = {open_interpreter, close_interpreter, interpret};

static const NativeCode *find_compiled(void *source, Entry entry, double seconds) {
    return jit_find(source, entry, seconds);
}

static const NativeCode *find_built(void *source, Entry entry, double seconds) {
    (void)seconds;
    const NativeCode *built = source;
    return built->entries[entry] ? built : NULL;
}

static bool use_jit(Engine *engine, Error *error) {
    engine->jit = jit_open(engine->game.program, engine->choice != ENGINE_ADAPTIVE, error);
    engine->supplier = (Supplier){find_compiled, engine->jit};
    return engine->jit != NULL;
}

/* A built game never loads the plug-in: the folder that it was copied to may hold anything. */
static bool use_built(Engine *engine, const NativeCode *built, Error *error) {
    engine->supplier = (Supplier){find_built, (void *)built};
    if (!built->entries[ENTRY_CLAIM])
        return error_set(error, ERROR_INPUT,
                         "this game was built without native code; build it again where "
                         "the package llvm-dev is installed, or use --engine interp");
    return built->level <= processor_of_host().level ||
           error_set(error, ERROR_INPUT,
                     "this game was built for %s, and this processor is older; build it again with "
                     "--cpu %s, or use --engine interp",
                     processor_level_name((Level)built->level),
                     processor_level_name(processor_of_host().level));
}

static Game *open_alone(const Program *program, EngineChoice choice, const NativeCode *built, Error *error) {
    Engine *engine = malloc(sizeof *engine);
    if (!engine) {
        error_out_of_memory(error);
        return NULL;
    }
    *engine = (Engine){.game = {.program = program, .fallback = &INTERPRETER}, .choice = choice};
    if (choice == ENGINE_INTERPRETER)
        return &engine->game;
    Error absence = {0};
    if (built ? use_built(engine, built, &absence) : use_jit(engine, &absence))
        engine->game.native = &engine->supplier;
    if (engine->game.native || choice != ENGINE_JIT)
        return &engine->game;
    *error = absence;
    free(engine);
    return NULL;
}

static uint32_t mapping_count(const Game *game) {
    return game->program->claims ? game->program->claims->mapping_count : 0;
}

static Game *open_with_images(const Program *program, EngineChoice choice, const NativeCode *built,
                              const NativeCode *const **images, Error *error);

/* `*images` is NULL unless the game is built, and is then the part of abg_built_images that is left. */
static Game *open_image(const Program *program, EngineChoice choice, const NativeCode *const **images,
                        Error *error) {
    const NativeCode *built = *images && **images ? *(*images)++ : NULL;
    return open_with_images(program, *images && !built ? ENGINE_INTERPRETER : choice, built, images, error);
}

static bool open_images(Game *game, EngineChoice choice, const NativeCode *const **images, Error *error) {
    const uint32_t count = mapping_count(game);
    game->images = (Game **)calloc(2 * (size_t)count + 1, sizeof(Game *));
    if (!game->images)
        return error_out_of_memory(error);
    game->readers = game->images + count;
    for (uint32_t i = 0; i < count; i++) {
        const Mapping *mapping = &game->program->claims->mappings[i];
        game->images[i] = open_image(mapping->image, choice, images, error);
        game->readers[i] = game->images[i] ? open_image(mapping->reader, choice, images, error) : NULL;
        if (!game->readers[i])
            return false;
    }
    return true;
}

static Game *open_with_images(const Program *program, EngineChoice choice, const NativeCode *built,
                              const NativeCode *const **images, Error *error) {
    Game *game = open_alone(program, choice, built, error);
    if (!game || !mapping_count(game) || open_images(game, choice, images, error))
        return game;
    engine_close(game);
    return NULL;
}

Game *engine_open(const Program *program, EngineChoice choice, const NativeCode *built, Error *error) {
    const NativeCode *const *images = built ? abg_built_images : NULL;
    return open_with_images(program, choice, built, &images, error);
}

bool engine_close(Game *game) {
    const Engine *engine = (Engine *)game;
    if (!game)
        return true;
    bool is_quiet = !engine->jit || jit_close(engine->jit);
    for (uint32_t i = 0; game->images && i < 2 * mapping_count(game); i++)
        is_quiet &= engine_close(game->images[i]);
    free((void *)game->images);
    free(game);
    return is_quiet;
}

bool engine_is_native(const Game *game) {
    const Engine *engine = (const Engine *)game;
    return game->native && (!engine->jit || engine->choice == ENGINE_JIT || jit_has_code(engine->jit));
}

bool engine_check(const Game *game, Error *error) {
    const Engine *engine = (const Engine *)game;
    return engine->choice != ENGINE_JIT || !engine->jit || jit_check(engine->jit, error);
}

const Clock *engine_clock(const Game *game) {
    const Engine *engine = (const Engine *)game;
    return engine->jit ? jit_clock(engine->jit) : NULL;
}
