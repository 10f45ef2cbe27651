#define _DEFAULT_SOURCE /* NOLINT: the C library's own switch, for madvise */
#include "runtime/search/block.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LEAST_GROWTH = 1024, LARGE_BLOCK = 8 << 20 };

/* Random probes of a large table spend most of their time on page tables unless the pages are huge. */
static void ask_for_huge_pages(const Block *block) {
#ifdef MADV_HUGEPAGE
    if (block->size >= LARGE_BLOCK) {
        const size_t slack = (uintptr_t)block->bytes % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block->bytes - slack, block->size + slack, MADV_HUGEPAGE);
    }
#else
    (void)block;
#endif
}

static bool adopt(Block *block, void *bytes, size_t size, Budget *budget) {
    if (!bytes) {
        budget_release(budget, size - block->size);
        return budget_halt(budget, STOP_MEMORY);
    }
    *block = (Block){bytes, size};
    ask_for_huge_pages(block);
    return true;
}

bool block_make(Block *block, size_t size, Budget *budget) {
    return budget_reserve(budget, size) && adopt(block, calloc(size ? size : 1, 1), size, budget);
}

bool block_grow(Block *block, size_t size, Budget *budget) {
    size += size / 4 + LEAST_GROWTH;
    return budget_reserve(budget, size - block->size) &&
           adopt(block, realloc(block->bytes, size), size, budget);
}

void block_free(Block *block, Budget *budget) {
    free(block->bytes);
    budget_release(budget, block->size);
    *block = (Block){0};
}

void *calloc_apart(size_t count, size_t size) {
    void *bytes = aligned_alloc(APART, count * size);
    return bytes ? memset(bytes, 0, count * size) : NULL;
}
