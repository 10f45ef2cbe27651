#include "compiler/driver/lsp/server.h"

#include <stdlib.h>
#include <strings.h>

#include "compiler/driver/json_path.h"
#include "compiler/driver/lsp/features.h"
#include "compiler/driver/lsp/place.h"
#include "runtime/commands/command.h"
#include "runtime/include/abg.h"

#define LENGTH_FIELD "Content-Length:"

enum { LONGEST_HEADER = 4096, LONGEST_MESSAGE = 1 << 26, SYNC_INCREMENTAL = 2, MESSAGE_ERROR = 1 };

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_NOT_INITIALIZED = -32002,
} RpcError;

struct Lsp {
    Voice voice;
    Workspace workspace;
    Text input; /* the start of a message that is not yet whole */
    bool is_initialized, is_shut_down, has_exited;
};

/* Takes over the message. */
static void transmit(const Lsp *lsp, json_t *message) {
    char *body = message ? json_dumps(message, JSON_COMPACT) : NULL;
    Text framed = {0};
    if (body)
        text_format(&framed, LENGTH_FIELD " %zu\r\n\r\n%s", strlen(body), body);
    if (body && !framed.failed)
        lsp->voice.send(lsp->voice.context, framed.bytes);
    text_free(&framed);
    free(body);
    json_decref(message);
}

static void notify(const Lsp *lsp, const char *method, json_t *params) {
    transmit(lsp, json_pack("{s:s, s:s, s:o}", "jsonrpc", "2.0", "method", method, "params", params));
}

static void refuse(const Lsp *lsp, json_t *id, RpcError code, const char *message) {
    transmit(lsp, json_pack("{s:s, s:O?, s:{s:i, s:o}}", "jsonrpc", "2.0", "id", id, "error", "code",
                            (int)code, "message", json_of_string(message)));
}

static void answer(const Lsp *lsp, json_t *id, json_t *result) {
    if (result)
        transmit(lsp, json_pack("{s:s, s:O, s:o}", "jsonrpc", "2.0", "id", id, "result", result));
    else
        refuse(lsp, id, RPC_INTERNAL_ERROR, "out of memory");
}

static bool lists(const json_t *array, const char *word) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = json_string_value(json_array_get(array, i));
        if (item && strcmp(item, word) == 0)
            return true;
    }
    return false;
}

static json_t *initialize(Lsp *lsp, json_t *params) {
    json_t *client = json_at(params, "capabilities.textDocument");
    lsp->is_initialized = true;
    lsp->workspace = (Workspace){
        .hovers_in_markdown = lists(json_at(client, "hover.contentFormat"), "markdown"),
        .completes_in_markdown =
            lists(json_at(client, "completion.completionItem.documentationFormat"), "markdown"),
        .takes_related = json_is_true(json_at(client, "publishDiagnostics.relatedInformation")),
        .takes_actions = json_is_object(json_at(client, "codeAction.codeActionLiteralSupport")),
    };
    json_t *capabilities = json_pack("{s:s, s:{s:b, s:i, s:b}, s:{s:[s]}, s:b}", "positionEncoding", "utf-16",
                                     "textDocumentSync", "openClose", true, "change", SYNC_INCREMENTAL,
                                     "save", true, "completionProvider", "triggerCharacters", ".",
                                     "codeActionProvider", lsp->workspace.takes_actions);
    static const char *const providers[] = {"hoverProvider", "definitionProvider",
                                            "documentFormattingProvider", "documentSymbolProvider"};
    for (size_t i = 0; i < sizeof providers / sizeof *providers; i++)
        json_object_set_new(capabilities, providers[i], json_true());
    return json_pack("{s:o, s:{s:s, s:s}}", "capabilities", capabilities, "serverInfo", "name", "abg",
                     "version", ABG_VERSION);
}

static json_t *shut_down(Lsp *lsp) {
    lsp->is_shut_down = true;
    return json_null();
}

typedef struct {
    const char *method;
    Feature *feature;
    const char *start, *end; /* the paths of its positions, or NULL */
} Request;

