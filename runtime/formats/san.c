#include "runtime/formats/san.h"

#include <ctype.h>
#include <stdlib.h>

#include "runtime/formats/binding.h"
#include "runtime/formats/effects.h"
#include "runtime/formats/letters.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"

enum { LONGEST_SAN = 64 };

/* A legal move, as SAN sees it. */
typedef struct {
    Move move;
    int kind; /* NO_INDEX if it is no piece's move from point to point */
    Point from, to;
    int becomes;
} Step;

typedef struct {
    Referee *referee;
    const Program *program;
    const State *state;
    int pawn, king;
    Step *steps;
    size_t count;
} Choices;

/* What a move's text asks for. A column or a row of 0 is any. */
typedef struct {
    int kind, becomes;
    int64_t from_column, from_row;
    Point to;
    int wing; /* for castling: 1 towards the last column, -1 towards the first */
} Pattern;

static int32_t column_of(const Choices *choices, Point point) {
    return board_coordinate(&choices->program->board, point, 0);
}

static int32_t row_of(const Choices *choices, Point point) {
    return board_coordinate(&choices->program->board, point, 1);
}

/* A rule that is no piece's, such as castling, moves one if the game writes it `from-to`. */
static void describe_by_text(const Choices *choices, Step *step) {
    const Board *board = &choices->program->board;
    Text text = {0};
    notation_write_short(choices->referee, choices->state, step->move, &text);
    const char *start = text_string(&text);
    const char *dash = strchr(start, '-');
    int side = NO_INDEX;
    if (dash) {
        step->from = board_find_point(board, start, (size_t)(dash - start));
        step->to = board_find_point(board, dash + 1, strlen(dash + 1));
    }
    if (step->to != NOWHERE)
        state_piece_at(choices->program, choices->state, step->from, &step->kind, &side);
    text_free(&text);
}

static Step describe(const Choices *choices, Move move) {
    const Rule *rule = &choices->program->rules[move_rule(move)];
    Step step = {move, rule->kind, NOWHERE, NOWHERE, NO_INDEX};
    if (rule->kind == NO_INDEX) {
        if (rule->is_written)
            describe_by_text(choices, &step);
        return step;
    }
    step.from = (Point)move_argument(move, &rule->parameters[0]);
    step.to = (Point)move_argument(move, &rule->parameters[1]);
    if (rule->parameter_count > 2)
        step.becomes = (int)move_argument(move, &rule->parameters[2]);
    if (step.becomes == step.kind)
        step.becomes = NO_INDEX;
    if (step.from == NOWHERE || step.to == NOWHERE)
        step.kind = NO_INDEX;
    return step;
}

static Choices no_choices(Referee *referee, const State *state) {
    const Program *program = referee->program;
    return (Choices){.referee = referee,
                     .program = program,
                     .state = state,
                     .pawn = letter_find_kind(program, "P"),
                     .king = letter_find_kind(program, "K")};
}

static bool has_san(const Board *board) {
    return binding_is_rectangle(board) && board->naming == NAMING_LETTERS;
}

/* Lists no steps where SAN does not apply, or memory is short: the game's own notation then serves. */
static Choices list_choices(Referee *referee, const State *state) {
    Choices choices = no_choices(referee, state);
    if (!has_san(&referee->program->board))
        return choices;
    MoveList list = {0};
    referee_moves(referee, state, &list);
    choices.steps = calloc(list.count + 1, sizeof *choices.steps);
    if (!choices.steps)
        referee_lack_memory(referee);
    for (size_t index = 0; choices.steps && index < list.count; index++) {
        const Step step = describe(&choices, list.moves[index]);
        if (step.kind != NO_INDEX)
            choices.steps[choices.count++] = step;
    }
    move_list_free(&list);
    return choices;
}

/* Returns the wing that a step castles on, or 0. */
static int castling_wing(const Choices *choices, const Step *step) {
    if (step->kind != choices->king || row_of(choices, step->from) != row_of(choices, step->to) ||
        !binding_set(choices->program, "castling"))
        return 0;
    const int32_t distance = column_of(choices, step->to) - column_of(choices, step->from);
    return (distance > 1) - (distance < -1);
}

static bool matches(const Choices *choices, const Pattern *pattern, const Step *step) {
    if (pattern->wing)
        return castling_wing(choices, step) == pattern->wing;
    return step->kind == pattern->kind && step->to == pattern->to && step->becomes == pattern->becomes &&
           (!pattern->from_column || pattern->from_column == column_of(choices, step->from)) &&
           (!pattern->from_row || pattern->from_row == row_of(choices, step->from));
}

/* Returns how many steps match, and gives one of them. */
static size_t count_matches(const Choices *choices, const Pattern *pattern, Move *move) {
    size_t count = 0;
    for (size_t index = 0; index < choices->count; index++) {
        if (matches(choices, pattern, &choices->steps[index])) {
            *move = choices->steps[index].move;
            count++;
        }
    }
    return count;
}

