/* A prospect is all that an integer or a set might be, whichever cells one side has taken, with a premise for
 * each possibility. It may allow too much, and never too little. Nothing changes it once it is made. */
#ifndef ABG_READING_PROSPECT_H
#define ABG_READING_PROSPECT_H

#include "runtime/ir/meaning.h"
#include "runtime/mappings/reading/premise.h"

/* The premises of a thing's being so, and of its not being so. */
typedef struct {
    Premise yes, no;
} Truth;

typedef struct {
    int64_t value;
    Premise premise;
} Case;

typedef struct {
    bool is_set;
    bool is_certain; /* it is `datum`; so is a table */
    Datum datum;
    const Truth *members; /* of a set that is not certain, by slot */
    const Case *cases;    /* of an integer, in rising order; there are none if it might be anything */
    uint32_t case_count;
} Prospect;

/* Set `premises` as its header says, and `words`. */
typedef struct {
    Premises premises;
    uint32_t words; /* of the board's sets */
    uint64_t work;
    Case *gathered; /* scratch */
    uint32_t gathered_count;
} Prospector;

/* Counts work, and gives up once there has been too much. */
void prospector_spend(Prospector *prospector, uint64_t work);

/* Return what is certain. The set must last. */
const Prospect *prospect_of_integer(Prospector *prospector, int64_t value);
const Prospect *prospect_of_set(Prospector *prospector, const Word *set);

/* Returns whether an integer can only be 0 or 1. */
bool prospect_is_boolean(const Prospect *integer);

/* Return whether an integer is other than 0, and whether a set has a member. */
Truth prospect_truth(Prospector *prospector, const Prospect *integer);
Truth prospect_member(const Prospector *prospector, const Prospect *set, int64_t point);

/* Returns what is one thing if `which` is so, and otherwise the other. Either may be NULL for nothing. */
const Prospect *prospect_choose(Prospector *prospector, Truth which, const Prospect *one,
                                const Prospect *other);

/* Returns the result of a pure instruction. An operand that it does not use is any certain one. */
const Prospect *prospect_compute(Prospector *prospector, Opcode opcode,
                                 const Prospect *const operands[OPERAND_COUNT]);

#endif
