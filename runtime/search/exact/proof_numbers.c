/* Depth-first proof-number search: the work goes where the fewest positions are left to prove.
 *
 * A state that comes again on the line counts as safe. No win rests on that, but safety may, and such a
 * finding only steers the search. If the answer itself leans on one, alpha-beta settles it. */
#include "runtime/search/exact/prover.h"

/* Numbers stop at GREATEST, and only a settled position has more. */
enum { GREATEST = 1 << 30, SETTLED = GREATEST + 1 };

/* A move that touches no pattern takes so many times its replies to prove, and one of this weight half that.
 */
enum { IDLE_FACTOR = 4, HALVING_WEIGHT = 100 };

/* Numbers belong to one bound on the turns, so they have their own records. */
static WideHash numbers_key(WideHash key, uint32_t turns) {
    const uint64_t salt = random_from_seed(turns);
    return (WideHash){key.low ^ salt, key.high ^ salt >> 32};
}

/* In the table the numbers are the attacker's, and a disproof of 0 is safety that leans. */
static ProofNumbers for_attacker(const Prover *prover, int side, ProofNumbers numbers) {
    return side == prover->goal.attacker ? numbers : (ProofNumbers){numbers.disproof, numbers.proof};
}

static void keep_numbers(Prover *prover, ProofNumbers numbers) {
    const Frame *frame = prover_top(prover);
    const uint64_t work = prover->budget->nodes - frame->nodes_before;
    transpositions_claim(&prover->table, numbers_key(frame->key, frame->turns), work)->numbers = numbers;
}

/* No fact looks like this, since no win takes so many turns. */
void proof_numbers_forget_line(Transposition *record) {
    if (record->numbers.proof == SETTLED && !record->numbers.disproof)
        record->numbers = (ProofNumbers){1, 1};
}

/* Absorbs a move that has been made if the table settles it, and otherwise reads its numbers there. */
static bool recall(Prover *prover, Candidate *candidate) {
    const Frame *frame = prover_top(prover);
    const uint32_t turns = frame_turns_after(frame, candidate);
    const Fact fact = prover_fact(prover, transpositions_find(&prover->table, candidate->key));
    if (fact_answers(fact, turns)) {
        prover_absorb(prover, candidate, (Finding){.fact = fact});
        return true;
    }
    const Transposition *record = transpositions_find(&prover->table, numbers_key(candidate->key, turns));
    if (record && !record->numbers.disproof) {
        prover->has_cycles = true;
        prover_absorb(prover, candidate, (Finding){{FOREVER, FOREVER}, .leans = true});
        return true;
    }
    if (record)
        candidate->numbers = for_attacker(prover, frame->mover, record->numbers);
    return false;
}

/* A move that looks lost is put off until no other is left, and meanwhile counts for nothing. */
static const ProofNumbers put_off = {GREATEST, 0};

/* A move takes as much proving as it leaves replies. */
static ProofNumbers numbers_by_replies(const Candidate *candidate, uint64_t count) {
    const uint32_t replies = count < 1 ? 1 : count < UINT16_MAX ? (uint32_t)count : UINT16_MAX;
    return candidate->cost ? (ProofNumbers){replies, 1} : (ProofNumbers){1, replies};
}

/* Where there are patterns, a move that advances them takes less, and a threat must be stopped. */
static void number_by_patterns(Prover *prover, const Frame *frame) {
    Candidate *candidates = prover_candidates(prover);
    prover_rank(prover);
    for (size_t i = frame->next; i < frame->end; i++) {
        const int32_t weight = candidates[i].weight;
        const uint64_t replies =
            (frame->end - frame->first) * IDLE_FACTOR * HALVING_WEIGHT / (uint64_t)(HALVING_WEIGHT + weight);
        candidates[i].numbers =
            candidates[i].looks_lost ? put_off : numbers_by_replies(&candidates[i], replies);
    }
}

static void note(Prover *prover, Candidate *candidate) {
    if (prover->ordering.patterns)
        prover_note(prover, candidate);
    else
        candidate->numbers = numbers_by_replies(candidate, prover_count_moves(prover));
}

static void expand(Prover *prover, ProofNumbers limits) {
    Frame *frame = prover_top(prover);
    Candidate *candidates = prover_candidates(prover);
    frame->limits = limits;
    prover_put_finisher_first(prover);
    for (size_t i = frame->first; i < frame->end && !frame->is_decided && !prover_is_stopped(prover); i++) {
        Fact fact;
        if (prover_make(prover, &candidates[i], &fact))
            prover_absorb(prover, &candidates[i], (Finding){.fact = fact});
        else if (!referee_has_fault(prover->referee))
            note(prover, &candidates[i]);
    }
    if (prover_is_stopped(prover))
        return;
    if (prover->ordering.patterns && !frame_is_done(frame))
        number_by_patterns(prover, frame);
    if (prover_is_stopped(prover) || frame_is_done(frame))
        return;
    prover_prefetch(prover);
    for (size_t i = frame->next; i < frame->end && !frame->is_decided; i++)
        recall(prover, &candidates[i]);
    if (!frame_is_done(frame))
        keep_numbers(prover, (ProofNumbers){SETTLED, 0}); /* while it is on the line */
}

