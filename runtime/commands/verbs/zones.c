#include <inttypes.h>
#include <stdlib.h>

#include "runtime/commands/geometry/zone_view.h"
#include "runtime/formats/move_list.h"
#include "runtime/geometry/zones/auxiliary.h"
#include "runtime/geometry/zones/skirmish.h"

enum {
    USUAL_HORIZON = 4,
    ZONES_IN_TEXT = 8,
    ZONES_IN_JSON = 200,
    MOST_SEPARATE_ZONES = 1000000, /* with more main trajectories, each bundle has one zone */
    MOST_SORTED_ZONES = 100000,    /* more are not put in order of quality */
    MOST_SERVED_ZONES = 200,       /* the best so many bundles get auxiliary zones */
    SKIRMISH_NODES = 200000,       /* shared among the zones that are shown */
    LEAST_SKIRMISH_NODES = 200,
    REGION_NODES = 50000, /* for each point */
};

typedef struct {
    Command *command;
    const Options *options;
    const Program *program;
    Atlas atlas;
    int32_t horizon;
    Point origin;       /* --main, or NOWHERE */
    const Piece *guest; /* --region, or NULL */
    size_t first_move;  /* the line's moves from here on are those of --along */
    Survey survey;      /* the attack zones */
    Survey helpers;     /* those that serve them */
    Rater rater;
    bool is_by_bundle;
    json_t *zones;
    int64_t shown, to_show;
} Report;

static bool is_wanted(const Report *report, const Attack *attack) {
    return (report->origin == NOWHERE || report->origin == attack->route.piece->point) &&
           (!option_is_given(report->options, OPTION_KIND) ||
            option_is(report->options, OPTION_KIND, zone_kind_name(attack->kind)));
}

static bool is_whole(const Report *report, const Attack *attack) {
    return report->is_by_bundle || attack->kind != ZONE_ATTACK;
}

static PathTally count_zones(const Report *report, const Survey *survey) {
    PathTally count = {0};
    for (const Attack *attack = survey->attacks; attack < survey->attacks + survey->attack_count; attack++)
        if (is_wanted(report, attack))
            count = tally_add(count, is_whole(report, attack) ? (PathTally){1, 1} : attack->bundle.count);
    return count;
}

static Zone outline(const Report *report, const Attack *attack, int64_t rank) {
    const bool is_translated = option_is_given(report->options, OPTION_ALONG);
    const bool has_lead = zone_has_lead(&report->atlas, attack->route.piece) &&
                          (!is_translated || report->program->turn_order == TURNS_TOGETHER);
    return zone_outline(&report->survey, attack, rank, has_lead);
}

static bool has_region(const Report *report, const Attack *attack) {
    return report->guest && attack->kind == ZONE_ATTACK && report->guest != attack->route.piece &&
           report->guest != attack->target;
}

static void find_helpers(Report *report) {
    const Survey *survey = &report->survey;
    report->helpers = survey_new(&report->atlas);
    /* Where there are too many zones to take one by one, only those asked for by kind are looked for. */
    if (option_is_given(report->options, OPTION_KIND) ? option_is(report->options, OPTION_KIND, "attack")
                                                      : report->is_by_bundle)
        return;
    for (size_t index = 0; index < survey->attack_count && index < MOST_SERVED_ZONES; index++) {
        const Attack *attack = &survey->attacks[index];
        Zone zone = outline(report, attack, report->is_by_bundle ? WHOLE_BUNDLE : 0);
        if (!report->is_by_bundle)
            zone_fill(survey, &zone);
        auxiliaries_add(&report->helpers, &zone, report->horizon);
        if (zone.path && has_region(report, attack) && !attack->target) {
            const Region region = region_find(survey, &zone, report->guest, MAX_SLOTS, REGION_NODES);
            if (region.gateways)
                auxiliaries_add_gateways(&report->helpers, &zone, report->guest, region.gateways);
        }
        zone_free(&zone);
    }
}

/* The steps of a concurrent turn take effect together, at its end. */
static Translation translate(Report *report, Zone *zone) {
    const Line *line = report->command->line;
    Translation translation = translation_start(&report->atlas, zone, &zone->arena);
    Move *moves = atlas_allocate(&report->atlas, &zone->arena, line_length(line), sizeof *moves);
    size_t count = 0;
    for (size_t index = report->first_move; moves && index < line_length(line); index++) {
        const State *state = line_state_before(line, index + 1);
        moves[count++] = line_move(line, index);
        if (report->program->turn_order != TURNS_ALTERNATE && state_is_mid_turn(report->program, state))
            continue;
        translation = translation_follow(&report->atlas, &translation, moves, count, state, &zone->arena);
        count = 0;
    }
    return translation;
}

