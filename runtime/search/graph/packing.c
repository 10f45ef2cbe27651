#include "runtime/search/graph/packing.h"

#include <limits.h>
#include <stdlib.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "runtime/game/state.h"

enum { CHUNK_WORDS = 8 };

/* Two kinds of key are one word and quick to make, and a game uses one of them at most. Where a bit for each
 * point of each set fits, a state has a flat key: 1, the integers and those bits. Elsewhere a state with very
 * few members in its sets has a brief key: 1, the integers, each member's place among all the sets' bits,
 * and another 1.
 *
 * Any other key is 0, the sets and then the integers.
 * A set is 0, then 1 and a point for each member, then 0; or 1 and a bit for each slot.
 * An integer is its distance from the domain's low end. One outside the domain, as in an array's
 * elements for a board's padding, is `escape` and then all its bits. */
typedef struct {
    const Field *field;
    uint32_t offset, size, length, bits;
    uint64_t low, escape;
} Part;

/* One of the integers of a key of one word. */
typedef struct {
    Part part;
    uint32_t element, offset;
    bool is_byte;
} Cell;

/* Adjacent points of a set, which are a word's bits under `mask`, and where a flat key has them. */
typedef struct {
    Word mask;
    uint32_t word, from, to;
} Run;

struct Packer {
    const Program *program;
    uint32_t words, point_bits;
    uint32_t most_listed;               /* the members that a set may have and still be listed */
    uint32_t first_set_word, set_words; /* where all the sets lie in a state */
    uint32_t place_bits;
    int32_t most_brief; /* the members that a brief key has room for; negative if there is no such key */
    Cell cells[WORD_BITS];
    uint32_t cell_count;
    Run runs[WORD_BITS];
    Word no_points[WORD_BITS]; /* for each word of the sets */
    uint32_t run_count;        /* 0 if there are no flat keys */
    size_t most_words;
    size_t set_part_count, part_count;
    Part parts[];
};

static uint32_t bits_for(uint64_t greatest) {
    return (uint32_t)(WORD_BITS - __builtin_clzll(greatest | 1));
}

static Word low_bits(Word word, uint32_t count) {
    return count < WORD_BITS ? word & (((Word)1 << count) - 1) : word;
}

static void add_parts(Packer *packer, bool are_sets) {
    const Program *program = packer->program;
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        if (field->role == FIELD_QUIET || (field->domain.type == DOMAIN_SET) != are_sets)
            continue;
        const uint64_t low = (uint64_t)field->domain.low;
        const uint64_t range = (uint64_t)field->domain.high - low;
        const uint64_t escape = range + (range != UINT64_MAX);
        packer->parts[packer->part_count++] =
            (Part){field, field->offset, field->size, field->length, bits_for(escape), low, escape};
        packer->most_words += (size_t)field->length * (are_sets ? program->board.words + 1 : 2);
    }
}

static void plan_flat_keys(Packer *packer) {
    const Board *board = &packer->program->board;
    uint32_t used = 0;
    for (uint32_t word = 0; word < packer->set_words; word++) {
        packer->no_points[word] = ~board->points[word % board->words];
        for (Word points = board->points[word % board->words]; points;) {
            const Word mask = points & ~(points + (points & -points));
            packer->runs[packer->run_count++] = (Run){mask, word, (uint32_t)__builtin_ctzll(mask), used};
            used += (uint32_t)__builtin_popcountll(mask);
            points &= ~mask;
        }
    }
}

static void plan_short_keys(Packer *packer) {
    uint64_t first = UINT32_MAX;
    uint64_t end = 0;
    uint64_t set_bytes = 0;
    uint64_t bits = 2;
    for (size_t i = 0; i < packer->part_count; i++) {
        const Part *part = &packer->parts[i];
        const uint64_t bytes = (uint64_t)part->size * part->length;
        if (i >= packer->set_part_count) {
            bits += (uint64_t)part->bits * part->length;
            continue;
        }
        set_bytes += bytes;
        first = part->offset < first ? part->offset : first;
        end = part->offset + bytes > end ? part->offset + bytes : end;
    }
    packer->first_set_word = (uint32_t)(first / sizeof(Word));
    packer->set_words = (uint32_t)(set_bytes / sizeof(Word));
    packer->place_bits = bits_for(set_bytes * CHAR_BIT - 1);
    const bool are_adjacent = first + set_bytes == end;
    packer->most_brief = are_adjacent && bits <= WORD_BITS && packer->set_words <= WORD_BITS
                             ? (int32_t)((WORD_BITS - bits) / packer->place_bits)
                             : -1;
    if (packer->most_brief < 0)
        return;
    for (const Part *part = packer->parts + packer->set_part_count; part < packer->parts + packer->part_count;
         part++)
        for (uint32_t element = 0; element < part->length; element++)
            packer->cells[packer->cell_count++] =
                (Cell){*part, element, part->offset + element, part->size == 1};
    const uint64_t points = set_count(packer->program->board.points, packer->words);
    if (bits - 1 + packer->set_words / packer->words * points <= WORD_BITS)
        plan_flat_keys(packer);
}

