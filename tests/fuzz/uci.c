/* Lines of UCI. Whatever is sent, each answer is one line. */
#include "runtime/commands/protocols/uci.h"

#include <stdlib.h>

#include "tests/fuzz/support/engine.h"
#include "tests/fuzz/support/fuzz.h"

static const char *const GAMES[] = {"chess ",    "minishogi ", "antichess ", "amazons ",
                                    "go size=3", "mnk",        NULL};

static void hear(void *context, const char *line) {
    (void)context;
    FUZZ_CHECK(*line && strcspn(line, "\r\n") == strlen(line) - 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Host host;
    Command command;
    fuzz_take_call(GAMES, &bytes, &length, &host, &command);
    char *text = fuzz_string(bytes, length);
    Error error = {0};
    Uci *uci = uci_open(&command, (Voice){.send = hear}, &error);
    FUZZ_CHECK(uci);
    char *rest = NULL;
    /* An agent's own settings could lift the budget. */
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (!strstr(line, "time=") && !strstr(line, "nodes=") && !uci_take_line(uci, line))
            break;
    uci_close(uci);
    free(text);
    return 0;
}
