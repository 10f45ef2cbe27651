#include "runtime/game/notation.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "runtime/base/hash.h"
#include "runtime/game/state.h"
#include "runtime/game/value.h"

enum { MOST_MOVES_LISTED = 12, LONGEST_MOVE = 1024, MOST_GUESSES = 4096 };

/* A move is written in the first form that no other legal move shares, and read in any. */
typedef enum {
    FORM_SHORT,    /* e2-e4 */
    FORM_FULL,     /* pawn(e2,e4,nothing) */
    FORM_NUMBERED, /* pawn.2(e2,e4,nothing): by the second rule of that name */
    FORM_TRIMMED,  /* pawn(e2,e4); only read */
    FORM_COUNT
} Form;

/* How far a text may stray from a form. */
typedef enum { MATCH_EXACT, MATCH_ANY_SIGNS, MATCH_ANY_CASE, MATCH_COUNT } Match;

static const Rule *rule_of(const Program *program, Move move) {
    return move >= 0 && move_rule(move) < program->rule_count ? &program->rules[move_rule(move)] : NULL;
}

static bool can_change_kind(const Rule *rule) {
    return rule->kind != NO_INDEX && rule->parameter_count == 3;
}

static int64_t new_kind(const Program *program, const Rule *rule, Move move) {
    const int64_t kind = can_change_kind(rule) ? move_argument(move, &rule->parameters[2]) : NO_INDEX;
    return kind >= 0 && kind < program->kind_count ? kind : NO_INDEX;
}

/* Returns how many points the rule's short text shows, or 0 if it has another shape. */
static uint32_t points_shown(const Rule *rule) {
    const uint32_t count = rule->parameter_count - can_change_kind(rule);
    for (uint32_t i = 0; i < count; i++)
        if (rule->parameters[i].domain.type != DOMAIN_POINT)
            return 0;
    return count <= 2 ? count : 0;
}

static void write_arguments(const Program *program, Move move, uint32_t count, char separator, Text *text) {
    const RuleParameter *parameters = rule_of(program, move)->parameters;
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            text_add_char(text, separator);
        value_write(program, &parameters[i].domain, move_argument(move, &parameters[i]), text);
    }
}

static void write_call(const Program *program, Move move, Form form, Text *text) {
    const Rule *rule = rule_of(program, move);
    text_add(text, rule->name);
    if (form == FORM_NUMBERED) {
        int number = 0;
        for (const Rule *each = program->rules; each <= rule; each++)
            number += strcmp(each->name, rule->name) == 0;
        text_format(text, ".%d", number);
    }
    const bool is_trimmed =
        form == FORM_TRIMMED && can_change_kind(rule) && new_kind(program, rule, move) == NO_INDEX;
    text_add_char(text, '(');
    write_arguments(program, move, rule->parameter_count - is_trimmed, ',', text);
    text_add_char(text, ')');
}

static void write_new_kind(const Kind *kind, Text *text) {
    text_add_char(text, '=');
    for (const char *letter = *kind->letter ? kind->letter : kind->name; *letter; letter++)
        text_add_char(text, (char)toupper((unsigned char)*letter));
}

void notation_write_short(Referee *referee, const State *state, Move move, Text *text) {
    const Program *program = referee->program;
    const Rule *rule = rule_of(program, move);
    if (!rule) {
        text_add_char(text, '?');
    } else if (rule->is_written) {
        referee_spell(referee, state, move, text);
    } else if (!rule->parameter_count) {
        text_add(text, rule->name);
    } else if (!points_shown(rule)) {
        write_call(program, move, FORM_FULL, text);
    } else {
        write_arguments(program, move, points_shown(rule), '-', text);
        const int64_t kind = new_kind(program, rule, move);
        if (kind != NO_INDEX)
            write_new_kind(&program->kinds[kind], text);
    }
}

/* The legal moves of a state, and room to write them. */
typedef struct {
    Referee *referee;
    const State *state;
    MoveList legal;
    Text scratch;
} Choices;

static void choices_free(Choices *choices) {
    move_list_free(&choices->legal);
    text_free(&choices->scratch);
}

/* Returns the move's text, valid until the next call. */
static const char *form_of(Choices *choices, Move move, Form form) {
    const Program *program = choices->referee->program;
    text_cut(&choices->scratch, 0);
    if (form == FORM_SHORT || !rule_of(program, move))
        notation_write_short(choices->referee, choices->state, move, &choices->scratch);
    else
        write_call(program, move, form, &choices->scratch);
    return text_string(&choices->scratch);
}

