#include "runtime/commands/protocols/uci_options.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "runtime/commands/agents.h"

enum { MOST_HASH = 1 << 20, MOST_THREADS = 4096, MOST_OVERHEAD = 5000 };

/* Fairy-Stockfish calls "Los Alamos chess" `losalamos`. */
static void write_variant(const Program *program, Text *text) {
    const char *title = program->title;
    size_t length = strlen(title);
    if (length > strlen(" chess") && strcasecmp(title + length - strlen(" chess"), " chess") == 0)
        length -= strlen(" chess");
    for (size_t i = 0; i < length; i++)
        if (isalnum((unsigned char)title[i]))
            text_add_char(text, (char)tolower((unsigned char)title[i]));
    text_add(text, text->length ? "" : "game");
}

static bool is_switch(const char *value) {
    return strcasecmp(value, "true") == 0 || strcasecmp(value, "false") == 0;
}

void uci_list_options(const UciOptions *options, const Voice *voice) {
    const Seat *seat = options->seat;
    const Program *program = seat->program;
    Text variant = {0};
    write_variant(program, &variant);
    voice_say(voice, "option name Hash type spin default %zu min 1 max %d", seat->choices.memory >> 20,
              MOST_HASH);
    voice_say(voice, "option name Clear Hash type button");
    voice_say(voice, "option name Threads type spin default %u min 1 max %d", seat->choices.threads,
              MOST_THREADS);
    voice_say(voice, "option name Ponder type check default false");
    voice_say(voice, "option name Move Overhead type spin default %" PRId64 " min 0 max %d",
              options->overhead, MOST_OVERHEAD);
    voice_say(voice, "option name Agent type string default %s",
              seat->choices.agent ? seat->choices.agent : agents_usual(program));
    voice_say(voice, "option name UCI_Variant type combo default %s var %s", text_string(&variant),
              text_string(&variant));
    text_free(&variant);
    for (uint32_t i = 0; i < program->setting_count && !seat->command->host->program; i++) {
        const Setting *param = &program->settings[i];
        voice_say(voice, "option name %s type %s default %s", param->name,
                  is_switch(param->value) ? "check" : "string", *param->value ? param->value : "<empty>");
    }
}

static bool read_spin(const char *name, const char *value, int64_t least, int64_t most, int64_t *number,
                      Error *error) {
    int64_t read = 0;
    if (!word_is_integer(value, &read) || read < least || read > most)
        return error_set(error, ERROR_INPUT, "%s takes a number from %" PRId64 " to %" PRId64, name, least,
                         most);
    *number = read;
    return true;
}

static bool check_variant(const Program *program, const char *value, Error *error) {
    Text variant = {0};
    write_variant(program, &variant);
    const bool is_same = strcasecmp(text_string(&variant), value) == 0 ||
                         error_set(error, ERROR_INPUT, "this engine plays only %s", text_string(&variant));
    text_free(&variant);
    return is_same;
}

static bool reseat(UciOptions *options, const Setting *change, SeatChoices choices, Error *error) {
    Seat *seat = seat_vary(options->seat, change, change != NULL, choices, error);
    if (!seat)
        return false;
    seat_close(options->seat);
    options->seat = seat;
    return true;
}

static bool set_param(UciOptions *options, const char *name, const char *value, Error *error) {
    const Program *program = options->seat->program;
    for (const Setting *param = program->settings; param < program->settings + program->setting_count;
         param++) {
        if (strcasecmp(param->name, name) != 0)
            continue;
        if (is_switch(param->value) && is_switch(value))
            value = strcasecmp(value, "true") == 0 ? "true" : "false";
        return strcmp(param->value, value) == 0 ||
               reseat(options, &(Setting){param->name, value}, options->seat->choices, error);
    }
    return error_set(error, ERROR_INPUT, "there is no option `%.80s`", name);
}

/* These choices need a new agent, but not a new game. */
static bool resize_agent(Seat *seat, int64_t megabytes, int64_t threads, Error *error) {
    const SeatChoices earlier = seat->choices;
    seat->choices.memory = (size_t)megabytes << 20;
    seat->choices.threads = (uint32_t)threads;
    if (seat_renew_agent(seat, error))
        return true;
    seat->choices = earlier;
    return false;
}

bool uci_set_option(UciOptions *options, const char *name, const char *value, Error *error) {
    Seat *seat = options->seat;
    int64_t megabytes = (int64_t)(seat->choices.memory >> 20);
    int64_t threads = seat->choices.threads;
    if (strcmp(value, "<empty>") == 0)
        value = "";
    if (strcasecmp(name, "Hash") == 0)
        return read_spin(name, value, 1, MOST_HASH, &megabytes, error) &&
               resize_agent(seat, megabytes, threads, error);
    if (strcasecmp(name, "Threads") == 0)
        return read_spin(name, value, 1, MOST_THREADS, &threads, error) &&
               resize_agent(seat, megabytes, threads, error);
    if (strcasecmp(name, "Clear Hash") == 0)
        return seat_renew_agent(seat, error);
    if (strcasecmp(name, "Ponder") == 0) /* the time for a move does not depend on it */
        return true;
    if (strcasecmp(name, "Move Overhead") == 0)
        return read_spin(name, value, 0, MOST_OVERHEAD, &options->overhead, error);
    if (strcasecmp(name, "Agent") == 0)
        return reseat(options, NULL,
                      (SeatChoices){*value ? value : NULL, (uint32_t)threads, seat->choices.memory}, error);
    if (strcasecmp(name, "UCI_Variant") == 0)
        return check_variant(seat->program, value, error);
    return set_param(options, name, value, error);
}
