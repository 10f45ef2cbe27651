#include "runtime/commands/output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/commands/team.h"
#include "runtime/formats/encoding.h"

void output_discard(Command *command) {
    text_free(&command->text);
    json_object_clear(command->json);
    command->status = STATUS_ANSWER;
    command->has_lost_memory = false;
}

void output_complain(const Command *command, const char *message) {
    Text safe = {0};
    for (size_t length = 0; *message; message += length + (message[length] == '\n')) {
        length = strcspn(message, "\n");
        encoding_add_printable(&safe, message, length);
        text_add_char(&safe, '\n');
    }
    fprintf(stderr, "%s: %s", command->host->name, safe.failed ? "out of memory\n" : text_string(&safe));
    text_free(&safe);
}

static int add_piece(const char *bytes, size_t length, void *text) {
    text_add_bytes(text, bytes, length);
    return 0;
}

/* json_dumps() does not notice every lack of memory, and may then leave out a part. */
static bool print_json(const Command *command) {
    Text json = {0};
    const bool is_whole = !command->has_lost_memory &&
                          json_dump_callback(command->json, add_piece, &json, JSON_REAL_PRECISION(6)) == 0 &&
                          !json.failed;
    puts(is_whole ? json.bytes : "{\"error\": \"out of memory\"}");
    text_free(&json);
    return is_whole;
}

static void print_on_one_line(const Text *text, const Error *error) {
    const char *before = "";
    const char *rest = text_string(text);
    for (size_t length = 0; *rest; rest += length + (rest[length] == '\n')) {
        length = strcspn(rest, "\n");
        if (length)
            printf("%s%.*s", before, (int)length, rest);
        before = "; ";
    }
    if (error)
        printf("%s%s", before, error->kind == ERROR_BUDGET ? "stopped" : "error");
    putchar('\n');
}

/* Returns false without memory. */
static bool print_answer(const Command *command, const Error *error) {
    if (option_is_given(&command->options, OPTION_JSON))
        return print_json(command);
    if (json_object_get(command->json, "input"))
        print_on_one_line(&command->text, error);
    else
        fwrite(text_string(&command->text), 1, command->text.length, stdout);
    return true;
}

static Status status_of(const Error *error) {
    return error->kind == ERROR_USAGE    ? STATUS_USAGE
           : error->kind == ERROR_BUDGET ? STATUS_BUDGET
                                         : STATUS_FAULT;
}

static Status deliver(Command *command, const Error *error) {
    Error lack = {0};
    if (command->has_lost_memory || command->text.failed || command->remarks.failed) {
        output_discard(command);
        error_out_of_memory(&lack);
        error = &lack;
    }
    Status status = error ? status_of(error) : command->status;
    fputs(text_string(&command->remarks), stderr);
    text_free(&command->remarks);
    if (error)
        command_put(command, error->kind == ERROR_BUDGET ? "stopped" : "error",
                    json_of_string(error->message));

    errno = 0;
    if (!print_answer(command, error)) {
        error_out_of_memory(&lack);
        error = &lack;
        status = STATUS_FAULT;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        /* A verb that writes as it goes has failed earlier, perhaps on another thread, and `errno` is gone.
         */
        fprintf(stderr, "%s: cannot write the answer: %s\n", command->host->name,
                errno ? strerror(errno) : "standard output is closed or full");
        status = STATUS_FAULT;
    }
    if (error)
        output_complain(command, error->message);
    output_discard(command);
    return status;
}

/* A rank that has not met the others has failed before the shared work, and they are waiting to hear. */
Status output_deliver(Command *command, const Error *error) {
    if (!command->cluster)
        return deliver(command, error);
    if (error && !command->has_met) {
        Error first = *error;
        team_meet(command, false, &first);
        return output_deliver(command, &first);
    }
    if (command->cluster->rank == 0)
        return deliver(command, error);
    text_free(&command->remarks);
    output_discard(command);
    return STATUS_ANSWER;
}

bool output_has_failed(void) {
    return ferror(stdout) != 0;
}

static void show_progress(const Budget *budget) {
    fprintf(stderr, "\r%s: %" PRIu64 " positions, %.0f s", budget->activity ? budget->activity : "working",
            budget->nodes, budget_seconds(budget));
    if (budget->memory >> 20)
        fprintf(stderr, ", %zu MB", budget->memory >> 20);
    fputs("\033[K", stderr);
}

void output_watch(Budget *budget) {
    const char *terminal = getenv("TERM");
    const bool can_redraw = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    budget->report = can_redraw ? show_progress : NULL;
}

void output_unwatch(const Budget *budget) {
    if (budget->report && budget->reported > budget->started)
        fputs("\r\033[K", stderr);
}
