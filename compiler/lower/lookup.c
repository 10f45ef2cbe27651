#include "compiler/lower/lookup.h"

#include "compiler/lower/relation_form.h"

enum {
    WIDEST_SET = 4, /* words */
    MOST_BRANCHES = 32,
    LARGEST_TABLE = 1 << 14, /* words; a larger one would crowd the processor's cache */
    LONGEST_SHAPE = 2048,
};

typedef struct {
    Word words[WIDEST_SET];
} Points;

/* Some branches, which share a table. */
typedef struct {
    uint32_t branches; /* a bit for each */
    Points *tested;    /* by origin: the points that matter */
} Cluster;

/* Tables by origin of the points that matter and of its first row, and the table of those rows. */
typedef struct {
    uint32_t tested, first_rows, ends;
} Tables;

struct Lookup {
    Tables tables[MOST_BRANCHES];
    uint32_t count; /* 0 if tables would not pay */
};

/* A relation taken apart. */
typedef struct {
    const Builder *code;
    uint32_t words, slots;
    const Relation *branches[MOST_BRANCHES];
    uint32_t branch_count;
    bool has_test;
    Set test;
    int64_t shape[LONGEST_SHAPE]; /* all but the test, as a key */
    uint32_t length;
} Parts;

static bool add_to_shape(Parts *parts, int64_t number) {
    if (parts->length == LONGEST_SHAPE)
        return false;
    parts->shape[parts->length++] = number;
    return true;
}

static bool describe(Parts *parts, const Relation *relation) {
    bool fits = relation->tag != RELATION_RULE && add_to_shape(parts, relation->tag);
    if (relation->tag == RELATION_TEST) {
        fits &= !parts->has_test || parts->test.operand == relation->set.operand;
        parts->has_test = true;
        parts->test = relation->set;
    }
    fits &= add_to_shape(parts, relation->strands.count);
    for (uint32_t i = 0; fits && i < relation->strands.count; i++)
        fits = add_to_shape(parts, relation->strands.items[i].distance) &&
               add_to_shape(parts, relation->strands.items[i].arrivals.operand);
    return fits && (!relation->left || describe(parts, relation->left)) &&
           (!relation->right || describe(parts, relation->right));
}

static bool add_branches(Parts *parts, const Relation *relation) {
    if (relation->tag == RELATION_UNION)
        return add_branches(parts, relation->left) && add_branches(parts, relation->right);
    if (parts->branch_count == MOST_BRANCHES)
        return false;
    parts->branches[parts->branch_count++] = relation;
    return describe(parts, relation);
}

static bool take_apart(const Lowering *lowering, const Relation *relation, Parts *parts) {
    const Board *board = &lowering->program->board;
    parts->code = lowering->code;
    parts->words = board->words;
    parts->slots = board->slots;
    parts->branch_count = parts->length = 0;
    parts->has_test = false;
    return uses_pass(lowering->code, PASS_LOOKUPS) && board->words <= WIDEST_SET &&
           relation->tag == RELATION_UNION && add_branches(parts, relation) && parts->has_test;
}

static Points joined(Points left, Points right) {
    for (int i = 0; i < WIDEST_SET; i++)
        left.words[i] |= right.words[i];
    return left;
}

static Points common(Points left, Points right) {
    for (int i = 0; i < WIDEST_SET; i++)
        left.words[i] &= right.words[i];
    return left;
}

static Points one_point(uint32_t point) {
    Points points = {{0}};
    set_add(points.words, (Point)point);
    return points;
}

static const Points EVERYWHERE = {{~(Word)0, ~(Word)0, ~(Word)0, ~(Word)0}};

typedef enum { FORWARDS, BACKWARDS } Heading;

