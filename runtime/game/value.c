#include "runtime/game/value.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "runtime/base/spelling.h"

enum { MOST_NAMES_LISTED = 24 };

/* Returns the name of a value that has one of its own, or NULL. */
static const char *name_of(const Program *program, const Domain *domain, int64_t value) {
    switch (domain->type) {
    case DOMAIN_BOOL: return value ? "true" : "false";
    case DOMAIN_SIDE: return program->sides[value != 0];
    case DOMAIN_KIND:
        return value >= 0 && value < program->kind_count ? program->kinds[value].name : "nothing";
    case DOMAIN_NAMED: return value >= 0 && value <= domain->high ? domain->labels[value] : NULL;
    default: return NULL;
    }
}

void value_write(const Program *program, const Domain *domain, int64_t value, Text *text) {
    const char *name = name_of(program, domain, value);
    if (name)
        text_add(text, name);
    else if (domain->type == DOMAIN_POINT)
        board_write_point(&program->board, value, text);
    else
        text_format(text, "%" PRId64, value);
}

void value_write_points(const Board *board, const Word *set, const char *separator, Text *text) {
    const char *before = "";
    SET_FOR_EACH (point, set, board->words) {
        text_add(text, before);
        board_write_point(board, point, text);
        before = separator;
    }
}

static bool refuse_name(const Program *program, const Domain *domain, const char *word, Error *error) {
    const char *noun = domain->type == DOMAIN_SIDE ? "side" : domain->type == DOMAIN_KIND ? "piece" : "value";
    error_set(error, ERROR_INPUT, "there is no %s named `%.80s`", noun, word);
    Spelling spelling = {.written = word};
    for (int64_t value = domain->low; value <= domain->high; value++)
        spelling_offer(&spelling, name_of(program, domain, value));
    if (spelling.best)
        return error_append(error, "; did you mean `%s`?", spelling.best);
    for (int64_t value = domain->low; value <= domain->high; value++) {
        if (value - domain->low == MOST_NAMES_LISTED)
            return error_append(error, ", ...");
        error_append(error, "%s%s", value == domain->low ? "; choose from " : ", ",
                     name_of(program, domain, value));
    }
    return false;
}

static bool read_name(const Program *program, const Domain *domain, const char *word, int64_t *value,
                      Error *error) {
    int alike = 0;
    for (int64_t each = domain->low; each <= domain->high; each++) {
        const char *name = name_of(program, domain, each);
        if (strcasecmp(name, word) != 0)
            continue;
        *value = each;
        if (strcmp(name, word) == 0)
            return true;
        alike++;
    }
    return alike == 1 || refuse_name(program, domain, word, error);
}

static bool read_number(const Domain *domain, const char *word, int64_t *value, Error *error) {
    char *end = NULL;
    errno = 0;
    *value = strtoll(word, &end, 10);
    if (end == word || *end)
        return error_set(error, ERROR_INPUT, "`%.80s` is not a whole number", word);
    if (errno || *value < domain->low || *value > domain->high)
        return error_set(error, ERROR_INPUT, "%.80s is outside the range %" PRId64 "..%" PRId64, word,
                         domain->low, domain->high);
    return true;
}

bool value_read_point(const Program *program, const char *word, Point *point, Error *error) {
    const Board *board = &program->board;
    *point = board_find_point(board, word, strlen(word));
    if (*point != NOWHERE)
        return true;
    error_set(error, ERROR_INPUT, "`%.80s` is not a point of the board", word);
    const uint32_t count = set_count(board->points, board->words);
    if (!count)
        return error_append(error, ": this game has none");
    Text ends = {0};
    board_write_point(board, set_nth(board->points, 0, board->words), &ends);
    text_add(&ends, " to ");
    board_write_point(board, set_nth(board->points, count - 1, board->words), &ends);
    error_append(error, ", whose points run from %s", text_string(&ends));
    text_free(&ends);
    return false;
}

static bool read_place(const Program *program, const Domain *domain, const char *word, int64_t *value,
                       Error *error) {
    Point point = NOWHERE;
    if (!value_read_point(program, word, &point, error) && strcasecmp(word, "nowhere") != 0)
        return false;
    *value = point;
    return (point >= domain->low && point <= domain->high) ||
           error_set(error, ERROR_INPUT, "`%.80s` is not among the points allowed", word);
}

bool value_read(const Program *program, const Domain *domain, const char *word, int64_t *value,
                Error *error) {
    switch (domain->type) {
    case DOMAIN_BOOL:
    case DOMAIN_SIDE:
    case DOMAIN_KIND:
    case DOMAIN_NAMED: return read_name(program, domain, word, value, error);
    case DOMAIN_POINT: return read_place(program, domain, word, value, error);
    default: return read_number(domain, word, value, error);
    }
}

static bool read_index(const Program *program, DomainType type, uint32_t count, const char *word, int *index,
                       Error *error) {
    const Domain domain = {.type = type, .high = (int64_t)count - 1};
    int64_t value = 0;
    const bool is_read = read_name(program, &domain, word, &value, error);
    *index = (int)value;
    return is_read;
}

bool value_read_side(const Program *program, const char *word, int *side, Error *error) {
    return read_index(program, DOMAIN_SIDE, SIDE_COUNT, word, side, error);
}

bool value_read_kind(const Program *program, const char *word, int *kind, Error *error) {
    return read_index(program, DOMAIN_KIND, program->kind_count, word, kind, error);
}
