/* The manual page, made from the tables of verbs, options and examples. */
#include <ctype.h>

#include "runtime/commands/call.h"
#include "runtime/commands/catalogue.h"
#include "runtime/commands/examples.h"
#include "runtime/commands/help.h"
#include "runtime/include/abg.h"

static const char OPENING[] =
    ".TH ABG 1 \"\" \"abg " ABG_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "abg \\- write, play, solve and explain abstract board games\n"
    ".SH SYNOPSIS\n"
    ".B abg\n.I VERB GAME\n.RI [ options ]\n"
    ".SH DESCRIPTION\n"
    "abg compiles the rules of a two-player game to native code.\n"
    "It plays the game, solves it with proofs that can be checked, and explains a strategy.\n"
    ".PP\n.I GAME\nis a .abg source, a compiled .abgc file, or a name from\n.BR \"abg list\" .\n"
    "An executable from\n.B abg build\ntakes the same verbs without it, apart from those that need source.\n"
    "Values are for the side to move.\n"
    "Ctrl-C stops long work and prints what is known.\n";

static const char CLOSING[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nAn answer.\n"
    ".TP\n.B 1\nA fault in the file, the position or the move, or a check that failed.\n"
    ".TP\n.B 2\nA wrong call.\n"
    ".TP\n.B 3\nA budget ran out first. What is known is still printed.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B ABG_CACHE\nThe folder for native code and endgame tables, in place of $XDG_CACHE_HOME/abg or\n"
    "\\(ti/.cache/abg.\n"
    ".TP\n.B ABG_LIBRARY_DIR\nThe folder of the plug-ins and the runtime, in place of abg's own.\n"
    ".TP\n.B ABG_MPI\nWith the value off, the processes that mpirun starts each work alone.\n"
    ".TP\n.B NO_COLOR\nIf it is not empty, nothing is coloured.\n"
    ".TP\n.B TMPDIR\nWhere\n.B abg build\nworks, and where a search keeps what outgrows its memory.\n"
    ".SH SEE ALSO\n"
    "The folder\n.I share/doc/abg\nof the installation has the manual, the definition of the language, the "
    "standard\n"
    "library and the bundled games. Start with\n.IR docs/tutorial.md .\n";

/* Appends a line that roff shows as it stands, so that it can be copied into a shell. */
static void write_line(const char *words, Text *text) {
    static const char *const escapes[] = {
        ['-'] = "\\-", ['\\'] = "\\e", ['\''] = "\\(aq", ['"'] = "\\(dq", ['`'] = "\\(ga", ['~'] = "\\(ti"};
    text_add(text, "\\&");
    for (const unsigned char *next = (const unsigned char *)words; *next; next++) {
        if (*next < sizeof escapes / sizeof *escapes && escapes[*next])
            text_add(text, escapes[*next]);
        else
            text_add_char(text, (char)*next);
    }
    text_add_char(text, '\n');
}

/* The same for a text, which it releases. */
static void take_line(Text *line, Text *text) {
    write_line(text_string(line), text);
    text->failed |= line->failed;
    text_free(line);
}

static void write_sentence(const char *words, const char *ending, Text *text) {
    Text line = {0};
    text_format(&line, "%c%s%s", toupper((unsigned char)*words), words + 1, ending);
    take_line(&line, text);
}

static void write_verb(const Host *host, const Verb *verb, Text *text) {
    Text line = {0};
    text_format(text, ".SS %s\n", verb->name);
    write_sentence(verb->summary, ".", text);
    text_add(text, ".PP\n");
    help_write_usage(host, verb, &line);
    take_line(&line, text);

    bool accepted[OPTION_TOTAL] = {0};
    call_mark_options(host, verb, accepted);
    text_add(text, ".br\n");
    text_add(&line, "options:");
    for (Option option = OPTION_END + 1; option < OPTION_TOTAL; option++)
        if (accepted[option])
            text_format(&line, " %s", option_name(option));
    take_line(&line, text);

    for (const Example *example = example_next(verb, NULL); example; example = example_next(verb, example)) {
        text_add(text, ".TP 4\n");
        write_sentence(example->purpose, ":", text);
        text_add(text, ".B ");
        example_write(host, example, &line);
        take_line(&line, text);
    }
}

static bool run(Command *command, Error *error) {
    (void)error;
    Text *text = &command->text;
    text_format(text, "%s.SH VERBS\n", OPENING);
    for (size_t i = 0; catalogue_verb(command->host, i); i++)
        write_verb(command->host, catalogue_verb(command->host, i), text);
    text_add(text, ".SH OPTIONS\nA value follows its option after a space or =.\n");
    for (Option option = OPTION_END + 1; option < OPTION_TOTAL; option++) {
        Text usage = {0};
        text_add(text, ".TP\n.B ");
        option_write_usage(option, &usage);
        take_line(&usage, text);
        write_sentence(option_help(option), ".", text);
    }
    text_add(text, CLOSING);
    command_put(command, "manual", json_of_text(text));
    return true;
}

const Verb verb_manual = {.name = "manual", .summary = "print the manual page, in roff", .run = run};
