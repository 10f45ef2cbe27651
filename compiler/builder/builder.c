#include "compiler/builder/builder.h"

#include "compiler/builder/results.h"
#include "runtime/ir/meaning.h"

/* Wider boards would spend more memory on SetFacts.possible than it saves. */
enum { WIDEST_TRACKED_SET = 64 };

/* Operations on a word that cost less than a branch which may be mispredicted. */
enum { MOST_FLATTENED_WORK = 8 };

typedef struct {
    Opcode opcode;
    uint32_t start;  /* the place of its first instruction */
    uint32_t serial; /* tells it from earlier blocks at its depth */
    bool is_dead, is_else_dead;
    uint32_t *entry_versions; /* of the fields, as the block opened */
    uint32_t *then_versions;  /* as its first branch ended; NULL before `else` */
} OpenBlock;

struct Draft {
    Draft *outer;
    Arena *arena; /* for all that is of no use once the function is written */
    Instruction *code;
    Bounds *bounds;
    SetFacts *facts;
    uint32_t *int_places, *set_places; /* by register: 1 more than the place of its pure instruction, or 0 */
    uint32_t length, int_count, set_count;
    OpenBlock *blocks; /* the first is the function's body */
    uint32_t depth, block_capacity, serial;
    uint32_t *versions;
    uint32_t field_count;
    Results results;
};

static Operand new_register(Builder *builder, OperandType type) {
    Draft *draft = builder->draft;
    uint32_t count = type == OPERAND_SET ? draft->set_count : draft->int_count;
    if (type == OPERAND_SET) {
        ARENA_APPEND(draft->arena, draft->set_places, count, 0);
        ARENA_APPEND(draft->arena, draft->facts, draft->set_count, (SetFacts){0});
        return draft->set_count - 1;
    }
    ARENA_APPEND(draft->arena, draft->int_places, count, 0);
    ARENA_APPEND(draft->arena, draft->bounds, draft->int_count, UNBOUNDED);
    return draft->int_count - 1;
}

void builder_open(Builder *builder) {
    Draft *draft = ARENA_NEW(builder->arena, Draft);
    draft->outer = builder->draft;
    draft->arena = arena_child(builder->arena);
    draft->field_count = builder->program->field_count;
    draft->versions = ARENA_ARRAY(draft->arena, uint32_t, draft->field_count);
    ARENA_APPEND(draft->arena, draft->blocks, draft->block_capacity, (OpenBlock){0});
    builder->draft = draft;
    builder->era++;
    new_register(builder, OPERAND_INT);
    new_register(builder, OPERAND_INT);
}

Function builder_close(Builder *builder) {
    const Draft *draft = builder->draft;
    Instruction *code = arena_copy(builder->arena, draft->code, draft->length, sizeof(Instruction));
    builder->draft = draft->outer;
    builder->era++;
    arena_free(draft->arena);
    return (Function){.int_registers = draft->int_count,
                      .set_registers = draft->set_count,
                      .length = draft->length,
                      .code = code};
}

static void keep_constant(Builder *builder, OperandType type, Operand *operand, Operand *kept_integers,
                          Operand *kept_sets) {
    const bool is_value = type == OPERAND_INT || type == OPERAND_FIXED || type == OPERAND_SET;
    if (!is_value || !operand_is_constant(*operand))
        return;
    Program *program = builder->program;
    Operand *kept = (type == OPERAND_SET ? kept_sets : kept_integers) + operand_index(*operand);
    if (!*kept)
        *kept = CONSTANT_BIT | (type == OPERAND_SET ? program->set_count++ : program->integer_count++);
    *operand = *kept;
}

void builder_finish(Builder *builder) {
    Program *program = builder->program;
    Operand *kept_integers = ARENA_ARRAY(builder->arena, Operand, builder->integer_count);
    Operand *kept_sets = ARENA_ARRAY(builder->arena, Operand, builder->set_count);
    for (uint32_t i = 0; i < program->function_count; i++) {
        Function *function = &program->functions[i];
        function->code = arena_copy(&program->arena, function->code, function->length, sizeof(Instruction));
        for (Instruction *next = function->code; next < function->code + function->length; next++)
            for (int j = 0; j < OPERAND_COUNT; j++)
                keep_constant(builder, opcode_info(next->opcode)->operands[j], &next->operands[j],
                              kept_integers, kept_sets);
    }

    const uint32_t words = program->board.words;
    program->integers = ARENA_ARRAY(&program->arena, int64_t, program->integer_count);
    program->sets = ARENA_ARRAY(&program->arena, Word, (size_t)program->set_count * words);
    for (uint32_t i = 0; i < builder->integer_count; i++)
        if (kept_integers[i])
            program->integers[operand_index(kept_integers[i])] = builder->integers[i];
    for (uint32_t i = 0; i < builder->set_count; i++)
        if (kept_sets[i])
            set_copy(program->sets + (size_t)operand_index(kept_sets[i]) * words, builder->sets[i], words);
}

