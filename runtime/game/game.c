#include "runtime/game/game.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/base/clock.h"
#include "runtime/game/history.h"
#include "runtime/game/state.h"
#include "runtime/ir/toll.h"

enum { FIRST_MOVE_CAPACITY = 256, LONGEST_STRIDE = 4096 };

/* About how often a referee asks for an entry that it still interprets, in seconds. */
static const double ASKING_INTERVAL = 0.001;

Referee *referee_new(const Game *game, uint64_t seed) {
    Referee *referee = calloc(1, sizeof *referee);
    if (!referee)
        return NULL;
    referee->game = game;
    referee->program = game->program;
    referee->machine.random = random_from_seed(seed);
    referee->machine.renew = toll_renew_credit;
    referee->machine.allowance = FULL_CREDIT;
    referee->machine.patience = PATIENCE;
    referee->machine.pool_size = (int64_t)game->program->board.words * WORD_BITS;
    referee->machine.pool = calloc((size_t)referee->machine.pool_size, sizeof(Point));
    referee->runner = game->fallback->open(game->program);
    if (referee->runner && referee->machine.pool)
        return referee;
    referee_free(referee);
    return NULL;
}

void referee_free(Referee *referee) {
    if (!referee)
        return;
    if (referee->runner)
        referee->game->fallback->close(referee->runner);
    free(referee->machine.pool);
    free(referee->scratch);
    free(referee);
}

static int64_t interpret(Referee *referee, Entry entry, State *state, int64_t a, int64_t b) {
    return referee->game->fallback->run(referee->runner, entry, &referee->machine, state, a, b);
}

static bool adopt(Referee *referee, Entry entry, const NativeCode *code) {
    if (referee->scratch_size <= code->scratch_size) {
        void *scratch = calloc(code->scratch_size + 1, 1);
        if (!scratch)
            return false;
        free(referee->scratch);
        referee->scratch = scratch;
        referee->scratch_size = code->scratch_size + 1;
    }
    referee->entries[entry] = code->entries[entry];
    return true;
}

/* The engines agree on every result, so an entry can move to native code between any two calls. */
static int64_t run_and_ask(Referee *referee, Entry entry, State *state, int64_t a, int64_t b) {
    const Supplier *supplier = referee->game->native;
    Meter *meter = &referee->meters[entry];
    const NativeCode *code = supplier->find(supplier->source, entry, meter->seconds);
    if (code && adopt(referee, entry, code))
        return referee->entries[entry](&referee->machine, state, referee->scratch, a, b);
    const double start = clock_read(NULL);
    const int64_t result = interpret(referee, entry, state, a, b);
    meter->seconds = (clock_read(NULL) - start) * meter->calls;
    if (meter->seconds > ASKING_INTERVAL)
        meter->stride /= 2;
    else if (meter->stride < LONGEST_STRIDE)
        meter->stride = 2 * meter->stride + 1;
    meter->calls = 0;
    return result;
}

/* The state is written to only if entry_changes_state(). */
static inline int64_t run(Referee *referee, Entry entry, const State *state, int64_t a, int64_t b) {
    referee->machine.laps = 0;
    if (entry < HOT_ENTRY_COUNT && referee->entries[entry])
        return referee->entries[entry](&referee->machine, (State *)state, referee->scratch, a, b);
    if (entry < HOT_ENTRY_COUNT && referee->game->native &&
        ++referee->meters[entry].calls > referee->meters[entry].stride)
        return run_and_ask(referee, entry, (State *)state, a, b);
    return interpret(referee, entry, (State *)state, a, b);
}

void referee_lack_memory(Referee *referee) {
    if (!referee_has_fault(referee))
        referee->machine.fault = FAULT_MEMORY;
}

void referee_note_contradiction(Referee *referee) {
    if (!referee_has_fault(referee))
        referee->machine.fault = FAULT_CONTRADICTION;
}

