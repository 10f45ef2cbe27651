/* A dense numbering of the states of one material.
 *
 * The pieces of a holder are a *troop*, ranked as a combination of their haunts. The first troop or two
 * are the *head*: a symmetry takes it to the least of its images, and carries the other troops with it.
 * So a few symmetric states have two entries, and some entries put two pieces on one point. */
#ifndef ABG_SEARCH_TABLES_INDEX_H
#define ABG_SEARCH_TABLES_INDEX_H

#include "runtime/game/state.h"
#include "runtime/game/symmetry.h"
#include "runtime/search/tables/census.h"

enum { MAP_BITS = 8, MOST_MAPS = 1 << MAP_BITS, MOST_ENTRIES = INT32_MAX };
#define NO_ENTRY UINT32_MAX

typedef struct {
    const Holder *holder;
    uint32_t count, size; /* its pieces, and their combinations */
    uint32_t *choices; /* at n * count + k - 1, the ways to put k pieces on n haunts; NULL for a lone piece */
} Troop;

typedef struct {
    State *empty; /* with the variables and no pieces */
    Troop troops[MOST_PIECES];
    uint32_t troop_count, head_count;
    const Point **maps; /* the symmetries that keep the material, the identity first */
    uint32_t map_count;
    uint32_t *heads;      /* by rank: the least image's number, above MAP_BITS for the map to it */
    uint32_t *head_ranks; /* by number */
    uint32_t size;        /* in entries */
} MaterialIndex;

typedef struct {
    uint32_t offset, count, size;
    bool is_one_bit; /* a lone piece in a set of one word */
    const Holder *holder;
    const uint32_t *choices;
    const uint16_t *places; /* for each map, and each bit of a set */
} TroopReader;

/* Finds the entries of the states of one material, in the index of that material or of an image of it. */
typedef struct {
    Word *mask, *pattern; /* of the state's words, for all but the pieces present */
    size_t words;
    uint32_t set_words, troop_count, head_count;
    const uint32_t *heads;
    TroopReader troops[];
} Locator;

/* What indexes are made from. `scratch` is room for two states. */
typedef struct {
    const Census *census;
    const Symmetries *symmetries;
    Arena *arena;
    State *scratch;
} Indexer;

/* Returns whether the material is small enough for index_make() to be worth trying. */
bool index_may_fit(const Indexer *indexer, const Word *material);

/* Sets `least` to the least image of the material, and returns the symmetry that leads there. */
size_t index_least_material(const Indexer *indexer, const Word *material, Word *least);

/* Makes the index. Its size is 0 if there would be more than MOST_ENTRIES. Returns false without memory. */
bool index_make(const Indexer *indexer, const Word *material, MaterialIndex *index);

/* Overwrites `state` with an entry's. Returns false if it has two pieces on a point that is not shared. */
bool index_state(const Program *program, const MaterialIndex *index, uint32_t entry, State *state);

/* Returns a locator for `material`, which `symmetry` takes to that of `index`; or NULL without memory. */
Locator *locator_new(const Indexer *indexer, const Word *material, size_t symmetry,
                     const MaterialIndex *index);

/* Returns the rank of any troop, or at least its size if the state has no such troop on its haunts. */
uint32_t troop_rank(const TroopReader *troop, const uint16_t *places, const State *state, uint32_t words);

/* The same under one of the maps, with a short cut for a lone piece on a small board. */
static inline uint32_t locator_rank(const Locator *locator, const TroopReader *troop, size_t map,
                                    const State *state) {
    const uint16_t *places = troop->places + map * locator->set_words * WORD_BITS;
    if (!troop->is_one_bit)
        return troop_rank(troop, places, state, locator->set_words);
    const Word set = *(const Word *)((const char *)state + troop->offset);
    return set && !(set & (set - 1)) ? places[__builtin_ctzll(set)] : NO_ENTRY;
}

/* Returns whether the state has the locator's pattern. */
static inline bool locator_matches(const Locator *locator, const State *state) {
    typedef Word Pair __attribute__((vector_size(2 * sizeof(Word)), aligned(sizeof(Word)), may_alias));
    const Word *words = (const Word *)state;
    const size_t last = locator->words - 1;
    Pair difference = {(words[last] ^ locator->pattern[last]) & locator->mask[last], 0};
    for (size_t i = 0; i < last; i += 2)
        difference |= (*(const Pair *)(words + i) ^ *(const Pair *)(locator->pattern + i)) &
                      *(const Pair *)(locator->mask + i);
    return !(difference[0] | difference[1]);
}

/* Returns the state's entry; or NO_ENTRY if it is passing, of another material, or off its haunts. */
static inline uint32_t locator_find(const Locator *locator, const State *state) {
    if (!locator_matches(locator, state))
        return NO_ENTRY;
    uint32_t entry = 0;
    uint32_t map = 0;
    for (uint32_t i = 0; i < locator->troop_count; i++) {
        const TroopReader *troop = &locator->troops[i];
        const uint32_t rank = locator_rank(locator, troop, map, state);
        if (rank >= troop->size)
            return NO_ENTRY;
        entry = entry * troop->size + rank;
        if (i + 1 == locator->head_count) {
            map = locator->heads[entry] % MOST_MAPS;
            entry = locator->heads[entry] / MOST_MAPS;
        }
    }
    return entry;
}

#endif
