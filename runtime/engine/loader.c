#include "runtime/engine/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/base/file.h"

bool loader_path(const char *name, Text *path, Error *error) {
    char executable[PATH_MAX] = "";
    const char *folder = getenv("ABG_LIBRARY_DIR");
    if (!folder || !*folder) {
        if (readlink("/proc/self/exe", executable, sizeof executable - 1) < 0)
            return error_set(error, ERROR_SYSTEM,
                             "cannot find this program's folder (%s); set ABG_LIBRARY_DIR to the one with %s",
                             strerror(errno), name);
        char *slash = strrchr(executable, '/');
        if (slash)
            *slash = '\0';
        folder = executable;
    }
    text_format(path, "%s/%s", folder, name);
    return !path->failed || error_out_of_memory(error);
}

static bool advise(Error *error) {
    return error_append(error, "; install the package llvm-dev and run make again, or use --engine interp");
}

static bool find_plugin(Text *path, Error *error) {
    if (!loader_path(NATIVE_PLUGIN_FILE, path, error))
        return false;
    if (access(text_string(path), F_OK) == 0)
        return true;
    error_set(error, ERROR_INPUT, "native code needs LLVM, and there is no %s", text_string(path));
    return advise(error);
}

/* The library is never closed: LLVM does not support being unloaded. */
static const NativePlugin *load(const char *path, Error *error) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const NativePlugin *plugin = library ? dlsym(library, NATIVE_PLUGIN_SYMBOL) : NULL;
    if (plugin && plugin->version == NATIVE_PLUGIN_VERSION)
        return plugin;
    if (!library)
        error_set(error, ERROR_INPUT, "cannot load the LLVM plug-in: %s", dlerror());
    else
        error_set(error, ERROR_INPUT, "%s belongs to another version of abg", path);
    advise(error);
    return NULL;
}

const NativePlugin *loader_plugin(Error *error) {
    Text path = {0};
    const NativePlugin *plugin = find_plugin(&path, error) ? load(text_string(&path), error) : NULL;
    text_free(&path);
    return plugin;
}

bool loader_identify_plugin(CacheKey *key, Error *error) {
    Text path = {0};
    Text contents = {0};
    const bool is_read =
        find_plugin(&path, error) && file_read(text_string(&path), SIZE_MAX, &contents, error);
    if (is_read)
        cache_key_add(key, contents.bytes, contents.length);
    text_free(&contents);
    text_free(&path);
    return is_read;
}
