#include "compiler/optimise/passes.h"
#include "compiler/optimise/registers.h"

typedef struct {
    uint32_t reads, writes;
    uint32_t last_write; /* 1 more than the place of the latest write seen, or 0 */
    bool is_alias;       /* its one write is a copy of `source`, at last_write */
    Operand source;
} Usage;

static Usage *count_usage(const Function *function, Arena *scratch) {
    Usage *usage = ARENA_ARRAY(scratch, Usage, register_count(function));
    usage[0].writes = usage[1].writes = 1; /* the arguments */
    for (const Instruction *next = function->code; next < function->code + function->length; next++) {
        if (written_register(function, next) != NO_REGISTER)
            usage[written_register(function, next)].writes++;
        for (int i = 0; i < OPERAND_COUNT; i++)
            if (read_register(function, next, i) != NO_REGISTER)
                usage[read_register(function, next, i)].reads++;
    }
    return usage;
}

/* A loop that opened after the copy may write the source further down, and come round again. */
static bool still_equals_source(const Usage *alias, const Usage *source, uint32_t last_loop) {
    return !source ||
           (source->last_write < alias->last_write && (source->writes == 1 || last_loop < alias->last_write));
}

void forward_copies(Function *function, Arena *scratch) {
    Usage *usage = count_usage(function, scratch);
    uint32_t last_loop = 0;
    for (uint32_t place = 1; place <= function->length; place++) {
        Instruction *next = &function->code[place - 1];
        for (int i = 0; i < OPERAND_COUNT; i++) {
            const uint32_t number = read_register(function, next, i);
            if (number == NO_REGISTER || !usage[number].is_alias)
                continue;
            const uint32_t source =
                register_number(function, opcode_info(next->opcode)->operands[i], usage[number].source);
            if (still_equals_source(&usage[number], source == NO_REGISTER ? NULL : &usage[source], last_loop))
                next->operands[i] = usage[number].source;
        }
        if (opens_loop(next))
            last_loop = place;
        if (written_register(function, next) != NO_REGISTER) {
            Usage *written = &usage[written_register(function, next)];
            written->last_write = place;
            written->is_alias = is_copy(next) && written->writes == 1;
            written->source = next->operands[0];
        }
    }
}

static bool can_write_in_place(const Function *function, const Usage *usage, const Instruction *first,
                               const Instruction *copy) {
    const uint32_t result = written_register(function, first);
    return is_copy(copy) && result != NO_REGISTER && result == read_register(function, copy, 0) &&
           usage[result].reads == 1 && usage[result].writes == 1 && !opens_block(first) &&
           first->opcode != OP_IMAGE;
}

void write_in_place(Function *function, Arena *scratch) {
    const Usage *usage = count_usage(function, scratch);
    uint32_t length = 1;
    for (uint32_t i = 1; i < function->length; i++) {
        Instruction *last = &function->code[length - 1];
        if (can_write_in_place(function, usage, last, &function->code[i]))
            last->result = function->code[i].result;
        else
            function->code[length++] = function->code[i];
    }
    function->length = length;
}
