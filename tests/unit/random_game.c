#include "tests/unit/random_game.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/base/random.h"
#include "tests/unit/random_game_grammar.h"

enum { MOST_CHOICES = 128, DEEPEST = 3, LONGEST_NAME = 24, DECIMAL = 10 };

/* The sorts of value that a local name may have. */
typedef struct {
    char mark;
    const char *symbol;
    Feature feature;
} Sort;

enum { SORT_COUNT = 3 };
static const Sort SORTS[SORT_COUNT] = {
    {'+', "local", POINT_IN_SCOPE}, {'#', "local_number", NUMBER_IN_SCOPE}, {'$', "local_set", SET_IN_SCOPE}};

typedef struct Local Local;
struct Local {
    char name[LONGEST_NAME];
    const Local *outer;
};

typedef struct {
    Random random;
    Text *source;
    unsigned name_count;
} Writer;

/* A place in the source. */
typedef struct {
    unsigned features;
    unsigned depth; /* that is left */
    const Local *locals[SORT_COUNT];
} Place;

typedef struct {
    const char *text;
    unsigned bars;
} Choice;

static bool has_chance(Writer *writer, uint32_t one_in) {
    return random_below(&writer->random, one_in) == 0;
}

static bool nests(const char *choice) {
    for (const char *mark = strchr(choice, '<'); mark; mark = strchr(mark + 1, '<'))
        if (isupper((unsigned char)mark[1]))
            return true;
    return false;
}

/* Returns the first production from this one on that can write the symbol here, or NULL. */
static const Production *find_production(const Production *first, const char *symbol, Place place) {
    for (const Production *production = first; production->symbol; production++)
        if (!(production->needs & ~place.features) && strcmp(production->symbol, symbol) == 0)
            return production;
    return NULL;
}

/* All the productions of a symbol stand in one table. */
static const Production *first_production(const char *symbol, Place place) {
    const Production *production = find_production(TERM_GRAMMAR, symbol, place);
    return production ? production : find_production(RULE_GRAMMAR, symbol, place);
}

/* Simple choices stay common at any depth, since most optimisations act only on simple rules. */
static Choice choose(Writer *writer, const char *symbol, Place place) {
    const bool is_limited = isupper((unsigned char)*symbol);
    const bool goes_deeper = place.depth && !has_chance(writer, 3);
    Choice choices[MOST_CHOICES];
    uint32_t count = 0;
    for (const Production *production = first_production(symbol, place); production;
         production = find_production(production + 1, symbol, place)) {
        for (const char *const *choice = production->choices; *choice && count < MOST_CHOICES; choice++)
            if (!is_limited || nests(*choice) == goes_deeper)
                choices[count++] = (Choice){*choice, production->bars};
    }
    if (!count || count == MOST_CHOICES)
        cr_assert_fail("<%s> has %" PRIu32 " choices", symbol, count);
    return choices[random_below(&writer->random, count)];
}

/* No move ever sets `veil`. */
static const char *veil_of(const char *symbol) {
    static const char *const veils[][2] = {{"Set", "(if veil then points else "},
                                           {"Point", "(if veil then first(pieces) else "},
                                           {"Number", "(if veil then -99 else "},
                                           {"Condition", "(if veil then empty == {} else "},
                                           {"Relation", "(if veil then <link> else "}};
    for (size_t i = 0; i < sizeof veils / sizeof *veils; i++)
        if (strcmp(symbol, veils[i][0]) == 0)
            return veils[i][1];
    return NULL;
}

static void write_local(Writer *writer, const Local *local) {
    while (local->outer && has_chance(writer, 2))
        local = local->outer;
    text_add(writer->source, local->name);
}

static void write_text(Writer *writer, const char *text, unsigned name_number, Place place);

static void write_symbol(Writer *writer, const char *symbol, Place place) {
    for (int i = 0; i < SORT_COUNT; i++) {
        if (place.locals[i] && strcmp(symbol, SORTS[i].symbol) == 0) {
            write_local(writer, place.locals[i]);
            return;
        }
    }
    const char *veil = place.features & VEILED ? veil_of(symbol) : NULL;
    if (veil) {
        Writer aside = *writer;
        write_text(&aside, veil, 0, place);
    }
    const Choice choice = choose(writer, symbol, place);
    place.features &= ~choice.bars;
    place.depth -= place.depth && isupper((unsigned char)*symbol);
    write_text(writer, choice.text, writer->name_count++, place);
    if (veil)
        text_add_char(writer->source, ')');
}

