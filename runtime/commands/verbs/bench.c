#include "runtime/commands/command.h"

#include <inttypes.h>

#include "runtime/search/playouts.h"

static const double USUAL_SECONDS = 1;

static void write_tally(const Program *program, const PlayoutTally *tally, double seconds, Text *text) {
    const double playouts = (double)tally->playouts;
    text_format(text, "%" PRIu64 " playouts, %.0f a second\n", tally->playouts, playouts / seconds);
    text_format(text, "%" PRIu64 " states, %.0f a second, %.1f a playout\n", tally->states,
                (double)tally->states / seconds, (double)tally->states / playouts);
    for (int side = 0; side < SIDE_COUNT; side++)
        text_format(text, "%s wins %.1f%%, ", program->sides[side],
                    100 * (double)tally->wins[side] / playouts);
    text_format(text, "draws %.1f%%\n", 100 * (double)tally->draws / playouts);
    if (tally->cut)
        text_format(text, "%" PRIu64 " of the draws were cut off before their end\n", tally->cut);
}

static bool run(Command *command, Error *error) {
    Budget *budget = &command->budget;
    if (budget->time_limit == 0 && !budget->node_limit)
        budget->time_limit = USUAL_SECONDS;
    const unsigned threads = (unsigned)option_number(&command->options, OPTION_THREADS, 1);
    PlayoutTally tally;
    if (!playouts_run(command->line, threads, budget, &tally, error))
        return false;
    write_tally(command->program, &tally, budget_seconds(budget), &command->text);
    command_put(command, "playouts", json_integer((json_int_t)tally.playouts));
    command_put(command, "states", json_integer((json_int_t)tally.states));
    command_put(command, "wins", json_of_sides(command->program, tally.wins));
    command_put(command, "draws", json_integer((json_int_t)tally.draws));
    command_put(command, "cut", json_integer((json_int_t)tally.cut));
    command_put_effort(command, NULL);
    /* Here the time and the nodes are the size of the job, so only Ctrl-C cuts it short. */
    return budget->stop != STOP_INTERRUPT || budget_error(budget, error);
}

const Verb verb_bench = {
    .name = "bench",
    .summary = "time random games, for --time seconds or --nodes moves",
    .needs = NEEDS_POSITION,
    .pace = PACE_LONG,
    .run = run,
};
