/* A strategy as a tree of variations, for a person to read. */
#ifndef ABG_SEARCH_STRATEGY_VARIATIONS_H
#define ABG_SEARCH_STRATEGY_VARIATIONS_H

#include "runtime/search/certificate.h"

/* Appends about `most_rows` rows of a checked strategy for the line's position, the nearest first. A row is
 * an opposing move, the answer, and what is then forced; its own replies follow it, indented. It spends no
 * nodes, but fails if the budget has stopped. */
bool variations_write(const Strategy *strategy, Line *line, size_t most_rows, Budget *budget, Text *text,
                      Error *error);

#endif
