#include "runtime/mappings/reading/reading.h"

#include <setjmp.h>

#include "runtime/game/state.h"
#include "runtime/mappings/reading/prospect.h"

enum {
    MOST_MEMORY = 1 << 28,
    MOST_NESTING = 2000, /* open blocks and calls, which use the C stack */
    PLACES_A_STEP = 16,  /* that are copied or compared, as a measure of work */
};

/* All the runs that reach one instruction. There are none if the premise is NEVER. */
typedef struct {
    Premise premise;
    const Prospect *const *elements; /* of the state; paths share them, so a store makes new ones */
    const Prospect **registers;      /* the integers first; after a return, the result alone */
    uint32_t register_count;
} Path;

typedef struct {
    Prospector prospector;
    const Program *program;
    uint32_t *first_elements; /* by field */
    uint32_t element_count;
    const Prospect *zero, *one, *nothing;
    uint32_t nesting;
    Arena arena;
    jmp_buf given_up;
} Reader;

/* A function while it runs. */
typedef struct {
    Reader *reader;
    const Function *function;
    Path path;
    Path returned;
    Path *broken; /* out of the innermost loop */
} Call;

static const Instruction *run_block(Call *call, const Instruction *instruction);

static void require(const Reader *reader, bool condition) {
    if (!condition)
        premises_give_up(&reader->prospector.premises);
}

static const Prospect **copy_places(Reader *reader, const Prospect *const *places, uint32_t count) {
    prospector_spend(&reader->prospector, count / PLACES_A_STEP);
    return (const Prospect **)arena_copy(&reader->arena, (const void *)places, count, sizeof(Prospect *));
}

static void put_element(Reader *reader, Path *path, uint32_t element, const Prospect *value) {
    const Prospect **elements = copy_places(reader, path->elements, reader->element_count);
    elements[element] = value;
    path->elements = elements;
}

/* Takes from a path the runs in which something is so, and returns them. */
static Path divide(Reader *reader, Path *path, Truth truth) {
    Premises *premises = &reader->prospector.premises;
    Path taken = *path;
    taken.premise = premise_both(premises, path->premise, truth.yes);
    path->premise = premise_both(premises, path->premise, truth.no);
    if (taken.premise != NEVER && path->premise != NEVER)
        taken.registers = copy_places(reader, taken.registers, taken.register_count);
    return taken;
}

/* Puts a value in each register that holds a condition, and so in its copies too. */
static void narrow(Path *path, const Prospect *condition, const Prospect *value) {
    for (uint32_t i = 0; i < path->register_count; i++)
        if (path->registers[i] == condition)
            path->registers[i] = value;
}

/* Divides a path by a condition, whose value is then known better on each side. */
static Path branch(Reader *reader, Path *path, const Prospect *condition) {
    Path taken = divide(reader, path, prospect_truth(&reader->prospector, condition));
    if (condition->case_count > 1 && taken.premise != NEVER && path->premise != NEVER) {
        narrow(path, condition, reader->zero);
        if (prospect_is_boolean(condition))
            narrow(&taken, condition, reader->one);
    }
    return taken;
}

static void merge_places(Reader *reader, Truth which, const Prospect **places, const Prospect *const *others,
                         uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        places[i] = prospect_choose(&reader->prospector, which, places[i], others[i]);
}

static void merge(Reader *reader, Path *path, Path other) {
    if (path->premise == NEVER || other.premise == NEVER) {
        *path = other.premise == NEVER ? *path : other;
        return;
    }
    const Truth which = {path->premise, other.premise};
    merge_places(reader, which, path->registers, other.registers, path->register_count);
    if (path->elements != other.elements) {
        const Prospect **elements = copy_places(reader, path->elements, reader->element_count);
        merge_places(reader, which, elements, other.elements, reader->element_count);
        path->elements = elements;
    }
    path->premise = premise_either(&reader->prospector.premises, path->premise, other.premise);
}

static const Prospect **register_of(const Call *call, OperandType type, Operand operand) {
    const uint32_t before = type == OPERAND_SET ? call->function->int_registers : 0;
    return &call->path.registers[before + operand];
}

static const Prospect *operand_of(const Call *call, const Instruction *instruction, int number) {
    Reader *reader = call->reader;
    const Program *program = reader->program;
    const OperandType type = opcode_info(instruction->opcode)->operands[number];
    const Operand operand = instruction->operands[number];
    if (type == OPERAND_INT_TABLE || type == OPERAND_SET_TABLE) {
        const Prospect table = {.is_certain = true, .datum.table = &program->tables[operand]};
        return arena_copy(&reader->arena, &table, 1, sizeof table);
    }
    if (type == OPERAND_NONE)
        return reader->zero;
    if (!operand_is_constant(operand)) {
        const Prospect *value = *register_of(call, type, operand);
        require(reader, value != NULL);
        return value;
    }
    return type == OPERAND_SET
               ? prospect_of_set(&reader->prospector, program_set(program, operand))
               : prospect_of_integer(&reader->prospector, program->integers[operand_index(operand)]);
}

