#include "runtime/geometry/zones/skirmish.h"

#include <stdlib.h>

#include "runtime/base/hash.h"
#include "runtime/game/state.h"
#include "runtime/geometry/stage.h"

enum {
    EXTRA_SPARE_MOVES = 3, /* an escort may need a move for each of the main piece's, and a few to close in */
    DEEPEST_SKIRMISH = 4000,
    FIRST_VERDICT_CAPACITY = 1024,
    IRRELEVANT = INT32_MAX,
};

/* What is known of one position of one zone, by the moves that the main side may spend on other pieces. */
typedef struct {
    uint64_t key;
    int32_t fails_below, succeeds_from;
} Verdict;

struct Verdicts {
    Verdict *table;
    size_t count, capacity;
    uint64_t nodes;
};

/* A move worth trying. The lower ranks come first. */
typedef struct {
    Move move;
    int32_t rank;
    bool advances; /* it is the main piece's next step */
} Try;

typedef struct {
    Atlas *atlas;
    const Program *program;
    Referee *referee;
    Route route;
    const Point *path;
    int side; /* the main piece's */
    Verdicts *verdicts;
    uint64_t last_node;
    bool is_cut_short;
    MoveList moves;
} Fight;

/* A position in a fight. */
typedef struct {
    const State *state;
    int32_t index; /* of the stop on which the main piece stands */
    int32_t spare;
    int32_t passes; /* that the other side may yet make; negative for any number */
    int32_t depth;
} Stand;

static Verdict *find_verdict(const Verdicts *verdicts, uint64_t key) {
    size_t place = key & (verdicts->capacity - 1);
    while (verdicts->table[place].key && verdicts->table[place].key != key)
        place = (place + 1) & (verdicts->capacity - 1);
    return &verdicts->table[place];
}

static bool make_room(Atlas *atlas, Verdicts *verdicts) {
    if (2 * verdicts->count < verdicts->capacity)
        return true;
    Verdicts larger = *verdicts;
    larger.capacity = verdicts->capacity ? 2 * verdicts->capacity : FIRST_VERDICT_CAPACITY;
    larger.table = archive_allocate(atlas, larger.capacity, sizeof *larger.table);
    if (!larger.table)
        return false;
    for (size_t place = 0; place < verdicts->capacity; place++)
        if (verdicts->table[place].key)
            *find_verdict(&larger, verdicts->table[place].key) = verdicts->table[place];
    *verdicts = larger;
    return true;
}

static void remember(Fight *fight, uint64_t key, int32_t spare, bool succeeds) {
    if (fight->is_cut_short || !make_room(fight->atlas, fight->verdicts))
        return;
    Verdict *verdict = find_verdict(fight->verdicts, key);
    if (!verdict->key) {
        *verdict = (Verdict){key, 0, INT32_MAX};
        fight->verdicts->count++;
    }
    if (succeeds)
        verdict->succeeds_from = spare;
    else
        verdict->fails_below = spare + 1;
}

/* The rest of the path names the zone, so that positions further on share what is known. */
static uint64_t key_of(const Fight *fight, Stand stand) {
    const size_t rest = (size_t)(fight->route.length - stand.index) + 1;
    const uint64_t parts[] = {state_hash(fight->program, stand.state),
                              hash_bytes(fight->path + stand.index, rest * sizeof(Point)),
                              fight->route.ending, (uint64_t)stand.passes};
    return hash_bytes(parts, sizeof parts) | UINT64_C(1) << 63;
}

static bool has_piece(const Fight *fight, const State *state, int side, Point point) {
    return stage_holds(fight->program, state, (Piece){NO_INDEX, side, point});
}

/* `next` is scratch. A hop lands beside its victim, so there the move has to be made. */
static bool is_capture(const Fight *fight, const State *state, const Piece *piece, Move move, State *next) {
    if (has_piece(fight, state, !piece->side, piece_step(fight->program, move).to))
        return true;
    const PointList victims = atlas_neighbours(fight->atlas, piece, REACH_CAPTURING, piece->point);
    for (uint32_t each = 0; each < victims.count; each++) {
        if (!has_piece(fight, state, !piece->side, victims.points[each]))
            continue;
        state_copy(fight->program, next, state);
        referee_apply(fight->referee, next, move);
        if (!has_piece(fight, next, !piece->side, victims.points[each]))
            return true;
    }
    return false;
}

