#define LOOP loop_four_words
#define WIDTH 4
#define SEQUENCES WIDE_TABLE
#include "runtime/interpreter/loops/dispatch.h"
