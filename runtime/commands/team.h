/* What the verbs that spread over ranks share, and the options --checkpoint and --spill.
 *
 * The ranks of a command meet exactly once before they share any work: in the verb, or else in the frame, if
 * something has failed by then. So no rank waits for one that has given up. */
#ifndef ABG_COMMANDS_TEAM_H
#define ABG_COMMANDS_TEAM_H

#include "runtime/commands/command.h"
#include "runtime/search/facilities.h"

/* Meets the other ranks, if there are any. Fails on all unless all is well on each, and they have been asked
 * the same. */
bool team_meet(Command *command, bool is_well, Error *error);

/* Puts the number of ranks in the answer, if there are several. */
void team_put_ranks(Command *command);

/* The facilities that a command's options ask for. It must not be moved. */
typedef struct {
    Facilities facilities;
    Checkpoint checkpoint;
} Team;

/* Opens them, and meets the other ranks. `spills` says whether --memory alone is leave to use the disk.
 * Either way it is to be released with team_close(). */
bool team_open(Team *team, Command *command, bool spills, Error *error);

/* Ends the shared work: all ranks call it. The budget then counts the nodes of all. */
void team_part(Team *team, Command *command);

/* Puts in the answer what use was made of them. */
void team_put_account(const Team *team, Command *command);

/* Lets go of the checkpoint. */
void team_close(Team *team);

#endif
