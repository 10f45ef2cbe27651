#include "runtime/commands/protocols/gtp_sheet.h"

#include <stdlib.h>

#include "runtime/commands/start.h"
#include "runtime/game/history.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"

enum { FIRST_CAPACITY = 64 };

static const Program *program_of(const Sheet *sheet) {
    return line_referee(sheet->line)->program;
}

void sheet_free(Sheet *sheet) {
    for (size_t i = 0; i < sheet->count; i++)
        free(sheet->entries[i].text);
    free(sheet->entries);
    free(sheet->earlier);
    *sheet = (Sheet){.line = sheet->line};
}

static bool make_room(Sheet *sheet) {
    if (sheet->count < sheet->capacity)
        return true;
    const size_t capacity = sheet->capacity ? 2 * sheet->capacity : FIRST_CAPACITY;
    SheetEntry *entries = realloc(sheet->entries, capacity * sizeof *entries);
    if (entries)
        sheet->entries = entries;
    State *earlier = entries ? realloc(sheet->earlier, capacity * program_of(sheet)->state_size) : NULL;
    if (!earlier)
        return false;
    sheet->earlier = earlier;
    sheet->capacity = capacity;
    return true;
}

/* Keeps the pieces and the tallies, and gives every other variable its initial value. */
static void resume(Referee *referee, const State *ended, State *state) {
    const Program *program = referee->program;
    referee_blank(referee, state);
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++)
        if (field->role == FIELD_PIECES || field->role == FIELD_UNITS || field->is_tally)
            memcpy((char *)state + field->offset, (const char *)ended + field->offset,
                   (size_t)field->size * field->length);
}

/* A line that restarts forgets its states, but superko still forbids those of the first `count` entries. */
static bool recall(const Sheet *sheet, size_t count, Error *error) {
    History *history = line_referee(sheet->line)->machine.history;
    for (size_t i = count; history && i > 0 && sheet->entries[i - 1].side != NO_INDEX; i--)
        if (!history_push(history, state_at(program_of(sheet), sheet->earlier, i - 1)))
            return error_out_of_memory(error);
    return true;
}

static bool offer_turn(Sheet *sheet, size_t count, int side, Error *error) {
    Line *line = sheet->line;
    Referee *referee = line_referee(line);
    const bool is_resumed =
        count && strcmp(sheet->entries[count - 1].text, "pass") == 0 &&
        referee_outcome(referee, line_state(line), DRAWS_APPLIED).result != RESULT_ONGOING;
    if (!is_resumed && state_mover(referee->program, line_state(line)) == side)
        return true;
    State *state = state_new(referee->program, 1);
    if (!state)
        return error_out_of_memory(error);
    if (is_resumed)
        resume(referee, line_state(line), state);
    else
        state_copy(referee->program, state, line_state(line));
    referee_give_turn(referee, state, side);
    sheet->is_adjusted = true;
    const bool is_done = referee_has_fault(referee) ? line_take_fault(line, error)
                                                    : line_restart(line, state, line_turns(line), error) &&
                                                          recall(sheet, count, error);
    free(state);
    return is_done;
}

/* Carries out entry `index`, with the line where those before it have led. */
static bool enact(Sheet *sheet, size_t index, Error *error) {
    const SheetEntry *entry = &sheet->entries[index];
    Line *line = sheet->line;
    if (entry->side == NO_INDEX)
        return start_at_text(line, entry->text, error);
    Move move = NO_MOVE;
    if (!offer_turn(sheet, index, entry->side, error))
        return false;
    state_copy(program_of(sheet), state_at(program_of(sheet), sheet->earlier, index), line_state(line));
    if (!notation_read(line_referee(line), line_state(line), entry->text, &move, error) ||
        !line_play(line, move, error))
        return false;
    sheet->is_adjusted = false;
    return true;
}

static bool replay(Sheet *sheet, Error *error) {
    bool is_done = start_at_text(sheet->line, NULL, error);
    for (size_t i = 0; is_done && i < sheet->count; i++)
        is_done = enact(sheet, i, error);
    sheet->is_adjusted = !is_done;
    return is_done;
}

bool sheet_offer_turn(Sheet *sheet, int side, Error *error) {
    return offer_turn(sheet, sheet->count, side, error);
}

bool sheet_restore(Sheet *sheet, Error *error) {
    return !sheet->is_adjusted || replay(sheet, error);
}

bool sheet_play(Sheet *sheet, int side, const char *text, Error *error) {
    char *copy = make_room(sheet) ? strdup(text) : NULL;
    if (!copy)
        return error_out_of_memory(error);
    sheet->entries[sheet->count] = (SheetEntry){side, copy};
    if (enact(sheet, sheet->count, error)) {
        sheet->count++;
        return true;
    }
    free(copy);
    Error ignored;
    sheet_restore(sheet, &ignored);
    return false;
}

bool sheet_copy(Sheet *copy, const Sheet *sheet, Error *error) {
    for (size_t i = 0; i < sheet->count; i++)
        if (!sheet_play(copy, sheet->entries[i].side, sheet->entries[i].text, error))
            return false;
    return true;
}

bool sheet_set_up(Sheet *sheet, State *state, int side, Error *error) {
    Referee *referee = line_referee(sheet->line);
    referee_give_turn(referee, state, side);
    if (referee_has_fault(referee))
        return referee_take_fault(referee, error);
    Text text = {0};
    position_write(referee, state, &text);
    const bool is_done =
        text.failed ? error_out_of_memory(error) : sheet_play(sheet, NO_INDEX, text_string(&text), error);
    text_free(&text);
    return is_done;
}

bool sheet_can_undo(const Sheet *sheet) {
    return sheet->count && sheet->entries[sheet->count - 1].side != NO_INDEX;
}

bool sheet_undo(Sheet *sheet, Error *error) {
    free(sheet->entries[--sheet->count].text);
    /* A line's first move may have followed a change of turn, which has to be taken back with it. */
    if (line_length(sheet->line) <= 1)
        return replay(sheet, error);
    line_undo(sheet->line);
    return true;
}
