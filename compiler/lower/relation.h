/* Relations, in a normal form, and their application to a whole set at a time. */
#ifndef ABG_LOWER_RELATION_H
#define ABG_LOWER_RELATION_H

#include "compiler/lower/lowering.h"

/* The pairs (p - distance, p) for each p in `arrivals`. */
typedef struct {
    int64_t distance;
    Set arrivals;
} Strand;

/* No two have the same distance. */
typedef struct {
    Strand *items;
    uint32_t count;
} Strands;

/* Adds a strand, or joins it to the one of its distance. */
void strands_add(Lowering *lowering, Strands *strands, Strand strand);

/* Return the relation that leads nowhere; that stays on a set's points; that is one step of the
 * lattice, with a distance for each dimension. */
const Relation *relation_none(Lowering *lowering);
const Relation *relation_test(Lowering *lowering, Set set);
const Relation *relation_offset(Lowering *lowering, const int64_t *distances);

/* Returns the relation of a TERM_RELATION_OF whose domain is `origins`. */
const Relation *relation_of_term(Lowering *lowering, const Term *term, Set origins);

/* Return `left | right`, `left -> right`, `repeat(relation)` and `reverse(relation)`. */
const Relation *relation_union(Lowering *lowering, const Relation *left, const Relation *right);
const Relation *relation_sequence(Lowering *lowering, const Relation *left, const Relation *right);
const Relation *relation_repeat(Lowering *lowering, const Relation *relation);
const Relation *relation_reverse(Lowering *lowering, const Relation *relation);

/* Returns the relation where the condition holds, and otherwise one that leads nowhere and cannot fault. */
const Relation *relation_if(Lowering *lowering, Int condition, const Relation *relation);

/* Returns a constant relation that holds this one in every position. */
const Relation *relation_relaxed(Lowering *lowering, const Relation *relation);

/* Returns whether it is the same in every position. */
bool relation_is_constant(const Relation *relation);

/* Returns whether it has a `relation(p in S: ...)` that is worked out only when it is applied. */
bool relation_has_rule(const Relation *relation);

/* Returns where the relation leads from `origins`. */
Set relation_apply(Lowering *lowering, const Relation *relation, Set origins);

/* Adds the relation's pairs that start in `origins`, if they form at most `most` strands. Otherwise
 * it returns false, and `strands` is of no use. */
bool relation_strands(Lowering *lowering, const Relation *relation, Set origins, uint32_t most,
                      Strands *strands);

#endif
