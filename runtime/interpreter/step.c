#include "runtime/interpreter/step.h"

#include <stdlib.h>

/* The limit keeps every jump's distance within its operand. */
enum { FIRST_CAPACITY = 256, MAX_STEPS = 1 << 27 };

const ActionInfo ACTION_INFO[ACTION_TOTAL] = {
#define ACTION(name, kind, uses, changes, a, b)                                                              \
    {CONDUCT_##kind, ACCUMULATOR_##uses, ACCUMULATOR_##changes, ROLE_##a, ROLE_##b},
#include "runtime/interpreter/actions.def"
#undef ACTION
};

bool step_list_add(StepList *list, Action action, uint32_t a, uint32_t b) {
    if (list->count == list->capacity) {
        const uint32_t capacity = list->capacity ? 2 * list->capacity : FIRST_CAPACITY;
        Step *steps = capacity <= MAX_STEPS ? realloc(list->steps, capacity * sizeof *steps) : NULL;
        if (!steps)
            return false;
        list->steps = steps;
        list->capacity = capacity;
    }
    list->steps[list->count++] = (Step){action, action, a, b};
    return true;
}
