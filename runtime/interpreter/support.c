/* Runs code on traced values, and slices the trace. */
#include "runtime/interpreter/support.h"

#include <setjmp.h>
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/interpreter/host.h"
#include "runtime/interpreter/slice.h"
#include "runtime/ir/toll.h"

enum { MEMORY_LIMIT = 1 << 30, MAX_NESTING = 4096 /* open blocks and calls, which use the C stack */ };

typedef struct Scope Scope;
typedef struct Call Call;

/* An `if`, a loop or a function's body, while it runs. */
struct Scope {
    const Outline *outline; /* NULL for a body */
    Decision *decision;     /* what has steered it so far */
    Decision *member;       /* if `has_member`, that alone brings about this round of an `each` */
    bool has_member;
    Scope *outer;
    Scope *loop; /* the innermost of its function, which may be itself; else the body */
};

struct Call {
    uint32_t index;
    const Function *function;
    Value **registers;
    Scope body;
    Value *result;
};

typedef struct {
    Trace trace;
    Outlines outlines;
    Machine *machine;
    const State *start;
    State *scratch;
    Support *support;

    Value **integers, **sets; /* the constants; NULL until used */
    Value **elements;         /* of all fields; NULL until used */
    uint32_t *first_elements; /* by field, and one more */

    Scope *scope;
    uint32_t nesting;
    Decision *every_decision; /* on these hang the generator's state and what has been remembered */
    Decision *failure;
    jmp_buf too_long;
    bool is_overworked; /* it was given up for its work, and not for memory */
} Tracer;

typedef enum { EXIT_END, EXIT_BREAK, EXIT_RETURN } Exit;

static Exit run_code(Tracer *tracer, Call *call, uint32_t begin, uint32_t end);

static Value *read_operand(Tracer *tracer, const Call *call, OperandType type, Operand operand) {
    const Program *program = tracer->trace.program;
    if (type != OPERAND_INT && type != OPERAND_SET && type != OPERAND_FIXED)
        return tracer->trace.zero;
    if (!operand_is_constant(operand))
        return call->registers[outline_register_place(call->function, type, operand)];
    const uint32_t index = operand_index(operand);
    Value **constant = type == OPERAND_SET ? &tracer->sets[index] : &tracer->integers[index];
    if (!*constant && type == OPERAND_SET)
        *constant = trace_fixed(&tracer->trace, program_set(program, operand), program->board.words);
    else if (!*constant)
        *constant = trace_integer(&tracer->trace, program->integers[index]);
    return *constant;
}

static Value **element_of(Tracer *tracer, uint32_t field, uint32_t element) {
    Value **place = &tracer->elements[tracer->first_elements[field] + element];
    if (!*place)
        *place = trace_start(&tracer->trace, tracer->start, &tracer->trace.program->fields[field], element);
    return place;
}

static Decision *decide_on_all(Tracer *tracer, Decision *list, Value *value) {
    return trace_decide(&tracer->trace, list, value, tracer->trace.all_bits);
}

static Value *gate(Tracer *tracer, Value *value, Decision *decision) {
    return trace_gate(&tracer->trace, value, decision, NULL, NULL);
}

static void gate_field(Tracer *tracer, uint32_t field, Decision *decision) {
    for (uint32_t i = 0; decision && i < tracer->trace.program->fields[field].length; i++) {
        Value **element = element_of(tracer, field, i);
        *element = gate(tracer, *element, decision);
    }
}

static Value *load(Tracer *tracer, uint32_t field, Value *index) {
    Trace *trace = &tracer->trace;
    const uint64_t element = (uint64_t)trace_integer_of(index);
    const Field *description = &trace->program->fields[field];
    const uint32_t width = description->domain.type == DOMAIN_SET ? trace->program->board.words : 1;
    Value *value = element < description->length ? *element_of(tracer, field, (uint32_t)element)
                                                 : trace_fixed(trace, trace->no_bits, width);
    return gate(tracer, value, decide_on_all(tracer, NULL, index));
}

static void store(Tracer *tracer, uint32_t field, Value *index, Value *value) {
    const uint64_t element = (uint64_t)trace_integer_of(index);
    const Field *description = &tracer->trace.program->fields[field];
    if (element < description->length)
        tracer->elements[tracer->first_elements[field] + element] =
            trace_cut(&tracer->trace, value, description);
    gate_field(tracer, field, decide_on_all(tracer, NULL, index));
}