Packer *packer_new(const Program *program) {
    Packer *packer = calloc(1, sizeof *packer + program->field_count * sizeof(Part));
    if (!packer)
        return NULL;
    packer->program = program;
    packer->words = program->board.words;
    packer->point_bits = bits_for((uint64_t)packer->words * WORD_BITS - 1);
    packer->most_listed = program->board.slots / (packer->point_bits + 1);
    packer->most_words = 1;
    add_parts(packer, true);
    packer->set_part_count = packer->part_count;
    add_parts(packer, false);
    plan_short_keys(packer);
    return packer;
}

size_t packer_most_words(const Packer *packer) {
    return packer->most_words;
}

typedef struct {
    Word *next;
    Word pending;
    uint32_t used; /* bits of `pending`, fewer than a word's */
} Writer;

/* `value` has no more than `count` bits, which are 1 to a word's. */
static inline void put(Writer *writer, Word value, uint32_t count) {
    writer->pending |= value << writer->used;
    writer->used += count;
    if (writer->used >= WORD_BITS) {
        *writer->next++ = writer->pending;
        writer->used -= WORD_BITS;
        writer->pending = writer->used ? value >> (count - writer->used) : 0;
    }
}

/* Returns a bit for each of `count` words that has a member. Which those are is too erratic to branch on. */
static inline Word occupied_words(const Word *words, uint32_t count) {
#ifdef __SSE2__
    if (count == CHUNK_WORDS) {
        const __m128i *pairs = (const __m128i *)words;
        const __m128i zero = _mm_setzero_si128();
        const __m128i low = _mm_packs_epi32(_mm_loadu_si128(pairs), _mm_loadu_si128(pairs + 1));
        const __m128i high = _mm_packs_epi32(_mm_loadu_si128(pairs + 2), _mm_loadu_si128(pairs + 3));
        /* Packing saturates, so what was not zero stays so. */
        const __m128i empty = _mm_cmpeq_epi16(_mm_packs_epi32(low, high), zero);
        return (uint8_t)~_mm_movemask_epi8(_mm_packs_epi16(empty, zero));
    }
#endif
    Word occupied = 0;
    while (count--)
        occupied = 2 * occupied + (words[count] != 0);
    return occupied;
}

/* Returns false, part of the way through, if the set has too many members. */
static inline bool put_list(const Packer *packer, Writer *writer, const Word *set) {
    const uint32_t words = packer->words;
    const uint32_t member_bits = packer->point_bits + 1;
    uint32_t room = packer->most_listed;
    put(writer, 0, 1);
    for (uint32_t first = 0; first < words; first += CHUNK_WORDS) {
        Word occupied =
            occupied_words(set + first, words - first < CHUNK_WORDS ? words - first : CHUNK_WORDS);
        for (; occupied; occupied &= occupied - 1) {
            const Word word = first + (Word)__builtin_ctzll(occupied);
            for (Word members = set[word]; members; members &= members - 1) {
                if (room-- == 0)
                    return false;
                put(writer, 2 * (word * WORD_BITS + (Word)__builtin_ctzll(members)) + 1, member_bits);
            }
        }
    }
    put(writer, 0, 1);
    return true;
}

static uint32_t slots_in_word(const Board *board, uint32_t word) {
    const uint32_t left = board->slots - word * WORD_BITS;
    return left < WORD_BITS ? left : WORD_BITS;
}

static inline void put_set(const Packer *packer, Writer *writer, const Word *set) {
    const Board *board = &packer->program->board;
    const Writer before = *writer;
    if (put_list(packer, writer, set))
        return;
    *writer = before;
    put(writer, 1, 1);
    for (uint32_t word = 0; word * WORD_BITS < board->slots; word++)
        put(writer, low_bits(set[word], slots_in_word(board, word)), slots_in_word(board, word));
}

static inline void put_integer(const Part *part, Writer *writer, int64_t value) {
    const uint64_t distance = (uint64_t)value - part->low;
    put(writer, distance < part->escape ? distance : part->escape, part->bits);
    if (distance >= part->escape)
        put(writer, (Word)value, WORD_BITS);
}

static inline int64_t integer_of(const Part *part, const State *state, uint32_t element) {
    return part->size == 1 ? ((const int8_t *)state)[part->offset + element]
                           : state_integer(state, part->field, element);
}

/* Puts the integers and the 1 below the sets' bits. Returns 0 if one is outside its domain. */
static inline Word finish_short_key(const Packer *packer, const State *state, Word key) {
    bool fits = true;
    for (const Cell *cell = packer->cells; cell < packer->cells + packer->cell_count; cell++) {
        const int64_t value = cell->is_byte ? ((const int8_t *)state)[cell->offset]
                                            : state_integer(state, cell->part.field, cell->element);
        const uint64_t distance = (uint64_t)value - cell->part.low;
        fits &= distance < cell->part.escape;
        key = key << cell->part.bits | distance;
    }
    return fits ? 2 * key + 1 : 0;
}

