/* The search and the report when the side that has the goal is to move. */
#include "runtime/commands/goals/goal_verbs.h"

#include "runtime/commands/line_view.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"

/* For `avoid` of a goal such as `not g`, to obtain g is to be safe. */
static const char *result_word(const GoalCall *call, const Obtainment *answer) {
    if (answer->result == OBTAIN_OBTAINED)
        return !call->goal.is_reversed ? "obtained" : answer->is_proved ? "safe" : "survives";
    if (call->goal.is_reversed)
        return answer->is_proved ? "lost" : "unknown";
    return answer->result == OBTAIN_FAILED ? "failed" : "unknown";
}

static void describe_proof(const Obtainment *answer, Text *text) {
    if (!answer->plies)
        text_add(text, "obtained already");
    else if (answer->order == NO_ORDER)
        text_add(text, "obtained by a search of every move, and not by threats");
    else
        text_format(text, "obtained at order %d", answer->order);
    if (answer->plies)
        text_format(text, ", in %s%u %s", answer->plies == 1 ? "" : "at most ", answer->plies,
                    answer->plies == 1 ? "ply" : "plies");
    text_add(text,
             answer->is_proved
                 ? " (proved)\n"
                 : " (not proved: it leans on the hint `matters`; --zones replayed tries every reply)\n");
    if (!answer->is_exact && answer->order != NO_ORDER)
        text_add(text, "a lower order is not ruled out\n");
}

static void describe(const GoalCall *call, const Obtainment *answer, Text *text) {
    const Program *program = call->command->program;
    text_format(text,
                call->goal.is_reversed ? "the opposite of %s, for %s: " : "%s for %s: ", call->goal.text,
                program->sides[call->goal.attacker]);
    if (answer->result == OBTAIN_OBTAINED) {
        describe_proof(answer, text);
        return;
    }
    if (answer->is_proved) {
        text_add(text, "failed; it cannot be obtained (proved)\n");
        return;
    }
    text_add(text, answer->result == OBTAIN_FAILED ? "failed" : "unknown");
    if (answer->order != NO_ORDER)
        text_format(text, "; no win up to order %d%s", answer->order,
                    answer->is_exact  ? ""
                    : answer->has_gap ? " on the lines that the search could follow to their end"
                                      : " by the moves of the hint `tries`");
    text_add_char(text, '\n');
}

static void put_moves(Command *command, const Obtainment *answer) {
    const State *state = line_state(command->line);
    json_t *moves = json_array();
    for (size_t i = 0; i < answer->moves.count; i++) {
        text_add(&command->text, i ? " " : answer->moves.count > 1 ? "moves: " : "move:  ");
        notation_write(command->referee, state, answer->moves.moves[i], &command->text);
        command_append(command, moves, json_of_move(command->referee, state, answer->moves.moves[i]));
    }
    command_put(command, "moves", moves);
    if (answer->moves.count && option_is_given(&command->options, OPTION_ALL)) {
        command_put(command, "complete", json_boolean(answer->has_every_move));
        text_add(&command->text, answer->has_every_move ? "" : " (others are not ruled out)");
    }
    text_add(&command->text, answer->moves.count ? "\n" : "");
}

static void put_ko(Command *command, const Obtainment *answer) {
    const State *state = line_state(command->line);
    command_put(command, "ko", json_boolean(answer->depends_on_ko));
    if (!answer->depends_on_ko)
        return;
    text_format(&command->text, "it depends on a ko: the %s may not retake at once",
                answer->result == OBTAIN_OBTAINED ? "defender" : "attacker");
    if (answer->move_without_ko != NO_MOVE) {
        text_add(&command->text, "; but ");
        notation_write(command->referee, state, answer->move_without_ko, &command->text);
        text_format(&command->text, " does without one, at order %d", answer->order_without_ko);
        command_put(command, "without_ko",
                    json_pack("{s:o, s:i}", "move",
                              json_of_move(command->referee, state, answer->move_without_ko), "order",
                              answer->order_without_ko));
    }
    text_add_char(&command->text, '\n');
}

bool goal_verb_attack(const GoalCall *call, Error *error) {
    Command *command = call->command;
    const ObtainRequest request = {.order = call->order,
                                   .needs_every_move = option_is_given(&command->options, OPTION_ALL)};
    Obtainment answer;
    bool is_done = lambda_obtain(call->lambda, request, &answer, error);
    if (is_done || error->kind == ERROR_BUDGET) {
        const bool is_obtained = answer.result == OBTAIN_OBTAINED;
        command_put(command, "result", json_string(result_word(call, &answer)));
        command_put(command, "order", json_of_order(answer.order));
        command_put(command, "proved", json_boolean(answer.is_proved));
        command_put(command, "exact", json_boolean(answer.is_exact));
        command_put(command, "plies", is_obtained ? json_integer(answer.plies) : json_null());
        if (call->goal.is_reversed)
            command_put(command, "resistant", json_null());
        describe(call, &answer, &command->text);
        put_moves(command, &answer);
        is_done &= command_put_line(command, &answer.line, "line:  ", "", error);
        put_ko(command, &answer);
        is_done = is_done && goal_verb_certify(call, is_obtained,
                                               answer.moves.count ? answer.moves.moves[0] : NO_MOVE, error);
    }
    obtainment_free(&answer);
    return is_done;
}
