#include "runtime/commands/serve/site.h"

#include <stdlib.h>
#include <strings.h>

#include "runtime/base/bundle.h"
#include "runtime/commands/serve/question.h"

enum { MOST_TASKS = 16 };

enum {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_TOO_LARGE = 413,
    HTTP_WRONG_TYPE = 415,
    HTTP_FAILED = 500,
    HTTP_BUSY = 503,
};

/* The files of web/, which the build puts inside the program. */
extern const BundledFile page_files[];

static const char JSON_TYPE[] = "application/json";

struct Site {
    const Command *command;
    Served *served;
    pthread_mutex_t lock; /* over the rest */
    struct {
        Task *task; /* NULL for a free place */
        uint64_t number;
    } running[MOST_TASKS];
    uint64_t task_count;
    bool is_shut;
};

/* Returns what follows `start` in the text, or NULL if the text begins otherwise. */
static const char *after(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

/* Takes the value over. */
static Response respond(unsigned status, json_t *value) {
    char *json = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(6));
    Response response = {.status = json ? status : HTTP_FAILED, .content_type = JSON_TYPE};
    text_format(&response.body, "%s\n", json ? json : "{\"error\":\"out of memory\"}");
    free(json);
    json_decref(value);
    return response;
}

static Response refuse(unsigned status, const char *message) {
    return respond(status, json_pack("{s:o}", "error", json_of_string(message)));
}

static Response refuse_for(const Error *error) {
    return refuse(error->kind == ERROR_SYSTEM ? HTTP_FAILED : HTTP_BAD_REQUEST, error->message);
}

/* A site that has pointed its own name at this machine still sends that name. Any port will do, since a
 * tunnel may change it. */
static bool is_local(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < sizeof names / sizeof *names; i++) {
        const char *port = after(host, names[i]);
        if (port && (!*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")])))
            return true;
    }
    return false;
}

static bool is_own_origin(const Request *request) {
    const char *origin = request->origin ? after(request->origin, "http://") : request->host;
    return origin && strcasecmp(origin, request->host) == 0;
}

/* A browser sends no Origin for another site's image or script, but it does say where that came from. */
static bool is_own_fetch(const Request *request) {
    const char *site = request->fetch_site;
    return !site || strcmp(site, "same-origin") == 0 || strcmp(site, "none") == 0;
}

static const char *type_of(const char *path) {
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < sizeof types / sizeof *types; i++)
        if (strcmp(ending, types[i][0]) == 0)
            return types[i][1];
    return "application/octet-stream";
}

static Response give_file(const Request *request) {
    const char *path = strcmp(request->path, "/") == 0 ? "/index.html" : request->path;
    const BundledFile *file = page_files;
    while (file->path && strcmp(after(file->path, "web"), path) != 0)
        file++;
    if (!file->path)
        return refuse(HTTP_NOT_FOUND, "there is no such page");
    if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0)
        return refuse(HTTP_WRONG_METHOD, "this takes GET");
    Response response = {.status = HTTP_OK, .content_type = type_of(path)};
    text_add_bytes(&response.body, file->text, file->length);
    return response;
}

static Response give_revision(Site *site, json_t *body) {
    (void)body;
    return respond(HTTP_OK, json_pack("{s:I}", "revision", (json_int_t)served_refresh(site->served)));
}

static Response give_game(Site *site, json_t *body) {
    (void)body;
    served_refresh(site->served);
    return respond(HTTP_OK, served_describe(site->served));
}

static Response set_params(Site *site, json_t *body) {
    Error error = {0};
    return served_set_params(site->served, body, &error) ? give_game(site, NULL) : refuse_for(&error);
}

static Response cancel(Site *site, json_t *body) {
    const json_t *number = json_object_get(body, "task");
    if (!json_is_integer(number))
        return refuse(HTTP_BAD_REQUEST, "`task` must be the number from the first line of an answer");
    bool is_found = false;
    pthread_mutex_lock(&site->lock);
    for (size_t i = 0; i < MOST_TASKS; i++) {
        if (site->running[i].task && site->running[i].number == (uint64_t)json_integer_value(number)) {
            task_cancel(site->running[i].task);
            is_found = true;
        }
    }
    pthread_mutex_unlock(&site->lock);
    return respond(HTTP_OK, json_pack("{s:b}", "cancelled", is_found));
}

