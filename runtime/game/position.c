#include "runtime/game/position.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "runtime/base/spelling.h"
#include "runtime/game/state.h"
#include "runtime/game/value.h"
#include "runtime/game/variable.h"

static const char SPACES[] = " \t\r\n";

/* Whose pieces a clause lists: a side's, or these. */
enum { NEUTRAL = SIDE_COUNT };

static bool belongs_to(const Kind *kind, int owner) {
    return kind->is_neutral == (owner == NEUTRAL);
}

static const Field *field_of(const Program *program, int kind, int owner) {
    return &program->fields[program->kinds[kind].fields[owner == NEUTRAL ? 0 : owner]];
}

static bool is_assignable(const Field *field) {
    return field->role == FIELD_VARIABLE || field->role == FIELD_TURN || field->role == FIELD_QUIET;
}

static bool fields_differ(const Field *field, const State *left, const State *right) {
    return memcmp((const char *)left + field->offset, (const char *)right + field->offset,
                  (size_t)field->size * field->length) != 0;
}

/* Writing. */

/* Returns the number of units up to the last one on the board, or whether a set has any piece. */
static uint32_t pieces_to_write(const Program *program, const State *state, const Field *field) {
    if (field->role == FIELD_PIECES)
        return set_any(state_set(state, field, 0), program->board.words);
    uint32_t count = field->length;
    while (count && state_integer(state, field, count - 1) == NOWHERE)
        count--;
    return count;
}

static void write_units(const Board *board, const State *state, const Field *field, uint32_t count,
                        Text *text) {
    for (uint32_t unit = 0; unit < count; unit++) {
        const int64_t point = state_integer(state, field, unit);
        text_add(text, unit ? " " : "");
        if (point == NOWHERE)
            text_add_char(text, '-');
        else
            board_write_point(board, point, text);
    }
}

static void write_pieces(const Program *program, const State *state, int owner, Text *text) {
    bool has_any = false;
    for (int kind = 0; kind < (int)program->kind_count; kind++) {
        const Field *field = field_of(program, kind, owner);
        const uint32_t count = pieces_to_write(program, state, field);
        if (!count || !belongs_to(&program->kinds[kind], owner))
            continue;
        if (has_any)
            text_add_char(text, ',');
        else
            text_format(text, "%s:", owner == NEUTRAL ? "neutral" : program->sides[owner]);
        has_any = true;
        text_format(text, " %s ", program->kinds[kind].name);
        if (field->role == FIELD_PIECES)
            value_write_points(&program->board, state_set(state, field, 0), " ", text);
        else
            write_units(&program->board, state, field, count, text);
    }
    text_add(text, has_any ? "; " : "");
}

void position_write(Referee *referee, const State *state, Text *text) {
    const Program *program = referee->program;
    State *blank = state_new(program, 1);
    if (!blank) {
        text->failed = true;
        return;
    }
    referee_blank(referee, blank);
    for (int owner = 0; owner <= NEUTRAL; owner++)
        write_pieces(program, state, owner, text);
    for (uint32_t i = 0; i < program->field_count; i++) {
        const Field *field = &program->fields[i];
        if (!is_assignable(field) || (field->role != FIELD_VARIABLE && !fields_differ(field, state, blank)))
            continue;
        text_format(text, "%s = ", field->name);
        variable_write(program, state, field, text);
        text_add(text, "; ");
    }
    text_format(text, "turn %s", program->sides[state_mover(program, state)]);
    free(blank);
}

/* Reading, which cuts up a copy of the text. */

typedef struct {
    const Program *program;
    State *state;
    uint32_t *given; /* for each field, how many units or values the text has had for it */
    Error *error;
} Reader;

