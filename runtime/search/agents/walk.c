#include "runtime/search/agents/walk.h"

#include <stdlib.h>

#include "runtime/game/history.h"
#include "runtime/game/state.h"

enum { LONG_GAME = 1000, MOVES_A_POINT = 4, RETRACINGS = 1000 };

/* The stretch follows the board's size and not the clock, which would change the games of one seed. */
enum { LONGEST_STRETCH = 128, WORDS_A_STRETCH = 1024 };

/* The share of a result that length can take away, and the length that takes half of that. */
static const double HASTE = 0.1, HASTE_LENGTH = 50;

bool walk_open(Walk *walk, const Game *game, uint64_t seed, Error *error) {
    const uint64_t stretch = WORDS_A_STRETCH / game->program->board.words + 1;
    *walk = (Walk){
        .program = game->program,
        .stretch = stretch < LONGEST_STRETCH ? stretch : LONGEST_STRETCH,
        .referee = referee_new(game, seed),
        .state = state_new(game->program, 1),
        .trial = state_new(game->program, 1),
    };
    if (!walk->referee || !walk->state || !walk->trial)
        return error_out_of_memory(error);
    walk->line = line_new(walk->referee, error);
    const History *history = walk->referee->machine.history;
    walk->history_length = history ? history_length(history) : 0;
    return walk->line != NULL;
}

void walk_close(Walk *walk) {
    line_free(walk->line);
    referee_free(walk->referee);
    free(walk->state);
    free(walk->trial);
    move_list_free(&walk->path);
    *walk = (Walk){0};
}

bool walk_is_behind(const Walk *walk, const Line *line, size_t length) {
    const size_t own = line_length(walk->line);
    if (own > length ||
        memcmp(line_state_before(walk->line, 0), line_state_before(line, 0), walk->program->state_size) != 0)
        return false;
    for (size_t i = 0; i < own; i++)
        if (line_move(walk->line, i) != line_move(line, i))
            return false;
    return true;
}

bool walk_follow(Walk *walk, const Line *line, size_t length, Error *error) {
    walk_return(walk);
    bool is_done =
        walk_is_behind(walk, line, length) || line_restart(walk->line, line_state_before(line, 0), 0, error);
    while (is_done && line_length(walk->line) < length)
        is_done = line_play(walk->line, line_move(line, line_length(walk->line)), error);
    const History *history = walk->referee->machine.history;
    walk->history_length = history ? history_length(history) : 0;
    walk_return(walk);
    return is_done;
}

void walk_return(Walk *walk) {
    if (walk->referee->machine.history)
        history_cut(walk->referee->machine.history, walk->history_length);
    state_copy(walk->program, walk->state, line_state(walk->line));
    walk->path.count = 0;
    walk->played_out = 0;
}

/* The path ends at the first fault, so that it can be reported. */
static void extend_path(Walk *walk, Move move) {
    if (walk->path.count < walk->path.capacity || move_list_reserve(&walk->path, 1))
        walk->path.moves[walk->path.count++] = move;
    else
        referee_lack_memory(walk->referee);
}

static void play_and_remember(Walk *walk, State *state, Move move) {
    Machine *machine = &walk->referee->machine;
    referee_apply(walk->referee, state, move);
    if (machine->history && !state_is_mid_turn(walk->program, state))
        machine->remember(machine, state);
}

void walk_step(Walk *walk, Move move) {
    if (referee_has_fault(walk->referee))
        return;
    extend_path(walk, move);
    play_and_remember(walk, walk->state, move);
}

Outcome walk_try(Walk *walk, Move move) {
    Referee *referee = walk->referee;
    if (referee_has_fault(referee))
        return (Outcome){0};
    History *history = referee->machine.history;
    const size_t length = history ? history_length(history) : 0;
    state_copy(walk->program, walk->trial, walk->state);
    play_and_remember(walk, walk->trial, move);
    const Outcome outcome = referee_outcome(referee, walk->trial, DRAWS_APPLIED);
    if (history)
        history_cut(history, length);
    if (referee_has_fault(referee))
        extend_path(walk, move);
    return outcome;
}

uint64_t walk_longest_game(const Program *program) {
    return LONG_GAME + (uint64_t)MOVES_A_POINT * program->board.slots;
}

static void repeat_path(Walk *walk, size_t length) {
    walk_return(walk);
    for (size_t i = 0; i < length; i++)
        walk_step(walk, walk->path.moves[i]);
}

static void play_slowly(Walk *walk) {
    Referee *referee = walk->referee;
    for (uint64_t i = 0; i < walk_longest_game(walk->program) + walk->stretch && !referee_has_fault(referee);
         i++) {
        const bool is_going = referee_outcome(referee, walk->state, DRAWS_APPLIED).result == RESULT_ONGOING;
        const Move move = is_going ? referee_random_move(referee, walk->state) : NO_MOVE;
        if (move == NO_MOVE)
            return;
        walk_step(walk, move);
    }
}

/* A playout keeps no moves, so the one that met a fault is played again from the same random numbers. Where
 * that gives another game, more are tried while the budget lasts. */
static void retrace(Walk *walk, Random random, Budget *budget) {
    Referee *referee = walk->referee;
    const Machine failed = referee->machine;
    const size_t length = walk->path.count;
    referee->machine.fault = FAULT_NONE;
    referee->machine.recursion = 0;
    referee->machine.random = random;
    for (int i = 0; i < RETRACINGS && !referee_has_fault(referee) && (!i || budget_check(budget)); i++) {
        repeat_path(walk, length);
        play_slowly(walk);
    }
    if (referee_has_fault(referee))
        return;
    repeat_path(walk, length);
    referee->machine.fault = failed.fault;
    referee->machine.fault_value = failed.fault_value;
}

Outcome walk_play_out(Walk *walk, Budget *budget) {
    Referee *referee = walk->referee;
    const Random random = referee->machine.random;
    for (uint64_t asked = walk->stretch; !referee_has_fault(referee); asked += walk->stretch) {
        const Outcome outcome = referee_play_on(referee, walk->state, walk->stretch, &walk->played_out);
        if (referee_has_fault(referee))
            retrace(walk, random, budget);
        else if (outcome.result != RESULT_ONGOING)
            return outcome;
        else if (asked >= walk_longest_game(walk->program))
            return (Outcome){.result = RESULT_DRAW};
        else if (!budget_check(budget))
            break;
    }
    return (Outcome){0};
}

double walk_reward(const Walk *walk, Outcome outcome, int side) {
    if (outcome.result != RESULT_WIN)
        return 0.5;
    const double length = (double)(walk->path.count + walk->played_out);
    const double delay = HASTE * length / (length + HASTE_LENGTH);
    return outcome.winner == side ? 1 - delay : delay;
}

bool walk_take_fault(Walk *walk, Error *error) {
    const size_t length = walk->path.count;
    walk_return(walk);
    return line_take_fault_after(walk->line, walk->path.moves, length, error);
}
