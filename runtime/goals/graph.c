#include "runtime/goals/graph.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum {
    FIRST_CAPACITY = 1 << 10,
    LARGEST_CAPACITY = 1 << 30,
    SLOTS_A_NODE = 2,
    DEEPEST_WALK = 1000,
    SHALLOWEST_WALK = 8,
    WALK_BYTES = 1 << 24,
    SPARE_STATES = 3,
};

/* Returns the array with twice the capacity, which the caller then notes; or NULL, with the budget stopped.
 */
static void *doubled(Lambda *lambda, void *array, uint32_t capacity, size_t size) {
    if (capacity >= LARGEST_CAPACITY || !budget_reserve(lambda->budget, capacity * size)) {
        budget_halt(lambda->budget, STOP_MEMORY);
        return NULL;
    }
    lambda->memory += capacity * size;
    void *larger = realloc(array, 2 * (size_t)capacity * size);
    if (!larger)
        budget_halt(lambda->budget, STOP_MEMORY);
    return larger;
}

static NodeId *slot_of(const Lambda *lambda, WideHash key) {
    const size_t mask = (size_t)lambda->node_capacity * SLOTS_A_NODE - 1;
    for (size_t place = key.low & mask;; place = (place + 1) & mask) {
        const NodeId id = lambda->slots[place];
        if (!id || (lambda->nodes[id].key.low == key.low && lambda->nodes[id].key.high == key.high))
            return &lambda->slots[place];
    }
}

static bool grow_nodes(Lambda *lambda) {
    Node *nodes = doubled(lambda, lambda->nodes, lambda->node_capacity, sizeof *nodes);
    if (!nodes)
        return false;
    lambda->nodes = nodes;
    NodeId *slots = doubled(lambda, lambda->slots, lambda->node_capacity, SLOTS_A_NODE * sizeof *slots);
    if (!slots)
        return false;
    lambda->slots = slots;
    lambda->node_capacity *= 2;
    memset(slots, 0, (size_t)lambda->node_capacity * SLOTS_A_NODE * sizeof *slots);
    for (NodeId id = 1; id < lambda->node_count; id++) {
        const size_t mask = (size_t)lambda->node_capacity * SLOTS_A_NODE - 1;
        size_t place = nodes[id].key.low & mask;
        while (slots[place])
            place = (place + 1) & mask;
        slots[place] = id;
    }
    return true;
}

static WideHash key_of(const Lambda *lambda, Spot spot, Aim aim) {
    const Word *words = (const Word *)spot_state(lambda, spot);
    Word *bare = (Word *)lambda->spare;
    const size_t count = lambda->program->identity_size / sizeof(Word);
    for (size_t i = 0; i < count; i++)
        bare[i] = words[i] & lambda->mask[i];
    bare[count] = spot.past;
    bare[count + 1] = (Word)spot.latches << 32 | (Word)aim.plies << 16 | (Word)aim.mode << 8 | aim.order;
    return hash_bytes_wide(bare, (count + 2) * sizeof(Word), 0);
}

NodeId graph_find(Lambda *lambda, Spot spot, Aim aim) {
    return *slot_of(lambda, key_of(lambda, spot, aim));
}

NodeId graph_node(Lambda *lambda, Spot spot, Aim aim) {
    if (lambda->node_count == lambda->node_capacity && !grow_nodes(lambda))
        return NO_NODE;
    const WideHash key = key_of(lambda, spot, aim);
    NodeId *slot = slot_of(lambda, key);
    if (!*slot) {
        *slot = lambda->node_count++;
        lambda->nodes[*slot] = (Node){
            .key = key, .proof = 1, .disproof = 1, .aim = aim, .is_attack = spot_is_attack(lambda, spot)};
    }
    return *slot;
}

void graph_add_edge(Lambda *lambda, NodeId id, Edge edge) {
    if (lambda->edge_count == lambda->edge_capacity) {
        Edge *edges = doubled(lambda, lambda->edges, lambda->edge_capacity, sizeof *edges);
        if (!edges)
            return;
        lambda->edges = edges;
        lambda->edge_capacity *= 2;
    }
    lambda->edges[lambda->edge_count++] = edge;
    lambda->nodes[id].edge_count++;
}

void graph_reopen_edges(Lambda *lambda, NodeId id) {
    Node *node = &lambda->nodes[id];
    const uint32_t first = node->first_edge;
    const uint32_t count = node->edge_count;
    node->first_edge = lambda->edge_count;
    node->edge_count = 0;
    for (uint32_t i = first; i < first + count; i++)
        if (lambda->edges[i].move != EDGE_MORE && lambda->edges[i].move != EDGE_NULL)
            graph_add_edge(lambda, id, lambda->edges[i]);
}

