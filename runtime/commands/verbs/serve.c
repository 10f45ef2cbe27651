#include "runtime/commands/serve/listener.h"

#include <stdlib.h>

#include "runtime/commands/agents.h"
#include "runtime/commands/output.h"
#include "runtime/game/value.h"

/* A game that does not compile yet has no sides to check against. */
static bool check_players(const Command *command, const Program *program, Error *error) {
    const char *agent = option_text(&command->options, OPTION_AGENT);
    const char *name = option_text(&command->options, OPTION_AS);
    Arena arena = {0};
    Entrant entrant;
    const bool is_agent = !agent || agents_read(agent, (AgentSetup){.threads = 1}, &arena, &entrant, error);
    arena_free(&arena);
    int side = 0;
    if (!is_agent || !name || !program || strcmp(name, "both") == 0 || strcmp(name, "neither") == 0 ||
        value_read_side(program, name, &side, error))
        return is_agent;
    error->kind = ERROR_USAGE;
    return error_prefix(error, "--as: ");
}

/* The address is the answer, and it is wanted now rather than at the end. */
static bool announce(Command *command, int port) {
    Text address = {0};
    text_format(&address, "http://127.0.0.1:%d/", port);
    text_format(&command->text, "open %s in a browser; Ctrl-C stops the server\n", text_string(&address));
    command_put(command, "url", json_of_text(&address));
    text_free(&address);
    command->status = output_deliver(command, NULL);
    command->options.values[OPTION_JSON] = NULL;
    return command->status == STATUS_ANSWER;
}

/* The signals are blocked in every thread, so that this one can wait for them. A second ends the process. */
static bool serve_until_stopped(Command *command, Site *site, Error *error) {
    sigset_t stops;
    sigset_t before;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, &before);
    int port = (int)option_number(&command->options, OPTION_PORT, USUAL_PORT);
    Listener *listener = listener_start(site, &port, error);
    int received = 0;
    if (listener && announce(command, port))
        sigwait(&stops, &received);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (listener)
        listener_stop(listener);
    return listener != NULL;
}

static bool run(Command *command, Error *error) {
    setenv("NO_COLOR", "1", 1); /* the verbs draw for this terminal, but their text goes to the page */
    Served *served = served_open(command, error);
    if (!served)
        return false;
    Revision *revision = served_borrow(served);
    const bool are_known = check_players(command, revision ? revision->game->program : NULL, error);
    served_give_back(served, revision);
    Site *site = are_known ? site_open(command, served, error) : NULL;
    const bool is_done = site && serve_until_stopped(command, site, error);
    site_close(site);
    served_close(served);
    return is_done;
}

const Verb verb_serve = {
    .name = "serve",
    .summary = "play and analyse in a web browser, which follows each change to the file",
    .needs = NEEDS_SOURCE,
    .pace = PACE_VARIED,
    .options = OPTION_LIST(OPTION_PORT, OPTION_POSITION, OPTION_RECORD, OPTION_GAME, OPTION_AT, OPTION_MOVES,
                           OPTION_TURN, OPTION_AGENT, OPTION_AS, OPTION_TIME, OPTION_ENGINE, OPTION_MEMORY,
                           OPTION_THREADS),
    .run = run,
};
