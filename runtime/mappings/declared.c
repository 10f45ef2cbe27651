#include "runtime/mappings/declared.h"

#include "runtime/game/state.h"

bool declared_exists(const Program *program) {
    return program->claims && program->claims->has_strategy;
}

int declared_winner(Referee *referee, const State *state) {
    const bool loses = referee_read(referee, (State *)state, ASK_LOSES, &(MoveList){0}) != 0;
    const int mover = state_mover(referee->program, state);
    return loses ? !mover : mover;
}

Move declared_move(Referee *referee, const State *state, MoveList *moves, State *next, Budget *budget) {
    const int mover = state_mover(referee->program, state);
    const bool wins = declared_winner(referee, state) == mover;
    moves_list(referee, state, moves, budget);
    for (size_t i = 0; wins && i < moves->count; i++) {
        budget_spend(budget, 1);
        state_after(referee, state, moves->moves[i], next);
        if (declared_winner(referee, next) == mover)
            return moves->moves[i];
    }
    return moves->count ? moves->moves[0] : NO_MOVE;
}

static void examine(Tour *tour, const State *state) {
    Referee *referee = tour->referee;
    const int mover = state_mover(referee->program, state);
    const int winner = declared_winner(referee, state);
    const Outcome outcome = referee_outcome(referee, state, DRAWS_SET_ASIDE);
    tour->inspection->losses += winner != mover;
    if (outcome.result != RESULT_ONGOING) {
        if (outcome.result != RESULT_WIN || outcome.winner != winner)
            tour_fail(tour, "S1", "the game is over, and has not ended as the strategy says", NULL, NULL,
                      NO_MOVE);
        return;
    }
    bool has_win = false;
    moves_list(referee, state, &tour->moves, &tour->budget);
    for (size_t i = 0; i < tour->moves.count && tour_goes_on(tour); i++) {
        state_after(referee, state, tour->moves.moves[i], tour->next);
        has_win |= declared_winner(referee, tour->next) == mover;
        if (has_win && winner != mover)
            tour_fail(tour, "S2", "the side to move is said to lose, but to win after {}", referee, state,
                      tour->moves.moves[i]);
        tour_offer(tour, tour->next, NULL, tour->moves.moves[i], NO_MOVE);
    }
    if (!has_win && winner == mover)
        tour_fail(tour, "S3", "the side to move is said to win, but to lose after each move", NULL, NULL,
                  NO_MOVE);
}

static void demand_end(Tour *tour, const State *state) {
    const int winner = declared_winner(tour->referee, state);
    moves_list(tour->referee, state, &tour->moves, &tour->budget);
    for (size_t i = 0; i < tour->moves.count && tour_goes_on(tour); i++) {
        state_after(tour->referee, state, tour->moves.moves[i], tour->next);
        if (declared_winner(tour->referee, tour->next) == winner) {
            tour_demand(tour);
            tour_option(tour, tour->next);
        }
    }
}

bool declared_check(Referee *referee, const State *state, Allowance allowance, Inspection *inspection,
                    Error *error) {
    Tour tour = {.referee = referee, .allowance = allowance, .inspection = inspection};
    const bool is_done = tour_open(&tour, error) && tour_inspect(&tour, state, NULL, examine, error) &&
                         tour_rank(&tour, demand_end, "S4",
                                   "from here, play that follows the strategy can go on for ever", error);
    tour_close(&tour);
    return is_done;
}
