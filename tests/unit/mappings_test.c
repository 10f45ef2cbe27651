/* Transfer against every opponent, and Koffman's templates against the solved tic-tac-toe. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "compiler/driver/compile.h"
#include "runtime/engine/engine.h"
#include "runtime/game/state.h"
#include "runtime/mappings/template.h"
#include "runtime/search/agent.h"

extern const AgentKind agent_via;

static uint64_t count_losses(Agent *agent, Line *line, int side, uint64_t *games) {
    Referee *referee = line_referee(line);
    const Outcome outcome = referee_outcome(referee, line_state(line), DRAWS_APPLIED);
    *games += outcome.result != RESULT_ONGOING;
    if (outcome.result != RESULT_ONGOING)
        return outcome.result == RESULT_WIN && outcome.winner != side;
    Error error = {0};
    Choice choice = {0};
    if (state_mover(referee->program, line_state(line)) == side)
        cr_assert(agent_choose(agent, line, &(Budget){0}, &choice, &error), "%s", error.message);
    else
        referee_moves(referee, line_state(line), &choice.line);
    uint64_t losses = 0;
    for (size_t i = 0; i < choice.line.count; i++) {
        cr_assert(line_play(line, choice.line.moves[i], &error));
        losses += count_losses(agent, line, side, games);
        line_undo(line);
    }
    choice_free(&choice);
    return losses;
}

typedef struct {
    Program *program;
    Game *game;
    Referee *referee;
    Line *line;
    Agent *agent;
} Seat;

static Seat take_seat(CompileRequest request, const char *mapping, EngineChoice engine) {
    Error error = {0};
    Compilation *compilation = compile(&request);
    Seat seat = {.program = compilation_take_program(compilation, &error)};
    compilation_free(compilation);
    seat.game = engine_open(seat.program, engine, NULL, &error);
    seat.referee = referee_new(seat.game, 0);
    seat.line = line_new(seat.referee, &error);
    const AgentSetup setup = {.game = seat.game, .threads = 1, .memory = 1 << 26, .argument = mapping};
    seat.agent = agent_open(&agent_via, &setup, &error);
    cr_assert(seat.agent, "%s", error.message);
    return seat;
}

static void leave_seat(Seat *seat) {
    agent_close(seat->agent);
    line_free(seat->line);
    referee_free(seat->referee);
    engine_close(seat->game);
    program_free(seat->program);
}

Test(mappings, race_is_never_lost_through_its_mapping) {
    Seat seat = take_seat((CompileRequest){.path = "race"}, "as_tic_tac_toe", ENGINE_INTERPRETER);
    for (int side = 0; side < SIDE_COUNT; side++) {
        uint64_t games = 0;
        cr_expect_eq(count_losses(seat.agent, seat.line, side, &games), 0);
        cr_expect_gt(games, 48);
    }
    leave_seat(&seat);
}

/* It takes coins from an even step while it can, so that its moves have no image. */
static Move reverse(Referee *referee, const State *state, Random *random) {
    MoveList moves = {0};
    referee_moves(referee, state, &moves);
    uint32_t even = 0;
    for (size_t i = 0; i < moves.count; i++)
        if (move_argument(moves.moves[i], &referee->program->rules[0].parameters[0]) % 2 == 0)
            moves.moves[even++] = moves.moves[i];
    const Move move = moves.moves[random_below(random, even ? even : (uint32_t)moves.count)];
    move_list_free(&moves);
    return move;
}

static void set_won_start(Seat *seat, Random *random) {
    const Field *coins = seat->program->fields;
    while (coins->role != FIELD_VARIABLE)
        coins++;
    State *state = state_new(seat->program, 1);
    for (uint32_t sum = 0; !sum;) {
        for (uint32_t step = 0; step < coins->length; step++) {
            const uint32_t count = random_below(random, 1001);
            state_put_integer(state, coins, step, count);
            sum ^= step % 2 ? 0 : count;
        }
    }
    cr_assert(line_restart(seat->line, state, 0, &(Error){0}));
    free(state);
}