/* Returns whether another legal move has `text` as this form or an earlier one. */
static bool is_shared(Choices *choices, Move move, Form form, const char *text) {
    const Rule *rule = rule_of(choices->referee->program, move);
    const bool shows_every_argument = rule && !rule->is_written && !can_change_kind(rule);
    for (size_t i = 0; i < choices->legal.count; i++) {
        const Move other = choices->legal.moves[i];
        if (other == move || (shows_every_argument && move_rule(other) == move_rule(move)))
            continue;
        for (Form each = FORM_SHORT; each <= form; each++)
            if (strcmp(form_of(choices, other, each), text) == 0)
                return true;
    }
    return false;
}

/* A line that begins with `#` is a comment. */
static bool can_begin_line(const char *form) {
    return *form && *form != '#';
}

static void write_distinct(Choices *choices, Move move, Text *text) {
    const size_t start = text->length;
    for (Form form = FORM_SHORT; form <= FORM_NUMBERED; form++) {
        text_cut(text, start);
        text_add(text, form_of(choices, move, form));
        if (text->length > start && can_begin_line(text->bytes + start) &&
            !is_shared(choices, move, form, text->bytes + start))
            break;
    }
    text->failed |= choices->scratch.failed;
}

void notation_write(Referee *referee, const State *state, Move move, Text *text) {
    Choices choices = {.referee = referee, .state = state};
    referee_moves(referee, state, &choices.legal);
    write_distinct(&choices, move, text);
    choices_free(&choices);
}

static uint64_t hash_of_short_form(Choices *choices, Move move) {
    const char *form = form_of(choices, move, FORM_SHORT);
    return hash_bytes(form, strlen(form));
}

static int compare_hashes(const void *left, const void *right) {
    const uint64_t one = *(const uint64_t *)left;
    const uint64_t other = *(const uint64_t *)right;
    return (one > other) - (one < other);
}

static bool is_unique(const uint64_t *sorted, size_t count, uint64_t hash) {
    const uint64_t *found = bsearch(&hash, sorted, count, sizeof hash, compare_hashes);
    return found && (found == sorted || found[-1] != hash) &&
           (found + 1 == sorted + count || found[1] != hash);
}

size_t notation_write_all(Referee *referee, const State *state, Text *texts) {
    Choices choices = {.referee = referee, .state = state};
    const size_t count = referee_moves(referee, state, &choices.legal);
    const Move *moves = choices.legal.moves;
    uint64_t *hashes = calloc(count + 1, sizeof *hashes);
    if (hashes) {
        for (size_t i = 0; i < count; i++)
            hashes[i] = hash_of_short_form(&choices, moves[i]);
        qsort(hashes, count, sizeof *hashes, compare_hashes);
    }
    for (size_t i = 0; i < count; i++) {
        if (hashes && is_unique(hashes, count, hash_of_short_form(&choices, moves[i])) &&
            can_begin_line(text_string(&choices.scratch)))
            text_add(texts, choices.scratch.bytes);
        else
            write_distinct(&choices, moves[i], texts);
        text_add_char(texts, '\0');
    }
    texts->failed |= choices.scratch.failed;
    free(hashes);
    choices_free(&choices);
    return count;
}

