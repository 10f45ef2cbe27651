#define LOOP loop_six_words
#define WIDTH 6
#define SEQUENCES BRIEF_TABLE
#include "runtime/interpreter/loops/dispatch.h"
