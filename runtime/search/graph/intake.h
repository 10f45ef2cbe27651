/* The letter that tells a shard of a state, and how the shard takes it in. */
#ifndef ABG_SEARCH_GRAPH_INTAKE_H
#define ABG_SEARCH_GRAPH_INTAKE_H

#include "runtime/search/graph/post.h"

/* A letter is a word that holds the parent, the weight and the key's length; and then the key. If those two
 * do not fit they are 0 there, and a second word holds them. */
enum { LETTER_FIELD_BITS = 10, LETTER_FIELD_BOUND = 1 << LETTER_FIELD_BITS, LETTER_LONG_FIELD_BITS = 32 };

/* Posts a state, which stands for `weight` states between turns. Returns the words that took, or 0 without
 * memory. */
static inline size_t intake_post(const Graph *graph, Mailbag *bags, const Word *key, size_t length,
                                 uint32_t weight, GlobalNumber parent, Budget *budget) {
    const bool is_long = (length | weight) >= LETTER_FIELD_BOUND;
    const size_t words = 1 + is_long + length;
    Word *letter = mailbag_extend(&bags[graph_address_of_hash(graph, key_hash(key, length))], words, budget);
    if (!letter)
        return 0;
    *letter++ = parent << 2 * LETTER_FIELD_BITS | (is_long ? 0 : weight << LETTER_FIELD_BITS | length);
    if (is_long)
        *letter++ = (Word)weight << LETTER_LONG_FIELD_BITS | length;
    letter[0] = key[0];
    for (size_t i = 1; i < length; i++)
        letter[i] = key[i];
    return words;
}

/* Has each shard take in its letters, or put them on its backlog if it is evicted. */
void intake_admit(Graph *graph, const Post *post, unsigned threads);

/* Has each evicted shard take in its backlog. */
void intake_catch_up(Graph *graph);

#endif
