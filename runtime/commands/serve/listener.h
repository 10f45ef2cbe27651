/* HTTP on the loopback address, by libmicrohttpd, which is loaded only here and only when needed. */
#ifndef ABG_SERVE_LISTENER_H
#define ABG_SERVE_LISTENER_H

#include "runtime/commands/serve/site.h"

enum { USUAL_PORT = -1 };

typedef struct Listener Listener;

/* Answers requests on threads of its own. `*port` is a port, 0 for any, or USUAL_PORT; it becomes the one
 * that was taken. Returns NULL with an error, which names the package if the library is missing. */
Listener *listener_start(Site *site, int *port, Error *error);

/* Closes every connection, waits for the threads and releases it. */
void listener_stop(Listener *listener);

#endif
