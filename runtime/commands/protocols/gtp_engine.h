/* The state of the GTP engine, and its commands, which gtp.c names. */
#ifndef ABG_COMMANDS_PROTOCOLS_GTP_ENGINE_H
#define ABG_COMMANDS_PROTOCOLS_GTP_ENGINE_H

#include "runtime/commands/protocols/gtp.h"
#include "runtime/commands/protocols/gtp_sheet.h"
#include "runtime/commands/protocols/seat.h"

/* What a side has left: `stones` is 0 in its main time, and else the moves to make in this period. */
typedef struct {
    double seconds;
    int64_t stones;
} GtpClock;

struct Gtp {
    Voice voice;
    Seat *seat;
    Sheet sheet;
    double komi; /* as it was asked for, which the game may not be able to have */

    bool has_clocks;
    double main_seconds;
    GtpClock period, clocks[SIDE_COUNT];

    bool has_quit;
};

/* A command reads its arguments from `rest` and appends its result. On failure the error's message is the
 * response, and the position is as it was. */
typedef bool GtpCommand(Gtp *gtp, char **rest, Text *result, Error *error);

/* In gtp_set_up.c. */
GtpCommand gtp_boardsize, gtp_clear_board, gtp_komi, gtp_loadsgf;

/* In gtp_handicap.c. */
GtpCommand gtp_fixed_handicap, gtp_place_free_handicap, gtp_set_free_handicap;

/* In gtp_play.c. */
GtpCommand gtp_play, gtp_genmove, gtp_reg_genmove, gtp_undo, gtp_all_legal, gtp_time_settings, gtp_time_left;

/* In gtp_view.c. */
GtpCommand gtp_final_score, gtp_final_status_list, gtp_showboard;

/* Sets one of the protocol's own failure messages. Returns false. */
bool gtp_refuse(Error *error, const char *message);

/* Returns the komi that a program has: its params `komi` and `half_point`, or 0 without them. */
double gtp_komi_of(const Program *program);

/* Gives each side the time that it starts with. */
void gtp_wind_clocks(Gtp *gtp);

#endif
