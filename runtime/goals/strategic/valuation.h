/* Values for learned rules, such that they rank first what the players chose, beside the game's own models.
 *
 * A player is taken to choose an instance with a chance proportional to exp(gain / unit). The fit maximises
 * the likelihood of the credit that such a choice would have earned. */
#ifndef ABG_STRATEGIC_VALUATION_H
#define ABG_STRATEGIC_VALUATION_H

#include "runtime/goals/strategic/induction.h"

enum { MOST_TERMS = 48 };

/* Adds its weight if the condition holds; or, if that has no tests, its weight times a feature. The feature
 * after a pattern's last is `change`. */
typedef struct {
    uint32_t family;
    Conjunction condition;
    uint32_t feature;
    double weight; /* in units */
} ValueTerm;

typedef struct {
    double unit; /* the gain that makes an instance e times as likely to be chosen */
    ValueTerm terms[MOST_TERMS];
    uint32_t term_count;

    size_t held_out;        /* the decisions that the next two are about */
    double agreement;       /* the geometric mean of the credit to be expected from a choice by gain */
    double blind_agreement; /* the same for a choice at random */
} Valuation;

/* Fills the valuation, and the family and base of each of `rules` that is kept. Those of one pattern are
 * together, in order. It fails if the budget or the memory runs out. */
bool valuation_fit(Valuation *valuation, const Program *program, const Decisions *decisions,
                   LearnedRule *rules, uint32_t rule_count, Budget *budget, Error *error);

#endif