static const Request REQUESTS[] = {
    {"textDocument/hover", lsp_hover, "position", "position"},
    {"textDocument/definition", lsp_definition, "position", "position"},
    {"textDocument/completion", lsp_completion, "position", "position"},
    {"textDocument/codeAction", lsp_fixes, "range.start", "range.end"},
    {"textDocument/formatting", lsp_format, NULL, NULL},
    {"textDocument/documentSymbol", lsp_outline, NULL, NULL},
};

static void ask(Lsp *lsp, json_t *id, const Request *request, json_t *params) {
    const char *uri = json_string_value(json_at(params, "textDocument.uri"));
    Document *document = workspace_find(&lsp->workspace, uri);
    if (document && !workspace_analyse(&lsp->workspace, document)) {
        answer(lsp, id, NULL);
        return;
    }
    const Module *module = document ? document->analysis.module : NULL;
    const Source *source = module ? module->tree->span.source : &(const Source){.text = ""};
    Question question = {.workspace = &lsp->workspace, .document = document};
    if (!uri || (request->start && (!place_read(source, json_at(params, request->start), &question.start) ||
                                    !place_read(source, json_at(params, request->end), &question.end))))
        refuse(lsp, id, RPC_INVALID_PARAMS, "the document or the place in it is missing or malformed");
    else
        answer(lsp, id, module ? request->feature(&question) : json_null());
}

static void take_request(Lsp *lsp, json_t *id, const char *method, json_t *params) {
    const bool is_first = strcmp(method, "initialize") == 0;
    const Request *request = REQUESTS;
    const Request *end = REQUESTS + sizeof REQUESTS / sizeof *REQUESTS;
    while (request < end && strcmp(request->method, method) != 0)
        request++;
    if (lsp->is_shut_down || (is_first && lsp->is_initialized))
        refuse(lsp, id, RPC_INVALID_REQUEST,
               lsp->is_shut_down ? "it has shut down" : "it is initialized already");
    else if (is_first)
        answer(lsp, id, initialize(lsp, params));
    else if (!lsp->is_initialized)
        refuse(lsp, id, RPC_NOT_INITIALIZED, "`initialize` must come first");
    else if (strcmp(method, "shutdown") == 0)
        answer(lsp, id, shut_down(lsp));
    else if (request < end)
        ask(lsp, id, request, params);
    else
        refuse(lsp, id, RPC_METHOD_NOT_FOUND, "there is no such method");
}

static void change(Lsp *lsp, Document *document, const json_t *event) {
    if (!workspace_change(&lsp->workspace, document, event))
        notify(lsp, "window/logMessage",
               json_pack("{s:i, s:s}", "type", MESSAGE_ERROR, "message",
                         "a change to a document could not be made"));
}

static void take_notification(Lsp *lsp, const char *method, json_t *params) {
    json_t *item = json_at(params, "textDocument");
    const char *uri = json_string_value(json_at(item, "uri"));
    const bool opens = strcmp(method, "textDocument/didOpen") == 0;
    Document *document =
        opens && uri ? workspace_open(&lsp->workspace, uri) : workspace_find(&lsp->workspace, uri);
    if (!document)
        return;
    if (json_is_integer(json_at(item, "version")))
        document->version = json_integer_value(json_at(item, "version"));
    if (opens) {
        change(lsp, document, item);
    } else if (strcmp(method, "textDocument/didChange") == 0) {
        const json_t *changes = json_at(params, "contentChanges");
        for (size_t i = 0; i < json_array_size(changes); i++)
            change(lsp, document, json_array_get(changes, i));
    } else if (strcmp(method, "textDocument/didClose") == 0) {
        workspace_close(&lsp->workspace, document);
        notify(lsp, "textDocument/publishDiagnostics", json_pack("{s:s, s:[]}", "uri", uri, "diagnostics"));
    }
}

