/* The interface of the plug-in that holds all use of MPI, so that nothing else depends on its library. */
#ifndef ABG_MPI_PLUGIN_H
#define ABG_MPI_PLUGIN_H

#include "runtime/base/cluster.h"

#define MPI_PLUGIN_FILE "abg-mpi.so"
#define MPI_PLUGIN_SYMBOL "abg_mpi_plugin"

/* Raise it with any change to this header or to Cluster. */
enum { MPI_PLUGIN_VERSION = 1 };

typedef struct {
    unsigned version;

    /* Starts MPI, once in a process, and fills in the cluster of all that were launched together. */
    void (*join)(Cluster *cluster);

    /* Waits for the other ranks, and ends MPI. */
    void (*leave)(void);
} MpiPlugin;

#endif
