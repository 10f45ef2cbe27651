/* Hover and go to definition: what the word at a place names. */
#include "compiler/driver/lsp/describe.h"
#include "compiler/driver/lsp/features.h"
#include "compiler/driver/lsp/place.h"
#include "runtime/commands/command.h"

enum { MOST_TYPES = 4 };

/* At most one is not NULL. */
typedef struct {
    const Token *local;
    const Name *name;
    const Module *module;
    const Explanation *explanation;
} Meaning;

static bool are_alike(Span one, Span other) {
    return span_length(one) == span_length(other) &&
           memcmp(span_bytes(one), span_bytes(other), span_length(one)) == 0;
}

static const Token *find_local(const Surroundings *here) {
    for (uint32_t i = here->local_count; i > 0; i--) {
        const LocalName *local = &here->locals[i - 1];
        if (local->token == here->word ||
            (!local->is_pending && are_alike(local->token->span, here->word->span)))
            return local->token;
    }
    return NULL;
}

static const Name *find_declared_here(const Names *names, Span word) {
    for (uint32_t i = 0; i < names->count; i++)
        if (names->items[i].name->span.source == word.source &&
            names->items[i].name->span.start == word.start)
            return &names->items[i];
    return NULL;
}

static const Name *find_name(const Names *names, Span word, Space space) {
    for (uint32_t i = 0; i < names->count; i++)
        if (sort_space(names->items[i].sort) == space && span_reads(word, names->items[i].name->text))
            return &names->items[i];
    return NULL;
}

static const Explanation *find_explanation(const Surroundings *here, bool is_builtin) {
    for (const Explanation *explanation = explanations; explanation->word; explanation++)
        if (span_reads(here->word->span, explanation->word) &&
            (is_builtin ? explanation->place == TOKEN_NAME : explanation_opens(explanation, here)))
            return explanation;
    return NULL;
}

/* Returns whether a module is the one that a name or a string stands for. */
static bool is_named(const Module *module, const Node *name) {
    const char *path = module->tree->span.source->path;
    const char *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const size_t length = strlen(name->text);
    if (name->kind == NODE_NAME)
        return strncmp(base, name->text, length) == 0 && strcmp(base + length, ".abg") == 0;
    return strlen(path) >= length && strcmp(path + strlen(path) - length, name->text) == 0;
}

static bool touches(const Node *node, uint32_t offset) {
    return node && node->span.start <= offset && offset <= node->span.end;
}

static const Module *find_module(const Module *module, uint32_t offset) {
    if (module->game && touches(module->game->right, offset))
        return module->parent;
    for (uint32_t i = 0; i < module->tree->items.count; i++) {
        const Node *node = module->tree->items.items[i];
        for (uint32_t j = 0; node->kind == NODE_IMPORT && j < node->items.count; j++)
            for (uint32_t k = 0; touches(node->items.items[j], offset) && k < module->import_count; k++)
                if (is_named(module->imports[k], node->items.items[j]))
                    return module->imports[k];
    }
    return NULL;
}

static Meaning find_global(const Names *names, const Surroundings *here) {
    const Span word = here->word->span;
    const Name *name = find_name(names, word, here->space);
    if (!name)
        name = find_name(names, word, SPACE_VALUES);
    /* Within a mapping the names are the image's, but for those after `source.`. */
    const bool is_images =
        kind_of(here->heading) == TOKEN_MAPPING &&
        !(kind_of(here->before) == TOKEN_DOT && span_reads(here->before[-1].span, "source"));
    if (name && is_images && !name->name->span.source->is_library)
        return (Meaning){0};
    const Explanation *builtin = name ? NULL : find_explanation(here, true);
    for (Space space = SPACE_RULES; !name && !builtin && space <= SPACE_OTHERS; space++)
        name = find_name(names, word, space);
    return (Meaning){.name = name, .explanation = builtin};
}

/* No name follows a value, so there the word is a keyword, as `to` is in `shift p to q`. A clause's own word
 * may look like a value. */
static bool is_keyword(const Surroundings *here) {
    const Token *before = here->before;
    if (here->word->kind == TOKEN_NAME || here->begins_statement || !before)
        return false;
    if (before->kind != TOKEN_NAME)
        return token_is_literal(before->kind) || token_is_closer(before->kind);
    return !before->starts_line && before[-1].kind != TOKEN_OPEN_CURLY && before[-1].kind != TOKEN_SEMICOLON;
}

static Meaning find_meaning(const Analysis *analysis, uint32_t offset, Surroundings *here) {
    surroundings_read(analysis, offset, here);
    Meaning meaning = {.module = find_module(analysis->module, offset)};
    if (meaning.module || !here->word)
        return meaning;
    if ((meaning.name = find_declared_here(&analysis->names, here->word->span)))
        return meaning;
    const bool is_assigned = token_is_assignment(here->word[1].kind);
    if (!is_assigned && (meaning.explanation = find_explanation(here, false)))
        return meaning;
    if (is_keyword(here) || (kind_of(here->before) != TOKEN_DOT && (meaning.local = find_local(here))))
        return meaning;
    return find_global(&analysis->names, here);
}

