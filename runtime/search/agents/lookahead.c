#include "runtime/search/agents/lookahead.h"

#include <stdlib.h>

#include "runtime/game/history.h"
#include "runtime/game/state.h"
#include "runtime/search/agents/material.h"

enum {
    QUIET_DEPTH = 8,  /* turns of captures beyond the depth */
    WHOLE = INT8_MAX, /* the depth of a value that no horizon touched */
    MERIT_BITS = 12,
    LEAST_MEMOS = 1 << 10,
    MOST_MEMOS = 1 << 22,
};

/* A win is worth WON, and a PLY_RANGE for each point of margin, less its distance. Evaluations lie below. */
static const int64_t LARGEST_EVALUATION = INT64_C(1) << 40, WON = INT64_C(1) << 41, PLY_RANGE = 1 << 16;
static const int64_t UNBEATABLE = INT64_C(1) << 60;

/* The ranks of the first move, of captures and of the last move to refute a line. Others rank by merit. */
static const int64_t RANK_FIRST = INT64_MAX, RANK_CAPTURE = INT64_C(1) << 61, RANK_KILLER = INT64_C(1) << 59;

typedef struct {
    uint64_t key;
    Move move;
    int64_t value; /* a win's distance counts from this position */
    int8_t depth;
    bool is_least, is_most;
} Memo;

typedef struct {
    int64_t low, high;
} Window;

typedef struct {
    MoveList moves, ranks;
    Move playing, killer;
    Move line[LOOKAHEAD_PLIES]; /* the best from here */
    size_t length;
} Level;

struct Lookahead {
    const Program *program;
    Memo *memos;
    size_t memo_count, level_count;
    State *states; /* one a level, and a spare one */
    Level levels[LOOKAHEAD_PLIES];
    int64_t merits[SIDE_COUNT][1 << MERIT_BITS]; /* by a hash of the move */

    /* For one call. */
    Referee *referee;
    Budget *budget;
    int side;
    Move first;
    const MoveList *candidates; /* or NULL */
    uint64_t horizons;          /* how often a value was only estimated */
    size_t fault_length;
    MoveList vowed; /* the side's whole part of a hidden turn, while the other's parts are tried against it */
};

Lookahead *lookahead_new(const Program *program, uint64_t positions, size_t memory) {
    Lookahead *search = calloc(1, sizeof *search);
    if (!search)
        return NULL;
    const size_t room = memory ? memory / 2 : SIZE_MAX;
    search->program = program;
    search->memo_count = LEAST_MEMOS;
    while (search->memo_count < MOST_MEMOS && search->memo_count < positions &&
           2 * search->memo_count * sizeof(Memo) <= room)
        search->memo_count *= 2;
    search->level_count = LOOKAHEAD_PLIES;
    while (search->level_count > 2 && search->level_count * program->state_size > room / 2)
        search->level_count--;
    search->memos = calloc(search->memo_count, sizeof *search->memos);
    search->states = state_new(program, search->level_count + 1);
    if (search->memos && search->states)
        return search;
    lookahead_free(search);
    return NULL;
}

void lookahead_free(Lookahead *search) {
    if (!search)
        return;
    for (size_t ply = 0; ply < LOOKAHEAD_PLIES; ply++) {
        move_list_free(&search->levels[ply].moves);
        move_list_free(&search->levels[ply].ranks);
    }
    move_list_free(&search->vowed);
    free(search->memos);
    free(search->states);
    free(search);
}

void lookahead_restrict(Lookahead *search, const MoveList *candidates) {
    search->candidates = candidates;
}

static State *state_of(const Lookahead *search, size_t ply) {
    return state_at(search->program, search->states, ply);
}

static bool has_stopped(const Lookahead *search) {
    return search->budget->stop != STOP_NONE || referee_has_fault(search->referee);
}

