/* Lowers statements, in the present view. */
#ifndef ABG_LOWER_STATEMENT_H
#define ABG_LOWER_STATEMENT_H

#include "compiler/lower/lowering.h"

/* Runs the statements. Their names stay bound afterwards. `require` and `written` do nothing. */
void lower_statements(Lowering *lowering, Block block);

/* Runs them, and then forgets their names. */
void lower_block(Lowering *lowering, Block block);

/* Runs one statement of a prelude as a test: a `require` opens a block, which the caller closes. */
void test_prelude_statement(Lowering *lowering, const Statement *statement);

/* Stores a value in a field's element. It is a fault at `span` if the field cannot hold it. */
void store_checked(Lowering *lowering, int32_t field, Int element, Value value, Span span);

#endif
