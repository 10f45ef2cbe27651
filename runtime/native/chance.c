#include "runtime/native/chance.h"

#include "runtime/ir/machine.h"

/* The steps of random_below(). Only the last two wait for the bound. */
Value chance_below(const Routine *routine, Value bound) {
    const Emitter *emitter = routine->emitter;
    Value generator = routine_place(routine, PLACE_RANDOM);
    Value product =
        emit_with(emitter, LLVMMul, emit_load(emitter, emitter->word, generator), RANDOM_MULTIPLIER);
    Value next = emit_with(emitter, LLVMAdd, product, RANDOM_INCREMENT);
    emit_store(emitter, generator, next);
    Value scaled = emit_binary(emitter, LLVMMul, emit_with(emitter, LLVMLShr, next, 32),
                               emit_with(emitter, LLVMAnd, bound, UINT32_MAX));
    return emit_with(emitter, LLVMLShr, scaled, 32);
}

static Value pool_place(const Routine *routine, Value index) {
    const Emitter *emitter = routine->emitter;
    return emit_element(emitter, emit_load(emitter, emitter->pointer, MACHINE_MEMBER(routine, pool)), index,
                        sizeof(Point));
}

/* What is emitted from here to emit_end_if() runs only if the pool has that place. */
static Label if_in_pool(const Routine *routine, Value index) {
    const Emitter *emitter = routine->emitter;
    Value size = emit_load(emitter, emitter->word, MACHINE_MEMBER(routine, pool_size));
    Label end = emit_label(emitter);
    emit_rarely_jump_if(emitter, emit_compare(emitter, LLVMIntUGE, index, size), end);
    return end;
}

void chance_fill_pool(Routine *routine, Value set) {
    const Emitter *emitter = routine->emitter;
    Label end = if_in_pool(routine, emit_number(emitter, emitter->words * WORD_BITS - 1));
    Value counter = emit_variable_with(emitter, emit_number(emitter, 0));
    const MemberLoop loop = routine_each(routine, set);
    Value index = emit_load(emitter, emitter->word, counter);
    emit_store(emitter, pool_place(routine, index),
               LLVMBuildTrunc(emitter->builder, loop.point, LLVMInt32TypeInContext(emitter->context), ""));
    emit_store(emitter, counter, emit_with(emitter, LLVMAdd, index, 1));
    routine_end_each(routine, &loop);
    emit_end_if(emitter, end);
}

Value chance_draw(const Routine *routine, Value count) {
    const Emitter *emitter = routine->emitter;
    LLVMTypeRef type = LLVMInt32TypeInContext(emitter->context);
    Value result = emit_variable_with(emitter, emit_number(emitter, NOWHERE));
    Value last_index = emit_with(emitter, LLVMSub, count, 1);
    Label end = if_in_pool(routine, last_index);
    Value last = pool_place(routine, last_index);
    Value drawn = pool_place(routine, chance_below(routine, count));
    Value point = emit_load(emitter, type, drawn);
    emit_store(emitter, drawn, emit_load(emitter, type, last));
    emit_store(emitter, last, point);
    emit_store(emitter, result, LLVMBuildSExt(emitter->builder, point, emitter->word, ""));
    emit_end_if(emitter, end);
    return emit_load(emitter, emitter->word, result);
}
