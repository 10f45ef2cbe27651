/* The exact methods against each other on every state of small games, and against plain minimax on a model
 * of seeded random games. */
#include <criterion/criterion.h>

#include "runtime/engine/engine.h"
#include "runtime/game/state.h"
#include "runtime/search/graph/graph.h"
#include "runtime/search/graph/retrograde.h"
#include "runtime/search/solve.h"
#include "tests/unit/examples.h"

TestSuite(exact, .timeout = 300);

static SolveMethod *const searches[] = {solve_alphabeta, solve_pns};
enum { SEARCH_COUNT = sizeof searches / sizeof *searches };

typedef struct {
    Program *program;
    Game *game;
    Referee *referee;
    Line *line;
    Budget budget;
    Error error;
} Desk;

static void open_desk(Desk *desk, CompileRequest request) {
    *desk = (Desk){.program = compiled_game(&request), .budget.memory_limit = 1 << 28};
    desk->game = engine_open(desk->program, ENGINE_INTERPRETER, NULL, &desk->error);
    desk->referee = referee_new(desk->game, 0);
    desk->line = line_new(desk->referee, &desk->error);
    cr_assert(desk->line, "%s", desk->error.message);
    budget_start(&desk->budget);
}

static void close_desk(Desk *desk) {
    cr_assert_eq(desk->budget.memory, 0);
    line_free(desk->line);
    referee_free(desk->referee);
    engine_close(desk->game);
    program_free(desk->program);
}

/* The line must reach the promised end, within the promised turns. */
static void check_line(Desk *desk, const Solution *solution, const char *game) {
    const int mover = state_mover(desk->program, line_state(desk->line));
    const uint64_t first_turn = line_turns(desk->line);
    for (size_t i = 0; i < solution->line.count; i++)
        REQUIRE(line_play(desk->line, solution->line.moves[i], &desk->error), "%s", game);
    const Outcome end = referee_outcome(desk->referee, line_state(desk->line), DRAWS_APPLIED);
    const uint64_t turns = line_turns(desk->line) - first_turn;
    for (size_t i = 0; i < solution->line.count; i++)
        line_undo(desk->line);
    if (solution->value == VALUE_DRAW) {
        REQUIRE(end.result != RESULT_WIN, "a drawn line is won in %s", game);
        return;
    }
    REQUIRE(end.result == RESULT_WIN && (end.winner == mover) == (solution->value == VALUE_WIN),
            "the line misses its end in %s", game);
    REQUIRE(solution->is_shortest ? turns == solution->turns : turns <= solution->turns,
            "the line's length in %s", game);
}

/* What is expected of a position. */
typedef struct {
    Value value;
    uint32_t turns;
    int64_t margin;
} Truth;

static void check_method(Desk *desk, SolveMethod *method, bool needs_shortest, Truth truth,
                         const char *game) {
    const SolveRequest request = {.needs_shortest = needs_shortest, .threads = 1};
    Solution solution;
    REQUIRE(method(desk->line, &request, &desk->budget, &solution, &desk->error), "%s", desk->error.message);
    REQUIRE(solution.value == truth.value && solution.is_proved, "value %d, not %d, in %s", solution.value,
            truth.value, game);
    if (truth.value != VALUE_DRAW && (needs_shortest || solution.is_shortest))
        REQUIRE(solution.is_shortest && solution.turns == truth.turns, "%u turns, not %u, in %s",
                solution.turns, truth.turns, game);
    if (method != solve_retrograde)
        REQUIRE(solution.margin == truth.margin, "margin %d, not %d, in %s", (int)solution.margin,
                (int)truth.margin, game);
    check_line(desk, &solution, game);
    solution_free(&solution);
}

static void check_solver(Desk *desk, Solver *solver, Truth truth, const char *game) {
    RatedMove answer;
    REQUIRE(solver_ask(solver, (SolverQuestion){.needs_shortest = true}, &answer, &desk->error), "%s",
            desk->error.message);
    REQUIRE(answer.value == truth.value && answer.turns == truth.turns,
            "the solver has %d in %u, not %d in %u, in %s", answer.value, answer.turns, truth.value,
            truth.turns, game);
}

enum { MOST_STATES = 6000 };

typedef struct {
    Desk desk;
    Graph *graph;
    Solver *solver;
    uint64_t hashes[MOST_STATES];
    size_t count;
} Tour;

static bool is_first_visit(Tour *tour) {
    const uint64_t hash = state_hash(tour->desk.program, line_state(tour->desk.line));
    for (size_t i = 0; i < tour->count; i++)
        if (tour->hashes[i] == hash)
            return false;
    REQUIRE(tour->count < MOST_STATES, "%s has too many states", tour->desk.program->title);
    tour->hashes[tour->count++] = hash;
    return true;
}

