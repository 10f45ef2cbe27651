/* Names: declaring them and finding them. */
#ifndef ABG_CHECK_SCOPE_H
#define ABG_CHECK_SCOPE_H

#include "compiler/check/checker.h"
#include "runtime/base/spelling.h"

/* Returns the declarations of a game: its own, merged with those that it inherits. */
Nodes merge_variants(Checker *checker, const Module *module);

/* Makes the game's scope and those of its libraries, and numbers the kinds, variables and rules. */
void declare_game(Checker *checker);

/* Notes the type of the name at `span`, if the request has `notes`. */
void note_type(Checker *checker, Span span, const Type *type);

/* Makes a local name, which lasts until the frame's `bindings` are put back. */
Binding *bind_local(Checker *checker, const char *name, Span span, const Type *type);

/* Reports each of the names, or of the nodes' names, that repeats an earlier one. */
void check_distinct(Checker *checker, Nodes nodes);

/* Return the local or the declared name that the present frame sees, marked as used; or NULL. */
Binding *find_local(Checker *checker, const char *name);
Symbol *find_symbol(Checker *checker, const Node *name);

/* Returns the side or the kind, as `tag` says, that is named; or NULL after reporting that it is none. */
const Symbol *find_constant(Checker *checker, const Node *name, TypeTag tag);

/* Returns the board's point of that name; or a failed term, after reporting that it names nothing. */
Term *find_point(Checker *checker, const Node *name);

/* Offers each name of the scope. */
void scope_offer(const Scope *scope, Spelling *spelling);

/* Warns of the names of the file that nothing uses. */
void warn_of_unused(Checker *checker);

#endif
