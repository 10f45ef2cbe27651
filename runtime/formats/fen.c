#include "runtime/formats/fen.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/formats/binding.h"
#include "runtime/formats/castling.h"
#include "runtime/formats/letters.h"
#include "runtime/game/state.h"

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"

enum { LONGEST_NUMBER = 9 };

/* One field of a FEN. Its length is 0 once they have run out. */
typedef struct {
    const char *start;
    int length;
} Part;

static bool letters_are_distinct(const Program *program) {
    for (int kind = 0; kind < (int)program->kind_count; kind++) {
        for (int side = 0; side < (program->kinds[kind].is_neutral ? 1 : SIDE_COUNT); side++) {
            const Letter letter = letter_of(program, kind, side);
            int found_kind = NO_INDEX;
            int found_side = NO_INDEX;
            letter_match(program, letter.text, &found_kind, &found_side);
            if (found_kind != kind || found_side != side || strpbrk(letter.text, DIGITS BLANKS "/;:="))
                return false;
        }
    }
    return true;
}

bool fen_fits(const Program *program) {
    return binding_is_rectangle(&program->board) && !program->board.is_shared && program->kind_count > 0 &&
           letters_are_distinct(program);
}

static Part next_part(const char **next) {
    const char *start = *next + strspn(*next, BLANKS);
    const size_t length = strcspn(start, BLANKS);
    *next = start + length;
    return (Part){start, (int)length};
}

static bool part_is(Part part, char letter) {
    return part.length == 1 && tolower((unsigned char)*part.start) == letter;
}

bool fen_resembles(const char *text) {
    const Part first = next_part(&text);
    const bool names_turn =
        first.length == (int)strlen("turn") && strncmp(first.start, "turn", strlen("turn")) == 0;
    if (names_turn || (int)strcspn(first.start, ":=(") < first.length)
        return false;
    const Part second = next_part(&text);
    return memchr(first.start, '/', (size_t)first.length) || part_is(second, 'w') || part_is(second, 'b');
}

static bool refuse_letter(const Program *program, const char *next, Error *error) {
    int length = 1;
    while ((next[length] & 0xc0) == 0x80)
        length++;
    error_set(error, ERROR_INPUT, "no piece has the letter `%.*s`; the letters are", length, next);
    for (int kind = 0; kind < (int)program->kind_count; kind++)
        for (int side = 0; side < (program->kinds[kind].is_neutral ? 1 : SIDE_COUNT); side++)
            error_append(error, " %s", letter_of(program, kind, side).text);
    return false;
}

static bool place(const Program *program, State *state, int kind, int side, Point point, Error *error) {
    const char *name = program->kinds[kind].name;
    if (point == NOWHERE || set_has(program->board.obstacles, point, program->board.words))
        return error_set(error, ERROR_INPUT, "a %s stands on a hole or an obstacle", name);
    return state_put_piece(program, state, kind, side, point) ||
           error_set(error, ERROR_INPUT, "%s has more of the kind %s than the game allows",
                     program->sides[side], name);
}

static bool read_row(const Program *program, const char *next, const char *end, uint32_t y, State *state,
                     Error *error) {
    const Board *board = &program->board;
    int64_t filled = 0;
    while (next < end) {
        if (isdigit((unsigned char)*next)) {
            if (strspn(next, DIGITS) > LONGEST_NUMBER)
                return error_set(error, ERROR_INPUT, "a run of empty points is longer than any board");
            char *after = NULL;
            filled += strtoll(next, &after, 10);
            next = after;
            continue;
        }
        int kind = NO_INDEX;
        int side = NO_INDEX;
        const size_t length = letter_match(program, next, &kind, &side);
        if (length == 0)
            return refuse_letter(program, next, error);
        next += length;
        filled++;
        if (filled <= board->extent[0] &&
            !place(program, state, kind, side, binding_point(board, filled, y), error))
            return false;
    }
    return filled == board->extent[0] ||
           error_set(error, ERROR_INPUT, "it describes %" PRId64 " points, and the board is %u wide", filled,
                     board->extent[0]);
}

