/* The search and the report when the side that opposes the goal is to move. */
#include "runtime/commands/goals/goal_verbs.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "runtime/commands/picture.h"
#include "runtime/game/notation.h"
#include "runtime/goals/points.h"

enum { MOST_LISTED = 24, SPARE_ROWS = 2 };
static const double REDRAW_SECONDS = 0.1;

static const struct {
    const char *word, *mark; /* a refuted move has no mark */
    Tint tint;
} looks[] = {
    [DEFENCE_UNTRIED] = {"untried", "-", TINT_PLAIN},
    [DEFENCE_IN_ANALYSIS] = {"in analysis", "*", TINT_ENEMY},
    [DEFENCE_UNDECIDED] = {"undecided", "?", TINT_MAIN},
    [DEFENCE_SURVIVES] = {"survives", "+", TINT_FRIEND},
    [DEFENCE_REFUTED] = {"refuted", NULL, TINT_PLAIN},
};

/* The board as it is redrawn on a terminal. */
typedef struct {
    Command *command;
    Text frame;
    size_t rows; /* of the frame that is showing */
    double drawn;
} Display;

/* A move is marked on its last point. Of several on one point, the first in the list shows. */
static void draw(const Command *command, const Avoidance *answer, Screen screen, Text *text) {
    Label *labels = calloc(answer->count + 1, sizeof *labels);
    Diagram diagram = {.program = command->program, .state = line_state(command->line), .labels = labels};
    for (size_t i = 0; labels && i < answer->count; i++) {
        const Defence *defence = &answer->defences[i];
        Point points[2];
        const uint32_t count = move_points(command->program, defence->move, points);
        if (count && defence->status != DEFENCE_REFUTED)
            labels[diagram.label_count++] =
                (Label){points[count - 1], defence->is_proved ? "!" : looks[defence->status].mark,
                        looks[defence->status].tint, false};
    }
    picture_write(&diagram, screen, text);
    if (diagram.label_count)
        text_format(text, "order %d:  - untried  * in analysis  ? undecided  + survives  ! safe\n",
                    answer->present_order);
    free(labels);
}

static void wipe(Display *display) {
    if (display->rows)
        fprintf(stderr, "\r\033[%zuA\033[J", display->rows);
    display->rows = 0;
}

static void preview(Command *command, const Avoidance *so_far) {
    json_t *candidates = json_array();
    for (const Defence *defence = so_far->defences; defence < so_far->defences + so_far->count; defence++)
        command_append(command, candidates,
                       json_pack("{s:o, s:s, s:b}", "move",
                                 json_of_move(command->referee, line_state(command->line), defence->move),
                                 "status", looks[defence->status].word, "proved", defence->is_proved));
    command->preview(command,
                     json_pack("{s:i, s:o}", "order", so_far->present_order, "candidates", candidates));
}

static void redraw(void *context, const Avoidance *so_far) {
    Display *display = context;
    const double now = budget_seconds(&display->command->budget);
    if (now - display->drawn < REDRAW_SECONDS)
        return;
    display->drawn = now;
    if (display->command->preview) {
        preview(display->command, so_far);
        return;
    }
    text_cut(&display->frame, 0);
    draw(display->command, so_far, screen_of(stderr), &display->frame);
    size_t rows = 0;
    for (const char *next = text_string(&display->frame); *next; next++)
        rows += *next == '\n';
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_row && rows + SPARE_ROWS > window.ws_row)
        return;
    wipe(display);
    fprintf(stderr, "\r\033[K%s", text_string(&display->frame));
    display->rows = rows;
}

/* For `obtain` of a goal such as `not g`, only safety obtains it. */
static const char *result_word(const GoalCall *call, AvoidResult result) {
    static const char *const words[][2] = {[AVOID_UNKNOWN] = {"unknown", "unknown"},
                                           [AVOID_SAFE] = {"safe", "obtained"},
                                           [AVOID_SURVIVES] = {"survives", "unknown"},
                                           [AVOID_LOST] = {"lost", "failed"}};
    return words[result][call->goal.is_reversed];
}

static void describe(const GoalCall *call, const Avoidance *answer, Text *text) {
    text_format(text, call->goal.is_reversed ? "%s for %s: " : "against %s, %s: ", call->goal.text,
                call->command->program->sides[!call->goal.attacker]);
    if (answer->result == AVOID_SAFE)
        text_add(text, "safe (proved)\n");
    else if (answer->result == AVOID_SURVIVES)
        text_format(text, "survives order %d, which does not show that it is safe\n", answer->order);
    else if (answer->result == AVOID_UNKNOWN)
        text_add(text, "unknown\n");
    else
        text_format(text, "lost, whatever is played (%s)\n",
                    answer->is_proved ? "proved" : "not proved: it leans on the hint `matters`");
}

static bool is_alike(const Defence *left, const Defence *right) {
    return left->status == right->status && left->order == right->order &&
           (left->status == DEFENCE_REFUTED ||
            (left->is_proved == right->is_proved && left->depends_on_ko == right->depends_on_ko));
}