static int64_t certain_operand(const Call *call, const Instruction *instruction, int number) {
    const Prospect *integer = operand_of(call, instruction, number);
    require(call->reader, integer->is_certain);
    return integer->datum.integer;
}

/* Returns the element that a load or a store names, or NO_INDEX if the field has no such one. */
static int64_t element_of(const Call *call, const Instruction *instruction) {
    const Reader *reader = call->reader;
    const Operand field = instruction->operands[0];
    const int64_t index = certain_operand(call, instruction, 1);
    const bool exists = index >= 0 && index < reader->program->fields[field].length;
    return exists ? reader->first_elements[field] + index : NO_INDEX;
}

static const Prospect *load(const Call *call, const Instruction *instruction) {
    const int64_t element = element_of(call, instruction);
    if (element != NO_INDEX)
        return call->path.elements[element];
    return instruction->opcode == OP_LOAD ? call->reader->zero : call->reader->nothing;
}

/* A value that its field would cut short is out of range, which is a fault and so no win. */
static void store(Call *call, const Instruction *instruction) {
    const int64_t element = element_of(call, instruction);
    if (element != NO_INDEX)
        put_element(call->reader, &call->path, (uint32_t)element, operand_of(call, instruction, 2));
}

static const Prospect *run_function(Reader *reader, Path *path, uint32_t number, const Prospect *a,
                                    const Prospect *b) {
    const Function *function = &reader->program->functions[number];
    Call call = {.reader = reader, .function = function, .path = *path};
    call.path.register_count = function->int_registers + function->set_registers;
    call.path.registers = ARENA_ARRAY(&reader->arena, const Prospect *, call.path.register_count);
    call.path.registers[0] = a;
    call.path.registers[1] = b;
    run_block(&call, function->code);
    require(reader, call.returned.premise != NEVER);
    path->elements = call.returned.elements;
    return call.returned.registers[0];
}

/* Here and below, a block's runner returns its `end`. */
static const Instruction *run_if(Call *call, const Instruction *opener) {
    Path taken = branch(call->reader, &call->path, operand_of(call, opener, 0));
    const Path other = call->path;
    call->path = taken;
    const Instruction *end = run_block(call, opener + 1);
    taken = call->path;
    call->path = other;
    if (end->opcode == OP_ELSE)
        end = run_block(call, end + 1);
    merge(call->reader, &call->path, taken);
    return end;
}

static void run_round(Call *call, const Instruction *opener, int64_t value, Truth is_run) {
    Reader *reader = call->reader;
    prospector_spend(&reader->prospector, 1);
    if (is_run.yes == NEVER)
        return;
    const Path skipped = divide(reader, &call->path, (Truth){is_run.no, is_run.yes});
    *register_of(call, OPERAND_INT, opener->result) = prospect_of_integer(&reader->prospector, value);
    run_block(call, opener + 1);
    merge(reader, &call->path, skipped);
}

static const Instruction *run_loop(Call *call, const Instruction *opener) {
    Reader *reader = call->reader;
    const Prospect *set = opener->opcode == OP_EACH ? operand_of(call, opener, 0) : NULL;
    const int64_t first = set ? 0 : certain_operand(call, opener, 0);
    const int64_t last =
        set ? (int64_t)reader->prospector.words * WORD_BITS - 1 : certain_operand(call, opener, 1);
    require(reader, last < INT64_MAX);
    Path broken = {0};
    Path *const outer = call->broken;
    call->broken = &broken;
    for (int64_t value = first; value <= last && call->path.premise != NEVER; value++)
        run_round(call, opener, value,
                  set ? prospect_member(&reader->prospector, set, value) : (Truth){ALWAYS, NEVER});
    call->broken = outer;

    /* A block that no run enters is only passed over, which finds its end. */
    merge(reader, &broken, call->path);
    call->path.premise = NEVER;
    const Instruction *end = run_block(call, opener + 1);
    call->path = broken;
    return end;
}

static const Instruction *run_trial(Call *call, const Instruction *opener) {
    const Prospect *const *before = call->path.elements;
    const Instruction *end = run_block(call, opener + 1);
    call->path.elements = before;
    return end;
}

static void run_return(Call *call, const Instruction *instruction) {
    call->path.registers[0] = operand_of(call, instruction, 0);
    call->path.register_count = 1;
    merge(call->reader, &call->returned, call->path);
    call->path.premise = NEVER;
}

/* A run with a fault is no win, so it need not be followed; and one side's play repeats no position. */
static const Prospect *result_of(Call *call, const Instruction *instruction) {
    Reader *reader = call->reader;
    switch (instruction->opcode) {
    case OP_LOAD:
    case OP_SET_LOAD: return load(call, instruction);
    case OP_FAULTED:
    case OP_SEEN: return reader->zero;
    case OP_CALL:
        return run_function(reader, &call->path, instruction->operands[0], operand_of(call, instruction, 1),
                            operand_of(call, instruction, 2));
    default: break;
    }
    require(reader, opcode_info(instruction->opcode)->effect == EFFECT_PURE);
    const Prospect *operands[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++)
        operands[i] = operand_of(call, instruction, i);
    return prospect_compute(&reader->prospector, instruction->opcode, operands);
}

