/* The options and operands of one call, read against the table in options.def. */
#ifndef ABG_COMMANDS_OPTIONS_H
#define ABG_COMMANDS_OPTIONS_H

#include "runtime/ir/program.h"

typedef enum {
    OPTION_END, /* ends a list */
#define OPTION(id, ...) OPTION_##id,
#include "runtime/commands/options.def"
#undef OPTION
    OPTION_TOTAL
} Option;

/* A list of options, for a Verb. */
#define OPTION_LIST(...) ((const Option[]){__VA_ARGS__, OPTION_END})

/* Zero is a call with nothing in it. The strings live as long as the call's arguments and arena. */
typedef struct {
    const char *values[OPTION_TOTAL]; /* as written; NULL if not given, "" for a switch */
    Setting *settings;                /* each -D, in order */
    size_t setting_count;
    const char **operands; /* what is neither an option nor its value */
    size_t operand_count;
    Arena arena;
} Options;

/* Reads the arguments after a verb, which takes the options marked in `accepted`. A value follows its
 * option as the next argument or after `=`, and `--` ends the options. Values are checked here. */
bool options_read(Options *options, const char *verb, const bool accepted[OPTION_TOTAL], int count,
                  char *const *arguments, Error *error);

/* Adds a NAME=VALUE, which must outlive the options, to settings that have room for it. */
bool options_add_setting(Options *options, const char *value, Error *error);

/* Releases what options_read() allocated, whether or not it succeeded. */
void options_free(Options *options);

/* Checks that each -D agrees with a program that is already compiled. */
bool options_check_settings(const Options *options, const Program *program, Error *error);

/* Returns whether the option was given. */
bool option_is_given(const Options *options, Option option);

/* Returns the option's value, or NULL if it was not given. */
const char *option_text(const Options *options, Option option);

/* Return the value of a NUMBER or a SECONDS option, or `otherwise` if it was not given. */
int64_t option_number(const Options *options, Option option, int64_t otherwise);
double option_seconds(const Options *options, Option option, double otherwise);

/* Returns whether the option was given with this value. */
bool option_is(const Options *options, Option option, const char *value);

/* Appends the option as it is called: `--depth N`. */
void option_write_usage(Option option, Text *text);

/* Return the option's name, `--depth`, and what stands for its value: `N`, `auto|interp|jit`, or "". */
const char *option_name(Option option);
const char *option_value(Option option);

/* Returns what the option does, in a few words. */
const char *option_help(Option option);

#endif
