/* Diagnostics as part of a command's answer. */
#ifndef ABG_DRIVER_REPORT_H
#define ABG_DRIVER_REPORT_H

#include "compiler/syntax/diagnostics.h"
#include "runtime/commands/command.h"

/* Adds them to the command's remarks, and to the array `diagnostics` in its JSON, which this makes. */
void report_diagnostics(Command *command, const Diagnostics *diagnostics, bool has_warnings);

/* Calls `work` with an empty list of diagnostics, and then reports what it holds. Returns what `work`
 * does; or false with an error if the list's arena runs out of memory, which ends `work` at once. */
bool report_work(Command *command, bool (*work)(void *context, Diagnostics *diagnostics, Error *error),
                 void *context, Error *error);

#endif
