/* Claims, and the places by which a strategy keeps its moves. */
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/search/certificate.h"

typedef struct {
    const State *state;
    uint64_t tag;
} Place;

/* A tag may merge two histories. The strategy then plays one move in both, and is checked in both. */
static Place place_of(const Line *line, Claim claim) {
    const Program *program = line_referee(line)->program;
    size_t index = line_length(line);
    Latches latches = 0;
    if (claim.goal && claim.goal->atom_count > 1)
        claim_standing(claim, line, &latches);
    uint64_t tag = latches;
    if (program->turn_order == TURNS_TOGETHER)
        while (index && state_is_mid_turn(program, line_state_before(line, index)))
            tag += state_mover(program, line_state_before(line, --index)) == claim.side;
    for (size_t i = 0; i < index && history_decides(program); i++)
        if (!state_is_mid_turn(program, line_state_before(line, i)))
            tag += state_hash(program, line_state_before(line, i));
    return (Place){line_state_before(line, index), tag};
}

Move strategy_move(const Strategy *strategy, const Line *line) {
    const Place place = place_of(line, strategy->claim);
    const uint32_t number = state_table_find(&strategy->moves, place.state, place.tag);
    return number == NO_ENTRY ? NO_MOVE : (Move)*state_table_value(&strategy->moves, number);
}

bool strategy_put(Strategy *strategy, const Line *line, Move move) {
    const Place place = place_of(line, strategy->claim);
    const uint32_t number = state_table_add(&strategy->moves, place.state, place.tag);
    if (number != NO_ENTRY)
        *state_table_value(&strategy->moves, number) = (uint64_t)move;
    return number != NO_ENTRY;
}

Move certificate_move(const Certificate *certificate, const Line *line) {
    const int mover = state_mover(line_referee(line)->program, line_state(line));
    for (size_t i = 0; i < certificate->count; i++)
        if (certificate->strategies[i].claim.side == mover)
            return strategy_move(&certificate->strategies[i], line);
    return NO_MOVE;
}

void certificate_free(Certificate *certificate) {
    for (size_t i = 0; i < certificate->count; i++)
        state_table_free(&certificate->strategies[i].moves);
    certificate->count = 0;
    text_free(&certificate->text);
}

Outcome claim_outcome(const Line *line) {
    Referee *referee = line_referee(line);
    const Program *program = referee->program;
    if (program->repetition != REPETITION_DECIDES)
        return referee_outcome(referee, line_state(line), DRAWS_SET_ASIDE);
    State *state = state_new(program, 1);
    if (!state) {
        referee_lack_memory(referee);
        return (Outcome){0};
    }
    state_copy(program, state, line_state(line));
    if (program->quiet_field != NO_INDEX)
        state_put_integer(state, &program->fields[program->quiet_field], 0, 0);
    const Outcome outcome = referee_outcome(referee, state, DRAWS_APPLIED);
    free(state);
    return outcome;
}

Outcome claim_standing(Claim claim, const Line *line, Latches *latches) {
    const Outcome outcome = claim_outcome(line);
    *latches = 0;
    if (!claim.goal)
        return outcome;
    const size_t length = line_length(line);
    int64_t tested = 0;
    for (size_t i = claim.goal->atom_count > 1 ? claim.root : length; i <= length && tested >= 0; i++)
        tested = goal_test(claim.goal, line_referee(line), line_state_before(line, i),
                           i == length ? outcome : (Outcome){0}, NO_ORDER, latches);
    if (tested == TESTED_ACHIEVED)
        return (Outcome){.result = RESULT_WIN, .winner = claim.side};
    return (Outcome){.result = tested == TESTED_FAILED ? RESULT_DRAW : RESULT_ONGOING};
}

bool claim_is_kept(Claim claim, Outcome outcome) {
    if (outcome.result == RESULT_DRAW)
        return claim.promise != PROMISE_WIN;
    if (outcome.winner == claim.side)
        return claim.promise != PROMISE_WIN || outcome.margin >= claim.margin;
    return claim.promise == PROMISE_LOSS && outcome.margin <= claim.margin;
}

void claim_describe(const Program *program, Claim claim, Text *text) {
    text_add(text, program->sides[claim.side]);
    if (claim.goal)
        text_format(text, claim.goal->is_reversed ? " defeats %s" : " obtains %s", claim.goal->text);
    else if (claim.promise == PROMISE_DRAW)
        text_add(text, " does not lose");
    else if (claim.promise == PROMISE_LOSS)
        text_format(text, " loses by at most %" PRId64, claim.margin);
    else if (claim.margin)
        text_format(text, " wins by at least %" PRId64, claim.margin);
    else
        text_add(text, " wins");
}
