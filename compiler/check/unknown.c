/* The last resort for a name: it is a point of the board, or else a mistake to explain. */
#include <ctype.h>

#include "compiler/check/builtin.h"
#include "compiler/check/scope.h"

static bool looks_like_point(const char *name) {
    enum { MOST_COLUMN_LETTERS = 2 };
    size_t letters = 0;
    while (isalpha((unsigned char)name[letters]))
        letters++;
    const size_t digits = strspn(name + letters, "0123456789");
    return letters && letters <= MOST_COLUMN_LETTERS && digits && !name[letters + digits];
}

static const char *lower_case(Checker *checker, const char *name) {
    char *copy = arena_string(checker->arena, name, strlen(name));
    for (char *next = copy; *next; next++)
        *next = (char)tolower((unsigned char)*next);
    return copy;
}

static void report_off_board(Checker *checker, const Node *name) {
    const Board *board = checker->board;
    const char *size = arena_format(checker->arena, "%u", board->extent[0]);
    for (uint32_t axis = 1; axis < board->dimensions; axis++)
        size = arena_format(checker->arena, "%s x %u", size, board->extent[axis]);
    Diagnostic *diagnostic = checker_report(checker, CODE_UNKNOWN_NAME, name->span,
                                            "%s is not on this %s board", name->text, size);
    diagnostic_relate(checker->diagnostics, diagnostic, checker->plan.shape->span, "the board is given here");
    if (board->naming == NAMING_DIGITS)
        diagnostic->help = "its points are named by digits, and written with their coordinates: `point(...)`";
}

static const char *nearest_name(Checker *checker, const char *name) {
    const Frame *frame = checker->frame;
    Spelling spelling = {.written = name};
    for (const Binding *binding = frame->bindings; binding; binding = binding->outer)
        spelling_offer(&spelling, binding->local->name);
    scope_offer(frame->scope, &spelling);
    for (uint32_t i = 0; i < frame->scope->visible_count; i++)
        scope_offer(frame->scope->visible[i], &spelling);
    builtin_offer(&spelling);
    for (uint32_t i = 0; checker->board && checker->board->names && i < checker->board->slots; i++)
        spelling_offer(&spelling, checker->board->names[i]);
    return spelling.best;
}

/* Returns a hint for a word that everyday speech or another language has, or NULL. */
static const char *hint_for_synonym(const Checker *checker, const Node *name) {
    static const char compass[] = "on a flat board the library names its directions by the compass; "
                                  "`offset(0, 1)` is a step up, and `offset(1, 0)` one to the right";
    static const char other_side[] = "the other side is `they`, and its pieces are `their.pieces`";
    static const char counting[] = "`count(...)` gives the number of members of a set or a list";
    static const struct {
        const char *word, *hint;
    } synonyms[] = {
        {"up", compass},          {"down", compass},     {"left", compass}, {"right", compass},
        {"opponent", other_side}, {"enemy", other_side}, {"len", counting}, {"length", counting},
    };
    const bool is_flat = checker->board && checker->board->dimensions == 2;
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++)
        if (node_is_word(name, synonyms[i].word) && (is_flat || synonyms[i].hint != compass))
            return synonyms[i].hint;
    return NULL;
}

/* Returns a hint for a name that means something elsewhere, or NULL. */
static const char *hint_for(Checker *checker, const Node *name) {
    if (node_is_word(name, "my") || node_is_word(name, "their"))
        return "`my` and `their` stand before a kind, as in `my.pieces`; the sides are `me` and `they`";
    if (node_is_word(name, "from") || node_is_word(name, "to"))
        return "`from` and `to` are known in the `do` block of a piece's line";
    if (checker->frame->scope != checker->scope && name_table_find(&checker->scope->table, name->text))
        return "a library does not see the game's names: pass it as an argument";
    if (name_table_find(&checker->rules.table, name->text))
        return arena_format(checker->arena,
                            "`%s` names a rule: `can(%s)` says whether it has a move, and "
                            "`then %s` goes on with it",
                            name->text, name->text, name->text);
    return hint_for_synonym(checker, name);
}

/* Offers the import on a line of its own below `game`. */
static void offer_import(Checker *checker, Diagnostic *diagnostic, const char *library) {
    const Module *module = checker->request.module;
    const Span game = module->game->span;
    if (module->holds_mappings || diagnostic->span.source != game.source)
        return;
    const uint32_t end = span_line((Span){game.source, game.end, game.end}).end;
    const char *line_end = game.source->text[end] == '\r' ? "\r\n" : "\n";
    checker_offer_fix(diagnostic, (Span){game.source, end, end},
                      arena_format(checker->arena, "%simport %s", line_end, library));
}

/* One import mends every name of its library, so only the first of them is reported. */
static void report_missing_import(Checker *checker, const Node *name, const char *library) {
    const char *key = arena_format(checker->arena, "%s %s", library, name->span.source->path);
    if (name_table_store(&checker->missing_imports, checker->arena, key, checker)) {
        checker->failure_count++;
        return;
    }
    Diagnostic *diagnostic =
        checker_report(checker, CODE_UNKNOWN_NAME, name->span,
                       "`%s` is in the library %s, which is not imported", name->text, library);
    diagnostic->help = arena_format(checker->arena, "add `import %s`", library);
    offer_import(checker, diagnostic, library);
}

static void report_unknown(Checker *checker, const Node *name) {
    const char *hint = hint_for(checker, name);
    const char *library = hint ? NULL : checker->request.find_library(checker->request.context, name->text);
    if (library) {
        report_missing_import(checker, name, library);
        return;
    }
    Diagnostic *diagnostic =
        checker_report(checker, CODE_UNKNOWN_NAME, name->span, "nothing is named `%s`", name->text);
    diagnostic->help = hint;
    if (!hint)
        checker_suggest(checker, diagnostic, name->span, nearest_name(checker, name->text));
}

Term *find_point(Checker *checker, const Node *name) {
    const Board *board = checker->board;
    const bool is_like_point = looks_like_point(name->text);
    const bool has_board = board && board->shape != BOARD_NONE;
    const Point point = has_board ? board_find_point(board, name->text, strlen(name->text)) : NOWHERE;
    if (point != NOWHERE) {
        const char *lower = lower_case(checker, name->text);
        if (board->naming != NAMING_LETTERS || node_is_word(name, lower))
            return term_scalar(checker, name->span, type_plain(TYPE_POINT), point);
        Diagnostic *diagnostic =
            checker_report(checker, CODE_UNKNOWN_NAME, name->span, "a point's name is written in lower case");
        checker_suggest(checker, diagnostic, name->span, lower);
        return term_failure(checker, name->span);
    }

    const bool is_board_lost = !board && !checker->is_board_stage && checker->board_declaration;
    const Node *shape = is_board_lost ? checker->board_declaration->value : NULL;
    const bool is_graph_lost = shape && shape->kind == NODE_CALL && node_is_word(shape->left, "graph");
    if (is_graph_lost || (is_like_point && (is_board_lost || checker->frame->forgives_points)))
        checker->failure_count++;
    else if (!is_like_point || (board && board->shape == BOARD_GRAPH))
        report_unknown(checker, name);
    else if (checker_need(checker, NEED_BOARD, name->span))
        report_off_board(checker, name);
    return term_failure(checker, name->span);
}
