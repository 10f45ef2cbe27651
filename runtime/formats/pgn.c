#include "runtime/formats/pgn.h"

#include <inttypes.h>
#include <strings.h>

#define DIGITS "0123456789"
#define WORD_ENDS " \t\n\v\f(){}[];$\"*"

/* A param's tag is its name after this. */
static const char PARAM_PREFIX[] = "Param_";

typedef struct {
    Cursor cursor;
    Collection *collection;
    size_t depth;          /* of variations */
    size_t variation_line; /* where the outermost of them opened */
    bool has_moves;
} Reader;

static bool is_one_of(const char *word, size_t length, const char *const *choices) {
    for (; *choices; choices++)
        if (strlen(*choices) == length && strncmp(word, *choices, length) == 0)
            return true;
    return false;
}

static bool is_result(const char *word, size_t length) {
    static const char *const RESULTS[] = {"1-0", "0-1", "1/2-1/2", "1/2", "½-½",
                                          "1–0", "0–1", "½–½",     "*",   NULL};
    return is_one_of(word, length, RESULTS);
}

/* Signs that stand apart from their move: `!?`, `+-`, `e.p.` and the like. */
static bool is_annotation(const char *word, size_t length) {
    static const char *const SIGNS[] = {"e.p.", "ep",  "±",   "∓",  "⩲",  "⩱",   "∞",   "+-",
                                        "-+",   "+/-", "-/+", "+=", "=+", "+/=", "=/+", NULL};
    return strspn(word, "!?+#=") >= length || is_one_of(word, length, SIGNS);
}

/* Returns the length of the `12.`, `12...` or `...` that the text starts with. */
static size_t number_length(const char *text) {
    const size_t digits = strspn(text, DIGITS);
    if (strncmp(text + digits, "…", strlen("…")) == 0)
        return digits + strlen("…");
    const size_t dots = strspn(text + digits, ".");
    return dots ? digits + dots : 0;
}

/* A parenthesis straight after a name opens a rule's arguments. No move in SAN looks like a name. */
static size_t word_length(const char *text) {
    if (*text == '*')
        return 1;
    size_t length = strcspn(text, WORD_ENDS);
    if (text[length] == '(' && length > 0 && strcspn(text, DIGITS "-+#!?") >= length) {
        const size_t arguments = strcspn(text + length + 1, WORD_ENDS);
        if (text[length + 1 + arguments] == ')')
            length += arguments + 2;
    }
    return length;
}

static bool refuse(size_t line_number, const char *problem, Error *error) {
    return error_set(error, ERROR_INPUT, "%zu: %s", line_number, problem);
}

static bool end_game(Reader *reader, Error *error) {
    if (reader->depth > 0)
        return refuse(reader->variation_line, "a variation opens here, and its `)` is missing", error);
    collection_end_record(reader->collection);
    reader->has_moves = false;
    return true;
}

static void take_tag(Reader *reader, const char *name, const char *value) {
    Collection *collection = reader->collection;
    collection_add_tag(collection, name, value);
    if ((strcasecmp(name, "FEN") == 0 || strcmp(name, "Position") == 0) && *value)
        collection_add_act(collection, (Act){ACT_POSITION, COLOUR_NONE, value, reader->cursor.line_number});
    if (strncmp(name, PARAM_PREFIX, strlen(PARAM_PREFIX)) == 0) {
        const char *param = arena_format(&collection->arena, "%s=%s", name + strlen(PARAM_PREFIX), value);
        collection->failed |= !param;
        if (param)
            collection_add_param(collection, param);
    }
}

/* Many files do not escape a quote inside a value, so the value runs on to a quote before the `]`. */
static const char *take_tag_value(Reader *reader) {
    Cursor *cursor = &reader->cursor;
    const char *start = cursor->next + 1;
    const char *line_end = start + strcspn(start, "\n");
    const char *value = cursor_take_quoted(cursor, '"', reader->collection);
    if (value && cursor->next <= line_end && cursor->next[strspn(cursor->next, " \t")] == ']')
        return value;
    for (const char *end = start; end < line_end; end++) {
        if (*end == '"' && end[1] == ']') {
            cursor->next = end + 1;
            return collection_copy(reader->collection, start, (size_t)(end - start));
        }
    }
    return NULL;
}

static bool read_tag(Reader *reader, Error *error) {
    Cursor *cursor = &reader->cursor;
    const size_t line_number = cursor->line_number;
    cursor_advance(cursor, 1);
    cursor_skip_spaces(cursor);
    const size_t length = strcspn(cursor->next, WORD_ENDS);
    const char *name = collection_copy(reader->collection, cursor->next, length);
    cursor_advance(cursor, length);
    cursor_skip_spaces(cursor);
    const size_t value_line = cursor->line_number;
    const char *value = length > 0 && *cursor->next == '"' ? take_tag_value(reader) : NULL;
    if (!value)
        return refuse(line_number, "a tag is written [Name \"value\"]", error);
    cursor->line_number = value_line;
    cursor_advance(cursor, strcspn(cursor->next, "]") + 1);
    const bool opens_game =
        reader->has_moves || (strcmp(name, "Event") == 0 && record_tag(&reader->collection->draft, name));
    if (opens_game && !end_game(reader, error))
        return false;
    take_tag(reader, name, value);
    return true;
}

