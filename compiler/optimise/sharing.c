#include "compiler/optimise/passes.h"
#include "compiler/optimise/registers.h"

/* The stretch of code in which a register is in use. */
typedef struct {
    bool is_used;
    uint32_t first, last;
    Operand assigned;
    uint32_t next_ending; /* another register whose life ends at the same place */
} Life;

/* The new registers of one type. */
typedef struct {
    Operand *spare;
    uint32_t spare_count, count;
} Pool;

static uint32_t *find_block_ends(const Function *function, Arena *scratch) {
    uint32_t *ends = ARENA_ARRAY(scratch, uint32_t, function->length);
    uint32_t open[MAX_BLOCK_DEPTH] = {0};
    uint32_t depth = 0;
    for (uint32_t i = 0; i < function->length; i++) {
        if (opens_block(&function->code[i]))
            open[depth++] = i;
        else if (function->code[i].opcode == OP_END && depth)
            ends[open[--depth]] = i;
    }
    return ends;
}

/* A register from outside a loop is needed in every round, and so until that loop's end. */
static void use(Life *life, uint32_t place, const uint32_t *loops, uint32_t loop_count,
                const uint32_t *ends) {
    if (!life->is_used)
        *life = (Life){.is_used = true, .first = place};
    uint32_t loop = 0;
    while (loop < loop_count && loops[loop] < life->first)
        loop++;
    const uint32_t last = loop < loop_count ? ends[loops[loop]] : place;
    life->last = last > life->last ? last : life->last;
}

static Life *find_lives(const Function *function, Arena *scratch) {
    const uint32_t *ends = find_block_ends(function, scratch);
    Life *lives = ARENA_ARRAY(scratch, Life, register_count(function));
    uint32_t loops[MAX_BLOCK_DEPTH] = {0};
    uint32_t loop_count = 0;
    for (uint32_t place = 0; place < function->length; place++) {
        const Instruction *next = &function->code[place];
        for (int i = 0; i < OPERAND_COUNT; i++)
            if (read_register(function, next, i) != NO_REGISTER)
                use(&lives[read_register(function, next, i)], place, loops, loop_count, ends);
        if (opens_loop(next))
            loops[loop_count++] = place;
        if (written_register(function, next) != NO_REGISTER)
            use(&lives[written_register(function, next)], place, loops, loop_count, ends);
        if (loop_count && ends[loops[loop_count - 1]] == place)
            loop_count--;
    }
    return lives;
}

/* Returns, for each place, the first of the registers whose lives end there. */
static uint32_t *chain_endings(const Function *function, Life *lives, Arena *scratch) {
    uint32_t *endings = ARENA_ARRAY(scratch, uint32_t, function->length);
    for (uint32_t place = 0; place < function->length; place++)
        endings[place] = NO_REGISTER;
    for (uint32_t number = ARGUMENT_COUNT; number < register_count(function); number++) {
        if (lives[number].is_used) {
            lives[number].next_ending = endings[lives[number].last];
            endings[lives[number].last] = number;
        }
    }
    return endings;
}

void share_registers(Function *function, Arena *scratch) {
    Life *lives = find_lives(function, scratch);
    const uint32_t *endings = chain_endings(function, lives, scratch);
    Pool integers = {ARENA_ARRAY(scratch, Operand, function->int_registers), 0, ARGUMENT_COUNT};
    Pool sets = {ARENA_ARRAY(scratch, Operand, function->set_registers), 0, 0};
    for (Operand argument = 0; argument < ARGUMENT_COUNT; argument++)
        lives[argument].assigned = argument;

    for (uint32_t place = 0; place < function->length; place++) {
        Instruction *next = &function->code[place];
        for (int i = 0; i < OPERAND_COUNT; i++)
            if (read_register(function, next, i) != NO_REGISTER)
                next->operands[i] = lives[read_register(function, next, i)].assigned;
        const uint32_t written = written_register(function, next);
        if (written != NO_REGISTER) {
            Pool *pool = written < function->int_registers ? &integers : &sets;
            if (written >= ARGUMENT_COUNT && lives[written].first == place)
                lives[written].assigned =
                    pool->spare_count ? pool->spare[--pool->spare_count] : pool->count++;
            next->result = lives[written].assigned;
        }
        for (uint32_t ended = endings[place]; ended != NO_REGISTER; ended = lives[ended].next_ending) {
            Pool *pool = ended < function->int_registers ? &integers : &sets;
            pool->spare[pool->spare_count++] = lives[ended].assigned;
        }
    }
    function->int_registers = integers.count;
    function->set_registers = sets.count;
}
