/* What a relation is made of, for the files that apply one. */
#ifndef ABG_LOWER_RELATION_FORM_H
#define ABG_LOWER_RELATION_FORM_H

#include "compiler/lower/relation.h"

typedef enum {
    RELATION_FIXED, /* constant strands: any constant relation without `repeat` comes to this */
    RELATION_TEST,
    RELATION_UNION,
    RELATION_SEQUENCE,
    RELATION_REPEAT,
    RELATION_RULE, /* relation(p in S: ...), where that is not constant */
} RelationTag;

struct Relation {
    RelationTag tag;
    bool is_constant;
    uint32_t size; /* the joints within it, counting a shared part each time */
    Strands strands;
    uint32_t *table; /* 0, or 1 more than the index of the strands' table, made on first use */
    Set set;         /* a test's points, or a rule's origins */
    const Relation *left, *right;
    const Term *term;
    View view;
    bool is_reversed;
};

/* Returns where a strand leads from `origins`. */
static inline Set follow(Builder *code, Strand strand, Set origins) {
    return intersect(code, shifted(code, origins, strand.distance), strand.arrivals);
}

#endif
