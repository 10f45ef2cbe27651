/* A game in the terminal: who plays, and what is shown. */
#ifndef ABG_COMMANDS_PLAY_SESSION_H
#define ABG_COMMANDS_PLAY_SESSION_H

#include "runtime/commands/agents.h"
#include "runtime/commands/play/prompt.h"
#include "runtime/search/certificate.h"

typedef struct {
    Command *command;
    FILE *output; /* standard error under --json, which keeps standard output for the answer */
    Prompt *prompt;
    bool is_human[SIDE_COUNT];
    Agent *opponent, *adviser;
    Certificate certificate; /* which comes before both; empty without --certificate */
    Budget certificate_budget;
    Choice choice;    /* the last that an agent made */
    size_t announced; /* the line's moves that the user knows of */
    bool is_shown;    /* the board has been drawn since the line last changed */
    bool has_ended;
} Session;

/* Prints text that may come from a file or from the user, as one line that cannot steer the terminal. */
void session_say(const Session *session, const char *line);

/* Draws the position, with a mark on what has just moved, and says how the game stands. */
void session_show(Session *session);

/* Tells of the agent's moves since the last time, unless they are part of a hidden turn. */
void session_announce(Session *session);

/* Returns whether the game is over. */
bool session_is_over(const Session *session);

/* Takes the certificate's move, or else asks the agent for one, which Ctrl-C makes it give at once. */
bool session_consult(Session *session, Agent *agent, Error *error);

/* Carries out a line that the user typed: a move, or a word such as `undo`. A mistake in it is an
 * ERROR_INPUT or ERROR_SYSTEM that leaves the game as it was. */
bool session_obey(Session *session, const char *typed, Error *error);

/* The Vocabulary of a session: those words and the legal moves. */
void session_list_words(void *session, Text *words);

#endif
