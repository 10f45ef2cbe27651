#include "runtime/commands/protocols/seat.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/commands/agents.h"
#include "runtime/commands/job.h"
#include "runtime/engine/engine.h"
#include "runtime/formats/binding.h"

enum { EXPECTED_MOVES = 30 };

static const double SHORTEST_THOUGHT = 0.001, USABLE_PART = 0.8;

SeatChoices seat_choices(const Command *command, size_t memory) {
    const size_t given = (size_t)option_number(&command->options, OPTION_MEMORY, 0) << 20;
    return (SeatChoices){option_text(&command->options, OPTION_AGENT), command_threads(command),
                         given ? given : memory};
}

static const char *keep(Seat *seat, const char *string) {
    return arena_string(&seat->arena, string, strlen(string));
}

static bool keep_setting(Seat *seat, Setting setting) {
    size_t index = 0;
    while (index < seat->setting_count && strcmp(seat->settings[index].name, setting.name) != 0)
        index++;
    const Setting kept = {keep(seat, setting.name), keep(seat, setting.value)};
    seat->settings[index] = kept;
    seat->setting_count += index == seat->setting_count;
    return kept.name && kept.value;
}

/* Returns a seat that has only its choices and its settings: `earlier`, and then `changes`. */
static Seat *seat_new(Command *command, SeatChoices choices, const Setting *earlier, size_t earlier_count,
                      const Setting *changes, size_t count) {
    Seat *seat = calloc(1, sizeof *seat);
    if (!seat)
        return NULL;
    *seat = (Seat){.command = command, .program = command->program, .choices = choices};
    seat->choices.agent = choices.agent ? keep(seat, choices.agent) : NULL;
    seat->settings = ARENA_ARRAY(&seat->arena, Setting, earlier_count + count + 1);
    bool has_memory = seat->settings && (seat->choices.agent || !choices.agent);
    for (size_t i = 0; has_memory && i < earlier_count + count; i++)
        has_memory = keep_setting(seat, i < earlier_count ? earlier[i] : changes[i - earlier_count]);
    if (has_memory)
        return seat;
    seat_close(seat);
    return NULL;
}

static bool prepare_agent(Seat *seat, Entrant *entrant, Arena *arena, Error *error) {
    AgentSetup usual = agents_setup(seat->command, 0);
    usual.game = seat->game;
    usual.threads = seat->choices.threads;
    usual.memory = seat->choices.memory;
    const char *name = seat->choices.agent ? seat->choices.agent : agents_usual(seat->program);
    return agents_read(name, usual, arena, entrant, error);
}

bool seat_renew_agent(Seat *seat, Error *error) {
    Entrant entrant = {0};
    if (!prepare_agent(seat, &entrant, &seat->arena, error))
        return false;
    Agent *agent = agent_open(entrant.kind, &entrant.setup, error);
    if (!agent)
        return false;
    agent_close(seat->agent);
    seat->agent = agent;
    seat->setup = entrant.setup;
    return true;
}

static bool sit_down(Seat *seat, Error *error) {
    const Command *command = seat->command;
    if (seat->program->turn_order == TURNS_TOGETHER)
        return error_set(error, ERROR_INPUT, "`%s` is for games whose sides take turns", command->verb->name);
    seat->game = engine_open(seat->program, job_choose_engine(command), command->host->native, error);
    if (!seat->game)
        return false;
    seat->referee = referee_new(seat->game, 0);
    if (!seat->referee)
        return error_out_of_memory(error);
    seat->line = line_new(seat->referee, error);
    return seat->line && seat_renew_agent(seat, error);
}

Seat *seat_open(Command *command, SeatChoices choices, Error *error) {
    Seat *seat =
        seat_new(command, choices, command->options.settings, command->options.setting_count, NULL, 0);
    if (seat ? sit_down(seat, error) : error_out_of_memory(error))
        return seat;
    seat_close(seat);
    return NULL;
}

static bool check_unchanged(const Seat *seat, Error *error) {
    for (const Setting *setting = seat->settings; setting < seat->settings + seat->setting_count; setting++) {
        const char *value = binding_param(seat->program, setting->name);
        if (!value || strcmp(value, setting->value) != 0)
            return error_set(error, ERROR_INPUT, "`%s` cannot change in a game that is already compiled",
                             setting->name);
    }
    return true;
}

/* The host compiles what a command asks for, so it is given one that asks for this seat. */
static bool recompile(Seat *seat, Error *error) {
    const Command *command = seat->command;
    if (command->host->program)
        return check_unchanged(seat, error);
    Command request = {.host = command->host,
                       .verb = command->verb,
                       .options = command->options,
                       .path = command->path,
                       .json = json_object()};
    request.options.settings = seat->settings;
    request.options.setting_count = seat->setting_count;
    request.options.values[OPTION_AGENT] = seat->choices.agent;
    seat->program = seat->compiled = command->host->open(&request, error);
    const char *remarks = text_string(&request.remarks);
    if (!seat->program && *remarks)
        error_set(error, ERROR_INPUT, "%.*s", (int)strcspn(remarks, "\n"), remarks);
    text_free(&request.remarks);
    json_decref(request.json);
    return seat->program != NULL;
}

Seat *seat_vary(const Seat *seat, const Setting *changes, size_t count, SeatChoices choices, Error *error) {
    Seat *other = seat_new(seat->command, choices, seat->settings, seat->setting_count, changes, count);
    if (other ? recompile(other, error) && sit_down(other, error) : error_out_of_memory(error))
        return other;
    seat_close(other);
    return NULL;
}

void seat_close(Seat *seat) {
    if (!seat)
        return;
    agent_close(seat->agent);
    line_free(seat->line);
    referee_free(seat->referee);
    seat->command->has_left_thread |= !engine_close(seat->game);
    program_free(seat->compiled);
    arena_free(&seat->arena);
    free(seat);
}

double seat_allot(double left, double increment, int64_t moves) {
    const double share = left / (double)(moves > 0 ? moves : EXPECTED_MOVES) + fmax(increment, 0);
    return fmax(USABLE_PART * fmin(share, left), SHORTEST_THOUGHT);
}

double seat_cap_seconds(const Seat *seat, double seconds) {
    const double most = seat->setup.seconds;
    return most > 0 && (seconds <= 0 || seconds > most) ? most : seconds;
}

uint64_t seat_cap_nodes(const Seat *seat, uint64_t nodes) {
    const uint64_t most = seat->setup.nodes;
    return most && (!nodes || nodes > most) ? most : nodes;
}

bool move_list_has(const MoveList *list, Move move) {
    for (size_t i = 0; i < list->count; i++)
        if (list->moves[i] == move)
            return true;
    return false;
}
