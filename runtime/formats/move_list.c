#include "runtime/formats/move_list.h"

#include "runtime/formats/san.h"
#include "runtime/game/notation.h"

static const char SPACES[] = " \t\r\n";
static const char DIGITS[] = "0123456789";
static const char JOINS[] = ",/";

typedef struct {
    Line *line;
    Text word;
    Error problem; /* of the last attempt */
} Reader;

/* Returns the length up to the first of `ends` that is outside parentheses and does not open them. */
static size_t length_before(const char *text, size_t most, const char *ends) {
    size_t length = 0;
    for (int depth = 0; length < most; length++) {
        const char *next = text + length;
        if (depth <= 0 && strchr(ends, *next) && !(*next == ' ' && next[1] == '('))
            break;
        depth += (*next == '(') - (*next == ')');
    }
    return length;
}

/* Returns the length of the `12.` or `12...` that the text begins with, or 0. */
static size_t number_length(const char *text) {
    const size_t digits = strspn(text, DIGITS);
    const size_t dots = strspn(text + digits, ".");
    return dots ? digits + dots : 0;
}

static bool read_move(Reader *reader, const char *text, size_t length, Move *move) {
    text_cut(&reader->word, 0);
    text_add_bytes(&reader->word, text, length);
    if (reader->word.failed)
        return error_out_of_memory(&reader->problem);
    return san_read(line_referee(reader->line), line_state(reader->line), reader->word.bytes, move,
                    &reader->problem);
}

/* A bracket after a space usually holds arguments, but it may begin the next move. Returns the length of the
 * move before the first space, or 0 with the problem as it was. */
static size_t read_before_space(Reader *reader, const char *word, size_t length, Move *move) {
    const Error problem = reader->problem;
    const size_t front = strcspn(word, SPACES);
    if (front < length && read_move(reader, word, front, move))
        return front;
    reader->problem = problem;
    return 0;
}

/* A game may write its moves with commas, slashes or dots, so the whole word is tried before a part.
 * Returns how much of the text was used, which for a comment is the rest of its line; or 0 on failure. */
static size_t play_front(Reader *reader, const char *word, size_t length) {
    Move move = NO_MOVE;
    if (!read_move(reader, word, length, &move)) {
        if (length == 1 && *word == '#')
            return strcspn(word, "\n");
        const size_t skipped = strchr(JOINS, *word) ? 1 : number_length(word);
        if (skipped)
            return skipped;
        const size_t step = length_before(word, length, JOINS);
        const bool is_step = step < length && read_move(reader, word, step, &move);
        length = is_step ? step : read_before_space(reader, word, length, &move);
        if (!length)
            return 0;
    }
    if (!line_play(reader->line, move, &reader->problem))
        return 0;
    return length;
}

/* Where each legal move is one digit, a list may be written as one number: 4453. */
static bool is_run_together(Reader *reader, const char *text) {
    if (strspn(text, DIGITS) < 2 || number_length(text))
        return false;
    Referee *referee = line_referee(reader->line);
    MoveList legal = {0};
    bool are_digits = referee_moves(referee, line_state(reader->line), &legal) > 0;
    for (size_t i = 0; are_digits && i < legal.count; i++) {
        text_cut(&reader->word, 0);
        notation_write_short(referee, line_state(reader->line), legal.moves[i], &reader->word);
        are_digits = reader->word.length == 1 && strchr(DIGITS, *reader->word.bytes);
    }
    move_list_free(&legal);
    return are_digits;
}

static bool play_all(Reader *reader, const char *text) {
    const char *end = text + strlen(text);
    text += strspn(text, SPACES);
    const bool has_no_spaces = is_run_together(reader, text);
    const char *rest = text + strspn(text, DIGITS);
    rest += strspn(rest, SPACES);
    if (has_no_spaces && *rest && *rest != '#') /* a score, say, which must not be taken for a move */
        return error_set(&reader->problem, ERROR_INPUT,
                         "moves that are run together must stand alone, but `%.20s` follows", rest);
    for (; *text; text += strspn(text, SPACES)) {
        const size_t length = has_no_spaces ? 1 : length_before(text, (size_t)(end - text), SPACES);
        const size_t used = play_front(reader, text, length);
        if (!used)
            return false;
        text += used;
    }
    return true;
}

bool move_list_follow(Line *line, const char *text, Error *error) {
    Reader reader = {.line = line};
    const bool is_played = play_all(&reader, text);
    text_free(&reader.word);
    if (!is_played)
        *error = reader.problem;
    return is_played;
}

bool move_list_play(Line *line, const char *text, Error *error) {
    const size_t before = line_length(line);
    return move_list_follow(line, text, error) ||
           error_prefix(error, "move %zu: ", line_length(line) - before + 1);
}
