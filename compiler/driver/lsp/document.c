#include "compiler/driver/lsp/document.h"

#include <setjmp.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "compiler/driver/lsp/place.h"
#include "runtime/base/file.h"
#include "runtime/base/stamp.h"

static void analysis_free(Analysis *analysis) {
    compilation_free(analysis->compilation);
    arena_free(&analysis->arena);
    text_free(&analysis->files);
    *analysis = (Analysis){0};
}

static void document_free(Document *document) {
    analysis_free(&document->analysis);
    text_free(&document->uri);
    text_free(&document->path);
    text_free(&document->text);
    free(document);
}

Source document_source(const Document *document) {
    return (Source){.path = text_string(&document->path),
                    .text = text_string(&document->text),
                    .length = document->text.length};
}

bool document_owns(const Document *document, Span span) {
    const Module *module = document->analysis.module;
    return module && span.source == module->tree->span.source;
}

static bool is_at(const Document *document, const char *path) {
    return strcmp(text_string(&document->path), path) == 0 ||
           file_is_same(text_string(&document->path), path);
}

static Document *find_path(const Workspace *workspace, const char *path) {
    Document *document = workspace->first;
    while (document && !is_at(document, path))
        document = document->next;
    return document;
}

Document *workspace_find(const Workspace *workspace, const char *uri) {
    Document *document = uri ? workspace->first : NULL;
    while (document && strcmp(text_string(&document->uri), uri) != 0)
        document = document->next;
    return document;
}

Document *workspace_open(Workspace *workspace, const char *uri) {
    Document *document = workspace_find(workspace, uri);
    if (document || !(document = calloc(1, sizeof *document)))
        return document;
    text_add(&document->uri, uri);
    if (!place_read_uri(uri, &document->path))
        text_add(&document->path, "the untitled file");
    if (document->uri.failed || document->path.failed) {
        document_free(document);
        return NULL;
    }
    document->next = workspace->first;
    return workspace->first = document;
}

static void spoil_dependants(const Workspace *workspace, const Document *changed) {
    for (Document *document = workspace->first; document; document = document->next) {
        const Text *files = &document->analysis.files;
        for (size_t start = 0; start < files->length && document->is_analysed;
             start += strlen(files->bytes + start) + 1)
            document->is_analysed = !is_at(changed, files->bytes + start);
    }
}

void workspace_close(Workspace *workspace, Document *document) {
    spoil_dependants(workspace, document);
    Document **link = &workspace->first;
    while (*link != document)
        link = &(*link)->next;
    *link = document->next;
    document_free(document);
}

bool workspace_change(Workspace *workspace, Document *document, const json_t *change) {
    const Source source = document_source(document);
    const json_t *range = json_object_get(change, "range");
    const json_t *inserted = json_object_get(change, "text");
    uint32_t start = 0;
    uint32_t end = (uint32_t)source.length;
    if (!json_is_string(inserted) ||
        (json_is_object(range) && (!place_read(&source, json_object_get(range, "start"), &start) ||
                                   !place_read(&source, json_object_get(range, "end"), &end) || end < start)))
        return false;
    Text text = {0};
    text_add_bytes(&text, source.text, start);
    text_add_bytes(&text, json_string_value(inserted), json_string_length(inserted));
    text_add_bytes(&text, source.text + end, source.length - end);
    if (text.failed || text.length > INT32_MAX) {
        text_free(&text);
        return false;
    }
    text_free(&document->text);
    document->text = text;
    document->is_analysed = false;
    spoil_dependants(workspace, document);
    return true;
}

/* A half-typed path may name a pipe or a device, which would keep the editor waiting. */
static const char *find_unsaved(void *workspace, const char *path) {
    const Document *document = find_path(workspace, path);
    struct stat status;
    if (document)
        return text_string(&document->text);
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) ? "" : NULL;
}

static void give_up(void *escape) {
    longjmp(*(jmp_buf *)escape, 1);
}

static bool index_words(Analysis *analysis) {
    jmp_buf escape;
    if (setjmp(escape))
        return false;
    analysis->arena = (Arena){.on_failure = give_up, .context = &escape};
    Diagnostics repeated = {.arena = &analysis->arena};
    analysis->tokens = scan_source(analysis->module->tree->span.source, false, &repeated);
    analysis->names = names_gather(analysis->module, &analysis->arena);
    analysis->arena.on_failure = NULL;
    analysis->arena.context = NULL;
    return true;
}

bool workspace_analyse(Workspace *workspace, Document *document) {
    Analysis *analysis = &document->analysis;
    if (document->is_analysed && analysis->stamp == stamp_of_files(&analysis->files))
        return true;
    analysis_free(analysis);
    document->is_analysed = document->is_published = false;
    analysis->compilation = compile(&(CompileRequest){.path = text_string(&document->path),
                                                      .text = text_string(&document->text),
                                                      .is_only_checked = true,
                                                      .notes_types = true,
                                                      .overlay = {find_unsaved, workspace}});
    if (!analysis->compilation)
        return false;
    program_free(compilation_take_program(analysis->compilation, &analysis->error));
    compilation_list_files(analysis->compilation, &analysis->files);
    analysis->stamp = stamp_of_files(&analysis->files);
    analysis->module = compilation_module(analysis->compilation);
    return document->is_analysed = !analysis->files.failed && (!analysis->module || index_words(analysis));
}

json_t *workspace_locate(const Workspace *workspace, const Document *document, Span span) {
    if (!document_owns(document, span))
        document = span.source->find_bundled ? NULL : find_path(workspace, span.source->path);
    return json_pack("{s:o, s:o}", "uri",
                     document ? json_string(text_string(&document->uri)) : place_uri(span.source), "range",
                     place_range(span));
}
