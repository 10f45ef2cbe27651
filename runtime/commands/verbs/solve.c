#include "runtime/commands/command.h"

#include <inttypes.h>

#include "runtime/commands/line_view.h"
#include "runtime/commands/proofs/strategies.h"
#include "runtime/commands/solving/solve_concurrent.h"
#include "runtime/commands/solving/solve_construct.h"
#include "runtime/commands/solving/solve_lg.h"
#include "runtime/commands/solving/solve_via.h"
#include "runtime/commands/solving/value_name.h"
#include "runtime/commands/team.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"
#include "runtime/search/solve.h"
#include "runtime/search/threats.h"

/* A value of --method. It has `search`, or else `run` if it needs options or adds to the answer; that
 * fills in the solution as a SolveMethod does. Its name is also among the choices in options.def. */
typedef struct {
    const char *name;
    SolveMethod *search;
    bool (*run)(Command *command, const SolveRequest *request, Solution *solution, Error *error);
    bool keeps_checkpoint;
} Method;

/* The first is the default. */
static const Method methods[] = {
    {"auto", .search = solve_auto, .keeps_checkpoint = true},
    {"alphabeta", .search = solve_alphabeta, .keeps_checkpoint = true},
    {"pns", .search = solve_pns, .keeps_checkpoint = true},
    {"retrograde", .search = solve_retrograde, .keeps_checkpoint = true},
    {THREATS_METHOD, .search = solve_lambda},
    {"tables", .search = solve_tables},
    {"construct", .run = solve_by_construction},
    {"lg", .run = solve_by_lg},
};

static bool is_decisive(Value value) {
    return value == VALUE_WIN || value == VALUE_LOSS;
}

static void write_length(uint32_t turns, bool is_exact, Text *text) {
    text_format(text, " in %s%" PRIu32 " %s", is_exact ? "" : "at most ", turns,
                turns == 1 ? "ply" : "plies");
}

static void write_margin(int64_t margin, Text *text) {
    if (margin)
        text_format(text, " by %" PRId64, margin < 0 ? -margin : margin);
}

/* Says what is known of a value that is not. */
static void put_bounds(Command *command, const Solution *solution) {
    Text *text = &command->text;
    command_put(command, "at_least", json_string(solution->cannot_lose ? "draw" : "loss"));
    command_put(command, "at_most", json_string(solution->cannot_win ? "draw" : "win"));
    command_put(command, "no_win_within", json_integer(solution->open_turns));
    if (solution->cannot_win || solution->cannot_lose)
        text_format(text, " (at %s a draw)", solution->cannot_win ? "best" : "worst");
    if (solution->open_turns) {
        text_add(text, "; neither side can force a win");
        write_length(solution->open_turns, true, text);
    }
    text_add_char(text, '\n');
}

static void put_value(Command *command, const Solution *solution) {
    const Program *program = command->program;
    Text *text = &command->text;
    const bool has_length = is_decisive(solution->value) && solution->is_shortest;
    command_put(command, "value", json_string(value_name(solution->value)));
    command_put(command, "proved", json_boolean(solution->is_proved));
    command_put(command, "plies", has_length ? json_integer(solution->turns) : json_null());
    text_format(text, "value: %s for %s", value_name(solution->value),
                program->sides[state_mover(program, line_state(command->line))]);
    if (solution->has_margin)
        command_put(command, "margin", json_integer(solution->margin));
    write_margin(solution->margin, text);
    if (solution->turns)
        write_length(solution->turns, has_length, text);
    if (solution->value == VALUE_UNKNOWN)
        put_bounds(command, solution);
    else if (!solution->move_count)
        text_add(text, " (the game is over)\n");
    else if (solution->doubt)
        text_format(text, " (not proved: %s)\n", solution->doubt);
    else if (solution->is_proved)
        text_add(text, " (proved)\n");
    else
        text_add(text, " (not proved: the rule on repetition was set aside)\n");
}

static void put_best(Command *command, const Solution *solution, size_t most) {
    const State *state = line_state(command->line);
    json_t *best = json_array();
    size_t count = 0;
    if (solution->value == VALUE_UNKNOWN)
        most = solution->doubt && solution->line.count; /* an estimate still has its move */
    for (; count < most && count < solution->move_count && solution->moves[count].value == solution->value;
         count++) {
        text_add(&command->text, count ? " " : "best:  ");
        notation_write(command->referee, state, solution->moves[count].move, &command->text);
        command_append(command, best, json_of_move(command->referee, state, solution->moves[count].move));
    }
    text_add(&command->text, count ? "\n" : "");
    command_put(command, "best", best);
}

