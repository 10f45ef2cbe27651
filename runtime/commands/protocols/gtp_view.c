/* The GTP commands that describe the position. */
#include <math.h>
#include <stdlib.h>

#include "runtime/commands/picture.h"
#include "runtime/commands/protocols/gtp_engine.h"
#include "runtime/formats/binding.h"
#include "runtime/formats/sgf.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"

enum { SCREEN_WIDTH = 200 };

/* Returns how the game would stand if both sides passed. */
static Outcome outcome_after_passes(Line *line) {
    Referee *referee = line_referee(line);
    const size_t length = line_length(line);
    Outcome outcome = referee_outcome(referee, line_state(line), DRAWS_APPLIED);
    Move pass = NO_MOVE;
    Error ignored;
    while (outcome.result == RESULT_ONGOING && line_length(line) < length + SIDE_COUNT &&
           notation_read(referee, line_state(line), "pass", &pass, &ignored) &&
           line_play(line, pass, &ignored))
        outcome = referee_outcome(referee, line_state(line), DRAWS_APPLIED);
    while (line_length(line) > length)
        line_undo(line);
    return outcome;
}

bool gtp_final_score(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)rest;
    const Program *program = gtp->seat->program;
    const Outcome outcome = outcome_after_passes(gtp->seat->line);
    if (outcome.result == RESULT_ONGOING)
        return gtp_refuse(error, "cannot score");
    const bool black_wins = outcome.result == RESULT_WIN && outcome.winner == sgf_side(program, COLOUR_BLACK);
    double lead = (double)(black_wins ? outcome.margin : -outcome.margin);
    const bool has_komi = binding_param(program, "komi") != NULL;
    if (has_komi) /* a margin has only the whole points of the komi that the game was compiled with */
        lead += floor(gtp_komi_of(program)) - gtp->komi;
    if (lead != 0)
        text_format(result, "%c+%.10g", lead > 0 ? 'B' : 'W', fabs(lead));
    else
        text_add(result, has_komi || outcome.result == RESULT_DRAW ? "0" : black_wins ? "B+" : "W+");
    return true;
}

/* Takes the string of stones at `point` out of `stones`, and appends its points. */
static void write_string(const Board *board, Point point, Word *stones, Point *stack, Text *text) {
    static const int steps[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}};
    size_t count = 0;
    stack[count++] = point;
    set_remove(stones, point);
    for (size_t next = 0; next < count; next++) {
        text_add(text, next ? " " : text->length ? "\n" : "");
        board_write_point(board, stack[next], text);
        for (size_t i = 0; i < (board->is_skewed ? 6U : 4U); i++) {
            const Point beside = binding_point(board, board_coordinate(board, stack[next], 0) + steps[i][0],
                                               board_coordinate(board, stack[next], 1) + steps[i][1]);
            if (set_has(stones, beside, board->words)) {
                set_remove(stones, beside);
                stack[count++] = beside;
            }
        }
    }
}

static void write_strings(const Program *program, const State *state, Text *text) {
    const Board *board = &program->board;
    Word *stones = calloc(board->words, sizeof *stones);
    Point *stack = calloc(board->slots, sizeof *stack);
    text->failed |= !stones || !stack;
    for (int kind = 0; stones && stack && kind < (int)program->kind_count; kind++) {
        for (int side = 0; side < SIDE_COUNT && !program->kinds[kind].is_neutral; side++) {
            state_pieces(program, state, kind, side, stones);
            SET_FOR_EACH (point, stones, board->words)
                write_string(board, point, stones, stack, text);
        }
    }
    free(stones);
    free(stack);
}

/* The game's score counts each stone on the board, so all are alive. */
bool gtp_final_status_list(Gtp *gtp, char **rest, Text *result, Error *error) {
    const char *status = word_take(rest);
    if (status && strcmp(status, "alive") == 0)
        write_strings(gtp->seat->program, line_state(gtp->seat->line), result);
    else if (!status || (strcmp(status, "dead") != 0 && strcmp(status, "seki") != 0))
        return gtp_refuse(error, "syntax error");
    return true;
}

bool gtp_showboard(Gtp *gtp, char **rest, Text *result, Error *error) {
    (void)rest, (void)error;
    text_add_char(result, '\n');
    picture_write(&(Diagram){.program = gtp->seat->program, .state = line_state(gtp->seat->line)},
                  (Screen){.width = SCREEN_WIDTH}, result);
    return true;
}
