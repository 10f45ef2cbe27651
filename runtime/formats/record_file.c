#include "runtime/formats/record_file.h"

#include <strings.h>

#include "runtime/base/file.h"
#include "runtime/formats/encoding.h"
#include "runtime/formats/pgn.h"
#include "runtime/formats/san.h"
#include "runtime/formats/sgf.h"
#include "runtime/game/notation.h"

typedef enum { FORMAT_LIST, FORMAT_PGN, FORMAT_SGF } Format;

static const char PARAM_OPENER[] = "param ";
static const char POSITION_OPENER[] = "position:";

static Format format_by_ending(const char *path) {
    const char *ending = strrchr(path, '.');
    if (ending && strcasecmp(ending, ".pgn") == 0)
        return FORMAT_PGN;
    return ending && strcasecmp(ending, ".sgf") == 0 ? FORMAT_SGF : FORMAT_LIST;
}

static Format format_by_start(const char *text) {
    text += strspn(text, " \t\n");
    if (sgf_find_game(text) == text)
        return FORMAT_SGF;
    return *text == '[' || *text == '{' || pgn_is_movetext(text) ? FORMAT_PGN : FORMAT_LIST;
}

static const char *after(const char *line, const char *opener) {
    return strncasecmp(line, opener, strlen(opener)) == 0 ? line + strlen(opener) : NULL;
}

static bool read_list(const char *text, Collection *collection, Error *error) {
    Cursor cursor = {text, 1};
    for (cursor_skip_spaces(&cursor); *cursor.next; cursor_skip_spaces(&cursor)) {
        size_t length = strcspn(cursor.next, "\n");
        while (strchr(" \t", cursor.next[length - 1]))
            length--;
        const char *line = collection_copy(collection, cursor.next, length);
        const char *param = after(line, PARAM_OPENER);
        const char *position = after(line, POSITION_OPENER);
        if (param && !collection_add_param(collection, param))
            return error_set(error, ERROR_INPUT, "%zu: a param is written `param name = value`",
                             cursor.line_number);
        if (!param && *line != '#')
            collection_add_act(collection, (Act){position ? ACT_POSITION : ACT_MOVE_LIST, COLOUR_NONE,
                                                 position ? position : line, cursor.line_number});
        cursor_advance(&cursor, length);
    }
    if (cursor.next > text + strspn(text, " \t\n"))
        collection_end_record(collection);
    return true;
}

static bool read_bytes(const char *path, const Text *bytes, Collection *collection, Error *error) {
    Text text = {0};
    Format format = format_by_ending(path);
    if (format != FORMAT_SGF)
        encoding_decode(text_string(bytes), bytes->length, NULL, &text);
    if (format == FORMAT_LIST)
        format = format_by_start(text_string(&text));
    if (format == FORMAT_SGF) {
        text_cut(&text, 0);
        sgf_decode(text_string(bytes), bytes->length, &text);
    }
    const char *decoded = text_string(&text);
    const bool is_read = format == FORMAT_PGN   ? pgn_read(decoded, collection, error)
                         : format == FORMAT_SGF ? sgf_read(decoded, collection, error)
                                                : read_list(decoded, collection, error);
    collection->failed |= text.failed;
    text_free(&text);
    if (collection->failed) {
        collection_free(collection);
        return error_out_of_memory(error);
    }
    if (!is_read)
        return error_prefix(error, "%s:", path);
    return collection->count > 0 || error_set(error, ERROR_INPUT, "%s holds no game%s", path,
                                              format == FORMAT_SGF ? "; in SGF one starts with `(;`" : "");
}

bool record_file_read(const char *path, Collection *collection, Error *error) {
    Text bytes = {0};
    const bool is_read =
        file_read(path, LONGEST_TEXT_FILE, &bytes, error) && read_bytes(path, &bytes, collection, error);
    text_free(&bytes);
    return is_read;
}

/* One turn a line. */
static void write_list(const Transcript *transcript, Text *text) {
    const Program *program = transcript->program;
    text_format(text, "# %s", program->title);
    for (uint32_t index = 0; index < program->setting_count; index++)
        text_format(text, "\n%s%s = %s", PARAM_OPENER, program->settings[index].name,
                    program->settings[index].value);
    if (transcript->position)
        text_format(text, "\n%s %s", POSITION_OPENER,
                    transcript->fen ? transcript->fen : transcript->position);
    for (size_t index = 0; index < transcript->ply_count; index++) {
        text_add_char(text, index == 0 || transcript->plies[index].opens_turn ? '\n' : ' ');
        text_add(text, transcript->plies[index].text);
    }
    text_add_char(text, '\n');
}

bool record_file_save(const char *path, Line *line, Error *error) {
    static void (*const WRITERS[])(const Transcript *, Text *) = {
        [FORMAT_LIST] = write_list, [FORMAT_PGN] = pgn_write, [FORMAT_SGF] = sgf_write};
    const Format format = format_by_ending(path);
    Transcript transcript = {0};
    Text text = {0};
    bool is_saved =
        transcript_make(line, format == FORMAT_PGN ? san_write : notation_write, &transcript, error);
    if (is_saved) {
        WRITERS[format](&transcript, &text);
        is_saved =
            text.failed ? error_out_of_memory(error) : file_write(path, text.bytes, text.length, error);
    }
    text_free(&text);
    arena_free(&transcript.arena);
    return is_saved;
}
