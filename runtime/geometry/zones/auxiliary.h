/* The zones that serve another: domination, block, retreat and unblock. */
#ifndef ABG_GEOMETRY_ZONES_AUXILIARY_H
#define ABG_GEOMETRY_ZONES_AUXILIARY_H

#include "runtime/geometry/zones/zone.h"

/* Adds to `helpers`, which begins as survey_new() gives it, the main trajectories of at most `horizon` steps
 * that serve or hinder a filled zone, unless it has them already. Each has its zone like any attack.
 *
 * domination  for a friend, to a point from which it attacks a contested stop; for an enemy without a
 *             negation, likewise for the stop at which it is least late
 * block       for an enemy, onto a stop or a point slid over, before the main piece; for a friend, onto a
 *             point that all of an opposing first negation must stop on or slide over
 * retreat     each step of the target
 * unblock     each step of a friend off the main trajectory */
void auxiliaries_add(Survey *helpers, const Zone *zone, int32_t horizon);

/* Adds the piece's relocations, as block zones, to each of the gateways of a zone's region. */
void auxiliaries_add_gateways(Survey *helpers, const Zone *zone, const Piece *piece, const Word *gateways);

#endif
