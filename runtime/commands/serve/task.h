/* A question that is being answered on a thread of its own, as a stream of JSON lines. */
#ifndef ABG_SERVE_TASK_H
#define ABG_SERVE_TASK_H

#include "runtime/commands/serve/served.h"

typedef struct Task Task;

/* Starts to answer `body`, which it takes over, by `verb`. `server` is the call of `serve`. Returns NULL with
 * an error if the question is wrongly put. */
Task *task_start(Served *served, const Command *server, const Verb *verb, json_t *body, uint64_t number,
                 Error *error);

/* Waits for more of the stream, which is at most a moment, and copies up to `room` bytes of it. Returns their
 * number, or 0 at its end. One thread may read. */
size_t task_read(Task *task, char *bytes, size_t room);

/* Makes the verb stop soon and answer with what it knows. Any thread may call. */
void task_cancel(Task *task);

/* Cancels it, waits for its thread and releases it. */
void task_finish(Task *task);

#endif
