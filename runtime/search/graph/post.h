/* The letters of a round, on their way from threads to shards, on this rank or on others.
 *
 * A writer has a lane, with a bag for every shard of every rank. A shard reads its letters in bundles: one
 * from each lane, and then one from each other rank. */
#ifndef ABG_SEARCH_GRAPH_POST_H
#define ABG_SEARCH_GRAPH_POST_H

#include "runtime/search/graph/shards.h"

enum { MAILBAG_PREFETCH = 16 /* words */ };

typedef struct {
    Block words;
    size_t length;
} Mailbag;

typedef struct {
    const Word *words;
    size_t length;
} Bundle;

typedef struct {
    Graph *graph;
    uint32_t most_lanes, lane_count;
    size_t addresses;
    Block bags;                /* by lane, and then by address */
    Block sent, received;      /* the letters between ranks */
    Block lengths, parcelling; /* of the bundles between ranks, and of the parcels that hold them */
} Post;

/* Returns false if the memory runs out. It is to be released with post_close() either way. */
bool post_open(Post *post, Graph *graph, uint32_t most_lanes);
void post_close(Post *post);

/* Returns a lane's bags, by address. */
static inline Mailbag *post_lane(const Post *post, uint32_t lane) {
    return (Mailbag *)post->bags.bytes + lane * post->addresses;
}

/* Empties them. Before a round, set `lane_count` and do this to each of those lanes. */
void post_empty_lane(const Post *post, uint32_t lane);

/* Returns room for a letter of `length` words, or NULL without memory. */
static inline Word *mailbag_extend(Mailbag *bag, size_t length, Budget *budget) {
    if (!block_fit(&bag->words, (bag->length + length) * sizeof(Word), budget))
        return NULL;
    Word *letter = (Word *)bag->words.bytes + bag->length;
    bag->length += length;
    __builtin_prefetch(letter + MAILBAG_PREFETCH, 1);
    return letter;
}

/* Carries the letters between the ranks, which all call this. Returns false if any rank's budget has stopped.
 */
bool post_deliver(Post *post);

/* Return how many bundles each shard has after that, and one of them. */
uint32_t post_bundle_count(const Post *post);
Bundle post_bundle(const Post *post, uint32_t index, uint32_t bundle);

/* Returns the words in all of a shard's bundles. */
size_t post_words_for(const Post *post, uint32_t index);

#endif
