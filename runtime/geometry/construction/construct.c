#include "runtime/geometry/construction/construct.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/geometry/stage.h"

typedef struct {
    Construction *construction;
    Theatre *root;
    Atlas *atlas;
    const Program *program;
    State *moved, *answered;
    MoveList replies;
} Builder;

const char *construction_obstacle(const Program *program) {
    if (program->board.shape == BOARD_NONE)
        return "the game has no board";
    if (program->turn_order != TURNS_ALTERNATE)
        return "the game's turns are concurrent";
    if (program->pending_field != NO_INDEX)
        return "a turn of the game may have several steps";
    return NULL;
}

static bool is_goal(const Front *front) {
    return front->region.distance != UNREACHABLE;
}

static const Piece *main_of(const Front *front) {
    return front->zone.attack->route.piece;
}

static void find_goals(Construction *construction) {
    Theatre *root = &construction->theatre;
    for (Front *front = root->fronts; front < root->fronts + root->front_count; front++) {
        const bool is_own = main_of(front)->side == root->side;
        const int32_t earliest = 2 * front->zone.attack->route.length - 1;
        const bool would_help =
            is_own ? front->status != ZONE_PROTECT &&
                         theatre_race(earliest, root->arrivals[!root->side]) >= construction->aim
                   : front->status == ZONE_PROTECT &&
                         theatre_race(root->arrivals[root->side], front->arrival) < construction->aim;
        if (!would_help ||
            (!is_own && construction->aim == VALUE_WIN && root->arrivals[root->side] == UNREACHABLE))
            continue;
        if (theatre_measure(root, front, MAX_SLOTS) != UNREACHABLE)
            construction->total += front->region.distance;
    }
}

static Point point_after(const Program *program, Point point, Move move) {
    const PieceStep step = piece_step(program, move);
    return step.from == point && !step.is_strike ? step.to : point;
}

/* Returns a goal's distance in the theatre of a later position, if it is at most `limit`. */
static int32_t distance_later(const Builder *builder, const Front *goal, Theatre *later, Move move,
                              Move reply) {
    const bool is_own = main_of(goal)->side == builder->root->side;
    const Point point = point_after(builder->program, main_of(goal)->point, is_own ? move : reply);
    for (Front *front = later->fronts; front < later->fronts + later->front_count; front++)
        if (main_of(front)->point == point && main_of(front)->side == main_of(goal)->side)
            return theatre_measure(later, front, builder->construction->total + 1);
    const bool was_taken = !is_own && !stage_holds(builder->program, builder->moved, *main_of(goal));
    return was_taken ? 0 : UNREACHABLE;
}

static bool advances_a_front(const Builder *builder, Move move) {
    const Theatre *root = builder->root;
    for (const Front *front = root->fronts; front < root->fronts + root->front_count; front++)
        if (piece_step(builder->program, move).from == main_of(front)->point)
            return true;
    return false;
}

/* Makes the reply the candidate's if no region has been entered and it leaves the greatest total so far. */
static void judge_reply(const Builder *builder, Candidate *candidate, Move reply) {
    const Theatre *root = builder->root;
    state_copy(builder->program, builder->answered, builder->moved);
    referee_apply(builder->atlas->referee, builder->answered, reply);
    Theatre later;
    theatre_open(&later, builder->atlas, builder->answered, reply, root->side);
    if (later.standing < builder->construction->aim) {
        Candidate judged = {.move = candidate->move, .reply = reply, .nearer = candidate->nearer};
        int64_t total = 0;
        for (size_t index = 0; index < root->front_count; index++)
            if (is_goal(&root->fronts[index]))
                total += judged.distances[index] =
                    distance_later(builder, &root->fronts[index], &later, candidate->move, reply);
        /* With nowhere left to go and the aim not reached, the regions were not what they seemed. */
        judged.total = total == 0 || total > UNREACHABLE ? UNREACHABLE : (int32_t)total;
        if (candidate->reply == NO_MOVE || judged.total > candidate->total ||
            (judged.total == candidate->total && advances_a_front(builder, reply)))
            *candidate = judged;
    }
    theatre_close(&later);
}

static int32_t count_nearer(const Builder *builder, Move move) {
    const PieceStep step = piece_step(builder->program, move);
    const Theatre *root = builder->root;
    int32_t count = 0;
    for (const Front *front = root->fronts; front < root->fronts + root->front_count; front++) {
        const Region *region = &front->region;
        if (!is_goal(front) || step.from != region->piece->point)
            continue;
        DistanceMap map = distance_map_from(builder->atlas, &(Piece){step.kind, root->side, step.to});
        count += set_has(region->gateways, step.to, builder->atlas->board->words) ||
                 distance_nearest(&map, region->gateways, region->distance - 1) != NOWHERE;
    }
    return count;
}

