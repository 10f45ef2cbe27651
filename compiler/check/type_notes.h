/* The types that the checker found for the names in one file, which an editor shows. */
#ifndef ABG_CHECK_TYPE_NOTES_H
#define ABG_CHECK_TYPE_NOTES_H

#include "compiler/syntax/source.h"

/* For a function it is the type of the result. A name within a function has a note for each instance. */
typedef struct {
    uint32_t start;   /* of the name */
    const char *type; /* with its article: "a set" */
} TypeNote;

typedef struct {
    TypeNote *items;
    uint32_t count;
} TypeNotes;

#endif
