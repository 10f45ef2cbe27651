/* Makes one step of abg fail. It is linked in with --wrap, and told what to do by the environment.
 *
 * FAULT_LIST=FILE   lists there each place that asks for memory, and each step that changes a file
 * FAULT_PLACE=P     refuses memory the first time that this place asks; with FAULT_LASTS, ever after too
 * FAULT_STEP=N      has the disk full from step N on; with FAULT_KILLS, kills the process half way through it
 *
 * A place is the last few return addresses, so a helper fails once for each of its callers. */
#define _GNU_SOURCE /* NOLINT: for mremap */
#include <errno.h>
#include <execinfo.h>
#include <jansson.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/base/arena.h"
#include "runtime/base/hash.h"

enum { OWN_FRAMES = 2, PLACE_FRAMES = 3, MOST_FRAMES = 12, PLACE_SIZE = 64, KNOWN_BITS = 22 };

/* NOLINTBEGIN: the linker gives the names, and a saboteur's state is the process's */
extern const char __executable_start[], __etext[];

static FILE *list;
static const char *doomed_place, *doomed_caller;
static long doomed_step;
static bool lasts, kills;
static atomic_bool has_struck;
static atomic_long steps;
static atomic_bool is_listed[1 << KNOWN_BITS];

__attribute__((noinline)) static bool is_refused(const char *caller) {
    if (has_struck || (!list && !doomed_place))
        return has_struck && lasts;
    if (!list && caller >= __executable_start && caller < __etext && caller != doomed_caller)
        return false;
    void *frames[MOST_FRAMES];
    const int depth = backtrace(frames, MOST_FRAMES);
    char place[PLACE_SIZE] = "";
    int length = 0;
    for (int i = OWN_FRAMES, own = 0; i < depth && own < PLACE_FRAMES; i++) {
        const char *address = frames[i];
        if (address >= __executable_start && address < __etext)
            length += sprintf(place + length, "%s%tx", own++ ? "," : "", address - __executable_start - 1);
    }
    if (list && !atomic_exchange(&is_listed[hash_bytes(place, length) >> (64 - KNOWN_BITS)], true))
        fprintf(list, "place %s\n", place);
    return doomed_place && strcmp(place, doomed_place) == 0 && !atomic_exchange(&has_struck, true);
}

#define WRAP_ALLOCATOR(Type, name, failure, parameters, arguments)                                           \
    Type __real_##name parameters;                                                                           \
    Type __wrap_##name parameters {                                                                          \
        if (!is_refused(__builtin_return_address(0)))                                                        \
            return __real_##name arguments;                                                                  \
        errno = ENOMEM;                                                                                      \
        return failure;                                                                                      \
    }

/* An arena asks the system only now and then, so its callers are refused directly, if they can be. */
#define WRAP_ARENA(Type, name, parameters, arguments)                                                        \
    Type __real_##name parameters;                                                                           \
    Type __wrap_##name parameters {                                                                          \
        return !arena->on_failure && is_refused(__builtin_return_address(0)) ? NULL                          \
                                                                             : __real_##name arguments;      \
    }

#define WRAP_STEP(Type, name, failure, half, parameters, arguments)                                          \
    Type __real_##name parameters;                                                                           \
    Type __wrap_##name parameters {                                                                          \
        if (!is_doomed_step(#name))                                                                          \
            return __real_##name arguments;                                                                  \
        (void)!(half);                                                                                       \
        return strike(), failure;                                                                            \
    }

static bool is_doomed_step(const char *name) {
    if (list)
        fprintf(list, "step %s\n", name);
    return doomed_step && ++steps >= doomed_step;
}

static void strike(void) {
    if (kills)
        raise(SIGKILL);
    errno = ENOSPC;
}

/* clang-format off */
WRAP_ALLOCATOR(void *, malloc, NULL, (size_t size), (size))
WRAP_ALLOCATOR(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP_ALLOCATOR(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP_ALLOCATOR(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP_ALLOCATOR(char *, strdup, NULL, (const char *string), (string))
WRAP_ALLOCATOR(char *, strndup, NULL, (const char *string, size_t length), (string, length))
WRAP_ALLOCATOR(void *, mmap, MAP_FAILED, (void *at, size_t size, int access, int flags, int file, off_t offset),
               (at, size, access, flags, file, offset))
WRAP_ALLOCATOR(void *, mremap, MAP_FAILED, (void *old, size_t before, size_t after, int flags),
               (old, before, after, flags))
WRAP_ALLOCATOR(int, pthread_create, EAGAIN,
               (pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument),
               (thread, attributes, run, argument))

WRAP_ARENA(void *, arena_allocate, (Arena *arena, size_t count, size_t size), (arena, count, size))
WRAP_ARENA(void *, arena_copy, (Arena *arena, const void *elements, size_t count, size_t size),
           (arena, elements, count, size))
WRAP_ARENA(void *, arena_extend, (Arena *arena, void *elements, size_t count, size_t size),
           (arena, elements, count, size))
WRAP_ARENA(char *, arena_string, (Arena *arena, const char *bytes, size_t length), (arena, bytes, length))

WRAP_STEP(ssize_t, write, -1, __real_write(file, bytes, length / 2),
          (int file, const void *bytes, size_t length), (file, bytes, length))
WRAP_STEP(ssize_t, pwrite, -1, __real_pwrite(file, bytes, length / 2, offset),
          (int file, const void *bytes, size_t length, off_t offset), (file, bytes, length, offset))
WRAP_STEP(int, fsync, -1, 0, (int file), (file))
WRAP_STEP(int, rename, -1, 0, (const char *from, const char *to), (from, to))
/* clang-format on */

size_t __real_fwrite(const void *bytes, size_t size, size_t count, FILE *stream);
size_t __wrap_fwrite(const void *bytes, size_t size, size_t count, FILE *stream) {
    if (stream == stdout || stream == stderr || !is_doomed_step("fwrite"))
        return __real_fwrite(bytes, size, count, stream);
    __real_fwrite(bytes, 1, size * count / 2, stream);
    fflush(stream);
    strike();
    return 0;
}

char *__wrap_arena_format(Arena *arena, const char *format, ...) {
    if (!arena->on_failure && is_refused(__builtin_return_address(0)))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    char *string = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return string;
}

__attribute__((constructor)) static void take_orders(void) {
    list = getenv("FAULT_LIST") ? fopen(getenv("FAULT_LIST"), "w") : NULL;
    doomed_place = getenv("FAULT_PLACE");
    doomed_caller = doomed_place ? __executable_start + strtol(doomed_place, NULL, 16) + 1 : NULL;
    doomed_step = getenv("FAULT_STEP") ? atol(getenv("FAULT_STEP")) : 0;
    lasts = getenv("FAULT_LASTS");
    kills = getenv("FAULT_KILLS");
    json_set_alloc_funcs(__wrap_malloc, free);
}
/* NOLINTEND */