static Points along_strands(const Parts *parts, Strands strands, Heading heading, Points from) {
    Points ends = {{0}};
    for (const Strand *strand = strands.items; strand < strands.items + strands.count; strand++) {
        const Word *arrivals = known_words(parts->code, strand->arrivals);
        Points moved = from;
        if (heading == FORWARDS)
            set_shift(moved.words, moved.words, strand->distance, parts->words);
        set_intersect(moved.words, moved.words, arrivals, parts->words);
        if (heading == BACKWARDS)
            set_shift(moved.words, moved.words, -strand->distance, parts->words);
        ends = joined(ends, moved);
    }
    return ends;
}

/* Returns where the relation leads when the test passes on `open`. */
static Points walk(const Parts *parts, const Relation *relation, Heading heading, Points open, Points from) {
    const Relation *first = heading == FORWARDS || !relation->right ? relation->left : relation->right;
    const Relation *second = first == relation->left ? relation->right : relation->left;
    switch (relation->tag) {
    case RELATION_FIXED: return along_strands(parts, relation->strands, heading, from);
    case RELATION_TEST: return common(from, open);
    case RELATION_UNION:
        return joined(walk(parts, first, heading, open, from), walk(parts, second, heading, open, from));
    case RELATION_SEQUENCE:
        return walk(parts, second, heading, open, walk(parts, first, heading, open, from));
    default: break;
    }
    for (;;) {
        const Points more = walk(parts, first, heading, open, from);
        if (set_within(more.words, from.words, parts->words))
            return from;
        from = joined(from, more);
    }
}

/* Returns the points that are tested on some path from `from` to `to`. */
static Points tested_between(const Parts *parts, const Relation *relation, Points from, Points to) {
    const Relation *left = relation->left;
    const Relation *right = relation->right;
    switch (relation->tag) {
    case RELATION_TEST: return common(from, to);
    case RELATION_UNION:
        return joined(tested_between(parts, left, from, to), tested_between(parts, right, from, to));
    case RELATION_SEQUENCE:
        return joined(tested_between(parts, left, from, walk(parts, right, BACKWARDS, EVERYWHERE, to)),
                      tested_between(parts, right, walk(parts, left, FORWARDS, EVERYWHERE, from), to));
    case RELATION_REPEAT:
        return tested_between(parts, left, walk(parts, relation, FORWARDS, EVERYWHERE, from),
                              walk(parts, relation, BACKWARDS, EVERYWHERE, to));
    default: return (Points){{0}};
    }
}

/* Returns the words in the table that two clusters would share; any that is too large counts alike. */
static uint64_t shared_size(const Parts *parts, const Cluster *left, const Cluster *right) {
    uint64_t size = 0;
    for (uint32_t origin = 0; origin < parts->slots && size <= LARGEST_TABLE; origin++) {
        const uint32_t bits =
            set_count(joined(left->tested[origin], right->tested[origin]).words, parts->words);
        size += bits < WORD_BITS / 2 ? (uint64_t)parts->words << bits : LARGEST_TABLE + 1;
    }
    return size;
}

/* Joins the two clusters that make the smallest table. Returns false if no two fit in one. */
static bool join_cheapest(const Parts *parts, Cluster *clusters, uint32_t count) {
    Cluster *kept = NULL;
    Cluster *added = NULL;
    uint64_t least = LARGEST_TABLE + 1;
    for (Cluster *left = clusters; left < clusters + count; left++) {
        for (Cluster *right = left + 1; right < clusters + count; right++) {
            const uint64_t size = shared_size(parts, left, right);
            if (size < least) {
                least = size;
                kept = left;
                added = right;
            }
        }
    }
    if (!kept)
        return false;
    kept->branches |= added->branches;
    for (uint32_t origin = 0; origin < parts->slots; origin++)
        kept->tested[origin] = joined(kept->tested[origin], added->tested[origin]);
    *added = clusters[count - 1];
    return true;
}

/* Steps to the subset of `whole` whose extracted bits are the next number. Returns false after the last. */
static bool next_subset(Points *subset, Points whole) {
    for (int i = 0; i < WIDEST_SET; i++) {
        subset->words[i] = (subset->words[i] - whole.words[i]) & whole.words[i];
        if (subset->words[i])
            return true;
    }
    return false;
}

