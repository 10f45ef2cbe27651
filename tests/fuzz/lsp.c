/* The language server. An input that begins with `C` is the stream itself, one with `{` is a message a line,
 * and any other is a document, which is asked about all through. Each answer is framed JSON, and none is an
 * internal error. */
#include <jansson.h>
#include <stdlib.h>

#include "compiler/driver/lsp/server.h"
#include "tests/fuzz/support/fuzz.h"

#define URI "untitled:a"

enum { PLACES = 12 };

static void hear(void *context, const char *framed) {
    (void)context;
    const char *body = strstr(framed, "\r\n\r\n");
    FUZZ_CHECK(body && strtoul(framed + strlen("Content-Length:"), NULL, 10) == strlen(body + 4));
    json_t *message = json_loads(body, JSON_ALLOW_NUL, NULL);
    FUZZ_CHECK(message);
    FUZZ_CHECK(json_integer_value(json_object_get(json_object_get(message, "error"), "code")) != -32603);
    json_decref(message);
}

static void tell(Lsp *lsp, const char *method, bool is_request, json_t *params) {
    json_t *message = json_pack("{s:s, s:o*, s:o?}", "method", method, "id",
                                is_request ? json_integer(1) : NULL, "params", params);
    char *text = json_dumps(message, 0);
    lsp_take_message(lsp, text, strlen(text));
    free(text);
    json_decref(message);
}

static void ask(Lsp *lsp, const char *method, int line, int character) {
    json_t *place = json_pack("{s:i, s:i}", "line", line, "character", character);
    tell(lsp, method, true,
         json_pack("{s:{s:s}, s:O, s:{s:O, s:O}}", "textDocument", "uri", URI, "position", place, "range",
                   "start", place, "end", place));
    json_decref(place);
}

static void explore(Lsp *lsp, const char *text) {
    tell(lsp, "textDocument/didOpen", false,
         json_pack("{s:{s:s, s:s}}", "textDocument", "uri", URI, "text", text));
    const size_t length = strlen(text);
    int line = 0;
    int character = 0;
    for (size_t offset = 0; offset <= length; offset++) {
        if ((length - offset) % (length / PLACES + 1) == 0) {
            ask(lsp, "textDocument/hover", line, character);
            ask(lsp, "textDocument/definition", line, character);
            ask(lsp, offset % 4 ? "textDocument/codeAction" : "textDocument/completion", line, character);
        }
        line += text[offset] == '\n';
        character = text[offset] == '\n' ? 0 : character + 1;
    }
    ask(lsp, "textDocument/formatting", 0, 0);
    ask(lsp, "textDocument/documentSymbol", 0, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    char *text = fuzz_string(bytes, length);
    /* Without slashes and escapes for them, a document can name no file outside the working folder. */
    for (char *slash = text; (slash = strchr(slash, '/')); slash++)
        if (slash - text < 8 || strncmp(slash - 8, "Document", 8) != 0)
            *slash = '%';
    const bool is_confined = !strstr(text, "\\u002") && !strstr(text, "%2");
    Lsp *lsp = lsp_new((Voice){.send = hear});
    FUZZ_CHECK(lsp);
    tell(lsp, "initialize", true,
         json_loads(
             "{\"capabilities\": {\"textDocument\": {\"codeAction\": {\"codeActionLiteralSupport\": {}},"
             "\"publishDiagnostics\": {\"relatedInformation\": true}}}}",
             0, NULL));
    Error error = {0};
    const size_t half = strlen(text) / 2;
    char *rest = NULL;
    if (is_confined && *text == 'C') {
        if (!lsp_take_bytes(lsp, text, half, &error) ||
            !lsp_take_bytes(lsp, text + half, strlen(text + half), &error))
            fuzz_check_refusal(&error);
    } else if (is_confined && *text == '{') {
        for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
            lsp_take_message(lsp, line, strlen(line));
    } else if (is_confined) {
        explore(lsp, text);
    }
    lsp_publish(lsp);
    lsp_free(lsp);
    free(text);
    return 0;
}