Int constant(Builder *builder, int64_t number) {
    uint64_t *entry = number >= -1 && number < SMALL_NUMBERS - 1
                          ? &builder->small_integers[number + 1]
                          : index_entry(&builder->integer_index, builder->arena, &number, sizeof number);
    if (!*entry) {
        *entry = CONSTANT_BIT | builder->integer_count;
        ARENA_APPEND(builder->arena, builder->integers, builder->integer_count, number);
    }
    return (Int){(Operand)*entry};
}

Set constant_set(Builder *builder, const Word *words) {
    const size_t size = builder->program->board.words * sizeof(Word);
    uint64_t *entry = index_entry(&builder->set_index, builder->arena, words, size);
    if (!*entry) {
        *entry = CONSTANT_BIT | builder->set_count;
        ARENA_APPEND(builder->arena, builder->sets, builder->set_count,
                     arena_copy(builder->arena, words, size, 1));
    }
    return (Set){(Operand)*entry};
}

Word *new_words(const Builder *builder) {
    return ARENA_ARRAY(builder->arena, Word, builder->program->board.words);
}

uint32_t constant_table(Builder *builder, bool holds_sets, const Word *entries, uint32_t length) {
    Program *program = builder->program;
    const size_t words = (size_t)length * (holds_sets ? program->board.words : 1);

    /* The entry keeps two numbers, since tables of integers and of sets can have the same bytes. */
    uint64_t *entry = index_entry(&builder->table_index, builder->arena, entries, words * sizeof(Word));
    const int half = holds_sets ? 32 : 0;
    if (!(uint32_t)(*entry >> half)) {
        const Table table = {holds_sets, length, arena_copy(&program->arena, entries, words, sizeof(Word))};
        ARENA_APPEND(&program->arena, program->tables, program->table_count, table);
        *entry |= (uint64_t)program->table_count << half;
    }
    return (uint32_t)(*entry >> half) - 1;
}

Int argument(uint32_t number) {
    return (Int){number};
}

Int unknown_int(Builder *builder, Bounds bounds) {
    return with_bounds(builder, (Int){emit(builder, OP_COPY, argument(0).operand, 0, 0)}, bounds);
}

Bounds bounds_of(const Builder *builder, Int value) {
    if (!operand_is_constant(value.operand))
        return builder->draft->bounds[value.operand];
    const int64_t number = builder->integers[operand_index(value.operand)];
    return (Bounds){number, number};
}

SetFacts facts_of(const Builder *builder, Set set) {
    const Word *words = known_words(builder, set);
    return words ? (SetFacts){.possible = words} : builder->draft->facts[set.operand];
}

Instruction definition_of(const Builder *builder, OperandType type, Operand operand) {
    const Draft *draft = builder->draft;
    const uint32_t *places = type == OPERAND_SET ? draft->set_places : draft->int_places;
    if (operand_is_constant(operand) || !places[operand])
        return (Instruction){type == OPERAND_SET ? OP_SET_COPY : OP_COPY, operand, {operand}};
    return draft->code[places[operand] - 1];
}

bool is_made_before(const Builder *builder, Set set, Int value) {
    return !operand_is_constant(set.operand) && !operand_is_constant(value.operand) &&
           builder->draft->set_places[set.operand] < builder->draft->int_places[value.operand];
}

bool is_always(const Builder *builder, Int value, int64_t number) {
    return operand_is_constant(value.operand) && bounds_of(builder, value).low == number;
}

const Word *known_words(const Builder *builder, Set set) {
    return operand_is_constant(set.operand) ? builder->sets[operand_index(set.operand)] : NULL;
}

Int with_bounds(Builder *builder, Int value, Bounds bounds) {
    if (operand_is_constant(value.operand))
        return value;
    Bounds *known = &builder->draft->bounds[value.operand];
    const Bounds both = {bounds.low > known->low ? bounds.low : known->low,
                         bounds.high < known->high ? bounds.high : known->high};
    if (both.low <= both.high)
        *known = both;
    return known->low == known->high ? constant(builder, known->low) : value;
}

