/* The files of stdlib/ and examples/, which the build puts inside the program. */
#ifndef ABG_DRIVER_BUNDLE_H
#define ABG_DRIVER_BUNDLE_H

#include "runtime/base/bundle.h"

extern const BundledFile bundled_files[];

#endif
