#define LOOP loop_eight_words
#define WIDTH 8
#define SEQUENCES "runtime/interpreter/loops/brief.def"
#include "runtime/interpreter/loops/dispatch.h"
