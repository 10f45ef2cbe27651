/* Checks a file's own claims and mappings, and then those of their images, on which the mappings' use rests.
 */
#include <inttypes.h>

#include "runtime/commands/proofs/inspection_view.h"
#include "runtime/commands/proofs/verify.h"
#include "runtime/game/state.h"
#include "runtime/mappings/declared.h"
#include "runtime/mappings/homomorphism.h"
#include "runtime/mappings/positional.h"
#include "runtime/mappings/reducible.h"
#include "runtime/mappings/tracker.h"

typedef struct {
    Command *command;
    json_t *claims;
    bool holds, is_proved;
    Text prefix; /* the mappings that lead to the game being checked, each with a `+` */
} Review;

/* One claim, and what came of checking it. */
typedef struct {
    const char *name, *conditions;
    const char *unit; /* what its stops are called */
    Referee *referee;
    Link *link; /* or NULL */
    Inspection inspection;
} Item;

static void write_figures(const Item *item, Text *text) {
    const Inspection *inspection = &item->inspection;
    if (item->link && item->link->mapping->is_reversible)
        text_format(text, "  %" PRIu64 " moves have an image, and %" PRIu64 " are reversible\n",
                    inspection->imaged, inspection->reversed);
    else if (inspection->several)
        text_format(text,
                    "  %" PRIu64 " of its %" PRIu64 " states have several images, and the most is %" PRIu64
                    "\n",
                    inspection->several, inspection->states, inspection->most_images);
    if (inspection->losses)
        text_format(text, "  %sthe side to move loses in %" PRIu64 "\n",
                    item->link ? "by the image's strategy, " : "", inspection->losses);
}

static void write_verdict(const Review *review, const Item *item, Text *text) {
    const Inspection *inspection = &item->inspection;
    text_format(text, "%s%s", text_string(&review->prefix), item->name);
    if (item->link)
        text_format(text, " (to %s)", item->link->mapping->image->title);
    if (inspection->failing) {
        text_format(text, ": fails for %" PRIu64 " of %" PRIu64 " pairs\n", inspection->failing,
                    inspection->stops);
    } else if (inspection->condition) {
        text_add(text, ": fails\n");
    } else if (inspection->is_exhaustive) {
        text_format(text, ": proved; %s hold for all %" PRIu64 " %s\n", item->conditions, inspection->stops,
                    item->unit);
        write_figures(item, text);
    } else {
        text_format(text,
                    ": too large to exhaust, so this is no proof; no flaw was found in the nearest %" PRIu64
                    " %s, nor in %" PRIu64 " along random games\n",
                    inspection->stops, item->unit, inspection->samples);
    }
}

static void put_figure(Command *command, json_t *json, const char *key, uint64_t number) {
    command_set(command, json, key, json_integer((json_int_t)number));
}

static json_t *describe(Command *command, const Item *item, const char *name) {
    const Inspection *inspection = &item->inspection;
    const bool is_reversible = item->link && item->link->mapping->is_reversible;
    json_t *json =
        json_pack("{s:o, s:b, s:b}", "claim", json_of_string(name), "holds", !inspection->condition, "proved",
                  inspection->is_exhaustive && !inspection->condition);
    put_figure(command, json, item->link ? "pairs" : "checked", inspection->stops);
    put_figure(command, json, "sampled", inspection->samples);
    if (!inspection->is_exhaustive)
        return json;
    put_figure(command, json, "states", inspection->states ? inspection->states : inspection->stops);
    if (is_reversible) {
        put_figure(command, json, "moves_with_image", inspection->imaged);
        put_figure(command, json, "reversible_moves", inspection->reversed);
    } else if (item->link) {
        put_figure(command, json, "with_several_images", inspection->several);
        put_figure(command, json, "most_images", inspection->most_images);
        put_figure(command, json, "failing_pairs", inspection->failing);
    }
    if (inspection->losses)
        put_figure(command, json, "losses", inspection->losses);
    return json;
}

/* Adds the item to the answer, if its check was finished, and releases it. */
static bool conclude(Review *review, Item *item, bool is_done) {
    Command *command = review->command;
    const Inspection *inspection = &item->inspection;
    Text name = {0};
    text_format(&name, "%s%s", text_string(&review->prefix), item->name);
    if (is_done) {
        write_verdict(review, item, &command->text);
        command_append(command, review->claims, describe(command, item, text_string(&name)));
        review->is_proved &= inspection->is_exhaustive && !inspection->condition;
        if (item->link && !json_is_integer(json_object_get(command->json, "pairs")))
            command_put(command, "pairs", json_integer((json_int_t)inspection->stops));
    }
    if (is_done && inspection->condition) {
        json_t *counterexample = inspection_view(inspection, item->referee, item->link, &command->text);
        command_set(command, counterexample, "claim", json_of_text(&name));
        if (review->holds)
            command_put(command, "counterexample", counterexample);
        else
            json_decref(counterexample);
        review->holds = false;
    }
    command->has_lost_memory |= name.failed || review->prefix.failed;
    text_free(&name);
    inspection_free(&item->inspection);
    return is_done;
}

