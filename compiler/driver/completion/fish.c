#include "compiler/driver/completion/completion.h"

static void write_description(const char *words, Text *text) {
    text_add(text, " -d '");
    for (; *words; words++) {
        if (strchr("'\\", *words))
            text_add_char(text, '\\');
        text_add_char(text, *words);
    }
    text_add(text, "'\n");
}

static void write_offer(Offer offer, Text *text) {
    text_format(text, " %s -a \"", offer.has_files ? "-F" : "-f");
    offer_write_words(offer, text);
    text_add_char(text, '"');
}

static void write_verb(const Script *script, const Verb *verb) {
    Text *text = script->text;
    text_format(text, "complete -c abg -n __abg_needs_verb -a %s", verb->name);
    write_description(verb->summary, text);
    text_format(text, "complete -c abg -n '__abg_has_verb %s'", verb->name);
    write_offer(offer_of_verb(script->host, verb), text);
    text_add_char(text, '\n');
}

static void write_option(const Script *script, Option option) {
    Text *text = script->text;
    text_add(text, "complete -c abg -n '__abg_has_verb");
    for (size_t i = 0; catalogue_verb(script->host, i); i++)
        if (verb_takes(script->host, catalogue_verb(script->host, i), option))
            text_format(text, " %s", catalogue_verb(script->host, i)->name);
    const char *name = option_name(option);
    text_format(text, "' %s %s", name[1] == '-' ? "-l" : "-s", name + strspn(name, "-"));
    if (*option_value(option)) {
        text_add(text, " -r");
        write_offer(offer_of_option(option), text);
    }
    write_description(option_help(option), text);
}

void completion_write_fish(const Script *script) {
    text_format(script->text,
                "# Completion for abg in fish, from `abg completion fish`.\n"
                "set -l games %s\n"
                "set -l verbs %s\n"
                "function __abg_needs_verb\n"
                "    test (count (commandline -opc)) -eq 1\n"
                "end\n"
                "function __abg_has_verb\n"
                "    set -l words (commandline -opc)\n"
                "    contains -- \"$words[2]\" $argv\n"
                "end\n"
                "complete -c abg -n __abg_needs_verb -f\n",
                text_string(&script->games), text_string(&script->verbs));
    for (size_t i = 0; catalogue_verb(script->host, i); i++)
        write_verb(script, catalogue_verb(script->host, i));
    for (Option option = OPTION_END + 1; option < OPTION_TOTAL; option++)
        write_option(script, option);
}
