#include "runtime/search/graph/post.h"

#include <limits.h>

/* The rows of `lengths`, each with a number for every address, and those of `parcelling`, for every rank. */
enum { SENT_LENGTHS, RECEIVED_LENGTHS, RECEIVED_STARTS, LENGTH_ROWS };
enum { SENT_COUNTS, SENT_STARTS, RECEIVED_COUNTS, RECEIVED_PARCEL_STARTS, PARCEL_ROWS };

bool post_open(Post *post, Graph *graph, uint32_t most_lanes) {
    const size_t addresses = (size_t)graph->ranks * graph->shard_count;
    *post = (Post){.graph = graph, .addresses = addresses};
    if (!block_make(&post->bags, most_lanes * addresses * sizeof(Mailbag), graph->budget))
        return false;
    post->most_lanes = most_lanes;
    return !graph->cluster ||
           (block_make(&post->lengths, LENGTH_ROWS * addresses * sizeof(uint64_t), graph->budget) &&
            block_make(&post->parcelling, (size_t)PARCEL_ROWS * graph->ranks * sizeof(int), graph->budget));
}

void post_close(Post *post) {
    Budget *budget = post->graph->budget;
    for (size_t i = 0; i < post->most_lanes * post->addresses; i++)
        block_free(&post_lane(post, 0)[i].words, budget);
    Block *blocks[] = {&post->bags, &post->sent, &post->received, &post->lengths, &post->parcelling};
    for (size_t i = 0; i < sizeof blocks / sizeof(Block *); i++)
        block_free(blocks[i], budget);
}

void post_empty_lane(const Post *post, uint32_t lane) {
    Mailbag *bags = post_lane(post, lane);
    for (size_t address = 0; address < post->addresses; address++)
        bags[address].length = 0;
}

static uint64_t *length_row(const Post *post, size_t row) {
    return (uint64_t *)post->lengths.bytes + row * post->addresses;
}

static bool is_elsewhere(const Post *post, size_t address) {
    return address >> post->graph->shard_bits != post->graph->rank;
}

/* Makes room in `block` for bundles of these lengths. The parcels' counts and starts go in two rows. */
static Parcels plan_parcels(const Post *post, const uint64_t *lengths, Block *block, size_t first_row) {
    const Graph *graph = post->graph;
    int *counts = (int *)post->parcelling.bytes + first_row * graph->ranks;
    int *starts = counts + graph->ranks;
    uint64_t total = 0;
    for (uint32_t rank = 0; rank < graph->ranks; rank++) {
        const uint64_t start = total;
        for (uint32_t index = 0; index < graph->shard_count; index++)
            total += *lengths++;
        starts[rank] = (int)start;
        counts[rank] = (int)(total - start);
    }
    if (total > INT_MAX)
        budget_halt(graph->budget, STOP_MEMORY);
    else
        block_fit(block, (total + 1) * sizeof(Word), graph->budget);
    return (Parcels){block->bytes, counts, starts};
}

static void wrap(const Post *post, Word *parcels) {
    for (size_t address = 0; address < post->addresses; address++) {
        for (uint32_t lane = 0; lane < post->lane_count && is_elsewhere(post, address); lane++) {
            const Mailbag *bag = &post_lane(post, lane)[address];
            if (bag->length)
                memcpy(parcels, bag->words.bytes, bag->length * sizeof(Word));
            parcels += bag->length;
            post->graph->sent += bag->length * sizeof(Word);
        }
    }
}

bool post_deliver(Post *post) {
    const Graph *graph = post->graph;
    if (!graph->cluster)
        return graph->budget->stop == STOP_NONE;
    uint64_t *sent_lengths = length_row(post, SENT_LENGTHS);
    uint64_t *received_lengths = length_row(post, RECEIVED_LENGTHS);
    for (size_t address = 0; address < post->addresses; address++) {
        sent_lengths[address] = 0;
        for (uint32_t lane = 0; lane < post->lane_count && is_elsewhere(post, address); lane++)
            sent_lengths[address] += post_lane(post, lane)[address].length;
    }
    graph->cluster->swap(sent_lengths, received_lengths, graph->shard_count);
    const Parcels sent = plan_parcels(post, sent_lengths, &post->sent, SENT_COUNTS);
    const Parcels received = plan_parcels(post, received_lengths, &post->received, RECEIVED_COUNTS);
    if (graph->budget->stop == STOP_NONE)
        wrap(post, sent.words);
    if (!cluster_goes_on(graph->cluster, graph->budget))
        return false;
    graph->cluster->exchange(sent, received);
    uint64_t start = 0;
    for (size_t address = 0; address < post->addresses; start += received_lengths[address++])
        length_row(post, RECEIVED_STARTS)[address] = start;
    return true;
}

uint32_t post_bundle_count(const Post *post) {
    return post->lane_count + (post->graph->cluster ? post->graph->ranks : 0);
}

Bundle post_bundle(const Post *post, uint32_t index, uint32_t bundle) {
    const Graph *graph = post->graph;
    if (bundle < post->lane_count) {
        const Mailbag *bag = &post_lane(post, bundle)[graph->rank << graph->shard_bits | index];
        return (Bundle){bag->words.bytes, bag->length};
    }
    const size_t place = (bundle - post->lane_count) << graph->shard_bits | index;
    return (Bundle){(const Word *)post->received.bytes + length_row(post, RECEIVED_STARTS)[place],
                    length_row(post, RECEIVED_LENGTHS)[place]};
}

size_t post_words_for(const Post *post, uint32_t index) {
    size_t words = 0;
    for (uint32_t bundle = 0; bundle < post_bundle_count(post); bundle++)
        words += post_bundle(post, index, bundle).length;
    return words;
}
