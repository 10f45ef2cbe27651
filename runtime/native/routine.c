#include "runtime/native/routine.h"

#include "runtime/ir/machine.h"
#include "runtime/native/word.h"

/* Anything larger goes to scratch memory, so that the stack stays small even in deep recursion. */
enum { MAX_STACKED_SIZE = 512 };

static bool is_narrow(const Routine *routine) {
    return routine->unit->sets == &narrow_sets;
}

static const Field *field_of(const Routine *routine, Point place) {
    return &routine->unit->program->fields[place - PLACE_FIRST_FIELD];
}

static uint64_t size_of(const Routine *routine, Point place) {
    if (place < PLACE_FIRST_FIELD)
        return sizeof(Word);
    return (uint64_t)field_of(routine, place)->size * field_of(routine, place)->length;
}

LLVMTypeRef routine_integer_type(const Routine *routine, const Field *field) {
    return LLVMIntTypeInContext(routine->emitter->context, field->size * 8);
}

/* Returns the type of a place that is one value, or NULL for an array or a wide set. */
static LLVMTypeRef type_of(const Routine *routine, Point place) {
    if (place < PLACE_FIRST_FIELD)
        return routine->emitter->word;
    const Field *field = field_of(routine, place);
    if (field->length != 1)
        return NULL;
    if (field->domain.type != DOMAIN_SET)
        return routine_integer_type(routine, field);
    return is_narrow(routine) ? narrow_type(routine->emitter) : NULL;
}

static Value home_of(const Routine *routine, Point place) {
    if (place == PLACE_RANDOM)
        return MACHINE_MEMBER(routine, random);
    if (place == PLACE_MOVE_COUNT)
        return MACHINE_MEMBER(routine, move_count);
    if (place == PLACE_HASH)
        return MACHINE_MEMBER(routine, hash);
    return emit_offset(routine->emitter, routine->state, field_of(routine, place)->offset);
}

Value routine_place(const Routine *routine, Point place) {
    return routine->caches[place] ? routine->caches[place] : home_of(routine, place);
}

static Value reserve_scratch(Routine *routine, uint64_t words) {
    Value address = emit_offset(routine->emitter, routine->scratch, routine->scratch_used);
    routine->scratch_used += words * sizeof(Word);
    if (routine->scratch_peak < routine->scratch_used)
        routine->scratch_peak = routine->scratch_used;
    return address;
}

static Value reserve(Routine *routine, uint64_t size) {
    const uint64_t words = (size + sizeof(Word) - 1) / sizeof(Word);
    if (size > MAX_STACKED_SIZE)
        return reserve_scratch(routine, words);
    return emit_variable(routine->emitter, LLVMArrayType(routine->emitter->word, (unsigned)words));
}

Value routine_new_set(Routine *routine) {
    if (is_narrow(routine))
        return emit_variable(routine->emitter, narrow_type(routine->emitter));
    return reserve_scratch(routine, routine->emitter->words);
}

/* A set's variable may be longer than its home. */
static bool is_set_variable(const Routine *routine, Point place) {
    return place >= PLACE_FIRST_FIELD && type_of(routine, place) &&
           field_of(routine, place)->domain.type == DOMAIN_SET;
}

Value routine_load_set(const Routine *routine, Point place, Value address) {
    const SetForm *sets = routine->unit->sets;
    const bool is_variable = routine->caches[place] && is_set_variable(routine, place);
    return (is_variable ? sets->read : sets->load)(routine->emitter, address);
}

void routine_store_set(const Routine *routine, Point place, Value address, Value set) {
    const SetForm *sets = routine->unit->sets;
    const bool is_variable = routine->caches[place] && is_set_variable(routine, place);
    (is_variable ? sets->write : sets->store)(routine->emitter, address, set);
}

static void copy_place(const Routine *routine, Point place, Value target, Value source) {
    LLVMTypeRef type = type_of(routine, place);
    if (type)
        emit_store(routine->emitter, target, emit_load(routine->emitter, type, source));
    else
        emit_copy(routine->emitter, target, source, size_of(routine, place));
}

static Value new_copy(Routine *routine, Point place) {
    LLVMTypeRef type = type_of(routine, place);
    return type ? emit_variable(routine->emitter, type) : reserve(routine, size_of(routine, place));
}

