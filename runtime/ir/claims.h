/* What a game's file claims about it: its winning sets, its strategy and its mappings.
 *
 * A program has one width of sets, so a mapping is in two halves. The source's ENTRY_CLAIM emits numbers, and
 * that of the mapping's `reader`, a second compilation of the image, reads them as its listed moves. */
#ifndef ABG_IR_CLAIMS_H
#define ABG_IR_CLAIMS_H

#include "runtime/ir/program.h"

enum {
    LONGEST_CHAIN = 8,  /* of mappings, each from the image of the last */
    MAX_MAPPINGS = 256, /* of a game, with those that its images bring along */
};

/* ENTRY_CLAIM's first argument is one of these, plus ASK_TOTAL times the index of a mapping in its source. */
typedef enum {
    ASK_LOSES,      /* returns the condition of `strategy` */
    ASK_PROPERTIES, /* emits the properties of `reducible` */
    ASK_EXPORTS,    /* emits the numbers that the mapping reads as `source.NAME` */
    ASK_RANK,       /* returns the rank of `reversible` */
    ASK_MOVE,       /* emits the number of the `move` clause that fits move b, if any, and the arguments */

    /* For a reader, whose list holds the exports, and then perhaps what ASK_MOVE emitted. */
    ASK_RELATED,    /* returns the condition of `relate` */
    ASK_BUILD,      /* runs `image` on a blank state */
    ASK_IMAGE_MOVE, /* returns the clause's move, which may be illegal, or NO_MOVE */
    ASK_TOTAL
} Ask;

typedef struct {
    const char *name;
    bool has_relation, has_function, has_moves, is_reversible, has_rank;
    Program *image, *reader; /* their states and moves are alike; both are owned */
} Mapping;

typedef enum { SETS_UNCLAIMED, SETS_POSITIONAL, SETS_REDUCIBLE } SetsClaim;

/* Sets one after another, each ended by NO_INDEX. Their members are points, or properties from 0. */
typedef struct {
    uint32_t length;
    int32_t *members;
} SetList;

struct Claims {
    SetsClaim form;
    uint32_t property_count;
    SetList sets[SIDE_COUNT];
    bool has_strategy;
    uint32_t mapping_count;
    Mapping *mappings;
};

/* Returns whether a state or a move of one program is the same in the other. */
bool programs_are_alike(const Program *left, const Program *right);

/* Returns whether the claims of a program that is otherwise sound are safe to use. */
bool claims_are_sound(const Program *program);

#endif
