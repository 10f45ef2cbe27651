#define _DEFAULT_SOURCE /* NOLINT: for realpath() */
#include "compiler/driver/draft.h"

#include <stdlib.h>
#include <unistd.h>

#include "compiler/driver/quoting.h"
#include "runtime/base/file.h"
#include "runtime/game/value.h"

enum { LINE_WIDTH = 90 };

static void write_string(const char *string, Text *text) {
    quote_as_string(string, strlen(string), text);
}

/* Adds what parts two members of a list, which goes on in a new line once this one is full. */
static void write_separator(Text *text) {
    const char *line = strrchr(text_string(text), '\n');
    text_add(text, line && strlen(line) > LINE_WIDTH ? ",\n    " : ", ");
}

static void write_sets(const Family *family, int side, Text *text) {
    text_format(text, "const %s_sets = [\n    ", side ? "second" : "first");
    for (uint32_t i = 0; i < family->counts[side]; i++) {
        const char *before = "{";
        if (i)
            write_separator(text);
        SET_FOR_EACH (cell, family_set(family, side, i), family->words) {
            text_format(text, "%sc%d", before, cell + 1);
            before = ", ";
        }
        text_add_char(text, '}');
    }
    text_add(text, "\n]\n");
}

void draft_image(const Program *program, const Family *family, Text *text) {
    Text title = {0};
    text_format(&title, "The image of %s", program->title);
    text_add(text, "# A positional game: take turns to claim a cell. Holding the whole of one of your sets "
                   "wins.\ngame ");
    write_string(text_string(&title), text);
    text->failed |= title.failed;
    text_free(&title);
    text_add(text, "\nimport graphs\n\nboard graph(\n    c1");
    for (size_t cell = 2; cell <= family->cells.count; cell++) {
        write_separator(text);
        text_format(text, "c%zu", cell);
    }
    text_add(text, "\n)\nsides x, o\npiece mark \"X/O\"\n\n");
    for (int side = 0; side < SIDE_COUNT; side++)
        write_sets(family, side, text);
    text_add(text, "const my_sets = by_side(first_sets, second_sets)\n\n"
                   "move take(p in empty) { put my.mark on p }\n\n"
                   "target win when holds_one_of(my.mark, my_sets)\n"
                   "target draw when not empty\n\n"
                   "positional my_sets\n");
}

static bool is_plain_name(const char *name) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    while (*name && (*name & 0x80 || strchr(letters, *name)))
        name++;
    return !*name;
}

/* A graph's point whose name is no name of the language is written by its place. */
static void write_point(const Board *board, Point point, Text *text) {
    if (board->naming == NAMING_LISTED &&
        (!is_plain_name(board->names[point]) || *board->names[point] <= '9')) {
        text_format(text, "[p in points: p][%d]", point + 1);
    } else if (board->naming == NAMING_LISTED) {
        text_add(text, board->names[point]);
    } else if (board->naming == NAMING_LETTERS && strncmp(board->letters, "abc", strlen("abc")) == 0) {
        board_write_point(board, point, text);
    } else {
        for (uint32_t axis = 0; axis < board->dimensions; axis++)
            text_format(text, "%s%d", axis ? ", " : "point(", board_coordinate(board, point, axis));
        text_add_char(text, ')');
    }
}

static bool write_move(const Program *program, Move move, Text *text, Error *error) {
    const Rule *rule = &program->rules[move_rule(move)];
    if (rule->kind != NO_INDEX)
        return error_set(error, ERROR_INPUT,
                         "the moves of %s are a piece's, which a `move` clause cannot name", program->title);
    text_add(text, rule->name);
    for (uint32_t i = 0; i < rule->parameter_count; i++) {
        const Domain *domain = &rule->parameters[i].domain;
        const int64_t value = move_argument(move, &rule->parameters[i]);
        text_add(text, i ? ", " : "(");
        if (domain->type == DOMAIN_POINT && value != NOWHERE)
            write_point(&program->board, (Point)value, text);
        else if (domain->type == DOMAIN_NAMED)
            text_format(text, "%lld", (long long)value + 1);
        else
            value_write(program, domain, value, text);
    }
    text_add(text, rule->parameter_count ? ")" : "");
    return true;
}

static const char *base_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* A bundled game goes by its name, and a file by its whole path unless it lies beside the mapping. */
static void write_module(const char *game, const char *path, Text *text) {
    char *whole = realpath(game, NULL);
    Text beside = {0};
    if (path)
        text_format(&beside, "%.*s%s", (int)(base_of(path) - path), path, base_of(game));
    if (whole)
        write_string(file_is_same(text_string(&beside), game) ? base_of(game) : whole, text);
    else
        text_add(text, game);
    text_free(&beside);
    free(whole);
}

static void write_setting(const char *word, const Setting *setting, Text *text) {
    text_format(text, "%s %s = ", word, setting->name);
    if (*setting->value && is_plain_name(setting->value + (*setting->value == '-')))
        text_add(text, setting->value);
    else
        write_string(setting->value, text);
    text_add_char(text, '\n');
}

bool draft_mapping(const Command *command, const Family *family, const Rival *rival, const char *image_path,
                   const char *path, Text *text, Error *error) {
    const Program *program = command->program;
    const char *name = rival ? text_string(&rival->name) : "";
    text_format(text, "# %s is %s, move for move.\n", program->title,
                rival ? rival->program->title : "a positional game");
    for (size_t i = 0; i < command->options.setting_count; i++)
        write_setting("param", &command->options.settings[i], text);
    text_format(text, "%smapping as_%s from ", command->options.setting_count ? "\n" : "",
                *name && is_plain_name(name) ? name : "image");
    write_module(command->path, path, text);
    text_add(text, " to ");
    if (rival)
        write_module(name, path, text);
    else
        write_string(base_of(image_path), text);
    text_add(text, " {\n");
    for (size_t i = 0; rival && i < rival->setting_count; i++)
        write_setting("    with", &rival->program->settings[i], text);
    for (size_t cell = 0; cell < family->cells.count; cell++) {
        text_add(text, "    move ");
        if (!write_move(program, family->cells.moves[cell], text, error))
            return false;
        text_add(text, " as ");
        if (!rival)
            text_format(text, "take(c%zu)", cell + 1);
        else if (!write_move(rival->program, rival->family.cells.moves[rival->bijection.cells[cell]], text,
                             error))
            return false;
        text_add_char(text, '\n');
    }
    text_add(text, "}\n");
    return !text->failed || error_out_of_memory(error);
}
