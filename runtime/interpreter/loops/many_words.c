#define LOOP loop_many_words
#define SEQUENCES "runtime/interpreter/loops/wide.def"
#include "runtime/interpreter/loops/dispatch.h"
