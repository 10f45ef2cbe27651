#define LOOP loop_many_words
#define SEQUENCES "runtime/interpreter/loops/brief.def"
#include "runtime/interpreter/loops/dispatch.h"