Word *graph_new_zone(Lambda *lambda, NodeId id) {
    const size_t size = (size_t)ZONE_GRADES * lambda->words * sizeof(Word);
    if (lambda->zone_count == lambda->zone_capacity) {
        Word *sets = doubled(lambda, lambda->zone_sets, lambda->zone_capacity, size);
        if (!sets)
            return NULL;
        lambda->zone_sets = sets;
        lambda->zone_capacity *= 2;
    }
    lambda->nodes[id].zone = lambda->zone_count++;
    return memset(graph_zone(lambda, id), 0, size);
}

NodeId graph_lowest(const Lambda *lambda, NodeId id) {
    while (lambda->nodes[id].is_attack && lambda->nodes[id].best < lambda->nodes[id].edge_count &&
           graph_best(lambda, id).move == EDGE_LOWER && graph_best(lambda, id).node)
        id = graph_best(lambda, id).node;
    return id;
}

/* A count that nothing reads, such as of prisoners, must not hide that a position has come again. */
static void make_mask(const Lambda *lambda) {
    const Program *program = lambda->program;
    memset(lambda->mask, UINT8_MAX, program->state_size);
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++)
        if (field->is_tally && !(field->is_compared && lambda->looks_back))
            memset((char *)lambda->mask + field->offset, 0, (size_t)field->size * field->length);
}

static bool allocate(Lambda *lambda) {
    const Program *program = lambda->program;
    const size_t depth = WALK_BYTES / program->state_size;
    lambda->deepest = depth > DEEPEST_WALK      ? DEEPEST_WALK
                      : depth < SHALLOWEST_WALK ? SHALLOWEST_WALK
                                                : (uint32_t)depth;
    lambda->nodes = calloc(lambda->node_capacity, sizeof(Node));
    lambda->slots = calloc((size_t)lambda->node_capacity * SLOTS_A_NODE, sizeof(NodeId));
    lambda->edges = calloc(lambda->edge_capacity, sizeof(Edge));
    lambda->zone_sets = calloc((size_t)ZONE_GRADES * lambda->words, sizeof(Word));
    lambda->states = state_new(program, lambda->deepest + 1);
    lambda->spare = state_new(program, SPARE_STATES);
    lambda->path = calloc(lambda->deepest + 1, sizeof(Move));
    lambda->mask = malloc(program->state_size);
    lambda->points = calloc(lambda->words, sizeof(Word));
    lambda->focus = calloc(lambda->words, sizeof(Word));
    lambda->tiers = calloc(lambda->words, WORD_BITS);
    return lambda->nodes && lambda->slots && lambda->edges && lambda->zone_sets && lambda->states &&
           lambda->spare && lambda->path && lambda->mask && lambda->points && lambda->focus && lambda->tiers;
}

Lambda *lambda_new(Line *line, const Goal *goal, Zones zones, Budget *budget, Error *error) {
    Referee *referee = line_referee(line);
    const Program *program = referee->program;
    Lambda *lambda = malloc(sizeof *lambda);
    if (lambda)
        *lambda = (Lambda){
            .goal = *goal,
            .zones = zones,
            .line = line,
            .referee = referee,
            .program = program,
            .budget = budget,
            .first_length = line_length(line),
            .words = program->board.words,
            .looks_back =
                program->repetition == REPETITION_DECIDES || program->repetition == REPETITION_FORBIDDEN,
            .node_count = 1,
            .zone_count = 1,
            .node_capacity = FIRST_CAPACITY,
            .edge_capacity = FIRST_CAPACITY,
            .zone_capacity = 1,
        };
    if (!lambda || !allocate(lambda)) {
        lambda_free(lambda);
        error_out_of_memory(error);
        return NULL;
    }
    make_mask(lambda);
    return lambda;
}

void lambda_free(Lambda *lambda) {
    if (!lambda)
        return;
    budget_release(lambda->budget,
                   lambda->memory < lambda->budget->memory ? lambda->memory : lambda->budget->memory);
    void *const arrays[] = {lambda->nodes,  lambda->slots, lambda->edges, lambda->zone_sets,
                            lambda->states, lambda->spare, lambda->path,  lambda->mask,
                            lambda->points, lambda->focus, lambda->tiers};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    move_list_free(&lambda->moves);
    move_list_free(&lambda->hinted);
    free(lambda);
}
