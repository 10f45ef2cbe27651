/* Templates, with the checksum mended, through the agent that plays with them. */
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/base/hash.h"
#include "runtime/mappings/template.h"
#include "tests/fuzz/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const uint8_t *newline = memchr(bytes, '\n', length);
    const uint8_t *body = newline ? newline + 1 : bytes;
    Text file = {0};
    Text agent = {0};
    text_add_bytes(&file, bytes, length);
    text_format(&file, "checksum %016" PRIx64 "\n", hash_bytes(body, length - (size_t)(body - bytes)));
    const char *path = fuzz_file("templates", file.bytes, file.length);
    text_format(&agent, "positional:templates=%s", path);
    Repertoire *repertoire = calloc(1, sizeof *repertoire);
    Error error = {0};
    if (repertoire && repertoire_read(repertoire, path, &error))
        fuzz_command(fuzz_game("tic_tac_toe")->program,
                     (const char *[]){"best", "--moves", "b2 a2", "--agent", text_string(&agent), NULL});
    else
        fuzz_check_refusal(&error);
    free(repertoire);
    text_free(&agent);
    text_free(&file);
    return 0;
}
