#define LOOP loop_two_words
#define WIDTH 2
#define SEQUENCES "runtime/interpreter/loops/wide.def"
#include "runtime/interpreter/loops/dispatch.h"
