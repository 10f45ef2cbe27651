/* The options of the UCI engine: its own, and the game's params. */
#ifndef ABG_COMMANDS_PROTOCOLS_UCI_OPTIONS_H
#define ABG_COMMANDS_PROTOCOLS_UCI_OPTIONS_H

#include "runtime/commands/protocols/seat.h"
#include "runtime/commands/protocols/talk.h"

enum { UCI_USUAL_HASH = 128 /* MB */, UCI_USUAL_OVERHEAD = 30 /* ms */ };

typedef struct {
    Seat *seat;
    int64_t overhead; /* the milliseconds that the interface takes to pass a move on */
} UciOptions;

/* Sends an `option` line for each. */
void uci_list_options(const UciOptions *options, const Voice *voice);

/* Sets one, which may replace the seat. On failure nothing changes. */
bool uci_set_option(UciOptions *options, const char *name, const char *value, Error *error);

#endif
