#include "runtime/ir/symmetries.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_permutation(const Board *board, const Point *images, Word *taken) {
    set_clear(taken, board->words);
    for (Point slot = 0; slot < (Point)board->slots; slot++) {
        if (!set_has(board->points, slot, board->words)) {
            if (images[slot] != slot)
                return false;
        } else if (!set_has(board->points, images[slot], board->words) ||
                   set_has(taken, images[slot], board->words)) {
            return false;
        } else {
            set_add(taken, images[slot]);
        }
    }
    return true;
}

static bool has_mappable_state(const Program *program) {
    for (const Kind *kind = program->kinds; kind < program->kinds + program->kind_count; kind++) {
        const Field *first = &program->fields[kind->fields[0]];
        const Field *second = &program->fields[kind->fields[1]];
        if (first->role != second->role || first->length != second->length || first->size != second->size)
            return false;
    }
    return true;
}

static bool is_sound_condition(const Program *program, const Condition *condition) {
    if (condition->kind != NO_INDEX)
        return (uint32_t)condition->kind < program->kind_count && condition->field == NO_INDEX;
    if ((uint32_t)condition->field >= program->field_count)
        return false;
    const Domain *domain = &program->fields[condition->field].domain;
    return condition->value >= domain->low && condition->value <= domain->high;
}

bool symmetries_verify(const Program *program, Error *error) {
    if (program->condition_count > MAX_CONDITIONS || program->symmetry_count > MAX_SYMMETRIES)
        return error_set(error, ERROR_INPUT, "there are too many symmetries or conditions");
    for (uint32_t i = 0; i < program->condition_count; i++)
        if (!is_sound_condition(program, &program->conditions[i]))
            return error_set(error, ERROR_INPUT, "condition %u is of no kind, variable or value", i);
    if (!program->symmetry_count)
        return true;
    if (!has_mappable_state(program))
        return error_set(error, ERROR_INPUT, "the state's shape allows no symmetry");
    Word *taken = calloc(program->board.words, sizeof *taken);
    if (!taken)
        return error_out_of_memory(error);
    const uint64_t unknown =
        program->condition_count < MAX_CONDITIONS ? UINT64_MAX << program->condition_count : 0;
    uint32_t sound = 0;
    for (const Symmetry *symmetry = program->symmetries; sound < program->symmetry_count; symmetry++, sound++)
        if (!symmetry->name || symmetry->conditions & unknown ||
            !is_permutation(&program->board, symmetry->images, taken))
            break;
    free(taken);
    return sound == program->symmetry_count ||
           error_set(error, ERROR_INPUT, "symmetry %u is no map of the board, or has an unknown condition",
                     sound);
}

static bool begins_cycle(const Point *images, Point point) {
    Point next = images[point];
    while (next > point)
        next = images[next];
    return next == point && images[point] != point;
}

/* Returns whether any point moves. */
static bool describe_map(const Board *board, const Symmetry *symmetry, Text *text) {
    bool has_moved = false;
    SET_FOR_EACH (first, board->points, board->words) {
        if (!begins_cycle(symmetry->images, first))
            continue;
        if (*symmetry->name) {
            text_add(text, symmetry->name);
            return true;
        }
        Point point = first;
        do {
            text_add(text, point == first ? "(" : " ");
            board_write_point(board, point, text);
            point = symmetry->images[point];
        } while (point != first);
        text_add_char(text, ')');
        has_moved = true;
    }
    return has_moved;
}

static void describe_condition(const Program *program, const Condition *condition, Text *text) {
    if (condition->kind != NO_INDEX) {
        text_format(text, "there is no %s", program->kinds[condition->kind].name);
        return;
    }
    const Field *field = &program->fields[condition->field];
    const int64_t value = condition->value;
    text_format(text, "%s%s = ", field->rank ? "every " : "", field->name);
    switch (field->domain.type) {
    case DOMAIN_SET: text_add(text, "{}"); break;
    case DOMAIN_BOOL: text_add(text, value ? "true" : "false"); break;
    case DOMAIN_POINT: board_write_point(&program->board, value, text); break;
    case DOMAIN_KIND: text_add(text, value == NO_INDEX ? "nothing" : program->kinds[value].name); break;
    case DOMAIN_NAMED: text_add(text, field->domain.labels[value]); break;
    default: text_format(text, "%" PRId64, value);
    }
}

void symmetry_describe(const Program *program, const Symmetry *symmetry, Text *text) {
    const bool has_moved = describe_map(&program->board, symmetry, text);
    if (symmetry->swaps_sides)
        text_add(text, has_moved ? " with the sides swapped" : "the sides swapped");
    const char *joint = ", if ";
    for (uint32_t i = 0; i < program->condition_count; i++) {
        if (symmetry->conditions >> i & 1) {
            text_add(text, joint);
            describe_condition(program, &program->conditions[i], text);
            joint = " and ";
        }
    }
}