/* Puts the present state in `scratch`, and returns `list` with all that the history compares of it. */
static Decision *show_state(Tracer *tracer, Decision *list) {
    const Program *program = tracer->trace.program;
    for (uint32_t i = 0; i < program->field_count; i++) {
        const Field *field = &program->fields[i];
        for (uint32_t element = 0; element < field->length; element++) {
            Value *value = *element_of(tracer, i, element);
            if (field->domain.type == DOMAIN_SET)
                set_copy(state_writable_set(tracer->scratch, field, element), value->bits, value->width);
            else
                state_put_integer(tracer->scratch, field, element, trace_integer_of(value));
            if (field->is_compared)
                list = decide_on_all(tracer, list, value);
        }
    }
    return list;
}

static void demand(Tracer *tracer, uint32_t note, Value *condition) {
    Trace *trace = &tracer->trace;
    Support *support = tracer->support;
    if (support->failed_note != NO_INDEX)
        return;
    if (trace_integer_of(condition)) {
        ARENA_APPEND(&trace->arena, support->met_notes, support->met_count, note);
        return;
    }
    support->failed_note = note;
    for (const Scope *scope = tracer->scope; scope; scope = scope->outer)
        if (scope->outline)
            condition = gate(tracer, condition, scope->decision);
    tracer->failure = decide_on_all(tracer, NULL, condition);
}

static Value *use_machine(Tracer *tracer, const Instruction *instruction, Value *const *operands) {
    Trace *trace = &tracer->trace;
    const Opcode opcode = instruction->opcode;
    Datum data[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++)
        data[i] = trace_datum_of(operands[i], opcode_info(opcode)->operands[i]);
    if (opcode_info(opcode)->operands[0] == OPERAND_NOTE)
        data[0].integer = instruction->operands[0];
    const bool has_history = tracer->machine->seen;
    if (has_history && (opcode == OP_SEEN || opcode == OP_REMEMBER))
        tracer->every_decision = show_state(tracer, tracer->every_decision);
    const uint32_t words = trace->program->board.words;
    Word *set = opcode == OP_INPUT ? ARENA_ARRAY(&trace->arena, Word, words) : NULL;
    const int64_t answer = host_perform(trace->program, tracer->machine, tracer->scratch, opcode, data, set);

    switch (opcode) {
    case OP_INPUT:
        return gate(tracer, trace_fixed(trace, set, words), decide_on_all(tracer, NULL, operands[0]));
    case OP_RANDOM:
    case OP_LISTED:
    case OP_DRAW:
        return gate(tracer, trace_integer(trace, answer),
                    decide_on_all(tracer, tracer->every_decision, operands[0]));
    case OP_SEEN:
        return has_history ? trace_history(trace, answer, tracer->every_decision) : trace_integer(trace, 0);
    default: return trace_integer(trace, answer);
    }
}

/* Notes that some bits steer a scope, and so each scope that a break or a return in it would leave. */
static void steer(Tracer *tracer, Call *call, Scope *scope, Value *value, const Word *bits) {
    scope->decision = trace_decide(&tracer->trace, scope->decision, value, bits);
    if (!scope->outline || (!scope->outline->may_break && !scope->outline->may_return))
        tracer->every_decision = trace_decide(&tracer->trace, tracer->every_decision, value, bits);
    else if (scope->outline->may_break)
        steer(tracer, call, scope->loop, value, bits);
    else
        steer(tracer, call, &call->body, value, bits);
}

static void steer_by_truth(Tracer *tracer, Call *call, Scope *scope, Value *condition) {
    steer(tracer, call, scope, condition, trace_truth_bits(&tracer->trace, condition));
}

static void give_up(void *context) {
    Tracer *tracer = context;
    longjmp(tracer->too_long, 1);
}

static void refuse_work(Tracer *tracer) {
    tracer->is_overworked = true;
    give_up(tracer);
}

static void pay(Tracer *tracer, uint32_t toll) {
    if (toll && !toll_pay(tracer->machine, toll))
        refuse_work(tracer);
}