Set with_facts(Builder *builder, Set set, SetFacts facts) {
    const uint32_t words = builder->program->board.words;
    if (operand_is_constant(set.operand))
        return set;
    if (facts.possible && !set_any(facts.possible, words))
        return constant_set(builder, facts.possible);
    if (words > WIDEST_TRACKED_SET)
        facts.possible = NULL;
    if (facts.possible)
        facts.possible = arena_copy(builder->draft->arena, facts.possible, words, sizeof(Word));
    builder->draft->facts[set.operand] = facts;
    return set;
}

static void append(Builder *builder, Instruction instruction) {
    ARENA_APPEND(builder->draft->arena, builder->draft->code, builder->draft->length, instruction);
    builder->instruction_count++;
}

Operand emit(Builder *builder, Opcode opcode, Operand a, Operand b, Operand c) {
    const OperandType type = opcode_info(opcode)->result;
    const Operand result = type == OPERAND_NONE ? 0 : new_register(builder, type);
    const OpcodeEffect effect = opcode_info(opcode)->effect;
    builder->era += effect != EFFECT_PURE && effect != EFFECT_READS;
    append(builder, (Instruction){opcode, result, {a, b, c}});
    return result;
}

/* Returns NULL unless the block that made the result is still open. */
static const Known *find_known(Builder *builder, ResultKey key) {
    Draft *draft = builder->draft;
    const Known *known = results_find(&draft->results, key);
    return known && known->depth <= draft->depth && draft->blocks[known->depth].serial == known->serial
               ? known
               : NULL;
}

static bool recall(Builder *builder, ResultKey key, Operand *result) {
    const Known *known = find_known(builder, key);
    *result = known ? known->operand : 0;
    return known != NULL;
}

static Operand memorise(Builder *builder, ResultKey key, Operand result) {
    Draft *draft = builder->draft;
    const Known known = {
        .key = key, .operand = result, .depth = draft->depth, .serial = draft->blocks[draft->depth].serial};
    results_keep(&draft->results, draft->arena, known);
    return result;
}

static bool fold(Builder *builder, ResultKey key, Operand *result) {
    const OpcodeInfo *info = opcode_info((Opcode)key.opcode);
    Datum data[OPERAND_COUNT] = {{0}};
    for (int i = 0; i < OPERAND_COUNT && info->operands[i] != OPERAND_NONE; i++) {
        const Operand operand = key.operands[i];
        if (info->operands[i] == OPERAND_INT_TABLE || info->operands[i] == OPERAND_SET_TABLE)
            data[i].table = &builder->program->tables[operand];
        else if (!operand_is_constant(operand))
            return false;
        else if (info->operands[i] == OPERAND_SET)
            data[i].set = builder->sets[operand_index(operand)];
        else
            data[i].integer = builder->integers[operand_index(operand)];
    }

    const uint32_t words = builder->program->board.words;
    if (info->result == OPERAND_INT) {
        *result = constant(builder, meaning_of_integer((Opcode)key.opcode, data, words)).operand;
    } else {
        meaning_of_set((Opcode)key.opcode, builder->folded, data, words);
        *result = constant_set(builder, builder->folded).operand;
    }
    return true;
}

Operand emit_pure(Builder *builder, Opcode opcode, Operand a, Operand b, Operand c) {
    const ResultKey key = {opcode, {a, b, c}};
    Operand result = 0;
    if (fold(builder, key, &result) || recall(builder, key, &result))
        return result;
    result = emit(builder, opcode, a, b, c);
    Draft *draft = builder->draft;
    (opcode_info(opcode)->result == OPERAND_SET ? draft->set_places : draft->int_places)[result] =
        draft->length;
    return memorise(builder, key, result);
}

static ResultKey load_key(const Builder *builder, int32_t field, Int element) {
    const Opcode opcode = builder->program->fields[field].domain.type == DOMAIN_SET ? OP_SET_LOAD : OP_LOAD;
    return (ResultKey){opcode, {(Operand)field, element.operand, builder->draft->versions[field]}};
}

