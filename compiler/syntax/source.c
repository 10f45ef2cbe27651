#include "compiler/syntax/source.h"

#include <string.h>

#include "compiler/syntax/character.h"

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

uint32_t span_line_number(Span span) {
    const char *text = span.source->text;
    uint32_t number = 1;
    for (uint32_t i = 0; i < span.start; i++)
        number += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    return number;
}

Span span_line(Span span) {
    static const char mark[] = "\xEF\xBB\xBF";
    const char *text = span.source->text;
    Span line = {span.source, span.start, span.start};
    while (line.start > 0 && !is_line_end(text[line.start - 1]))
        line.start--;
    while (line.end < span.source->length && !is_line_end(text[line.end]))
        line.end++;
    if (line.start == 0 && strncmp(text, mark, sizeof mark - 1) == 0)
        line.start = sizeof mark - 1;
    return line;
}

uint32_t span_column(Span span) {
    Span before = {span.source, span_line(span).start, span.start};
    uint32_t column = 1;
    for (; before.start < before.end; column++)
        before.start += character_at(before).length;
    return column;
}
