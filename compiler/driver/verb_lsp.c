#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "compiler/driver/lsp/server.h"
#include "runtime/commands/output.h"
#include "runtime/commands/protocols/conversation.h"

/* While the editor is silent, the files that its documents use are looked at this often. */
enum { MILLISECONDS_BETWEEN_LOOKS = 1000, CHUNK = 1 << 16 };

static bool awaits_input(int milliseconds) {
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) == 0;
}

static bool serve(Lsp *lsp, Error *error) {
    char bytes[CHUNK];
    while (!lsp_has_exited(lsp) && !output_has_failed()) {
        for (int pause = 0; awaits_input(pause); pause = MILLISECONDS_BETWEEN_LOOKS)
            lsp_publish(lsp);
        const ssize_t length = read(STDIN_FILENO, bytes, sizeof bytes);
        if (length < 0 && errno == EINTR)
            continue;
        if (length <= 0)
            break;
        if (!lsp_take_bytes(lsp, bytes, (size_t)length, error))
            return false;
    }
    return !lsp_has_exited(lsp) || lsp_is_shut_down(lsp) ||
           error_set(error, ERROR_INPUT, "the editor sent `exit` without `shutdown`");
}

static bool run(Command *command, Error *error) {
    Voice voice;
    if (!conversation_begin(command, &voice, error))
        return false;
    Lsp *lsp = lsp_new(voice);
    const bool is_done = lsp ? serve(lsp, error) : error_out_of_memory(error);
    lsp_free(lsp);
    return is_done;
}

const Verb verb_lsp = {
    .name = "lsp",
    .summary = "be a language server for an editor",
    .options = OPTION_LIST(OPTION_STDIO),
    .run = run,
};
