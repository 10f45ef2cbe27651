#include "runtime/goals/strategic/valuation.h"

#include <math.h>

#include "runtime/goals/strategic/choice_model.h"

enum {
    SETTLING_STEPS = 5,
    PATIENCE = 8 /* so many terms in a row that do not help on the held-out games end the search */
};
static const double USUAL_UNIT = 1000;    /* where the game has no models to set the scale */
static const double BEST_IN_UNITS = 3;    /* the typical gain of the best of them, where it has */
static const double LEAST_PROGRESS = 0.5; /* in the log likelihood of the held-out games */
static const double LEAST_MERIT = 4;      /* of a term: two standard errors, squared */

/* Of the rows in which a feature has one value, or of several such. */
typedef struct {
    double chance, pull;
} Bin;

typedef struct {
    const Program *program;
    Valuation *valuation;
    LearnedRule *rules;
    uint32_t rule_count;
    Arena arena;
    uint32_t *first_rules; /* by pattern */
    ChoiceTable training, held_out;
    ChoiceModel model;
    double *priors, *best_weights;
    Bin *bins; /* by feature and value */
} Valuer;

typedef struct {
    ValueTerm term;
    double merit; /* about twice what it would add to the log likelihood */
} Proposal;

static bool have_same_features(const ModelRule *one, const ModelRule *other) {
    bool is_same = one->feature_count == other->feature_count;
    for (uint32_t i = 0; is_same && i < one->feature_count; i++)
        is_same = strcmp(one->features[i], other->features[i]) == 0;
    return is_same;
}

static void find_families(const Valuer *valuer) {
    const ModelRule *models = valuer->program->models;
    for (uint32_t i = 0; i < valuer->program->model_count; i++)
        valuer->first_rules[i] = valuer->rule_count;
    for (uint32_t i = valuer->rule_count; i-- > 0;) {
        LearnedRule *rule = &valuer->rules[i];
        valuer->first_rules[rule->pattern] = i;
        rule->family = 0;
        while (!have_same_features(&models[rule->family], &models[rule->pattern]))
            rule->family++;
    }
}

/* Learned rules have to compete with the game's own models, so those set the scale. */
static double find_unit(const Decisions *decisions) {
    double squares = 0;
    size_t count = 0;
    for (const Decision *decision = decisions->first; decision; decision = decision->next) {
        double best = 0;
        for (size_t i = 0; !decision->is_held_out && i < decision->count; i++)
            best = fmax(best, decision->alternatives[i].gain);
        squares += best * best;
        count += best > 0;
    }
    return count ? sqrt(squares / (double)count) / BEST_IN_UNITS : USUAL_UNIT;
}

/* Returns the first kept rule that covers an instance of a pattern, or NO_INDEX. */
static int32_t rule_of(const Valuer *valuer, const Alternative *alternative) {
    for (uint32_t i = valuer->first_rules[alternative->model];
         i < valuer->rule_count && valuer->rules[i].pattern == alternative->model; i++)
        if (valuer->rules[i].is_kept && condition_holds(&valuer->rules[i].condition, alternative->features))
            return (int32_t)i;
    return NO_INDEX;
}

static void add_rows(const Valuer *valuer, const Decision *decision, ChoiceTable *table) {
    size_t end = table->row_count;
    bool has_credit = false;
    for (size_t i = 0; i < decision->count; i++) {
        const Alternative *alternative = &decision->alternatives[i];
        const int32_t rule = alternative->features ? rule_of(valuer, alternative) : NO_INDEX;
        if (alternative->features && rule == NO_INDEX)
            continue;
        table->rows[end++] =
            (ChoiceRow){.features = alternative->features,
                        .rule = rule,
                        .family = rule == NO_INDEX ? NO_INDEX : (int32_t)valuer->rules[rule].family,
                        .credit = alternative->credit,
                        .weight = alternative->weight,
                        .fixed = (float)(alternative->gain / valuer->valuation->unit)};
        has_credit |= alternative->credit > 0;
    }
    if (has_credit)
        table->row_count = table->ends[table->count++] = end;
}