static void visit(Tour *tour) {
    Desk *desk = &tour->desk;
    Vertex vertex;
    REQUIRE(graph_look_up(tour->graph, line_state(desk->line), &vertex), "%s", desk->program->title);
    Truth truth = {.value = VALUE_DRAW};
    if (vertex_is_won(vertex)) {
        const int mover = state_mover(desk->program, line_state(desk->line));
        truth = (Truth){vertex.verdict == VERDICT_WIN + mover ? VALUE_WIN : VALUE_LOSS, vertex.number, 0};
    }
    check_solver(desk, tour->solver, truth, desk->program->title);
    for (size_t i = 0; i < SEARCH_COUNT; i++)
        check_method(desk, searches[i], tour->count % 2, truth, desk->program->title);

    MoveList legal = {0};
    referee_moves(desk->referee, line_state(desk->line), &legal);
    for (size_t i = 0; i < legal.count; i++) {
        REQUIRE(line_play(desk->line, legal.moves[i], &desk->error), "%s", desk->error.message);
        if (is_first_visit(tour))
            visit(tour);
        line_undo(desk->line);
    }
    move_list_free(&legal);
}

static bool make_tour(Graph *graph, void *context, Error *error) {
    Tour *tour = context;
    tour->graph = graph;
    tour->solver = solver_new(tour->desk.line, &(SolveRequest){0}, &tour->desk.budget, error);
    is_first_visit(tour);
    visit(tour);
    solver_free(tour->solver);
    return true;
}

static size_t check_every_state(const char *name, const Setting *settings, size_t setting_count) {
    Tour tour = {0};
    Desk *desk = &tour.desk;
    open_desk(desk, (CompileRequest){.path = name,
                                     .settings = settings,
                                     .setting_count = setting_count,
                                     .has_symmetries = true});
    GraphSummary summary;
    cr_assert(graph_search(desk->line, (GraphRequest){.detail = GRAPH_WITH_VALUES}, &desk->budget, &summary,
                           make_tour, &tour, &desk->error));
    cr_assert_eq(tour.count, summary.states);
    close_desk(desk);
    return tour.count;
}

Test(exact, every_state_of_tic_tac_toe) {
    cr_assert_eq(check_every_state("tic_tac_toe", NULL, 0), 5478);
}

Test(exact, every_state_of_games_without_cycles) {
    check_every_state("nim", NULL, 0);
    check_every_state("hex", (Setting[]){{"size", "2"}, {"swap", "true"}}, 2);
    check_every_state("domineering", (Setting[]){{"width", "4"}, {"height", "3"}}, 2);
    cr_assert_eq(check_every_state("connect_four", (Setting[]){{"width", "3"}, {"height", "3"}}, 2), 869);
}

Test(exact, every_state_of_a_game_with_cycles) {
    check_every_state("mu_torere", NULL, 0);
}

/* A token goes from room to room. A room without doors ends the game, and its prize is the score of the side
 * that entered it. Entering a hallway does not end the turn. */
enum { ROOMS = 12, DOORS = 3, GREATEST_PRIZE = 3, NEVER = 1000 };

typedef struct {
    int doors[ROOMS][DOORS]; /* a room plus 1, or 0 */
    int prizes[ROOMS], is_hallway[ROOMS], is_end[ROOMS];
} Maze;

static Maze random_maze(Random *random, int greatest_prize, bool has_hallways) {
    Maze maze = {0};
    for (int room = 0; room < ROOMS; room++) {
        maze.is_end[room] = room && random_below(random, 5) == 0;
        maze.prizes[room] = (int)random_below(random, 2 * greatest_prize + 1) - greatest_prize;
        maze.is_hallway[room] = has_hallways && !maze.is_end[room] && random_below(random, 3) == 0;
        for (int door = 0; door < DOORS && !maze.is_end[room]; door++)
            maze.doors[room][door] =
                door && random_below(random, 2) ? 0 : (int)random_below(random, ROOMS) + 1;
    }
    return maze;
}

static void write_list(Text *text, const char *name, const void *numbers, size_t count) {
    text_format(text, "const %s = [", name);
    for (size_t i = 0; i < count; i++)
        text_format(text, "%s%d", i ? ", " : "", ((const int *)numbers)[i]);
    text_add(text, "]\n");
}

static void write_maze(const Maze *maze, const char *endings, Text *text) {
    text_format(text, "game \"Maze\"\nsides first, second\nvar room: 1..%d\n", ROOMS);
    write_list(text, "doors", maze->doors, (size_t)ROOMS * DOORS);
    write_list(text, "prizes", maze->prizes, ROOMS);
    write_list(text, "hallways", maze->is_hallway, ROOMS);
    write_list(text, "ends", maze->is_end, ROOMS);
    for (int i = 0; i < 2; i++)
        text_format(
            text,
            "%s(n in 1..%d) {\n let next = doors[(room - 1) * %d + n]\n require next > 0\n room = next\n"
            " if hallways[next] == 1 { then go_on }\n}\n",
            i ? "step go_on" : "move go", DOORS, DOORS);
    text_add(text, endings);
}

