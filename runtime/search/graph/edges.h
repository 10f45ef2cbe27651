/* The moves between numbered states: recorded forwards, read backwards, in about three bytes each.
 * They are kept in bins by target, each small enough to be sorted within the processor's cache. */
#ifndef ABG_SEARCH_GRAPH_EDGES_H
#define ABG_SEARCH_GRAPH_EDGES_H

#include "runtime/search/graph/store.h"

enum { BIN_TARGETS = 1 << 16, LONGEST_EDGE_RECORD = 9, JOURNAL_PREFETCH = 64 };

/* A target is numbered within its store, and a source among the states of all stores. */
typedef uint64_t GlobalNumber;
enum { GLOBAL_NUMBER_BITS = 44 };
#define NO_GLOBAL_NUMBER ((UINT64_C(1) << GLOBAL_NUMBER_BITS) - 1)

/* For each move, its target's place in the bin and the rise in source since the move before. */
typedef struct {
    Block bytes;
    size_t length;
    GlobalNumber last_source;
} JournalBin;

/* The moves that one writer has recorded. Zero is an empty journal. */
typedef struct {
    Block bins;
    size_t bin_count;
} Journal;

/* Makes room for a move to `target`. Returns false if the memory has run out. */
bool journal_make_room(Journal *journal, StateNumber target, Budget *budget);

/* Records a move, most compactly if its source is at or just above the one before. Returns false if the
 * memory has run out. */
static inline bool journal_add(Journal *journal, GlobalNumber source, StateNumber target, Budget *budget) {
    const size_t index = target / BIN_TARGETS;
    const JournalBin *bins = journal->bins.bytes;
    if ((index >= journal->bin_count || bins[index].length + LONGEST_EDGE_RECORD > bins[index].bytes.size) &&
        !journal_make_room(journal, target, budget))
        return false;
    JournalBin *bin = (JournalBin *)journal->bins.bytes + index;
    uint8_t *const record = (uint8_t *)bin->bytes.bytes + bin->length;
    const uint16_t place = (uint16_t)target;
    memcpy(record, &place, sizeof place);
    size_t length = sizeof place;
    uint64_t rise = (source - bin->last_source) & NO_GLOBAL_NUMBER;
    for (; rise >= 0x80; rise >>= 7)
        record[length++] = (uint8_t)(rise | 0x80);
    record[length++] = (uint8_t)rise;
    __builtin_prefetch(record + JOURNAL_PREFETCH, 1);
    bin->length += length;
    bin->last_source = source;
    return true;
}

/* Returns the memory that it holds. */
size_t journal_size(const Journal *journal);

/* Writes it to the start of `stored` and sets `*length`. Returns false if the memory has run out. */
bool journal_write(const Journal *journal, Block *stored, size_t *length, Budget *budget);

/* Fills an empty journal, to which nothing is then added, from such bytes. Returns false if the memory has
 * run out, or if they are not a journal of moves to targets below `target_bound`. */
bool journal_read(Journal *journal, const uint8_t *stored, size_t length, size_t target_bound,
                  Budget *budget);

/* Releases its memory, and leaves it empty. */
void journal_free(Journal *journal, Budget *budget);

typedef struct {
    Block starts;  /* where each target's sources start, and then where the last one's end */
    Block sources; /* of `source_size` bytes each, lowest first, and a word to spare */
} EdgeBin;

/* The moves by target. Zero is none. */
typedef struct {
    Block bins;
    size_t bin_count;
    size_t source_size; /* 3 to 6 */
} Edges;

/* The states with a move to some state, each as often as it has such a move. */
typedef struct {
    const uint8_t *bytes;
    size_t count, size;
} Sources;

/* Returns the bytes of a source that is below `bound`. */
size_t edges_source_size(GlobalNumber bound);

/* Makes `edges` from the journals, and empties those as it goes. All numbers are below their bounds.
 * Returns false if the budget runs out. Either way the edges are to be released with edges_free(). */
bool edges_reverse(Edges *edges, Journal *journals, size_t journal_count, size_t target_bound,
                   GlobalNumber source_bound, unsigned threads, Budget *budget);

/* Returns the sources of the target at this place in a bin. */
static inline Sources edge_bin_sources(const EdgeBin *bin, size_t place, size_t source_size) {
    const uint32_t *starts = bin->starts.bytes;
    if ((place + 1) * sizeof *starts >= bin->starts.size)
        return (Sources){0};
    return (Sources){(const uint8_t *)bin->sources.bytes + starts[place] * source_size,
                     starts[place + 1] - starts[place], source_size};
}

/* Returns the sources of `target`. */
static inline Sources edges_sources(const Edges *edges, StateNumber target) {
    return edge_bin_sources((const EdgeBin *)edges->bins.bytes + target / BIN_TARGETS, target % BIN_TARGETS,
                            edges->source_size);
}

/* Returns one of the sources. */
static inline GlobalNumber sources_at(Sources sources, size_t index) {
    uint64_t word = 0;
    memcpy(&word, sources.bytes + index * sources.size, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word & ((UINT64_C(1) << 8 * sources.size) - 1);
}

/* Releases their memory, and leaves none. */
void edges_free(Edges *edges, Budget *budget);

#endif
