#include "runtime/native/lanes.h"

#include "runtime/native/form.h"
#include "runtime/native/word.h"

enum { LANES = 4, FEWEST_LANES = 3, MOST_TERMS = 64, MOST_BUNDLES = 256 };

/* In instructions, with something added for the delay of moving between the two kinds of register. */
enum { SPREAD_COST = 2, GATHER_COST = 8, TEST_COST = 2, MERGE_COST = 6 };

/* Words that share a vector. */
typedef struct {
    Value lanes[LANES];
    Value vector;
} Bundle;

/* The work on one union. */
typedef struct {
    const Emitter *emitter;
    Forms *forms;
    Step terms[MOST_TERMS];
    int term_count;
    Bundle bundles[MOST_BUNDLES];
    int bundle_count;
    int depth; /* bundles that are begun and not finished */
    int scalar_cost, vector_cost;
} Packing;

static Value pack(Packing *packing, const Value lanes[LANES]);

static bool has_one_use(Value value) {
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use);
}

static bool is_union(const Emitter *emitter, Value value) {
    return LLVMGetInstructionOpcode(value) == LLVMOr && LLVMTypeOf(value) == emitter->word;
}

static Value constant_lanes(const Emitter *emitter, const int64_t numbers[LANES]) {
    Value lanes[LANES];
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = emit_number(emitter, numbers[lane]);
    return LLVMConstVector(lanes, LANES);
}

static Value pack_operand(Packing *packing, const Step steps[LANES], int operand) {
    Value lanes[LANES];
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = steps[lane].operands[operand];
    return pack(packing, lanes);
}

/* A direction that needs no mask gets one that keeps everything. */
static Value pack_masks(Packing *packing, const Step steps[LANES]) {
    Value lanes[LANES];
    int64_t masks[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const bool is_masked = steps[lane].kind == STEP_MASK;
        lanes[lane] = is_masked ? steps[lane].operands[0] : steps[lane].value;
        masks[lane] = is_masked ? steps[lane].number : -1;
    }
    return emit_binary(packing->emitter, LLVMAnd, pack(packing, lanes),
                       constant_lanes(packing->emitter, masks));
}

static Value pack_shifts(Packing *packing, const Step steps[LANES]) {
    const Emitter *emitter = packing->emitter;
    int64_t ups[LANES];
    int64_t downs[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        ups[lane] = steps[lane].number > 0 ? steps[lane].number : 0;
        downs[lane] = ups[lane] - steps[lane].number;
    }
    Value up = constant_lanes(emitter, ups);
    Value down = constant_lanes(emitter, downs);
    packing->vector_cost += !LLVMIsNull(up) && !LLVMIsNull(down);
    return emit_binary(emitter, LLVMLShr, emit_binary(emitter, LLVMShl, pack_operand(packing, steps, 0), up),
                       down);
}

static Value pack_operation(Packing *packing, const Step steps[LANES]) {
    const Emitter *emitter = packing->emitter;
    Value first = pack_operand(packing, steps, 0);
    Value second = pack_operand(packing, steps, 1);
    if (steps->kind == STEP_BINARY)
        return emit_binary(emitter, steps->opcode, first, second);
    Value third = pack_operand(packing, steps, 2);
    return emit_select(emitter, emit_is_set(emitter, first), second, third);
}

/* Of constants, this makes a constant. */
static Value gather(Packing *packing, const Value lanes[LANES]) {
    const Emitter *emitter = packing->emitter;
    Value vector = LLVMGetUndef(LLVMVectorType(emitter->word, LANES));
    for (int lane = 0; lane < LANES; lane++)
        vector =
            LLVMBuildInsertElement(emitter->builder, vector, lanes[lane], emit_number(emitter, lane), "");
    packing->vector_cost += LLVMIsConstant(vector) ? 0 : GATHER_COST;
    return vector;
}

static Value pack_anew(Packing *packing, const Value lanes[LANES]) {
    Step steps[LANES];
    int distinct = 0;
    int masked = 0;
    bool is_alike = true;
    for (int lane = 0; lane < LANES; lane++) {
        steps[lane] = form_step(packing->forms, lanes[lane]);
        const bool is_new = !lane || lanes[lane] != lanes[lane - 1];
        distinct += is_new;
        masked += is_new && steps[lane].kind == STEP_MASK;
        is_alike &= steps[lane].kind == steps->kind && steps[lane].opcode == steps->opcode;
    }
    if (distinct == 1 && steps->kind != STEP_CONSTANT) {
        packing->vector_cost += SPREAD_COST;
        return word_spread(packing->emitter, lanes[0], LANES);
    }
    const bool is_full = packing->bundle_count == MOST_BUNDLES || packing->depth > MOST_BUNDLES;
    if (is_full || (!masked && (!is_alike || !steps->operands[0])))
        return gather(packing, lanes);
    packing->scalar_cost += masked ? masked : distinct;
    packing->vector_cost++;
    if (masked)
        return pack_masks(packing, steps);
    return steps->kind == STEP_SHIFT ? pack_shifts(packing, steps) : pack_operation(packing, steps);
}

