/* From source to a verified program. */
#ifndef ABG_DRIVER_COMPILE_H
#define ABG_DRIVER_COMPILE_H

#include "compiler/builder/passes.h"
#include "compiler/check/module.h"
#include "compiler/check/type_notes.h"
#include "compiler/driver/modules.h"
#include "compiler/syntax/diagnostics.h"
#include "runtime/ir/program.h"

typedef struct {
    const char *path;        /* a file, or the name of a bundled example */
    const char *text;        /* if not NULL, the source itself; `path` then only names it */
    const Setting *settings; /* values for params; the last for a name counts */
    size_t setting_count;
    bool has_probes;      /* compile the tests' `expect` conditions, numbered in order from 0 */
    bool has_symmetries;  /* prove them */
    bool has_strategy;    /* compile the goal tree, and the bundled models and plans as well as the user's */
    bool is_learning;     /* give a game without patterns one for each goal */
    bool is_only_checked; /* be quick: the diagnostics are wanted, and the program will not be run */
    Passes omitted;       /* the optimisations to leave out */
    bool notes_types;     /* keep the type of each name in the file, for an editor */
    Overlay overlay;      /* files that an editor has and may not have saved */
} CompileRequest;

/* The sources, the syntax trees and the diagnostics of one run of the compiler. */
typedef struct Compilation Compilation;

/* Compiles a game. Returns NULL only without memory. The caller releases it with compilation_free(). */
Compilation *compile(const CompileRequest *request);

/* Hands over the program, to be released with program_free(). Returns NULL if there is none, and
 * `error` then says why: an unreadable file, a wrong setting, or how many errors the diagnostics hold. */
Program *compilation_take_program(Compilation *compilation, Error *error);

/* Returns the errors and warnings, valid until compilation_free(). */
const Diagnostics *compilation_diagnostics(const Compilation *compilation);

/* Returns the tree of the file that was asked for, or NULL if it could not be read. */
const struct Node *compilation_tree(const Compilation *compilation);

/* Returns that file with those that it builds on, or NULL likewise. */
const Module *compilation_module(const Compilation *compilation);

/* Returns what `notes_types` asked for, valid until compilation_free(). */
const TypeNotes *compilation_type_notes(const Compilation *compilation);

/* Appends the path of each file that could change the result, whether or not it exists, and a NUL after each.
 */
void compilation_list_files(const Compilation *compilation, Text *paths);

/* Releases it. NULL is allowed. */
void compilation_free(Compilation *compilation);

#endif
