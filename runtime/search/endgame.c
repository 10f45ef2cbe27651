#include "runtime/search/endgame.h"

#include <stdlib.h>

#include "runtime/game/history.h"
#include "runtime/search/tables/plan.h"

enum { LARGEST_BOARD = 1 << 14, LARGEST_STATE = 1 << 16 };

struct Endgame {
    Builders builders;
    Library library;
    bool is_open;
    int64_t most_pieces; /* of any state that has been solved; -1 before the first */
    TablePlan plan;
};

Endgame *endgame_new(const Game *game, Budget *budget, unsigned threads) {
    Endgame *endgame = calloc(1, sizeof *endgame);
    Sweeper *sweepers = calloc_apart(threads + !threads, sizeof *sweepers);
    if (!endgame || !sweepers) {
        free(endgame);
        free(sweepers);
        return NULL;
    }
    endgame->builders = (Builders){&endgame->library, game, budget, sweepers, threads + !threads};
    endgame->most_pieces = -1;
    return endgame;
}

void endgame_free(Endgame *endgame) {
    if (!endgame)
        return;
    const Builders *builders = &endgame->builders;
    if (endgame->is_open)
        library_close(&endgame->library, builders->budget);
    for (unsigned i = 0; i < builders->thread_count; i++)
        sweeper_close(&builders->sweepers[i]);
    free(builders->sweepers);
    free(endgame);
}

static bool check_game(const Program *program, Error *error) {
    const char *reason = NULL;
    if (!program->kind_count)
        reason = "no pieces";
    else if (program->turn_order == TURNS_TOGETHER)
        reason = "`turns together`";
    else if (history_decides(program))
        reason = "a rule on repetition that is not a draw";
    else if (program->board.slots > LARGEST_BOARD || program->state_size > LARGEST_STATE)
        reason = "so large a board or state";
    return !reason || error_set(error, ERROR_INPUT, "a game with %s has no endgame tables", reason);
}

static bool refuse_pieces(const Program *program, const State *state, Error *error) {
    return error_set(error, ERROR_INPUT, "an endgame table for these %u pieces would be too large",
                     count_pieces(program, state));
}

static bool open_for(Endgame *endgame, const State *state, Error *error) {
    const Builders *builders = &endgame->builders;
    const Program *program = builders->game->program;
    if (!check_game(program, error))
        return false;
    if (count_pieces(program, state) > MOST_PIECES)
        return refuse_pieces(program, state, error);
    if (endgame->is_open)
        return true;
    if (sweeper_open(builders->sweepers, builders->library, builders->game)) {
        endgame->is_open = library_open(builders->library, builders->sweepers->referee);
        if (endgame->is_open)
            return true;
        library_close(builders->library, builders->budget);
    }
    sweeper_close(builders->sweepers);
    *builders->sweepers = (Sweeper){0};
    return error_out_of_memory(error);
}

/* Deals with the first sweeper's snag. Returns whether to try again; if not, there is an error. */
static bool mend(const Builders *builders, const State *state, Error *error) {
    const Program *program = builders->game->program;
    const Sweeper *sweeper = builders->sweepers;
    switch (sweeper->snag) {
    case SNAG_NONE: return false;
    case SNAG_BUDGET: return budget_error(builders->budget, error);
    case SNAG_UNSOLVED: return true;
    case SNAG_STRAY: census_widen(&builders->library->census, sweeper->referee, sweeper->culprit); break;
    case SNAG_LINGERING:
        if (!census_make_lasting(&builders->library->census, sweeper->culprit))
            return error_set(error, ERROR_INPUT, "a turn leaves traces that endgame tables cannot hold");
        break;
    case SNAG_LARGE:
        if (count_pieces(program, sweeper->culprit) <= count_pieces(program, state))
            return refuse_pieces(program, state, error);
        return error_set(error, ERROR_INPUT,
                         "play leads to %u pieces, whose endgame table would be too large",
                         count_pieces(program, sweeper->culprit));
    case SNAG_MANY: return table_plan_refuse_count(error);
    case SNAG_LONG_TURN: return error_set(error, ERROR_INPUT, "a turn is too long for endgame tables");
    }
    library_clear(builders->library, builders->budget);
    for (unsigned i = 0; i < builders->thread_count; i++)
        sweeper_forget(&builders->sweepers[i]);
    return true;
}

/* Plans what the state needs. If that is nothing, the plan is empty and the state is rated. */
static bool plan_for(Endgame *endgame, const State *state, uint64_t most_nodes, Rating *rating,
                     Error *error) {
    const Builders *builders = &endgame->builders;
    do {
        MaterialTable root = {0};
        sweeper_begin(builders->sweepers, &root, builders->budget);
        sweep_state(builders->sweepers, state, rating);
        if (builders->sweepers->snag == SNAG_NONE &&
            table_plan_make(&endgame->plan, builders, &root, most_nodes, error))
            return true;
    } while (mend(builders, state, error));
    return false;
}

bool endgame_estimate(Endgame *endgame, const State *state, uint64_t most_nodes, EndgameCost *cost,
                      Error *error) {
    Rating rating = RATING_VOID;
    if (!open_for(endgame, state, error) || !plan_for(endgame, state, most_nodes, &rating, error))
        return false;
    *cost = endgame->plan.cost;
    return true;
}

static bool build_plan(const Builders *builders, const TablePlan *plan) {
    for (uint32_t batch = 0, first = 0; batch < plan->batch_count; first = plan->batch_ends[batch++])
        if (!build_tables(builders, plan->tables + first, plan->batch_ends[batch] - first))
            return false;
    return true;
}

static bool read_rating(const Program *program, const State *state, Rating rating, EndgameValue *value) {
    if (rating < RATING_DECIDED)
        *value = (EndgameValue){.result = RESULT_DRAW};
    else
        *value = (EndgameValue){RESULT_WIN, state_mover(program, state) ^ rating_is_loss(rating),
                                rating_turns(rating)};
    return rating != RATING_VOID;
}

bool endgame_solve(Endgame *endgame, const State *state, EndgameValue *value, Error *error) {
    const Builders *builders = &endgame->builders;
    const Program *program = builders->game->program;
    Rating rating = RATING_VOID;
    if (!open_for(endgame, state, error))
        return false;
    do {
        if (!plan_for(endgame, state, UINT64_MAX, &rating, error) ||
            (!build_plan(builders, &endgame->plan) && !mend(builders, state, error)))
            return false;
    } while (endgame->plan.table_count);
    if (count_pieces(program, state) > endgame->most_pieces)
        endgame->most_pieces = count_pieces(program, state);
    return read_rating(program, state, rating, value) ||
           error_set(
               error, ERROR_INPUT,
               "the endgame tables give no value: play from here can meet a fault in the rules (`count` "
               "shows where), or lasts too long");
}

bool endgame_probe(Endgame *endgame, const State *state, EndgameValue *value) {
    const Builders *builders = &endgame->builders;
    const Program *program = builders->game->program;
    if (endgame->most_pieces < 0 || count_pieces(program, state) > endgame->most_pieces)
        return false;
    Rating rating = RATING_VOID;
    sweeper_begin(builders->sweepers, NULL, builders->budget);
    return sweep_state(builders->sweepers, state, &rating) && read_rating(program, state, rating, value);
}
