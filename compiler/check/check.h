/* The checker: from syntax trees to the typed tree. It works in two stages, because the names of
 * points are known only once the board has been worked out. It evaluates nothing. */
#ifndef ABG_CHECK_CHECK_H
#define ABG_CHECK_CHECK_H

#include "compiler/check/module.h"
#include "compiler/check/type_notes.h"
#include "compiler/check/typed.h"
#include "compiler/syntax/diagnostics.h"

typedef struct Checker Checker;

typedef struct {
    const Module *module; /* free of syntax errors, as are the files that it names */
    const Setting *settings;
    size_t setting_count;
    bool has_probes;       /* whether the tests' `expect` conditions will be compiled */
    TypedMapping *mapping; /* if not NULL, its half is checked in place of the game's own claims */
    bool has_strategy;     /* the bundled models and plans are wanted too */
    bool is_learning;      /* a game without patterns is given one for each goal */
    TypeNotes *notes;      /* if not NULL, it is given the types of the module's own names */

    /* Returns the name of a standard library that defines `name`, or NULL. For hints. */
    const char *(*find_library)(void *context, const char *name);
    void *context;
} CheckRequest;

/* Gathers the game's declarations, in the diagnostics' arena. Returns NULL after reporting an error.
 * Here and in both stages, a wrong setting is reported in `error` instead, as a wrong call. */
Checker *checker_new(const CheckRequest *request, Diagnostics *diagnostics, Error *error);

/* Checks the `board` declaration and what it uses. Returns NULL after reporting an error. */
const BoardPlan *check_board(Checker *checker);

/* Checks everything else, and warns of unused names. `board` is NULL if it could not be worked out;
 * names that could be points then pass in silence. Returns NULL after reporting an error. */
const TypedGame *check_game(Checker *checker, const Board *board);

#endif
