/* The GTP commands for moves and clocks. */
#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "runtime/commands/protocols/gtp_engine.h"
#include "runtime/formats/sgf.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"

enum { FEWEST_EXPECTED_MOVES = 10 };

static const double USUAL_SECONDS = 1, OVERHEAD = 0.1;

static bool take_side(const Gtp *gtp, char **rest, int *side, Error *error) {
    const char *word = word_take(rest);
    const bool is_black = word && (strcasecmp(word, "b") == 0 || strcasecmp(word, "black") == 0);
    const bool is_white = word && (strcasecmp(word, "w") == 0 || strcasecmp(word, "white") == 0);
    *side = sgf_side(gtp->seat->program, is_black ? COLOUR_BLACK : COLOUR_WHITE);
    return is_black || is_white || gtp_refuse(error, "syntax error");
}

static const char *own_move(const char *word) {
    if (strcasecmp(word, SWAP_PIECES) == 0 || strcasecmp(word, "swap") == 0)
        return "swap";
    return strcasecmp(word, "pass") == 0 ? "pass" : word;
}

static void write_move(const char *own, Text *text) {
    text_add(text, strcmp(own, "swap") == 0 ? SWAP_PIECES : own);
}

static bool is_shaped_as_move(const char *own) {
    const bool is_vertex = isalpha((unsigned char)*own) && own[1] && !own[1 + strspn(own + 1, "0123456789")];
    return is_vertex || strcmp(own, "pass") == 0 || strcmp(own, "swap") == 0;
}

bool gtp_play(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)result;
    int side = 0;
    const char *word = take_side(gtp, rest, &side, error) ? word_take(rest) : NULL;
    if (!word)
        return gtp_refuse(error, "syntax error");
    if (sheet_play(&gtp->sheet, side, own_move(word), error))
        return true;
    return error->kind == ERROR_INPUT &&
           gtp_refuse(error, is_shaped_as_move(own_move(word)) ? "illegal move" : "syntax error");
}

bool gtp_undo(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)rest, (void)result;
    return sheet_can_undo(&gtp->sheet) ? sheet_undo(&gtp->sheet, error) : gtp_refuse(error, "cannot undo");
}

bool gtp_all_legal(Gtp *gtp, char **rest, Text *result, Error *error) {
    int side = 0;
    if (!take_side(gtp, rest, &side, error) || !sheet_offer_turn(&gtp->sheet, side, error))
        return false;
    Text moves = {0};
    size_t count = notation_write_all(gtp->seat->referee, line_state(gtp->seat->line), &moves);
    result->failed |= moves.failed;
    for (const char *move = moves.bytes; count && !moves.failed; count--, move += strlen(move) + 1) {
        if (strcmp(move, "pass") == 0)
            continue;
        text_add(result, result->length ? " " : "");
        write_move(move, result);
    }
    text_free(&moves);
    return sheet_restore(&gtp->sheet, error);
}

void gtp_wind_clocks(Gtp *gtp) {
    for (int side = 0; side < SIDE_COUNT; side++)
        gtp->clocks[side] = gtp->main_seconds > 0 ? (GtpClock){gtp->main_seconds, 0} : gtp->period;
}

static bool take_clock(char **rest, GtpClock *clock) {
    int64_t seconds = 0;
    if (!word_is_integer(word_take(rest), &seconds) || !word_is_integer(word_take(rest), &clock->stones))
        return false;
    clock->seconds = (double)seconds;
    return clock->stones >= 0;
}

bool gtp_time_settings(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)result;
    int64_t main_seconds = 0;
    GtpClock period = {0};
    if (!word_is_integer(word_take(rest), &main_seconds) || !take_clock(rest, &period) || main_seconds < 0 ||
        period.seconds < 0)
        return gtp_refuse(error, "syntax error");
    gtp->has_clocks = period.seconds == 0 || period.stones > 0;
    gtp->main_seconds = (double)main_seconds;
    gtp->period = period.seconds > 0 ? period : (GtpClock){0};
    gtp_wind_clocks(gtp);
    return true;
}

