#include "runtime/interpreter/fuse.h"

#include <stddef.h>

/* Each action plus 1, and then zeros. A table is in lexical order. */
typedef uint8_t Sequence[LONGEST_SEQUENCE + 1];

#define DO(name) ACTION_##name + 1,
#define SEQUENCE(number, actions) {actions},
static const Sequence NARROW_SEQUENCES[] = {
#include NARROW_TABLE
};
static const Sequence WIDE_SEQUENCES[] = {
#include WIDE_TABLE
};
static const Sequence BRIEF_SEQUENCES[] = {
#include BRIEF_TABLE
};

typedef struct {
    const Sequence *sequences;
    size_t low, high; /* those that match so far */
} Candidates;

static const Candidates TABLES[] = {
    [SEQUENCES_NARROW] = {NARROW_SEQUENCES, 0, sizeof NARROW_SEQUENCES / sizeof(Sequence)},
    [SEQUENCES_WIDE] = {WIDE_SEQUENCES, 0, sizeof WIDE_SEQUENCES / sizeof(Sequence)},
    [SEQUENCES_BRIEF] = {BRIEF_SEQUENCES, 0, sizeof BRIEF_SEQUENCES / sizeof(Sequence)},
};

/* Returns the first candidate whose entry at `position` is `entry` or more. */
static size_t first_from(const Candidates *candidates, uint32_t position, unsigned entry) {
    size_t low = candidates->low;
    size_t high = candidates->high;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (candidates->sequences[middle][position] < entry)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Marks the longest sequence that starts at the first of `count` steps, and returns its length. */
static uint32_t mark_longest(Step *steps, uint32_t count, Candidates candidates) {
    uint32_t longest = 1;
    for (uint32_t i = 0; i < count; i++) {
        candidates.low = first_from(&candidates, i, steps[i].action + 1U);
        candidates.high = first_from(&candidates, i, steps[i].action + 2U);
        if (candidates.low == candidates.high)
            break;
        if (!candidates.sequences[candidates.low][i + 1]) {
            steps->handler = (uint16_t)(ACTION_TOTAL + candidates.low);
            longest = i + 1;
        }
    }
    return longest;
}

/* Marks sequences end to end, until they meet one that is marked. */
static void mark_from(StepList *list, uint32_t start, const Candidates *table) {
    for (uint32_t i = start; i < list->count && list->steps[i].handler < ACTION_TOTAL;) {
        i += mark_longest(&list->steps[i], list->count - i, *table);
        if (ACTION_INFO[list->steps[i - 1].action].conduct == CONDUCT_FINAL)
            break;
    }
}

void fuse_steps(StepList *list, Sequences sequences) {
    const Candidates *table = &TABLES[sequences];
    mark_from(list, 0, table);
    for (uint32_t i = 0; i < list->count; i++) {
        const Step *step = &list->steps[i];
        if (step->action == ACTION_CALL)
            mark_from(list, i + 1, table);
        if (ACTION_INFO[step->action].b == ROLE_TARGET)
            mark_from(list, i + (uint32_t)((int32_t)step->b / (int32_t)sizeof(Step)), table);
    }
}
