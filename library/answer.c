/* The answer to a question, as JSON and as text. */
#include <stdlib.h>

#include "compiler/driver/json_path.h"
#include "library/handles.h"

struct AbgAnswer {
    json_t *json;
    Arena arena; /* owns every string that has been given out, but those of `json` */
    const char *dump, *text;
};

static const char *dump(AbgAnswer *answer, const json_t *json) {
    char *bytes = json_dumps(json, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    const char *kept = bytes ? arena_string(&answer->arena, bytes, strlen(bytes)) : NULL;
    free(bytes);
    return kept;
}

/* A verb colours its pictures if standard output is a terminal, which is no concern of the caller's. */
static const char *keep_plain(AbgAnswer *answer, const Text *text) {
    char *kept = arena_string(&answer->arena, text_string(text), text->length);
    if (!kept)
        return NULL;
    char *end = kept;
    bool is_escape = false;
    for (const char *next = kept; *next; next++) {
        is_escape |= *next == '\033';
        if (is_escape)
            is_escape = *next != 'm';
        else
            *end++ = *next;
    }
    *end = '\0';
    return kept;
}

AbgAnswer *library_answer(json_t *json, const Text *text, AbgError *error) {
    AbgAnswer *answer = json && !text->failed ? calloc(1, sizeof *answer) : NULL;
    if (answer) {
        answer->json = json_incref(json);
        answer->dump = dump(answer, json);
        answer->text = keep_plain(answer, text);
        if (answer->dump && answer->text)
            return answer;
    }
    abg_answer_free(answer);
    library_lack_memory(error);
    return NULL;
}

const char *abg_answer_json(const AbgAnswer *answer) {
    return answer->dump;
}

const char *abg_answer_text(const AbgAnswer *answer) {
    return answer->text;
}

const char *abg_answer_get(AbgAnswer *answer, const char *path) {
    const json_t *json = json_at(answer->json, path);
    if (!json || json_is_null(json))
        return NULL;
    return json_is_string(json) ? json_string_value(json) : dump(answer, json);
}

void abg_answer_free(AbgAnswer *answer) {
    if (!answer)
        return;
    json_decref(answer->json);
    arena_free(&answer->arena);
    free(answer);
}
