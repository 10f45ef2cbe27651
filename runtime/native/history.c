#include "runtime/native/history.h"

#include <llvm-c/Target.h>

#include "runtime/ir/machine.h"
#include "runtime/native/operation.h"
#include "runtime/native/running_hash.h"

enum { LARGEST_STATE = 4096 };

typedef struct {
    Value words[MOST_KEY_WORDS];
    uint32_t count;
    Value hash;
} Key;

#define LEDGER_MEMBER(emitter, ledger, type, member)                                                         \
    emit_load(emitter, (emitter)->type, emit_offset(emitter, ledger, offsetof(Ledger, member)))

static bool is_direct(const Routine *routine) {
    const Program *program = routine->unit->program;
    const Plan *plan = &routine->unit->plan;
    const bool is_small = program->state_size <= MOST_KEY_WORDS * sizeof(Word) ||
                          (plan_key_words(plan) <= MOST_KEY_WORDS && program->state_size <= LARGEST_STATE);
    return is_small && !plan->keeps_hash &&
           LLVMByteOrder(LLVMGetModuleDataLayout(routine->emitter->module)) == LLVMLittleEndian;
}

/* Returns the bytes that the field has in the state's word at `offset`, in their places; or NULL. */
static Value part_in_word(const Routine *routine, uint32_t index, uint32_t offset) {
    const Emitter *emitter = routine->emitter;
    const Field *field = &routine->unit->program->fields[index];
    const uint32_t field_end = field->offset + field->size * field->length;
    const uint32_t start = field->offset > offset ? field->offset : offset;
    const uint32_t end = field_end < offset + sizeof(Word) ? field_end : offset + (uint32_t)sizeof(Word);
    if (!field->is_compared || start >= end)
        return NULL;
    Value place = routine_place(routine, PLACE_FIRST_FIELD + (Point)index);
    Value bytes = emit_load(emitter, LLVMIntTypeInContext(emitter->context, (end - start) * 8),
                            emit_offset(emitter, place, start - field->offset));
    LLVMSetAlignment(bytes, 1);
    return emit_with(emitter, LLVMShl, LLVMBuildZExtOrBitCast(emitter->builder, bytes, emitter->word, ""),
                     (int64_t)(start - offset) * 8);
}

static Key make_key(const Routine *routine) {
    const Emitter *emitter = routine->emitter;
    const Program *program = routine->unit->program;
    Key key = {.hash = emit_number(emitter, 0)};
    for (uint32_t offset = 0; offset < program->state_size; offset += sizeof(Word)) {
        Value word = NULL;
        for (uint32_t index = 0; index < program->field_count; index++) {
            Value part = part_in_word(routine, index, offset);
            if (part)
                word = word ? emit_binary(emitter, LLVMOr, word, part) : part;
        }
        if (!word)
            continue;
        Value term = emit_with(emitter, LLVMMul, word, (int64_t)ledger_factor(key.count));
        key.hash = emit_binary(emitter, LLVMAdd, key.hash, term);
        key.words[key.count++] = word;
    }
    return key;
}

/* Returns the hash, from the share that is kept up and the fields that it leaves out. */
static Value complete_hash(const Routine *routine) {
    const Emitter *emitter = routine->emitter;
    const Unit *unit = routine->unit;
    Value hash = emit_load(emitter, emitter->word, routine_place(routine, PLACE_HASH));
    for (uint32_t index = 0; index < unit->program->field_count; index++) {
        const Field *field = &unit->program->fields[index];
        if (!field->is_compared || !field->length || plan_hashes(&unit->plan, field))
            continue;
        const uint32_t end = field->offset + field->size * field->length;
        for (uint32_t offset = field->offset - field->offset % sizeof(Word); offset < end;
             offset += sizeof(Word)) {
            Value term = emit_with(emitter, LLVMMul, part_in_word(routine, index, offset),
                                   (int64_t)running_hash_factor(unit, offset));
            hash = emit_binary(emitter, LLVMAdd, hash, term);
        }
    }
    return hash;
}

static Value bucket_of(const Emitter *emitter, Value ledger, Value hash) {
    Value index = emit_binary(emitter, LLVMLShr, hash, LEDGER_MEMBER(emitter, ledger, word, shift));
    return emit_element(emitter, LEDGER_MEMBER(emitter, ledger, pointer, buckets), index, sizeof(uint32_t));
}

static Value newest_in(const Emitter *emitter, Value bucket) {
    return emit_widen(emitter, emit_load(emitter, LLVMInt32TypeInContext(emitter->context), bucket));
}

static Value record_of(const Emitter *emitter, Value ledger, uint32_t key_words, Value number) {
    return emit_element(emitter, LEDGER_MEMBER(emitter, ledger, pointer, records), number,
                        (RECORD_KEY + (uint64_t)key_words) * sizeof(Word));
}

static Value word_of(const Emitter *emitter, Value record, uint32_t index) {
    return emit_offset(emitter, record, index * sizeof(Word));
}

/* A loop over the records of a hash's bucket, from the newest. */
typedef struct {
    Value cursor, record;
    Label next, exit;
} ChainLoop;

/* Each record costs a toll, as it does in runtime/game/history.c. */
static ChainLoop open_chain(Routine *routine, Value ledger, Value hash, uint32_t key_words) {
    const Emitter *emitter = routine->emitter;
    ChainLoop loop = {.next = emit_label(emitter)};
    loop.cursor = emit_variable_with(emitter, newest_in(emitter, bucket_of(emitter, ledger, hash)));
    emit_jump(emitter, loop.next, loop.next);
    Value number = emit_load(emitter, emitter->word, loop.cursor);
    loop.exit = emit_if(emitter, emit_is_set(emitter, number));
    operation_pay(routine, RECORD_KEY + key_words, loop.exit);
    loop.record = record_of(emitter, ledger, key_words, number);
    return loop;
}