Operand emit_load(Builder *builder, int32_t field, Int element) {
    builder->load_count++;
    const ResultKey key = load_key(builder, field, element);
    Operand result = 0;
    if (recall(builder, key, &result))
        return result;
    result = emit(builder, (Opcode)key.opcode, (Operand)field, element.operand, 0);
    const Domain *domain = &builder->program->fields[field].domain;
    if (domain->type == DOMAIN_SET)
        with_facts(builder, (Set){result}, (SetFacts){.possible = builder->program->board.points});
    else
        result = with_bounds(builder, (Int){result}, (Bounds){domain->low, domain->high}).operand;
    return memorise(builder, key, result);
}

void emit_store(Builder *builder, int32_t field, Int element, Operand value) {
    const ResultKey key = load_key(builder, field, element);
    Operand present = 0;
    if (recall(builder, key, &present) && present == value)
        return;
    emit(builder, key.opcode == OP_LOAD ? OP_STORE : OP_SET_STORE, (Operand)field, element.operand, value);
    builder->draft->versions[field] = ++builder->draft->serial;
    memorise(builder, load_key(builder, field, element), value);
}

static void forget_state(Draft *draft, StateEffect effect) {
    for (uint32_t field = 0; effect == CHANGES_STATE && field < draft->field_count; field++)
        draft->versions[field] = ++draft->serial;
}

Int emit_call(Builder *builder, uint32_t function, Int a, Int b, StateEffect effect) {
    forget_state(builder->draft, effect);
    return (Int){emit(builder, OP_CALL, function, a.operand, b.operand)};
}

void emit_return(Builder *builder, Int value) {
    emit(builder, OP_RETURN, value.operand, 0, 0);
}

static ResultKey cell_key(Cell cell) {
    return (ResultKey){cell.holds_set ? OP_SET_COPY : OP_COPY, {cell.operand, 0, 0}};
}

/* What a cell was given is known only in the same block: an inner one may be a loop that writes it. */
static bool recall_cell(Builder *builder, Cell cell, Operand *value) {
    const Known *known = find_known(builder, cell_key(cell));
    *value = known ? known->operand : 0;
    return known && known->depth == builder->draft->depth;
}

Cell int_cell(Builder *builder, Int initial) {
    const Cell cell = {new_register(builder, OPERAND_INT), false};
    write_cell(builder, cell, initial.operand);
    return cell;
}

Cell set_cell(Builder *builder, Set initial) {
    const Cell cell = {new_register(builder, OPERAND_SET), true};
    write_cell(builder, cell, initial.operand);
    return cell;
}

void write_cell(Builder *builder, Cell cell, Operand value) {
    append(builder, (Instruction){cell.holds_set ? OP_SET_COPY : OP_COPY, cell.operand, {value, 0, 0}});
    memorise(builder, cell_key(cell), value);
}

Int read_int(Builder *builder, Cell cell, Bounds bounds) {
    Int value;
    if (recall_cell(builder, cell, &value.operand) && bounds_of(builder, value).low >= bounds.low &&
        bounds_of(builder, value).high <= bounds.high)
        return value;
    return with_bounds(builder, (Int){emit(builder, OP_COPY, cell.operand, 0, 0)}, bounds);
}

Set read_set(Builder *builder, Cell cell) {
    Set set;
    if (recall_cell(builder, cell, &set.operand))
        return set;
    set.operand = emit(builder, OP_SET_COPY, cell.operand, 0, 0);
    return with_facts(builder, set, (SetFacts){.possible = builder->program->board.points});
}

static uint32_t *copy_versions(const Builder *builder) {
    return arena_copy(builder->draft->arena, builder->draft->versions, builder->draft->field_count,
                      sizeof(uint32_t));
}

static OpenBlock *open_block(Builder *builder, Opcode opcode, bool is_dead) {
    Draft *draft = builder->draft;
    const OpenBlock block = {.opcode = opcode,
                             .start = draft->length - 1,
                             .serial = ++draft->serial,
                             .is_dead = is_dead || is_unreachable(builder),
                             .is_else_dead = is_unreachable(builder),
                             .entry_versions = copy_versions(builder)};
    if (++draft->depth == draft->block_capacity)
        ARENA_APPEND(draft->arena, draft->blocks, draft->block_capacity, block);
    draft->blocks[draft->depth] = block;
    return &draft->blocks[draft->depth];
}

void begin_if(Builder *builder, Int condition) {
    emit(builder, OP_IF, condition.operand, 0, 0);
    const bool is_never = is_always(builder, condition, 0);
    open_block(builder, OP_IF, is_never)->is_else_dead |= operand_is_constant(condition.operand) && !is_never;
}

