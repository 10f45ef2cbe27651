#include "runtime/commands/matches/contest.h"

#include <inttypes.h>
#include <math.h>

#include "runtime/commands/line_view.h"
#include "runtime/commands/team.h"

enum { USUAL_GAMES = 20 };

static const double USUAL_SECONDS = 0.1;

/* The arrays are by agent, but for `side_wins`. */
typedef struct {
    Command *command;
    const char *names[SIDE_COUNT];
    uint64_t games, draws, cut, turns;
    uint64_t wins[SIDE_COUNT], side_wins[SIDE_COUNT], moves[SIDE_COUNT], nodes[SIDE_COUNT];
    double seconds[SIDE_COUNT];
    json_t *results; /* by game; NULL unless JSON is asked for */
} Score;

static json_t *describe_game(const Score *score, const Bout *bout, Line *line) {
    const Program *program = score->command->program;
    const bool is_won = bout->outcome.result == RESULT_WIN;
    json_t *moves = json_of_line(line, 0);
    return json_pack("{s:{s:o, s:o}, s:o, s:I, s:o, s:o}", "agents", program->sides[bout->sides[0]],
                     json_of_string(score->names[0]), program->sides[bout->sides[1]],
                     json_of_string(score->names[1]), "outcome",
                     json_of_string(is_won ? program->sides[bout->outcome.winner] : "draw"), "turns",
                     (json_int_t)bout->turns, "position",
                     json_of_position(line_referee(line), line_state_before(line, 0)), "moves", moves);
}

static bool record(void *context, const Bout *bout, Line *line, Error *error) {
    Score *score = context;
    const bool is_won = bout->outcome.result == RESULT_WIN;
    score->games++;
    score->draws += !is_won;
    score->cut += bout->is_cut;
    score->turns += bout->turns;
    score->side_wins[bout->outcome.winner] += is_won;
    for (int i = 0; i < SIDE_COUNT; i++) {
        score->wins[i] += is_won && bout->outcome.winner == bout->sides[i];
        score->moves[i] += bout->moves[i];
        score->nodes[i] += bout->nodes[i];
        score->seconds[i] += bout->seconds[i];
    }
    if (!score->results)
        return true;
    while (json_array_size(score->results) <= bout->number)
        if (json_array_append_new(score->results, json_null()) != 0)
            return error_out_of_memory(error);
    return json_array_set_new(score->results, bout->number, describe_game(score, bout, line)) == 0 ||
           error_out_of_memory(error);
}

static void write_rating(double share, Text *text) {
    if (share > 0 && share < 1)
        text_format(text, "%+.0f", 400 * log10(share / (1 - share)));
    else
        text_add(text, share > 0 ? "+infinity" : "-infinity");
}

static void put_score(Command *command, const Score *score) {
    Text *text = &command->text;
    const double points = (double)score->wins[0] + (double)score->draws / 2;
    const Interval interval = match_interval(points, score->games);
    text_format(text, "%s scores ", score->names[0]);
    command_put(command, "score", json_real(points / (double)score->games));
    command_put(command, "interval", contest_write_share(points, score->games, text));
    text_add(text, " with 95% confidence; in Elo, from ");
    write_rating(interval.low, text);
    text_add(text, " to ");
    write_rating(interval.high, text);
    text_format(text, "\n%s wins %" PRIu64 " and %s %" PRIu64 "; a game lasts %.1f turns\n",
                command->program->sides[0], score->side_wins[0], command->program->sides[1],
                score->side_wins[1], (double)score->turns / (double)score->games);
}

static json_t *json_by_agent(const Score *score, const uint64_t counts[SIDE_COUNT]) {
    return json_pack("{s:I, s:I}", score->names[0], (json_int_t)counts[0], score->names[1],
                     (json_int_t)counts[1]);
}

static void put_answer(Command *command, const Score *score) {
    Text *text = &command->text;
    for (int i = 0; i < SIDE_COUNT; i++) {
        const double moves = score->moves[i] ? (double)score->moves[i] : 1;
        text_format(text, "%s wins %" PRIu64 " of %" PRIu64 ", with %.0f nodes and %.3f s a move\n",
                    score->names[i], score->wins[i], score->games, (double)score->nodes[i] / moves,
                    score->seconds[i] / moves);
    }
    text_format(text, "%" PRIu64 " drawn", score->draws);
    if (score->cut)
        text_format(text, ", of which %" PRIu64 " were cut off (see --max-turns)", score->cut);
    text_add_char(text, '\n');
    command_put(command, "agents", json_pack("[s, s]", score->names[0], score->names[1]));
    command_put(command, "games", json_integer((json_int_t)score->games));
    command_put(command, "wins", json_by_agent(score, score->wins));
    command_put(command, "draws", json_integer((json_int_t)score->draws));
    command_put(command, "cut", json_integer((json_int_t)score->cut));
    command_put(command, "side_wins", json_of_sides(command->program, score->side_wins));
    command_put(command, "move_count", json_by_agent(score, score->moves));
    command_put(command, "nodes", json_by_agent(score, score->nodes));
    if (score->games)
        put_score(command, score);
    command_put_effort(command, NULL);
    team_put_ranks(command);
}

static bool play_match(Command *command, Score *score, Arena *arena, Error *error) {
    Match match;
    if (!agents_split(option_text(&command->options, OPTION_AGENTS), score->names, arena, error) ||
        !contest_prepare(command, score->names, USUAL_GAMES, USUAL_SECONDS, arena, &match, error))
        return false;
    if (strcmp(score->names[0], score->names[1]) == 0)
        score->names[1] = arena_format(arena, "%s#2", score->names[0]);
    if (!score->names[1])
        return error_out_of_memory(error);
    match.record = record;
    match.context = score;
    match.cluster = command->cluster;
    if (!team_meet(command, true, error) || !contest_run(command, &match, error))
        return false;
    put_answer(command, score);
    if (score->results)
        command_put(command, "results", json_incref(score->results));
    return score->games == match.games || budget_error(&command->budget, error);
}

static bool run(Command *command, Error *error) {
    Arena arena = {0};
    Score score = {.command = command};
    if (option_is_given(&command->options, OPTION_JSON)) {
        score.results = json_array();
        command->has_lost_memory |= !score.results;
    }
    const bool is_done = play_match(command, &score, &arena, error);
    json_decref(score.results);
    arena_free(&arena);
    return is_done;
}

const Verb verb_match = {
    .name = "match",
    .summary = "play agent against agent, with --time or --nodes for each move",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .spreads = true,
    .options = OPTION_LIST(OPTION_GAMES, OPTION_OPENING, OPTION_STARTS, OPTION_MAX_TURNS),
    .required = OPTION_LIST(OPTION_AGENTS),
    .run = run,
};
