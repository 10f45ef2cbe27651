#include "compiler/driver/open.h"
#include "compiler/driver/report.h"

static bool run(Command *command, Error *error) {
    CompileRequest request;
    if (!open_request(command, &request, error))
        return false;
    request.is_only_checked = true;
    Compilation *compilation = compile(&request);
    if (!compilation)
        return error_out_of_memory(error);
    Program *program = compilation_take_program(compilation, error);
    const bool is_sound = program != NULL;
    const Diagnostics *diagnostics = compilation_diagnostics(compilation);
    const uint32_t warnings = diagnostics->count - diagnostics->error_count;
    report_diagnostics(command, diagnostics, true);
    command_put(command, "errors", json_integer(diagnostics->error_count));
    command_put(command, "warnings", json_integer(warnings));
    if (is_sound && warnings)
        text_format(&command->text, "no errors, %u warning%s\n", warnings, warnings == 1 ? "" : "s");
    else if (is_sound)
        text_add(&command->text, "no errors\n");
    program_free(program);
    compilation_free(compilation);
    return is_sound;
}

const Verb verb_check = {
    .name = "check",
    .summary = "report the game's errors and warnings",
    .needs = NEEDS_SOURCE,
    .run = run,
};
