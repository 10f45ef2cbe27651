/* Code for operations on sets, in two forms. A narrow set is a value: a word, or a vector of words
 * whose length is a power of two, with zeros in the lanes to spare. A wide set is the address of its words,
 * and its operations are loops in functions of their own. */
#ifndef ABG_NATIVE_SETS_H
#define ABG_NATIVE_SETS_H

#include "runtime/native/emit.h"

enum { MAX_NARROW_WORDS = 16 };

/* Each does as the opcode of its name. A `result` is an address, and may be that of an operand. */
typedef struct {
    /* The first two are for a variable, and the next two for the bare words of a field or a table. */
    Value (*read)(const Emitter *emitter, Value address);
    void (*write)(const Emitter *emitter, Value result, Value set);
    Value (*load)(const Emitter *emitter, Value address);
    void (*store)(const Emitter *emitter, Value address, Value set);
    void (*combine)(const Emitter *emitter, Opcode opcode, Value result, Value left, Value right);
    /* The distance is less than the width, either way. */
    void (*shift)(const Emitter *emitter, Value result, Value set, int64_t distance);
    void (*single)(const Emitter *emitter, Value result, Value point);
    Value (*count)(const Emitter *emitter, Value set);
    Value (*any)(const Emitter *emitter, Value set);
    Value (*equal)(const Emitter *emitter, Value left, Value right);
    Value (*has)(const Emitter *emitter, Value set, Value point);
    Value (*first)(const Emitter *emitter, Value set);
    Value (*nth)(const Emitter *emitter, Value set, Value index);
} SetForm;

extern const SetForm narrow_sets, wide_sets;

/* Returns the type of a narrow set. */
LLVMTypeRef narrow_type(const Emitter *emitter);

/* Returns a narrow constant. */
Value narrow_constant(const Emitter *emitter, const Word *set);

#endif
