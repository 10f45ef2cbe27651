/* The words that may be typed at a place. The editor narrows them by what has been typed already. */
#include "compiler/driver/bundle.h"
#include "compiler/driver/lsp/describe.h"
#include "compiler/driver/lsp/features.h"
#include "runtime/commands/command.h"

/* The protocol's CompletionItemKind. */
typedef enum {
    ITEM_METHOD = 2,
    ITEM_FUNCTION = 3,
    ITEM_FIELD = 5,
    ITEM_VARIABLE = 6,
    ITEM_CLASS = 7,
    ITEM_MODULE = 9,
    ITEM_VALUE = 12,
    ITEM_ENUM = 13,
    ITEM_KEYWORD = 14,
} ItemKind;

typedef struct {
    const Question *question;
    json_t *items;
    json_t *labels; /* an object with a key for each, since an earlier word hides a later */
} Menu;

static json_t *documentation(const Menu *menu, const char *text) {
    if (!*text)
        return NULL;
    return menu->question->workspace->completes_in_markdown
               ? json_pack("{s:s, s:o}", "kind", "markdown", "value", json_of_string(text))
               : json_of_string(text);
}

static void offer(Menu *menu, const char *label, ItemKind kind, const char *detail, const char *meaning) {
    if (json_object_get(menu->labels, label))
        return;
    json_object_set_new_nocheck(menu->labels, label, json_true());
    lsp_append(&menu->items, json_pack("{s:o, s:i, s:o*, s:o*}", "label", json_of_string(label), "kind",
                                       (int)kind, "detail", *detail ? json_of_string(detail) : NULL,
                                       "documentation", documentation(menu, meaning)));
}

static void offer_name(Menu *menu, const Name *name) {
    static const ItemKind kinds[] = {
        [SORT_CONSTANT] = ITEM_VALUE, [SORT_LET] = ITEM_VALUE,    [SORT_FUNCTION] = ITEM_FUNCTION,
        [SORT_ENUM] = ITEM_ENUM,      [SORT_MEMBER] = ITEM_VALUE, [SORT_PIECE] = ITEM_CLASS,
        [SORT_VARIABLE] = ITEM_FIELD, [SORT_RULE] = ITEM_METHOD,  [SORT_GOAL] = ITEM_METHOD,
        [SORT_OTHER] = ITEM_VALUE,
    };
    const Span heading = describe_heading(name->declaration);
    Text detail = {0};
    Text comments = {0};
    text_add_bytes(&detail, span_bytes(heading), span_length(heading));
    describe_comments(name->declaration, &comments);
    offer(menu, name->name->text, kinds[name->sort], text_string(&detail), text_string(&comments));
    text_free(&detail);
    text_free(&comments);
}

/* `sorts` has a bit for each Sort. The name that is being typed is not offered as its own completion. */
static void offer_names(Menu *menu, const Surroundings *here, unsigned sorts) {
    const Names *names = &menu->question->document->analysis.names;
    for (uint32_t i = 0; i < names->count; i++) {
        const Name *name = &names->items[i];
        if (sorts >> name->sort & 1 &&
            !(here->word && span_bytes(here->word->span) == span_bytes(name->name->span)))
            offer_name(menu, name);
    }
}

static void offer_locals(Menu *menu, const Surroundings *here) {
    Text label = {0};
    for (const LocalName *local = here->locals; local < here->locals + here->local_count; local++) {
        text_cut(&label, 0);
        text_add_bytes(&label, span_bytes(local->token->span), span_length(local->token->span));
        if (local->token != here->word)
            offer(menu, text_string(&label), ITEM_VARIABLE, "", "");
    }
    text_free(&label);
}

static void offer_files(Menu *menu, const char *folder) {
    Text label = {0};
    for (const BundledFile *file = bundled_files; file->path; file++) {
        size_t length = 0;
        const char *name = bundle_source_name(file, folder, &length);
        if (!name)
            continue;
        text_cut(&label, 0);
        text_add_bytes(&label, name, length);
        offer(menu, text_string(&label), ITEM_MODULE, file->path, "");
    }
    text_free(&label);
}

/* Offers the words that may open what begins here; returns whether statements do. */
static bool offer_openers(Menu *menu, const Surroundings *here) {
    bool has_statements = false;
    for (const Explanation *explanation = explanations; explanation->word; explanation++) {
        if (explanation_opens(explanation, here)) {
            offer(menu, explanation->word, ITEM_KEYWORD, explanation->usage, explanation->meaning);
            has_statements = explanation->place == TOKEN_DO;
        }
    }
    return has_statements;
}

static void offer_values(Menu *menu, const Surroundings *here) {
    offer_locals(menu, here);
    if (here->space == SPACE_GOALS)
        offer_names(menu, here, 1U << SORT_GOAL);
    offer_names(menu, here, kind_of(here->heading) == TOKEN_WITHOUT ? ~0U : (1U << SORT_RULE) - 1);
    for (const Explanation *builtin = explanations; builtin->word; builtin++)
        if (builtin->place == TOKEN_NAME)
            offer(menu, builtin->word, strchr(builtin->usage, '(') ? ITEM_FUNCTION : ITEM_VALUE,
                  builtin->usage, builtin->meaning);
    for (TokenKind kind = TOKEN_TRUE; kind <= TOKEN_WITH; kind++)
        if (kind <= TOKEN_THEN || kind >= TOKEN_EXTENDS || kind == TOKEN_ON || kind == TOKEN_DRAW)
            offer(menu, token_text(kind), ITEM_KEYWORD, "", "");
}

static void fill(Menu *menu, const Surroundings *here) {
    if (kind_of(here->before) == TOKEN_DOT && kind_of(here->heading) != TOKEN_MAPPING) {
        offer_names(menu, here, 1U << SORT_PIECE);
        offer(menu, "pieces", ITEM_VALUE, "", "All of the side's pieces.");
    } else if (kind_of(here->before) == TOKEN_EXTENDS) {
        offer_files(menu, EXAMPLE_FOLDER);
    } else if (kind_of(here->heading) == TOKEN_IMPORT) {
        offer_files(menu, LIBRARY_FOLDER);
    } else if (here->space == SPACE_RULES) {
        offer_names(menu, here, 1U << SORT_RULE | 1U << SORT_PIECE);
    } else if (offer_openers(menu, here) || !here->begins_statement) {
        offer_values(menu, here);
    }
}

json_t *lsp_completion(const Question *question) {
    Surroundings here;
    surroundings_read(&question->document->analysis, question->start, &here);
    Menu menu = {question, json_array(), json_object()};
    /* An editor asks after each dot, but those of a range begin nothing. */
    const bool follows_range =
        kind_of(here.before) == TOKEN_RANGE && here.before->span.end == question->start;
    if (!here.is_in_text && !(follows_range && !here.word))
        fill(&menu, &here);
    json_decref(menu.labels);
    return menu.items;
}
