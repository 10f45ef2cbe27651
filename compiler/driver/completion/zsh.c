#include "compiler/driver/completion/completion.h"

/* It goes inside single quotes, and there inside a specification. */
static void write_description(const char *words, Text *text) {
    for (; *words; words++) {
        if (strchr("[]:\\", *words))
            text_add_char(text, '\\');
        if (*words == '\'')
            text_add(text, "'\\'");
        text_add_char(text, *words);
    }
}

static void write_action(Offer offer, Text *text) {
    text_format(text, "_abg_offer %s ", offer.has_files ? "files" : "words");
    offer_write_words(offer, text);
}

static void write_option(Option option, Text *text) {
    const bool has_value = *option_value(option) != '\0';
    const bool is_long = option_name(option)[1] == '-';
    text_format(text, " \\\n        '%s%s%s[", option == OPTION_DEFINE ? "*" : "", option_name(option),
                has_value && is_long ? "=" : "");
    write_description(option_help(option), text);
    text_add_char(text, ']');
    if (has_value) {
        text_add_char(text, ':');
        write_description(option_value(option), text);
        text_add_char(text, ':');
        write_action(offer_of_option(option), text);
    }
    text_add_char(text, '\'');
}

static void write_verb(const Script *script, const Verb *verb) {
    text_format(script->text, "    %s) _arguments -S '*:operand:", verb->name);
    write_action(offer_of_verb(script->host, verb), script->text);
    text_add_char(script->text, '\'');
    for (Option option = OPTION_END + 1; option < OPTION_TOTAL; option++)
        if (verb_takes(script->host, verb, option))
            write_option(option, script->text);
    text_add(script->text, " ;;\n");
}

void completion_write_zsh(const Script *script) {
    Text *text = script->text;
    text_format(text,
                "#compdef abg\n"
                "# Completion for abg in zsh, from `abg completion zsh`.\n"
                "_abg_offer() {\n"
                "    # The completion system puts options of its own first.\n"
                "    shift $((${argv[(i)(files|words)]} - 1))\n"
                "    local -a ways=(\"words:value:(${argv[2,-1]})\")\n"
                "    [[ $1 == files ]] && ways+=('files:file:_files')\n"
                "    _alternative $ways\n"
                "}\n"
                "_abg() {\n"
                "    local -a games=(%s)\n"
                "    local -a verbs=(%s)\n"
                "    local -a summaries=(\n",
                text_string(&script->games), text_string(&script->verbs));
    for (size_t i = 0; catalogue_verb(script->host, i); i++) {
        text_format(text, "        '%s:", catalogue_verb(script->host, i)->name);
        write_description(catalogue_verb(script->host, i)->summary, text);
        text_add(text, "'\n");
    }
    text_add(text, "    )\n"
                   "    if ((CURRENT == 2)); then\n"
                   "        _describe verb summaries\n"
                   "        return\n"
                   "    fi\n"
                   "    shift words\n"
                   "    ((CURRENT--))\n"
                   "    case $words[1] in\n");
    for (size_t i = 0; catalogue_verb(script->host, i); i++)
        write_verb(script, catalogue_verb(script->host, i));
    text_add(text, "    esac\n"
                   "}\n"
                   "if [[ $funcstack[1] == _abg ]]; then _abg \"$@\"; else compdef _abg abg; fi\n");
}
