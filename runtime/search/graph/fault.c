/* The way from the position to a state in which the rules go wrong. */
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/search/graph/shards.h"

static GlobalNumber parent_of(const Graph *graph, GlobalNumber number) {
    const Whereabouts place = graph_whereabouts(graph, number);
    return ((const GlobalNumber *)graph->shards[place.address].parents.bytes)[place.local];
}

/* Returns a move to the state of this number, and plays it; or with NO_GLOBAL_NUMBER, one that meets a fault.
 * `state` has room for a second. */
static Move play_towards(Graph *graph, State *state, GlobalNumber number) {
    Referee *referee = line_referee(graph->line);
    State *next = state_at(referee->program, state, 1);
    MoveList moves = {0};
    Move found = NO_MOVE;
    if (!referee_moves(referee, state, &moves))
        referee_outcome(referee, state, DRAWS_SET_ASIDE);
    for (size_t i = 0; i < moves.count && found == NO_MOVE && !referee_has_fault(referee); i++) {
        state_copy(referee->program, next, state);
        referee_apply(referee, next, moves.moves[i]);
        if (referee_has_fault(referee) ||
            (number != NO_GLOBAL_NUMBER && graph_number_of(graph, next) == number))
            found = moves.moves[i];
    }
    if (found != NO_MOVE)
        state_copy(referee->program, state, next);
    move_list_free(&moves);
    return found;
}

/* The fault is met again on the line's own referee. */
void graph_report_fault(Graph *graph, Error *error) {
    Referee *referee = line_referee(graph->line);
    size_t length = 0;
    for (GlobalNumber each = graph->faulty; (each = parent_of(graph, each)) != NO_GLOBAL_NUMBER;)
        length++;
    Move *path = calloc(length + 1, sizeof *path);
    GlobalNumber *numbers = calloc(length + 1, sizeof *numbers);
    State *state = state_new(referee->program, 2);
    if (path && numbers && state) {
        numbers[length] = NO_GLOBAL_NUMBER;
        GlobalNumber each = graph->faulty;
        for (size_t i = length; i--; each = parent_of(graph, each))
            numbers[i] = each;
        state_copy(referee->program, state, line_state(graph->line));
        size_t played = 0;
        while (played <= length && !referee_has_fault(referee) &&
               (path[played] = play_towards(graph, state, numbers[played])) != NO_MOVE)
            played++;
        if (referee_has_fault(referee))
            line_take_fault_after(graph->line, path, played, error);
    }
    free(path);
    free(numbers);
    free(state);
}
