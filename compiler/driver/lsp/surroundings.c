#include "compiler/driver/lsp/surroundings.h"

typedef struct {
    const Token *opener;
    uint32_t local_count; /* before it */
    bool is_heading;      /* it holds the declaration's parameters, which outlast it */
    bool is_binder;
} Bracket;

typedef struct {
    Surroundings *here;
    const Token *first, *end; /* of the declaration */
    Bracket brackets[MAX_NESTING];
} Reader;

static bool ends_line_between(const Source *source, uint32_t start, uint32_t end) {
    return memchr(source->text + start, '\n', end - start) || memchr(source->text + start, '\r', end - start);
}

/* `(x in D` may also be a test. It is a binder if a colon follows, or if there is still room for one. */
static bool is_binder(const Token *opener, const Token *end) {
    if (opener + 2 >= end || !token_is_name(opener[1].kind) || opener[2].kind != TOKEN_IN)
        return false;
    uint32_t depth = 0;
    for (const Token *token = opener; token < end; token++) {
        depth += token_is_opener(token->kind);
        depth -= token_is_closer(token->kind);
        if (!depth || (depth == 1 && token->kind == TOKEN_COLON))
            return depth > 0;
    }
    return true;
}

static bool opens_heading(const Token *heading, const Token *opener) {
    if (opener->kind != TOKEN_OPEN_ROUND)
        return false;
    if (heading->kind == TOKEN_PLAN)
        return opener - heading == 4;
    return opener - heading == 2 &&
           (heading->kind == TOKEN_FN || heading->kind == TOKEN_MOVE || heading->kind == TOKEN_STEP ||
            heading->kind == TOKEN_GOAL || heading->kind == TOKEN_MODEL);
}

/* Returns the last local name if it is pending at the present depth, or else NULL. */
static LocalName *pending_local(Surroundings *here) {
    LocalName *last = here->local_count ? &here->locals[here->local_count - 1] : NULL;
    return last && last->is_pending && last->depth == here->depth ? last : NULL;
}

static void open_bracket(Reader *reader, const Token *opener) {
    Surroundings *here = reader->here;
    Bracket *bracket = &reader->brackets[here->depth];
    *bracket = (Bracket){opener, here->local_count, opens_heading(here->heading, opener),
                         is_binder(opener, reader->end)};
    LocalName *pending = pending_local(here);
    if (pending && pending->token[-1].kind == TOKEN_FOR && opener->kind == TOKEN_OPEN_CURLY &&
        token_ends_value(opener[-1].kind)) {
        pending->is_pending = false;
        bracket->local_count--; /* a loop's name ends with its block */
    }
    here->depth++;
}

static bool declares(const Reader *reader, const Token *name) {
    const uint32_t depth = reader->here->depth;
    if (!depth || !token_is_name(name->kind))
        return false;
    const Bracket *bracket = &reader->brackets[depth - 1];
    const TokenKind before = name[-1].kind;
    if (before == TOKEN_LET || before == TOKEN_VAR || before == TOKEN_FOR)
        return true;
    return (name - 1 == bracket->opener || before == TOKEN_COMMA) &&
           (bracket->is_heading || (bracket->is_binder && name[1].kind == TOKEN_IN));
}

static void read_token(Reader *reader, const Token *token) {
    Surroundings *here = reader->here;
    LocalName *pending = pending_local(here);
    const bool ends_value = token->kind == TOKEN_COMMA || token->kind == TOKEN_COLON ||
                            token->kind == TOKEN_SEMICOLON || token_is_closer(token->kind) ||
                            (token->starts_line && !token_is_binary(token->kind) &&
                             token->kind != TOKEN_OPEN_CURLY && pending && token_ends_value(token[-1].kind));
    if (pending && ends_value)
        pending->is_pending = false;
    if (token_is_opener(token->kind) && here->depth < MAX_NESTING) {
        open_bracket(reader, token);
    } else if (token_is_closer(token->kind) && here->depth) {
        const Bracket *bracket = &reader->brackets[--here->depth];
        if (!bracket->is_heading)
            here->local_count = bracket->local_count;
    } else if (declares(reader, token) && here->local_count < MOST_LOCALS) {
        here->locals[here->local_count++] = (LocalName){token, here->depth, true};
    }
}

