/* The tables that searches are built on, each against a plain array. */
#include <criterion/criterion.h>

#include "runtime/game/history.h"
#include "runtime/game/state.h"
#include "runtime/search/graph/edges.h"
#include "runtime/search/graph/packing.h"

TestSuite(search, .timeout = 120);

Test(search, a_budget_stops_just_past_its_nodes) {
    Budget budget = {.node_limit = 100000};
    budget_start(&budget);
    while (budget_spend(&budget, 1))
        continue;
    cr_assert_eq(budget.nodes, 100001);
    cr_assert_eq(budget.stop, STOP_NODES);
    cr_assert_not(budget_spend(&budget, 0));
}

Test(search, a_block_stays_within_its_budget) {
    Budget budget = {.memory_limit = 10000};
    budget_start(&budget);
    Block block = {0};
    cr_assert(block_make(&block, 10000, &budget));
    cr_assert_not(block_fit(&block, 10001, &budget));
    cr_assert_eq(budget.stop, STOP_MEMORY);
    block_free(&block, &budget);
    cr_assert_eq(budget.memory, 0);
}

Test(search, a_history_counts_only_the_compared_fields) {
    enum { VALUES = 40, ROUNDS = 5000 };
    Field fields[] = {{.offset = 0, .size = 1, .length = 1},
                      {.offset = 1, .size = 1, .length = 1, .is_compared = true}};
    const Program program = {.state_size = 8, .field_count = 2, .fields = fields};
    History *history = history_new(&program);
    State *state = state_new(&program, 1);
    Random random = random_from_seed(1);
    uint32_t pushed[ROUNDS];
    size_t length = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const uint32_t value = random_below(&random, VALUES);
        state_put_integer(state, &fields[0], 0, random_below(&random, VALUES));
        state_put_integer(state, &fields[1], 0, value);
        int64_t expected = 0;
        for (size_t i = 0; i < length; i++)
            expected += pushed[i] == value;
        cr_assert_eq(history_count(history, state), expected);
        cr_assert(history_push(history, state));
        pushed[length++] = value;
        if (random_below(&random, 100) == 0) {
            length = random_below(&random, (uint32_t)length);
            history_cut(history, length);
        }
    }
    free(state);
    history_free(history);
}

Test(search, sets_of_any_density_and_stray_integers_are_packed) {
    enum { WORDS = 70, SLOTS = WORDS * WORD_BITS - 5, SIZE = (WORDS + 1) * sizeof(Word) };
    Field fields[] = {
        {.domain = {DOMAIN_INT, -3, 4, NULL}, .offset = 0, .size = 2, .length = 1},
        {.domain.type = DOMAIN_SET, .offset = 8, .size = WORDS * sizeof(Word), .length = 1},
    };
    const Program program = {
        .board = {.slots = SLOTS, .words = WORDS}, .state_size = SIZE, .field_count = 2, .fields = fields};
    Packer *packer = packer_new(&program);
    Word *key = calloc(packer_most_words(packer), sizeof *key);
    State *state = state_new(&program, 1);
    State *copy = state_new(&program, 1);
    Random random = random_from_seed(2);
    cr_assert_eq(packer_pack(packer, state, key), 1);
    for (int round = 0; round < 1000; round++) {
        state_put_integer(state, &fields[0], 0, (int64_t)random_below(&random, 12) - 5);
        set_add(state_writable_set(state, &fields[1], 0), (Point)random_below(&random, SLOTS));
        cr_assert_leq(packer_pack(packer, state, key), WORDS + 2);
        packer_unpack(packer, key, copy);
        cr_assert_arr_eq(state, copy, SIZE);
    }
    free(copy);
    free(state);
    free(key);
    free(packer);
}

Test(search, a_store_keeps_its_numbers_as_keys_lengthen) {
    enum { COUNT = 300000 }; /* enough for some to share a hash */
    Budget budget = {0};
    budget_start(&budget);
    Store store = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (Word i = 0; i < COUNT; i++) {
            const Word words[] = {i, ~i, 3 * i};
            const Key key = key_of_words(words, 1 + 3 * i / COUNT);
            if (store_find(&store, &key) != (pass ? i : NO_STATE) || store_add(&store, &key, &budget) != i)
                cr_assert_fail("key %d, pass %d", (int)i, pass);
        }
    }
    store_free(&store, &budget);
    cr_assert_eq(budget.memory, 0);
}

static void check_edges(GlobalNumber bound) {
    enum { SOURCES = 50000, TARGETS = 200000, STEP = 77773 };
    Budget budget = {0};
    budget_start(&budget);
    Journal journals[2] = {0};
    Edges edges;
    uint64_t *sums = calloc(TARGETS, sizeof *sums);
    Random random = random_from_seed(3);
    for (StateNumber i = 0; i < 4 * SOURCES; i++) {
        const GlobalNumber source = (uint64_t)i / 4 * STEP * STEP % bound;
        const StateNumber target = random_below(&random, TARGETS);
        sums[target] += source + 1;
        journal_add(&journals[i % 2], source, target, &budget);
    }
    cr_assert(edges_reverse(&edges, journals, 2, TARGETS, bound, 2, &budget));
    size_t wrong = 0;
    for (StateNumber target = 0; target < TARGETS; target++) {
        const Sources sources = edges_sources(&edges, target);
        for (size_t i = 0; i < sources.count; i++)
            sums[target] -= sources_at(sources, i) + 1;
        wrong += sums[target] != 0;
    }
    cr_assert_eq(wrong, 0);
    free(sums);
    edges_free(&edges, &budget);
    journal_free(&journals[0], &budget);
    journal_free(&journals[1], &budget);
    cr_assert_eq(budget.memory, 0);
}

Test(search, edges_are_read_backwards) {
    check_edges(1 << 24);
    check_edges(UINT32_MAX);
    check_edges(NO_GLOBAL_NUMBER);
}
