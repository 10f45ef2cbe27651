#include "runtime/commands/protocols/talk.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/formats/encoding.h"

#define BLANKS " \t\r\n"

void voice_say_text(const Voice *voice, Text *text) {
    Text line = {0};
    encoding_add_printable(&line, text_string(text), text->length);
    text_add_char(&line, '\n');
    if (!line.failed)
        voice->send(voice->context, line.bytes);
    text_free(&line);
    text_free(text);
}

void voice_say(const Voice *voice, const char *format, ...) {
    char line[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    Text text = {0};
    text_add(&text, line);
    voice_say_text(voice, &text);
}

char *word_take(char **rest) {
    char *word = *rest + strspn(*rest, BLANKS);
    char *end = word + strcspn(word, BLANKS);
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

char *word_split_at(char *rest, const char *word) {
    for (size_t length = 0; *rest; rest += length) {
        rest += strspn(rest, BLANKS);
        length = strcspn(rest, BLANKS);
        if (length == strlen(word) && strncmp(rest, word, length) == 0) {
            *rest = '\0';
            return rest + length;
        }
    }
    return NULL;
}

char *word_trim(char *text) {
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length && strchr(BLANKS, text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

bool word_is_integer(const char *word, int64_t *number) {
    if (!word)
        return false;
    char *end = NULL;
    *number = strtoll(word, &end, 10);
    return end != word && !*end;
}
