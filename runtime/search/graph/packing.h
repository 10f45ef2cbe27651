/* States as short strings of bits, for tables that hold millions of them. An integer takes the bits
 * that its range needs, and a set is a list of points if that is shorter than a bit a slot. */
#ifndef ABG_SEARCH_GRAPH_PACKING_H
#define ABG_SEARCH_GRAPH_PACKING_H

#include "runtime/ir/program.h"

typedef struct Packer Packer;

/* Returns a packer for the program's states, or NULL without memory. Release it with free(). */
Packer *packer_new(const Program *program);

/* Returns the room, in words, that packer_pack() needs. */
size_t packer_most_words(const Packer *packer);

/* Packs all of a state but its count of quiet turns, and returns the length in words, 1 or more. Equal
 * states give equal keys. Zero words may be added to a key without making it another state's. */
size_t packer_pack(const Packer *packer, const State *state, Word *key);

/* Makes the state again from its key. Any packer_most_words() words make some state. */
void packer_unpack(const Packer *packer, const Word *key, State *state);

#endif
