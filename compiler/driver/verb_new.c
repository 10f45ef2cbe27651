#define _XOPEN_SOURCE 700 /* NOLINT: for realpath */
#include <ctype.h>
#include <stdlib.h>

#include "compiler/driver/bundle.h"
#include "compiler/driver/compile.h"
#include "compiler/driver/quoting.h"
#include "compiler/driver/report.h"
#include "compiler/driver/starter.h"
#include "compiler/syntax/character.h"
#include "runtime/base/file.h"

/* The file that is being made. */
typedef struct {
    Text path, argument; /* the second is quoted for a shell where it needs to be */
    Text title;          /* as a string of the language */
    Text source;
} Newcomer;

static bool is_plain_text(const char *name) {
    const Source source = {.text = name, .length = strlen(name)};
    for (Span rest = {&source, 0, (uint32_t)source.length}; rest.start < rest.end;) {
        const Character character = character_at(rest);
        if (!character.is_valid || character_is_control(character.code))
            return false;
        rest.start += character.length;
    }
    return true;
}

/* `games/my_game` is the file games/my_game.abg, with the title "My game". */
static bool name_newcomer(const char *name, Newcomer *newcomer, Error *error) {
    size_t length = strlen(name);
    if (length >= strlen(SOURCE_ENDING) && strcmp(name + length - strlen(SOURCE_ENDING), SOURCE_ENDING) == 0)
        length -= strlen(SOURCE_ENDING);
    const char *slash = strrchr(name, '/');
    const char *base = slash ? slash + 1 : name;
    if (base == name + length || *base == '.' || !is_plain_text(name))
        return error_set(error, ERROR_USAGE, "`%.80s` cannot name a game; try a name such as `my_game`",
                         name);
    text_format(&newcomer->path, "%.*s" SOURCE_ENDING, (int)length, name);
    quote_as_argument(text_string(&newcomer->path), &newcomer->argument);
    Text *title = &newcomer->title;
    quote_as_string(base, (size_t)(name + length - base), title);
    if (newcomer->path.failed || newcomer->argument.failed || title->failed)
        return error_out_of_memory(error);
    title->bytes[1] = (char)toupper((unsigned char)title->bytes[1]);
    for (char *underscore = title->bytes; (underscore = strchr(underscore, '_'));)
        *underscore = ' ';
    return true;
}

static void write_advice(const char *margin, const char *argument, Text *text) {
    static const Setting steps[] = {
        {"check --watch", "find mistakes each time that you save"},
        {"test", "run the game's tests"},
        {"serve", "play it in a browser"},
        {"play", "or in the terminal"},
        {"stats", "learn whether it is fair"},
        {"solve", "prove who wins, on a small board"},
    };
    const int width = (int)strlen(steps[0].name);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        text_format(text, "%sabg %s %s%*s  # %s\n", margin, steps[i].name, argument,
                    width - (int)strlen(steps[i].name), "", steps[i].value);
}

static void write_heading(Newcomer *newcomer) {
    text_add(&newcomer->source, "# Change the rules below, and try:\n");
    write_advice("#     ", text_string(&newcomer->argument), &newcomer->source);
}

/* Returns whether the original's text would be the same game at the new path, with its files beside it. */
static bool can_be_copied(const Module *original, const Program *program, const char *path) {
    if (original->holds_mappings)
        return false;
    Compilation *compilation = compile(
        &(CompileRequest){.path = path, .text = original->tree->span.source->text, .is_only_checked = true});
    Error ignored;
    Program *copy = compilation ? compilation_take_program(compilation, &ignored) : NULL;
    const bool is_same = copy && copy->edition == program->edition;
    program_free(copy);
    compilation_free(compilation);
    return is_same;
}

static void write_copy(const Module *original, Newcomer *newcomer) {
    const Span title = original->game->value->span;
    const Source *source = title.source;
    const uint32_t start = span_line((Span){.source = source}).start; /* after a byte-order mark */
    Text *text = &newcomer->source;
    text_add(text, "\n");
    for (uint32_t i = start; i < source->length; i++) {
        if (i == title.start)
            text_add(text, text_string(&newcomer->title));
        const bool is_title = i >= title.start && i < title.end;
        if (source->text[i] == '\r' && source->text[i + 1] != '\n')
            text_add_char(text, '\n');
        else if (!is_title && source->text[i] != '\r')
            text_add_char(text, source->text[i]);
    }
}

static void write_variant(const Module *original, const char *name, Newcomer *newcomer) {
    Text *text = &newcomer->source;
    char *path = original->tree->span.source->find_bundled ? NULL : realpath(name, NULL);
    text_format(text, "game %s extends ", text_string(&newcomer->title));
    if (path)
        quote_as_string(path, strlen(path), text);
    else
        text_add(text, name);
    free(path);
    text_add(text,
             "\n\n# This game has all the rules of that one. A declaration here replaces the one of the same "
             "name,\n# and `without NAME` drops one.\n");
}

/* A game that needs files of its own cannot be copied alone, so it is extended instead. */
static bool write_from(Command *command, const char *name, Newcomer *newcomer, Error *error) {
    Compilation *compilation = compile(&(CompileRequest){.path = name, .is_only_checked = true});
    if (!compilation)
        return error_out_of_memory(error);
    Program *program = compilation_take_program(compilation, error);
    const Module *original = compilation_module(compilation);
    const bool is_sound = program != NULL;
    if (!is_sound)
        report_diagnostics(command, compilation_diagnostics(compilation), false);
    else if (can_be_copied(original, program, text_string(&newcomer->path)))
        write_copy(original, newcomer);
    else
        write_variant(original, name, newcomer);
    program_free(program);
    compilation_free(compilation);
    return is_sound;
}

static bool create(Command *command, Newcomer *newcomer, Error *error) {
    const char *original = option_text(&command->options, OPTION_ORIGINAL);
    write_heading(newcomer);
    if (!original)
        text_format(&newcomer->source, "game %s\n%s", text_string(&newcomer->title), starter_rules);
    else if (!write_from(command, original, newcomer, error))
        return false;
    if (newcomer->source.failed)
        return error_out_of_memory(error);
    if (!file_create(newcomer->path.bytes, newcomer->source.bytes, newcomer->source.length, error))
        return false;
    text_format(&command->text, "Wrote %s. Edit it, and try:\n", newcomer->path.bytes);
    write_advice("    ", newcomer->argument.bytes, &command->text);
    command_put(command, "file", json_of_text(&newcomer->path));
    return true;
}

static bool run(Command *command, Error *error) {
    Newcomer newcomer = {0};
    const bool is_done =
        name_newcomer(command->operands[0], &newcomer, error) && create(command, &newcomer, error);
    text_free(&newcomer.path);
    text_free(&newcomer.argument);
    text_free(&newcomer.title);
    text_free(&newcomer.source);
    return is_done;
}

const Verb verb_new = {
    .name = "new",
    .summary = "write NAME.abg, a game with comments to start from",
    .operands = "NAME",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTION_LIST(OPTION_ORIGINAL),
    .run = run,
};
