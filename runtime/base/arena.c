#include "runtime/base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Blocks grow with the arena, since many arenas are small and every block is cleared. */
enum { SMALLEST_BLOCK = 8 * 1024, LARGEST_BLOCK = 64 * 1024, FIRST_CAPACITY = 4 };

struct ArenaBlock {
    ArenaBlock *next;
    size_t used, size;
    alignas(max_align_t) unsigned char bytes[];
};

static void *fail(const Arena *arena) {
    if (arena->on_failure)
        arena->on_failure(arena->context);
    return NULL;
}

static ArenaBlock *add_block(Arena *arena, size_t needed) {
    const size_t usual = arena->total < LARGEST_BLOCK ? SMALLEST_BLOCK : LARGEST_BLOCK;
    const size_t size = needed > usual ? needed : usual;
    if (arena->limit && arena->total + size > arena->limit)
        return NULL;
    ArenaBlock *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
    block->size = size;
    arena->total += size;

    /* A block for one large allocation goes second, so that the first keeps its free space. */
    ArenaBlock **place = needed > usual && arena->blocks ? &arena->blocks->next : &arena->blocks;
    block->next = *place;
    *place = block;
    return block;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    const size_t alignment = alignof(max_align_t);
    if (size && count > SIZE_MAX / 4 / size)
        return fail(arena);
    const size_t needed = (count * size + alignment - 1) / alignment * alignment;
    ArenaBlock *block = arena->blocks;
    if (!block || block->size - block->used < needed)
        block = add_block(arena, needed);
    if (!block)
        return fail(arena);
    void *memory = block->bytes + block->used;
    block->used += needed;
    return memory;
}

void *arena_copy(Arena *arena, const void *elements, size_t count, size_t size) {
    void *copy = arena_allocate(arena, count, size);
    if (copy && count)
        memcpy(copy, elements, count * size);
    return copy;
}

char *arena_string(Arena *arena, const char *bytes, size_t length) {
    char *copy = arena_allocate(arena, length + 1, 1);
    if (copy && length)
        memcpy(copy, bytes, length);
    return copy;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    char *string = length < 0 ? fail(arena) : arena_allocate(arena, (size_t)length + 1, 1);
    if (string)
        vsnprintf(string, (size_t)length + 1, format, arguments);
    return string;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return string;
}

void *arena_extend(Arena *arena, void *elements, size_t count, size_t size) {
    const bool is_full = !elements || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!is_full)
        return elements;
    void *larger = arena_allocate(arena, count ? 2 * count : FIRST_CAPACITY, size);
    if (larger && elements)
        memcpy(larger, elements, count * size);
    return larger;
}

Arena *arena_child(Arena *arena) {
    const Arena child = {.sibling = arena->children,
                         .limit = arena->limit,
                         .on_failure = arena->on_failure,
                         .context = arena->context};
    Arena *kept = arena_copy(arena, &child, 1, sizeof child);
    arena->children = kept ? kept : arena->children;
    return kept;
}

void arena_free(Arena *arena) {
    for (; arena->children; arena->children = arena->children->sibling)
        arena_free(arena->children);
    while (arena->blocks) {
        ArenaBlock *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->total = 0;
}
