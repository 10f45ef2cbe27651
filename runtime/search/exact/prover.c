#include "runtime/search/exact/prover.h"

#include "runtime/game/state.h"
#include "runtime/search/exact/keeper.h"

/* Learning patterns costs about as many nodes as a search that is over at once. */
enum { NODES_BEFORE_STUDY = 2000 };

/* Advice outweighs whatever the search makes of a move. */
enum { ADVICE_SHIFT = 24 };

static State *state_of(const Prover *prover, size_t depth) {
    return state_at(prover->program, prover->states.bytes, depth);
}

static bool is_mid_turn(const Prover *prover, const State *state) {
    return prover->program->pending_field != NO_INDEX && state_is_mid_turn(prover->program, state);
}

static WideHash trail_of_line(const Prover *prover) {
    WideHash trail = {0};
    for (size_t i = 0; history_decides(prover->program) && i <= line_length(prover->line); i++)
        if (!is_mid_turn(prover, line_state_before(prover->line, i)))
            trail = key_sum(trail, keys_footprint(&prover->keys, line_state_before(prover->line, i)));
    return trail;
}

static bool make_room(Prover *prover, size_t depth) {
    return block_fit(&prover->frames, depth * sizeof(Frame), prover->budget) &&
           block_fit(&prover->states, (depth + 1) * prover->program->state_size, prover->budget);
}

bool prover_open(Prover *prover, Line *line, MoveAdvice advice, Budget *budget) {
    prover->line = line;
    prover->referee = prover->ordering.referee = line_referee(line);
    prover->program = prover->referee->program;
    prover->budget = prover->ordering.budget = prover->table.budget = budget;
    prover->advice = advice;
    keys_open(&prover->keys, prover->program, !history_decides(prover->program));
    return make_room(prover, 1) && block_make(&prover->closed, sizeof(bool), budget) &&
           transpositions_open(&prover->table, budget);
}

void prover_free(Prover *prover) {
    Block *blocks[] = {&prover->closed, &prover->frames, &prover->states, &prover->candidates,
                       &prover->priorities};
    for (size_t i = 0; i < sizeof blocks / sizeof(Block *); i++)
        block_free(blocks[i], prover->budget);
    transpositions_free(&prover->table);
    keys_free(&prover->keys);
    ordering_free(&prover->ordering);
    move_list_free(&prover->legal);
}

/* The state is in the history already. Its quiet turns are cleared, to set that draw aside. */
static Outcome judge(Prover *prover, State *state) {
    const Program *program = prover->program;
    if (program->repetition != REPETITION_DECIDES)
        return referee_outcome(prover->referee, state, DRAWS_SET_ASIDE);
    if (program->quiet_field != NO_INDEX)
        state_put_integer(state, &program->fields[program->quiet_field], 0, 0);
    return referee_outcome(prover->referee, state, DRAWS_APPLIED);
}

Outcome prover_outcome(Prover *prover) {
    state_copy(prover->program, state_of(prover, 0), line_state(prover->line));
    const Outcome outcome = judge(prover, state_of(prover, 0));
    prover->has_margins |= outcome.margin != 0;
    return outcome;
}

/* Returns whether the endgame tables settle the goal for good. They know nothing of margins. */
static bool probe(Prover *prover, const State *state, WinGoal goal, Fact *fact) {
    EndgameValue value;
    if (!prover->endgame || !endgame_probe(prover->endgame, state, &value))
        return false;
    const bool is_won = value.result == RESULT_WIN && value.winner == goal.attacker;
    if (is_won && goal.margin)
        return false;
    *fact = is_won ? (Fact){value.turns, value.turns - 1} : (Fact){FOREVER, FOREVER};
    return true;
}

/* Puts the line's position first among the states, and returns it as if a move had led there. */
static Candidate arrive(Prover *prover, WinGoal goal) {
    Candidate root = {.move = NO_MOVE};
    state_copy(prover->program, state_of(prover, 0), line_state(prover->line));
    prover->trail = trail_of_line(prover);
    root.key = key_sum(keys_make(&prover->keys, state_of(prover, 0), goal, &root.orientation), prover->trail);
    return root;
}