static int32_t steps_to(const Fight *fight, const Piece *piece, Point from, Point stop, Ending ending,
                        int32_t limit) {
    DistanceMap map = distance_map_to(fight->atlas, piece, stop, ending);
    return distance_of(&map, from, limit);
}

/* An enemy's step counts if it can then still take or block the main piece. The nearer stops are better. */
static int32_t rank_hindrance(const Fight *fight, Stand stand, const Piece *piece, Point to) {
    for (int32_t ahead = 0; stand.index + ahead <= fight->route.length; ahead++) {
        const Point stop = fight->path[stand.index + ahead];
        const int32_t attack = steps_to(fight, piece, to, stop, ENDING_ATTACK, ahead ? ahead : 1);
        if (attack != UNREACHABLE)
            return 1 + ahead + attack;
        if (ahead > 0 && steps_to(fight, piece, to, stop, ENDING_ARRIVAL, ahead - 1) != UNREACHABLE)
            return 1 + 2 * ahead;
    }
    return IRRELEVANT;
}

/* A friend's step counts if it clears the way, nears a stop or guards one. Guarding the next is best. */
static int32_t rank_help(const Fight *fight, Stand stand, const Piece *piece, Point to) {
    int32_t rank = IRRELEVANT;
    for (int32_t ahead = 0; stand.index + ahead <= fight->route.length; ahead++) {
        const Point stop = fight->path[stand.index + ahead];
        const int32_t after = steps_to(fight, piece, to, stop, ENDING_ATTACK, stand.spare);
        if (after == UNREACHABLE ||
            (after > 1 && steps_to(fight, piece, piece->point, stop, ENDING_ATTACK, after) != UNREACHABLE))
            continue;
        const int32_t here = 2 + 2 * (after ? after : 2) + abs(ahead - 1);
        rank = here < rank ? here : rank;
    }
    return rank;
}

static bool is_in_the_way(const Fight *fight, Stand stand, Point point) {
    Atlas *atlas = fight->atlas;
    if (point_list_has(
            (PointList){fight->path + stand.index, (uint32_t)(fight->route.length - stand.index) + 1}, point))
        return true;
    Word *blocker = calloc(atlas->board->words, sizeof(Word));
    if (!blocker)
        return budget_halt(atlas->budget, STOP_MEMORY);
    set_add(blocker, point);
    const bool can_pass =
        atlas_can_pass(atlas, fight->route.piece, route_step_mode(fight->route, stand.index + 1),
                       fight->path[stand.index], fight->path[stand.index + 1], blocker);
    free(blocker);
    return !can_pass;
}

static bool is_next_step(const Fight *fight, Stand stand, Move move, State *next) {
    const PieceStep step = piece_step(fight->program, move);
    if (step.from != fight->path[stand.index])
        return false;
    if (route_step_mode(fight->route, stand.index + 1) != REACH_CAPTURING)
        return step.to == fight->path[stand.index + 1] && !step.is_strike;
    state_copy(fight->program, next, stand.state);
    referee_apply(fight->referee, next, move);
    return !has_piece(fight, next, !fight->side, fight->route.end);
}

static Try rate_move(const Fight *fight, Stand stand, Move move, State *next) {
    const PieceStep step = piece_step(fight->program, move);
    const Piece piece = {step.kind, state_mover(fight->program, stand.state), step.from};
    if (state_is_mid_turn(fight->program, stand.state))
        return (Try){move, 0, false};
    if (step.kind == NO_INDEX)
        return (Try){move, IRRELEVANT, false};
    if (piece.side != fight->side) {
        const bool flees = fight->route.ending == ENDING_ATTACK && step.from == fight->route.end;
        if (flees || is_capture(fight, stand.state, &piece, move, next))
            return (Try){move, step.to != fight->path[stand.index], false};
        return (Try){move, rank_hindrance(fight, stand, &piece, step.to), false};
    }
    if (is_next_step(fight, stand, move, next))
        return (Try){move, 1, true};
    if (stand.spare == 0 || (step.from == fight->path[stand.index] && !step.is_strike))
        return (Try){move, IRRELEVANT, false};
    if (is_capture(fight, stand.state, &piece, move, next))
        return (Try){move, 0, false};
    return (Try){move, rank_help(fight, stand, &piece, step.to), false};
}

