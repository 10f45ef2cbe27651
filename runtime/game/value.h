/* Single values as text: numbers, truth values, points, kinds, sides and labels. */
#ifndef ABG_GAME_VALUE_H
#define ABG_GAME_VALUE_H

#include "runtime/ir/program.h"

/* Appends a value of a domain that is not DOMAIN_SET. */
void value_write(const Program *program, const Domain *domain, int64_t value, Text *text);

/* Reads such a value from a whole word. The error says what would have fitted. */
bool value_read(const Program *program, const Domain *domain, const char *word, int64_t *value, Error *error);

/* The same for a side, a kind of piece and a point of the board. */
bool value_read_side(const Program *program, const char *word, int *side, Error *error);
bool value_read_kind(const Program *program, const char *word, int *kind, Error *error);
bool value_read_point(const Program *program, const char *word, Point *point, Error *error);

/* Appends the names of the set's points, with `separator` between them. */
void value_write_points(const Board *board, const Word *set, const char *separator, Text *text);

#endif
