/* The files that an editor has open, and what the compiler makes of each. */
#ifndef ABG_DRIVER_LSP_DOCUMENT_H
#define ABG_DRIVER_LSP_DOCUMENT_H

#include <jansson.h>

#include "compiler/driver/compile.h"
#include "compiler/driver/lsp/names.h"
#include "compiler/syntax/token.h"

/* Zero is none. */
typedef struct {
    Compilation *compilation;
    const Module *module; /* NULL if the text could not be read at all */
    Error error;          /* why there is no program */
    Tokens tokens;        /* without comments */
    Names names;
    Arena arena;
    Text files; /* those that it depends on, for stamp_of_files() */
    uint64_t stamp;
} Analysis;

typedef struct Document Document;
struct Document {
    Text uri, path, text;
    json_int_t version;
    Analysis analysis;
    bool is_analysed, is_published;
    Document *next;
};

/* The open documents, and what the editor can take. Zero is an empty one. */
typedef struct {
    Document *first;
    bool hovers_in_markdown, completes_in_markdown, takes_related, takes_actions;
} Workspace;

/* Returns the open document with this URI, which may be NULL; or NULL. */
Document *workspace_find(const Workspace *workspace, const char *uri);

/* Returns that document, which is made empty if it is not open; or NULL without memory. */
Document *workspace_open(Workspace *workspace, const char *uri);

/* Releases a document. Those that use it then read its file again. */
void workspace_close(Workspace *workspace, Document *document);

/* Replaces a range of the text, or all of it, as a TextDocumentContentChangeEvent says. Returns false if that
 * is malformed. */
bool workspace_change(Workspace *workspace, Document *document, const json_t *change);

/* Brings the document's analysis up to date with the texts and the files. Returns false without memory. */
bool workspace_analyse(Workspace *workspace, Document *document);

/* Returns a new Location for a span of the document's analysis, or NULL if an editor cannot open its file. */
json_t *workspace_locate(const Workspace *workspace, const Document *document, Span span);

/* Returns the document's text, valid until it changes. */
Source document_source(const Document *document);

/* Returns whether a span of the analysis lies in the document itself. */
bool document_owns(const Document *document, Span span);

#endif