static void add_move(Reader *reader, ActKind kind, const char *text) {
    reader->has_moves = true;
    if (reader->depth == 0)
        collection_add_act(reader->collection, (Act){kind, COLOUR_NONE, text, reader->cursor.line_number});
}

static bool read_word(Reader *reader, Error *error) {
    Cursor *cursor = &reader->cursor;
    const char *word = cursor->next;
    const size_t skipped = number_length(word);
    const size_t length = skipped ? skipped : word_length(word);
    if (length == 0)
        return error_set(error, ERROR_INPUT, "%zu: this `%c` closes nothing", cursor->line_number, *word);
    cursor_advance(cursor, length);
    if (is_result(word, length))
        return reader->depth > 0 || end_game(reader, error);
    if (!skipped && !is_annotation(word, length))
        add_move(reader, strspn(word, DIGITS) >= length ? ACT_NUMBER : ACT_MOVE,
                 collection_copy(reader->collection, word, length));
    return true;
}

static bool read_quoted_move(Reader *reader, Error *error) {
    const char *move = cursor_take_quoted(&reader->cursor, '"', reader->collection);
    if (move)
        add_move(reader, ACT_MOVE, move);
    return move || refuse(reader->cursor.line_number, "a quotation opens here, and never ends", error);
}

static bool read_item(Reader *reader, Error *error) {
    Cursor *cursor = &reader->cursor;
    const char *next = cursor->next;
    size_t length = 1;
    switch (*next) {
    case '[': return read_tag(reader, error);
    case '"': return read_quoted_move(reader, error);
    case '%':
    case ';': length = strcspn(next, "\n"); break;
    case '$': length += strspn(next + 1, DIGITS); break;
    case '{':
        length += strcspn(next, "}");
        if (!next[length - 1])
            return refuse(cursor->line_number, "a comment opens here, and its `}` is missing", error);
        break;
    case '(':
        if (reader->depth++ == 0)
            reader->variation_line = cursor->line_number;
        break;
    case ')':
        if (reader->depth == 0)
            return refuse(cursor->line_number, "this `)` closes nothing", error);
        reader->depth--;
        break;
    default: return read_word(reader, error);
    }
    cursor_advance(cursor, length);
    return true;
}

bool pgn_read(const char *text, Collection *collection, Error *error) {
    Reader reader = {.cursor = {text, 1}, .collection = collection};
    for (cursor_skip_spaces(&reader.cursor); *reader.cursor.next; cursor_skip_spaces(&reader.cursor))
        if (!read_item(&reader, error))
            return false;
    const bool is_unfinished = reader.has_moves || reader.depth > 0 || collection->draft.tag_count > 0;
    return !is_unfinished || end_game(&reader, error);
}

bool pgn_is_movetext(const char *text) {
    const char *last = text;
    size_t length = 0;
    for (const char *next = text; *(next += strspn(next, " \t\n")); next += length) {
        last = next;
        length = strcspn(next, " \t\n");
    }
    return number_length(text) && is_result(last, length);
}

static void write_tag(const char *prefix, const char *name, const char *value, Text *text) {
    text_format(text, "[%s%s ", prefix, name);
    record_write_quoted(value, '"', '"', text);
    text_add(text, "]\n");
}

static void write_tags(const Transcript *transcript, const char *result, Text *text) {
    const Program *program = transcript->program;
    const Setting roster[] = {{"Event", program->title},
                              {"Site", "?"},
                              {"Date", "????.??.??"},
                              {"Round", "?"},
                              {"White", "?"},
                              {"Black", "?"},
                              {"Result", result}};
    for (size_t index = 0; index < sizeof roster / sizeof roster[0]; index++)
        write_tag("", roster[index].name, roster[index].value, text);
    for (uint32_t index = 0; index < program->setting_count; index++)
        write_tag(PARAM_PREFIX, program->settings[index].name, program->settings[index].value, text);
    if (transcript->position) {
        write_tag("", "SetUp", "1", text);
        write_tag("", transcript->fen ? "FEN" : "Position",
                  transcript->fen ? transcript->fen : transcript->position, text);
    }
}

/* Returns whether the reader would take the text for one move. */
static bool is_plain(const char *move) {
    const size_t length = strlen(move);
    return length > 0 && *move != '%' && word_length(move) == length && !number_length(move) &&
           !is_result(move, length) && !is_annotation(move, length);
}

void pgn_write(const Transcript *transcript, Text *text) {
    const Outcome outcome = transcript->outcome;
    const char *result = outcome.result == RESULT_DRAW ? "1/2-1/2" : "*";
    if (outcome.result == RESULT_WIN)
        result = outcome.winner == 0 ? "1-0" : "0-1";
    write_tags(transcript, result, text);
    text_add_char(text, '\n');
    Text word = {0};
    for (size_t index = 0; index < transcript->ply_count; index++) {
        const Ply *ply = &transcript->plies[index];
        text_cut(&word, 0);
        if (index == 0 || (ply->side == 0 && ply->opens_turn))
            text_format(&word, "%" PRIu64 "%s ", ply->number, ply->side == 0 ? "." : "...");
        if (is_plain(ply->text))
            text_add(&word, ply->text);
        else
            record_write_quoted(ply->text, '"', '"', &word);
        transcript_add_word(text, text_string(&word));
    }
    transcript_add_word(text, result);
    text_add(text, "\n\n");
    text->failed |= word.failed;
    text_free(&word);
}