static Points ends_of_cluster(const Parts *parts, const Cluster *cluster, uint32_t origin, Points open) {
    Points ends = {{0}};
    for (uint32_t i = 0; i < parts->branch_count; i++)
        if (cluster->branches >> i & 1)
            ends = joined(ends, walk(parts, parts->branches[i], FORWARDS, open, one_point(origin)));
    return ends;
}

/* The first row is empty, and serves an origin that is NOWHERE. */
static Tables tabulate(Lowering *lowering, const Parts *parts, const Cluster *cluster) {
    const uint32_t words = parts->words;
    Word *tested = ARENA_ARRAY(lowering->arena, Word, (size_t)parts->slots * words);
    Word *first_rows = ARENA_ARRAY(lowering->arena, Word, parts->slots);
    Word *ends = ARENA_ARRAY(lowering->arena, Word, words + shared_size(parts, cluster, cluster));
    uint32_t rows = 1;
    for (uint32_t origin = 0; origin < parts->slots; origin++) {
        set_copy(tested + (size_t)origin * words, cluster->tested[origin].words, words);
        first_rows[origin] = rows;
        Points open = {{0}};
        do
            set_copy(ends + (size_t)rows++ * words, ends_of_cluster(parts, cluster, origin, open).words,
                     words);
        while (next_subset(&open, cluster->tested[origin]));
    }
    Tables tables;
    tables.tested = constant_table(lowering->code, true, tested, parts->slots);
    tables.first_rows = constant_table(lowering->code, false, first_rows, parts->slots);
    tables.ends = constant_table(lowering->code, true, ends, rows);
    return tables;
}

static Lookup *make_lookup(Lowering *lowering, const Parts *parts) {
    Lookup *lookup = ARENA_NEW(lowering->arena, Lookup);
    Cluster clusters[MOST_BRANCHES];
    uint32_t count = parts->branch_count;
    for (uint32_t i = 0; i < count; i++) {
        clusters[i] = (Cluster){UINT32_C(1) << i, ARENA_ARRAY(lowering->arena, Points, parts->slots)};
        for (uint32_t origin = 0; origin < parts->slots; origin++)
            clusters[i].tested[origin] =
                tested_between(parts, parts->branches[i], one_point(origin), EVERYWHERE);
        if (shared_size(parts, &clusters[i], &clusters[i]) > LARGEST_TABLE)
            return lookup;
    }
    while (join_cheapest(parts, clusters, count))
        count--;
    for (; lookup->count < count; lookup->count++)
        lookup->tables[lookup->count] = tabulate(lowering, parts, &clusters[lookup->count]);
    return lookup;
}

static const Lookup *lookup_of(Lowering *lowering, const Parts *parts) {
    uint64_t *entry = index_entry(&lowering->lookup_index, lowering->arena, parts->shape,
                                  parts->length * sizeof *parts->shape);
    if (!*entry) {
        ARENA_APPEND(lowering->arena, lowering->lookups, lowering->lookup_count,
                     make_lookup(lowering, parts));
        *entry = lowering->lookup_count;
    }
    return lowering->lookups[*entry - 1];
}

bool has_lookup(Lowering *lowering, const Relation *relation) {
    Parts parts;
    return !lowering->is_surveying && !is_unreachable(lowering->code) &&
           take_apart(lowering, relation, &parts) && lookup_of(lowering, &parts)->count;
}

Set look_up_ends(Lowering *lowering, const Relation *relation, Int origin) {
    Builder *code = lowering->code;
    Set ends = no_points(code);
    Parts parts;
    if (!take_apart(lowering, relation, &parts))
        return ends;
    const Lookup *lookup = lookup_of(lowering, &parts);
    for (const Tables *tables = lookup->tables; tables < lookup->tables + lookup->count; tables++) {
        const Int pattern = extracted(code, parts.test, table_row(code, tables->tested, origin));
        const Int row = plus(code, table_entry(code, tables->first_rows, origin), pattern);
        ends = unite(code, ends, table_row(code, tables->ends, row));
    }
    return ends;
}
