#include "runtime/mappings/homomorphism.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/mappings/ancestry.h"

typedef struct {
    Tour tour;
    MoveList image_moves, matched; /* the second has a flag for each of the first */
    State *image_next, *start, *image_start;
    bool keeps_offers;
    Inspection *first_failure; /* in a check of the whole relation */
    const State *wanted;       /* a source state at which the tour ends, or NULL */
} Pairing;

static bool pairing_open(Pairing *pairing, Link *link, Allowance allowance, Inspection *inspection,
                         Error *error) {
    const Program *image = link->mapping->image;
    *pairing = (Pairing){.tour = {.referee = link->source,
                                  .link = link,
                                  .extra_size = image->state_size,
                                  .context = pairing,
                                  .allowance = allowance,
                                  .inspection = inspection},
                         .image_next = state_new(image, 1),
                         .start = state_new(link->source->program, 1),
                         .image_start = state_new(image, 1),
                         .keeps_offers = true};
    if (!pairing->image_next || !pairing->start || !pairing->image_start)
        return error_out_of_memory(error);
    referee_start(link->source, pairing->start);
    referee_start(link->image, pairing->image_start);
    return tour_open(&pairing->tour, error);
}

static void pairing_close(Pairing *pairing) {
    tour_close(&pairing->tour);
    move_list_free(&pairing->image_moves);
    move_list_free(&pairing->matched);
    free(pairing->image_next);
    free(pairing->start);
    free(pairing->image_start);
}

static void describe_outcome(const Program *program, Outcome outcome, Text *text) {
    if (outcome.result == RESULT_WIN)
        text_format(text, "won by %s", program->sides[outcome.winner]);
    else
        text_add(text, outcome.result == RESULT_DRAW ? "drawn" : "unfinished");
}

/* Tests H1 and H2, and returns whether the games go on. */
static bool compare(Tour *tour, const State *state, const State *image) {
    const Link *link = tour->link;
    const Outcome own = referee_outcome(link->source, state, DRAWS_SET_ASIDE);
    const Outcome other = referee_outcome(link->image, image, DRAWS_SET_ASIDE);
    if (own.result != other.result || (own.result == RESULT_WIN && own.winner != other.winner)) {
        Text reason = {0};
        text_add(&reason, "the source is ");
        describe_outcome(link->source->program, own, &reason);
        text_add(&reason, ", but the image is ");
        describe_outcome(link->image->program, other, &reason);
        tour_fail(tour, "H1", text_string(&reason), NULL, NULL, NO_MOVE);
        text_free(&reason);
        return false;
    }
    if (own.result != RESULT_ONGOING)
        return false;
    if (state_mover(link->source->program, state) != state_mover(link->image->program, image))
        tour_fail(tour, "H2", "different sides are to move", NULL, NULL, NO_MOVE);
    return tour_goes_on(tour);
}

/* Offers each pair to which the move leads together with one of the image's. Returns whether there is any. */
static bool match_move(Pairing *pairing, const State *state, const State *image, Move move) {
    Tour *tour = &pairing->tour;
    Link *link = tour->link;
    const Program *program = link->mapping->image;
    const MoveList *moves = &pairing->image_moves;
    const Move named = link->mapping->has_moves ? link_translate(link, state, move, image) : NO_MOVE;
    state_after(link->source, state, move, tour->next);
    link_focus(link, tour->next);
    bool is_matched = false;
    for (size_t i = 0; i < moves->count; i++) {
        if ((link->mapping->has_moves && moves->moves[i] != named) || !tour_goes_on(tour))
            continue;
        state_after(link->image, image, moves->moves[i], pairing->image_next);
        if (!link_relates(link, pairing->image_next))
            continue;
        pairing->matched.moves[i] = is_matched = true;
        memset((char *)pairing->image_next + program->identity_size, 0,
               program->state_size - program->identity_size);
        if (pairing->keeps_offers)
            tour_offer(tour, tour->next, pairing->image_next, move, moves->moves[i]);
    }
    return is_matched;
}