static void put_every_move(Command *command, const Solution *solution, Text *text) {
    json_t *moves = json_array();
    Text name = {0};
    for (size_t i = 0; i < solution->move_count; i++) {
        const RatedMove *rated = &solution->moves[i];
        const bool has_length = is_decisive(rated->value) && rated->is_shortest;
        text_cut(&name, 0);
        notation_write(command->referee, line_state(command->line), rated->move, &name);
        text_format(text, "%s  %-10s %s", i ? "" : "\n", text_string(&name), value_name(rated->value));
        write_margin(rated->margin, text);
        if (is_decisive(rated->value) && rated->turns)
            write_length(rated->turns, has_length, text);
        text_add_char(text, '\n');
        command_append(command, moves,
                       json_pack("{s:o, s:s, s:o, s:o*}", "move", json_of_text(&name), "value",
                                 value_name(rated->value), "plies",
                                 has_length ? json_integer(rated->turns) : json_null(), "margin",
                                 rated->has_margin ? json_integer(rated->margin) : NULL));
    }
    command_put(command, "moves", moves);
    text_free(&name);
}

/* Returns whether the line ends the game in fewer turns than the length that was given as a bound. */
static bool line_ends_early(const Command *command, const Solution *solution) {
    Line *line = command->line;
    const size_t first = line_length(line);
    const uint64_t last_turn = line_turns(line) + solution->turns;
    Error ignored;
    for (size_t i = 0; i < solution->line.count && line_play(line, solution->line.moves[i], &ignored); i++)
        continue;
    const bool is_early = !solution->is_shortest && line_turns(line) < last_turn &&
                          claim_outcome(line).result != RESULT_ONGOING;
    while (line_length(line) > first)
        line_undo(line);
    return is_early;
}

static void put_tally(Command *command, const char *key, const char *title, const Tally *tally, Text *text) {
    const char *const *sides = command->program->sides;
    command_put(command, key,
                json_pack("{s:o, s:I}", "wins", json_of_sides(command->program, tally->wins), "draws",
                          (json_int_t)tally->draws));
    text_format(text, "%s %s wins %" PRIu64 ", %s wins %" PRIu64 ", drawn %" PRIu64 "\n", title, sides[0],
                tally->wins[0], sides[1], tally->wins[1], tally->draws);
}

/* With one line a position, these go into the JSON only. */
static void put_details(Command *command, const Solution *solution, bool has_every_move) {
    const uint64_t nodes = command->budget.nodes - solution->local_nodes;
    Text details = {0};
    if (has_every_move)
        put_every_move(command, solution, &details);
    text_add_char(&details, '\n');
    if (solution->is_complete) {
        put_tally(command, "in_play", "states in play: ", &solution->in_play, &details);
        put_tally(command, "finished", "states finished:", &solution->finished, &details);
    }
    if (!option_is_given(&command->options, OPTION_EACH))
        text_add(&command->text, text_string(&details));
    command_put(command, "states", json_integer((json_int_t)solution->states));
    command_put(command, "nodes", json_integer((json_int_t)nodes));
    command_put(command, "local_nodes", json_integer((json_int_t)solution->local_nodes));
    text_cut(&details, 0);
    if (solution->states)
        text_format(&details, "%" PRIu64 " states and ", solution->states);
    text_format(&details, "%" PRIu64 " nodes", nodes);
    if (solution->local_nodes)
        text_format(&details, " and %" PRIu64 " local nodes", solution->local_nodes);
    command_put_effort(command, text_string(&details));
    command->text.failed |= details.failed;
    text_free(&details);
}

/* Of the methods, only retrograde analysis spreads over ranks. */
static const Method *chosen_method(const Command *command) {
    static const Method via = {"via", .run = solve_by_mapping};
    if (option_is_given(&command->options, OPTION_VIA))
        return &via;
    const char *name = option_text(&command->options, OPTION_METHOD);
    if (!name || strcmp(name, methods->name) == 0)
        name = command->cluster || option_is_given(&command->options, OPTION_SPILL) ? "retrograde"
                                                                                    : methods->name;
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (strcmp(name, methods[i].name) == 0)
            return &methods[i];
    return methods;
}