static int play_out(Seat *seat, bool is_reversing, Random *random) {
    Error error = {0};
    Choice choice = {0};
    while (referee_count_moves(seat->referee, line_state(seat->line))) {
        const State *state = line_state(seat->line);
        Move move = NO_MOVE;
        if (state_mover(seat->program, state) == 0) {
            cr_assert(agent_choose(seat->agent, seat->line, &(Budget){0}, &choice, &error), "%s",
                      error.message);
            move = choice.line.moves[0];
        } else {
            move = is_reversing ? reverse(seat->referee, state, random)
                                : referee_random_move(seat->referee, state);
        }
        if (!line_play(seat->line, move, &error))
            cr_assert_fail("%s", error.message);
    }
    choice_free(&choice);
    return referee_outcome(seat->referee, line_state(seat->line), DRAWS_APPLIED).winner;
}

/* ABG_TEST_STARTS asks for more starts than one, on native code. */
Test(mappings, won_starts_of_a_large_staircase_are_won) {
    const char *wanted = getenv("ABG_TEST_STARTS");
    const long starts = wanted ? strtol(wanted, NULL, 10) : 1;
    const Setting settings[] = {{"steps", "20"}, {"most", "1000"}};
    Seat seat = take_seat((CompileRequest){.path = "staircase_nim", .settings = settings, .setting_count = 2},
                          "as_nim", wanted ? ENGINE_BEST_SPEED : ENGINE_INTERPRETER);
    Random random = random_from_seed(1);
    size_t plies = 0;
    for (long game = 0; game < 2 * starts; game++) {
        set_won_start(&seat, &random);
        cr_assert_eq(play_out(&seat, game % 2, &random), 0);
        plies += line_length(seat.line);
    }
    cr_log_info("%ld games, %zu plies", 2 * starts, plies);
    leave_seat(&seat);
}

enum { BOARD = 0777, CELL_COUNT = 9 };

static bool mover_wins(const Family *family, Word own, Word other) {
    for (Word cell = 1; cell <= BOARD; cell *= 2) {
        const Word after = own | cell;
        if ((own | other) & cell)
            continue;
        bool wins = (after | other) != BOARD;
        for (Word reply = 1; wins && reply <= BOARD; reply *= 2)
            wins = (after | other) & reply || (!family_is_won(family, 0, &(Word){other | reply}) &&
                                               mover_wins(family, after, other | reply));
        if (wins || family_is_won(family, 0, &after))
            return true;
    }
    return false;
}

Test(mappings, templates_match_as_often_as_they_should) {
    Word rows[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
    const Family family = {.cells.count = CELL_COUNT, .words = 1, .counts = {8, 8}, .sets = {rows, rows}};
    Repertoire *repertoire = calloc(1, sizeof *repertoire);
    const Point game[] = {0, 1, 4, 8, 6, 3, 2};
    cr_assert_eq(repertoire_learn(repertoire, &family, (Word[]){0125, 0412}, 0, game, 7), 3);
    int states = 0;
    int matches[3] = {0};
    int false_matches[3] = {0};
    Residuals residuals = {0};
    for (Word both = 0; both < 1 << 2 * CELL_COUNT; both++) {
        const Word marks[] = {both & BOARD, both >> CELL_COUNT};
        const int mover = __builtin_popcountll(marks[0]) - __builtin_popcountll(marks[1]);
        if (marks[0] & marks[1] || mover < 0 || mover > 1 || (marks[0] | marks[1]) == BOARD ||
            family_is_won(&family, 0, &marks[0]) || family_is_won(&family, 1, &marks[1]))
            continue;
        states++;
        cr_assert(residuals_find(&residuals, &family, marks, mover));
        for (int i = 0; i < 3; i++) {
            const bool is_matched =
                template_match(&repertoire->items[i], &residuals, &(Matching){.tries_left = 100000});
            matches[i] += is_matched;
            false_matches[i] += is_matched && !mover_wins(&family, marks[mover], marks[1 - mover]);
        }
    }
    cr_expect_eq(states, 4520);
    cr_expect_arr_eq(matches, ((int[]){2358, 960, 340}), sizeof matches);
    cr_expect_arr_eq(false_matches, ((int[]){0, 324, 120}), sizeof matches);
    residuals_free(&residuals);
    free(repertoire);
}
