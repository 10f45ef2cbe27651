/* A question from the page: a verb, its options and a line of play. None can name a file. */
#ifndef ABG_SERVE_QUESTION_H
#define ABG_SERVE_QUESTION_H

#include "runtime/commands/command.h"

/* Returns the verb of this name if the page may ask for it, and otherwise NULL. */
const Verb *question_verb(const Host *host, const char *name);

/* Reads the options and the operand in `body` into a command that has its host, verb and program. `server` is
 * the call of `serve`. The strings last as long as the command's options. */
bool question_read(Command *command, const Command *server, json_t *body, Error *error);

/* Plays the line in `body` and runs the verb, on a command that has its game and its budget. The answer
 * is left in the command. */
bool question_answer(Command *command, const json_t *body, Error *error);

#endif
