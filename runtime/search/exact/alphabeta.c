/* Alpha-beta with a window of nothing: a position is left at the first move that gives the side to move
 * its way.
 *
 * With a bound on the turns, a state that comes again is simply searched again with fewer. Without one, a
 * pass takes each state that it has entered to be safe. The wins that it finds never rest on that. If no
 * such state is then won after all, they form a set that the attacker cannot leave, and all are safe. */
#include "runtime/search/exact/prover.h"

/* With so few turns left, making every move to order them costs more than it saves. */
enum { MOST_TURNS_UNSURVEYED = 2 };

/* Patterns judge a move better than a shallower search did, so beside them its hint counts for little. */
enum { HINT_PRIORITY = 1 << 22, KILLER_PRIORITY = 1 << 20, SLIGHT_PRIORITY = 60 };

typedef struct {
    Prover *prover;
    uint32_t number; /* 0 if the turns are bounded */
    uint64_t leans;  /* how often a state has been taken to be safe */
    bool is_spoiled; /* one of them may have been won */
} Pass;

static bool is_same_key(WideHash left, WideHash right) {
    return left.low == right.low && left.high == right.high;
}

/* Steps use up no turns, so even a bounded search has to notice when they go round. */
static bool repeats_within_turn(const Prover *prover, const Candidate *candidate) {
    const Frame *frames = prover->frames.bytes;
    for (size_t i = prover->depth; !candidate->cost && i > 0 && frames[i - 1].is_mid_turn; i--)
        if (is_same_key(frames[i - 1].key, candidate->key))
            return true;
    return false;
}

/* A step may keep a win and yet lead round in a circle, so in the attacker's first turn a win is not taken
 * from the table, but followed to the end of the turn. */
static bool must_be_followed(const Prover *prover, const Candidate *candidate) {
    const Frame *frame = prover_top(prover);
    return !candidate->cost && frame->mover == prover->goal.attacker && frame->turns != FOREVER &&
           frame->turns == ((const Frame *)prover->frames.bytes)->turns;
}

/* Absorbs a move that has been made if its answer is known or assumed, and returns whether it is. */
static bool recall(Pass *pass, Candidate *candidate) {
    Prover *prover = pass->prover;
    /* Refuting it is quicker than waiting for memory; but a line so long as the board may be a cycle. */
    if (candidate->looks_lost && candidate->cost && prover->depth < prover->program->board.slots)
        return false;
    const Transposition *record = transpositions_find(&prover->table, candidate->key);
    Finding finding = {.fact = prover_fact(prover, record)};
    if (must_be_followed(prover, candidate))
        finding.fact.won_in = FOREVER;
    if (!fact_answers(finding.fact, frame_turns_after(prover_top(prover), candidate))) {
        if (pass->number ? !record || record->pass != pass->number : !repeats_within_turn(prover, candidate))
            return false;
        finding = (Finding){{FOREVER, FOREVER}, .leans = true};
        prover->has_cycles = true;
        pass->leans++;
    }
    prover_absorb(prover, candidate, finding);
    return true;
}

/* Makes a move, and absorbs it if that ends the game or the turns. */
static bool ends_at_once(Prover *prover, Candidate *candidate) {
    Fact fact;
    const bool is_over = prover_make(prover, candidate, &fact);
    if (is_over)
        prover_absorb(prover, candidate, (Finding){.fact = fact});
    return is_over;
}

/* Makes every open move, to find one that decides the position without a search and to order the rest. */
static void survey(Pass *pass) {
    Prover *prover = pass->prover;
    Frame *frame = prover_top(prover);
    Candidate *candidates = prover_candidates(prover);
    prover_put_finisher_first(prover);
    for (size_t i = frame->next; i < frame->end && !frame->is_decided && !prover_is_stopped(prover); i++)
        if (!ends_at_once(prover, &candidates[i]))
            prover_note(prover, &candidates[i]);
    if (prover_is_stopped(prover))
        return;
    if (frame_is_done(frame))
        return;
    prover_rank(prover);
    prover_prefetch(prover);
    Candidate *hinted = prover_find(prover, prover_hint(prover));
    if (hinted)
        hinted->priority += prover->ordering.patterns && hinted->cost ? SLIGHT_PRIORITY : HINT_PRIORITY;
    for (size_t i = frame->next; i < frame->end && !frame->is_decided; i++)
        recall(pass, &candidates[i]);
}

