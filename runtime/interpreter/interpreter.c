#include "runtime/interpreter/interpreter.h"

#include <stdlib.h>

#include "runtime/interpreter/decode.h"
#include "runtime/interpreter/host.h"

enum { MEMORY_LIMIT = 1 << 30 };

typedef struct Frame Frame;

/* A function is decoded when it is first called. Its frames are kept for later calls, with their
 * constants in place, so that a call allocates only when it goes deeper than any before it. */
typedef struct {
    Routine routine;
    bool is_recursive;
    Frame *spare_frames;
} Callee;

struct Frame {
    Callee *callee;
    Frame *link;      /* the caller's frame, or the next spare one */
    const Step *call; /* the caller's step */
    Word cells[];
};

struct Interpreter {
    const Program *program;
    Arena arena;
    Callee callees[];
};

Interpreter *interpreter_new(const Program *program) {
    Interpreter *interpreter = calloc(1, sizeof *interpreter + program->function_count * sizeof(Callee));
    if (interpreter) {
        interpreter->program = program;
        interpreter->arena.limit = MEMORY_LIMIT;
    }
    return interpreter;
}

void interpreter_free(Interpreter *interpreter) {
    if (interpreter)
        arena_free(&interpreter->arena);
    free(interpreter);
}

static bool add_spare_frame(Interpreter *interpreter, uint32_t index) {
    const Function *function = &interpreter->program->functions[index];
    Callee *callee = &interpreter->callees[index];
    Routine *routine = &callee->routine;
    if (!routine->steps && !routine_decode(routine, interpreter->program, function, &interpreter->arena))
        return false;
    Frame *frame = arena_allocate(&interpreter->arena, 1, sizeof *frame + routine->cell_count * sizeof(Word));
    if (!frame)
        return false;
    memcpy(frame->cells + routine->first_constant, routine->constants,
           (routine->cell_count - routine->first_constant) * sizeof(Word));
    frame->callee = callee;
    callee->is_recursive = function->is_recursive;
    callee->spare_frames = frame;
    return true;
}

/* Returns NULL, with a fault recorded, if the call gives 0 without running. */
static inline Frame *open_frame(Interpreter *interpreter, uint32_t function, Machine *machine, Word a,
                                Word b) {
    Callee *callee = &interpreter->callees[function];
    if (!callee->spare_frames && !add_spare_frame(interpreter, function)) {
        host_fault(machine, FAULT_MEMORY, 0);
        return NULL;
    }
    if (callee->is_recursive && !host_open_recursion(machine))
        return NULL;
    Frame *frame = callee->spare_frames;
    callee->spare_frames = frame->link;
    frame->link = NULL;
    frame->cells[0] = a;
    frame->cells[1] = b;
    return frame;
}

/* Returns the caller's frame. */
static inline Frame *close_frame(Frame *frame, Machine *machine) {
    Frame *caller = frame->link;
    machine->recursion -= frame->callee->is_recursive;
    frame->link = frame->callee->spare_frames;
    frame->callee->spare_frames = frame;
    return caller;
}

static inline Word lookup(const Table *table, Word index) {
    return index < table->length ? table->entries[index] : 0;
}

static inline Word lowest_member(Word set) {
    return (Word)__builtin_ctzll(set);
}

static inline Word narrow_image(const Table *table, Word set) {
    Word image = 0;
    for (; set; set &= set - 1)
        image |= lookup(table, lowest_member(set));
    return image;
}

static inline void emit_narrow_group(Machine *machine, Word set, Word base, Word stride) {
    for (; set; set &= set - 1)
        host_emit(machine, (Move)(base + stride * lowest_member(set)));
}

static void perform_on_host(const Program *program, Machine *machine, const State *state, const Step *step,
                            Word *cells) {
    const OpcodeInfo *info = opcode_info((Opcode)step->extra);
    const uint32_t places[OPERAND_COUNT] = {step->a, step->b, step->c};
    Datum operands[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++) {
        if (info->operands[i] == OPERAND_SET)
            operands[i].set = &cells[places[i]];
        else
            operands[i].integer = info->operands[i] == OPERAND_INT ? (int64_t)cells[places[i]] : places[i];
    }
    const int64_t result =
        host_perform(program, machine, state, (Opcode)step->extra, operands, &cells[step->result]);
    if (info->result == OPERAND_INT)
        cells[step->result] = (Word)result;
}

