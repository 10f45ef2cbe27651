#include "compiler/driver/open.h"

#include <sys/stat.h>

#include "compiler/driver/report.h"
#include "runtime/base/file.h"
#include "runtime/ir/image.h"

enum { LONGEST_IMAGE = 1 << 30 };

static const char *const PASS_NAMES[PASS_COUNT] = {
#define PASS(id, name) name,
#include "compiler/builder/passes.def"
#undef PASS
};

static bool read_passes(const char *names, Passes *passes, Error *error) {
    while (names && *names) {
        const size_t length = strcspn(names, ",");
        int pass = 0;
        while (pass < PASS_COUNT &&
               (strlen(PASS_NAMES[pass]) != length || strncmp(PASS_NAMES[pass], names, length) != 0))
            pass++;
        if (pass == PASS_COUNT) {
            error_set(error, ERROR_USAGE, "--without: no optimisation is called `%.*s`; they are",
                      (int)length, names);
            for (pass = 0; pass < PASS_COUNT; pass++)
                error_append(error, "%s %s", pass ? "," : "", PASS_NAMES[pass]);
            return false;
        }
        *passes |= (Passes)1 << pass;
        names += length + (names[length] == ',');
    }
    return true;
}

/* A large rule set takes longer to compile than its game, so a call that cannot use it leaves it out. */
static bool may_use_strategy(const Command *command) {
    static const char *const verbs[] = {"goals", "plan", "learn", "compile", "build", "ir", "serve"};
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++)
        if (strcmp(command->verb->name, verbs[i]) == 0)
            return true;
    const char *agents = option_text(&command->options, OPTION_AGENT);
    if (!agents)
        agents = option_text(&command->options, OPTION_AGENTS);
    return agents && strstr(agents, "strategic");
}

bool open_request(const Command *command, CompileRequest *request, Error *error) {
    *request = (CompileRequest){
        .path = command->path,
        .settings = command->options.settings,
        .setting_count = command->options.setting_count,
        .has_strategy = may_use_strategy(command),
        .is_learning = strcmp(command->verb->name, "learn") == 0,
        .omitted = option_is_given(&command->options, OPTION_UNOPTIMISED) ? ALL_PASSES : 0,
    };
    return read_passes(option_text(&command->options, OPTION_WITHOUT), &request->omitted, error);
}

/* With `paths`, which is given the game's files, warnings are reported as well as errors. */
static Program *open_source(Command *command, const char *text, Text *paths, Error *error) {
    CompileRequest request;
    if (!open_request(command, &request, error))
        return NULL;
    request.text = text;
    request.has_symmetries = true;
    Compilation *compilation = compile(&request);
    if (!compilation) {
        error_out_of_memory(error);
        return NULL;
    }
    Program *program = compilation_take_program(compilation, error);
    if (!program || paths)
        report_diagnostics(command, compilation_diagnostics(compilation), paths != NULL);
    if (paths)
        compilation_list_files(compilation, paths);
    compilation_free(compilation);
    return program;
}

static Program *open_image(const Command *command, const char *bytes, size_t length, Error *error) {
    Program *program = image_read(bytes, length, error);
    if (!program) {
        error_prefix(error, "%s: ", command->path);
    } else if (!options_check_settings(&command->options, program, error)) {
        program_free(program);
        return NULL;
    }
    return program;
}

static bool has_ending(const char *path, const char *ending) {
    return strlen(path) >= strlen(ending) && strcmp(path + strlen(path) - strlen(ending), ending) == 0;
}

static Program *open_path(Command *command, Text *paths, bool *is_source, Error *error) {
    /* Only a regular file can be read twice: here, to see what it is, and by the compiler. */
    struct stat status;
    const bool is_named_image = has_ending(command->path, ".abgc");
    *is_source = !is_named_image;
    if (!is_named_image && (stat(command->path, &status) != 0 || !S_ISREG(status.st_mode)))
        return open_source(command, NULL, paths, error);
    Text contents = {0};
    Program *program = NULL;
    if (file_read(command->path, LONGEST_IMAGE, &contents, error)) {
        *is_source &= !image_is_recognised(text_string(&contents), contents.length);
        program = *is_source ? open_source(command, NULL, paths, error)
                             : open_image(command, text_string(&contents), contents.length, error);
    }
    text_free(&contents);
    return program;
}

Program *open_game(Command *command, Error *error) {
    bool is_source = false;
    return open_path(command, NULL, &is_source, error);
}

Program *open_watched(Command *command, Text *paths, bool *is_source, Error *error) {
    text_add_bytes(paths, command->path, strlen(command->path) + 1);
    return open_path(command, paths, is_source, error);
}

Program *open_contents(Command *command, const char *bytes, size_t length, Error *error) {
    if (image_is_recognised(bytes, length))
        return open_image(command, bytes, length, error);
    if (memchr(bytes, '\0', length)) {
        error_set(error, ERROR_INPUT, "%s is neither UTF-8 source nor a compiled game", command->path);
        return NULL;
    }
    Text source = {0};
    text_add_bytes(&source, bytes, length);
    if (source.failed)
        error_out_of_memory(error);
    Program *program = source.failed ? NULL : open_source(command, text_string(&source), NULL, error);
    text_free(&source);
    return program;
}
