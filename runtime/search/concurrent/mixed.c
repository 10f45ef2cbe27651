/* Each bound begins at what a side is sure of, and stays a bound when a state's matrix game is solved on its
 * successors' bounds. They stay apart where endless play matters. The estimate between them comes from a game
 * that ends in a draw with a small chance each turn, whose value tends to the true one as that chance
 * shrinks. */
#include "runtime/search/concurrent/mixed.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/search/concurrent/conclusive.h"
#include "runtime/search/concurrent/matrix.h"

typedef enum { LOW, HIGH, ESTIMATE, SERIES_COUNT } Series;

enum { MOST_PASSES = 100000, FEWEST_PASSES = 30, STATES_A_CHECK = 256 };
static const double SETTLED = 5e-7, STILL = 1e-9, SURVIVAL = 0.9999;
static const double MOST_ENTRIES_READ = 1e8; /* in the passes of one series, beyond the fewest */

typedef struct {
    Duel *duel;
    Block values[SERIES_COUNT]; /* by state */
    Block open;                 /* the states in doubt that the position's value depends on, nearest first */
    uint32_t open_count;
    Block room;
    double entry_count; /* in their matrices */
} Mixer;

static double *values_of(const Mixer *mixer, Series series) {
    return mixer->values[series].bytes;
}

static double sure_value(const Junction *junction, int side) {
    const Surety surety = conclusive_surety(junction, side);
    return surety == SURE_TO_WIN ? 1 : surety == SURE_OF_NOTHING ? -1 : 0;
}

static size_t entries_in(const Junction *junction) {
    return (size_t)junction->counts[0] * junction->counts[1];
}

/* The estimates mark the states that have been listed. */
static bool list_open_states(Mixer *mixer) {
    const Duel *duel = mixer->duel;
    uint32_t *open = mixer->open.bytes;
    double *is_listed = values_of(mixer, ESTIMATE);
    open[mixer->open_count++] = 0;
    is_listed[0] = 1;
    for (uint32_t i = 0; i < mixer->open_count; i++) {
        const Junction *junction = duel_junction(duel, open[i]);
        const uint32_t *successors = (const uint32_t *)duel->successors.bytes + junction->first;
        const size_t room = entries_in(junction) + matrix_room(junction->counts[0], junction->counts[1]);
        if (!block_fit(&mixer->room, room * sizeof(double), duel->budget))
            return false;
        mixer->entry_count += (double)entries_in(junction);
        for (size_t j = 0; j < entries_in(junction); j++) {
            const uint32_t next = successors[j];
            if (is_listed[next] == 0 && values_of(mixer, LOW)[next] < values_of(mixer, HIGH)[next])
                open[mixer->open_count++] = next;
            is_listed[next] = 1;
        }
    }
    return true;
}

static bool begin(Mixer *mixer) {
    const Duel *duel = mixer->duel;
    for (Series series = LOW; series < SERIES_COUNT; series++)
        if (!block_make(&mixer->values[series], duel->states.count * sizeof(double), duel->budget))
            return false;
    for (uint32_t number = 0; number < duel->states.count; number++) {
        values_of(mixer, LOW)[number] = sure_value(duel_junction(duel, number), 0);
        values_of(mixer, HIGH)[number] = -sure_value(duel_junction(duel, number), 1);
    }
    return block_make(&mixer->open, duel->states.count * sizeof(uint32_t), duel->budget) &&
           list_open_states(mixer);
}

static double solve_state(const Mixer *mixer, Series series, uint32_t number, double *mix) {
    const Junction *junction = duel_junction(mixer->duel, number);
    const uint32_t *successors = (const uint32_t *)mixer->duel->successors.bytes + junction->first;
    const double *values = values_of(mixer, series);
    double *entries = mixer->room.bytes;
    for (size_t i = 0; i < entries_in(junction); i++)
        entries[i] = values[successors[i]];
    return matrix_solve((Matrix){entries, junction->counts[0], junction->counts[1]},
                        entries + entries_in(junction), mix, mixer->duel->budget);
}

