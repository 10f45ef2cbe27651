#include "runtime/commands/play/session.h"

#include "runtime/commands/line_view.h"
#include "runtime/commands/output.h"
#include "runtime/commands/start.h"
#include "runtime/formats/record_file.h"
#include "runtime/game/state.h"
#include "runtime/game/value.h"
#include "runtime/search/agents/walk.h"

static const double USUAL_SECONDS = 1;

static int mover_of(const Command *command) {
    return state_mover(command->program, line_state(command->line));
}

/* The game starts at the certificate's position, unless the call names another. */
static bool read_certificate(Session *session, const char *path, Error *error) {
    Command *command = session->command;
    const Options *options = &command->options;
    session->certificate_budget =
        (Budget){.memory_limit = command->budget.memory_limit, .interrupted = command->budget.interrupted};
    budget_start(&session->certificate_budget);
    if (!certificate_read_sound(&session->certificate, path, command->line, &session->certificate_budget,
                                error))
        return false;
    return !start_is_named(options) || start_position(command, NULL, error);
}

/* The user meets the certificate's best strategy, and otherwise has the move. */
static int usual_side(const Session *session) {
    const Certificate *certificate = &session->certificate;
    for (size_t i = 0; i < certificate->count; i++)
        if (certificate->count == 1 || certificate->strategies[i].claim.promise == PROMISE_WIN)
            return !certificate->strategies[i].claim.side;
    return mover_of(session->command);
}

static bool seat_players(Session *session, Error *error) {
    const Command *command = session->command;
    const char *name = option_text(&command->options, OPTION_AS);
    int side = usual_side(session);
    if (name && !value_read_side(command->program, name, &side, error)) {
        session->is_human[0] = session->is_human[1] = strcmp(name, "both") == 0;
        error->kind = ERROR_USAGE;
        return session->is_human[0] || strcmp(name, "neither") == 0 || error_prefix(error, "--as: ");
    }
    session->is_human[side] = true;
    return true;
}

static bool open_session(Session *session, Arena *arena, Error *error) {
    Command *command = session->command;
    if (option_is_given(&command->options, OPTION_EACH))
        return error_set(error, ERROR_USAGE, "`play` plays one game, so it does not go with --each");
    const char *path = option_text(&command->options, OPTION_CERTIFICATE);
    if ((path && !read_certificate(session, path, error)) || !seat_players(session, error))
        return false;
    session->announced = line_length(command->line);
    AgentSetup setup = agents_setup(command, USUAL_SECONDS);
    setup.memory = setup.memory / 2 + 1;
    session->opponent = agents_open(agents_named(command), setup, arena, error);
    if (session->opponent)
        session->adviser = agents_open(agents_usual(command->program), setup, arena, error);
    if (!session->adviser)
        return false;
    session->prompt = prompt_new(session->output, session_list_words, session);
    if (!session->prompt)
        return error_out_of_memory(error);
    if (prompt_lack(session->prompt))
        session_say(session, prompt_lack(session->prompt));
    if (prompt_is_interactive(session->prompt))
        session_say(session, "Type a move, or `help`.");
    return true;
}

static bool hear_user(Session *session) {
    const Command *command = session->command;
    if (!session->is_shown)
        session_show(session);
    Text label = {0};
    Text typed = {0};
    text_format(&label, "%s> ", session_is_over(session) ? "" : command->program->sides[mover_of(command)]);
    const bool is_read =
        prompt_read(session->prompt, text_string(&label), command->budget.interrupted, &typed);
    Error error = {0};
    if (is_read && typed.length && *typed.bytes != '#' && !session_obey(session, text_string(&typed), &error))
        output_complain(command, error.message);
    text_free(&label);
    text_free(&typed);
    return is_read;
}

/* With --save the file follows the game, so that nothing is lost however the program ends. */
static bool keep_record(const Command *command, Error *error) {
    const char *path = option_text(&command->options, OPTION_SAVE);
    return !path || record_file_save(path, command->line, error);
}

static bool take_step(Session *session, Error *error) {
    Command *command = session->command;
    const bool is_watched = !session->is_human[0] && !session->is_human[1];
    const bool is_over = session_is_over(session);
    if (referee_has_fault(command->referee))
        return line_take_fault(command->line, error);
    if (is_watched && (is_over || line_turns(command->line) >= walk_longest_game(command->program))) {
        session->has_ended = true;
        return true;
    }
    if (is_over || session->is_human[mover_of(command)]) {
        session->has_ended |= !hear_user(session);
        return true;
    }
    if (is_watched && !state_is_mid_turn(command->program, line_state(command->line)))
        session_show(session);
    return session_consult(session, session->opponent, error) &&
           line_play(command->line, session->choice.line.moves[0], error);
}

static bool play_game(Session *session, Error *error) {
    const Command *command = session->command;
    if (!keep_record(command, error))
        return false;
    while (!session->has_ended && !*command->budget.interrupted && !ferror(session->output)) {
        const size_t length = line_length(command->line);
        if (!take_step(session, error))
            return false;
        if (line_length(command->line) == length)
            continue;
        session->is_shown = false;
        session_announce(session);
        if (!keep_record(command, error))
            return false;
    }
    if (!session->is_shown)
        session_show(session);
    return !*command->budget.interrupted || error_set(error, ERROR_BUDGET, "interrupted");
}

static void put_game(Command *command) {
    Text moves = {0};
    line_write(command->line, 0, &moves);
    if (moves.length)
        text_format(&command->text, "moves: %s\n", text_string(&moves));
    text_free(&moves);
    command_put(command, "moves", json_of_line(command->line, 0));
    command_put_standing(command, command->line);
}

static bool run(Command *command, Error *error) {
    Arena arena = {0};
    Session session = {
        .command = command,
        .output = option_is_given(&command->options, OPTION_JSON) ? stderr : stdout,
    };
    const bool is_open = open_session(&session, &arena, error);
    const bool is_done = is_open && play_game(&session, error);
    if (is_open)
        put_game(command);
    certificate_free(&session.certificate);
    prompt_free(session.prompt);
    choice_free(&session.choice);
    agent_close(session.opponent);
    agent_close(session.adviser);
    arena_free(&arena);
    return is_done;
}

const Verb verb_play = {
    .name = "play",
    .summary = "play in the terminal against an agent, which has --time or --nodes for each move",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .options = OPTION_LIST(OPTION_AGENT, OPTION_AS, OPTION_CERTIFICATE, OPTION_SAVE),
    .run = run,
};
