#include "runtime/formats/effects.h"

#include <stdlib.h>

#include "runtime/game/state.h"

/* Sets to work in, all empty at first. */
typedef struct {
    Word *kings, *blockers, *attackers, *origin, *reached;
} Sets;

static uint32_t count_pieces(const Program *program, const State *state, int side, Word *scratch) {
    uint32_t count = 0;
    for (int kind = 0; kind < (int)program->kind_count; kind++) {
        state_pieces(program, state, kind, side, scratch);
        count += set_count(scratch, program->board.words);
    }
    return count;
}

static bool reaches_king(Referee *referee, const State *state, int kind, int side, Point point, Sets sets) {
    const uint32_t words = referee->program->board.words;
    set_add(sets.origin, point);
    set_remove(sets.blockers, point);
    referee_reach(referee, state, kind, side, REACH_CAPTURING, sets.origin, sets.blockers, sets.reached);
    set_add(sets.blockers, point);
    set_remove(sets.origin, point);
    set_intersect(sets.reached, sets.reached, sets.kings, words);
    return set_any(sets.reached, words);
}

static bool gives_check(Referee *referee, const State *state, int side, int king, Sets sets) {
    const Program *program = referee->program;
    const uint32_t words = program->board.words;
    state_occupied(program, state, sets.blockers);
    state_pieces(program, state, king, !side, sets.kings);
    set_subtract(sets.blockers, sets.blockers, sets.kings, words);
    for (int kind = 0; kind < (int)program->kind_count; kind++) {
        state_pieces(program, state, kind, side, sets.attackers);
        SET_FOR_EACH (point, sets.attackers, words)
            if (program->kinds[kind].has_reach && reaches_king(referee, state, kind, side, point, sets))
                return true;
    }
    return false;
}

Effects effects_of_move(Referee *referee, const State *state, Move move, int king) {
    const Program *program = referee->program;
    const size_t words = program->board.words;
    const int side = state_mover(program, state);
    State *after = state_new(program, 1);
    Word *room = calloc(sizeof(Sets) / sizeof(Word *) * words, sizeof(Word));
    Effects effects = {0};
    if (after && room) {
        const Sets sets = {room, room + words, room + 2 * words, room + 3 * words, room + 4 * words};
        state_copy(program, after, state);
        referee_apply(referee, after, move);
        const Outcome outcome = referee_outcome(referee, after, DRAWS_SET_ASIDE);
        effects.wins = outcome.result == RESULT_WIN && outcome.winner == side;
        effects.checks = king != NO_INDEX && gives_check(referee, after, side, king, sets);
        effects.captures = count_pieces(program, after, !side, sets.reached) <
                           count_pieces(program, state, !side, sets.reached);
    }
    free(after);
    free(room);
    return effects;
}
