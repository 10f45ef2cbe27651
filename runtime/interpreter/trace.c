/* Makes the values of a trace, and works out which of their bits another state might change. */
#include "runtime/interpreter/trace.h"

#include "runtime/game/state.h"

static Word *new_bits(Trace *trace, uint32_t width) {
    return ARENA_ARRAY(&trace->arena, Word, width);
}

static const Word *one_word(Trace *trace, Word word) {
    return arena_copy(&trace->arena, &word, 1, sizeof word);
}

void trace_begin(Trace *trace) {
    const uint32_t words = trace->program->board.words;
    trace->no_bits = new_bits(trace, words);
    trace->all_bits = memset(new_bits(trace, words), 0xff, words * sizeof(Word));
    trace->zero = trace_fixed(trace, trace->no_bits, words);
}

Value *trace_fixed(Trace *trace, const Word *bits, uint32_t width) {
    const Value value = {.width = width, .bits = bits, .varying = {trace->no_bits, trace->no_bits}};
    return arena_copy(&trace->arena, &value, 1, sizeof value);
}

Value *trace_integer(Trace *trace, int64_t integer) {
    return trace_fixed(trace, one_word(trace, (Word)integer), 1);
}

static Value *record(Trace *trace, const Value *value) {
    if (!set_any(value->varying[VARYING_AT_ALL], value->width))
        return trace_fixed(trace, value->bits, value->width);
    Value *recorded = arena_copy(&trace->arena, value, 1, sizeof *value);
    for (int i = 0; i < OPERAND_COUNT; i++)
        if (value->operands[i] && value->operands[i]->steps > recorded->steps)
            recorded->steps = value->operands[i]->steps;
    recorded->steps += value->opcode == OP_SHIFT || value->opcode == OP_IMAGE;
    recorded->earlier = trace->latest;
    trace->latest = recorded;
    return recorded;
}

static Word bits_of_domain(const Domain *domain) {
    if (domain->low < 0)
        return ~(Word)0;
    return domain->high ? ~(Word)0 >> __builtin_clzll((Word)domain->high) : 0;
}

Value *trace_start(Trace *trace, const State *state, const Field *field, uint32_t element) {
    Value value = {.origin = ORIGIN_START, .width = 1, .field = field, .element = element};
    if (field->domain.type == DOMAIN_SET) {
        value.width = trace->program->board.words;
        value.bits = state_set(state, field, element);
        value.varying[VARYING_AT_ALL] = trace->program->board.points;
    } else {
        value.bits = one_word(trace, (Word)state_integer(state, field, element));
        value.varying[VARYING_AT_ALL] = one_word(trace, bits_of_domain(&field->domain));
    }
    value.varying[VARYING_ON_PATH] = value.varying[VARYING_AT_ALL];
    return record(trace, &value);
}

Word trace_dominant_bits(const Value *result, int operand, uint32_t word) {
    const Word bits = result->operands[operand]->bits[word];
    switch (result->opcode) {
    case OP_AND:
    case OP_INTERSECT: return ~bits;
    case OP_OR:
    case OP_UNION: return bits;
    case OP_DIFFERENCE: return operand ? bits : ~bits;
    default: return 0;
    }
}

static bool varies(const Value *value, Varying how) {
    return set_any(value->varying[how], value->width);
}

/* Returns whether `value` might come to equal `other`, or cease to. */
static bool equality_varies(const Value *value, const Value *other, Varying how) {
    for (uint32_t i = 0; i < value->width; i++) {
        const Word differing = value->bits[i] ^ other->bits[i];
        if (differing & ~value->varying[how][i] & ~other->varying[how][i])
            return false;
    }
    return varies(value, how) || varies(other, how);
}

static void vary_bit_by_bit(const Value *value, Varying how, Word *varying) {
    for (uint32_t i = 0; i < value->width; i++) {
        const Word left = value->operands[0]->varying[how][i];
        const Word right = value->operands[1]->varying[how][i];
        varying[i] = (left | right) & ~(trace_dominant_bits(value, 0, i) & ~left) &
                     ~(trace_dominant_bits(value, 1, i) & ~right);
    }
}

static void vary_by_selection(const Trace *trace, const Value *value, Varying how, Word *varying) {
    const Value *condition = value->operands[0];
    const Value *chosen = value->operands[trace_integer_of(condition) ? 1 : 2];
    const Value *other = value->operands[trace_integer_of(condition) ? 2 : 1];
    set_copy(varying, chosen->varying[how], value->width);
    if (how == VARYING_AT_ALL && equality_varies(condition, trace->zero, how))
        for (uint32_t i = 0; i < value->width; i++)
            varying[i] |= other->varying[how][i] | (chosen->bits[i] ^ other->bits[i]);
}

