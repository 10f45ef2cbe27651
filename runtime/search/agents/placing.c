#include "runtime/search/agents/placing.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum { SAMPLE_MOVES = 20, LEAST_BRANCHING = 12, EXCEPTIONS = 2 /* such as a pass, a swap or a capture */ };

void placing_owners(const Program *program, const State *state, Word *sets) {
    const uint32_t words = program->board.words;
    Word *spare = sets + (size_t)SIDE_COUNT * words;
    for (int side = 0; side < SIDE_COUNT; side++) {
        Word *own = sets + (size_t)side * words;
        set_clear(own, words);
        for (uint32_t kind = 0; kind < program->kind_count; kind++) {
            if (program->kinds[kind].is_neutral)
                continue;
            state_pieces(program, state, (int)kind, side, spare);
            set_union(own, own, spare, words);
        }
    }
}

static Placing first_candidate(const Program *program) {
    for (uint32_t i = 0; i < program->rule_count; i++) {
        const Rule *rule = &program->rules[i];
        if (rule->parameter_count == 1 && rule->parameters[0].domain.type == DOMAIN_POINT)
            return (Placing){i, &rule->parameters[0]};
    }
    return (Placing){0};
}

/* Plays the move. Returns whether all it did to the pieces was to add one of the mover's on its point. */
static bool step_only_places(Walk *walk, const Placing *placing, Move move, Word *expected, Word *found) {
    const Program *program = walk->program;
    const uint32_t words = program->board.words;
    const Point point = placing_point(placing, move);
    placing_owners(program, walk->state, expected);
    if (point != NOWHERE)
        set_add(expected + (size_t)state_mover(program, walk->state) * words, point);
    walk_step(walk, move);
    placing_owners(program, walk->state, found);
    return point != NOWHERE && set_equal(expected, found, SIDE_COUNT * words);
}

Placing placing_find(Walk *walk) {
    const Placing placing = first_candidate(walk->program);
    const size_t room = (size_t)(SIDE_COUNT + 1) * walk->program->board.words;
    Word *sets = placing.point ? calloc(2 * room, sizeof *sets) : NULL;
    if (!sets)
        return (Placing){0};
    uint64_t played = 0;
    uint64_t placed = 0;
    uint64_t choices = 0;
    for (; played < SAMPLE_MOVES && !referee_has_fault(walk->referee); played++) {
        const Move move = referee_random_move(walk->referee, walk->state);
        if (move == NO_MOVE)
            break;
        choices += referee_count_moves(walk->referee, walk->state);
        placed += step_only_places(walk, &placing, move, sets, sets + room);
    }
    free(sets);
    const bool is_placing = placed > EXCEPTIONS && placed + EXCEPTIONS >= played;
    return is_placing && choices >= LEAST_BRANCHING * played ? placing : (Placing){0};
}