/* Every position is weighed for the searching side, so `evaluate` need not be a difference. */
static int64_t estimate(Lookahead *search, const State *state, int mover) {
    int64_t value = 0;
    if (search->program->has_evaluation) {
        value = referee_evaluate(search->referee, state, search->side);
    } else {
        const Material material = material_of(search->program, state);
        value = material_lead(&material, search->side);
    }
    if (value > LARGEST_EVALUATION || value < -LARGEST_EVALUATION)
        value = value > 0 ? LARGEST_EVALUATION : -LARGEST_EVALUATION;
    search->horizons++;
    return mover == search->side ? value : -value;
}

static int64_t final_value(Outcome outcome, int mover, size_t ply) {
    if (outcome.result == RESULT_DRAW)
        return 0;
    const int64_t value =
        WON + (outcome.margin < LOOKAHEAD_MARGIN ? outcome.margin : LOOKAHEAD_MARGIN) * PLY_RANGE -
        (int64_t)ply;
    return outcome.winner == mover ? value : -value;
}

/* Returns the value with the win that it stands for, if any, brought nearer by `plies`. */
static int64_t bring_nearer(int64_t value, int64_t plies) {
    return llabs(value) <= LARGEST_EVALUATION ? value : value > 0 ? value + plies : value - plies;
}

static int64_t *merit_of(Lookahead *search, int side, Move move) {
    return &search->merits[side][(uint64_t)move * RANDOM_MULTIPLIER >> (WORD_BITS - MERIT_BITS)];
}

/* The greatest gain comes first, and then the cheapest piece. */
static int64_t rank_capture(const Program *program, Move move, int64_t gain) {
    const int32_t kind = program->rules[move_rule(move)].kind;
    const int64_t cost = kind == NO_INDEX ? 0 : program->kinds[kind].value % PLY_RANGE;
    return RANK_CAPTURE + gain % LARGEST_EVALUATION * PLY_RANGE - cost;
}

/* Ranks the level's moves, and returns how many are captures. */
static size_t rank_moves(Lookahead *search, size_t ply, Move first) {
    const Program *program = search->program;
    Level *level = &search->levels[ply];
    const State *state = state_of(search, ply);
    State *next = state_of(search, ply + 1);
    const int mover = state_mover(program, state);
    const Material before = material_of(program, state);
    size_t captures = 0;
    for (size_t i = 0; i < level->moves.count && !has_stopped(search); i++) {
        const Move move = level->playing = level->moves.moves[i];
        state_copy(program, next, state);
        referee_apply(search->referee, next, move);
        if (referee_has_fault(search->referee))
            search->fault_length = ply + 1;
        const Material after = material_of(program, next);
        int64_t rank = move == level->killer ? RANK_KILLER : *merit_of(search, mover, move);
        if (material_is_disturbed(&before, &after)) {
            rank = rank_capture(program, move, material_lead(&after, mover) - material_lead(&before, mover));
            captures++;
        }
        level->ranks.moves[i] = move == first ? RANK_FIRST : rank;
        if (i % UINT8_MAX == UINT8_MAX - 1)
            budget_check(search->budget);
    }
    return captures;
}

/* Returns the best-ranked move from `index` on, which takes that place. */
static Move take_next(Level *level, size_t index) {
    Move *moves = level->moves.moves;
    Move *ranks = level->ranks.moves;
    size_t best = index;
    for (size_t i = index + 1; i < level->moves.count; i++)
        if (ranks[i] > ranks[best])
            best = i;
    const Move move = moves[best];
    moves[best] = moves[index];
    ranks[best] = ranks[index];
    return moves[index] = move;
}

static void shuffle(MoveList *list, Random *random) {
    for (size_t count = list->count; count > 1; count--) {
        Move *other = &list->moves[random_below(random, (uint32_t)count)];
        const Move last = list->moves[count - 1];
        list->moves[count - 1] = *other;
        *other = last;
    }
}

