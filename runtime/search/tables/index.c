#include "runtime/search/tables/index.h"

enum { LARGEST_HEAD = 1 << 16, LARGEST_DOUBLE_HEAD = 1 << 13 };

static double choose(uint32_t from, uint32_t count) {
    double ways = count <= from;
    for (uint32_t i = 0; i < count && i < from; i++)
        ways = ways * (from - i) / (i + 1);
    return ways;
}

/* Returns the ways to put `count` of the holder's pieces on so many points. Only units can share one. */
static double arrangements(const Holder *holder, uint32_t points, uint32_t count) {
    return choose(holder->field->role == FIELD_UNITS && count ? points + count - 1 : points, count);
}

bool index_may_fit(const Indexer *indexer, const Word *material) {
    const Census *census = indexer->census;
    double entries = 1;
    uint32_t pieces = 0;
    for (const Holder *holder = census->holders; holder < census->holders + census->holder_count; holder++) {
        const double size = arrangements(holder, holder->haunts->count, census_held(material, holder));
        if (size < 1 || size > MOST_ENTRIES)
            return false;
        entries *= size;
        pieces += census_held(material, holder);
    }
    return pieces <= MOST_PIECES &&
           entries <= (double)MOST_ENTRIES * (double)symmetries_count(indexer->symmetries);
}

/* Overwrites the first scratch state with one of this material, and returns it. */
static State *example_of(const Indexer *indexer, const Word *material) {
    const Census *census = indexer->census;
    census_clear_board(census, material, indexer->scratch);
    for (const Holder *holder = census->holders; holder < census->holders + census->holder_count; holder++)
        for (uint32_t i = 0; i < census_held(material, holder); i++)
            census_put(holder, indexer->scratch, holder->haunts->points[i % holder->haunts->count]);
    return indexer->scratch;
}

static const Holder *image_of(const Census *census, const Symmetry *symmetry, const Holder *holder) {
    return symmetry->swaps_sides ? &census->holders[holder->rival] : holder;
}

static bool keeps_haunts(const Census *census, const Symmetry *symmetry, const Word *material) {
    for (const Holder *holder = census->holders; holder < census->holders + census->holder_count; holder++) {
        const Haunts *haunts = holder->haunts;
        const Haunts *image = image_of(census, symmetry, holder)->haunts;
        for (uint32_t i = 0; census_held(material, holder) && i < haunts->count; i++)
            if (image->count != haunts->count ||
                image->places[symmetry->images[haunts->points[i]]] == NO_PLACE)
                return false;
    }
    return true;
}

/* Returns the material's image, in the scratch states, or NULL if the symmetry cannot be used on it. */
static const Word *map_material(const Indexer *indexer, size_t symmetry, const Word *material) {
    const Census *census = indexer->census;
    State *example = example_of(indexer, material);
    State *image = state_at(census->program, indexer->scratch, 1);
    if (!symmetry_holds(indexer->symmetries, symmetry, example) ||
        !keeps_haunts(census, symmetries_at(indexer->symmetries, symmetry), material))
        return NULL;
    symmetry_map_state(indexer->symmetries, symmetry, example, image);
    census_material(census, image, (Word *)example);
    return (const Word *)example;
}

size_t index_least_material(const Indexer *indexer, const Word *material, Word *least) {
    const size_t size = indexer->census->words * sizeof(Word);
    size_t best = 0;
    memcpy(least, material, size);
    for (size_t symmetry = 1; symmetry < symmetries_count(indexer->symmetries); symmetry++) {
        const Word *image = map_material(indexer, symmetry, material);
        if (image && memcmp(image, least, size) < 0) {
            memcpy(least, image, size);
            best = symmetry;
        }
    }
    return best;
}

static bool find_maps(const Indexer *indexer, const Word *material, MaterialIndex *index) {
    const size_t count = symmetries_count(indexer->symmetries);
    index->maps = ARENA_ARRAY(indexer->arena, const Point *, count);
    for (size_t i = 0; index->maps && i < count && index->map_count < MOST_MAPS; i++) {
        const Symmetry *symmetry = symmetries_at(indexer->symmetries, i);
        const Word *image = map_material(indexer, i, material);
        if (image && !symmetry->swaps_sides &&
            memcmp(image, material, indexer->census->words * sizeof(Word)) == 0)
            index->maps[index->map_count++] = symmetry->images;
    }
    return index->maps;
}

static bool add_troop(const Indexer *indexer, const Holder *holder, uint32_t count, MaterialIndex *index) {
    const uint32_t haunts = holder->haunts->count;
    uint32_t *choices = count > 1 ? ARENA_ARRAY(indexer->arena, uint32_t, (size_t)haunts * count) : NULL;
    for (uint32_t n = 0; choices && n < haunts; n++) {
        for (uint32_t k = 1; k <= count; k++) {
            const double ways = arrangements(holder, n, k);
            choices[n * count + k - 1] = ways < MOST_ENTRIES ? (uint32_t)ways : MOST_ENTRIES;
        }
    }
    index->troops[index->troop_count++] =
        (Troop){holder, count, (uint32_t)arrangements(holder, haunts, count), choices};
    return choices || count == 1;
}

