#include "runtime/ir/board.h"

#include <ctype.h>
#include <strings.h>

int32_t board_coordinate(const Board *board, Point point, uint32_t axis) {
    uint32_t slot = (uint32_t)point;
    if (axis + 1 < board->dimensions)
        slot %= board->stride[axis + 1];
    return (int32_t)(slot / board->stride[axis]) + 1;
}

Point board_point_at(const Board *board, const int64_t *coordinates) {
    int64_t slot = 0;
    for (uint32_t axis = 0; axis < board->dimensions; axis++) {
        if (coordinates[axis] < 1 || coordinates[axis] > board->extent[axis])
            return NOWHERE;
        slot += (coordinates[axis] - 1) * board->stride[axis];
    }
    return set_has(board->points, slot, board->words) ? (Point)slot : NOWHERE;
}

void board_write_column(const Board *board, int32_t x, Text *text) {
    const int32_t base = (int32_t)strlen(board->letters);
    if (x > base)
        board_write_column(board, (x - 1) / base, text);
    text_add_char(text, board->letters[(x - 1) % base]);
}

static void write_digits(const Board *board, Point point, Text *text) {
    bool is_joined = false;
    for (uint32_t axis = 0; axis < board->dimensions; axis++)
        is_joined |= board_coordinate(board, point, axis) > 9;
    for (uint32_t axis = 0; axis < board->dimensions; axis++)
        text_format(text, "%s%d", axis && is_joined ? "_" : "", board_coordinate(board, point, axis));
}

void board_write_point(const Board *board, int64_t point, Text *text) {
    if (!set_has(board->points, point, board->words)) {
        text_add(text, "nowhere");
    } else if (board->naming == NAMING_LISTED) {
        text_add(text, board->names[point]);
    } else if (board->naming == NAMING_DIGITS) {
        write_digits(board, (Point)point, text);
    } else {
        board_write_column(board, board_coordinate(board, (Point)point, 0), text);
        text_format(text, "%d", board_coordinate(board, (Point)point, 1));
    }
}

/* Reads at most `most` digits. Returns 0, which is no coordinate, if there are none. */
static int64_t read_number(const char **next, const char *end, int most) {
    int64_t number = 0;
    for (; most > 0 && *next < end && isdigit((unsigned char)**next); most--)
        number = number * 10 + (*(*next)++ - '0');
    return number;
}

enum { LONGEST_COORDINATE = 8 };

static Point find_by_digits(const Board *board, const char *next, const char *end) {
    const bool is_joined = board->dimensions == 1 || memchr(next, '_', (size_t)(end - next));
    int64_t coordinates[MAX_DIMENSIONS] = {0};
    for (uint32_t axis = 0; axis < board->dimensions; axis++) {
        if (axis && is_joined && (next == end || *next++ != '_'))
            return NOWHERE;
        coordinates[axis] = read_number(&next, end, is_joined ? LONGEST_COORDINATE : 1);
    }
    return next == end ? board_point_at(board, coordinates) : NOWHERE;
}

static int64_t letter_number(const char *letters, char letter) {
    for (int64_t i = 0; letters[i]; i++)
        if (tolower((unsigned char)letters[i]) == tolower((unsigned char)letter))
            return i + 1;
    return 0;
}

static Point find_by_letters(const Board *board, const char *next, const char *end) {
    int64_t coordinates[MAX_DIMENSIONS] = {0};
    for (; next < end && !isdigit((unsigned char)*next); next++) {
        const int64_t number = letter_number(board->letters, *next);
        if (!number || coordinates[0] > MAX_SLOTS)
            return NOWHERE;
        coordinates[0] = coordinates[0] * (int64_t)strlen(board->letters) + number;
    }
    coordinates[1] = read_number(&next, end, LONGEST_COORDINATE);
    return next == end ? board_point_at(board, coordinates) : NOWHERE;
}

static Point find_in_list(const Board *board, const char *name, size_t length) {
    Point alike = NOWHERE;
    uint32_t alike_count = 0;
    for (uint32_t slot = 0; slot < board->slots; slot++) {
        if (strlen(board->names[slot]) != length || strncasecmp(board->names[slot], name, length) != 0)
            continue;
        if (memcmp(board->names[slot], name, length) == 0)
            return (Point)slot;
        alike = (Point)slot;
        alike_count++;
    }
    return alike_count == 1 ? alike : NOWHERE;
}

Point board_find_point(const Board *board, const char *name, size_t length) {
    if (board->shape == BOARD_NONE)
        return NOWHERE;
    if (board->naming == NAMING_LISTED)
        return find_in_list(board, name, length);
    if (board->naming == NAMING_DIGITS)
        return find_by_digits(board, name, name + length);
    return find_by_letters(board, name, name + length);
}
