#include "compiler/lower/closure.h"

#include <stdlib.h>

#include "compiler/lower/relation_form.h"

enum { MOST_KEPT_CLOSURES = 8 };

/* A closure as it was last worked out. `halo` is where the link leads from `reached`. */
typedef struct {
    Cell origins, reached, halo;
} KeptClosure;

struct KeptClosures {
    KeptClosure items[MOST_KEPT_CLOSURES];
    uint32_t used;
};

KeptClosures *keep_closures(Lowering *lowering) {
    Builder *code = lowering->code;
    if (!uses_pass(code, PASS_CLOSURES))
        return NULL;
    KeptClosures *kept = ARENA_NEW(lowering->arena, KeptClosures);
    for (KeptClosure *each = kept->items; each < kept->items + MOST_KEPT_CLOSURES; each++) {
        each->origins = set_cell(code, no_points(code));
        each->reached = set_cell(code, no_points(code));
        each->halo = set_cell(code, no_points(code));
    }
    return kept;
}

/* A closure along one direction, doubling the distance at each round. */
static Set fill(Lowering *lowering, Strand strand, Set reached) {
    Builder *code = lowering->code;
    while (strand.distance != 0 && llabs(strand.distance) < lowering->program->board.slots &&
           !is_always_empty(code, strand.arrivals)) {
        reached = unite(code, reached, follow(code, strand, reached));
        strand = (Strand){2 * strand.distance, follow(code, strand, strand.arrivals)};
    }
    return reached;
}

/* Goes point by point, since a constant set for each round would fill the memory on a large board. */
static Set flood_now(Lowering *lowering, Strands steps, const Word *origins) {
    Builder *code = lowering->code;
    const uint32_t words = lowering->program->board.words;
    Word *reached = arena_copy(lowering->arena, origins, words, sizeof(Word));
    Point *waiting = NULL;
    uint32_t count = 0;
    SET_FOR_EACH (point, origins, words)
        ARENA_APPEND(lowering->arena, waiting, count, point);
    for (uint32_t next = 0; next < count; next++) {
        for (const Strand *step = steps.items; step < steps.items + steps.count; step++) {
            const int64_t to = waiting[next] + step->distance;
            if (!set_has(known_words(code, step->arrivals), to, words) || set_has(reached, to, words))
                continue;
            set_add(reached, (Point)to);
            ARENA_APPEND(lowering->arena, waiting, count, (Point)to);
        }
    }
    return constant_set(code, reached);
}

static Set flood(Lowering *lowering, const Relation *step, Set reached) {
    Builder *code = lowering->code;
    if (step->tag == RELATION_FIXED && operand_is_constant(reached.operand))
        return flood_now(lowering, step->strands, known_words(code, reached));
    while (step->is_constant && operand_is_constant(reached.operand)) {
        const Set more = unite(code, reached, relation_apply(lowering, step, reached));
        if (more.operand == reached.operand)
            return reached;
        reached = more;
    }

    const Cell all = set_cell(code, reached);
    const Cell frontier = set_cell(code, reached);
    const uint32_t depth = block_depth(code);
    if (lowering->program->board.words > 1)
        begin_if(code, has_any(code, reached));
    begin_for(code, constant(code, 1), constant(code, lowering->program->board.slots), KEEPS_STATE);
    const Set ends = relation_apply(lowering, step, read_set(code, frontier));
    const Set fresh = subtract(code, ends, read_set(code, all));
    emit(code, OP_BREAK_IF, negation(code, has_any(code, fresh)).operand, 0, 0);
    unite_into_cell(code, all, fresh);
    write_cell(code, frontier, fresh.operand);
    end_blocks_to(code, depth);
    return read_set(code, all);
}

/* The last closure still stands if it has lost none of its origins, and none of the points on its paths. */
static void forget_if_cut(Builder *code, const KeptClosure *kept, Set origins, Set within) {
    const Set lost_origins = subtract(code, read_set(code, kept->origins), origins);
    const Set lost_points = subtract(code, read_set(code, kept->reached), unite(code, within, origins));
    begin_if(code, has_any(code, unite(code, lost_origins, lost_points)));
    write_cell(code, kept->reached, no_points(code).operand);
    write_cell(code, kept->halo, no_points(code).operand);
    end_block(code);
    write_cell(code, kept->origins, origins.operand);
}

static Set extend(Lowering *lowering, const Relation *link, Set within, Set origins) {
    Builder *code = lowering->code;
    KeptClosures *closures = lowering->view.closures;
    const KeptClosure *kept = &closures->items[closures->used++];
    forget_if_cut(code, kept, origins, within);

    const Set arrivals = unite(code, origins, intersect(code, read_set(code, kept->halo), within));
    const Cell frontier = set_cell(code, subtract(code, arrivals, read_set(code, kept->reached)));
    begin_for(code, constant(code, 1), constant(code, lowering->program->board.slots), KEEPS_STATE);
    const Set fresh = read_set(code, frontier);
    emit(code, OP_BREAK_IF, negation(code, has_any(code, fresh)).operand, 0, 0);
    const Set around = relation_apply(lowering, link, fresh);
    unite_into_cell(code, kept->reached, fresh);
    unite_into_cell(code, kept->halo, around);
    write_cell(code, frontier,
               subtract(code, intersect(code, around, within), read_set(code, kept->reached)).operand);
    end_block(code);
    return read_set(code, kept->reached);
}

static bool can_be_kept(const Lowering *lowering, const Relation *step) {
    const KeptClosures *closures = lowering->view.closures;
    return closures && closures->used < MOST_KEPT_CLOSURES && !is_unreachable(lowering->code) &&
           step->tag == RELATION_SEQUENCE && step->left->tag == RELATION_FIXED &&
           step->right->tag == RELATION_TEST;
}

Set closure_of(Lowering *lowering, const Relation *step, Set origins) {
    Strands strands = {0};
    if ((step->is_constant || uses_pass(lowering->code, PASS_DOUBLING)) &&
        relation_strands(lowering, step, all_points(lowering->code), 1, &strands))
        return strands.count ? fill(lowering, strands.items[0], origins) : origins;
    if (can_be_kept(lowering, step))
        return extend(lowering, step->left, step->right->set, origins);
    return flood(lowering, step, origins);
}