static void close_chain(const Emitter *emitter, const ChainLoop *loop) {
    Value older = emit_load(emitter, emitter->word, word_of(emitter, loop->record, RECORD_OLDER));
    emit_store(emitter, loop->cursor, older);
    emit_jump(emitter, loop->next, loop->exit);
}

static void count_matches(Routine *routine, Value ledger, Value count) {
    const Emitter *emitter = routine->emitter;
    const Key key = make_key(routine);
    const ChainLoop loop = open_chain(routine, ledger, key.hash, key.count);
    Value difference = emit_number(emitter, 0);
    for (uint32_t index = 0; index < key.count; index++) {
        Value held = emit_load(emitter, emitter->word, word_of(emitter, loop.record, RECORD_KEY + index));
        difference =
            emit_binary(emitter, LLVMOr, difference, emit_binary(emitter, LLVMXor, held, key.words[index]));
    }
    Value is_same = emit_widen(emitter, emit_compare_with(emitter, LLVMIntEQ, difference, 0));
    emit_store(emitter, count,
               emit_binary(emitter, LLVMAdd, emit_load(emitter, emitter->word, count), is_same));
    close_chain(emitter, &loop);
}

/* Jumps to `suspect` if a record has the state's hash. */
static void look_for_hash(Routine *routine, Value ledger, Label suspect) {
    const Emitter *emitter = routine->emitter;
    Value hash = complete_hash(routine);
    const ChainLoop loop = open_chain(routine, ledger, hash, routine->unit->key_words);
    Value held = emit_load(emitter, emitter->word, word_of(emitter, loop.record, RECORD_HASH));
    emit_rarely_jump_if(emitter, emit_compare(emitter, LLVMIntEQ, held, hash), suspect);
    close_chain(emitter, &loop);
}

static void append(const Routine *routine, Value ledger, Value length) {
    const Emitter *emitter = routine->emitter;
    const Key key = make_key(routine);
    Value number = emit_with(emitter, LLVMAdd, length, 1);
    Value bucket = bucket_of(emitter, ledger, key.hash);
    Value record = record_of(emitter, ledger, key.count, number);
    emit_store(emitter, word_of(emitter, record, RECORD_OLDER), newest_in(emitter, bucket));
    emit_store(emitter, word_of(emitter, record, RECORD_HASH), key.hash);
    for (uint32_t index = 0; index < key.count; index++)
        emit_store(emitter, word_of(emitter, record, RECORD_KEY + index), key.words[index]);
    emit_store(emitter, emit_offset(emitter, ledger, offsetof(Ledger, length)), number);
    emit_store(emitter, bucket,
               LLVMBuildTrunc(emitter->builder, number, LLVMInt32TypeInContext(emitter->context), ""));
}

/* Calls the machine's function at `member`, if there is one. `result` is NULL if it returns nothing. */
static void ask_machine(Routine *routine, Value member, Value result) {
    const Emitter *emitter = routine->emitter;
    LLVMTypeRef parameters[] = {emitter->pointer, emitter->pointer};
    LLVMTypeRef returned = result ? emitter->word : LLVMVoidTypeInContext(emitter->context);
    LLVMTypeRef type = LLVMFunctionType(returned, parameters, 2, false);
    Value function = emit_load(emitter, LLVMPointerType(type, 0), member);
    Label end = emit_if(emitter, emit_is_set(emitter, function));
    routine_flush_state(routine);
    Value arguments[] = {routine->machine, routine->state};
    Value answer = LLVMBuildCall2(emitter->builder, type, function, arguments, 2, "");
    if (result)
        emit_store(emitter, result, answer);
    emit_end_if(emitter, end);
}

/* Returns the ledger, having jumped to `otherwise` if there is none. */
static Value open_ledger(const Routine *routine, Label otherwise) {
    const Emitter *emitter = routine->emitter;
    Value ledger = emit_load(emitter, emitter->pointer, MACHINE_MEMBER(routine, ledger));
    emit_rarely_jump_if(emitter, LLVMBuildIsNull(emitter->builder, ledger, ""), otherwise);
    return ledger;
}

Value history_seen(Routine *routine) {
    const Emitter *emitter = routine->emitter;
    Value count = emit_variable_with(emitter, emit_number(emitter, 0));
    Label end = emit_label(emitter);
    if (is_direct(routine)) {
        Label otherwise = emit_label(emitter);
        count_matches(routine, open_ledger(routine, otherwise), count);
        emit_jump(emitter, end, otherwise);
    } else if (routine->unit->plan.keeps_hash) {
        Label otherwise = emit_label(emitter);
        look_for_hash(routine, open_ledger(routine, otherwise), otherwise);
        emit_jump(emitter, end, otherwise);
    }
    ask_machine(routine, MACHINE_MEMBER(routine, seen), count);
    emit_end_if(emitter, end);
    return emit_load(emitter, emitter->word, count);
}

void history_remember(Routine *routine) {
    const Emitter *emitter = routine->emitter;
    Label end = emit_label(emitter);
    if (is_direct(routine)) {
        Label otherwise = emit_label(emitter);
        Value ledger = open_ledger(routine, otherwise);
        Value length = LEDGER_MEMBER(emitter, ledger, word, length);
        Value is_full =
            emit_compare(emitter, LLVMIntEQ, length, LEDGER_MEMBER(emitter, ledger, word, capacity));
        emit_rarely_jump_if(emitter, is_full, otherwise);
        append(routine, ledger, length);
        emit_jump(emitter, end, otherwise);
    }
    ask_machine(routine, MACHINE_MEMBER(routine, remember), NULL);
    emit_end_if(emitter, end);
}
