/* The GTP commands for handicap stones, which are Black's and are no part of the move history. */
#include <stdlib.h>

#include "runtime/commands/protocols/gtp_engine.h"
#include "runtime/formats/binding.h"
#include "runtime/formats/sgf.h"
#include "runtime/game/state.h"
#include "runtime/game/value.h"

enum { FEWEST_STONES = 2, CORNERS = 4, MOST_FIXED = 9, SMALLEST_FIXED = 7, SMALLEST_ON_FOURTH_LINE = 13 };

/* Puts the stones that `rest` asks for into an empty set. */
typedef bool Placer(const Board *board, char **rest, Word *stones, Error *error);

static bool is_open(const Board *board, Point point) {
    return point != NOWHERE && !set_has(board->obstacles, point, board->words);
}

/* One point has to stay empty, so that the stones have a liberty. */
static bool is_free_count(const Board *board, int64_t count) {
    return count >= FEWEST_STONES && count < (int64_t)set_count(board->points, board->words) -
                                                 set_count(board->obstacles, board->words);
}

static int64_t most_fixed(const Board *board) {
    const uint32_t size = board->extent[0];
    if (size != board->extent[1] || size < SMALLEST_FIXED)
        return 0;
    return size % 2 == 0 || size == SMALLEST_FIXED ? CORNERS : MOST_FIXED;
}

/* The star points are filled in pairs, and an odd number above four has the centre. */
static void add_fixed(const Board *board, int64_t count, Word *stones) {
    static const int order[MOST_FIXED][2] = {{0, 0}, {2, 2}, {0, 2}, {2, 0}, {0, 1},
                                             {2, 1}, {1, 0}, {1, 2}, {1, 1}};
    const int64_t size = board->extent[0];
    const int64_t near = size >= SMALLEST_ON_FOURTH_LINE ? 4 : 3;
    const int64_t lines[] = {near, (size + 1) / 2, size + 1 - near};
    for (int64_t i = 0; i < count; i++) {
        const int *star = order[i + 1 == count && count > CORNERS && count % 2 ? MOST_FIXED - 1 : i];
        const Point point = binding_point(board, lines[star[0]], lines[star[1]]);
        if (is_open(board, point))
            set_add(stones, point);
    }
}

/* Returns the squared distance to the nearest stone, or to the point's own image beyond the nearest edge. */
static int64_t room_at(const Board *board, const Word *stones, Point point) {
    int64_t least = INT64_MAX;
    for (uint32_t axis = 0; axis < 2; axis++) {
        const int64_t before = board_coordinate(board, point, axis) - 1;
        const int64_t after = board->extent[axis] - 1 - before;
        const int64_t edge = before < after ? before : after;
        least = 2 * edge * edge < least ? 2 * edge * edge : least;
    }
    SET_FOR_EACH (stone, stones, board->words) {
        const int64_t across = board_coordinate(board, point, 0) - board_coordinate(board, stone, 0);
        const int64_t up = board_coordinate(board, point, 1) - board_coordinate(board, stone, 1);
        least = across * across + up * up < least ? across * across + up * up : least;
    }
    return least;
}

static void add_roomiest(const Board *board, Word *stones) {
    Point best = NOWHERE;
    int64_t most = -1;
    SET_FOR_EACH (point, board->points, board->words) {
        const bool is_free = is_open(board, point) && !set_has(stones, point, board->words);
        const int64_t room = is_free ? room_at(board, stones, point) : -1;
        if (room > most) {
            most = room;
            best = point;
        }
    }
    if (best != NOWHERE)
        set_add(stones, best);
}

static bool place_fixed(const Board *board, char **rest, Word *stones, Error *error) {
    int64_t count = 0;
    if (!word_is_integer(word_take(rest), &count))
        return gtp_refuse(error, "syntax error");
    if (count < FEWEST_STONES || count > most_fixed(board))
        return gtp_refuse(error, "invalid number of stones");
    add_fixed(board, count, stones);
    return true;
}

static bool place_freely(const Board *board, char **rest, Word *stones, Error *error) {
    int64_t count = 0;
    if (!word_is_integer(word_take(rest), &count))
        return gtp_refuse(error, "syntax error");
    if (!is_free_count(board, count))
        return gtp_refuse(error, "invalid number of stones");
    add_fixed(board, count < most_fixed(board) ? count : most_fixed(board), stones);
    while (set_count(stones, board->words) < count)
        add_roomiest(board, stones);
    return true;
}

static bool place_as_listed(const Board *board, char **rest, Word *stones, Error *error) {
    for (const char *word = word_take(rest); word; word = word_take(rest)) {
        const Point point = board_find_point(board, word, strlen(word));
        if (!is_open(board, point) || set_has(stones, point, board->words))
            return gtp_refuse(error, "bad vertex list");
        set_add(stones, point);
    }
    return is_free_count(board, set_count(stones, board->words)) || gtp_refuse(error, "bad vertex list");
}

static bool give_handicap(Gtp *gtp, State *state, Placer *place, char **rest, Text *result, Error *error) {
    const Program *program = gtp->seat->program;
    const Board *board = &program->board;
    const Field *field = program->kind_count == 1
                             ? &program->fields[program->kinds[0].fields[sgf_side(program, COLOUR_BLACK)]]
                             : NULL;
    if (!field || field->role != FIELD_PIECES)
        return gtp_refuse(error, "handicap stones need a game with just one kind of piece");
    state_copy(program, state, line_state(gtp->seat->line));
    Word *stones = state_writable_set(state, field, 0);
    state_occupied(program, line_state(gtp->seat->line), stones);
    if (set_any(stones, board->words))
        return gtp_refuse(error, "board not empty");
    if (!place(board, rest, stones, error))
        return false;
    if (result)
        value_write_points(board, stones, " ", result);
    return sheet_set_up(&gtp->sheet, state, sgf_side(program, COLOUR_WHITE), error);
}

static bool run(Gtp *gtp, Placer *place, char **rest, Text *result, Error *error) {
    State *state = state_new(gtp->seat->program, 1);
    const bool is_done =
        state ? give_handicap(gtp, state, place, rest, result, error) : error_out_of_memory(error);
    free(state);
    return is_done;
}

bool gtp_fixed_handicap(Gtp *gtp, char **rest, Text *result, Error *error) {
    return run(gtp, place_fixed, rest, result, error);
}

bool gtp_place_free_handicap(Gtp *gtp, char **rest, Text *result, Error *error) {
    return run(gtp, place_freely, rest, result, error);
}

bool gtp_set_free_handicap(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)result;
    return run(gtp, place_as_listed, rest, NULL, error);
}
