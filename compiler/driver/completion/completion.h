/* Scripts that complete abg's verbs, games and options in a shell, made from the tables that abg itself
 * reads. */
#ifndef ABG_DRIVER_COMPLETION_H
#define ABG_DRIVER_COMPLETION_H

#include "runtime/commands/catalogue.h"

/* What may be typed as an option's value, or as a verb's operand. */
typedef struct {
    const char *choices; /* with `|` between them; or NULL */
    bool has_games, has_verbs, has_files;
} Offer;

typedef struct {
    const Host *host;
    Text games, verbs; /* names, with spaces between them */
    Text *text;
} Script;

/* Returns whether the verb takes the option. */
bool verb_takes(const Host *host, const Verb *verb, Option option);

/* Return what to offer after an option that takes a value, and among a verb's operands. */
Offer offer_of_option(Option option);
Offer offer_of_verb(const Host *host, const Verb *verb);

/* Appends the offer's words, with spaces between them. The shell's variables `games` and `verbs` stand for
 * those. */
void offer_write_words(Offer offer, Text *text);

/* Each appends a whole script to `script->text`. */
void completion_write_bash(const Script *script);
void completion_write_zsh(const Script *script);
void completion_write_fish(const Script *script);

#endif
