/* One side, the keeper, tries not to lose. Each of its states has one move chosen, and each of the other's
 * has all. A loss spreads back, and makes a state of the keeper choose its next move. When nothing is left to
 * look at, the states that are not lost are closed under the choices, which is the proof. */
#include "runtime/geometry/construction/replay.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/geometry/stage.h"
#include "runtime/search/graph/packing.h"
#include "runtime/search/graph/store.h"

enum { CAPTURE_SCORE = 1 << 24, RUN_SCORE = 1 << 20, FAR = 1 << 10 };

/* What binds the constructing side in a state. It is a part of the state's key. */
typedef enum { BOUND_BY_NOTHING, BOUND_BY_APPROACH, BOUND_BY_FIRST_MOVE } Binding;

typedef struct {
    uint32_t last_link; /* one more than its index, or 0 */
    bool is_lost, is_expanded;
} Vertex;

/* A vertex that has a move to the one whose link this is. */
typedef struct {
    StateNumber parent;
    uint32_t earlier;
} Link;

typedef struct {
    Move move;
    int32_t score;
} ScoredMove;

typedef struct {
    Atlas atlas;
    const Program *program;
    Referee *referee;
    Budget *budget;
    const Construction *construction;
    Move first_move;
    bool is_strict; /* the approach binds after the first move too */
    int keeper;
    uint64_t most_states;

    Store store;
    Block vertices, links, stack, losses, scored;
    size_t link_count, stack_count, loss_count;
    Packer *packer;
    Word *key;
    State *state, *next;
    Word *aims; /* a set for each kind and side */
    MoveList moves;
} Replayer;

static Vertex *vertex_at(const Replayer *self, StateNumber number) {
    return (Vertex *)self->vertices.bytes + number;
}

static bool append_number(Replayer *self, Block *block, size_t *count, StateNumber number) {
    if (!block_fit(block, (*count + 1) * sizeof number, self->budget))
        return false;
    ((StateNumber *)block->bytes)[(*count)++] = number;
    return true;
}

static void push(Replayer *self, StateNumber number) {
    if (!vertex_at(self, number)->is_expanded)
        append_number(self, &self->stack, &self->stack_count, number);
}

static Key key_of(const Replayer *self, const State *state, Binding binding) {
    self->key[0] = binding;
    return key_of_words(self->key, 1 + packer_pack(self->packer, state, self->key + 1));
}

static StateNumber add_vertex(Replayer *self, const State *state, Binding binding) {
    const Key key = key_of(self, state, binding);
    const StateNumber count = self->store.count;
    if (!block_fit(&self->vertices, ((size_t)count + 1) * sizeof(Vertex), self->budget))
        return NO_STATE;
    const StateNumber number = store_add(&self->store, &key, self->budget);
    if (number == count)
        *vertex_at(self, number) = (Vertex){0};
    return number;
}

/* Makes `parent` depend on the state in `next`. Returns false if that is lost. */
static bool depend(Replayer *self, StateNumber parent, Binding binding) {
    const StateNumber child = add_vertex(self, self->next, binding);
    if (child == NO_STATE || !block_fit(&self->links, (self->link_count + 1) * sizeof(Link), self->budget))
        return true;
    Vertex *vertex = vertex_at(self, child);
    if (vertex->is_lost)
        return false;
    ((Link *)self->links.bytes)[self->link_count++] = (Link){parent, vertex->last_link};
    vertex->last_link = (uint32_t)self->link_count;
    push(self, child);
    return true;
}

static const Word *aims_of(const Replayer *self, int kind, int side) {
    return self->aims + (size_t)(kind * SIDE_COUNT + side) * self->atlas.board->words;
}

static int32_t attack_length(Atlas *atlas, const Piece *piece, Point end) {
    DistanceMap map = distance_map_to(atlas, piece, end, ENDING_ATTACK);
    const int32_t length = distance_of(&map, piece->point, FAR);
    return length < FAR ? length : FAR;
}

/* Returns the run of a piece that heads somewhere, or one without a piece. */
static Route run_of(Replayer *self, const Piece *piece) {
    DistanceMap map = distance_map_from(&self->atlas, piece);
    const Word *aims = aims_of(self, piece->kind, piece->side);
    const Point end = set_has(aims, piece->point, self->atlas.board->words)
                          ? piece->point
                          : distance_nearest(&map, aims, FAR);
    return end == NOWHERE ? (Route){0} : (Route){piece, end, ENDING_ARRIVAL, distance_of(&map, end, FAR)};
}

