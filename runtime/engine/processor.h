/* What this machine's processor can do, found without LLVM. */
#ifndef ABG_ENGINE_PROCESSOR_H
#define ABG_ENGINE_PROCESSOR_H

#include "runtime/native/plugin.h"

/* Returns the processor that this process runs on. */
Processor processor_of_host(void);

/* Returns the name of a level, as `abg build --cpu` takes it. */
const char *processor_level_name(Level level);

/* Finds the processor of that name: `native` or a level. Fails if it is of another architecture. */
bool processor_named(const char *name, Processor *processor, Error *error);

#endif