Fact prover_known(Prover *prover, WinGoal goal) {
    Fact fact;
    if (probe(prover, line_state(prover->line), goal, &fact))
        return fact;
    return prover_fact(prover, transpositions_find(&prover->table, arrive(prover, goal).key));
}

bool prover_error(Prover *prover, Error *error) {
    if (!referee_has_fault(prover->referee))
        return budget_error(prover->budget, error);
    const Frame *frames = prover->frames.bytes;
    MoveList *path = &prover->legal;
    path->count = 0;
    if (move_list_reserve(path, prover->depth))
        for (; path->count < prover->depth && frames[path->count].playing != NO_MOVE; path->count++)
            path->moves[path->count] = frames[path->count].playing;
    prover->depth = 0;
    return line_take_fault_after(prover->line, path->moves, path->count, error);
}

static bool take_advice(Prover *prover, Candidate *candidates) {
    const MoveList *legal = &prover->legal;
    if (!block_fit(&prover->priorities, legal->count * sizeof(int32_t), prover->budget))
        return false;
    int32_t *priorities = memset(prover->priorities.bytes, 0, legal->count * sizeof(int32_t));
    prover->advice.rank(prover->advice.context, state_of(prover, prover->depth - 1),
                        (uint32_t)prover->depth - 1, legal->moves, legal->count, priorities);
    for (size_t i = 0; i < legal->count; i++)
        candidates[i].priority = priorities[i] * (INT64_C(1) << ADVICE_SHIFT);
    return true;
}

static bool list_moves(Prover *prover, Frame *frame) {
    prover->legal.count = 0;
    const size_t count = referee_moves(prover->referee, state_of(prover, prover->depth - 1), &prover->legal);
    frame->end = frame->first + count;
    if (!block_fit(&prover->candidates, (frame->end + 1) * sizeof(Candidate), prover->budget))
        return false;
    Candidate *candidates = prover_candidates(prover) + frame->first;
    for (size_t i = 0; i < count; i++) {
        candidates[i].move = prover->legal.moves[i];
        candidates[i].priority = 0;
        candidates[i].has_key = candidates[i].looks_lost = false;
    }
    return (!prover->advice.rank || !count || take_advice(prover, candidates)) && !prover_is_stopped(prover);
}

/* The frame's state is in place. */
static bool open_frame(Prover *prover, const Candidate *way, uint32_t turns, size_t first) {
    if (!make_room(prover, prover->depth + 1))
        return false;
    const State *state = state_of(prover, prover->depth++);
    Frame *frame = prover_top(prover);
    frame->key = way->key;
    frame->orientation = way->orientation;
    frame->trail = prover->trail;
    frame->history_length =
        history_decides(prover->program) ? history_length(prover->referee->machine.history) : 0;
    frame->first = frame->next = first;
    frame->turns = turns;
    frame->mover = state_mover(prover->program, state);
    frame->is_mid_turn = is_mid_turn(prover, state);
    frame->is_decided = false;
    frame->finding =
        (Finding){.fact = frame->mover == prover->goal.attacker ? (Fact){FOREVER, FOREVER} : (Fact){0, 0}};
    frame->best = frame->playing = NO_MOVE;
    frame->nodes_before = prover->budget->nodes;
    return list_moves(prover, frame);
}

bool prover_begin(Prover *prover, Attempt attempt) {
    const Budget *budget = prover->budget;
    if (prover->table.used + budget->nodes >= NODES_BEFORE_STUDY)
        ordering_study(&prover->ordering);
    prover->goal = attempt.goal;
    prover->last_node =
        attempt.allowance < UINT64_MAX - budget->nodes ? budget->nodes + attempt.allowance : UINT64_MAX;
    prover->depth = 0;
    const Candidate root = arrive(prover, attempt.goal);
    return open_frame(prover, &root, attempt.turns, 0);
}

