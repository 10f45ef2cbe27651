/* abg itself: the runtime's verbs, with the compiler to open games and with the verbs of verbs.def. */
#include "compiler/driver/open.h"

#define VERB(name) extern const Verb verb_##name;
#include "compiler/driver/verbs.def"
#undef VERB

int main(int count, char **arguments) {
    static const Verb *const verbs[] = {
#define VERB(name) &verb_##name,
#include "compiler/driver/verbs.def"
#undef VERB
        NULL,
    };
    const Host host = {.name = "abg", .verbs = verbs, .open = open_game, .reload = open_watched};
    return command_main(&host, count, arguments);
}
