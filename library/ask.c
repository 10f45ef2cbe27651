/* Runs a verb of the command line on a state, without the frame's printing and signals. */
#include <locale.h>

#include "library/handles.h"
#include "runtime/commands/call.h"
#include "runtime/engine/engine.h"

#define VERB(name) extern const Verb verb_##name;
#include "library/verbs.def"
#undef VERB

static const Verb *const verbs[] = {
#define VERB(name) &verb_##name,
#include "library/verbs.def"
#undef VERB
    NULL,
};

/* What these would decide, the game and the state have decided. */
static const Option refused_options[] = {OPTION_DEFINE, OPTION_ENGINE, OPTION_POSITION,
                                         OPTION_RECORD, OPTION_MOVES,  OPTION_TURN,
                                         OPTION_EACH,   OPTION_VARY,   OPTION_HELP};

static const Verb *find_verb(const char *name, Error *error) {
    for (const Verb *const *verb = verbs; *verb; verb++)
        if (strcmp((*verb)->name, name) == 0)
            return *verb;
    error_set(error, ERROR_USAGE, "the library has no verb `%.80s`; it has", name);
    for (const Verb *const *verb = verbs; *verb; verb++)
        error_append(error, "%s %s", verb == verbs ? "" : ",", (*verb)->name);
    return NULL;
}

static bool read_question(Command *command, const char *const *arguments, Error *error) {
    int count = 0;
    while (arguments[count])
        count++;
    command->verb = find_verb(count ? arguments[0] : "", error);
    if (!command->verb || !call_read(command, count - 1, (char *const *)arguments + 1, error))
        return false;
    for (size_t index = 0; index < sizeof refused_options / sizeof *refused_options; index++)
        if (option_is_given(&command->options, refused_options[index]))
            return error_set(error, ERROR_USAGE,
                             "%s is for the command line; here the question is about the state that is given",
                             option_name(refused_options[index]));
    return true;
}

static bool run_verb(Command *command, const AbgStop *stop, Error *error) {
    const Options *options = &command->options;
    command->budget = call_budget(options);
    command->budget.interrupted = stop;
    command->budget.clock = engine_clock(command->game);
    command->referee->machine.random = random_from_seed((uint64_t)option_number(options, OPTION_SEED, 0));
    budget_start(&command->budget);
    const bool is_done = command->verb->run(command, error);
    if (referee_has_fault(command->referee))
        return line_take_fault(command->line, error);
    if (!is_done && error->kind != ERROR_BUDGET)
        return false;
    if (!is_done)
        command_put(command, "stopped", json_of_string(error->message));
    return command->has_lost_memory ? error_out_of_memory(error) : engine_check(command->game, error);
}

/* The verb may leave its line anywhere, so it is given a copy. */
static AbgAnswer *ask_copy(AbgState *copy, const char *const *arguments, const AbgStop *stop,
                           AbgError *error) {
    const Host host = {.name = "abg", .program = copy->game->program};
    Command command = {.host = &host,
                       .program = host.program,
                       .game = copy->game->game,
                       .referee = copy->referee,
                       .line = copy->line,
                       .json = json_object()};
    Error cause = {0};
    AbgAnswer *answer = NULL;
    if (read_question(&command, arguments, &cause) && run_verb(&command, stop, &cause))
        answer = library_answer(command.json, &command.text, error);
    else
        library_report(&cause, error);
    text_free(&command.text);
    text_free(&command.remarks);
    json_decref(command.json);
    options_free(&command.options);
    return answer;
}

AbgAnswer *abg_state_ask(const AbgState *state, const char *const *arguments, const AbgStop *stop,
                         AbgError *error) {
    /* The caller's locale might write a half as 0,5. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        library_lack_memory(error);
        return NULL;
    }
    const locale_t own = uselocale(plain);
    AbgState *copy = abg_state_copy(state, 0, error);
    AbgAnswer *answer = copy ? ask_copy(copy, arguments, stop, error) : NULL;
    abg_state_free(copy);
    uselocale(own);
    freelocale(plain);
    return answer;
}