static char *trim(char *text) {
    text += strspn(text, SPACES);
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

static bool check_vacant(const Reader *reader, Point point, const char *name, const Field *field) {
    const Program *program = reader->program;
    const Board *board = &program->board;
    if (set_has(board->obstacles, point, board->words))
        return error_set(reader->error, ERROR_INPUT, "%s is an obstacle, where no piece can stand", name);
    int kind = 0;
    int side = 0;
    const bool is_taken =
        board->is_shared
            ? field->role == FIELD_PIECES && set_has(state_set(reader->state, field, 0), point, board->words)
            : state_piece_at(program, reader->state, point, &kind, &side);
    return !is_taken || error_set(reader->error, ERROR_INPUT, "two pieces stand on %s", name);
}

static bool read_piece(const Reader *reader, int kind, int owner, const char *word) {
    const Program *program = reader->program;
    const Field *field = field_of(program, kind, owner);
    Point point = NOWHERE;
    if (strcmp(word, "-") != 0 &&
        !(value_read_point(program, word, &point, reader->error) && check_vacant(reader, point, word, field)))
        return false;
    if (field->role == FIELD_PIECES) {
        if (point != NOWHERE)
            set_add(state_writable_set(reader->state, field, 0), point);
        return true;
    }
    const uint32_t unit = reader->given[field - program->fields]++;
    if (unit >= field->length)
        return error_set(reader->error, ERROR_INPUT, "there is room for at most %u of the piece `%s`",
                         field->length, program->kinds[kind].name);
    state_put_integer(reader->state, field, unit, point);
    return true;
}

static bool is_place(const Program *program, const char *word) {
    return strcmp(word, "-") == 0 || board_find_point(&program->board, word, strlen(word)) != NOWHERE;
}

/* Reads `pawn a2 b2`, or only more points for `*kind`, the one before. */
static bool read_group(const Reader *reader, int owner, char *group, int *kind) {
    const Program *program = reader->program;
    char *rest = NULL;
    const char *word = strtok_r(group, SPACES, &rest);
    int named = 0;
    if (word && value_read_kind(program, word, &named, reader->error)) {
        *kind = named;
        if (!belongs_to(&program->kinds[named], owner))
            return error_set(reader->error, ERROR_INPUT, "`%s` is %sa neutral piece, so it goes after %s",
                             word, owner == NEUTRAL ? "not " : "",
                             owner == NEUTRAL ? "a side" : "`neutral:`");
        word = strtok_r(NULL, SPACES, &rest);
        if (!word)
            return error_set(reader->error, ERROR_INPUT, "`%s` needs the points where it stands",
                             program->kinds[named].name);
    } else if (word && (*kind == NO_INDEX || !is_place(program, word))) {
        return false;
    }
    for (; word; word = strtok_r(NULL, SPACES, &rest))
        if (!read_piece(reader, *kind, owner, word))
            return false;
    return true;
}

static bool read_pieces(const Reader *reader, const char *name, char *groups) {
    int owner = NEUTRAL;
    if (!value_read_side(reader->program, name, &owner, reader->error)) {
        if (strcasecmp(name, "neutral") != 0)
            return false;
        owner = NEUTRAL;
    }
    int kind = NO_INDEX;
    char *rest = NULL;
    for (char *group = strtok_r(groups, ",", &rest); group; group = strtok_r(NULL, ",", &rest))
        if (!read_group(reader, owner, group, &kind))
            return false;
    return true;
}

static bool read_assignment(const Reader *reader, const char *name, const char *value) {
    const Program *program = reader->program;
    Spelling spelling = {.written = name};
    bool is_known = false;
    for (uint32_t i = 0; i < program->field_count; i++) {
        const Field *field = &program->fields[i];
        if (!is_assignable(field))
            continue;
        spelling_offer(&spelling, field->name);
        if (strcmp(field->name, name) != 0)
            continue;
        is_known = true;
        if (!reader->given[i]++)
            return variable_read(program, reader->state, field, value, reader->error) ||
                   error_prefix(reader->error, "`%s`: ", name);
    }
    if (is_known)
        return error_set(reader->error, ERROR_INPUT, "`%s` is given twice", name);
    error_set(reader->error, ERROR_INPUT, "there is no variable named `%.80s`", name);
    return spelling.best && error_append(reader->error, "; did you mean `%s`?", spelling.best);
}

static bool read_turn(const Reader *reader, const char *name) {
    const Program *program = reader->program;
    int side = 0;
    if (!value_read_side(program, name, &side, reader->error))
        return false;
    if (reader->given[program->mover_field]++)
        return error_set(reader->error, ERROR_INPUT, "`turn` is given twice");
    state_put_integer(reader->state, &program->fields[program->mover_field], 0, side);
    return true;
}

static bool read_clause(const Reader *reader, char *clause) {
    char *sign = strpbrk(clause, ":=");
    if (sign) {
        const bool lists_pieces = *sign == ':';
        *sign = '\0';
        return lists_pieces ? read_pieces(reader, trim(clause), sign + 1)
                            : read_assignment(reader, trim(clause), sign + 1);
    }
    const size_t length = strcspn(clause, SPACES);
    if (length == strlen("turn") && strncasecmp(clause, "turn", length) == 0 && clause[length])
        return read_turn(reader, trim(clause + length));
    return !*clause ||
           error_set(reader->error, ERROR_INPUT,
                     "cannot read `%.80s`: expected `SIDE: PIECE POINT ...`, `NAME = VALUE` or `turn SIDE`",
                     clause);
}

/* A line break ends a clause, except within brackets or after a sign that promises more. */
static void mark_line_ends(char *text) {
    int depth = 0;
    char last = ';';
    for (; *text; text++) {
        depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
        if (*text == '\n' && depth == 0 && !strchr(",:=", last))
            *text = ';';
        if (!isspace((unsigned char)*text))
            last = *text;
    }
}

/* Text pasted from a page often has no-break spaces. */
static void mend_spaces(char *text) {
    static const char no_break[] = "\xc2\xa0";
    for (char *found = strstr(text, no_break); found; found = strstr(found, no_break))
        memset(found, ' ', strlen(no_break));
}

static bool read_clauses(const Reader *reader, char *text) {
    mend_spaces(text);
    mark_line_ends(text);
    char *rest = NULL;
    for (char *clause = strtok_r(text, ";", &rest); clause; clause = strtok_r(NULL, ";", &rest))
        if (!read_clause(reader, trim(clause)))
            return false;
    return true;
}

/* The rules rely on a state between turns having nothing left over from one. */
static bool check_between_turns(const Reader *reader, const State *blank) {
    const Program *program = reader->program;
    for (uint32_t i = 0; i < program->field_count; i++) {
        const Field *field = &program->fields[i];
        if (field->role == FIELD_TURN && fields_differ(field, reader->state, blank))
            return error_set(reader->error, ERROR_INPUT, "`%s` has a value only in the middle of a turn",
                             field->name);
    }
    return true;
}

/* Where the sides move together, the second begins a turn only if the first has no unit to move. */
static bool settle(Referee *referee, const Reader *reader) {
    const Program *program = reader->program;
    const int named = state_mover(program, reader->state);
    referee_settle(referee, reader->state);
    return program->turn_order != TURNS_TOGETHER || named <= state_mover(program, reader->state) ||
           error_set(reader->error, ERROR_INPUT, "the sides move together, and %s chooses first",
                     program->sides[0]);
}

/* Play never stops in a turn that cannot go on, and the searches rely on that. */
static bool check_mid_turn(Referee *referee, const Reader *reader) {
    if (referee_count_moves(referee, reader->state))
        return true;
    if (referee_has_fault(referee))
        referee_take_fault(referee, reader->error);
    return error_set(reader->error, ERROR_INPUT, "the turn under way has no legal step");
}

static bool read_position(Referee *referee, const Reader *reader, char *text, State *blank) {
    referee_blank(referee, blank);
    state_copy(reader->program, reader->state, blank);
    if (!read_clauses(reader, text))
        return false;
    const bool is_playable = state_is_mid_turn(reader->program, reader->state)
                                 ? check_mid_turn(referee, reader)
                                 : check_between_turns(reader, blank) && settle(referee, reader);
    if (!is_playable)
        return false;
    return !referee_has_fault(referee) || referee_take_fault(referee, reader->error);
}

bool position_read(Referee *referee, const char *text, State *state, Error *error) {
    const Program *program = referee->program;
    Error problem = {0}; /* also takes the failures of guesses that come to nothing */
    const Reader reader = {program, state, calloc(program->field_count, sizeof(uint32_t)), &problem};
    char *copy = strdup(text);
    State *blank = state_new(program, 1);
    const bool is_read = reader.given && copy && blank ? read_position(referee, &reader, copy, blank)
                                                       : error_out_of_memory(&problem);
    free(reader.given);
    free(copy);
    free(blank);
    if (!is_read)
        *error = problem;
    return is_read;
}