static bool show_zone(Report *report, Zone *zone, Error *error) {
    if (!atlas_check(&report->atlas, error))
        return false;
    ZoneView view = {report->command, &report->atlas, zone, .number = ++report->shown,
                     .state = line_state(report->command->line)};
    const bool is_translated = option_is_given(report->options, OPTION_ALONG);
    if (!report->is_by_bundle || is_translated)
        zone_fill(&report->survey, zone);
    Translation translation = {0};
    if (is_translated) {
        translation = translate(report, zone);
        view.translation = &translation;
    } else {
        view.rater = &report->rater;
        view.status = skirmish_status(&report->survey, zone,
                                      LEAST_SKIRMISH_NODES + SKIRMISH_NODES / (uint64_t)report->to_show);
    }
    Region region = {0};
    if (has_region(report, zone->attack)) {
        region = region_find(&report->survey, zone, report->guest, WHOLE_REGION, REGION_NODES);
        view.region = &region;
    }
    return zone_view_show(&view, report->zones, error);
}

/* What is learned of the zones of all the bundles, whether or not they are shown. */
typedef struct {
    PathTally negations;
    int64_t bundles, stops;
} Totals;

/* Shows the survey's zones until `limit` are shown. With `totals`, it outlines the others too. */
static bool show_zones(Report *report, const Survey *survey, int64_t limit, Totals *totals, Error *error) {
    for (const Attack *attack = survey->attacks; attack < survey->attacks + survey->attack_count; attack++) {
        const int64_t count = is_whole(report, attack) ? 1 : attack->bundle.count.exact;
        for (int64_t rank = 0; is_wanted(report, attack) && rank < count && (totals || report->shown < limit);
             rank++) {
            Zone zone = outline(report, attack, is_whole(report, attack) ? WHOLE_BUNDLE : rank);
            if (totals)
                *totals = (Totals){tally_add(totals->negations, zone_count_negations(&zone)),
                                   totals->bundles + (int64_t)zone.negation_count,
                                   totals->stops + (int64_t)zone.mark_count};
            const bool is_done =
                report->shown < limit ? show_zone(report, &zone, error) : atlas_check(&report->atlas, error);
            zone_free(&zone);
            if (!is_done)
                return false;
        }
    }
    return true;
}

/* Shows the attack zones by falling quality, and among equals in the survey's order. */
static bool show_best_zones(Report *report, int64_t limit, Error *error) {
    const Survey *survey = &report->survey;
    int32_t longest = 0;
    for (size_t index = 0; index < survey->attack_count; index++)
        longest =
            survey->attacks[index].route.length > longest ? survey->attacks[index].route.length : longest;
    Point *path = atlas_allocate(&report->atlas, &report->atlas.arena, (size_t)longest + 1, sizeof *path);
    bool is_done = atlas_check(&report->atlas, error);
    for (int quality = QUALITY_VULNERABLE; quality >= 0; quality = quality ? quality / 2 : -1) {
        for (const Attack *attack = survey->attacks; attack < survey->attacks + survey->attack_count;
             attack++) {
            const int64_t count = is_wanted(report, attack) ? attack->bundle.count.exact : 0;
            for (int64_t rank = 0; is_done && rank < count && report->shown < limit; rank++) {
                if ((int)rater_rank(&report->rater, attack, rank, path) != quality)
                    continue;
                Zone zone = outline(report, attack, rank);
                is_done = show_zone(report, &zone, error);
                zone_free(&zone);
            }
        }
    }
    return is_done;
}

static void put_totals(const Report *report, const Totals *totals) {
    Command *command = report->command;
    command_put(command, "negations", json_of_tally(totals->negations));
    command_put(command, "negation_bundles", json_integer(totals->bundles));
    command_put(command, "negation_stops", json_integer(totals->stops));
    if (option_is_given(report->options, OPTION_EACH))
        return;
    text_add(&command->text, "each attack zone is that of a whole bundle; together they have ");
    tally_write(totals->negations, "negation", "negations", &command->text);
    text_format(&command->text, ", in %" PRId64 " bundles\n", totals->bundles);
}

static int64_t least_of(int64_t left, int64_t right) {
    return left < right ? left : right;
}

/* The attack zones come first, but leave up to a quarter of the room to the others. */
static bool show_all(Report *report, PathTally attacks, PathTally helpers, Error *error) {
    Command *command = report->command;
    int64_t limit = option_is_given(report->options, OPTION_EACH) ? 0 : ZONES_IN_TEXT;
    if (option_is_given(report->options, OPTION_JSON))
        limit = report->is_by_bundle ? INT32_MAX : ZONES_IN_JSON;
    limit = option_number(report->options, OPTION_LIMIT, limit);
    report->to_show = least_of(limit, tally_add(attacks, helpers).exact);
    Totals totals = {0};
    const int64_t room = limit - least_of(limit / 4, helpers.exact);
    const bool is_sorted =
        report->rater.situational && !report->is_by_bundle && attacks.exact <= MOST_SORTED_ZONES;
    if (!(is_sorted
              ? show_best_zones(report, room, error)
              : show_zones(report, &report->survey, room, report->is_by_bundle ? &totals : NULL, error)) ||
        !show_zones(report, &report->helpers, limit, NULL, error))
        return false;
    if (report->shown > 0)
        text_format(&command->text, "\n%s", zone_view_legend(report->guest));
    if (report->shown > 0 && report->shown < tally_add(attacks, helpers).exact)
        text_add(&command->text,
                 "there are more zones: --main picks a piece, --kind a kind, and --limit shows more\n");
    if (report->is_by_bundle)
        put_totals(report, &totals);
    Sketch sketch = sketch_of_position(command, &report->atlas);
    const bool needs_board =
        report->shown == 0 && (limit > 0 || option_is_given(report->options, OPTION_SVG));
    return atlas_check(&report->atlas, error) && (!needs_board || sketch_finish(&sketch, true, error));
}