/* The numbers of a frame that is not done, its easiest move to prove, and the next easiest's number. */
typedef struct {
    ProofNumbers numbers;
    Candidate *easiest;
    uint32_t runner_up;
} Choice;

static uint32_t capped(uint64_t number, uint32_t most) {
    return number < most ? (uint32_t)number : most;
}

static Choice choose(const Prover *prover, const Frame *frame) {
    Candidate *candidates = prover_candidates(prover);
    Choice choice = {.easiest = &candidates[frame->next], .runner_up = SETTLED};
    uint64_t total = choice.easiest->numbers.disproof;
    for (size_t i = frame->next + 1; i < frame->end; i++) {
        Candidate *candidate = &candidates[i];
        const uint32_t least = choice.easiest->numbers.proof;
        const uint32_t proof = candidate->numbers.proof;
        const bool is_easier =
            proof < least || (proof == least && candidate->priority > choice.easiest->priority);
        choice.runner_up = capped(is_easier ? least : proof, choice.runner_up);
        choice.easiest = is_easier ? candidate : choice.easiest;
        total += candidate->numbers.disproof;
    }
    if (!total) {
        choice.easiest->numbers = (ProofNumbers){1, 1};
        total = 1;
    }
    choice.numbers = (ProofNumbers){choice.easiest->numbers.proof, capped(total, GREATEST)};
    return choice;
}

/* The move is followed well past the next easiest, so that two do not keep taking turns. */
static void follow(Prover *prover, Choice choice) {
    const Frame *frame = prover_top(prover);
    Candidate *candidate = &prover_candidates(prover)[frame->next];
    candidates_swap(candidate, choice.easiest);
    const uint64_t slack = frame->limits.disproof - choice.numbers.disproof;
    const ProofNumbers limits = {
        capped((uint64_t)choice.runner_up + choice.runner_up / 2 + 1, frame->limits.proof),
        frame->limits.disproof == SETTLED ? SETTLED : capped(slack + candidate->numbers.disproof, SETTLED)};
    Fact fact;
    prover_make(prover, candidate, &fact);
    if (prover_is_stopped(prover) || recall(prover, candidate))
        return;
    const int mover = frame->mover;
    if (prover_push(prover, candidate))
        expand(prover,
               prover_top(prover)->mover == mover ? limits : (ProofNumbers){limits.disproof, limits.proof});
}

/* Leaves a frame that is not done. */
static void suspend(Prover *prover, ProofNumbers numbers) {
    numbers = for_attacker(prover, prover_top(prover)->mover, numbers);
    keep_numbers(prover, numbers);
    if (--prover->depth) {
        const Frame *frame = prover_top(prover);
        prover_candidates(prover)[frame->next].numbers = for_attacker(prover, frame->mover, numbers);
    }
}

/* Leaves a frame that is done. Its mark goes, in case the table should forget the fact before it. */
static Finding conclude(Prover *prover) {
    const Frame *frame = prover_top(prover);
    const Finding finding = frame->finding;
    Transposition *mark = transpositions_find(&prover->table, numbers_key(frame->key, frame->turns));
    if (finding.leans)
        keep_numbers(prover, (ProofNumbers){SETTLED, 0});
    else if (mark)
        mark->numbers = (ProofNumbers){1, 1};
    prover_record(prover);
    if (--prover->depth)
        prover_absorb(prover, &prover_candidates(prover)[prover_top(prover)->next], finding);
    return finding;
}

static Finding run(Prover *prover, Move *best) {
    expand(prover, (ProofNumbers){SETTLED, SETTLED});
    while (prover->depth && !prover_is_stopped(prover)) {
        const Frame *frame = prover_top(prover);
        if (frame_is_done(frame)) {
            const Finding finding = conclude(prover);
            if (prover->depth)
                continue;
            *best = frame->best;
            return finding;
        }
        const Choice choice = choose(prover, frame);
        if (choice.numbers.proof >= frame->limits.proof ||
            choice.numbers.disproof >= frame->limits.disproof || prover->budget->nodes > prover->last_node)
            suspend(prover, choice.numbers);
        else
            follow(prover, choice);
    }
    return (Finding){.fact = NO_FACT};
}

Fact search_proof_numbers(Prover *prover, Attempt attempt, Move *best) {
    const Finding finding = prover_begin(prover, attempt) ? run(prover, best) : (Finding){.fact = NO_FACT};
    prover_end(prover);
    return finding.leans ? search_alphabeta(prover, attempt, best) : finding.fact;
}
