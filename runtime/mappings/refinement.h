/* The general test of two games: their states are sorted by outcome and turn, and each class is split by its
 * members' sets of successor classes until none splits. The classes are then the greatest mapping. */
#ifndef ABG_MAPPINGS_REFINEMENT_H
#define ABG_MAPPINGS_REFINEMENT_H

#include "runtime/mappings/tour.h"

enum { COMPARED_GAMES = 2 };

typedef struct {
    bool are_alike; /* the two starts share a class */
    uint64_t states[COMPARED_GAMES], classes[COMPARED_GAMES];
    uint64_t pairs; /* of states that share a class */
    uint32_t plies; /* if the starts differ: the least depth of play that tells them apart */
} Refinement;

/* Compares all the states that can be reached from the two starts. Fails if there are too many. */
bool refinement_compare(Referee *const referees[COMPARED_GAMES], Allowance allowance, Refinement *result,
                        Error *error);

#endif
