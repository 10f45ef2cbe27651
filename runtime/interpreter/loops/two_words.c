#define LOOP loop_two_words
#define WIDTH 2
#define SEQUENCES WIDE_TABLE
#include "runtime/interpreter/loops/dispatch.h"