/* Returns whether an enemy attacks the point, and no friend but `piece` does. */
static bool is_exposed(Replayer *self, const Piece *piece, Point point) {
    Atlas *atlas = &self->atlas;
    bool is_attacked[SIDE_COUNT] = {false};
    for (const Piece *other = atlas->pieces; other < atlas->pieces + atlas->piece_count; other++)
        if (other->point != piece->point)
            is_attacked[other->side] |= atlas_captures(atlas, other, other->point, point);
    return is_attacked[!piece->side] && !is_attacked[piece->side];
}

/* Captures come first, then the safe steps of a run, and then the steps that near the most runs. */
static int32_t score_move(Replayer *self, const Route *runs, size_t run_count, Piece piece, Point to) {
    Atlas *atlas = &self->atlas;
    if (atlas_piece_at(atlas, to))
        return CAPTURE_SCORE;
    const Piece moved = {piece.kind, piece.side, to};
    int32_t score = 0;
    for (const Route *run = runs; run < runs + run_count; run++) {
        if (run->piece->point == piece.point)
            return is_exposed(self, &piece, to) ? -RUN_SCORE : RUN_SCORE;
        const int32_t gain =
            attack_length(atlas, &piece, run->piece->point) - attack_length(atlas, &moved, run->piece->point);
        score += 2 * gain + attack_length(atlas, &piece, run->end) - attack_length(atlas, &moved, run->end);
    }
    return score;
}

static int compare_scored(const void *left_move, const void *right_move) {
    const ScoredMove *left = left_move;
    const ScoredMove *right = right_move;
    if (left->score != right->score)
        return left->score > right->score ? -1 : 1;
    return (left->move > right->move) - (left->move < right->move);
}

static void order_moves(Replayer *self) {
    if (!block_fit(&self->scored, (self->moves.count + 1) * sizeof(ScoredMove), self->budget))
        return;
    ScoredMove *scored = self->scored.bytes;
    atlas_move_to(&self->atlas, self->state);
    Route runs[MOST_FRONTS];
    size_t run_count = 0;
    for (size_t index = 0; index < self->atlas.piece_count && run_count < MOST_FRONTS; index++) {
        runs[run_count] = run_of(self, &self->atlas.pieces[index]);
        run_count += runs[run_count].piece != NULL;
    }
    const int mover = state_mover(self->program, self->state);
    for (size_t index = 0; index < self->moves.count; index++) {
        const PieceStep step = piece_step(self->program, self->moves.moves[index]);
        const Piece piece = {step.kind, mover, step.from};
        scored[index] =
            (ScoredMove){self->moves.moves[index],
                         step.kind == NO_INDEX ? 0 : score_move(self, runs, run_count, piece, step.to)};
    }
    qsort(scored, self->moves.count, sizeof *scored, compare_scored);
    for (size_t index = 0; index < self->moves.count; index++)
        self->moves.moves[index] = scored[index].move;
}

/* Cuts the listed moves down to those that are kept. Returns what binds the side after them. */
static Binding keep_constructed(Replayer *self) {
    Construction construction;
    construction_open(&construction, &self->atlas, self->state, PLAN_APPROACH);
    const bool has_entered = construction.theatre.standing >= self->construction->aim;
    if (!has_entered) {
        self->moves.count = construction.kept_count;
        for (size_t index = 0; index < construction.kept_count; index++)
            self->moves.moves[index] = construction.candidates[index].move;
    }
    construction_close(&construction);
    return has_entered ? BOUND_BY_NOTHING : BOUND_BY_APPROACH;
}

/* Lists the moves that may be made in `state`, and returns what binds the side after them. */
static Binding list_moves(Replayer *self, Binding binding) {
    self->moves.count = 0;
    if (!referee_moves(self->referee, self->state, &self->moves))
        return binding;
    const int mover = state_mover(self->program, self->state);
    if (binding == BOUND_BY_FIRST_MOVE) {
        self->moves.moves[0] = self->first_move;
        self->moves.count = 1;
        return self->is_strict ? BOUND_BY_APPROACH : BOUND_BY_NOTHING;
    }
    if (binding == BOUND_BY_APPROACH && mover == self->construction->theatre.side)
        binding = keep_constructed(self);
    if (binding == BOUND_BY_NOTHING)
        order_moves(self);
    return binding;
}

