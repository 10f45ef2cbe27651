#include "runtime/mappings/reading/premise.h"

static Premise join(Premises *premises, Premise left, Premise right, bool needs_both) {
    ARENA_APPEND(premises->arena, premises->joins, premises->join_count, (Join){left, right, needs_both});
    return premises->first_join + premises->join_count - 1;
}

/* Returns whether it is plain that `strong` implies `weak`. */
static bool implies(const Premises *premises, Premise strong, Premise weak) {
    if (strong == NEVER || weak == ALWAYS || strong == weak)
        return true;
    if (strong < premises->first_join)
        return false;
    const Join *parts = &premises->joins[strong - premises->first_join];
    return parts->needs_both && (parts->left == weak || parts->right == weak);
}

Premise premise_both(Premises *premises, Premise left, Premise right) {
    if (implies(premises, left, right))
        return left;
    return implies(premises, right, left) ? right : join(premises, left, right, true);
}

Premise premise_either(Premises *premises, Premise left, Premise right) {
    if (implies(premises, left, right))
        return right;
    return implies(premises, right, left) ? left : join(premises, left, right, false);
}
