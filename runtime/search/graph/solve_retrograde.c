#include "runtime/search/solve.h"

#include <stdlib.h>

#include "runtime/base/threads.h"
#include "runtime/game/state.h"
#include "runtime/search/graph/graph.h"
#include "runtime/search/solution.h"

/* The nearest states are solved first, then so many times more that little work is done twice. */
enum { FIRST_HORIZON = 1 << 14, HORIZON_GROWTH = 32 };

static RatedMove rate_state(const Graph *graph, StateNumber number, int side) {
    if (number == NO_STATE)
        return (RatedMove){.move = NO_MOVE, .value = VALUE_UNKNOWN};
    const Vertex vertex = *graph_vertex(graph, number);
    if (vertex_is_won(vertex))
        return (RatedMove){.move = NO_MOVE,
                           .value = vertex.verdict == VERDICT_WIN + side ? VALUE_WIN : VALUE_LOSS,
                           .turns = vertex_turns_before(vertex),
                           .is_shortest = graph_is_complete(graph)};
    const bool is_drawn = vertex.verdict == VERDICT_DRAW || graph_is_complete(graph);
    return (RatedMove){.move = NO_MOVE, .value = is_drawn ? VALUE_DRAW : VALUE_UNKNOWN};
}

/* Returns the legal moves of the line's position, best first, for the caller to free; or NULL. */
static RatedMove *rate_moves(Graph *graph, size_t *count) {
    Referee *referee = line_referee(graph->line);
    const State *state = line_state(graph->line);
    MoveList legal = {0};
    *count = referee_moves(referee, state, &legal);
    RatedMove *moves = calloc(*count + 1, sizeof *moves);
    if (moves) {
        for (size_t i = 0; i < *count; i++) {
            const StateNumber next = graph_follow(graph, state, legal.moves[i]);
            moves[i] = rate_state(graph, next, state_mover(referee->program, state));
            moves[i].move = legal.moves[i];
        }
        solution_sort_moves(moves, *count);
    } else {
        *count = 0;
        referee_lack_memory(referee);
    }
    move_list_free(&legal);
    return moves;
}

/* Returns the share of the replies that keep the draw: 0 if the game is over. */
static double drawing_share(Graph *graph) {
    size_t count = 0;
    size_t drawing = 0;
    RatedMove *replies = rate_moves(graph, &count);
    for (size_t i = 0; i < count; i++)
        drawing += replies[i].value == VALUE_DRAW;
    free(replies);
    return count ? (double)drawing / (double)count : 0;
}

/* Of the moves that draw, the most instructive leaves the other side the least room for error. */
static bool choose_drawing_move(Graph *graph, const RatedMove *moves, size_t count, Move *choice,
                                Error *error) {
    double least = 2;
    for (size_t i = 0; i < count && moves[i].value == VALUE_DRAW; i++) {
        if (!line_play(graph->line, moves[i].move, error))
            return false;
        const double share = drawing_share(graph);
        line_undo(graph->line);
        if (share < least) {
            least = share;
            *choice = moves[i].move;
        }
    }
    return true;
}

/* Sets `*choice` to the best move, or leaves it if there is none. */
static bool choose_move(Graph *graph, Move *choice, Error *error) {
    size_t count = 0;
    RatedMove *moves = rate_moves(graph, &count);
    const bool has_steps = line_referee(graph->line)->program->pending_field != NO_INDEX;
    if (count && moves[0].value == VALUE_WIN && has_steps)
        *choice = graph_winning_step(graph, line_state(graph->line), moves[0].turns);
    else if (count && moves[0].value != VALUE_UNKNOWN)
        *choice = moves[0].move;
    const bool is_chosen = choose_drawing_move(graph, moves, count, choice, error);
    free(moves);
    return is_chosen;
}

