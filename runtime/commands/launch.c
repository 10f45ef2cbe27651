#include "runtime/commands/launch.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "runtime/engine/loader.h"

/* Returns how many processes the launcher says that it started. */
static unsigned long launched_count(void) {
    static const char *const variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    const char *choice = getenv("ABG_MPI");
    if (choice && strcmp(choice, "off") == 0)
        return 1;
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *count = getenv(variables[i]);
        if (count)
            return strtoul(count, NULL, 10);
    }
    return 1;
}

/* MPI's own plug-ins need to see its symbols, and it does not support being unloaded. */
static const MpiPlugin *load(const char *path, Error *error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    const MpiPlugin *plugin = library ? dlsym(library, MPI_PLUGIN_SYMBOL) : NULL;
    if (plugin && plugin->version == MPI_PLUGIN_VERSION)
        return plugin;
    error_set(
        error, ERROR_INPUT,
        "cannot load the MPI plug-in (%s); install the package libopenmpi-dev and run make again, or set "
        "ABG_MPI=off to have each process work alone",
        library ? "it belongs to another version of abg" : dlerror());
    return NULL;
}

bool launch_join(Launch *launch, Command *command, Error *error) {
    const unsigned long launched = command->verb->spreads ? launched_count() : 1;
    if (launched < 2)
        return true;
    Text path = {0};
    launch->plugin = loader_path(MPI_PLUGIN_FILE, &path, error) ? load(path.bytes, error) : NULL;
    text_free(&path);
    if (!launch->plugin)
        return false;
    launch->plugin->join(&launch->cluster);
    if (launch->cluster.size != launched)
        return error_set(
            error, ERROR_INPUT,
            "%lu processes were launched, but MPI joins %u; use the mpirun of the MPI that abg was "
            "built with, or srun --mpi=pmix",
            launched, launch->cluster.size);
    command->cluster = &launch->cluster;
    return !option_is_given(&command->options, OPTION_EACH) ||
           error_set(error, ERROR_USAGE,
                     "ranks share the work on one position, so --each does not go with them");
}

void launch_leave(const Launch *launch) {
    if (launch->plugin)
        launch->plugin->leave();
}
