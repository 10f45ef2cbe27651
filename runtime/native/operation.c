#include "runtime/native/operation.h"

#include "runtime/ir/machine.h"
#include "runtime/native/chance.h"
#include "runtime/native/history.h"
#include "runtime/native/running_hash.h"
#include "runtime/native/word.h"

static const Field *field_named(const Routine *routine, const Instruction *instruction) {
    return &routine->unit->program->fields[instruction->operands[0]];
}

static Point place_named(const Instruction *instruction) {
    return PLACE_FIRST_FIELD + (Point)instruction->operands[0];
}

static Value has_element(const Routine *routine, const Instruction *instruction, Value index) {
    return emit_compare_with(routine->emitter, LLVMIntULT, index, field_named(routine, instruction)->length);
}

/* Returns the address of the element, or of the first if there is no such element. */
static Value element_address(const Routine *routine, const Instruction *instruction, Value index) {
    const Field *field = field_named(routine, instruction);
    Value address = routine_place(routine, place_named(instruction));
    if (field->length == 1)
        return address;
    return emit_element(routine->emitter, address, emit_bounded(routine->emitter, index, field->length, 0),
                        field->size);
}

static Value load_integer(const Routine *routine, const Instruction *instruction, Value index) {
    const Emitter *emitter = routine->emitter;
    if (!field_named(routine, instruction)->length)
        return emit_number(emitter, 0);
    LLVMTypeRef type = routine_integer_type(routine, field_named(routine, instruction));
    Value stored = emit_load(emitter, type, element_address(routine, instruction, index));
    Value value = LLVMBuildSExtOrBitCast(emitter->builder, stored, emitter->word, "");
    return emit_select(emitter, has_element(routine, instruction, index), value, emit_number(emitter, 0));
}

static Value load_set(const Routine *routine, const Instruction *instruction, Value index) {
    if (!field_named(routine, instruction)->length)
        return routine_empty_set(routine);
    Value set =
        routine_load_set(routine, place_named(instruction), element_address(routine, instruction, index));
    return emit_select(routine->emitter, has_element(routine, instruction, index), set,
                       routine_empty_set(routine));
}

static void store(const Routine *routine, const Instruction *instruction, Value index, Value value) {
    const Emitter *emitter = routine->emitter;
    Label end = emit_if(emitter, has_element(routine, instruction, index));
    Value address = element_address(routine, instruction, index);
    if (instruction->opcode == OP_SET_STORE) {
        routine_store_set(routine, place_named(instruction), address, value);
    } else {
        const Field *field = field_named(routine, instruction);
        value = LLVMBuildTruncOrBitCast(emitter->builder, value, routine_integer_type(routine, field), "");
        if (plan_hashes(&routine->unit->plan, field))
            running_hash_update(routine, field, index, address, value);
        emit_store(emitter, address, value);
    }
    emit_end_if(emitter, end);
}

static Value row(const Routine *routine, const Instruction *instruction, Value index) {
    return routine_table_set(routine, instruction->operands[0], index);
}

static void image(Routine *routine, const Instruction *instruction, Value result, Value set) {
    const Emitter *emitter = routine->emitter;
    const SetForm *sets = routine->unit->sets;
    sets->write(emitter, result, routine_empty_set(routine));
    const MemberLoop loop = routine_each(routine, set);
    sets->combine(emitter, OP_UNION, result, sets->read(emitter, result),
                  row(routine, instruction, loop.point));
    routine_end_each(routine, &loop);
}

static void shift(const Routine *routine, const Instruction *instruction, Value result, Value set) {
    const int64_t distance = routine->unit->program->integers[operand_index(instruction->operands[1])];
    const int64_t width = (int64_t)routine->emitter->words * WORD_BITS;
    if (distance <= -width || distance >= width)
        routine->unit->sets->write(routine->emitter, result, routine_empty_set(routine));
    else
        routine->unit->sets->shift(routine->emitter, result, set, distance);
}

/* A move for which there is no room goes to a spare word, so that a group's loop has no branch in it. */
static void list_move(const Routine *routine, Value move) {
    const Emitter *emitter = routine->emitter;
    Value counter = routine_place(routine, PLACE_MOVE_COUNT);
    Value count = emit_load(emitter, emitter->word, counter);
    Value capacity = emit_load(emitter, emitter->word, MACHINE_MEMBER(routine, move_capacity));
    Value moves = emit_load(emitter, emitter->pointer, MACHINE_MEMBER(routine, moves));
    Value place = emit_select(emitter, emit_compare(emitter, LLVMIntSLT, count, capacity),
                              emit_element(emitter, moves, count, sizeof(Move)),
                              emit_offset(emitter, routine->spare, 0));
    emit_store(emitter, place, move);
    emit_store(emitter, counter, emit_with(emitter, LLVMAdd, count, 1));
}