static void describe_note(const Note *note, int64_t value, Error *error) {
    error_set(error, ERROR_INPUT, "%s", "");
    if (*note->file)
        error_append(error, "%s:%" PRIu32 ": ", note->file, note->line);
    const char *rest = note->text;
    for (const char *gap = strstr(rest, "{}"); gap; gap = strstr(rest, "{}")) {
        error_append(error, "%.*s%" PRId64, (int)(gap - rest), rest, value);
        rest = gap + strlen("{}");
    }
    error_append(error, "%s", rest);
    if (*note->source)
        error_append(error, "\n  rule: %s", note->source);
}

bool referee_take_fault(Referee *referee, Error *error) {
    Machine *machine = &referee->machine;
    const int64_t note = machine->fault - FAULT_NOTE;
    if (note >= 0 && note < referee->program->note_count)
        describe_note(&referee->program->notes[note], machine->fault_value, error);
    else if (machine->fault == FAULT_RECURSION)
        error_set(error, ERROR_INPUT, "the rules look ahead more than %d steps, so a turn may never end",
                  MAX_RECURSION);
    else if (machine->fault == FAULT_TIME)
        error_set(error, ERROR_INPUT,
                  "the rules were stopped after working for %g s without a pause; look for a loop that is "
                  "far too long",
                  machine->patience);
    else if (machine->fault == FAULT_MOVES)
        error_set(
            error, ERROR_INPUT,
            "a position has more than %d moves, which is too many to list; make a turn of several steps",
            MAX_LISTED_MOVES);
    else if (machine->fault == FAULT_CONTRADICTION)
        error_set(error, ERROR_INPUT,
                  "the compiled rules contradict themselves, as when a game goes on without a move; compile "
                  "the game again from its source");
    else
        error_out_of_memory(error);
    machine->fault = FAULT_NONE;
    machine->fault_value = 0;
    machine->recursion = 0;
    return false;
}

bool referee_forgive(Referee *referee) {
    Machine *machine = &referee->machine;
    if (machine->fault == FAULT_NONE)
        return false;
    if (!machine_has_run_out(machine))
        machine->fault = machine->recursion = 0;
    return true;
}

void referee_start(Referee *referee, State *state) {
    memset(state, 0, referee->program->state_size);
    run(referee, ENTRY_START, state, 0, 0);
}

void referee_blank(Referee *referee, State *state) {
    memset(state, 0, referee->program->state_size);
    run(referee, ENTRY_BLANK, state, 0, 0);
}

void referee_settle(Referee *referee, State *state) {
    run(referee, ENTRY_SETTLE, state, 0, 0);
}

void referee_give_turn(Referee *referee, State *state, int side) {
    const Program *program = referee->program;
    state_put_integer(state, &program->fields[program->mover_field], 0, side);
    referee_settle(referee, state);
}

bool move_list_reserve(MoveList *list, size_t more) {
    if (list->moves && more <= list->capacity - list->count)
        return true;
    const size_t capacity = 2 * (list->count + more) + FIRST_MOVE_CAPACITY;
    Move *moves = realloc(list->moves, capacity * sizeof *moves);
    if (!moves)
        return false;
    list->moves = moves;
    list->capacity = capacity;
    return true;
}

static inline size_t run_for_list(Referee *referee, Entry entry, const State *state, int64_t a, int64_t b,
                                  MoveList *list) {
    Machine *machine = &referee->machine;
    size_t count = 0;
    do {
        if (!move_list_reserve(list, count)) {
            referee_lack_memory(referee);
            return 0;
        }
        machine->moves = list->moves + list->count;
        machine->move_capacity = (int64_t)(list->capacity - list->count);
        machine->move_count = 0;
        run(referee, entry, state, a, b);
        count = (size_t)machine->move_count;
        machine->moves = NULL;
        machine->move_count = machine->move_capacity = 0;
        if (count > MAX_LISTED_MOVES) {
            machine->fault = referee_has_fault(referee) ? machine->fault : FAULT_MOVES;
            return 0;
        }
    } while (count > list->capacity - list->count);
    list->count += count;
    return count;
}

