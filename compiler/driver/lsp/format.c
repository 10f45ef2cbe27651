/* Formatting, as one edit that spares what is unchanged at either end. */
#include "compiler/syntax/format.h"

#include "compiler/driver/lsp/features.h"
#include "compiler/driver/lsp/place.h"
#include "compiler/driver/report.h"

typedef struct {
    Source source;
    Text formatted;
} Job;

static bool lay_out(void *context, Diagnostics *diagnostics, Error *error) {
    Job *job = context;
    (void)error;
    return format_source(&job->source, diagnostics, &job->formatted);
}

/* An edit may not begin or end within a character, or within a CR LF. */
static bool is_boundary(const char *text, size_t offset) {
    return (text[offset] & 0xC0) != 0x80 && !(offset && text[offset - 1] == '\r' && text[offset] == '\n');
}

static json_t *edit_of(const Source *source, const Text *formatted) {
    const char *text = text_string(formatted);
    size_t start = 0;
    while (start < source->length && start < formatted->length && source->text[start] == text[start])
        start++;
    while (start && !is_boundary(source->text, start))
        start--;
    size_t kept = 0;
    while (start + kept < source->length && start + kept < formatted->length &&
           source->text[source->length - 1 - kept] == text[formatted->length - 1 - kept])
        kept++;
    while (kept && !is_boundary(source->text, source->length - kept))
        kept--;
    return json_pack("[{s:o, s:s%}]", "range",
                     place_range((Span){source, (uint32_t)start, (uint32_t)(source->length - kept)}),
                     "newText", text + start, formatted->length - kept - start);
}

/* A file with mistakes is left as it is; its diagnostics say why. */
json_t *lsp_format(const Question *question) {
    Job job = {.source = document_source(question->document)};
    Command unheard = {.json = json_object()};
    Error error = {0};
    json_t *edits = json_null();
    if (report_work(&unheard, lay_out, &job, &error))
        edits = strcmp(job.source.text, text_string(&job.formatted)) == 0
                    ? json_array()
                    : edit_of(&job.source, &job.formatted);
    json_decref(unheard.json);
    text_free(&unheard.remarks);
    text_free(&job.formatted);
    return edits;
}
