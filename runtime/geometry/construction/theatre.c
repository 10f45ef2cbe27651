#include "runtime/geometry/construction/theatre.h"

#include "runtime/game/state.h"
#include "runtime/geometry/stage.h"
#include "runtime/geometry/zones/skirmish.h"

enum { FRONT_NODES = 200000, LONGEST_DELAY = 4 };

Value theatre_race(int32_t own_arrival, int32_t their_arrival) {
    const int64_t lead = (int64_t)their_arrival - own_arrival;
    if (lead > 1)
        return VALUE_WIN;
    return lead < -1 ? VALUE_LOSS : VALUE_DRAW;
}

static void note_arrival(Theatre *theatre, int side, int32_t plies) {
    if (plies < theatre->arrivals[side])
        theatre->arrivals[side] = plies;
}

/* A piece that has just arrived is through unless the reply can take it. */
static void judge_arrival(Theatre *theatre, int side, Point point) {
    Atlas *atlas = &theatre->atlas;
    MoveList replies = {0};
    bool survives = true;
    if (state_mover(atlas->referee->program, atlas->state) != side)
        referee_moves(atlas->referee, atlas->state, &replies);
    for (size_t index = 0; index < replies.count; index++)
        survives &= piece_step(atlas->referee->program, replies.moves[index]).to != point;
    move_list_free(&replies);
    if (survives)
        note_arrival(theatre, side, 0);
}

/* Leaves the piece's aims in the atlas's scratch set, and returns that. */
static const Word *aims_of(Atlas *atlas, int kind, int side) {
    referee_aims(atlas->referee, atlas->state, kind, side, atlas->reached);
    return atlas->reached;
}

static bool is_free(Atlas *atlas, const Piece *piece) {
    return atlas_has_reach(atlas, piece) &&
           !set_any(aims_of(atlas, piece->kind, piece->side), atlas->board->words);
}

static void add_run(Theatre *theatre, const Piece *piece, Word *aims) {
    Atlas *atlas = &theatre->atlas;
    set_copy(aims, aims_of(atlas, piece->kind, piece->side), atlas->board->words);
    if (set_has(aims, piece->point, atlas->board->words)) {
        judge_arrival(theatre, piece->side, piece->point);
        return;
    }
    DistanceMap *map = survey_map(&theatre->survey, piece);
    const Point aim = distance_nearest(map, aims, MAX_SLOTS);
    if (aim != NOWHERE)
        survey_add(&theatre->survey,
                   (Attack){.route = {piece, aim, ENDING_ARRIVAL, distance_of(map, aim, MAX_SLOTS)},
                            .value = INT64_MAX,
                            .focus = aim});
}

static void sort_pieces(Theatre *theatre) {
    Atlas *atlas = &theatre->atlas;
    Word *aims = atlas_new_set(atlas);
    int free_pieces[SIDE_COUNT] = {0};
    for (const Piece *piece = atlas->pieces; aims && piece < atlas->pieces + atlas->piece_count; piece++) {
        const int64_t value = atlas->referee->program->kinds[piece->kind].value;
        if (is_free(atlas, piece)) {
            theatre->is_crowded |= ++free_pieces[piece->side] > MOST_FREE_PIECES;
            theatre->free_material += piece->side == theatre->side ? value : -value;
        } else if (atlas_has_reach(atlas, piece)) {
            add_run(theatre, piece, aims);
        }
        theatre->is_crowded |= theatre->survey.attack_count > MOST_FRONTS;
        if (theatre->is_crowded)
            return;
    }
}

/* Only the moves that the other side has to spare count in a race: a threat and its answer cancel out. */
static void fight_front(Theatre *theatre, Front *front, State *stage) {
    Atlas *atlas = &theatre->atlas;
    const Route route = front->zone.attack->route;
    SkirmishTerms terms = {.mover = state_mover(atlas->referee->program, atlas->state),
                           .most_nodes = FRONT_NODES};
    const bool has_lead = terms.mover == route.piece->side;
    skirmish_stage(&theatre->survey, &front->zone, NULL, stage);
    front->status = skirmish_fight(atlas, &front->zone, stage, terms);
    front->arrival = UNREACHABLE;
    if (front->status != ZONE_PROTECT)
        return;
    terms.is_race = true;
    terms.most_passes = route.length - has_lead;
    for (int delay = 0;
         delay < LONGEST_DELAY && skirmish_fight(atlas, &front->zone, stage, terms) != ZONE_PROTECT; delay++)
        terms.most_passes++;
    front->arrival = 2 * terms.most_passes + has_lead;
    note_arrival(theatre, route.piece->side, front->arrival);
}

static void open_fronts(Theatre *theatre, Move last) {
    Atlas *atlas = &theatre->atlas;
    const Program *program = atlas->referee->program;
    State *stage = atlas_allocate(atlas, &atlas->arena, 1, program->state_size);
    theatre->survey = survey_new(atlas);
    if (!stage || !theatre->survey.maps)
        return;
    sort_pieces(theatre);
    /* One that changed its kind on arriving no longer heads anywhere. */
    const int waiter = !state_mover(program, atlas->state);
    const PieceStep step = last == NO_MOVE ? (PieceStep){.kind = NO_INDEX} : piece_step(program, last);
    if (step.kind != NO_INDEX && !step.is_strike &&
        set_has(aims_of(atlas, step.kind, waiter), step.to, atlas->board->words))
        judge_arrival(theatre, waiter, step.to);
    for (size_t index = 0; !theatre->is_crowded && index < theatre->survey.attack_count; index++) {
        Front *front = &theatre->fronts[theatre->front_count++];
        *front = (Front){
            .zone = zone_outline(&theatre->survey, &theatre->survey.attacks[index], WHOLE_BUNDLE, false),
            .region.distance = UNREACHABLE};
        if (front->zone.path)
            fight_front(theatre, front, stage);
    }
}

void theatre_open(Theatre *theatre, const Atlas *earlier, const State *state, Move last, int side) {
    *theatre = (Theatre){.side = side, .arrivals = {UNREACHABLE, UNREACHABLE}};
    atlas_follow(&theatre->atlas, earlier, state);
    const Outcome outcome = referee_outcome(earlier->referee, state, DRAWS_SET_ASIDE);
    if (outcome.result == RESULT_WIN)
        note_arrival(theatre, outcome.winner, -1);
    else if (outcome.result == RESULT_ONGOING && atlas_spend(&theatre->atlas, 0))
        open_fronts(theatre, last);
    theatre->standing = theatre_race(theatre->arrivals[side], theatre->arrivals[!side]);
}

void theatre_close(Theatre *theatre) {
    for (size_t index = 0; index < theatre->front_count; index++)
        zone_free(&theatre->fronts[index].zone);
    atlas_close(&theatre->atlas);
}

int32_t theatre_measure(Theatre *theatre, Front *front, int32_t limit) {
    Atlas *atlas = &theatre->atlas;
    front->region = (Region){.distance = UNREACHABLE};
    for (const Piece *piece = atlas->pieces; piece < atlas->pieces + atlas->piece_count; piece++) {
        if (piece->side != theatre->side || !front->zone.path || !is_free(atlas, piece))
            continue;
        const Region region = region_find(&theatre->survey, &front->zone, piece, limit, FRONT_NODES);
        if (region.distance < front->region.distance)
            front->region = region;
    }
    return front->region.distance;
}
