#include "runtime/commands/serve/listener.h"

#if __has_include(<microhttpd.h>)

#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    FIRST_PORT = 8420,
    PORTS_TRIED = 100,
    MOST_CONNECTIONS = 64,
    IDLE_SECONDS = 300,
    BLOCK_SIZE = 1 << 15
};

/* A connection's thread may run the compiler. */
static const size_t STACK_SIZE = (size_t)32 << 20;

static const char *const HEADERS[][2] = {
    {"Content-Security-Policy",
     "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
};

/* clang-format off */
#define FUNCTIONS(EACH)                                                                                      \
    EACH(MHD_start_daemon) EACH(MHD_stop_daemon) EACH(MHD_lookup_connection_value) EACH(MHD_queue_response)  \
    EACH(MHD_create_response_from_buffer) EACH(MHD_create_response_from_callback)                            \
    EACH(MHD_add_response_header) EACH(MHD_destroy_response)
/* clang-format on */

struct Listener {
#define DECLARE(name) __typeof__(name) *(name);
    FUNCTIONS(DECLARE)
#undef DECLARE
    Site *site;
    struct MHD_Daemon *daemon;
};

/* One request and its response. */
typedef struct {
    Text body;
    size_t length; /* of all that was sent, which may be more than is kept */
    Task *task;
} Exchange;

static ssize_t read_stream(void *task, uint64_t position, char *bytes, size_t room) {
    (void)position;
    const size_t length = task_read(task, bytes, room);
    return length ? (ssize_t)length : MHD_CONTENT_READER_END_OF_STREAM;
}

static enum MHD_Result send_response(const Listener *listener, struct MHD_Connection *connection,
                                     Response *response) {
    struct MHD_Response *sent =
        response->task ? listener->MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE,
                                                                     read_stream, response->task, NULL)
                       : listener->MHD_create_response_from_buffer(
                             response->body.length, response->body.bytes, MHD_RESPMEM_MUST_COPY);
    bool is_sound = sent && !response->body.failed &&
                    listener->MHD_add_response_header(sent, "Content-Type", response->content_type);
    for (size_t i = 0; is_sound && i < sizeof HEADERS / sizeof *HEADERS; i++)
        is_sound = listener->MHD_add_response_header(sent, HEADERS[i][0], HEADERS[i][1]);
    is_sound = is_sound && listener->MHD_queue_response(connection, response->status, sent);
    if (sent)
        listener->MHD_destroy_response(sent);
    text_free(&response->body);
    return is_sound ? MHD_YES : MHD_NO;
}

/* This is called once for the headers, once for each part of the body, and once more for the response. */
static enum MHD_Result take_request(void *context, struct MHD_Connection *connection, const char *path,
                                    const char *method, const char *version, const char *part,
                                    size_t *part_length, void **kept) {
    (void)version;
    const Listener *listener = context;
    Exchange *exchange = *kept;
    if (!exchange) {
        *kept = calloc(1, sizeof *exchange);
        return *kept ? MHD_YES : MHD_NO;
    }
    if (*part_length) {
        exchange->length += *part_length;
        if (exchange->length <= LONGEST_BODY)
            text_add_bytes(&exchange->body, part, *part_length);
        *part_length = 0;
        return exchange->body.failed ? MHD_NO : MHD_YES;
    }
    const Request request = {
        .method = method,
        .path = path,
        .host = listener->MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host"),
        .origin = listener->MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin"),
        .fetch_site = listener->MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Sec-Fetch-Site"),
        .content_type = listener->MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Type"),
        .body = text_string(&exchange->body),
        .length = exchange->length,
    };
    Response response = site_answer(listener->site, &request);
    exchange->task = response.task;
    return send_response(listener, connection, &response);
}

static void end_exchange(void *context, struct MHD_Connection *connection, void **kept,
                         enum MHD_RequestTerminationCode reason) {
    (void)connection;
    (void)reason;
    const Listener *listener = context;
    Exchange *exchange = *kept;
    if (!exchange)
        return;
    if (exchange->task)
        site_finish(listener->site, exchange->task);
    text_free(&exchange->body);
    free(exchange);
    *kept = NULL;
}

/* The library is never unloaded, since those that it uses leave handlers behind. */
static bool load_library(Listener *listener, Error *error) {
    void *library = dlopen("libmicrohttpd.so.12", RTLD_NOW);
    bool is_whole = library != NULL;
#define FIND(name) is_whole = is_whole && (listener->name = (__typeof__(name) *)dlsym(library, #name));
    FUNCTIONS(FIND)
#undef FIND
    if (!is_whole)
        error_set(error, ERROR_SYSTEM,
                  "`serve` needs the library libmicrohttpd: install the package libmicrohttpd12");
    return is_whole;
}

/* Returns a socket that listens on the port, or -1 with `errno` set. */
static int listen_on(int *port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int yes = 1;
    const int handle = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (handle < 0)
        return handle;
    if (setsockopt(handle, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(handle, (struct sockaddr *)&address, size) == 0 && listen(handle, MOST_CONNECTIONS) == 0 &&
        getsockname(handle, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return handle;
    }
    const int cause = errno;
    close(handle);
    errno = cause;
    return -1;
}

static int open_socket(int *port, Error *error) {
    const int last = *port == USUAL_PORT ? FIRST_PORT + PORTS_TRIED - 1 : *port;
    if (*port == USUAL_PORT)
        *port = FIRST_PORT;
    int handle = listen_on(port);
    while (handle < 0 && errno == EADDRINUSE && *port < last) {
        ++*port;
        handle = listen_on(port);
    }
    if (handle < 0)
        error_set(error, ERROR_SYSTEM, "cannot listen on port %d: %s; choose another with --port", *port,
                  strerror(errno));
    return handle;
}

static bool start_daemon(Listener *listener, int *port, Error *error) {
    const int handle = open_socket(port, error);
    if (handle < 0)
        return false;
    listener->daemon = listener->MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        take_request, listener, MHD_OPTION_LISTEN_SOCKET, handle, MHD_OPTION_NOTIFY_COMPLETED, end_exchange,
        listener, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_THREAD_STACK_SIZE, STACK_SIZE, MHD_OPTION_END);
    return listener->daemon || error_set(error, ERROR_SYSTEM, "libmicrohttpd could not start");
}

Listener *listener_start(Site *site, int *port, Error *error) {
    Listener *listener = calloc(1, sizeof *listener);
    if (!listener) {
        error_out_of_memory(error);
        return NULL;
    }
    listener->site = site;
    if (load_library(listener, error) && start_daemon(listener, port, error))
        return listener;
    free(listener);
    return NULL;
}

void listener_stop(Listener *listener) {
    site_shut(listener->site);
    listener->MHD_stop_daemon(listener->daemon);
    free(listener);
}

#else

Listener *listener_start(Site *site, int *port, Error *error) {
    (void)site;
    (void)port;
    error_set(error, ERROR_SYSTEM,
              "this program was built without libmicrohttpd: install the package libmicrohttpd-dev, and "
              "build again");
    return NULL;
}

void listener_stop(Listener *listener) {
    (void)listener;
}

#endif
