/* Models with their arguments bound: matching them, and what each predicts. docs/strategy.md describes it. */
#ifndef ABG_STRATEGIC_INSTANCE_H
#define ABG_STRATEGIC_INSTANCE_H

#include "runtime/base/budget.h"
#include "runtime/game/line.h"

enum { HIGHEST_RISK = 10 };

/* What the models of one position are asked through. A failed allocation is the referee's fault. */
typedef struct {
    Referee *referee;
    const Program *program;
    Budget *budget;
    Arena arena;
    const Word *zones[INPUT_COUNT]; /* NULL unless a model asks about zones */
    State *spare;
    Line *passed; /* NULL until matcher_pass(); it has a referee of its own */
} Matcher;

typedef struct {
    Move packed;
    int owner;
    int64_t value, risk;
    int64_t gain;    /* the value times the tenths that are not at risk */
    Word *footprint; /* NULL until instance_find_footprint() */
} Instance;

typedef struct {
    Instance *items;
    size_t count;
} Instances;

/* Returns the nearest number from -`most` to `most`. */
static inline int64_t clamped(int64_t number, int64_t most) {
    return number > most ? most : number < -most ? -most : number;
}

/* Prepares for a real position. It is released with matcher_close() whether or not this succeeds. */
bool matcher_open(Matcher *matcher, Referee *referee, const State *state, Budget *budget, Error *error);
void matcher_close(Matcher *matcher);

/* Returns a line that begins where the mover in `state` has given the turn away. It lasts until the matcher
 * is closed, which must see only one state. Returns NULL if the rules forbid that, or after a fault. */
Line *matcher_pass(Matcher *matcher, const State *state);

/* Returns zeroed memory that lasts until then, or NULL. */
void *matcher_allocate(Matcher *matcher, size_t count, size_t size);

/* Returns the answer to a QUERY; with a list, the number of what it appends. */
int64_t matcher_ask(const Matcher *matcher, const State *state, Instance instance, int64_t question,
                    MoveList *list);

/* Returns the evaluation that models use. */
int64_t matcher_evaluate(const Matcher *matcher, const State *state, int side);

/* Returns the side's instances of the models with this role, not yet weighed. */
Instances matcher_match(Matcher *matcher, const State *state, int side, ModelRole role);

/* Returns the instance's model. */
static inline const ModelRule *instance_model(const Program *program, Instance instance) {
    return &program->models[move_rule(instance.packed)];
}

/* Returns whether its model declares an inverse, or is declared as one. */
bool instance_has_inverse(const Program *program, Instance instance);

/* Sets the value, risk and gain that it has in `state`, whose evaluation for its owner is `standing`. */
void instance_weigh(const Matcher *matcher, const State *state, int64_t standing, Instance *instance);

/* Makes `predicted` the position once the instance is achieved. */
void instance_predict(const Matcher *matcher, const State *state, Instance instance, State *predicted);

/* Sets its footprint: its arguments, the points that decide whether it matches, and those that it changes. */
void instance_find_footprint(Matcher *matcher, const State *state, Instance *instance);

/* Adds to `points` those on which two states differ. */
void states_add_changes(const Matcher *matcher, const State *before, const State *after, Word *points);

/* Orders by gain, then by risk, declaration and arguments; as for qsort, with the better first. */
int instance_compare(const Program *program, const Instance *left, const Instance *right);

/* Appends `kill(c5)` for a model's or a goal's instance. */
void signature_write(const Program *program, const Rule *signature, Move packed, Text *text);

/* Appends the instance's goal as goal_read() takes it. Returns false if an argument is out of range. */
bool instance_write_goal(const Matcher *matcher, const State *state, Instance instance, Text *text);

#endif
