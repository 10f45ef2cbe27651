#include "runtime/commands/solving/solve_concurrent.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/commands/proofs/strategies.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"
#include "runtime/search/concurrent/conclusive.h"
#include "runtime/search/concurrent/mixed.h"

static const double LEAST_SHARE = 1e-6, PLACES = 1e6;

/* The answer is for `side`. Its duel has the parts of the position listed. */
typedef struct {
    Command *command;
    Duel duel;
    const Junction *root;
    int side;
    Surety sureties[SIDE_COUNT];
    bool needs_every_part;
} Report;

static const char *const surety_words[] = {[SURE_OF_NOTHING] = "not conclusive",
                                           [SURE_TO_HOLD] = "holds the draw, if need be by endless play",
                                           [SURE_OF_SAFETY] = "conclusive draw",
                                           [SURE_TO_WIN] = "conclusive win"};

/* Appends a part's steps, with commas between them. The second side's come after any of the first's. */
static void write_part(Report *report, int side, uint32_t part, Text *text) {
    Referee *referee = report->command->referee;
    State *state = state_new(referee->program, 1);
    text->failed |= !state;
    if (!state)
        return;
    state_copy(referee->program, state, line_state(report->command->line));
    for (int each = 0; each <= side; each++) {
        const Move *steps = duel_steps(&report->duel, each, each == side ? part : 0);
        for (uint32_t i = 0; i < report->duel.parts[each].length; i++) {
            if (each == side) {
                text_add(text, i ? "," : "");
                notation_write(referee, state, steps[i], text);
            }
            referee_apply(referee, state, steps[i]);
        }
    }
    free(state);
}

/* Appends the part to `text`, and returns it as JSON. */
static json_t *put_part(Report *report, int side, uint32_t part, Text *text) {
    Text name = {0};
    write_part(report, side, part, &name);
    text_add(text, text_string(&name));
    json_t *json = json_of_text(&name);
    text_free(&name);
    return json;
}

static const char *value_word(Surety surety) {
    return surety == SURE_TO_WIN ? "win" : surety == SURE_OF_NOTHING ? "unknown" : "draw";
}

/* A draw that only one side is sure of is a bound: by guessing well, that side may do better. */
static void put_value(Report *report) {
    Command *command = report->command;
    const Surety own = report->sureties[report->side];
    const Surety other = report->sureties[!report->side];
    const bool is_decisive = own == SURE_TO_WIN || other == SURE_TO_WIN;
    const bool is_exact = is_decisive || (own && other);
    const bool is_sound = !history_decides(command->program);
    const char *value = other == SURE_TO_WIN ? "loss" : value_word(own);
    const uint32_t turns = report->root->turns[FORCE_WIN][own == SURE_TO_WIN ? report->side : !report->side];
    const bool has_length = is_decisive && duel_is_complete(&report->duel);
    command_put(command, "value", json_string(value));
    command_put(command, "proved", json_boolean(is_sound && is_exact));
    command_put(command, "conclusive", json_boolean(own >= SURE_OF_SAFETY));
    command_put(command, "plies", has_length ? json_integer(turns) : json_null());

    const char *name = command->program->sides[report->side];
    if (!own && !is_decisive) {
        text_format(&command->text, "value: %s has no conclusive strategy\n", name);
        return;
    }
    text_format(&command->text, "value: %s%s for %s", is_exact ? "" : "at least a ", value, name);
    if (is_decisive && turns)
        text_format(&command->text, " in %s%" PRIu32 " turn%s", has_length ? "" : "at most ", turns,
                    turns == 1 ? "" : "s");
    if (report->root->verdict != VERDICT_ONGOING)
        text_add(&command->text, " (the game is over)\n");
    else if (is_sound)
        text_format(&command->text, " (%s%s)\n", is_exact ? "proved, " : "",
                    own == SURE_TO_HOLD ? "perhaps by endless play" : "conclusive");
    else
        text_add(&command->text, " (not proved: the rule on repetition was set aside)\n");
}

