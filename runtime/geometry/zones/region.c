#include "runtime/geometry/zones/region.h"

#include "runtime/game/state.h"
#include "runtime/geometry/stage.h"
#include "runtime/geometry/zones/skirmish.h"

typedef struct {
    Atlas *atlas;
    const Program *program;
    const Zone *zone;
    Region *region;
    uint64_t most_nodes;
    State *stage; /* without the piece */
    State *trial;
    Word *taken; /* the points where it cannot be put */
    MoveList moves;
} Prospector;

static bool put_on(const Prospector *self, Point point) {
    const Piece *piece = self->region->piece;
    state_copy(self->program, self->trial, self->stage);
    return !set_has(self->taken, point, self->atlas->board->words) &&
           state_put_piece(self->program, self->trial, piece->kind, piece->side, point);
}

/* A king may not stand beside the other, which only the rules of moving there can tell. */
static bool may_stand_on(Prospector *self, Point point) {
    const Piece *piece = self->region->piece;
    Referee *referee = self->atlas->referee;
    const PointList origins = atlas_neighbours(self->atlas, piece, REACH_REVERSED, point);
    for (uint32_t each = 0; each < origins.count; each++) {
        if (!put_on(self, origins.points[each]))
            continue;
        referee_give_turn(referee, self->trial, piece->side);
        self->moves.count = 0;
        referee_moves(referee, self->trial, &self->moves);
        referee_forgive(referee);
        for (size_t index = 0; index < self->moves.count; index++) {
            const PieceStep step = piece_step(self->program, self->moves.moves[index]);
            if (step.from == origins.points[each] && step.to == point)
                return true;
        }
    }
    return false;
}

static bool is_timely(const Prospector *self, Point point) {
    const Zone *zone = self->zone;
    const int32_t reply = self->program->turn_order != TURNS_TOGETHER;
    const bool is_friend = self->region->wanted == ZONE_PROTECT;
    for (int32_t index = 1; index <= (is_friend ? 1 : zone->attack->route.length); index++) {
        DistanceMap map = distance_map_to(self->atlas, self->region->piece, zone->path[index], ENDING_ATTACK);
        if (distance_is_within(&map, point, is_friend ? 1 : index + reply))
            return true;
    }
    return false;
}

static bool is_in_region(Prospector *self, Point point) {
    if (!atlas_spend(self->atlas, 1))
        return false;
    if (self->program->turn_order != TURNS_ALTERNATE)
        return is_timely(self, point);
    if (!put_on(self, point))
        return false;
    const SkirmishTerms terms = {.mover = !self->zone->attack->route.piece->side,
                                 .most_nodes = self->most_nodes};
    const ZoneStatus status = skirmish_fight(self->atlas, self->zone, self->trial, terms);
    if (status != ZONE_UNDECIDED && status != self->region->wanted)
        return false;
    if (point != self->region->piece->point && !may_stand_on(self, point))
        return false;
    self->region->undecided += status == ZONE_UNDECIDED;
    return status != ZONE_UNDECIDED;
}

static void find_gateways(Prospector *self, DistanceMap *map, int32_t limit) {
    Region *region = self->region;
    const uint32_t words = self->atlas->board->words;
    for (int32_t radius = 0; region->distance == UNREACHABLE && (limit == WHOLE_REGION || radius <= limit);
         radius++) {
        const PointList ring = distance_ring(map, radius);
        if (ring.count == 0)
            return;
        for (uint32_t each = 0; each < ring.count; each++) {
            const Point point = ring.points[each];
            if (limit == WHOLE_REGION ? !set_has(region->points, point, words) : !is_in_region(self, point))
                continue;
            set_add(region->points, point);
            set_add(region->gateways, point);
            region->distance = radius;
        }
    }
}

Region region_find(const Survey *survey, const Zone *zone, const Piece *piece, int32_t limit,
                   uint64_t most_nodes) {
    Atlas *atlas = survey->atlas;
    const Board *board = atlas->board;
    const Program *program = atlas->referee->program;
    const ZoneStatus wanted = piece->side == zone->attack->route.piece->side ? ZONE_PROTECT : ZONE_INTERCEPT;
    Region region = {piece, wanted, atlas_new_set(atlas), atlas_new_set(atlas), .distance = UNREACHABLE};
    Prospector self = {atlas, program, zone, &region, most_nodes, .taken = atlas_new_set(atlas)};
    self.stage = atlas_allocate(atlas, &atlas->arena, 1, program->state_size);
    self.trial = atlas_allocate(atlas, &atlas->arena, 1, program->state_size);
    if (!atlas_spend(atlas, 0))
        return (Region){piece, wanted, .distance = UNREACHABLE};
    if (program->turn_order == TURNS_ALTERNATE) {
        skirmish_stage(survey, zone, piece, self.stage);
        stage_remove(program, self.stage, piece);
        if (!board->is_shared)
            state_occupied(program, self.stage, self.taken);
    }
    if (limit == WHOLE_REGION)
        SET_FOR_EACH (point, board->points, board->words)
            if (!set_has(atlas->obstacles, point, board->words) && is_in_region(&self, point))
                set_add(region.points, point);
    find_gateways(&self, survey_map(survey, piece), limit);
    move_list_free(&self.moves);
    return region;
}
