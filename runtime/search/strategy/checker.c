#include "runtime/search/strategy/checker.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum { FIRST_DEPTH = 64 };

/* A position on the line. Its moves still to be tried are those in the list from `first_move` on. */
typedef struct {
    size_t first_move;
    uint32_t entry; /* among the states seen, or NO_ENTRY */
    uint64_t turns, heirloom;
} Frame;

typedef struct {
    Claim claim;
    Player *player;
    void *context;
    Budget *budget;
    Finding *finding;
    Visit visit;
    StateTable seen;
    MoveList moves;
    Frame *frames;
    size_t depth, capacity, frame_cost;
} Checker;

bool follow_strategy(void *context, Visit *visit, Move *move, Error *error) {
    (void)error;
    *move = strategy_move(context, visit->line);
    return true;
}

static bool push(Checker *checker, Frame frame) {
    if (checker->depth == checker->capacity) {
        const size_t more = checker->capacity ? checker->capacity : FIRST_DEPTH;
        if (!budget_reserve(checker->budget, more * checker->frame_cost))
            return false;
        checker->capacity += more;
        Frame *frames = realloc(checker->frames, checker->capacity * sizeof *frames);
        if (!frames) {
            budget_halt(checker->budget, STOP_MEMORY);
            return false;
        }
        checker->frames = frames;
    }
    checker->frames[checker->depth++] = frame;
    return true;
}

/* Leaves only the strategy's move of those that the frame has. */
static bool keep_own_move(Checker *checker, Frame *frame, Error *error) {
    MoveList *moves = &checker->moves;
    Move move = NO_MOVE;
    checker->visit.heirloom = frame->heirloom;
    if (!checker->player(checker->context, &checker->visit, &move, error))
        return false;
    frame->heirloom = checker->visit.heirloom;
    checker->visit.unchanged = line_length(checker->visit.line) + 1;
    bool is_legal = false;
    for (size_t i = frame->first_move; i < moves->count; i++)
        is_legal |= moves->moves[i] == move;
    if (is_legal) {
        moves->moves[frame->first_move] = move;
        moves->count = frame->first_move + 1;
    } else {
        checker->finding->flaw = move == NO_MOVE ? FLAW_NO_MOVE : FLAW_ILLEGAL_MOVE;
    }
    return true;
}

/* Steps add nothing to the history, so where they go round they can do so for ever. */
static bool repeats_within_turn(const Checker *checker) {
    const Line *line = checker->visit.line;
    const Program *program = line_referee(line)->program;
    if (!state_is_mid_turn(program, line_state(line)))
        return false;
    for (size_t steps = 1; steps < checker->depth; steps++) {
        const State *earlier = line_state_before(line, line_length(line) - steps);
        if (!state_is_mid_turn(program, earlier))
            return false;
        if (state_equal(program, earlier, line_state(line)))
            return true;
    }
    return false;
}

/* Opens a frame for the line's position. It has no moves if nothing is left to check there. */
static bool enter(Checker *checker, Error *error) {
    Line *line = checker->visit.line;
    Referee *referee = line_referee(line);
    const Program *program = referee->program;
    const uint64_t heirloom = checker->depth ? checker->frames[checker->depth - 1].heirloom : 0;
    if (!budget_spend(checker->budget, 1) ||
        !push(checker, (Frame){checker->moves.count, NO_ENTRY, 0, heirloom}))
        return budget_error(checker->budget, error);
    Frame *frame = &checker->frames[checker->depth - 1];
    Latches latches;
    const Outcome outcome = claim_standing(checker->claim, line, &latches);
    if (referee_has_fault(referee))
        return line_take_fault(line, error);
    if (outcome.result != RESULT_ONGOING) {
        checker->finding->flaw = claim_is_kept(checker->claim, outcome) ? FLAW_NONE : FLAW_OUTCOME;
        return true;
    }
    if (history_decides(program) && repeats_within_turn(checker)) {
        checker->finding->flaw = checker->claim.promise == PROMISE_WIN ? FLAW_ENDLESS : FLAW_NONE;
        return true;
    }

    /* A state stands for all that follows it, unless the history or the start of its turn counts too. */
    if (!history_decides(program) &&
        !(program->turn_order == TURNS_TOGETHER && state_is_mid_turn(program, line_state(line)))) {
        const uint32_t known = checker->seen.count;
        const uint32_t entry = state_table_add(&checker->seen, line_state(line), latches);
        if (entry == NO_ENTRY)
            return budget_error(checker->budget, error);
        if (entry < known) {
            const uint64_t value = *state_table_value(&checker->seen, entry);
            checker->finding->flaw =
                !value && checker->claim.promise == PROMISE_WIN ? FLAW_ENDLESS : FLAW_NONE;
            frame->turns = value ? value - 1 : 0;
            return true;
        }
        frame->entry = entry;
    }
    checker->finding->positions++;
    const size_t count = referee_moves(referee, line_state(line), &checker->moves);
    if (referee_has_fault(referee))
        return line_take_fault(line, error);
    if (!count)
        checker->finding->flaw = FLAW_NO_MOVE;
    return state_mover(program, line_state(line)) != checker->claim.side ||
           keep_own_move(checker, frame, error);
}

static void leave(Checker *checker) {
    Line *line = checker->visit.line;
    const Frame frame = checker->frames[--checker->depth];
    if (frame.entry != NO_ENTRY)
        *state_table_value(&checker->seen, frame.entry) = frame.turns + 1;
    if (!checker->depth) {
        checker->finding->turns = frame.turns;
        return;
    }
    const uint64_t turns = frame.turns + !state_is_mid_turn(line_referee(line)->program, line_state(line));
    Frame *before = &checker->frames[checker->depth - 1];
    before->turns = turns > before->turns ? turns : before->turns;
    line_undo(line);
    if (line_length(line) < checker->visit.unchanged)
        checker->visit.unchanged = line_length(line);
}

bool check_claim(Line *line, Claim claim, Player *player, void *context, Budget *budget, Finding *finding,
                 Error *error) {
    const Program *program = line_referee(line)->program;
    const size_t root = line_length(line);
    *finding = (Finding){0};
    Checker checker = {.claim = claim,
                       .player = player,
                       .context = context,
                       .budget = budget,
                       .finding = finding,
                       .visit = {.line = line, .unchanged = root, .seen = &checker.seen},
                       .seen = {.program = program, .budget = budget},
                       .frame_cost = sizeof(Frame) + 2 * (size_t)program->state_size};
    bool is_going = enter(&checker, error);
    while (is_going && checker.depth && finding->flaw == FLAW_NONE) {
        if (checker.moves.count == checker.frames[checker.depth - 1].first_move)
            leave(&checker);
        else
            is_going =
                line_play(line, checker.moves.moves[--checker.moves.count], error) && enter(&checker, error);
    }
    while (!is_going && line_length(line) > root)
        line_undo(line);
    budget_release(budget, checker.capacity * checker.frame_cost);
    state_table_free(&checker.seen);
    move_list_free(&checker.moves);
    free(checker.frames);
    return is_going;
}