void lsp_take_message(Lsp *lsp, const char *bytes, size_t length) {
    json_error_t failure;
    json_t *message = json_loadb(bytes, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &failure);
    json_t *id = json_at(message, "id");
    const char *method = json_string_value(json_at(message, "method"));
    const bool has_sound_id = json_is_integer(id) || json_is_string(id);
    const bool is_response = !method && (json_at(message, "result") || json_at(message, "error"));
    if (!message)
        refuse(lsp, NULL, RPC_PARSE_ERROR, failure.text);
    else if (method && has_sound_id)
        take_request(lsp, id, method, json_at(message, "params"));
    else if (!is_response && (!method || id))
        refuse(lsp, has_sound_id ? id : NULL, RPC_INVALID_REQUEST,
               "this is neither a request nor a notification");
    else if (method && strcmp(method, "exit") == 0)
        lsp->has_exited = true;
    else if (method && lsp->is_initialized && !lsp->is_shut_down)
        take_notification(lsp, method, json_at(message, "params"));
    json_decref(message);
}

void lsp_publish(Lsp *lsp) {
    for (Document *document = lsp->workspace.first; document && !lsp->is_shut_down;
         document = document->next) {
        if (!workspace_analyse(&lsp->workspace, document) || document->is_published)
            continue;
        document->is_published = true;
        notify(lsp, "textDocument/publishDiagnostics",
               json_pack("{s:s, s:I, s:o}", "uri", text_string(&document->uri), "version", document->version,
                         "diagnostics", lsp_problems(&lsp->workspace, document)));
    }
}

/* Reads the header that `text` starts with. `*header_length` is 0 if its empty line has not come yet. */
static bool read_header(const char *text, size_t available, size_t *header_length, size_t *length,
                        Error *error) {
    long long given = -1;
    const char *line = text;
    const char *limit = text + (available < LONGEST_HEADER ? available : LONGEST_HEADER);
    for (const char *end = NULL; (end = memchr(line, '\n', (size_t)(limit - line))); line = end + 1) {
        if (end - line == (*line == '\r')) {
            *header_length = (size_t)(end + 1 - text);
            *length = (size_t)given;
            return (given >= 0 && given <= LONGEST_MESSAGE) ||
                   error_set(error, ERROR_INPUT, "a message needs a Content-Length of at most %d",
                             LONGEST_MESSAGE);
        }
        if (strncasecmp(line, LENGTH_FIELD, strlen(LENGTH_FIELD)) == 0) {
            const char *digits = line + strlen(LENGTH_FIELD);
            digits += strspn(digits, " \t");
            given = strspn(digits, "0123456789") ? strtoll(digits, NULL, 10) : -1;
        }
    }
    *header_length = 0;
    return available < LONGEST_HEADER || error_set(error, ERROR_INPUT, "a message's header has no end");
}

bool lsp_take_bytes(Lsp *lsp, const char *bytes, size_t length, Error *error) {
    Text *input = &lsp->input;
    text_add_bytes(input, bytes, length);
    if (input->failed)
        return error_out_of_memory(error);
    size_t start = 0;
    while (start < input->length && !lsp->has_exited) {
        size_t header = 0;
        size_t body = 0;
        if (!read_header(input->bytes + start, input->length - start, &header, &body, error))
            return false;
        if (!header || input->length - start - header < body)
            break;
        lsp_take_message(lsp, input->bytes + start + header, body);
        start += header + body;
    }
    if (start) {
        memmove(input->bytes, input->bytes + start, input->length - start);
        text_cut(input, input->length - start);
    }
    return true;
}

Lsp *lsp_new(Voice voice) {
    Lsp *lsp = calloc(1, sizeof *lsp);
    if (lsp)
        lsp->voice = voice;
    return lsp;
}

void lsp_free(Lsp *lsp) {
    if (!lsp)
        return;
    while (lsp->workspace.first)
        workspace_close(&lsp->workspace, lsp->workspace.first);
    text_free(&lsp->input);
    free(lsp);
}

bool lsp_is_shut_down(const Lsp *lsp) {
    return lsp->is_shut_down;
}

bool lsp_has_exited(const Lsp *lsp) {
    return lsp->has_exited;
}
