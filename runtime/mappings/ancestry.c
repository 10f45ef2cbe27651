/* The moves that are gone are those that were made. Who made which is found by annealing: two moves change
 * places, and the change is kept if the line then ends fewer bits away from the state, and now and then if
 * not. */
#include "runtime/mappings/ancestry.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/game/state.h"

enum { TRIES_A_PAIR = 200, MOST_TRIES = 400000, ROUND_LENGTH = 4000, CHANCES = 1 << 30 };
static const double WARMEST = 1.2, COLDEST = 0.2;

typedef struct {
    Referee *referee;
    const State *wanted;
    State *start, *end;
    MoveList *moves;
    MoveList legal;
} Replay;

/* The moves are not known to be legal, so a fault only says that this is the wrong line. */
static uint32_t distance_of(Replay *replay) {
    const Program *program = replay->referee->program;
    state_copy(program, replay->end, replay->start);
    for (size_t i = 0; i < replay->moves->count; i++)
        referee_apply(replay->referee, replay->end, replay->moves->moves[i]);
    uint32_t bits = referee_forgive(replay->referee);
    const Word *left = (const Word *)replay->end;
    const Word *right = (const Word *)replay->wanted;
    for (size_t i = 0; i < program->identity_size / sizeof(Word); i++)
        bits += (uint32_t)__builtin_popcountll(left[i] ^ right[i]);
    return bits;
}

static void exchange(MoveList *moves, size_t one, size_t other) {
    const Move move = moves->moves[one];
    moves->moves[one] = moves->moves[other];
    moves->moves[other] = move;
}

static bool anneal(Replay *replay, Budget *budget) {
    const uint32_t count = (uint32_t)replay->moves->count;
    const uint64_t wanted_tries = (uint64_t)TRIES_A_PAIR * count * count;
    Random random = random_from_seed(count);
    uint32_t distance = distance_of(replay);
    for (uint32_t try = 0; distance && try < wanted_tries && try < MOST_TRIES && budget_spend(budget, count);
         try++) {
        const double warmth = WARMEST + (COLDEST - WARMEST) * (try % ROUND_LENGTH) / ROUND_LENGTH;
        const uint32_t one = random_below(&random, count);
        const uint32_t other = (one + 1 + 2 * random_below(&random, count / 2)) % count;
        exchange(replay->moves, one, other);
        const uint32_t changed = distance_of(replay);
        if (changed <= distance ||
            random_below(&random, CHANCES) < CHANCES * exp(((double)distance - changed) / warmth))
            distance = changed;
        else
            exchange(replay->moves, one, other);
    }
    return distance == 0;
}

static bool is_legal_throughout(Replay *replay, Budget *budget) {
    state_copy(replay->referee->program, replay->end, replay->start);
    for (size_t i = 0; i < replay->moves->count; i++) {
        moves_list(replay->referee, replay->end, &replay->legal, budget);
        if (moves_find(&replay->legal, replay->moves->moves[i]) == replay->legal.count)
            return false;
        referee_apply(replay->referee, replay->end, replay->moves->moves[i]);
    }
    return true;
}

static bool find(Replay *replay, Budget *budget) {
    MoveList *moves = replay->moves;
    referee_start(replay->referee, replay->start);
    moves_list(replay->referee, replay->start, moves, budget);
    moves_list(replay->referee, replay->wanted, &replay->legal, budget);
    size_t gone = 0;
    for (size_t i = 0; i < moves->count; i++)
        if (moves_find(&replay->legal, moves->moves[i]) == replay->legal.count)
            moves->moves[gone++] = moves->moves[i];
    const bool fits = gone + replay->legal.count == moves->count && (replay->legal.count || !gone);
    moves->count = gone;
    return fits && !referee_has_fault(replay->referee) && anneal(replay, budget) &&
           is_legal_throughout(replay, budget);
}

bool ancestry_find(Referee *referee, const State *state, MoveList *moves, Budget *budget) {
    Replay replay = {
        .referee = referee, .wanted = state, .start = state_new(referee->program, 2), .moves = moves};
    if (!replay.start) {
        referee_lack_memory(referee);
        return false;
    }
    replay.end = state_at(referee->program, replay.start, 1);
    const bool is_found = find(&replay, budget);
    move_list_free(&replay.legal);
    free(replay.start);
    return is_found;
}
