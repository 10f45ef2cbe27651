#include <criterion/criterion.h>
#include <inttypes.h>

#include "compiler/driver/bundle.h"
#include "compiler/syntax/codes.h"
#include "compiler/syntax/format.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/random.h"

static Arena arena;
static Diagnostics diagnostics;

static void tear_down(void) {
    arena_free(&arena);
}

TestSuite(syntax, .timeout = 60, .fini = tear_down);

static const Source *source_of(const char *text) {
    diagnostics = (Diagnostics){.arena = &arena};
    return arena_copy(&arena, &(Source){.path = "a.abg", .text = text, .length = strlen(text)}, 1,
                      sizeof(Source));
}

static const Node *parse(const char *text) {
    return parse_source(source_of(text), &diagnostics);
}

static const char *kept(Text *text) {
    const char *copy = arena_string(&arena, text_string(text), text->length);
    text_free(text);
    return copy;
}

static const char *messages(void) {
    Text text = {0};
    diagnostics_write(&diagnostics, true, false, &text);
    return kept(&text);
}

static const char *text_of(const Node *node) {
    return arena_string(&arena, span_bytes(node->span), span_length(node->span));
}

static const char *operation_text(Operation operation) {
    static const char *const texts[] = {
        [OPERATION_NONE] = "=",        [OPERATION_NOT] = "not",       [OPERATION_NEGATE] = "-",
        [OPERATION_SEQUENCE] = "->",   [OPERATION_MULTIPLY] = "*",    [OPERATION_DIVIDE] = "/",
        [OPERATION_REMAINDER] = "%",   [OPERATION_ADD] = "+",         [OPERATION_SUBTRACT] = "-",
        [OPERATION_INTERSECT] = "&",   [OPERATION_UNION] = "|",       [OPERATION_RANGE] = "..",
        [OPERATION_EQUAL] = "==",      [OPERATION_NOT_EQUAL] = "!=",  [OPERATION_LESS] = "<",
        [OPERATION_LESS_EQUAL] = "<=", [OPERATION_GREATER] = ">",     [OPERATION_GREATER_EQUAL] = ">=",
        [OPERATION_IN] = "in",         [OPERATION_NOT_IN] = "not in", [OPERATION_AND] = "and",
        [OPERATION_OR] = "or",
    };
    return texts[operation];
}

/* Writes a tree with each inner node in parentheses, led by its operator or else by its kind's word. */
static void write_tree(const Node *node, void *context) {
    static const char *const words[NODE_BINDER + 1] = {
        [NODE_CONDITIONAL] = "if", [NODE_CALL] = "call",   [NODE_INDEX] = "index", [NODE_MEMBER] = ".",
        [NODE_LIST] = "list",      [NODE_SET] = "set",     [NODE_BINDER] = ":",    [NODE_BINDING] = "bind",
        [NODE_BLOCK] = "block",    [NODE_SHIFT] = "shift", [NODE_PUT] = "put",     [NODE_REMOVE] = "remove",
        [NODE_NEXT_STEP] = "next", [NODE_IF] = "when",     [NODE_THEN] = "then",   [NODE_ASSIGN] = "=",
        [NODE_LET] = "let",
    };
    Text *text = context;
    if (node->text || node->kind == NODE_NUMBER) {
        text_format(text, " %s", node->text ? node->text : text_of(node));
        return;
    }
    text_format(text, " (%s", node->operation ? operation_text(node->operation) : words[node->kind]);
    node_visit_children(node, write_tree, text);
    text_add_char(text, ')');
}

static const Node *only_declaration(const char *text) {
    const Node *file = parse(text);
    cr_assert_eq(diagnostics.count, 0, "%s", messages());
    cr_assert_eq(file->items.count, 1, "%s", text);
    return file->items.items[0];
}

static void expect_shape(const Node *node, const char *shape) {
    Text text = {0};
    write_tree(node, &text);
    cr_expect_str_eq(text.bytes + 1, shape, "%s, not %s", text.bytes + 1, shape);
    text_free(&text);
}

static void expect_value(const char *expression, const char *shape) {
    expect_shape(only_declaration(arena_format(&arena, "const c = %s", expression))->value, shape);
}

static void expect_block(const char *statements, const char *shape) {
    expect_shape(only_declaration(arena_format(&arena, "start {%s}", statements))->body, shape);
}

static const char *repeated(const char *before, const char *middle, const char *after, int count) {
    Text text = {0};
    text_add(&text, "const c = ");
    for (int i = 0; i < count; i++)
        text_add(&text, before);
    text_add(&text, middle);
    for (int i = 0; i < count; i++)
        text_add(&text, after);
    return kept(&text);
}

static void expect_one_error(const char *text, int code) {
    parse(text);
    cr_assert_eq(diagnostics.count, 1, "%s", messages());
    cr_expect_eq(diagnostics.items[0]->code, code, "%s", messages());
}

