/* The part of the typed tree for `positional`, `reducible`, `strategy` and `mapping`. A mapping is checked
 * twice: as part of its source, and then as part of its image. */
#ifndef ABG_CHECK_TYPED_CLAIMS_H
#define ABG_CHECK_TYPED_CLAIMS_H

#include "compiler/check/module.h"
#include "compiler/check/typed.h"

/* A number on its way from the source to the image. */
typedef struct {
    int64_t low, high;
} Slot;

/* What a mapping reads as `source.NAME`: a scalar, or a list or an array of them. */
typedef struct {
    const char *name;
    Term *value;
    const Type *type; /* as the image sees it */
    bool is_constant;
    uint32_t first, count; /* its slots, once the source is lowered */
} Export;

/* One side of a `move` clause. On the source's side, an argument that is a new name is NULL. */
typedef struct {
    uint32_t rule;
    Terms arguments;
} MovePattern;

typedef struct {
    const Node *node;
    MovePattern source, image;
    const Type **types; /* by the source's argument: a new name's type in the image */
    Slot *slots;        /* and its values, once the source is lowered */
    Local **locals;     /* and itself, once the image is checked */
} MoveClause;

struct TypedMapping {
    const Node *node;
    Nodes definitions;
    const Node *relate, *build, *reversible; /* each may be NULL */
    MoveClause *moves;
    Export *exports;
    Terms params;      /* the values of `with` */
    Setting *settings; /* their names; and their texts, once the source is lowered */
    Slot *slots;
    uint32_t move_count, export_count, slot_count;
    Term *rank, *relation; /* the source's and the image's; each may be NULL */
    Block function;
};

struct TypedClaims {
    Term *loses;      /* a condition, or NULL */
    Term *properties; /* a list of numbers in a reducible game, or NULL */
    Term *sets;       /* a list of sets, or with properties a list of lists of numbers; or NULL */
    TypedMapping *mappings;
    uint32_t mapping_count;
    TypedMapping *reading; /* instead of all those: the mapping of which this game is the image */
};

#endif
