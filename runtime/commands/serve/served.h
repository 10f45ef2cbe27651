/* The game that a site serves. It is opened again when its files or its params change. Any thread may call.
 */
#ifndef ABG_SERVE_SERVED_H
#define ABG_SERVE_SERVED_H

#include "runtime/commands/command.h"

/* One compilation of the game. It lasts until the last task that uses it has given it back. */
typedef struct {
    Program *program; /* NULL in a built executable */
    Game *game;
    unsigned users;
} Revision;

typedef struct Served Served;

/* Opens the game of a command, which must outlive the result. Mistakes in its source are no failure, since
 * the page shows them. Returns NULL with an error. */
Served *served_open(Command *command, Error *error);

/* Releases it, after each revision has been given back. NULL is allowed. */
void served_close(Served *served);

/* Opens the game again if a file has changed. Returns a number that grows with each attempt. */
uint64_t served_refresh(Served *served);

/* Opens the game with the params in an object of strings, and the rest as they were. On failure nothing
 * changes. */
bool served_set_params(Served *served, json_t *params, Error *error);

/* Returns the answer to `GET /api/game`, or NULL without memory. */
json_t *served_describe(Served *served);

/* Borrow the last revision that compiled, or NULL if there is none; and give it back. */
Revision *served_borrow(Served *served);
void served_give_back(Served *served, Revision *revision);

#endif
