/* Memory pooled by lifetime: many allocations, one release. */
#ifndef ABG_BASE_ARENA_H
#define ABG_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#include "runtime/base/error.h"

typedef struct ArenaBlock ArenaBlock;

/* Zero is an empty arena. If `on_failure` is set it is called, and must not return, where an
 * allocation would otherwise give NULL. The compiler sets it and so never tests an allocation. */
typedef struct Arena Arena;
struct Arena {
    ArenaBlock *blocks;
    Arena *children, *sibling;
    size_t total; /* bytes held */
    size_t limit; /* allocations fail beyond this many bytes; 0 for no limit */
    void (*on_failure)(void *context);
    void *context;
};

/* Returns an empty arena with the same limit and failure, or NULL. It may be released early, and
 * otherwise goes with this one. */
Arena *arena_child(Arena *arena);

/* Returns `count` zeroed elements, aligned for any type, or NULL. */
void *arena_allocate(Arena *arena, size_t count, size_t size);

/* Returns a copy of `count` elements, or NULL. */
void *arena_copy(Arena *arena, const void *elements, size_t count, size_t size);

/* Returns a NUL-terminated copy of `length` bytes, or NULL. */
char *arena_string(Arena *arena, const char *bytes, size_t length);

/* Return a formatted string, or NULL. */
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_format_list(Arena *arena, const char *format, va_list arguments);

/* Returns an array holding the `count` elements with room for one more, or NULL. `elements` must be
 * NULL or come from this function, since the capacity is implied by the count. */
void *arena_extend(Arena *arena, void *elements, size_t count, size_t size);

/* Releases every allocation. The arena can be used again. */
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

/* Appends to an array that grows by arena_extend. Only for an arena with `on_failure`. */
#define ARENA_APPEND(arena, array, count, ...)                                                               \
    do {                                                                                                     \
        __typeof__(*(array)) appended = (__VA_ARGS__);                                                       \
        (array) = arena_extend(arena, array, count, sizeof(__typeof__(appended)));                           \
        (array)[(count)++] = appended;                                                                       \
    } while (0)

#endif
