/* Code for `seen` and `remember`. A small state is looked up in the machine's ledger directly, from
 * the registers that hold it; otherwise the machine's functions are called. */
#ifndef ABG_NATIVE_HISTORY_H
#define ABG_NATIVE_HISTORY_H

#include "runtime/native/routine.h"

/* Each does as the opcode of its name. */
Value history_seen(Routine *routine);
void history_remember(Routine *routine);

#endif
