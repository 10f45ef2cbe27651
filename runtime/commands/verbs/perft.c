#include "runtime/commands/command.h"

#include <inttypes.h>

#include "runtime/commands/team.h"
#include "runtime/game/notation.h"
#include "runtime/search/perft.h"

static void put_share(void *context, Move move, uint64_t count) {
    Command *command = context;
    Text name = {0};
    notation_write(command->referee, line_state(command->line), move, &name);
    text_format(&command->text, "%s: %" PRIu64 "\n", text_string(&name), count);
    json_t *shares = json_object_get(command->json, "divide");
    command->has_lost_memory |=
        name.failed || json_object_set_new(shares, text_string(&name), json_integer((json_int_t)count)) != 0;
    text_free(&name);
}

static bool run(Command *command, Error *error) {
    const Options *options = &command->options;
    const PerftRequest request = {
        .depth = (uint32_t)option_number(options, OPTION_DEPTH, 0),
        .has_table = option_is_given(options, OPTION_HASH),
        .threads = command_threads(command),
        .cluster = command->cluster,
        .divide = option_is_given(options, OPTION_DIVIDE) ? put_share : NULL,
        .context = command,
    };
    if (!team_meet(command, true, error))
        return false;
    if (request.divide)
        command_put(command, "divide", json_object());
    uint64_t count = 0;
    const bool is_done = perft(command->line, &request, &command->budget, &count, error);
    if (!is_done && error->kind != ERROR_BUDGET)
        return false;
    text_format(&command->text, "perft(%" PRIu32 ") %s %" PRIu64 "\n", request.depth,
                is_done ? "=" : "is at least", count);
    command_put(command, "depth", json_integer(request.depth));
    command_put(command, "nodes", json_integer((json_int_t)count));
    command_put_effort(command, NULL);
    team_put_ranks(command);
    return is_done;
}

const Verb verb_perft = {
    .name = "perft",
    .summary = "count the sequences of so many turns",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .spreads = true,
    .options = OPTION_LIST(OPTION_DIVIDE, OPTION_HASH),
    .required = OPTION_LIST(OPTION_DEPTH),
    .run = run,
};
