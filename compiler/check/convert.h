/* Conversions between types, and what is said when there is none. */
#ifndef ABG_CHECK_CONVERT_H
#define ABG_CHECK_CONVERT_H

#include "compiler/check/checker.h"

/* Return the term as one of that type, or a failed term after reporting why it is none. */
Term *convert(Checker *checker, Term *term, const Type *type);
Term *convert_to(Checker *checker, Term *term, TypeTag tag);

/* Converts the terms, of which there is at least one, to their common type and returns that. `what`
 * names them in an error, such as "the members of a list". */
const Type *convert_alike(Checker *checker, Terms terms, const char *what);

/* Returns a piece as the set on which such pieces stand now, a list of pieces as a list of such sets, and
 * any other term as it is. */
Term *locate_pieces(Checker *checker, Term *term);

/* Returns the term as a range, set, list or units, and sets the type of its members. */
Term *convert_to_domain(Checker *checker, Term *term, const Type **member);

/* Reports that the term is not `wanted`, such as "a list or an array". It must not have failed. */
Diagnostic *report_mismatch(Checker *checker, const Term *term, const char *wanted);

#endif
