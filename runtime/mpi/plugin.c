/* A Cluster on MPI. MPI's own way with an error, which is to end every rank, is left as it is. */
#include "runtime/mpi/plugin.h"

#include <mpi.h>
#include <time.h>

enum { EAGER_TESTS = 200, FIRST_NAP = 20000, LONGEST_NAP = 1000000 /* in nanoseconds */ };

/* MPI_Wait() would spin, and keep a core from the ranks that are still at work. */
static void await(MPI_Request *request) {
    long nap = FIRST_NAP;
    int is_done = 0;
    for (int tests = 0; MPI_Test(request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_done;) {
        if (++tests < EAGER_TESTS)
            continue;
        nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
        nap += nap < LONGEST_NAP ? nap / 4 : 0;
        tests -= EAGER_TESTS / 8;
    }
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that await() ends a request */

static void combine(uint64_t *values, size_t count, Combination combination) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, values, (int)count, MPI_UINT64_T,
                   combination == COMBINE_SUM ? MPI_SUM : MPI_MAX, MPI_COMM_WORLD, &request);
    await(&request);
}

static void broadcast(void *bytes, size_t length, unsigned sender) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(bytes, (int)length, MPI_BYTE, (int)sender, MPI_COMM_WORLD, &request);
    await(&request);
}

static void swap(const uint64_t *sent, uint64_t *received, size_t each) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ialltoall(sent, (int)each, MPI_UINT64_T, received, (int)each, MPI_UINT64_T, MPI_COMM_WORLD, &request);
    await(&request);
}

static void leave(void) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    await(&request);
    MPI_Finalize();
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

/* The ranks have just met, and bulk moves only while MPI is being called, so this one does not nap. */
static void exchange(Parcels sent, Parcels received) {
    MPI_Alltoallv(sent.words, sent.counts, sent.starts, MPI_UINT64_T, received.words, received.counts,
                  received.starts, MPI_UINT64_T, MPI_COMM_WORLD);
}

static void join(Cluster *cluster) {
    int support = 0;
    int rank = 0;
    int size = 0;
    int neighbours = 0;
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    *cluster =
        (Cluster){(unsigned)rank, (unsigned)size, (unsigned)neighbours, combine, broadcast, swap, exchange};
}

__attribute__((visibility("default"))) const MpiPlugin abg_mpi_plugin = {MPI_PLUGIN_VERSION, join, leave};
