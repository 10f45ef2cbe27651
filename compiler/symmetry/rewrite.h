/* The two ways in which a form is rewritten. Each remembers its results until `stamp` changes. */
#ifndef ABG_SYMMETRY_REWRITE_H
#define ABG_SYMMETRY_REWRITE_H

#include "compiler/symmetry/candidates.h"

typedef struct {
    const Candidate *candidate;
    bool swaps_sides;
    uint32_t stamp;
} Attempt;

/* Returns the form with its constants mapped. */
Form *form_map(Forms *forms, const Attempt *attempt, Form *form);

/* Returns what the form comes to in states that meet `conditions`. An effect that may break one of them
 * remains, and shows in the result's `changes`. */
Form *form_restrict(Forms *forms, uint64_t conditions, uint32_t stamp, Form *form);

#endif