Test(syntax, operators_bind_as_the_specification_lists_them) {
    expect_value("a or b and not c == d..e | f & g + h * i -> -j(k)",
                 "(or a (and b (not (== c (.. d (| e (& f (+ g (* h (-> i (- (call j k))))))))))))");
    expect_value("-a -> b * c + d & e | f..g < h and i or j",
                 "(or (and (< (.. (| (& (+ (* (-> (- a) b) c) d) e) f) g) h) i) j)");
    expect_value("a - b - c / d % e", "(- (- a b) (% (/ c d) e))");
    expect_value("not a not in b", "(not (not in a b))");
    expect_value("(a < b) == c", "(== (< a b) c)");
    expect_value("f(x)(y)[1].k", "(. k (index (call (call f x) y) 1))");
    const Node *conditional = only_declaration("const c = if a then b else c or d")->value;
    expect_shape(conditional->right, "(or c d)");
}

Test(syntax, binders_and_collections) {
    expect_value("all(x in 1..n, p in a | b: p in s)",
                 "(call all (: (in p s) (bind x (.. 1 n)) (bind p (| a b))))");
    expect_value("{p in s: p}", "(set (: p (bind p s)))");
    expect_value("{p in s}", "(set (in p s))");
    expect_value("[{}, [], f(),]", "(list (set) (list) (call f))");
}

Test(syntax, soft_keywords_are_names_outside_their_places) {
    expect_block(
        "shift from to to; remove between(from, to) from on; put on on on; score = at(value)",
        "(block (shift from to) (remove (call between from to) on) (put on on) (= score (call at value)))");
    cr_expect_str_eq(only_declaration("target win when when")->condition->text, "when");
    cr_expect_str_eq(only_declaration("target win: loss when win")->label->text, "win");
    cr_expect_str_eq(only_declaration("fn f(step, board) = step")->items.items[1]->text, "board");
    cr_expect_eq(only_declaration("compulsory move, captures")->kind, NODE_COMPULSORY);
    cr_expect(only_declaration("compulsory move move {}")->is_compulsory);
    cr_expect_str_eq(only_declaration("piece value value value units units")->right->text, "units");
    cr_expect_str_eq(only_declaration("without target,\nforbid")->items.items[1]->text, "forbid");
}

Test(syntax, a_variable_has_indexes_and_not_lists) {
    const Node *variable = only_declaration("var score: [side] [n[1]] -3..(3) = [1]");
    cr_assert_eq(variable->items.count, 2);
    expect_shape(variable->items.items[1], "(index n 1)");
    expect_shape(variable->domain, "(.. (- 3) (3))");
    expect_shape(variable->value, "(list 1)");
}

Test(syntax, a_line_goes_on_only_where_the_rules_say) {
    expect_value("\n a +\n b\n # why\n | c\n\n and f(\nd\n)", "(and (| (+ a b) c) (call f d))");
    expect_value("{\n a,\n b,\n}", "(set a b)");
    expect_value("if a\n then b\n else\n c", "(if b a c)");
    expect_block("\nlet a = b\nf(c);;\n", "(block (let a b) (call f c))");
    expect_block("if a\n{\nthen b\n}\nelse\n{}\nthen c",
                 "(block (when a (block (then (next b))) (block)) (then (next c)))");
    cr_expect_not_null(only_declaration("target win\n when\n a")->condition);
    cr_expect_not_null(only_declaration("piece p {\n moves a\n do {}\n}")->items.items[0]->body);
    cr_expect_eq(parse("abg 1; game \"g\"\r\nsides a, b\rconst c = 1")->items.count, 4);
}

Test(syntax, leaves_hold_their_values_and_places) {
    const Node *piece =
        only_declaration("\xEF\xBB\xBFneutral piece tür \"\\\"\\\\\" value 4611686018427387904 # end");
    cr_expect(piece->is_neutral);
    cr_expect_str_eq(text_of(piece->name), "tür");
    cr_expect_str_eq(piece->left->text, "\"\\");
    cr_expect_eq(piece->value->number, INT64_C(1) << 62);
    cr_expect_eq(span_column(piece->span), 1);
    cr_expect_eq(span_column(piece->left->span), 19);
    cr_expect_str_eq(text_of(only_declaration("const c = (a) * (b + 1)")->value), "(a) * (b + 1)");
    expect_one_error("const c = 4611686018427387905", SYNTAX_NUMBER);
}