void prover_end(Prover *prover) {
    if (history_decides(prover->program))
        history_cut(prover->referee->machine.history, ((const Frame *)prover->frames.bytes)->history_length);
    if (!referee_has_fault(prover->referee))
        prover->depth = 0;
}

Candidate *prover_find(const Prover *prover, uint32_t tag) {
    const Frame *frame = prover_top(prover);
    Candidate *candidates = prover_candidates(prover);
    for (size_t i = frame->next; tag && i < frame->end; i++)
        if (move_tag(candidates[i].move) == tag)
            return &candidates[i];
    return NULL;
}

void prover_put_finisher_first(Prover *prover) {
    const Frame *frame = prover_top(prover);
    Candidate *finisher = prover_find(prover, prover->ordering.finishers[frame->mover]);
    if (finisher)
        candidates_swap(finisher, &prover_candidates(prover)[frame->next]);
}

/* The new state stays in the history until the next move is made from this frame or one below it. */
static Outcome play_with_history(Prover *prover, const Frame *frame, State *state, Move move) {
    History *history = prover->referee->machine.history;
    history_cut(history, frame->history_length);
    referee_apply(prover->referee, state, move);
    prover->trail = frame->trail;
    if (is_mid_turn(prover, state))
        return (Outcome){.result = RESULT_ONGOING};
    /* Forbidding a state twice changes nothing, so a cycle that the rule lets pass repeats its keys. */
    if (prover->program->repetition == REPETITION_DECIDES || !history_count(history, state))
        prover->trail = key_sum(prover->trail, keys_footprint(&prover->keys, state));
    if (!history_push(history, state))
        referee_lack_memory(prover->referee);
    return judge(prover, state);
}

/* Most states are a few words, for which a call of memcpy() would cost more than the move. */
static void copy_words(State *copy, const State *state, size_t size) {
    enum { FEW = 8 };
    if (size > FEW * sizeof(Word)) {
        memcpy(copy, state, size);
        return;
    }
    for (size_t at = 0; at < size; at += sizeof(Word))
        memcpy((char *)copy + at, (const char *)state + at, sizeof(Word));
}

bool prover_make(Prover *prover, Candidate *candidate, Fact *fact) {
    Frame *frame = prover_top(prover);
    State *state = state_of(prover, prover->depth);
    copy_words(state, state_of(prover, prover->depth - 1), prover->program->state_size);
    frame->playing = candidate->move;
    budget_spend(prover->budget, 1);
    const Outcome outcome = history_decides(prover->program)
                                ? play_with_history(prover, frame, state, candidate->move)
                                : referee_play(prover->referee, state, candidate->move);
    candidate->cost = !is_mid_turn(prover, state);
    if (outcome.result != RESULT_ONGOING) {
        const bool is_won = outcome.result == RESULT_WIN && outcome.winner == prover->goal.attacker &&
                            outcome.margin >= prover->goal.margin;
        *fact = is_won ? (Fact){0, 0} : (Fact){FOREVER, FOREVER};
        prover->has_margins |= outcome.margin != 0;
        if (is_won == (frame->mover == prover->goal.attacker))
            prover->ordering.finishers[frame->mover] = move_tag(candidate->move);
        return true;
    }
    *fact = NO_FACT;
    if (!frame_turns_after(frame, candidate) || (candidate->cost && probe(prover, state, prover->goal, fact)))
        return true;
    if (candidate->has_key)
        return false;
    candidate->has_key = true;
    candidate->orientation = frame->orientation;
    candidate->key = keys_make(&prover->keys, state, prover->goal, &candidate->orientation);
    if (history_decides(prover->program))
        candidate->key = key_sum(candidate->key, prover->trail);
    return false;
}

void prover_note(Prover *prover, Candidate *candidate) {
    if (!referee_has_fault(prover->referee))
        ordering_note(&prover->ordering, state_of(prover, prover->depth - 1), state_of(prover, prover->depth),
                      prover_top(prover)->mover, candidate);
}

