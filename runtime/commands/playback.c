#include "runtime/commands/playback.h"

#include <stdlib.h>

#include "runtime/base/file.h"
#include "runtime/commands/start.h"
#include "runtime/formats/binding.h"
#include "runtime/formats/move_list.h"
#include "runtime/formats/record_file.h"
#include "runtime/formats/san.h"
#include "runtime/formats/sgf.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"

typedef struct {
    Line *line;
    Referee *referee;
    size_t limit;
    Progress *progress;
} Player;

static bool is_set_up(const Act *act) {
    return act->kind == ACT_STONES || act->kind == ACT_TURN;
}

/* Carries out a run of set-up acts, and only then settles the position. */
static bool edit(const Player *player, const Act **act, const Act *end, State *state, Error *error) {
    const Program *program = player->referee->program;
    int side = state_mover(program, state);
    for (; *act < end && is_set_up(*act); ++*act) {
        if ((*act)->kind == ACT_TURN)
            side = sgf_side(program, (*act)->colour);
        else if (!sgf_set_up(program, (*act)->text, (*act)->colour, state, error))
            return false;
    }
    --*act;
    if (side == state_mover(program, state) && state_equal(program, state, line_state(player->line)))
        return true;
    if (state_is_mid_turn(program, state))
        return error_set(error, ERROR_INPUT, "%s has not finished its turn",
                         program->sides[state_mover(program, state)]);
    referee_give_turn(player->referee, state, side);
    if (referee_has_fault(player->referee))
        return line_take_fault(player->line, error);
    return line_restart(player->line, state, player->progress->plies, error);
}

/* Leaves `*act` at the last act of the run, or at the one that failed. */
static bool set_up(const Player *player, const Act **act, const Act *end, Error *error) {
    const Program *program = player->referee->program;
    State *state = state_new(program, 1);
    if (!state)
        return error_out_of_memory(error);
    state_copy(program, state, line_state(player->line));
    const bool is_done = edit(player, act, end, state, error);
    free(state);
    return is_done;
}

static bool refuse_ply(const Player *player, Error *error) {
    player->progress->is_illegal = error->kind == ERROR_INPUT;
    return error_prefix(error, "ply %zu: ", player->progress->plies + 1);
}

/* Where pieces move between lettered points, a bare number that is no move is a move's number. */
static bool is_move_number(const Program *program, const Act *act) {
    if (act->kind != ACT_NUMBER || program->board.naming != NAMING_LETTERS)
        return false;
    for (uint32_t kind = 0; kind < program->kind_count; kind++)
        if (program->kinds[kind].has_reach)
            return true;
    return false;
}

static bool play_move(const Player *player, const Act *act, Error *error) {
    const State *state = line_state(player->line);
    Move move = NO_MOVE;
    bool is_read = false;
    if (act->kind == ACT_SGF_MOVE) {
        Text text = {0};
        sgf_translate_move(&player->referee->program->board, act->text, &text);
        if (text.failed)
            referee_lack_memory(player->referee);
        is_read = notation_read(player->referee, state, text_string(&text), &move, error);
        text_free(&text);
    } else {
        is_read = san_read(player->referee, state, act->text, &move, error);
    }
    if (referee_has_fault(player->referee))
        return line_take_fault(player->line, error);
    if (!is_read)
        return is_move_number(player->referee->program, act) || refuse_ply(player, error);
    if (!line_play(player->line, move, error))
        return false;
    player->progress->plies += !state_is_mid_turn(player->referee->program, line_state(player->line));
    return true;
}

static bool play_list(const Player *player, const Act *act, Error *error) {
    Line *line = player->line;
    Progress *progress = player->progress;
    const uint64_t earlier = line_turns(line) - progress->plies;
    const bool is_played = move_list_follow(line, act->text, error);
    progress->plies = line_turns(line) - earlier;
    if (progress->plies < player->limit)
        return is_played || refuse_ply(player, error);
    progress->plies = player->limit;
    while (line_turns(line) - earlier > player->limit ||
           state_is_mid_turn(player->referee->program, line_state(line)))
        line_undo(line);
    return true;
}

bool playback_play(Line *line, const Record *record, size_t limit, Progress *progress, Error *error) {
    const Player player = {line, line_referee(line), limit, progress};
    *progress = (Progress){0};
    if (!start_at_text(line, NULL, error))
        return error_prefix(error, "1: ");
    const Act *end = record->act_count ? record->acts + record->act_count : record->acts;
    for (const Act *act = record->acts; act != end; act++) {
        bool is_done = true;
        if (act->kind == ACT_POSITION)
            is_done = start_at_text(line, act->text, error);
        else if (is_set_up(act))
            is_done = set_up(&player, &act, end, error);
        else if (progress->plies == limit)
            break;
        else
            is_done =
                act->kind == ACT_MOVE_LIST ? play_list(&player, act, error) : play_move(&player, act, error);
        if (!is_done)
            return error_prefix(error, "%zu: ", act->line_number);
    }
    return true;
}

static const char *find_setting(const Setting *settings, size_t count, const char *name) {
    for (size_t index = 0; index < count; index++)
        if (strcmp(settings[index].name, name) == 0)
            return settings[index].value;
    return NULL;
}

static bool is_defined(const Command *command, const char *name) {
    return find_setting(command->options.settings, command->options.setting_count, name) != NULL;
}

static bool is_size_defined(const Command *command) {
    return is_defined(command, "size") || is_defined(command, "width") || is_defined(command, "height");
}

/* Returns whether it falls to the record to set this param. */
static bool is_open(const Command *command, const Program *program, const char *name) {
    const bool is_size =
        strcmp(name, "size") == 0 || strcmp(name, "width") == 0 || strcmp(name, "height") == 0;
    return binding_param(program, name) && !(is_size ? is_size_defined(command) : is_defined(command, name));
}