size_t referee_moves(Referee *referee, const State *state, MoveList *list) {
    return run_for_list(referee, ENTRY_MOVES, state, 0, 0, list);
}

size_t referee_moves_at(Referee *referee, const State *state, const Word *points, MoveList *list) {
    referee->machine.inputs[INPUT_POINTS] = points;
    const size_t count = run_for_list(referee, ENTRY_MOVES_AT, state, 0, 0, list);
    referee->machine.inputs[INPUT_POINTS] = NULL;
    return count;
}

bool referee_pass(Referee *referee, State *state) {
    return run(referee, ENTRY_PASS, state, 0, 0) != 0;
}

int64_t referee_ask_goal(Referee *referee, Entry entry, const State *state, Move instance, int owner,
                         int64_t number) {
    return run(referee, entry, state, instance, owner + SIDE_COUNT * number);
}

void referee_hint(Referee *referee, Entry entry, const State *state, Move instance, int owner, int64_t number,
                  const Word *zone, MoveList *list) {
    referee->machine.inputs[INPUT_POINTS] = zone;
    run_for_list(referee, entry, state, instance, owner + SIDE_COUNT * number, list);
    referee->machine.inputs[INPUT_POINTS] = NULL;
}

int64_t referee_ask_model(Referee *referee, Entry entry, const State *state, Move instance, int64_t question,
                          const Word *const zones[INPUT_COUNT], MoveList *list) {
    for (int i = 0; i < INPUT_COUNT; i++)
        referee->machine.inputs[i] = zones[i];
    const int64_t result = list ? (int64_t)run_for_list(referee, entry, state, instance, question, list)
                                : run(referee, entry, state, instance, question);
    for (int i = 0; i < INPUT_COUNT; i++)
        referee->machine.inputs[i] = NULL;
    return result;
}

uint64_t referee_count_moves(Referee *referee, const State *state) {
    return (uint64_t)run(referee, ENTRY_COUNT, state, 0, 0);
}

void referee_apply(Referee *referee, State *state, Move move) {
    run(referee, ENTRY_APPLY, state, move, 0);
}

static Outcome outcome_of(int64_t verdict_and_margin) {
    const int64_t verdict = verdict_and_margin & ((1 << VERDICT_BITS) - 1);
    if (verdict < VERDICT_WIN)
        return (Outcome){.result = verdict == VERDICT_DRAW ? RESULT_DRAW : RESULT_ONGOING};
    return (Outcome){RESULT_WIN, verdict != VERDICT_WIN, verdict_and_margin >> VERDICT_BITS};
}

Outcome referee_outcome(Referee *referee, const State *state, HistoryDraws draws) {
    return outcome_of(run(referee, ENTRY_OUTCOME, state, draws == DRAWS_APPLIED, 0));
}

Outcome referee_play(Referee *referee, State *state, Move move) {
    return outcome_of(run(referee, ENTRY_PLAY, state, move, 0));
}

static inline int64_t run_on_list(Referee *referee, Entry entry, const State *state, int64_t a,
                                  const Move *moves, size_t count) {
    Machine *machine = &referee->machine;
    machine->moves = (Move *)moves;
    machine->move_count = machine->move_capacity = (int64_t)count;
    const int64_t result = run(referee, entry, state, a, 0);
    machine->moves = NULL;
    machine->move_count = machine->move_capacity = 0;
    return result;
}

uint64_t referee_count_after(Referee *referee, const State *state, const Move *moves, size_t count) {
    return (uint64_t)run_on_list(referee, ENTRY_PERFT, state, (int64_t)count, moves, count);
}

