/* abg why MOVE: the lines that a legal move satisfies, or the line and the points that rule one out. */
#include <stdlib.h>

#include "runtime/commands/picture.h"
#include "runtime/commands/why/candidates.h"
#include "runtime/commands/why/grounds.h"
#include "runtime/formats/san.h"

typedef struct {
    Command *command;
    const Program *program;
    const State *state;
    const char *move; /* as the user wrote it */
    json_t *reasons;
    Word *marked;
} Inquiry;

static bool trace(const Inquiry *inquiry, SupportSubject subject, Entry entry, int64_t argument,
                  Support *support, Error *error) {
    Command *command = inquiry->command;
    if (!support_find(support, subject, inquiry->program, entry, &command->referee->machine, inquiry->state,
                      argument, 0, error))
        return false;
    if (!referee_has_fault(command->referee))
        return true;
    support_free(support);
    return line_take_fault(command->line, error);
}

static void put_verdict(const Inquiry *inquiry, bool is_legal) {
    command_put(inquiry->command, "legal", json_boolean(is_legal));
    text_format(&inquiry->command->text, "%s is %s for %s\n", inquiry->move, is_legal ? "legal" : "illegal",
                inquiry->program->sides[state_mover(inquiry->program, inquiry->state)]);
}

/* Returns the new reason, which the answer owns, or NULL without memory. */
static json_t *add_reason(const Inquiry *inquiry, const Rule *rule, const Note *note, const char *text) {
    const bool has_place = note && *note->file;
    json_t *reason = json_pack("{s:o, s:o, s:o, s:o, s:o}", "text", json_of_string(text), "rule",
                               rule ? json_of_string(rule->name) : json_null(), "file",
                               has_place ? json_of_string(note->file) : json_null(), "line",
                               has_place ? json_integer(note->line) : json_null(), "source",
                               has_place ? json_of_string(note->source) : json_null());
    return json_array_append_new(inquiry->reasons, reason) == 0 ? reason : NULL;
}

static bool add_refusal(const Inquiry *inquiry, const Rule *rule, const Note *note, const char *words,
                        const Support *support, Error *error) {
    Text *text = &inquiry->command->text;
    text_format(text, "\n%s\n", words);
    if (note && *note->file)
        text_format(text, "    %s:%u: %s\n", note->file, note->line, note->source);
    json_t *reason = add_reason(inquiry, rule, note, words);
    return (reason && grounds_write(inquiry->command, support, reason, inquiry->marked)) ||
           error_out_of_memory(error);
}

static bool is_same_line(const Note *left, const Note *right) {
    return left->line == right->line && strcmp(left->file, right->file) == 0;
}

static bool list_lines_met(const Inquiry *inquiry, const Rule *rule, const Support *support, Error *error) {
    const Note *notes = inquiry->program->notes;
    for (size_t i = 0; i < support->met_count; i++) {
        const Note *note = &notes[support->met_notes[i]];
        bool is_new = *note->file;
        for (size_t earlier = 0; earlier < i && is_new; earlier++)
            is_new = !is_same_line(note, &notes[support->met_notes[earlier]]);
        if (!is_new)
            continue;
        text_format(&inquiry->command->text, "    %s:%u: %s\n", note->file, note->line, note->source);
        if (!add_reason(inquiry, rule, note, "the move satisfies this line"))
            return error_out_of_memory(error);
    }
    return true;
}

static bool explain_legal(const Inquiry *inquiry, Move move, Error *error) {
    const Rule *rule = &inquiry->program->rules[move_rule(move)];
    Support support;
    if (!trace(inquiry, SUPPORT_OF_DEMAND, ENTRY_WHY, move, &support, error))
        return false;
    put_verdict(inquiry, true);
    text_format(&inquiry->command->text, "\nit is a move by the rule `%s`, and nothing forbids it\n",
                rule->name);
    const bool is_listed = list_lines_met(inquiry, rule, &support, error);
    support_free(&support);
    return is_listed;
}