static bool check_options(const Command *command, const Method *method, Error *error) {
    const Options *options = &command->options;
    const bool is_concurrent = command->program->turn_order == TURNS_TOGETHER;
    if (option_is_given(options, OPTION_PROVE) && method->run != solve_by_lg)
        return error_set(error, ERROR_USAGE, "--prove goes with --method lg, whose value is an estimate");
    if (option_is_given(options, OPTION_SVG) && method->run != solve_by_construction)
        return error_set(error, ERROR_USAGE, "--svg goes with --method construct, whose zones it draws");
    if (option_is_given(options, OPTION_CHECKPOINT) && (!method->keeps_checkpoint || is_concurrent))
        return error_set(
            error, ERROR_USAGE,
            "--checkpoint goes with the methods auto, alphabeta, pns and retrograde, and not with "
            "`turns together`");
    if ((command->cluster || option_is_given(options, OPTION_SPILL)) &&
        (method->search != solve_retrograde || is_concurrent))
        return error_set(error, ERROR_USAGE, "%s with --method retrograde, and not with `turns together`",
                         command->cluster ? "several ranks go" : "--spill goes");
    return strategies_check_options(command, error);
}

static bool solve_with(Command *command, const Method *method, Team *team, Error *error) {
    const Options *options = &command->options;
    SolveRequest request = {
        .needs_every_state = method->search == solve_retrograde,
        .needs_every_move = option_is_given(options, OPTION_ALL),
        .needs_shortest = option_is_given(options, OPTION_SHORTEST),
        .threads = command_threads(command),
        .facilities = method->keeps_checkpoint ? &team->facilities : NULL,
    };
    if (command->program->turn_order == TURNS_TOGETHER &&
        (method->search == solve_auto || method->search == solve_retrograde))
        return solve_concurrent(command, &request, error);
    Solution solution = {.value = VALUE_UNKNOWN};
    bool is_done = method->run ? method->run(command, &request, &solution, error)
                               : method->search(command->line, &request, &command->budget, &solution, error);
    team_part(team, command);
    /* A strategy is made by one process, which finds the states again. */
    Facilities alone = {.spill_folder = team->facilities.spill_folder};
    request.facilities = &alone;
    if (cluster_rank(command->cluster) == 0 && (is_done || error->kind == ERROR_BUDGET)) {
        command_put(command, "method", json_string(solution.method ? solution.method : method->name));
        put_value(command, &solution);
        put_best(command, &solution, request.needs_every_move ? SIZE_MAX : 1);
        const char *heading = option_is_given(options, OPTION_EACH) ? NULL : "line:  ";
        is_done &= command_put_line(command, &solution.line, heading, " ...", error);
        if (heading && line_ends_early(command, &solution))
            text_add(&command->text, "       (this line is shorter: the loser need not play its longest "
                                     "defence; see --shortest)\n");
        if (heading && solution.margin && solution.turns > 1)
            text_add(&command->text,
                     "       (lengths are for a win by any margin; the greatest may take longer)\n");
        is_done = is_done && strategies_of_solution(command, &request, &solution, error);
        put_details(command, &solution, request.needs_every_move);
        team_put_account(team, command);
    }
    solution_free(&solution);
    return is_done;
}

static bool run(Command *command, Error *error) {
    const Method *method = chosen_method(command);
    if (!check_options(command, method, error))
        return false;
    Team team;
    const bool is_done = team_open(&team, command, method->search == solve_retrograde, error) &&
                         solve_with(command, method, &team, error);
    team_close(&team);
    return is_done;
}

const Verb verb_solve = {
    .name = "solve",
    .summary = "prove the position's value and find a best move",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .spreads = true,
    .options = OPTION_LIST(OPTION_METHOD, OPTION_ALL, OPTION_SHORTEST, OPTION_CERTIFICATE, OPTION_TREE,
                           OPTION_LIMIT, OPTION_SVG, OPTION_PROVE, OPTION_VIA, OPTION_CHECKPOINT,
                           OPTION_CHECKPOINT_EVERY, OPTION_SPILL),
    .run = run,
};
