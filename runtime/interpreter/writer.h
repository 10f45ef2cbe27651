/* Writes steps, and tracks what the accumulators hold and which places are copies of others, so that
 * loads are skipped and a copy's source is read in its stead. */
#ifndef ABG_INTERPRETER_WRITER_H
#define ABG_INTERPRETER_WRITER_H

#include "runtime/interpreter/cells.h"
#include "runtime/interpreter/step.h"

enum { MAX_COPIES = 16 };

typedef struct {
    Place place, source;
} Copy;

/* What holds on every path to a point of the code. */
typedef struct {
    bool is_reached;
    Place held[2]; /* by whether the accumulator is the wide one */
    uint32_t copy_count;
    Copy copies[MAX_COPIES];
} Knowledge;

typedef struct {
    uint32_t number;
    Knowledge arriving;
} Label;

/* A failed allocation sets `has_failed`, and the steps are then meaningless. */
typedef struct {
    Cells *cells;
    Script *script;
    StepList aside; /* steps that are seldom run; they go after the rest */
    bool is_aside, is_plain, has_failed;
    Knowledge known;
    uint32_t pool_tops[POOL_COUNT]; /* the places in use; restoring it releases the later ones */
} Writer;

/* Returns a writer for an empty script. A plain one tracks nothing. */
Writer writer_begin(Script *script, Cells *cells, bool is_plain);

/* Completes the script. Returns false if memory ran out. */
bool writer_finish(Writer *writer);

/* Returns the first of `count` places of the frame that are not in use. */
Place writer_reserve(Writer *writer, Pool pool, uint32_t count);

/* Returns the place from which the value of `place` is best read. */
Place writer_source(const Writer *writer, Place place);

/* Returns whether an accumulator is known to hold the value of `place`. */
bool writer_holds(const Writer *writer, bool is_wide, Place place);

/* Adds a step that is not a jump, a load, a store or a copy. */
void writer_add(Writer *writer, Action action, uint32_t a, uint32_t b);

/* Move a value to an accumulator, from one, or between places. */
void writer_load(Writer *writer, bool is_wide, Place place);
void writer_store(Writer *writer, bool is_wide, Place place);
void writer_copy(Writer *writer, bool is_wide, Place place, Place source);

/* Says that any part of the state may have changed. */
void writer_forget_state(Writer *writer);

/* Returns a new label. */
Label writer_label(Writer *writer);

/* Adds a step whose second operand is a target. */
void writer_jump(Writer *writer, Action action, uint32_t a, Label *target);

/* Puts a label here, after every jump to it. */
void writer_land(Writer *writer, const Label *label);

/* Puts a label here that later steps jump back to. */
void writer_land_loop(Writer *writer, const Label *label);

#endif
