/* A parsed file, with the files that it names. */
#ifndef ABG_CHECK_MODULE_H
#define ABG_CHECK_MODULE_H

#include "compiler/syntax/tree.h"

/* A file is one module however often it is named. Modules form no cycle. */
typedef struct Module Module;
struct Module {
    const Node *tree;       /* a NODE_FILE */
    const Node *game;       /* its first NODE_GAME, or NULL in a library */
    const Module *parent;   /* the game that it extends, or NULL */
    const Module **imports; /* libraries */
    uint32_t import_count;
    bool holds_mappings; /* it has no `game`, and is read as a variant of its mappings' source */
};

#endif
