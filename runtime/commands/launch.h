/* Joins the other processes when mpirun or srun has launched several. Otherwise MPI is never loaded. */
#ifndef ABG_COMMANDS_LAUNCH_H
#define ABG_COMMANDS_LAUNCH_H

#include "runtime/commands/command.h"
#include "runtime/mpi/plugin.h"

/* Zero is a process alone. */
typedef struct {
    const MpiPlugin *plugin;
    Cluster cluster;
} Launch;

/* Gives the command a cluster, if its verb spreads and there are other processes. Either way launch_leave()
 * must follow. */
bool launch_join(Launch *launch, Command *command, Error *error);

/* Waits for the other processes, if there are any. */
void launch_leave(const Launch *launch);

#endif
