#include "runtime/formats/sgf.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "runtime/formats/binding.h"
#include "runtime/formats/encoding.h"
#include "runtime/game/state.h"

/* Columns count from the left and rows from the top. */
static const char COORDINATES[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

enum { LONGEST_NAME = 32, LARGEST_WITH_TT_PASS = 19 };

typedef struct {
    Cursor cursor;
    Collection *collection;
    size_t node_count; /* on the main line */
    bool has_left_main_line, has_turn;
} Reader;

/* The name was read as ASCII, so the file is not in an encoding such as UTF-16, whatever it says. */
static bool keeps_ascii(const char *encoding) {
    static const char SAMPLE[] = "(;CA[]);";
    Text converted = {0};
    encoding_convert(encoding, SAMPLE, strlen(SAMPLE), &converted);
    const bool is_same = strcmp(text_string(&converted), SAMPLE) == 0;
    text_free(&converted);
    return is_same;
}

/* Files use the larger sets that Windows gives these names to, and iconv's Shift_JIS has no backslash. */
static const char *practical_encoding(const char *name) {
    static const Setting ALIASES[] = {
        {"GB2312", "GB18030"},  {"GBK", "GB18030"}, {"Shift_JIS", "CP932"},
        {"Shift-JIS", "CP932"}, {"SJIS", "CP932"},  {"EUC-KR", "CP949"},
    };
    for (size_t index = 0; index < sizeof ALIASES / sizeof ALIASES[0]; index++)
        if (strcasecmp(name, ALIASES[index].name) == 0)
            return ALIASES[index].value;
    return *name && keeps_ascii(name) ? name : NULL;
}

void sgf_decode(const char *bytes, size_t length, Text *text) {
    char name[LONGEST_NAME] = {0};
    for (const char *found = bytes; !*name && (found = strstr(found, "CA[")) != NULL; found++) {
        const char *value = found + strlen("CA[");
        const size_t span = strcspn(value, "]/");
        if (span < sizeof name && (found == bytes || !isupper((unsigned char)found[-1])))
            memcpy(name, value, span);
    }
    encoding_decode(bytes, length, practical_encoding(name), text);
}

const char *sgf_find_game(const char *text) {
    for (; (text = strchr(text, '(')) != NULL; text++)
        if (text[1 + strspn(text + 1, " \t\r\n")] == ';')
            return text;
    return NULL;
}

static bool read_size(Record *record, const char *value) {
    char *end = NULL;
    const long width = strtol(value, &end, 10);
    const long height = *end == ':' ? strtol(end + 1, &end, 10) : width;
    record->width = (uint32_t)width;
    record->height = (uint32_t)height;
    return !end[strspn(end, " ")] && width > 0 && height > 0 && width <= MAX_SLOTS && height <= MAX_SLOTS;
}

static Colour colour_named(char letter) {
    if (letter == 'B' || letter == 'b' || letter == '1')
        return COLOUR_BLACK;
    return letter == 'W' || letter == 'w' || letter == '2' ? COLOUR_WHITE : COLOUR_NONE;
}

static void add_act(Reader *reader, ActKind kind, char colour, const char *text) {
    reader->has_turn |= kind == ACT_TURN;
    collection_add_act(reader->collection,
                       (Act){kind, colour_named(colour), text, reader->cursor.line_number});
}

/* Records of Hex end with these in place of a move. */
static bool is_giving_up(const char *value) {
    return strcmp(value, "resign") == 0 || strcmp(value, "forfeit") == 0;
}

/* Returns false if the value does not suit the property. XP and XS are our own: a position and a param. */
static bool take_value(Reader *reader, const char *name, const char *value) {
    Collection *collection = reader->collection;
    if (strcmp(name, "B") == 0 || strcmp(name, "W") == 0) {
        add_act(reader, ACT_TURN, *name, "");
        if (!is_giving_up(value))
            add_act(reader, ACT_SGF_MOVE, *name, value);
    } else if (strcmp(name, "AB") == 0 || strcmp(name, "AW") == 0 || strcmp(name, "AE") == 0) {
        add_act(reader, ACT_STONES, name[1], value);
    } else if (strcmp(name, "PL") == 0) {
        add_act(reader, ACT_TURN, *value, "");
        return colour_named(*value) != COLOUR_NONE;
    } else if (strcmp(name, "XP") == 0) {
        add_act(reader, ACT_POSITION, '\0', value);
    } else if (strcmp(name, "XS") == 0) {
        return collection_add_param(collection, value);
    } else if (reader->node_count == 1) {
        collection_add_tag(collection, collection_copy(collection, name, strlen(name)), value);
        if (strcmp(name, "HA") == 0 && strtol(value, NULL, 10) > 1 && !reader->has_turn)
            add_act(reader, ACT_TURN, 'W', "");
    }
    return strcmp(name, "SZ") != 0 || read_size(&collection->draft, value);
}

/* Old files spell names out, as in AddBlack, and only the capitals count. */
static bool read_property(Reader *reader, Error *error) {
    Cursor *cursor = &reader->cursor;
    char name[LONGEST_NAME] = {0};
    for (size_t length = 0; isalpha((unsigned char)*cursor->next); cursor_advance(cursor, 1))
        if (isupper((unsigned char)*cursor->next) && length + 1 < sizeof name)
            name[length++] = *cursor->next;
    cursor_skip_spaces(cursor);
    if (!*name || *cursor->next != '[')
        return error_set(error, ERROR_INPUT,
                         "%zu: expected a property such as B[pd], with its name in capitals",
                         cursor->line_number);
    for (; *cursor->next == '['; cursor_skip_spaces(cursor)) {
        const char *value = cursor_take_quoted(cursor, ']', reader->collection);
        if (!value)
            return error_set(error, ERROR_INPUT, "%zu: the value of %s has no closing `]`",
                             cursor->line_number, name);
        if (!reader->has_left_main_line && !take_value(reader, name, value))
            return error_set(error, ERROR_INPUT, "%zu: cannot read %s[%.40s]", cursor->line_number, name,
                             value);
    }
    return true;
}

static bool read_game(Reader *reader, Error *error) {
    Cursor *cursor = &reader->cursor;
    const size_t first_line = cursor->line_number;
    size_t depth = 0;
    do {
        const char sign = *cursor->next;
        if (!sign)
            return error_set(error, ERROR_INPUT, "%zu: a game opens here, and the file ends before its `)`",
                             first_line);
        if (strchr("(;)", sign))
            cursor_advance(cursor, 1);
        else if (!read_property(reader, error))
            return false;
        depth = depth + (sign == '(') - (sign == ')');
        reader->node_count += sign == ';';
        reader->has_left_main_line |= sign == ')';
        cursor_skip_spaces(cursor);
    } while (depth > 0);
    collection_end_record(reader->collection);
    return true;
}

bool sgf_read(const char *text, Collection *collection, Error *error) {
    Cursor cursor = {text, 1};
    for (const char *game = sgf_find_game(text); game; game = sgf_find_game(cursor.next)) {
        cursor_advance(&cursor, (size_t)(game - cursor.next));
        Reader reader = {.cursor = cursor, .collection = collection};
        if (!read_game(&reader, error))
            return false;
        cursor = reader.cursor;
    }
    return true;
}

int sgf_side(const Program *program, Colour colour) {
    const int black = binding_side(program, "black") == 1 || binding_side(program, "white") == 0;
    return colour == COLOUR_BLACK ? black : !black;
}

/* Returns a coordinate from 1, or 0 if the letter is none. */
static int64_t coordinate_of(char letter) {
    const char *found = letter ? strchr(COORDINATES, letter) : NULL;
    return found ? found - COORDINATES + 1 : 0;
}

static Point point_at(const Board *board, int64_t column, int64_t row) {
    return binding_is_rectangle(board) ? binding_point(board, column, board->extent[1] + 1 - row) : NOWHERE;
}

static Point point_named(const Board *board, const char *value) {
    return strlen(value) == 2 ? point_at(board, coordinate_of(value[0]), coordinate_of(value[1])) : NOWHERE;
}

void sgf_translate_move(const Board *board, const char *value, Text *text) {
    const Point point = point_named(board, value);
    if (point != NOWHERE)
        board_write_point(board, point, text);
    else if (!*value || (strcmp(value, "tt") == 0 && board->extent[0] <= LARGEST_WITH_TT_PASS))
        text_add(text, "pass");
    else if (strcmp(value, SWAP_PIECES) == 0)
        text_add(text, "swap");
    else
        text_add(text, value);
}

/* Returns the game's one kind of piece that sides own, or NO_INDEX if there are several or none. */
static int stone_kind(const Program *program) {
    int stone = NO_INDEX;
    for (int kind = 0; kind < (int)program->kind_count; kind++) {
        if (program->kinds[kind].is_neutral)
            continue;
        if (stone != NO_INDEX || program->fields[program->kinds[kind].fields[0]].role != FIELD_PIECES)
            return NO_INDEX;
        stone = kind;
    }
    return stone;
}

static void put_stone(const Program *program, Point point, Colour colour, State *state) {
    for (uint32_t index = 0; index < program->field_count; index++)
        if (program->fields[index].role == FIELD_PIECES)
            set_remove(state_writable_set(state, &program->fields[index], 0), point);
    if (colour != COLOUR_NONE)
        state_put_piece(program, state, stone_kind(program), sgf_side(program, colour), point);
}

bool sgf_set_up(const Program *program, const char *value, Colour colour, State *state, Error *error) {
    const Board *board = &program->board;
    if (!*value)
        return true;
    if (stone_kind(program) == NO_INDEX)
        return error_set(error, ERROR_INPUT, "set-up stones need a game with just one kind of piece");
    const bool is_range = strlen(value) == strlen("aa:bb") && value[2] == ':';
    const char *far = is_range ? value + strlen("aa:") : value;
    const Point corners[] = {point_named(board, is_range ? (const char[]){value[0], value[1], '\0'} : value),
                             point_named(board, far)};
    if (corners[0] == NOWHERE || corners[1] == NOWHERE)
        return error_set(error, ERROR_INPUT, "the set-up `%.40s` is not on the board", value);
    SET_FOR_EACH (point, board->points, board->words) {
        bool is_inside = !set_has(board->obstacles, point, board->words);
        for (uint32_t axis = 0; axis < 2; axis++) {
            const int64_t here = board_coordinate(board, point, axis);
            is_inside &= (here - board_coordinate(board, corners[0], axis)) *
                             (here - board_coordinate(board, corners[1], axis)) <=
                         0;
        }
        if (is_inside)
            put_stone(program, point, colour, state);
    }
    return true;
}

static bool has_coordinates(const Board *board) {
    return binding_is_rectangle(board) && board->extent[0] < sizeof COORDINATES &&
           board->extent[1] < sizeof COORDINATES;
}

static void write_point(const Board *board, Point point, Text *text) {
    text_format(text, "[%c%c]", COORDINATES[board_coordinate(board, point, 0) - 1],
                COORDINATES[board->extent[1] - (uint32_t)board_coordinate(board, point, 1)]);
}

static char colour_letter(const Program *program, int side) {
    return side == sgf_side(program, COLOUR_BLACK) ? 'B' : 'W';
}

/* The stones are for other programs; XP, which comes last, has the whole state. */
static void write_start(const Transcript *transcript, Text *text) {
    const Program *program = transcript->program;
    const Board *board = &program->board;
    const int stone = has_coordinates(board) ? stone_kind(program) : NO_INDEX;
    for (int side = 0; stone != NO_INDEX && side < SIDE_COUNT; side++) {
        const Word *stones =
            state_set(transcript->first, &program->fields[program->kinds[stone].fields[side]], 0);
        if (set_any(stones, board->words))
            text_format(text, "\nA%c", colour_letter(program, side));
        SET_FOR_EACH (point, stones, board->words)
            write_point(board, point, text);
    }
    text_format(text, "\nPL[%c]XP", colour_letter(program, state_mover(program, transcript->first)));
    record_write_quoted(transcript->fen ? transcript->fen : transcript->position, '[', ']', text);
}

static void write_root(const Transcript *transcript, Text *text) {
    const Program *program = transcript->program;
    const Board *board = &program->board;
    const Outcome outcome = transcript->outcome;
    text_add(text, "(;FF[4]CA[UTF-8]GN");
    record_write_quoted(program->title, '[', ']', text);
    if (binding_is_rectangle(board) && board->extent[0] == board->extent[1])
        text_format(text, "SZ[%u]", board->extent[0]);
    else if (binding_is_rectangle(board))
        text_format(text, "SZ[%u:%u]", board->extent[0], board->extent[1]);
    if (outcome.result == RESULT_DRAW)
        text_add(text, "RE[0]");
    else if (outcome.result == RESULT_WIN)
        text_format(text, "RE[%c+]", colour_letter(program, outcome.winner));

    Text param = {0};
    for (uint32_t index = 0; index < program->setting_count; index++) {
        text_add(text, index == 0 ? "XS" : "");
        text_cut(&param, 0);
        text_format(&param, "%s=%s", program->settings[index].name, program->settings[index].value);
        record_write_quoted(text_string(&param), '[', ']', text);
    }
    text->failed |= param.failed;
    text_free(&param);
    if (transcript->position)
        write_start(transcript, text);
    text_add_char(text, '\n');
}

static void write_move(const Board *board, const char *move, Text *text) {
    const Point point = has_coordinates(board) ? board_find_point(board, move, strlen(move)) : NOWHERE;
    if (point != NOWHERE)
        write_point(board, point, text);
    else if (strcmp(move, "pass") == 0)
        text_add(text, "[]");
    else if (point_named(board, move) != NOWHERE || strcmp(move, "tt") == 0 ||
             strcmp(move, SWAP_PIECES) == 0 || is_giving_up(move))
        text_format(text, "[%s ]", move); /* the space keeps it from being read as SGF means it */
    else
        record_write_quoted(move, '[', ']', text);
}

void sgf_write(const Transcript *transcript, Text *text) {
    write_root(transcript, text);
    Text node = {0};
    for (size_t index = 0; index < transcript->ply_count; index++) {
        text_cut(&node, 0);
        text_format(&node, ";%c", colour_letter(transcript->program, transcript->plies[index].side));
        write_move(&transcript->program->board, transcript->plies[index].text, &node);
        transcript_add_word(text, text_string(&node));
    }
    text_add(text, ")\n");
    text->failed |= node.failed;
    text_free(&node);
}
