#include "runtime/commands/protocols/gtp.h"

#include <stdlib.h>

#include "runtime/commands/protocols/gtp_engine.h"
#include "runtime/formats/binding.h"
#include "runtime/formats/encoding.h"
#include "runtime/include/abg.h"

typedef struct {
    const char *name;
    GtpCommand *run;
    const char *fixed_result; /* where there is nothing to run */
} GtpEntry;

static GtpCommand known_command, list_commands, quit;

static const GtpEntry COMMANDS[] = {
    {"protocol_version", .fixed_result = "2"},
    {"name", .fixed_result = "abg"},
    {"version", .fixed_result = ABG_VERSION},
    {"known_command", .run = known_command},
    {"list_commands", .run = list_commands},
    {"quit", .run = quit},
    {"boardsize", .run = gtp_boardsize},
    {"clear_board", .run = gtp_clear_board},
    {"komi", .run = gtp_komi},
    {"fixed_handicap", .run = gtp_fixed_handicap},
    {"place_free_handicap", .run = gtp_place_free_handicap},
    {"set_free_handicap", .run = gtp_set_free_handicap},
    {"play", .run = gtp_play},
    {"genmove", .run = gtp_genmove},
    {"undo", .run = gtp_undo},
    {"time_settings", .run = gtp_time_settings},
    {"time_left", .run = gtp_time_left},
    {"final_score", .run = gtp_final_score},
    {"final_status_list", .run = gtp_final_status_list},
    {"loadsgf", .run = gtp_loadsgf},
    {"reg_genmove", .run = gtp_reg_genmove},
    {"showboard", .run = gtp_showboard},
    {"all_legal", .run = gtp_all_legal},
};

enum { COMMAND_COUNT = sizeof COMMANDS / sizeof *COMMANDS };

bool gtp_refuse(Error *error, const char *message) {
    return error_set(error, ERROR_INPUT, "%s", message);
}

static const GtpEntry *find_command(const char *name) {
    for (size_t i = 0; name && i < COMMAND_COUNT; i++)
        if (strcmp(COMMANDS[i].name, name) == 0)
            return &COMMANDS[i];
    return NULL;
}

static bool known_command(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)gtp;
    const char *name = word_take(rest);
    text_add(result, find_command(name) ? "true" : "false");
    return name || gtp_refuse(error, "syntax error");
}

static bool list_commands(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)gtp, (void)rest, (void)error;
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        text_format(result, "%s%s", i ? "\n" : "", COMMANDS[i].name);
    return true;
}

static bool quit(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)rest, (void)result, (void)error;
    gtp->has_quit = true;
    return true;
}

/* Drops the comment, and each control character but the tab. */
static void preprocess(char *line) {
    char *kept = line;
    for (; *line && *line != '#'; line++)
        if (*line == '\t' || ((unsigned char)*line >= ' ' && *line != 0x7f))
            *kept++ = *line;
    *kept = '\0';
}

static bool run_command(Gtp *gtp, const char *name, char **rest, Text *result, Error *error) {
    const GtpEntry *entry = find_command(name);
    if (!entry)
        return gtp_refuse(error, "unknown command");
    if (!entry->run) {
        text_add(result, entry->fixed_result);
        return true;
    }
    const bool is_done = entry->run(gtp, rest, result, error);
    if (referee_has_fault(gtp->seat->referee))
        return line_take_fault(gtp->seat->line, error);
    return is_done && (!result->failed || error_out_of_memory(error));
}

/* An empty line ends a response, so there is none within it. */
static void respond(const Gtp *gtp, char mark, const char *id, const char *lines) {
    Text response = {0};
    text_format(&response, "%c%s ", mark, id);
    size_t length = strcspn(lines, "\n");
    encoding_add_printable(&response, lines, length);
    while (lines[length]) {
        lines += length + 1;
        length = strcspn(lines, "\n");
        text_add(&response, length ? "\n" : "");
        encoding_add_printable(&response, lines, length);
    }
    text_add(&response, "\n\n");
    gtp->voice.send(gtp->voice.context, response.failed ? "? out of memory\n\n" : response.bytes);
    text_free(&response);
}

bool gtp_take_line(Gtp *gtp, char *line) {
    preprocess(line);
    const char *first = word_take(&line);
    if (!first)
        return true;
    const bool has_id = !first[strspn(first, "0123456789")];
    const char *name = has_id ? word_take(&line) : first;
    Text result = {0};
    Error error = {0};
    const bool is_done = run_command(gtp, name, &line, &result, &error);
    respond(gtp, is_done ? '=' : '?', has_id ? first : "", is_done ? text_string(&result) : error.message);
    text_free(&result);
    return !gtp->has_quit;
}

Gtp *gtp_open(Command *command, Voice voice, Error *error) {
    const Program *program = command->program;
    if (!binding_is_rectangle(&program->board) || program->pending_field != NO_INDEX) {
        error_set(error, ERROR_INPUT,
                  "`gtp` is for games on a board of two dimensions whose turns are one move");
        return NULL;
    }
    Gtp *gtp = calloc(1, sizeof *gtp);
    if (!gtp) {
        error_out_of_memory(error);
        return NULL;
    }
    Seat *seat = seat_open(command, seat_choices(command, budget_safe_memory()), error);
    if (!seat) {
        free(gtp);
        return NULL;
    }
    *gtp = (Gtp){.voice = voice, .seat = seat, .sheet = {.line = seat->line}, .komi = gtp_komi_of(program)};
    return gtp;
}

void gtp_close(Gtp *gtp) {
    if (!gtp)
        return;
    sheet_free(&gtp->sheet);
    seat_close(gtp->seat);
    free(gtp);
}
