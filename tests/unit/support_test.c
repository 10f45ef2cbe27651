#include <criterion/criterion.h>

#include "runtime/game/state.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/support.h"
#include "tests/unit/sample_program.h"

TestSuite(support, .timeout = 120);

/* Returns a random state that agrees with `state` on the mask. */
static State *vary_outside(const Program *program, const State *state, const State *mask, Random *random) {
    State *other = sample_random_state(program, random);
    const unsigned char *kept = (const unsigned char *)mask;
    unsigned char *bytes = (unsigned char *)other;
    for (uint32_t i = 0; i < program->state_size; i++)
        bytes[i] = (bytes[i] & ~kept[i]) | (((const unsigned char *)state)[i] & kept[i]);
    return other;
}

/* Returns the number of other states that were tried. */
static int check_entry(const Program *program, Interpreter *interpreter, Entry entry, Random *random) {
    State *state = sample_random_state(program, random);
    const Machine fresh = {.random = *random};
    Machine machine = fresh;
    Support support;
    Error error = {0};
    cr_assert(support_find(&support, SUPPORT_OF_RESULT, program, entry, &machine, state, 1, 2, &error));
    const bool has_faulted = machine.fault != FAULT_NONE;
    int tried = 0;
    for (int round = 0; round < 30 && (!round || !has_faulted); round++) {
        State *other = vary_outside(program, state, support.mask, random);
        if (!round)
            state_copy(program, other, state);
        machine = fresh;
        const int64_t result = interpreter_run(interpreter, entry, &machine, other, 1, 2);
        if (result != support.result && (!round || machine.fault == FAULT_NONE))
            cr_assert_fail("entry %d, round %d", entry, round);
        tried += round && machine.fault == FAULT_NONE;
        free(other);
    }
    support_free(&support);
    free(state);
    return tried;
}

Test(support, a_change_outside_it_leaves_the_result_of_random_code) {
    int tried = 0;
    for (uint32_t seed = 0; seed < 400; seed++) {
        Program *program = sample_random_program(1 + seed % 2, seed);
        Interpreter *interpreter = interpreter_new(program);
        Random random = random_from_seed(seed);
        for (Entry entry = 0; entry < HOT_ENTRY_COUNT; entry++)
            tried += check_entry(program, interpreter, entry, &random);
        interpreter_free(interpreter);
        program_free(program);
    }
    cr_expect_gt(tried, 30000);
}
