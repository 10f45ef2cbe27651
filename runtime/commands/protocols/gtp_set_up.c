/* The GTP commands that may compile the game afresh: for a board's size, a komi, or a record that has both.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/commands/protocols/gtp_engine.h"
#include "runtime/commands/start.h"
#include "runtime/formats/binding.h"
#include "runtime/formats/record_file.h"
#include "runtime/formats/sgf.h"
#include "runtime/game/state.h"

enum { MOST_CHANGES = 5, LONGEST_VALUE = 24 };

static const double LARGEST_KOMI = 1e9;

/* New values for those of a game's params that differ. */
typedef struct {
    const Program *program;
    Setting settings[MOST_CHANGES];
    char values[MOST_CHANGES][LONGEST_VALUE];
    size_t count;
} Changes;

static void change(Changes *changes, const char *name, const char *value) {
    if (!binding_param(changes->program, name))
        return;
    snprintf(changes->values[changes->count], LONGEST_VALUE, "%s", value);
    changes->settings[changes->count] = (Setting){name, changes->values[changes->count]};
    changes->count++;
}

static void change_number(Changes *changes, const char *name, int64_t number) {
    char value[LONGEST_VALUE];
    snprintf(value, sizeof value, "%" PRId64, number);
    change(changes, name, value);
}

static bool has_size(const Program *program, int64_t width, int64_t height) {
    return program->board.extent[0] == width && program->board.extent[1] == height;
}

static void change_size(Changes *changes, int64_t width, int64_t height) {
    if (has_size(changes->program, width, height))
        return;
    if (width == height)
        change_number(changes, "size", width);
    change_number(changes, "width", width);
    change_number(changes, "height", height);
}

double gtp_komi_of(const Program *program) {
    const char *whole = binding_param(program, "komi");
    const char *half = binding_param(program, "half_point");
    return (whole ? strtod(whole, NULL) : 0) + (whole && half && strcmp(half, "true") == 0 ? 0.5 : 0);
}

/* Scores are whole, so any fraction decides a game as a half does. */
static void change_komi(Changes *changes, double komi) {
    if (komi == gtp_komi_of(changes->program) || fabs(komi) > LARGEST_KOMI ||
        !binding_param(changes->program, "komi"))
        return;
    change_number(changes, "komi", (int64_t)floor(komi));
    change(changes, "half_point", floor(komi) < komi ? "true" : "false");
}

static bool read_komi(const char *word, double *komi) {
    char *end = NULL;
    const double read = word ? strtod(word, &end) : 0;
    if (!word || end == word || *end || !isfinite(read))
        return false;
    *komi = read;
    return true;
}

static Seat *vary(const Gtp *gtp, const Changes *changes) {
    Error ignored = {0};
    return seat_vary(gtp->seat, changes->settings, changes->count, gtp->seat->choices, &ignored);
}

/* Takes over a seat and its sheet. */
static void move_to(Gtp *gtp, Seat *seat, Sheet sheet) {
    sheet_free(&gtp->sheet);
    seat_close(gtp->seat);
    gtp->seat = seat;
    gtp->sheet = sheet;
}

bool gtp_clear_board(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)rest, (void)result;
    sheet_free(&gtp->sheet);
    gtp_wind_clocks(gtp);
    return start_at_text(gtp->seat->line, NULL, error);
}

/* Programs for Hex give the height as well. */
bool gtp_boardsize(Gtp *gtp, char **rest, Text *result, Error *error) {
    int64_t width = 0;
    if (!word_is_integer(word_take(rest), &width))
        return gtp_refuse(error, "syntax error");
    int64_t height = width;
    const char *second = word_take(rest);
    if (second && !word_is_integer(second, &height))
        return gtp_refuse(error, "syntax error");
    Changes changes = {.program = gtp->seat->program};
    change_size(&changes, width, height);
    Seat *seat = changes.count ? vary(gtp, &changes) : NULL;
    if (seat && has_size(seat->program, width, height))
        move_to(gtp, seat, (Sheet){.line = seat->line});
    else
        seat_close(seat);
    return has_size(gtp->seat->program, width, height) ? gtp_clear_board(gtp, rest, result, error)
                                                       : gtp_refuse(error, "unacceptable size");
}

