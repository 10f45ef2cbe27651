/* Whether a game is a positional one, and which. Its conditions hold at each state and its marks:
 * P1, the turns alternate; P2, the moves are those of the free cells; P3, the marks decide the outcome. */
#ifndef ABG_MAPPINGS_POSITIONAL_H
#define ABG_MAPPINGS_POSITIONAL_H

#include "runtime/mappings/family.h"

/* Checks the conditions from the start. The inspection counts the states with marks as `stops`, and those
 * without as `states`: a game that forgets something has fewer. */
bool positional_check(const Family *family, Referee *referee, Allowance allowance, Inspection *inspection,
                      Error *error);

/* Finds the sets of a family that has none: from every play if it has few cells, and otherwise as below. If
 * the game proves not to be positional, the inspection says why. The sets are still to be checked. */
bool positional_find(Family *family, Referee *referee, Allowance allowance, Inspection *inspection,
                     Error *error);

/* Finds them without playing the game: from the rules' code; if that cannot be read, from the file's claim;
 * and failing that by trials. In those one side takes cells while the other passes, avoiding each set that is
 * known, and a win is cut down to a new set. They end when many in a row find none, so they may miss some. */
bool positional_read(Family *family, Referee *referee, Budget *budget, Error *error);

#endif
