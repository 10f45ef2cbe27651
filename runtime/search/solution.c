#include "runtime/search/solution.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum { LONGEST_DRAWN_LINE = 40, LONGEST_LINE = 1 << 16 };

static int compare_moves(const void *left_move, const void *right_move) {
    const RatedMove *left = left_move;
    const RatedMove *right = right_move;
    if (left->value != right->value)
        return left->value > right->value ? -1 : 1;
    if (left->margin != right->margin)
        return left->margin > right->margin ? -1 : 1;
    if (left->turns != right->turns)
        return (left->turns < right->turns) == (left->value == VALUE_WIN) ? -1 : 1;
    return (left->move > right->move) - (left->move < right->move);
}

void solution_sort_moves(RatedMove *moves, size_t count) {
    qsort(moves, count, sizeof *moves, compare_moves);
}

static bool is_repeated(const Line *line, size_t first) {
    const Program *program = line_referee(line)->program;
    for (size_t i = first; i < line_length(line); i++)
        if (state_equal(program, line_state_before(line, i), line_state(line)))
            return true;
    return false;
}

bool solution_line_may_grow(const Solution *solution, const Line *line, uint64_t first_turn) {
    if (solution->line.count >= LONGEST_LINE)
        return false;
    return solution->value != VALUE_DRAW || (line_turns(line) - first_turn < LONGEST_DRAWN_LINE &&
                                             !is_repeated(line, line_length(line) - solution->line.count));
}

bool solution_play(Solution *solution, Line *line, Move move, Error *error) {
    if (!move_list_reserve(&solution->line, 1))
        return error_out_of_memory(error);
    if (!line_play(line, move, error))
        return false;
    solution->line.moves[solution->line.count++] = move;
    return true;
}

void solution_take_back(Solution *solution, Line *line) {
    for (size_t i = 0; i < solution->line.count; i++)
        line_undo(line);
    for (size_t i = 1; solution->line.count && i < solution->move_count; i++) {
        const RatedMove chosen = solution->moves[i];
        if (chosen.move == solution->line.moves[0]) {
            memmove(solution->moves + 1, solution->moves, i * sizeof chosen);
            solution->moves[0] = chosen;
        }
    }
}

void solution_free(Solution *solution) {
    free(solution->moves);
    move_list_free(&solution->line);
    *solution = (Solution){.value = VALUE_UNKNOWN};
}
