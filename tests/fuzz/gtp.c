/* Lines of GTP. Each response is well formed, and a command that fails leaves the board as it was. */
#include "runtime/commands/protocols/gtp.h"

#include <stdlib.h>

#include "tests/fuzz/support/engine.h"
#include "tests/fuzz/support/fuzz.h"

static const char *const GAMES[] = {
    "go size=3", "go size=2 ko=positional", "go size=7", "hex size=3 swap=true", "reversi size=4", "mnk",
    NULL};

static void hear(void *last, const char *response) {
    FUZZ_CHECK((*response == '=' || *response == '?') &&
               strstr(response, "\n\n") == response + strlen(response) - 2);
    text_cut(last, 0);
    text_add(last, response);
}

static void show(Gtp *gtp, const Text *last, Text *board) {
    gtp_take_line(gtp, (char[]){"showboard"});
    text_cut(board, 0);
    text_add(board, text_string(last));
}

/* The only file that may be named is one of the fuzzer's own: `@` and the rest of its line stand for that. */
static void prepare(const char *line, Text *command) {
    const char *mark = strchr(line, '@');
    text_cut(command, 0);
    for (; *line && line != mark; line++)
        text_add_char(command, *line == '/' ? '_' : *line);
    if (mark)
        text_format(command, " %s %.1s", fuzz_file("game.sgf", mark, strlen(mark)), mark + 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Host host;
    Command call;
    fuzz_take_call(GAMES, &bytes, &length, &host, &call);
    char *text = fuzz_string(bytes, length);
    Text last = {0};
    Text board = {0};
    Text command = {0};
    Error error = {0};
    Gtp *gtp = gtp_open(&call, (Voice){hear, &last}, &error);
    FUZZ_CHECK(gtp);
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        show(gtp, &last, &board);
        prepare(line, &command);
        if (!gtp_take_line(gtp, command.bytes))
            break;
        if (*last.bytes == '?')
            FUZZ_CHECK(gtp_take_line(gtp, (char[]){"showboard"}) && strcmp(last.bytes, board.bytes) == 0);
    }
    gtp_close(gtp);
    text_free(&last);
    text_free(&board);
    text_free(&command);
    free(text);
    return 0;
}
