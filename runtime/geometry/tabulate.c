/* The slots are dealt into batches by their remainder, so that no two of a batch step to one point. For each
 * bit of a slot's place in its batch, the rules are asked where those with the bit go, and those without.
 * The answers spell out the origin of each point reached, and a point in both shows a clash. */
#include "runtime/geometry/tabulate.h"

#include "runtime/geometry/archive.h"

enum { MOST_OFFSETS = 64, MOST_BATCHES = 256 };

typedef struct {
    Atlas *atlas;
    const Piece *piece;
    int mode;
    Point batch_count;
    Word *origins[2], *ends[2]; /* by the value of a bit */
    uint32_t *places;           /* by slot: the place of its origin */
    uint32_t *counts;           /* by place: how many steps it has */
} Tabulator;

typedef struct {
    Point items[MOST_OFFSETS];
    int count;
} Offsets;

static bool add_offset(Offsets *offsets, Point offset) {
    if (point_list_has((PointList){offsets->items, (uint32_t)offsets->count}, offset))
        return true;
    if (offsets->count == MOST_OFFSETS)
        return false;
    offsets->items[offsets->count++] = offset;
    return true;
}

static bool keeps_apart(const Offsets *offsets, Point batch_count) {
    for (int first = 0; first < offsets->count; first++)
        for (int second = 0; second < first; second++)
            if ((offsets->items[first] - offsets->items[second]) % batch_count == 0)
                return false;
    return true;
}

/* Goes by the steps that are known so far. Returns 0 if no number will do. */
static Point count_batches(const Board *board, const PointList *lists) {
    Offsets offsets = {.count = 1};
    for (Point point = 0; point < (Point)board->slots; point++)
        for (uint32_t index = 0; index < lists[point].count; index++)
            if (!add_offset(&offsets, lists[point].points[index] - point))
                return 0;
    for (Point count = offsets.count; count <= MOST_BATCHES; count++)
        if (keeps_apart(&offsets, count))
            return count;
    return 0;
}

/* Returns false on a clash. Otherwise `ends[0]` is left as all the points reached. */
static bool spell_origins(const Tabulator *self, Point batch, uint32_t size) {
    const uint32_t words = self->atlas->board->words;
    for (uint32_t bit = 1; bit < size; bit *= 2) {
        for (int half = 0; half < 2; half++)
            set_clear(self->origins[half], words);
        for (uint32_t place = 0; place < size; place++)
            set_add(self->origins[(place & bit) != 0], batch + (Point)place * self->batch_count);
        for (int half = 0; half < 2; half++)
            atlas_reach(self->atlas, self->piece, self->mode, self->origins[half], self->ends[half]);
        for (uint32_t word = 0; word < words; word++) {
            if (self->ends[0][word] & self->ends[1][word])
                return false;
            for (Word rest = self->ends[1][word]; rest; rest &= rest - 1)
                self->places[word * WORD_BITS + (uint32_t)__builtin_ctzll(rest)] |= bit;
        }
    }
    set_union(self->ends[0], self->ends[0], self->ends[1], words);
    return true;
}

static void write_lists(const Tabulator *self, Point batch, uint32_t size) {
    const uint32_t words = self->atlas->board->words;
    PointList *lists = atlas_table(self->atlas, self->piece, self->mode)->lists;
    Point *points = archive_allocate(self->atlas, set_count(self->ends[0], words), sizeof *points);
    if (!points)
        return;
    memset(self->counts, 0, size * sizeof *self->counts);
    SET_FOR_EACH (end, self->ends[0], words)
        if (self->places[end] < size)
            self->counts[self->places[end]]++;
    uint32_t start = 0;
    for (uint32_t place = 0; place < size; place++) {
        const uint32_t count = self->counts[place];
        lists[batch + (Point)place * self->batch_count] = (PointList){points + start, 0};
        self->counts[place] = start;
        start += count;
    }
    SET_FOR_EACH (end, self->ends[0], words) {
        const Point origin = batch + (Point)self->places[end] * self->batch_count;
        if (self->places[end] < size && origin != end)
            points[self->counts[self->places[end]] + lists[origin].count++] = end;
    }
}

void tabulate_steps(Atlas *atlas, const Piece *piece, int mode) {
    const uint32_t slots = atlas->board->slots;
    Tabulator self = {atlas, piece, mode,
                      .batch_count = count_batches(atlas->board, atlas_table(atlas, piece, mode)->lists)};
    Arena arena = {0};
    for (int half = 0; half < 2; half++) {
        self.origins[half] = atlas_allocate(atlas, &arena, atlas->board->words, sizeof(Word));
        self.ends[half] = atlas_allocate(atlas, &arena, atlas->board->words, sizeof(Word));
    }
    self.places = atlas_allocate(atlas, &arena, slots, sizeof *self.places);
    self.counts = atlas_allocate(atlas, &arena, slots, sizeof *self.counts);
    for (Point batch = 0; batch < self.batch_count && atlas_spend(atlas, 1); batch++) {
        const uint32_t size = (slots - (uint32_t)batch - 1) / (uint32_t)self.batch_count + 1;
        memset(self.places, 0, slots * sizeof *self.places);
        if (spell_origins(&self, batch, size))
            write_lists(&self, batch, size);
    }
    arena_free(&arena);
}