static bool has_size(const Command *command, const Program *program, const Record *record) {
    const Board *board = &program->board;
    return !record->width || !binding_is_rectangle(board) || is_size_defined(command) ||
           (board->extent[0] == record->width && board->extent[1] == record->height);
}

bool playback_suits(const Command *command, const Program *program, const Record *record) {
    for (size_t index = 0; index < record->param_count; index++) {
        const Setting *param = &record->params[index];
        if (is_open(command, program, param->name) &&
            strcmp(binding_param(program, param->name), param->value) != 0)
            return false;
    }
    return has_size(command, program, record);
}

/* Returns how many settings it added. */
static size_t add_size(const Command *command, const Program *program, const Record *record,
                       Setting *settings, Arena *arena) {
    const char *width = arena_format(arena, "%u", record->width);
    const char *height = arena_format(arena, "%u", record->height);
    if (!width || !height || has_size(command, program, record))
        return 0;
    if (record->width == record->height && binding_param(program, "size")) {
        settings[0] = (Setting){"size", width};
        return 1;
    }
    settings[0] = (Setting){"width", width};
    settings[1] = (Setting){"height", height};
    return binding_param(program, "width") && binding_param(program, "height") ? 2 : 0;
}

static Program *open_with(Command *command, const Program *program, const Record *record, Error *error) {
    Options *options = &command->options;
    Setting *given = options->settings;
    const size_t given_count = options->setting_count;
    Setting *settings = ARENA_ARRAY(&options->arena, Setting, given_count + record->param_count + 2);
    if (!settings) {
        error_out_of_memory(error);
        return NULL;
    }
    size_t count = record->param_count ? 0 : add_size(command, program, record, settings, &options->arena);
    for (size_t index = 0; index < record->param_count; index++)
        if (is_open(command, program, record->params[index].name))
            settings[count++] = record->params[index];
    for (size_t index = 0; index < given_count; index++)
        settings[count++] = given[index];

    options->settings = settings;
    options->setting_count = count;
    text_free(&command->remarks); /* the compiler is about to say it all again */
    Program *opened = command->host->open(command, error);
    options->settings = given;
    options->setting_count = given_count;
    if (!opened && error->kind == ERROR_USAGE)
        error->kind = ERROR_INPUT; /* the fault is the record's, not the call's */
    return opened;
}

Program *playback_reopen(Command *command, const Program *program, const Record *record, Error *error) {
    Program *opened = NULL;
    if (!command->host->program && !(opened = open_with(command, program, record, error))) {
        error_prefix(error, "the game cannot be set as the record has it: ");
        return NULL;
    }
    if (opened && has_size(command, opened, record))
        return opened;
    program_free(opened);
    if (has_size(command, program, record))
        error_set(error, ERROR_INPUT, "the record has other params than this game was built with");
    else
        error_set(error, ERROR_INPUT, "the record's board is %u by %u, and this game's is %u by %u%s",
                  record->width, record->height, program->board.extent[0], program->board.extent[1],
                  command->host->program ? "" : "; it needs a param `size`, or `width` and `height`");
    return NULL;
}

/* A game may be saved over its own record, but not over those that share the file. */
static bool spare_records(const Command *command, bool is_whole, Error *error) {
    const char *path = option_text(&command->options, OPTION_RECORD);
    const bool has_others = command->records.count > 1 || !is_whole;
    if (file_is_same(path, option_text(&command->options, OPTION_SVG)))
        return error_set(error, ERROR_USAGE, "--svg would overwrite %s; give it another name", path);
    if (has_others && file_is_same(path, option_text(&command->options, OPTION_SAVE)))
        return error_set(error, ERROR_USAGE,
                         "--save would overwrite the other games in %s; give it another name", path);
    return true;
}

/* Returns the game that --record and --game name, or NULL with an error. */
static const Record *read_chosen(Command *command, Error *error) {
    Collection *collection = &command->records;
    const char *path = option_text(&command->options, OPTION_RECORD);
    const size_t number = (size_t)option_number(&command->options, OPTION_GAME, 1);
    const bool is_read = record_file_read(path, collection, error);
    if (number <= collection->count)
        return spare_records(command, is_read, error) ? &collection->records[number - 1] : NULL;
    if (is_read)
        error_set(error, ERROR_INPUT, "--game %zu: %s holds only %zu", number, path, collection->count);
    return NULL;
}

bool playback_prepare(Command *command, Program **opened, Error *error) {
    if (!option_is_given(&command->options, OPTION_RECORD))
        return true;
    /* The file is read just once, since it may be a pipe. */
    const Record *record = command->record = read_chosen(command, error);
    if (!record || playback_suits(command, command->program, record))
        return record != NULL;
    Program *suited = playback_reopen(command, command->program, record, error);
    if (!suited)
        return error_prefix(error, "%s: ", option_text(&command->options, OPTION_RECORD));
    program_free(*opened);
    command->program = *opened = suited;
    return true;
}

bool playback_start(Command *command, Error *error) {
    const char *path = option_text(&command->options, OPTION_RECORD);
    const int64_t at = option_number(&command->options, OPTION_AT, -1);
    Progress progress;
    if (!playback_play(command->line, command->record, at < 0 ? SIZE_MAX : (size_t)at, &progress, error))
        return error_prefix(error, "%s:", path);
    return at < 0 || progress.plies == (size_t)at ||
           error_set(error, ERROR_INPUT, "--at %zu: the game in %s has only %zu moves", (size_t)at, path,
                     progress.plies);
}
