#include "compiler/driver/clauses.h"

#include <inttypes.h>

#include "compiler/driver/possible.h"
#include "runtime/commands/start.h"
#include "runtime/formats/move_list.h"
#include "runtime/formats/san.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/search/perft.h"

enum { MOST_MOVES_LISTED = 20 };

static bool check_position(Trial *trial, const Node *text, Error *error) {
    return start_at_text(trial->line, text->text, error);
}

static bool check_play(Trial *trial, const Node *text, Error *error) {
    return move_list_play(trial->line, text->text, error);
}

static bool read_move(const Trial *trial, const Node *text, Move *move, Error *error) {
    return san_read(line_referee(trial->line), line_state(trial->line), text->text, move, error);
}

static bool check_legal(Trial *trial, const Node *text, Error *error) {
    Move move = NO_MOVE;
    return read_move(trial, text, &move, error);
}

static bool check_illegal(Trial *trial, const Node *text, Error *error) {
    Referee *referee = line_referee(trial->line);
    const State *state = line_state(trial->line);
    MoveList legal = {0};
    referee_moves(referee, state, &legal);
    bool is_legal = false;
    for (size_t i = 0; i < legal.count && !is_legal; i++)
        is_legal = notation_names(referee, state, legal.moves[i], text->text);
    move_list_free(&legal);
    if (referee_has_fault(referee))
        return line_take_fault(trial->line, error);
    Error ignored = {0};
    if (is_legal || check_legal(trial, text, &ignored))
        return error_set(error, ERROR_INPUT, "`%.80s` is legal here", text->text);
    if (!possible_move(referee, state, text->text))
        return error_set(error, ERROR_INPUT,
                         "`%.80s` could never be a move of this game; `abg moves` shows how they are written",
                         text->text);
    return true;
}

static bool report_unlisted(const Trial *trial, const MoveList *unlisted, Error *error) {
    Text text = {0};
    for (size_t i = 0; i < unlisted->count && i < MOST_MOVES_LISTED; i++) {
        text_add_char(&text, ' ');
        notation_write(line_referee(trial->line), line_state(trial->line), unlisted->moves[i], &text);
    }
    if (unlisted->count > MOST_MOVES_LISTED)
        text_format(&text, " and %zu more", unlisted->count - MOST_MOVES_LISTED);
    error_set(error, ERROR_INPUT, "the list lacks %zu legal move%s:%s", unlisted->count,
              unlisted->count == 1 ? "" : "s", text_string(&text));
    text_free(&text);
    return false;
}

static bool strike_off(const Trial *trial, const Node *text, MoveList *unlisted, Error *error) {
    Move move = NO_MOVE;
    if (!read_move(trial, text, &move, error))
        return false;
    for (size_t i = 0; i < unlisted->count; i++) {
        if (unlisted->moves[i] == move) {
            memmove(&unlisted->moves[i], &unlisted->moves[i + 1], (--unlisted->count - i) * sizeof(Move));
            return true;
        }
    }
    return error_set(error, ERROR_INPUT, "`%.80s` is listed twice", text->text);
}

static bool check_moves(Trial *trial, const Node *clause, Error *error) {
    MoveList unlisted = {0};
    referee_moves(line_referee(trial->line), line_state(trial->line), &unlisted);
    bool holds = true;
    for (uint32_t i = 0; holds && i < clause->items.count; i++) {
        trial->place = clause->items.items[i]->span;
        holds = strike_off(trial, clause->items.items[i], &unlisted, error);
    }
    if (holds && unlisted.count) {
        trial->place = clause->span;
        holds = report_unlisted(trial, &unlisted, error);
    }
    move_list_free(&unlisted);
    return holds;
}

static bool check_perft(Trial *trial, const Node *clause, Error *error) {
    for (uint32_t depth = 1; depth <= clause->items.count; depth++) {
        const Node *expected = clause->items.items[depth - 1];
        trial->place = expected->span;
        uint64_t count = 0;
        if (!perft(trial->line, &(PerftRequest){.depth = depth}, trial->budget, &count, error))
            return false;
        if (count != (uint64_t)expected->number)
            return error_set(error, ERROR_INPUT, "the count at depth %u is %" PRIu64 ", not %" PRId64, depth,
                             count, expected->number);
    }
    return true;
}

static bool check_outcome(Trial *trial, const Node *name, Error *error) {
    Referee *referee = line_referee(trial->line);
    const char *const *sides = referee->program->sides;
    const Outcome outcome = referee_outcome(referee, line_state(trial->line), DRAWS_APPLIED);
    if (outcome.result == RESULT_WIN)
        return strcmp(name->text, sides[outcome.winner]) == 0 ||
               error_set(error, ERROR_INPUT, "the outcome is `%s`: that side has won", sides[outcome.winner]);
    if (outcome.result == RESULT_DRAW)
        return strcmp(name->text, "draw") == 0 || error_set(error, ERROR_INPUT, "the outcome is `draw`");
    return strcmp(name->text, "none") == 0 ||
           error_set(error, ERROR_INPUT, "the outcome is `none`: the game goes on");
}

static bool check_expect(Trial *trial, const Node *condition, Error *error) {
    (void)condition;
    Referee *referee = line_referee(trial->line);
    if (referee_probe(referee, line_state(trial->line), trial->probe++))
        return true;
    Text position = {0};
    position_write(referee, line_state(trial->line), &position);
    error_set(error, ERROR_INPUT, "this does not hold in the position `%.1000s`", text_string(&position));
    text_free(&position);
    return false;
}

typedef struct {
    const char *word;
    bool takes_whole; /* `check` is given the clause; otherwise each argument in turn */
    bool (*check)(Trial *trial, const Node *node, Error *error);
} ClauseType;

static const ClauseType types[] = {
    {"position", false, check_position}, {"play", false, check_play},     {"legal", false, check_legal},
    {"illegal", false, check_illegal},   {"moves", true, check_moves},    {"perft", true, check_perft},
    {"outcome", false, check_outcome},   {"expect", false, check_expect},
};

bool clause_is(const Node *node, const char *word) {
    return node->kind == NODE_CLAUSE && strcmp(node->name->text, word) == 0;
}

static bool run_as(const ClauseType *type, Trial *trial, const Node *clause, Error *error) {
    if (type->takes_whole)
        return type->check(trial, clause, error);
    for (uint32_t i = 0; i < clause->items.count; i++) {
        trial->place = clause->items.items[i]->span;
        if (!type->check(trial, clause->items.items[i], error))
            return false;
    }
    return true;
}

bool clause_run(Trial *trial, const Node *clause, Error *error) {
    trial->place = clause->span;
    bool holds = true;
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (clause_is(clause, types[i].word))
            holds = run_as(&types[i], trial, clause, error);
    }
    return referee_has_fault(line_referee(trial->line)) ? line_take_fault(trial->line, error) : holds;
}
