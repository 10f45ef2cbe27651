#include "tests/fuzz/support/engine.h"

#include "compiler/driver/open.h"
#include "tests/fuzz/support/fuzz.h"

void fuzz_take_call(const char *const *names, const uint8_t **bytes, size_t *length, Host *host,
                    Command *command) {
    static const Verb verb = {.name = "engine"};
    const Game *game = fuzz_take_game(names, bytes, length);
    while (fuzz_game(*names) != game)
        names++;
    *host = (Host){.name = "abg", .open = open_game, .program = strchr(*names, ' ') ? game->program : NULL};
    *command = (Command){.host = host, .verb = &verb, .path = *names, .program = game->program};
    command->options.values[OPTION_ENGINE] = "interp";
    command->options.values[OPTION_NODES] = "20";
    command->options.values[OPTION_THREADS] = "1";
    command->options.values[OPTION_MEMORY] = "16";
}
