#include "runtime/game/variable.h"

#include <ctype.h>

#include "runtime/game/state.h"
#include "runtime/game/value.h"

/* A field of the runtime's own may have several elements and no indexes; it reads as a plain list. */
static uint32_t rank_of(const Field *field) {
    return field->rank ? field->rank : field->length != 1;
}

static Domain index_of(const Field *field, uint32_t axis) {
    return field->rank ? field->indexes[axis] : (Domain){.type = DOMAIN_INT, .low = 1, .high = field->length};
}

static bool is_listed(const Board *board, const Domain *index, int64_t value) {
    return index->type != DOMAIN_POINT || set_has(board->points, value, board->words);
}

/* Returns the row-major number of the part at `value` within the part numbered `outer`. */
static uint32_t inner_part(uint32_t outer, const Domain *index, int64_t value) {
    return (uint32_t)(outer * (index->high - index->low + 1) + (value - index->low));
}

static void write_element(const Program *program, const State *state, const Field *field, uint32_t element,
                          Text *text) {
    if (field->domain.type != DOMAIN_SET) {
        value_write(program, &field->domain, state_integer(state, field, element), text);
        return;
    }
    text_add_char(text, '{');
    value_write_points(&program->board, state_set(state, field, element), ", ", text);
    text_add_char(text, '}');
}

static void write_part(const Program *program, const State *state, const Field *field, uint32_t axis,
                       uint32_t part, Text *text) {
    if (axis == rank_of(field)) {
        write_element(program, state, field, part, text);
        return;
    }
    const Domain index = index_of(field, axis);
    const char *before = "";
    text_add_char(text, '[');
    for (int64_t value = index.low; value <= index.high; value++) {
        if (!is_listed(&program->board, &index, value))
            continue;
        text_add(text, before);
        write_part(program, state, field, axis + 1, inner_part(part, &index, value), text);
        before = ", ";
    }
    text_add_char(text, ']');
}

void variable_write(const Program *program, const State *state, const Field *field, Text *text) {
    write_part(program, state, field, 0, 0, text);
}

typedef struct {
    const Program *program;
    State *state;
    const Field *field;
    const char *next;
    Text word;
    Error *error;
} Reader;

static char peek(Reader *reader) {
    while (isspace((unsigned char)*reader->next))
        reader->next++;
    return *reader->next;
}

static bool accept(Reader *reader, char sign) {
    const bool is_there = peek(reader) == sign;
    reader->next += is_there;
    return is_there;
}

static bool refuse(Reader *reader, const char *expected) {
    if (!peek(reader))
        return error_set(reader->error, ERROR_INPUT, "%s is missing", expected);
    return error_set(reader->error, ERROR_INPUT, "expected %s at `%.20s`", expected, reader->next);
}

/* A label may be any source text, such as `leap(1, 2)`, so labels are tried before plain words. */
static size_t word_length(const Reader *reader) {
    static const char ends[] = " \t\r\n,[]{}";
    const Domain *domain = &reader->field->domain;
    size_t length = strcspn(reader->next, ends);
    for (int64_t value = 0; domain->type == DOMAIN_NAMED && value <= domain->high; value++) {
        const size_t size = strlen(domain->labels[value]);
        if (size > length && strncmp(reader->next, domain->labels[value], size) == 0 &&
            strchr(ends, reader->next[size]))
            length = size;
    }
    return length;
}

static bool read_word(Reader *reader, const char *expected) {
    peek(reader);
    const size_t length = word_length(reader);
    if (!length)
        return refuse(reader, expected);
    text_cut(&reader->word, 0);
    text_add_bytes(&reader->word, reader->next, length);
    reader->next += length;
    return !reader->word.failed || error_out_of_memory(reader->error);
}

static bool read_member(Reader *reader, Word *set, const char *expected) {
    Point point = NOWHERE;
    if (!read_word(reader, expected) ||
        !value_read_point(reader->program, reader->word.bytes, &point, reader->error))
        return false;
    set_add(set, point);
    return true;
}

static bool read_set(Reader *reader, Word *set) {
    set_clear(set, reader->program->board.words);
    if (!accept(reader, '{'))
        return read_member(reader, set, "a point or a set in braces");
    while (!accept(reader, '}')) {
        if (!read_member(reader, set, "a point or `}`"))
            return false;
        accept(reader, ',');
    }
    return true;
}

static bool read_element(Reader *reader, uint32_t element) {
    const Field *field = reader->field;
    if (field->domain.type == DOMAIN_SET)
        return read_set(reader, state_writable_set(reader->state, field, element));
    int64_t value = 0;
    if (!read_word(reader, "a value") ||
        !value_read(reader->program, &field->domain, reader->word.bytes, &value, reader->error))
        return false;
    state_put_integer(reader->state, field, element, value);
    return true;
}

static bool refuse_length(Reader *reader, const Domain *index, const char *comparison) {
    size_t length = 0;
    for (int64_t value = index->low; value <= index->high; value++)
        length += is_listed(&reader->program->board, index, value);
    return error_set(reader->error, ERROR_INPUT, "the list needs %zu values, and has %s", length, comparison);
}

static bool read_part(Reader *reader, uint32_t axis, uint32_t part) {
    if (axis == rank_of(reader->field))
        return read_element(reader, part);
    if (!accept(reader, '['))
        return refuse(reader, "a list in square brackets");
    const Domain index = index_of(reader->field, axis);
    for (int64_t value = index.low; value <= index.high; value++) {
        if (!is_listed(&reader->program->board, &index, value))
            continue;
        if (peek(reader) == ']')
            return refuse_length(reader, &index, "fewer");
        if (!read_part(reader, axis + 1, inner_part(part, &index, value)))
            return false;
        accept(reader, ',');
    }
    if (accept(reader, ']'))
        return true;
    return peek(reader) ? refuse_length(reader, &index, "more") : refuse(reader, "`]`");
}

bool variable_read(const Program *program, State *state, const Field *field, const char *text, Error *error) {
    Reader reader = {.program = program, .state = state, .field = field, .next = text, .error = error};
    const bool is_read = read_part(&reader, 0, 0) && (!peek(&reader) || refuse(&reader, "`;`"));
    text_free(&reader.word);
    return is_read;
}
