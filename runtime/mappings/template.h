/* Koffman's templates: forced wins described without a board.
 *
 * A side's *residuals* are the free parts of its winning sets that hold no mark of the other's. A template is
 * a run of steps. In each, the side takes a cell and so threatens another, which the other side must take;
 * the last step wins. Its *path* is the residual that it uses: those two cells, and those of some earlier
 * steps. */
#ifndef ABG_MAPPINGS_TEMPLATE_H
#define ABG_MAPPINGS_TEMPLATE_H

#include "runtime/mappings/family.h"

enum { MOST_STEPS = 13, LONGEST_PATH = 6, MOST_TEMPLATES = 1000 };

/* Step n takes variable 2n, and its forced reply is variable 2n + 1. Variable 0 is the key. */
typedef struct {
    uint32_t length;
    uint32_t paths[MOST_STEPS]; /* a bit for each variable */
} Template;

typedef struct {
    uint32_t size;
    Point cells[LONGEST_PATH];
} Residual;

/* Those that are short enough to be a path. Zero is empty; residuals_free() releases it. */
typedef struct {
    Residual *items;                 /* by rising size */
    uint32_t ends[LONGEST_PATH + 1]; /* by size: where those of that size end */
    uint32_t *starts, *incident;     /* by cell, where its residuals' numbers begin in the second */
} Residuals;

/* Replaces the residuals with a side's under these marks. They are always of one family. Returns false
 * without memory. */
bool residuals_find(Residuals *residuals, const Family *family, const Word *marks, int side);
void residuals_free(Residuals *residuals);

/* A search for a match: different cells for the variables, such that each path is a residual. */
typedef struct {
    bool (*accepts)(void *context, const Template *template, const Point *cells); /* NULL accepts all */
    void *context;
    uint64_t tries_left; /* the search gives up at 0 */
    Point cells[2 * MOST_STEPS];
} Matching;

/* Returns whether it finds a match that is accepted, whose cells are then in `matching`. */
bool template_match(const Template *template, const Residuals *residuals, Matching *matching);

/* Templates by rising length. Zero is empty. */
typedef struct {
    uint32_t count;
    Template items[MOST_TEMPLATES];
} Repertoire;

/* Adds a template unless one that is the same but for its variables is there. When the repertoire is full,
 * the longest gives way. Returns whether it was added. */
bool repertoire_add(Repertoire *repertoire, const Template *template);

/* Learns from the last `count` cells of a game, of which the winner took the last. `marks` are those at its
 * end, and are changed. Returns how many templates were added. */
uint32_t repertoire_learn(Repertoire *repertoire, const Family *family, Word *marks, int winner,
                          const Point *cells, size_t count);

/* Adds the templates of a file. Fails, naming it, if it is damaged or of another version. */
bool repertoire_read(Repertoire *repertoire, const char *path, Error *error);

/* Adds those that are in the file by now, if it exists, and then saves them all, whole or not at all. */
bool repertoire_save(Repertoire *repertoire, const char *path, Error *error);

#endif
