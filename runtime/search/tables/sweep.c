#include "runtime/search/tables/sweep.h"

#include <stdlib.h>

enum {
    DEEPEST = 64,         /* moves from an entry, through passing states */
    LONGEST_PASSAGE = 6,  /* turns for which a fleeting variable may stay set */
    MOST_MOVES = 1 << 20, /* from one entry */
    NO_RATING = RATING_LIMIT,
};

/* A state between turns whose moves are being made. The steps of a turn count as one move. */
typedef struct {
    StateNumber number;  /* 0 for a passing state, until it needs one */
    uint32_t open_count; /* its moves to states that are not rated yet */
    Rating exit;         /* the best for it of the others' ratings, or NO_RATING */
    Rating ending;       /* its own, if the game is over; or NO_RATING */
    uint32_t passage;    /* the passing states on the way here */
} Node;

bool sweeper_open(Sweeper *sweeper, Library *library, const Game *game) {
    sweeper->library = library;
    sweeper->referee = referee_new(game, 0);
    sweeper->stack = state_new(game->program, DEEPEST + 1);
    sweeper->culprit = state_new(game->program, 1);
    sweeper->material = calloc(game->program->state_size + APART, 1);
    return sweeper->referee && sweeper->stack && sweeper->culprit && sweeper->material;
}

void sweeper_begin(Sweeper *sweeper, MaterialTable *asker, Budget *budget) {
    sweeper->budget = budget;
    sweeper->asker = asker;
    sweeper->journal = NULL;
    sweeper->snag = SNAG_NONE;
    sweeper->moves = sweeper->open_moves = 0;
    sweeper->usual = NULL;
}

void sweeper_forget(Sweeper *sweeper) {
    memset(sweeper->recent, 0, sizeof sweeper->recent);
}

void sweeper_close(Sweeper *sweeper) {
    referee_free(sweeper->referee);
    move_list_free(&sweeper->lists);
    free(sweeper->stack);
    free(sweeper->culprit);
    free(sweeper->material);
}

static State *state_on_stack(const Sweeper *sweeper, size_t depth) {
    return state_at(sweeper->referee->program, sweeper->stack, depth);
}

static void hit_snag(Sweeper *sweeper, Snag snag, const State *culprit) {
    if (sweeper->snag != SNAG_NONE)
        return;
    sweeper->snag = snag;
    if (culprit)
        state_copy(sweeper->referee->program, sweeper->culprit, culprit);
}

/* Returns how much a side likes to move to a state with this rating. A void one overrides all. */
static inline uint32_t appeal(Rating rating) {
    if (rating < RATING_DECIDED)
        return rating == RATING_VOID ? 3 * RATING_LIMIT : RATING_LIMIT;
    return rating_is_loss(rating) ? 3 * RATING_LIMIT - rating : rating;
}

static inline void add_exit(Node *node, Rating rating) {
    if (node->exit == NO_RATING || appeal(rating) > appeal(node->exit))
        node->exit = rating;
}

static inline void record(Sweeper *sweeper, Node *node, StateNumber target) {
    if (!sweeper->journal)
        return;
    if (!node->number) {
        const uint64_t number = (*sweeper->next_extra)++;
        if (number >= NO_STATE)
            budget_halt(sweeper->budget, STOP_MEMORY);
        node->number = (StateNumber)number;
    }
    if (!journal_add(sweeper->journal, node->number, target, sweeper->budget))
        hit_snag(sweeper, SNAG_BUDGET, NULL);
}

static inline void add_open_move(Sweeper *sweeper, Node *node, StateNumber target) {
    node->open_count++;
    sweeper->open_moves++;
    record(sweeper, node, target);
}

/* Returns the rating of a node that has no open moves. */
static Rating rate(const Node *node) {
    if (node->exit == NO_RATING)
        return node->ending;
    return node->exit < RATING_DECIDED ? node->exit
                                       : rating_of(!rating_is_loss(node->exit), rating_turns(node->exit) + 1);
}

