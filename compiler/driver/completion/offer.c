#include "compiler/driver/completion/completion.h"
#include "runtime/commands/call.h"

bool verb_takes(const Host *host, const Verb *verb, Option option) {
    bool accepted[OPTION_TOTAL] = {0};
    call_mark_options(host, verb, accepted);
    return accepted[option];
}

/* The help's placeholders say what a value is. */
static Offer offer_of_placeholder(const char *placeholder) {
    const bool has_games = strcmp(placeholder, "GAME") == 0;
    return (Offer){.choices = strchr(placeholder, '|') ? placeholder : NULL,
                   .has_games = has_games,
                   .has_verbs = strstr(placeholder, "VERB") != NULL,
                   .has_files = has_games || strstr(placeholder, "FILE") || strstr(placeholder, "DIR")};
}

Offer offer_of_option(Option option) {
    return offer_of_placeholder(option_value(option));
}

Offer offer_of_verb(const Host *host, const Verb *verb) {
    return offer_of_placeholder(call_takes_game(host, verb) ? "GAME" : verb->operands ? verb->operands : "");
}

void offer_write_words(Offer offer, Text *text) {
    for (const char *next = offer.choices; next && *next; next++)
        text_add_char(text, *next == '|' ? ' ' : *next);
    text_add(text, offer.has_games ? "$games" : offer.has_verbs ? "$verbs" : "");
}