/* Returns the flat key, or 0 if the state has none. */
static inline Word pack_flat(const Packer *packer, const State *state) {
    const Word *words = (const Word *)state + packer->first_set_word;
    Word key = 0;
    Word strays = 0;
    for (const Run *run = packer->runs; run < packer->runs + packer->run_count; run++)
        key |= (words[run->word] & run->mask) >> run->from << run->to;
    for (uint32_t word = 0; word < packer->set_words; word++)
        strays |= words[word] & packer->no_points[word];
    return strays ? 0 : finish_short_key(packer, state, key);
}

/* Returns the brief key, or 0 if the state has none. */
static inline Word pack_briefly(const Packer *packer, const State *state) {
    const Word *words = (const Word *)state + packer->first_set_word;
    Word occupied = 0;
    uint32_t first = 0;
    for (; first + CHUNK_WORDS <= packer->set_words; first += CHUNK_WORDS)
        occupied |= occupied_words(words + first, CHUNK_WORDS) << first;
    if (first < packer->set_words)
        occupied |= occupied_words(words + first, packer->set_words - first) << first;
    Word key = 1;
    for (int32_t room = packer->most_brief; occupied; occupied &= occupied - 1) {
        const Word word = (Word)__builtin_ctzll(occupied);
        for (Word members = words[word]; members; members &= members - 1) {
            if (room-- == 0)
                return 0;
            key = key << packer->place_bits | (word * WORD_BITS + (Word)__builtin_ctzll(members));
        }
    }
    return finish_short_key(packer, state, key);
}

/* Kept out of line, so that a brief key does not pay for its registers. */
__attribute__((noinline)) static size_t pack_fully(const Packer *packer, const State *state, Word *key) {
    Writer writer = {.next = key, .used = 1};
    const Part *part = packer->parts;
    for (; part < packer->parts + packer->set_part_count; part++)
        for (uint32_t element = 0; element < part->length; element++)
            put_set(packer, &writer,
                    (const Word *)((const char *)state + part->offset) + element * packer->words);
    for (; part < packer->parts + packer->part_count; part++)
        for (uint32_t element = 0; element < part->length; element++)
            put_integer(part, &writer, integer_of(part, state, element));
    if (writer.used)
        *writer.next++ = writer.pending;
    return (size_t)(writer.next - key);
}

size_t packer_pack(const Packer *packer, const State *state, Word *key) {
    *key = packer->run_count        ? pack_flat(packer, state)
           : packer->most_brief < 0 ? 0
                                    : pack_briefly(packer, state);
    return *key ? 1 : pack_fully(packer, state, key);
}

typedef struct {
    const Word *key;
    size_t bit;
} Reader;

static inline Word take(Reader *reader, uint32_t count) {
    const Word *word = reader->key + reader->bit / WORD_BITS;
    const uint32_t skipped = reader->bit % WORD_BITS;
    Word value = word[0] >> skipped;
    if (skipped && skipped + count > WORD_BITS)
        value |= word[1] << (WORD_BITS - skipped);
    reader->bit += count;
    return low_bits(value, count);
}

static void add_within(Word *set, Word member, Word bound) {
    if (member < bound)
        set_add(set, (Point)member);
}

static void take_set(const Packer *packer, Reader *reader, Word *set) {
    const Board *board = &packer->program->board;
    if (take(reader, 1)) {
        for (uint32_t word = 0; word * WORD_BITS < board->slots; word++)
            set[word] = take(reader, slots_in_word(board, word));
    } else {
        for (uint32_t room = packer->most_listed; take(reader, 1) && room--;)
            add_within(set, take(reader, packer->point_bits), board->slots);
    }
}

static int64_t take_integer(const Part *part, Reader *reader) {
    const uint64_t distance = take(reader, part->bits);
    return (int64_t)(distance < part->escape ? distance + part->low : take(reader, WORD_BITS));
}

static void unpack_short(const Packer *packer, Word key, State *state) {
    key /= 2;
    for (uint32_t i = packer->cell_count; i--; key >>= packer->cells[i].part.bits) {
        const Cell *cell = &packer->cells[i];
        state_put_integer(state, cell->part.field, cell->element,
                          (int64_t)(low_bits(key, cell->part.bits) + cell->part.low));
    }
    Word *words = (Word *)state + packer->first_set_word;
    for (const Run *run = packer->runs; run < packer->runs + packer->run_count; run++)
        words[run->word] |= key >> run->to << run->from & run->mask;
    for (; !packer->run_count && key > 1; key >>= packer->place_bits)
        add_within(words, low_bits(key, packer->place_bits), (Word)packer->set_words * WORD_BITS);
}

void packer_unpack(const Packer *packer, const Word *key, State *state) {
    memset(state, 0, packer->program->state_size);
    if (*key & 1 && packer->most_brief >= 0) {
        unpack_short(packer, *key, state);
        return;
    }
    Reader reader = {.key = key, .bit = 1};
    for (const Part *part = packer->parts; part < packer->parts + packer->part_count; part++) {
        const Field *field = part->field;
        for (uint32_t element = 0; element < field->length; element++) {
            if (field->domain.type == DOMAIN_SET)
                take_set(packer, &reader, state_writable_set(state, field, element));
            else
                state_put_integer(state, field, element, take_integer(part, &reader));
        }
    }
}
