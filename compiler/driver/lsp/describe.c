#include "compiler/driver/lsp/describe.h"

#include <ctype.h>

enum { LONGEST_HEADING = 400 };

const Explanation explanations[] = {
#define BUILTIN(word, usage, meaning) {TOKEN_NAME, word, usage, meaning},
#define OPENER(place, word, usage, meaning) {TOKEN_##place, word, usage, meaning},
#include "compiler/driver/lsp/words.def"
#undef BUILTIN
#undef OPENER
    {TOKEN_EOF, NULL, NULL, NULL},
};

bool explanation_opens(const Explanation *explanation, const Surroundings *here) {
    if (!here->begins_statement)
        return false;
    const TokenKind heading = here->depth <= 1 ? kind_of(here->heading) : TOKEN_DO;
    for (const Explanation *other = explanations; other->word; other++)
        if (other->place == heading && heading != TOKEN_NAME)
            return explanation->place == heading;
    return explanation->place == TOKEN_DO;
}

static Span trimmed(Span span) {
    while (span.start < span.end && isspace((unsigned char)*span_bytes(span)))
        span.start++;
    while (span.start < span.end && isspace((unsigned char)span.source->text[span.end - 1]))
        span.end--;
    return span;
}

/* Returns the comment that ends a line, from its `#`; it is empty if there is none. */
static Span comment_of(Span line) {
    for (bool is_in_string = false; line.start < line.end; line.start++) {
        const char byte = *span_bytes(line);
        if (byte == '#' && !is_in_string)
            break;
        is_in_string ^= byte == '"';
        line.start += byte == '\\' && line.start + 1 < line.end;
    }
    return line;
}

Span describe_heading(const Node *declaration) {
    Span heading = declaration->span;
    const uint32_t end = comment_of(span_line(heading)).start;
    if (end >= heading.start && end < heading.end)
        heading.end = end;
    if (declaration->body && declaration->body->span.start < heading.end)
        heading.end = declaration->body->span.start;
    if (span_length(heading) > LONGEST_HEADING)
        heading.end = heading.start + LONGEST_HEADING;
    heading = trimmed(heading);
    if (heading.start < heading.end && heading.source->text[heading.end - 1] == '{')
        heading.end--;
    return trimmed(heading);
}

static void add_comment(Span comment, Text *text) {
    while (comment.start < comment.end && *span_bytes(comment) == '#')
        comment.start++;
    comment = trimmed(comment);
    text_add(text, text->length && span_length(comment) ? " " : "");
    text_add_bytes(text, span_bytes(comment), span_length(comment));
}

void describe_comments(const Node *declaration, Text *text) {
    const Source *source = declaration->span.source;
    const Span own = span_line(declaration->span);
    Span top = own;
    while (top.start && strchr("\r\n", source->text[top.start - 1])) {
        const uint32_t end =
            top.start - (top.start > 1 && strncmp(span_bytes(top) - 2, "\r\n", 2) == 0 ? 2 : 1);
        const Span above = span_line((Span){source, end, end});
        if (!span_length(trimmed(above)) || *span_bytes(trimmed(above)) != '#')
            break;
        top = above;
    }
    for (uint32_t start = top.start; start < own.start;) {
        const Span line = span_line((Span){source, start, start});
        add_comment(comment_of(line), text);
        start = line.end + 1;
    }
    add_comment(comment_of(own), text);
}
