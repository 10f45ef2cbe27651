#include "runtime/native/plan.h"

/* Compiling takes time in proportion to the cost, so inlining stops where the whole would pass the
 * budget. A function that is hardly longer than its call is inlined whatever the budget. */
enum { COST_BUDGET = 2500, SMALL_COST = 12, MAX_INLINED_HEIGHT = 24, LOOP_COST = 6 };

typedef struct {
    uint32_t function, position;
} Visit;

/* Lists what `root` reaches in post-order. A recursive callee is left to be a root of its own. */
static void list_from(Plan *plan, uint32_t root, bool *is_listed, Visit *stack) {
    const Function *functions = plan->program->functions;
    size_t depth = 0;
    is_listed[root] = true;
    stack[depth++] = (Visit){root, 0};
    while (depth) {
        Visit *visit = &stack[depth - 1];
        if (visit->position == functions[visit->function].length) {
            plan->reached[plan->reached_count++] = visit->function;
            depth--;
            continue;
        }
        const Instruction *instruction = &functions[visit->function].code[visit->position++];
        if (instruction->opcode != OP_CALL)
            continue;
        const uint32_t callee = instruction->operands[0];
        plan->summaries[callee].call_sites++;
        if (!is_listed[callee] && !functions[callee].is_recursive) {
            is_listed[callee] = true;
            stack[depth++] = (Visit){callee, 0};
        }
    }
}

static void list_reached(Plan *plan, Arena *arena) {
    const uint32_t count = plan->program->function_count;
    bool *is_listed = ARENA_ARRAY(arena, bool, count);
    Visit *stack = ARENA_ARRAY(arena, Visit, count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t function = 0; function < count; function++) {
            if (plan->summaries[function].call_sites && !is_listed[function]) {
                list_from(plan, function, is_listed, stack);
                has_grown = true;
            }
        }
    }
}

bool plan_hashes(const Plan *plan, const Field *field) {
    return plan->keeps_hash && field->is_compared && field->domain.type != DOMAIN_SET &&
           (uint64_t)field->size * field->length > MAX_CACHED_ARRAY_SIZE;
}

uint64_t plan_key_words(const Plan *plan) {
    const Program *program = plan->program;
    uint64_t words = 0;
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        const uint64_t bytes = field->offset % sizeof(Word) + (uint64_t)field->size * field->length;
        if (field->is_compared && !plan_hashes(plan, field))
            words += (bytes + sizeof(Word) - 1) / sizeof(Word);
    }
    return words;
}

static bool searches_history(const Plan *plan) {
    for (uint32_t index = 0; index < plan->reached_count; index++) {
        const Function *function = &plan->program->functions[plan->reached[index]];
        for (uint32_t position = 0; position < function->length; position++)
            if (function->code[position].opcode == OP_SEEN)
                return true;
    }
    return false;
}

/* It pays where long arrays are what makes the key long, and the entry searches more than once. */
static void decide_on_hash(Plan *plan, Entry entry) {
    const bool is_long = plan_key_words(plan) > MOST_KEY_WORDS;
    plan->keeps_hash = is_long && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && entry != ENTRY_OUTCOME &&
                       entry != ENTRY_PLAY && searches_history(plan);
    plan->keeps_hash &= plan_key_words(plan) <= MOST_KEY_WORDS;
}

static bool changes_hash(const Plan *plan, const Instruction *instruction) {
    return instruction->opcode == OP_STORE &&
           plan_hashes(plan, &plan->program->fields[instruction->operands[0]]);
}

static Point place_written(const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_STORE:
    case OP_SET_STORE: return PLACE_FIRST_FIELD + (Point)instruction->operands[0];
    case OP_RANDOM:
    case OP_DRAW: return PLACE_RANDOM;
    case OP_EMIT:
    case OP_EMIT_GROUP: return PLACE_MOVE_COUNT;
    default: return NOWHERE;
    }
}

static void add_changes(const Plan *plan, const Instruction *first, const Instruction *end, Word *changes) {
    for (const Instruction *instruction = first; instruction < end; instruction++) {
        if (instruction->opcode == OP_TRIAL)
            instruction = instruction_block_end(instruction);
        else if (instruction->opcode == OP_CALL)
            set_union(changes, changes, plan->summaries[instruction->operands[0]].changes, plan->place_words);
        else if (place_written(instruction) != NOWHERE)
            set_add(changes, place_written(instruction));
        if (changes_hash(plan, instruction))
            set_add(changes, PLACE_HASH);
    }
}

void plan_block_changes(const Plan *plan, const Instruction *opening, Word *changes) {
    add_changes(plan, opening + 1, instruction_block_end(opening), changes);
}

static void add_effects(const Plan *plan, const Instruction *instruction, Summary *summary) {
    const Opcode opcode = instruction->opcode;
    if (opcode == OP_CALL) {
        const Summary *callee = &plan->summaries[instruction->operands[0]];
        set_union(summary->uses, summary->uses, callee->uses, plan->place_words);
        set_union(summary->writes, summary->writes, callee->writes, plan->place_words);
        summary->reaches_recursion |= callee->reaches_recursion;
    } else if (opcode == OP_SEEN || opcode == OP_REMEMBER) {
        for (uint32_t place = PLACE_HASH; place < plan->place_count; place++)
            set_add(summary->uses, (Point)place);
    } else if (opcode_info(opcode)->effect == EFFECT_READS) {
        set_add(summary->uses, PLACE_FIRST_FIELD + (Point)instruction->operands[0]);
    } else if (opcode == OP_LISTED) {
        set_add(summary->uses, PLACE_MOVE_COUNT);
    } else if (place_written(instruction) != NOWHERE) {
        set_add(summary->uses, place_written(instruction));
        set_add(summary->writes, place_written(instruction));
    }
    if (changes_hash(plan, instruction)) {
        set_add(summary->uses, PLACE_HASH);
        set_add(summary->writes, PLACE_HASH);
    }
}