void prover_rank(Prover *prover) {
    const Frame *frame = prover_top(prover);
    ordering_rank(&prover->ordering, prover->depth, state_of(prover, prover->depth - 1), frame->mover,
                  prover_candidates(prover) + frame->next, frame->end - frame->next);
}

void prover_prefetch(const Prover *prover) {
    const Frame *frame = prover_top(prover);
    const Candidate *candidates = prover_candidates(prover);
    for (size_t i = frame->next; i < frame->end; i++)
        if (!candidates[i].looks_lost)
            __builtin_prefetch(transpositions_bucket(&prover->table, candidates[i].key));
}

uint64_t prover_count_moves(Prover *prover) {
    return referee_count_moves(prover->referee, state_of(prover, prover->depth));
}

bool prover_push(Prover *prover, const Candidate *candidate) {
    const Frame *frame = prover_top(prover);
    return open_frame(prover, candidate, frame_turns_after(frame, candidate), frame->end);
}

static uint32_t later(uint32_t turns, uint32_t cost) {
    return turns == FOREVER ? FOREVER : turns + cost;
}

void prover_absorb(Prover *prover, Candidate *candidate, Finding finding) {
    Frame *frame = prover_top(prover);
    const bool is_won = fact_is_won(finding.fact, frame_turns_after(frame, candidate));
    const Fact fact = is_won ? (Fact){later(finding.fact.won_in, candidate->cost), 0}
                             : (Fact){FOREVER, later(finding.fact.safe_for, candidate->cost)};
    if (is_won == (frame->mover == prover->goal.attacker)) {
        frame->finding = (Finding){fact, finding.leans};
        frame->best = candidate->move;
        frame->is_decided = true;
        return;
    }
    Fact *so_far = &frame->finding.fact;
    if (frame->best == NO_MOVE ||
        (is_won ? fact.won_in > so_far->won_in : fact.safe_for < so_far->safe_for)) {
        *so_far = fact;
        frame->best = candidate->move;
    }
    frame->finding.leans |= finding.leans;
    Candidate *first_open = &prover_candidates(prover)[frame->next++];
    if (first_open != candidate)
        candidates_swap(first_open, candidate);
}

/* A hint serves a state whatever the line to it, but not its images: their moves have other tags. */
static WideHash hint_key(const Frame *frame) {
    return (WideHash){frame->key.low - frame->trail.low, frame->key.high - frame->trail.high};
}

static void learn_from(Prover *prover, const Frame *frame) {
    const Candidate *candidates = prover_candidates(prover);
    ordering_reward(&prover->ordering, frame->mover, prover->depth, move_tag(frame->best));
    for (size_t i = frame->first; i < frame->next; i++)
        ordering_punish(&prover->ordering, frame->mover, move_tag(candidates[i].move));
}

void prover_record(Prover *prover) {
    if (prover->keeper)
        keeper_look(prover);
    const Frame *frame = prover_top(prover);
    const uint64_t work = prover->budget->nodes - frame->nodes_before;
    const bool was_searched = work > frame->next - frame->first + 1;
    if (frame->is_decided && (was_searched || frame->turns == 2))
        learn_from(prover, frame);
    if (frame->finding.leans || (work <= 1 && prover->depth > 1))
        return;
    Transposition *record = transpositions_claim(&prover->table, frame->key, work);
    const Fact fact = frame->finding.fact;
    if (fact.won_in < record->fact.won_in)
        record->fact.won_in = fact.won_in;
    if (fact.safe_for > record->fact.safe_for)
        record->fact.safe_for = fact.safe_for;
    if (frame->is_decided && history_decides(prover->program))
        record = transpositions_claim(&prover->table, hint_key(frame), work);
    if (frame->is_decided)
        record->hint = move_tag(frame->best) ^ frame->orientation;
}

uint32_t prover_hint(const Prover *prover) {
    const Transposition *record = transpositions_find(&prover->table, hint_key(prover_top(prover)));
    return record && record->hint ? record->hint ^ prover_top(prover)->orientation : 0;
}
