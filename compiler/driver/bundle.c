#include "compiler/driver/bundle.h"

#include <string.h>

const char *bundle_source_name(const BundledFile *file, const char *folder, size_t *length) {
    if (strncmp(file->path, folder, strlen(folder)) != 0)
        return NULL;
    const char *name = strrchr(file->path, '/') + 1;
    *length = strcspn(name, ".");
    return strcmp(name + *length, SOURCE_ENDING) == 0 ? name : NULL;
}