static bool read_piece(const Report *report, Option option, const Piece **piece, Error *error) {
    Point point = NOWHERE;
    if (!option_is_given(report->options, option))
        return true;
    if (!option_point(report->command, option, &point, error))
        return false;
    *piece = atlas_piece_at(&report->atlas, point);
    if (!*piece)
        return error_set(error, ERROR_INPUT, "%s: neither side has a piece on %s", option_name(option),
                         option_text(report->options, option));
    return report->program->board.is_shared || require_reach(report->program, (*piece)->kind, error);
}

static bool read_options(Report *report, Error *error) {
    const Piece *main = NULL;
    if (!read_piece(report, OPTION_MAIN, &main, error) ||
        !read_piece(report, OPTION_REGION, &report->guest, error))
        return false;
    report->origin = main ? main->point : NOWHERE;
    report->horizon = (int32_t)option_number(report->options, OPTION_HORIZON, USUAL_HORIZON);
    const char *along = option_text(report->options, OPTION_ALONG);
    if (along && report->guest)
        return error_set(error, ERROR_USAGE,
                         "--region does not go with --along; play the moves with --moves");
    report->first_move = line_length(report->command->line);
    return !along || move_list_play(report->command->line, along, error) || error_prefix(error, "--along: ");
}

static void put_summary(const Report *report, PathTally attacks, PathTally helpers) {
    Command *command = report->command;
    command_put(command, "horizon", json_integer(report->horizon));
    command_put(command, "count", json_of_tally(tally_add(attacks, helpers)));
    command_put(command, "attacks", json_of_tally(attacks));
    tally_write(attacks, "attack zone", "attack zones", &command->text);
    if (helpers.exact > 0)
        text_format(&command->text, " and %" PRId64 " of other kinds", helpers.exact);
    text_format(&command->text, " within a horizon of %d", report->horizon);
    if (option_is_given(report->options, OPTION_ALONG))
        text_format(&command->text, ", translated along %zu moves",
                    line_length(command->line) - report->first_move);
    else if (report->program->turn_order == TURNS_TOGETHER)
        text_add(&command->text, ", with both sides to move");
    else
        text_format(&command->text, ", with %s to move",
                    report->program->sides[state_mover(report->program, report->atlas.state)]);
    text_add(&command->text, report->survey.attack_count ? "\n" : "; --horizon looks further\n");
}

static bool answer(Report *report, const State *state, Error *error) {
    Command *command = report->command;
    if (!require_reach(report->program, NO_INDEX, error) ||
        !atlas_open(&report->atlas, command->referee, state, NULL, &command->budget, error) ||
        !read_options(report, error))
        return false;
    report->survey = survey_attacks(&report->atlas, report->horizon, NOWHERE);
    report->survey.has_detours = option_is_given(report->options, OPTION_DETOURS);
    report->is_by_bundle = option_is_given(report->options, OPTION_BUNDLES) ||
                           count_zones(report, &report->survey).exact > MOST_SEPARATE_ZONES;
    find_helpers(report);
    if (!option_is_given(report->options, OPTION_ALONG))
        rater_open(&report->rater, command, &report->survey);
    if (!atlas_check(&report->atlas, error))
        return false;
    const PathTally attacks = count_zones(report, &report->survey);
    const PathTally helpers = count_zones(report, &report->helpers);
    put_summary(report, attacks, helpers);
    rater_show_values(&report->rater);
    report->zones = json_array();
    const bool is_done = show_all(report, attacks, helpers, error);
    command_put(command, "zones", report->zones);
    const uint64_t local_nodes = skirmish_nodes(&report->atlas) + report->rater.chart.trials;
    command_put(command, "local_nodes", json_integer((json_int_t)local_nodes));
    command_put(command, "seconds", json_real(budget_seconds(&command->budget)));
    return is_done;
}

static bool run(Command *command, Error *error) {
    Report report = {.command = command, .options = &command->options, .program = command->program};
    /* --along plays on the line. */
    State *state = state_new(command->program, 1);
    if (!state)
        return error_out_of_memory(error);
    state_copy(command->program, state, line_state(command->line));
    const bool is_done = answer(&report, state, error);
    rater_close(&report.rater);
    atlas_close(&report.atlas);
    free(state);
    return is_done;
}

const Verb verb_zones = {
    .name = "zones",
    .summary = "draw each attack with all that can interfere in time",
    .needs = NEEDS_POSITION,
    .options = OPTION_LIST(OPTION_HORIZON, OPTION_MAIN, OPTION_KIND, OPTION_BUNDLES, OPTION_DETOURS,
                           OPTION_ALONG, OPTION_REGION, OPTION_QUALITY, OPTION_LIMIT, OPTION_SVG),
    .run = run,
};