static void put_best(Report *report) {
    Command *command = report->command;
    const int side = report->side;
    const uint32_t count = report->sureties[side] ? report->root->counts[side] : 0;
    const uint32_t first = conclusive_part(&report->duel, report->root, side);
    json_t *best = json_array();
    if (count) {
        text_add(&command->text, "best:  ");
        command_append(command, best, put_part(report, side, first, &command->text));
    }
    for (uint32_t part = 0; part < count && report->needs_every_part; part++) {
        uint32_t turns;
        if (part == first ||
            conclusive_rate(&report->duel, report->root, side, part, &turns) < report->sureties[side])
            continue;
        text_add_char(&command->text, ' ');
        command_append(command, best, put_part(report, side, part, &command->text));
    }
    text_add(&command->text, count ? "\n" : "");
    command_put(command, "best", best);
}

static void put_sides(Report *report, Text *text) {
    const char *const *names = report->command->program->sides;
    static const char *const keys[] = {"none", "endless", "draw", "win"};
    json_t *sides = json_object();
    text_add_char(text, '\n');
    for (int side = 0; side < SIDE_COUNT; side++) {
        const Surety surety = report->sureties[side];
        text_format(text, "%s: %s\n", names[side], surety ? surety_words[surety] : "no conclusive strategy");
        command_set(report->command, sides, names[side], json_string(keys[surety]));
    }
    command_put(report->command, "guarantees", sides);
}

static void put_every_part(Report *report, Text *text) {
    json_t *moves = json_array();
    for (uint32_t part = 0; part < report->root->counts[report->side]; part++) {
        uint32_t turns;
        const Surety surety = conclusive_rate(&report->duel, report->root, report->side, part, &turns);
        text_add(text, part ? "  " : "\n  ");
        json_t *name = put_part(report, report->side, part, text);
        text_format(text, "  %s\n", surety_words[surety]);
        command_append(report->command, moves,
                       json_pack("{s:o, s:s, s:b, s:o}", "move", name, "value", value_word(surety),
                                 "conclusive", surety >= SURE_OF_SAFETY, "plies",
                                 surety == SURE_TO_WIN ? json_integer(turns) : json_null()));
    }
    command_put(report->command, "moves", moves);
}

static json_t *put_shares(Report *report, const double *shares, Text *text) {
    json_t *sides = json_object();
    for (int side = 0; shares && side < SIDE_COUNT; shares += report->root->counts[side++]) {
        const char *name = report->command->program->sides[side];
        json_t *list = json_array();
        text_format(text, "%s mixes:\n", name);
        for (uint32_t part = 0; part < report->root->counts[side]; part++) {
            if (shares[part] < LEAST_SHARE)
                continue;
            text_format(text, "  %.6f  ", shares[part]);
            command_append(
                report->command, list,
                json_pack("{s:o, s:f}", "move", put_part(report, side, part, text), "share", shares[part]));
            text_add_char(text, '\n');
        }
        command_set(report->command, sides, name, list);
    }
    return sides;
}

/* Adding 0 turns a negative zero into the usual one. */
static double rounded(double value) {
    return round(value * PLACES) / PLACES + 0.0;
}

static bool put_mixture(Report *report, Text *text, Error *error) {
    Mixture mixture;
    report->command->budget.activity = "solving the matrix games";
    const bool is_solved = mixed_solve(&report->duel, &mixture, error);
    const double value = rounded(report->side ? -mixture.value : mixture.value);
    const double low = rounded(report->side ? -mixture.high : mixture.low);
    const double high = rounded(report->side ? -mixture.low : mixture.high);
    const bool is_settled = mixture_is_settled(&mixture);
    text_format(text, "\nmixed value for %s, with 1 for a win and -1 for a loss: ",
                report->command->program->sides[report->side]);
    if (is_settled)
        text_format(text, "%.6f (both bounds agree)\n", value);
    else
        text_format(text, "about %.4f (an estimate; it lies between %.6f and %.6f)\n", value, low, high);
    command_put(report->command, "mixed",
                json_pack("{s:f, s:f, s:f, s:b, s:I, s:o}", "value", value, "low", low, "high", high,
                          "settled", is_settled, "passes", (json_int_t)mixture.passes, "strategies",
                          put_shares(report, mixture.shares, text)));
    free(mixture.shares);
    return is_solved;
}

