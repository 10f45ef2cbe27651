/* What the fuzzers of compiled games share. */
#ifndef ABG_FUZZ_IMAGE_H
#define ABG_FUZZ_IMAGE_H

#include "runtime/game/game.h"

/* Where docs/ir.md puts the parts of the header. */
enum { LENGTH_AT = 12, CHECKSUM_AT = 20, BODY_AT = 28 };

/* Loads a .abgc file after mending its length and its checksum. Returns NULL if it is refused. */
Program *fuzz_load_image(const uint8_t *bytes, size_t length);

/* What a target defines to change inputs in its own way, and such a way for compiled games. Each returns the
 * new length, which is at most `room`. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);
size_t fuzz_mutate_image(uint8_t *bytes, size_t length, size_t room, unsigned seed);

/* Returns a referee that stops the rules as soon as they prove slow. */
Referee *fuzz_hasty_referee(const Game *game);

/* Plays a few moves, and asks each entry something in each position. Returns a digest of the answers, or 0
 * if there was a fault. */
uint64_t fuzz_play(Referee *referee);

#endif
