/* Residuals, and the search for a match. */
#include "runtime/mappings/template.h"

#include <stdlib.h>

void residuals_free(Residuals *residuals) {
    free(residuals->items);
    free(residuals->starts);
    free(residuals->incident);
    *residuals = (Residuals){0};
}

static bool make_room(Residuals *residuals, const Family *family) {
    const size_t most = (size_t)family->counts[0] + family->counts[1] + 1;
    if (!residuals->items)
        *residuals = (Residuals){.items = calloc(2 * most, sizeof(Residual)),
                                 .starts = calloc(family->cells.count + 2, sizeof(uint32_t)),
                                 .incident = calloc(most * LONGEST_PATH, sizeof(uint32_t))};
    return residuals->items && residuals->starts && residuals->incident;
}

/* Returns false if the set is blocked, whole or too far from that. */
static bool residual_of(const Word *set, const Word *own, const Word *other, uint32_t words,
                        Residual *residual) {
    residual->size = 0;
    for (uint32_t word = 0; word < words; word++) {
        if (set[word] & other[word])
            return false;
        for (Word rest = set[word] & ~own[word]; rest; rest &= rest - 1) {
            if (residual->size == LONGEST_PATH)
                return false;
            residual->cells[residual->size++] = (Point)(word * WORD_BITS) + __builtin_ctzll(rest);
        }
    }
    return residual->size > 0;
}

static void index_by_cell(Residuals *residuals, size_t cell_count) {
    const uint32_t count = residuals->ends[LONGEST_PATH];
    uint32_t *starts = residuals->starts;
    memset(starts, 0, (cell_count + 2) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < residuals->items[i].size; j++)
            starts[residuals->items[i].cells[j] + 2]++;
    for (size_t cell = 0; cell < cell_count; cell++)
        starts[cell + 2] += starts[cell + 1];
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < residuals->items[i].size; j++)
            residuals->incident[starts[residuals->items[i].cells[j] + 1]++] = i;
}

bool residuals_find(Residuals *residuals, const Family *family, const Word *marks, int side) {
    if (!make_room(residuals, family))
        return false;
    const Word *own = marks + (size_t)side * family->words;
    const Word *other = marks + (size_t)(1 - side) * family->words;
    Residual *unsorted = residuals->items + family->counts[side];
    uint32_t count = 0;
    for (uint32_t i = 0; i < family->counts[side]; i++)
        count += residual_of(family_set(family, side, i), own, other, family->words, &unsorted[count]);
    uint32_t end = 0;
    for (uint32_t size = 1; size <= LONGEST_PATH; size++) {
        for (uint32_t i = 0; i < count; i++)
            if (unsorted[i].size == size)
                residuals->items[end++] = unsorted[i];
        residuals->ends[size] = end;
    }
    index_by_cell(residuals, family->cells.count);
    return true;
}

typedef struct {
    const Template *template;
    const Residuals *residuals;
    Matching *matching;
    uint32_t order[MOST_STEPS]; /* the paths, as they are matched */
    Word used[MOST_CELLS / WORD_BITS];
} Search;

/* Each path shares as much as it can with those before it, and is then as short as can be, so it has few
 * matches. */
static void order_paths(Search *search) {
    const uint32_t length = search->template->length;
    uint32_t bound = 0;
    memcpy(search->order, search->template->paths, sizeof search->order);
    for (uint32_t place = 0; place < length; place++) {
        int best = INT32_MIN;
        for (uint32_t i = place; i < length; i++) {
            const uint32_t path = search->order[i];
            const int merit =
                __builtin_popcount(path & bound) * (LONGEST_PATH + 1) - __builtin_popcount(path);
            if (merit > best) {
                best = merit;
                search->order[i] = search->order[place];
                search->order[place] = path;
            }
        }
        bound |= search->order[place];
    }
}

static bool match_from(Search *search, uint32_t place, uint32_t bound);

/* Gives the path's other variables the residual's unused cells, in each order. */
static bool assign(Search *search, uint32_t place, uint32_t bound, const Residual *residual) {
    const uint32_t open = search->order[place] & ~bound;
    if (!open)
        return match_from(search, place + 1, bound);
    for (uint32_t i = 0; i < residual->size; i++) {
        const Point cell = residual->cells[i];
        if (set_has(search->used, cell, MOST_CELLS / WORD_BITS))
            continue;
        search->matching->cells[__builtin_ctz(open)] = cell;
        set_add(search->used, cell);
        const bool is_matched = assign(search, place, bound | (open & -open), residual);
        set_remove(search->used, cell);
        if (is_matched)
            return true;
    }
    return false;
}

static bool holds_cells(const Search *search, const Residual *residual, uint32_t variables) {
    for (; variables; variables &= variables - 1) {
        const Point cell = search->matching->cells[__builtin_ctz(variables)];
        uint32_t i = 0;
        while (i < residual->size && residual->cells[i] != cell)
            i++;
        if (i == residual->size)
            return false;
    }
    return true;
}

static bool match_from(Search *search, uint32_t place, uint32_t bound) {
    Matching *matching = search->matching;
    const Residuals *residuals = search->residuals;
    if (place == search->template->length)
        return !matching->accepts || matching->accepts(matching->context, search->template, matching->cells);
    const uint32_t size = (uint32_t)__builtin_popcount(search->order[place]);
    const uint32_t shared = search->order[place] & bound;
    const uint32_t *range =
        shared ? residuals->starts + matching->cells[__builtin_ctz(shared)] : residuals->ends + size - 1;
    for (uint32_t i = range[0]; i < range[1] && matching->tries_left; i++) {
        const Residual *residual = &residuals->items[shared ? residuals->incident[i] : i];
        if (residual->size > size)
            break;
        matching->tries_left--;
        if (residual->size == size && holds_cells(search, residual, shared) &&
            assign(search, place, bound, residual))
            return true;
    }
    return false;
}

bool template_match(const Template *template, const Residuals *residuals, Matching *matching) {
    uint32_t needed[LONGEST_PATH + 1] = {0};
    for (uint32_t i = 0; i < template->length; i++) {
        const int size = __builtin_popcount(template->paths[i]);
        if (++needed[size] > residuals->ends[size] - residuals->ends[size - 1])
            return false;
    }
    Search search = {.template = template, .residuals = residuals, .matching = matching};
    order_paths(&search);
    return match_from(&search, 0, 0);
}
