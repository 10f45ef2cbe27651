#include <stdlib.h>

#include "compiler/driver/bundle.h"
#include "runtime/commands/command.h"

enum { NAME_COLUMN = 24 };

/* Finds the title without parsing, so that listing stays instant. A file without one is no game. */
static bool find_title(const BundledFile *file, Text *title) {
    static const char opening[] = "game \"";
    const char *end = file->text + file->length;
    for (const char *line = file->text; line < end;) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        line_end = line_end ? line_end : end;
        if ((size_t)(line_end - line) > strlen(opening) && memcmp(line, opening, strlen(opening)) == 0) {
            for (const char *next = line + strlen(opening); next < line_end && *next != '"'; next++)
                text_add_char(title, *next == '\\' && next + 1 < line_end ? *++next : *next);
            return true;
        }
        line = line_end + 1;
    }
    return false;
}

static void list_file(Command *command, const BundledFile *file, json_t *games) {
    Text title = {0};
    Text name = {0};
    size_t length = 0;
    const char *start = bundle_source_name(file, EXAMPLE_FOLDER, &length);
    if (start && find_title(file, &title)) {
        text_add_bytes(&name, start, length);
        text_format(&command->text, "%-*s %s\n", NAME_COLUMN, text_string(&name), text_string(&title));
        command_append(command, games,
                       json_pack("{s:o, s:o, s:s}", "name", json_of_text(&name), "title",
                                 json_of_text(&title), "path", file->path));
    }
    text_free(&title);
    text_free(&name);
}

static int compare_names(const void *left, const void *right) {
    const BundledFile *one = left;
    const BundledFile *other = right;
    return strcmp(strrchr(one->path, '/'), strrchr(other->path, '/'));
}

static bool run(Command *command, Error *error) {
    size_t count = 0;
    while (bundled_files[count].path)
        count++;
    BundledFile *files = calloc(count + 1, sizeof *files);
    if (!files)
        return error_out_of_memory(error);
    memcpy(files, bundled_files, count * sizeof *files);
    qsort(files, count, sizeof *files, compare_names);
    json_t *games = json_array();
    for (size_t i = 0; i < count; i++)
        list_file(command, &files[i], games);
    command_put(command, "games", games);
    free(files);
    return true;
}

const Verb verb_list = {.name = "list", .summary = "name the bundled example games", .run = run};
