/* Learned rules as source text. */
#ifndef ABG_STRATEGIC_LEARNED_SOURCE_H
#define ABG_STRATEGIC_LEARNED_SOURCE_H

#include "runtime/goals/strategic/valuation.h"

/* Appends the tests, joined by `and`; or `true`. */
void learned_write_condition(const ModelRule *pattern, const Conjunction *condition, Text *text);

/* Returns a kept rule's value before any term is added. */
int64_t learned_base(const Valuation *valuation, const LearnedRule *rule);

/* Appends the expression for a kept rule's value: its base, and a line for each term. */
void learned_write_value(const Program *program, const Valuation *valuation, const LearnedRule *rule,
                         Text *text);

/* Appends a kept rule as a model, named after its pattern and its number. */
void learned_write_model(const Program *program, const Valuation *valuation, const LearnedRule *rule,
                         Text *text);

#endif
