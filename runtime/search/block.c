#define _GNU_SOURCE /* NOLINT: the C library's own switch, for madvise and mremap */
#include "runtime/search/block.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    LEAST_GROWTH = 1024,
    LEAST_MAPPED = 256 << 10,
    HUGE_PAGE = 2 << 20,
    LEAST_HUGE_GROWING = 4 * HUGE_PAGE, /* a smaller one would waste too much in its last page */
};

/* A large block has pages of its own: they grow without a copy, and go back to the system when it is freed,
 * where malloc() would keep them. A sanitizer can watch only what malloc() gives. */
#if defined(MREMAP_MAYMOVE) && defined(MADV_HUGEPAGE) && !defined(__SANITIZE_ADDRESS__) &&                   \
    !defined(__SANITIZE_THREAD__)

/* Random probes of a large table spend most of their time on page tables unless the pages are huge. */
static void *take_pages(void *pages, size_t size, size_t least_huge) {
    if (pages == MAP_FAILED)
        return NULL;
    if (size >= least_huge)
        madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

static void *map(size_t size) {
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void *allocate(size_t size) {
    return size < LEAST_MAPPED ? calloc(size + !size, 1) : take_pages(map(size), size, HUGE_PAGE);
}

static void *enlarge(const Block *block, size_t size) {
    if (size < LEAST_MAPPED)
        return realloc(block->bytes, size);
    if (block->size >= LEAST_MAPPED)
        return take_pages(mremap(block->bytes, block->size, size, MREMAP_MAYMOVE), size, LEAST_HUGE_GROWING);
    void *bytes = take_pages(map(size), size, LEAST_HUGE_GROWING);
    if (bytes && block->bytes) {
        memcpy(bytes, block->bytes, block->size);
        free(block->bytes);
    }
    return bytes;
}

static void release(const Block *block) {
    if (block->size < LEAST_MAPPED)
        free(block->bytes);
    else
        munmap(block->bytes, block->size);
}

#else

static void *allocate(size_t size) {
    return calloc(size + !size, 1);
}

static void *enlarge(const Block *block, size_t size) {
    return realloc(block->bytes, size);
}

static void release(const Block *block) {
    free(block->bytes);
}

#endif

static bool adopt(Block *block, void *bytes, size_t size, Budget *budget) {
    if (!bytes) {
        budget_release(budget, size - block->size);
        return budget_halt(budget, STOP_MEMORY);
    }
    *block = (Block){bytes, size};
    return true;
}

bool block_make(Block *block, size_t size, Budget *budget) {
    return budget_reserve(budget, size) && adopt(block, allocate(size), size, budget);
}

/* Whole huge pages are placed where they can stay whole when the block moves. */
bool block_grow(Block *block, size_t size, Budget *budget) {
    size += size / 4 + LEAST_GROWTH;
    if (size >= LEAST_HUGE_GROWING)
        size += HUGE_PAGE - size % HUGE_PAGE;
    return budget_reserve(budget, size - block->size) && adopt(block, enlarge(block, size), size, budget);
}

void block_free(Block *block, Budget *budget) {
    release(block);
    budget_release(budget, block->size);
    *block = (Block){0};
}

void blocks_give_back(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void *calloc_apart(size_t count, size_t size) {
    void *bytes = aligned_alloc(APART, count * size);
    return bytes ? memset(bytes, 0, count * size) : NULL;
}