bool gtp_time_left(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)result;
    int side = 0;
    GtpClock clock = {0};
    if (!take_side(gtp, rest, &side, error) || !take_clock(rest, &clock))
        return gtp_refuse(error, "syntax error");
    gtp->clocks[side] = clock;
    gtp->has_clocks |= gtp->period.seconds == 0;
    return true;
}

/* In its main time a side expects to fill half of the points that it can now play on. */
static double seconds_for(const Gtp *gtp, int side, size_t move_count) {
    const Seat *seat = gtp->seat;
    const GtpClock *clock = &gtp->clocks[side];
    if (!gtp->has_clocks)
        return seat->setup.seconds > 0 || seat->setup.nodes ? seat->setup.seconds : USUAL_SECONDS;
    if (clock->stones)
        return seat_cap_seconds(seat, seat_allot(clock->seconds - OVERHEAD, 0, clock->stones));
    double seconds =
        seat_allot(clock->seconds - OVERHEAD, 0, (int64_t)move_count / 2 + FEWEST_EXPECTED_MOVES);
    if (gtp->period.stones)
        seconds = fmax(seconds, seat_allot(gtp->period.seconds - OVERHEAD, 0, gtp->period.stones));
    return seat_cap_seconds(seat, seconds);
}

/* A controller need not send `time_left`, so the engine keeps its own count. */
static void charge(Gtp *gtp, int side, double seconds) {
    GtpClock *clock = &gtp->clocks[side];
    clock->seconds -= seconds;
    if (!clock->stones && clock->seconds <= 0)
        *clock = (GtpClock){gtp->period.seconds + clock->seconds, gtp->period.stones};
    if (clock->stones && --clock->stones == 0)
        *clock = gtp->period;
}

static bool think(Gtp *gtp, int side, Text *own, Error *error) {
    const Seat *seat = gtp->seat;
    MoveList legal = {0};
    Choice choice = {0};
    Budget watch = {0};
    referee_moves(seat->referee, line_state(seat->line), &legal);
    agent_instruct(seat->agent, seconds_for(gtp, side, legal.count), seat->setup.nodes, (Errand){0});
    const bool is_chosen = agent_choose(seat->agent, seat->line, &watch, &choice, error);
    if (is_chosen) {
        /* An agent's copy of the line lacks the states before a move out of turn, which superko forbids. */
        const Move move = move_list_has(&legal, choice.line.moves[0])
                              ? choice.line.moves[0]
                              : referee_random_move(seat->referee, line_state(seat->line));
        notation_write(seat->referee, line_state(seat->line), move, own);
    }
    move_list_free(&legal);
    choice_free(&choice);
    return is_chosen;
}

static bool generate(Gtp *gtp, char **rest, bool is_played, Text *result, Error *error) {
    const double started = clock_read(NULL);
    int side = 0;
    if (!take_side(gtp, rest, &side, error) || !sheet_offer_turn(&gtp->sheet, side, error))
        return false;
    const Outcome outcome = referee_outcome(gtp->seat->referee, line_state(gtp->seat->line), DRAWS_APPLIED);
    if (outcome.result != RESULT_ONGOING) {
        text_add(result, outcome.result == RESULT_WIN && outcome.winner != side ? "resign" : "pass");
        return sheet_restore(&gtp->sheet, error);
    }
    Text own = {0};
    const bool is_done = think(gtp, side, &own, error) &&
                         (!is_played || sheet_play(&gtp->sheet, side, text_string(&own), error));
    write_move(text_string(&own), result);
    text_free(&own);
    if (is_played)
        charge(gtp, side, clock_read(NULL) - started);
    Error later = {0};
    return sheet_restore(&gtp->sheet, is_done ? error : &later) && is_done;
}

bool gtp_genmove(Gtp *gtp, char **rest, Text *result, Error *error) {
    return generate(gtp, rest, true, result, error);
}

/* A fresh agent gives the same answer each time, as a regression test needs. */
bool gtp_reg_genmove(Gtp *gtp, char **rest, Text *result, Error *error) {
    return seat_renew_agent(gtp->seat, error) && generate(gtp, rest, false, result, error);
}