/* Explains by the target that holds; failing that, as with a draw by repetition, by the whole outcome. */
static bool explain_finished(const Inquiry *inquiry, Outcome outcome, Error *error) {
    Support support;
    if (!trace(inquiry, SUPPORT_OF_DEMAND, ENTRY_WHY, NO_MOVE, &support, error))
        return false;
    const Note *note = support.failed_note == NO_INDEX ? NULL : &inquiry->program->notes[support.failed_note];
    if (!note) {
        support_free(&support);
        if (!trace(inquiry, SUPPORT_OF_RESULT, ENTRY_OUTCOME, true, &support, error))
            return false;
    }
    Text words = {0};
    if (outcome.result == RESULT_WIN)
        text_format(&words, "the game is over: %s has won", inquiry->program->sides[outcome.winner]);
    else
        text_add(&words, "the game is over: it is drawn");
    put_verdict(inquiry, false);
    const bool is_added = add_refusal(inquiry, NULL, note, text_string(&words), &support, error);
    text_free(&words);
    support_free(&support);
    return is_added;
}

/* A move that the text might mean, and how it fared. */
typedef struct {
    const Rule *rule;
    Support support;
    size_t progress;
    bool lacks_piece; /* it is a piece's move from a point where none stands */
    bool is_dropped;
} Attempt;

/* Of two rules that met as many demands, one for the piece that stands on the origin got further. */
static void measure_progress(const Inquiry *inquiry, Move move, Attempt *attempt) {
    const Rule *rule = attempt->rule;
    attempt->progress = 2 * attempt->support.met_count;
    if (rule->kind == NO_INDEX)
        return;
    const Point origin = (Point)move_argument(move, &rule->parameters[0]);
    int kind = NO_INDEX;
    int side = NO_INDEX;
    attempt->lacks_piece = !state_piece_at(inquiry->program, inquiry->state, origin, &kind, &side);
    attempt->progress += kind == rule->kind;
}

/* Fails, leaving `error` alone, if an attempt is legal: the text was then refused as ambiguous. */
static bool make_attempts(const Inquiry *inquiry, const Candidates *candidates, Attempt *attempts,
                          Error *error) {
    for (size_t i = 0; i < candidates->count; i++) {
        const Move move = candidates->moves[i];
        attempts[i].rule = &inquiry->program->rules[move_rule(move)];
        if (!trace(inquiry, SUPPORT_OF_DEMAND, ENTRY_WHY, move, &attempts[i].support, error) ||
            attempts[i].support.result)
            return false;
        /* A rule that is never offered as a move fails without a word. */
        attempts[i].is_dropped = attempts[i].support.failed_note == NO_INDEX;
        if (!attempts[i].is_dropped)
            measure_progress(inquiry, move, &attempts[i]);
    }
    return true;
}

/* Keeps those that got furthest. A written rule whose own text fits is worth a word however early it
 * failed, so it competes only with itself. */
static void drop_laggards(Attempt *attempts, size_t count) {
    for (Attempt *attempt = attempts; attempt < attempts + count; attempt++)
        for (const Attempt *other = attempts; other < attempts + count; other++)
            if (!attempt->rule->is_written || other->rule == attempt->rule)
                attempt->is_dropped |= other->progress > attempt->progress;
}

/* Makes one of the attempts that fail alike, such as the points of a full column. */
static void merge_alike(const Program *program, Attempt *attempts, size_t count) {
    for (Attempt *kept = attempts; kept < attempts + count; kept++) {
        for (Attempt *other = kept + 1; other < attempts + count && !kept->is_dropped; other++) {
            if (other->is_dropped || (other->support.failed_note != kept->support.failed_note &&
                                      !(other->lacks_piece && kept->lacks_piece)))
                continue;
            support_add(&kept->support, &other->support, program);
            other->is_dropped = true;
        }
    }
}

