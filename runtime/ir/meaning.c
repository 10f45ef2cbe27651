#include "runtime/ir/meaning.h"

static const Word *table_row(const Table *table, int64_t index, uint32_t words) {
    return (uint64_t)index < table->length ? table->entries + (size_t)index * words : NULL;
}

int64_t meaning_of_integer(Opcode opcode, const Datum *operands, uint32_t words) {
    const Datum a = operands[0];
    const Datum b = operands[1];
    switch (opcode) {
    case OP_LOOKUP: return (uint64_t)b.integer < a.table->length ? (int64_t)a.table->entries[b.integer] : 0;
    case OP_COUNT: return set_count(a.set, words);
    case OP_ANY: return set_any(a.set, words);
    case OP_SET_EQUAL: return set_equal(a.set, b.set, words);
    case OP_HAS: return set_has(a.set, b.integer, words);
    case OP_FIRST: return set_next(a.set, 0, words);
    case OP_NTH: return set_nth(a.set, b.integer, words);
    case OP_EXTRACT: return (int64_t)set_extract(a.set, b.set, words);
    default: return meaning_of_arithmetic(opcode, a.integer, b.integer, operands[2].integer);
    }
}

static void single(Word *result, int64_t point, uint32_t words) {
    set_clear(result, words);
    if ((uint64_t)point < (uint64_t)words * WORD_BITS)
        set_add(result, (Point)point);
}

static void row(Word *result, const Table *table, int64_t index, uint32_t words) {
    const Word *entry = table_row(table, index, words);
    if (entry)
        set_copy(result, entry, words);
    else
        set_clear(result, words);
}

static void image(Word *result, const Table *table, const Word *set, uint32_t words) {
    set_clear(result, words);
    SET_FOR_EACH (point, set, words) {
        const Word *entry = table_row(table, point, words);
        if (entry)
            set_union(result, result, entry, words);
    }
}

void meaning_of_set(Opcode opcode, Word *result, const Datum *operands, uint32_t words) {
    const Datum a = operands[0];
    const Datum b = operands[1];
    switch (opcode) {
    case OP_UNION: set_union(result, a.set, b.set, words); break;
    case OP_INTERSECT: set_intersect(result, a.set, b.set, words); break;
    case OP_DIFFERENCE: set_subtract(result, a.set, b.set, words); break;
    case OP_SHIFT: set_shift(result, a.set, b.integer, words); break;
    case OP_SET_SELECT: set_copy(result, a.integer ? b.set : operands[2].set, words); break;
    case OP_SINGLE: single(result, a.integer, words); break;
    case OP_PICK: single(result, set_nth(a.set, b.integer, words), words); break;
    case OP_ROW: row(result, a.table, b.integer, words); break;
    case OP_IMAGE: image(result, a.table, b.set, words); break;
    default: set_copy(result, a.set, words); break;
    }
}
