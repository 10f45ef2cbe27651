#include "runtime/commands/protocols/uci.h"
#include "runtime/commands/protocols/conversation.h"

static bool take_line(void *engine, char *line) {
    return uci_take_line(engine, line);
}

static bool run(Command *command, Error *error) {
    Voice voice;
    Uci *engine = conversation_begin(command, &voice, error) ? uci_open(command, voice, error) : NULL;
    const bool is_done = engine && conversation_hold("\r\n", take_line, engine, error);
    uci_close(engine);
    return is_done;
}

const Verb verb_uci = {
    .name = "uci",
    .summary = "be an engine for a chess interface, by the Universal Chess Interface",
    .needs = NEEDS_PROGRAM,
    .pace = PACE_VARIED,
    .options = CONVERSATION_OPTIONS,
    .run = run,
};