static bool read_hands(const Program *program, const char *next, const char *end, State *state,
                       Error *error) {
    const Field *hand = binding_hand(program);
    for (uint32_t element = 0; element < hand->length; element++)
        state_put_integer(state, hand, element, 0);
    if (*next == '-' && next + 1 == end)
        return true;
    while (next < end) {
        int kind = NO_INDEX;
        int side = NO_INDEX;
        const size_t length = letter_match(program, next, &kind, &side);
        if (length == 0)
            return refuse_letter(program, next, error);
        const uint32_t element = (uint32_t)side * program->kind_count + (uint32_t)kind;
        const int64_t held = state_integer(state, hand, element);
        if (held == hand->domain.high)
            return error_set(error, ERROR_INPUT, "%s holds more of the kind %s than the game allows",
                             program->sides[side], program->kinds[kind].name);
        state_put_integer(state, hand, element, held + 1);
        next += length;
    }
    return true;
}

/* Reads the pieces in hand, `[Pp]`, if they end the part, and cuts them off it. */
static bool take_hands(const Program *program, Part *part, State *state, Error *error) {
    const char *opener = memchr(part->start, '[', (size_t)part->length);
    const char *closer = part->start + part->length - 1;
    if (!binding_hand(program) || !opener || *closer != ']')
        return true;
    part->length = (int)(opener - part->start);
    return read_hands(program, opener + 1, closer, state, error) || error_prefix(error, "in hand: ");
}

static bool read_rows(const Program *program, Part part, State *state, Error *error) {
    if (!take_hands(program, &part, state, error))
        return false;
    uint32_t count = 1;
    for (int index = 0; index < part.length; index++)
        count += part.start[index] == '/';
    if (count != program->board.extent[1])
        return error_set(error, ERROR_INPUT, "it has %u row%s, and the board has %u", count,
                         count == 1 ? "" : "s", program->board.extent[1]);
    const char *next = part.start;
    for (uint32_t y = count; y > 0; y--) {
        const char *end = y > 1 ? strchr(next, '/') : part.start + part.length;
        if (!read_row(program, next, end, y, state, error))
            return error_prefix(error, "row %u: ", y);
        next = end + 1;
    }
    return true;
}

static bool read_mover(const Program *program, Part part, State *state, Error *error) {
    if (part.length && !part_is(part, 'w') && !part_is(part, 'b'))
        return error_set(error, ERROR_INPUT, "the side to move is `w` (%s) or `b` (%s), not `%.*s`",
                         program->sides[0], program->sides[1], part.length, part.start);
    state_put_integer(state, &program->fields[program->mover_field], 0, part_is(part, 'b'));
    return true;
}

static bool read_passant(const Program *program, Part part, State *state, Error *error) {
    const Field *field = binding_set(program, "passant");
    if (field)
        set_clear(state_writable_set(state, field, 0), program->board.words);
    if (!part.length || part_is(part, '-'))
        return true;
    const Point point = board_find_point(&program->board, part.start, (size_t)part.length);
    if (point == NOWHERE)
        return error_set(error, ERROR_INPUT, "the en passant field is a point or `-`, not `%.*s`",
                         part.length, part.start);
    if (field)
        set_add(state_writable_set(state, field, 0), point);
    return true;
}

static bool is_number(Part part) {
    return part.length > 0 && (int)strspn(part.start, DIGITS) == part.length;
}

static bool read_counter(Part part, const char *name, int64_t *value, Error *error) {
    if (!part.length || part_is(part, '-'))
        return true;
    if (!is_number(part) || part.length > LONGEST_NUMBER)
        return error_set(error, ERROR_INPUT, "the %s is a number of at most %d digits, not `%.*s`", name,
                         LONGEST_NUMBER, part.length, part.start);
    *value = strtoll(part.start, NULL, 10);
    return true;
}