/* Sets the reader to the last declaration that starts at `last` or before it. */
static void find_declaration(Reader *reader, const Analysis *analysis, const Token *last) {
    const Nodes nodes = analysis->module->tree->items;
    uint32_t count = 0;
    while (count < nodes.count && nodes.items[count]->span.start <= last->span.start)
        count++;
    reader->first = reader->end = last;
    while (reader->first > analysis->tokens.items &&
           (!count || reader->first->span.start > nodes.items[count - 1]->span.start))
        reader->first--;
    while (reader->end->kind != TOKEN_EOF &&
           (count == nodes.count || reader->end->span.start < nodes.items[count]->span.start))
        reader->end++;
}

/* Returns the innermost bracket that is open, or NULL. */
static const Token *innermost_opener(const Reader *reader) {
    return reader->here->depth ? reader->brackets[reader->here->depth - 1].opener : NULL;
}

static Space space_at(const Reader *reader) {
    const Surroundings *here = reader->here;
    const Token *opener = innermost_opener(reader);
    const TokenKind heading = kind_of(here->heading);
    const Token *word = here->before;
    if (!opener)
        return heading == TOKEN_GOAL || heading == TOKEN_MODEL || heading == TOKEN_PLAN ? SPACE_GOALS
               : heading == TOKEN_COMPULSORY                                            ? SPACE_RULES
                                                                                        : SPACE_VALUES;
    const bool goes_on = kind_of(word) == TOKEN_THEN &&
                         (word->starts_line || word - 1 == opener || word[-1].kind == TOKEN_SEMICOLON);
    return goes_on || (opener > reader->first && span_reads(opener[-1].span, "can")) ? SPACE_RULES
                                                                                     : SPACE_VALUES;
}

static bool begins_statement(const Reader *reader, uint32_t start) {
    const Surroundings *here = reader->here;
    const Token *before = here->before;
    if (here->depth && kind_of(innermost_opener(reader)) != TOKEN_OPEN_CURLY)
        return false;
    return !before || before->kind == TOKEN_SEMICOLON || before->kind == TOKEN_OPEN_CURLY ||
           (token_ends_value(before->kind) &&
            ends_line_between(before->span.source, before->span.end, start));
}

static bool is_in_text(const Source *source, const Token *before, uint32_t offset) {
    if (kind_of(before) == TOKEN_STRING && offset < before->span.end + before->is_faulty)
        return true;
    const uint32_t gap = before ? before->span.end : 0;
    for (; offset > gap && source->text[offset - 1] != '\n' && source->text[offset - 1] != '\r'; offset--)
        if (source->text[offset - 1] == '#')
            return true;
    return false;
}

void surroundings_read(const Analysis *analysis, uint32_t offset, Surroundings *here) {
    const Token *tokens = analysis->tokens.items;
    const Token *next = tokens;
    while (next->kind != TOKEN_EOF &&
           (token_is_word(next->kind) ? next->span.end : next->span.start) < offset)
        next++;
    *here = (Surroundings){.word = token_is_word(next->kind) && next->span.start <= offset ? next : NULL,
                           .before = next > tokens ? next - 1 : NULL};
    here->is_in_text = !here->word && is_in_text(analysis->module->tree->span.source, here->before, offset);
    const Token *last = here->word ? here->word : here->before;
    Reader reader = {.here = here};
    if (last) {
        find_declaration(&reader, analysis, last);
        const Token *first = reader.first;
        const bool is_qualified =
            first->kind == TOKEN_NEUTRAL || (first->kind == TOKEN_COMPULSORY && first[1].kind == TOKEN_MOVE);
        here->heading = first + is_qualified;
        for (const Token *token = first; token <= last; token++)
            read_token(&reader, token);
    }
    const uint32_t start = here->word ? here->word->span.start : offset;
    here->begins_statement =
        start >= (here->before ? here->before->span.end : 0) && begins_statement(&reader, start);
    if (here->begins_statement && !here->depth) {
        here->heading = NULL;
        here->local_count = 0;
    }
    here->space = space_at(&reader);
}
