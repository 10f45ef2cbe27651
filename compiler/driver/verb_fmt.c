#include <unistd.h>

#include "compiler/driver/modules.h"
#include "compiler/driver/report.h"
#include "compiler/syntax/format.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/file.h"

/* The work on one file. */
typedef struct {
    Command *command;
    const char *path;
    Loader loader;
    Source source;
    Text original, formatted;
} Job;

/* GAME may also name a bundled example, which can be printed though not rewritten. */
static bool read_source(Job *job, Diagnostics *diagnostics, Error *error) {
    if (option_is_given(&job->command->options, OPTION_WRITE) || access(job->path, F_OK) == 0)
        return source_file_read(job->path, &job->original, error);
    job->loader.diagnostics = diagnostics;
    const Module *example = load_game(&job->loader, job->path, NULL, error);
    if (!example)
        return false;
    text_add(&job->original, example->tree->span.source->text);
    return !job->original.failed || error_out_of_memory(error);
}

static bool lay_out(void *context, Diagnostics *diagnostics, Error *error) {
    Job *job = context;
    if (!read_source(job, diagnostics, error))
        return false;
    job->source =
        (Source){.path = job->path, .text = text_string(&job->original), .length = job->original.length};
    if (format_source(&job->source, diagnostics, &job->formatted))
        return true;
    if (job->formatted.failed)
        return error_out_of_memory(error);
    error_set(error, ERROR_INPUT, "%s is left as it is: ", job->path);
    if (diagnostics->error_count)
        return error_append(error, "mend its errors first");
    return error_append(error, "laid out, it would %s",
                        job->formatted.length > MAX_SOURCE_BYTES ? "be too long" : "not read the same");
}

static uint32_t first_changed_line(const Job *job) {
    const char *formatted = text_string(&job->formatted);
    uint32_t offset = 0;
    while (offset < job->source.length && job->source.text[offset] == formatted[offset])
        offset++;
    return span_line_number((Span){&job->source, offset, offset});
}

static bool deliver(Job *job, Error *error) {
    Command *command = job->command;
    const bool checks = option_is_given(&command->options, OPTION_CHECK);
    const bool writes = option_is_given(&command->options, OPTION_WRITE);
    if (!checks && !writes) {
        text_add(&command->text, text_string(&job->formatted));
        command_put(command, "text", json_of_text(&job->formatted));
    }
    if (strcmp(job->source.text, text_string(&job->formatted)) == 0)
        return true;
    if (writes && !file_write(job->path, text_string(&job->formatted), job->formatted.length, error))
        return false;
    command_append(command, json_object_get(command->json, "changed"), json_of_string(job->path));
    if (checks) {
        text_format(&command->text, "%s:%u: the layout differs; `abg fmt --write` mends it\n", job->path,
                    first_changed_line(job));
        command->status = STATUS_FAULT;
    }
    return true;
}

static bool format_file(Command *command, const char *path, Error *error) {
    Job job = {.command = command, .path = path};
    const bool is_done = report_work(command, lay_out, &job, error) && deliver(&job, error);
    text_free(&job.loader.buffer);
    text_free(&job.original);
    text_free(&job.formatted);
    return is_done;
}

static bool run(Command *command, Error *error) {
    const bool checks = option_is_given(&command->options, OPTION_CHECK);
    const bool writes = option_is_given(&command->options, OPTION_WRITE);
    if (checks && writes)
        return error_set(error, ERROR_USAGE, "--check changes nothing, so it cannot go with --write");
    if (command->operand_count && !checks && !writes)
        return error_set(error, ERROR_USAGE, "several files need --write or --check");
    command_put(command, "changed", json_array());
    bool is_done = format_file(command, command->path, error);
    for (size_t i = 0; i < command->operand_count; i++) {
        Error later = {0};
        if (format_file(command, command->operands[i], is_done ? error : &later))
            continue;
        if (!is_done)
            error_append(error, "\n%s", later.message);
        is_done = false;
    }
    return is_done;
}

const Verb verb_fmt = {
    .name = "fmt",
    .summary = "print the source with its indentation and spacing mended",
    .operands = "[FILE...]",
    .most_operands = SIZE_MAX,
    .needs = NEEDS_SOURCE,
    .options = OPTION_LIST(OPTION_WRITE, OPTION_CHECK),
    .run = run,
};