static bool report(const Inquiry *inquiry, const Attempt *attempt, Error *error) {
    const Support *support = &attempt->support;
    if (attempt->lacks_piece)
        return add_refusal(inquiry, NULL, NULL, "no piece stands on the point where it starts", support,
                           error);
    const Note *note = &inquiry->program->notes[support->failed_note];
    return add_refusal(inquiry, attempt->rule, note, note->text, support, error);
}

static bool explain_illegal(const Inquiry *inquiry, const Candidates *candidates, Error *error) {
    const size_t count = candidates->count;
    Attempt *attempts = calloc(count, sizeof *attempts);
    if (!attempts)
        return error_out_of_memory(error);
    bool is_explained = make_attempts(inquiry, candidates, attempts, error);
    if (is_explained) {
        put_verdict(inquiry, false);
        drop_laggards(attempts, count);
        merge_alike(inquiry->program, attempts, count);
    }
    /* Written rules come first, being the likeliest to be meant. */
    for (int is_written = 1; is_written >= 0; is_written--)
        for (size_t i = 0; i < count && is_explained; i++)
            if (!attempts[i].is_dropped && attempts[i].rule->is_written == is_written)
                is_explained = report(inquiry, &attempts[i], error);
    for (size_t i = 0; i < count; i++)
        support_free(&attempts[i].support);
    free(attempts);
    return is_explained;
}

static bool explain(const Inquiry *inquiry, Error *error) {
    Referee *referee = inquiry->command->referee;
    const Outcome outcome = referee_outcome(referee, inquiry->state, DRAWS_APPLIED);
    referee_count_moves(referee, inquiry->state);
    if (referee_has_fault(referee))
        return line_take_fault(inquiry->command->line, error);
    Move move = NO_MOVE;
    Candidates candidates = {0};
    const bool is_listed = san_read(referee, inquiry->state, inquiry->move, &move, error);
    if (!is_listed && !candidates_find(referee, inquiry->state, inquiry->move, &candidates, error))
        return false;
    if (outcome.result != RESULT_ONGOING)
        return explain_finished(inquiry, outcome, error);
    return is_listed ? explain_legal(inquiry, move, error) : explain_illegal(inquiry, &candidates, error);
}

static bool draw(const Inquiry *inquiry, Error *error) {
    const uint32_t words = inquiry->program->board.words;
    Diagram diagram = {.program = inquiry->program, .state = inquiry->state};
    if (!set_any(inquiry->marked, words) || option_is_given(&inquiry->command->options, OPTION_EACH))
        return true;
    Label *labels = calloc(set_count(inquiry->marked, words), sizeof *labels);
    if (!labels)
        return error_out_of_memory(error);
    SET_FOR_EACH (point, inquiry->marked, words)
        labels[diagram.label_count++] = (Label){point, "*", TINT_MAIN, true};
    diagram.labels = labels;
    text_add_char(&inquiry->command->text, '\n');
    picture_write(&diagram, screen_of(stdout), &inquiry->command->text);
    free(labels);
    return true;
}

static bool run(Command *command, Error *error) {
    const Inquiry inquiry = {.command = command,
                             .program = command->program,
                             .state = line_state(command->line),
                             .move = command->operands[0],
                             .reasons = json_array(),
                             .marked = calloc(command->program->board.words, sizeof(Word))};
    const bool is_answered = inquiry.reasons && inquiry.marked
                                 ? explain(&inquiry, error) && draw(&inquiry, error)
                                 : error_out_of_memory(error);
    if (is_answered) {
        *error = (Error){0};
        command_put(command, "reasons", json_incref(inquiry.reasons));
    }
    json_decref(inquiry.reasons);
    free(inquiry.marked);
    return is_answered;
}

const Verb verb_why = {
    .name = "why",
    .summary = "say why a move is legal or not, by the game's lines and the board's points",
    .operands = "MOVE",
    .least_operands = 1,
    .most_operands = 1,
    .needs = NEEDS_POSITION,
    .run = run,
};
