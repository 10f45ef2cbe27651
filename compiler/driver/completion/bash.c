#include "compiler/driver/completion/completion.h"

static void write_offer(Offer offer, Text *text) {
    text_add(text, "words=\"");
    offer_write_words(offer, text);
    text_add(text, offer.has_files ? "\" files=yes" : "\"");
}

static void write_verb(const Script *script, const Verb *verb) {
    text_format(script->text, "        %s) ", verb->name);
    write_offer(offer_of_verb(script->host, verb), script->text);
    text_add(script->text, " options='");
    for (Option option = OPTION_END + 1; option < OPTION_TOTAL; option++)
        if (verb_takes(script->host, verb, option))
            text_format(script->text, " %s", option_name(option));
    text_add(script->text, "' ;;\n");
}

/* Two verbs may mean different options by one name, so the pattern has the verb too. */
static void write_value(const Script *script, Option option) {
    bool is_taken = false;
    for (size_t i = 0; catalogue_verb(script->host, i); i++) {
        const Verb *verb = catalogue_verb(script->host, i);
        if (!verb_takes(script->host, verb, option))
            continue;
        text_format(script->text, "%s%s:%s", is_taken ? " | " : "    ", verb->name, option_name(option));
        is_taken = true;
    }
    if (!is_taken)
        return;
    text_add(script->text, ") files='' ");
    write_offer(offer_of_option(option), script->text);
    text_add(script->text, " ;;\n");
}

void completion_write_bash(const Script *script) {
    Text *text = script->text;
    text_format(text,
                "# Completion for abg in bash, from `abg completion bash`.\n"
                "_abg() {\n"
                "    local games='%s'\n"
                "    local verbs='%s'\n"
                "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
                "    local words='' files='' options=''\n"
                "    # Bash splits --engine=jit into three words.\n"
                "    [[ $word == = ]] && word=\n"
                "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                "    if ((COMP_CWORD == 1)); then\n"
                "        words=$verbs options='--help --version'\n"
                "    else\n"
                "        case ${COMP_WORDS[1]} in\n",
                text_string(&script->games), text_string(&script->verbs));
    for (size_t i = 0; catalogue_verb(script->host, i); i++)
        write_verb(script, catalogue_verb(script->host, i));
    text_add(text, "        esac\n"
                   "    fi\n"
                   "    [[ $word == -* || -z $words$files ]] && words=$options files=\n"
                   "    case ${COMP_WORDS[1]}:$previous in\n");
    for (Option option = OPTION_END + 1; option < OPTION_TOTAL; option++)
        if (*option_value(option))
            write_value(script, option);
    text_add(text, "    esac\n"
                   "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                   "    if [[ $files ]]; then\n"
                   "        compopt -o filenames 2>/dev/null\n"
                   "        mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen -f -- \"$word\")\n"
                   "    fi\n"
                   "}\n"
                   "complete -F _abg abg\n");
}
