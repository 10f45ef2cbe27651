#define LOOP loop_three_words
#define WIDTH 3
#define SEQUENCES BRIEF_TABLE
#include "runtime/interpreter/loops/dispatch.h"
