/* Requests to `serve`. An input is a game's digit, and then a line each for the method, the path, Host,
 * Origin, Sec-Fetch-Site and Content-Type, where an empty one is not sent; the rest is the body. */
#include <stdlib.h>

#include "compiler/driver/open.h"
#include "runtime/commands/serve/site.h"
#include "tests/fuzz/support/fuzz.h"

static const char *const GAMES[] = {"jam", "air_combat_2d", "oware", "air_combat_concurrent",
                                    "staircase_nim"};
enum { GAME_COUNT = sizeof GAMES / sizeof *GAMES, PARTS_BEFORE_CANCELLING = 2 };

extern const Verb verb_serve;

static const char *take_line(char **rest) {
    char *line = *rest;
    char *end = line + strcspn(line, "\n");
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return *line ? line : NULL;
}

static Request read_request(char *text, size_t length) {
    char *rest = text;
    const char *method = take_line(&rest);
    const char *path = take_line(&rest);
    Request request = {.method = method ? method : "", .path = path ? path : ""};
    request.host = take_line(&rest);
    request.origin = take_line(&rest);
    request.fetch_site = take_line(&rest);
    request.content_type = take_line(&rest);
    request.body = rest;
    request.length = length - (size_t)(rest - text);
    return request;
}

/* Each line of an answer is JSON, and a stream ends in the answer. */
static void check_lines(const Text *body, bool is_stream) {
    bool is_answered = !is_stream;
    for (const char *line = text_string(body); *line; line += strcspn(line, "\n") + 1) {
        FUZZ_CHECK(strchr(line, '\n'));
        json_t *value = json_loadb(line, strcspn(line, "\n"), 0, NULL);
        FUZZ_CHECK(json_is_object(value) || *line == '\n');
        is_answered = !is_stream || json_object_get(value, "text");
        json_decref(value);
    }
    FUZZ_CHECK(is_answered);
}

static void check_response(Site *site, const Request *request) {
    Response response = site_answer(site, request);
    FUZZ_CHECK(response.status >= 200 && response.status < 500);
    FUZZ_CHECK(response.status == 403 || (request->host && !strchr(request->host, '/')));
    char part[1 << 16];
    size_t length = 0;
    for (int count = 1; response.task && (length = task_read(response.task, part, sizeof part)); count++) {
        text_add_bytes(&response.body, part, length);
        if (count == PARTS_BEFORE_CANCELLING)
            task_cancel(response.task);
    }
    if (strstr(response.content_type, "json"))
        check_lines(&response.body, response.task != NULL);
    if (response.task)
        site_finish(site, response.task);
    text_free(&response.body);
}

typedef struct {
    Command command;
    Served *served;
    Site *site;
} Server;

static void open_server(Server *server, const char *game) {
    static const Host host = {.name = "abg", .open = open_game, .reload = open_watched};
    server->command = (Command){.host = &host, .verb = &verb_serve, .path = game};
    server->command.options.values[OPTION_ENGINE] = "interp";
    server->command.options.values[OPTION_THREADS] = "1";
    server->command.options.values[OPTION_MEMORY] = "64";
    Error error = {0};
    server->served = served_open(&server->command, &error);
    server->site = server->served ? site_open(&server->command, server->served, &error) : NULL;
    FUZZ_CHECK(server->site);
}

/* A server is kept until an input changes its params, which must not reach the next. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static Server servers[GAME_COUNT];
    if (!length)
        return 0;
    const size_t game = (uint8_t)(*bytes - '0') % GAME_COUNT;
    Server *server = &servers[game];
    if (!server->site)
        open_server(server, GAMES[game]);
    char *text = fuzz_string(bytes + 1, length - 1);
    const Request request = read_request(text, length - 1);
    check_response(server->site, &request);
    free(text);
    if (served_refresh(server->served) > 1) {
        site_close(server->site);
        served_close(server->served);
        server->site = NULL;
    }
    return 0;
}
