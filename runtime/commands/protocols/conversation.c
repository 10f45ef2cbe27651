#include "runtime/commands/protocols/conversation.h"

#include <stdio.h>

#include "runtime/commands/output.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { LONGEST_LINE = 1 << 20 };

static void send_lines(void *context, const char *lines) {
    (void)context;
    fputs(lines, stdout);
    fflush(stdout);
}

bool conversation_begin(const Command *command, Voice *voice, Error *error) {
    *voice = (Voice){.send = send_lines};
    return !option_is_given(&command->options, OPTION_JSON) ||
           error_set(error, ERROR_USAGE, "`%s` speaks its own protocol, so it does not take --json",
                     command->verb->name);
}

/* Returns false if the input ended instead of the line. */
static bool read_line(const char *ends, Text *line) {
    text_cut(line, 0);
    int byte = 0;
    while (line->length <= LONGEST_LINE && (byte = getchar()) != EOF && !(byte && strchr(ends, byte))) {
        if (byte)
            text_add_char(line, (char)byte);
        if (line->length == strlen(BYTE_ORDER_MARK) && strcmp(line->bytes, BYTE_ORDER_MARK) == 0)
            text_cut(line, 0);
    }
    return byte != EOF;
}

bool conversation_hold(const char *ends, bool (*take)(void *engine, char *line), void *engine, Error *error) {
    Text line = {0};
    bool is_sound = true;
    for (bool goes_on = true; goes_on && is_sound && !output_has_failed();) {
        goes_on = read_line(ends, &line);
        if (line.failed)
            is_sound = error_out_of_memory(error);
        else if (line.length > LONGEST_LINE)
            is_sound =
                error_set(error, ERROR_INPUT, "a line of the input is longer than %d bytes", LONGEST_LINE);
        else if (line.length)
            goes_on &= take(engine, line.bytes);
    }
    text_free(&line);
    return is_sound;
}
