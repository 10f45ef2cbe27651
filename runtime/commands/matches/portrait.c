#include "runtime/commands/matches/portrait.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/commands/matches/contest.h"
#include "runtime/formats/encoding.h"
#include "runtime/game/history.h"
#include "runtime/interpreter/support.h"

/* A target has a note for each side. */
static Ending *ending_of(Portrait *portrait, const Note *note) {
    Ending *ending = portrait->endings;
    for (; ending < portrait->endings + portrait->ending_count; ending++)
        if (ending->note->line == note->line && strcmp(ending->note->file, note->file) == 0)
            return ending;
    portrait->ending_count++;
    ending->note = note;
    return ending;
}

/* Lists the targets that do not hold at the end of the line, and returns in `*held` the first that does. */
static bool try_targets(Portrait *portrait, Line *line, Ending **held, Error *error) {
    const Program *program = portrait->program;
    Support support;
    if (!support_find(&support, SUPPORT_OF_DEMAND, program, ENTRY_WHY, &line_referee(line)->machine,
                      line_state(line), NO_MOVE, 0, error))
        return false;
    for (size_t i = 0; i < support.met_count; i++)
        ending_of(portrait, &program->notes[support.met_notes[i]]);
    *held =
        support.failed_note == NO_INDEX ? NULL : ending_of(portrait, &program->notes[support.failed_note]);
    support_free(&support);
    return true;
}

bool portrait_begin(Portrait *portrait, Line *line, Error *error) {
    const Program *program = line_referee(line)->program;
    *portrait = (Portrait){
        .program = program,
        .fewest_turns = UINT64_MAX,
        .rules = calloc(1 << RULE_BITS, sizeof *portrait->rules),
        .endings = calloc(program->note_count + 1, sizeof *portrait->endings),
    };
    Ending *held = NULL;
    return portrait->rules && portrait->endings ? try_targets(portrait, line, &held, error)
                                                : error_out_of_memory(error);
}

void portrait_free(Portrait *portrait) {
    free(portrait->rules);
    free(portrait->endings);
    move_list_free(&portrait->moves);
}

/* Returns whether the game would be over even if no position had been seen before. */
static bool ends_without_history(Line *line) {
    Referee *referee = line_referee(line);
    History *history = referee->machine.history;
    history_attach(NULL, &referee->machine);
    const Outcome outcome = referee_outcome(referee, line_state(line), DRAWS_APPLIED);
    history_attach(history, &referee->machine);
    return outcome.result != RESULT_ONGOING;
}

static bool count_ending(Portrait *portrait, const Bout *bout, Line *line, Error *error) {
    Ending *held = NULL;
    if (!bout->is_cut && !try_targets(portrait, line, &held, error))
        return false;
    if (bout->is_cut)
        portrait->cut++;
    else if (held)
        held->games++;
    else if (ends_without_history(line))
        portrait->quiet++;
    else
        portrait->repeated++;
    return true;
}

/* The game is taken back, so that each position has the history that it had. */
static void count_moves(Portrait *portrait, const Bout *bout, Line *line) {
    while (line_length(line) > bout->start_length) {
        portrait->rules[move_rule(line_move(line, line_length(line) - 1))].played++;
        line_undo(line);
        portrait->moves.count = 0;
        const size_t count = referee_moves(line_referee(line), line_state(line), &portrait->moves);
        portrait->positions++;
        portrait->choices += count;
        portrait->most_choices = count > portrait->most_choices ? count : portrait->most_choices;
        for (size_t i = 0; i < count; i++) {
            RuleUse *use = &portrait->rules[move_rule(portrait->moves.moves[i])];
            use->legal += use->last_position != portrait->positions;
            use->last_position = portrait->positions;
        }
    }
}

bool portrait_record(void *context, const Bout *bout, Line *line, Error *error) {
    Portrait *portrait = context;
    const bool is_won = bout->outcome.result == RESULT_WIN;
    portrait->games++;
    portrait->draws += !is_won;
    portrait->wins[bout->outcome.winner] += is_won;
    portrait->first_wins += is_won && bout->outcome.winner == bout->sides[bout->number % 2];
    portrait->turns += bout->turns;
    portrait->fewest_turns = bout->turns < portrait->fewest_turns ? bout->turns : portrait->fewest_turns;
    portrait->most_turns = bout->turns > portrait->most_turns ? bout->turns : portrait->most_turns;
    if (!count_ending(portrait, bout, line, error))
        return false;
    count_moves(portrait, bout, line);
    return !referee_has_fault(line_referee(line)) || line_take_fault(line, error);
}

static json_t *json_of_count(uint64_t count) {
    return json_integer((json_int_t)count);
}

/* Says in words whether an even score lies outside the interval. */
static void report_advantage(const Portrait *portrait, double points, Command *command, json_t *json) {
    const Interval interval = match_interval(points, portrait->games);
    const char *player = interval.low > 0.5 ? "first" : interval.high < 0.5 ? "second" : NULL;
    if (player)
        text_format(&command->text, "  advantage     the %s player's, with 95%% confidence\n", player);
    else
        text_add(&command->text, "  advantage     none that so many games can show\n");
    command_set(command, json, "advantage", player ? json_of_string(player) : json_null());
}

