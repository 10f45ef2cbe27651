#include <criterion/criterion.h>

#include "runtime/ir/board.h"

TestSuite(board, .timeout = 60);

enum { WORDS = 8 };

/* Fills `points` with a lattice whose rows have one slot of padding. */
static Board lattice(uint32_t width, uint32_t height, uint32_t depth, const char *letters, Word *points) {
    const uint32_t layer = (width + 1) * height;
    for (uint32_t slot = 0; slot < layer * depth; slot++)
        if (slot % (width + 1) < width)
            set_add(points, (Point)slot);
    return (Board){.shape = BOARD_LATTICE,
                   .dimensions = depth > 1 ? 3 : 2,
                   .extent = {width, height, depth},
                   .stride = {1, width + 1, layer},
                   .slots = layer * depth,
                   .words = WORDS,
                   .points = points,
                   .naming = *letters ? NAMING_LETTERS : NAMING_DIGITS,
                   .letters = letters};
}

static Point find(const Board *board, const char *name) {
    return board_find_point(board, name, strlen(name));
}

static void expect_name(const Board *board, Point point, const char *name) {
    Text text = {0};
    board_write_point(board, point, &text);
    cr_expect_str_eq(text_string(&text), name);
    cr_expect_eq(find(board, name), strcmp(name, "nowhere") == 0 ? NOWHERE : point, "%s", name);
    text_free(&text);
}

Test(board, letters_skip_and_run_on) {
    Word points[WORDS] = {0};
    const Board board = lattice(9, 12, 1, "ghj", points);
    expect_name(&board, 2, "j1");
    expect_name(&board, 3, "gg1");
    expect_name(&board, 118, "hj12");
    expect_name(&board, 9, "nowhere");
    expect_name(&board, NOWHERE, "nowhere");
    cr_expect_eq(find(&board, "J2"), 12);
    const char *const wrong[] = {"", "g", "1", "i1", "g0", "g13", "jg1", "g1x", "g99999999999999999999"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        cr_expect_eq(find(&board, wrong[i]), NOWHERE, "%s", wrong[i]);
}

Test(board, digits_are_joined_above_nine) {
    Word points[WORDS] = {0};
    const Board board = lattice(11, 3, 8, "", points);
    expect_name(&board, 7 * 36, "118");
    expect_name(&board, 36 + 2 * 12 + 10, "11_3_2");
    cr_expect_eq(find(&board, "1_1_8"), 7 * 36);
    cr_expect_eq(find(&board, "11"), NOWHERE);
    cr_expect_eq(find(&board, "1181"), NOWHERE);
    cr_expect_eq(board_coordinate(&board, 36 + 2 * 12 + 10, 1), 3);
    set_remove(points, 0);
    cr_expect_eq(board_point_at(&board, (const int64_t[]){1, 1, 1}), NOWHERE, "a hole");
    cr_expect_eq(board_point_at(&board, (const int64_t[]){13, 1, 1}), NOWHERE);
}

Test(board, case_matters_only_where_it_tells_a_graphs_points_apart) {
    const Board board = {.shape = BOARD_GRAPH,
                         .slots = 3,
                         .words = 1,
                         .points = (const Word[]){7},
                         .naming = NAMING_LISTED,
                         .names = (const char *const[]){"ab", "AB", "home"}};
    expect_name(&board, 0, "ab");
    expect_name(&board, 1, "AB");
    cr_expect_eq(find(&board, "Ab"), NOWHERE);
    cr_expect_eq(find(&board, "HOME"), 2);
    cr_expect_eq(find(&board, "hom"), NOWHERE);
}
