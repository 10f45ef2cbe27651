#include "runtime/commands/serve/task.h"

#include <stdlib.h>
#include <time.h>

#include "runtime/base/threads.h"
#include "runtime/commands/call.h"
#include "runtime/commands/serve/question.h"
#include "runtime/engine/engine.h"

/* A reader that does not keep up misses progress, but never the answer. */
enum { MOST_UNREAD = 1 << 20 };

struct Task {
    Command command; /* first, so that a callback can find the task */
    Served *served;
    Revision *revision;
    json_t *body;
    pthread_t thread;
    volatile sig_atomic_t is_cancelled;

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t has_news;
    Text stream;
    size_t read; /* of the stream */
    bool is_done;
};

static int add_bytes(const char *bytes, size_t length, void *text) {
    text_add_bytes(text, bytes, length);
    return 0;
}

/* Takes the event over. */
static void tell(Task *task, json_t *event, bool is_last) {
    pthread_mutex_lock(&task->lock);
    if (event && (is_last || task->stream.length < MOST_UNREAD)) {
        json_dump_callback(event, add_bytes, &task->stream, JSON_COMPACT | JSON_REAL_PRECISION(6));
        text_add_char(&task->stream, '\n');
    }
    task->is_done = is_last;
    pthread_cond_signal(&task->has_news);
    pthread_mutex_unlock(&task->lock);
    json_decref(event);
}

static void tell_progress(const Budget *budget) {
    tell(budget->context,
         json_pack("{s:s, s:s, s:I, s:f}", "event", "progress", "activity",
                   budget->activity ? budget->activity : "working", "nodes", (json_int_t)budget->nodes,
                   "seconds", budget_seconds(budget)),
         false);
}

static void tell_partial(Command *command, json_t *partial) {
    tell((Task *)command, json_pack("{s:s, s:o}", "event", "partial", "answer", partial), false);
}

static void *work(void *argument) {
    Task *task = argument;
    Command *command = &task->command;
    Error error = {0};
    bool is_done = question_answer(command, task->body, &error);
    if (command->has_lost_memory || command->text.failed) {
        json_object_clear(command->json);
        text_free(&command->text);
        is_done = error_out_of_memory(&error);
    }
    if (!is_done)
        command_put(command, error.kind == ERROR_BUDGET ? "stopped" : "error", json_of_string(error.message));
    tell(task,
         json_pack("{s:s, s:O, s:o}", "event", "answer", "answer", command->json, "text",
                   json_of_text(&command->text)),
         true);
    return NULL;
}

static void release(Task *task) {
    served_give_back(task->served, task->revision);
    json_decref(task->body);
    json_decref(task->command.json);
    options_free(&task->command.options);
    text_free(&task->command.text);
    text_free(&task->command.remarks);
    text_free(&task->stream);
    pthread_cond_destroy(&task->has_news);
    pthread_mutex_destroy(&task->lock);
    free(task);
}

static bool prepare(Task *task, const Command *server, Error *error) {
    Command *command = &task->command;
    if (!task->revision)
        return error_set(error, ERROR_INPUT, "the game does not compile");
    command->game = task->revision->game;
    command->program = command->game->program;
    if (!command->json)
        return error_out_of_memory(error);
    if (!question_read(command, server, task->body, error))
        return false;
    Budget *budget = &command->budget;
    *budget = call_budget(&command->options);
    budget->memory_limit = call_budget(&server->options).memory_limit / 2; /* for an agent, and an analysis */
    budget->interrupted = &task->is_cancelled;
    budget->report = tell_progress;
    budget->context = task;
    budget->clock = engine_clock(command->game);
    return true;
}

Task *task_start(Served *served, const Command *server, const Verb *verb, json_t *body, uint64_t number,
                 Error *error) {
    Task *task = malloc(sizeof *task);
    if (!task) {
        json_decref(body);
        error_out_of_memory(error);
        return NULL;
    }
    *task = (Task){
        .command = {.host = server->host, .verb = verb, .json = json_object(), .preview = tell_partial},
        .served = served,
        .revision = served_borrow(served),
        .body = body,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_news = PTHREAD_COND_INITIALIZER,
    };
    if (prepare(task, server, error)) {
        tell(task, json_pack("{s:s, s:I}", "event", "start", "task", (json_int_t)number), false);
        if (threads_start(&task->thread, work, task))
            return task;
        error_set(error, ERROR_SYSTEM, "the system would not start a thread");
    }
    release(task);
    return NULL;
}

/* A silent verb gives an empty line each second, since only a write shows that the reader has gone. */
size_t task_read(Task *task, char *bytes, size_t room) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    pthread_mutex_lock(&task->lock);
    while (!task->stream.length && !task->is_done && !task->stream.failed)
        if (pthread_cond_timedwait(&task->has_news, &task->lock, &deadline) != 0 && !task->is_done)
            text_add_char(&task->stream, '\n');
    const size_t unread = task->stream.failed ? 0 : task->stream.length - task->read;
    const size_t length = unread < room ? unread : room;
    memcpy(bytes, text_string(&task->stream) + task->read, length);
    task->read += length;
    if (task->read == task->stream.length) {
        text_cut(&task->stream, 0);
        task->read = 0;
    }
    pthread_mutex_unlock(&task->lock);
    return length;
}

void task_cancel(Task *task) {
    __atomic_store_n(&task->is_cancelled, 1, __ATOMIC_RELAXED);
}

void task_finish(Task *task) {
    task_cancel(task);
    pthread_join(task->thread, NULL);
    release(task);
}
