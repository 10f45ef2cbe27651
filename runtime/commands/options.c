#include "runtime/commands/options.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/base/spelling.h"
#include "runtime/game/value.h"

typedef enum { TYPE_SWITCH, TYPE_TEXT, TYPE_SETTING, TYPE_CHOICE, TYPE_NUMBER, TYPE_SECONDS } OptionType;

typedef struct {
    const char *name;
    OptionType type;
    const char *value;
    int64_t least, most;
    const char *help;
} OptionInfo;

static const OptionInfo option_table[OPTION_TOTAL] = {
#define OPTION(id, name, type, value, least, most, help)                                                     \
    [OPTION_##id] = {name, TYPE_##type, value, least, most, help},
#include "runtime/commands/options.def"
#undef OPTION
};

/* Returns the option that `argument` begins with, and its value if that is attached; or OPTION_END.
 * Options of different verbs may share a name, and then the one that is accepted is meant. */
static Option find_option(const char *argument, const bool accepted[OPTION_TOTAL], const char **value) {
    Option found = OPTION_END;
    *value = NULL;
    if (strcmp(argument, "-h") == 0)
        return OPTION_HELP;
    for (Option option = OPTION_END + 1; option < OPTION_TOTAL; option++) {
        const OptionInfo *info = &option_table[option];
        const size_t length = strlen(info->name);
        if (strncmp(argument, info->name, length) != 0)
            continue;
        const char *rest = argument + length;
        if (*rest && *rest != '=' && info->type != TYPE_SETTING)
            continue;
        if (*rest)
            *value = rest + (*rest == '=');
        if (!accepted[found])
            found = option;
    }
    return found;
}

static bool refuse_option(Options *options, const char *argument, const bool accepted[OPTION_TOTAL],
                          Error *error) {
    const char *name = arena_string(&options->arena, argument, strcspn(argument, "="));
    if (!name)
        return error_out_of_memory(error);
    Spelling spelling = {.written = name};
    for (Option option = OPTION_END + 1; option < OPTION_TOTAL; option++)
        if (accepted[option])
            spelling_offer(&spelling, option_table[option].name);
    error_set(error, ERROR_USAGE, "there is no option `%.80s`", name);
    return spelling.best && error_append(error, "; did you mean `%s`?", spelling.best);
}

static bool is_among(const char *choices, const char *value) {
    for (size_t length = 0; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        if (length == strlen(value) && strncmp(choices, value, length) == 0)
            return true;
    }
    return false;
}

static bool is_duration(const char *value) {
    char *end = NULL;
    const double seconds = strtod(value, &end);
    return !*end && seconds > 0 && isfinite(seconds);
}

static bool check_number(const OptionInfo *info, const char *value, Error *error) {
    const Domain domain = {.type = DOMAIN_INT, .low = info->least, .high = info->most};
    int64_t number = 0;
    if (value_read(NULL, &domain, value, &number, error))
        return true;
    error->kind = ERROR_USAGE;
    return error_prefix(error, "%s: ", info->name);
}

bool options_add_setting(Options *options, const char *value, Error *error) {
    const char *sign = strchr(value, '=');
    if (!sign || sign == value)
        return error_set(error, ERROR_USAGE, "a param is set by NAME=VALUE, not `%.80s`", value);
    const char *name = arena_string(&options->arena, value, (size_t)(sign - value));
    options->settings[options->setting_count++] = (Setting){name, sign + 1};
    return name || error_out_of_memory(error);
}

static bool set_value(Options *options, Option option, const char *value, Error *error) {
    const OptionInfo *info = &option_table[option];
    if (options->values[option] && info->type != TYPE_SETTING && strcmp(options->values[option], value) != 0)
        return error_set(error, ERROR_USAGE, "%s is given twice", info->name);
    options->values[option] = value;
    switch (info->type) {
    case TYPE_SETTING: return options_add_setting(options, value, error);
    case TYPE_NUMBER: return check_number(info, value, error);
    case TYPE_CHOICE:
        return is_among(info->value, value) ||
               error_set(error, ERROR_USAGE, "%s takes %s, not `%.80s`", info->name, info->value, value);
    case TYPE_SECONDS:
        return is_duration(value) ||
               error_set(error, ERROR_USAGE, "%s takes a number of seconds above 0, not `%.80s`", info->name,
                         value);
    default: return true;
    }
}

static bool is_option(const char *argument) {
    return argument[0] == '-' && argument[1] && !isdigit((unsigned char)argument[1]);
}

bool options_read(Options *options, const char *verb, const bool accepted[OPTION_TOTAL], int count,
                  char *const *arguments, Error *error) {
    options->operands = ARENA_ARRAY(&options->arena, const char *, (size_t)count + 1);
    options->settings = ARENA_ARRAY(&options->arena, Setting, (size_t)count + 1);
    if (!options->operands || !options->settings)
        return error_out_of_memory(error);
    bool have_options_ended = false;
    for (int i = 0; i < count; i++) {
        if (have_options_ended || !is_option(arguments[i])) {
            options->operands[options->operand_count++] = arguments[i];
            continue;
        }
        have_options_ended = strcmp(arguments[i], "--") == 0;
        if (have_options_ended)
            continue;
        const char *value = NULL;
        const Option option = find_option(arguments[i], accepted, &value);
        const OptionInfo *info = &option_table[option];
        if (option == OPTION_END)
            return refuse_option(options, arguments[i], accepted, error);
        if (!accepted[option])
            return error_set(error, ERROR_USAGE, "`%s` does not take %s", verb, info->name);
        if (info->type == TYPE_SWITCH && value)
            return error_set(error, ERROR_USAGE, "%s takes no value", info->name);
        if (info->type != TYPE_SWITCH && !value) {
            if (i + 1 == count || strncmp(arguments[i + 1], "--", 2) == 0)
                return error_set(error, ERROR_USAGE, "%s needs a value: %s", info->name, info->value);
            value = arguments[++i];
        }
        if (!set_value(options, option, value ? value : "", error))
            return false;
    }
    return true;
}

void options_free(Options *options) {
    arena_free(&options->arena);
    *options = (Options){0};
}

bool options_check_settings(const Options *options, const Program *program, Error *error) {
    for (size_t i = 0; i < options->setting_count; i++) {
        const Setting *given = &options->settings[i];
        const char *fixed = NULL;
        for (uint32_t j = 0; j < program->setting_count; j++)
            if (strcmp(program->settings[j].name, given->name) == 0)
                fixed = program->settings[j].value;
        if (!fixed)
            return error_set(error, ERROR_USAGE, "this game has no param named `%.80s`", given->name);
        if (strcmp(fixed, given->value) != 0)
            return error_set(error, ERROR_USAGE,
                             "this game was compiled with %s=%s; compile its source again to change that",
                             given->name, fixed);
    }
    return true;
}

bool option_is_given(const Options *options, Option option) {
    return options->values[option] != NULL;
}

const char *option_text(const Options *options, Option option) {
    return options->values[option];
}

int64_t option_number(const Options *options, Option option, int64_t otherwise) {
    return options->values[option] ? strtoll(options->values[option], NULL, 10) : otherwise;
}

double option_seconds(const Options *options, Option option, double otherwise) {
    return options->values[option] ? strtod(options->values[option], NULL) : otherwise;
}

bool option_is(const Options *options, Option option, const char *value) {
    return options->values[option] && strcmp(options->values[option], value) == 0;
}

void option_write_usage(Option option, Text *text) {
    const OptionInfo *info = &option_table[option];
    text_format(text, "%s%s%s", info->name, *info->value ? " " : "", info->value);
}

const char *option_name(Option option) {
    return option_table[option].name;
}

const char *option_value(Option option) {
    return option_table[option].value;
}

const char *option_help(Option option) {
    return option_table[option].help;
}