static bool make_table(Valuer *valuer, const Decisions *decisions, bool is_held_out, ChoiceTable *table) {
    size_t count = 0;
    for (const Decision *decision = decisions->first; decision; decision = decision->next)
        count += decision->is_held_out == is_held_out ? decision->count : 0;
    table->rows = ARENA_ARRAY(&valuer->arena, ChoiceRow, count + 1);
    table->ends = ARENA_ARRAY(&valuer->arena, size_t, decisions->count + 1);
    if (!table->rows || !table->ends)
        return false;
    for (const Decision *decision = decisions->first; decision; decision = decision->next)
        if (decision->is_held_out == is_held_out)
            add_rows(valuer, decision, table);
    return true;
}

static uint32_t width_of(const Valuer *valuer, uint32_t family) {
    return valuer->program->models[family].feature_count + 1;
}

static Bin *bins_of(const Valuer *valuer, uint32_t feature) {
    return valuer->bins + (size_t)feature * BIN_COUNT + LARGEST_FEATURE;
}

/* Returns the sum over the rows to which the term applies. */
static Bin fill_bins(const Valuer *valuer, const ValueTerm *term) {
    const uint32_t width = width_of(valuer, term->family);
    const ChoiceTable *table = &valuer->training;
    Bin total = {0};
    memset(valuer->bins, 0, (size_t)width * BIN_COUNT * sizeof(Bin));
    for (const ChoiceRow *row = table->rows; row < table->rows + table->row_count; row++) {
        if (row->family != (int32_t)term->family || !condition_holds(&term->condition, row->features))
            continue;
        total = (Bin){total.chance + row->chance, total.pull + row->pull};
        for (uint32_t feature = 0; feature < width; feature++) {
            Bin *bin = &bins_of(valuer, feature)[row->features[feature]];
            *bin = (Bin){bin->chance + row->chance, bin->pull + row->pull};
        }
    }
    return total;
}

/* The score test: the square of the slope, over its variance. */
static double merit_of(const Valuer *valuer, Bin part) {
    const double variance = part.chance * (1 - part.chance / (double)valuer->training.count);
    return part.pull * part.pull / (fmax(variance, 0) + 2);
}

/* Returns the best term with one test more than that for which the bins were filled. */
static Proposal propose_test(const Valuer *valuer, const ValueTerm *term, Bin total) {
    Proposal best = {0};
    for (uint32_t feature = 0; feature < width_of(valuer, term->family); feature++) {
        Bin below = {0};
        for (int32_t bound = -LARGEST_FEATURE; bound <= LARGEST_FEATURE; bound++) {
            const Bin bin = bins_of(valuer, feature)[bound];
            const Bin above = {total.chance - below.chance, total.pull - below.pull};
            below = (Bin){below.chance + bin.chance, below.pull + bin.pull};
            for (int is_upper = 0; bin.chance > 0 && is_upper < 2; is_upper++) {
                const double merit = merit_of(valuer, is_upper ? below : above);
                if (merit <= best.merit)
                    continue;
                best = (Proposal){*term, merit};
                best.term.condition.tests[best.term.condition.count++] =
                    (FeatureTest){feature, bound, is_upper};
            }
        }
    }
    return best;
}

/* Returns the best multiple of a feature, when the bins hold the whole family. */
static Proposal propose_multiple(const Valuer *valuer, uint32_t family, Bin total) {
    Proposal best = {0};
    for (uint32_t feature = 0; total.chance > 0 && feature < width_of(valuer, family); feature++) {
        double sum = 0;
        double squares = 0;
        double slope = 0;
        for (int32_t value = -LARGEST_FEATURE; value <= LARGEST_FEATURE; value++) {
            const Bin bin = bins_of(valuer, feature)[value];
            sum += bin.chance * value;
            squares += bin.chance * value * value;
            slope += bin.pull * value;
        }
        const double mean = sum / total.chance;
        const double merit = pow(slope - mean * total.pull, 2) / (fmax(squares - mean * sum, 0) + 2);
        if (merit > best.merit)
            best = (Proposal){{.family = family, .feature = feature}, merit};
    }
    return best;
}

