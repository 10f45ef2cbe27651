/* The parts of an answer that tell of a line of play, and of how the game stands at its end. Verbs share
 * them, so that a key means the same in each. */
#ifndef ABG_COMMANDS_LINE_VIEW_H
#define ABG_COMMANDS_LINE_VIEW_H

#include "runtime/commands/command.h"

/* Returns the line's moves from number `first` on as a list, or NULL without memory. */
json_t *json_of_line(Line *line, size_t first);

/* Sets `line` to these moves, which go on from the command's position. Unless `heading` is NULL or there are
 * none, the text gets that, the moves and, if the game goes on after them, `sequel`. */
bool command_put_line(Command *command, const MoveList *moves, const char *heading, const char *sequel,
                      Error *error);

/* Sets `position`, `turn`, `outcome` and `margin` for the end of a line, and returns the outcome. */
Outcome command_put_standing(Command *command, const Line *line);

/* Sets `fen` for the end of a line. Unless that is null or `heading` is NULL, the text gets both, as a line.
 */
void command_put_fen(Command *command, const Line *line, const char *heading);

/* Appends "white to move", "the game is drawn" or "black has won by 3". */
void standing_write(const Line *line, Outcome outcome, Text *text);

#endif