static bool check_sets(Review *review, Referee *referee, Error *error) {
    const Allowance allowance = command_allowance(review->command);
    if (referee->program->claims->form == SETS_REDUCIBLE) {
        Item item = {.name = "reducible", .conditions = "Q1 to Q4", .unit = "states", .referee = referee};
        return conclude(review, &item, reducible_check(referee, allowance, &item.inspection, error));
    }
    Item item = {.name = "positional", .conditions = "P1 to P3", .unit = "marked states", .referee = referee};
    Family family;
    const bool is_done = family_begin(&family, referee, error) &&
                         family_read_claim(&family, referee, error) &&
                         positional_check(&family, referee, allowance, &item.inspection, error);
    family_free(&family);
    return conclude(review, &item, is_done);
}

static bool check_strategy(Review *review, Referee *referee, const State *state, Error *error) {
    Item item = {.name = "strategy", .conditions = "S1 to S4", .unit = "states", .referee = referee};
    return conclude(
        review, &item,
        declared_check(referee, state, command_allowance(review->command), &item.inspection, error));
}

/* Brings the tracker's line to the image of the source's position. At the source's start, H0 asks for the
 * image's own. */
static bool find_image(Tracker *tracker, const Line *source, Allowance allowance, Error *error) {
    Link *link = &tracker->link;
    const State *state = line_state(source);
    referee_start(link->source, link->source_scratch);
    if (!link->mapping->is_reversible && state_equal(link->source->program, state, link->source_scratch))
        referee_start(link->image, tracker->joined);
    else if (line_length(source) > 0)
        return tracker_follow(tracker, source, NULL, allowance.whole, error);
    else if (!homomorphism_join(link, state, tracker->joined, allowance, error))
        return false;
    return line_restart(tracker->line, tracker->joined, 0, error);
}

static bool check_link(Review *review, Link *link, const State *state, const State *image, Error *error) {
    const Allowance allowance = command_allowance(review->command);
    const Mapping *mapping = link->mapping;
    Item item = {.name = mapping->name,
                 .conditions = "H0 to H4",
                 .unit = "pairs",
                 .referee = link->source,
                 .link = link};
    const bool is_whole = option_is_given(&review->command->options, OPTION_WHOLE) &&
                          (mapping->has_relation || mapping->has_function) && !mapping->is_reversible;
    if (is_whole)
        return conclude(review, &item, homomorphism_check_whole(link, allowance, &item.inspection, error));
    item.conditions = mapping->is_reversible ? "V1 to V4" : item.conditions;
    item.unit = mapping->is_reversible ? "states" : item.unit;
    return conclude(review, &item, mapping_check(link, state, image, allowance, &item.inspection, error));
}

static bool check_game(Review *review, const Line *line, Error *error);

static bool check_mapping(Review *review, const Line *line, uint32_t index, Error *error) {
    Tracker tracker;
    const size_t length = review->prefix.length;
    bool is_done = tracker_open(&tracker, line_referee(line)->game, index, error) &&
                   find_image(&tracker, line, command_allowance(review->command), error) &&
                   check_link(review, &tracker.link, line_state(line), line_state(tracker.line), error);
    if (is_done && review->holds) {
        text_format(&review->prefix, "%s+", tracker.link.mapping->name);
        is_done = check_game(review, tracker.line, error);
        text_cut(&review->prefix, length);
    }
    tracker_close(&tracker);
    return is_done;
}

/* An image's winning sets say nothing of the source, so they are left to the image's own file. */
static bool check_game(Review *review, const Line *line, Error *error) {
    Referee *referee = line_referee(line);
    const Claims *claims = referee->program->claims;
    if (!claims)
        return true;
    bool is_done =
        (claims->form == SETS_UNCLAIMED || review->prefix.length || check_sets(review, referee, error)) &&
        (!claims->has_strategy || check_strategy(review, referee, line_state(line), error));
    for (uint32_t i = 0; is_done && i < claims->mapping_count; i++)
        is_done = check_mapping(review, line, i, error);
    return is_done;
}

bool verify_claims(Command *command, bool *holds, Error *error) {
    if (!command->program->claims)
        return error_set(
            error, ERROR_USAGE,
            "%s makes no claims and has no mappings; to check a certificate, give --certificate FILE",
            command->program->title);
    Review review = {.command = command, .claims = json_array(), .holds = true, .is_proved = true};

    const bool is_done = check_game(&review, command->line, error);
    command_put(command, "claims", review.claims);
    command_put(command, "proved", json_boolean(is_done && review.is_proved));
    text_free(&review.prefix);
    *holds = review.holds;
    return is_done;
}
