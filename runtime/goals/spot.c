/* The walk: real moves and null moves from the line's position, with the history that the rules may see. */
#include "runtime/game/history.h"
#include "runtime/game/state.h"
#include "runtime/goals/graph.h"

State *spot_state(const Lambda *lambda, Spot spot) {
    return state_at(lambda->program, lambda->states, spot.depth);
}

bool spot_is_attack(const Lambda *lambda, Spot spot) {
    return state_mover(lambda->program, spot_state(lambda, spot)) == lambda->goal.attacker;
}

static void recall(const Lambda *lambda, Spot spot) {
    if (lambda->looks_back)
        history_cut(lambda->referee->machine.history, spot.history_length);
}

/* The draws that see history are set aside, as `solve` has it; a repetition rule that decides is not. */
static Outcome outcome_of(const Lambda *lambda, State *state) {
    const Program *program = lambda->program;
    if (program->repetition != REPETITION_DECIDES)
        return referee_outcome(lambda->referee, state, DRAWS_SET_ASIDE);
    if (program->quiet_field != NO_INDEX)
        state_put_integer(state, &program->fields[program->quiet_field], 0, 0);
    return referee_outcome(lambda->referee, state, DRAWS_APPLIED);
}

void spot_take_root(Lambda *lambda) {
    const Program *program = lambda->program;
    const size_t length = line_length(lambda->line);
    Spot root = {.history_length = lambda->looks_back ? history_length(lambda->referee->machine.history) : 0};
    State *state = spot_state(lambda, root);
    for (size_t i = lambda->looks_back ? 0 : lambda->first_length; i <= length; i++) {
        state_copy(program, state, line_state_before(lambda->line, i));
        if (lambda->looks_back && !state_is_mid_turn(program, state))
            root.past += state_hash(program, state);
        if (i >= lambda->first_length && root.tested >= 0)
            root.tested =
                goal_test(&lambda->goal, lambda->referee, state,
                          i == length ? outcome_of(lambda, state) : (Outcome){0}, NO_ORDER, &root.latches);
    }
    lambda->root = root;
    lambda->width = (float)referee_count_moves(lambda->referee, state);
    lambda->fault_depth = 0;
}

bool spot_leave_root(Lambda *lambda, Error *error) {
    recall(lambda, lambda->root);
    if (!referee_has_fault(lambda->referee))
        return true;
    size_t count = 0;
    for (uint32_t depth = 1; depth <= lambda->fault_depth; depth++)
        if (lambda->path[depth] >= 0)
            lambda->path[count++] = lambda->path[depth];
    return line_take_fault_after(lambda->line, lambda->path, count, error);
}

/* The rules need not cope with a state that play never reaches. Returns whether they went wrong in one. */
static bool forgive(Lambda *lambda, Spot spot) {
    if (!referee_has_fault(lambda->referee)) {
        lambda->fault_depth = spot.depth;
        return false;
    }
    if (spot.is_imagined && lambda->fault_depth + 1 >= spot.depth)
        referee_forgive(lambda->referee);
    return true;
}

static size_t list_legal_moves(Lambda *lambda, const State *state, const Word *points) {
    MoveList *list = &lambda->moves;
    if (!points)
        return referee_moves(lambda->referee, state, list);
    const size_t first = list->count;
    const size_t end = first + referee_moves_at(lambda->referee, state, points, list);
    list->count = first;
    for (size_t i = first; i < end; i++)
        if (move_is_at(lambda, list->moves[i], points))
            list->moves[list->count++] = list->moves[i];
    return list->count - first;
}

static size_t list_moves(Lambda *lambda, const State *state, const Word *points, bool is_unbound) {
    if (!is_unbound || !lambda->looks_back)
        return list_legal_moves(lambda, state, points);
    Machine *machine = &lambda->referee->machine;
    History *history = machine->history;
    history_attach(NULL, machine);
    const size_t count = list_legal_moves(lambda, state, points);
    history_attach(history, machine);
    return count;
}

size_t spot_moves(Lambda *lambda, Spot spot, const Word *points) {
    if (referee_has_fault(lambda->referee))
        return 0;
    recall(lambda, spot);
    lambda->fault_depth = spot.depth;
    const size_t count = list_moves(lambda, spot_state(lambda, spot), points, spot.is_unbound);
    if (!forgive(lambda, spot))
        return count;
    lambda->moves.count -= count;
    return 0;
}

bool spot_allows(Lambda *lambda, Spot spot, Move move) {
    Point points[2];
    const bool has_point = move_points(lambda->program, move, points) > 0;
    set_clear(lambda->focus, lambda->words);
    if (has_point)
        set_add(lambda->focus, points[0]);
    bool is_legal = false;
    for (size_t count = spot_moves(lambda, spot, has_point ? lambda->focus : NULL); count; count--)
        is_legal |= lambda->moves.moves[--lambda->moves.count] == move;
    return is_legal;
}

