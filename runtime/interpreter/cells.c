#include "runtime/interpreter/cells.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 512, MAX_WORDS = 1 << 27 };

Word *word_array_extend(WordArray *array, size_t count) {
    if (count > MAX_WORDS - array->count)
        return NULL;
    if (!array->words || count > array->capacity - array->count) {
        const size_t capacity = 2 * array->count + count + FIRST_CAPACITY;
        Word *words = realloc(array->words, capacity * sizeof *words);
        if (!words)
            return NULL;
        array->words = words;
        array->capacity = capacity;
    }
    Word *first = array->words + array->count;
    array->count += count;
    return memset(first, 0, count * sizeof *first);
}

bool cells_begin(Cells *cells, const Program *program) {
    const uint32_t words = program->board.words;
    cells->program = program;
    cells->zero = program->state_size / sizeof(Word);
    cells->sink = cells->zero + words;
    cells->nowhere = cells->sink + words;
    cells->integers = calloc((size_t)program->integer_count + program->set_count + 1, sizeof(uint32_t));
    if (!cells->integers || !word_array_extend(&cells->array, cells->nowhere + 1))
        return false;
    cells->sets = cells->integers + program->integer_count;
    cells->array.words[cells->nowhere] = (Word)NOWHERE;
    return true;
}

void cells_free(Cells *cells) {
    free(cells->array.words);
    free(cells->integers);
}

uint32_t cells_add(Cells *cells, size_t count) {
    const Word *first = word_array_extend(&cells->array, count);
    return first ? (uint32_t)(first - cells->array.words) : 0;
}

static uint32_t cell_holding(Cells *cells, const Word *value, uint32_t words) {
    if (!set_any(value, words))
        return cells->zero;
    const uint32_t cell = cells_add(cells, words);
    if (cell)
        set_copy(&cells->array.words[cell], value, words);
    return cell;
}

uint32_t cells_constant(Cells *cells, OperandType type, Operand constant) {
    const Program *program = cells->program;
    const uint32_t index = operand_index(constant);
    uint32_t *cell = type == OPERAND_SET ? &cells->sets[index] : &cells->integers[index];
    if (!*cell)
        *cell = type == OPERAND_SET
                    ? cell_holding(cells, program_set(program, constant), program->board.words)
                    : cell_holding(cells, (const Word *)&program->integers[index], 1);
    return *cell;
}