/* Each action ends with a jump of its own to the next, which a processor predicts far better than
 * the single jump of a switch. */
#define GO(distance)                                                                                         \
    do {                                                                                                     \
        step += (distance);                                                                                  \
        goto *labels[step->action];                                                                          \
    } while (0)
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a label and a statement */
#define DO(name, statement)                                                                                  \
    name:                                                                                                    \
    statement;                                                                                               \
    GO(1)
/* NOLINTEND(bugprone-macro-parentheses) */
#define GO_BACK() GO(-(ptrdiff_t)step->extra)

#define RESULT cells[step->result]
#define A cells[step->a]
#define B cells[step->b]
#define C cells[step->c]
#define TABLE (&program->tables[step->a])
#define PLACE(Type) ((Type *)((char *)state + step->a))
#define IN_FIELD (B < step->extra)

#define ARITHMETIC(name)                                                                                     \
    DO(name, RESULT = (Word)meaning_of_arithmetic(OP_##name, (int64_t)A, (int64_t)B, (int64_t)C))
#define WIDE(name, ...)                                                                                      \
    DO(WIDE_##name, meaning_of_set(OP_##name, &RESULT, (Datum[OPERAND_COUNT]){__VA_ARGS__}, words))
#define ACCESS(bits)                                                                                         \
    DO(LOAD_##bits, RESULT = IN_FIELD ? (Word)(int64_t)PLACE(int##bits##_t)[B] : 0);                         \
    DO(STORE_##bits, if (IN_FIELD) PLACE(int##bits##_t)[B] = (int##bits##_t)C)

int64_t interpreter_run(Interpreter *interpreter, Entry entry, Machine *machine, State *state, int64_t a,
                        int64_t b) {
    static const void *const labels[] = {
#define ACTION(name) &&name, /* NOLINT(bugprone-macro-parentheses): a label */
#include "runtime/interpreter/actions.def"
#undef ACTION
    };
    const Program *program = interpreter->program;
    const uint32_t words = program->board.words;
    Frame *frame = open_frame(interpreter, program->entries[entry], machine, (Word)a, (Word)b);
    if (!frame)
        return 0;
    Word *cells = frame->cells;
    const Step *step = frame->callee->routine.steps;
    GO(0);

    ARITHMETIC(COPY);
    ARITHMETIC(ADD);
    ARITHMETIC(SUBTRACT);
    ARITHMETIC(MULTIPLY);
    ARITHMETIC(DIVIDE);
    ARITHMETIC(REMAINDER);
    ARITHMETIC(MINIMUM);
    ARITHMETIC(MAXIMUM);
    ARITHMETIC(AND);
    ARITHMETIC(OR);
    ARITHMETIC(XOR);
    ARITHMETIC(SHIFT_RIGHT);
    ARITHMETIC(EQUAL);
    ARITHMETIC(LESS);
    ARITHMETIC(BELOW);
    ARITHMETIC(SELECT);
    DO(LOOKUP, RESULT = lookup(TABLE, B));

    DO(DIFFERENCE, RESULT = A & ~B);
    DO(SHIFT_UP, RESULT = A << step->extra);
    DO(SHIFT_DOWN, RESULT = A >> step->extra);
    DO(SINGLE, RESULT = A < WORD_BITS ? (Word)1 << A : 0);
    DO(IMAGE, RESULT = narrow_image(TABLE, B));
    DO(COUNT, RESULT = (Word)__builtin_popcountll(A));
    DO(ANY, RESULT = A != 0);
    DO(HAS, RESULT = B < WORD_BITS ? A >> B & 1 : 0);
    DO(FIRST, RESULT = A ? lowest_member(A) : (Word)NOWHERE);
    DO(EMIT_GROUP, emit_narrow_group(machine, A, B, C));

    DO(WIDE_COPY, set_copy(&RESULT, &A, words));
    DO(WIDE_UNION, set_union(&RESULT, &A, &B, words));
    DO(WIDE_INTERSECT, set_intersect(&RESULT, &A, &B, words));
    DO(WIDE_DIFFERENCE, set_subtract(&RESULT, &A, &B, words));
    DO(WIDE_SHIFT, set_shift(&RESULT, &A, (int64_t)B, words));
    DO(WIDE_SELECT, set_copy(&RESULT, A ? &B : &C, words));
    WIDE(SINGLE, {.integer = (int64_t)A});
    WIDE(ROW, {.table = TABLE}, {.integer = (int64_t)B});
    WIDE(IMAGE, {.table = TABLE}, {.set = &B});
    DO(WIDE_COUNT, RESULT = set_count(&A, words));
    DO(WIDE_ANY, RESULT = set_any(&A, words));
    DO(WIDE_EQUAL, RESULT = set_equal(&A, &B, words));
    DO(WIDE_HAS, RESULT = set_has(&A, (int64_t)B, words));
    DO(WIDE_FIRST, RESULT = (Word)set_next(&A, 0, words));
    DO(WIDE_NTH, RESULT = (Word)set_nth(&A, (int64_t)B, words));
    DO(WIDE_EXTRACT, RESULT = set_extract(&A, &B, words));
    WIDE(PICK, {.set = &A}, {.integer = (int64_t)B});

    ACCESS(8);
    ACCESS(16);
    ACCESS(32);
    ACCESS(64);
    DO(WIDE_LOAD, IN_FIELD ? set_copy(&RESULT, PLACE(Word) + B * words, words) : set_clear(&RESULT, words));
    DO(WIDE_STORE, if (IN_FIELD) set_copy(PLACE(Word) + B * words, &C, words));
    DO(LOAD_WORD, RESULT = *PLACE(Word));
    DO(STORE_WORD, *PLACE(Word) = C);
    DO(SAVE, memcpy(&C, state, program->state_size));
    DO(RESTORE, memcpy(state, &C, program->state_size));

    DO(EMIT, host_emit(machine, (Move)A));
    DO(HOST, perform_on_host(program, machine, state, step, cells));

JUMP:
    GO(step->extra);
JUMP_IF:
    if (A)
        GO(step->extra);
    GO(1);
JUMP_UNLESS:
    if (!A)
        GO(step->extra);
    GO(1);

FOR:
    if ((int64_t)A > (int64_t)B)
        GO(step->extra);
    C = B;
    RESULT = A;
    GO(1);
FOR_NEXT:
    if (RESULT == C)
        GO(1);
    RESULT++;
    GO_BACK();

EACH:
    if (!A)
        GO(step->extra);
    C = A;
    RESULT = lowest_member(C);
    GO(1);
EACH_NEXT:
    C &= C - 1;
    if (!C)
        GO(1);
    RESULT = lowest_member(C);
    GO_BACK();

WIDE_EACH : {
    const Point first = set_next(&A, 0, words);
    if (first == NOWHERE)
        GO(step->extra);
    set_copy(&C, &A, words);
    RESULT = (Word)first;
    GO(1);
}
WIDE_EACH_NEXT : {
    const Point next = set_next(&C, (Point)RESULT + 1, words);
    if (next == NOWHERE)
        GO(1);
    RESULT = (Word)next;
    GO_BACK();
}

CALL : {
    Frame *inner = open_frame(interpreter, step->a, machine, B, C);
    if (!inner) {
        RESULT = 0;
        GO(1);
    }
    inner->link = frame;
    inner->call = step;
    frame = inner;
    cells = frame->cells;
    step = frame->callee->routine.steps;
    GO(0);
}
RETURN : {
    const Word value = A;
    step = frame->call;
    frame = close_frame(frame, machine);
    if (!frame)
        return (int64_t)value;
    cells = frame->cells;
    RESULT = value;
    GO(1);
}
}
