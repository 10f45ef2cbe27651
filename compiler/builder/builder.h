/* Writes IR, one function at a time. A pure instruction is folded if its operands are constant, and
 * reused if it has been written before, so an Int or a Set is a value that never changes. It may be
 * used until the block in which it was made ends; a constant may be used anywhere. */
#ifndef ABG_BUILDER_BUILDER_H
#define ABG_BUILDER_BUILDER_H

#include "compiler/builder/index.h"
#include "compiler/builder/passes.h"
#include "runtime/ir/program.h"

typedef struct {
    Operand operand;
} Int;

typedef struct {
    Operand operand;
} Set;

/* A register that may be written again, to carry a value out of a block. */
typedef struct {
    Operand operand;
    bool holds_set;
} Cell;

/* What an integer may be. Beyond LARGEST_NUMBER, nothing is known. */
typedef struct {
    int64_t low, high;
} Bounds;
#define LARGEST_NUMBER (INT64_C(1) << 62)
#define UNBOUNDED ((Bounds){INT64_MIN, INT64_MAX})

/* The points of `mask`, a constant, at which `length` points of `base` end, each `distance` after the last.
 */
typedef struct {
    Set base, mask;
    int64_t distance, length; /* the length is 0 for a set that is no run */
} Run;

/* What is known of a set register. */
typedef struct {
    const Word *possible; /* no other point can be a member; NULL if any can */
    bool is_single;       /* it is {point} */
    Int point;
    bool is_masked; /* it is unmasked & mask, a constant */
    Set unmasked, mask;
    Run run;
} SetFacts;

/* Whether a loop's body or a called function may leave the state changed. */
typedef enum { KEEPS_STATE, CHANGES_STATE } StateEffect;

typedef struct Draft Draft;

enum { SMALL_NUMBERS = 128 };

/* Start with the arena, which must have `on_failure`, and the program. The constants stay here until
 * builder_finish(), because folding makes many that the code never uses. */
typedef struct {
    Arena *arena;
    Program *program;
    Passes omitted;
    Draft *draft; /* the function being written */
    int64_t *integers;
    const Word **sets;
    uint32_t integer_count, set_count;
    Index integer_index, set_index, table_index;
    uint64_t small_integers[SMALL_NUMBERS]; /* as in `integer_index`, for the numbers from -1 */
    Word *folded;                           /* room for one set */
    uint64_t instruction_count, load_count;
    uint64_t era; /* while it stays the same, a value read from the state can be used again */
} Builder;

/* Returns whether an optimisation is switched on. */
static inline bool uses_pass(const Builder *builder, Pass pass) {
    return pass_runs(builder->omitted, pass);
}

/* Sets the present function aside and begins another. */
void builder_open(Builder *builder);

/* Returns the function, without a name, and goes back to the one set aside. */
Function builder_close(Builder *builder);

/* Copies the constants that the program's functions use into it. */
void builder_finish(Builder *builder);

/* Return a constant; the words are copied. */
Int constant(Builder *builder, int64_t number);
Set constant_set(Builder *builder, const Word *words);

/* Returns a zeroed set of the board's width, in the arena. */
Word *new_words(const Builder *builder);

/* Returns the index of a table with these integers or sets, which are copied. */
uint32_t constant_table(Builder *builder, bool holds_sets, const Word *entries, uint32_t length);

/* Returns one of the function's two arguments. */
Int argument(uint32_t number);

/* Returns an integer of which only the bounds are known, for code that is never run. */
Int unknown_int(Builder *builder, Bounds bounds);

/* Return what is known of a value. */
Bounds bounds_of(const Builder *builder, Int value);
SetFacts facts_of(const Builder *builder, Set set);

/* Returns the pure instruction that made an integer or a set. For any other value it is a copy. */
Instruction definition_of(const Builder *builder, OperandType type, Operand operand);

/* Returns whether a pure instruction made the set before one made the integer. The set may then still be
 * used where the integer may not. */
bool is_made_before(const Builder *builder, Set set, Int value);

/* Returns whether the integer is the constant `number`. */
bool is_always(const Builder *builder, Int value, int64_t number);

/* Returns a constant set's words, or NULL for any other set. */
const Word *known_words(const Builder *builder, Set set);

/* Record what is known of a result wherever it is used. They return it, as a constant if it is one. */
Int with_bounds(Builder *builder, Int value, Bounds bounds);
Set with_facts(Builder *builder, Set set, SetFacts facts);

/* Returns the result of a pure instruction. Unused operands are 0. */
Operand emit_pure(Builder *builder, Opcode opcode, Operand a, Operand b, Operand c);

/* Writes an instruction as it is, and returns its result if it has one. */
Operand emit(Builder *builder, Opcode opcode, Operand a, Operand b, Operand c);

/* Read and write an element of a field, of either type. */
Operand emit_load(Builder *builder, int32_t field, Int element);
void emit_store(Builder *builder, int32_t field, Int element, Operand value);

/* Returns the result of a call. */
Int emit_call(Builder *builder, uint32_t function, Int a, Int b, StateEffect effect);

/* Return from the function, always or if a condition holds. */
void emit_return(Builder *builder, Int value);
void return_if(Builder *builder, Int condition, Int result);

/* Make a cell, write it, and read what it holds now. */
Cell int_cell(Builder *builder, Int initial);
Cell set_cell(Builder *builder, Set initial);
void write_cell(Builder *builder, Cell cell, Operand value);
Int read_int(Builder *builder, Cell cell, Bounds bounds);
Set read_set(Builder *builder, Cell cell);

/* Open a block, which end_block() closes. The loops return their variable. */
void begin_if(Builder *builder, Int condition);
void begin_else(Builder *builder);
Int begin_for(Builder *builder, Int low, Int high, StateEffect effect);
Int begin_each(Builder *builder, Set set, StateEffect effect);
Int begin_places(Builder *builder, Set set, StateEffect effect); /* for members that need not be points */
void begin_trial(Builder *builder);
void end_block(Builder *builder);

/* Closes an `if` whose branches work out a value. If they are short and pure it makes both run, so that
 * what they made can be used afterwards, and returns true. */
bool end_or_flatten(Builder *builder);

/* Returns whether a loop has been opened since `depth` blocks were open. */
bool is_in_loop(const Builder *builder, uint32_t depth);

/* Returns the number of open blocks. */
uint32_t block_depth(const Builder *builder);

/* Closes blocks until `depth` are open. */
void end_blocks_to(Builder *builder, uint32_t depth);

/* Returns whether the code now being written stands in a branch that is never taken. */
bool is_unreachable(const Builder *builder);

#endif
