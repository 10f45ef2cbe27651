#include "runtime/geometry/stage.h"

#include <stdlib.h>

#include "runtime/game/state.h"

/* A grasp is looked for at least so far out, and then for as long as it is found, but no further. */
enum { LEAST_RANGE = 2, GREATEST_RANGE = 16, PLACES_TO_TRY = 8 };

PieceStep piece_step(const Program *program, Move move) {
    const Rule *rule = &program->rules[move_rule(move)];
    if (rule->kind == NO_INDEX)
        return (PieceStep){NO_INDEX, NOWHERE, NOWHERE, false, NO_INDEX};
    const int becomes = rule->parameter_count > 2 ? (int)move_argument(move, &rule->parameters[2]) : NO_INDEX;
    return (PieceStep){rule->kind, (Point)move_argument(move, &rule->parameters[0]),
                       (Point)move_argument(move, &rule->parameters[1]), rule->is_strike, becomes};
}

void stage_remove(const Program *program, State *state, const Piece *piece) {
    const Field *field = &program->fields[program->kinds[piece->kind].fields[piece->side]];
    if (field->role == FIELD_PIECES) {
        set_remove(state_writable_set(state, field, 0), piece->point);
        return;
    }
    for (uint32_t unit = 0; unit < field->length; unit++)
        if (state_integer(state, field, unit) == piece->point)
            state_put_integer(state, field, unit, NOWHERE);
}

static bool field_holds(const Program *program, const State *state, const Field *field, Point point) {
    if (field->role == FIELD_PIECES)
        return set_has(state_set(state, field, 0), point, program->board.words);
    for (uint32_t unit = 0; unit < field->length; unit++)
        if (state_integer(state, field, unit) == point)
            return true;
    return false;
}

bool stage_holds(const Program *program, const State *state, Piece piece) {
    for (int kind = 0; kind < (int)program->kind_count; kind++)
        if ((piece.kind == NO_INDEX ? !program->kinds[kind].is_neutral : piece.kind == kind) &&
            field_holds(program, state, &program->fields[program->kinds[kind].fields[piece.side]],
                        piece.point))
            return true;
    return false;
}

Point offset_point(const Board *board, Point point, const Offset *offset, int sign) {
    int64_t coordinates[MAX_DIMENSIONS];
    for (uint32_t axis = 0; axis < board->dimensions; axis++) {
        const int64_t extent = board->extent[axis];
        const int64_t place = board_coordinate(board, point, axis) - 1 + (int64_t)sign * offset->along[axis];
        coordinates[axis] = 1 + (board->wraps[axis] ? (place % extent + extent) % extent : place);
    }
    return board->dimensions ? board_point_at(board, coordinates) : point;
}

/* Two enemies alone on the board. */
typedef struct {
    Atlas *atlas;
    const Program *program;
    State *blank, *state;
    Piece actor, victim;
} Duel;

static bool open_duel(Duel *duel, Atlas *atlas, const Piece *actor) {
    const Program *program = atlas->referee->program;
    *duel = (Duel){atlas, program, state_new(program, 2), .actor = *actor, .victim.side = !actor->side};
    if (!duel->blank) {
        budget_halt(atlas->budget, STOP_MEMORY);
        return false;
    }
    duel->state = state_at(program, duel->blank, 1);
    referee_blank(atlas->referee, duel->blank);
    return true;
}

static void set_up(const Duel *duel, int mover) {
    state_copy(duel->program, duel->state, duel->blank);
    state_put_piece(duel->program, duel->state, duel->actor.kind, duel->actor.side, duel->actor.point);
    state_put_piece(duel->program, duel->state, duel->victim.kind, duel->victim.side, duel->victim.point);
    state_put_integer(duel->state, &duel->program->fields[duel->program->mover_field], 0, mover);
}

static bool is_victim_gone(const Duel *duel) {
    Atlas *atlas = duel->atlas;
    referee_forgive(atlas->referee);
    state_pieces(duel->program, duel->state, duel->victim.kind, duel->victim.side, atlas->reached);
    return !set_any(atlas->reached, atlas->board->words);
}

static void let_wait(const Duel *duel, const Piece *piece) {
    for (uint32_t index = 0; index < duel->program->rule_count; index++) {
        const Rule *rule = &duel->program->rules[index];
        if (rule->kind != piece->kind)
            continue;
        Move move = index;
        for (int end = 0; end < 2; end++)
            move |= (piece->point - rule->parameters[end].domain.low) << rule->parameters[end].shift;
        referee_apply(duel->atlas->referee, duel->state, move);
        return;
    }
}

/* Plays a concurrent turn in which both stay where they are. */
static bool is_withdrawn(Duel *duel, Point post) {
    const bool do_both_choose =
        duel->program->turn_order == TURNS_TOGETHER && atlas_has_reach(duel->atlas, &duel->victim);
    const bool is_victim_first = do_both_choose && duel->victim.side == 0;
    duel->actor.point = post;
    set_up(duel, is_victim_first ? duel->victim.side : duel->actor.side);
    let_wait(duel, is_victim_first ? &duel->victim : &duel->actor);
    if (do_both_choose)
        let_wait(duel, is_victim_first ? &duel->actor : &duel->victim);
    return is_victim_gone(duel);
}

