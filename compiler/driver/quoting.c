#include "compiler/driver/quoting.h"

#include <ctype.h>
#include <string.h>

void quote_as_string(const char *bytes, size_t length, Text *text) {
    text_add_char(text, '"');
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '"' || bytes[i] == '\\')
            text_add_char(text, '\\');
        text_add_char(text, bytes[i]);
    }
    text_add_char(text, '"');
}

static bool needs_quotes(const char *path) {
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        if (*byte <= 0x7f && !isalnum(*byte) && !strchr("._-/+", *byte))
            return true;
    return false;
}

void quote_as_argument(const char *path, Text *text) {
    const char *quote = needs_quotes(path) ? "'" : "";
    text_format(text, "%s%s", quote, *path == '-' ? "./" : "");
    for (; *path; path++) {
        if (*path == '\'')
            text_add(text, "'\\''");
        else
            text_add_char(text, *path);
    }
    text_add(text, quote);
}
