#define LOOP loop_four_words
#define WIDTH 4
#define SEQUENCES "runtime/interpreter/loops/wide.def"
#include "runtime/interpreter/loops/dispatch.h"
