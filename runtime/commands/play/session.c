#include "runtime/commands/play/session.h"

#include "runtime/commands/job.h"
#include "runtime/commands/line_view.h"
#include "runtime/commands/output.h"
#include "runtime/commands/picture.h"
#include "runtime/formats/encoding.h"
#include "runtime/game/notation.h"
#include "runtime/game/variable.h"

enum { MOST_MARKS = 8 };

void session_say(const Session *session, const char *line) {
    Text safe = {0};
    encoding_add_printable(&safe, line, strlen(line));
    fprintf(session->output, "%s\n", text_string(&safe));
    text_free(&safe);
}

bool session_is_over(const Session *session) {
    const Command *command = session->command;
    return referee_outcome(command->referee, line_state(command->line), DRAWS_APPLIED).result !=
           RESULT_ONGOING;
}

/* Returns the number of moves before the turn that move `index` belongs to. */
static size_t start_of_turn(const Command *command, size_t index) {
    while (index && state_is_mid_turn(command->program, line_state_before(command->line, index)))
        index--;
    return index;
}

static size_t mark_last_turn(const Session *session, const State *state, Label labels[MOST_MARKS]) {
    const Command *command = session->command;
    const size_t end = agent_visible_length(command->line);
    size_t count = 0;
    for (size_t index = end ? start_of_turn(command, end - 1) : 0; index < end; index++) {
        const Move move = line_move(command->line, index);
        const Rule *rule = &command->program->rules[move_rule(move)];
        for (uint32_t i = 0; i < rule->parameter_count && count < MOST_MARKS; i++) {
            const int64_t point = move_argument(move, &rule->parameters[i]);
            int kind = 0;
            int side = 0;
            if (rule->parameters[i].domain.type == DOMAIN_POINT && point != NOWHERE &&
                state_piece_at(command->program, state, (Point)point, &kind, &side))
                labels[count++] = (Label){.point = (Point)point, .label = "'", .tint = TINT_MAIN};
        }
    }
    return count;
}

/* A picture has the numbers that are held for each point, and no other variable. */
static void write_variables(const Program *program, const State *state, bool has_picture, Text *text) {
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        if (field->role != FIELD_VARIABLE ||
            (has_picture && field->rank && field->indexes[0].type == DOMAIN_POINT))
            continue;
        text_format(text, "%s%s = ", text->length ? "; " : "", field->name);
        variable_write(program, state, field, text);
    }
}

void session_show(Session *session) {
    const Command *command = session->command;
    const State *state = line_state_before(command->line, agent_visible_length(command->line));
    Label labels[MOST_MARKS];
    const Diagram diagram = {
        .program = command->program,
        .state = state,
        .labels = labels,
        .label_count = mark_last_turn(session, state, labels),
    };
    Text text = {0};
    picture_write(&diagram, screen_of(session->output), &text);
    fprintf(session->output, "\n%s", text_string(&text));
    const bool has_picture = text.length > 0;
    text_cut(&text, 0);
    write_variables(command->program, state, has_picture, &text);
    if (text.length)
        session_say(session, text_string(&text));
    text_cut(&text, 0);
    standing_write(command->line, referee_outcome(command->referee, line_state(command->line), DRAWS_APPLIED),
                   &text);
    session_say(session, text_string(&text));
    text_free(&text);
    session->is_shown = true;
}

void session_announce(Session *session) {
    Command *command = session->command;
    Line *line = command->line;
    if (session->announced == line_length(line) || state_is_mid_turn(command->program, line_state(line)))
        return;
    const bool is_joint = command->program->turn_order == TURNS_TOGETHER;
    const size_t first = is_joint ? start_of_turn(command, session->announced) : session->announced;
    const int side = state_mover(command->program, line_state_before(line, first));
    Text text = {0};
    text_format(&text, "%s ", is_joint ? "the sides" : command->program->sides[side]);
    text_add(&text, is_joint ? "play " : "plays ");
    line_write(line, first, &text);
    if (!is_joint && session->choice.reason.length)
        text_format(&text, " (%s)", text_string(&session->choice.reason));
    if (is_joint || session->choice.line.count)
        session_say(session, text_string(&text));
    text_free(&text);
    choice_free(&session->choice);
    session->announced = line_length(line);
}

/* Returns the strategy that has a move here, or NULL. */
static const Strategy *find_strategy(const Session *session) {
    const Command *command = session->command;
    const int mover = state_mover(command->program, line_state(command->line));
    for (size_t i = 0; i < session->certificate.count && !session_is_over(session); i++) {
        const Strategy *strategy = &session->certificate.strategies[i];
        if (strategy->claim.side == mover && strategy_move(strategy, command->line) != NO_MOVE)
            return strategy;
    }
    return NULL;
}

static bool follow(Session *session, const Strategy *strategy, Error *error) {
    Choice *choice = &session->choice;
    choice_free(choice);
    text_add(&choice->reason, "from the certificate, by which ");
    claim_describe(session->command->program, strategy->claim, &choice->reason);
    return choice_add(choice, strategy_move(strategy, session->command->line)) || error_out_of_memory(error);
}

bool session_consult(Session *session, Agent *agent, Error *error) {
    const Strategy *strategy = find_strategy(session);
    if (strategy)
        return follow(session, strategy, error);
    Command *command = session->command;
    Budget *budget = &command->budget;
    fflush(session->output);
    budget_start(budget);
    const bool is_done = agent_choose(agent, command->line, budget, &session->choice, error);
    output_unwatch(budget);
    if (prompt_is_interactive(session->prompt) && (session->is_human[0] || session->is_human[1]))
        job_forgive_interrupt(command);
    return is_done;
}
