/* The form of the grammar from which random games are written. */
#ifndef ABG_TESTS_RANDOM_GAME_GRAMMAR_H
#define ABG_TESTS_RANDOM_GAME_GRAMMAR_H

#include "tests/unit/random_game.h"

/* Some of the ways to write a symbol. In them:
 *   <set>, <Set>    stands for that symbol. One with a capital may hold itself, so its depth is limited
 *   <set?>, <set~>  the same, half or a quarter of the time
 *   <set!>          the same, unless the game's features leave it no choice
 *   @               is a new local name
 *   <+p>, <+@>      makes that name one of the points that <local> stands for, to the end of the choice
 *   <#i>, <$s>      the same for <local_number>, and for <local_set>
 * A choice that is listed twice is twice as likely. */
typedef struct {
    const char *symbol;
    unsigned needs, bars; /* features */
    const char *const *choices;
} Production;

#define OF(...)                                                                                              \
    (const char *const[]) {                                                                                  \
        __VA_ARGS__, NULL                                                                                    \
    }

/* The first begins at <game>, and uses the symbols of the second. Each ends with a NULL symbol. */
extern const Production RULE_GRAMMAR[], TERM_GRAMMAR[];

#endif
