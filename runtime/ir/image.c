/* The header of a .abgc file, and the checks on loading one. */
#include "runtime/ir/image.h"

#include <stdlib.h>

#include "runtime/base/hash.h"
#include "runtime/ir/claims.h"
#include "runtime/ir/image_body.h"
#include "runtime/ir/toll.h"
#include "runtime/ir/verify.h"

/* As in PNG, the bytes after the name show whether the file has been treated as text. */
static const char MAGIC[] = "\211ABGC\r\n\032";

enum {
    VERSION = 1,
    NAME_SIZE = 5,
    MAGIC_SIZE = sizeof MAGIC - 1,
    VERSION_SIZE = 4,
    LENGTH_AT = MAGIC_SIZE + VERSION_SIZE,
    CHECKSUM_AT = LENGTH_AT + sizeof(uint64_t),
    HEADER_SIZE = CHECKSUM_AT + sizeof(uint64_t),
};

static void put_fixed(Text *image, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        text_add_char(image, (char)(value >> 8 * i));
}

static uint64_t get_fixed(const unsigned char *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

void image_write(const Program *program, Text *image) {
    Text body = {0};
    image_body_write(program, &body);
    text_add_bytes(image, MAGIC, MAGIC_SIZE);
    put_fixed(image, VERSION, VERSION_SIZE);
    put_fixed(image, body.length, sizeof(uint64_t));
    put_fixed(image, hash_bytes(body.bytes, body.length), sizeof(uint64_t));
    text_add_bytes(image, body.bytes, body.length);
    image->failed |= body.failed;
    text_free(&body);
}

static bool admit(Program *program, Error *error) {
    bool is_sound =
        program_verify(program, error) && (program_set_tolls(program) || error_out_of_memory(error));
    for (uint32_t i = 0; is_sound && program->claims && i < program->claims->mapping_count; i++)
        is_sound = admit(program->claims->mappings[i].image, error) &&
                   admit(program->claims->mappings[i].reader, error);
    return is_sound &&
           (claims_are_sound(program) || error_set(error, ERROR_INPUT, "its claims do not fit it"));
}

bool image_is_recognised(const void *bytes, size_t length) {
    return length && memcmp(bytes, MAGIC, length < NAME_SIZE ? length : NAME_SIZE) == 0;
}

static bool refuse_as_damaged(Error *error, const char *problem) {
    return error_set(error, ERROR_INPUT, "the compiled game is damaged (%s): compile it again", problem);
}

static bool refuse_as_cut_short(Error *error, size_t length) {
    return error_set(error, ERROR_INPUT, "the compiled game is cut short, at %zu bytes: compile it again",
                     length);
}

static bool check_header(const unsigned char *bytes, size_t length, Error *error) {
    if (!image_is_recognised(bytes, length))
        return error_set(error, ERROR_INPUT, "this is not a compiled game");
    if (length < HEADER_SIZE)
        return refuse_as_cut_short(error, length);
    if (memcmp(bytes, MAGIC, MAGIC_SIZE) != 0)
        return refuse_as_damaged(error, "it seems to have been copied as text");
    const uint64_t version = get_fixed(bytes + MAGIC_SIZE, VERSION_SIZE);
    if (version > VERSION)
        return error_set(error, ERROR_INPUT,
                         "the compiled game has format version %lu, and this abg reads version %d: "
                         "use a newer abg, or compile it again",
                         (unsigned long)version, VERSION);
    if (version != VERSION)
        return refuse_as_damaged(error, "it has no version");
    const uint64_t body_length = get_fixed(bytes + LENGTH_AT, sizeof(uint64_t));
    if (body_length > length - HEADER_SIZE)
        return refuse_as_cut_short(error, length);
    if (body_length < length - HEADER_SIZE)
        return refuse_as_damaged(error, "bytes follow its end");
    if (get_fixed(bytes + CHECKSUM_AT, sizeof(uint64_t)) != hash_bytes(bytes + HEADER_SIZE, body_length))
        return refuse_as_damaged(error, "its checksum is wrong");
    return true;
}

static bool read_body(Program *program, const unsigned char *bytes, size_t length, Error *error) {
    Error problem = {0};
    if (!image_body_read(program, bytes + HEADER_SIZE, length - HEADER_SIZE, &problem))
        return problem.kind == ERROR_INPUT ? refuse_as_damaged(error, problem.message)
                                           : error_out_of_memory(error);
    return admit(program, error) || error_prefix(error, "the compiled game cannot be run: ");
}

Program *image_read(const void *bytes, size_t length, Error *error) {
    if (!check_header(bytes, length, error))
        return NULL;
    Program *program = calloc(1, sizeof *program);
    if (!program) {
        error_out_of_memory(error);
        return NULL;
    }
    if (read_body(program, bytes, length, error))
        return program;
    program_free(program);
    return NULL;
}
