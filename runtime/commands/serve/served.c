#include "runtime/commands/serve/served.h"

#include <stdlib.h>

#include "runtime/base/stamp.h"
#include "runtime/commands/job.h"
#include "runtime/commands/playback.h"
#include "runtime/commands/serve/description.h"
#include "runtime/commands/start.h"
#include "runtime/engine/engine.h"

struct Served {
    Command *command;
    pthread_mutex_t lock; /* over the rest, and the command */
    Revision *revision;
    uint64_t attempts;
    json_t *params;  /* the values that -D and the page gave */
    json_t *opening; /* where the page starts */
    Text paths;
    uint64_t stamp; /* of the files at those paths */
    bool is_source;
    json_t *findings; /* of the last attempt: `error`, `diagnostics` and `report` */
};

static void release(Served *served, Revision *revision) {
    if (!revision || --revision->users)
        return;
    served->command->has_left_thread |= !engine_close(revision->game);
    program_free(revision->program);
    free(revision);
}

/* Takes the program over, and serves it from now on. NULL stands for the built executable's own. */
static bool adopt(Served *served, Program *program, Error *error) {
    const Host *host = served->command->host;
    Revision *revision = malloc(sizeof *revision);
    if (!revision) {
        program_free(program);
        return error_out_of_memory(error);
    }
    *revision = (Revision){.program = program, .users = 1};
    revision->game = engine_open(program ? program : host->program, job_choose_engine(served->command),
                                 host->native, error);
    if (!revision->game) {
        release(served, revision);
        return false;
    }
    release(served, served->revision);
    served->revision = revision;
    return true;
}

/* The stamp is taken first, so that a file that is saved during a compilation counts as changed. */
static Program *reload(Served *served, Command *copy, Error *error) {
    const uint64_t stamp = stamp_of_files(&served->paths);
    Text paths = {0};
    Program *program = copy->host->reload(copy, &paths, &served->is_source, error);
    const bool are_same = paths.length == served->paths.length &&
                          memcmp(text_string(&paths), text_string(&served->paths), paths.length) == 0;
    served->stamp = are_same ? stamp : stamp_of_files(&paths);
    text_free(&served->paths);
    served->paths = paths;
    return program;
}

