#define LOOP loop_plain
#include "runtime/interpreter/loops/dispatch.h"
