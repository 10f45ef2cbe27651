#include "runtime/search/graph/edges.h"

#include <stdatomic.h>

#include "runtime/base/threads.h"

enum { SHORT_SOURCE_SIZE = 3 };

/* In a stored journal, this comes before the records of a bin. */
typedef struct {
    uint64_t index, length;
} BinHeading;

static JournalBin *journal_bin(const Journal *journal, size_t index) {
    return index < journal->bin_count ? (JournalBin *)journal->bins.bytes + index : NULL;
}

static bool add_bins(Journal *journal, size_t count, Budget *budget) {
    if (!block_fit(&journal->bins, count * sizeof(JournalBin), budget))
        return false;
    while (journal->bin_count < count)
        ((JournalBin *)journal->bins.bytes)[journal->bin_count++] = (JournalBin){0};
    return true;
}

bool journal_make_room(Journal *journal, StateNumber target, Budget *budget) {
    const size_t index = target / BIN_TARGETS;
    if (!add_bins(journal, index + 1, budget))
        return false;
    JournalBin *bin = journal_bin(journal, index);
    return block_fit(&bin->bytes, bin->length + LONGEST_EDGE_RECORD, budget);
}

size_t journal_size(const Journal *journal) {
    size_t size = journal->bins.size;
    for (size_t i = 0; i < journal->bin_count; i++)
        size += journal_bin(journal, i)->bytes.size;
    return size;
}

bool journal_write(const Journal *journal, Block *stored, size_t *length, Budget *budget) {
    *length = 0;
    for (size_t i = 0; i < journal->bin_count; i++) {
        const JournalBin *bin = journal_bin(journal, i);
        const BinHeading heading = {i, bin->length};
        if (!bin->length)
            continue;
        if (!block_fit(stored, *length + sizeof heading + bin->length, budget))
            return false;
        char *end = (char *)stored->bytes + *length;
        memcpy(end, &heading, sizeof heading);
        memcpy(end + sizeof heading, bin->bytes.bytes, bin->length);
        *length += sizeof heading + bin->length;
    }
    return true;
}

static bool are_records(const uint8_t *bytes, size_t length, size_t targets) {
    for (size_t at = 0; at < length; at++) {
        const size_t start = at;
        uint16_t place = 0;
        if (length - at <= sizeof place)
            return false;
        memcpy(&place, bytes + at, sizeof place);
        for (at += sizeof place; at < length && bytes[at] >= 0x80;)
            at++;
        if (place >= targets || at == length || at - start >= LONGEST_EDGE_RECORD)
            return false;
    }
    return true;
}

bool journal_read(Journal *journal, const uint8_t *stored, size_t length, size_t target_bound,
                  Budget *budget) {
    while (length >= sizeof(BinHeading)) {
        BinHeading heading;
        memcpy(&heading, stored, sizeof heading);
        stored += sizeof heading;
        length -= sizeof heading;
        if (heading.length > length || heading.index > target_bound / BIN_TARGETS ||
            !are_records(stored, heading.length, target_bound - heading.index * BIN_TARGETS) ||
            !add_bins(journal, heading.index + 1, budget))
            return false;
        JournalBin *bin = journal_bin(journal, heading.index);
        if (bin->bytes.bytes || !block_make(&bin->bytes, heading.length, budget))
            return false;
        memcpy(bin->bytes.bytes, stored, heading.length);
        bin->length = heading.length;
        stored += heading.length;
        length -= heading.length;
    }
    return !length;
}

void journal_free(Journal *journal, Budget *budget) {
    for (size_t i = 0; i < journal->bin_count; i++)
        block_free(&journal_bin(journal, i)->bytes, budget);
    block_free(&journal->bins, budget);
    journal->bin_count = 0;
}

typedef struct {
    const uint8_t *next, *end;
    uint64_t source; /* with carries above a number's bits */
    uint16_t place;
} JournalReader;

static JournalReader reader_of(const Journal *journal, size_t index) {
    const JournalBin *bin = journal_bin(journal, index);
    if (!bin || !bin->length)
        return (JournalReader){0};
    return (JournalReader){.next = bin->bytes.bytes, .end = (const uint8_t *)bin->bytes.bytes + bin->length};
}