static void judge_approach(Builder *builder, Candidate *candidate) {
    const int32_t before = builder->construction->total;
    Referee *referee = builder->atlas->referee;
    candidate->nearer = count_nearer(builder, candidate->move);
    builder->replies.count = 0;
    referee_moves(referee, builder->moved, &builder->replies);
    for (size_t index = 0; index < builder->replies.count && candidate->total < before; index++)
        judge_reply(builder, candidate, builder->replies.moves[index]);
    candidate->is_kept = candidate->total < before;
    if (builder->replies.count > 0)
        return;
    const Outcome outcome = referee_outcome(referee, builder->moved, DRAWS_SET_ASIDE);
    candidate->is_kept = outcome.result == RESULT_WIN ? outcome.winner == builder->root->side
                                                      : builder->construction->aim == VALUE_DRAW;
}

static void judge_play_out(const Builder *builder, Candidate *candidate) {
    Theatre later;
    theatre_open(&later, builder->atlas, builder->moved, candidate->move, builder->root->side);
    candidate->standing = later.standing;
    candidate->arrival = later.arrivals[later.side];
    candidate->is_kept = later.standing >= builder->construction->aim;
    theatre_close(&later);
}

static int compare_candidates(const void *left_candidate, const void *right_candidate) {
    const Candidate *left = left_candidate;
    const Candidate *right = right_candidate;
    if (left->is_kept != right->is_kept)
        return left->is_kept ? -1 : 1;
    if (left->standing != right->standing)
        return left->standing > right->standing ? -1 : 1;
    if (left->arrival != right->arrival)
        return left->arrival < right->arrival ? -1 : 1;
    if (left->total != right->total)
        return left->total < right->total ? -1 : 1;
    if (left->nearer != right->nearer)
        return right->nearer - left->nearer;
    return (left->move > right->move) - (left->move < right->move);
}

static void judge_moves(Builder *builder) {
    Construction *construction = builder->construction;
    Atlas *atlas = builder->atlas;
    MoveList moves = {0};
    referee_moves(atlas->referee, atlas->state, &moves);
    construction->candidates = atlas_allocate(atlas, &atlas->arena, moves.count, sizeof(Candidate));
    for (size_t index = 0; index < moves.count && atlas_spend(atlas, 0); index++) {
        Candidate *candidate = &construction->candidates[construction->candidate_count++];
        *candidate = (Candidate){.move = moves.moves[index], .reply = NO_MOVE};
        state_copy(builder->program, builder->moved, atlas->state);
        referee_apply(atlas->referee, builder->moved, candidate->move);
        if (construction->kind == PLAN_APPROACH)
            judge_approach(builder, candidate);
        else
            judge_play_out(builder, candidate);
        construction->kept_count += candidate->is_kept;
    }
    if (construction->candidate_count > 1)
        qsort(construction->candidates, construction->candidate_count, sizeof(Candidate), compare_candidates);
    move_list_free(&moves);
}

void construction_open(Construction *construction, const Atlas *earlier, const State *state, PlanKind kind) {
    const Program *program = earlier->referee->program;
    *construction = (Construction){.kind = kind};
    Theatre *root = &construction->theatre;
    Atlas *atlas = &root->atlas;
    theatre_open(root, earlier, state, NO_MOVE, state_mover(program, state));
    /* A loss is no aim, but a move of its own, such as a capture, may yet mend it. */
    construction->aim = root->standing == VALUE_LOSS ? VALUE_DRAW : root->standing;
    if (kind == PLAN_APPROACH && root->standing == VALUE_DRAW)
        construction->aim = VALUE_WIN;
    if (kind == PLAN_APPROACH && root->standing != VALUE_WIN)
        find_goals(construction);
    if (kind == PLAN_APPROACH ? construction->total == 0 : root->front_count == 0)
        return;
    Builder builder = {construction,
                       root,
                       atlas,
                       program,
                       .moved = atlas_allocate(atlas, &atlas->arena, 1, program->state_size),
                       .answered = atlas_allocate(atlas, &atlas->arena, 1, program->state_size)};
    judge_moves(&builder);
    move_list_free(&builder.replies);
}

void construction_close(Construction *construction) {
    theatre_close(&construction->theatre);
}
