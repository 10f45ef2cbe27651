#include "runtime/base/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_NAME = 48 };

static bool same_letter(char left, char right) {
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

static size_t least(size_t left, size_t right) {
    return left < right ? left : right;
}

/* Insertions, deletions, replacements and swaps of neighbours each count one; case is free. */
static size_t edit_distance(const char *left, size_t rows, const char *right, size_t columns) {
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const size_t replaced = cost[i - 1][j - 1] + !same_letter(left[i - 1], right[j - 1]);
            cost[i][j] = least(replaced, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void spelling_offer(Spelling *spelling, const char *candidate) {
    const size_t length = strlen(spelling->written);
    const size_t candidate_length = strlen(candidate);
    if (length > LONGEST_NAME || candidate_length > LONGEST_NAME)
        return;
    const size_t distance = edit_distance(spelling->written, length, candidate, candidate_length);
    if (distance <= length / 3 && (!spelling->best || distance < spelling->distance)) {
        spelling->best = candidate;
        spelling->distance = distance;
    }
}
