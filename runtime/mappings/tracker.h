/* Keeps a line of the image in step with a line of the source, so that what is known of the one serves the
 * other. */
#ifndef ABG_MAPPINGS_TRACKER_H
#define ABG_MAPPINGS_TRACKER_H

#include "runtime/game/line.h"
#include "runtime/mappings/reversible.h"

typedef struct {
    Link link;
    Reversal *reversal; /* NULL unless the mapping is reversible */
    Referee *referee;
    Line *line;     /* of the image */
    State *state;   /* the source's state that goes with the image's present one */
    State *joined;  /* scratch, of the image */
    size_t length;  /* of the source's line when it was at `state` */
    bool is_placed; /* `state` and `length` are set */
} Tracker;

/* Opens a tracker for one of the game's mappings. tracker_close() releases it, whether or not this succeeds.
 */
bool tracker_open(Tracker *tracker, const Game *game, uint32_t index, Error *error);
void tracker_close(Tracker *tracker);

/* Brings the image to the source's present position: by the moves made since, or else from the position
 * alone. If `reply` is not NULL and the one move made since can be reversed, it sets that to the reply and
 * counts it as played; otherwise to NO_MOVE. Of the budget, only Ctrl-C and memory apply. */
bool tracker_follow(Tracker *tracker, const Line *source, Move *reply, Budget *budget, Error *error);

/* Finds the source's move that goes with a legal move of the image, and counts both as played. */
bool tracker_lift(Tracker *tracker, Move image_move, Move *move, Budget *budget, Error *error);

#endif
