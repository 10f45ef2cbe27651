#include "compiler/syntax/character.h"

enum { REPLACEMENT = 0xFFFD, LONGEST_EXCERPT = 60 };

typedef struct {
    uint32_t first, last;
} CodeRange;

static const CodeRange controls[] = {
    {0, 0x1F}, {0x7F, 0x9F}, {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}};
static const CodeRange without_width[] = {{0xAD, 0xAD},     {0x300, 0x36F},   {0x200B, 0x200D},
                                          {0x2060, 0x2060}, {0x20D0, 0x20FF}, {0xFE00, 0xFE0F},
                                          {0xFEFF, 0xFEFF}};
static const CodeRange doubly_wide[] = {{0x1100, 0x115F},  {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3},
                                        {0xF900, 0xFAFF},  {0xFF00, 0xFF60}, {0x1F300, 0x1FAFF},
                                        {0x20000, 0x3FFFD}};

static bool is_among(uint32_t code, const CodeRange *ranges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    }
    return false;
}

#define IS_AMONG(code, ranges) is_among(code, ranges, sizeof(ranges) / sizeof *(ranges))

Character character_at(Span span) {
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const Character invalid = {.code = REPLACEMENT, .length = 1};
    const unsigned char *bytes = (const unsigned char *)span_bytes(span);
    if (bytes[0] < 0x80)
        return (Character){bytes[0], 1, true};
    const uint32_t length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > span_length(span))
        return invalid;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (uint32_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < least_of_length[length] || code > 0x10FFFF || is_surrogate)
        return invalid;
    return (Character){code, length, true};
}

bool character_is_control(uint32_t code) {
    return IS_AMONG(code, controls);
}

uint32_t character_width(uint32_t code) {
    if (IS_AMONG(code, without_width))
        return 0;
    return IS_AMONG(code, doubly_wide) ? 2 : 1;
}

static uint32_t width_at_column(uint32_t code, uint32_t column) {
    return code == '\t' ? TAB_WIDTH - column % TAB_WIDTH : character_width(code);
}

uint32_t span_width(Span span) {
    uint32_t column = 0;
    while (span.start < span.end) {
        const Character character = character_at(span);
        column += width_at_column(character.code, column);
        span.start += character.length;
    }
    return column;
}

void span_write_visible(Span span, Text *text) {
    uint32_t column = 0;
    while (span.start < span.end) {
        const Character character = character_at(span);
        const uint32_t width = width_at_column(character.code, column);
        if (character.code == '\t')
            text_format(text, "%*s", (int)width, "");
        else if (!character.is_valid || character_is_control(character.code))
            text_add(text, "\xEF\xBF\xBD");
        else
            text_add_bytes(text, span_bytes(span), character.length);
        column += width;
        span.start += character.length;
    }
}

const char *span_excerpt(Arena *arena, Span span) {
    Span rest = span;
    for (int i = 0; i < LONGEST_EXCERPT && rest.start < rest.end; i++) {
        const Character character = character_at(rest);
        if (character.code == '\n' || character.code == '\r')
            break;
        rest.start += character.length;
    }
    return arena_format(arena, "%.*s%s", (int)(rest.start - span.start), span_bytes(span),
                        rest.start < rest.end ? "..." : "");
}
