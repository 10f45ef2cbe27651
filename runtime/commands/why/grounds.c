#include "runtime/commands/why/grounds.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/game/value.h"

/* That one kind of piece is missing from many points (the king is not here, nor here) is true but
 * explains little. Beyond this many, such points are summed up instead of named. */
enum { MOST_ABSENCES_NAMED = 4 };

typedef struct {
    Command *command;
    const Program *program;
    const State *state, *mask;
    Word *all;   /* every point of the support */
    Word *named; /* those that explain */
    Word *scratch;
} Grounds;

static bool is_set(const Field *field) {
    return field->domain.type == DOMAIN_SET;
}

static bool matters(const Grounds *grounds, const Field *field, uint32_t element) {
    return is_set(field) ? set_any(state_set(grounds->mask, field, element), grounds->program->board.words)
                         : state_integer(grounds->mask, field, element) != 0;
}

/* Returns one index of an array's element. */
static int64_t index_of(const Field *field, uint32_t element, uint32_t axis) {
    int64_t rest = element;
    for (uint32_t later = field->rank - 1; later > axis; later--)
        rest /= field->indexes[later].high - field->indexes[later].low + 1;
    const Domain *index = &field->indexes[axis];
    return index->low + rest % (index->high - index->low + 1);
}

static void name_point(Grounds *grounds, int64_t point) {
    const Board *board = &grounds->program->board;
    if (set_has(board->points, point, board->words)) {
        set_add(grounds->named, (Point)point);
        set_add(grounds->all, (Point)point);
    }
}

static void gather_element(Grounds *grounds, const Field *field, uint32_t element) {
    const uint32_t words = grounds->program->board.words;
    if (is_set(field)) {
        const Word *mask = state_set(grounds->mask, field, element);
        set_union(grounds->all, grounds->all, mask, words);
        set_intersect(grounds->scratch, mask, state_set(grounds->state, field, element), words);
        set_union(grounds->named, grounds->named, grounds->scratch, words);
    } else if (field->domain.type == DOMAIN_POINT && field->role != FIELD_TURN) {
        name_point(grounds, state_integer(grounds->state, field, element));
    }
    for (uint32_t axis = 0; axis < field->rank; axis++)
        if (field->indexes[axis].type == DOMAIN_POINT)
            name_point(grounds, index_of(field, element, axis));
}

/* Names the points of which it matters that no piece at all of the side is there. */
static void gather_vacancies(Grounds *grounds, int side) {
    const Program *program = grounds->program;
    const uint32_t words = program->board.words;
    bool has_pieces = false;
    set_copy(grounds->scratch, grounds->all, words);
    for (uint32_t kind = 0; kind < program->kind_count; kind++) {
        const Field *field = &program->fields[program->kinds[kind].fields[side]];
        if (is_set(field) && !program->kinds[kind].is_neutral) {
            set_intersect(grounds->scratch, grounds->scratch, state_set(grounds->mask, field, 0), words);
            has_pieces = true;
        }
    }
    if (has_pieces)
        set_union(grounds->named, grounds->named, grounds->scratch, words);
}

static void gather(Grounds *grounds) {
    const Program *program = grounds->program;
    const uint32_t words = program->board.words;
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++)
        for (uint32_t element = 0; element < field->length; element++)
            if (matters(grounds, field, element))
                gather_element(grounds, field, element);
    for (int side = 0; side < SIDE_COUNT; side++)
        gather_vacancies(grounds, side);
    if (set_count(grounds->all, words) - set_count(grounds->named, words) <= MOST_ABSENCES_NAMED)
        set_copy(grounds->named, grounds->all, words);
}

/* Adds a line of the explanation, unless it would have nothing after its heading. Empties `items`. */
static void write_line(const Grounds *grounds, const char *heading, Text *items) {
    if (items->length)
        text_format(&grounds->command->text, "    %s: %s\n", heading, text_string(items));
    grounds->command->text.failed |= items->failed;
    text_free(items);
}

static void separate(Text *items) {
    text_add(items, items->length ? ", " : "");
}

