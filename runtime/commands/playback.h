/* Plays records on a game, for `replay` and --record. */
#ifndef ABG_COMMANDS_PLAYBACK_H
#define ABG_COMMANDS_PLAYBACK_H

#include "runtime/commands/command.h"
#include "runtime/formats/record.h"

typedef struct {
    size_t plies;    /* turns played so far; the line has fewer if the record set up a position on the way */
    bool is_illegal; /* the next one could not be played */
} Progress;

/* Restarts the line and plays the record's main line, as far as `limit` plies. On failure the line
 * stays where it got to, and the error starts with the number of the record's line and a colon. */
bool playback_play(Line *line, const Record *record, size_t limit, Progress *progress, Error *error);

/* Returns whether `program` has the params and the size of board that the record gives, apart from
 * what -D decides. */
bool playback_suits(const Command *command, const Program *program, const Record *record);

/* Opens the command's game again, as the record has it. `program` is the game as the call has it. The
 * caller releases the result. Returns NULL with an error if the game cannot be made to suit. */
Program *playback_reopen(Command *command, const Program *program, const Record *record, Error *error);

/* Replaces `*opened`, the command's program or NULL in a built executable, if --record needs another. */
bool playback_prepare(Command *command, Program **opened, Error *error);

/* Brings the command's line to the place that --record, --game and --at name. */
bool playback_start(Command *command, Error *error);

#endif
