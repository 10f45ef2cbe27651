#include "runtime/engine/jit.h"

#include <stdlib.h>

#include "runtime/base/threads.h"
#include "runtime/engine/loader.h"
#include "runtime/engine/workshop.h"

/* Seconds on the interpreter: for the whole game before LLVM is worth loading, and for one entry
 * before that is worth compiling. */
static const double HOT_GAME = 0.04;
static const double HOT_ENTRY = 0.004;

typedef struct {
    const NativeCode *code;
    bool was_sought; /* in the cache */
    double seconds;
} Demand;

struct Jit {
    Workshop workshop;
    Clock clock;
    bool waits;

    pthread_mutex_t lock; /* over the rest */
    Demand demands[HOT_ENTRY_COUNT];
    double seconds;
    bool has_thread, is_closed, has_given_code;
    Error failure;
};

static void release(Jit *jit) {
    workshop_close(&jit->workshop);
    pthread_mutex_destroy(&jit->lock);
    free(jit);
}

static bool fetch(Jit *jit, Entry entry) {
    Demand *demand = &jit->demands[entry];
    if (!demand->was_sought)
        demand->code = workshop_fetch(&jit->workshop, entry);
    demand->was_sought = true;
    return demand->code != NULL;
}

static bool can_supply(Jit *jit, Error *error) {
    for (Entry entry = 0; entry < HOT_ENTRY_COUNT; entry++)
        if (fetch(jit, entry))
            return true;
    return loader_plugin(error) != NULL;
}

Jit *jit_open(const Program *program, bool waits, Error *error) {
    Jit *jit = calloc(1, sizeof *jit);
    if (!jit || pthread_mutex_init(&jit->lock, NULL) != 0) {
        free(jit);
        error_out_of_memory(error);
        return NULL;
    }
    jit->waits = waits;
    if (workshop_open(&jit->workshop, program, error) && (!waits || can_supply(jit, error)))
        return jit;
    release(jit);
    return NULL;
}

bool jit_close(Jit *jit) {
    pthread_mutex_lock(&jit->lock);
    jit->is_closed = true;
    const bool is_idle = !jit->has_thread;
    pthread_mutex_unlock(&jit->lock);
    if (is_idle)
        release(jit);
    return is_idle;
}

/* Returns the entry that is most worth compiling, or HOT_ENTRY_COUNT if none is. */
static Entry hottest(const Jit *jit) {
    Entry best = HOT_ENTRY_COUNT;
    if (jit->is_closed || jit->failure.kind != ERROR_NONE || jit->seconds < HOT_GAME)
        return best;
    double most = HOT_ENTRY;
    for (Entry entry = 0; entry < HOT_ENTRY_COUNT; entry++) {
        if (!jit->demands[entry].code && jit->demands[entry].seconds > most) {
            most = jit->demands[entry].seconds;
            best = entry;
        }
    }
    return best;
}

static void *compile_hot_entries(void *argument) {
    Jit *jit = argument;
    Error failure = {0};
    pthread_mutex_lock(&jit->lock);
    for (Entry entry = hottest(jit); entry != HOT_ENTRY_COUNT; entry = hottest(jit)) {
        pthread_mutex_unlock(&jit->lock);
        const NativeCode *code = workshop_compile(&jit->workshop, entry, &failure);
        pthread_mutex_lock(&jit->lock);
        jit->demands[entry].code = code;
        jit->failure = failure;
    }
    jit->has_thread = false;
    const bool is_closed = jit->is_closed;
    pthread_mutex_unlock(&jit->lock);
    if (is_closed)
        release(jit);
    return NULL;
}

static void compile_now(Jit *jit, Entry entry) {
    clock_stop(&jit->clock);
    if (!fetch(jit, entry) && jit->failure.kind == ERROR_NONE)
        jit->demands[entry].code = workshop_compile(&jit->workshop, entry, &jit->failure);
    clock_resume(&jit->clock);
}

static void compile_when_hot(Jit *jit, Entry entry, double seconds) {
    jit->demands[entry].seconds += seconds;
    jit->seconds += seconds;
    if (fetch(jit, entry) || jit->has_thread || hottest(jit) == HOT_ENTRY_COUNT)
        return;
    pthread_t thread;
    jit->has_thread = threads_start(&thread, compile_hot_entries, jit);
    if (jit->has_thread)
        pthread_detach(thread);
}

const NativeCode *jit_find(Jit *jit, Entry entry, double seconds) {
    pthread_mutex_lock(&jit->lock);
    if (jit->waits)
        compile_now(jit, entry);
    else
        compile_when_hot(jit, entry, seconds);
    const NativeCode *code = jit->demands[entry].code;
    jit->has_given_code |= code != NULL;
    pthread_mutex_unlock(&jit->lock);
    return code;
}

bool jit_has_code(Jit *jit) {
    pthread_mutex_lock(&jit->lock);
    const bool has_code = jit->has_given_code;
    pthread_mutex_unlock(&jit->lock);
    return has_code;
}

bool jit_check(Jit *jit, Error *error) {
    pthread_mutex_lock(&jit->lock);
    const bool is_sound = jit->failure.kind == ERROR_NONE;
    if (!is_sound)
        *error = jit->failure;
    pthread_mutex_unlock(&jit->lock);
    return is_sound;
}

const Clock *jit_clock(const Jit *jit) {
    return &jit->clock;
}
