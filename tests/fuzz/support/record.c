#include "tests/fuzz/support/record.h"

#include "runtime/commands/playback.h"
#include "runtime/formats/pgn.h"
#include "runtime/formats/record_file.h"
#include "runtime/formats/san.h"
#include "runtime/formats/sgf.h"
#include "tests/fuzz/support/fuzz.h"

enum { MOST_GAMES = 3, MOST_PLIES = 40 };

static void write_and_read(Line *line) {
    Transcript transcript = {0};
    Collection collection = {0};
    Text pgn = {0};
    Text sgf = {0};
    Error error = {0};
    if (transcript_make(line, san_write, &transcript, &error)) {
        pgn_write(&transcript, &pgn);
        sgf_write(&transcript, &sgf);
        FUZZ_CHECK(pgn_read(text_string(&pgn), &collection, &error));
        FUZZ_CHECK(sgf_read(text_string(&sgf), &collection, &error) && collection.count == 2);
    }
    text_free(&sgf);
    text_free(&pgn);
    collection_free(&collection);
    arena_free(&transcript.arena);
}

void fuzz_record(const Game *game, const char *name, const uint8_t *bytes, size_t length) {
    Collection collection = {0};
    Error error = {0};
    if (!record_file_read(fuzz_file(name, bytes, length), &collection, &error))
        fuzz_check_refusal(&error);
    for (size_t i = 0; i < collection.count && i < MOST_GAMES; i++) {
        Line *line = fuzz_line(game);
        error = (Error){0};
        if (!playback_play(line, &collection.records[i], MOST_PLIES, &(Progress){0}, &error))
            fuzz_check_refusal(&error);
        write_and_read(line);
        line_free(line);
    }
    collection_free(&collection);
}
