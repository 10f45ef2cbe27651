#include "compiler/driver/lsp/names.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Names names;
    Nodes dropped; /* by the variants that have been read */
    const Module **libraries;
    uint32_t library_count;
} Gathering;

/* A declaration that could not be read is known by its first word. */
static const struct {
    NodeKind kind;
    Sort sort;
    const char *word;
} DECLARATIONS[] = {
    {NODE_PARAM, SORT_CONSTANT, "param "}, {NODE_CONST, SORT_CONSTANT, "const "},
    {NODE_LET, SORT_LET, "let "},          {NODE_FUNCTION, SORT_FUNCTION, "fn "},
    {NODE_ENUM, SORT_ENUM, "enum "},       {NODE_SIDES, SORT_MEMBER, "sides "},
    {NODE_PIECE, SORT_PIECE, "piece "},    {NODE_VARIABLE, SORT_VARIABLE, "var "},
    {NODE_MOVE, SORT_RULE, "move "},       {NODE_STEP, SORT_RULE, "step "},
    {NODE_GOAL, SORT_GOAL, "goal "},       {NODE_MODEL, SORT_OTHER, "model "},
    {NODE_PLAN, SORT_OTHER, "plan "},      {NODE_MAPPING, SORT_OTHER, "mapping "},
};

bool span_reads(Span span, const char *text) {
    return strlen(text) == span_length(span) && memcmp(span_bytes(span), text, span_length(span)) == 0;
}

Space sort_space(Sort sort) {
    return sort == SORT_RULE    ? SPACE_RULES
           : sort == SORT_GOAL  ? SPACE_GOALS
           : sort == SORT_OTHER ? SPACE_OTHERS
                                : SPACE_VALUES;
}

static void add(Gathering *gathering, const Node *name, const Node *declaration, Sort sort) {
    for (uint32_t i = 0; i < gathering->dropped.count; i++)
        if (strcmp(gathering->dropped.items[i]->text, name->text) == 0)
            return;
    ARENA_APPEND(gathering->arena, gathering->names.items, gathering->names.count,
                 (Name){name, declaration, sort});
}

static void add_declaration(Gathering *gathering, const Node *node) {
    for (size_t i = 0; node->name && i < sizeof DECLARATIONS / sizeof *DECLARATIONS; i++) {
        const char *word = DECLARATIONS[i].word;
        if (node->kind == NODE_ERROR ? strncmp(span_bytes(node->span), word, strlen(word)) == 0
                                     : node->kind == DECLARATIONS[i].kind)
            add(gathering, node->name, node, DECLARATIONS[i].sort);
    }
    if (node->label)
        add(gathering, node->label, node, SORT_OTHER);
    for (uint32_t i = 0; i < node->items.count; i++) {
        const Node *item = node->items.items[i];
        if (node->kind == NODE_ENUM || node->kind == NODE_SIDES)
            add(gathering, item, node, SORT_MEMBER);
        else if (item->kind == NODE_LINE && item->label)
            add(gathering, item->label, item, SORT_RULE);
    }
}

static void add_file(Gathering *gathering, const Module *module) {
    const Nodes nodes = module->tree->items;
    for (uint32_t i = 0; i < nodes.count; i++)
        add_declaration(gathering, nodes.items[i]);
    for (uint32_t i = 0; i < nodes.count; i++)
        for (uint32_t j = 0; nodes.items[i]->kind == NODE_WITHOUT && j < nodes.items[i]->items.count; j++)
            ARENA_APPEND(gathering->arena, gathering->dropped.items, gathering->dropped.count,
                         nodes.items[i]->items.items[j]);
}

/* Lists each library after those that it imports. */
static void list_imports(Gathering *gathering, const Module *module) {
    for (uint32_t i = 0; i < module->import_count; i++) {
        bool is_listed = false;
        for (uint32_t j = 0; j < gathering->library_count; j++)
            is_listed |= gathering->libraries[j] == module->imports[i];
        if (is_listed)
            continue;
        list_imports(gathering, module->imports[i]);
        ARENA_APPEND(gathering->arena, gathering->libraries, gathering->library_count, module->imports[i]);
    }
}

Names names_gather(const Module *module, Arena *arena) {
    Gathering gathering = {.arena = arena};
    for (; module; module = module->parent) {
        add_file(&gathering, module);
        list_imports(&gathering, module);
    }
    gathering.dropped.count = 0;
    for (uint32_t i = gathering.library_count; i > 0; i--)
        add_file(&gathering, gathering.libraries[i - 1]);
    return gathering.names;
}
