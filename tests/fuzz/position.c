/* Position text, and then on a second line moves and on a third a goal. What is read can be written, and then
 * reads as the same state. */
#include <stdlib.h>

#include "runtime/commands/start.h"
#include "runtime/formats/move_list.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/goals/goal.h"
#include "tests/fuzz/support/fuzz.h"

/* position.sh lists them in the same order. */
static const char *const GAMES[] = {
    "chess",     "amazons",   "english_draughts", "nim",   "go", "air_combat_concurrent",
    "minishogi", "mu_torere", "quoridor",         "kalah", NULL};

static void check_round_trip(Line *line) {
    Referee *referee = line_referee(line);
    State *again = state_new(referee->program, 1);
    Text text = {0};
    Error error = {0};
    position_write(referee, line_state(line), &text);
    FUZZ_CHECK(again && position_read(referee, text_string(&text), again, &error));
    FUZZ_CHECK(state_equal(referee->program, again, line_state(line)));
    text_free(&text);
    free(again);
}

/* Ends the text at its first line, and returns the rest. */
static char *cut_line(char *text) {
    char *end = text + strcspn(text, "\n");
    if (*end)
        *end++ = '\0';
    return end;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Line *line = fuzz_line(fuzz_take_game(GAMES, &bytes, &length));
    char *position = fuzz_string(bytes, length);
    char *moves = cut_line(position);
    const char *goal = cut_line(moves);
    Error error = {0};
    const bool is_set_up = start_at_text(line, *position ? position : NULL, &error);
    if (is_set_up)
        check_round_trip(line);
    if (!is_set_up || !move_list_play(line, moves, &error) ||
        !goal_read(&(Goal){0}, line_referee(line), line_state(line), 0, goal, &error))
        fuzz_check_refusal(&error);
    free(position);
    line_free(line);
    return 0;
}