static void report_balance(const Portrait *portrait, Command *command, json_t *json) {
    Text *text = &command->text;
    const double games = (double)portrait->games;
    const double points = (double)portrait->first_wins + (double)portrait->draws / 2;
    command_set(command, json, "wins", json_of_sides(portrait->program, portrait->wins));
    command_set(command, json, "draws", json_of_count(portrait->draws));
    command_set(command, json, "first_player_score", json_real(points / games));
    text_add(text, "  first player  scores ");
    command_set(command, json, "first_player_interval", contest_write_share(points, portrait->games, text));
    text_format(text, "; %s wins %" PRIu64 ", %s %" PRIu64 "\n", portrait->program->sides[0],
                portrait->wins[0], portrait->program->sides[1], portrait->wins[1]);
    report_advantage(portrait, points, command, json);
    text_add(text, "  draws         ");
    command_set(command, json, "draw_rate", json_real((double)portrait->draws / games));
    command_set(command, json, "draw_interval",
                contest_write_share((double)portrait->draws, portrait->games, text));

    const double length = (double)portrait->turns / games;
    const double branching = (double)portrait->choices / (double)portrait->positions;
    text_format(text, "\n  length        %.1f turns, from %" PRIu64 " to %" PRIu64 "\n", length,
                portrait->fewest_turns, portrait->most_turns);
    text_format(text, "  branching     %.1f moves, at most %" PRIu64 "\n", branching, portrait->most_choices);
    command_set(command, json, "length", json_real(length));
    command_set(command, json, "shortest", json_of_count(portrait->fewest_turns));
    command_set(command, json, "longest", json_of_count(portrait->most_turns));
    command_set(command, json, "branching", json_real(branching));
    command_set(command, json, "widest", json_of_count(portrait->most_choices));
}

/* A piece may have several rules of one name, which are numbered in the file's order. */
static void write_rule_name(const Program *program, uint32_t index, Text *text) {
    const Rule *rule = &program->rules[index];
    text_add(text, rule->name);
    if (rule->kind != NO_INDEX && strcmp(rule->name, program->kinds[rule->kind].name) != 0)
        text_format(text, " of %s", program->kinds[rule->kind].name);
    uint32_t earlier = 0;
    for (const Rule *other = program->rules; other < rule; other++)
        earlier += other->kind == rule->kind && strcmp(other->name, rule->name) == 0;
    if (earlier)
        text_format(text, " #%" PRIu32, earlier + 1);
}

static void report_rules(const Portrait *portrait, Command *command, json_t *json) {
    json_t *rules = json_array();
    json_t *unused = json_array();
    Text name = {0};
    for (uint32_t i = 0; i < portrait->program->rule_count; i++) {
        const RuleUse *use = &portrait->rules[i];
        text_cut(&name, 0);
        write_rule_name(portrait->program, i, &name);
        command_append(command, rules,
                       json_pack("{s:o, s:o, s:o}", "name", json_of_text(&name), "legal",
                                 json_of_count(use->legal), "played", json_of_count(use->played)));
        if (use->played)
            continue;
        command_append(command, unused, json_of_text(&name));
        text_format(&command->text, "  never fired   rule `%s`, which was %s\n", text_string(&name),
                    use->legal ? "legal at times" : "never legal");
    }
    text_free(&name);
    command_set(command, json, "rules", rules);
    command_set(command, json, "unused_rules", unused);
}

/* Adds a way to end the game to the two lists. `note` is NULL unless that is a target. */
static void report_ending(Command *command, const char *name, const Note *note, uint64_t games,
                          json_t *lists[2]) {
    Text *text = &command->text;
    if (games)
        text_format(text, "  ended %-7" PRIu64 " ", games);
    else
        text_add(text, "  never fired   ");
    encoding_add_printable(text, name, strlen(name));
    json_t *ending = json_pack("{s:o, s:o}", "name", json_of_string(name), "games", json_of_count(games));
    if (note) {
        text_add(text, "  (");
        encoding_add_printable(text, note->file, strlen(note->file));
        text_format(text, ":%" PRIu32 ")", note->line);
        command_set(command, ending, "file", json_of_string(note->file));
        command_set(command, ending, "line", json_of_count(note->line));
    }
    text_add_char(text, '\n');
    command_append(command, lists[0], ending);
    if (!games)
        command_append(command, lists[1], json_of_string(name));
}

static void report_endings(const Portrait *portrait, Command *command, json_t *json) {
    const Program *program = portrait->program;
    json_t *lists[] = {json_array(), json_array()};
    for (const Ending *ending = portrait->endings; ending < portrait->endings + portrait->ending_count;
         ending++)
        report_ending(command, ending->note->source, ending->note, ending->games, lists);
    if (program->repetition == REPETITION_DRAWS || program->repetition == REPETITION_DECIDES)
        report_ending(command, "repetition", NULL, portrait->repeated, lists);
    if (program->quiet_field != NO_INDEX)
        report_ending(command, "draw after", NULL, portrait->quiet, lists);
    if (portrait->cut) {
        report_ending(command, "--max-turns", NULL, portrait->cut, lists);
        text_add(&command->text, "                these were cut off, and count as draws");
        text_add(&command->text, program->repetition == REPETITION_FREE
                                     ? "; `repetition draw at 3` ends play that goes round\n"
                                     : "\n");
    }
    command_set(command, json, "targets", lists[0]);
    command_set(command, json, "unused_targets", lists[1]);
}

json_t *portrait_report(const Portrait *portrait, Command *command) {
    json_t *json = json_object();
    command_set(command, json, "games", json_of_count(portrait->games));
    if (portrait->games) {
        report_balance(portrait, command, json);
        report_endings(portrait, command, json);
        report_rules(portrait, command, json);
    }
    return json;
}
