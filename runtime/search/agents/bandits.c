#include "runtime/search/agents/bandits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/search/agents/walk.h"

enum {
    MOST_ARMS = 1 << 20,
    DEEPEST = 256,
    WHIM = 16,       /* one choice in this many is random, or the two sides would fall into step */
    RIVAL_SHARE = 3, /* a move may be played if it has a third of the favourite's visits */
};

static const double EXPLORATION = 0.7;

/* What is known of one move by a side with some knowledge. */
typedef struct {
    uint64_t key, visits;
    double score;
} Arm;

typedef struct {
    uint64_t key;
    int side;
} Pull;

struct Bandits {
    Walk walk;
    double exploration;
    Arm *arms; /* a newcomer takes a slot from the less visited of two */
    size_t arm_count;
    MoveList moves;
    Pull pulls[DEEPEST];
};

Bandits *bandits_new(const AgentSetup *setup, double exploration, Error *error) {
    size_t count = MOST_ARMS;
    while (setup->memory && count > 2 && count * sizeof(Arm) > setup->memory)
        count /= 2;
    Bandits *bandits = calloc(1, sizeof *bandits);
    if (bandits) {
        bandits->exploration = exploration < 0 ? EXPLORATION : exploration;
        bandits->arms = calloc(count, sizeof *bandits->arms);
        bandits->arm_count = count;
    }
    if (!bandits || !bandits->arms)
        error_out_of_memory(error);
    else if (walk_open(&bandits->walk, setup->game, setup->seed + 1, error))
        return bandits;
    bandits_free(bandits);
    return NULL;
}

void bandits_free(Bandits *bandits) {
    if (!bandits)
        return;
    walk_close(&bandits->walk);
    move_list_free(&bandits->moves);
    free(bandits->arms);
    free(bandits);
}

static uint64_t learn(uint64_t knowledge, Move move) {
    return random_from_seed(knowledge + random_from_seed((uint64_t)move));
}

static void begin_turn(const Walk *walk, uint64_t knowledge[SIDE_COUNT]) {
    knowledge[0] = state_hash(walk->program, walk->state);
    knowledge[1] = ~knowledge[0];
}

static Arm *slot_of(const Bandits *bandits, uint64_t key) {
    Arm *first = &bandits->arms[key & (bandits->arm_count - 2)];
    Arm *second = first + 1;
    return first->key == key || (second->key != key && first->visits <= second->visits) ? first : second;
}

static Arm arm_of(const Bandits *bandits, uint64_t knowledge, Move move) {
    const uint64_t key = learn(knowledge, move);
    const Arm *slot = slot_of(bandits, key);
    return slot->key == key ? *slot : (Arm){.key = key};
}

/* Chooses among the listed moves. */
static Move select_move(Bandits *bandits, uint64_t knowledge) {
    const MoveList *moves = &bandits->moves;
    Random *random = &bandits->walk.referee->machine.random;
    const size_t first = random_below(random, (uint32_t)moves->count);
    Move best = moves->moves[first];
    if (random_below(random, WHIM) == 0)
        return best;
    uint64_t visits = 1;
    for (size_t i = 0; i < moves->count; i++)
        visits += arm_of(bandits, knowledge, moves->moves[i]).visits;
    const double exploration = bandits->exploration * sqrt(log((double)visits));
    double most = -1;
    for (size_t i = 0; i < moves->count; i++) {
        const Move move = moves->moves[(first + i) % moves->count];
        const Arm arm = arm_of(bandits, knowledge, move);
        const double share = 1 / ((double)arm.visits + 1);
        const double promise = (arm.score + 0.5) * share + exploration * sqrt(share);
        if (promise > most) {
            most = promise;
            best = move;
        }
    }
    return best;
}

/* Returns the step that the line's mover has made at this place of the turn, or NO_MOVE. */
static Move step_made(const Walk *walk, const Line *line) {
    const size_t index = line_length(walk->line) + walk->path.count;
    const bool is_own =
        state_mover(walk->program, walk->state) == state_mover(walk->program, line_state(line));
    return index < line_length(line) && is_own ? line_move(line, index) : NO_MOVE;
}

