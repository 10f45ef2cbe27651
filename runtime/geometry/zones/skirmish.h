/* A zone fought alone, by the game's own rules. Only its pieces are on the board, and either side may pass.
 * The main piece keeps to its trajectory, its friends close in on the stops, and its enemies stay in time for
 * one. It gets through if it takes its target, or arrives and survives the reply. */
#ifndef ABG_GEOMETRY_ZONES_SKIRMISH_H
#define ABG_GEOMETRY_ZONES_SKIRMISH_H

#include "runtime/geometry/zones/zone.h"

/* Sets `stage` to the atlas's position with only the pieces that take part in the zone, and `guest`, which
 * may be NULL. Pieces without which the game would be over are left too. */
void skirmish_stage(const Survey *survey, const Zone *zone, const Piece *guest, State *stage);

typedef struct {
    int mover;
    uint64_t most_nodes;
    bool is_race;        /* the other side gains by each pass, as when it has a run of its own, */
    int32_t most_passes; /* so the main piece must arrive before it has made more than these */
} SkirmishTerms;

/* Returns the zone's status on such a stage, in a game of alternate turns. It is
 * undecided if that takes more than `most_nodes` positions. What is learned is kept in the archive. */
ZoneStatus skirmish_fight(Atlas *atlas, const Zone *zone, const State *stage, SkirmishTerms terms);

/* Returns the status of the zone's path in the atlas's position, with the side to move that its times assume.
 * In concurrent turns it is the zone's own. */
ZoneStatus skirmish_status(const Survey *survey, const Zone *zone, uint64_t most_nodes);

/* Returns how many positions have been made in all the skirmishes that share the atlas's archive. */
uint64_t skirmish_nodes(const Atlas *atlas);

#endif