static void enter(Tracer *tracer, Scope *scope) {
    if (++tracer->nesting > MAX_NESTING)
        refuse_work(tracer);
    scope->outer = tracer->scope;
    tracer->scope = scope;
}

static void leave(Tracer *tracer) {
    tracer->nesting--;
    tracer->scope = tracer->scope->outer;
}

static Value **registers_written(Tracer *tracer, const Call *call, const Outline *outline) {
    Value **values = ARENA_ARRAY(&tracer->trace.arena, Value *, outline->write_count);
    for (uint32_t i = 0; i < outline->write_count; i++)
        if (outline->writes[i].place < outline_field_place(call->function, 0))
            values[i] = call->registers[outline->writes[i].place];
    return values;
}

/* `before` is NULL, or what registers_written() gave as the block began. */
static void gate_writes(Tracer *tracer, Call *call, const Scope *scope, Value *const *before) {
    const uint32_t first_field = outline_field_place(call->function, 0);
    for (uint32_t i = 0; i < scope->outline->write_count; i++) {
        const Write *write = &scope->outline->writes[i];
        if (write->place >= first_field)
            gate_field(tracer, write->place - first_field, scope->decision);
        else if (call->registers[write->place])
            call->registers[write->place] = trace_gate(&tracer->trace, call->registers[write->place],
                                                       scope->decision, before ? before[i] : NULL, write);
    }
}

static Exit run_if(Tracer *tracer, Call *call, uint32_t at, Value *condition) {
    const Outline *outline = tracer->scope->outline;
    steer_by_truth(tracer, call, tracer->scope, condition);
    return trace_integer_of(condition) ? run_code(tracer, call, at + 1, outline->else_at)
                                       : run_code(tracer, call, outline->else_at + 1, outline->end_at);
}

static Exit run_round(Tracer *tracer, Call *call, uint32_t at, int64_t variable) {
    pay(tracer, toll_of_round(call->function, &call->function->code[at]));
    call->registers[call->function->code[at].result] = trace_integer(&tracer->trace, variable);
    return run_code(tracer, call, at + 1, tracer->scope->outline->end_at);
}

static Exit run_for(Tracer *tracer, Call *call, uint32_t at, Value *low, Value *high) {
    steer(tracer, call, tracer->scope, low, tracer->trace.all_bits);
    steer(tracer, call, tracer->scope, high, tracer->trace.all_bits);
    for (int64_t variable = trace_integer_of(low); variable <= trace_integer_of(high); variable++) {
        const Exit exit = run_round(tracer, call, at, variable);
        if (exit != EXIT_END || variable == INT64_MAX)
            return exit;
    }
    return EXIT_END;
}

/* Makes a round stand alone: it runs whatever the other members are, and depends on them only if it
 * reads what an earlier round may have written. */
static void isolate_round(Tracer *tracer, Call *call, Value *set, Point point) {
    Word *bit = ARENA_ARRAY(&tracer->trace.arena, Word, set->width);
    set_add(bit, point);
    tracer->scope->member = trace_decide(&tracer->trace, NULL, set, bit);
    tracer->scope->has_member = true;
    gate_writes(tracer, call, tracer->scope, NULL);
}

/* The members beyond the one at which the loop is left do not matter. */
static Exit run_each(Tracer *tracer, Call *call, uint32_t at, Value *set) {
    SET_FOR_EACH (point, set->bits, set->width) {
        steer(tracer, call, tracer->scope, set, trace_bits_up_to(&tracer->trace, point));
        if (tracer->scope->outline->may_return && !tracer->scope->outline->may_be_broken)
            isolate_round(tracer, call, set, point);
        const Exit exit = run_round(tracer, call, at, point);
        if (exit != EXIT_END)
            return exit;
    }
    steer(tracer, call, tracer->scope, set, tracer->trace.all_bits);
    return EXIT_END;
}

static Exit run_trial(Tracer *tracer, Call *call, uint32_t at) {
    const size_t count = tracer->first_elements[tracer->trace.program->field_count];
    Value **kept = tracer->elements;
    tracer->elements = arena_copy(&tracer->trace.arena, kept, count, sizeof(Value *));
    run_code(tracer, call, at + 1, tracer->scope->outline->end_at);
    tracer->elements = kept;
    return EXIT_END;
}

