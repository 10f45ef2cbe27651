/* Merges a variant's declarations with those of the game that it extends. */
#include "compiler/check/claims.h"
#include "compiler/check/scope.h"

typedef struct {
    const char *word;
    NodeKind kind;
    Form form; /* or FORM_NONE for any */
} Sort;

static const Sort sorts[] = {
    {"target", NODE_TARGET, FORM_NONE},      {"forbid", NODE_FORBID, FORM_NONE},
    {"start", NODE_HOOK, FORM_START},        {"each", NODE_HOOK, FORM_EACH_MOVE},
    {"after", NODE_HOOK, FORM_AFTER_MOVE},   {"settle", NODE_HOOK, FORM_SETTLE},
    {"resolve", NODE_HOOK, FORM_RESOLVE},    {"repetition", NODE_REPETITION, FORM_NONE},
    {"draw", NODE_DRAW_AFTER, FORM_NONE},    {"compulsory", NODE_COMPULSORY, FORM_NONE},
    {"evaluate", NODE_EVALUATE, FORM_NONE},  {"goal", NODE_GOAL, FORM_NONE},
    {"model", NODE_MODEL, FORM_NONE},        {"plan", NODE_PLAN, FORM_NONE},
    {"display", NODE_DISPLAY, FORM_NONE},    {"goal", NODE_SERVES, FORM_NONE},
    {"evaluate", NODE_APPRAISAL, FORM_NONE},
};
enum { SORT_COUNT = sizeof sorts / sizeof *sorts };

static const Node *name_of(const Node *declaration) {
    const bool is_labelled = declaration->kind == NODE_TARGET || declaration->kind == NODE_FORBID;
    return is_labelled ? declaration->label : declaration->name;
}

/* Returns a key that a declaration shares with those that it replaces, or NULL if it is only added. */
static const char *key_of(Checker *checker, const Node *declaration) {
    const Node *name = name_of(declaration);
    switch (declaration->kind) {
    case NODE_MAPPING: return NULL;
    case NODE_BOARD: return "<board>";
    case NODE_SIDES: return "<sides>";
    case NODE_TURNS: return "<turns>";
    case NODE_REPETITION: return "<repetition>";
    case NODE_DRAW_AFTER: return "<draw>";
    case NODE_EVALUATE: return "<evaluate>";
    case NODE_GOAL: return arena_format(checker->arena, "goal %s", name->text);
    case NODE_MODEL: return arena_format(checker->arena, "model %s", name->text);
    case NODE_PLAN: return arena_format(checker->arena, "plan %s", name->text);
    case NODE_APPRAISAL: return "<appraisal>";
    case NODE_HOOK: return declaration->form == FORM_START ? "<start>" : NULL;
    case NODE_MOVE:
    case NODE_STEP: return arena_format(checker->arena, "rule %s", name->text);
    case NODE_TARGET:
    case NODE_FORBID: return name ? arena_format(checker->arena, "label %s", name->text) : NULL;
    default: return name ? name->text : NULL;
    }
}

static bool is_dropped_by(const Node *declaration, const Node *word) {
    for (size_t i = 0; i < SORT_COUNT; i++)
        if (node_is_word(word, sorts[i].word) && declaration->kind == sorts[i].kind &&
            (sorts[i].form == FORM_NONE || declaration->form == sorts[i].form))
            return true;
    const Node *name = declaration->kind == NODE_SERVES ? declaration->left : name_of(declaration);
    return name && node_is_word(word, name->text);
}

static void report_nothing_dropped(Checker *checker, Nodes inherited, const Node *word) {
    Spelling spelling = {.written = word->text};
    for (uint32_t i = 0; i < inherited.count; i++)
        if (name_of(inherited.items[i]))
            spelling_offer(&spelling, name_of(inherited.items[i])->text);
    for (size_t i = 0; i < SORT_COUNT; i++)
        spelling_offer(&spelling, sorts[i].word);
    Diagnostic *diagnostic = checker_report(checker, CODE_UNKNOWN_NAME, word->span,
                                            "the game that this extends has no `%s` to drop", word->text);
    if (spelling.best && !node_is_word(word, spelling.best))
        checker_suggest(checker, diagnostic, word->span, spelling.best);
}

static void mark_dropped(Checker *checker, Nodes inherited, const Node *word, bool *is_dropped) {
    bool is_found = false;
    for (uint32_t i = 0; i < inherited.count; i++)
        if (is_dropped_by(inherited.items[i], word))
            is_found = is_dropped[i] = true;
    if (!is_found)
        report_nothing_dropped(checker, inherited, word);
}

static void add(Checker *checker, Nodes *nodes, Node *node) {
    ARENA_APPEND(checker->arena, nodes->items, nodes->count, node);
}

static bool is_inherited(const Node *declaration) {
    const NodeKind kind = declaration->kind;
    return kind != NODE_TEST && kind != NODE_GAME && kind != NODE_VERSION && kind != NODE_WITHOUT &&
           !node_is_claim(declaration);
}

static Nodes inherit(Checker *checker, const Module *module) {
    const Nodes own = module->tree->items;
    const Nodes inherited = merge_variants(checker, module->parent);
    bool *is_dropped = ARENA_ARRAY(checker->arena, bool, inherited.count);
    for (uint32_t i = 0; i < own.count; i++)
        for (uint32_t j = 0; own.items[i]->kind == NODE_WITHOUT && j < own.items[i]->items.count; j++)
            mark_dropped(checker, inherited, own.items[i]->items.items[j], is_dropped);
    Nodes kept = {0};
    for (uint32_t i = 0; i < inherited.count; i++)
        if (!is_dropped[i] && is_inherited(inherited.items[i]))
            add(checker, &kept, inherited.items[i]);
    return kept;
}

/* Puts each replacement where the first declaration that it replaces stood, and notes that it is placed. */
static Nodes replace(Checker *checker, Nodes inherited, Nodes own, bool *is_placed) {
    NameTable replacements = {0};
    for (uint32_t i = own.count; i-- > 0;) {
        const char *key = key_of(checker, own.items[i]);
        if (key)
            name_table_store(&replacements, checker->arena, key, &is_placed[i]);
    }
    Nodes result = {0};
    for (uint32_t i = 0; i < inherited.count; i++) {
        const char *key = key_of(checker, inherited.items[i]);
        bool *mark = key ? name_table_find(&replacements, key) : NULL;
        if (!mark) {
            add(checker, &result, inherited.items[i]);
        } else if (!*mark) {
            add(checker, &result, own.items[mark - is_placed]);
            *mark = true;
        }
    }
    return result;
}

Nodes merge_variants(Checker *checker, const Module *module) {
    const Nodes own = module->tree->items;
    if (!module->parent)
        return own;
    bool *is_placed = ARENA_ARRAY(checker->arena, bool, own.count);
    const Nodes inherited = replace(checker, inherit(checker, module), own, is_placed);
    Nodes merged = {0};
    for (uint32_t i = 0; i < own.count; i++)
        if (!is_placed[i] && own.items[i]->kind == NODE_TARGET)
            add(checker, &merged, own.items[i]);
    for (uint32_t i = 0; i < inherited.count; i++)
        add(checker, &merged, inherited.items[i]);
    for (uint32_t i = 0; i < own.count; i++)
        if (!is_placed[i] && own.items[i]->kind != NODE_TARGET)
            add(checker, &merged, own.items[i]);
    return merged;
}
