/* The declarations of a document, for an editor's outline. */
#include "compiler/driver/lsp/features.h"
#include "runtime/commands/command.h"

/* The protocol's SymbolKind. */
enum {
    SYMBOL_KIND_CLASS = 5,
    SYMBOL_KIND_METHOD = 6,
    SYMBOL_KIND_FIELD = 8,
    SYMBOL_KIND_ENUM = 10,
    SYMBOL_KIND_FUNCTION = 12,
    SYMBOL_KIND_VARIABLE = 13,
    SYMBOL_KIND_CONSTANT = 14,
};

json_t *lsp_outline(const Question *question) {
    static const int kinds[] = {
        [SORT_CONSTANT] = SYMBOL_KIND_CONSTANT, [SORT_LET] = SYMBOL_KIND_VARIABLE,
        [SORT_FUNCTION] = SYMBOL_KIND_FUNCTION, [SORT_ENUM] = SYMBOL_KIND_ENUM,
        [SORT_MEMBER] = SYMBOL_KIND_CONSTANT,   [SORT_PIECE] = SYMBOL_KIND_CLASS,
        [SORT_VARIABLE] = SYMBOL_KIND_FIELD,    [SORT_RULE] = SYMBOL_KIND_METHOD,
        [SORT_GOAL] = SYMBOL_KIND_METHOD,       [SORT_OTHER] = SYMBOL_KIND_METHOD,
    };
    enum { MOST_SYMBOLS = 2000 }; /* finding each one's line takes a pass over the text */
    const Names *names = &question->document->analysis.names;
    json_t *symbols = json_array();
    for (uint32_t i = 0; i < names->count && i < MOST_SYMBOLS; i++) {
        const Name *name = &names->items[i];
        if (!document_owns(question->document, name->name->span))
            break;
        const Span span = name->sort == SORT_MEMBER ? name->name->span : name->declaration->span;
        lsp_append(&symbols, json_pack("{s:o, s:i, s:o}", "name", json_of_string(name->name->text), "kind",
                                       kinds[name->sort], "location",
                                       workspace_locate(question->workspace, question->document, span)));
    }
    return symbols;
}