static void examine_pair(Tour *tour, const State *state) {
    Pairing *pairing = tour->context;
    Link *link = tour->link;
    const State *image = stop_extra(link->source->program, state);
    if (!compare(tour, state, image))
        return;
    moves_list(link->source, state, &tour->moves, &tour->budget);
    moves_list(link->image, image, &pairing->image_moves, &tour->budget);
    if (!move_list_reserve(&pairing->matched, pairing->image_moves.count)) {
        referee_lack_memory(link->source);
        return;
    }
    memset(pairing->matched.moves, 0, pairing->image_moves.count * sizeof(Move));
    for (size_t i = 0; i < tour->moves.count && tour_goes_on(tour); i++)
        if (!match_move(pairing, state, image, tour->moves.moves[i]))
            tour_fail(tour, "H3", "the source's move {} has no counterpart in the image", link->source, state,
                      tour->moves.moves[i]);
    for (size_t i = 0; i < pairing->image_moves.count; i++)
        if (!pairing->matched.moves[i])
            tour_fail(tour, "H4", "the image's move {} has no counterpart in the source", link->image, image,
                      pairing->image_moves.moves[i]);
}

static void examine_from_root(Tour *tour, const State *state) {
    if (!tour->is_sampling && tour->current == 0) {
        link_focus(tour->link, state);
        if (!link_relates(tour->link, stop_extra(tour->referee->program, state)))
            tour_fail(tour, "H0", "the two starts are not related", NULL, NULL, NO_MOVE);
    }
    examine_pair(tour, state);
}

bool homomorphism_check(Link *link, const State *state, const State *image, Allowance allowance,
                        Inspection *inspection, Error *error) {
    Pairing pairing;
    const bool is_done = pairing_open(&pairing, link, allowance, inspection, error) &&
                         tour_inspect(&pairing.tour, state, image, examine_from_root, error) &&
                         (!inspection->is_exhaustive || tour_count_states(&pairing.tour, error));
    pairing_close(&pairing);
    return is_done;
}

/* Adds each related pair to the pairing's tour. */
static bool list_pairs(Pairing *pairing, Tour *sources, Tour *images, Error *error) {
    Tour *tour = &pairing->tour;
    Budget *whole = tour->allowance.whole;
    for (uint32_t i = 0; i < sources->table.count && !link_has_fault(tour->link); i++) {
        const State *state = tour_visit(sources, i);
        if (!budget_spend(whole, images->table.count) || tour->budget.stop)
            return budget_error(whole->stop ? whole : &tour->budget, error);
        link_focus(tour->link, state);
        for (uint32_t j = 0; j < images->table.count; j++)
            if (link_relates(tour->link, tour_visit(images, j)))
                tour_offer(tour, state, images->present, NO_MOVE, NO_MOVE);
    }
    return link_check(tour->link, error);
}

/* Each pair stands alone, so each has an inspection of its own, and the first that fails is kept. */
static void examine_alone(Tour *tour, const State *state) {
    Inspection *whole = tour->inspection;
    Inspection own = {0};
    tour->inspection = &own;
    examine_from_root(tour, state);
    tour->inspection = whole;
    if (own.condition && whole->failing++ == 0) {
        *((Pairing *)tour->context)->first_failure = own;
    } else {
        inspection_free(&own);
    }
}

static bool check_pairs(Pairing *pairing, Tour *sources, Tour *images, Error *error) {
    Tour *tour = &pairing->tour;
    Inspection *inspection = tour->inspection;
    Inspection first = {0};
    tour->budget.memory_limit = tour->allowance.whole->memory_limit;
    tour->most_stops = NO_ENTRY;
    tour_offer(tour, pairing->start, pairing->image_start, NO_MOVE, NO_MOVE);
    pairing->keeps_offers = false;
    pairing->first_failure = &first;
    const bool is_done = list_pairs(pairing, sources, images, error) &&
                         tour_exhaust(tour, pairing->start, pairing->image_start, examine_alone, error) &&
                         tour_count_states(tour, error);
    free(inspection->root);
    inspection->root = NULL;
    pairing->first_failure = NULL;
    inspection->condition = first.condition;
    inspection->reason = first.reason;
    inspection->failure = first.failure;
    move_list_free(&first.moves);
    move_list_free(&first.image_moves);
    return is_done;
}

