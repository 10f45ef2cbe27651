/* Kinds of piece, with their lines and promotions. */
#include <ctype.h>

#include "compiler/check/declaration.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"
#include "compiler/check/statement.h"

enum { MAX_KINDS = 120, MAX_LETTER_BYTES = 8 };

static const char *in_case(Checker *checker, const char *letter, size_t length, int (*change)(int)) {
    char *copy = arena_string(checker->arena, letter, length);
    for (char *next = copy; change && *next; next++)
        *next = (char)change((unsigned char)*next);
    return copy;
}

static const char *first_letter(Checker *checker, const char *name) {
    size_t length = 1;
    while ((name[length] & 0xc0) == 0x80)
        length++;
    return in_case(checker, name, length, toupper);
}

static bool is_showable(const char *letter) {
    for (const char *next = letter; *next; next++)
        if ((unsigned char)*next <= ' ' || (*next == '/' && next > letter && next[1]))
            return false;
    return *letter && strlen(letter) <= MAX_LETTER_BYTES;
}

/* A letter that was only taken from a name is no error, so that a game need not give any. */
static void report_same_letter(Checker *checker, const Node *node, const Node *other, const char *shown) {
    const char *message = arena_format(checker->arena, "`%s` and `%s` are both shown as %s",
                                       other->name->text, node->name->text, shown);
    const Node *unlettered = node->left ? other : node;
    if (unlettered->left) {
        diagnostic_relate(checker->diagnostics,
                          checker_report(checker, CODE_BAD_PIECE, node->left->span, "%s", message),
                          other->name->span, "the other is declared here");
        return;
    }
    diagnose(checker->diagnostics, SEVERITY_WARNING, CODE_SAME_LETTER, unlettered->name->span, "%s", message)
        ->help = arena_format(checker->arena,
                              "pictures and FEN need a letter for each: put one in quotes after `piece %s`",
                              unlettered->name->text);
}

/* `taken` holds, for each letter that shows an earlier kind, that kind's declaration. */
static void check_letter(Checker *checker, Node *node, const char *letter, NameTable *taken) {
    const size_t length = strlen(letter);
    const char *slash = length && !node->is_neutral ? strchr(letter + 1, '/') : NULL;
    const char *shown[SIDE_COUNT] = {letter, letter};
    if (slash && slash[1]) {
        shown[0] = in_case(checker, letter, (size_t)(slash - letter), NULL);
        shown[1] = slash + 1;
    } else if (!node->is_neutral) {
        shown[0] = in_case(checker, letter, length, toupper);
        shown[1] = in_case(checker, letter, length, tolower);
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (node->left && !is_showable(shown[side])) {
            checker_report(checker, CODE_BAD_PIECE, node->left->span,
                           "a piece's letter is one or a few characters, without spaces")
                ->help = "write \"R\", or \"X/O\" to give each side its own";
            return;
        }
        const Node *other = name_table_find(taken, shown[side]);
        if (!other || node->left)
            name_table_store(taken, checker->arena, shown[side], node);
        if (other && other != node) {
            report_same_letter(checker, node, other, shown[side]);
            return;
        }
    }
}

static void check_line(Checker *checker, const Node *node, PieceKind *kind) {
    static const unsigned modes[] = {[FORM_MOVES] = LINE_MOVES,
                                     [FORM_CAPTURES] = LINE_CAPTURES,
                                     [FORM_REACHES] = LINE_MOVES | LINE_CAPTURES,
                                     [FORM_STRIKES] = LINE_STRIKES};
    PieceLine line = {
        .span = node->span,
        .modes = modes[node->form],
        .label = node->label ? node->label->text : NULL,
        .is_compulsory = node->is_compulsory,
        .action_span = node->body ? node->body->span : (Span){node->span.source, 0, 0},
    };
    checker_enter(checker, ALLOW_READING, "a piece's line");
    line.relation = check_as(checker, node->value, TYPE_RELATION);
    checker_enter(checker, ALLOW_RULE, "a `do` block");
    line.from = bind_local(checker, "from", node->span, type_plain(TYPE_POINT))->local;
    line.to = bind_local(checker, "to", node->span, type_plain(TYPE_POINT))->local;
    if (node->body)
        line.action = check_action(checker, node->body, false);
    ARENA_APPEND(checker->arena, kind->lines, kind->line_count, line);
    checker_limit_count(checker, kind->line_count, "lines in a piece", node->span);
}

