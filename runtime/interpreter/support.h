/* Support: the part of a state on which a computed value depends. */
#ifndef ABG_INTERPRETER_SUPPORT_H
#define ABG_INTERPRETER_SUPPORT_H

#include "runtime/ir/machine.h"

typedef enum {
    SUPPORT_OF_RESULT, /* of what the entry returns */
    SUPPORT_OF_DEMAND, /* of the first `demand` that fails, and of the blocks around it; else empty */
} SupportSubject;

/* The value is the same in every state that agrees with the given one on the bits of `mask`, provided
 * that neither run faults and that both states are well formed: each integer within its domain, and
 * only points in the sets. A support need not be the least one. */
typedef struct {
    int64_t result;
    State *mask; /* laid out as a state: the members that matter of each set; -1 for an integer that does */
    bool sees_history; /* the value also depends on the line played */

    /* The notes of the demands that were met before one failed, and that one's or NO_INDEX. */
    uint32_t *met_notes;
    size_t met_count;
    int64_t failed_note;

    Arena arena; /* owns the arrays */
} Support;

/* Runs an entry as interpreter_run() would, but leaves `state` alone, and finds the support. Fails if
 * the run is too long to record. The caller releases the support with support_free(). */
bool support_find(Support *support, SupportSubject subject, const Program *program, Entry entry,
                  Machine *machine, const State *state, int64_t a, int64_t b, Error *error);

/* Widens a support to take in another of the same state. */
void support_add(Support *support, const Support *other, const Program *program);

/* Releases what the support holds. */
void support_free(Support *support);

#endif