static Outcome make_move(Replayer *self, Move move) {
    budget_spend(self->budget, 1);
    state_copy(self->program, self->next, self->state);
    return referee_play(self->referee, self->next, move);
}

static bool is_loss(const Replayer *self, Outcome outcome) {
    return outcome.result == RESULT_WIN && outcome.winner != self->keeper;
}

/* Chooses the first move that is not known to lose. */
static bool choose_move(Replayer *self, StateNumber number, Binding binding) {
    for (size_t index = 0; index < self->moves.count; index++) {
        const Outcome outcome = make_move(self, self->moves.moves[index]);
        if (outcome.result == RESULT_ONGOING ? depend(self, number, binding) : !is_loss(self, outcome))
            return true;
    }
    return false;
}

/* The most dangerous move goes on the stack last, and so is followed first. */
static bool withstand_all(Replayer *self, StateNumber number, Binding binding) {
    for (size_t index = self->moves.count; index-- > 0;) {
        const Outcome outcome = make_move(self, self->moves.moves[index]);
        if (outcome.result == RESULT_ONGOING ? !depend(self, number, binding) : is_loss(self, outcome))
            return false;
    }
    return true;
}

/* Loads the vertex into `state`, and returns what binds the side there. */
static Binding load(const Replayer *self, StateNumber number) {
    const Word *words = store_words(&self->store, number);
    packer_unpack(self->packer, words + 1, self->state);
    return (Binding)words[0];
}

static void lose(Replayer *self, StateNumber number) {
    vertex_at(self, number)->is_lost = true;
    append_number(self, &self->losses, &self->loss_count, number);
}

static void expand(Replayer *self, StateNumber number) {
    const Binding binding = list_moves(self, load(self, number));
    const bool is_keeper = state_mover(self->program, self->state) == self->keeper;
    vertex_at(self, number)->is_expanded = true;
    if (!(is_keeper ? choose_move(self, number, binding) : withstand_all(self, number, binding)))
        lose(self, number);
}

static void spread_loss(Replayer *self, StateNumber number) {
    for (uint32_t place = vertex_at(self, number)->last_link; place && atlas_spend(&self->atlas, 0);) {
        const Link link = ((const Link *)self->links.bytes)[place - 1];
        place = link.earlier;
        if (vertex_at(self, link.parent)->is_lost)
            continue;
        load(self, link.parent);
        if (state_mover(self->program, self->state) == self->keeper)
            expand(self, link.parent);
        else
            lose(self, link.parent);
    }
}

static bool is_needed(const Replayer *self, StateNumber number) {
    for (uint32_t place = vertex_at(self, number)->last_link; place;) {
        const Link *link = (const Link *)self->links.bytes + place - 1;
        if (!vertex_at(self, link->parent)->is_lost)
            return true;
        place = link->earlier;
    }
    return number == 0;
}

typedef enum { KEEPING_OPEN, KEEPING_HOLDS, KEEPING_FAILS } Keeping;

static Keeping settle(Replayer *self) {
    while (!vertex_at(self, 0)->is_lost) {
        if (!atlas_spend(&self->atlas, 0) || self->store.count > self->most_states)
            return KEEPING_OPEN;
        if (self->loss_count > 0) {
            spread_loss(self, ((const StateNumber *)self->losses.bytes)[--self->loss_count]);
            continue;
        }
        if (self->stack_count == 0)
            return KEEPING_HOLDS;
        const StateNumber number = ((const StateNumber *)self->stack.bytes)[--self->stack_count];
        if (!vertex_at(self, number)->is_expanded && is_needed(self, number))
            expand(self, number);
    }
    return atlas_spend(&self->atlas, 0) ? KEEPING_FAILS : KEEPING_OPEN;
}

static Keeping try_keeping(Replayer *self, int keeper, Binding binding, Replay *replay) {
    self->keeper = keeper;
    self->link_count = self->stack_count = self->loss_count = 0;
    Keeping keeping = KEEPING_OPEN;
    if (add_vertex(self, self->construction->theatre.atlas.state, binding) != NO_STATE) {
        push(self, 0);
        keeping = settle(self);
    }
    replay->states += self->store.count;
    store_free(&self->store, self->budget);
    return keeping;
}

