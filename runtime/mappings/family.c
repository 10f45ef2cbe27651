#include "runtime/mappings/family.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/mappings/ancestry.h"
#include "runtime/mappings/reducible.h"

static int compare_moves(const void *left, const void *right) {
    const Move one = *(const Move *)left;
    const Move other = *(const Move *)right;
    return (one > other) - (one < other);
}

bool family_begin(Family *family, Referee *referee, Error *error) {
    *family = (Family){0};
    State *start = state_new(referee->program, 1);
    if (!start)
        return error_out_of_memory(error);
    referee_start(referee, start);
    const size_t count = referee_moves(referee, start, &family->cells);
    free(start);
    if (referee_has_fault(referee))
        return referee_take_fault(referee, error);
    if (!count || count > MOST_CELLS)
        return error_set(error, ERROR_INPUT, "%s has %zu first moves, and a positional game has from 1 to %d",
                         referee->program->title, count, MOST_CELLS);
    qsort(family->cells.moves, count, sizeof(Move), compare_moves);
    family->words = (uint32_t)((count + WORD_BITS - 1) / WORD_BITS);
    return true;
}

void family_free(Family *family) {
    move_list_free(&family->cells);
    for (int side = 0; side < SIDE_COUNT; side++)
        free(family->sets[side]);
    *family = (Family){0};
}

Point family_cell(const Family *family, Move move) {
    const Move *found = bsearch(&move, family->cells.moves, family->cells.count, sizeof move, compare_moves);
    return found ? (Point)(found - family->cells.moves) : NOWHERE;
}

Point family_point(const Family *family, const Program *program, Point cell) {
    const Move move = family->cells.moves[cell];
    const Rule *rule = &program->rules[move_rule(move)];
    const bool names_point = rule->parameter_count == 1 && rule->parameters[0].domain.type == DOMAIN_POINT;
    return names_point ? (Point)move_argument(move, &rule->parameters[0]) : NOWHERE;
}

bool family_add(Family *family, int side, const Word *set) {
    const size_t count = family->counts[side];
    if (!(count & (count - 1))) {
        Word *sets = realloc(family->sets[side], (2 * count + 1) * family->words * sizeof(Word));
        if (!sets)
            return false;
        family->sets[side] = sets;
    }
    set_copy(family->sets[side] + count * family->words, set, family->words);
    family->counts[side]++;
    return true;
}

bool family_is_won(const Family *family, int side, const Word *held) {
    for (uint32_t i = 0; i < family->counts[side]; i++)
        if (set_within(family_set(family, side, i), held, family->words))
            return true;
    return false;
}

bool family_is_claimed(const Program *program) {
    return program->claims && program->claims->form != SETS_UNCLAIMED;
}

/* Sets `members`, by cell, to the point or the property that each one takes, or NOWHERE. */
static bool find_members(const Family *family, Referee *referee, Point *members) {
    const Program *program = referee->program;
    State *states = state_new(program, 2);
    MoveList values = {0};
    if (!states)
        referee_lack_memory(referee);
    else
        referee_start(referee, states);
    for (Point cell = 0; states && cell < (Point)family->cells.count; cell++) {
        members[cell] = family_point(family, program, cell);
        if (program->claims->form == SETS_POSITIONAL)
            continue;
        state_after(referee, states, family->cells.moves[cell], state_at(program, states, 1));
        members[cell] = NOWHERE;
        reducible_properties(referee, state_at(program, states, 1), &values);
        for (size_t i = 0; i < values.count; i++)
            if (values.moves[i] != PROPERTY_FREE)
                members[cell] = (Point)i;
    }
    move_list_free(&values);
    free(states);
    return !referee_has_fault(referee);
}