/* Returns a vector of these words, whatever they are. */
static Value pack(Packing *packing, const Value lanes[LANES]) {
    for (int i = 0; i < packing->bundle_count; i++)
        if (memcmp(packing->bundles[i].lanes, lanes, sizeof packing->bundles[i].lanes) == 0)
            return packing->bundles[i].vector;
    packing->depth++;
    Bundle bundle = {.vector = pack_anew(packing, lanes)};
    packing->depth--;
    memcpy(bundle.lanes, lanes, sizeof bundle.lanes);
    if (packing->bundle_count < MOST_BUNDLES)
        packing->bundles[packing->bundle_count++] = bundle;
    return bundle.vector;
}

static bool comes_before(const Step *left, const Step *right) {
    return left->form != right->form ? left->form < right->form : left->bearing < right->bearing;
}

/* Keeps the terms sorted by form and bearing. `room` is how many more this part may add, at least 1. */
static void add_terms(Packing *packing, Value value, int room) {
    const int before = packing->term_count;
    if (room > 1 && is_union(packing->emitter, value) && (room == MOST_TERMS || has_one_use(value))) {
        add_terms(packing, LLVMGetOperand(value, 0), room - 1);
        add_terms(packing, LLVMGetOperand(value, 1), room - (packing->term_count - before));
        return;
    }
    const Step term = form_step(packing->forms, value);
    int place = packing->term_count++;
    for (; place && comes_before(&term, &packing->terms[place - 1]); place--)
        packing->terms[place] = packing->terms[place - 1];
    packing->terms[place] = term;
}

/* Returns how many terms from `first` suit one vector. Those that shift the same way suit it best. */
static int count_lanes(const Packing *packing, int first) {
    const Step *terms = packing->terms + first;
    int alike = 0;
    int parallel = 0;
    for (; alike < LANES && first + alike < packing->term_count && terms[alike].form == terms->form;
         alike++) {
        /* A term that is needed elsewhere too is computed alone in any case. */
        if (!has_one_use(terms[alike].value))
            break;
        parallel += terms[alike].bearing == terms->bearing;
    }
    return parallel >= FEWEST_LANES ? parallel : alike;
}

static Value unite(const Emitter *emitter, Value left, Value right) {
    return left ? emit_binary(emitter, LLVMOr, left, right) : right;
}

static bool is_only_tested(Value value) {
    return has_one_use(value) && LLVMIsAICmpInst(LLVMGetUser(LLVMGetFirstUse(value)));
}

static void pack_union(Packing *packing, Value root) {
    const Emitter *emitter = packing->emitter;
    packing->term_count = packing->bundle_count = packing->scalar_cost = 0;
    packing->vector_cost = is_only_tested(root) ? TEST_COST : MERGE_COST;
    add_terms(packing, root, MOST_TERMS);
    LLVMPositionBuilderBefore(emitter->builder, root);
    Value vector = NULL;
    Value rest[MOST_TERMS];
    int rest_count = 0;
    for (int first = 0; first < packing->term_count;) {
        const int count = count_lanes(packing, first);
        if (count < FEWEST_LANES) {
            rest[rest_count++] = packing->terms[first++].value;
            continue;
        }
        Value lanes[LANES];
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = packing->terms[first + (lane < count ? lane : count - 1)].value;
        vector = unite(emitter, vector, pack(packing, lanes));
        packing->scalar_cost += count - 1;
        first += count;
    }
    if (!vector || 2 * packing->scalar_cost < 3 * packing->vector_cost)
        return;
    Value whole = emit_intrinsic(emitter, "llvm.vector.reduce.or", LLVMTypeOf(vector), &vector, 1);
    for (int i = 0; i < rest_count; i++)
        whole = unite(emitter, whole, rest[i]);
    LLVMReplaceAllUsesWith(root, whole);
}

static bool is_whole_union(const Emitter *emitter, Value value) {
    return is_union(emitter, value) && LLVMGetFirstUse(value) &&
           !(has_one_use(value) && is_union(emitter, LLVMGetUser(LLVMGetFirstUse(value))));
}

/* Forwards, so that a union's result is packed before another takes it as an input. */
static void pack_function(Packing *packing, Value function) {
    for (Label block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
        for (Value value = LLVMGetFirstInstruction(block); value; value = LLVMGetNextInstruction(value))
            if (is_whole_union(packing->emitter, value))
                pack_union(packing, value);
}

void lanes_pack(const Emitter *emitter, Arena *arena) {
    Forms forms = {.arena = arena};
    Packing *packing = ARENA_ARRAY(arena, Packing, 1);
    packing->emitter = emitter;
    packing->forms = &forms;
    for (Value function = LLVMGetFirstFunction(emitter->module); function;
         function = LLVMGetNextFunction(function))
        pack_function(packing, function);
}
