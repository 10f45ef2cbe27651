#include "runtime/search/edges.h"

typedef uint16_t Place; /* of a target within its bin */
enum { BIN_TARGETS = 1 << 16, LONGEST_RECORD = sizeof(Place) + 5 };

/* At first `bytes` is a journal: for each move, its target's place and the rise in source since the
 * move before, which is nearly always one byte. Reversed, it is each target's list of such rises. A
 * bin is small enough to be sorted within the cache, and only one exists twice at a time. */
typedef struct {
    Block bytes;
    size_t length;
    StateNumber last_source;
    Block starts; /* once reversed: where each target's list starts, and then where the last ends */
} Bin;

static uint32_t number_size(uint32_t number) {
    uint32_t size = 1;
    while (number >>= 7)
        size++;
    return size;
}

static uint32_t put_number(uint8_t *bytes, uint32_t number) {
    uint32_t size = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[size++] = (uint8_t)(number | 0x80);
    bytes[size] = (uint8_t)number;
    return size + 1;
}

static Bin *bin_at(const Edges *edges, size_t index) {
    return (Bin *)edges->bins.bytes + index;
}

bool edges_add(Edges *edges, StateNumber source, StateNumber target) {
    while (edges->bin_count <= target / BIN_TARGETS) {
        if (!block_fit(&edges->bins, (edges->bin_count + 1) * sizeof(Bin), edges->budget))
            return false;
        *bin_at(edges, edges->bin_count++) = (Bin){0};
    }
    Bin *bin = bin_at(edges, target / BIN_TARGETS);
    if (!block_fit(&bin->bytes, bin->length + LONGEST_RECORD, edges->budget))
        return false;
    uint8_t *record = (uint8_t *)bin->bytes.bytes + bin->length;
    const Place place = (Place)target;
    memcpy(record, &place, sizeof place);
    bin->length += sizeof place + put_number(record + sizeof place, source - bin->last_source);
    bin->last_source = source;
    return true;
}

/* Goes through the journal, moving each target's end on by the size of each rise in its sources. The
 * rises are written there unless `lists` is NULL. */
static void deal(const Bin *bin, size_t *ends, StateNumber *last_sources, uint8_t *lists) {
    memset(last_sources, 0, BIN_TARGETS * sizeof *last_sources);
    const uint8_t *next = bin->bytes.bytes;
    const uint8_t *end = next + bin->length;
    for (StateNumber source = 0; next < end;) {
        Place place = 0;
        memcpy(&place, next, sizeof place);
        next += sizeof place;
        source += edges_take_number(&next);
        const uint32_t rise = source - last_sources[place];
        ends[place] += lists ? put_number(lists + ends[place], rise) : number_size(rise);
        last_sources[place] = source;
    }
}

static bool reverse_bin(Bin *bin, size_t *ends, StateNumber *last_sources, Budget *budget) {
    if (!block_make(&bin->starts, (BIN_TARGETS + 1) * sizeof(uint32_t), budget))
        return false;
    memset(ends, 0, BIN_TARGETS * sizeof *ends);
    deal(bin, ends, last_sources, NULL);
    uint32_t *starts = bin->starts.bytes;
    size_t total = 0;
    for (size_t place = 0; place < BIN_TARGETS; place++) {
        const size_t size = ends[place];
        ends[place] = total;
        total += size;
        starts[place + 1] = (uint32_t)total;
    }
    Block lists = {0};
    if (total > UINT32_MAX || !block_make(&lists, total, budget))
        return budget_halt(budget, STOP_MEMORY);
    deal(bin, ends, last_sources, lists.bytes);
    block_free(&bin->bytes, budget);
    bin->bytes = lists;
    return true;
}

bool edges_reverse(Edges *edges) {
    Budget *budget = edges->budget;
    Block ends = {0};
    Block last_sources = {0};
    bool is_going = block_make(&ends, BIN_TARGETS * sizeof(size_t), budget) &&
                    block_make(&last_sources, BIN_TARGETS * sizeof(StateNumber), budget);
    for (size_t i = 0; is_going && i < edges->bin_count; i++)
        is_going =
            budget_check(budget) && reverse_bin(bin_at(edges, i), ends.bytes, last_sources.bytes, budget);
    block_free(&ends, budget);
    block_free(&last_sources, budget);
    return is_going;
}

Sources edges_sources(const Edges *edges, StateNumber target) {
    if (target / BIN_TARGETS >= edges->bin_count)
        return (Sources){0};
    const Bin *bin = bin_at(edges, target / BIN_TARGETS);
    const uint32_t *start = (const uint32_t *)bin->starts.bytes + target % BIN_TARGETS;
    const uint8_t *lists = bin->bytes.bytes;
    return (Sources){lists + start[0], lists + start[1], 0};
}

void edges_free(Edges *edges) {
    for (size_t i = 0; i < edges->bin_count; i++) {
        block_free(&bin_at(edges, i)->bytes, edges->budget);
        block_free(&bin_at(edges, i)->starts, edges->budget);
    }
    block_free(&edges->bins, edges->budget);
    edges->bin_count = 0;
}
