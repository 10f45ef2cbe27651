/* Writes the text of a certificate. */
#include <inttypes.h>

#include "runtime/base/file.h"
#include "runtime/base/hash.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/search/strategy/format.h"

const char *promise_word(Promise promise) {
    static const char *const words[] = {
        [PROMISE_LOSS] = "loss", [PROMISE_DRAW] = "draw", [PROMISE_WIN] = "win"};
    return words[promise];
}

/* Appends a text as one word, in which `%20` stands for a space. */
static void add_word(Text *text, const char *word) {
    for (const unsigned char *next = (const unsigned char *)word; *next; next++) {
        if (*next <= ' ' || *next == '%')
            text_format(text, "%%%02x", *next);
        else
            text_add_char(text, (char)*next);
    }
}

void format_game(const Program *program, Text *text) {
    for (const char *next = program->title; *next; next++)
        text_add_char(text, (char)((unsigned char)*next < ' ' ? ' ' : *next));
}

void format_params(const Program *program, Text *text) {
    for (uint32_t i = 0; i < program->setting_count; i++) {
        text_format(text, "%s%s=", i ? " " : "", program->settings[i].name);
        add_word(text, program->settings[i].value);
    }
}

void format_rules(const Program *program, Text *text) {
    text_format(text, "%016" PRIx64, program->edition);
}

void format_checksum(const char *bytes, size_t length, Text *text) {
    uint64_t sum = 0;
    size_t start = 0;
    for (size_t i = 0; i <= length; i++) {
        if (i < length && (unsigned char)bytes[i] > ' ')
            continue;
        if (i > start)
            sum = hash_bytes_wide(bytes + start, i - start, sum).low;
        start = i + 1;
    }
    text_format(text, "%016" PRIx64, sum);
}

/* A move's text depends on the history of its time, so the moves are taken back and played again. */
static void add_moves(Text *text, Line *line, size_t first) {
    MoveList moves = {0};
    Text word = {0};
    Error error;
    text->failed |= !move_list_reserve(&moves, line_length(line) - first + 1);
    for (; !text->failed && line_length(line) > first; line_undo(line))
        moves.moves[moves.count++] = line_move(line, line_length(line) - 1);
    while (moves.count--) {
        text_cut(&word, 0);
        notation_write(line_referee(line), line_state(line), moves.moves[moves.count], &word);
        text_add_char(text, ' ');
        add_word(text, text_string(&word));
        text->failed |= word.failed || !line_play(line, moves.moves[moves.count], &error);
    }
    text_add_char(text, '\n');
    text_free(&word);
    move_list_free(&moves);
}

void certificate_begin(Certificate *certificate, Line *line) {
    const Program *program = line_referee(line)->program;
    Text *text = &certificate->text;
    text_format(text, "abg certificate %d\ngame ", CERTIFICATE_VERSION);
    format_game(program, text);
    text_add(text, program->setting_count ? "\nparams " : "\nparams");
    format_params(program, text);
    text_add(text, "\nrules ");
    format_rules(program, text);
    const size_t first = history_decides(program) ? 0 : line_length(line);
    text_add(text, "\nposition ");
    position_write(line_referee(line), line_state_before(line, first), text);
    text_add(text, "\nafter");
    add_moves(text, line, first);
}

Strategy *certificate_add(Certificate *certificate, Claim claim, const Program *program, Budget *budget) {
    if (claim.goal)
        text_format(&certificate->text, "claim %s goal %s\n",
                    program->sides[claim.side != claim.goal->is_reversed], claim.goal->text);
    else
        text_format(&certificate->text, "claim %s %s %" PRId64 "\n", program->sides[claim.side],
                    promise_word(claim.promise), claim.margin);
    Strategy *strategy = &certificate->strategies[certificate->count++];
    *strategy = (Strategy){claim, {.program = program, .budget = budget}};
    return strategy;
}

void certificate_add_variation(Certificate *certificate, Line *line, size_t first, size_t depth) {
    text_format(&certificate->text, "%zu", depth);
    add_moves(&certificate->text, line, first);
}

bool certificate_save(Certificate *certificate, const char *path, Error *error) {
    Text *text = &certificate->text;
    Text sum = {0};
    format_checksum(text->bytes, text->length, &sum);
    text_format(text, "checksum %s\n", text_string(&sum));
    const bool has_failed = text->failed || sum.failed;
    text_free(&sum);
    return has_failed ? error_out_of_memory(error) : file_write(path, text->bytes, text->length, error);
}
