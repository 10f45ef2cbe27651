/* Reads a certificate, by replaying its variations on the rules. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "runtime/base/file.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/game/value.h"
#include "runtime/search/strategy/format.h"

enum { DECIMAL = 10, HEXADECIMAL = 16 };

typedef struct {
    Certificate *certificate;
    Line *line;
    Budget *budget;
    Text file;
    size_t first;       /* where its text begins */
    size_t start, next; /* of the present row, and of the one after */
    size_t number;      /* of the present row, from 1 */
    Text row;           /* a copy, which is cut into words */
    char *rest;
    size_t root; /* the line's length at the certificate's position */
} Reader;

static bool is_space(char character) {
    return character && (unsigned char)character <= ' ';
}

static void skip_spaces(Reader *reader) {
    while (is_space(*reader->rest))
        reader->rest++;
}

/* Goes to the next row that is not blank. Returns false at the end. */
static bool next_row(Reader *reader) {
    const char *bytes = reader->file.bytes;
    while (reader->next < reader->file.length) {
        reader->start = reader->next;
        size_t end = reader->start + strcspn(bytes + reader->start, "\r\n");
        reader->next = end + 1 + (bytes[end] == '\r' && bytes[end + 1] == '\n');
        reader->number++;
        while (end > reader->start && is_space(bytes[end - 1]))
            end--;
        text_cut(&reader->row, 0);
        text_add_bytes(&reader->row, bytes + reader->start, end - reader->start);
        reader->rest = reader->row.bytes;
        if (reader->row.length)
            return true;
    }
    return false;
}

/* Returns the row's next word, with each `%20` or the like turned into its character; or "". */
static const char *next_word(Reader *reader) {
    skip_spaces(reader);
    char *word = reader->rest;
    char *from = word;
    char *to = word;
    for (; *from && !is_space(*from); from++) {
        *to++ = *from;
        if (*from == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            to[-1] = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, HEXADECIMAL);
            from += 2;
        }
    }
    reader->rest = from + (*from != '\0');
    *to = '\0';
    skip_spaces(reader);
    return word;
}

static bool read_number(const char *word, int64_t *number) {
    char *end;
    errno = 0;
    *number = strtoll(word, &end, DECIMAL);
    return isdigit((unsigned char)*word) && !*end && !errno;
}

static bool expect_row(Reader *reader, const char *key, Error *error) {
    return (next_row(reader) && strcmp(next_word(reader), key) == 0) ||
           error_set(error, ERROR_INPUT, "the certificate is damaged: `%s` is missing", key);
}

static bool read_version(Reader *reader, Error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(text_string(&reader->file), byte_order_mark, strlen(byte_order_mark)) == 0)
        reader->first = reader->next = strlen(byte_order_mark);
    int64_t version;
    if (!next_row(reader) || strcmp(next_word(reader), "abg") != 0 ||
        strcmp(next_word(reader), "certificate") != 0 || !read_number(next_word(reader), &version))
        return error_set(error, ERROR_INPUT,
                         "this is not a certificate, as `solve --certificate` writes them");
    return version == CERTIFICATE_VERSION ||
           error_set(error, ERROR_INPUT,
                     "the certificate has format version %lld, and this abg reads version %d",
                     (long long)version, CERTIFICATE_VERSION);
}

static bool has_same_words(const char *left, const char *right) {
    for (;; left++, right++) {
        while (is_space(*left))
            left++;
        while (is_space(*right))
            right++;
        if (*left != *right || !*left)
            return *left == *right;
    }
}

