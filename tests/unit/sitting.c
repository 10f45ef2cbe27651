#include "tests/unit/sitting.h"

#include <criterion/criterion.h>

#include "runtime/engine/engine.h"
#include "tests/unit/examples.h"

enum { SEED = 11 };

Sitting open_sitting(CompileRequest request) {
    Error error = {0};
    Sitting sitting = {.program = compiled_game(&request)};
    sitting.game = engine_open(sitting.program, ENGINE_INTERPRETER, NULL, &error);
    cr_assert(sitting.game, "%s", error.message);
    sitting.referee = referee_new(sitting.game, SEED);
    sitting.line = line_new(sitting.referee, &error);
    cr_assert(sitting.line, "%s", error.message);
    return sitting;
}

void close_sitting(Sitting *sitting) {
    cr_assert(!referee_has_fault(sitting->referee), "%s", sitting->program->title);
    move_list_free(&sitting->legal);
    line_free(sitting->line);
    referee_free(sitting->referee);
    engine_close(sitting->game);
    program_free(sitting->program);
}

int compare_moves(const void *left, const void *right) {
    const Move first = *(const Move *)left;
    const Move second = *(const Move *)right;
    return (first > second) - (first < second);
}

void list_moves(Sitting *sitting) {
    const char *title = sitting->program->title;
    MoveList *legal = &sitting->legal;
    legal->count = 0;
    if (referee_moves(sitting->referee, line_state(sitting->line), legal))
        qsort(legal->moves, legal->count, sizeof(Move), compare_moves);
    cr_assert_eq(referee_count_moves(sitting->referee, line_state(sitting->line)), legal->count, "%s", title);
    size_t repeats = 0;
    for (size_t i = 1; i < legal->count; i++)
        repeats += legal->moves[i] == legal->moves[i - 1];
    cr_assert_eq(repeats, 0, "%s lists a move twice", title);
}
