/* What `match` and `stats` share: a match as the call's options describe it, and its figures. */
#ifndef ABG_COMMANDS_MATCHES_CONTEST_H
#define ABG_COMMANDS_MATCHES_CONTEST_H

#include "runtime/commands/agents.h"

/* Fills in all of `match` but `record` and `context`, from the command's position or --starts, --games
 * (or else `games`), --opening and --max-turns. Without a budget a move takes `seconds`. */
bool contest_prepare(Command *command, const char *const names[SIDE_COUNT], uint64_t games, double seconds,
                     Arena *arena, Match *match, Error *error);

/* Plays the match. Here --time and --nodes are for each move, so only Ctrl-C stops the command's budget. */
bool contest_run(Command *command, const Match *match, Error *error);

/* Appends a share of `count` games with its interval, `62.0% (52.2% to 70.9%)`, and returns the
 * interval as a JSON pair. */
json_t *contest_write_share(double points, uint64_t count, Text *text);

#endif