static const char plain_endings[] = "target win when ends[room] == 1 and prizes[room] > 0\n"
                                    "target loss when ends[room] == 1 and prizes[room] < 0\n"
                                    "target draw when ends[room] == 1\n";

/* `turns` is by room, and then by whether the attacker is to move. */
static int turns_through(const Maze *maze, int turns[ROOMS][2], int next, bool attacks, int prize) {
    if (maze->is_end[next])
        return (attacks ? maze->prizes[next] : -maze->prizes[next]) >= prize ? 1 : NEVER;
    return maze->is_hallway[next] ? turns[next][attacks] : turns[next][!attacks] + 1;
}

/* Returns the turns in which the attacker can force so great a prize, by iterating to a fixed point. */
static int turns_to_prize(const Maze *maze, int start, bool is_to_move, int prize) {
    int turns[ROOMS][2];
    for (int i = 0; i < 2 * ROOMS; i++)
        turns[i / 2][i % 2] = NEVER;
    for (int i = 0; i < 4 * ROOMS * ROOMS; i++) {
        const int room = i / 2 % ROOMS;
        const bool attacks = i % 2;
        int best = attacks ? NEVER : 0;
        for (int door = 0; door < DOORS; door++) {
            const int next = maze->doors[room][door];
            const int own = next ? turns_through(maze, turns, next - 1, attacks, prize) : best;
            best = (own < best) == attacks ? own : best;
        }
        turns[room][attacks] = best < NEVER ? best : NEVER;
    }
    return turns[start][is_to_move];
}

static Truth truth_of_room(const Maze *maze, int room, bool is_scored) {
    for (int wins = 0; wins < 2; wins++) {
        const int turns = turns_to_prize(maze, room, wins, 1);
        int margin = 0;
        while (is_scored && turns_to_prize(maze, room, wins, margin + 1) < NEVER)
            margin++;
        if (turns < NEVER)
            return (Truth){wins ? VALUE_WIN : VALUE_LOSS, (uint32_t)turns, wins ? margin : -margin};
    }
    return (Truth){.value = VALUE_DRAW};
}

static void go_to_room(Desk *desk, int room) {
    const Program *program = desk->program;
    State *state = state_new(program, 1);
    referee_start(desk->referee, state);
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++)
        if (field->role == FIELD_VARIABLE)
            state_put_integer(state, field, 0, room + 1);
    REQUIRE(line_restart(desk->line, state, 0, &desk->error), "%s", desk->error.message);
    free(state);
}

enum { MAZES = 90 };

Test(exact, random_games_with_cycles_steps_and_scores) {
    Random random = random_from_seed(5);
    int values_met[VALUE_WIN + 1] = {0};
    for (int round = 0; round < MAZES; round++) {
        const bool is_scored = round % 3 == 0;
        const Maze maze = random_maze(&random, is_scored ? GREATEST_PRIZE : 1, round % 2);
        Text text = {0};
        write_maze(&maze, is_scored ? "target score prizes[room] when ends[room] == 1\n" : plain_endings,
                   &text);
        const char *source = text_string(&text);
        Desk desk;
        open_desk(&desk, (CompileRequest){.path = "maze", .text = source});
        Solver *solver = solver_new(desk.line, &(SolveRequest){0}, &desk.budget, &desk.error);
        for (int room = 0; room < ROOMS; room++) {
            if (maze.is_end[room])
                continue;
            const Truth truth = truth_of_room(&maze, room, is_scored);
            values_met[truth.value]++;
            go_to_room(&desk, room);
            check_solver(&desk, solver, truth, source);
            check_method(&desk, solve_retrograde, true, truth, source);
            for (size_t i = 0; i < (size_t)2 * SEARCH_COUNT; i++)
                check_method(&desk, searches[i / 2], i % 2, truth, source);
        }
        solver_free(solver);
        close_desk(&desk);
        text_free(&text);
    }
    cr_assert(values_met[VALUE_LOSS] > 30 && values_met[VALUE_DRAW] > 30 && values_met[VALUE_WIN] > 30);
}

/* Minimax over every line, where coming back to a room is forbidden or else loses for the first side. The
 * score is NEVER less the turns for a win, and its opposite for a loss. */