/* A term grows a test at a time. Each test discounts its merit, since the best of many is partly luck. */
static Proposal propose_for(const Valuer *valuer, uint32_t family) {
    ValueTerm term = {.family = family};
    Proposal best = {0};
    while (term.condition.count < MOST_TESTS) {
        const Bin total = fill_bins(valuer, &term);
        if (!term.condition.count) {
            best = propose_multiple(valuer, family, total);
            best.merit -= LEAST_MERIT;
        }
        Proposal longer = propose_test(valuer, &term, total);
        if (!longer.term.condition.count)
            break;
        term = longer.term;
        longer.merit = longer.merit / term.condition.count - LEAST_MERIT;
        best = longer.merit > best.merit ? longer : best;
    }
    return best;
}

static Proposal propose(const Valuer *valuer) {
    Proposal best = {0};
    for (uint32_t i = 0; i < valuer->rule_count; i++) {
        bool is_new = valuer->rules[i].is_kept;
        for (uint32_t j = 0; j < i; j++)
            is_new &= !valuer->rules[j].is_kept || valuer->rules[j].family != valuer->rules[i].family;
        const Proposal proposal = is_new ? propose_for(valuer, valuer->rules[i].family) : best;
        best = proposal.merit > best.merit ? proposal : best;
    }
    return best;
}

static void mark_rows(const ChoiceTable *table, const ValueTerm *term, uint32_t index) {
    for (ChoiceRow *row = table->rows; row < table->rows + table->row_count; row++)
        if (row->family == (int32_t)term->family && condition_holds(&term->condition, row->features))
            row->terms |= UINT64_C(1) << index;
}

static bool is_same_term(const ValueTerm *one, const ValueTerm *other) {
    bool is_same = one->family == other->family && one->feature == other->feature &&
                   one->condition.count == other->condition.count;
    for (uint32_t i = 0; is_same && i < one->condition.count; i++) {
        const FeatureTest left = one->condition.tests[i];
        const FeatureTest right = other->condition.tests[i];
        is_same =
            left.feature == right.feature && left.bound == right.bound && left.is_upper == right.is_upper;
    }
    return is_same;
}

/* A term that is proposed again needs only another step. */
static void add_term(Valuer *valuer, ValueTerm term) {
    for (uint32_t i = 0; i < valuer->model.term_count; i++)
        if (is_same_term(&valuer->valuation->terms[i], &term))
            return;
    const uint32_t index = valuer->model.term_count++;
    valuer->valuation->terms[index] = term;
    mark_rows(&valuer->training, &term, index);
    mark_rows(&valuer->held_out, &term, index);
}

/* Adds terms for as long as they help, and keeps those after which the held-out games were best explained.
 * Returns the log likelihood of those games. */
static double search_terms(Valuer *valuer, Budget *budget) {
    ChoiceModel *model = &valuer->model;
    Valuation *valuation = valuer->valuation;
    double trained = choice_model_likelihood(model, &valuer->training);
    for (int step = 0; step < SETTLING_STEPS; step++)
        trained = choice_model_improve(model, &valuer->training, trained);
    double best = -INFINITY;
    for (uint32_t fruitless = 0; budget_check(budget); fruitless++) {
        const double validated = choice_model_likelihood(model, &valuer->held_out);
        if (validated > best + LEAST_PROGRESS) {
            fruitless = 0;
            best = validated;
            valuation->term_count = model->term_count;
            memcpy(valuer->best_weights, model->weights,
                   (model->rule_count + model->term_count) * sizeof(double));
        }
        if (model->term_count == MOST_TERMS || fruitless == PATIENCE)
            break;
        const Proposal proposal = propose(valuer);
        if (proposal.merit <= 0)
            break;
        add_term(valuer, proposal.term);
        trained = choice_model_improve(model, &valuer->training, trained);
    }
    return best;
}