/* Sets `*change` to the most that a value moved. */
static bool pass(Mixer *mixer, Series series, double *change) {
    double *values = values_of(mixer, series);
    *change = 0;
    for (uint32_t i = mixer->open_count; i--;) {
        const uint32_t number = ((const uint32_t *)mixer->open.bytes)[i];
        const double low = values_of(mixer, LOW)[number];
        const double high = values_of(mixer, HIGH)[number];
        if (i % STATES_A_CHECK == 0 && !budget_check(mixer->duel->budget))
            return false;
        if (high - low < STILL)
            continue;
        const double solved = solve_state(mixer, series, number, NULL) * (series == ESTIMATE ? SURVIVAL : 1);
        if (isnan(solved))
            continue;
        const double value = fmin(fmax(solved, low), high);
        *change = fmax(*change, fabs(value - values[number]));
        values[number] = value;
    }
    return mixer->duel->budget->stop == STOP_NONE;
}

static bool is_settled(const Mixer *mixer) {
    return *values_of(mixer, HIGH) - *values_of(mixer, LOW) < STILL;
}

/* Takes passes over the series from `first` to `last` in turn, until they are still. */
static bool iterate(Mixer *mixer, Series first, Series last, uint32_t *passes) {
    const double most = fmin(MOST_PASSES, FEWEST_PASSES + MOST_ENTRIES_READ / mixer->entry_count);
    double changes[SERIES_COUNT] = {1, 1, 1};
    bool is_moving = true;
    for (uint32_t count = 0; count < most && is_moving && !is_settled(mixer); count++, ++*passes) {
        is_moving = false;
        for (Series series = first; series <= last; series++) {
            if (changes[series] > STILL && !pass(mixer, series, &changes[series]))
                return false;
            is_moving |= changes[series] > STILL;
        }
    }
    return true;
}

static bool estimate(Mixer *mixer, Mixture *mixture) {
    for (uint32_t number = 0; number < mixer->duel->states.count; number++)
        values_of(mixer, ESTIMATE)[number] =
            fmin(fmax(0, values_of(mixer, LOW)[number]), values_of(mixer, HIGH)[number]);
    if (!iterate(mixer, ESTIMATE, ESTIMATE, &mixture->passes))
        return false;
    const Junction *root = duel_junction(mixer->duel, 0);
    const size_t count = (size_t)root->counts[0] + root->counts[1];
    mixture->shares = calloc(2 * count, sizeof(double));
    if (!mixture->shares)
        return budget_halt(mixer->duel->budget, STOP_MEMORY);
    if (!mixture_is_settled(mixture)) {
        solve_state(mixer, ESTIMATE, 0, mixture->shares);
    } else {
        /* Each side's mix is the one that secures its own bound. */
        solve_state(mixer, HIGH, 0, mixture->shares);
        solve_state(mixer, LOW, 0, mixture->shares + count);
        memcpy(mixture->shares, mixture->shares + count, root->counts[0] * sizeof(double));
    }
    mixture->value = *values_of(mixer, ESTIMATE);
    return mixer->duel->budget->stop == STOP_NONE;
}

bool mixed_solve(Duel *duel, Mixture *mixture, Error *error) {
    *mixture = (Mixture){.low = -1, .high = 1};
    Mixer mixer = {.duel = duel};
    bool is_solved = begin(&mixer);
    if (is_solved) {
        is_solved = iterate(&mixer, LOW, HIGH, &mixture->passes);
        mixture->low = *values_of(&mixer, LOW);
        mixture->high = *values_of(&mixer, HIGH);
        mixture->value = (mixture->low + mixture->high) / 2;
    }
    is_solved = is_solved && estimate(&mixer, mixture);
    for (Series series = LOW; series < SERIES_COUNT; series++)
        block_free(&mixer.values[series], duel->budget);
    block_free(&mixer.open, duel->budget);
    block_free(&mixer.room, duel->budget);
    return is_solved || budget_error(duel->budget, error);
}

bool mixture_is_settled(const Mixture *mixture) {
    return mixture->high - mixture->low < SETTLED;
}
