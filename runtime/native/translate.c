#include "runtime/native/translate.h"

#include "runtime/ir/toll.h"
#include "runtime/native/operation.h"
#include "runtime/native/running_hash.h"

enum { POINTER_PARAMETERS = 3, PARAMETER_COUNT = 5 };

/* Bytes of the stack for recursive calls, which check it as they run, and for each chain of other calls. One
 * chain may come before them and one after, so native code takes at most 7 MiB of the usual 8. */
enum { RECURSION_STACK = 4 << 20, CHAIN_STACK = 3 << 19 };

/* One copy of a function's code within a routine. */
typedef struct {
    Routine *routine;
    const Function *function;
    const Instruction *next;
    Value *integers, *sets; /* the registers' addresses */
    Value result;
    Label exit;
} Frame;

static void translate_block(Frame *frame, Label loop_exit);
static void translate_instruction(Frame *frame, Label loop_exit);

static Value operand_value(const Frame *frame, OperandType type, Operand operand) {
    const Routine *routine = frame->routine;
    if (type == OPERAND_INT && operand_is_constant(operand))
        return emit_number(routine->emitter, routine->unit->program->integers[operand_index(operand)]);
    if (type == OPERAND_INT)
        return emit_load(routine->emitter, routine->emitter->word, frame->integers[operand]);
    if (type == OPERAND_SET && operand_is_constant(operand))
        return routine_constant_set(routine, operand);
    if (type == OPERAND_SET)
        return routine->unit->sets->read(routine->emitter, frame->sets[operand]);
    return NULL;
}

static Value result_address(const Frame *frame, const Instruction *instruction) {
    switch (opcode_info(instruction->opcode)->result) {
    case OPERAND_INT: return frame->integers[instruction->result];
    case OPERAND_SET: return frame->sets[instruction->result];
    default: return NULL;
    }
}

static Value declare(const Emitter *emitter, const char *name) {
    LLVMTypeRef parameters[] = {emitter->pointer, emitter->pointer, emitter->pointer, emitter->word,
                                emitter->word};
    Value function = emit_function(emitter, name, parameters, PARAMETER_COUNT);
    for (unsigned index = 1; index <= POINTER_PARAMETERS; index++)
        emit_attribute(emitter, function, index, "noalias");
    emit_readable(emitter, function, 1, sizeof(Machine));
    return function;
}

/* Emits a function's code in place, and returns its result. */
static Value expand(Routine *routine, const Function *function, Value a, Value b) {
    const Emitter *emitter = routine->emitter;
    Frame frame = {.routine = routine,
                   .function = function,
                   .next = function->code,
                   .integers = ARENA_ARRAY(routine->unit->arena, Value, function->int_registers),
                   .sets = ARENA_ARRAY(routine->unit->arena, Value, function->set_registers),
                   .result = emit_variable_with(emitter, emit_number(emitter, 0)),
                   .exit = emit_label(emitter)};
    frame.integers[0] = emit_variable_with(emitter, a);
    frame.integers[1] = emit_variable_with(emitter, b);
    for (uint32_t index = 2; index < function->int_registers; index++)
        frame.integers[index] = emit_variable(emitter, emitter->word);
    for (uint32_t index = 0; index < function->set_registers; index++)
        frame.sets[index] = routine_new_set(routine);
    operation_pay(routine, toll_of_call(function), frame.exit);
    while (frame.next < function->code + function->length)
        translate_instruction(&frame, NULL);
    emit_jump(emitter, frame.exit, frame.exit);
    return emit_load(emitter, emitter->word, frame.result);
}

static Value call(Routine *routine, uint32_t callee, Value a, Value b) {
    const Unit *unit = routine->unit;
    const Summary *summary = &unit->plan.summaries[callee];
    if (summary->is_inlined)
        return expand(routine, &unit->program->functions[callee], a, b);
    routine_flush(routine, summary->uses);
    Value scratch = emit_offset(unit->emitter, routine->scratch, routine->scratch_used);
    Value arguments[] = {routine->machine, routine->state, scratch, a, b};
    Value result = emit_call(unit->emitter, unit->functions[callee], arguments, PARAMETER_COUNT);
    routine_reload(routine, summary->changes);
    return result;
}

/* A block that records a fault, or gives up because of one, is kept out of the way. */
static bool is_for_faults(const Instruction *opening, const Instruction *first) {
    return opening[1].opcode == OP_FAULT || (opening > first && opening[-1].opcode == OP_FAULTED &&
                                             opening[-1].result == opening->operands[0]);
}

