/* Whether two families are one but for the names of their cells, by nauty's canonical labelling. */
#ifndef ABG_MAPPINGS_CANONICAL_H
#define ABG_MAPPINGS_CANONICAL_H

#include "runtime/mappings/family.h"

/* Returns whether abg was built with nauty. */
bool canonical_is_available(void);

typedef struct {
    bool is_found;
    double count;            /* of such bijections */
    Point cells[MOST_CELLS]; /* one of them: the other's cell for each of the first's */
} Bijection;

/* Looks for a bijection of the cells that keeps each side's sets. Fails without nauty or memory. */
bool canonical_match(const Family *family, const Family *other, Bijection *bijection, Error *error);

#endif
