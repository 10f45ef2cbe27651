#include "runtime/commands/job.h"

#include "runtime/base/threads.h"
#include "runtime/commands/call.h"
#include "runtime/commands/output.h"
#include "runtime/commands/start.h"
#include "runtime/engine/engine.h"

static volatile sig_atomic_t interrupted;

typedef struct {
    Command *command;
    bool (*run)(Command *command, Error *error);
    Game *game;
} Job;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = 1;
}

/* A second Ctrl-C ends the process as usual, and one that the caller ignores stays ignored. */
static void catch_interrupt(void) {
    struct sigaction action = {0};
    if (sigaction(SIGINT, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
}

static void close_engine(Job *job) {
    Command *command = job->command;
    line_free(command->line);
    referee_free(command->referee);
    command->has_left_thread |= !engine_close(job->game);
    command->line = NULL;
    command->referee = NULL;
    command->game = job->game = NULL;
}

EngineChoice job_choose_engine(const Command *command) {
    if (option_is(&command->options, OPTION_ENGINE, "interp"))
        return ENGINE_INTERPRETER;
    if (option_is(&command->options, OPTION_ENGINE, "jit"))
        return ENGINE_JIT;
    if (command->host->program || command->verb->pace == PACE_LONG)
        return ENGINE_BEST_SPEED;
    return command->verb->pace == PACE_VARIED ? ENGINE_ADAPTIVE : ENGINE_INTERPRETER;
}

static bool open_engine(Job *job, Error *error) {
    Command *command = job->command;
    job->game = engine_open(command->program, job_choose_engine(command), command->host->native, error);
    if (!job->game)
        return false;
    command->game = job->game;
    command->budget.clock = engine_clock(job->game);
    command->referee = referee_new(job->game, 0);
    if (!command->referee)
        return error_out_of_memory(error);
    command->line = line_new(command->referee, error);
    return command->line != NULL;
}

static bool answer(Job *job, const EpdLine *entry, Error *error) {
    Command *command = job->command;
    const Options *options = &command->options;
    Budget *budget = &command->budget;
    budget->time_limit = option_seconds(options, OPTION_TIME, 0);
    budget_start(budget);
    if (command->verb->needs == NEEDS_POSITION && !start_position(command, entry, error))
        return false;
    command->referee->machine.random = random_from_seed((uint64_t)option_number(options, OPTION_SEED, 0));
    budget_start(budget);
    const bool is_done = job->run(command, error);
    output_unwatch(budget);
    if (!referee_has_fault(command->referee))
        return is_done && engine_check(job->game, error);
    output_discard(command);
    return line_take_fault(command->line, error);
}

static Status answer_entry(Job *job, const char *path, const EpdLine *entry) {
    Command *command = job->command;
    Error error = {0};
    const bool is_done = answer(job, entry, &error);
    if (!is_done)
        error_prefix(&error, "%s:%zu: ", path, entry->number);
    command_put(command, "input", json_of_string(entry->text));
    const char *id = epd_operands(entry, "id");
    if (id)
        command_put(command, "id", json_of_string(id));
    return output_deliver(command, is_done ? NULL : &error);
}

/* A line that fails does not stop the rest, and a fault outranks a budget that ran out. */
static Status answer_each(Job *job, const char *path) {
    Error error = {0};
    EpdFile file = {0};
    Status status = STATUS_ANSWER;
    const bool is_read = epd_read_file(path, &file, &error) &&
                         (file.count || error_set(&error, ERROR_INPUT, "%s holds no positions", path));
    if (!is_read)
        status = output_deliver(job->command, &error);
    for (size_t i = 0; is_read && i < file.count; i++) {
        const Status own = answer_entry(job, path, &file.lines[i]);
        if (own != STATUS_ANSWER && status != STATUS_FAULT)
            status = own;
        if (interrupted && status == STATUS_ANSWER && i + 1 < file.count)
            status = STATUS_BUDGET;
        if (own == STATUS_USAGE || interrupted || output_has_failed() || !job->command->line)
            break;
    }
    epd_free(&file);
    return status;
}

unsigned command_threads(const Command *command) {
    const unsigned cores = threads_available_among(command->cluster ? command->cluster->neighbours : 1);
    return (unsigned)option_number(&command->options, OPTION_THREADS, cores);
}

bool job_run_within(Command *copy, bool (*verb)(Command *command, Error *error), Error *error) {
    Job job = {.command = copy, .run = verb};
    copy->line = NULL;
    copy->referee = NULL;
    const bool is_done = open_engine(&job, error) && answer(&job, NULL, error);
    close_engine(&job);
    return is_done;
}

void job_forgive_interrupt(Command *command) {
    if (!interrupted)
        return;
    interrupted = 0;
    command->budget.stop = STOP_NONE;
    catch_interrupt();
}

Status job_run(Command *command) {
    const Options *options = &command->options;
    command->budget = call_budget(options);
    command->budget.interrupted = &interrupted;
    if (command->cluster && !option_is_given(options, OPTION_MEMORY))
        command->budget.memory_limit /= command->cluster->neighbours;
    output_watch(&command->budget);
    Job job = {.command = command, .run = command->verb->run};
    Error error = {0};
    const bool is_open = open_engine(&job, &error);
    catch_interrupt();
    const char *each = option_text(options, OPTION_EACH);
    const Status status =
        is_open && each ? answer_each(&job, each)
                        : output_deliver(command, is_open && answer(&job, NULL, &error) ? NULL : &error);
    close_engine(&job);
    return status;
}
