#define LOOP loop_one_word
#define WIDTH 1
#define SEQUENCES "runtime/interpreter/loops/narrow.def"
#include "runtime/interpreter/loops/dispatch.h"