static bool list_moves(Lookahead *search, size_t ply) {
    Level *level = &search->levels[ply];
    level->moves.count = 0;
    referee_moves(search->referee, state_of(search, ply), &level->moves);
    if (!ply && search->candidates && search->candidates->count <= level->moves.count) {
        level->moves.count = search->candidates->count;
        memcpy(level->moves.moves, search->candidates->moves, level->moves.count * sizeof(Move));
    }
    if (!move_list_reserve(&level->ranks, level->moves.count))
        referee_lack_memory(search->referee);
    if (!ply)
        shuffle(&level->moves, &search->referee->machine.random);
    return !referee_has_fault(search->referee);
}

static int64_t weigh(Lookahead *search, size_t ply, int depth, Window window);

/* Makes the state after the move, and remembers it for the repetition rule. */
static const State *step(Lookahead *search, size_t ply, Move move) {
    Machine *machine = &search->referee->machine;
    State *next = state_of(search, ply + 1);
    search->levels[ply].playing = move;
    search->fault_length = ply + 1;
    state_copy(search->program, next, state_of(search, ply));
    referee_apply(search->referee, next, move);
    if (machine->history && !state_is_mid_turn(search->program, next))
        machine->remember(machine, next);
    return next;
}

static size_t remembered(const Lookahead *search) {
    const History *history = search->referee->machine.history;
    return history ? history_length(history) : 0;
}

static void forget(Lookahead *search, size_t length) {
    if (search->referee->machine.history)
        history_cut(search->referee->machine.history, length);
}

/* Returns the value of the state at `ply` for `side`, whose window it is. */
static int64_t weigh_for(Lookahead *search, int side, size_t ply, int depth, Window window) {
    if (state_mover(search->program, state_of(search, ply)) == side)
        return weigh(search, ply, depth, window);
    return -weigh(search, ply, depth, (Window){-window.high, -window.low});
}

static int64_t weigh_move(Lookahead *search, size_t ply, Move move, int depth, Window window) {
    const size_t length = remembered(search);
    const int mover = state_mover(search->program, state_of(search, ply));
    const bool ends_turn = !state_is_mid_turn(search->program, step(search, ply, move));
    const int64_t value = weigh_for(search, mover, ply + 1, depth - ends_turn, window);
    forget(search, length);
    return value;
}

static void keep_line(Lookahead *search, size_t ply, Move move) {
    Level *level = &search->levels[ply];
    const Level *next = level + 1;
    level->line[0] = move;
    memcpy(level->line + 1, next->line, next->length * sizeof *next->line);
    level->length = next->length + 1;
}

/* Tries the `count` best-ranked moves. After the first, a narrow window asks whether each is better. */
static int64_t weigh_moves(Lookahead *search, size_t ply, size_t count, int depth, Window window,
                           int64_t best) {
    Level *level = &search->levels[ply];
    for (size_t i = 0; i < count && best < window.high; i++) {
        window.low = best > window.low ? best : window.low;
        const Move move = take_next(level, i);
        const bool is_scouted = i && depth > 1 && window.high > window.low + 1;
        int64_t value =
            is_scouted ? weigh_move(search, ply, move, depth, (Window){window.low, window.low + 1}) : 0;
        if (!has_stopped(search) && (!is_scouted || (value > window.low && value < window.high)))
            value = weigh_move(search, ply, move, depth, window);
        if (has_stopped(search))
            break;
        if (value > best) {
            best = value;
            keep_line(search, ply, move);
        }
    }
    return best;
}

/* Past the depth a side may stand pat or capture, and has to capture if it has no other move. */
static int64_t weigh_captures(Lookahead *search, size_t ply, int depth, Window window) {
    const State *state = state_of(search, ply);
    const int64_t standing = estimate(search, state, state_mover(search->program, state));
    if (depth <= -QUIET_DEPTH || standing >= window.high || !list_moves(search, ply))
        return standing;
    const size_t captures = rank_moves(search, ply, NO_MOVE);
    const bool is_forced = captures == search->levels[ply].moves.count;
    return has_stopped(search)
               ? 0
               : weigh_moves(search, ply, captures, depth, window, is_forced ? -UNBEATABLE : standing);
}