static int parse_wing(const char *text) {
    char letters[LONGEST_SAN] = {0};
    for (size_t count = 0; *text; text++)
        if (*text != '-')
            letters[count++] = (char)(*text == '0' ? 'O' : toupper((unsigned char)*text));
    return (strcmp(letters, "OO") == 0) - (strcmp(letters, "OOO") == 0);
}

/* Takes `=Q`, `Q` or `(Q)` off the end. Returns false if that is no kind's letter. */
static bool cut_promotion(const Program *program, char *text, Pattern *pattern) {
    char *suffix = text + strlen(text);
    while (suffix > text && !isdigit((unsigned char)suffix[-1]))
        suffix--;
    if (!*suffix)
        return true;
    const char *letter = suffix + strspn(suffix, "=(/");
    int side = NO_INDEX;
    const size_t length = letter_match(program, letter, &pattern->becomes, &side);
    const bool is_whole = length > 0 && (!letter[length] || strcmp(letter + length, ")") == 0);
    *suffix = '\0';
    return is_whole;
}

static int64_t column_number(const Board *board, char letter) {
    const char *found = letter ? strchr(board->letters, letter) : NULL;
    return found ? found - board->letters + 1 : 0;
}

/* Reads `e4`, `bd2`, `1xe1` or `g1-f3`. */
static bool parse_points(const Board *board, const char *text, Pattern *pattern) {
    const char *end = text + strlen(text);
    const char *target = end;
    while (target > text && isdigit((unsigned char)target[-1]))
        target--;
    if (target == text)
        return false;
    target--;
    pattern->to = board_find_point(board, target, (size_t)(end - target));
    if (target > text && strchr("x:-", target[-1]))
        target--;
    if (text < target && (pattern->from_column = column_number(board, *text)) != 0)
        text++;
    for (; text < target && isdigit((unsigned char)*text) && pattern->from_row < MAX_SLOTS; text++)
        pattern->from_row = pattern->from_row * 10 + (*text - '0');
    return text == target && pattern->to != NOWHERE;
}

/* If `is_lenient`, a piece's letter may be in lower case. */
static bool parse(const Choices *choices, const char *bare, bool is_lenient, Pattern *pattern) {
    const Program *program = choices->program;
    *pattern = (Pattern){.kind = choices->pawn, .becomes = NO_INDEX, .wing = parse_wing(bare)};
    if (pattern->wing)
        return true;
    char text[LONGEST_SAN] = {0};
    memcpy(text, bare, strlen(bare) + 1);
    int kind = NO_INDEX;
    int side = NO_INDEX;
    size_t length = letter_match(program, text, &kind, &side);
    /* The letter of a lone point, such as B4, is its column's. */
    if (length > 0 && (side == 0 || is_lenient) && strpbrk(text + length, program->board.letters))
        pattern->kind = kind;
    else
        length = 0;
    if (!cut_promotion(program, text + length, pattern) ||
        !parse_points(&program->board, text + length, pattern))
        return false;
    /* A pawn that names no column stays in its own. */
    if (length == 0 && !pattern->from_column)
        pattern->from_column = column_of(choices, pattern->to);
    return pattern->kind != NO_INDEX;
}

/* Returns the length of a move without its marks. */
static size_t bare_length(const char *text) {
    size_t length = strlen(text);
    for (;;) {
        if (length > 1 && strchr("+#!?", text[length - 1]))
            length--;
        else if (length > 4 && strncmp(text + length - 4, "e.p.", 4) == 0)
            length -= 4;
        else
            return length;
    }
}

/* Returns how many legal moves the text names as SAN. */
static size_t find(const Choices *choices, const char *text, bool is_lenient, Move *move) {
    char bare[LONGEST_SAN] = {0};
    const size_t length = bare_length(text);
    if (length >= LONGEST_SAN || choices->count == 0)
        return 0;
    memcpy(bare, text, length);
    Pattern pattern;
    return parse(choices, bare, is_lenient, &pattern) ? count_matches(choices, &pattern, move) : 0;
}

static bool read_own(Referee *referee, const State *state, const char *text, Move *move, Error *error) {
    if (notation_read(referee, state, text, move, error))
        return true;
    Text bare = {0};
    text_add_bytes(&bare, text, bare_length(text));
    Error ignored;
    const bool is_read =
        bare.length < strlen(text) && notation_read(referee, state, text_string(&bare), move, &ignored);
    text_free(&bare);
    return is_read;
}

/* A bare point is a placement where the game has one, and only otherwise a pawn's move. */
static bool may_be_placement(const Program *program, const char *text) {
    if (board_find_point(&program->board, text, strlen(text)) == NOWHERE)
        return false;
    for (uint32_t index = 0; index < program->rule_count; index++) {
        const Rule *rule = &program->rules[index];
        if (rule->kind == NO_INDEX && rule->parameter_count > 0 &&
            rule->parameters[rule->parameter_count - 1].domain.type == DOMAIN_POINT)
            return true;
    }
    return false;
}

