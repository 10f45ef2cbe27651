#include "runtime/game/line.h"

#include <stdlib.h>

#include "runtime/game/history.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"

enum { FIRST_CAPACITY = 4 };

struct Line {
    Referee *referee;
    History *history; /* NULL if no rule looks at it */
    MoveList moves;
    State *states; /* one more than the moves */
    size_t state_capacity;
    uint64_t turns;
};

static State *state_before(const Line *line, size_t index) {
    return state_at(line->referee->program, line->states, index);
}

static bool is_between_turns(const Line *line, size_t index) {
    return !state_is_mid_turn(line->referee->program, state_before(line, index));
}

Line *line_new(Referee *referee, Error *error) {
    const Program *program = referee->program;
    const bool has_history = program->repetition != REPETITION_FREE;
    Line *line = calloc(1, sizeof *line);
    if (line) {
        line->referee = referee;
        line->states = state_new(program, FIRST_CAPACITY);
        line->state_capacity = FIRST_CAPACITY;
        line->history = has_history ? history_new(program) : NULL;
    }
    if (!line || !line->states || (has_history && !line->history)) {
        error_out_of_memory(error);
    } else {
        history_attach(line->history, &referee->machine);
        referee_start(referee, line->states);
        if (referee_has_fault(referee))
            referee_take_fault(referee, error);
        else if (line_restart(line, line->states, 0, error))
            return line;
    }
    line_free(line);
    return NULL;
}

void line_free(Line *line) {
    if (!line)
        return;
    history_attach(NULL, &line->referee->machine);
    history_free(line->history);
    move_list_free(&line->moves);
    free(line->states);
    free(line);
}

bool line_restart(Line *line, const State *state, uint64_t earlier_turns, Error *error) {
    /* The state may be one of the line's own. */
    memmove(line->states, state, line->referee->program->state_size);
    line->moves.count = 0;
    line->turns = earlier_turns;
    if (!line->history)
        return true;
    history_cut(line->history, 0);
    return !is_between_turns(line, 0) || history_push(line->history, line->states) ||
           error_out_of_memory(error);
}

Referee *line_referee(const Line *line) {
    return line->referee;
}

const State *line_state(const Line *line) {
    return state_before(line, line->moves.count);
}

size_t line_length(const Line *line) {
    return line->moves.count;
}

Move line_move(const Line *line, size_t index) {
    return line->moves.moves[index];
}

const State *line_state_before(const Line *line, size_t index) {
    return state_before(line, index);
}

uint64_t line_turns(const Line *line) {
    return line->turns;
}

static bool make_room(Line *line) {
    if (line->moves.count + 1 == line->state_capacity) {
        State *states = realloc(line->states, 2 * line->state_capacity * line->referee->program->state_size);
        if (!states)
            return false;
        line->states = states;
        line->state_capacity *= 2;
    }
    return move_list_reserve(&line->moves, 1);
}

/* Takes on the move and the state after it, which are in place. */
static bool advance(Line *line) {
    const size_t next = line->moves.count + 1;
    if (is_between_turns(line, next)) {
        if (line->history && !history_push(line->history, state_before(line, next)))
            return false;
        line->turns++;
    }
    line->moves.count = next;
    return true;
}

/* Returns false, with the line as it was, if that leaves a fault in the referee. */
static bool try_move(Line *line, Move move) {
    Referee *referee = line->referee;
    if (make_room(line)) {
        State *next = state_before(line, line->moves.count + 1);
        state_copy(referee->program, next, line_state(line));
        line->moves.moves[line->moves.count] = move;
        referee_apply(referee, next, move);
        if (!referee_has_fault(referee) && advance(line))
            return true;
    }
    referee_lack_memory(referee);
    return false;
}

bool line_play(Line *line, Move move, Error *error) {
    return try_move(line, move) || line_take_fault_after(line, &move, 1, error);
}

void line_undo(Line *line) {
    if (is_between_turns(line, line->moves.count)) {
        line->turns--;
        if (line->history)
            history_cut(line->history, history_length(line->history) - 1);
    }
    line->moves.count--;
}

void line_write(Line *line, size_t first, Text *text) {
    /* Which moves were legal, and so how each is written, may depend on the history of the time. */
    const size_t length = line->moves.count;
    while (line->moves.count > first)
        line_undo(line);
    for (size_t index = first; index < length; index++) {
        if (index > first)
            text_add_char(text, is_between_turns(line, index) ? ' ' : ',');
        notation_write(line->referee, line_state(line), line_move(line, index), text);
        advance(line); /* cannot fail: the history has been this long before */
    }
}

bool line_take_fault(Line *line, Error *error) {
    return line_take_fault_after(line, NULL, 0, error);
}

/* Adds to the error where the line stands, and the move that fails there, if any. */
static void describe_place(Line *line, Move failing, Error *error) {
    Referee *referee = line->referee;
    Text text = {0};
    if (failing != NO_MOVE) {
        text_add(&text, "\n  playing: ");
        notation_write(referee, line_state(line), failing, &text);
    }
    text_add(&text, "\n  position: ");
    position_write(referee, line_state(line), &text);
    if (line->moves.count) {
        text_add(&text, "\n  after: ");
        line_write(line, 0, &text);
    }
    error_append(error, "%s", text_string(&text));
    text_free(&text);
}

bool line_take_fault_after(Line *line, const Move *moves, size_t count, Error *error) {
    Referee *referee = line->referee;
    referee_take_fault(referee, error);
    if (error->kind != ERROR_INPUT)
        return false;
    size_t played = 0;
    while (played < count && try_move(line, moves[played]))
        played++;
    referee->machine.fault = FAULT_NONE;
    describe_place(line, played < count ? moves[played] : NO_MOVE, error);
    referee->machine.fault = FAULT_NONE;
    for (; played; played--)
        line_undo(line);
    return false;
}