Test(syntax, each_limit_holds_on_both_sides) {
    only_declaration(repeated("(", "1", ")", MAX_NESTING));
    expect_one_error(repeated("(", "1", ")", MAX_NESTING + 1), SYNTAX_NESTING);
    only_declaration(repeated("", "1", " + 1", MAX_TREE_HEIGHT - 1));
    expect_one_error(repeated("", "1", " + 1", MAX_TREE_HEIGHT), SYNTAX_NESTING);
    only_declaration(repeated("if a then b else ", "1", "", MAX_TREE_HEIGHT - 1));
    expect_one_error(repeated("not ", "1", "", 100000), SYNTAX_NESTING);
    const int room = MAX_SOURCE_BYTES - (int)strlen("const c = 1");
    only_declaration(repeated("", "1", " ", room));
    expect_one_error(repeated("", "1", " ", room + 1), SYNTAX_SIZE);
}

Test(syntax, independent_mistakes_are_reported_in_one_run) {
    const Node *file = parse("const a = (1\n"
                             "move m {\n"
                             "    put x y\n"
                             "    if a = b { f(1) }\n"
                             "    shift a to b\n"
                             "    require a && b\n"
                             "}\n"
                             "sides p, q\n"
                             "piece k {\n"
                             "    moves r\n"
                             "target win stuck\n");
    const uint32_t lines[] = {1, 3, 4, 6, 9, 11};
    const Diagnostic *sorted[2 * MAX_DIAGNOSTICS];
    cr_assert_eq(diagnostics_sort(&diagnostics, true, sorted), 6, "%s", messages());
    for (size_t i = 0; i < 6; i++)
        cr_expect_eq(span_line_number(sorted[i]->span), lines[i]);
    cr_assert_eq(file->items.count, 5);
    for (uint32_t i = 0; i < 5; i++)
        cr_expect_eq(file->items.items[i]->kind, i == 2 ? NODE_SIDES : NODE_ERROR);
    cr_expect_str_eq(file->items.items[1]->name->text, "m");
}

Test(syntax, a_diagnostic_points_past_tabs_and_wide_letters_and_shows_no_controls) {
    const Source *source = source_of("one\r\n\r\n\té\t王 x\x1b[2J\xFF\r\n");
    Diagnostic *diagnostic =
        diagnose(&diagnostics, SEVERITY_WARNING, 901, (Span){source, 15, 16}, "about \a");
    diagnostic->label = "this";
    diagnostic->help = "mend it";
    diagnostic_relate(&diagnostics, diagnostic, (Span){source, 0, 3}, "that");
    cr_expect_str_eq(messages(), "warning[W0901]: about \uFFFD\n"
                                 "  --> a.abg:3:6\n"
                                 "   |\n"
                                 " 1 | one\n"
                                 "   | --- that\n"
                                 "...\n"
                                 " 3 |     é   王 x\uFFFD[2J\uFFFD\n"
                                 "   |            ^ this\n"
                                 "   = help: mend it\n\n");
}

Test(syntax, a_long_line_is_shown_only_round_the_mistake) {
    parse(repeated("a | ", "?", " | a", 400));
    cr_expect_lt(strlen(messages()), 600);
    cr_expect_not_null(strstr(messages(), "a.abg:1:1611"));
}

static const char *formatted(const char *text) {
    Text result = {0};
    const bool is_done = format_source(source_of(text), &diagnostics, &result);
    cr_assert(is_done || diagnostics.error_count, "%s", text);
    return is_done ? kept(&result) : NULL;
}

/* Deletes a few bytes, or puts in something that matters to the grammar or to the layout. */
static const char *damaged(const char *text, Random *random) {
    static const char *const insertions[] = {"{",    "}",  "(",    ")", "[",    "]",    "\"",     ";",
                                             ",",    ":",  "=",    "-", "\xC3", " if ", " else ", " then ",
                                             " in ", "\n", "\n  ", " ", "   ",  "\t",   " # c\n"};
    const uint32_t place = random_below(random, (uint32_t)strlen(text));
    if (random_below(random, 4) == 0)
        return arena_format(&arena, "%.*s%s", (int)place, text,
                            text + place + strnlen(text + place, random_below(random, 9)));
    const char *insertion = insertions[random_below(random, sizeof insertions / sizeof *insertions)];
    return arena_format(&arena, "%.*s%s%s", (int)place, text, insertion, text + place);
}

Test(syntax, a_damaged_file_is_refused_with_a_message_or_is_laid_out_once_and_for_all) {
    Random random = random_from_seed(1);
    int refused = 0;
    int accepted = 0;
    for (const BundledFile *file = bundled_files; file->path; file++) {
        const char *text = file->text;
        for (int round = 0; round < 40 && strstr(file->path, ".abg"); round++) {
            const char *next = damaged(text, &random);
            const char *once = formatted(next);
            if (once) {
                cr_assert_str_eq(formatted(once), once, "%s", next);
                text = next;
                accepted++;
            } else {
                cr_assert_not_null(strstr(messages(), "  --> a.abg:"));
                refused++;
            }
        }
        arena_free(&arena);
    }
    cr_expect(refused > 100 && accepted > 100);
}
