/* The answers to an editor's questions. Each returns a new JSON value, or NULL without memory. */
#ifndef ABG_DRIVER_LSP_FEATURES_H
#define ABG_DRIVER_LSP_FEATURES_H

#include "compiler/driver/lsp/document.h"

/* A question about a document whose analysis is up to date and has a module. */
typedef struct {
    const Workspace *workspace;
    const Document *document;
    uint32_t start, end; /* its position or its range, if it has one */
} Question;

typedef json_t *Feature(const Question *question);

Feature lsp_hover, lsp_definition; /* in lookup.c */
Feature lsp_completion;            /* in completion.c */
Feature lsp_outline, lsp_format;   /* in outline.c and format.c */
Feature lsp_fixes;                 /* in problems.c */

/* Returns the diagnostics of an analysed document, which need not have a module. */
json_t *lsp_problems(const Workspace *workspace, const Document *document);

/* Appends `value`, which it takes over. If either is NULL, it releases the array and sets that to NULL. */
void lsp_append(json_t **array, json_t *value);

#endif
