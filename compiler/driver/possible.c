#include "compiler/driver/possible.h"

#include <ctype.h>
#include <strings.h>

#include "runtime/formats/san.h"
#include "runtime/game/notation.h"
#include "runtime/game/value.h"

enum { MOST_TRIES = 1 << 18, LONGEST_ARGUMENT = 256, MOST_MENTIONED = 64 };

/* SAN leaves out where a piece comes from. On boards up to this size, each point is tried. */
enum { MOST_SAN_SLOTS = 512 };

typedef struct {
    Referee *referee;
    const State *state;
    const char *text;
    const Rule *rule;
    uint32_t tries;
    Point mentioned[MOST_MENTIONED];
    uint32_t mentioned_count;
} Search;

/* A number just past its range is a fair thing to test, though no move can hold it. */
static bool is_argument(const Program *program, const Domain *domain, const char *text, size_t length) {
    char word[LONGEST_ARGUMENT] = {0};
    for (size_t i = 0, count = 0; i < length && count + 1 < sizeof word; i++) {
        if (!isspace((unsigned char)text[i]))
            word[count++] = text[i];
    }
    const Domain numbers = {.type = DOMAIN_INT, .low = INT32_MIN, .high = INT32_MAX};
    int64_t value = 0;
    Error ignored;
    return value_read(program, domain->type == DOMAIN_INT ? &numbers : domain, word, &value, &ignored) ||
           (domain->type == DOMAIN_NAMED && value_read(program, &numbers, word, &value, &ignored));
}

/* Returns whether the text is the rule's name and its arguments, as in `take(2, 3)`. */
static bool is_call(const Program *program, const Rule *rule, const char *text) {
    if (!rule->parameter_count || strncasecmp(text, rule->name, strlen(rule->name)) != 0)
        return false;
    text += strlen(rule->name);
    for (uint32_t i = 0; i < rule->parameter_count; i++) {
        if (*text++ != (i ? ',' : '('))
            return false;
        const size_t length = strcspn(text, ",)");
        if (!is_argument(program, &rule->parameters[i].domain, text, length))
            return false;
        text += length;
    }
    return strcmp(text, ")") == 0;
}

/* Without `written` a move shows its points, so only those that the text holds need be tried. */
static void find_mentioned(Search *search) {
    const Board *board = &search->referee->program->board;
    for (const char *start = search->text; *start && search->mentioned_count < MOST_MENTIONED; start++) {
        for (size_t length = 1; start[length - 1] && length < LONGEST_ARGUMENT; length++) {
            const Point point = board_find_point(board, start, length);
            if (point != NOWHERE && search->mentioned_count < MOST_MENTIONED)
                search->mentioned[search->mentioned_count++] = point;
        }
    }
}

static bool names(Search *search, Move move) {
    const bool is_named = notation_names(search->referee, search->state, move, search->text) ||
                          san_names(search->referee, search->state, move, search->text);
    if (!referee_has_fault(search->referee))
        return is_named;
    Error ignored; /* `written` may well go wrong on arguments that no legal move has */
    return referee_take_fault(search->referee, &ignored);
}

/* Tries each value for the parameters from `index` on; `move` holds those before it. */
static bool try_from(Search *search, uint32_t index, Move move) {
    if (index == search->rule->parameter_count)
        return ++search->tries > MOST_TRIES || names(search, move);
    const RuleParameter *parameter = &search->rule->parameters[index];
    const Domain *domain = &parameter->domain;
    const bool may_be_left_out =
        index == 0 && search->rule->kind != NO_INDEX && domain->high < MOST_SAN_SLOTS;
    const bool is_shown_point = domain->type == DOMAIN_POINT && !search->rule->is_written && !may_be_left_out;
    const int64_t count = is_shown_point ? search->mentioned_count : domain->high - domain->low + 1;
    for (int64_t i = 0; i < count; i++) {
        const int64_t offset = is_shown_point ? search->mentioned[i] - domain->low : i;
        const bool fits = offset >= 0 && offset >> parameter->bits == 0;
        if (fits && try_from(search, index + 1, move | offset << parameter->shift))
            return true;
    }
    return false;
}

bool possible_move(Referee *referee, const State *state, const char *text) {
    const Program *program = referee->program;
    Search search = {.referee = referee, .state = state, .text = text};
    find_mentioned(&search);
    for (uint32_t i = 0; i < program->rule_count; i++) {
        search.rule = &program->rules[i];
        search.tries = 0;
        if (is_call(program, search.rule, text) || try_from(&search, 0, i))
            return true;
    }
    return false;
}
