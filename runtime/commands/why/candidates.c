/* Tries arguments and asks the notation whether they fit, so that no way of writing is known here. */
#include "runtime/commands/why/candidates.h"

#include <stdlib.h>
#include <strings.h>

#include "runtime/formats/san.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"
#include "runtime/game/value.h"

enum {
    LONGEST_TEXT = 128,
    MOST_MENTIONED = 64,  /* values of one parameter that are picked out of the text */
    MOST_TRIES = 1 << 18, /* for one rule */
};

typedef struct {
    Referee *referee;
    const State *state;
    const char *text;
    bool (*names)(Referee *referee, const State *state, Move move, const char *text);
    Candidates *found;
    const Rule *rule;
    bool tries_all;
    size_t tries;
} Search;

static bool is_listed(const int64_t *values, size_t count, int64_t value) {
    for (size_t i = 0; i < count; i++)
        if (values[i] == value)
            return true;
    return false;
}

static bool read_part(const Program *program, const Domain *domain, const char *part, size_t length,
                      int64_t *value, Error *error) {
    char word[LONGEST_TEXT + 1] = {0};
    memcpy(word, part, length);
    return value_read(program, domain, word, value, error);
}

/* Lists the values of the domain that any part of the text spells, and returns their number. */
static size_t list_mentioned(const Search *search, const Domain *domain, int64_t *values) {
    size_t count = 0;
    Error ignored;
    for (const char *part = search->text; *part; part++) {
        for (size_t length = 1; part[length - 1] && count < MOST_MENTIONED; length++) {
            int64_t value = 0;
            if (read_part(search->referee->program, domain, part, length, &value, &ignored) &&
                !is_listed(values, count, value))
                values[count++] = value;
        }
    }
    return count;
}

/* SAN may leave the origin out, so each of the mover's pieces of the rule's kind is added. */
static size_t add_origins(const Search *search, const Domain *domain, int64_t *values, size_t count) {
    const Program *program = search->referee->program;
    Word *origins = calloc(program->board.words, sizeof *origins);
    if (!origins)
        return count;
    state_pieces(program, search->state, search->rule->kind, state_mover(program, search->state), origins);
    SET_FOR_EACH (point, origins, program->board.words)
        if (count < MOST_MENTIONED && point >= domain->low && point <= domain->high &&
            !is_listed(values, count, point))
            values[count++] = point;
    free(origins);
    return count;
}

static void try_move(Search *search, Move move) {
    Machine *machine = &search->referee->machine;
    search->tries++;
    if (search->names(search->referee, search->state, move, search->text) && machine->fault == FAULT_NONE &&
        search->found->count < MAX_CANDIDATES)
        search->found->moves[search->found->count++] = move;
    /* A rule's `written` may count on the move being legal, and go wrong on another. */
    machine->fault = FAULT_NONE;
}

/* `move` has the arguments before `index`. A kind may be written as a letter or left out, so each is tried.
 */
static void try_arguments(Search *search, Move move, uint32_t index) {
    if (index == search->rule->parameter_count) {
        try_move(search, move);
        return;
    }
    const RuleParameter *parameter = &search->rule->parameters[index];
    const Domain *domain = &parameter->domain;
    const bool tries_all = search->tries_all || domain->type == DOMAIN_KIND;
    int64_t mentioned[MOST_MENTIONED];
    size_t count =
        tries_all ? (size_t)(domain->high - domain->low) + 1 : list_mentioned(search, domain, mentioned);
    if (!tries_all && !index && search->rule->kind != NO_INDEX)
        count = add_origins(search, domain, mentioned, count);
    for (size_t i = 0; i < count && search->tries < MOST_TRIES; i++) {
        const int64_t offset = tries_all ? (int64_t)i : mentioned[i] - domain->low;
        try_arguments(search, move | offset << parameter->shift, index + 1);
    }
}

static bool has_few_moves(const Rule *rule) {
    double count = 1;
    for (uint32_t i = 0; i < rule->parameter_count; i++)
        count *= (double)(rule->parameters[i].domain.high - rule->parameters[i].domain.low) + 1;
    return count <= MOST_TRIES;
}

/* If the text is a call of the rule, says which argument lies outside its parameter's domain. */
static void blame_argument(const Program *program, const Rule *rule, const char *text, Error *error) {
    const size_t name_length = strlen(rule->name);
    if (strncasecmp(text, rule->name, name_length) != 0 || text[name_length] != '(')
        return;
    const char *next = text + name_length;
    for (uint32_t i = 0; i < rule->parameter_count && (*next == '(' || *next == ','); i++) {
        next += 1 + strspn(next + 1, " ");
        int64_t value = 0;
        Error cause = {0};
        if (!read_part(program, &rule->parameters[i].domain, next, strcspn(next, " ,)"), &value, &cause)) {
            error_set(error, ERROR_INPUT, "`%s` is no move of this game: for %s, %s", text,
                      rule->parameters[i].name, cause.message);
            return;
        }
        next += strcspn(next, ",)");
    }
}

static void try_rules(Search *search) {
    const Program *program = search->referee->program;
    for (uint32_t i = 0; i < program->rule_count; i++) {
        search->rule = &program->rules[i];
        search->tries_all = search->rule->is_written && has_few_moves(search->rule);
        search->tries = 0;
        try_arguments(search, i, 0);
    }
}

bool candidates_find(Referee *referee, const State *state, const char *text, Candidates *candidates,
                     Error *error) {
    const Program *program = referee->program;
    candidates->count = 0;
    if (strlen(text) > LONGEST_TEXT)
        return false;
    Search search = {
        .referee = referee, .state = state, .text = text, .names = notation_names, .found = candidates};
    try_rules(&search);
    if (!candidates->count) {
        search.names = san_names;
        try_rules(&search);
    }
    for (uint32_t i = 0; i < program->rule_count && !candidates->count; i++)
        blame_argument(program, &program->rules[i], text, error);
    return candidates->count > 0;
}
