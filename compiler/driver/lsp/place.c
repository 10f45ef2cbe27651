#define _XOPEN_SOURCE 700 /* NOLINT: for realpath */
#include "compiler/driver/lsp/place.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "compiler/driver/bundle.h"
#include "compiler/syntax/character.h"
#include "runtime/base/cache.h"
#include "runtime/base/file.h"
#include "runtime/base/hash.h"

enum { LARGEST_SINGLE_UNIT = 0xFFFF };

static bool ends_line(const Source *source, uint32_t offset) {
    return source->text[offset] == '\n' || (source->text[offset] == '\r' && source->text[offset + 1] != '\n');
}

/* Steps over a character, and returns its UTF-16 units. */
static int step(const Source *source, uint32_t *offset) {
    const Character character = character_at((Span){source, *offset, (uint32_t)source->length});
    *offset += character.length;
    return character.code > LARGEST_SINGLE_UNIT ? 2 : 1;
}

bool place_read(const Source *source, const json_t *position, uint32_t *offset) {
    json_int_t line = 0;
    json_int_t units = 0;
    if (json_unpack((json_t *)position, "{s:I, s:I}", "line", &line, "character", &units) != 0 || line < 0 ||
        units < 0)
        return false;
    for (*offset = 0; line && *offset < source->length; ++*offset)
        line -= ends_line(source, *offset);
    while (units > 0 && *offset < source->length && source->text[*offset] != '\n' &&
           source->text[*offset] != '\r')
        units -= step(source, offset);
    return true;
}

static json_t *position_of(const Source *source, uint32_t offset) {
    json_int_t line = 0;
    uint32_t start = 0;
    for (uint32_t i = 0; i < offset; i++) {
        if (ends_line(source, i)) {
            line++;
            start = i + 1;
        }
    }
    json_int_t units = 0;
    while (start < offset)
        units += step(source, &start);
    return json_pack("{s:I, s:I}", "line", line, "character", units);
}

json_t *place_range(Span span) {
    return json_pack("{s:o, s:o}", "start", position_of(span.source, span.start), "end",
                     position_of(span.source, span.end));
}

bool place_read_uri(const char *uri, Text *path) {
    if (strncasecmp(uri, "file:", strlen("file:")) != 0)
        return false;
    const char *rest = uri + strlen("file:");
    if (strncmp(rest, "//", 2) == 0)
        rest += 2 + strcspn(rest + 2, "/");
    if (*rest != '/')
        return false;
    for (; *rest; rest++) {
        const bool is_escape =
            *rest == '%' && isxdigit((unsigned char)rest[1]) && isxdigit((unsigned char)rest[2]);
        text_add_char(path,
                      is_escape ? (char)strtol((const char[]){rest[1], rest[2], '\0'}, NULL, 16) : *rest);
        rest += is_escape ? 2 : 0;
    }
    return true;
}

static json_t *uri_of_path(const char *path) {
    char *whole = realpath(path, NULL);
    Text uri = {0};
    text_add(&uri, "file://");
    for (const char *next = whole ? whole : path; *next; next++)
        text_format(&uri, isalnum((unsigned char)*next) || strchr("/-._~", *next) ? "%c" : "%%%02X",
                    (unsigned char)*next);
    json_t *json = uri.failed ? NULL : json_string(uri.bytes);
    text_free(&uri);
    free(whole);
    return json;
}

/* Each edition of the bundle has a folder of its own, so that a file's neighbours are never stale. */
static uint64_t bundle_hash(void) {
    uint64_t hash = 0;
    for (const BundledFile *file = bundled_files; file->path; file++)
        hash = hash_bytes_wide(file->text, file->length, hash).low;
    return hash;
}

static bool has_copy(const char *path, const BundledFile *file) {
    Text copy = {0};
    Error ignored;
    const bool is_same = file_read(path, file->length, &copy, &ignored) && copy.length == file->length &&
                         memcmp(text_string(&copy), file->text, file->length) == 0;
    text_free(&copy);
    return is_same;
}

/* The copy is read-only, since a change to it would change no game. */
static bool copy_out(const BundledFile *file, uint64_t hash, Text *path) {
    const char *name = strrchr(file->path, '/');
    Text folder = {0};
    text_format(&folder, "sources/%016" PRIx64 "/%.*s", hash, (int)(name - file->path), file->path);
    const bool has_folder = !folder.failed && cache_folder(&(Shelf){.name = folder.bytes}, path);
    text_free(&folder);
    text_add(path, name);
    Error ignored;
    return has_folder && !path->failed &&
           (has_copy(path->bytes, file) || (file_write(path->bytes, file->text, file->length, &ignored) &&
                                            chmod(path->bytes, S_IRUSR) == 0));
}

json_t *place_uri(const Source *source) {
    if (!source->find_bundled)
        return uri_of_path(source->path);
    const uint64_t hash = bundle_hash();
    const size_t folder_length = (size_t)(strrchr(source->path, '/') + 1 - source->path);
    json_t *uri = NULL;
    for (const BundledFile *file = bundled_files; file->path; file++) {
        Text path = {0};
        const bool is_neighbour = strncmp(file->path, source->path, folder_length) == 0;
        if (is_neighbour && copy_out(file, hash, &path) && strcmp(file->path, source->path) == 0)
            uri = uri_of_path(path.bytes);
        text_free(&path);
    }
    return uri;
}
