/* The part of skirmish.h that chooses who takes part. */
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/geometry/stage.h"
#include "runtime/geometry/zones/skirmish.h"

/* Returns whether the piece can attack a stop, or as an enemy stand on one, if its side moves first. */
static bool is_in_time(const Survey *survey, const Zone *zone, const Piece *piece) {
    DistanceMap *map = survey_map(survey, piece);
    const bool is_enemy = piece->side != zone->attack->route.piece->side;
    for (int32_t index = 0; index <= zone->attack->route.length; index++)
        if (distance_to_attack(map, zone->path[index], index + 1) != UNREACHABLE ||
            (is_enemy && index > 0 && distance_is_within(map, zone->path[index], index)))
            return true;
    return false;
}

static bool has_negation(const Zone *zone, const Piece *piece) {
    for (size_t index = 0; index < zone->negation_count; index++)
        if (zone->negations[index].route.piece == piece)
            return true;
    return false;
}

static Word *find_way(Atlas *atlas, const Zone *zone) {
    const Route route = zone->attack->route;
    Word *way = atlas_new_set(atlas);
    for (int32_t index = 1; way && index <= route.length; index++) {
        set_add(way, zone->path[index]);
        atlas_add_passed(atlas, route.piece, route_step_mode(route, index), zone->path[index - 1],
                         zone->path[index], way);
    }
    return way;
}

/* Returns the most valuable piece that is off the stage, or NULL. */
static const Piece *dearest_absentee(const Atlas *atlas, const State *stage) {
    const Program *program = atlas->referee->program;
    const Piece *dearest = NULL;
    for (const Piece *piece = atlas->pieces; piece < atlas->pieces + atlas->piece_count; piece++)
        if (!stage_holds(program, stage, *piece) &&
            (!dearest || program->kinds[piece->kind].value > program->kinds[dearest->kind].value))
            dearest = piece;
    return dearest;
}

static void keep_game_going(Atlas *atlas, State *stage, int side) {
    const Program *program = atlas->referee->program;
    state_put_integer(stage, &program->fields[program->mover_field], 0, side);
    while (atlas_spend(atlas, 0)) {
        const Outcome outcome = referee_outcome(atlas->referee, stage, DRAWS_SET_ASIDE);
        referee_forgive(atlas->referee);
        const Piece *piece = outcome.result == RESULT_ONGOING ? NULL : dearest_absentee(atlas, stage);
        if (!piece || !state_put_piece(program, stage, piece->kind, piece->side, piece->point))
            return;
    }
}

void skirmish_stage(const Survey *survey, const Zone *zone, const Piece *guest, State *stage) {
    Atlas *atlas = survey->atlas;
    const Program *program = atlas->referee->program;
    const Piece *main = zone->attack->route.piece;
    const Word *way = find_way(atlas, zone);
    state_copy(program, stage, atlas->state);
    for (const Piece *piece = atlas->pieces; way && piece < atlas->pieces + atlas->piece_count; piece++)
        if (piece != main && piece != guest && !set_has(way, piece->point, atlas->board->words) &&
            !has_negation(zone, piece) && !is_in_time(survey, zone, piece))
            stage_remove(program, stage, piece);
    keep_game_going(atlas, stage, main->side);
}

ZoneStatus skirmish_status(const Survey *survey, const Zone *zone, uint64_t most_nodes) {
    Atlas *atlas = survey->atlas;
    const Program *program = atlas->referee->program;
    if (program->turn_order != TURNS_ALTERNATE || !zone->path || state_is_mid_turn(program, atlas->state))
        return zone->status;
    State *stage = state_new(program, 1);
    if (!stage) {
        budget_halt(atlas->budget, STOP_MEMORY);
        return ZONE_UNDECIDED;
    }
    const Route route = zone->attack->route;
    const int mover = zone->time == route.length ? route.piece->side : !route.piece->side;
    skirmish_stage(survey, zone, NULL, stage);
    const ZoneStatus status =
        skirmish_fight(atlas, zone, stage, (SkirmishTerms){.mover = mover, .most_nodes = most_nodes});
    free(stage);
    return status;
}
