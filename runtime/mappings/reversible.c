#include "runtime/mappings/reversible.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/mappings/declared.h"
#include "runtime/mappings/homomorphism.h"

enum { SAMPLED_MOVES = 4 }; /* of each game, at a stop */

struct Reversal {
    Link *link;
    Tour tour;
    MoveList image_moves, replies;
    State *moved, *replied;  /* of the source */
    State *image, *returned; /* of the image */
};

Reversal *reversal_new(Link *link) {
    const Program *source = link->source->program;
    Reversal *reversal = calloc(1, sizeof *reversal);
    if (!reversal)
        return NULL;
    *reversal = (Reversal){.link = link,
                           .moved = state_new(source, 1),
                           .replied = state_new(source, 1),
                           .image = state_new(link->mapping->image, 1),
                           .returned = state_new(link->mapping->image, 1)};
    if (reversal->moved && reversal->replied && reversal->image && reversal->returned)
        return reversal;
    reversal_free(reversal);
    return NULL;
}

void reversal_free(Reversal *reversal) {
    if (!reversal)
        return;
    tour_close(&reversal->tour);
    move_list_free(&reversal->image_moves);
    move_list_free(&reversal->replies);
    free(reversal->moved);
    free(reversal->replied);
    free(reversal->image);
    free(reversal->returned);
    free(reversal);
}

/* Lists the replies to a move, the likeliest first, and returns how many of those there are. */
static size_t list_replies(Reversal *reversal, const State *state, Move move, Budget *budget) {
    Referee *source = reversal->link->source;
    state_after(source, state, move, reversal->moved);
    moves_list(source, reversal->moved, &reversal->replies, budget);
    return moves_prefer(source->program, &reversal->replies, source->program, move);
}

/* Plays a listed reply into `replied`, and returns whether it brings back `image`. */
static bool restores(Reversal *reversal, size_t place) {
    Link *link = reversal->link;
    state_after(link->source, reversal->moved, reversal->replies.moves[place], reversal->replied);
    link_build(link, reversal->replied, reversal->returned);
    return state_equal(link->mapping->image, reversal->returned, reversal->image);
}

/* Returns a negative number for a state without a rank. */
static int64_t rank_of(Reversal *reversal, const State *state) {
    if (reversal->link->mapping->has_rank)
        return link_rank(reversal->link, state);
    const uint32_t number = reversal->tour.ranks ? tour_number(&reversal->tour, state) : NO_ENTRY;
    return number == NO_ENTRY ? -1 : (int64_t)reversal->tour.ranks[number] - 1;
}

bool reversal_has_rank(Reversal *reversal, const State *state) {
    return rank_of(reversal, state) >= 0;
}

static bool lowers_rank(Reversal *reversal, int64_t rank) {
    const int64_t after = rank_of(reversal, reversal->replied);
    return after >= 0 && after < rank;
}

Move reversal_reply(Reversal *reversal, const State *state, Move move, bool is_quick, Budget *budget) {
    const int64_t rank = rank_of(reversal, state);
    link_build(reversal->link, state, reversal->image);
    const size_t likely = list_replies(reversal, state, move, budget);
    for (size_t i = 0; i < (is_quick ? likely : reversal->replies.count) && budget_spend(budget, 1); i++)
        if (restores(reversal, i) && lowers_rank(reversal, rank))
            return reversal->replies.moves[i];
    return NO_MOVE;
}

static bool is_lost_if_over(Referee *referee, const State *state) {
    const Outcome outcome = referee_outcome(referee, state, DRAWS_SET_ASIDE);
    return outcome.result == RESULT_ONGOING ||
           (outcome.result == RESULT_WIN && outcome.winner != state_mover(referee->program, state));
}

static void check_reply(Reversal *reversal, const State *state, Move move) {
    Tour *tour = &reversal->tour;
    Link *link = reversal->link;
    const int64_t rank = link->mapping->has_rank ? link_rank(link, state) : 0;
    bool has_reply = false;
    list_replies(reversal, state, move, &tour->budget);
    for (size_t i = 0; i < reversal->replies.count && tour_goes_on(tour); i++) {
        if (!restores(reversal, i))
            continue;
        if (!link->mapping->has_rank || lowers_rank(reversal, rank))
            return;
        has_reply = true;
    }
    if (has_reply)
        tour_fail(tour, "V4", "no reply to {} that brings back the image has a lower rank, of 0 or more",
                  link->source, state, move);
    else
        tour_fail(tour, "V3", "{} has no image, and no reply to it brings the image back", link->source,
                  state, move);
}

static bool has_image(Reversal *reversal, const State *state, Move move) {
    return link_lower(reversal->link, state, move, reversal->image, &reversal->tour.budget) != NO_MOVE;
}

