/* A solution read off the graph of states, which is made larger until it holds what was asked. */
#include "runtime/search/solve.h"

#include <stdlib.h>

#include "runtime/base/threads.h"
#include "runtime/game/history.h"
#include "runtime/game/state.h"
#include "runtime/search/graph/graph.h"
#include "runtime/search/solution.h"

/* The nearest states are solved first, then so many times more that little work is done twice. */
enum { FIRST_HORIZON = 1 << 14, HORIZON_GROWTH = 32 };

/* Choosing among drawing moves looks at the replies to each, but at no more once it has seen so many. */
enum { MOST_REPLIES_WEIGHED = 1 << 16 };

/* A solution, as it is read off a graph. */
typedef struct {
    Line *line;
    Graph *graph;
    GraphSummary summary;
    Solution solution;
} Reading;

/* Returns whether a win of so many turns from the root is the shortest. A quicker end would lie among the
 * states that were all expanded, if a turn is one move. */
static bool is_shortest(const Reading *reading, uint32_t turns) {
    const bool has_steps = line_referee(reading->line)->program->pending_field != NO_INDEX;
    return reading->summary.is_complete || (!has_steps && turns <= reading->summary.depth + 1);
}

static RatedMove rate_vertex(const Reading *reading, Vertex vertex, int side) {
    if (vertex_is_won(vertex))
        return (RatedMove){.move = NO_MOVE,
                           .value = vertex.verdict == VERDICT_WIN + side ? VALUE_WIN : VALUE_LOSS,
                           .turns = vertex_turns_before(vertex),
                           .is_shortest = is_shortest(reading, vertex_turns_before(vertex))};
    const bool is_drawn = vertex.verdict == VERDICT_DRAW || reading->summary.is_complete;
    return (RatedMove){.move = NO_MOVE, .value = is_drawn ? VALUE_DRAW : VALUE_UNKNOWN};
}

