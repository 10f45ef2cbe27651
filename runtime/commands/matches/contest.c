#include "runtime/commands/matches/contest.h"

#include "runtime/commands/start.h"
#include "runtime/search/agents/walk.h"

enum { LINE_SHARE = 8 /* a game's states may take one part in this many of the memory */ };

static bool copy_listed_starts(Command *command, const EpdFile *file, Arena *arena, Match *match,
                               Error *error) {
    const char *path = option_text(&command->options, OPTION_STARTS);
    if (!file->count)
        return error_set(error, ERROR_INPUT, "%s holds no positions", path);
    Start *starts = ARENA_ARRAY(arena, Start, file->count);
    if (!starts)
        return error_out_of_memory(error);
    for (size_t i = 0; i < file->count; i++)
        if (!start_position(command, &file->lines[i], error) ||
            !match_copy_start(command->line, arena, &starts[i], error))
            return error_prefix(error, "%s:%zu: ", path, file->lines[i].number);
    match->starts = starts;
    match->start_count = file->count;
    return true;
}

static bool find_starts(Command *command, Arena *arena, Match *match, Error *error) {
    const char *path = option_text(&command->options, OPTION_STARTS);
    if (!path) {
        Start *start = ARENA_NEW(arena, Start);
        match->starts = start;
        match->start_count = 1;
        return start ? match_copy_start(command->line, arena, start, error) : error_out_of_memory(error);
    }
    if (option_is_given(&command->options, OPTION_EACH))
        return error_set(error, ERROR_USAGE, "--starts and --each both list positions; give one");
    EpdFile file = {0};
    const bool is_done =
        epd_read_file(path, &file, error) && copy_listed_starts(command, &file, arena, match, error);
    epd_free(&file);
    return is_done;
}

/* A line keeps every state, so on a vast board the memory decides. */
static int64_t usual_turns(const AgentSetup *setup) {
    const Program *program = setup->game->program;
    const uint64_t affordable = setup->memory / setup->threads / LINE_SHARE / program->state_size + 1;
    return (int64_t)(affordable < walk_longest_game(program) ? affordable : walk_longest_game(program));
}

bool contest_prepare(Command *command, const char *const names[SIDE_COUNT], uint64_t games, double seconds,
                     Arena *arena, Match *match, Error *error) {
    const Options *options = &command->options;
    AgentSetup usual = agents_setup(command, seconds);
    *match = (Match){
        .game = command->game,
        .opening_turns = (uint64_t)option_number(options, OPTION_OPENING, 0),
        .most_turns = (uint64_t)option_number(options, OPTION_MAX_TURNS, usual_turns(&usual)),
        .seed = usual.seed,
        .threads = usual.threads,
    };
    usual.memory = usual.memory / SIDE_COUNT / usual.threads + 1;
    usual.threads = 1;
    for (int i = 0; i < SIDE_COUNT; i++) {
        if (!agents_read(names[i], usual, arena, &match->entrants[i], error))
            return false;
        const unsigned at_once = command_threads(command) / match->entrants[i].setup.threads;
        if (at_once < match->threads)
            match->threads = at_once ? at_once : 1;
    }
    if (!find_starts(command, arena, match, error))
        return false;
    const uint64_t usual_games = option_is_given(options, OPTION_STARTS) ? 2 * match->start_count : games;
    match->games = (uint64_t)option_number(options, OPTION_GAMES, (int64_t)usual_games);
    return true;
}

bool contest_run(Command *command, const Match *match, Error *error) {
    Budget *budget = &command->budget;
    const uint64_t node_limit = budget->node_limit;
    budget->time_limit = 0;
    budget->node_limit = 0;
    budget->activity = "playing games";
    const bool is_done = match_run(match, budget, error);
    budget->node_limit = node_limit;
    return is_done;
}

json_t *contest_write_share(double points, uint64_t count, Text *text) {
    const Interval interval = match_interval(points, count);
    text_format(text, "%.1f%% (%.1f%% to %.1f%%)", count ? 100 * points / (double)count : 0,
                100 * interval.low, 100 * interval.high);
    return json_pack("[f, f]", interval.low, interval.high);
}
