/* The maps of a board onto itself that are worth trying as symmetries. */
#ifndef ABG_SYMMETRY_CANDIDATES_H
#define ABG_SYMMETRY_CANDIDATES_H

#include "compiler/symmetry/form.h"

/* It takes points to points and obstacles to obstacles. */
typedef struct {
    const Point *images;                        /* by slot */
    int matrix[MAX_DIMENSIONS][MAX_DIMENSIONS]; /* what it does to a lattice's vectors */
    const char *name;                           /* NULL on a graph */
} Candidate;

typedef struct {
    Candidate *items;
    uint32_t count;
} Candidates;

/* Returns the candidates, with the identity first: a lattice's turns and reflections, or the maps of a graph
 * that keep the pattern of the constants in `game`. */
Candidates find_candidates(Forms *forms, Form *game);

#endif
