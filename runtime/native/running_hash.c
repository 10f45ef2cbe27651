#include "runtime/native/running_hash.h"

#include <string.h>

#include "runtime/ir/ledger.h"

static void mark_bytes(Word *masks, const Field *field) {
    memset((char *)masks + field->offset, 0xff, (size_t)field->size * field->length);
}

/* Fills in the unit's factors, and returns the bytes of each word that belong to hashed fields. */
static const Word *find_factors(Unit *unit) {
    const Program *program = unit->program;
    const size_t words = program->state_size / sizeof(Word);
    Word *compared = ARENA_ARRAY(unit->arena, Word, words);
    Word *hashed = ARENA_ARRAY(unit->arena, Word, words);
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        if (field->is_compared)
            mark_bytes(compared, field);
        if (plan_hashes(&unit->plan, field))
            mark_bytes(hashed, field);
    }
    Word *factors = ARENA_ARRAY(unit->arena, Word, words);
    unit->key_words = 0;
    for (size_t word = 0; word < words; word++)
        factors[word] = compared[word] ? ledger_factor(unit->key_words++) : 0;
    unit->factors = factors;
    unit->factor_table = emit_constant_words(unit->emitter, factors, words, 0, unit->arena);
    return hashed;
}

static Value word_at(const Emitter *emitter, Value words, Value index) {
    return emit_load(emitter, emitter->word, emit_element(emitter, words, index, sizeof(Word)));
}

static void add_to_hash(const Routine *routine, Value word, Value index) {
    const Emitter *emitter = routine->emitter;
    Value hash = routine_place(routine, PLACE_HASH);
    Value term = emit_binary(emitter, LLVMMul, word, word_at(emitter, routine->unit->factor_table, index));
    emit_store(emitter, hash, emit_binary(emitter, LLVMAdd, emit_load(emitter, emitter->word, hash), term));
}

void running_hash_begin(Routine *routine) {
    const Emitter *emitter = routine->emitter;
    Unit *unit = routine->unit;
    const uint32_t words = unit->program->state_size / sizeof(Word);
    Value masks = emit_constant_words(emitter, find_factors(unit), words, 0, unit->arena);
    emit_store(emitter, routine_place(routine, PLACE_HASH), emit_number(emitter, 0));
    const CountedLoop loop = emit_loop(emitter, emit_number(emitter, 0), emit_number(emitter, words - 1));
    Value word = word_at(emitter, routine->state, loop.index);
    add_to_hash(routine, emit_binary(emitter, LLVMAnd, word, word_at(emitter, masks, loop.index)),
                loop.index);
    emit_end_loop(emitter, &loop);
}

/* An element is aligned, and so lies within one word. */
void running_hash_update(const Routine *routine, const Field *field, Value index, Value address,
                         Value value) {
    const Emitter *emitter = routine->emitter;
    Value before = emit_load(emitter, routine_integer_type(routine, field), address);
    Value change =
        emit_binary(emitter, LLVMSub, LLVMBuildZExtOrBitCast(emitter->builder, value, emitter->word, ""),
                    LLVMBuildZExtOrBitCast(emitter->builder, before, emitter->word, ""));
    Value offset =
        emit_with(emitter, LLVMAdd, emit_with(emitter, LLVMMul, index, field->size), field->offset);
    Value bit = emit_with(emitter, LLVMMul, emit_with(emitter, LLVMURem, offset, sizeof(Word)), 8);
    add_to_hash(routine, emit_binary(emitter, LLVMShl, change, bit),
                emit_with(emitter, LLVMUDiv, offset, sizeof(Word)));
}

Word running_hash_factor(const Unit *unit, uint32_t offset) {
    return unit->factors[offset / sizeof(Word)];
}
