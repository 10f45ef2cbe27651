#include "runtime/commands/proofs/strategies.h"

#include <inttypes.h>

#include "runtime/base/file.h"
#include "runtime/search/strategy/format.h"
#include "runtime/search/strategy/variations.h"

enum { DEFAULT_ROWS = 24 };

bool strategies_are_wanted(const Command *command) {
    return option_is_given(&command->options, OPTION_CERTIFICATE) ||
           option_is_given(&command->options, OPTION_TREE);
}

bool strategies_check_options(const Command *command, Error *error) {
    const char *path = option_text(&command->options, OPTION_CERTIFICATE);
    if (file_is_same(path, command->path) ||
        file_is_same(path, option_text(&command->options, OPTION_RECORD)))
        return error_set(error, ERROR_USAGE, "the certificate would overwrite %s; give it another name",
                         path);
    if (path && !command_may_write(path, error))
        return false;
    if (option_is_given(&command->options, OPTION_EACH) && strategies_are_wanted(command))
        return error_set(error, ERROR_USAGE,
                         "--certificate and --tree are for one position, and not for --each");
    return true;
}

json_t *strategies_describe(Command *command, Claim claim, Finding finding) {
    const bool has_length = claim.promise == PROMISE_WIN;
    claim_describe(command->program, claim, &command->text);
    if (has_length)
        text_format(&command->text, " in at most %" PRIu64 " %s", finding.turns,
                    finding.turns == 1 ? "ply" : "plies");
    text_format(&command->text, " (%" PRIu64 " position%s)", finding.positions,
                finding.positions == 1 ? "" : "s");
    return json_pack("{s:o, s:s, s:I, s:o, s:I}", "side", json_of_string(command->program->sides[claim.side]),
                     "at_least", promise_word(claim.promise), "margin", (json_int_t)claim.margin, "plies",
                     has_length ? json_integer((json_int_t)finding.turns) : json_null(), "positions",
                     (json_int_t)finding.positions);
}

static bool put_trees(Command *command, const Certificate *certificate, const Finding *findings,
                      Error *error) {
    const size_t rows = (size_t)option_number(&command->options, OPTION_LIMIT, DEFAULT_ROWS);
    json_t *list = json_array();
    bool is_written = true;
    for (size_t i = 0; i < certificate->count && is_written; i++) {
        const Strategy *strategy = &certificate->strategies[i];
        Text tree = {0};
        text_add_char(&command->text, '\n');
        json_t *entry = strategies_describe(command, strategy->claim, findings[i]);
        is_written = variations_write(strategy, command->line, rows, &command->budget, &tree, error);
        text_format(&command->text, "%s\n%s", tree.length ? ":" : "", text_string(&tree));
        command_set(command, entry, "tree", json_of_text(&tree));
        command_append(command, list, entry);
        text_free(&tree);
    }
    command_put(command, "strategies", list);
    return is_written;
}

bool strategies_present(Command *command, Certificate *certificate, const Finding *findings, Error *error) {
    const char *path = option_text(&command->options, OPTION_CERTIFICATE);
    if (!put_trees(command, certificate, findings, error) ||
        (path && !certificate_save(certificate, path, error)))
        return false;
    if (path) {
        text_format(&command->text, "\nwrote %s\n", path);
        command_put(command, "certificate", json_of_string(path));
    }
    return true;
}

bool strategies_of_solution(Command *command, const SolveRequest *request, const Solution *solution,
                            Error *error) {
    if (!strategies_are_wanted(command))
        return true;
    if (!solution->is_proved)
        return error_set(error, ERROR_INPUT, "the value is not proved, so there is no strategy to give");
    Certificate certificate = {0};
    Finding findings[SIDE_COUNT];
    command->budget.activity = "making the strategy";
    certificate_begin(&certificate, command->line);
    const bool is_made = (certify_solution(&certificate, command->line, request, solution, &command->budget,
                                           findings, error) ||
                          error_prefix(error, "the strategy was not finished: ")) &&
                         strategies_present(command, &certificate, findings, error);
    certificate_free(&certificate);
    return is_made;
}
