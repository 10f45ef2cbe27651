#include "runtime/commands/play/editor.h"

#if __has_include(<histedit.h>)

#include <dlfcn.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { REMEMBERED_LINES = 1000, MOST_LISTED = 400 };

/* clang-format off */
#define FUNCTIONS(EACH)                                                                                      \
    EACH(el_init) EACH(el_end) EACH(el_set) EACH(el_wset) EACH(el_gets) EACH(el_line) EACH(el_insertstr)     \
    EACH(el_wgetc) EACH(el_source) EACH(history_init) EACH(history_end) EACH(history)
/* clang-format on */

struct Editor {
#define DECLARE(name) __typeof__(name) *(name);
    FUNCTIONS(DECLARE)
#undef DECLARE
    void *library;
    EditLine *session;
    History *lines;
    FILE *output;
    const char *label;
    const volatile sig_atomic_t *interrupted;
    Vocabulary *vocabulary;
    void *context;
};

static void *load_library(void) {
    void *library = dlopen("libedit.so.2", RTLD_NOW);
    return library ? library : dlopen("libedit.so.0", RTLD_NOW); /* its name outside Debian */
}

/* A callback is given only the session, so the function that leads from it to the editor is looked up anew.
 */
static Editor *editor_of(EditLine *session) {
    void *library = load_library();
    __typeof__(el_get) *get = (__typeof__(el_get) *)dlsym(library, "el_get");
    void *editor = NULL;
    get(session, EL_CLIENTDATA, &editor);
    dlclose(library);
    return editor;
}

static const char *give_label(EditLine *session) {
    return editor_of(session)->label;
}

/* Ctrl-C ends libedit's own reading only while that waits, and would be lost while the prompt is being drawn.
 */
static int read_key(EditLine *session, wchar_t *key) {
    const Editor *editor = editor_of(session);
    editor->el_wset(session, EL_GETCFN, EL_BUILTIN_GETCFN);
    const int count = *editor->interrupted ? 0 : editor->el_wgetc(session, key);
    editor->el_wset(session, EL_GETCFN, read_key);
    return count;
}

static void list_matches(const Editor *editor, const Text *matches, size_t count) {
    fputc('\n', editor->output);
    const char *word = text_string(matches);
    for (size_t i = 0; i < count && i < MOST_LISTED; i++, word += strlen(word) + 1)
        fprintf(editor->output, "%s%s", i ? "  " : "", word);
    if (count > MOST_LISTED)
        fprintf(editor->output, "  and %zu more", count - MOST_LISTED);
    fputc('\n', editor->output);
}

/* Appends the words that begin with what was typed, each followed by a NUL, and returns their number. */
static size_t find_matches(const Editor *editor, const char *typed, size_t length, Text *matches) {
    Text words = {0};
    editor->vocabulary(editor->context, &words);
    size_t count = 0;
    for (size_t at = 0; !words.failed && at < words.length; at += strlen(words.bytes + at) + 1) {
        if (strncasecmp(words.bytes + at, typed, length) == 0) {
            text_add_bytes(matches, words.bytes + at, strlen(words.bytes + at) + 1);
            count++;
        }
    }
    text_free(&words);
    return matches->failed ? 0 : count;
}

/* Returns how many bytes, in whole characters, all the matches begin with. */
static size_t shared_length(const Text *matches) {
    const char *first = matches->bytes;
    size_t length = strlen(first);
    for (size_t at = 0; at < matches->length; at += strlen(first + at) + 1)
        while (strncasecmp(first, first + at, length) != 0)
            length--;
    while (length && (first[length] & 0xc0) == 0x80)
        length--;
    return length;
}

static unsigned char complete(EditLine *session, wint_t key) {
    (void)key;
    const Editor *editor = editor_of(session);
    const LineInfo *line = editor->el_line(session);
    const char *typed = line->buffer + strspn(line->buffer, " ");
    const size_t length = typed < line->cursor ? (size_t)(line->cursor - typed) : 0;
    Text matches = {0};
    const size_t count = find_matches(editor, typed, length, &matches);
    const size_t shared = count ? shared_length(&matches) : 0;
    if (shared > length) {
        text_cut(&matches, shared);
        editor->el_insertstr(session, matches.bytes + length);
    } else if (count > 1) {
        list_matches(editor, &matches, count);
    }
    text_free(&matches);
    return !count ? CC_ERROR : shared > length || count == 1 ? CC_REFRESH : CC_REDISPLAY;
}

static bool bind_functions(Editor *editor) {
    bool is_whole = dlsym(editor->library, "el_get") != NULL;
#define BIND(name)                                                                                           \
    editor->name = (__typeof__(name) *)dlsym(editor->library, #name);                                        \
    is_whole &= editor->name != NULL;
    FUNCTIONS(BIND)
#undef BIND
    return is_whole;
}

static bool begin_session(Editor *editor) {
    setlocale(LC_CTYPE, ""); /* or libedit drops every letter beyond ASCII */
    editor->lines = editor->history_init();
    EditLine *session = editor->session = editor->el_init("abg", stdin, editor->output, stderr);
    if (!editor->lines || !session)
        return false;
    HistEvent event;
    editor->history(editor->lines, &event, H_SETSIZE, REMEMBERED_LINES);
    editor->history(editor->lines, &event, H_SETUNIQUE, 1);
    editor->el_set(session, EL_CLIENTDATA, editor);
    editor->el_set(session, EL_PROMPT, give_label);
    editor->el_wset(session, EL_GETCFN, read_key);
    editor->el_set(session, EL_EDITOR, "emacs");
    editor->el_set(session, EL_SIGNAL, 1);
    editor->el_set(session, EL_HIST, editor->history, editor->lines);
    /* The narrow form of this call leaks copies of the strings. */
    editor->el_wset(session, EL_ADDFN, L"complete", L"complete a move or a command", complete);
    editor->el_set(session, EL_BIND, "^I", "complete", NULL);
    editor->el_source(session, NULL);
    return true;
}

Editor *editor_open(FILE *output, Vocabulary *vocabulary, void *context, const char **lack) {
    Editor *editor = malloc(sizeof *editor);
    if (editor) {
        *editor = (Editor){
            .library = load_library(), .output = output, .vocabulary = vocabulary, .context = context};
        if (editor->library && bind_functions(editor) && begin_session(editor))
            return editor;
    }
    editor_close(editor);
    *lack = "line editing needs libedit (package libedit2)";
    return NULL;
}

void editor_close(Editor *editor) {
    if (!editor)
        return;
    if (editor->session)
        editor->el_end(editor->session);
    if (editor->lines)
        editor->history_end(editor->lines);
    free(editor); /* the library stays loaded, since its terminal tables are never released */
}

bool editor_read(Editor *editor, const char *label, const volatile sig_atomic_t *interrupted, Text *line) {
    editor->label = label;
    editor->interrupted = interrupted;
    int count = 0;
    const char *typed = editor->el_gets(editor->session, &count);
    if (!typed)
        return false;
    HistEvent event;
    if (count > 1)
        editor->history(editor->lines, &event, H_ENTER, typed);
    text_add(line, typed);
    return true;
}

#else

Editor *editor_open(FILE *output, Vocabulary *vocabulary, void *context, const char **lack) {
    (void)output, (void)vocabulary, (void)context;
    *lack = "this program was built without line editing (package libedit-dev)";
    return NULL;
}

void editor_close(Editor *editor) {
    (void)editor;
}

bool editor_read(Editor *editor, const char *label, const volatile sig_atomic_t *interrupted, Text *line) {
    (void)editor, (void)label, (void)interrupted, (void)line;
    return false;
}

#endif