Value routine_save(Routine *routine, Point place) {
    Value copy = new_copy(routine, place);
    copy_place(routine, place, copy, routine_place(routine, place));
    return copy;
}

void routine_restore(Routine *routine, Point place, Value copy) {
    copy_place(routine, place, routine_place(routine, place), copy);
}

static void reload_place(const Routine *routine, Point place) {
    Value home = home_of(routine, place);
    if (is_set_variable(routine, place))
        emit_store(routine->emitter, routine->caches[place], narrow_sets.load(routine->emitter, home));
    else
        copy_place(routine, place, routine->caches[place], home);
}

static void flush_place(Routine *routine, Point place) {
    Value cache = routine->caches[place];
    if (!cache)
        return;
    if (is_set_variable(routine, place))
        narrow_sets.store(routine->emitter, home_of(routine, place),
                          narrow_sets.read(routine->emitter, cache));
    else
        copy_place(routine, place, home_of(routine, place), cache);
    /* Within a trial this writes a value that must not last. */
    set_add(routine->stale, place);
}

void routine_flush(Routine *routine, const Word *places) {
    SET_FOR_EACH (place, places, routine->unit->plan.place_words)
        flush_place(routine, place);
}

void routine_flush_state(Routine *routine) {
    for (uint32_t place = PLACE_FIRST_FIELD; place < routine->unit->plan.place_count; place++)
        flush_place(routine, (Point)place);
}

void routine_reload(Routine *routine, const Word *places) {
    SET_FOR_EACH (place, places, routine->unit->plan.place_words)
        if (routine->caches[place])
            reload_place(routine, place);
}

Routine routine_begin(Unit *unit, Value function, const Summary *summary, bool keeps_state) {
    const Plan *plan = &unit->plan;
    Routine routine = {.unit = unit,
                       .emitter = unit->emitter,
                       .machine = LLVMGetParam(function, 0),
                       .state = LLVMGetParam(function, 1),
                       .scratch = LLVMGetParam(function, 2),
                       .caches = ARENA_ARRAY(unit->arena, Value, plan->place_count),
                       .stale = arena_copy(unit->arena, summary->changes, plan->place_words, sizeof(Word))};
    emit_begin(unit->emitter, function);
    routine.spare = emit_variable(unit->emitter, unit->emitter->word);
    if (keeps_state && set_next(summary->writes, PLACE_FIRST_FIELD, plan->place_words) != NOWHERE) {
        Value copy = emit_offset(unit->emitter, reserve(&routine, unit->program->state_size), 0);
        emit_copy(unit->emitter, copy, routine.state, unit->program->state_size);
        routine.state = copy;
    }
    SET_FOR_EACH (place, summary->writes, plan->place_words)
        if (type_of(&routine, place) || size_of(&routine, place) <= MAX_CACHED_ARRAY_SIZE)
            routine.caches[place] = new_copy(&routine, place);
    routine_reload(&routine, summary->writes);
    return routine;
}

void routine_end(Routine *routine, Value result) {
    routine_flush(routine, routine->stale);
    LLVMBuildRet(routine->emitter->builder, result);
}

Value routine_constant_set(const Routine *routine, Operand constant) {
    const Unit *unit = routine->unit;
    const Word *set = program_set(unit->program, constant);
    Value *value = &unit->constant_sets[operand_index(constant)];
    if (!*value)
        *value = is_narrow(routine)
                     ? narrow_constant(unit->emitter, set)
                     : emit_constant_words(unit->emitter, set, unit->emitter->words, 0, unit->arena);
    return *value;
}

Value routine_empty_set(const Routine *routine) {
    Unit *unit = routine->unit;
    if (!unit->empty_set)
        unit->empty_set = is_narrow(routine) ? LLVMConstNull(narrow_type(unit->emitter))
                                             : emit_constant_words(unit->emitter, NULL, 0,
                                                                   unit->emitter->words, unit->arena);
    return unit->empty_set;
}