static int64_t weigh_all(Lookahead *search, size_t ply, int depth, Window window, Move first) {
    Level *level = &search->levels[ply];
    if (!list_moves(search, ply))
        return 0;
    rank_moves(search, ply, first);
    if (has_stopped(search))
        return 0;
    const int64_t value = weigh_moves(search, ply, level->moves.count, depth, window, -UNBEATABLE);
    if (value >= window.high && level->length && depth > 0) {
        level->killer = level->line[0];
        *merit_of(search, state_mover(search->program, state_of(search, ply)), level->killer) +=
            (int64_t)depth * depth;
    }
    return value;
}

static int64_t weigh_with_table(Lookahead *search, size_t ply, int depth, Window window) {
    const uint64_t key = state_hash(search->program, state_of(search, ply)) + (uint64_t)search->side;
    Memo *memo = &search->memos[key & (search->memo_count - 1)];
    const bool is_known = memo->key == key;
    const int64_t known = bring_nearer(memo->value, -(int64_t)ply);
    if (is_known && memo->depth >= depth && window.high == window.low + 1 &&
        (known >= window.high ? memo->is_least : memo->is_most)) {
        search->horizons += memo->depth != WHOLE;
        return known;
    }
    const uint64_t horizons = search->horizons;
    const int64_t value = weigh_all(search, ply, depth, window, is_known ? memo->move : NO_MOVE);
    if (!has_stopped(search))
        *memo = (Memo){
            .key = key,
            .move = search->levels[ply].line[0],
            .value = bring_nearer(value, (int64_t)ply),
            .depth = (int8_t)(search->horizons == horizons ? WHOLE : depth),
            .is_least = value > window.low,
            .is_most = value < window.high,
        };
    return value;
}

/* Returns the step that the searching side has vowed for this ply, or NO_MOVE. Vows are filed by ply. */
static Move vow_at(const Lookahead *search, size_t ply) {
    return ply < search->vowed.count ? search->vowed.moves[ply] : NO_MOVE;
}

/* Steps use up no depth, so those that go round within a turn must be cut off. */
static bool has_come_round(const Lookahead *search, size_t ply) {
    const Program *program = search->program;
    for (size_t earlier = ply; earlier && state_is_mid_turn(program, state_of(search, earlier)); earlier--)
        if (state_equal(program, state_of(search, earlier - 1), state_of(search, ply)))
            return true;
    return false;
}

/* Returns the value of the state at `ply` for its mover. It means nothing once the search has stopped. */
static int64_t weigh(Lookahead *search, size_t ply, int depth, Window window) {
    const State *state = state_of(search, ply);
    const int mover = state_mover(search->program, state);
    search->levels[ply].length = 0;
    if (referee_has_fault(search->referee) || !budget_spend(search->budget, 1))
        return 0;
    search->fault_length = ply;
    const Outcome outcome = referee_outcome(search->referee, state, DRAWS_APPLIED);
    if (outcome.result != RESULT_ONGOING)
        return final_value(outcome, mover, ply);
    if (ply + 1 == search->level_count || has_come_round(search, ply))
        return estimate(search, state, mover);
    if (vow_at(search, ply) != NO_MOVE)
        return weigh_move(search, ply, vow_at(search, ply), depth, window);
    if (!ply || ply < search->vowed.count)
        return weigh_all(search, ply, depth, window, search->vowed.count ? NO_MOVE : search->first);
    if (depth <= 0 && !state_is_mid_turn(search->program, state))
        return weigh_captures(search, ply, depth, window);
    return weigh_with_table(search, ply, depth, window);
}

static bool vow(Lookahead *search, Move move) {
    if (!move_list_reserve(&search->vowed, 1)) {
        referee_lack_memory(search->referee);
        return false;
    }
    search->vowed.moves[search->vowed.count++] = move;
    return true;
}