static void translate_if(Frame *frame, Value condition, Label loop_exit) {
    const Emitter *emitter = frame->routine->emitter;
    Value holds = emit_is_set(emitter, condition);
    Label end =
        (is_for_faults(frame->next - 1, frame->function->code) ? emit_rarely_if : emit_if)(emitter, holds);
    translate_block(frame, loop_exit);
    if (frame->next[-1].opcode == OP_ELSE) {
        Label otherwise = end;
        end = emit_label(emitter);
        emit_jump(emitter, end, otherwise);
        translate_block(frame, loop_exit);
    }
    emit_end_if(emitter, end);
}

/* The loop's opener has just been read. */
static void translate_round(Frame *frame, Label exit) {
    operation_pay(frame->routine, toll_of_round(frame->function, frame->next - 1), exit);
    translate_block(frame, exit);
}

static void translate_for(Frame *frame, Value result, Value first, Value last) {
    const Emitter *emitter = frame->routine->emitter;
    const CountedLoop loop = emit_loop(emitter, first, last);
    emit_store(emitter, result, loop.index);
    translate_round(frame, loop.exit);
    emit_end_loop(emitter, &loop);
}

static void translate_each(Frame *frame, Value result, Value set) {
    const MemberLoop loop = routine_each(frame->routine, set);
    emit_store(frame->routine->emitter, result, loop.point);
    translate_round(frame, loop.exit);
    routine_end_each(frame->routine, &loop);
}

/* Saves only the fields that the block may change. */
static void translate_trial(Frame *frame, const Instruction *opening) {
    Routine *routine = frame->routine;
    const Plan *plan = &routine->unit->plan;
    Word *changes = ARENA_ARRAY(routine->unit->arena, Word, plan->place_words);
    Value *copies = ARENA_ARRAY(routine->unit->arena, Value, plan->place_count);
    plan_block_changes(plan, opening, changes);
    set_remove(changes, PLACE_RANDOM);
    set_remove(changes, PLACE_MOVE_COUNT);
    SET_FOR_EACH (place, changes, plan->place_words)
        copies[place] = routine_save(routine, place);
    translate_block(frame, NULL);
    SET_FOR_EACH (place, changes, plan->place_words)
        routine_restore(routine, place, copies[place]);
}

static void translate_instruction(Frame *frame, Label loop_exit) {
    Routine *routine = frame->routine;
    const Emitter *emitter = routine->emitter;
    const Instruction *instruction = frame->next++;
    const uint64_t scratch_used = routine->scratch_used;
    Value result = result_address(frame, instruction);
    Value operands[OPERAND_COUNT];
    for (int index = 0; index < OPERAND_COUNT; index++)
        operands[index] = operand_value(frame, opcode_info(instruction->opcode)->operands[index],
                                        instruction->operands[index]);
    switch (instruction->opcode) {
    case OP_IF: translate_if(frame, operands[0], loop_exit); break;
    case OP_FOR: translate_for(frame, result, operands[0], operands[1]); break;
    case OP_EACH: translate_each(frame, result, operands[0]); break;
    case OP_TRIAL: translate_trial(frame, instruction); break;
    case OP_BREAK_IF: emit_jump_if(emitter, emit_is_set(emitter, operands[0]), loop_exit); break;
    case OP_CALL:
        emit_store(emitter, result, call(routine, instruction->operands[0], operands[1], operands[2]));
        break;
    case OP_RETURN:
        emit_store(emitter, frame->result, operands[0]);
        emit_jump(emitter, frame->exit, emit_label(emitter));
        break;
    default: operation_emit(routine, instruction, result, operands); break;
    }
    routine->scratch_used = scratch_used;
}

/* Goes on to the block's `else` or `end`, and past it. */
static void translate_block(Frame *frame, Label loop_exit) {
    while (frame->next->opcode != OP_END && frame->next->opcode != OP_ELSE)
        translate_instruction(frame, loop_exit);
    frame->next++;
}

static Value is_too_deep(const Routine *routine, Value depth) {
    const Emitter *emitter = routine->emitter;
    Value member = MACHINE_MEMBER(routine, stack_base);
    Value here =
        LLVMBuildPtrToInt(emitter->builder, emit_variable(emitter, emitter->word), emitter->word, "");
    Value base =
        emit_select(emitter, emit_is_set(emitter, depth), emit_load(emitter, emitter->word, member), here);
    emit_store(emitter, member, base);
    Value used = emit_binary(emitter, LLVMSub, base, here);
    return emit_binary(emitter, LLVMOr, emit_compare_with(emitter, LLVMIntSGE, depth, MAX_RECURSION),
                       emit_compare_with(emitter, LLVMIntSGT, used, RECURSION_STACK));
}