/* A draw needs both sides to hold, and a win needs the other side to fail against the strategy. */
static ReplayVerdict judge(Replayer *self, Replay *replay) {
    const int side = self->construction->theatre.side;
    if (self->first_move == NO_MOVE) {
        const Keeping defence = try_keeping(self, side, BOUND_BY_NOTHING, replay);
        replay->cannot_lose = defence == KEEPING_HOLDS;
        if (defence == KEEPING_OPEN)
            return REPLAY_OPEN;
        return defence == KEEPING_HOLDS ? REPLAY_REFUTED : REPLAY_LOSES;
    }
    if (self->construction->aim == VALUE_WIN) {
        const Keeping defence = try_keeping(self, !side, BOUND_BY_FIRST_MOVE, replay);
        if (defence != KEEPING_HOLDS)
            return defence == KEEPING_FAILS ? REPLAY_WINS : REPLAY_OPEN;
    }
    const Keeping own = try_keeping(self, side, BOUND_BY_FIRST_MOVE, replay);
    if (own != KEEPING_HOLDS)
        return own == KEEPING_FAILS ? REPLAY_REFUTED : REPLAY_OPEN;
    replay->cannot_lose = true;
    const Keeping theirs = try_keeping(self, !side, BOUND_BY_NOTHING, replay);
    if (theirs != KEEPING_FAILS)
        return theirs == KEEPING_HOLDS ? REPLAY_DRAWS : REPLAY_OPEN;
    const bool wins = self->construction->aim != VALUE_WIN &&
                      try_keeping(self, !side, BOUND_BY_FIRST_MOVE, replay) == KEEPING_FAILS;
    return wins ? REPLAY_WINS : REPLAY_REFUTED;
}

static bool open_replayer(Replayer *self) {
    Atlas *atlas = &self->atlas;
    const size_t sorts = (size_t)self->program->kind_count * SIDE_COUNT;
    self->packer = packer_new(self->program);
    if (!self->packer)
        return budget_halt(self->budget, STOP_MEMORY);
    self->key = atlas_allocate(atlas, &atlas->arena, 1 + packer_most_words(self->packer), sizeof(Word));
    self->state = atlas_allocate(atlas, &atlas->arena, 1, self->program->state_size);
    self->next = atlas_allocate(atlas, &atlas->arena, 1, self->program->state_size);
    self->aims = atlas_allocate(atlas, &atlas->arena, sorts * atlas->board->words, sizeof(Word));
    for (size_t sort = 0; self->aims && sort < sorts; sort++)
        referee_aims(self->referee, atlas->state, (int)sort / SIDE_COUNT, (int)sort % SIDE_COUNT,
                     self->aims + sort * atlas->board->words);
    return atlas_spend(atlas, 0);
}

Replay replay_construction(Construction *construction, Move move, uint64_t most_states) {
    const Atlas *root = &construction->theatre.atlas;
    Replayer self = {.program = root->referee->program,
                     .referee = root->referee,
                     .budget = root->budget,
                     .construction = construction,
                     .first_move = move,
                     .most_states = most_states};
    Replay replay = {0};
    const uint64_t before = self.budget->nodes;
    atlas_follow(&self.atlas, root, root->state);
    self.is_strict = construction->kind == PLAN_APPROACH && move != NO_MOVE;
    if (open_replayer(&self))
        replay.verdict = judge(&self, &replay);
    if (replay.verdict == REPLAY_REFUTED && self.is_strict) {
        self.is_strict = false;
        replay.leaves_plan = true;
        replay.verdict = judge(&self, &replay);
    }
    replay.cannot_lose |= replay.verdict == REPLAY_WINS;
    replay.nodes = self.budget->nodes - before;
    Block *const blocks[] = {&self.vertices, &self.links, &self.stack, &self.losses, &self.scored};
    for (size_t index = 0; index < sizeof blocks / sizeof(Block *); index++)
        block_free(blocks[index], self.budget);
    free(self.packer);
    move_list_free(&self.moves);
    atlas_close(&self.atlas);
    return replay;
}
