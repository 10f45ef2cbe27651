#include "tests/fuzz/support/image.h"

#include <stdlib.h>

#include "runtime/base/hash.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/ir/image.h"
#include "runtime/ir/toll.h"
#include "tests/fuzz/support/fuzz.h"

enum { MOVES_A_GAME = 4, MOST_MOVES_SPELT = 100, LONGEST_PLAYOUT = 6, LARGEST_STATE = 1 << 16 };

static void put_number(uint8_t *place, uint64_t number) {
    for (size_t i = 0; i < sizeof number; i++)
        place[i] = (uint8_t)(number >> 8 * i);
}

Program *fuzz_load_image(const uint8_t *bytes, size_t length) {
    uint8_t *mended = malloc(length + 1);
    FUZZ_CHECK(mended);
    memcpy(mended, bytes, length);
    if (length >= BODY_AT) {
        put_number(mended + LENGTH_AT, length - BODY_AT);
        put_number(mended + CHECKSUM_AT, hash_bytes(bytes + BODY_AT, length - BODY_AT));
    }
    Error error = {0};
    Program *program = image_read(mended, length, &error);
    free(mended);
    if (!program)
        fuzz_check_refusal(&error);
    if (!program || program->state_size <= LARGEST_STATE)
        return program;
    program_free(program);
    return NULL;
}

Referee *fuzz_hasty_referee(const Game *game) {
    Referee *referee = referee_new(game, 0);
    FUZZ_CHECK(referee);
    referee->machine.allowance = FREE_WORK / 4;
    referee->machine.patience = 0;
    return referee;
}

static uint64_t mixed(uint64_t digest, uint64_t answer) {
    return hash_bytes((uint64_t[]){digest, answer}, 2 * sizeof answer) | 1;
}

static uint64_t with_outcome(uint64_t digest, Outcome outcome) {
    return mixed(mixed(digest, outcome.result), (uint64_t)outcome.margin);
}

static void ask_cold_entries(Referee *referee, const State *state, size_t move_count) {
    const Program *program = referee->program;
    Word *reached = calloc(program->board.words, sizeof *reached);
    Text text = {0};
    position_write(referee, state, &text);
    if (move_count <= MOST_MOVES_SPELT)
        notation_write_all(referee, state, &text);
    if (reached && program->kind_count) {
        referee_reach(referee, state, 0, 0, REACH_CAPTURING, program->board.points, NULL, reached);
        referee_aims(referee, state, 0, 1, reached);
    }
    text_free(&text);
    free(reached);
}

/* Code from a file may change the state where it should only ask, so each question gets a copy. */
static State *copy_of(const Program *program, State *states) {
    state_copy(program, state_at(program, states, 1), states);
    return state_at(program, states, 1);
}

static uint64_t play_one_move(Referee *referee, State *states, MoveList *list, uint64_t digest) {
    const Program *program = referee->program;
    uint64_t played = 0;
    list->count = 0;
    referee_moves(referee, copy_of(program, states), list);
    digest = mixed(digest, hash_bytes(list->moves, list->count * sizeof(Move)));
    digest = mixed(digest, referee_count_moves(referee, copy_of(program, states)));
    digest = with_outcome(digest, referee_outcome(referee, copy_of(program, states), DRAWS_APPLIED));
    digest =
        with_outcome(digest, referee_playout(referee, copy_of(program, states), LONGEST_PLAYOUT, &played));
    if (!referee_has_fault(referee))
        ask_cold_entries(referee, copy_of(program, states), list->count);
    referee_apply(referee, states, list->count ? list->moves[digest / 2 % list->count] : NO_MOVE);
    return mixed(digest, hash_bytes(states, program->state_size));
}

uint64_t fuzz_play(Referee *referee) {
    Error error = {0};
    Line *line = line_new(referee, &error);
    if (!line)
        return 0;
    State *states = state_new(referee->program, 2);
    FUZZ_CHECK(states);
    state_copy(referee->program, states, line_state(line));
    MoveList list = {0};
    uint64_t digest = 1;
    for (int i = 0; i < MOVES_A_GAME && !referee_has_fault(referee); i++)
        digest = play_one_move(referee, states, &list, digest);
    move_list_free(&list);
    free(states);
    line_free(line);
    return referee_has_fault(referee) ? 0 : digest;
}