static bool read_counters(const Program *program, const char **next, State *state, uint64_t *earlier_turns,
                          Error *error) {
    int64_t clock = 0;
    int64_t number = 1;
    if (!read_counter(next_part(next), "half-move clock", &clock, error) ||
        !read_counter(next_part(next), "move number", &number, error))
        return false;
    if (program->quiet_field != NO_INDEX) {
        const Field *field = &program->fields[program->quiet_field];
        state_put_integer(state, field, 0, clock < field->domain.high ? clock : field->domain.high);
    }
    *earlier_turns = (uint64_t)(number > 0 ? number - 1 : 0) * 2 + (uint64_t)state_mover(program, state);
    return true;
}

/* Games without castling are often written with the counters straight after the side to move. */
static Part next_optional_part(const char **next) {
    const char *after = *next;
    const Part part = next_part(&after);
    if (is_number(part))
        return (Part){part.start, 0};
    *next = after;
    return part;
}

static bool read_parts(const Program *program, const char *next, State *state, uint64_t *earlier_turns,
                       Error *error) {
    if (!read_rows(program, next_part(&next), state, error) ||
        !read_mover(program, next_part(&next), state, error))
        return false;
    const Part rights = next_optional_part(&next);
    if (!castling_read(program, rights.start, (size_t)rights.length, state, error) ||
        !read_passant(program, next_optional_part(&next), state, error) ||
        !read_counters(program, &next, state, earlier_turns, error))
        return false;
    const Part extra = next_part(&next);
    return !extra.length ||
           error_set(error, ERROR_INPUT, "`%.*s` follows its last field", extra.length, extra.start);
}

bool fen_read(Referee *referee, const char *text, State *state, uint64_t *earlier_turns, Error *error) {
    const Program *program = referee->program;
    if (!fen_fits(program))
        return error_set(
            error, ERROR_INPUT,
            "this game has no FEN, which needs a board of two dimensions with one piece a point, "
            "and a different letter for each piece; use position text, as `show` prints it");
    referee_blank(referee, state);
    if (!read_parts(program, text, state, earlier_turns, error))
        return error_prefix(error, "in the FEN, ");
    referee_settle(referee, state);
    return !referee_has_fault(referee) || referee_take_fault(referee, error);
}

static void write_row(const Program *program, const State *state, uint32_t y, Text *text) {
    uint32_t run = 0;
    for (uint32_t x = 1; x <= program->board.extent[0]; x++) {
        int kind = NO_INDEX;
        int side = NO_INDEX;
        if (!state_piece_at(program, state, binding_point(&program->board, x, y), &kind, &side)) {
            run++;
            continue;
        }
        if (run)
            text_format(text, "%u", run);
        run = 0;
        text_add(text, letter_of(program, kind, side).text);
    }
    if (run)
        text_format(text, "%u", run);
}

static void write_passant(const Program *program, const State *state, Text *text) {
    const Field *field = binding_set(program, "passant");
    const Point point = field ? set_next(state_set(state, field, 0), 0, program->board.words) : NOWHERE;
    if (point == NOWHERE)
        text_add_char(text, '-');
    else
        board_write_point(&program->board, point, text);
}

static void write_hands(const Program *program, const State *state, Text *text) {
    const Field *hand = binding_hand(program);
    if (!hand)
        return;
    text_add_char(text, '[');
    for (uint32_t element = 0; element < hand->length; element++) {
        const Letter letter =
            letter_of(program, (int)(element % program->kind_count), (int)(element / program->kind_count));
        for (int64_t held = state_integer(state, hand, element); held > 0 && !text->failed; held--)
            text_add(text, letter.text);
    }
    text_add_char(text, ']');
}

void fen_write(const Program *program, const State *state, uint64_t turns, Text *text) {
    for (uint32_t y = program->board.extent[1]; y > 0; y--) {
        write_row(program, state, y, text);
        text_add(text, y > 1 ? "/" : "");
    }
    write_hands(program, state, text);
    const int mover = state_mover(program, state);
    text_add(text, mover == 0 ? " w " : " b ");
    castling_write(program, state, text);
    text_add_char(text, ' ');
    write_passant(program, state, text);
    const int64_t clock = program->quiet_field == NO_INDEX
                              ? 0
                              : state_integer(state, &program->fields[program->quiet_field], 0);
    text_format(text, " %" PRId64 " %" PRIu64, clock, fen_move_number(turns, mover));
}
