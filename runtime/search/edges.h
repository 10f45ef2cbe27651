/* The moves between numbered states: recorded forwards, read backwards, in about three bytes each. */
#ifndef ABG_SEARCH_EDGES_H
#define ABG_SEARCH_EDGES_H

#include "runtime/search/store.h"

/* Start with `{.budget = budget}`. */
typedef struct {
    Budget *budget;
    Block bins; /* one for each run of targets */
    size_t bin_count;
} Edges;

/* The states with a move to some state, in rising order, each as often as it has such a move. */
typedef struct {
    const uint8_t *next, *end;
    StateNumber source;
} Sources;

/* Records a move. No source is less than the one before. Returns false if the memory has run out. */
bool edges_add(Edges *edges, StateNumber source, StateNumber target);

/* Sorts the moves by target, after which none can be added. Returns false if the budget runs out. */
bool edges_reverse(Edges *edges);

/* Returns the sources of `target`, once the edges are reversed. */
Sources edges_sources(const Edges *edges, StateNumber target);

/* Reads a number of seven bits a byte, lowest first, in which a high bit says that more follow. */
static inline uint32_t edges_take_number(const uint8_t **next) {
    uint32_t number = 0;
    for (int shift = 0;; shift += 7) {
        const uint8_t byte = *(*next)++;
        number |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

/* Moves `source` on to the next one. Returns false if there is none. */
static inline bool sources_next(Sources *sources) {
    if (sources->next == sources->end)
        return false;
    sources->source += edges_take_number(&sources->next);
    return true;
}

/* Releases their memory. */
void edges_free(Edges *edges);

#endif
