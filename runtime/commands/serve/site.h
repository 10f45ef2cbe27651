/* Turns a request into a response, without a socket. docs/serve.md gives the routes. Any thread may call. */
#ifndef ABG_SERVE_SITE_H
#define ABG_SERVE_SITE_H

#include "runtime/commands/serve/task.h"

enum { LONGEST_BODY = 8 << 20 };

/* A header that was not sent is NULL. */
typedef struct {
    const char *method, *path;
    const char *host, *origin, *fetch_site, *content_type;
    const char *body;
    size_t length; /* above LONGEST_BODY, the body is not read */
} Request;

typedef struct {
    unsigned status;
    const char *content_type;
    Text body;  /* the caller releases it */
    Task *task; /* if not NULL, its stream is the body; the caller hands it to site_finish() */
} Response;

typedef struct Site Site;

/* Returns the site of a call of `serve`, or NULL with an error. Both arguments must outlive it. */
Site *site_open(const Command *command, Served *served, Error *error);

/* Releases it, after its tasks. NULL is allowed. */
void site_close(Site *site);

/* Answers any request. */
Response site_answer(Site *site, const Request *request);

/* Ends the task of a response, whether or not all of it has been read. */
void site_finish(Site *site, Task *task);

/* Cancels every task, and refuses new ones. */
void site_shut(Site *site);

#endif
