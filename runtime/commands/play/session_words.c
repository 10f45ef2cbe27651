/* What the user may type in `play`. */
#include "runtime/commands/play/session.h"

#include <strings.h>

#include "runtime/base/spelling.h"
#include "runtime/formats/move_list.h"
#include "runtime/formats/record_file.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"

typedef struct {
    const char *name;
    const char *operand; /* for the help; NULL if it takes none */
    const char *help;
    bool (*run)(Session *session, const char *operand, Error *error);
} Order;

static int mover_before(const Command *command, size_t index) {
    return state_mover(command->program, line_state_before(command->line, index));
}

static bool say_text(const Session *session, Text *text, Error *error) {
    const bool is_whole = !text->failed;
    session_say(session, text_string(text));
    text_free(text);
    return is_whole || error_out_of_memory(error);
}

static bool list_moves(Session *session, const char *operand, Error *error) {
    (void)operand;
    const Command *command = session->command;
    if (session_is_over(session))
        return error_set(error, ERROR_INPUT, "the game is over");
    Text texts = {0};
    notation_write_all(command->referee, line_state(command->line), &texts);
    for (size_t at = 0; at + 1 < texts.length; at++)
        if (!texts.bytes[at])
            texts.bytes[at] = ' ';
    return say_text(session, &texts, error);
}

static bool give_hint(Session *session, const char *operand, Error *error) {
    (void)operand;
    const Command *command = session->command;
    if (!session_consult(session, session->adviser, error))
        return false;
    Text text = {0};
    text_add(&text, "hint: ");
    notation_write(command->referee, line_state(command->line), session->choice.line.moves[0], &text);
    text_format(&text, " (%s)", text_string(&session->choice.reason));
    choice_free(&session->choice);
    return say_text(session, &text, error);
}

static bool go(Session *session, const char *operand, Error *error) {
    (void)operand;
    return session_consult(session, session->adviser, error) &&
           line_play(session->command->line, session->choice.line.moves[0], error);
}

/* Goes back to the start of the last turn in which the user has moved. */
static bool undo(Session *session, const char *operand, Error *error) {
    (void)operand;
    const Command *command = session->command;
    size_t length = line_length(command->line);
    while (length && !session->is_human[mover_before(command, length - 1)])
        length--;
    if (!length)
        return error_set(error, ERROR_INPUT, "there is no move of yours to take back");
    length--;
    while (length && state_is_mid_turn(command->program, line_state_before(command->line, length)))
        length--;
    while (line_length(command->line) > length)
        line_undo(command->line);
    session->announced = length;
    session->is_shown = false;
    return true;
}

static bool show(Session *session, const char *operand, Error *error) {
    (void)operand;
    const Command *command = session->command;
    session_show(session);
    Text text = {0};
    text_add(&text, "position: ");
    position_write(command->referee, line_state_before(command->line, agent_visible_length(command->line)),
                   &text);
    return say_text(session, &text, error);
}

static bool save(Session *session, const char *path, Error *error) {
    if (!command_may_write(path, error) || !record_file_save(path, session->command->line, error))
        return false;
    Text text = {0};
    text_format(&text, "saved; to go on from here, give `play` --record %s", path);
    return say_text(session, &text, error);
}

static bool quit(Session *session, const char *operand, Error *error) {
    (void)operand, (void)error;
    session->has_ended = true;
    return true;
}

static bool help(Session *session, const char *operand, Error *error);

static const Order orders[] = {
    {"moves", NULL, "list the legal moves", list_moves},
    {"hint", NULL, "suggest a move", give_hint},
    {"go", NULL, "make that move", go},
    {"undo", NULL, "take back your last turn, and the reply", undo},
    {"show", NULL, "draw the board again", show},
    {"save", "FILE", "save the game: as .pgn, as .sgf, or else as a list of moves", save},
    {"help", NULL, "print this list", help},
    {"quit", NULL, "stop playing", quit},
    {0},
};

static bool help(Session *session, const char *operand, Error *error) {
    (void)operand, (void)error;
    session_say(session, "Type a move, or one of these. Ctrl-C makes the agent move at once.");
    for (const Order *each = orders; each->name; each++)
        fprintf(session->output, "  %-5s %-4s  %s\n", each->name, each->operand ? each->operand : "",
                each->help);
    return true;
}

void session_list_words(void *session, Text *words) {
    const Command *command = ((const Session *)session)->command;
    if (!session_is_over(session))
        notation_write_all(command->referee, line_state(command->line), words);
    for (const Order *each = orders; each->name; each++)
        text_add_bytes(words, each->name, strlen(each->name) + 1);
}

/* All of the moves are played, or none. */
static bool play_moves(Session *session, const char *typed, Error *error) {
    const Command *command = session->command;
    if (session_is_over(session))
        return error_set(error, ERROR_INPUT, "the game is over; you can `undo`, `save` or `quit`");
    const size_t length = line_length(command->line);
    bool is_done = move_list_play(command->line, typed, error);
    if (is_done && line_length(command->line) == length)
        is_done = error_set(error, ERROR_INPUT, "`%.80s` is no move", typed);
    for (size_t index = length; is_done && index < line_length(command->line); index++)
        if (!session->is_human[mover_before(command, index)])
            is_done = error_set(error, ERROR_INPUT, "that goes on into %s's turn; type your own move alone",
                                command->program->sides[mover_before(command, index)]);
    while (!is_done && line_length(command->line) > length)
        line_undo(command->line);
    return is_done;
}

static bool run_order(Session *session, const Order *order, const char *operand, Error *error) {
    if (order->operand && !*operand)
        return error_set(error, ERROR_INPUT, "this is written `%s %s`", order->name, order->operand);
    if (!order->operand && *operand)
        return error_set(error, ERROR_INPUT, "`%s` takes nothing after it", order->name);
    return order->run(session, operand, error);
}

/* A legal move comes first, whatever the game calls it. */
bool session_obey(Session *session, const char *typed, Error *error) {
    const Command *command = session->command;
    Move move = NO_MOVE;
    if (!session_is_over(session) &&
        notation_read(command->referee, line_state(command->line), typed, &move, error))
        return line_play(command->line, move, error);
    const size_t length = strcspn(typed, " \t");
    Spelling spelling = {.written = typed};
    for (const Order *each = orders; each->name; each++) {
        if (strlen(each->name) == length && strncasecmp(each->name, typed, length) == 0)
            return run_order(session, each, typed + length + strspn(typed + length, " \t"), error);
        spelling_offer(&spelling, each->name);
    }
    if (play_moves(session, typed, error))
        return true;
    return spelling.best && length > 2 && error_append(error, "\ndid you mean `%s`?", spelling.best);
}