static bool read_among(const Choices *choices, const char *text, Move *move, Error *error) {
    const size_t count = find(choices, text, false, move);
    const Move found = *move;
    if (count == 1 && !may_be_placement(choices->program, text))
        return true;
    if (read_own(choices->referee, choices->state, text, move, error))
        return true;
    *move = found;
    if (count > 1)
        return error_set(error, ERROR_INPUT,
                         "`%s` is ambiguous: %zu moves fit it; say where the piece starts", text, count);
    return count == 1 || find(choices, text, true, move) == 1;
}

/* Appends the text with plain letters for the signs of print. Returns whether it had any. */
static bool spell_plainly(const char *text, Text *plain) {
    static const Setting SIGNS[] = {{"–", "-"}, {"—", "-"}, {"‑", "-"}, {"−", "-"}, {"×", "x"}, {"♔", "K"},
                                    {"♕", "Q"}, {"♖", "R"}, {"♗", "B"}, {"♘", "N"}, {"♙", ""},  {"♚", "K"},
                                    {"♛", "Q"}, {"♜", "R"}, {"♝", "B"}, {"♞", "N"}, {"♟", ""},  {0}};
    for (const char *next = text; *next;) {
        const Setting *sign = SIGNS;
        while (sign->name && strncmp(next, sign->name, strlen(sign->name)) != 0)
            sign++;
        if (sign->name)
            text_add(plain, sign->value);
        else
            text_add_char(plain, *next);
        next += sign->name ? strlen(sign->name) : 1;
    }
    return !plain->failed && strcmp(text_string(plain), text) != 0;
}

/* A game may have those signs in its own letters, so the text is tried as it stands first. */
bool san_read(Referee *referee, const State *state, const char *text, Move *move, Error *error) {
    const Choices choices = list_choices(referee, state);
    Error cause = {0};
    *move = NO_MOVE;
    Text plain = {0};
    const bool is_read =
        read_among(&choices, text, move, &cause) ||
        (spell_plainly(text, &plain) && read_among(&choices, text_string(&plain), move, &cause));
    text_free(&plain);
    free(choices.steps);
    if (!is_read)
        *error = cause;
    return is_read;
}

bool san_names(Referee *referee, const State *state, Move move, const char *text) {
    if (!has_san(&referee->program->board))
        return false;
    Choices choices = no_choices(referee, state);
    Step step = describe(&choices, move);
    choices.steps = &step;
    choices.count = step.kind != NO_INDEX;
    return find(&choices, text, false, &move) == 1;
}

/* Names as little of the origin as tells the step from the others: nothing, column, row, or both. */
static void write_origin(const Choices *choices, const Step *step, bool needs_column, Text *text) {
    Pattern pattern = {.kind = step->kind, .becomes = step->becomes, .to = step->to};
    for (int detail = needs_column; detail < 4; detail += 1 + needs_column) {
        Move move = NO_MOVE;
        pattern.from_column = detail & 1 ? column_of(choices, step->from) : 0;
        pattern.from_row = detail & 2 ? row_of(choices, step->from) : 0;
        if (count_matches(choices, &pattern, &move) == 1)
            break;
    }
    if (pattern.from_column)
        board_write_column(&choices->program->board, (int32_t)pattern.from_column, text);
    if (pattern.from_row)
        text_format(text, "%d", (int)pattern.from_row);
}

static void write_step(const Choices *choices, const Step *step, Text *text) {
    const Program *program = choices->program;
    const Effects effects = effects_of_move(choices->referee, choices->state, step->move, choices->king);
    const int wing = castling_wing(choices, step);
    if (wing) {
        text_add(text, wing > 0 ? "O-O" : "O-O-O");
    } else {
        const bool is_pawn = step->kind == choices->pawn;
        const bool is_straight = column_of(choices, step->from) == column_of(choices, step->to);
        if (!is_pawn)
            text_add(text, letter_of(program, step->kind, 0).text);
        if (!is_pawn || !is_straight || effects.captures)
            write_origin(choices, step, is_pawn, text);
        if (effects.captures)
            text_add_char(text, 'x');
        board_write_point(&program->board, step->to, text);
        if (step->becomes != NO_INDEX)
            text_format(text, "=%s", letter_of(program, step->becomes, 0).text);
    }
    if (effects.checks)
        text_add_char(text, effects.wins ? '#' : '+');
}

void san_write(Referee *referee, const State *state, Move move, Text *text) {
    const Choices choices = list_choices(referee, state);
    Text san = {0};
    for (size_t index = 0; index < choices.count; index++)
        if (choices.steps[index].move == move)
            write_step(&choices, &choices.steps[index], &san);
    Move read = NO_MOVE;
    Error ignored;
    if (san.length && read_among(&choices, san.bytes, &read, &ignored) && read == move)
        text_add(text, san.bytes);
    else
        notation_write(referee, state, move, text);
    text_free(&san);
    free(choices.steps);
}