/* Compiles with these params. `*findings` becomes what the compiler said, or NULL without memory. */
static bool attempt(Served *served, json_t *params, json_t **findings, Error *error) {
    Command copy = {.host = served->command->host,
                    .verb = served->command->verb,
                    .options = served->command->options,
                    .path = served->command->path,
                    .json = json_pack("{s:[]}", "diagnostics")};
    Setting *settings = copy.options.settings = calloc(json_object_size(params) + 1, sizeof *settings);
    copy.options.setting_count = 0;
    *findings = copy.json;
    if (!settings || !copy.json) {
        free(settings);
        return error_out_of_memory(error);
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(params, name, value) {
        settings[copy.options.setting_count++] = (Setting){name, json_string_value(value)};
    }
    Program *program = reload(served, &copy, error);
    const bool is_open = program && adopt(served, program, error);
    command_put(&copy, "error", is_open ? json_null() : json_of_string(error->message));
    command_put(&copy, "report", json_of_text(&copy.remarks));
    text_free(&copy.remarks);
    free(settings);
    return is_open;
}

static void record(Served *served, json_t *findings) {
    json_decref(served->findings);
    served->findings = findings;
    served->attempts++;
}

static bool open_again(Served *served, Error *error) {
    json_t *findings = NULL;
    const bool is_open = attempt(served, served->params, &findings, error);
    record(served, findings);
    return is_open;
}

/* An edit may take a param away, or narrow it. Returns whether the error names one, which is forgotten. */
static bool drop_refused_param(Served *served, const Error *error) {
    const char *quote = strchr(error->message, '`');
    if (error->kind != ERROR_USAGE || !quote)
        return false;
    char name[ERROR_MESSAGE_SIZE] = {0};
    memcpy(name, quote + 1, strcspn(quote + 1, "`"));
    return json_object_del(served->params, name) == 0;
}

uint64_t served_refresh(Served *served) {
    pthread_mutex_lock(&served->lock);
    for (bool is_due = stamp_of_files(&served->paths) != served->stamp; is_due;) {
        Error error = {0};
        is_due = !open_again(served, &error) && drop_refused_param(served, &error);
    }
    const uint64_t attempts = served->attempts;
    pthread_mutex_unlock(&served->lock);
    return attempts;
}

static bool check_params(const Served *served, json_t *params, Error *error) {
    if (!served->is_source)
        return error_set(error, ERROR_USAGE, "this game is compiled, so its params are fixed");
    if (!served->revision)
        return error_set(error, ERROR_USAGE, "the game has to compile before its params can be changed");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(params, name, value) {
        if (!json_is_string(value))
            return error_set(error, ERROR_USAGE, "the value of `%.80s` must be given as a string", name);
        if (!description_offers_param(served->revision->game->program, name))
            return error_set(error, ERROR_USAGE, "this game has no param `%.80s` that the page may set",
                             name);
    }
    return true;
}

static bool try_params(Served *served, json_t *changes, Error *error) {
    json_t *params = json_copy(served->params);
    json_t *findings = NULL;
    const uint64_t stamp = served->stamp;
    if ((json_object_update(params, changes) == 0 || error_out_of_memory(error)) &&
        attempt(served, params, &findings, error)) {
        json_decref(served->params);
        served->params = params;
        record(served, findings);
        return true;
    }
    served->stamp = stamp; /* a file that has changed is still to be reported */
    const char *report = json_string_value(json_object_get(findings, "report"));
    if (report && error->kind == ERROR_INPUT)
        error_append(error, "\n%s", report);
    json_decref(findings);
    json_decref(params);
    return false;
}

bool served_set_params(Served *served, json_t *params, Error *error) {
    pthread_mutex_lock(&served->lock);
    const bool is_set = check_params(served, params, error) && try_params(served, params, error);
    pthread_mutex_unlock(&served->lock);
    return is_set;
}

static bool keep_param(Served *served, const Setting *setting, Error *error) {
    return json_object_set_new(served->params, setting->name, json_string(setting->value)) == 0 ||
           error_set(error, ERROR_USAGE, "-D %.80s: this is not UTF-8 text", setting->name);
}

/* A record may ask for another size of board. */
static bool suit_record(Served *served, Error *error) {
    Command *command = served->command;
    const Program *usual = command->program = served->revision->game->program;
    Program *suited = NULL;
    bool is_done = playback_prepare(command, &suited, error);
    command->program = NULL;
    if (!suited)
        return is_done;
    for (uint32_t i = 0; is_done && i < suited->setting_count && i < usual->setting_count; i++)
        if (strcmp(suited->settings[i].value, usual->settings[i].value) != 0)
            is_done = keep_param(served, &suited->settings[i], error);
    program_free(suited);
    return is_done && open_again(served, error);
}

static bool find_opening(Served *served, Error *error) {
    Command copy = *served->command;
    copy.game = served->revision->game;
    copy.program = copy.game->program;
    copy.referee = referee_new(copy.game, 0);
    if (!copy.referee)
        return error_out_of_memory(error);
    copy.line = line_new(copy.referee, error);
    const bool is_found = copy.line && start_position(&copy, NULL, error);
    if (is_found)
        served->opening = description_of_opening(&copy);
    line_free(copy.line);
    referee_free(copy.referee);
    return is_found;
}

static bool open_first(Served *served, Error *error) {
    Command *command = served->command;
    const Options *options = &command->options;
    if (command->host->program) {
        if (!options_check_settings(options, command->host->program, error) || !adopt(served, NULL, error))
            return false;
        record(served, json_pack("{s:[], s:n, s:s}", "diagnostics", "error", "report", ""));
    } else {
        for (size_t i = 0; i < options->setting_count; i++)
            if (!keep_param(served, &options->settings[i], error))
                return false;
        if (!open_again(served, error)) {
            const char *report = json_string_value(json_object_get(served->findings, "report"));
            text_add(&command->remarks, report ? report : "");
            return error->kind == ERROR_INPUT && command->remarks.length && !start_is_named(options);
        }
    }
    return !start_is_named(options) || (suit_record(served, error) && find_opening(served, error));
}

Served *served_open(Command *command, Error *error) {
    Served *served = calloc(1, sizeof *served);
    if (!served || pthread_mutex_init(&served->lock, NULL) != 0) {
        free(served);
        error_out_of_memory(error);
        return NULL;
    }
    served->command = command;
    served->params = json_object();
    if ((served->params || error_out_of_memory(error)) && open_first(served, error))
        return served;
    served_close(served);
    return NULL;
}

void served_close(Served *served) {
    if (!served)
        return;
    release(served, served->revision);
    collection_free(&served->command->records);
    json_decref(served->params);
    json_decref(served->opening);
    json_decref(served->findings);
    text_free(&served->paths);
    pthread_mutex_destroy(&served->lock);
    free(served);
}

json_t *served_describe(Served *served) {
    pthread_mutex_lock(&served->lock);
    const Revision *revision = served->revision;
    const Command *command = served->command;
    json_t *answer = json_pack(
        "{s:I, s:o, s:b, s:o, s:o, s:o}", "revision", (json_int_t)served->attempts, "file",
        command->path ? json_of_string(command->path) : json_null(), "source", served->is_source, "start",
        served->opening ? json_deep_copy(served->opening) : json_pack("{s:n, s:[]}", "position", "moves"),
        "game", revision ? description_of_game(revision->game) : json_null(), "play",
        revision ? description_of_play(command, revision->game->program) : json_null());
    if (json_object_update_new(answer, json_deep_copy(served->findings)) != 0) {
        json_decref(answer);
        answer = NULL;
    }
    pthread_mutex_unlock(&served->lock);
    return answer;
}

Revision *served_borrow(Served *served) {
    pthread_mutex_lock(&served->lock);
    Revision *revision = served->revision;
    if (revision)
        revision->users++;
    pthread_mutex_unlock(&served->lock);
    return revision;
}

void served_give_back(Served *served, Revision *revision) {
    pthread_mutex_lock(&served->lock);
    release(served, revision);
    pthread_mutex_unlock(&served->lock);
}