static Response ask(Site *site, const Verb *verb, json_t *body) {
    Error error = {0};
    Task *task = NULL;
    pthread_mutex_lock(&site->lock);
    size_t place = site->is_shut ? MOST_TASKS : 0;
    while (place < MOST_TASKS && site->running[place].task)
        place++;
    if (place < MOST_TASKS) {
        const uint64_t number = site->running[place].number = ++site->task_count;
        task = task_start(site->served, site->command, verb, json_incref(body), number, &error);
        site->running[place].task = task;
    }
    pthread_mutex_unlock(&site->lock);
    if (place == MOST_TASKS)
        return refuse(HTTP_BUSY, "too many questions are being answered; cancel one");
    return task ? (Response){.status = HTTP_OK, .content_type = "application/x-ndjson", .task = task}
                : refuse_for(&error);
}

typedef struct {
    const char *name, *method;
    Response (*answer)(Site *site, json_t *body);
} Route;

static const Route ROUTES[] = {
    {"revision", "GET", give_revision},
    {"game", "GET", give_game},
    {"params", "POST", set_params},
    {"cancel", "POST", cancel},
};

/* A form cannot send this type, and a script of another site has to ask first, in vain. */
static bool is_json(const char *type) {
    const char *rest = type ? after(type, JSON_TYPE) : NULL;
    return rest && (!*rest || *rest == ';' || *rest == ' ');
}

static Response answer_post(Site *site, const Request *request, const Route *route, const Verb *verb) {
    if (!is_json(request->content_type))
        return refuse(HTTP_WRONG_TYPE, "the Content-Type must be application/json");
    if (request->length > LONGEST_BODY)
        return refuse(HTTP_TOO_LARGE, "the body is longer than 8 MiB");
    json_error_t problem;
    json_t *body = json_loadb(request->body, request->length, 0, &problem);
    Error error = {0};
    error_set(&error, ERROR_USAGE, "the body must be a JSON object%s%s", body ? "" : ": ",
              body ? "" : problem.text);
    const Response response = !json_is_object(body) ? refuse_for(&error)
                              : route               ? route->answer(site, body)
                                                    : ask(site, verb, body);
    json_decref(body);
    return response;
}

static Response answer_call(Site *site, const Request *request, const char *name) {
    const Route *route = NULL;
    for (size_t i = 0; i < sizeof ROUTES / sizeof *ROUTES; i++)
        if (strcmp(ROUTES[i].name, name) == 0)
            route = &ROUTES[i];
    const char *verb_name = after(name, "ask/");
    const Verb *verb = verb_name ? question_verb(site->command->host, verb_name) : NULL;
    if (!route && !verb)
        return refuse(HTTP_NOT_FOUND, "there is no such route");
    const bool is_post = !route || strcmp(route->method, "POST") == 0;
    if (strcmp(request->method, is_post ? "POST" : "GET") != 0)
        return refuse(HTTP_WRONG_METHOD, is_post ? "this takes POST" : "this takes GET");
    return is_post ? answer_post(site, request, route, verb) : route->answer(site, NULL);
}

Response site_answer(Site *site, const Request *request) {
    if (!is_local(request->host))
        return refuse(HTTP_FORBIDDEN, "the Host must be 127.0.0.1 or localhost");
    const char *name = after(request->path, "/api/");
    if (!is_own_origin(request) || (name && !is_own_fetch(request)))
        return refuse(HTTP_FORBIDDEN, "another site may not use this one");
    return name ? answer_call(site, request, name) : give_file(request);
}

void site_finish(Site *site, Task *task) {
    pthread_mutex_lock(&site->lock);
    for (size_t i = 0; i < MOST_TASKS; i++)
        if (site->running[i].task == task)
            site->running[i].task = NULL;
    pthread_mutex_unlock(&site->lock);
    task_finish(task);
}

void site_shut(Site *site) {
    pthread_mutex_lock(&site->lock);
    site->is_shut = true;
    for (size_t i = 0; i < MOST_TASKS; i++)
        if (site->running[i].task)
            task_cancel(site->running[i].task);
    pthread_mutex_unlock(&site->lock);
}

Site *site_open(const Command *command, Served *served, Error *error) {
    Site *site = malloc(sizeof *site);
    if (!site) {
        error_out_of_memory(error);
        return NULL;
    }
    *site = (Site){.command = command, .served = served, .lock = PTHREAD_MUTEX_INITIALIZER};
    return site;
}

void site_close(Site *site) {
    if (!site)
        return;
    pthread_mutex_destroy(&site->lock);
    free(site);
}
