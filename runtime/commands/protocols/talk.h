/* What the protocols share: the words of a line that comes in, and the way out for an answer. */
#ifndef ABG_COMMANDS_PROTOCOLS_TALK_H
#define ABG_COMMANDS_PROTOCOLS_TALK_H

#include <stdint.h>

#include "runtime/base/text.h"

/* Takes whole lines, with their ends. Under UCI two threads may call it at once. */
typedef struct {
    void (*send)(void *context, const char *lines);
    void *context;
} Voice;

/* Sends one line. What it quotes cannot begin another line, nor steer a terminal. */
void voice_say(const Voice *voice, const char *format, ...) PRINTF_LIKE(2);

/* The same for a text, which it releases. */
void voice_say_text(const Voice *voice, Text *text);

/* Ends the next word of a line in place, steps over it and returns it; or returns NULL at the end. */
char *word_take(char **rest);

/* Ends `*rest` before the first word that is `word`, and returns what follows that; or NULL if none is. */
char *word_split_at(char *rest, const char *word);

/* Returns the text without the blanks at either end, which it cuts off in place. */
char *word_trim(char *text);

/* Reads a whole word, which may be NULL, as a number. One that is too large is clamped. */
bool word_is_integer(const char *word, int64_t *number);

#endif
