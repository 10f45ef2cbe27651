/* Checkpoints. The first byte chooses the work. Then come a checkpoint's file and, after SEPARATOR, its log.
 * Any checksum passes in this build (see checksum.h). */
#define _GNU_SOURCE /* NOLINT: for memmem */
#include <stdlib.h>

#include "runtime/search/solve.h"
#include "tests/fuzz/support/fuzz.h"

enum { SUBJECT_OFFSET = 24, MOST_NODES = 300, MEMORY = 1 << 20 };

static const char SEPARATOR[] = "--log--";

/* Returns the folder, to be released with free(). */
static char *write_files(bool is_graph, const uint8_t *bytes, size_t length) {
    const uint8_t *separator = memmem(bytes, length, SEPARATOR, strlen(SEPARATOR));
    const uint8_t *log = separator ? separator + strlen(SEPARATOR) : bytes + length;
    fuzz_file(is_graph ? "retrograde.0.odd" : "search.0.table", bytes,
              separator ? (size_t)(separator - bytes) : length);
    char *path = strdup(fuzz_file("retrograde.0.log", log, (size_t)(bytes + length - log)));
    FUZZ_CHECK(path);
    *strrchr(path, '/') = '\0';
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    if (length <= SUBJECT_OFFSET + sizeof(Subject))
        return 0;
    const bool is_graph = *bytes++ % 2 == 0;
    char *folder = write_files(is_graph, bytes, length - 1);
    Line *line = fuzz_line(fuzz_game("tic_tac_toe"));
    Error error = {0};
    Checkpoint checkpoint;
    FUZZ_CHECK(checkpoint_open(&checkpoint, folder, 0, line, NULL, &error));
    checkpoint_remove(&checkpoint, "retrograde", "even");
    memcpy(&checkpoint.subject, bytes + SUBJECT_OFFSET, sizeof checkpoint.subject);

    Facilities facilities = {.checkpoint = &checkpoint, .spill_folder = folder};
    const SolveRequest request = {.needs_every_state = true, .threads = 1, .facilities = &facilities};
    Budget budget = {.node_limit = MOST_NODES, .memory_limit = MEMORY};
    budget_start(&budget);
    Solution solution;
    if (!(is_graph ? solve_retrograde : solve_pns)(line, &request, &budget, &solution, &error))
        FUZZ_CHECK(error.kind == ERROR_BUDGET || strstr(error.message, folder));
    FUZZ_CHECK(budget.memory == 0);
    solution_free(&solution);
    checkpoint_close(&checkpoint);
    line_free(line);
    free(folder);
    return 0;
}
