/* The numbers behind a valuation: a multinomial logit whose weights are fitted by Fisher scoring. */
#ifndef ABG_STRATEGIC_CHOICE_MODEL_H
#define ABG_STRATEGIC_CHOICE_MODEL_H

#include "runtime/goals/strategic/valuation.h"

/* An alternative of a decision. */
typedef struct {
    const int16_t *features;
    uint64_t terms; /* a bit for each that applies */
    int32_t rule;   /* NO_INDEX for one of the game's own models */
    int32_t family; /* likewise */
    float credit, weight;
    float fixed;  /* the part of its gain that is not fitted, in units */
    float chance; /* of being chosen, as of the last choice_model_likelihood() */
    float pull;   /* the slope of the log likelihood by its gain, likewise */
} ChoiceRow;

/* The decisions of the training games, or of the held-out ones. */
typedef struct {
    ChoiceRow *rows;
    size_t *ends; /* each decision's rows end where the next one's begin */
    size_t row_count, count;
} ChoiceTable;

typedef struct {
    const ValueTerm *terms;
    uint32_t rule_count, term_count;
    double *weights;      /* of each rule's base, and then of each term */
    const double *priors; /* what they are drawn towards */
    double *scratch;      /* of choice_model_scratch() numbers */
} ChoiceModel;

/* Returns how many numbers a model with up to so many weights needs for scratch. */
size_t choice_model_scratch(size_t weight_count);

/* Returns the log likelihood of the decisions, and sets each row's chance and pull. */
double choice_model_likelihood(const ChoiceModel *model, const ChoiceTable *table);

/* Takes a step towards the best weights. `likelihood` is that of the present ones, which the rows must
 * reflect. Returns the new one, which they then reflect. */
double choice_model_improve(const ChoiceModel *model, const ChoiceTable *table, double likelihood);

#endif