/* No komi may be refused. One that the game cannot have still counts in `final_score`. */
static void set_komi(Gtp *gtp, double komi) {
    gtp->komi = komi;
    Changes changes = {.program = gtp->seat->program};
    change_komi(&changes, komi);
    Seat *seat = changes.count ? vary(gtp, &changes) : NULL;
    if (!seat)
        return;
    Sheet sheet = {.line = seat->line};
    Error ignored = {0};
    if (sheet_copy(&sheet, &gtp->sheet, &ignored)) {
        move_to(gtp, seat, sheet);
        return;
    }
    sheet_free(&sheet);
    seat_close(seat);
}

bool gtp_komi(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)result;
    double komi = 0;
    if (!read_komi(word_take(rest), &komi))
        return gtp_refuse(error, "syntax error");
    set_komi(gtp, komi);
    return true;
}

/* Carries out a run of set-up stones, and leaves `*act` at the last. */
static bool set_up_stones(Sheet *sheet, const Act **act, const Act *end, Error *error) {
    const Program *program = line_referee(sheet->line)->program;
    State *state = state_new(program, 1);
    if (!state)
        return error_out_of_memory(error);
    state_copy(program, state, line_state(sheet->line));
    bool is_done = true;
    for (; is_done && *act < end && (*act)->kind == ACT_STONES; ++*act)
        is_done = sgf_set_up(program, (*act)->text, (*act)->colour, state, error);
    --*act;
    is_done = is_done && sheet_set_up(sheet, state, state_mover(program, state), error);
    free(state);
    return is_done;
}

static bool play_recorded(Sheet *sheet, const Act *act, Error *error) {
    const Program *program = line_referee(sheet->line)->program;
    Text move = {0};
    sgf_translate_move(&program->board, act->text, &move);
    const bool is_played = sheet_play(sheet, sgf_side(program, act->colour), text_string(&move), error);
    text_free(&move);
    return is_played;
}

/* Plays the record up to the position before move number `stop`. */
static bool follow(Sheet *sheet, const Record *record, int64_t stop, Error *error) {
    int64_t number = 1;
    const Act *end = record->act_count ? record->acts + record->act_count : record->acts;
    for (const Act *act = record->acts; act != end; act++) {
        bool is_done = act->kind == ACT_TURN; /* each move names its own colour */
        if (act->kind == ACT_SGF_MOVE && number++ >= stop)
            break;
        if (act->kind == ACT_SGF_MOVE)
            is_done = play_recorded(sheet, act, error);
        else if (act->kind == ACT_STONES)
            is_done = set_up_stones(sheet, &act, end, error);
        else if (act->kind == ACT_POSITION)
            is_done = sheet_play(sheet, NO_INDEX, act->text, error);
        if (!is_done)
            return false;
    }
    return true;
}

/* Files have `6,5` and ` 6.5 ` too. Without a value, the komi stays as it is. */
static bool read_recorded_komi(const Record *record, double *komi) {
    const char *value = record_tag(record, "KM");
    char word[LONGEST_VALUE];
    if (snprintf(word, sizeof word, "%s", value ? value : "") >= LONGEST_VALUE)
        return false;
    if (strchr(word, ','))
        *strchr(word, ',') = '.';
    return !*word_trim(word) || read_komi(word_trim(word), komi);
}

/* A record that gives no size has the one that the engine began with. */
static bool load(Gtp *gtp, const Record *record, int64_t stop, Error *error) {
    double komi = gtp->komi;
    if (!read_recorded_komi(record, &komi))
        return false;
    const Board *board = &gtp->seat->command->program->board;
    const int64_t width = record->width ? record->width : board->extent[0];
    const int64_t height = record->width ? record->height : board->extent[1];
    Changes changes = {.program = gtp->seat->program};
    change_size(&changes, width, height);
    Seat *seat = vary(gtp, &changes);
    Sheet sheet = {.line = seat ? seat->line : NULL};
    if (!seat || !has_size(seat->program, width, height) || !follow(&sheet, record, stop, error)) {
        sheet_free(&sheet);
        seat_close(seat);
        return false;
    }
    move_to(gtp, seat, sheet);
    set_komi(gtp, komi);
    return true;
}

bool gtp_loadsgf(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)result;
    const char *path = word_take(rest);
    const char *number = word_take(rest);
    int64_t stop = INT64_MAX;
    if (!path || (number && !word_is_integer(number, &stop)))
        return gtp_refuse(error, "syntax error");
    Collection collection = {0};
    record_file_read(path, &collection, error);
    const bool is_loaded = collection.count && load(gtp, collection.records, stop, error);
    collection_free(&collection);
    return is_loaded || gtp_refuse(error, "cannot load file");
}
