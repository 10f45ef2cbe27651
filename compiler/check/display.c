/* `display` blocks: how the game is drawn. */
#include "compiler/check/declaration.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"

enum { MOST_ARGUMENTS = 5 };

typedef enum {
    TAKES_NOTHING,
    TAKES_STYLE,
    TAKES_NUMBERED,
    TAKES_COLOUR,
    TAKES_STRING,
    TAKES_KIND,
    TAKES_SIDE,
    TAKES_VARIABLE,
    TAKES_SET_VARIABLE,
    TAKES_COUNTERS,
    TAKES_NUMBER,
    TAKES_POINT,
    TAKES_SET,
    TAKES_RELATION,
} Takes;

typedef struct {
    const char *word;
    uint32_t least;
    Takes arguments[MOST_ARGUMENTS];
    const char *usage;
} HintForm;

static const HintForm forms[] = {
    {"style", 1, {TAKES_STYLE}, "`style` and then `squares`, `checkered`, `intersections` or `nodes`"},
    {"columns", 1, {TAKES_NUMBERED}, "`columns numbered`"},
    {"colours", 2, {TAKES_COLOUR, TAKES_COLOUR}, "`colours \"navy\", \"#e0a030\"`, with one for each side"},
    {"symbol",
     2,
     {TAKES_KIND, TAKES_STRING, TAKES_STRING},
     "`symbol KIND, \"TEXT\"`, or a text for each side"},
    {"edges", 1, {TAKES_RELATION}, "`edges RELATION`"},
    {"place", 3, {TAKES_POINT, TAKES_NUMBER, TAKES_NUMBER}, "`place POINT, X, Y`"},
    {"shade", 2, {TAKES_SET, TAKES_COLOUR}, "`shade SET, \"COLOUR\"`"},
    {"border", 2, {TAKES_SET, TAKES_SIDE}, "`border SET, SIDE`"},
    {"bar",
     5,
     {TAKES_SET_VARIABLE, TAKES_NUMBER, TAKES_NUMBER, TAKES_NUMBER, TAKES_NUMBER},
     "`bar VARIABLE, X1, Y1, X2, Y2`, with a variable that holds a set"},
    {"pits",
     1,
     {TAKES_COUNTERS, TAKES_COUNTERS},
     "`pits ARRAY` or `pits ARRAY, STORES`, with arrays of numbers"},
    {"hide", 1, {TAKES_VARIABLE}, "`hide VARIABLE`"},
};
enum { FORM_TOTAL = sizeof forms / sizeof *forms };

static bool is_style(const Node *node) {
    return node_is_word(node, "squares") || node_is_word(node, "checkered") ||
           node_is_word(node, "intersections") || node_is_word(node, "nodes");
}

static bool is_colour(const Node *node) {
    if (node->kind != NODE_STRING)
        return false;
    const size_t length = strlen(node->text);
    if (*node->text == '#')
        return (length == 4 || length == 7) && strspn(node->text + 1, "0123456789abcdefABCDEF") == length - 1;
    return length && strspn(node->text, "abcdefghijklmnopqrstuvwxyz") == length;
}

/* The name is not marked as used, since a variable that is only drawn still plays no part in the rules. */
static bool is_variable(Checker *checker, const Node *node, Takes takes) {
    const Symbol *symbol =
        node->kind == NODE_NAME ? name_table_find(&checker->scope->table, node->text) : NULL;
    if (!symbol || symbol->tag != SYMBOL_VARIABLE)
        return false;
    const Variable *variable = checker->game.variables[symbol->index];
    const TypeTag tag = variable->values.type ? variable->values.type->tag : TYPE_ERROR;
    if (takes == TAKES_VARIABLE || tag == TYPE_ERROR)
        return true;
    return takes == TAKES_COUNTERS ? tag == TYPE_INT && variable->rank : tag == TYPE_SET && !variable->rank;
}

/* Returns the argument, with a name as a string; or NULL if it is not written as the clause asks. */
static Term *check_argument(Checker *checker, const Node *node, Takes takes) {
    bool fits = false;
    switch (takes) {
    case TAKES_NUMBER: return check_as(checker, node, TYPE_INT);
    case TAKES_POINT: return check_as(checker, node, TYPE_POINT);
    case TAKES_SET: return check_as(checker, node, TYPE_SET);
    case TAKES_RELATION: return check_as(checker, node, TYPE_RELATION);
    case TAKES_NOTHING: break;
    case TAKES_STYLE: fits = is_style(node); break;
    case TAKES_NUMBERED: fits = node_is_word(node, "numbered"); break;
    case TAKES_COLOUR: fits = is_colour(node); break;
    case TAKES_STRING: fits = node->kind == NODE_STRING; break;
    case TAKES_KIND:
    case TAKES_SIDE:
        fits = node->kind == NODE_NAME;
        if (fits)
            find_constant(checker, node, takes == TAKES_KIND ? TYPE_KIND : TYPE_SIDE);
        break;
    default: fits = is_variable(checker, node, takes); break;
    }
    return fits ? term_string(checker, node->span, node->text) : NULL;
}

static bool is_declared_since(const Checker *checker, const Node *declaration, const Node *clause) {
    const Module *module = checker->request.module;
    for (; module && module->tree->span.source != clause->span.source; module = module->parent)
        if (declaration && declaration->span.source == module->tree->span.source)
            return true;
    return false;
}

/* A variant should not have to mend its parent's drawing of a board or a name that it no longer has. */
static bool is_outdated(const Checker *checker, const Node *clause, const HintForm *form) {
    if (clause->span.source == checker->request.module->tree->span.source)
        return false;
    for (uint32_t i = 0; i < clause->items.count && i < MOST_ARGUMENTS; i++) {
        const Node *node = clause->items.items[i];
        const Takes takes = form->arguments[i];
        if (takes >= TAKES_POINT && is_declared_since(checker, checker->board_declaration, clause))
            return true;
        if (takes >= TAKES_KIND && node->kind == NODE_NAME && takes <= TAKES_COUNTERS) {
            const Symbol *symbol = name_table_find(&checker->scope->table, node->text);
            if (!symbol ||
                (takes >= TAKES_VARIABLE && is_declared_since(checker, symbol->declaration, clause)))
                return true;
        }
    }
    return false;
}

static void check_hint(Checker *checker, const Node *clause, const HintForm *form) {
    TypedHint hint = {.word = form->word};
    if (clause->items.count < form->least || clause->items.count > MOST_ARGUMENTS) {
        report_clause(checker, clause->span, form->word, form->usage);
        return;
    }
    for (uint32_t i = 0; i < clause->items.count; i++) {
        Term *argument = check_argument(checker, clause->items.items[i], form->arguments[i]);
        if (!argument) {
            report_clause(checker, clause->items.items[i]->span, form->word, form->usage);
            return;
        }
        terms_add(checker, &hint.arguments, argument);
    }
    ARENA_APPEND(checker->arena, checker->game.hints, checker->game.hint_count, hint);
}

void check_display(Checker *checker, const Node *node) {
    const char *words[FORM_TOTAL + 1] = {NULL};
    for (size_t i = 0; i < FORM_TOTAL; i++)
        words[i] = forms[i].word;
    checker_enter(checker, ALLOW_CONSTANT, "`display`");
    for (uint32_t i = 0; i < node->items.count; i++) {
        const Node *clause = node->items.items[i];
        const int word = check_clause_name(checker, clause, words, "`display`");
        if (word != NO_INDEX && !is_outdated(checker, clause, &forms[word]))
            check_hint(checker, clause, &forms[word]);
    }
}