/* Completes the side's part in each way, on a state with stand-ins for the other's, and weighs each from the
 * start of the turn. Returns the best value if it is above `least`, and in `*best` the next step to it. */
static int64_t weigh_parts(Lookahead *search, const State *state, int depth, int64_t least, Move *best) {
    const Program *program = search->program;
    State *next = state_new(program, 1);
    MoveList moves = {0};
    referee_moves(search->referee, state, &moves);
    if (!next)
        referee_lack_memory(search->referee);
    shuffle(&moves, &search->referee->machine.random);
    for (size_t i = 1; i < moves.count; i++) {
        if (moves.moves[i] == search->first) {
            moves.moves[i] = moves.moves[0];
            moves.moves[0] = search->first;
        }
    }
    for (size_t i = 0; next && i < moves.count && !has_stopped(search) && vow(search, moves.moves[i]); i++) {
        state_copy(program, next, state);
        referee_apply(search->referee, next, moves.moves[i]);
        Move later = NO_MOVE;
        /* No search goes deep enough to play a vow beyond its levels. */
        const int64_t value = state_is_mid_turn(program, next) && search->vowed.count < search->level_count
                                  ? weigh_parts(search, next, depth, least, &later)
                                  : weigh_for(search, search->side, 0, depth, (Window){least, UNBEATABLE});
        search->vowed.count--;
        if (value > least && (later != NO_MOVE || !has_stopped(search))) {
            least = value;
            *best = moves.moves[i];
        }
    }
    move_list_free(&moves);
    free(next);
    return least;
}

static int64_t weigh_hidden_turn(Lookahead *search, const Line *line, size_t visible, int depth) {
    for (size_t i = visible; i < line_length(line); i++) {
        const bool is_own = state_mover(search->program, line_state_before(line, i)) == search->side;
        vow(search, is_own ? line_move(line, i) : NO_MOVE);
    }
    Move best = NO_MOVE;
    const int64_t value = weigh_parts(search, line_state(line), depth, -UNBEATABLE, &best);
    search->levels[0].line[0] = best;
    search->levels[0].length = best != NO_MOVE;
    return value;
}

static void describe(const Lookahead *search, int64_t value, Forecast *forecast) {
    *forecast = (Forecast){.length = search->levels[0].length, .value = value};
    memcpy(forecast->line, search->levels[0].line, forecast->length * sizeof *forecast->line);
    forecast->is_whole = !search->horizons && !has_stopped(search);
    if (!forecast->length || llabs(value) <= LARGEST_EVALUATION)
        return;
    const int64_t margin = (llabs(value) - WON + PLY_RANGE - 1) / PLY_RANGE;
    forecast->outcome = (Outcome){RESULT_WIN, value > 0 ? search->side : !search->side, margin};
    forecast->plies = WON + margin * PLY_RANGE - llabs(value);
}

bool lookahead_search(Lookahead *search, Line *line, size_t visible, int depth, Move first, Budget *budget,
                      Forecast *forecast, Error *error) {
    search->referee = line_referee(line);
    search->budget = budget;
    search->side = state_mover(search->program, line_state(line));
    search->first = first;
    search->horizons = search->vowed.count = search->fault_length = 0;
    state_copy(search->program, state_of(search, 0), line_state_before(line, visible));
    const bool is_hidden = visible < line_length(line);
    describe(search,
             is_hidden ? weigh_hidden_turn(search, line, visible, depth)
                       : weigh(search, 0, depth, (Window){-UNBEATABLE, UNBEATABLE}),
             forecast);
    if (!referee_has_fault(search->referee))
        return true;
    if (is_hidden)
        return referee_take_fault(search->referee, error);
    Move path[LOOKAHEAD_PLIES];
    for (size_t ply = 0; ply < search->fault_length; ply++)
        path[ply] = search->levels[ply].playing;
    return line_take_fault_after(line, path, search->fault_length, error);
}