static int score_with_history(const Maze *maze, int room, unsigned visited, int mover, bool is_forbidden) {
    int best = -NEVER;
    for (int door = 0; door < DOORS; door++) {
        const int next = maze->doors[room][door] - 1;
        if (next < 0 || (is_forbidden && visited >> next & 1))
            continue;
        int score = mover ? NEVER : -NEVER;
        if (maze->is_end[next])
            score = maze->prizes[next] * NEVER;
        else if (!(visited >> next & 1))
            score = -score_with_history(maze, next, visited | 1U << next, !mover, is_forbidden);
        score -= (score > 0) - (score < 0);
        best = score > best ? score : best;
    }
    return best;
}

/* One solver answers along a random line, so that it meets the same rooms with other histories. */
static void check_walk(Desk *desk, Solver *solver, const Maze *maze, Random *random, const char *source) {
    int room = (int)random_below(random, ROOMS);
    go_to_room(desk, room);
    MoveList legal = {0};
    for (unsigned visited = 0; !maze->is_end[room] && !(visited >> room & 1); legal.count = 0) {
        visited |= 1U << room;
        const int score = score_with_history(maze, room, visited, (int)line_length(desk->line) % 2,
                                             desk->program->repetition == REPETITION_FORBIDDEN);
        const Truth truth = {score > 0 ? VALUE_WIN
                             : score   ? VALUE_LOSS
                                       : VALUE_DRAW,
                             score ? (uint32_t)(NEVER - abs(score)) : 0, 0};
        check_solver(desk, solver, truth, source);
        for (size_t i = 0; i < SEARCH_COUNT; i++)
            check_method(desk, searches[i], true, truth, source);
        if (!referee_moves(desk->referee, line_state(desk->line), &legal))
            break;
        const Move move = legal.moves[random_below(random, (uint32_t)legal.count)];
        room =
            maze->doors[room][move_argument(move, desk->program->rules[move_rule(move)].parameters) - 1] - 1;
        REQUIRE(line_play(desk->line, move, &desk->error), "%s", desk->error.message);
    }
    move_list_free(&legal);
}

Test(exact, random_games_whose_rules_look_back) {
    enum { WALKS = 8 };
    Random random = random_from_seed(6);
    for (int round = 0; round < MAZES / 2; round++) {
        const Maze maze = random_maze(&random, 1, false);
        Text text = {0};
        write_maze(&maze, plain_endings, &text);
        text_add(&text, round % 2 ? "target loss when stuck\nrepetition forbidden of room\n"
                                  : "repetition loss for first at 2 of room\n");
        Desk desk;
        open_desk(&desk, (CompileRequest){.path = "maze", .text = text_string(&text)});
        Solver *solver = solver_new(desk.line, &(SolveRequest){0}, &desk.budget, &desk.error);
        for (int walk = 0; walk < WALKS; walk++)
            check_walk(&desk, solver, &maze, &random, text_string(&text));
        solver_free(solver);
        close_desk(&desk);
        text_free(&text);
    }
}

static void put_last_first(void *context, const State *state, uint32_t depth, const Move *moves, size_t count,
                           int32_t *priorities) {
    (void)state;
    (void)depth;
    (void)moves;
    ++*(size_t *)context;
    priorities[count - 1] = 1;
}

Test(exact, advice_is_followed_but_changes_no_value) {
    Desk desk;
    open_desk(&desk, (CompileRequest){.path = "tic_tac_toe"});
    MoveList legal = {0};
    referee_moves(desk.referee, line_state(desk.line), &legal);
    size_t calls = 0;
    Solution solution;
    cr_assert(solve_alphabeta(desk.line, &(SolveRequest){.advice = {put_last_first, &calls}}, &desk.budget,
                              &solution, &desk.error));
    cr_assert_eq(solution.value, VALUE_DRAW);
    cr_assert_eq(solution.moves[0].move, legal.moves[legal.count - 1]);
    cr_assert_gt(calls, 0);
    solution_free(&solution);
    move_list_free(&legal);
    close_desk(&desk);
}

Test(exact, a_solver_goes_on_after_its_budget_has_run_out) {
    Desk desk;
    open_desk(&desk, (CompileRequest){.path = "mnk",
                                      .settings = (Setting[]){{"width", "4"}, {"height", "3"}, {"k", "3"}},
                                      .setting_count = 3});
    Solver *solver = solver_new(desk.line, &(SolveRequest){0}, &desk.budget, &desk.error);
    RatedMove answer;
    int stops = 0;
    for (desk.budget.node_limit = 100; !solver_ask(solver, (SolverQuestion){0}, &answer, &desk.error);
         stops++) {
        cr_assert_eq(desk.error.kind, ERROR_BUDGET);
        desk.budget.node_limit *= 2;
        budget_start(&desk.budget);
    }
    cr_assert_gt(stops, 1);
    cr_assert_eq(answer.value, VALUE_WIN);
    solver_free(solver);
    close_desk(&desk);
}