static const char *skip_spaces(const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

static bool is_dash(char character) {
    return character && strchr("-xX*", character);
}

/* Compares what is left of a form and of a text. Outside parentheses, where `-` is no minus sign, the
 * text may leave out `-` and `=`. An `x` may be a sign or a letter, so the guesses at signs are limited. */
static bool matches_loosely(const char *form, const char *text, Match match, bool are_signs_optional,
                            int *guesses) {
    for (;; form++, text++) {
        form = skip_spaces(form);
        text = skip_spaces(text);
        are_signs_optional &= *form != '(';
        while (are_signs_optional && (*form == '-' || *form == '=')) {
            const bool has_sign = *form == '-' ? is_dash(*text) : *text == '=';
            form++;
            if (has_sign && ++*guesses <= MOST_GUESSES &&
                matches_loosely(form, text + 1, match, true, guesses))
                return true;
        }
        const bool is_alike =
            match == MATCH_ANY_CASE && tolower((unsigned char)*form) == tolower((unsigned char)*text);
        if (*form != *text && !is_alike)
            return false;
        if (!*form)
            return true;
    }
}

static bool matches(const char *form, const char *text, Match match) {
    int guesses = 0;
    return match == MATCH_EXACT ? strcmp(form, text) == 0
                                : matches_loosely(form, text, match, *form != '-', &guesses);
}

bool notation_names(Referee *referee, const State *state, Move move, const char *text) {
    Choices choices = {.referee = referee, .state = state};
    bool is_named = false;
    for (Form form = FORM_SHORT; form < FORM_COUNT && !is_named; form++)
        is_named = matches(form_of(&choices, move, form), text, MATCH_ANY_CASE);
    choices_free(&choices);
    return is_named;
}

static void swap(Move *left, Move *right) {
    const Move kept = *left;
    *left = *right;
    *right = kept;
}

/* Brings the legal moves that fit `text` best to the front of the list, and returns their number. */
static size_t gather_matches(Choices *choices, const char *text) {
    Move *moves = choices->legal.moves;
    size_t count = 0;
    for (Match match = MATCH_EXACT; match < MATCH_COUNT && !count; match++)
        for (Form form = FORM_SHORT; form < FORM_COUNT && !count; form++)
            for (size_t i = 0; i < choices->legal.count; i++)
                if (matches(form_of(choices, moves[i], form), text, match))
                    swap(&moves[count++], &moves[i]);
    return count;
}

/* Brings forward the moves that begin most as `text` does, since one of them was probably meant. */
static void gather_nearest(Choices *choices, const char *text) {
    Move *moves = choices->legal.moves;
    size_t count = 0;
    for (size_t length = strlen(text); length >= 2 && count < MOST_MOVES_LISTED; length--)
        for (size_t i = count; i < choices->legal.count; i++)
            if (strncasecmp(form_of(choices, moves[i], FORM_SHORT), text, length) == 0)
                swap(&moves[count++], &moves[i]);
}

static bool list_moves(Choices *choices, size_t count, Error *error) {
    Text text = {0};
    for (size_t i = 0; i < count && i < MOST_MOVES_LISTED; i++) {
        text_add_char(&text, ' ');
        write_distinct(choices, choices->legal.moves[i], &text);
    }
    if (count > MOST_MOVES_LISTED)
        text_format(&text, " and %zu more", count - MOST_MOVES_LISTED);
    error_append(error, "%s", text_string(&text));
    text_free(&text);
    return false;
}

/* Returns whether the text is `count` points, perhaps with a new kind after the last of two. */
static bool is_points(const Board *board, const char *text, uint32_t count, bool may_have_kind) {
    for (size_t length = 1; text[length - 1]; length++) {
        if (board_find_point(board, text, length) == NOWHERE)
            continue;
        const char *rest = text + length;
        if (count == 1 && (!*rest || (may_have_kind && !isdigit((unsigned char)*rest))))
            return true;
        if (count > 1 &&
            (is_points(board, rest, 1, true) || (is_dash(*rest) && is_points(board, rest + 1, 1, true))))
            return true;
    }
    return false;
}

/* Returns whether the text has the shape of some rule's moves. A written rule's may have any. */
static bool is_readable(const Program *program, const char *text) {
    const size_t name_length = strcspn(text, "(. ");
    for (uint32_t i = 0; i < program->rule_count; i++) {
        const Rule *rule = &program->rules[i];
        if (rule->is_written ||
            (strlen(rule->name) == name_length && strncasecmp(rule->name, text, name_length) == 0) ||
            (points_shown(rule) && is_points(&program->board, text, points_shown(rule), false)))
            return true;
    }
    return false;
}

static bool refuse(Choices *choices, const char *text, Error *error) {
    const Program *program = choices->referee->program;
    if (!choices->legal.count)
        return error_set(error, ERROR_INPUT, "`%.80s` is illegal: the game is over", text);
    if (is_readable(program, text))
        error_set(error, ERROR_INPUT, "`%.80s` is illegal here", text);
    else
        error_set(error, ERROR_INPUT, "cannot read `%.80s` as a move of this game", text);
    error_append(error, "; %s can play", program->sides[state_mover(program, choices->state)]);
    gather_nearest(choices, text);
    return list_moves(choices, choices->legal.count, error);
}

static bool choose(Choices *choices, const char *text, Move *move, Error *error) {
    const size_t count = gather_matches(choices, text);
    if (choices->scratch.failed)
        referee_lack_memory(choices->referee);
    if (referee_has_fault(choices->referee))
        return referee_take_fault(choices->referee, error);
    if (!count)
        return refuse(choices, text, error);
    if (count > 1) {
        error_set(error, ERROR_INPUT, "`%.80s` is ambiguous; write one of", text);
        return list_moves(choices, count, error);
    }
    *move = choices->legal.moves[0];
    return true;
}

bool notation_read(Referee *referee, const State *state, const char *text, Move *move, Error *error) {
    if (strlen(text) > LONGEST_MOVE)
        return error_set(error, ERROR_INPUT, "cannot read `%.40s...` as a move: it is too long", text);
    Choices choices = {.referee = referee, .state = state};
    referee_moves(referee, state, &choices.legal);
    const bool is_read = choose(&choices, text, move, error);
    choices_free(&choices);
    return is_read;
}
