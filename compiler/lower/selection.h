/* Which of the game's rules and lines a question is about. */
#ifndef ABG_LOWER_SELECTION_H
#define ABG_LOWER_SELECTION_H

#include "compiler/lower/lowering.h"

typedef enum {
    SELECT_OPENING,    /* all that can begin a turn */
    SELECT_COMPULSORY, /* those of them that shut out the others */
    SELECT_OPTIONAL,   /* the others */
    SELECT_CHOICE,     /* those that `choice` names */
} SelectionTag;

typedef struct {
    SelectionTag tag;
    Choice choice;
} Selection;

/* Returns whether a general rule is selected. */
bool selects_rule(const Lowering *lowering, Selection selection, const GeneralRule *rule);

/* Returns the line's modes that are selected. */
unsigned selected_modes(const Lowering *lowering, Selection selection, uint32_t kind, const PieceLine *line);

/* Returns whether anything in the game is compulsory. */
bool has_compulsion(const Lowering *lowering);

/* Returns a name that no other selection has. */
const char *selection_name(Lowering *lowering, Selection selection);

#endif
