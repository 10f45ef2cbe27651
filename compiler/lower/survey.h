/* Questions about the typed tree that need nothing worked out. */
#ifndef ABG_LOWER_SURVEY_H
#define ABG_LOWER_SURVEY_H

#include "compiler/lower/lowering.h"

/* Calls `visit` on each statement of the block, of the blocks in it and of the procedures it calls. */
void visit_statements(Lowering *lowering, Block block,
                      void (*visit)(const Statement *statement, void *context), void *context);

/* Returns whether one of those statements has this tag. */
bool block_has(Lowering *lowering, Block block, StatementTag tag);

/* Returns whether `each move` may put, remove or shift a piece. */
bool each_move_changes_pieces(Lowering *lowering);

/* Returns whether the term itself names the local, or one of the game's params. */
bool term_uses_local(const Term *term, const Local *local);
bool term_uses_param(const TypedGame *game, const Term *term);

/* Returns whether anything in the term depends on the state or on the turn. */
bool term_reads_state(const Term *term);

/* Returns true only if the term is a set of empty points. */
bool term_lies_in_empty(const Term *term);

#endif
