/* Opens a small Connect Four, plays random games, and then lets the solver play both sides.
 *
 *     cc embed.c $(pkg-config --cflags --libs abg) -o embed
 */
#include <inttypes.h>
#include <stdio.h>

#include <abg.h>

static bool play_best_move(AbgState *state, AbgError *error) {
    AbgAnswer *answer = abg_state_ask(state, (const char *[]){"solve", NULL}, NULL, error);
    if (!answer)
        return false;
    const char *move = abg_answer_get(answer, "best.0");
    printf("%s, by %s\n", abg_answer_get(answer, "value"), move);
    const bool is_played = abg_state_play(state, move, error);
    abg_answer_free(answer);
    return is_played;
}

static bool demonstrate(const AbgGame *game, AbgState *state, AbgError *error) {
    AbgTally tally;
    if (!abg_state_playouts(state, 1000, ABG_LONGEST_PLAYOUT, 0, NULL, &tally, error))
        return false;
    printf("%s: %s wins %" PRIu64 " of 1000 random games\n", abg_game_title(game), abg_game_side(game, 0),
           tally.wins[0]);
    for (AbgOutcome outcome; abg_state_outcome(state, &outcome, error);) {
        if (outcome.result != ABG_ONGOING) {
            printf("result: %s\n", outcome.result == ABG_WIN ? abg_game_side(game, outcome.winner) : "draw");
            return true;
        }
        if (!play_best_move(state, error))
            break;
    }
    return false;
}

int main(void) {
    const AbgOptions options = {.size = sizeof options,
                                .params = (const char *[]){"width=4", "height=4", NULL}};
    AbgError error;
    AbgGame *game = abg_game_open("connect_four", &options, &error);
    AbgState *state = game ? abg_state_new(game, 1, &error) : NULL;
    const bool is_done = state && demonstrate(game, state, &error);
    if (!is_done)
        fprintf(stderr, "%s\n", error.message);
    abg_state_free(state);
    abg_game_free(game);
    return !is_done;
}
