/* Programs built by hand or at random, for the tests of everything that reads IR. */
#ifndef ABG_TESTS_SAMPLE_PROGRAM_H
#define ABG_TESTS_SAMPLE_PROGRAM_H

#include "runtime/base/random.h"
#include "runtime/ir/program.h"

/* The sample's fields. Each array, of sets or of integers of so many bits, has SAMPLE_LENGTH elements. */
enum {
    SAMPLE_WHITE,
    SAMPLE_BLACK,
    SAMPLE_SETS,
    SAMPLE_INT64,
    SAMPLE_INT32,
    SAMPLE_INT16,
    SAMPLE_INT8,
    SAMPLE_MOOD, /* calm or wild */
    SAMPLE_MOVER,
    SAMPLE_FIELD_COUNT
};

/* Its tables: 10, -20, 30; and, for each point p but the last, {p + 1, 0}. */
enum { SAMPLE_INT_TABLE, SAMPLE_SET_TABLE };

enum { SAMPLE_LENGTH = 3, SAMPLE_REGISTERS = 16 };

/* Returns a valid program on a board of 8 columns and `8 * words` rows, with one kind, one rule and
 * one note. Every entry is function 0, which returns 0. Release it with program_free(). */
Program *sample_program(uint32_t words);

/* Each adds a constant and returns its operand. The list of points ends with NOWHERE. */
Operand sample_integer(Program *program, int64_t value);
Operand sample_set(Program *program, const Point *points);
#define SAMPLE_SET(program, ...) sample_set(program, (const Point[]){__VA_ARGS__, NOWHERE})

/* Adds an empty function with SAMPLE_REGISTERS registers of each type, and returns its index. */
uint32_t sample_function(Program *program);

/* Appends an instruction to the last function: SAMPLE_ADD(program, OP_ADD, result, {a, b}). */
void sample_add(Program *program, Instruction instruction);
#define SAMPLE_ADD(program, ...) sample_add(program, (Instruction){.opcode = __VA_ARGS__})

/* Returns the sample with random code for each hot entry. It is valid, ends soon, and draws on every
 * instruction that is not cold. */
Program *sample_random_program(uint32_t words, uint64_t seed);

/* Returns a state with a random value from its domain in each element. Release it with free(). */
State *sample_random_state(const Program *program, Random *random);

#endif
