/* The compiler's diagnostics and their fixes, as the protocol has them. */
#include "compiler/check/codes.h"
#include "compiler/driver/lsp/features.h"
#include "compiler/driver/lsp/place.h"
#include "runtime/commands/command.h"

enum { LEVEL_ERROR = 1, LEVEL_WARNING = 2 };

void lsp_append(json_t **array, json_t *value) {
    if (json_array_append_new(*array, value) == 0)
        return;
    json_decref(*array);
    *array = NULL;
}

/* A file with neither `game` nor what only a game has is a library, and lacks nothing. */
static bool is_library(const Module *module) {
    for (uint32_t i = 0; i < module->tree->items.count; i++) {
        const NodeKind kind = module->tree->items.items[i]->kind;
        if (kind == NODE_SIDES || kind == NODE_BOARD || kind == NODE_PIECE || kind == NODE_MOVE)
            return false;
    }
    return !module->game;
}

static bool imports(const Module *module, const Source *source) {
    for (uint32_t i = 0; i < module->import_count; i++)
        if (module->imports[i]->tree->span.source == source)
            return true;
    return false;
}

/* A mistake in another file is shown where this one is concerned, or else where that file comes in. */
static Span anchor_of(const Document *document, const Diagnostic *diagnostic) {
    const Module *module = document->analysis.module;
    if (document_owns(document, diagnostic->span))
        return diagnostic->span;
    for (uint32_t i = 0; i < diagnostic->related_count; i++)
        if (document_owns(document, diagnostic->related[i].span))
            return diagnostic->related[i].span;
    if (module->game && module->game->right && !imports(module, diagnostic->span.source))
        return module->game->right->span;
    for (uint32_t i = 0; i < module->tree->items.count; i++)
        if (module->tree->items.items[i]->kind == NODE_IMPORT)
            return module->tree->items.items[i]->span;
    return (Span){.source = module->tree->span.source};
}

static void relate(const Workspace *workspace, const Document *document, Label label, json_t **related) {
    json_t *location = label.span.source ? workspace_locate(workspace, document, label.span) : NULL;
    if (location)
        lsp_append(related, json_pack("{s:o, s:o}", "location", location, "message",
                                      json_of_string(label.text ? label.text : "here")));
}

static json_t *related_of(const Workspace *workspace, const Document *document,
                          const Diagnostic *diagnostic) {
    json_t *related = json_array();
    if (!document_owns(document, diagnostic->span))
        relate(workspace, document, (Label){diagnostic->span, diagnostic->message}, &related);
    for (uint32_t i = 0; i < diagnostic->related_count; i++)
        relate(workspace, document, diagnostic->related[i], &related);
    return related;
}

static json_t *json_of_problem(const Workspace *workspace, const Document *document,
                               const Diagnostic *diagnostic) {
    const bool is_error = diagnostic->severity == SEVERITY_ERROR;
    Text message = {0};
    if (diagnostic->span.source && !document_owns(document, diagnostic->span))
        text_format(&message, "%s:%u: ", diagnostic->span.source->path, span_line_number(diagnostic->span));
    text_add(&message, diagnostic->message);
    if (diagnostic->label)
        text_format(&message, "\n%s", diagnostic->label);
    if (diagnostic->help)
        text_format(&message, "\nhelp: %s", diagnostic->help);
    json_t *problem =
        json_pack("{s:o, s:i, s:o, s:s, s:o, s:o*}", "range", place_range(anchor_of(document, diagnostic)),
                  "severity", is_error ? LEVEL_ERROR : LEVEL_WARNING, "code",
                  json_sprintf("%c%04d", is_error ? 'E' : 'W', diagnostic->code), "source", "abg", "message",
                  json_of_text(&message), "relatedInformation",
                  workspace->takes_related ? related_of(workspace, document, diagnostic) : NULL);
    text_free(&message);
    return problem;
}

json_t *lsp_problems(const Workspace *workspace, const Document *document) {
    const Analysis *analysis = &document->analysis;
    const Diagnostics *diagnostics = compilation_diagnostics(analysis->compilation);
    const Diagnostic *sorted[2 * MAX_DIAGNOSTICS];
    const uint32_t count = analysis->module ? diagnostics_sort(diagnostics, true, sorted) : 0;
    json_t *problems = json_array();
    for (uint32_t i = 0; i < count; i++)
        if (sorted[i]->code != CODE_MISSING_DECLARATION || !is_library(analysis->module))
            lsp_append(&problems, json_of_problem(workspace, document, sorted[i]));
    const Source source = document_source(document);
    if (analysis->error.kind != ERROR_NONE && !diagnostics->error_count)
        lsp_append(&problems, json_pack("{s:o, s:i, s:s, s:o}", "range",
                                        place_range((Span){.source = &source}), "severity", LEVEL_ERROR,
                                        "source", "abg", "message", json_of_string(analysis->error.message)));
    return problems;
}

static json_t *json_of_fix(const Question *question, const Diagnostic *diagnostic) {
    const Document *document = question->document;
    Text title = {0};
    text_format(&title,
                !*diagnostic->fix                   ? "Delete it%s"
                : span_length(diagnostic->fix_span) ? "Change to `%s`"
                                                    : "Insert `%s`",
                diagnostic->fix);
    json_t *fix =
        json_pack("{s:o, s:s, s:[o], s:{s:{s:[{s:o, s:o}]}}}", "title", json_of_text(&title), "kind",
                  "quickfix", "diagnostics", json_of_problem(question->workspace, document, diagnostic),
                  "edit", "changes", text_string(&document->uri), "range", place_range(diagnostic->fix_span),
                  "newText", json_of_string(diagnostic->fix));
    text_free(&title);
    return fix;
}

json_t *lsp_fixes(const Question *question) {
    const Document *document = question->document;
    const Diagnostics *diagnostics = compilation_diagnostics(document->analysis.compilation);
    json_t *fixes = json_array();
    for (uint32_t i = 0; question->workspace->takes_actions && i < diagnostics->count; i++) {
        const Diagnostic *diagnostic = diagnostics->items[i];
        if (diagnostic->fix && document_owns(document, diagnostic->fix_span) &&
            document_owns(document, diagnostic->span) && diagnostic->span.start <= question->end &&
            question->start <= diagnostic->span.end)
            lsp_append(&fixes, json_of_fix(question, diagnostic));
    }
    return fixes;
}
