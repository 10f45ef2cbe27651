#include "runtime/formats/epd.h"

#include <ctype.h>
#include <string.h>

#include "runtime/formats/encoding.h"
#include "runtime/formats/fen.h"

#define BLANKS " \t"

enum { EPD_FIELDS = 4, FEN_FIELDS = 6 };

static const char *trimmed_copy(Arena *arena, const char *start, const char *end) {
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return arena_string(arena, start, (size_t)(end - start));
}

/* Four fields, and then the two counters if they are there: an opcode starts with a letter. */
static const char *end_of_fen(const char *next) {
    for (int field = 0; field < FEN_FIELDS; field++) {
        const char *start = next + strspn(next, BLANKS);
        if (*start == ';' || (field >= EPD_FIELDS && isalpha((unsigned char)*start)))
            break;
        next = start + strcspn(start, BLANKS ";");
    }
    return next;
}

static const char *end_of_operation(const char *next) {
    for (bool is_quoted = false; *next && (is_quoted || *next != ';'); next++)
        is_quoted ^= *next == '"';
    return next;
}

static bool read_operation(const char *start, const char *end, Arena *arena, EpdOperation *operation) {
    const size_t length = strcspn(start, BLANKS ";\"");
    const char *operands = trimmed_copy(arena, start + length, end);
    if (operands && *operands == '"' && strchr(operands + 1, '"') == operands + strlen(operands) - 1)
        operands = arena_string(arena, operands + 1, strlen(operands) - 2);
    *operation = (EpdOperation){arena_string(arena, start, length), operands};
    return operation->opcode && operands;
}

/* EPD gives FEN's two counters as operations. Returns NULL without memory. */
static const char *with_counters(const EpdLine *line, Arena *arena) {
    const char *clock = epd_operands(line, "hmvc");
    const char *number = epd_operands(line, "fmvn");
    int fields = 0;
    for (const char *next = line->fen; *next; next += strspn(next, BLANKS), fields++)
        next += strcspn(next, BLANKS);
    if (fields != EPD_FIELDS || (!clock && !number))
        return line->fen;
    return arena_format(arena, "%s %s %s", line->fen, clock ? clock : "0", number ? number : "1");
}

bool epd_split(const char *text, Arena *arena, EpdLine *line, Error *error) {
    *line = (EpdLine){.text = text};
    if (!fen_resembles(text))
        return true;
    const char *next = end_of_fen(text);
    line->fen = trimmed_copy(arena, text, next);
    EpdOperation *operations = NULL;
    while (*(next += strspn(next, BLANKS ";"))) {
        const char *end = end_of_operation(next);
        operations = arena_extend(arena, operations, line->operation_count, sizeof *operations);
        if (!operations || !read_operation(next, end, arena, &operations[line->operation_count]))
            return error_out_of_memory(error);
        line->operations = operations;
        line->operation_count++;
        next = end;
    }
    if (line->fen)
        line->fen = with_counters(line, arena);
    return line->fen || error_out_of_memory(error);
}

static bool add_line(EpdFile *file, const char *start, const char *end, size_t number, Error *error) {
    const char *text = trimmed_copy(&file->arena, start, end);
    if (text && (!*text || *text == '#'))
        return true;
    EpdLine *lines = arena_extend(&file->arena, file->lines, file->count, sizeof *lines);
    if (!text || !lines)
        return error_out_of_memory(error);
    file->lines = lines;
    if (!epd_split(text, &file->arena, &lines[file->count], error))
        return false;
    lines[file->count++].number = number;
    return true;
}

bool epd_read_file(const char *path, EpdFile *file, Error *error) {
    Text text = {0};
    bool is_read = encoding_read_file(path, &text, error);
    const char *next = text_string(&text);
    for (size_t number = 1; is_read && *next; number++) {
        const char *end = next + strcspn(next, "\n");
        is_read = add_line(file, next, end, number, error);
        next = *end ? end + 1 : end;
    }
    text_free(&text);
    return is_read;
}

void epd_free(EpdFile *file) {
    arena_free(&file->arena);
    *file = (EpdFile){0};
}

const char *epd_operands(const EpdLine *line, const char *opcode) {
    for (size_t index = 0; index < line->operation_count; index++)
        if (strcmp(line->operations[index].opcode, opcode) == 0)
            return line->operations[index].operands;
    return NULL;
}
