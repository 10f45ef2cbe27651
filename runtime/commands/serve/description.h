/* What the page is told of a game, as JSON. Each function returns NULL without memory. */
#ifndef ABG_SERVE_DESCRIPTION_H
#define ABG_SERVE_DESCRIPTION_H

#include "runtime/commands/command.h"

/* Returns all that is needed to draw the game: its board, pieces, variables, params, hints and mappings. */
json_t *description_of_game(const Game *game);

/* Returns the agents that the page may name, and the command's choices of agent, side and time. */
json_t *description_of_play(const Command *command, const Program *program);

/* Returns the `position` and the `moves` of the command's line. */
json_t *description_of_opening(Command *command);

/* Returns whether the page may set the param. A free string may be a file's path, so that it may not. */
bool description_offers_param(const Program *program, const char *name);

/* Returns whether an index of a variable takes this value, which a hole or padding is not. */
static inline bool index_has(const Board *board, const Domain *index, int64_t value) {
    return index->type != DOMAIN_POINT || set_has(board->points, value, board->words);
}

/* Returns whether the variable is small enough for its elements to be listed. */
static inline bool variable_is_listed(const Field *field) {
    return field->length <= 1 << 14;
}

/* Returns a value of a domain that is no set: a number, a truth value or a name. */
json_t *json_of_value(const Program *program, const Domain *domain, int64_t value);

/* Appends to an array and takes the element over. If that fails, the array is released and becomes NULL. */
void json_push(json_t **array, json_t *element);

#endif