static void examine(Tour *tour, const State *state) {
    Reversal *reversal = tour->context;
    Link *link = tour->link;
    const Program *program = link->source->program;
    link_build(link, state, reversal->image);
    if (declared_exists(link->mapping->image))
        tour->inspection->losses +=
            declared_winner(link->image, reversal->image) != state_mover(program, state);
    if (!is_lost_if_over(link->source, state))
        tour_fail(tour, "V1", "the source ends, and the side to move has not lost", NULL, NULL, NO_MOVE);
    if (!is_lost_if_over(link->image, reversal->image))
        tour_fail(tour, "V1", "the image ends, and the side to move has not lost", NULL, NULL, NO_MOVE);
    tour_list(tour, link->source, state, &tour->moves, SAMPLED_MOVES);
    for (size_t i = 0; i < tour->moves.count && tour_goes_on(tour); i++) {
        state_after(link->source, state, tour->moves.moves[i], tour->next);
        if (state_mover(program, tour->next) == state_mover(program, state))
            tour_fail(tour, "V1", "after {} the same side moves again", link->source, state,
                      tour->moves.moves[i]);
        tour_offer(tour, tour->next, NULL, tour->moves.moves[i], NO_MOVE);
    }
    const MoveList *image_moves = &reversal->image_moves;
    tour_list(tour, link->image, reversal->image, &reversal->image_moves, SAMPLED_MOVES);
    for (size_t i = 0; i < image_moves->count && tour_goes_on(tour); i++)
        if (link_lift(link, state, reversal->image, image_moves->moves[i], &tour->budget) == NO_MOVE)
            tour_fail(tour, "V2", "the image's move {} has no counterpart in the source", link->image,
                      reversal->image, image_moves->moves[i]);
    for (size_t i = 0; i < tour->moves.count && tour_goes_on(tour); i++) {
        const bool is_imaged = has_image(reversal, state, tour->moves.moves[i]);
        tour->inspection->imaged += is_imaged;
        tour->inspection->reversed += !is_imaged;
        if (!is_imaged)
            check_reply(reversal, state, tour->moves.moves[i]);
    }
}

/* Every move of the image is lifted, so the image has endless play just if the moves with an image go round.
 */
static void demand_finite_image(Tour *tour, const State *state) {
    Reversal *reversal = tour->context;
    link_build(tour->link, state, reversal->image);
    moves_list(tour->referee, state, &tour->moves, &tour->budget);
    for (size_t i = 0; i < tour->moves.count; i++) {
        if (!has_image(reversal, state, tour->moves.moves[i]))
            continue;
        state_after(tour->referee, state, tour->moves.moves[i], tour->next);
        tour_demand(tour);
        tour_option(tour, tour->next);
    }
}

static void demand_progress(Tour *tour, const State *state) {
    Reversal *reversal = tour->context;
    link_build(tour->link, state, reversal->image);
    moves_list(tour->referee, state, &tour->moves, &tour->budget);
    for (size_t i = 0; i < tour->moves.count; i++) {
        if (has_image(reversal, state, tour->moves.moves[i]))
            continue;
        tour_demand(tour);
        list_replies(reversal, state, tour->moves.moves[i], &tour->budget);
        for (size_t j = 0; j < reversal->replies.count && tour_goes_on(tour); j++)
            if (restores(reversal, j))
                tour_option(tour, reversal->replied);
    }
}

bool reversal_check(Reversal *reversal, const State *state, Allowance allowance, Inspection *inspection,
                    Error *error) {
    Tour *tour = &reversal->tour;
    Link *link = reversal->link;
    tour_close(tour);
    *tour = (Tour){.referee = link->source,
                   .link = link,
                   .context = reversal,
                   .allowance = allowance,
                   .inspection = inspection};
    if (!tour_open(tour, error) || !tour_inspect(tour, state, NULL, examine, error) ||
        !tour_rank(tour, demand_finite_image, "V1", "from here the image can go on for ever", error))
        return false;
    free(tour->ranks);
    tour->ranks = NULL;
    return link->mapping->has_rank ||
           tour_rank(tour, demand_progress, "V4",
                     "no rank exists: from here, moves without an image and their replies can go on for ever",
                     error);
}

bool mapping_check(Link *link, const State *state, const State *image, Allowance allowance,
                   Inspection *inspection, Error *error) {
    if (!link->mapping->is_reversible)
        return homomorphism_check(link, state, image, allowance, inspection, error);
    Reversal *reversal = reversal_new(link);
    const bool is_done =
        reversal ? reversal_check(reversal, state, allowance, inspection, error) : error_out_of_memory(error);
    reversal_free(reversal);
    return is_done;
}
