#include "runtime/search/strategy/certify.h"

#include "runtime/game/state.h"
#include "runtime/search/graph/graph.h"
#include "runtime/search/threats.h"

/* A visit's heirloom is the turn by which the game is known to be won, or 0. */
typedef struct {
    Certificate *certificate;
    Strategy *strategy;
    Commission commission;
    Budget *budget;
    size_t root, written; /* the line's length at first, and how many of its moves the file has come to */
    size_t charged;       /* bytes of the file that the budget has been told of */
    uint64_t deadline;    /* the first heirloom, if the commission gives a length */
    MoveList legal;
} Author;

/* Returns how well the line's position serves without a new strategy for it: 0 for not at all. */
static int merit_of_known(const Author *author, const Visit *visit) {
    const Claim claim = author->commission.claim;
    const Outcome outcome = claim_outcome(visit->line);
    if (outcome.result != RESULT_ONGOING)
        return claim_is_kept(claim, outcome)
                   ? 2 + (outcome.result == RESULT_WIN && outcome.winner == claim.side)
                   : 0;
    const uint32_t entry = state_table_find(visit->seen, line_state(visit->line), 0);
    if (entry == NO_ENTRY || claim.promise != PROMISE_WIN)
        return entry != NO_ENTRY;
    const uint64_t value = *state_table_value(visit->seen, entry);
    return value && (!visit->heirloom || line_turns(visit->line) + value - 1 <= visit->heirloom);
}

/* A move that ends the game or joins the strategy so far saves a search, and keeps the certificate small. */
static bool choose_known(Author *author, const Visit *visit, Move *move, Error *error) {
    Line *line = visit->line;
    author->legal.count = 0;
    referee_moves(line_referee(line), line_state(line), &author->legal);
    int best = 0;
    for (size_t i = 0; i < author->legal.count; i++) {
        if (!line_play(line, author->legal.moves[i], error))
            return false;
        const int merit = merit_of_known(author, visit);
        line_undo(line);
        *move = merit > best ? author->legal.moves[i] : *move;
        best = merit > best ? merit : best;
    }
    return budget_spend(author->budget, author->legal.count) || budget_error(author->budget, error);
}

static bool choose(Author *author, Visit *visit, Move *move, Error *error) {
    const Commission *commission = &author->commission;
    const uint64_t turn = line_turns(visit->line);
    if (line_length(visit->line) == author->root)
        *move = commission->first;
    if (*move == NO_MOVE && !commission->claim.goal &&
        line_referee(visit->line)->program->turn_order != TURNS_TOGETHER &&
        !choose_known(author, visit, move, error))
        return false;
    if (*move != NO_MOVE)
        return true;
    const bool counts_down = commission->claim.promise == PROMISE_WIN && !commission->claim.margin;
    const SolverQuestion question = {
        .needs_shortest = commission->needs_shortest && counts_down,
        .needs_margin = commission->has_margins && commission->claim.promise != PROMISE_DRAW && !counts_down,
        .within = counts_down && visit->heirloom > turn ? (uint32_t)(visit->heirloom - turn) : 0};
    RatedMove answer;
    if (!commission->oracle.ask(commission->oracle.context, question, &answer, error))
        return false;
    *move = answer.move;
    if (counts_down && answer.turns)
        visit->heirloom = turn + answer.turns;
    return true;
}

static bool record(Author *author, Line *line, Move move, Error *error) {
    if (!strategy_put(author->strategy, line, move))
        return budget_error(author->budget, error);
    if (!line_play(line, move, error))
        return false;
    const size_t before = author->certificate->text.capacity;
    certificate_add_variation(author->certificate, line, author->written, author->written - author->root);
    if (author->certificate->text.failed)
        return error_out_of_memory(error);
    author->written = line_length(line);
    line_undo(line);
    const size_t more = author->certificate->text.capacity - before;
    if (!budget_reserve(author->budget, more))
        return budget_error(author->budget, error);
    author->charged += more;
    return true;
}

static bool play(void *context, Visit *visit, Move *move, Error *error) {
    Author *author = context;
    if (!visit->heirloom && author->commission.within)
        visit->heirloom = author->deadline;
    author->written = visit->unchanged < author->written ? visit->unchanged : author->written;
    *move = strategy_move(author->strategy, visit->line);
    if (*move != NO_MOVE)
        return true;
    return choose(author, visit, move, error) &&
           (*move == NO_MOVE || record(author, visit->line, *move, error));
}

static bool attempt(Certificate *certificate, Line *line, Commission commission, Budget *budget,
                    Finding *finding, Error *error) {
    Author author = {.certificate = certificate,
                     .strategy =
                         certificate_add(certificate, commission.claim, line_referee(line)->program, budget),
                     .commission = commission,
                     .budget = budget,
                     .deadline = line_turns(line) + commission.within,
                     .root = line_length(line),
                     .written = line_length(line)};
    const bool is_checked = check_claim(line, commission.claim, play, &author, budget, finding, error);
    while (line_length(line) > author.root)
        line_undo(line);
    budget_release(budget, author.charged);
    move_list_free(&author.legal);
    return is_checked;
}

/* Moves that each keep a win may together go round in a circle. The shortest wins cannot. */
bool certify_claim(Certificate *certificate, Line *line, Commission commission, Budget *budget,
                   Finding *finding, Error *error) {
    const size_t length = certificate->text.length;
    if (!attempt(certificate, line, commission, budget, finding, error))
        return false;
    if (finding->flaw == FLAW_ENDLESS && !commission.needs_shortest) {
        state_table_free(&certificate->strategies[--certificate->count].moves);
        text_cut(&certificate->text, length);
        commission.needs_shortest = true;
        commission.first = NO_MOVE;
        return certify_claim(certificate, line, commission, budget, finding, error);
    }
    if (finding->flaw == FLAW_ENDLESS && commission.claim.margin)
        return error_set(error, ERROR_INPUT,
                         "no strategy was found that both keeps the margin and brings the game to an end");
    return finding->flaw == FLAW_NONE || error_set(error, ERROR_SYSTEM,
                                                   "internal error, which is a bug in abg and not in the "
                                                   "game: the solver's strategy fails its check");
}

