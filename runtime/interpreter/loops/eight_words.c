#define LOOP loop_eight_words
#define WIDTH 8
#define SEQUENCES BRIEF_TABLE
#include "runtime/interpreter/loops/dispatch.h"