static bool read_origin(Reader *reader, Error *error) {
    static const struct {
        const char *key;
        void (*format)(const Program *program, Text *text);
        const char *complaint, *advice;
    } rows[] = {
        {"game", format_game, "for another game: it is for", ""},
        {"params", format_params, "for other params: it is for", "; set them with -D"},
        {"rules", format_rules, "stale: the rules have changed. Its rules' hash is", "; solve again"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (!expect_row(reader, rows[i].key, error))
            return false;
        Text own = {0};
        rows[i].format(line_referee(reader->line)->program, &own);
        if (own.failed)
            error_out_of_memory(error);
        else if (!has_same_words(text_string(&own), reader->rest))
            error_set(error, ERROR_INPUT, "the certificate is %s `%.200s`, not `%.200s`%s", rows[i].complaint,
                      reader->rest, text_string(&own), rows[i].advice);
        text_free(&own);
        if (error->kind != ERROR_NONE)
            return false;
    }
    return true;
}

/* Plays the rest of the row. The moves of the strategy's side become its own; it may be NULL. */
static bool play_row(Reader *reader, Strategy *strategy, Error *error) {
    Line *line = reader->line;
    Referee *referee = line_referee(line);
    while (*reader->rest) {
        Move move;
        if (!budget_spend(reader->budget, 1))
            return budget_error(reader->budget, error);
        if (!notation_read(referee, line_state(line), next_word(reader), &move, error))
            return false;
        if (strategy && state_mover(referee->program, line_state(line)) == strategy->claim.side) {
            const Move known = strategy_move(strategy, line);
            if (known != NO_MOVE && known != move)
                return error_set(error, ERROR_INPUT, "%s has two moves for one position",
                                 referee->program->sides[strategy->claim.side]);
            if (!strategy_put(strategy, line, move))
                return budget_error(reader->budget, error);
        }
        if (!line_play(line, move, error))
            return false;
    }
    return true;
}

static bool read_position(Reader *reader, Error *error) {
    Referee *referee = line_referee(reader->line);
    State *state = state_new(referee->program, 1);
    const bool is_read = (state || error_out_of_memory(error)) && expect_row(reader, "position", error) &&
                         position_read(referee, reader->rest, state, error) &&
                         line_restart(reader->line, state, 0, error) && expect_row(reader, "after", error) &&
                         play_row(reader, NULL, error);
    free(state);
    reader->root = line_length(reader->line);
    if (is_read && referee->program->turn_order == TURNS_TOGETHER &&
        state_is_mid_turn(referee->program, line_state(reader->line)))
        return error_set(error, ERROR_INPUT, "the position is in the middle of a concurrent turn");
    return is_read;
}

static void go_back(Reader *reader, size_t depth) {
    while (line_length(reader->line) > reader->root + depth)
        line_undo(reader->line);
}

static bool read_goal(Reader *reader, int side, Error *error) {
    Certificate *certificate = reader->certificate;
    Referee *referee = line_referee(reader->line);
    if (certificate->count)
        return error_set(error, ERROR_INPUT, "a goal must be the first claim");
    if (!goal_read(&certificate->goal, referee, line_state(reader->line), side, reader->rest, error))
        return false;
    const Claim claim = {certificate->goal.attacker, PROMISE_WIN, 0, &certificate->goal, reader->root};
    certificate_add(certificate, claim, referee->program, reader->budget);
    return true;
}

static bool read_claim(Reader *reader, Error *error) {
    const Program *program = line_referee(reader->line)->program;
    Certificate *certificate = reader->certificate;
    Claim claim = {0};
    if (!value_read_side(program, next_word(reader), &claim.side, error))
        return false;
    const char *word = next_word(reader);
    if (strcmp(word, "goal") == 0)
        return read_goal(reader, claim.side, error);
    while (claim.promise < PROMISE_WIN && strcmp(word, promise_word(claim.promise)) != 0)
        claim.promise++;
    if (strcmp(word, promise_word(claim.promise)) != 0 || !read_number(next_word(reader), &claim.margin))
        return error_set(error, ERROR_INPUT, "a claim is a side, `win`, `draw` or `loss`, and a margin");
    for (size_t i = 0; i < certificate->count; i++)
        if (certificate->strategies[i].claim.side == claim.side)
            return error_set(error, ERROR_INPUT, "%s has two claims", program->sides[claim.side]);
    certificate_add(certificate, claim, program, reader->budget);
    go_back(reader, 0);
    return true;
}

static bool read_variation(Reader *reader, const char *first_word, Error *error) {
    Certificate *certificate = reader->certificate;
    int64_t depth;
    if (!read_number(first_word, &depth) || !certificate->count)
        return error_set(error, ERROR_INPUT, "`%.40s` begins neither a claim nor a variation of one",
                         first_word);
    if ((uint64_t)depth > line_length(reader->line) - reader->root)
        return error_set(error, ERROR_INPUT, "the variation goes on from moves that are missing");
    go_back(reader, (size_t)depth);
    return play_row(reader, &certificate->strategies[certificate->count - 1], error);
}

static bool read_checksum(Reader *reader, Error *error) {
    Text sum = {0};
    format_checksum(reader->file.bytes + reader->first, reader->start - reader->first, &sum);
    const bool is_right = strcmp(text_string(&sum), reader->rest) == 0;
    const bool has_memory = !sum.failed;
    text_free(&sum);
    if (!has_memory)
        return error_out_of_memory(error);
    if (!is_right)
        return error_set(error, ERROR_INPUT, "the checksum is wrong, so the file has been changed");
    return !next_row(reader) || error_set(error, ERROR_INPUT, "text follows the checksum");
}

/* A flaw in a variation is only noted, so that the checker can show the line of play that it spoils. */
static bool read_body(Reader *reader, Error *error) {
    Error *damage = &reader->certificate->damage;
    bool has_ended = false;
    while (!has_ended && next_row(reader)) {
        const char *word = next_word(reader);
        has_ended = strcmp(word, "checksum") == 0;
        if (strcmp(word, "claim") == 0) {
            if (!read_claim(reader, error))
                return false;
        } else if (!(has_ended ? read_checksum(reader, error) : read_variation(reader, word, error))) {
            if (error->kind != ERROR_INPUT)
                return false;
            if (damage->kind == ERROR_NONE)
                error_set(damage, ERROR_INPUT, "line %zu: %s", reader->number, error->message);
            error->kind = ERROR_NONE;
        }
    }
    go_back(reader, 0);
    if (reader->row.failed)
        return error_out_of_memory(error);
    if (!has_ended && damage->kind == ERROR_NONE)
        error_set(damage, ERROR_INPUT, "it is cut short, and has no checksum");
    return reader->certificate->count ||
           error_set(error, ERROR_INPUT, "the certificate is damaged: it has no claim");
}

bool certificate_read(Certificate *certificate, const char *path, Line *line, Budget *budget, Error *error) {
    *certificate = (Certificate){0};
    Reader reader = {.certificate = certificate, .line = line, .budget = budget};
    bool is_read =
        file_read(path, budget->memory_limit ? budget->memory_limit : SIZE_MAX, &reader.file, error);
    if (is_read) {
        is_read = read_version(&reader, error) && read_origin(&reader, error);
        if (is_read && !(read_position(&reader, error) && read_body(&reader, error)))
            is_read = error->kind == ERROR_INPUT && error_prefix(error, "line %zu: ", reader.number);
        if (reader.row.failed)
            is_read = error_out_of_memory(error);
        if (!is_read)
            error_prefix(error, "%s: ", path);
    }
    text_free(&reader.file);
    text_free(&reader.row);
    return is_read;
}

bool certificate_read_sound(Certificate *certificate, const char *path, Line *line, Budget *budget,
                            Error *error) {
    if (!certificate_read(certificate, path, line, budget, error))
        return false;
    if (certificate->damage.kind == ERROR_NONE)
        return true;
    *error = certificate->damage;
    return error_prefix(error, "%s: ", path);
}
