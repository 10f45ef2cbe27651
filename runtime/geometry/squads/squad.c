#include "runtime/geometry/squads/squad.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/geometry/squads/orders.h"
#include "runtime/geometry/stage.h"

enum {
    MANY_PIECES = 64,          /* more than this on the board are too many for a tree */
    LARGEST_ARCHIVE = 1 << 28, /* beyond so many bytes it is begun afresh */
};

static const int64_t DECISIVE = INT64_C(1) << 50;

struct Squad {
    Budget budget;
    State *states; /* the one that the plan is for, and scratch */
    Atlas keeper;  /* owns the archive, if it has a referee */
    Atlas atlas;   /* the plan's position, if there is a plan */
    Orders orders;
    bool has_plan;
    MoveList moves;
};

bool squad_suits(const Program *program, const State *state) {
    if (program->turn_order != TURNS_ALTERNATE)
        return true;
    uint32_t count = 0;
    Word *points = calloc(program->board.words, sizeof(Word));
    for (int sort = 0; points && sort < (int)program->kind_count * SIDE_COUNT; sort++) {
        state_pieces(program, state, sort / SIDE_COUNT, sort % SIDE_COUNT, points);
        count += program->kinds[sort / SIDE_COUNT].has_reach ? set_count(points, program->board.words) : 0;
    }
    free(points);
    return count > MANY_PIECES;
}

Squad *squad_new(void) {
    return calloc(1, sizeof(Squad));
}

static void drop_plan(Squad *squad) {
    if (squad->has_plan)
        atlas_close(&squad->atlas);
    squad->has_plan = false;
}

static void forget(Squad *squad) {
    drop_plan(squad);
    atlas_close(&squad->keeper);
    squad->keeper = (Atlas){0};
}

void squad_free(Squad *squad) {
    if (!squad)
        return;
    forget(squad);
    move_list_free(&squad->moves);
    free(squad->states);
    free(squad);
}

/* Until a concurrent turn ends, only its own record of the choices changes. */
static bool has_plan_for(const Squad *squad, const Program *program, const State *state) {
    if (!squad->has_plan || squad->orders.side != state_mover(program, state))
        return false;
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++)
        if (field->role != FIELD_TURN &&
            memcmp((const char *)squad->states + field->offset, (const char *)state + field->offset,
                   (size_t)field->size * field->length) != 0)
            return false;
    return true;
}

static bool make_plan(Squad *squad, Referee *referee, const State *state, Error *error) {
    const Program *program = referee->program;
    const size_t share = squad->budget.memory_limit / 4;
    drop_plan(squad);
    if (squad->keeper.referee &&
        squad->keeper.archive->arena.total > (share && share < LARGEST_ARCHIVE ? share : LARGEST_ARCHIVE))
        forget(squad);
    if (!squad->states)
        squad->states = state_new(program, 2);
    if (!squad->states)
        return error_out_of_memory(error);
    state_copy(program, squad->states, state);
    if (!squad->keeper.referee &&
        !atlas_open(&squad->keeper, referee, squad->states, NULL, &squad->budget, error))
        return false;
    atlas_follow(&squad->atlas, &squad->keeper, squad->states);
    squad->has_plan = true;
    orders_make(&squad->orders, &squad->atlas, state_mover(program, state));
    return atlas_check(&squad->atlas, error);
}

static const Piece *piece_of(const Squad *squad, PieceStep step) {
    const Atlas *atlas = &squad->atlas;
    for (const Piece *piece = atlas->pieces; piece < atlas->pieces + atlas->piece_count; piece++)
        if (piece->point == step.from && piece->kind == step.kind && piece->side == squad->orders.side)
            return piece;
    return NULL;
}

/* What a move gains over staying. Where the other side's steps are hidden, so is the outcome. */
static int64_t gain_of(Squad *squad, const State *state, Move move) {
    Referee *referee = squad->atlas.referee;
    const Program *program = referee->program;
    const PieceStep step = piece_step(program, move);
    const Piece *piece = piece_of(squad, step);
    int64_t gain = 0;
    if (piece)
        gain = orders_score(&squad->orders, piece, step.to, NULL) -
               orders_score(&squad->orders, piece, step.from, NULL);
    if (program->turn_order == TURNS_TOGETHER)
        return gain;
    State *next = state_at(program, squad->states, 1);
    state_copy(program, next, state);
    const Outcome outcome = referee_play(referee, next, move);
    if (outcome.result == RESULT_WIN)
        gain += outcome.winner == squad->orders.side ? DECISIVE : -DECISIVE;
    return gain;
}

static bool choose(Squad *squad, Referee *referee, const State *state, Choice *choice, Error *error) {
    if (!has_plan_for(squad, referee->program, state) && !make_plan(squad, referee, state, error))
        return false;
    squad->moves.count = 0;
    referee_moves(referee, state, &squad->moves);
    Move best = NO_MOVE;
    int64_t greatest = INT64_MIN;
    for (size_t index = 0; index < squad->moves.count; index++) {
        const int64_t gain = gain_of(squad, state, squad->moves.moves[index]);
        if (gain > greatest) {
            greatest = gain;
            best = squad->moves.moves[index];
        }
    }
    if (!atlas_check(&squad->atlas, error))
        return false;
    const PieceStep step = piece_step(referee->program, best);
    const Piece *piece = piece_of(squad, step);
    if (greatest > DECISIVE / 2)
        text_add(&choice->reason, "it wins at once");
    else if (piece)
        orders_score(&squad->orders, piece, step.to, &choice->reason);
    else
        text_add(&choice->reason, "no piece gains by a step");
    return choice_add(choice, best) || error_out_of_memory(error);
}

bool squad_choose(Squad *squad, Line *line, Budget *budget, Choice *choice, Error *error) {
    Referee *referee = line_referee(line);
    if (squad->keeper.referee != referee)
        forget(squad);
    squad->budget = (Budget){.memory_limit = budget->memory_limit};
    budget_start(&squad->budget);
    const bool is_chosen = choose(squad, referee, line_state(line), choice, error);
    budget_spend(budget, squad->moves.count);
    if (!is_chosen)
        forget(squad);
    return is_chosen;
}
