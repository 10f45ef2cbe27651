#include "runtime/goals/strategic/choice_model.h"

#include <math.h>

enum { MOST_HALVINGS = 6 };
static const double RIDGE = 4;           /* the inverse of the variance of a weight about its prior */
static const double LEAST_CREDIT = 1e-4; /* so that one inexplicable move does not decide the fit */

/* The weights that a row depends on, in rising order, and their factors. */
typedef struct {
    uint32_t places[MOST_TERMS + 1];
    double factors[MOST_TERMS + 1];
    uint32_t count;
} Factors;

size_t choice_model_scratch(size_t weight_count) {
    return weight_count * (weight_count + 3);
}

static double factor_of(const ValueTerm *term, const ChoiceRow *row) {
    return term->condition.count ? 1 : row->features[term->feature];
}

static void find_factors(const ChoiceModel *model, const ChoiceRow *row, Factors *found) {
    found->places[0] = (uint32_t)row->rule;
    found->factors[0] = 1;
    found->count = row->rule != NO_INDEX;
    for (uint64_t left = row->terms; left; left &= left - 1) {
        const uint32_t term = (uint32_t)__builtin_ctzll(left);
        found->places[found->count] = model->rule_count + term;
        found->factors[found->count++] = factor_of(&model->terms[term], row);
    }
}

static double gain_of(const ChoiceModel *model, const ChoiceRow *row) {
    Factors found;
    find_factors(model, row, &found);
    double gain = row->fixed;
    for (uint32_t i = 0; i < found.count; i++)
        gain += model->weights[found.places[i]] * found.factors[i];
    return gain;
}

static double weigh_decision(const ChoiceModel *model, ChoiceRow *first, const ChoiceRow *end) {
    float highest = -INFINITY;
    for (ChoiceRow *row = first; row < end; row++) {
        row->chance = (float)gain_of(model, row);
        highest = row->chance > highest ? row->chance : highest;
    }
    double total = 0;
    double earned = 0;
    for (ChoiceRow *row = first; row < end; row++) {
        row->chance = row->weight * expf(row->chance - highest);
        total += row->chance;
        earned += (double)row->chance * row->credit;
    }
    const double expected = earned / total;
    for (ChoiceRow *row = first; row < end; row++) {
        row->chance /= (float)total;
        row->pull = (float)(row->chance * (row->credit - expected) / (expected + LEAST_CREDIT));
    }
    return log(expected + LEAST_CREDIT);
}

double choice_model_likelihood(const ChoiceModel *model, const ChoiceTable *table) {
    double likelihood = 0;
    for (size_t i = 0, start = 0; i < table->count; start = table->ends[i++])
        likelihood += weigh_decision(model, table->rows + start, table->rows + table->ends[i]);
    return likelihood;
}

/* The linear system of one step. Only the lower triangle of the matrix is used. */
typedef struct {
    size_t size;
    double *matrix, *slopes, *means;
} System;

/* Adds the slopes, and the covariance of the factors under the chances. */
static void add_decision(const ChoiceModel *model, const ChoiceRow *first, const ChoiceRow *end,
                         System system) {
    memset(system.means, 0, system.size * sizeof(double));
    for (const ChoiceRow *row = first; row < end; row++) {
        Factors found;
        find_factors(model, row, &found);
        for (uint32_t i = 0; i < found.count; i++) {
            const double share = row->chance * found.factors[i];
            double *line = system.matrix + found.places[i] * system.size;
            system.slopes[found.places[i]] += row->pull * found.factors[i];
            system.means[found.places[i]] += share;
            for (uint32_t j = 0; j <= i; j++)
                line[found.places[j]] += share * found.factors[j];
        }
    }
    for (size_t i = 0; i < system.size; i++)
        for (size_t j = 0; system.means[i] != 0 && j <= i; j++)
            system.matrix[i * system.size + j] -= system.means[i] * system.means[j];
}

/* Cholesky's method. The solution replaces the slopes. */
static void solve(System system) {
    const size_t size = system.size;
    double *matrix = system.matrix;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++) {
            double rest = matrix[i * size + j];
            for (size_t k = 0; k < j; k++)
                rest -= matrix[i * size + k] * matrix[j * size + k];
            matrix[i * size + j] = i == j ? sqrt(fmax(rest, RIDGE)) : rest / matrix[j * size + j];
        }
        for (size_t k = 0; k < i; k++)
            system.slopes[i] -= matrix[i * size + k] * system.slopes[k];
        system.slopes[i] /= matrix[i * size + i];
    }
    for (size_t i = size; i-- > 0;) {
        for (size_t k = i + 1; k < size; k++)
            system.slopes[i] -= matrix[k * size + i] * system.slopes[k];
        system.slopes[i] /= matrix[i * size + i];
    }
}

static double penalty_of(const ChoiceModel *model) {
    double penalty = 0;
    for (size_t i = 0; i < model->rule_count + model->term_count; i++)
        penalty += RIDGE / 2 * pow(model->weights[i] - model->priors[i], 2);
    return penalty;
}

double choice_model_improve(const ChoiceModel *model, const ChoiceTable *table, double likelihood) {
    const size_t size = model->rule_count + model->term_count;
    memset(model->scratch, 0, choice_model_scratch(size) * sizeof(double));
    double *before = model->scratch;
    const System system = {
        .size = size, .slopes = before + size, .means = before + 2 * size, .matrix = before + 3 * size};
    for (size_t i = 0, start = 0; i < table->count; start = table->ends[i++])
        add_decision(model, table->rows + start, table->rows + table->ends[i], system);
    for (size_t i = 0; i < size; i++) {
        before[i] = model->weights[i];
        system.slopes[i] -= RIDGE * (model->weights[i] - model->priors[i]);
        system.matrix[i * size + i] += RIDGE;
    }
    solve(system);

    const double merit = likelihood - penalty_of(model);
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        for (size_t i = 0; i < size; i++)
            model->weights[i] = before[i] + ldexp(system.slopes[i], -halvings);
        likelihood = choice_model_likelihood(model, table);
        if (likelihood - penalty_of(model) >= merit)
            return likelihood;
    }
    memcpy(model->weights, before, size * sizeof(double));
    return choice_model_likelihood(model, table);
}