/* `term` is a kind, or a constant that lists kinds, so that a variant can replace the list alone. */
static void add_promoted_kinds(Checker *checker, Promotion *promotion, const Term *term, const Node *name) {
    if (term->tag == TERM_CALL && !term->operands.count && term->definition->result) {
        add_promoted_kinds(checker, promotion, term->definition->result, name);
    } else if (term->tag == TERM_LIST) {
        for (uint32_t i = 0; i < term->operands.count; i++)
            add_promoted_kinds(checker, promotion, term->operands.items[i], name);
    } else if (term->tag != TERM_SCALAR || term->type->tag != TYPE_KIND || term->number == NO_INDEX) {
        if (term->type->tag != TYPE_ERROR)
            checker_report(checker, CODE_BAD_PIECE, name->span, "a piece cannot become `%s`", name->text)
                ->help = "name kinds of piece, or a `const` that lists them, such as `[queen, rook]`";
    } else if (checker->game.kinds[term->number].is_neutral) {
        checker_report(checker, CODE_BAD_PIECE, name->span,
                       "a side's piece cannot become `%s`, which is neutral",
                       checker->game.kinds[term->number].name)
            ->help = "`put` it on `to` in the line's `do` block instead";
    } else {
        ARENA_APPEND(checker->arena, promotion->kinds, promotion->kind_count, (uint32_t)term->number);
    }
}

static void check_promotion(Checker *checker, const Node *node, PieceKind *kind) {
    checker_enter(checker, ALLOW_READING, "a promotion");
    const Binding *from = bind_local(checker, "from", node->span, type_plain(TYPE_POINT));
    Promotion promotion = {.span = node->span, .from = from->local};
    promotion.region = check_as(checker, node->value, TYPE_SET);
    promotion.uses_from = from->is_used;
    check_distinct(checker, node->items);
    for (uint32_t i = 0; i < node->items.count; i++)
        add_promoted_kinds(checker, &promotion, check_expression(checker, node->items.items[i]),
                           node->items.items[i]);
    ARENA_APPEND(checker->arena, kind->promotions, kind->promotion_count, promotion);
}

static void check_aims(Checker *checker, const Node *node, PieceKind *kind) {
    if (kind->aims)
        checker_report_twice(checker, node->value->span, kind->aims->span, "`aims at`");
    checker_enter(checker, ALLOW_READING, "a piece's aim");
    kind->aims = check_as(checker, node->value, TYPE_SET);
}

static void check_concurrent_clause(Checker *checker, const Node *node) {
    const char *refused = NULL;
    if (node->kind == NODE_PROMOTION)
        refused = "promotions";
    else if (node->kind == NODE_LINE && node->form != FORM_MOVES)
        refused = "lines other than `moves`";
    else if (node->kind == NODE_LINE && node->body)
        refused = "`do` blocks";
    if (refused)
        checker_report(checker, CODE_NOT_CONCURRENT, node->span, "a game of concurrent turns has no %s",
                       refused)
            ->help = "say in `resolve` what happens once the units have arrived";
}

static void check_units(Checker *checker, const Node *node, PieceKind *kind) {
    const bool is_concurrent = checker->game.turn_order != TURNS_ALTERNATE;
    checker_enter(checker, ALLOW_CONSTANT, "the number of units");
    if (node->right && node->is_neutral)
        checker_report(checker, CODE_BAD_PIECE, node->right->span, "a neutral piece has no units");
    else if (node->right)
        kind->units = check_as(checker, node->right, TYPE_INT);
    else if (!node->is_neutral && (is_concurrent || checker->plan.is_shared))
        checker_report(checker, CODE_BAD_PIECE, kind->span, "`%s` needs `units`, since %s", kind->name,
                       is_concurrent ? "the turns are concurrent" : "the board is shared")
            ->help = "say how many of them a side may have, as in `units 4`";
}

static void check_piece(Checker *checker, const Node *node, PieceKind *kind) {
    kind->letter = node->left ? node->left->text : first_letter(checker, kind->name);
    checker_need(checker, NEED_BOARD, kind->span);
    checker_enter(checker, ALLOW_CONSTANT, "a piece's value");
    if (node->value)
        kind->value = check_as(checker, node->value, TYPE_INT);
    check_units(checker, node, kind);
    if (node->is_neutral && node->items.count)
        checker_report(checker, CODE_BAD_PIECE, node->items.items[0]->span,
                       "a neutral piece belongs to no side, so it has no moves of its own")
            ->help = "let a `move` rule `shift` it";
    for (uint32_t i = 0; i < node->items.count; i++) {
        const Node *clause = node->items.items[i];
        if (checker->game.turn_order != TURNS_ALTERNATE)
            check_concurrent_clause(checker, clause);
        if (clause->kind == NODE_LINE)
            check_line(checker, clause, kind);
        else if (clause->kind == NODE_PROMOTION)
            check_promotion(checker, clause, kind);
        else
            check_aims(checker, clause, kind);
    }
}

void check_pieces(Checker *checker) {
    NameTable letters = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < checker->declarations.count; i++) {
        Node *node = checker->declarations.items[i];
        if (node->kind != NODE_PIECE)
            continue;
        if (count == MAX_KINDS)
            checker_report(checker, CODE_BEYOND_LIMIT, node->name->span,
                           "a game has at most %d kinds of piece", MAX_KINDS);
        PieceKind *kind = &checker->game.kinds[count++];
        check_piece(checker, node, kind);
        check_letter(checker, node, kind->letter, &letters);
    }
}
