#include "runtime/commands/line_view.h"
#include "runtime/commands/output.h"
#include "runtime/commands/playback.h"
#include "runtime/engine/engine.h"
#include "runtime/formats/encoding.h"
#include "runtime/formats/record_file.h"
#include "runtime/game/position.h"

/* The game as some record has it, where that is not as the call has it. Zero is none. */
typedef struct {
    Program *program;
    Game *game;
    Referee *referee;
    Line *line;
    bool is_only_resized;
} Variant;

typedef struct {
    Command *command;
    Variant variant;
    bool has_answer; /* the command holds one that is not printed yet */
    bool has_failed;
} Session;

static void variant_close(Variant *variant) {
    line_free(variant->line);
    referee_free(variant->referee);
    engine_close(variant->game);
    program_free(variant->program);
    *variant = (Variant){0};
}

/* Returns a line of a game that suits the record, or NULL with an error. */
static Line *line_for(Session *session, const Record *record, Error *error) {
    Command *command = session->command;
    Variant *variant = &session->variant;
    if (playback_suits(command, command->program, record))
        return command->line;
    /* A record that gives no params means the usual ones, which the last variant may not have. */
    if (variant->line && variant->is_only_resized && !record->param_count &&
        playback_suits(command, variant->program, record))
        return variant->line;
    variant_close(variant);
    variant->is_only_resized = !record->param_count;
    const EngineChoice choice = command->game->native ? ENGINE_JIT : ENGINE_INTERPRETER;
    variant->program = playback_reopen(command, command->program, record, error);
    variant->game = variant->program ? engine_open(variant->program, choice, NULL, error) : NULL;
    if (!variant->game)
        return NULL;
    variant->referee = referee_new(variant->game, 0);
    if (variant->referee)
        variant->line = line_new(variant->referee, error);
    else
        error_out_of_memory(error);
    return variant->line;
}

static void put_tags(Command *command, const Record *record) {
    json_t *tags = json_object();
    for (size_t index = record->tag_count; index-- > 0;)
        command_set(command, tags, record->tags[index].name, json_of_string(record->tags[index].value));
    command_put(command, "tags", tags);
}

static void write_players(const Record *record, Text *text) {
    enum { LONGEST_NAME = 60 };
    const char *first = record_tag(record, "White") ? record_tag(record, "White") : record_tag(record, "PB");
    const char *second = record_tag(record, "Black") ? record_tag(record, "Black") : record_tag(record, "PW");
    if (!first || !second || (strcmp(first, "?") == 0 && strcmp(second, "?") == 0))
        return;
    text_add(text, " (");
    encoding_add_printable(text, first, LONGEST_NAME);
    text_add(text, " against ");
    encoding_add_printable(text, second, LONGEST_NAME);
    text_add_char(text, ')');
}

static void put_end(Command *command, const Line *line, Progress progress) {
    Referee *referee = line_referee(line);
    Text *text = &command->text;
    command_put(command, "plies", json_integer((json_int_t)progress.plies));
    command_put(command, "illegal",
                progress.is_illegal ? json_integer((json_int_t)progress.plies + 1) : json_null());
    const Outcome outcome = command_put_standing(command, line);
    text_format(text, ": %zu %s", progress.plies, progress.plies == 1 ? "ply" : "plies");
    if (progress.is_illegal)
        text_add(text, ", and then an illegal move");
    else if (outcome.result == RESULT_WIN)
        text_format(text, ", and %s has won", referee->program->sides[outcome.winner]);
    else if (outcome.result == RESULT_DRAW)
        text_add(text, ", and a draw");
    text_add(text, "\n  position: ");
    position_write(referee, line_state(line), text);
    text_add_char(text, '\n');
    command_put_fen(command, line, "  fen: ");
}

static bool replay_game(Session *session, const char *path, const Record *record, size_t number,
                        Error *error) {
    Command *command = session->command;
    command_put(command, "file", json_of_string(path));
    command_put(command, "game", json_integer((json_int_t)number));
    Line *line = line_for(session, record, error);
    if (!line)
        return error_prefix(error, "%s, game %zu: ", path, number);
    Progress progress;
    const bool is_played = playback_play(line, record, SIZE_MAX, &progress, error);
    if (is_played || progress.is_illegal) {
        encoding_add_printable(&command->text, path, strlen(path));
        text_format(&command->text, ", game %zu", number);
        write_players(record, &command->text);
        put_end(command, line, progress);
        put_tags(command, record);
    }
    budget_spend(&command->budget, progress.plies);
    if (referee_has_fault(line_referee(line)))
        return line_take_fault(line, error);
    return is_played || error_prefix(error, "%s:", path);
}

/* Each game is an answer of its own. The frame prints the last, so one is printed here only when
 * another is to follow. */
static void make_way(Session *session, Error *error) {
    if (session->has_answer)
        session->has_failed |= output_deliver(session->command, error->kind ? error : NULL) != STATUS_ANSWER;
    *error = (Error){0};
    session->has_answer = true;
}

/* Leaves in `error` that of the last answer, if it has one. Returns whether to go on. */
static bool replay_file(Session *session, const char *path, Error *error) {
    Budget *budget = &session->command->budget;
    Collection collection = {0};
    Error fault = {0};
    const bool is_read = record_file_read(path, &collection, &fault);
    bool may_go_on = true;
    for (size_t index = 0; may_go_on && index < collection.count; index++) {
        make_way(session, error);
        may_go_on = !output_has_failed() && (budget_check(budget) || budget_error(budget, error));
        if (may_go_on && replay_game(session, path, &collection.records[index], index + 1, error))
            *error = (Error){0};
    }
    if (may_go_on && !is_read) {
        make_way(session, error);
        command_put(session->command, "file", json_of_string(path));
        *error = fault;
    }
    collection_free(&collection);
    return may_go_on;
}

static bool run(Command *command, Error *error) {
    Session session = {.command = command};
    for (size_t index = 0; index < command->operand_count; index++)
        if (!replay_file(&session, command->operands[index], error))
            break;
    variant_close(&session.variant);
    if (session.has_failed)
        command->status = STATUS_FAULT;
    return error->kind == ERROR_NONE;
}

const Verb verb_replay = {
    .name = "replay",
    .summary = "check and replay the games of PGN, SGF or move-list files",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .needs = NEEDS_GAME,
    .run = run,
};