static bool put_strategies(Report *report, Error *error) {
    Command *command = report->command;
    if (history_decides(command->program))
        return error_set(error, ERROR_INPUT, "the value is not proved, so there is no strategy to give");
    if (!report->sureties[0] && !report->sureties[1])
        return error_set(error, ERROR_INPUT,
                         "neither side has a pure strategy to give: both must mix their parts");
    Certificate certificate = {0};
    Finding findings[SIDE_COUNT];
    certificate_begin(&certificate, command->line);
    bool is_made = true;
    for (int side = 0; side < SIDE_COUNT && is_made; side++) {
        const Commission commission = {
            .claim = {.side = side,
                      .promise = report->sureties[side] == SURE_TO_WIN ? PROMISE_WIN : PROMISE_DRAW},
            .oracle = {conclusive_ask, &report->duel},
            .first = NO_MOVE};
        is_made =
            !report->sureties[side] || certify_claim(&certificate, command->line, commission,
                                                     &command->budget, &findings[certificate.count], error);
    }
    is_made = is_made && strategies_present(command, &certificate, findings, error);
    certificate_free(&certificate);
    return is_made;
}

static bool put_answer(Report *report, Error *error) {
    Command *command = report->command;
    report->root = duel_junction(&report->duel, 0);
    const bool is_over = report->root->verdict != VERDICT_ONGOING;
    if (!is_over && !duel_list_parts(&report->duel, line_state(command->line), error))
        return false;
    for (int side = 0; side < SIDE_COUNT; side++)
        report->sureties[side] = conclusive_surety(report->root, side);
    put_value(report);
    put_best(report);

    Text details = {0};
    put_sides(report, &details);
    if (report->needs_every_part)
        put_every_part(report, &details);
    const Surety *sureties = report->sureties;
    const bool is_exact =
        sureties[0] == SURE_TO_WIN || sureties[1] == SURE_TO_WIN || (sureties[0] && sureties[1]);
    const bool is_done = is_exact || put_mixture(report, &details, error);
    if (!option_is_given(&command->options, OPTION_EACH))
        text_add(&command->text, text_string(&details));
    command->text.failed |= details.failed;
    text_free(&details);
    return is_done && (!strategies_are_wanted(command) || put_strategies(report, error));
}

static void put_effort(Command *command, uint64_t states) {
    Text work = {0};
    text_format(&work, "%" PRIu64 " states and %" PRIu64 " nodes", states, command->budget.nodes);
    text_add(&command->text, option_is_given(&command->options, OPTION_EACH) ? "" : "\n");
    command_put(command, "method", json_string("concurrent"));
    command_put(command, "line", json_array());
    command_put(command, "states", json_integer((json_int_t)states));
    command_put(command, "nodes", json_integer((json_int_t)command->budget.nodes));
    command_put(command, "local_nodes", json_integer(0));
    command_put_effort(command, text_string(&work));
    text_free(&work);
}

static void put_unknown(Command *command, int side) {
    text_format(&command->text, "value: unknown for %s\n", command->program->sides[side]);
    command_put(command, "value", json_string("unknown"));
    command_put(command, "proved", json_false());
    command_put(command, "conclusive", json_null());
    command_put(command, "plies", json_null());
    command_put(command, "best", json_array());
}

bool solve_concurrent(Command *command, const SolveRequest *request, Error *error) {
    Report report = {.command = command,
                     .side = state_mover(command->program, line_state(command->line)),
                     .needs_every_part = request->needs_every_move};
    const bool needs_every_state =
        request->needs_every_move || request->needs_shortest || request->needs_every_state;
    const bool is_done = duel_open(&report.duel, command->line, &command->budget, error) &&
                         conclusive_solve(&report.duel, needs_every_state, error) &&
                         put_answer(&report, error);
    if (!is_done && error->kind == ERROR_BUDGET && !json_object_get(command->json, "value"))
        put_unknown(command, report.side);
    if (json_object_get(command->json, "value"))
        put_effort(command, report.duel.states.count);
    duel_free(&report.duel);
    return is_done;
}