static int compare_tries(const void *left_try, const void *right_try) {
    const Try *left = left_try;
    const Try *right = right_try;
    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    return (left->move > right->move) - (left->move < right->move);
}

/* Rates the listed moves, best first. A friend may also step out of the way of a main piece that is held up.
 */
static void rate_moves(const Fight *fight, Stand stand, Try *tries, State *next) {
    const size_t count = fight->moves.count;
    bool is_held_up = state_mover(fight->program, stand.state) == fight->side && stand.spare > 0 &&
                      !state_is_mid_turn(fight->program, stand.state);
    for (size_t index = 0; index < count; index++) {
        tries[index] = rate_move(fight, stand, fight->moves.moves[index], next);
        is_held_up &= !tries[index].advances;
    }
    for (size_t index = 0; is_held_up && index < count; index++) {
        const PieceStep step = piece_step(fight->program, tries[index].move);
        if (tries[index].rank == IRRELEVANT && step.kind != NO_INDEX &&
            step.from != fight->path[stand.index] && is_in_the_way(fight, stand, step.from))
            tries[index].rank = IRRELEVANT - 1;
    }
    qsort(tries, count, sizeof *tries, compare_tries);
}

static bool count_node(Fight *fight) {
    referee_forgive(fight->referee);
    fight->is_cut_short |= ++fight->verdicts->nodes > fight->last_node || !atlas_spend(fight->atlas, 1);
    return !fight->is_cut_short;
}

static bool make_move(Fight *fight, const State *state, Move move, State *next) {
    state_copy(fight->program, next, state);
    if (move == NO_MOVE)
        referee_give_turn(fight->referee, next, !state_mover(fight->program, state));
    else
        referee_apply(fight->referee, next, move);
    return count_node(fight);
}

static bool gets_through(Fight *fight, Stand stand);

static bool has_way_through(Fight *fight, Stand stand, const Try *tries, size_t count, State *next) {
    const bool is_mid_turn = state_is_mid_turn(fight->program, stand.state);
    for (const Try *try = tries; try < tries + count && try->rank != IRRELEVANT; try++) {
        const Stand after = {next, stand.index + try->advances,
                             stand.spare - (!try->advances && !is_mid_turn), stand.passes, stand.depth + 1};
        if (after.index == fight->route.length && fight->route.ending == ENDING_ATTACK)
            return true;
        if (make_move(fight, stand.state, try->move, next) && gets_through(fight, after))
            return true;
    }
    return false;
}

/* A piece that has arrived may leave the board with the reply, whatever that is; this is no capture. */
static bool survives(Fight *fight, Stand stand, const Try *tries, size_t count, State *next) {
    const Point end = fight->route.end;
    make_move(fight, stand.state, NO_MOVE, next);
    const bool stays = has_piece(fight, next, fight->side, end);
    for (const Try *try = tries; try < tries + count && try->rank <= 1; try++)
        if (make_move(fight, stand.state, try->move, next) && !has_piece(fight, next, fight->side, end) &&
            (stays || piece_step(fight->program, try->move).to == end))
            return false;
    return true;
}

static bool answers_all(Fight *fight, Stand stand, const Try *tries, size_t count, State *next) {
    if (stand.index == fight->route.length)
        return survives(fight, stand, tries, count, next);
    const bool may_pass = !state_is_mid_turn(fight->program, stand.state);
    Stand after = {next, stand.index, stand.spare, stand.passes, stand.depth + 1};
    for (const Try *try = tries; try < tries + count && try->rank != IRRELEVANT; try++)
        if (!make_move(fight, stand.state, try->move, next) || !gets_through(fight, after))
            return false;
    after.passes -= stand.passes > 0;
    return !may_pass || (make_move(fight, stand.state, NO_MOVE, next) && gets_through(fight, after));
}

