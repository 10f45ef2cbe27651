/* The form of a computation on words: what it does, and to which values, whatever its constants. The
 * same rule applied in several directions gives computations of one form. */
#ifndef ABG_NATIVE_FORM_H
#define ABG_NATIVE_FORM_H

#include "runtime/native/emit.h"

typedef enum {
    STEP_OPAQUE, /* an input */
    STEP_CONSTANT,
    STEP_MASK,   /* operand 0 and a constant; it has the form of that operand */
    STEP_SHIFT,  /* operand 0 by a constant, either way */
    STEP_BINARY, /* the operands' order does not matter */
    STEP_CHOICE, /* operand 1 if operand 0 is not zero, else operand 2 */
} StepKind;

/* The last step of a computation. */
typedef struct {
    Value value;
    StepKind kind;
    LLVMOpcode opcode;
    Value operands[3]; /* NULL beyond those that it has; those of a BINARY are in order of form */
    int64_t number;    /* the constant, the mask, or the distance upwards */
    uint64_t form;     /* a hash, so it may be equal by chance */
    uint64_t bearing;  /* likewise of the ways that its shifts go */
} Step;

/* The steps that are known. Zero, with an arena that has `on_failure`, is none. */
typedef struct {
    Arena *arena;
    Step *places;
    size_t count, capacity;
} Forms;

/* Returns the last step of a word's computation. */
Step form_step(Forms *forms, Value word);

#endif
