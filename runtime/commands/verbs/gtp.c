#include "runtime/commands/protocols/gtp.h"
#include "runtime/commands/protocols/conversation.h"

static bool take_line(void *engine, char *line) {
    return gtp_take_line(engine, line);
}

static bool run(Command *command, Error *error) {
    Voice voice;
    Gtp *engine = conversation_begin(command, &voice, error) ? gtp_open(command, voice, error) : NULL;
    const bool is_done = engine && conversation_hold("\n", take_line, engine, error);
    gtp_close(engine);
    return is_done;
}

const Verb verb_gtp = {
    .name = "gtp",
    .summary = "be an engine for a Go or Hex interface, by the Go Text Protocol",
    .needs = NEEDS_PROGRAM,
    .pace = PACE_VARIED,
    .options = CONVERSATION_OPTIONS,
    .run = run,
};
