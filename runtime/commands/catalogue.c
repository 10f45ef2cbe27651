#include "runtime/commands/catalogue.h"

#include "runtime/base/spelling.h"

#define VERB(name) extern const Verb verb_##name;
#include "runtime/commands/verbs.def"
#undef VERB

static const Verb *const runtime_verbs[] = {
#define VERB(name) &verb_##name,
#include "runtime/commands/verbs.def"
#undef VERB
};

const Verb *catalogue_verb(const Host *host, size_t index) {
    for (const Verb *const *own = host->verbs; own && *own; own++)
        if (index-- == 0)
            return *own;
    return index < sizeof runtime_verbs / sizeof(const Verb *) ? runtime_verbs[index] : NULL;
}

const Verb *catalogue_find(const Host *host, const char *name, Error *error) {
    Spelling spelling = {.written = name};
    for (size_t i = 0; catalogue_verb(host, i); i++) {
        const Verb *verb = catalogue_verb(host, i);
        if (strcmp(verb->name, name) == 0)
            return verb;
        spelling_offer(&spelling, verb->name);
    }
    error_set(error, ERROR_USAGE, "there is no verb `%.80s`; ", name);
    if (spelling.best)
        error_append(error, "did you mean `%s`?", spelling.best);
    else
        error_append(error, "`%s help` lists them", host->name);
    return NULL;
}
