#include "tests/unit/sitting.h"

#include <criterion/criterion.h>

#include "tests/unit/examples.h"

enum { SEED = 11 };

Sitting open_sitting(CompileRequest request) {
    return open_sitting_on(request, ENGINE_INTERPRETER);
}

Sitting open_sitting_on(CompileRequest request, EngineChoice engine) {
    Error error = {0};
    Sitting sitting = {.program = compiled_game(&request)};
    sitting.game = engine_open(sitting.program, engine, NULL, &error);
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
    REQUIRE(referee_count_moves(sitting->referee, line_state(sitting->line)) == legal->count, "%s", title);
    size_t repeats = 0;
    for (size_t i = 1; i < legal->count; i++)
        repeats += legal->moves[i] == legal->moves[i - 1];
    REQUIRE(!repeats, "%s lists a move twice", title);
}

void play_or_restart(Line *line, Move move) {
    Error error = {0};
    REQUIRE(move == NO_MOVE ? line_restart(line, line_state_before(line, 0), 0, &error)
                            : line_play(line, move, &error),
            "%s", error.message);
}