static double blind_likelihood(const ChoiceTable *table) {
    double likelihood = 0;
    for (size_t i = 0, row = 0; i < table->count; i++) {
        double total = 0;
        double earned = 0;
        for (; row < table->ends[i]; row++) {
            total += table->rows[row].weight;
            earned += (double)table->rows[row].weight * table->rows[row].credit;
        }
        likelihood += log(earned / total);
    }
    return likelihood;
}

/* Where the records do not tell, a rule is worth what its goal changes; one without a goal, a unit. */
static void set_priors(const Valuer *valuer) {
    for (uint32_t i = 0; i < valuer->rule_count; i++) {
        const LearnedRule *rule = &valuer->rules[i];
        const double gain = (double)(rule->value * (HIGHEST_RISK - rule->risk));
        valuer->priors[i] =
            valuer->program->models[rule->pattern].goal == NO_INDEX ? 1 : gain / valuer->valuation->unit;
        valuer->model.weights[i] = valuer->priors[i];
    }
}

static bool open_valuer(Valuer *valuer, const Decisions *decisions) {
    Arena *arena = &valuer->arena;
    const size_t weight_count = valuer->rule_count + MOST_TERMS;
    uint32_t widest = 0;
    for (uint32_t i = 0; i < valuer->program->model_count; i++)
        widest = width_of(valuer, i) > widest ? width_of(valuer, i) : widest;
    valuer->first_rules = ARENA_ARRAY(arena, uint32_t, valuer->program->model_count);
    valuer->priors = ARENA_ARRAY(arena, double, weight_count);
    valuer->best_weights = ARENA_ARRAY(arena, double, weight_count);
    valuer->bins = ARENA_ARRAY(arena, Bin, (size_t)widest * BIN_COUNT);
    valuer->model = (ChoiceModel){.terms = valuer->valuation->terms,
                                  .rule_count = valuer->rule_count,
                                  .weights = ARENA_ARRAY(arena, double, weight_count),
                                  .priors = valuer->priors,
                                  .scratch = ARENA_ARRAY(arena, double, choice_model_scratch(weight_count))};
    if (!valuer->first_rules || !valuer->priors || !valuer->best_weights || !valuer->bins ||
        !valuer->model.weights || !valuer->model.scratch)
        return false;
    find_families(valuer);
    set_priors(valuer);
    return make_table(valuer, decisions, false, &valuer->training) &&
           make_table(valuer, decisions, true, &valuer->held_out);
}

static void fit(Valuer *valuer, Budget *budget) {
    Valuation *valuation = valuer->valuation;
    const double likelihood = search_terms(valuer, budget);
    for (uint32_t i = 0; i < valuer->rule_count; i++)
        valuer->rules[i].base = valuer->best_weights[i];
    for (uint32_t i = 0; i < valuation->term_count; i++)
        valuation->terms[i].weight = valuer->best_weights[valuer->rule_count + i];
    valuation->held_out = valuer->held_out.count;
    if (valuation->held_out) {
        valuation->agreement = exp(likelihood / (double)valuation->held_out);
        valuation->blind_agreement = exp(blind_likelihood(&valuer->held_out) / (double)valuation->held_out);
    }
}

bool valuation_fit(Valuation *valuation, const Program *program, const Decisions *decisions,
                   LearnedRule *rules, uint32_t rule_count, Budget *budget, Error *error) {
    *valuation = (Valuation){.unit = find_unit(decisions)};
    const size_t bytes = decisions->alternative_count * sizeof(ChoiceRow);
    if (!budget_reserve(budget, bytes))
        return budget_error(budget, error);
    Valuer valuer = {.program = program, .valuation = valuation, .rules = rules, .rule_count = rule_count};
    const bool has_memory = open_valuer(&valuer, decisions);
    if (has_memory)
        fit(&valuer, budget);
    arena_free(&valuer.arena);
    budget_release(budget, bytes);
    if (!has_memory)
        return error_out_of_memory(error);
    return budget->stop == STOP_NONE || budget_error(budget, error);
}
