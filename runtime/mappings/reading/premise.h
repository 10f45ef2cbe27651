/* A premise is something that one side must hold for a thing to be so: cells, joined by `and` and `or`. It
 * never asks that a cell be free, so it is necessary and need not be enough. */
#ifndef ABG_READING_PREMISE_H
#define ABG_READING_PREMISE_H

#include "runtime/mappings/family.h"

/* The cells' own premises follow these two, and the joins follow those. */
typedef uint32_t Premise;
enum { NEVER, ALWAYS, FIRST_CELL };

/* Its two parts are older than itself. */
typedef struct {
    Premise left, right;
    bool needs_both;
} Join;

/* Set `arena`, whose `on_failure` is also called for work that is given up, and `first_join`. */
typedef struct {
    Arena *arena;
    Premise first_join; /* FIRST_CELL plus the number of cells */
    Join *joins;
    uint32_t join_count;
} Premises;

/* Return the premise that both hold, and that at least one does. */
Premise premise_both(Premises *premises, Premise left, Premise right);
Premise premise_either(Premises *premises, Premise left, Premise right);

/* Adds to the side's sets the least sets of cells that meet a premise. It gives up if they are too many. */
void premise_list(const Premises *premises, Premise premise, Family *family, int side);

/* Abandons the work, and does not return. */
static inline void premises_give_up(const Premises *premises) {
    premises->arena->on_failure(premises->arena->context);
    __builtin_unreachable();
}

#endif
