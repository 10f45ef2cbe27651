/* Finds, reads and parses a game and the files that it names. */
#ifndef ABG_DRIVER_MODULES_H
#define ABG_DRIVER_MODULES_H

#include "compiler/check/module.h"
#include "compiler/syntax/diagnostics.h"

typedef struct LoadedFile LoadedFile;

/* Texts that stand in for files. Zero is none. */
typedef struct {
    const char *(*find)(void *context, const char *path); /* NULL to read the file itself */
    void *context;
} Overlay;

/* Start with `{.diagnostics = diagnostics}`. All else lives in their arena, but `buffer` is released
 * with text_free(), also after a failed allocation. */
typedef struct {
    Diagnostics *diagnostics;
    Overlay overlay;
    Text buffer;
    LoadedFile **files;
    uint32_t file_count;
} Loader;

/* Returns the module at `path`, which may also name a bundled example, or which only names `text` if
 * that is not NULL. Returns NULL with an error if it cannot be read. Mistakes in it, and files that it
 * names in vain, are reported as diagnostics. */
const Module *load_game(Loader *loader, const char *path, const char *text, Error *error);

/* Returns the game that a mapping in a loaded file names as its image, or NULL after reporting an error. */
const Module *load_image(Loader *loader, const Node *name);

/* Returns the name of the first standard library that defines `name`, or NULL. */
const char *library_defining(Loader *loader, const char *name);

/* Appends the paths of the files that were read from disk and of those that they may name, each with a NUL.
 */
void loader_list_files(const Loader *loader, Text *paths);

/* Reads a file into an empty text. Fails if it is too long, or is a compiled game. */
bool source_file_read(const char *path, Text *contents, Error *error);

#endif
