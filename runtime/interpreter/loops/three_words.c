#define LOOP loop_three_words
#define WIDTH 3
#define SEQUENCES "runtime/interpreter/loops/brief.def"
#include "runtime/interpreter/loops/dispatch.h"