static Value expand_recursive(Routine *routine, const Function *function, Value a, Value b) {
    const Emitter *emitter = routine->emitter;
    Value result = emit_variable_with(emitter, emit_number(emitter, 0));
    Value counter = MACHINE_MEMBER(routine, recursion);
    Value depth = emit_load(emitter, emitter->word, counter);
    Label checked = emit_if(emitter, is_too_deep(routine, depth));
    operation_fault(routine, FAULT_RECURSION, emit_number(emitter, 0));
    emit_end_if(emitter, checked);
    Label end = emit_if(emitter, LLVMBuildNot(emitter->builder, operation_is_faulted(routine), ""));
    emit_store(emitter, counter, emit_with(emitter, LLVMAdd, depth, 1));
    emit_store(emitter, result, expand(routine, function, a, b));
    emit_store(emitter, counter, depth);
    emit_end_if(emitter, end);
    return emit_load(emitter, emitter->word, result);
}

/* Only LLVM's code generator knows a frame's size. It reports one that is larger than this share, and
 * object.c then refuses the code. The entry has a frame too. */
static void limit_frame(const Unit *unit, Value function) {
    const char *bytes = arena_format(unit->arena, "%u", CHAIN_STACK / (unit->plan.longest_chain + 1));
    LLVMAddTargetDependentFunctionAttr(function, "warn-stack-size", bytes);
}

/* Returns the scratch that all of its open calls may need. */
static uint64_t define_function(Unit *unit, uint32_t index) {
    const Function *function = &unit->program->functions[index];
    const Summary *summary = &unit->plan.summaries[index];
    limit_frame(unit, unit->functions[index]);
    Routine routine = routine_begin(unit, unit->functions[index], summary, false);
    Value a = LLVMGetParam(unit->functions[index], POINTER_PARAMETERS);
    Value b = LLVMGetNextParam(a);
    routine_end(&routine, (function->is_recursive ? expand_recursive : expand)(&routine, function, a, b));
    return routine.scratch_peak * (summary->reaches_recursion ? MAX_RECURSION + 1 : 1);
}

/* Returns the scratch that it needs. */
static uint64_t define_entry(Unit *unit, Entry entry, Value function) {
    const uint32_t callee = unit->program->entries[entry];
    limit_frame(unit, function);
    Routine routine =
        routine_begin(unit, function, &unit->plan.summaries[callee], !entry_changes_state(entry));
    if (unit->plan.keeps_hash)
        running_hash_begin(&routine);
    Value a = LLVMGetParam(function, POINTER_PARAMETERS);
    routine_end(&routine, call(&routine, callee, a, LLVMGetNextParam(a)));
    return routine.scratch_peak;
}

/* Each entry has its own copy of what it calls, so that its code is the same alone as in company. */
static uint64_t translate_entry(Unit *unit, Entry entry, Value function) {
    const Program *program = unit->program;
    Arena *arena = unit->arena;
    unit->plan = plan_make(program, entry, arena);
    unit->functions = ARENA_ARRAY(arena, Value, program->function_count);
    for (uint32_t index = 0; index < program->function_count; index++)
        if (unit->plan.summaries[index].call_sites && !unit->plan.summaries[index].is_inlined)
            unit->functions[index] =
                declare(unit->emitter, arena_format(arena, "function.%s", program->functions[index].name));
    uint64_t scratch_size = define_entry(unit, entry, function);
    for (uint32_t index = 0; index < program->function_count; index++)
        if (unit->functions[index])
            scratch_size += define_function(unit, index);
    return scratch_size;
}

uint64_t translate_entries(const Emitter *emitter, const ObjectRequest *request, Value *functions,
                           Arena *arena) {
    const Program *program = request->program;
    Unit unit = {.emitter = emitter,
                 .program = program,
                 .sets = emitter->words <= MAX_NARROW_WORDS ? &narrow_sets : &wide_sets,
                 .arena = arena,
                 .tables = ARENA_ARRAY(arena, Value, program->table_count),
                 .constant_sets = ARENA_ARRAY(arena, Value, program->set_count)};
    uint64_t most_scratch = 0;
    for (Entry entry = 0; entry < HOT_ENTRY_COUNT; entry++) {
        if (!(request->entries >> entry & 1))
            continue;
        functions[entry] = declare(emitter, arena_format(arena, "entry.%d", (int)entry));
        const uint64_t scratch_size = translate_entry(&unit, entry, functions[entry]);
        most_scratch = scratch_size > most_scratch ? scratch_size : most_scratch;
    }
    return most_scratch;
}
