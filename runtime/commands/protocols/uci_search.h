/* The thread that carries out a UCI `go`, from the first `info` to `bestmove`. */
#ifndef ABG_COMMANDS_PROTOCOLS_UCI_SEARCH_H
#define ABG_COMMANDS_PROTOCOLS_UCI_SEARCH_H

#include "runtime/commands/protocols/seat.h"
#include "runtime/commands/protocols/talk.h"

/* What a `go` asks for. Zero is no limit. */
typedef struct {
    double seconds;
    uint64_t nodes;
    int depth;
    MoveList candidates;            /* the first steps to choose among; empty for all */
    bool is_infinite, is_pondering; /* the answer waits for `stop`; or for that or `ponderhit` */
    bool is_perft;                  /* it counts the sequences of `depth` turns instead */
} UciOrder;

typedef struct UciSearch UciSearch;

/* Starts on the seat's position, and takes over the order's candidates. Returns NULL with an error if it
 * cannot. The seat is the search's until uci_search_finish(). */
UciSearch *uci_search_start(Seat *seat, const Voice *voice, UciOrder order, Error *error);

/* Makes it answer as soon as it can. */
void uci_search_stop(UciSearch *search);

/* Tells it that the move it pondered on was played, so that its limits begin to count. */
void uci_search_hit(UciSearch *search);

/* Waits for the answer, after stopping a search that would never give one, and releases it. NULL is allowed.
 */
void uci_search_finish(UciSearch *search);

#endif
