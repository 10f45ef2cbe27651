/* Finds the name that a misspelt one was meant to be. */
#ifndef ABG_BASE_SPELLING_H
#define ABG_BASE_SPELLING_H

#include <stddef.h>

/* Start with `{.written = name}` and offer each candidate; `best` is then the nearest, or NULL if
 * none is near enough to suggest. The strings must outlive it. */
typedef struct {
    const char *written;
    const char *best;
    size_t distance;
} Spelling;

/* Makes `candidate` the best if it is near the written name and nearer than those before it. */
void spelling_offer(Spelling *spelling, const char *candidate);

#endif
