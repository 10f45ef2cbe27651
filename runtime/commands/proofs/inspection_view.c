#include "runtime/commands/proofs/inspection_view.h"

#include <stdlib.h>

#include "runtime/commands/picture.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"

enum { PANEL_WIDTH = 48, GAP = 4 };

Allowance command_allowance(Command *command) {
    const Options *options = &command->options;
    return (Allowance){.whole = &command->budget,
                       .nodes = (uint64_t)option_number(options, OPTION_NODES, 0),
                       .seconds = option_seconds(options, OPTION_TIME, 0),
                       .seed = (uint64_t)option_number(options, OPTION_SEED, 0)};
}

static json_t *write_moves(Referee *referee, const State *root, const MoveList *moves, const char *label,
                           Text *text) {
    State *state = state_new(referee->program, 1);
    if (!state)
        return NULL;
    json_t *json = json_array();
    state_copy(referee->program, state, root);
    text_add(text, moves->count ? label : "");
    for (size_t i = 0; i < moves->count; i++) {
        text_add_char(text, ' ');
        notation_write(referee, state, moves->moves[i], text);
        text->failed |= json_array_append_new(json, json_of_move(referee, state, moves->moves[i])) != 0;
        referee_apply(referee, state, moves->moves[i]);
    }
    text_add(text, moves->count ? "\n" : "");
    free(state);
    return json;
}

/* The title, the board if there is one, and the position's text with a line for each of its parts. */
static void write_panel(Referee *referee, const State *state, Text *panel) {
    const Program *program = referee->program;
    text_format(panel, "%s\n", program->title);
    picture_write(&(Diagram){.program = program, .state = state}, (Screen){.width = PANEL_WIDTH}, panel);
    Text position = {0};
    position_write(referee, state, &position);
    size_t column = 0;
    for (const char *word = text_string(&position); *word; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        const bool is_broken = column && (word[-2] == ';' || column + length >= PANEL_WIDTH);
        text_format(panel, "%s%.*s", is_broken ? "\n" : column ? " " : "", (int)length, word);
        column = (is_broken ? 0 : column) + length + 1;
        word += length;
    }
    text_add_char(panel, '\n');
    text_free(&position);
}

static int width_of(const char *line, size_t length) {
    int width = 0;
    for (size_t i = 0; i < length; i++)
        width += (line[i] & 0xc0) != 0x80;
    return width;
}

static const char *after_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

static void write_beside(const char *left, const char *right, Text *text) {
    int widest = 0;
    for (const char *line = left; *line; line = after_line(line)) {
        const int width = width_of(line, strcspn(line, "\n"));
        widest = width > widest ? width : widest;
    }
    for (; *left || *right; left = after_line(left), right = after_line(right)) {
        const size_t own = strcspn(left, "\n");
        const int other = (int)strcspn(right, "\n");
        text_format(text, "%*s%.*s%*s%.*s\n", own || other ? 2 : 0, "", (int)own, left,
                    other ? widest + GAP - width_of(left, own) : 0, "", other, right);
    }
}

static void write_heading(const Inspection *inspection, Text *text) {
    const size_t plies = inspection->moves.count;
    text_format(text, "  %s breaks", inspection->condition);
    if (inspection->root && plies)
        text_format(text, " after %zu %s%s", plies, plies == 1 ? "ply" : "plies",
                    inspection->is_shortest ? "" : " of a random game, which may not be the fewest");
    else if (inspection->root)
        text_add(text, " at the start");
    text_format(text, ": %s\n", text_string(&inspection->reason));
}

/* The text notes a lack of memory for both. */
static void set_key(Text *text, json_t *json, const char *key, json_t *value) {
    text->failed |= json_object_set_new(json, key, value) != 0;
}

json_t *inspection_view(const Inspection *inspection, Referee *referee, Link *link, Text *text) {
    const Program *program = referee->program;
    const bool has_pairs = link && !link->mapping->is_reversible;
    write_heading(inspection, text);
    json_t *json = json_pack(
        "{s:s, s:o, s:o, s:b, s:o}", "condition", inspection->condition, "reason",
        json_of_text(&inspection->reason), "plies",
        inspection->root ? json_integer((json_int_t)inspection->moves.count) : json_null(), "shortest",
        inspection->is_shortest, "position", json_of_position(referee, inspection->failure));
    if (inspection->root)
        set_key(text, json, "moves",
                write_moves(referee, inspection->root, &inspection->moves, "  moves:", text));
    if (inspection->root && has_pairs)
        set_key(text, json, "image_moves",
                write_moves(link->image, stop_extra(program, inspection->root), &inspection->image_moves,
                            "  image:", text));
    Text left = {0};
    Text right = {0};
    write_panel(referee, inspection->failure, &left);
    if (link) {
        State *image = has_pairs ? stop_extra(program, inspection->failure) : link->image_scratch;
        if (!has_pairs)
            link_build(link, inspection->failure, image);
        write_panel(link->image, image, &right);
        set_key(text, json, "image_position", json_of_position(link->image, image));
    }
    text_add_char(text, '\n');
    write_beside(text_string(&left), text_string(&right), text);
    text_add_char(text, '\n');
    text->failed |= left.failed || right.failed;
    text_free(&left);
    text_free(&right);
    return json;
}