/* Finds a point, from the middle on, where the victim lasts while the actor is far away. */
static bool place_victim(Duel *duel) {
    const Board *board = duel->atlas->board;
    Point middle = board->dimensions ? 0 : (Point)board->slots / 2;
    for (uint32_t axis = 0; axis < board->dimensions; axis++)
        middle += (Point)(board->extent[axis] / 2 * board->stride[axis]);
    int tries = 0;
    for (uint32_t step = 0; step < board->slots && tries < PLACES_TO_TRY; step++) {
        duel->victim.point = (Point)(((uint32_t)middle + step) % board->slots);
        if (!set_has(board->points, duel->victim.point, board->words) ||
            set_has(board->obstacles, duel->victim.point, board->words))
            continue;
        if (!is_withdrawn(duel, set_next(board->points, 0, board->words)))
            return true;
        tries++;
    }
    return false;
}

/* Counts through the offsets with no part beyond `range`. Returns false after the last. */
static bool next_offset(const Board *board, Offset *offset, int32_t range) {
    for (uint32_t axis = 0; axis < board->dimensions; axis++) {
        if (++offset->along[axis] <= range)
            return true;
        offset->along[axis] = -range;
    }
    return false;
}

static void add_offset(Atlas *atlas, Grasp *grasp, const Offset *offset) {
    for (size_t index = 0; index < grasp->count; index++)
        if (memcmp(&grasp->offsets[index], offset, sizeof *offset) == 0)
            return;
    Offset *offsets =
        atlas_extend(atlas, &atlas->archive->arena, grasp->offsets, grasp->count, sizeof *offsets);
    if (!offsets)
        return;
    grasp->offsets = offsets;
    offsets[grasp->count++] = *offset;
}

/* Returns whether the victim is withdrawn at some offset whose greatest part is `range`. */
static bool measure_range(Duel *duel, Grasp *grasp, int32_t range) {
    const Board *board = duel->atlas->board;
    Offset offset = {0};
    for (uint32_t axis = 0; axis < board->dimensions; axis++)
        offset.along[axis] = -range;
    bool is_found = false;
    do {
        bool is_outermost = range == 0;
        for (uint32_t axis = 0; axis < board->dimensions; axis++)
            is_outermost |= abs(offset.along[axis]) == range;
        const Point post = offset_point(board, duel->victim.point, &offset, -1);
        if (!is_outermost || post == NOWHERE || !is_withdrawn(duel, post))
            continue;
        add_offset(duel->atlas, grasp, &offset);
        grasp->is_meeting = range == 0 && grasp->count == 1;
        grasp->takes[duel->victim.kind] = is_found = true;
    } while (next_offset(board, &offset, range) && atlas_spend(duel->atlas, 1));
    return is_found;
}

const Grasp *stage_grasp(Atlas *atlas, const Piece *piece) {
    const Program *program = atlas->referee->program;
    Grasp **known = &atlas->archive->grasps[piece->kind * SIDE_COUNT + piece->side];
    if (*known)
        return *known;
    Grasp *grasp = archive_allocate(atlas, 1, sizeof *grasp);
    bool *takes = archive_allocate(atlas, program->kind_count, sizeof *takes);
    Duel duel;
    if (!grasp || !takes || !atlas_spend(atlas, 1) || !open_duel(&duel, atlas, piece))
        return NULL;
    grasp->takes = takes;
    for (int kind = 0; kind < (int)program->kind_count && atlas_has_reach(atlas, piece); kind++) {
        duel.victim.kind = kind;
        bool may_go_on = !program->kinds[kind].is_neutral && place_victim(&duel);
        for (int32_t range = 0; may_go_on && range <= GREATEST_RANGE; range++)
            may_go_on = measure_range(&duel, grasp, range) || range < LEAST_RANGE;
    }
    free(duel.blank);
    return *known = grasp;
}

static Point find_landing(const Duel *duel, MoveList *moves) {
    set_up(duel, duel->actor.side);
    moves->count = 0;
    referee_moves(duel->atlas->referee, duel->state, moves);
    Point landing = NOWHERE;
    for (size_t index = 0; index < moves->count && landing != duel->victim.point; index++) {
        const PieceStep step = piece_step(duel->program, moves->moves[index]);
        set_up(duel, duel->actor.side);
        referee_apply(duel->atlas->referee, duel->state, moves->moves[index]);
        if (is_victim_gone(duel) && step.kind != NO_INDEX &&
            (landing == NOWHERE || step.to == duel->victim.point))
            landing = step.to;
    }
    return landing;
}

static Point try_capture(Atlas *atlas, const Piece *piece, Point from, Point victim) {
    const Program *program = atlas->referee->program;
    Duel duel;
    if (program->turn_order != TURNS_ALTERNATE || !atlas_spend(atlas, 0) || !open_duel(&duel, atlas, piece))
        return victim;
    duel.actor.point = from;
    duel.victim.point = victim;
    MoveList moves = {0};
    Point landing = NOWHERE;
    for (int kind = 0; kind < (int)program->kind_count && landing == NOWHERE; kind++) {
        duel.victim.kind = kind;
        if (!program->kinds[kind].is_neutral)
            landing = find_landing(&duel, &moves);
    }
    referee_forgive(atlas->referee);
    move_list_free(&moves);
    free(duel.blank);
    return landing == NOWHERE ? victim : landing;
}

Point stage_landing(Atlas *atlas, const Piece *piece, Point from, Point victim) {
    const int sort = piece->kind * SIDE_COUNT + piece->side;
    Landing *known =
        &atlas->archive->landings[((size_t)from * 67 + (size_t)victim + (size_t)sort * 29) % LANDING_COUNT];
    if (known->sort != sort || known->from != from || known->victim != victim || from == victim)
        *known = (Landing){sort, from, victim, try_capture(atlas, piece, from, victim)};
    return known->point;
}