static Exit run_block(Tracer *tracer, Call *call, uint32_t at, Value *const *operands) {
    const Opcode opcode = call->function->code[at].opcode;
    const bool is_loop = opcode == OP_FOR || opcode == OP_EACH;
    Scope scope = {.outline = outline_of(&tracer->outlines, call->index, at)};
    scope.loop = is_loop ? &scope : tracer->scope->loop;
    Value **before = registers_written(tracer, call, scope.outline);
    enter(tracer, &scope);
    Exit exit = EXIT_END;
    switch (opcode) {
    case OP_IF: exit = run_if(tracer, call, at, operands[0]); break;
    case OP_FOR: exit = run_for(tracer, call, at, operands[0], operands[1]); break;
    case OP_EACH: exit = run_each(tracer, call, at, operands[0]); break;
    default: exit = run_trial(tracer, call, at); break;
    }
    leave(tracer);
    if (exit == EXIT_RETURN || (exit == EXIT_BREAK && !is_loop))
        return exit;
    gate_writes(tracer, call, &scope, before);
    return EXIT_END;
}

static Value *run_function(Tracer *tracer, uint32_t index, Value *a, Value *b) {
    const Program *program = tracer->trace.program;
    const Function *function = &program->functions[index];
    if (function->is_recursive && !host_open_recursion(tracer->machine))
        return trace_integer(&tracer->trace, 0);
    pay(tracer, toll_of_call(function));
    Call call = {.index = index, .function = function};
    call.registers = ARENA_ARRAY(&tracer->trace.arena, Value *, outline_field_place(function, 0));
    call.body.loop = &call.body;
    call.registers[0] = a;
    call.registers[1] = b;
    enter(tracer, &call.body);
    run_code(tracer, &call, 0, function->length);
    leave(tracer);
    tracer->machine->recursion -= function->is_recursive;
    for (uint32_t field = 0; field < program->field_count; field++)
        if (tracer->outlines.changed_fields[index][field])
            gate_field(tracer, field, call.body.decision);
    return call.result;
}

/* What a search finds rests on the way to that `return` alone: an earlier one would give the same. */
static Value *returned(Tracer *tracer, const Call *call, Value *result) {
    if (tracer->scope == &call->body || !tracer->outlines.is_search[call->index])
        return gate(tracer, result, call->body.decision);
    for (const Scope *scope = tracer->scope; scope != &call->body; scope = scope->outer)
        result = gate(tracer, result, scope->has_member ? scope->member : scope->decision);
    return result;
}

static const Table *table_of(const Program *program, const Instruction *instruction) {
    const OperandType type = opcode_info(instruction->opcode)->operands[0];
    return type == OPERAND_INT_TABLE || type == OPERAND_SET_TABLE ? &program->tables[instruction->operands[0]]
                                                                  : NULL;
}

/* Runs an instruction after which the next always follows. */
static void run_plain(Tracer *tracer, Call *call, const Instruction *instruction, Value *const *operands) {
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    const uint32_t index = instruction->operands[0];
    Value *result = NULL;
    if (info->effect == EFFECT_PURE)
        result = trace_pure(&tracer->trace, instruction->opcode, operands,
                            table_of(tracer->trace.program, instruction));
    else if (info->effect == EFFECT_READS)
        result = load(tracer, index, operands[1]);
    else if (info->effect == EFFECT_WRITES)
        store(tracer, index, operands[1], operands[2]);
    else if (instruction->opcode == OP_CALL)
        result = run_function(tracer, index, operands[1], operands[2]);
    else if (instruction->opcode == OP_DEMAND)
        demand(tracer, index, operands[1]);
    else
        result = use_machine(tracer, instruction, operands);
    if (info->result != OPERAND_NONE)
        call->registers[outline_register_place(call->function, info->result, instruction->result)] = result;
}

