/* What the depth-first searches share: a stack of positions, and the facts proved about them.
 *
 * Each answers one kind of question: can the attacker force its goal within so many turns? Endless play
 * is no win, so the answer depends on the state alone. Where a rule on repetition can forbid a move or
 * decide the game it depends on the earlier states too, and they are then part of a position's key. */
#ifndef ABG_SEARCH_EXACT_PROVER_H
#define ABG_SEARCH_EXACT_PROVER_H

#include "runtime/game/history.h"
#include "runtime/search/endgame.h"
#include "runtime/search/exact/ordering.h"
#include "runtime/search/solve.h"

/* What a search has found of a position, or of a move. */
typedef struct {
    Fact fact;
    bool leans; /* it is safe only if a state that came again is: this is not yet a fact */
} Finding;

/* A position on the stack. Of its candidates, those before `next` have failed the side to move. */
typedef struct {
    WideHash key;
    WideHash trail; /* the part of the key that stands for the earlier states */
    size_t history_length;
    size_t first, next, end; /* among the prover's candidates */
    uint32_t turns;          /* within which the goal is to be reached, or FOREVER */
    int mover;
    Orientation orientation;
    bool is_mid_turn, is_decided;
    Finding finding; /* so far; final once it is decided or has no candidates left */
    Move best;       /* the move that decided it, or else the one that held out longest */
    Move playing;    /* the last move made from it */
    uint64_t nodes_before, leans_before;
    ProofNumbers limits; /* proof numbers: it is left when one of its numbers reaches these */
} Frame;

typedef struct Keeper Keeper;

typedef struct {
    Line *line;
    Referee *referee;
    const Program *program;
    Budget *budget;
    MoveAdvice advice;
    Endgame *endgame; /* to probe, once it holds tables; or NULL */
    Keeper *keeper;   /* of its checkpoint; or NULL */
    Keys keys;
    Transpositions table;
    Ordering ordering;

    bool has_cycles;  /* a state has come again on a line */
    bool has_margins; /* a game has ended with a score */
    Block closed;     /* a byte for each unbounded pass: whether all that it took to be safe is so */
    uint32_t pass_count;

    /* The question in hand. */
    WinGoal goal;
    uint64_t last_node; /* the search gives up when the budget has counted so many */
    size_t depth;       /* the frames in use; there is one more state, for the move being tried */
    Block frames, states, candidates, priorities;
    MoveList legal;
    WideHash trail; /* for the move last made */
} Prover;

/* Can the goal be forced from the line's position, which is not finished, within `turns`? */
typedef struct {
    WinGoal goal;
    uint32_t turns;     /* 1 or more, or FOREVER */
    uint64_t allowance; /* the nodes to spend on it */
} Attempt;

/* A search returns the fact that answers the attempt, and sets `*best`. It returns NO_FACT if the
 * allowance or the budget runs out or there is a fault; trying again then goes on from the table. */
typedef Fact Search(Prover *prover, Attempt attempt, Move *best);
Search search_alphabeta, search_proof_numbers;

/* Clears a record of what held only for the line that proof-number search was on. */
void proof_numbers_forget_line(Transposition *record);

/* Prepares a zeroed prover. Returns false if the memory runs out; it is to be released either way. */
bool prover_open(Prover *prover, Line *line, MoveAdvice advice, Budget *budget);

/* Releases its memory. */
void prover_free(Prover *prover);

/* Returns how the line's position stands. A rule on repetition applies unless it only draws. */
Outcome prover_outcome(Prover *prover);

/* Returns what the table knows of the line's position. */
Fact prover_known(Prover *prover, WinGoal goal);

/* After a search that was stopped by a fault or by the budget, makes that an error. Returns false. */
bool prover_error(Prover *prover, Error *error);

/* The rest is for the searches. Frames and candidates may move when a frame is pushed. */

/* Returns the frame of the position under search. */
static inline Frame *prover_top(const Prover *prover) {
    return (Frame *)prover->frames.bytes + prover->depth - 1;
}

/* Returns the candidates of all the frames, each frame's after those of the one below. */
static inline Candidate *prover_candidates(const Prover *prover) {
    return prover->candidates.bytes;
}

/* Returns whether the budget or a fault has stopped the work. */
static inline bool prover_is_stopped(const Prover *prover) {
    return prover->budget->stop != STOP_NONE || referee_has_fault(prover->referee);
}

/* Returns whether a fact answers the question for so many turns. */
static inline bool fact_is_won(Fact fact, uint32_t turns) {
    return fact.won_in != FOREVER && fact.won_in <= turns;
}
static inline bool fact_answers(Fact fact, uint32_t turns) {
    return fact_is_won(fact, turns) || fact.safe_for >= turns;
}

/* Returns the turns that are left after one of the frame's moves. */
static inline uint32_t frame_turns_after(const Frame *frame, const Candidate *candidate) {
    return frame->turns == FOREVER ? FOREVER : frame->turns - candidate->cost;
}

/* Returns whether the frame's finding is final. */
static inline bool frame_is_done(const Frame *frame) {
    return frame->is_decided || frame->next == frame->end;
}

/* Makes the line's position the only frame, with its moves listed. Returns false if it was stopped. */
bool prover_begin(Prover *prover, Attempt attempt);

/* Ends the search, and leaves the line's history as it was. */
void prover_end(Prover *prover);

/* Returns the top frame's open candidate with this tag, or NULL. */
Candidate *prover_find(const Prover *prover, uint32_t tag);

/* Puts first the move that last ended a game in the mover's favour, if the top frame has it. */
void prover_put_finisher_first(Prover *prover);

/* Makes a move of the top frame, and sets its cost. If the game or the turns then end, it returns true
 * with the fact; otherwise it sets the key. */
bool prover_make(Prover *prover, Candidate *candidate, Fact *fact);

/* Notes the move just made; and then orders the top frame's open moves, all of them noted. */
void prover_note(Prover *prover, Candidate *candidate);
void prover_rank(Prover *prover);

/* Lets the waits overlap for the records of those moves, unless they look lost. */
void prover_prefetch(const Prover *prover);

/* Returns the number of moves after the one just made. */
uint64_t prover_count_moves(Prover *prover);

/* Returns what a record, which may be NULL, proves. */
static inline Fact prover_fact(const Prover *prover, const Transposition *record) {
    if (!record)
        return NO_FACT;
    const bool *closed = prover->closed.bytes;
    return closed[record->pass] && record->fact.won_in == FOREVER ? (Fact){FOREVER, FOREVER} : record->fact;
}

/* Pushes the position after the move just made, with its moves listed. Returns false if it was stopped. */
bool prover_push(Prover *prover, const Candidate *candidate);

/* Takes in the finding for the position after one of the top frame's open candidates, which it puts
 * among the failed ones unless it decides the frame. */
void prover_absorb(Prover *prover, Candidate *candidate, Finding finding);

/* Learns from a top frame that is done, and keeps its finding unless that leans. */
void prover_record(Prover *prover);

/* Returns the tag of the move that last decided the top frame's state, or 0. */
uint32_t prover_hint(const Prover *prover);

#endif
