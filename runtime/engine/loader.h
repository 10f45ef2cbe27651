/* Finds and loads the LLVM plug-in, which is slow to load and so is left alone until it is needed. */
#ifndef ABG_ENGINE_LOADER_H
#define ABG_ENGINE_LOADER_H

#include "runtime/base/cache.h"
#include "runtime/native/plugin.h"

/* Appends the path of one of abg's own files. They are in the folder that the environment variable
 * ABG_LIBRARY_DIR names, or else beside the running executable or libabg, or where they were installed. */
bool loader_path(const char *name, Text *path, Error *error);

/* Returns the plug-in, which stays loaded, or NULL with an error that says how to get it. */
const NativePlugin *loader_plugin(Error *error);

/* Makes `key` depend on the plug-in's bytes, without loading it. Fails likewise if there is none. */
bool loader_identify_plugin(CacheKey *key, Error *error);

#endif
