#include "runtime/search/packing.h"

#include <stdlib.h>

#include "runtime/game/state.h"

/* An integer is its distance from the domain's low end. One outside the domain, as in an array's
 * elements for a board's padding, is `escape` and then all its bits.
 * A set is 0, then 1 and a point for each member, then 0; or 1 and a bit for each slot. */
typedef struct {
    const Field *field;
    uint64_t escape;
    uint32_t bits;
} Part;

struct Packer {
    const Program *program;
    uint32_t point_bits;
    uint32_t most_listed; /* the members that a set may have and still be listed */
    size_t most_words;
    size_t part_count;
    Part parts[];
};

static uint32_t bits_for(uint64_t greatest) {
    return (uint32_t)(WORD_BITS - __builtin_clzll(greatest | 1));
}

static Word low_bits(Word word, uint32_t count) {
    return count < WORD_BITS ? word & (((Word)1 << count) - 1) : word;
}

Packer *packer_new(const Program *program) {
    Packer *packer = calloc(1, sizeof *packer + program->field_count * sizeof(Part));
    if (!packer)
        return NULL;
    const Board *board = &program->board;
    packer->program = program;
    packer->point_bits = bits_for((uint64_t)board->words * WORD_BITS - 1);
    packer->most_listed = board->slots / (packer->point_bits + 1);
    size_t most_bits = 0;
    for (uint32_t i = 0; i < program->field_count; i++) {
        const Field *field = &program->fields[i];
        if (field->role == FIELD_QUIET)
            continue;
        const uint64_t range = (uint64_t)field->domain.high - (uint64_t)field->domain.low;
        const uint64_t escape = range + (range != UINT64_MAX);
        packer->parts[packer->part_count++] = (Part){field, escape, bits_for(escape)};
        most_bits +=
            (size_t)field->length * (field->domain.type == DOMAIN_SET ? board->slots + 2 : 2 * WORD_BITS);
    }
    packer->most_words = most_bits / WORD_BITS + 2;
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

/* Returns a bit for each word that has a member. Which those are is too erratic to branch on. */
static inline Word occupied_words(const Word *words, uint32_t count) {
    Word occupied = 0;
    while (count--)
        occupied = 2 * occupied + (words[count] != 0);
    return occupied;
}

/* Returns false, part of the way through, if the set has too many members. */
static inline bool put_list(const Packer *packer, Writer *writer, const Word *set) {
    const uint32_t words = packer->program->board.words;
    uint32_t room = packer->most_listed;
    put(writer, 0, 1);
    for (uint32_t first = 0; first < words; first += WORD_BITS) {
        Word occupied = occupied_words(set + first, words - first < WORD_BITS ? words - first : WORD_BITS);
        for (; occupied; occupied &= occupied - 1) {
            const Word word = first + (Word)__builtin_ctzll(occupied);
            for (Word members = set[word]; members; members &= members - 1) {
                if (room-- == 0)
                    return false;
                put(writer, 2 * (word * WORD_BITS + (Word)__builtin_ctzll(members)) + 1,
                    packer->point_bits + 1);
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
    const uint64_t distance = (uint64_t)value - (uint64_t)part->field->domain.low;
    put(writer, distance < part->escape ? distance : part->escape, part->bits);
    if (distance >= part->escape)
        put(writer, (Word)value, WORD_BITS);
}

size_t packer_pack(const Packer *packer, const State *state, Word *key) {
    Writer writer = {.next = key};
    for (const Part *part = packer->parts; part < packer->parts + packer->part_count; part++) {
        const Field *field = part->field;
        for (uint32_t element = 0; element < field->length; element++) {
            if (field->domain.type == DOMAIN_SET)
                put_set(packer, &writer, state_set(state, field, element));
            else
                put_integer(part, &writer, state_integer(state, field, element));
        }
    }
    if (writer.used || writer.next == key)
        *writer.next++ = writer.pending;
    return (size_t)(writer.next - key);
}

typedef struct {
    const Word *key;
    size_t bit;
} Reader;

static Word take(Reader *reader, uint32_t count) {
    const Word *word = reader->key + reader->bit / WORD_BITS;
    const uint32_t skipped = reader->bit % WORD_BITS;
    Word value = word[0] >> skipped;
    if (skipped && skipped + count > WORD_BITS)
        value |= word[1] << (WORD_BITS - skipped);
    reader->bit += count;
    return low_bits(value, count);
}

static void take_set(const Packer *packer, Reader *reader, Word *set) {
    const Board *board = &packer->program->board;
    if (take(reader, 1)) {
        for (uint32_t word = 0; word * WORD_BITS < board->slots; word++)
            set[word] = take(reader, slots_in_word(board, word));
    } else {
        while (take(reader, 1))
            set_add(set, (Point)take(reader, packer->point_bits));
    }
}

static int64_t take_integer(const Part *part, Reader *reader) {
    const uint64_t distance = take(reader, part->bits);
    return (int64_t)(distance < part->escape ? distance + (uint64_t)part->field->domain.low
                                             : take(reader, WORD_BITS));
}

void packer_unpack(const Packer *packer, const Word *key, State *state) {
    Reader reader = {.key = key};
    memset(state, 0, packer->program->state_size);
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