static bool ask_lambda(void *lambda, SolverQuestion question, RatedMove *answer, Error *error) {
    (void)question;
    *answer = (RatedMove){.value = VALUE_WIN};
    return lambda_follow(lambda, &answer->move, error);
}

Oracle threats_oracle(Lambda *lambda) {
    return (Oracle){ask_lambda, lambda};
}

static bool ask_solver(void *solver, SolverQuestion question, RatedMove *answer, Error *error) {
    return solver_ask(solver, question, answer, error);
}

/* A graph with values, and what is to be certified from it. */
typedef struct {
    Graph *graph;
    Line *line;
    Budget *budget;
    Certificate *certificate;
    const Solution *solution;
    Commission commission;
    Finding *findings;
} GraphOracle;

/* Gives the quickest win, or else the first move that does not lose. */
static bool ask_graph(void *context, SolverQuestion question, RatedMove *answer, Error *error) {
    (void)question;
    const GraphOracle *oracle = context;
    Graph *graph = oracle->graph;
    Referee *referee = line_referee(oracle->line);
    const State *state = line_state(oracle->line);
    const unsigned win = VERDICT_WIN + (unsigned)state_mover(referee->program, state);
    MoveList legal = {0};
    referee_moves(referee, state, &legal);
    *answer = (RatedMove){.move = NO_MOVE, .value = VALUE_LOSS};
    for (size_t i = 0; i < legal.count; i++) {
        Vertex vertex;
        if (!graph_follow(graph, state, legal.moves[i], &vertex))
            continue;
        const uint32_t turns = vertex_turns_before(vertex);
        if (vertex.verdict == win && (answer->value != VALUE_WIN || turns < answer->turns))
            *answer = (RatedMove){.move = legal.moves[i], .value = VALUE_WIN, .turns = turns};
        else if (!vertex_is_won(vertex) && answer->value == VALUE_LOSS)
            *answer = (RatedMove){.move = legal.moves[i], .value = VALUE_DRAW};
    }
    move_list_free(&legal);
    if (answer->value == VALUE_WIN && referee->program->pending_field != NO_INDEX) {
        answer->move = graph_winning_step(graph, state, answer->turns);
        if (answer->move == NO_MOVE && !referee_has_fault(referee))
            return budget_error(oracle->budget, error);
    }
    return !referee_has_fault(referee) || line_take_fault(oracle->line, error);
}

static bool certify_sides(Certificate *certificate, Line *line, const Solution *solution,
                          Commission commission, Budget *budget, Finding *findings, Error *error) {
    const int mover = state_mover(line_referee(line)->program, line_state(line));
    const bool is_drawn = solution->value == VALUE_DRAW;
    const int64_t margin = solution->has_margin ? solution->margin : 0;
    const int first_side = solution->value == VALUE_LOSS ? !mover : mover;
    for (int i = 0; i < (is_drawn || margin ? SIDE_COUNT : 1); i++) {
        const Promise promise = is_drawn ? PROMISE_DRAW : i ? PROMISE_LOSS : PROMISE_WIN;
        commission.claim = (Claim){.side = i ? !first_side : first_side,
                                   .promise = promise,
                                   .margin = margin < 0 ? -margin : margin};
        commission.within = promise == PROMISE_WIN && !margin ? solution->turns : 0;
        commission.first = solution->move_count && !margin ? solution->moves[0].move : NO_MOVE;
        if (!certify_claim(certificate, line, commission, budget, &findings[i], error))
            return false;
    }
    return true;
}

static bool certify_from_graph(Graph *graph, void *context, Error *error) {
    GraphOracle *oracle = context;
    oracle->graph = graph;
    oracle->commission.oracle = (Oracle){ask_graph, oracle};
    return certify_sides(oracle->certificate, oracle->line, oracle->solution, oracle->commission,
                         oracle->budget, oracle->findings, error);
}

/* A search of moves and replies may never prove a draw that the graph of all states shows at once. */
bool certify_solution(Certificate *certificate, Line *line, const SolveRequest *request,
                      const Solution *solution, Budget *budget, Finding findings[SIDE_COUNT], Error *error) {
    Commission commission = {.needs_shortest = request->needs_shortest, .has_margins = solution->has_margin};
    if (solution->is_complete && !(solution->has_margin && solution->margin)) {
        const GraphRequest whole = {
            .detail = GRAPH_WITH_VALUES, .threads = request->threads, .facilities = request->facilities};
        GraphOracle oracle = {NULL, line, budget, certificate, solution, commission, findings};
        GraphSummary summary;
        return graph_search(line, whole, budget, &summary, certify_from_graph, &oracle, error);
    }
    if (solution->method && strcmp(solution->method, THREATS_METHOD) == 0) {
        const int mover = state_mover(line_referee(line)->program, line_state(line));
        Lambda *lambda = threats_search(line, mover != (solution->value == VALUE_LOSS), budget, error);
        commission.oracle = threats_oracle(lambda);
        const bool is_made =
            lambda && certify_sides(certificate, line, solution, commission, budget, findings, error);
        lambda_free(lambda);
        return is_made;
    }
    Solver *solver = solver_new(line, request, budget, error);
    commission.oracle = (Oracle){ask_solver, solver};
    const bool is_made =
        solver && certify_sides(certificate, line, solution, commission, budget, findings, error);
    solver_free(solver);
    return is_made;
}
