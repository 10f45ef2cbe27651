#include "runtime/commands/verify.h"

static bool run(Command *command, Error *error) {
    bool holds = true;
    command_put(command, "counterexample", json_null());
    const bool is_checked =
        verify_certificate(command, option_text(&command->options, OPTION_CERTIFICATE), &holds, error);
    if (!is_checked) {
        command_put(command, "holds", error->kind == ERROR_BUDGET ? json_null() : json_false());
        return false;
    }
    command_put(command, "holds", json_boolean(holds));
    text_add(&command->text, holds ? "the certificate holds\n" : "the certificate is rejected\n");
    command->status = holds ? STATUS_ANSWER : STATUS_FAULT;
    command_put_effort(command, NULL);
    return true;
}

const Verb verb_verify = {
    .name = "verify",
    .summary = "check a certificate against every opposing move",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .required = OPTION_LIST(OPTION_CERTIFICATE),
    .run = run,
};
