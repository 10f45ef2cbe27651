#include "compiler/driver/completion/completion.h"

extern const Verb verb_list;

static bool name_games(Text *names, Error *error) {
    Command listing = {.json = json_object()};
    const bool is_listed = verb_list.run(&listing, error);
    const json_t *games = json_object_get(listing.json, "games");
    for (size_t i = 0; i < json_array_size(games); i++)
        text_format(names, "%s%s", i ? " " : "",
                    json_string_value(json_object_get(json_array_get(games, i), "name")));
    names->failed |= listing.has_lost_memory;
    json_decref(listing.json);
    text_free(&listing.text);
    return is_listed;
}

static bool write_script(Command *command, void (*write)(const Script *script), Error *error) {
    Script script = {.host = command->host, .text = &command->text};
    for (size_t i = 0; catalogue_verb(command->host, i); i++)
        text_format(&script.verbs, "%s%s", i ? " " : "", catalogue_verb(command->host, i)->name);
    const bool is_listed = name_games(&script.games, error);
    write(&script);
    command->text.failed |= script.games.failed || script.verbs.failed;
    command_put(command, "script", json_of_text(&command->text));
    text_free(&script.games);
    text_free(&script.verbs);
    return is_listed;
}

static bool run(Command *command, Error *error) {
    static const struct {
        const char *name;
        void (*write)(const Script *script);
    } shells[] = {
        {"bash", completion_write_bash}, {"zsh", completion_write_zsh}, {"fish", completion_write_fish}};
    for (size_t i = 0; i < sizeof shells / sizeof *shells; i++)
        if (strcmp(command->operands[0], shells[i].name) == 0)
            return write_script(command, shells[i].write, error);
    return error_set(error, ERROR_USAGE, "`completion` takes %s, not `%.80s`", command->verb->operands,
                     command->operands[0]);
}

const Verb verb_completion = {
    .name = "completion",
    .summary = "print a script with which a shell completes verbs, games and options",
    .operands = "bash|zsh|fish",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
