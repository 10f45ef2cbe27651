#define LOOP loop_one_word
#define WIDTH 1
#define SEQUENCES NARROW_TABLE
#include "runtime/interpreter/loops/dispatch.h"
