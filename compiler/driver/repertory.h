/* Other games that `discover` compares one with: a named one, or the bundled ones that only place pieces. */
#ifndef ABG_DRIVER_REPERTORY_H
#define ABG_DRIVER_REPERTORY_H

#include "compiler/driver/compile.h"
#include "runtime/commands/command.h"
#include "runtime/mappings/canonical.h"

/* Zero is no game. rival_close() releases it. */
typedef struct {
    Text name; /* of a bundled game, or a path */
    Program *program;
    Game *game;
    Referee *referee;
    Family family;
    Bijection bijection;
    bool is_checked;      /* its sets were checked in every play */
    size_t setting_count; /* 0 if its params are as the file has them */
} Rival;

/* Compiles a game, and opens it on the interpreter. */
bool rival_open(Rival *rival, const CompileRequest *request, Error *error);

/* Releases it, and leaves it zero. */
void rival_close(Rival *rival);

/* Finds the open game's winning sets, and looks for a bijection from `family` to them. A match stands only if
 * the sets then pass a check of that allowance. */
bool rival_match(Rival *rival, const Family *family, Allowance allowance, Error *error);

/* Does so for each bundled game, first as it is and then with other numbers for its params. The first that
 * matches is left open. */
bool repertory_search(Rival *rival, const Family *family, Command *command, Error *error);

#endif
