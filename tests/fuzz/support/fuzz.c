#include "tests/fuzz/support/fuzz.h"

#include <limits.h>
#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "compiler/driver/compile.h"
#include "runtime/commands/command.h"
#include "runtime/engine/engine.h"

enum { MOST_GAMES = 32, MOST_SETTINGS = 4, MOST_ARGUMENTS = 32 };

/* The standard streams are closed to the code under test, but the sanitizers' is not. */
void fuzz_fail(const char *condition, const char *file, int line) {
    Error report;
    error_set(&report, ERROR_SYSTEM, "%s:%d: it is not so that %s", file, line, condition);
    __sanitizer_report_error_summary(report.message);
    abort();
}

void fuzz_check_refusal(const Error *error) {
    FUZZ_CHECK(error->kind != ERROR_NONE && error->message[0]);
    if (error->kind == ERROR_SYSTEM)
        fuzz_fail("the input is at fault", error->message, 0);
}

char *fuzz_string(const uint8_t *bytes, size_t length) {
    char *string = strndup(length ? (const char *)bytes : "", length);
    FUZZ_CHECK(string);
    return string;
}

const char *fuzz_file(const char *name, const void *bytes, size_t length) {
    static char folder[PATH_MAX / 2];
    static char path[PATH_MAX];
    if (!*folder) {
        snprintf(folder, sizeof folder, "%s/abg-fuzz-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
        FUZZ_CHECK(mkdtemp(folder));
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    unlink(path); /* some file systems flush a file that is cut and written again */
    FILE *file = fopen(path, "wb");
    FUZZ_CHECK(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
    return path;
}

static const Game *open_example(const char *name) {
    char *words = fuzz_string((const uint8_t *)name, strlen(name));
    char *rest;
    Setting settings[MOST_SETTINGS];
    CompileRequest request = {
        .path = strtok_r(words, " ", &rest), .settings = settings, .has_symmetries = true};
    for (char *param; request.setting_count < MOST_SETTINGS && (param = strtok_r(NULL, "=", &rest));)
        settings[request.setting_count++] = (Setting){param, strtok_r(NULL, " ", &rest)};
    Error error = {0};
    Compilation *compilation = compile(&request);
    FUZZ_CHECK(compilation);
    const Program *program = compilation_take_program(compilation, &error);
    const Game *game = program ? engine_open(program, ENGINE_INTERPRETER, NULL, &error) : NULL;
    if (!game)
        fuzz_fail("the example opens", error.message, 0);
    compilation_free(compilation);
    free(words);
    return game;
}

const Game *fuzz_game(const char *name) {
    static const char *names[MOST_GAMES];
    static const Game *games[MOST_GAMES];
    size_t index = 0;
    while (index < MOST_GAMES && names[index] && strcmp(names[index], name) != 0)
        index++;
    FUZZ_CHECK(index < MOST_GAMES);
    if (!names[index]) {
        names[index] = fuzz_string((const uint8_t *)name, strlen(name));
        games[index] = open_example(name);
    }
    return games[index];
}

const Game *fuzz_take_game(const char *const *names, const uint8_t **bytes, size_t *length) {
    size_t count = 1;
    while (names[count])
        count++;
    if (!*length)
        return fuzz_game(names[0]);
    --*length;
    return fuzz_game(names[(uint8_t)(*(*bytes)++ - '0') % count]);
}

/* A new referee decodes the rules afresh, which would take most of a run. */
static Referee *referee_of(const Game *game) {
    static Referee *referees[MOST_GAMES];
    size_t index = 0;
    while (index < MOST_GAMES && referees[index] && referees[index]->game != game)
        index++;
    FUZZ_CHECK(index < MOST_GAMES);
    if (!referees[index])
        referees[index] = referee_new(game, 0);
    FUZZ_CHECK(referees[index]);
    return referees[index];
}

Line *fuzz_line(const Game *game) {
    Error error = {0};
    Referee *referee = referee_of(game);
    if (referee_has_fault(referee))
        referee_take_fault(referee, &error);
    Line *line = line_new(referee, &error);
    FUZZ_CHECK(line);
    return line;
}

void fuzz_command(const Program *program, const char *const *arguments) {
    static const char *const limits[] = {"--nodes", "300",      "--engine", "interp", "--threads",
                                         "1",       "--memory", "64",       "--time", "2"};
    const char *all[MOST_ARGUMENTS] = {"abg"};
    int count = 1;
    bool has_nodes = false;
    for (; *arguments; arguments++) {
        has_nodes |= strcmp(*arguments, "--nodes") == 0;
        all[count++] = *arguments;
    }
    for (size_t i = has_nodes ? 2 : 0; i < sizeof limits / sizeof *limits; i++)
        all[count++] = limits[i];
    command_main(&(Host){.name = "abg", .program = program}, count, (char **)all);
}