static const Word *varying_of(Trace *trace, const Value *value, Varying how) {
    const Value *a = value->operands[0];
    const Value *b = value->operands[1];
    const uint32_t words = trace->program->board.words;
    if (!varies(a, how) && !varies(b, how) && !varies(value->operands[2], how))
        return trace->no_bits;
    Word *varying = new_bits(trace, value->width);
    switch (value->opcode) {
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_UNION:
    case OP_INTERSECT:
    case OP_DIFFERENCE: vary_bit_by_bit(value, how, varying); break;
    case OP_SELECT:
    case OP_SET_SELECT: vary_by_selection(trace, value, how, varying); break;
    case OP_SHIFT: set_shift(varying, a->varying[how], trace_integer_of(b), words); break;
    case OP_IMAGE:
        meaning_of_set(OP_IMAGE, varying,
                       (Datum[OPERAND_COUNT]){{.table = value->table}, {.set = b->varying[how]}}, words);
        break;
    case OP_ANY:
    case OP_EQUAL:
    case OP_SET_EQUAL: *varying = equality_varies(a, b, how); break;
    case OP_HAS: *varying = varies(b, how) || set_has(a->varying[how], trace_integer_of(b), words); break;
    case OP_LESS:
    case OP_BELOW: *varying = 1; break;
    default: return trace->all_bits;
    }
    return varying;
}

Value *trace_pure(Trace *trace, Opcode opcode, Value *const *operands, const Table *table) {
    if (opcode == OP_COPY || opcode == OP_SET_COPY)
        return operands[0];
    const OpcodeInfo *info = opcode_info(opcode);
    const uint32_t words = trace->program->board.words;
    Value value = {.origin = ORIGIN_INSTRUCTION, .opcode = opcode, .table = table};
    Datum data[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++) {
        value.operands[i] = operands[i];
        data[i] = trace_datum_of(operands[i], info->operands[i]);
    }
    if (table)
        data[0].table = table;
    value.width = info->result == OPERAND_SET ? words : 1;
    Word *bits = new_bits(trace, value.width);
    if (info->result == OPERAND_SET)
        meaning_of_set(opcode, bits, data, words);
    else
        *bits = (Word)meaning_of_integer(opcode, data, words);
    value.bits = bits;
    for (Varying how = 0; how < VARYING_COUNT; how++)
        value.varying[how] = varying_of(trace, &value, how);
    return record(trace, &value);
}

static const Word *cut(Trace *trace, const Word *word, const Field *field) {
    const unsigned dropped = WORD_BITS - 8 * field->size;
    return one_word(trace, (Word)((int64_t)(*word << dropped) >> dropped));
}

Value *trace_cut(Trace *trace, Value *value, const Field *field) {
    if (field->size >= sizeof(Word))
        return value;
    return record(trace, &(Value){.origin = ORIGIN_CUT,
                                  .width = 1,
                                  .bits = cut(trace, value->bits, field),
                                  .varying = {cut(trace, value->varying[VARYING_AT_ALL], field),
                                              cut(trace, value->varying[VARYING_ON_PATH], field)},
                                  .operands = {value},
                                  .field = field});
}

/* A bit that the block cannot move from where it was is settled. If the block overwrites the place
 * rather than adding to it or taking from it, what was there is likely to be some unrelated value, and
 * only its fixed bits are worth depending on. */
static void settle(Trace *trace, Value *gate, Value *before, const Write *write) {
    const bool accumulates = !write->may_rise || !write->may_fall;
    Word *settled = new_bits(trace, gate->width);
    Word *varying = new_bits(trace, gate->width);
    for (uint32_t i = 0; i < gate->width; i++) {
        const Word was_varying = before->varying[VARYING_AT_ALL][i];
        settled[i] = (before->bits[i] & ~write->may_fall) | (~before->bits[i] & ~write->may_rise);
        if (!accumulates)
            settled[i] &= ~was_varying;
        varying[i] = ~settled[i] | was_varying;
    }
    gate->operands[1] = before;
    gate->settled = settled;
    gate->varying[VARYING_AT_ALL] = varying;
}

Value *trace_gate(Trace *trace, Value *value, Decision *decision, Value *before, const Write *write) {
    if (!decision)
        return value;
    Value gate = {.origin = ORIGIN_GATE,
                  .width = value->width,
                  .bits = value->bits,
                  .varying = {trace->all_bits, value->varying[VARYING_ON_PATH]},
                  .operands = {value},
                  .settled = trace->no_bits,
                  .decision = decision};
    if (before && ~(write->may_rise & write->may_fall))
        settle(trace, &gate, before, write);
    return record(trace, &gate);
}

Value *trace_history(Trace *trace, int64_t answer, Decision *decision) {
    return record(trace, &(Value){.origin = ORIGIN_HISTORY,
                                  .width = 1,
                                  .bits = one_word(trace, (Word)answer),
                                  .varying = {trace->all_bits, trace->all_bits},
                                  .decision = decision});
}

Decision *trace_decide(Trace *trace, Decision *list, Value *value, const Word *bits) {
    for (uint32_t i = 0; i < value->width; i++)
        if (bits[i] & value->varying[VARYING_AT_ALL][i])
            return arena_copy(&trace->arena, &(Decision){value, bits, list, false}, 1, sizeof(Decision));
    return list;
}

const Word *trace_truth_bits(Trace *trace, const Value *value) {
    const Word bits = value->bits[0];
    if (bits & ~value->varying[VARYING_AT_ALL][0])
        return trace->no_bits;
    return bits ? one_word(trace, bits & -bits) : trace->all_bits;
}

const Word *trace_bits_up_to(Trace *trace, Point member) {
    if (member == NOWHERE)
        return trace->all_bits;
    const uint32_t words = trace->program->board.words;
    Word *bits = new_bits(trace, words);
    set_shift(bits, trace->all_bits, member + 1 - (int64_t)words * WORD_BITS, words);
    return bits;
}