bool homomorphism_check_whole(Link *link, Allowance allowance, Inspection *inspection, Error *error) {
    Pairing pairing;
    Inspection listings[2] = {{0}};
    Tour sources = {.referee = link->source, .allowance = allowance, .inspection = &listings[0]};
    Tour images = {.referee = link->image, .allowance = allowance, .inspection = &listings[1]};
    const bool is_done = pairing_open(&pairing, link, allowance, inspection, error) &&
                         tour_states(&sources, error) && tour_states(&images, error) &&
                         check_pairs(&pairing, &sources, &images, error);
    tour_close(&sources);
    tour_close(&images);
    inspection_free(&listings[0]);
    inspection_free(&listings[1]);
    pairing_close(&pairing);
    return is_done;
}

static void examine_until_wanted(Tour *tour, const State *state) {
    Pairing *pairing = tour->context;
    if (state_equal(tour->referee->program, state, pairing->wanted))
        tour_fail(tour, "", "", NULL, NULL, NO_MOVE);
    else
        examine_pair(tour, state);
}

/* Follows a guess at how the game went. Returns whether it leads to the wanted state, with `image` related.
 */
static bool follow_ancestry(Pairing *pairing, State *image) {
    Tour *tour = &pairing->tour;
    Link *link = tour->link;
    Budget budget = {.interrupted = tour->allowance.whole->interrupted};
    budget_start(&budget);
    bool is_followed = ancestry_find(link->source, pairing->wanted, &tour->moves, &budget);
    state_copy(link->source->program, tour->next, pairing->start);
    state_copy(link->image->program, image, pairing->image_start);
    for (size_t i = 0; is_followed && i < tour->moves.count; i++) {
        const Move image_move = link_lower(link, tour->next, tour->moves.moves[i], image, &budget);
        is_followed = image_move != NO_MOVE;
        if (is_followed) {
            referee_apply(link->source, tour->next, tour->moves.moves[i]);
            referee_apply(link->image, image, image_move);
        }
    }
    tour->allowance.whole->nodes += budget.nodes;
    return is_followed;
}

static bool search_for_image(Pairing *pairing, State *image, Error *error) {
    Tour *tour = &pairing->tour;
    const Inspection *inspection = tour->inspection;
    const Mapping *mapping = tour->link->mapping;
    if (!tour_exhaust(tour, pairing->start, pairing->image_start, examine_until_wanted, error))
        return false;
    if (inspection->condition && *inspection->condition)
        return error_set(error, ERROR_INPUT, "the mapping %s breaks %s; `verify` shows where", mapping->name,
                         inspection->condition);
    if (inspection->is_exhaustive)
        return error_set(error, ERROR_INPUT,
                         "this position has no image under %s: no play from the start reaches it",
                         mapping->name);
    if (!inspection->condition)
        return error_set(
            error, ERROR_BUDGET,
            "no image of this position under %s was found; give the moves that led to it instead",
            mapping->name);
    state_copy(mapping->image, image, stop_extra(tour->referee->program, inspection->failure));
    return true;
}

bool homomorphism_join(Link *link, const State *state, State *image, Allowance allowance, Error *error) {
    if (link->mapping->has_function) {
        link_build(link, state, image);
        return link_check(link, error);
    }
    Pairing pairing;
    Inspection inspection = {0};
    bool is_found = pairing_open(&pairing, link, allowance, &inspection, error);
    pairing.wanted = state;
    is_found = is_found && (follow_ancestry(&pairing, image) || search_for_image(&pairing, image, error)) &&
               link_check(link, error);
    pairing_close(&pairing);
    inspection_free(&inspection);
    return is_found;
}