static inline bool read_edge(JournalReader *reader) {
    if (reader->next == reader->end)
        return false;
    memcpy(&reader->place, reader->next, sizeof reader->place);
    reader->next += sizeof reader->place;
    for (int shift = 0;; shift += 7) {
        const uint8_t byte = *reader->next++;
        reader->source += (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
}

typedef struct {
    Edges *edges;
    Journal *journals;
    size_t journal_count, bound;
    atomic_size_t next_bin;
} Reversal;

/* Sets each target's start to where its sources will end, and returns their number. */
static size_t count_sources(const Reversal *reversal, size_t index, uint32_t *starts, size_t targets) {
    size_t total = 0;
    for (size_t i = 0; i < reversal->journal_count; i++)
        for (JournalReader reader = reader_of(&reversal->journals[i], index); read_edge(&reader); total++)
            starts[reader.place]++;
    for (size_t place = 0; place < targets; place++)
        starts[place + 1] += starts[place];
    return total;
}

static void deal_sources(JournalReader reader, uint32_t *starts, uint8_t *sources, size_t size) {
    while (read_edge(&reader)) {
        uint8_t *bytes = sources + --starts[reader.place] * size;
        bytes[0] = (uint8_t)reader.source;
        bytes[1] = (uint8_t)(reader.source >> 8);
        bytes[2] = (uint8_t)(reader.source >> 16);
        for (size_t i = SHORT_SOURCE_SIZE; i < size; i++)
            bytes[i] = (uint8_t)((reader.source & NO_GLOBAL_NUMBER) >> 8 * i);
    }
}

static bool has_edges(const Reversal *reversal, size_t index) {
    for (size_t i = 0; i < reversal->journal_count; i++)
        if (reader_of(&reversal->journals[i], index).next)
            return true;
    return false;
}

static bool reverse_bin(const Reversal *reversal, size_t index, Budget *budget) {
    EdgeBin *bin = (EdgeBin *)reversal->edges->bins.bytes + index;
    const size_t size = reversal->edges->source_size;
    const size_t left = reversal->bound - index * BIN_TARGETS;
    const size_t targets = left < BIN_TARGETS ? left : BIN_TARGETS;
    if (!block_make(&bin->starts, (targets + 1) * sizeof(uint32_t), budget))
        return false;
    const size_t total = count_sources(reversal, index, bin->starts.bytes, targets);
    if (total > UINT32_MAX || !block_make(&bin->sources, total * size + sizeof(uint64_t), budget))
        return budget_halt(budget, STOP_MEMORY);
    for (size_t i = 0; i < reversal->journal_count; i++) {
        deal_sources(reader_of(&reversal->journals[i], index), bin->starts.bytes, bin->sources.bytes, size);
        JournalBin *spent = journal_bin(&reversal->journals[i], index);
        if (spent) {
            block_free(&spent->bytes, budget);
            spent->length = 0;
        }
    }
    return true;
}

static void reverse_bins(void *context, const Worker *worker) {
    Reversal *reversal = context;
    for (size_t index = 0; (index = reversal->next_bin++) < reversal->edges->bin_count;)
        if (has_edges(reversal, index) &&
            !(budget_check(worker->budget) && reverse_bin(reversal, index, worker->budget)))
            return;
}

size_t edges_source_size(GlobalNumber bound) {
    size_t size = SHORT_SOURCE_SIZE;
    while (bound > UINT64_C(1) << 8 * size)
        size++;
    return size;
}

bool edges_reverse(Edges *edges, Journal *journals, size_t journal_count, size_t target_bound,
                   GlobalNumber source_bound, unsigned threads, Budget *budget) {
    const size_t bin_count = target_bound / BIN_TARGETS + 1;
    *edges = (Edges){.source_size = edges_source_size(source_bound)};
    if (!block_make(&edges->bins, bin_count * sizeof(EdgeBin), budget))
        return false;
    edges->bin_count = bin_count;
    Reversal reversal = {edges, journals, journal_count, target_bound, 0};
    threads_run(threads < bin_count ? threads : (unsigned)bin_count, budget, reverse_bins, &reversal);
    return budget->stop == STOP_NONE;
}

void edges_free(Edges *edges, Budget *budget) {
    EdgeBin *bins = edges->bins.bytes;
    for (size_t i = 0; i < edges->bin_count; i++) {
        block_free(&bins[i].starts, budget);
        block_free(&bins[i].sources, budget);
    }
    block_free(&edges->bins, budget);
    edges->bin_count = 0;
}