/* A row of zeros follows the last. */
static Value table_row(const Unit *unit, uint32_t table, Value index, uint64_t size) {
    const uint32_t length = unit->program->tables[table].length;
    return emit_element(unit->emitter, unit->tables[table],
                        emit_bounded(unit->emitter, index, length, length), size);
}

static bool fits_bytes(const Table *table) {
    for (uint32_t i = 0; i < table->length; i++)
        if (table->entries[i] > UINT8_MAX)
            return false;
    return true;
}

static Value constant_bytes(const Unit *unit, const Table *table) {
    uint8_t *bytes = ARENA_ARRAY(unit->arena, uint8_t, (size_t)table->length + 1);
    for (uint32_t i = 0; i < table->length; i++)
        bytes[i] = (uint8_t)table->entries[i];
    return emit_constant_bytes(unit->emitter, "constant", bytes, (size_t)table->length + 1);
}

/* Small numbers are kept as bytes, which spares the processor's cache. */
Value routine_table_number(const Routine *routine, uint32_t table, Value index) {
    const Unit *unit = routine->unit;
    const Emitter *emitter = unit->emitter;
    const Table *source = &unit->program->tables[table];
    const bool is_small = fits_bytes(source);
    if (!unit->tables[table])
        unit->tables[table] =
            is_small ? constant_bytes(unit, source)
                     : emit_constant_words(emitter, source->entries, source->length, 1, unit->arena);
    if (!is_small)
        return emit_load(emitter, emitter->word, table_row(unit, table, index, sizeof(Word)));
    return emit_widen(emitter, emit_load(emitter, LLVMInt8TypeInContext(emitter->context),
                                         table_row(unit, table, index, 1)));
}

Value routine_table_set(const Routine *routine, uint32_t table, Value index) {
    const Unit *unit = routine->unit;
    const Table *source = &unit->program->tables[table];
    const size_t words = unit->emitter->words;
    if (!unit->tables[table])
        unit->tables[table] =
            emit_constant_words(unit->emitter, source->entries, source->length * words, words, unit->arena);
    return unit->sets->load(unit->emitter, table_row(unit, table, index, words * sizeof(Word)));
}

/* Emits the step to the next word of `copy` while `bits` is empty. Returns the word's first point. */
static Value find_word(const Emitter *emitter, const MemberLoop *loop, Value copy, Value bits, Value cursor) {
    Label is_found =
        emit_if(emitter, emit_compare_with(emitter, LLVMIntEQ, emit_load(emitter, emitter->word, bits), 0));
    if (emitter->words == 1) {
        emit_jump(emitter, loop->exit, is_found);
        return emit_number(emitter, 0);
    }
    Value index = emit_with(emitter, LLVMAdd, emit_load(emitter, emitter->word, cursor), 1);
    emit_jump_if(emitter, emit_compare_with(emitter, LLVMIntEQ, index, emitter->words), loop->exit);
    emit_store(emitter, cursor, index);
    emit_store(emitter, bits,
               emit_load(emitter, emitter->word, emit_element(emitter, copy, index, sizeof(Word))));
    emit_jump(emitter, loop->next, is_found);
    return emit_with(emitter, LLVMMul, emit_load(emitter, emitter->word, cursor), WORD_BITS);
}

MemberLoop routine_each(Routine *routine, Value set) {
    const Emitter *emitter = routine->emitter;
    Value copy = routine_new_set(routine);
    routine->unit->sets->write(emitter, copy, set);
    Value bits = emit_variable_with(emitter, emit_load(emitter, emitter->word, copy));
    Value cursor = emit_variable_with(emitter, emit_number(emitter, 0));
    MemberLoop loop = {.next = emit_label(emitter), .exit = emit_label(emitter)};
    emit_jump(emitter, loop.next, loop.next);
    Value start = find_word(emitter, &loop, copy, bits, cursor);
    Value word = emit_load(emitter, emitter->word, bits);
    emit_store(emitter, bits, emit_binary(emitter, LLVMAnd, word, emit_with(emitter, LLVMSub, word, 1)));
    loop.point = emit_binary(emitter, LLVMAdd, start, word_first(emitter, word));
    return loop;
}

void routine_end_each(const Routine *routine, const MemberLoop *loop) {
    emit_jump(routine->emitter, loop->next, loop->exit);
}
