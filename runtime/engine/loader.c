#include "runtime/engine/loader.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/base/file.h"
#include "runtime/engine/built.h"

/* `make install` adds this to libabg.a, which ends up inside a program that may be anywhere. */
extern const char abg_installed_folder[] OPTIONAL_SYMBOL;

/* Returns the path in a line of /proc/self/maps if that line has the address, and otherwise NULL. */
static char *mapped_path(char *line, uintptr_t address) {
    char *rest = NULL;
    const bool has_address = strtoull(line, &rest, 16) <= address && address < strtoull(rest + 1, NULL, 16);
    return has_address ? strchr(line, '/') : NULL;
}

/* Appends the folder of the executable or the shared library that this code is in, with links followed. */
static bool find_own_folder(Text *folder) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return false;
    char *line = NULL;
    size_t capacity = 0;
    const char *path = NULL;
    while (!path && getline(&line, &capacity, maps) > 0)
        path = mapped_path(line, (uintptr_t)find_own_folder);
    if (path)
        text_add_bytes(folder, path, (size_t)(strrchr(path, '/') - path));
    const bool is_found = path != NULL;
    free(line);
    fclose(maps);
    return is_found;
}

/* An installed libabg.so stands beside a folder `abg`, which has the other files. If there is no such file,
 * the path is left as the first that was tried. */
static void add_name(const char *name, Text *path) {
    static const char *const places[] = {"", "/abg", ""};
    const size_t length = path->length;
    for (size_t place = 0; place < sizeof places / sizeof *places; place++) {
        text_cut(path, length);
        text_format(path, "%s/%s", places[place], name);
        if (access(text_string(path), F_OK) == 0)
            return;
    }
}

bool loader_path(const char *name, Text *path, Error *error) {
    const char *folder = getenv("ABG_LIBRARY_DIR");
    if (!folder || !*folder)
        folder = abg_installed_folder;
    if (folder)
        text_format(path, "%s/%s", folder, name);
    else if (find_own_folder(path))
        add_name(name, path);
    else
        return error_set(error, ERROR_SYSTEM,
                         "cannot find this program's folder in /proc; set ABG_LIBRARY_DIR to the one with %s",
                         name);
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
