#include "runtime/commands/protocols/uci_score.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/search/agents/material.h"

/* Odds of ten to one count as four pawns, as is usual. Interfaces take far larger scores for mates. */
static const double TENFOLD_ODDS = 400, LARGEST_SCORE = 20000;

static double weigh(Referee *referee, const State *state) {
    if (referee->program->has_evaluation)
        return (double)referee_evaluate(referee, state, 0);
    const Material material = material_of(referee->program, state);
    return (double)material_lead(&material, 0);
}

static double least_loss(Referee *referee, State *state) {
    const Program *program = referee->program;
    const double whole = weigh(referee, state);
    double least = 0;
    for (const Kind *kind = program->kinds; kind < program->kinds + program->kind_count; kind++) {
        const Field *field = &program->fields[kind->fields[0]];
        Word *pieces = field->role == FIELD_PIECES ? state_writable_set(state, field, 0) : NULL;
        const Point point = pieces ? set_next(pieces, 0, program->board.words) : NOWHERE;
        if (point == NOWHERE)
            continue;
        set_remove(pieces, point);
        const double loss = fabs(whole - weigh(referee, state));
        set_add(pieces, point);
        if (loss > 0 && (least == 0 || loss < least))
            least = loss;
    }
    return least;
}

double uci_pawn(Referee *referee) {
    State *state = state_new(referee->program, 1);
    if (!state)
        return 1;
    referee_start(referee, state);
    const double least = least_loss(referee, state);
    free(state);
    Error ignored; /* the rules need not make sense of a start that lacks a piece */
    if (referee_has_fault(referee))
        referee_take_fault(referee, &ignored);
    return fmax(least, 1);
}

static void write_hundredths(double score, Text *text) {
    text_format(text, " score cp %ld", lround(fmax(-LARGEST_SCORE, fmin(score, LARGEST_SCORE))));
}

void uci_write_score(const Choice *choice, int side, double pawn, Text *text) {
    const bool is_winner = choice->outcome.winner == side;
    const int64_t moves = (choice->length + 1) / 2;
    if (choice->outcome.result == RESULT_WIN && moves)
        text_format(text, " score mate %" PRId64, is_winner ? moves : -moves);
    else if (choice->outcome.result == RESULT_WIN)
        write_hundredths(is_winner ? LARGEST_SCORE : -LARGEST_SCORE, text);
    else if (choice->depth || choice->is_proved)
        write_hundredths(100 * (double)choice->value / pawn, text);
    else if (choice->share > 0 && choice->share < 1)
        write_hundredths(TENFOLD_ODDS * log10(choice->share / (1 - choice->share)), text);
}
