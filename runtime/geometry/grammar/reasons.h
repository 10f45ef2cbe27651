/* The tree of the grammar of translations in words: why a move was made, and why a branch ended. */
#ifndef ABG_GEOMETRY_GRAMMAR_REASONS_H
#define ABG_GEOMETRY_GRAMMAR_REASONS_H

#include "runtime/geometry/grammar/tree.h"

/* Appends the zones that one of a node's moves serves. */
void reasons_write_move(const Tree *tree, const Node *node, const Branch *branch, Text *text);

/* Appends why no move was made from a node: the game's end, the zones' statuses, or its score. */
void reasons_write_end(Tree *tree, const Node *node, Text *text);

/* Appends the status of each zone of a node that is a race. */
void reasons_write_statuses(Tree *tree, const Node *node, Text *text);

/* Appends a score in units of the pieces' values, such as "+1.5". */
void reasons_write_score(int64_t score, Text *text);

#endif