void begin_else(Builder *builder) {
    Draft *draft = builder->draft;
    OpenBlock *block = &draft->blocks[draft->depth];
    emit(builder, OP_ELSE, 0, 0, 0);
    block->serial = ++draft->serial;
    block->is_dead = block->is_else_dead;
    block->then_versions = copy_versions(builder);
    memcpy(draft->versions, block->entry_versions, draft->field_count * sizeof(uint32_t));
}

Int begin_for(Builder *builder, Int low, Int high, StateEffect effect) {
    const Bounds bounds = {bounds_of(builder, low).low, bounds_of(builder, high).high};
    const Int variable = {emit(builder, OP_FOR, low.operand, high.operand, 0)};
    forget_state(builder->draft, effect);
    open_block(builder, OP_FOR, bounds.low > bounds.high);
    return with_bounds(builder, variable, bounds);
}

Int begin_places(Builder *builder, Set set, StateEffect effect) {
    const Board *board = &builder->program->board;
    const Word *words = known_words(builder, set);
    const Int variable = {emit(builder, OP_EACH, set.operand, 0, 0)};
    forget_state(builder->draft, effect);
    open_block(builder, OP_EACH, words && !set_any(words, board->words));
    return with_bounds(builder, variable, (Bounds){0, (int64_t)board->words * WORD_BITS - 1});
}

Int begin_each(Builder *builder, Set set, StateEffect effect) {
    const Bounds points = {0, (int64_t)builder->program->board.slots - 1};
    return with_bounds(builder, begin_places(builder, set, effect), points);
}

void begin_trial(Builder *builder) {
    emit(builder, OP_TRIAL, 0, 0, 0);
    open_block(builder, OP_TRIAL, false);
}

void end_block(Builder *builder) {
    Draft *draft = builder->draft;
    const OpenBlock *block = &draft->blocks[draft->depth--];
    emit(builder, OP_END, 0, 0, 0);
    for (uint32_t field = 0; field < draft->field_count; field++) {
        const uint32_t before = block->entry_versions[field];
        const bool is_written = draft->versions[field] != before ||
                                (block->then_versions && block->then_versions[field] != before);
        draft->versions[field] = is_written && block->opcode != OP_TRIAL ? ++draft->serial : before;
    }
}

static uint64_t work_of(const Builder *builder, const Instruction *instruction) {
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    if (instruction->opcode == OP_COPY || instruction->opcode == OP_SET_COPY ||
        instruction->opcode == OP_ELSE)
        return 0;
    if ((info->effect != EFFECT_PURE && info->effect != EFFECT_READS) || instruction->opcode == OP_IMAGE)
        return MOST_FLATTENED_WORK + 1;
    return info->result == OPERAND_SET || info->operands[0] == OPERAND_SET ? builder->program->board.words
                                                                           : 1;
}

bool end_or_flatten(Builder *builder) {
    Draft *draft = builder->draft;
    const uint32_t start = draft->blocks[draft->depth].start;
    uint64_t work = 0;
    for (uint32_t place = start + 1; place < draft->length && work <= MOST_FLATTENED_WORK; place++)
        work += work_of(builder, &draft->code[place]);
    end_block(builder);
    if (work > MOST_FLATTENED_WORK || !uses_pass(builder, PASS_SELECTS))
        return false;

    /* Other instructions are known by their places, so idle copies take those of the block's own. */
    for (Instruction *next = draft->code + start; next < draft->code + draft->length; next++)
        if (next->opcode == OP_IF || next->opcode == OP_ELSE || next->opcode == OP_END)
            *next =
                (Instruction){OP_COPY, new_register(builder, OPERAND_INT), {constant(builder, 0).operand}};
    return true;
}

bool is_in_loop(const Builder *builder, uint32_t depth) {
    while (++depth <= builder->draft->depth)
        if (builder->draft->blocks[depth].opcode == OP_FOR || builder->draft->blocks[depth].opcode == OP_EACH)
            return true;
    return false;
}

void return_if(Builder *builder, Int condition, Int result) {
    begin_if(builder, condition);
    emit_return(builder, result);
    end_block(builder);
}

uint32_t block_depth(const Builder *builder) {
    return builder->draft->depth;
}

void end_blocks_to(Builder *builder, uint32_t depth) {
    while (builder->draft->depth > depth)
        end_block(builder);
}

bool is_unreachable(const Builder *builder) {
    return builder->draft->blocks[builder->draft->depth].is_dead;
}