static bool find_best_line(Graph *graph, Solution *solution, Error *error) {
    const uint64_t first_turn = line_turns(graph->line);
    bool is_found = true;
    while (is_found && solution_line_may_grow(solution, graph->line, first_turn)) {
        Move move = NO_MOVE;
        is_found = choose_move(graph, &move, error);
        if (move == NO_MOVE)
            break;
        is_found = is_found && solution_play(solution, graph->line, move, error);
    }
    solution_take_back(solution, graph->line);
    return is_found;
}

static void count_values(Graph *graph, uint32_t shard, Solution *solution) {
    for (StateNumber local = 0; local < graph->shards[shard].store.count; local++) {
        const Vertex vertex = *graph_vertex(graph, (StateNumber)graph_number(graph, shard, local));
        if (vertex.is_mid_turn)
            continue;
        Tally *tally =
            vertex.verdict != VERDICT_ONGOING && !vertex.number ? &solution->finished : &solution->in_play;
        uint64_t *count = vertex_is_won(vertex) ? &tally->wins[vertex.verdict - VERDICT_WIN] : &tally->draws;
        *count += graph_weight(graph, shard, local);
    }
}

static void read_off(Graph *graph, Solution *solution) {
    const Program *program = line_referee(graph->line)->program;
    const Vertex root = *graph_vertex(graph, graph->root);
    solution->value = rate_state(graph, graph->root, (int)root.mover).value;
    solution->turns = vertex_is_won(root) ? root.number : 0;
    solution->moves = rate_moves(graph, &solution->move_count);
    solution->is_complete = graph_is_complete(graph) && !graph->folding.merges_units;
    /* A quicker end would lie among the states that were all expanded, if a turn is one move. */
    solution->is_shortest = graph_is_complete(graph) ||
                            (program->pending_field == NO_INDEX && solution->turns <= graph->depth + 1);
    const bool cycles_draw =
        program->repetition == REPETITION_FREE || program->repetition == REPETITION_DRAWS;
    solution->is_proved = cycles_draw || !solution->move_count;
    for (uint32_t shard = 0; solution->is_complete && shard < graph->shard_count; shard++)
        count_values(graph, shard, solution);
}

static bool is_enough(const Solution *solution, const SolveRequest *request) {
    for (size_t i = 0; request->needs_every_move && i < solution->move_count; i++)
        if (solution->moves[i].value == VALUE_UNKNOWN)
            return false;
    return solution->value != VALUE_UNKNOWN && (solution->is_shortest || !request->needs_shortest);
}

/* Leaves the solution as it was unless it can do better. */
static bool solve_within(Line *line, GraphRequest request, Budget *budget, Solution *solution, Error *error) {
    Graph graph;
    bool is_done = graph_explore(&graph, line, request, budget, error) &&
                   (graph_analyse(&graph) || budget_error(budget, error));
    if (is_done && rate_state(&graph, graph.root, 0).value != VALUE_UNKNOWN) {
        solution_free(solution);
        read_off(&graph, solution);
        is_done = find_best_line(&graph, solution, error);
    }
    if (graph_state_count(&graph) > solution->states)
        solution->states = graph_state_count(&graph);
    graph_free(&graph);
    return is_done && (!referee_has_fault(line_referee(line)) || line_take_fault(line, error));
}

bool solve_retrograde(Line *line, const SolveRequest *request, Budget *budget, Solution *solution,
                      Error *error) {
    *solution = (Solution){.value = VALUE_UNKNOWN};
    if (line_referee(line)->program->turn_order == TURNS_TOGETHER)
        return error_set(error, ERROR_INPUT,
                         "retrograde analysis cannot solve a game with `turns together`: each side chooses "
                         "without seeing the other's choice, so the best play may be a mixed strategy");
    GraphRequest horizon = {.detail = GRAPH_WITH_MOVES,
                            .most_states = request->needs_every_state ? 0 : FIRST_HORIZON,
                            .may_merge_units = !request->needs_every_state,
                            .threads = request->threads ? request->threads : threads_available()};
    for (; solve_within(line, horizon, budget, solution, error); horizon.most_states *= HORIZON_GROWTH)
        if (is_enough(solution, request))
            return true;
    return false;
}