json_t *lsp_definition(const Question *question) {
    Surroundings here;
    const Meaning meaning = find_meaning(&question->document->analysis, question->start, &here);
    const Span span = meaning.local    ? meaning.local->span
                      : meaning.name   ? meaning.name->name->span
                      : meaning.module ? (Span){.source = meaning.module->tree->span.source}
                                       : (Span){0};
    json_t *location = span.source ? workspace_locate(question->workspace, question->document, span) : NULL;
    return location ? location : json_null();
}

/* Appends each type that the checker found for the name at `start`, once. */
static void write_types(const Analysis *analysis, uint32_t start, Text *text) {
    const TypeNotes *notes = compilation_type_notes(analysis->compilation);
    const char *types[MOST_TYPES];
    size_t count = 0;
    for (const TypeNote *note = notes->items; note && note < notes->items + notes->count; note++) {
        bool is_new = note->start == start && count < MOST_TYPES;
        for (size_t i = 0; is_new && i < count; i++)
            is_new = strcmp(types[i], note->type) != 0;
        if (is_new) {
            text_format(text, "%s%s", count ? ", or " : "", note->type);
            types[count++] = note->type;
        }
    }
}

static void add_paragraph(Text *text, const char *before, const char *body, const char *after) {
    if (*body)
        text_format(text, "%s%s%s%s", text->length ? "\n\n" : "", before, body, after);
}

static void add_types(const Analysis *analysis, const Token *word, const Meaning *meaning, Text *text) {
    Text types = {0};
    write_types(analysis, word->span.start, &types);
    if (!types.length && meaning->local)
        write_types(analysis, meaning->local->span.start, &types);
    const bool is_called = meaning->name ? meaning->name->sort == SORT_FUNCTION
                                         : meaning->explanation && word[1].kind == TOKEN_OPEN_ROUND;
    add_paragraph(text, is_called ? "It gives " : "It is ", text_string(&types), ".");
    text_free(&types);
}

static void write_hover(const Question *question, const Token *word, const Meaning *meaning, Text *text) {
    const Node *declaration = meaning->name ? meaning->name->declaration : NULL;
    const Span usage = declaration ? describe_heading(declaration) : word->span;
    Text part = {0};
    if (meaning->explanation)
        text_add(&part, meaning->explanation->usage);
    else
        text_add_bytes(&part, span_bytes(usage), span_length(usage));
    const bool is_marked = question->workspace->hovers_in_markdown;
    add_paragraph(text, is_marked ? "```abg\n" : "", text_string(&part), is_marked ? "\n```" : "");
    const size_t bare = text->length;
    add_types(&question->document->analysis, word, meaning, text);
    text_cut(&part, 0);
    if (declaration)
        describe_comments(declaration, &part);
    add_paragraph(text, "", meaning->explanation ? meaning->explanation->meaning : text_string(&part), "");
    if (declaration && !document_owns(question->document, declaration->span))
        add_paragraph(text, "From `", declaration->span.source->path, "`.");
    if (text->length == bare && !declaration && !meaning->local)
        text_cut(text, 0);
    text_free(&part);
}

/* A file is described by the comment that opens it. */
static void write_module(const Module *module, Text *text) {
    const Source *source = module->tree->span.source;
    Text comment = {0};
    Span line = span_line((Span){.source = source});
    for (uint32_t next = line.start; next < source->length && source->text[next] == '#';) {
        line = span_line((Span){source, next, next});
        next = line.end + (strncmp(source->text + line.end, "\r\n", 2) == 0 ? 2 : 1);
    }
    describe_comments(&(Node){.span = line}, &comment);
    add_paragraph(text, "`", source->path, "`");
    add_paragraph(text, "", text_string(&comment), "");
    text_free(&comment);
}

json_t *lsp_hover(const Question *question) {
    Surroundings here;
    const Meaning meaning = find_meaning(&question->document->analysis, question->start, &here);
    Text text = {0};
    if (meaning.module)
        write_module(meaning.module, &text);
    else if (here.word)
        write_hover(question, here.word, &meaning, &text);
    const char *format = question->workspace->hovers_in_markdown ? "markdown" : "plaintext";
    json_t *hover =
        text.length ? json_pack("{s:{s:s, s:o}, s:o*}", "contents", "kind", format, "value",
                                json_of_text(&text), "range", here.word ? place_range(here.word->span) : NULL)
                    : json_null();
    text_free(&text);
    return hover;
}