static void list_group(Routine *routine, Value set, Value base, Value factor) {
    const Emitter *emitter = routine->emitter;
    const MemberLoop loop = routine_each(routine, set);
    list_move(routine,
              emit_binary(emitter, LLVMAdd, base, emit_binary(emitter, LLVMMul, factor, loop.point)));
    routine_end_each(routine, &loop);
}

static Value listed_move(const Routine *routine, Value place) {
    const Emitter *emitter = routine->emitter;
    Value move = emit_variable_with(emitter, emit_number(emitter, NO_MOVE));
    Value count = emit_load(emitter, emitter->word, routine_place(routine, PLACE_MOVE_COUNT));
    Value capacity = emit_load(emitter, emitter->word, MACHINE_MEMBER(routine, move_capacity));
    Label end =
        emit_if(emitter, emit_binary(emitter, LLVMAnd, emit_compare(emitter, LLVMIntULT, place, count),
                                     emit_compare(emitter, LLVMIntSLT, place, capacity)));
    Value moves = emit_load(emitter, emitter->pointer, MACHINE_MEMBER(routine, moves));
    emit_store(emitter, move,
               emit_load(emitter, emitter->word, emit_element(emitter, moves, place, sizeof(Move))));
    emit_end_if(emitter, end);
    return emit_load(emitter, emitter->word, move);
}

/* What `extract` has found in the words so far: the bits, and the number of places passed. Both are
 * variables. */
typedef struct {
    Value bits, passed;
} Extraction;

static void extract_word(const Emitter *emitter, Extraction found, Value word, Value places) {
    Value before = emit_load(emitter, emitter->word, found.passed);
    Value part = emit_binary(emitter, LLVMShl, word_extract(emitter, word, places), before);
    Value kept = emit_select(emitter, emit_compare_with(emitter, LLVMIntULT, before, WORD_BITS), part,
                             emit_number(emitter, 0));
    emit_store(emitter, found.bits,
               emit_binary(emitter, LLVMOr, emit_load(emitter, emitter->word, found.bits), kept));
    emit_store(emitter, found.passed, emit_binary(emitter, LLVMAdd, before, word_count(emitter, places)));
}

static Value extract(const Emitter *emitter, Value set, Value places) {
    if (emitter->words == 1)
        return word_extract(emitter, set, places);
    Value zero = emit_number(emitter, 0);
    const Extraction found = {emit_variable_with(emitter, zero), emit_variable_with(emitter, zero)};
    if (emitter->words <= MAX_NARROW_WORDS) {
        for (uint32_t index = 0; index < emitter->words; index++) {
            Value lane = emit_number(emitter, index);
            Value mask = LLVMBuildExtractElement(emitter->builder, places, lane, "");
            if (mask != zero)
                extract_word(emitter, found, LLVMBuildExtractElement(emitter->builder, set, lane, ""), mask);
        }
    } else {
        const CountedLoop loop = emit_loop(emitter, zero, emit_number(emitter, emitter->words - 1));
        Value word = emit_load(emitter, emitter->word, emit_element(emitter, set, loop.index, sizeof(Word)));
        Value mask =
            emit_load(emitter, emitter->word, emit_element(emitter, places, loop.index, sizeof(Word)));
        extract_word(emitter, found, word, mask);
        emit_end_loop(emitter, &loop);
    }
    return emit_load(emitter, emitter->word, found.bits);
}

static void input(const Routine *routine, Value result, Value number) {
    const Emitter *emitter = routine->emitter;
    const SetForm *sets = routine->unit->sets;
    sets->write(emitter, result, routine_empty_set(routine));
    Label numbered =
        emit_if(emitter, emit_compare(emitter, LLVMIntULT, number, emit_number(emitter, INPUT_COUNT)));
    Value words = emit_load(emitter, emitter->pointer,
                            emit_element(emitter, MACHINE_MEMBER(routine, inputs), number, sizeof(Word *)));
    Label given = emit_if(emitter, LLVMBuildIsNotNull(emitter->builder, words, ""));
    sets->write(emitter, result, sets->load(emitter, words));
    emit_end_if(emitter, given);
    emit_end_if(emitter, numbered);
}

static void pick(const Routine *routine, Value result, Value set, Value index) {
    const Emitter *emitter = routine->emitter;
    if (emitter->words == 1)
        emit_store(emitter, result, word_pick(emitter, set, index));
    else
        routine->unit->sets->single(emitter, result, routine->unit->sets->nth(emitter, set, index));
}

Value operation_is_faulted(const Routine *routine) {
    const Emitter *emitter = routine->emitter;
    return emit_is_set(emitter, emit_load(emitter, emitter->word, MACHINE_MEMBER(routine, fault)));
}

