#include "runtime/commands/play/prompt.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/commands/play/editor.h"
#include "runtime/formats/encoding.h"

enum { LONGEST_LINE = 1 << 20, PATIENCE = 200 /* milliseconds between looks at Ctrl-C */ };

struct Prompt {
    FILE *output;
    bool is_interactive;
    Editor *editor;
    const char *lack;
};

Prompt *prompt_new(FILE *output, Vocabulary *vocabulary, void *context) {
    Prompt *prompt = malloc(sizeof *prompt);
    if (!prompt)
        return NULL;
    *prompt = (Prompt){.output = output, .is_interactive = isatty(STDIN_FILENO)};
    if (prompt->is_interactive && isatty(fileno(output)))
        prompt->editor = editor_open(output, vocabulary, context, &prompt->lack);
    return prompt;
}

void prompt_free(Prompt *prompt) {
    if (prompt)
        editor_close(prompt->editor);
    free(prompt);
}

bool prompt_is_interactive(const Prompt *prompt) {
    return prompt->is_interactive;
}

const char *prompt_lack(const Prompt *prompt) {
    return prompt->lack;
}

/* A byte at a time, after a poll(), since a plain read would go on waiting through Ctrl-C. */
static bool read_plainly(const volatile sig_atomic_t *interrupted, Text *bytes) {
    while (!*interrupted) {
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        const int ready = poll(&input, 1, PATIENCE);
        if (ready == 0 || (ready < 0 && errno == EINTR))
            continue;
        char byte = '\0';
        if (ready < 0 || read(STDIN_FILENO, &byte, 1) != 1)
            return bytes->length > 0;
        if (byte == '\n' || byte == '\r')
            return true;
        if (bytes->length < LONGEST_LINE)
            text_add_char(bytes, byte);
    }
    return false;
}

static void trim(Text *line) {
    size_t end = line->length;
    size_t start = 0;
    while (end && isspace((unsigned char)line->bytes[end - 1]))
        end--;
    while (start < end && isspace((unsigned char)line->bytes[start]))
        start++;
    if (start)
        memmove(line->bytes, line->bytes + start, end - start);
    text_cut(line, end - start);
}

bool prompt_read(Prompt *prompt, const char *label, const volatile sig_atomic_t *interrupted, Text *line) {
    if (prompt->is_interactive && !prompt->editor)
        fputs(label, prompt->output);
    fflush(prompt->output);
    Text bytes = {0};
    const bool is_read = prompt->editor ? editor_read(prompt->editor, label, interrupted, &bytes)
                                        : read_plainly(interrupted, &bytes);
    if (!is_read && prompt->is_interactive)
        fputc('\n', prompt->output);
    text_cut(line, 0);
    encoding_decode(text_string(&bytes), bytes.length, NULL, line);
    trim(line);
    text_free(&bytes);
    return is_read && !*interrupted;
}
