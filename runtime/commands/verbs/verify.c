#include "runtime/commands/proofs/verify.h"

static bool run(Command *command, Error *error) {
    bool holds = true;
    command_put(command, "pairs", json_null());
    command_put(command, "counterexample", json_null());
    const char *path = option_text(&command->options, OPTION_CERTIFICATE);
    const bool is_checked =
        path ? verify_certificate(command, path, &holds, error) : verify_claims(command, &holds, error);
    if (!is_checked) {
        command_put(command, "holds", error->kind == ERROR_BUDGET ? json_null() : json_false());
        return false;
    }
    command_put(command, "holds", json_boolean(holds));
    if (path)
        text_add(&command->text, holds ? "the certificate holds\n" : "the certificate is rejected\n");
    command->status = holds ? STATUS_ANSWER : STATUS_FAULT;
    command_put_effort(command, NULL);
    return true;
}

const Verb verb_verify = {
    .name = "verify",
    .summary = "check the file's claims and mappings, or a certificate",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .options = OPTION_LIST(OPTION_CERTIFICATE, OPTION_WHOLE),
    .run = run,
};
