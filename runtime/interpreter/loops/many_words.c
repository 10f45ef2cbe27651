#define LOOP loop_many_words
#define SEQUENCES BRIEF_TABLE
#include "runtime/interpreter/loops/dispatch.h"