static bool add_claimed(Family *family, int side, const SetList *list, const Point *members, Error *error) {
    Word set[MOST_CELLS / WORD_BITS] = {0};
    for (uint32_t i = 0; i < list->length; i++) {
        if (list->members[i] == NO_INDEX) {
            if (!family_add(family, side, set))
                return error_out_of_memory(error);
            set_clear(set, family->words);
            continue;
        }
        Point cell = 0;
        while (cell < (Point)family->cells.count && members[cell] != list->members[i])
            cell++;
        if (cell == (Point)family->cells.count)
            return error_set(error, ERROR_INPUT,
                             "one of the file's winning sets has a member that no first move takes");
        set_add(set, cell);
    }
    return true;
}

bool family_read_claim(Family *family, Referee *referee, Error *error) {
    Point members[MOST_CELLS] = {0};
    const SetList *lists = referee->program->claims->sets;
    family->origin = SETS_FROM_CLAIM;
    if (!find_members(family, referee, members))
        return referee_take_fault(referee, error);
    return add_claimed(family, 0, &lists[0], members, error) &&
           add_claimed(family, 1, &lists[1], members, error);
}

static void mark(const Family *family, Word *marks, int side, Point cell) {
    if (cell != NOWHERE)
        set_add(marks + (size_t)side * family->words, cell);
}

static bool mark_by_properties(const Family *family, Referee *referee, const State *state, Word *marks,
                               MoveList *values) {
    Point members[MOST_CELLS] = {0};
    if (!find_members(family, referee, members) || !reducible_properties(referee, state, values))
        return false;
    for (Point cell = 0; cell < (Point)family->cells.count; cell++) {
        const int64_t value = members[cell] == NOWHERE ? PROPERTY_FREE : values->moves[members[cell]];
        for (int side = 0; side < SIDE_COUNT; side++)
            if (value == PROPERTY_DEAD || value == PROPERTY_OWNED + side)
                mark(family, marks, side, cell);
    }
    return true;
}

/* Returns false unless a piece of one side stands on the point of each cell that is not free. */
static bool mark_by_pieces(const Family *family, Referee *referee, const State *state, Word *marks,
                           MoveList *legal) {
    const Program *program = referee->program;
    referee_moves(referee, state, legal);
    for (Point cell = 0; cell < (Point)family->cells.count; cell++) {
        const Point point = family_point(family, program, cell);
        int kind = 0;
        int side = NO_INDEX;
        if (moves_find(legal, family->cells.moves[cell]) < legal->count)
            continue;
        if (point == NOWHERE || !state_piece_at(program, state, point, &kind, &side) || side == NO_INDEX)
            return false;
        mark(family, marks, side, cell);
    }
    return true;
}

static bool mark_by_ancestry(const Family *family, Referee *referee, const State *state, Word *marks,
                             MoveList *moves) {
    Budget budget = {0};
    budget_start(&budget);
    set_clear(marks, SIDE_COUNT * family->words);
    if (!ancestry_find(referee, state, moves, &budget))
        return false;
    for (size_t i = 0; i < moves->count; i++)
        mark(family, marks, (int)(i % SIDE_COUNT), family_cell(family, moves->moves[i]));
    return true;
}

bool family_marks(const Family *family, const Line *line, Word *marks, Error *error) {
    Referee *referee = line_referee(line);
    const Program *program = referee->program;
    const State *first = line_state_before(line, 0);
    MoveList scratch = {0};
    set_clear(marks, SIDE_COUNT * family->words);
    bool is_marked = referee_count_moves(referee, first) == family->cells.count;
    if (!is_marked && program->claims && program->claims->form == SETS_REDUCIBLE)
        is_marked = mark_by_properties(family, referee, first, marks, &scratch);
    else if (!is_marked)
        is_marked = mark_by_pieces(family, referee, first, marks, &scratch) ||
                    mark_by_ancestry(family, referee, first, marks, &scratch);
    move_list_free(&scratch);
    for (size_t i = 0; i < line_length(line); i++)
        mark(family, marks, state_mover(program, line_state_before(line, i)),
             family_cell(family, line_move(line, i)));
    return is_marked || error_set(error, ERROR_INPUT,
                                  "this position does not show who took what; give the moves that led to it");
}