void operation_fault(const Routine *routine, int64_t fault, Value value) {
    const Emitter *emitter = routine->emitter;
    Label end = emit_if(emitter, LLVMBuildNot(emitter->builder, operation_is_faulted(routine), ""));
    emit_store(emitter, MACHINE_MEMBER(routine, fault), emit_number(emitter, fault));
    emit_store(emitter, MACHINE_MEMBER(routine, fault_value), value);
    emit_end_if(emitter, end);
}

void operation_pay(Routine *routine, uint32_t toll, Label refused) {
    const Emitter *emitter = routine->emitter;
    if (!toll)
        return;
    Value member = MACHINE_MEMBER(routine, credit);
    Value credit = emit_with(emitter, LLVMSub, emit_load(emitter, emitter->word, member), toll);
    emit_store(emitter, member, credit);
    Label paid = emit_rarely_if(emitter, emit_compare_with(emitter, LLVMIntSLT, credit, 0));
    LLVMTypeRef type = LLVMFunctionType(emitter->word, (LLVMTypeRef[]){emitter->pointer}, 1, false);
    Value renew = emit_load(emitter, LLVMPointerType(type, 0), MACHINE_MEMBER(routine, renew));
    emit_jump_if(emitter, LLVMBuildIsNull(emitter->builder, renew, ""), paid);
    Word *seen = ARENA_ARRAY(routine->unit->arena, Word, routine->unit->plan.place_words);
    set_add(seen, PLACE_MOVE_COUNT);
    routine_flush(routine, seen);
    Value is_renewed = LLVMBuildCall2(emitter->builder, type, renew, &routine->machine, 1, "");
    emit_jump_if(emitter, emit_compare_with(emitter, LLVMIntEQ, is_renewed, 0), refused);
    emit_end_if(emitter, paid);
}

static Value integer_result(const Routine *routine, const Instruction *instruction, Value a, Value b,
                            Value c) {
    const Emitter *emitter = routine->emitter;
    const SetForm *sets = routine->unit->sets;
    switch (instruction->opcode) {
    case OP_LOOKUP: return routine_table_number(routine, instruction->operands[0], b);
    case OP_COUNT: return sets->count(emitter, a);
    case OP_ANY: return sets->any(emitter, a);
    case OP_SET_EQUAL: return sets->equal(emitter, a, b);
    case OP_HAS: return sets->has(emitter, a, b);
    case OP_FIRST: return sets->first(emitter, a);
    case OP_NTH: return sets->nth(emitter, a, b);
    case OP_EXTRACT: return extract(emitter, a, b);
    case OP_LISTED: return listed_move(routine, a);
    case OP_DRAW: return chance_draw(routine, a);
    case OP_LOAD: return load_integer(routine, instruction, b);
    case OP_RANDOM: return chance_below(routine, a);
    case OP_FAULTED: return emit_widen(emitter, operation_is_faulted(routine));
    default: return word_arithmetic(emitter, instruction->opcode, a, b, c);
    }
}

void operation_emit(Routine *routine, const Instruction *instruction, Value result, const Value *operands) {
    const Emitter *emitter = routine->emitter;
    const SetForm *sets = routine->unit->sets;
    Value a = operands[0];
    Value b = operands[1];
    Value c = operands[2];
    switch (instruction->opcode) {
    case OP_SET_COPY: sets->write(emitter, result, a); break;
    case OP_UNION:
    case OP_INTERSECT:
    case OP_DIFFERENCE: sets->combine(emitter, instruction->opcode, result, a, b); break;
    case OP_SHIFT: shift(routine, instruction, result, a); break;
    case OP_SET_SELECT:
        sets->write(emitter, result, emit_select(emitter, emit_is_set(emitter, a), b, c));
        break;
    case OP_SINGLE: sets->single(emitter, result, a); break;
    case OP_PICK: pick(routine, result, a, b); break;
    case OP_INPUT: input(routine, result, a); break;
    case OP_POOL: chance_fill_pool(routine, a); break;
    case OP_ROW: sets->write(emitter, result, row(routine, instruction, b)); break;
    case OP_IMAGE: image(routine, instruction, result, b); break;
    case OP_SET_LOAD: sets->write(emitter, result, load_set(routine, instruction, b)); break;
    case OP_STORE:
    case OP_SET_STORE: store(routine, instruction, b, c); break;
    case OP_EMIT: list_move(routine, a); break;
    case OP_EMIT_GROUP: list_group(routine, a, b, c); break;
    case OP_FAULT: operation_fault(routine, FAULT_NOTE + (int64_t)instruction->operands[0], b); break;
    case OP_SEEN: emit_store(emitter, result, history_seen(routine)); break;
    case OP_REMEMBER: history_remember(routine); break;
    default: emit_store(emitter, result, integer_result(routine, instruction, a, b, c)); break;
    }
}