static bool search(Fight *fight, Stand stand) {
    const bool is_attacking = state_mover(fight->program, stand.state) == fight->side;
    fight->moves.count = 0;
    const size_t count = referee_moves(fight->referee, stand.state, &fight->moves);
    if (count == 0) {
        const Outcome outcome = referee_outcome(fight->referee, stand.state, DRAWS_SET_ASIDE);
        if (outcome.result == RESULT_WIN)
            return outcome.winner == fight->side;
    }
    State *next = state_new(fight->program, 1);
    Try *tries = calloc(count + 1, sizeof *tries);
    bool succeeds = false;
    if (next && tries) {
        rate_moves(fight, stand, tries, next);
        succeeds = is_attacking ? has_way_through(fight, stand, tries, count, next)
                                : answers_all(fight, stand, tries, count, next);
    } else {
        budget_halt(fight->atlas->budget, STOP_MEMORY);
        fight->is_cut_short = true;
    }
    free(tries);
    free(next);
    return succeeds;
}

static bool gets_through(Fight *fight, Stand stand) {
    const Route route = fight->route;
    if (stand.index == route.length && state_mover(fight->program, stand.state) == fight->side)
        return true;
    if ((stand.index < route.length &&
         !has_piece(fight, stand.state, fight->side, fight->path[stand.index])) ||
        (route.ending == ENDING_ATTACK && !has_piece(fight, stand.state, !fight->side, route.end)))
        return false;
    /* It is too late if the other side need only pass from here on. */
    if (stand.passes >= 0 && stand.index < route.length &&
        stand.passes < route.length - stand.index - (state_mover(fight->program, stand.state) == fight->side))
        return false;
    fight->is_cut_short |= stand.depth > DEEPEST_SKIRMISH;
    if (fight->is_cut_short)
        return false;
    /* No more are ever needed, and one number for all makes the more of what is remembered. */
    if (stand.spare > route.length - stand.index + EXTRA_SPARE_MOVES)
        stand.spare = route.length - stand.index + EXTRA_SPARE_MOVES;
    const uint64_t key = key_of(fight, stand);
    const Verdict known = *find_verdict(fight->verdicts, key);
    if (known.key && (stand.spare >= known.succeeds_from || stand.spare < known.fails_below))
        return stand.spare >= known.succeeds_from;
    const bool succeeds = search(fight, stand);
    remember(fight, key, stand.spare, succeeds);
    return succeeds;
}

ZoneStatus skirmish_fight(Atlas *atlas, const Zone *zone, const State *stage, SkirmishTerms terms) {
    const Program *program = atlas->referee->program;
    if (!atlas->archive->verdicts)
        atlas->archive->verdicts = archive_allocate(atlas, 1, sizeof(Verdicts));
    Verdicts *verdicts = atlas->archive->verdicts;
    State *start = state_new(program, 1);
    if (!start)
        budget_halt(atlas->budget, STOP_MEMORY);
    Fight fight = {atlas,          program,
                   atlas->referee, zone->attack->route,
                   zone->path,     zone->attack->route.piece->side,
                   verdicts,       .is_cut_short = true};
    bool succeeds = false;
    if (start && verdicts && atlas_spend(atlas, 0) && make_room(atlas, verdicts)) {
        fight.last_node = verdicts->nodes + terms.most_nodes;
        fight.is_cut_short = false;
        state_copy(program, start, stage);
        referee_give_turn(atlas->referee, start, terms.mover);
        succeeds = gets_through(
            &fight,
            (Stand){.state = start, .spare = INT32_MAX, .passes = terms.is_race ? terms.most_passes : -1});
        referee_forgive(atlas->referee);
    }
    move_list_free(&fight.moves);
    free(start);
    if (fight.is_cut_short)
        return ZONE_UNDECIDED;
    return succeeds ? ZONE_PROTECT : ZONE_INTERCEPT;
}

uint64_t skirmish_nodes(const Atlas *atlas) {
    return atlas->archive && atlas->archive->verdicts ? atlas->archive->verdicts->nodes : 0;
}
