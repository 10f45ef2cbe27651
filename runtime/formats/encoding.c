#include "runtime/formats/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "runtime/base/file.h"

long encoding_convert(const char *encoding, const char *bytes, size_t length, Text *text) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return -1;
    long strays = 0;
    char *input = (char *)bytes;
    while (length > 0) {
        char buffer[4096];
        char *output = buffer;
        size_t room = sizeof buffer;
        const bool is_stray = iconv(converter, &input, &length, &output, &room) == SIZE_MAX && errno != E2BIG;
        text_add_bytes(text, buffer, sizeof buffer - room);
        if (is_stray) {
            text_add(text, "\xef\xbf\xbd");
            input++;
            length--;
            strays++;
        }
    }
    iconv_close(converter);
    return strays;
}

static bool starts_with(const char *bytes, size_t length, const char *mark) {
    return length >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

static void convert_file(const char *bytes, size_t length, const char *declared, Text *text) {
    if (starts_with(bytes, length, "\xff\xfe") || starts_with(bytes, length, "\xfe\xff"))
        declared = "UTF-16";
    else if (starts_with(bytes, length, "\xef\xbb\xbf"))
        declared = "UTF-8";
    if (declared && encoding_convert(declared, bytes, length, text) >= 0)
        return;
    if (encoding_convert("UTF-8", bytes, length, text) == 0)
        return;
    text_cut(text, 0);
    /* A statically linked program may have no converters at all. */
    if (encoding_convert("WINDOWS-1252", bytes, length, text) < 0)
        text_add_bytes(text, bytes, length);
}

/* Appends the plain form of what the bytes start with, and returns how many of them that stands for. */
static size_t add_plainly(const char *bytes, size_t length, Text *text) {
    static const struct {
        const char *found, *plain;
    } FORMS[] = {
        {"\r\n", "\n"},       {"\r", "\n"}, {"\x1a", " "}, /* DOS's end of file */
        {"\xc2\xa0", " "},                                 /* a no-break space, from a web page */
        {"\xef\xbb\xbf", ""}, /* a byte-order mark; joined files have one at each seam */
    };
    for (size_t index = 0; index < sizeof FORMS / sizeof FORMS[0]; index++) {
        if (*bytes == *FORMS[index].found && starts_with(bytes, length, FORMS[index].found)) {
            text_add(text, FORMS[index].plain);
            return strlen(FORMS[index].found);
        }
    }
    text_add_bytes(text, *bytes ? bytes : " ", 1);
    return 1;
}

void encoding_decode(const char *bytes, size_t length, const char *declared, Text *text) {
    Text converted = {0};
    convert_file(bytes, length, declared, &converted);
    for (size_t index = 0; index < converted.length;)
        index += add_plainly(converted.bytes + index, converted.length - index, text);
    text->failed |= converted.failed;
    text_free(&converted);
}

bool encoding_read_file(const char *path, Text *text, Error *error) {
    Text bytes = {0};
    const bool is_read = file_read(path, LONGEST_TEXT_FILE, &bytes, error);
    if (is_read)
        encoding_decode(text_string(&bytes), bytes.length, NULL, text);
    text_free(&bytes);
    return is_read && (!text->failed || error_out_of_memory(error));
}

/* Returns the character that `*next` points to, and steps over it. */
static uint32_t take_character(const char **next) {
    const unsigned char lead = (unsigned char)*(*next)++;
    if (lead < 0xc0)
        return lead;
    uint32_t character = lead & (lead < 0xe0 ? 0x1f : lead < 0xf0 ? 0x0f : 0x07);
    while ((**next & 0xc0) == 0x80)
        character = character << 6 | (*(*next)++ & 0x3f);
    return character;
}

/* wcwidth() would make a picture depend on the locale. */
static size_t character_width(uint32_t character) {
    static const struct {
        uint32_t first, last, width;
    } RANGES[] = {
        {0x0300, 0x036f, 0}, {0xfe00, 0xfe0f, 0},   /* accents and selectors */
        {0x26aa, 0x26ab, 2}, {0x1f300, 0x1f9ff, 2}, /* emoji */
        {0x2e80, 0xa4cf, 2}, {0xac00, 0xd7a3, 2},   /* the scripts of East Asia */
        {0xf900, 0xfaff, 2}, {0xff01, 0xff60, 2},   {0x20000, 0x3fffd, 2},
    };
    for (size_t index = 0; index < sizeof RANGES / sizeof RANGES[0]; index++)
        if (character >= RANGES[index].first && character <= RANGES[index].last)
            return RANGES[index].width;
    return 1;
}

size_t encoding_width(const char *string) {
    size_t width = 0;
    while (*string)
        width += character_width(take_character(&string));
    return width;
}

void encoding_add_printable(Text *text, const char *string, size_t length) {
    for (const char *next = string; *next;) {
        const char *start = next;
        const uint32_t character = take_character(&next);
        if ((size_t)(next - string) > length)
            return;
        if (character < ' ' || (character >= 0x7f && character <= 0xa0))
            text_add_char(text, ' ');
        else
            text_add_bytes(text, start, (size_t)(next - start));
    }
}
