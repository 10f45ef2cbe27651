/* Perft: the number of sequences of exactly so many turns. The two history draws are set aside. */
#ifndef ABG_SEARCH_PERFT_H
#define ABG_SEARCH_PERFT_H

#include "runtime/base/cluster.h"
#include "runtime/game/line.h"

typedef struct {
    uint32_t depth;         /* in turns; one that is under way is the first */
    bool has_table;         /* a position is counted once a depth; not where repetition is forbidden */
    unsigned threads;       /* at most; 0 counts as 1 */
    const Cluster *cluster; /* whose ranks all ask the same, and get the same answer; may be NULL */

    /* If not NULL, it is told each first move's count, in the order of referee_moves(), once the
     * counting has ended. A move whose count is not complete is left out. */
    void (*divide)(void *context, Move move, uint64_t count);
    void *context;
} PerftRequest;

/* Counts from the line's position, and leaves the line as it was. If the budget runs out it fails, and
 * `*count` is what was counted until then. */
bool perft(Line *line, const PerftRequest *request, Budget *budget, uint64_t *count, Error *error);

#endif