static void describe_group(const Defence *defence, Text *text) {
    const bool is_safe = defence->is_proved && defence->status != DEFENCE_REFUTED;
    text_add(text, is_safe ? "safe" : looks[defence->status].word);
    if (!is_safe && defence->order != NO_ORDER)
        text_format(text, defence->status >= DEFENCE_SURVIVES ? " at order %d" : " after order %d",
                    defence->order);
    text_add(text, defence->depends_on_ko && defence->status != DEFENCE_REFUTED ? ", by a ko:" : ":");
}

static void list_groups(Command *command, const Avoidance *answer) {
    Text *text = &command->text;
    for (size_t first = 0, end = 0; first < answer->count; first = end) {
        describe_group(&answer->defences[first], text);
        for (; end < answer->count && is_alike(&answer->defences[first], &answer->defences[end]); end++) {
            if (end - first >= MOST_LISTED)
                continue;
            text_add_char(text, ' ');
            notation_write(command->referee, line_state(command->line), answer->defences[end].move, text);
        }
        if (end - first > MOST_LISTED)
            text_format(text, " and %zu more", end - first - MOST_LISTED);
        text_add_char(text, '\n');
    }
}

static json_t *json_of_answer(const Command *command, const Defence *defence) {
    Error error;
    if (defence->answer == NO_MOVE)
        return json_null();
    if (!line_play(command->line, defence->move, &error))
        return NULL;
    json_t *name = json_of_move(command->referee, line_state(command->line), defence->answer);
    line_undo(command->line);
    return name;
}

static void put_defences(Command *command, const Avoidance *answer) {
    json_t *moves = json_array();
    json_t *candidates = json_array();
    for (const Defence *defence = answer->defences; defence < answer->defences + answer->count; defence++) {
        json_t *name = json_of_move(command->referee, line_state(command->line), defence->move);
        const bool is_refuted = defence->status == DEFENCE_REFUTED;
        if (!is_refuted)
            command_append(command, moves, json_incref(name));
        command_append(command, candidates,
                       json_pack("{s:o, s:s, s:o, s:b, s:b, s:o, s:o}", "move", name, "status",
                                 looks[defence->status].word, "order", json_of_order(defence->order),
                                 "proved", defence->is_proved, "ko", defence->depends_on_ko, "plies",
                                 is_refuted ? json_integer(defence->plies) : json_null(), "answer",
                                 json_of_answer(command, defence)));
    }
    command_put(command, "moves", moves);
    command_put(command, "candidates", candidates);
}

static void report(const GoalCall *call, const Avoidance *answer) {
    Command *command = call->command;
    Text *text = &command->text;
    const State *state = line_state(command->line);
    const bool is_alone = !option_is_given(&command->options, OPTION_EACH);
    const bool has_resistant = answer->result == AVOID_LOST && answer->count;
    bool depends_on_ko = answer->count && answer->defences[0].depends_on_ko;
    for (size_t i = 0; has_resistant && i < answer->count; i++)
        depends_on_ko |= answer->defences[i].depends_on_ko;
    command_put(command, "result", json_string(result_word(call, answer->result)));
    command_put(command, "order", json_of_order(answer->order));
    command_put(command, "proved", json_boolean(answer->is_proved));
    command_put(command, "ko", json_boolean(depends_on_ko));
    command_put(command, "resistant",
                has_resistant ? json_of_move(command->referee, state, answer->defences[0].move)
                              : json_null());
    if (call->goal.is_reversed) {
        command_put(command, "survives",
                    json_boolean(answer->result == AVOID_SAFE || answer->result == AVOID_SURVIVES));
        command_put(command, "line", json_array());
    }
    put_defences(command, answer);
    if (is_alone && answer->live_count) {
        draw(command, answer, screen_of(stdout), text);
        text_add(text, text->length ? "\n" : "");
    }
    describe(call, answer, text);
    if (answer->count) {
        text_add(text, has_resistant ? "most resistant: " : "best: ");
        notation_write(command->referee, line_state(command->line), answer->defences[0].move, text);
        text_add(text, depends_on_ko ? " (the result depends on a ko)\n" : "\n");
    }
    if (is_alone)
        list_groups(command, answer);
}

bool goal_verb_defend(const GoalCall *call, Error *error) {
    Command *command = call->command;
    Display display = {.command = command};
    const bool is_live = command->budget.report && !option_is_given(&command->options, OPTION_EACH);
    Avoidance answer;
    bool is_done = lambda_avoid(
        call->lambda,
        (AvoidRequest){.order = call->order, .watch = is_live ? redraw : NULL, .context = &display}, &answer,
        error);
    wipe(&display);
    text_free(&display.frame);
    if (is_done || error->kind == ERROR_BUDGET)
        report(call, &answer);
    is_done = is_done && goal_verb_certify(call, answer.result == AVOID_LOST, NO_MOVE, error);
    avoidance_free(&answer);
    return is_done;
}
