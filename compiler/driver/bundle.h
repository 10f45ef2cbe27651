/* The files of stdlib/ and examples/, which the build puts inside the program. */
#ifndef ABG_DRIVER_BUNDLE_H
#define ABG_DRIVER_BUNDLE_H

#include <stddef.h>

typedef struct {
    const char *path; /* such as "stdlib/grid.abg" */
    const char *text;
    size_t length;
} BundledFile;

/* In order of path; the last has a NULL path. */
extern const BundledFile bundled_files[];

#endif