/* Returns the legal moves of the line's position, best first, for the caller to free; or NULL. */
static RatedMove *rate_moves(const Reading *reading, size_t *count) {
    Referee *referee = line_referee(reading->line);
    const State *state = line_state(reading->line);
    MoveList legal = {0};
    *count = referee_moves(referee, state, &legal);
    RatedMove *moves = calloc(*count + 1, sizeof *moves);
    if (moves) {
        for (size_t i = 0; i < *count; i++) {
            Vertex next;
            moves[i] = graph_follow(reading->graph, state, legal.moves[i], &next)
                           ? rate_vertex(reading, next, state_mover(referee->program, state))
                           : (RatedMove){.value = VALUE_UNKNOWN};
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

/* Returns the share of the replies that keep the draw, 0 if the game is over, and counts them in `*weighed`.
 */
static double drawing_share(const Reading *reading, size_t *weighed) {
    size_t count = 0;
    size_t drawing = 0;
    RatedMove *replies = rate_moves(reading, &count);
    for (size_t i = 0; i < count; i++)
        drawing += replies[i].value == VALUE_DRAW;
    free(replies);
    *weighed += count;
    return count ? (double)drawing / (double)count : 0;
}

/* Of the moves that draw, the most instructive leaves the other side the least room for error. */
static bool choose_drawing_move(const Reading *reading, const RatedMove *moves, size_t count, Move *choice,
                                Error *error) {
    double least = 2;
    size_t weighed = 0;
    for (size_t i = 0; i < count && moves[i].value == VALUE_DRAW && weighed < MOST_REPLIES_WEIGHED; i++) {
        if (!line_play(reading->line, moves[i].move, error))
            return false;
        const double share = drawing_share(reading, &weighed);
        line_undo(reading->line);
        if (share < least) {
            least = share;
            *choice = moves[i].move;
        }
    }
    return true;
}

/* Sets `*choice` to the best move, or leaves it if there is none. */
static bool choose_move(const Reading *reading, Move *choice, Error *error) {
    size_t count = 0;
    RatedMove *moves = rate_moves(reading, &count);
    const bool has_steps = line_referee(reading->line)->program->pending_field != NO_INDEX;
    if (count && moves[0].value == VALUE_WIN && has_steps)
        *choice = graph_winning_step(reading->graph, line_state(reading->line), moves[0].turns);
    else if (count && moves[0].value != VALUE_UNKNOWN)
        *choice = moves[0].move;
    const bool is_chosen = choose_drawing_move(reading, moves, count, choice, error);
    free(moves);
    return is_chosen;
}

static bool find_best_line(const Reading *reading, Solution *solution, Error *error) {
    const uint64_t first_turn = line_turns(reading->line);
    bool is_found = true;
    while (is_found && solution_line_may_grow(solution, reading->line, first_turn)) {
        Move move = NO_MOVE;
        is_found = choose_move(reading, &move, error);
        if (move == NO_MOVE)
            break;
        is_found = is_found && solution_play(solution, reading->line, move, error);
    }
    solution_take_back(solution, reading->line);
    return is_found;
}

static bool read_off(Graph *graph, void *context, Error *error) {
    Reading *reading = context;
    Solution *solution = &reading->solution;
    const GraphSummary *summary = &reading->summary;
    Referee *referee = line_referee(reading->line);
    const Program *program = referee->program;
    reading->graph = graph;
    Vertex root;
    if (graph_look_up(graph, line_state(reading->line), &root))
        solution->value = rate_vertex(reading, root, (int)root.mover).value;
    if (solution->value == VALUE_UNKNOWN)
        return true;
    solution->turns = vertex_is_won(root) ? root.number : 0;
    solution->moves = rate_moves(reading, &solution->move_count);
    solution->is_complete = summary->is_complete && !summary->merges_units;
    solution->in_play = summary->in_play;
    solution->finished = summary->finished;
    solution->is_shortest = is_shortest(reading, solution->turns);
    solution->is_proved = !history_decides(program) || !solution->move_count;
    return find_best_line(reading, solution, error) &&
           (!referee_has_fault(referee) || line_take_fault(reading->line, error));
}

static bool is_enough(const Solution *solution, const SolveRequest *request) {
    for (size_t i = 0; request->needs_every_move && i < solution->move_count; i++) {
        const RatedMove *move = &solution->moves[i];
        const bool lacks_length = request->needs_shortest && move->value != VALUE_DRAW && !move->is_shortest;
        if (move->value == VALUE_UNKNOWN || lacks_length)
            return false;
    }
    return solution->value != VALUE_UNKNOWN && (solution->is_shortest || !request->needs_shortest);
}

/* Leaves the solution as it was unless it can do better. */
static bool solve_within(Line *line, GraphRequest request, Budget *budget, Solution *solution,
                         bool *is_complete, Error *error) {
    Reading reading = {.line = line, .solution.value = VALUE_UNKNOWN};
    const bool is_done = graph_search(line, request, budget, &reading.summary, read_off, &reading, error);
    if (is_done && reading.solution.value != VALUE_UNKNOWN) {
        solution_free(solution);
        *solution = reading.solution;
    } else {
        solution_free(&reading.solution);
    }
    if (reading.summary.states > solution->states)
        solution->states = reading.summary.states;
    *is_complete = reading.summary.is_complete;
    return is_done;
}

bool solve_retrograde(Line *line, const SolveRequest *request, Budget *budget, Solution *solution,
                      Error *error) {
    *solution = (Solution){.value = VALUE_UNKNOWN};
    if (line_referee(line)->program->turn_order == TURNS_TOGETHER)
        return error_set(error, ERROR_INPUT,
                         "retrograde analysis cannot solve a game with `turns together`: each side chooses "
                         "without seeing the other's choice, so the best play may be a mixed strategy");
    /* Only rank 0 would know whether the nearest states were enough. */
    const bool is_whole = request->needs_every_state || (request->facilities && request->facilities->cluster);
    GraphRequest horizon = {.detail = GRAPH_WITH_VALUES,
                            .most_states = is_whole ? 0 : FIRST_HORIZON,
                            .may_merge_units = !request->needs_every_state,
                            .threads = request->threads ? request->threads : threads_available(),
                            .facilities = request->facilities};
    bool is_complete = false;
    while (solve_within(line, horizon, budget, solution, &is_complete, error)) {
        if (is_whole || is_complete || is_enough(solution, request))
            return true;
        horizon.most_states *= HORIZON_GROWTH;
    }
    return false;
}