/* Lone pieces come first, since they make the smallest head. */
static bool find_troops(const Indexer *indexer, const Word *material, MaterialIndex *index) {
    const Census *census = indexer->census;
    for (uint32_t count = 1; count <= MOST_PIECES; count++)
        for (const Holder *holder = census->holders; holder < census->holders + census->holder_count;
             holder++)
            if (census_held(material, holder) == count && !add_troop(indexer, holder, count, index))
                return false;
    return true;
}

/* Puts a place among `count` that are in rising order. */
static inline void insert_place(uint32_t *places, uint32_t count, uint32_t place) {
    for (; count && places[count - 1] > place; count--)
        places[count] = places[count - 1];
    places[count] = place;
}

static inline uint32_t rank_places(const uint32_t *places, uint32_t count, const uint32_t *choices) {
    uint32_t rank = places[0];
    for (uint32_t i = 1; i < count; i++)
        rank += choices[places[i] * count + i];
    return rank;
}

static void unrank(const Troop *troop, uint32_t rank, Point *points) {
    const Haunts *haunts = troop->holder->haunts;
    uint32_t place = haunts->count - 1;
    for (uint32_t i = troop->count - 1; i; i--) {
        while (troop->choices[place * troop->count + i] > rank)
            place--;
        rank -= troop->choices[place * troop->count + i];
        points[i] = haunts->points[place];
    }
    points[0] = haunts->points[rank];
}

/* The places of a troop's pieces, in rising order. */
typedef struct {
    uint32_t places[MOST_PIECES];
    uint32_t count;
} Muster;

static inline bool muster_add(Muster *muster, const TroopReader *troop, uint32_t place) {
    if (place == NO_PLACE || muster->count == troop->count)
        return false;
    insert_place(muster->places, muster->count++, place);
    return true;
}

static inline bool muster_units(Muster *muster, const TroopReader *troop, const uint16_t *places,
                                const State *state, uint32_t words) {
    const Holder *holder = troop->holder;
    for (uint32_t unit = holder->element; unit < holder->element + holder->length; unit++) {
        const int64_t point = state_integer(state, holder->field, unit);
        const bool is_slot = (uint64_t)point < (uint64_t)words * WORD_BITS;
        if (point != NOWHERE && !muster_add(muster, troop, is_slot ? places[point] : NO_PLACE))
            return false;
    }
    return true;
}

static inline bool muster_set(Muster *muster, const TroopReader *troop, const uint16_t *places,
                              const State *state, uint32_t words) {
    const Word *set = (const Word *)((const char *)state + troop->offset);
    for (size_t word = 0; word < words; word++)
        for (Word members = set[word]; members; members &= members - 1)
            if (!muster_add(muster, troop, places[word * WORD_BITS + (size_t)__builtin_ctzll(members)]))
                return false;
    return true;
}

uint32_t troop_rank(const TroopReader *troop, const uint16_t *places, const State *state, uint32_t words) {
    Muster muster;
    muster.count = 0;
    const bool is_within = troop->holder->field->role == FIELD_UNITS
                               ? muster_units(&muster, troop, places, state, words)
                               : muster_set(&muster, troop, places, state, words);
    return is_within && muster.count && muster.count == troop->count
               ? rank_places(muster.places, muster.count, troop->choices)
               : NO_ENTRY;
}

static uint32_t map_rank(const Troop *troop, const Point *map, uint32_t rank) {
    Point points[MOST_PIECES];
    uint32_t places[MOST_PIECES] = {0};
    unrank(troop, rank, points);
    for (uint32_t i = 0; i < troop->count; i++)
        insert_place(places, i, troop->holder->haunts->places[map[points[i]]]);
    return rank_places(places, troop->count, troop->choices);
}

/* Lowers each head's least image to that under one more map. `second_images` is room to work in. */
static void lower_heads(MaterialIndex *index, uint32_t map, uint32_t second_size, uint32_t *second_images) {
    for (uint32_t rank = 0; index->head_count > 1 && rank < second_size; rank++)
        second_images[rank] = map_rank(&index->troops[1], index->maps[map], rank);
    uint32_t *head = index->heads;
    for (uint32_t first = 0; first < index->troops[0].size; first++) {
        const uint32_t first_image = map_rank(&index->troops[0], index->maps[map], first);
        for (uint32_t second = 0; second < second_size; second++, head++) {
            const uint32_t image = (first_image * second_size + second_images[second]) * MOST_MAPS + map;
            if (!map || image < *head)
                *head = image;
        }
    }
}

