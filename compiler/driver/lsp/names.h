/* The names that a file declares, inherits and imports. They are found from syntax alone, so that a file with
 * mistakes still has them. */
#ifndef ABG_DRIVER_LSP_NAMES_H
#define ABG_DRIVER_LSP_NAMES_H

#include "compiler/check/module.h"
#include "runtime/base/arena.h"

typedef enum {
    SORT_CONSTANT, /* a param or a const */
    SORT_LET,
    SORT_FUNCTION,
    SORT_ENUM,
    SORT_MEMBER, /* of an enum, or a side */
    SORT_PIECE,
    SORT_VARIABLE,
    SORT_RULE, /* or the label of a piece's line */
    SORT_GOAL,
    SORT_OTHER, /* a model, a plan, a mapping, or the label of a target or a forbid */
} Sort;

/* Names in different spaces do not clash. */
typedef enum { SPACE_VALUES, SPACE_RULES, SPACE_GOALS, SPACE_OTHERS } Space;

typedef struct {
    const Node *name;
    const Node *declaration; /* perhaps a NODE_ERROR */
    Sort sort;
} Name;

/* Of two with the same text and space, the earlier hides the later. */
typedef struct {
    Name *items;
    uint32_t count;
} Names;

/* Returns the module's names, in an arena that has `on_failure`. */
Names names_gather(const Module *module, Arena *arena);

/* Returns the space of a sort of name. */
Space sort_space(Sort sort);

/* Returns whether the span holds just this text. */
bool span_reads(Span span, const char *text);

#endif
