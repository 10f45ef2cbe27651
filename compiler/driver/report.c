#include "compiler/driver/report.h"

#include <setjmp.h>

static json_t *json_of_optional(const char *string) {
    return string ? json_of_string(string) : json_null();
}

/* Adds where the span lies to an object, which it takes over. The end is the first place after it. */
static json_t *with_place(json_t *object, Span span) {
    const Span end = {span.source, span.end, span.end};
    json_t *place =
        span.source
            ? json_pack("{s:o, s:i, s:i, s:i, s:i}", "file", json_of_string(span.source->path), "line",
                        (int)span_line_number(span), "column", (int)span_column(span), "end_line",
                        (int)span_line_number(end), "end_column", (int)span_column(end))
            : json_pack("{s:n, s:n, s:n, s:n, s:n}", "file", "line", "column", "end_line", "end_column");
    if (json_object_update_new(object, place) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *json_of_remark(const char *text, Span span) {
    return with_place(json_pack("{s:o}", "text", json_of_optional(text)), span);
}

static json_t *json_of_diagnostic(Command *command, const Diagnostic *diagnostic) {
    json_t *related = json_array();
    for (uint32_t i = 0; i < diagnostic->related_count; i++)
        command_append(command, related,
                       json_of_remark(diagnostic->related[i].text, diagnostic->related[i].span));
    const bool is_error = diagnostic->severity == SEVERITY_ERROR;
    json_t *object =
        json_pack("{s:o, s:s, s:o, s:o, s:o, s:o, s:o}", "code",
                  json_sprintf("%c%04d", is_error ? 'E' : 'W', diagnostic->code), "severity",
                  is_error ? "error" : "warning", "message", json_of_string(diagnostic->message), "label",
                  json_of_optional(diagnostic->label), "help", json_of_optional(diagnostic->help), "fix",
                  diagnostic->fix ? json_of_remark(diagnostic->fix, diagnostic->fix_span) : json_null(),
                  "related", related);
    return with_place(object, diagnostic->span);
}

void report_diagnostics(Command *command, const Diagnostics *diagnostics, bool has_warnings) {
    diagnostics_write(diagnostics, has_warnings, command->has_coloured_remarks, &command->remarks);
    if (!json_object_get(command->json, "diagnostics"))
        command_put(command, "diagnostics", json_array());
    const Diagnostic *sorted[2 * MAX_DIAGNOSTICS];
    const uint32_t count = diagnostics_sort(diagnostics, has_warnings, sorted);
    for (uint32_t i = 0; i < count; i++)
        command_append(command, json_object_get(command->json, "diagnostics"),
                       json_of_diagnostic(command, sorted[i]));
}

static void give_up(void *escape) {
    longjmp(*(jmp_buf *)escape, 1);
}

/* The arena belongs to the caller, since a jump leaves this function's own variables in doubt. */
static bool work_in(Arena *arena, Command *command, bool (*work)(void *, Diagnostics *, Error *),
                    void *context, Error *error) {
    jmp_buf escape;
    if (setjmp(escape))
        return error_out_of_memory(error);
    *arena = (Arena){.on_failure = give_up, .context = &escape};
    Diagnostics diagnostics = {.arena = arena};
    const bool is_done = work(context, &diagnostics, error);
    report_diagnostics(command, &diagnostics, true);
    arena->context = NULL;
    return is_done;
}

bool report_work(Command *command, bool (*work)(void *context, Diagnostics *diagnostics, Error *error),
                 void *context, Error *error) {
    Arena arena = {0};
    const bool is_done = work_in(&arena, command, work, context, error);
    arena_free(&arena);
    return is_done;
}