size_t referee_tell(Referee *referee, const State *state, int64_t question, Move move, MoveList *numbers) {
    return run_for_list(referee, ENTRY_CLAIM, state, question, move, numbers);
}

int64_t referee_read(Referee *referee, State *state, int64_t question, const MoveList *numbers) {
    return run_on_list(referee, ENTRY_CLAIM, state, question, numbers->moves, numbers->count);
}

int64_t referee_evaluate(Referee *referee, const State *state, int side) {
    return run(referee, ENTRY_EVALUATE, state, side, 0);
}

Move referee_random_move(Referee *referee, const State *state) {
    return run(referee, ENTRY_RANDOM_MOVE, state, 0, 0);
}

Outcome referee_play_on(Referee *referee, State *state, uint64_t limit, uint64_t *played) {
    const int64_t most = INT64_MAX >> VERDICT_BITS;
    const int64_t result =
        run(referee, ENTRY_PLAYOUT, state, limit < (uint64_t)most ? (int64_t)limit : most, 0);
    *played += (uint64_t)result >> VERDICT_BITS;
    return outcome_of(result & ((1 << VERDICT_BITS) - 1));
}

Outcome referee_playout(Referee *referee, State *state, uint64_t limit, uint64_t *played) {
    History *history = referee->machine.history;
    const size_t length = history ? history_length(history) : 0;
    const Outcome outcome = referee_play_on(referee, state, limit, played);
    if (history)
        history_cut(history, length);
    return outcome;
}

Batch referee_playouts(Referee *referee, const State *state, uint32_t games, uint32_t limit) {
    const uint64_t tally = (uint64_t)run(referee, ENTRY_PLAYOUTS, state, games, limit);
    uint32_t counts[VERDICT_WIN + SIDE_COUNT];
    for (int verdict = 0; verdict < VERDICT_WIN + SIDE_COUNT; verdict++)
        counts[verdict] = tally >> verdict * TALLY_BITS & LARGEST_BATCH;
    return (Batch){.wins = {counts[VERDICT_WIN], counts[VERDICT_WIN + 1]},
                   .draws = counts[VERDICT_DRAW],
                   .unfinished = counts[VERDICT_ONGOING],
                   .moves = tally >> TALLY_MOVES_SHIFT};
}

static int64_t run_for_set(Referee *referee, Entry entry, const State *state, int piece, int mode,
                           Word *result) {
    const Board *board = &referee->program->board;
    set_clear(result, board->words);
    referee->machine.output = result;
    const int64_t answer = run(referee, entry, state, piece, mode);
    referee->machine.output = NULL;
    /* Callers index by the members, and code from a file may give any. */
    set_intersect(result, result, board->points, board->words);
    return answer;
}

void referee_reach(Referee *referee, const State *state, int kind, int side, int mode, const Word *points,
                   const Word *obstacles, Word *result) {
    const Word **inputs = referee->machine.inputs;
    inputs[INPUT_POINTS] = points;
    inputs[INPUT_OBSTACLES] = obstacles;
    run_for_set(referee, ENTRY_REACH, state, kind * SIDE_COUNT + side, mode, result);
    inputs[INPUT_POINTS] = inputs[INPUT_OBSTACLES] = NULL;
}

bool referee_aims(Referee *referee, const State *state, int kind, int side, Word *result) {
    return run_for_set(referee, ENTRY_AIMS, state, kind * SIDE_COUNT + side, 0, result) != 0;
}

void referee_spell(Referee *referee, const State *state, Move move, Text *text) {
    referee->machine.said = text;
    referee->machine.said_before = text->length;
    run(referee, ENTRY_SPELL, state, move, 0);
    referee->machine.said = NULL;
}

bool referee_probe(Referee *referee, const State *state, int64_t number) {
    return run(referee, ENTRY_PROBE, state, number, 0) != 0;
}

void move_list_free(MoveList *list) {
    free(list->moves);
    *list = (MoveList){0};
}