/* If it returns true, the spare state is the one without the ban. */
bool spot_has_ban(Lambda *lambda, Spot spot, const Word *points) {
    const Program *program = lambda->program;
    const State *state = spot_state(lambda, spot);
    if (state_is_mid_turn(program, state) || referee_has_fault(lambda->referee))
        return false;
    recall(lambda, spot);
    lambda->fault_depth = spot.depth;
    state_copy(program, lambda->spare, state);
    bool has_passed = true;
    for (int side = 0; side < SIDE_COUNT && has_passed; side++)
        has_passed = referee_pass(lambda->referee, lambda->spare);
    if (!has_passed)
        state_copy(program, lambda->spare, state);
    bool is_lifted = false;
    if (program->repetition == REPETITION_FORBIDDEN || !state_equal(program, state, lambda->spare)) {
        const size_t first = lambda->moves.count;
        const size_t bound = list_moves(lambda, state, points, spot.is_unbound);
        is_lifted = list_moves(lambda, lambda->spare, points, true) > bound;
        lambda->moves.count = first;
    }
    spot.is_imagined = true;
    return !forgive(lambda, spot) && is_lifted;
}

bool spot_has_retake(Lambda *lambda, Spot spot, Latches latches) {
    if (spot_is_attack(lambda, spot) || !spot_has_ban(lambda, spot, NULL))
        return false;
    State *retaken = state_at(lambda->program, lambda->spare, 1);
    const size_t first = lambda->moves.count;
    const size_t end = first + list_moves(lambda, lambda->spare, NULL, true);
    bool is_undone = false;
    for (size_t i = first; i < end && !is_undone; i++) {
        if (spot_allows(lambda, spot, lambda->moves.moves[i]))
            continue;
        state_copy(lambda->program, retaken, lambda->spare);
        const Outcome outcome = referee_play(lambda->referee, retaken, lambda->moves.moves[i]);
        is_undone = goal_test(&lambda->goal, lambda->referee, retaken, outcome, NO_ORDER,
                              &(Latches){latches}) != TESTED_ACHIEVED;
    }
    lambda->moves.count = first;
    spot.is_imagined = true;
    return !forgive(lambda, spot) && is_undone;
}

static Outcome play(Lambda *lambda, Spot *spot, Move move) {
    const Program *program = lambda->program;
    State *state = spot_state(lambda, *spot);
    const Outcome outcome = referee_play(lambda->referee, state, move);
    if (!lambda->looks_back || state_is_mid_turn(program, state))
        return outcome;
    if (history_push(lambda->referee->machine.history, state))
        spot->history_length++;
    else
        referee_lack_memory(lambda->referee);
    spot->past += state_hash(program, state);
    return program->repetition == REPETITION_DECIDES ? outcome_of(lambda, state) : outcome;
}

Spot spot_after(Lambda *lambda, Spot spot, Move move, Aim aim, bool counts) {
    Referee *referee = lambda->referee;
    Spot next = spot;
    next.depth++;
    next.tested = TESTED_FAILED;
    next.is_unbound = false;
    if (referee_has_fault(referee) || (move == NO_MOVE && spot.tested == TESTED_FAILED))
        return next;
    State *state = spot_state(lambda, next);
    state_copy(lambda->program, state, spot_state(lambda, spot));
    recall(lambda, spot);
    budget_spend(lambda->budget, 1);
    lambda->path[next.depth] = move;
    lambda->fault_depth = spot.depth;

    Outcome outcome = {0};
    if (move == EDGE_NULL) {
        next.is_imagined = true;
        if (!referee_pass(referee, state)) {
            next.tested = forgive(lambda, next) ? TESTED_FAILED : TESTED_ACHIEVED;
            return next;
        }
        outcome = referee_outcome(referee, state, DRAWS_SET_ASIDE);
    } else if (move != NO_MOVE) {
        outcome = play(lambda, &next, move);
    }
    const int64_t tested = goal_test(&lambda->goal, referee, state, outcome,
                                     counts && aim.order != FULL_WIDTH ? aim.order : NO_ORDER, &next.latches);
    if (forgive(lambda, next))
        return next;
    next.tested = move == NO_MOVE && spot.tested < 0 ? spot.tested : tested;
    if (tested >= 0 && aim.mode >= MODE_ATTACKER_RETAKES &&
        aim.mode & (spot_is_attack(lambda, next) ? MODE_ATTACKER_RETAKES : MODE_DEFENDER_RETAKES) &&
        spot_has_ban(lambda, next, NULL)) {
        state_copy(lambda->program, state, lambda->spare);
        next.is_imagined = next.is_unbound = true;
    }
    return next;
}

bool move_is_at(const Lambda *lambda, Move move, const Word *points) {
    Point own[2];
    const uint32_t count = move_points(lambda->program, move, own);
    if (!count)
        return lambda->program->rules[move_rule(move)].parameter_count > 0;
    return set_has(points, own[0], lambda->words) || set_has(points, own[count - 1], lambda->words);
}
