#include "runtime/commands/examples.h"

static const Example examples[] = {
#define EXAMPLE(verb, game, arguments, purpose) {#verb, game, arguments, purpose},
#include "runtime/commands/examples.def"
#undef EXAMPLE
    {0},
};

const Example *example_next(const Verb *verb, const Example *previous) {
    for (const Example *example = previous ? previous + 1 : examples; example->verb; example++)
        if (strcmp(example->verb, verb->name) == 0)
            return example;
    return NULL;
}

void example_write(const Host *host, const Example *example, Text *text) {
    text_format(text, "%s %s", host->name, example->verb);
    if (*example->game && !host->program)
        text_format(text, " %s", example->game);
    if (*example->arguments)
        text_format(text, " %s", example->arguments);
}
