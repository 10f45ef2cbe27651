/* The files of stdlib/ and examples/, which the build puts inside the program. */
#ifndef ABG_DRIVER_BUNDLE_H
#define ABG_DRIVER_BUNDLE_H

#include "runtime/base/bundle.h"

#define LIBRARY_FOLDER "stdlib/"
#define EXAMPLE_FOLDER "examples/"
#define SOURCE_ENDING ".abg"

extern const BundledFile bundled_files[];

/* Returns where the name of a source file under `folder` starts, and gives its length without the ending.
 * Returns NULL for any other file. */
const char *bundle_source_name(const BundledFile *file, const char *folder, size_t *length);

#endif