/* Adds the named points' pieces of one kind and side, and takes their points out of `bare`. */
static void add_pieces(Grounds *grounds, int kind, int side, Word *bare, Text *items, json_t *pieces) {
    const Program *program = grounds->program;
    const Board *board = &program->board;
    const Kind *description = &program->kinds[kind];
    state_pieces(program, grounds->state, kind, side, grounds->scratch);
    set_intersect(grounds->scratch, grounds->scratch, grounds->named, board->words);
    if (!set_any(grounds->scratch, board->words) || (description->is_neutral && side))
        return;
    set_subtract(bare, bare, grounds->scratch, board->words);
    const char *owner = description->is_neutral ? NULL : program->sides[side];
    separate(items);
    text_format(items, "%s%s%s ", owner ? owner : "", owner ? " " : "", description->name);
    value_write_points(board, grounds->scratch, " ", items);
    SET_FOR_EACH (point, grounds->scratch, board->words)
        command_append(grounds->command, pieces,
                       json_pack("{s:o, s:o, s:o}", "side", owner ? json_of_string(owner) : json_null(),
                                 "kind", json_of_string(description->name), "point",
                                 json_of_point(board, point)));
}

static json_t *write_pieces(Grounds *grounds, Word *bare) {
    const Program *program = grounds->program;
    json_t *pieces = json_array();
    Text items = {0};
    set_copy(bare, grounds->named, program->board.words);
    for (int side = 0; side < SIDE_COUNT; side++)
        for (int kind = 0; kind < (int)program->kind_count; kind++)
            add_pieces(grounds, kind, side, bare, &items, pieces);
    write_line(grounds, "pieces", &items);
    value_write_points(&program->board, bare, " ", &items);
    write_line(grounds, program->kind_count ? "empty points" : "points", &items);
    return pieces;
}

static void write_element_name(const Program *program, const Field *field, uint32_t element, Text *name) {
    text_add(name, field->name);
    for (uint32_t axis = 0; axis < field->rank; axis++) {
        text_add_char(name, '[');
        value_write(program, &field->indexes[axis], index_of(field, element, axis), name);
        text_add_char(name, ']');
    }
}

static void write_element_value(const Grounds *grounds, const Field *field, uint32_t element, Text *text) {
    const Program *program = grounds->program;
    if (is_set(field)) {
        text_add_char(text, '{');
        value_write_points(&program->board, state_set(grounds->state, field, element), " ", text);
        text_add_char(text, '}');
    } else {
        value_write(program, &field->domain, state_integer(grounds->state, field, element), text);
    }
}

static json_t *write_variables(const Grounds *grounds) {
    const Program *program = grounds->program;
    json_t *variables = json_array();
    Text items = {0};
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        if (field->role != FIELD_VARIABLE && field->role != FIELD_QUIET)
            continue;
        for (uint32_t element = 0; element < field->length; element++) {
            if (!matters(grounds, field, element))
                continue;
            separate(&items);
            const size_t start = items.length;
            write_element_name(program, field, element, &items);
            command_append(grounds->command, variables, json_of_string(text_string(&items) + start));
            text_add(&items, " = ");
            write_element_value(grounds, field, element, &items);
        }
    }
    write_line(grounds, "variables", &items);
    return variables;
}

/* Sums up the part of the support that is not named. */
static void write_absences(const Grounds *grounds) {
    const Program *program = grounds->program;
    Text items = {0};
    for (const Kind *kind = program->kinds; kind < program->kinds + program->kind_count; kind++) {
        for (int side = 0; side < (kind->is_neutral ? 1 : SIDE_COUNT); side++) {
            const Field *field = &program->fields[kind->fields[side]];
            if (!is_set(field) ||
                set_within(state_set(grounds->mask, field, 0), grounds->named, program->board.words))
                continue;
            separate(&items);
            if (!kind->is_neutral)
                text_format(&items, "%s ", program->sides[side]);
            text_add(&items, kind->name);
        }
    }
    write_line(grounds, "absent from other points", &items);
}

bool grounds_write(Command *command, const Support *support, json_t *reason, Word *marked) {
    const Board *board = &command->program->board;
    const size_t words = board->words;
    Word *sets = calloc(4 * words, sizeof *sets);
    if (!sets)
        return false;
    Grounds grounds = {.command = command,
                       .program = command->program,
                       .state = line_state(command->line),
                       .mask = support->mask,
                       .all = sets,
                       .named = sets + words,
                       .scratch = sets + 2 * words};
    gather(&grounds);
    command_set(command, reason, "points", json_of_points(board, grounds.named));
    command_set(command, reason, "pieces", write_pieces(&grounds, sets + 3 * words));
    command_set(command, reason, "variables", write_variables(&grounds));
    command_set(command, reason, "support", json_of_points(board, grounds.all));
    command_set(command, reason, "history", json_boolean(support->sees_history));
    write_absences(&grounds);
    if (support->sees_history)
        text_add(&command->text, "    and the positions played before\n");
    set_union(marked, marked, grounds.named, board->words);
    free(sets);
    return true;
}
