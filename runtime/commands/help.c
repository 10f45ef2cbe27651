#include "runtime/commands/help.h"

#include "runtime/commands/call.h"
#include "runtime/commands/catalogue.h"
#include "runtime/commands/examples.h"

enum { VERB_COLUMN = 14, OPTION_COLUMN = 28 };

void help_write_usage(const Host *host, const Verb *verb, Text *text) {
    text_format(text, "usage: %s %s%s", host->name, verb->name, call_takes_game(host, verb) ? " GAME" : "");
    if (verb->operands)
        text_format(text, " %s", verb->operands);
    for (const Option *option = verb->required; option && *option != OPTION_END; option++) {
        text_add_char(text, ' ');
        option_write_usage(*option, text);
    }
    text_add(text, " [options]");
}

static void write_options(const char *title, const bool accepted[OPTION_TOTAL],
                          const bool common[OPTION_TOTAL], bool are_common, Text *text) {
    Text usage = {0};
    for (Option option = OPTION_END + 1; option < OPTION_TOTAL; option++) {
        if (!accepted[option] || common[option] != are_common)
            continue;
        if (!usage.length)
            text_format(text, "\n%s:\n", title);
        text_cut(&usage, 0);
        option_write_usage(option, &usage);
        text_format(text, "  %-*s %s\n", OPTION_COLUMN, text_string(&usage), option_help(option));
    }
    text->failed |= usage.failed;
    text_free(&usage);
}

/* A built executable has one game, so its examples say which game their moves and points are from. */
static void write_examples(const Host *host, const Verb *verb, Text *text) {
    const Example *example = example_next(verb, NULL);
    text_add(text, example ? "\nexamples:\n" : "");
    for (; example; example = example_next(verb, example)) {
        text_format(text, "  # %s", example->purpose);
        if (host->program && *example->game)
            text_format(text, " (written for %s)", example->game);
        text_add(text, "\n  ");
        example_write(host, example, text);
        text_add_char(text, '\n');
    }
}

void help_write_verb(const Host *host, const Verb *verb, Text *text) {
    bool accepted[OPTION_TOTAL] = {0};
    bool common[OPTION_TOTAL] = {0};
    call_mark_options(host, verb, accepted);
    call_mark_options(host, &(Verb){.needs = verb->needs}, common);
    help_write_usage(host, verb, text);
    text_format(text, "\n  %s\n", verb->summary);
    write_examples(host, verb, text);
    write_options("options", accepted, common, false, text);
    write_options("common options", accepted, common, true, text);
}

void help_write_overview(const Host *host, Text *text) {
    if (host->program)
        text_format(text, "usage: %s VERB [options]\n  plays and analyses %s\n", host->name,
                    host->program->title);
    else
        text_format(text,
                    "usage: %s VERB GAME [options]\n"
                    "  GAME is a .abg or .abgc file, or the name of a bundled example\n",
                    host->name);
    text_add(text, "\nverbs:\n");
    for (size_t i = 0; catalogue_verb(host, i); i++) {
        const Verb *verb = catalogue_verb(host, i);
        text_format(text, "  %-*s %s\n", VERB_COLUMN, verb->name, verb->summary);
    }
    text_format(text, "\n`%s help VERB` gives a verb's examples and options.\n", host->name);
    text_add(text, "exit status: 0 an answer, 1 a fault in the input, 2 a wrong call, 3 a budget ran out\n");
}