Vertex vertex_of_rating(Rating rating) {
    if (rating < RATING_DECIDED)
        return rating == RATING_VOID ? VOID_VERTEX : (Vertex){.verdict = VERDICT_DRAW};
    return (Vertex){.verdict = VERDICT_WIN + rating_is_loss(rating), .number = rating_turns(rating)};
}

/* The best exit is one more move. A drawn one needs no edge, since nothing is ever told along it. */
static Vertex close_node(Sweeper *sweeper, Node *node) {
    if (node->ending != NO_RATING)
        return vertex_of_rating(node->ending);
    if (node->exit != NO_RATING && node->exit != RATING_DRAW)
        record(sweeper, node, node->exit);
    return (Vertex){.number = node->open_count + (node->exit != NO_RATING)};
}

/* Tables hold states that play never reaches, so a fault only makes a state void. */
static void take_fault(Sweeper *sweeper, Node *node) {
    Error error;
    referee_take_fault(sweeper->referee, &error);
    if (error.kind != ERROR_INPUT) {
        budget_halt(sweeper->budget, STOP_MEMORY);
        hit_snag(sweeper, SNAG_BUDGET, NULL);
    }
    add_exit(node, RATING_VOID);
}

static const MaterialView *view_of(Sweeper *sweeper, const State *state) {
    const Census *census = &sweeper->library->census;
    Word *material = sweeper->material;
    census_material(census, state, material);
    Word mixed = 0;
    for (size_t i = 0; i < census->words; i++)
        mixed = 5 * mixed + material[i];
    const MaterialView **recent = &sweeper->recent[key_hash(&mixed, 1) % RECENT_VIEWS];
    if (!*recent || memcmp((*recent)->material, material, census->words * sizeof(Word)) != 0)
        *recent = library_view(sweeper->library, material, sweeper->budget);
    return *recent;
}

static void note_need(Sweeper *sweeper, MaterialTable *needed) {
    const size_t place = library_add_need(sweeper->library, sweeper->asker, needed, sweeper->budget);
    if (!place)
        hit_snag(sweeper, SNAG_BUDGET, NULL);
    else if (place > MOST_TABLES)
        hit_snag(sweeper, SNAG_MANY, NULL);
}

/* Counts a state that is not passing among the node's successors. */
static void look_up(Sweeper *sweeper, Node *node, const State *state) {
    const MaterialView *view = view_of(sweeper, state);
    const uint32_t entry = view && view->table ? locator_find(view->locator, state) : NO_ENTRY;
    if (entry == NO_ENTRY) {
        hit_snag(sweeper,
                 !view                                               ? SNAG_BUDGET
                 : census_is_stray(&sweeper->library->census, state) ? SNAG_STRAY
                                                                     : SNAG_LARGE,
                 state);
        return;
    }
    MaterialTable *table = view->table;
    if (table_is_solved(table)) {
        add_exit(node, ratings_at(&table->ratings, entry));
        return;
    }
    if (!table->first && sweeper->asker)
        note_need(sweeper, table);
    if (!table->first && sweeper->journal)
        hit_snag(sweeper, SNAG_UNSOLVED, NULL);
    sweeper->usual = view;
    add_open_move(sweeper, node, table->first + entry);
}

static Node expand(Sweeper *sweeper, StateNumber number, size_t depth, uint32_t passage);

static void add_extra(Sweeper *sweeper, Node *node) {
    const Vertex vertex = close_node(sweeper, node);
    if (block_fit(&sweeper->extras, (sweeper->extra_count + 1) * sizeof(ExtraVertex), sweeper->budget))
        ((ExtraVertex *)sweeper->extras.bytes)[sweeper->extra_count++] = (ExtraVertex){node->number, vertex};
    else
        hit_snag(sweeper, SNAG_BUDGET, NULL);
}

/* Counts a passing state between turns among the node's successors. */
static void pass_through(Sweeper *sweeper, Node *node, size_t depth) {
    if (node->passage == LONGEST_PASSAGE) {
        hit_snag(sweeper, SNAG_LINGERING, state_on_stack(sweeper, depth));
        return;
    }
    Node passing = expand(sweeper, 0, depth, node->passage + 1);
    if (!passing.open_count) {
        add_exit(node, rate(&passing));
        return;
    }
    if (sweeper->journal)
        add_extra(sweeper, &passing);
    add_open_move(sweeper, node, passing.number);
}