/* Orders the moves by how they have done elsewhere, without making them. */
static void guess(Prover *prover, Frame *frame) {
    const Ordering *ordering = &prover->ordering;
    const uint32_t *killers = ordering->killers[prover->depth % KILLER_DEPTHS];
    const uint32_t hint = prover_hint(prover);
    Candidate *candidates = prover_candidates(prover);
    for (size_t i = frame->first; i < frame->end; i++) {
        const uint32_t tag = move_tag(candidates[i].move);
        candidates[i].priority +=
            ordering_history(ordering, frame->mover, tag) + (tag == hint ? HINT_PRIORITY : 0) +
            (tag == killers[0] ? 2 * KILLER_PRIORITY : 0) + (tag == killers[1] ? KILLER_PRIORITY : 0);
    }
}

static void prepare(Pass *pass) {
    Prover *prover = pass->prover;
    Frame *frame = prover_top(prover);
    frame->leans_before = pass->leans;
    if (frame->turns > 1 && frame->turns <= MOST_TURNS_UNSURVEYED && !prover->ordering.patterns)
        guess(prover, frame);
    else
        survey(pass);
    if (pass->number && !frame_is_done(frame))
        transpositions_claim(&prover->table, frame->key, 0)->pass = pass->number;
}

static Candidate *most_promising(const Prover *prover, const Frame *frame) {
    Candidate *candidates = prover_candidates(prover);
    Candidate *best = &candidates[frame->next];
    for (size_t i = frame->next + 1; i < frame->end; i++)
        if (candidates[i].priority > best->priority)
            best = &candidates[i];
    return best;
}

/* The candidate that is being searched is the first open one. */
static void try_next_move(Pass *pass) {
    Prover *prover = pass->prover;
    const Frame *frame = prover_top(prover);
    Candidate *candidate = &prover_candidates(prover)[frame->next];
    candidates_swap(candidate, most_promising(prover, frame));
    if (ends_at_once(prover, candidate) || prover_is_stopped(prover) || recall(pass, candidate))
        return;
    if (prover_push(prover, candidate))
        prepare(pass);
}

static Finding conclude(Pass *pass) {
    Prover *prover = pass->prover;
    Frame *frame = prover_top(prover);
    Finding *finding = &frame->finding;
    /* A cycle of steps lies within its turn, so it cannot mislead the position that began the turn. */
    if (!pass->number && (!frame->is_mid_turn || prover->depth == 1))
        finding->leans = false;
    if (pass->number && finding->fact.won_in != FOREVER && pass->leans != frame->leans_before)
        pass->is_spoiled = true;
    prover_record(prover);
    return *finding;
}

static bool number_pass(Pass *pass) {
    Prover *prover = pass->prover;
    if (!block_fit(&prover->closed, (size_t)prover->pass_count + 2, prover->budget))
        return false;
    pass->number = ++prover->pass_count;
    ((bool *)prover->closed.bytes)[pass->number] = false;
    return true;
}

static Fact run_pass(Pass *pass, Move *best) {
    Prover *prover = pass->prover;
    prepare(pass);
    while (!prover_is_stopped(prover)) {
        if (!frame_is_done(prover_top(prover))) {
            if (prover->budget->nodes > prover->last_node)
                break;
            try_next_move(pass);
            continue;
        }
        const Finding finding = conclude(pass);
        if (prover->depth > 1) {
            prover->depth--;
            prover_absorb(prover, &prover_candidates(prover)[prover_top(prover)->next], finding);
            continue;
        }
        if (finding.leans && pass->is_spoiled)
            break;
        ((bool *)prover->closed.bytes)[pass->number] = finding.leans;
        *best = prover_top(prover)->best;
        return finding.fact;
    }
    return NO_FACT;
}

Fact search_alphabeta(Prover *prover, Attempt attempt, Move *best) {
    Pass pass = {.prover = prover};
    if (attempt.turns == FOREVER && !number_pass(&pass))
        return NO_FACT;
    const Fact fact = prover_begin(prover, attempt) ? run_pass(&pass, best) : NO_FACT;
    prover_end(prover);
    return fact;
}