static uint32_t count_effects(const Plan *plan, const Summary *summary) {
    return set_count(summary->uses, plan->place_words) + set_count(summary->writes, plan->place_words) +
           set_count(summary->changes, plan->place_words) + summary->reaches_recursion;
}

/* Returns whether anything was added to the summary. */
static bool summarise(const Plan *plan, const Function *function, Summary *summary) {
    const uint32_t before = count_effects(plan, summary);
    summary->reaches_recursion |= function->is_recursive;
    for (uint32_t position = 0; position < function->length; position++)
        add_effects(plan, &function->code[position], summary);
    add_changes(plan, function->code, function->code + function->length, summary->changes);
    /* A trial does not undo what happens to the machine. */
    for (Point place = 0; place < PLACE_HASH; place++)
        if (set_has(summary->writes, place, plan->place_words))
            set_add(summary->changes, place);
    return count_effects(plan, summary) != before;
}

static void find_effects(const Plan *plan, Arena *arena) {
    for (uint32_t index = 0; index < plan->reached_count; index++) {
        Summary *summary = &plan->summaries[plan->reached[index]];
        summary->uses = ARENA_ARRAY(arena, Word, plan->place_words);
        summary->writes = ARENA_ARRAY(arena, Word, plan->place_words);
        summary->changes = ARENA_ARRAY(arena, Word, plan->place_words);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t index = 0; index < plan->reached_count; index++) {
            const uint32_t function = plan->reached[index];
            has_grown |= summarise(plan, &plan->program->functions[function], &plan->summaries[function]);
        }
    }
}

static void measure(const Plan *plan, const Function *function, Summary *summary) {
    summary->cost = 0;
    summary->height = 0;
    for (uint32_t position = 0; position < function->length; position++) {
        const Instruction *instruction = &function->code[position];
        const Opcode opcode = instruction->opcode;
        const bool is_loop =
            opcode == OP_FOR || opcode == OP_EACH || opcode == OP_IMAGE || opcode == OP_EMIT_GROUP;
        summary->cost += is_loop ? LOOP_COST : 1;
        if (opcode != OP_CALL || !plan->summaries[instruction->operands[0]].is_inlined)
            continue;
        const Summary *callee = &plan->summaries[instruction->operands[0]];
        summary->cost += callee->cost;
        if (summary->height <= callee->height)
            summary->height = callee->height + 1;
    }
}

/* Inlines each function that is called once or costs at most `limit`. Returns the cost of the whole. */
static uint64_t inline_up_to(const Plan *plan, uint64_t limit, Entry entry) {
    uint64_t total = 0;
    for (uint32_t index = 0; index < plan->reached_count; index++) {
        const Function *function = &plan->program->functions[plan->reached[index]];
        Summary *summary = &plan->summaries[plan->reached[index]];
        measure(plan, function, summary);
        const bool pays =
            summary->cost <= limit || (summary->call_sites == 1 && summary->cost <= COST_BUDGET);
        summary->is_inlined = pays && !function->is_recursive && summary->height < MAX_INLINED_HEIGHT;
        total += summary->is_inlined ? 0 : summary->cost;
    }
    const Summary *root = &plan->summaries[plan->program->entries[entry]];
    return total + (root->is_inlined ? root->cost : 0);
}

static void measure_chains(Plan *plan) {
    const Function *functions = plan->program->functions;
    for (uint32_t index = 0; index < plan->reached_count; index++) {
        const Function *function = &functions[plan->reached[index]];
        uint32_t below = 0;
        for (const Instruction *call = function->code; call < function->code + function->length; call++) {
            const uint32_t callee = call->operands[0];
            if (call->opcode == OP_CALL && !functions[callee].is_recursive &&
                plan->summaries[callee].chain > below)
                below = plan->summaries[callee].chain;
        }
        plan->summaries[plan->reached[index]].chain = below + 1;
        if (plan->longest_chain <= below)
            plan->longest_chain = below + 1;
    }
}

Plan plan_make(const Program *program, Entry entry, Arena *arena) {
    Plan plan = {.program = program,
                 .place_count = PLACE_FIRST_FIELD + program->field_count,
                 .summaries = ARENA_ARRAY(arena, Summary, program->function_count),
                 .reached = ARENA_ARRAY(arena, uint32_t, program->function_count)};
    plan.place_words = plan.place_count / WORD_BITS + 1;
    plan.summaries[program->entries[entry]].call_sites++;
    list_reached(&plan, arena);
    measure_chains(&plan);
    decide_on_hash(&plan, entry);
    find_effects(&plan, arena);
    uint64_t limit = COST_BUDGET;
    while (inline_up_to(&plan, limit, entry) > COST_BUDGET && limit > SMALL_COST)
        limit /= 2;
    return plan;
}
