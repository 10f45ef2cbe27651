#include "compiler/lower/terrain.h"

#include <stdlib.h>

#include "compiler/lower/expression.h"
#include "runtime/base/file.h"

enum { LONGEST_MAP_FILE = 4 * MAX_SLOTS };

static bool refuse(Lowering *lowering, const Term *source, const char *message) {
    complain(lowering, CODE_BAD_BOARD, source->span, "%s", message);
    return false;
}

static bool starts_with(const char *line, const char *word) {
    return strncmp(line, word, strlen(word)) == 0;
}

/* Splits `text` in place into lines without their trailing blanks, leaving out the empty ones. */
static void split_rows(Lowering *lowering, char *text, Terrain *terrain) {
    char *rest = NULL;
    if (starts_with(text, "\xef\xbb\xbf"))
        text += 3;
    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        size_t length = strlen(line);
        while (length && (line[length - 1] == ' ' || line[length - 1] == '\t'))
            line[--length] = '\0';
        if (length)
            ARENA_APPEND(lowering->arena, terrain->rows, terrain->height, line);
    }
}

/* Takes off a header of `type`, `height` and `width` lines that ends with `map`, and holds the rows to it. */
static bool take_header(Lowering *lowering, const Term *source, Terrain *terrain) {
    if (!terrain->height || !starts_with(terrain->rows[0], "type"))
        return true;
    long height = -1;
    long width = -1;
    const char *line = "";
    while (terrain->height && strcmp(line, "map") != 0) {
        line = *terrain->rows++;
        terrain->height--;
        if (starts_with(line, "height"))
            height = strtol(line + strlen("height"), NULL, 10);
        if (starts_with(line, "width"))
            width = strtol(line + strlen("width"), NULL, 10);
    }
    const long found_width = terrain->height ? (long)strlen(terrain->rows[0]) : 0;
    if (height == (long)terrain->height && width == found_width)
        return true;
    return refuse(
        lowering, source,
        arena_format(lowering->arena,
                     "the map has %ld rows of %ld, which is not what its `height` and `width` lines say",
                     (long)terrain->height, found_width));
}

static const char *path_beside(Lowering *lowering, const Source *file, const char *name) {
    const char *slash = name[0] == '/' ? NULL : strrchr(file->path, '/');
    return arena_format(lowering->arena, "%.*s%s", slash ? (int)(slash + 1 - file->path) : 0, file->path,
                        name);
}

static bool read_rows_from_file(Lowering *lowering, const Term *source, const char *name, Terrain *terrain) {
    const Source *file = source->span.source->is_library ? lowering->span.source : source->span.source;
    const char *bundled = file->find_bundled ? file->find_bundled(path_beside(lowering, file, name)) : NULL;
    if (bundled) {
        split_rows(lowering, arena_string(lowering->arena, bundled, strlen(bundled)), terrain);
        return take_header(lowering, source, terrain);
    }
    /* A bundled game has no folder on the disk, so another map is found beside a variant of it, or from here.
     */
    if (file->find_bundled)
        file = lowering->game_file ? lowering->game_file : lowering->game->span.source;
    Text contents = {0};
    Error error;
    const char *path = file->find_bundled ? name : path_beside(lowering, file, name);
    const bool is_read =
        file_check_regular(path, &error) && file_read(path, LONGEST_MAP_FILE, &contents, &error);
    const bool is_text = strlen(text_string(&contents)) == contents.length;
    char *text = arena_string(lowering->arena, contents.bytes, contents.length);
    text_free(&contents);
    if (!is_read || !is_text)
        return refuse(lowering, source,
                      is_read ? "the map is not plain text: save it as ASCII or UTF-8" : error.message);
    split_rows(lowering, text, terrain);
    return take_header(lowering, source, terrain);
}

static bool check_rows(Lowering *lowering, const Term *source, Terrain *terrain) {
    terrain->width = terrain->height ? (uint32_t)strlen(terrain->rows[0]) : 0;
    if (!terrain->width)
        return refuse(lowering, source, "the map is empty");
    for (uint32_t y = 0; y < terrain->height; y++) {
        const char *row = terrain->rows[y];
        for (const char *next = row; *next; next++)
            if ((unsigned char)*next > '~')
                return refuse(lowering, source,
                              arena_format(lowering->arena,
                                           "row %u of the map has a character that is not ASCII", y + 1));
        if (strlen(row) != terrain->width)
            return refuse(lowering, source,
                          arena_format(lowering->arena,
                                       "row %u of the map has %zu points, but the first has %u", y + 1,
                                       strlen(row), terrain->width));
    }
    return true;
}

bool read_terrain(Lowering *lowering, const Term *source, Terrain *terrain) {
    const Value value = lower_term(lowering, source);
    *terrain = (Terrain){0};
    if (value.tag == VALUE_STRING)
        return read_rows_from_file(lowering, source, value.text, terrain) &&
               check_rows(lowering, source, terrain);
    for (uint32_t i = 0; i < value.list.count; i++)
        ARENA_APPEND(lowering->arena, terrain->rows, terrain->height, value.list.members[i].text);
    return check_rows(lowering, source, terrain);
}
