/* A growing piece of memory that is charged to a budget. */
#ifndef ABG_SEARCH_BLOCK_H
#define ABG_SEARCH_BLOCK_H

#include "runtime/base/budget.h"

/* Zero is an empty block. */
typedef struct {
    void *bytes;
    size_t size;
} Block;

/* Each returns false if the budget or the machine has no more memory; the budget then has stopped,
 * and the block is as it was. */

/* Makes an empty block `size` zeroed bytes. */
bool block_make(Block *block, size_t size, Budget *budget);

/* Makes it at least `size` bytes, with some to spare. The contents stay, but may move. */
bool block_grow(Block *block, size_t size, Budget *budget);

/* The same where it may be large enough already. */
static inline bool block_fit(Block *block, size_t size, Budget *budget) {
    return size <= block->size || block_grow(block, size, budget);
}

/* Releases the memory and leaves an empty block. */
void block_free(Block *block, Budget *budget);

/* Has the allocator return to the system what it keeps of the small blocks that were released. */
void blocks_give_back(void);

/* What threads write is kept this many bytes apart, out of each other's cache lines. */
enum { APART = 128 };

/* Like calloc(), for elements that are aligned to APART. They are charged to no budget. */
void *calloc_apart(size_t count, size_t size);

#endif
