/* Files that the build puts inside the program, by make/bundle.sh. */
#ifndef ABG_BASE_BUNDLE_H
#define ABG_BASE_BUNDLE_H

#include <stddef.h>

/* A table of them is in order of path, and its last has a NULL path. */
typedef struct {
    const char *path; /* such as "stdlib/grid.abg" */
    const char *text;
    size_t length;
} BundledFile;

#endif