static size_t make_moves(Sweeper *sweeper, Node *node, size_t depth);

static void arrive_unusually(Sweeper *sweeper, Node *node, size_t depth) {
    const State *state = state_on_stack(sweeper, depth);
    if (!census_is_passing(&sweeper->library->census, state))
        look_up(sweeper, node, state);
    else if (!state_is_mid_turn(sweeper->referee->program, state))
        pass_through(sweeper, node, depth);
    else if (!make_moves(sweeper, node, depth))
        add_exit(node, RATING_VOID);
}

/* Most moves lead to the same unsolved table as the move before. */
static inline void arrive(Sweeper *sweeper, Node *node, const State *state, size_t depth) {
    const MaterialView *usual = sweeper->usual;
    const uint32_t entry = usual ? locator_find(usual->locator, state) : NO_ENTRY;
    if (entry == NO_ENTRY)
        arrive_unusually(sweeper, node, depth);
    else
        add_open_move(sweeper, node, usual->table->first + entry);
}

/* Makes the moves of the state at this depth of the stack, and returns how many there are. */
static size_t make_moves(Sweeper *sweeper, Node *node, size_t depth) {
    Referee *referee = sweeper->referee;
    const State *state = state_on_stack(sweeper, depth);
    const size_t first = sweeper->lists.count;
    const size_t count = referee_moves(referee, state, &sweeper->lists);
    sweeper->moves += count;
    if (depth == DEEPEST || sweeper->moves > sweeper->most_moves)
        hit_snag(sweeper, SNAG_LONG_TURN, state);
    if (!budget_spend(sweeper->budget, count + !count))
        hit_snag(sweeper, SNAG_BUDGET, NULL);
    for (size_t i = 0; i < count && sweeper->snag == SNAG_NONE && !referee_has_fault(referee); i++) {
        State *next = state_on_stack(sweeper, depth + 1);
        state_copy(referee->program, next, state);
        referee_apply(referee, next, sweeper->lists.moves[first + i]);
        if (!referee_has_fault(referee))
            arrive(sweeper, node, next, depth + 1);
    }
    sweeper->lists.count = first;
    return count;
}

static Node expand(Sweeper *sweeper, StateNumber number, size_t depth, uint32_t passage) {
    Referee *referee = sweeper->referee;
    const State *state = state_on_stack(sweeper, depth);
    Node node = {.number = number, .exit = NO_RATING, .ending = NO_RATING, .passage = passage};
    if (!make_moves(sweeper, &node, depth)) {
        const Outcome outcome = referee_outcome(referee, state, DRAWS_SET_ASIDE);
        if (!referee_has_fault(referee))
            node.ending = outcome.result == RESULT_WIN
                              ? rating_of(outcome.winner != state_mover(referee->program, state), 0)
                              : RATING_DRAW;
    }
    if (referee_has_fault(referee))
        take_fault(sweeper, &node);
    return node;
}

bool sweep_state(Sweeper *sweeper, const State *state, Rating *rating) {
    Node node = {.exit = NO_RATING};
    if (census_is_passing(&sweeper->library->census, state)) {
        sweeper->most_moves = sweeper->moves + MOST_MOVES;
        state_copy(sweeper->referee->program, sweeper->stack, state);
        node = expand(sweeper, 0, 0, 0);
        *rating = rate(&node);
    } else {
        look_up(sweeper, &node, state);
        *rating = node.exit;
    }
    return sweeper->snag == SNAG_NONE && !node.open_count;
}

Vertex sweep_entry(Sweeper *sweeper, uint32_t entry) {
    const MaterialTable *table = sweeper->asker;
    if (!index_state(sweeper->referee->program, &table->index, entry, sweeper->stack))
        return VOID_VERTEX;
    sweeper->most_moves = sweeper->moves + MOST_MOVES;
    Node node = expand(sweeper, table->first + entry, 0, 0);
    return close_node(sweeper, &node);
}
