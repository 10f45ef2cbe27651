#define LOOP loop_six_words
#define WIDTH 6
#define SEQUENCES "runtime/interpreter/loops/brief.def"
#include "runtime/interpreter/loops/dispatch.h"
