/* The declarations that make up a game. Each function adds to the checker's `game`. */
#ifndef ABG_CHECK_DECLARATION_H
#define ABG_CHECK_DECLARATION_H

#include "compiler/check/checker.h"

/* Returns the values that a type, such as `0..9` or `point`, stands for. An index may be a number. */
Extent check_extent(Checker *checker, const Node *node, bool is_index);

/* Check a use of a variable, and its whole declaration. */
Term *check_variable_use(Checker *checker, Symbol *symbol, Span span);
void check_variable(Checker *checker, Symbol *symbol);

/* Works out the board's clauses that are sets. */
void check_board_regions(Checker *checker);

/* Checks each kind of piece. */
void check_pieces(Checker *checker);

/* Checks the types of a rule's given parameters, which `then` needs; and afterwards the rest of it. */
void check_rule_signature(Checker *checker, const Symbol *symbol);
void check_rule(Checker *checker, const Symbol *symbol);

typedef enum { CHOOSER_CAN, CHOOSER_THEN, CHOOSER_COMPULSORY } Chooser;

/* Finds the rules that `node` names. Returns false after reporting that it names none that fit. */
bool check_choice(Checker *checker, const Node *node, Chooser chooser, Choice *choice);

/* Converts the arguments of a NODE_THEN to the types that its choice takes. */
void convert_given_arguments(Checker *checker, const Node *then, Choice choice, Terms arguments);

/* Check a NODE_TARGET, a NODE_REPETITION, a NODE_DRAW_AFTER and a NODE_TEST. */
void check_target(Checker *checker, const Node *node);
void check_repetition(Checker *checker, const Node *node);
void check_draw_after(Checker *checker, const Node *node);
void check_test(Checker *checker, const Node *node);

/* Checks a NODE_DISPLAY, after the variables. */
void check_display(Checker *checker, const Node *node);

/* Checks the models and plans of the game and its libraries, and derives the goal tree. It does nothing if
 * all of them are bundled and the request has no use for them. */
void check_strategy(Checker *checker);

/* Returns the place among `words` of the clause's name, or NO_INDEX after reporting that `owner`, such
 * as "a test", has no such clause. A NULL ends the words. */
int check_clause_name(Checker *checker, const Node *clause, const char *const *words, const char *owner);

/* Reports that a clause is not written as `usage` shows. */
void report_clause(Checker *checker, Span span, const char *word, const char *usage);

#endif
