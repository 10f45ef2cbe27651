#include "runtime/mappings/tracker.h"

#include <stdlib.h>

#include "runtime/game/notation.h"
#include "runtime/game/state.h"
#include "runtime/mappings/homomorphism.h"

bool tracker_open(Tracker *tracker, const Game *game, uint32_t index, Error *error) {
    *tracker = (Tracker){0};
    if (!link_open(&tracker->link, game, index, error))
        return false;
    const Mapping *mapping = tracker->link.mapping;
    tracker->reversal = mapping->is_reversible ? reversal_new(&tracker->link) : NULL;
    tracker->referee = referee_new(game->images[index], 0);
    tracker->state = state_new(game->program, 1);
    tracker->joined = state_new(mapping->image, 1);
    if (!tracker->referee || !tracker->state || !tracker->joined ||
        (mapping->is_reversible && !tracker->reversal))
        return error_out_of_memory(error);
    tracker->line = line_new(tracker->referee, error);
    return tracker->line != NULL;
}

void tracker_close(Tracker *tracker) {
    line_free(tracker->line);
    referee_free(tracker->referee);
    reversal_free(tracker->reversal);
    link_close(&tracker->link);
    free(tracker->state);
    free(tracker->joined);
    *tracker = (Tracker){0};
}

/* A strategy is worth nothing unless its move is carried over, so the time and the nodes do not limit that.
 */
static Budget budget_unlimited(const Budget *budget) {
    Budget own = {.interrupted = budget->interrupted, .clock = budget->clock};
    budget_start(&own);
    return own;
}

static bool refuse_move(Tracker *tracker, const Budget *budget, Referee *referee, const State *state,
                        Move move, Error *error) {
    tracker->is_placed = false;
    if (budget->stop)
        return budget_error(budget, error);
    if (!link_check(&tracker->link, error))
        return false;
    Text name = {0};
    notation_write(referee, state, move, &name);
    error_set(error, ERROR_INPUT,
              "the mapping %s has no counterpart for the move %s of %s; `verify` shows why",
              tracker->link.mapping->name, text_string(&name), referee->program->title);
    text_free(&name);
    return false;
}

static bool place(Tracker *tracker, const Line *source, size_t length, Budget *budget, Error *error) {
    state_copy(tracker->link.source->program, tracker->state, line_state_before(source, length));
    tracker->length = length;
    tracker->is_placed = homomorphism_join(&tracker->link, tracker->state, tracker->joined,
                                           (Allowance){.whole = budget}, error) &&
                         line_restart(tracker->line, tracker->joined, 0, error);
    return tracker->is_placed;
}

static void advance(Tracker *tracker, Move move) {
    referee_apply(tracker->link.source, tracker->state, move);
    tracker->length++;
}

static bool find_ranks(Tracker *tracker, Budget *budget, Error *error) {
    Inspection inspection = {0};
    const bool is_done =
        reversal_check(tracker->reversal, tracker->state, (Allowance){.whole = budget}, &inspection, error);
    const char *condition = inspection.condition;
    const bool is_exhaustive = inspection.is_exhaustive;
    inspection_free(&inspection);
    if (is_done && condition)
        return error_set(error, ERROR_INPUT, "the mapping %s breaks %s; `verify` shows where",
                         tracker->link.mapping->name, condition);
    return is_done && (is_exhaustive || error_set(error, ERROR_BUDGET,
                                                  "the game is too large to search for a rank: give %s one, "
                                                  "with `reversible rank NUMBER`",
                                                  tracker->link.mapping->name));
}

/* A move that has an image needs no reply, but one that lowers the rank does as well, and is often found
 * sooner. */
static bool find_reply(Tracker *tracker, Move move, Move *reply, Budget *own, Error *error) {
    const bool needs_ranks =
        !tracker->link.mapping->has_rank && !reversal_has_rank(tracker->reversal, tracker->state);
    if (needs_ranks && !find_ranks(tracker, own, error))
        return false;
    *reply = reversal_reply(tracker->reversal, tracker->state, move, true, own);
    if (*reply == NO_MOVE &&
        link_lower(&tracker->link, tracker->state, move, line_state(tracker->line), own) == NO_MOVE)
        *reply = reversal_reply(tracker->reversal, tracker->state, move, false, own);
    if (*reply != NO_MOVE) {
        advance(tracker, move);
        advance(tracker, *reply);
    }
    return link_check(&tracker->link, error);
}

static bool follow(Tracker *tracker, const Line *source, Move *reply, Budget *own, Error *error) {
    Link *link = &tracker->link;
    const size_t length = line_length(source);
    const bool is_on_line =
        tracker->is_placed && tracker->length <= length &&
        state_equal(link->source->program, tracker->state, line_state_before(source, tracker->length));
    if (tracker->reversal) {
        if (reply && is_on_line && tracker->length + 1 == length &&
            !find_reply(tracker, line_move(source, length - 1), reply, own, error))
            return false;
        return (reply && *reply != NO_MOVE) || place(tracker, source, length, own, error);
    }
    if (!is_on_line && !place(tracker, source, 0, own, error))
        return false;
    while (tracker->length < length) {
        const Move move = line_move(source, tracker->length);
        const Move image_move = link_lower(link, tracker->state, move, line_state(tracker->line), own);
        if (image_move == NO_MOVE)
            return refuse_move(tracker, own, link->source, tracker->state, move, error);
        if (!line_play(tracker->line, image_move, error))
            return false;
        advance(tracker, move);
    }
    return link_check(link, error);
}

bool tracker_follow(Tracker *tracker, const Line *source, Move *reply, Budget *budget, Error *error) {
    Budget own = budget_unlimited(budget);
    own.memory_limit = budget->memory_limit;
    if (reply)
        *reply = NO_MOVE;
    return follow(tracker, source, reply, &own, error);
}

bool tracker_lift(Tracker *tracker, Move image_move, Move *move, Budget *budget, Error *error) {
    Budget own = budget_unlimited(budget);
    *move = link_lift(&tracker->link, tracker->state, line_state(tracker->line), image_move, &own);
    if (*move == NO_MOVE)
        return refuse_move(tracker, &own, tracker->referee, line_state(tracker->line), image_move, error);
    advance(tracker, *move);
    return line_play(tracker->line, image_move, error) && link_check(&tracker->link, error);
}
