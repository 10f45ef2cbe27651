#include "runtime/commands/proofs/verify.h"

#include <stdlib.h>

#include "runtime/commands/line_view.h"
#include "runtime/commands/proofs/strategies.h"
#include "runtime/commands/start.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"

enum { MOST_MOVES_SHOWN = 60 };

static void describe_flaw(const Command *command, Claim claim, Flaw flaw, Text *text) {
    const char *const *sides = command->program->sides;

    if (flaw == FLAW_NO_MOVE)
        text_format(text, "the certificate has no move for %s", sides[claim.side]);
    else if (flaw == FLAW_ILLEGAL_MOVE)
        text_format(text, "the certificate's move for %s is illegal", sides[claim.side]);
    else if (flaw == FLAW_ENDLESS)
        text_add(text, "a position has come again, so play can go on for ever");
    else if (claim.goal)
        text_add(text, "the goal has failed");
    else
        standing_write(command->line, claim_outcome(command->line), text);
}

/* The line stands at the flaw. */
static void put_counterexample(Command *command, Claim claim, Flaw flaw, size_t root) {
    Line *line = command->line;
    const size_t length = line_length(line) - root;
    Text reason = {0};
    describe_flaw(command, claim, flaw, &reason);
    json_t *moves = json_of_line(line, root);
    text_add(&command->text, "it is not shown that ");
    claim_describe(command->program, claim, &command->text);
    if (length) {
        text_add(&command->text, length > MOST_MOVES_SHOWN ? "\n  after:    ... " : "\n  after:    ");
        line_write(line, length > MOST_MOVES_SHOWN ? line_length(line) - MOST_MOVES_SHOWN : root,
                   &command->text);
    }
    text_add(&command->text, "\n  position: ");
    position_write(command->referee, line_state(line), &command->text);
    text_format(&command->text, "\n  %s\n", text_string(&reason));
    command_put(command, "counterexample",
                json_pack("{s:o, s:o, s:o, s:o}", "side", json_of_string(command->program->sides[claim.side]),
                          "moves", moves, "position", json_of_position(command->referee, line_state(line)),
                          "reason", json_of_text(&reason)));
    text_free(&reason);
}

static bool check_claims(Command *command, Certificate *certificate, bool *holds, Error *error) {
    const size_t root = line_length(command->line);
    json_t *claims = json_array();
    bool is_checked = true;
    for (size_t i = 0; i < certificate->count && is_checked && *holds; i++) {
        Strategy *strategy = &certificate->strategies[i];
        Finding finding;
        is_checked = check_claim(command->line, strategy->claim, follow_strategy, strategy, &command->budget,
                                 &finding, error);
        *holds = finding.flaw == FLAW_NONE;
        if (is_checked && !*holds) {
            put_counterexample(command, strategy->claim, finding.flaw, root);
        } else if (is_checked) {
            command_append(command, claims, strategies_describe(command, strategy->claim, finding));
            text_add_char(&command->text, '\n');
        }
    }
    command_put(command, "claims", claims);
    return is_checked;
}

/* A position that the user gives must be the certificate's own. */
static bool open_certificate(Command *command, const char *path, Certificate *certificate, Error *error) {
    State *given = state_new(command->program, 1);
    if (!given)
        return error_out_of_memory(error);
    state_copy(command->program, given, line_state(command->line));
    bool is_open = certificate_read(certificate, path, command->line, &command->budget, error);
    if (is_open && start_is_named(&command->options) &&
        !state_equal(command->program, given, line_state(command->line))) {
        Text own = {0};
        position_write(command->referee, line_state(command->line), &own);
        is_open = error_set(error, ERROR_INPUT, "%s: the certificate is for another position: %s", path,
                            text_string(&own));
        text_free(&own);
    }
    free(given);
    return is_open;
}

bool verify_certificate(Command *command, const char *path, bool *holds, Error *error) {
    Certificate certificate = {0};
    bool is_checked = open_certificate(command, path, &certificate, error);
    if (is_checked) {
        command_put(command, "position", json_of_position(command->referee, line_state(command->line)));
        text_add(&command->text, "position: ");
        position_write(command->referee, line_state(command->line), &command->text);
        text_add_char(&command->text, '\n');
        is_checked = check_claims(command, &certificate, holds, error);
    }
    if (is_checked && certificate.damage.kind != ERROR_NONE) {
        *holds = false;
        text_format(&command->text, "%s is damaged: %s\n", path, certificate.damage.message);
        command_put(command, "damage", json_of_string(certificate.damage.message));
    }
    certificate_free(&certificate);
    return is_checked;
}