static Exit run_code(Tracer *tracer, Call *call, uint32_t begin, uint32_t end) {
    Exit exit = EXIT_END;
    for (uint32_t at = begin; at < end && exit == EXIT_END; at++) {
        const Instruction *instruction = &call->function->code[at];
        const OpcodeInfo *info = opcode_info(instruction->opcode);
        Value *operands[OPERAND_COUNT];
        for (int i = 0; i < OPERAND_COUNT; i++)
            operands[i] = read_operand(tracer, call, info->operands[i], instruction->operands[i]);
        if (info->effect == EFFECT_BLOCK) {
            exit = run_block(tracer, call, at, operands);
            at = outline_of(&tracer->outlines, call->index, at)->end_at;
        } else if (instruction->opcode == OP_BREAK_IF) {
            steer_by_truth(tracer, call, tracer->scope->loop, operands[0]);
            exit = trace_integer_of(operands[0]) ? EXIT_BREAK : EXIT_END;
        } else if (instruction->opcode == OP_RETURN) {
            call->result = returned(tracer, call, operands[0]);
            exit = EXIT_RETURN;
        } else {
            run_plain(tracer, call, instruction, operands);
        }
    }
    return exit;
}

static void prepare(Tracer *tracer) {
    const Program *program = tracer->trace.program;
    Arena *arena = &tracer->trace.arena;
    trace_begin(&tracer->trace);
    tracer->outlines = outlines_make(program, arena);
    tracer->scratch = arena_allocate(arena, 1, program->state_size);
    tracer->support->mask = arena_allocate(arena, 1, program->state_size);
    tracer->integers = ARENA_ARRAY(arena, Value *, program->integer_count);
    tracer->sets = ARENA_ARRAY(arena, Value *, program->set_count);
    tracer->first_elements = ARENA_ARRAY(arena, uint32_t, program->field_count + 1);
    for (uint32_t i = 0; i < program->field_count; i++)
        tracer->first_elements[i + 1] = tracer->first_elements[i] + program->fields[i].length;
    tracer->elements = ARENA_ARRAY(arena, Value *, tracer->first_elements[program->field_count]);
}

/* Moves what the support points to out of the trace, which is far larger. */
static bool keep(Support *support, const Program *program) {
    support->mask = arena_copy(&support->arena, support->mask, 1, program->state_size);
    support->met_notes =
        arena_copy(&support->arena, support->met_notes, support->met_count, sizeof(uint32_t));
    return support->mask && support->met_notes;
}

static bool trace_and_slice(Tracer *tracer, SupportSubject subject, Entry entry, int64_t a, int64_t b) {
    if (setjmp(tracer->too_long))
        return false;
    Trace *trace = &tracer->trace;
    prepare(tracer);
    Value *result = run_function(tracer, trace->program->entries[entry], trace_integer(trace, a),
                                 trace_integer(trace, b));
    tracer->support->result = trace_integer_of(result);
    slice_trace(trace, subject == SUPPORT_OF_RESULT ? decide_on_all(tracer, NULL, result) : tracer->failure,
                tracer->support);
    return keep(tracer->support, trace->program);
}

bool support_find(Support *support, SupportSubject subject, const Program *program, Entry entry,
                  Machine *machine, const State *state, int64_t a, int64_t b, Error *error) {
    *support = (Support){.failed_note = NO_INDEX};
    Tracer tracer = {.trace.program = program, .machine = machine, .start = state, .support = support};
    tracer.trace.arena = (Arena){.limit = MEMORY_LIMIT, .on_failure = give_up, .context = &tracer};
    const int64_t recursion = machine->recursion;
    machine->laps = 0;
    const bool is_found = trace_and_slice(&tracer, subject, entry, a, b);
    machine->recursion = recursion;
    arena_free(&tracer.trace.arena);
    if (is_found)
        return true;
    support_free(support);
    if (tracer.is_overworked)
        return error_set(error, ERROR_BUDGET, "the rules do too much work here for it to be traced");
    return error_set(error, ERROR_BUDGET,
                     "memory ran out while the rules were traced (a trace takes at most %zu MB)",
                     (size_t)MEMORY_LIMIT >> 20);
}

void support_add(Support *support, const Support *other, const Program *program) {
    for (uint32_t i = 0; i < program->state_size; i++)
        ((unsigned char *)support->mask)[i] |= ((const unsigned char *)other->mask)[i];
    support->sees_history |= other->sees_history;
}

void support_free(Support *support) {
    arena_free(&support->arena);
    *support = (Support){.failed_note = NO_INDEX};
}