/* Walks on until a turn has held a new move, and returns the number of pulls. */
static size_t descend(Bandits *bandits, const Line *line) {
    Walk *walk = &bandits->walk;
    uint64_t knowledge[SIDE_COUNT] = {0};
    bool is_new = false;
    size_t count = 0;
    while (count < DEEPEST && !referee_has_fault(walk->referee)) {
        if (!state_is_mid_turn(walk->program, walk->state) || !walk->path.count) {
            if (is_new || referee_outcome(walk->referee, walk->state, DRAWS_APPLIED).result != RESULT_ONGOING)
                break;
            begin_turn(walk, knowledge);
        }
        bandits->moves.count = 0;
        if (!referee_moves(walk->referee, walk->state, &bandits->moves))
            break;
        const int side = state_mover(walk->program, walk->state);
        Move move = step_made(walk, line);
        if (move == NO_MOVE) {
            move = select_move(bandits, knowledge[side]);
            const Arm arm = arm_of(bandits, knowledge[side], move);
            is_new |= !arm.visits;
            bandits->pulls[count++] = (Pull){arm.key, side};
        }
        knowledge[side] = learn(knowledge[side], move);
        walk_step(walk, move);
    }
    return count;
}

static void simulate(Bandits *bandits, const Line *line, Budget *budget) {
    walk_return(&bandits->walk);
    const size_t count = descend(bandits, line);
    const Outcome outcome = walk_play_out(&bandits->walk, budget);
    for (size_t i = 0; i < count && outcome.result != RESULT_ONGOING; i++) {
        const Pull *pull = &bandits->pulls[i];
        Arm *arm = slot_of(bandits, pull->key);
        if (arm->key != pull->key)
            *arm = (Arm){.key = pull->key};
        arm->visits++;
        arm->score += walk_reward(&bandits->walk, outcome, pull->side);
    }
}

static uint64_t knowledge_of_mover(Walk *walk, const Line *line) {
    const int side = state_mover(walk->program, line_state(line));
    uint64_t knowledge[SIDE_COUNT];
    walk_return(walk);
    begin_turn(walk, knowledge);
    for (size_t i = line_length(walk->line); i < line_length(line); i++)
        if (state_mover(walk->program, line_state_before(line, i)) == side)
            knowledge[side] = learn(knowledge[side], line_move(line, i));
    return knowledge[side];
}

/* A side that always made its favourite move could be outguessed. */
static Move draw_move(Bandits *bandits, uint64_t knowledge) {
    const MoveList *moves = &bandits->moves;
    uint64_t most = 0;
    uint64_t total = 0;
    for (size_t i = 0; i < moves->count; i++) {
        const uint64_t visits = arm_of(bandits, knowledge, moves->moves[i]).visits;
        most = visits > most ? visits : most;
    }
    Move drawn = NO_MOVE;
    for (size_t i = 0; i < moves->count; i++) {
        const uint64_t visits = arm_of(bandits, knowledge, moves->moves[i]).visits;
        if (visits * RIVAL_SHARE < most)
            continue;
        total += visits + 1;
        const double chance = (double)random_below(&bandits->walk.referee->machine.random, UINT32_MAX);
        if (chance * (double)total < (double)(visits + 1) * UINT32_MAX)
            drawn = moves->moves[i];
    }
    return drawn;
}

bool bandits_choose(Bandits *bandits, const Line *line, Budget *budget, Choice *choice, Error *error) {
    Walk *walk = &bandits->walk;
    size_t start = line_length(line);
    while (start && state_is_mid_turn(walk->program, line_state_before(line, start)))
        start--;
    if (!walk_follow(walk, line, start, error))
        return false;
    const bool is_forced = referee_count_moves(line_referee(line), line_state(line)) == 1;
    while (!is_forced && !referee_has_fault(walk->referee) && budget_spend(budget, 1))
        simulate(bandits, line, budget);
    if (referee_has_fault(walk->referee))
        return walk_take_fault(walk, error);
    const uint64_t knowledge = knowledge_of_mover(walk, line);
    bandits->moves.count = 0;
    referee_moves(line_referee(line), line_state(line), &bandits->moves);
    const Move move = draw_move(bandits, knowledge);
    const Arm arm = arm_of(bandits, knowledge, move);
    if (is_forced)
        text_add(&choice->reason, "the only move");
    else if (!arm.visits)
        text_add(&choice->reason, "a guess: no playout of it was finished");
    else
        text_format(&choice->reason,
                    "an estimate: drawn from the best, it scored %.0f%% in %" PRIu64 " playouts",
                    100 * arm.score / (double)arm.visits, arm.visits);
    return choice_add(choice, move) || error_out_of_memory(error);
}