/* Returns NULL if the mark is that of no sort. */
static const Sort *sort_marked(char mark) {
    for (const Sort *sort = SORTS; sort < SORTS + SORT_COUNT; sort++)
        if (sort->mark == mark)
            return sort;
    return NULL;
}

static void write_with_local(Writer *writer, const char *marked_name, const char *rest, unsigned name_number,
                             Place place) {
    const Sort *sort = sort_marked(*marked_name);
    const char *name = marked_name + 1;
    Local local = {.outer = place.locals[sort - SORTS]};
    if (*name == '@')
        snprintf(local.name, sizeof local.name, "x%u", name_number);
    else
        snprintf(local.name, sizeof local.name, "%s", name);
    place.locals[sort - SORTS] = &local;
    place.features |= sort->feature;
    write_text(writer, rest, name_number, place);
}

static bool is_written(Writer *writer, const char *symbol, char mark, Place place) {
    if (mark != '!')
        return has_chance(writer, mark == '?' ? 2 : mark == '~' ? 4 : 1);
    return first_production(symbol, place) != NULL;
}

static void write_text(Writer *writer, const char *text, unsigned name_number, Place place) {
    for (; *text; text++) {
        if (*text == '@') {
            text_format(writer->source, "x%u", name_number);
        } else if (*text != '<' || !(isalpha((unsigned char)text[1]) || sort_marked(text[1]))) {
            text_add_char(writer->source, *text);
        } else {
            char symbol[LONGEST_NAME];
            const size_t length = strcspn(++text, "?~!>");
            const char mark = text[length];
            snprintf(symbol, sizeof symbol, "%.*s", (int)length, text);
            text += length + (mark != '>');
            if (sort_marked(*symbol)) {
                write_with_local(writer, symbol, text + 1, name_number, place);
                return;
            }
            if (is_written(writer, symbol, mark, place))
                write_symbol(writer, symbol, place);
        }
    }
}

static unsigned draw_features(Writer *writer, unsigned features) {
    static const Feature optional[] = {MARKS, COUNTERS, ARRAYS, WALLS, GUARDS, DEFINITIONS};
    features |= ATTACKS | LOOK_AHEAD | RECORD | CALLS;
    features |= features & TINY ? 0 : has_chance(writer, 4) && !(features & SYMMETRIC) ? WIDE : ROOMY;
    features |= has_chance(writer, features & SYMMETRIC ? 8 : 1) ? LOPSIDED : 0;
    features |= has_chance(writer, 10) ? GRAPH : GRID;
    features |= has_chance(writer, 6) ? UNITS : SETS;
    features |= features & UNITS && has_chance(writer, 3) ? SHARED : UNSHARED;
    for (size_t i = 0; i < sizeof optional / sizeof *optional; i++)
        features |= has_chance(writer, features & TINY ? 6 : 3) ? optional[i] : 0;
    return features & UNITS ? features & ~(unsigned)WALLS : features;
}

void random_game_write(uint64_t seed, unsigned features, Text *source) {
    Writer writer = {.random = random_from_seed(seed), .source = source};
    Place place = {.features = draw_features(&writer, features)};
    place.depth = 1 + random_below(&writer.random, DEEPEST);
    text_format(source, "game \"Seed %" PRIu64 "\"\n", seed);
    write_symbol(&writer, "game", place);
    cr_assert(!source->failed);
}

static uint64_t number_from_environment(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, DECIMAL) : otherwise;
}

void for_each_seed(uint64_t count, void (*check)(uint64_t seed, void *context), void *context) {
    const uint64_t first = number_from_environment("ABG_TEST_SEED", 0);
    count = number_from_environment("ABG_TEST_GAMES", count);
    for (uint64_t seed = first; seed < first + count; seed++)
        check(seed, context);
}
