/* The clauses of a `test` block, run on a line of play. */
#ifndef ABG_DRIVER_CLAUSES_H
#define ABG_DRIVER_CLAUSES_H

#include "compiler/syntax/tree.h"
#include "runtime/base/budget.h"
#include "runtime/game/line.h"

/* A test under way. */
typedef struct {
    Line *line;
    Budget *budget;
    int64_t probe; /* the number of the next `expect` */
    Span place;    /* of the clause or argument that is being run */
} Trial;

/* Runs a clause that has passed the checker; `with` does nothing here. If it does not hold, returns false
 * with an ERROR_INPUT that says what was found. */
bool clause_run(Trial *trial, const Node *clause, Error *error);

/* Returns whether the node is a clause that begins with this word. */
bool clause_is(const Node *node, const char *word);

#endif