static const Instruction *run_instruction(Call *call, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_IF: return run_if(call, instruction);
    case OP_FOR:
    case OP_EACH: return run_loop(call, instruction);
    case OP_TRIAL: return run_trial(call, instruction);
    case OP_BREAK_IF:
        merge(call->reader, call->broken,
              branch(call->reader, &call->path, operand_of(call, instruction, 0)));
        break;
    case OP_RETURN: run_return(call, instruction); break;
    case OP_STORE:
    case OP_SET_STORE: store(call, instruction); break;
    case OP_FAULT:
    case OP_REMEMBER: break;
    default: {
        const Prospect *result = result_of(call, instruction);
        *register_of(call, opcode_info(instruction->opcode)->result, instruction->result) = result;
    }
    }
    return instruction;
}

/* Runs up to the block's `else` or `end`, or to the end of the function, and returns that place. */
static const Instruction *run_block(Call *call, const Instruction *instruction) {
    Reader *reader = call->reader;
    require(reader, ++reader->nesting < MOST_NESTING);
    for (uint32_t depth = 0; instruction < call->function->code + call->function->length; instruction++) {
        prospector_spend(&reader->prospector, 1);
        if (!depth && (instruction->opcode == OP_ELSE || instruction->opcode == OP_END))
            break;
        if (call->path.premise != NEVER)
            instruction = run_instruction(call, instruction);
        else if (opcode_info(instruction->opcode)->effect == EFFECT_BLOCK)
            depth++;
        else if (instruction->opcode == OP_END)
            depth--;
    }
    reader->nesting--;
    return instruction;
}

static Path path_at(Reader *reader, const State *state) {
    const Program *program = reader->program;
    reader->first_elements = ARENA_ARRAY(&reader->arena, uint32_t, program->field_count);
    for (uint32_t i = 0; i < program->field_count; i++) {
        reader->first_elements[i] = reader->element_count;
        reader->element_count += program->fields[i].length;
    }
    const Prospect **place = ARENA_ARRAY(&reader->arena, const Prospect *, reader->element_count);
    const Path path = {.premise = ALWAYS, .elements = place};
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++)
        for (uint32_t i = 0; i < field->length; i++)
            *place++ = field->domain.type == DOMAIN_SET
                           ? prospect_of_set(&reader->prospector, state_set(state, field, i))
                           : prospect_of_integer(&reader->prospector, state_integer(state, field, i));
    return path;
}

static const Prospect *run_entry(Reader *reader, Path *path, Entry entry, int mover, int64_t argument) {
    const Program *program = reader->program;
    Prospector *prospector = &reader->prospector;
    put_element(reader, path, reader->first_elements[program->mover_field],
                mover ? reader->one : reader->zero);
    return run_function(reader, path, program->entries[entry], prospect_of_integer(prospector, argument),
                        reader->zero);
}

/* Each cell's move is made in the runs in which the side holds that cell. */
static Premise premise_of_win(Reader *reader, const Family *family, const State *start, int side) {
    Prospector *prospector = &reader->prospector;
    reader->zero = prospect_of_integer(prospector, 0);
    reader->one = prospect_of_integer(prospector, 1);
    reader->nothing = prospect_of_set(prospector, ARENA_ARRAY(&reader->arena, Word, prospector->words));
    Path path = path_at(reader, start);
    for (uint32_t cell = 0; cell < family->cells.count; cell++) {
        Path taken = divide(reader, &path, (Truth){FIRST_CELL + cell, ALWAYS});
        run_entry(reader, &taken, ENTRY_SETTLE, side, 0);
        run_entry(reader, &taken, ENTRY_APPLY, side, family->cells.moves[cell]);
        merge(reader, &path, taken);
    }
    const Prospect *outcome = run_entry(reader, &path, ENTRY_OUTCOME, 1 - side, 0);
    require(reader, outcome->case_count > 0);
    Premise win = NEVER;
    for (const Case *each = outcome->cases; each < outcome->cases + outcome->case_count; each++)
        if ((each->value & ((1 << VERDICT_BITS) - 1)) == VERDICT_WIN + side)
            win = premise_either(&prospector->premises, win, each->premise);
    return win;
}

static void give_up(void *reader) {
    longjmp(((Reader *)reader)->given_up, 1);
}

static bool read_sets(Reader *reader, Family *family, const State *start, int side) {
    if (setjmp(reader->given_up))
        return false;
    premise_list(&reader->prospector.premises, premise_of_win(reader, family, start, side), family, side);
    return true;
}

bool reading_find_sets(Family *family, const Program *program, const State *start, int side,
                       size_t memory_limit) {
    Reader reader = {.program = program};
    reader.arena = (Arena){.limit = memory_limit && memory_limit < MOST_MEMORY ? memory_limit : MOST_MEMORY,
                           .on_failure = give_up,
                           .context = &reader};
    reader.prospector = (Prospector){
        .premises = {.arena = &reader.arena, .first_join = FIRST_CELL + (uint32_t)family->cells.count},
        .words = program->board.words};
    const bool is_read = read_sets(&reader, family, start, side);
    arena_free(&reader.arena);
    return is_read;
}
