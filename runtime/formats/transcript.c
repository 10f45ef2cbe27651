#include "runtime/formats/transcript.h"

#include <stdlib.h>

#include "runtime/formats/fen.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"

enum { LINE_WIDTH = 79 };

/* Moves the text into the transcript. Returns NULL without memory. */
static const char *keep(Transcript *transcript, Text *text) {
    const char *copy =
        text->failed ? NULL : arena_string(&transcript->arena, text_string(text), text->length);
    text_free(text);
    return copy;
}

/* `scratch` is room for a state. */
static bool describe_start(const Line *line, State *scratch, Transcript *transcript) {
    Referee *referee = line_referee(line);
    const Program *program = referee->program;
    const State *first = line_state(line);
    referee_start(referee, scratch);
    if (memcmp(scratch, first, program->state_size) == 0 && line_turns(line) == 0)
        return true;
    Text text = {0};
    position_write(referee, first, &text);
    transcript->position = keep(transcript, &text);
    if (fen_fits(program)) {
        fen_write(program, first, line_turns(line), &text);
        const char *fen = keep(transcript, &text);
        uint64_t turns = 0;
        Error ignored;
        if (fen && fen_read(referee, fen, scratch, &turns, &ignored) && state_equal(program, scratch, first))
            transcript->fen = fen;
    }
    return transcript->position != NULL;
}

static Ply describe_ply(const Line *line, Move move, MoveWriter *write_move, Transcript *transcript) {
    const State *state = line_state(line);
    const int side = state_mover(transcript->program, state);
    Text text = {0};
    write_move(line_referee(line), state, move, &text);
    return (Ply){keep(transcript, &text), side, fen_move_number(line_turns(line), side),
                 !state_is_mid_turn(transcript->program, state)};
}

bool transcript_make(Line *line, MoveWriter *write_move, Transcript *transcript, Error *error) {
    Referee *referee = line_referee(line);
    const size_t count = line_length(line);
    Move *moves = ARENA_ARRAY(&transcript->arena, Move, count + 1);
    State *scratch = arena_allocate(&transcript->arena, 1, referee->program->state_size);
    transcript->program = referee->program;
    transcript->plies = ARENA_ARRAY(&transcript->arena, Ply, count + 1);
    if (!moves || !scratch || !transcript->plies)
        return error_out_of_memory(error);

    /* How a move is written may depend on the history of its time, so the line is played again. */
    for (size_t index = count; index-- > 0;) {
        moves[index] = line_move(line, index);
        line_undo(line);
    }
    bool has_memory = describe_start(line, scratch, transcript);
    for (size_t index = 0; index < count; index++) {
        transcript->plies[index] = describe_ply(line, moves[index], write_move, transcript);
        has_memory &= transcript->plies[index].text != NULL;
        if (!line_play(line, moves[index], error))
            return false;
    }
    transcript->ply_count = count;
    transcript->first = line_state_before(line, 0);
    transcript->outcome = referee_outcome(referee, line_state(line), DRAWS_APPLIED);
    return has_memory || error_out_of_memory(error);
}

void transcript_add_word(Text *text, const char *word) {
    size_t column = 0;
    while (column < text->length && text->bytes[text->length - 1 - column] != '\n')
        column++;
    if (column > 0)
        text_add_char(text, column + 1 + strlen(word) > LINE_WIDTH ? '\n' : ' ');
    text_add(text, word);
}