/* Returns how many heads are least images, or 0 without memory. */
static uint32_t fold_heads(const Indexer *indexer, MaterialIndex *index) {
    const Troop *troops = index->troops;
    if (index->map_count == 1 || !index->troop_count || troops[0].size > LARGEST_HEAD)
        return 1;
    const bool is_double =
        index->troop_count > 1 && (uint64_t)troops[0].size * troops[1].size <= LARGEST_DOUBLE_HEAD;
    const uint32_t second_size = is_double ? troops[1].size : 1;
    const uint32_t size = troops[0].size * second_size;
    index->head_count = 1 + is_double;
    index->heads = ARENA_ARRAY(indexer->arena, uint32_t, size);
    index->head_ranks = ARENA_ARRAY(indexer->arena, uint32_t, size);
    if (!index->heads || !index->head_ranks)
        return 0;
    for (uint32_t map = 0; map < index->map_count; map++)
        lower_heads(index, map, second_size, index->head_ranks);
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < size; rank++) {
        const uint32_t head = index->heads[rank];
        const uint32_t image = index->heads[head / MOST_MAPS];
        /* If some maps were left out, the image may have gone on to a lesser one of its own. */
        if (head / MOST_MAPS < rank && image % MOST_MAPS == 0) {
            index->heads[rank] = image + head % MOST_MAPS;
        } else {
            index->heads[rank] = count * MOST_MAPS;
            index->head_ranks[count++] = rank;
        }
    }
    return count;
}

bool index_make(const Indexer *indexer, const Word *material, MaterialIndex *index) {
    const Program *program = indexer->census->program;
    *index = (MaterialIndex){
        .empty = (State *)ARENA_ARRAY(indexer->arena, Word, program->state_size / sizeof(Word))};
    if (!index->empty || !find_maps(indexer, material, index) || !find_troops(indexer, material, index))
        return false;
    census_clear_board(indexer->census, material, index->empty);
    const uint32_t heads = fold_heads(indexer, index);
    double size = heads;
    for (uint32_t i = index->head_count; i < index->troop_count; i++)
        size *= index->troops[i].size;
    index->size = size <= MOST_ENTRIES ? (uint32_t)size : 0;
    return heads;
}

bool index_state(const Program *program, const MaterialIndex *index, uint32_t entry, State *state) {
    Point points[MOST_PIECES] = {0};
    uint32_t count = 0;
    bool is_crowded = false;
    state_copy(program, state, index->empty);
    for (uint32_t i = index->troop_count; i--;) {
        const Troop *troop = &index->troops[i];
        if (i + 1 == index->head_count)
            entry = index->head_ranks[entry];
        unrank(troop, entry % troop->size, points + count);
        entry /= troop->size;
        for (const uint32_t end = count + troop->count; count < end; count++) {
            census_put(troop->holder, state, points[count]);
            for (uint32_t other = 0; other < count; other++)
                is_crowded |= points[other] == points[count];
        }
    }
    return !is_crowded || program->board.is_shared;
}

/* `symmetry` takes the states that are read to those of the index. */
static bool make_reader(const Indexer *indexer, const MaterialIndex *index, const Symmetry *symmetry,
                        uint32_t number, Locator *locator) {
    const Board *board = &indexer->census->program->board;
    const Troop *troop = &index->troops[number];
    const Holder *holder = image_of(indexer->census, symmetry, troop->holder);
    const size_t bits = (size_t)board->words * WORD_BITS;
    const size_t maps = index->head_count && number >= index->head_count ? index->map_count : 1;
    uint16_t *places = ARENA_ARRAY(indexer->arena, uint16_t, maps * bits);
    for (size_t map = 0; places && map < maps; map++)
        for (size_t bit = 0; bit < bits; bit++)
            places[map * bits + bit] =
                bit < board->slots ? troop->holder->haunts->places[index->maps[map][symmetry->images[bit]]]
                                   : NO_PLACE;
    locator->troops[number] = (TroopReader){
        .offset = holder->offset,
        .count = troop->count,
        .size = troop->size,
        .is_one_bit = troop->count == 1 && holder->field->role == FIELD_PIECES && board->words == 1,
        .holder = holder,
        .choices = troop->choices,
        .places = places,
    };
    memset((char *)locator->mask + holder->offset, 0, (size_t)holder->field->size * holder->length);
    return places;
}

Locator *locator_new(const Indexer *indexer, const Word *material, size_t symmetry,
                     const MaterialIndex *index) {
    const Census *census = indexer->census;
    Locator *locator =
        arena_allocate(indexer->arena, 1, sizeof *locator + index->troop_count * sizeof(TroopReader));
    if (!locator)
        return NULL;
    *locator = (Locator){
        .mask = ARENA_ARRAY(indexer->arena, Word, census->words),
        .pattern = ARENA_ARRAY(indexer->arena, Word, census->words),
        .words = census->words,
        .set_words = census->program->board.words,
        .troop_count = index->troop_count,
        .head_count = index->head_count,
        .heads = index->heads,
    };
    if (!locator->mask || !locator->pattern)
        return NULL;
    memset(locator->mask, 0xff, census->words * sizeof(Word));
    memcpy(locator->pattern, example_of(indexer, material), census->words * sizeof(Word));
    for (uint32_t i = 0; i < index->troop_count; i++)
        if (!make_reader(indexer, index, symmetries_at(indexer->symmetries, symmetry), i, locator))
            return NULL;
    return locator;
}
