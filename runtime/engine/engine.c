#include "runtime/engine/engine.h"

#include <stdlib.h>

#include "runtime/engine/loader.h"
#include "runtime/interpreter/interpreter.h"

typedef struct {
    Game game;
    const NativePlugin *plugin; /* NULL unless it owns the game's native code */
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

static bool compile_in_memory(Engine *engine, EngineChoice choice, Error *error) {
    Error absence = {0};
    engine->plugin = loader_plugin(choice == ENGINE_JIT ? error : &absence);
    if (!engine->plugin)
        return choice != ENGINE_JIT;
    engine->game.native = engine->plugin->open(engine->game.program, PROCESSOR_HOST, error);
    return engine->game.native != NULL;
}

/* A built game never loads the plug-in: the folder that it was copied to may hold anything. */
static bool use_built(Engine *engine, EngineChoice choice, const NativeCode *built, Error *error) {
    engine->game.native = built->entries[0] ? built : NULL;
    return engine->game.native || choice != ENGINE_JIT ||
           error_set(error, ERROR_INPUT,
                     "this game was built without native code; build it again where "
                     "the package llvm-dev is installed, or use --engine interp");
}

Game *engine_open(const Program *program, EngineChoice choice, const NativeCode *built, Error *error) {
    Engine *engine = malloc(sizeof *engine);
    if (!engine) {
        error_out_of_memory(error);
        return NULL;
    }
    *engine = (Engine){.game = {program, NULL, &INTERPRETER}};
    if (choice == ENGINE_INTERPRETER ||
        (built ? use_built(engine, choice, built, error) : compile_in_memory(engine, choice, error)))
        return &engine->game;
    free(engine);
    return NULL;
}

void engine_close(Game *game) {
    const Engine *engine = (Engine *)game;
    if (engine && engine->plugin)
        engine->plugin->close(game->native);
    free(game);
}
