/* The game interface: all that an algorithm sees of a game, whichever engine runs it. */
#ifndef ABG_GAME_GAME_H
#define ABG_GAME_GAME_H

#include "runtime/ir/machine.h"

/* How to run any entry without native code. The engine folder supplies it. */
typedef struct {
    void *(*open)(const Program *program); /* NULL without memory */
    void (*close)(void *runner);
    int64_t (*run)(void *runner, Entry entry, Machine *machine, State *state, int64_t a, int64_t b);
} Fallback;

/* Where native code comes from. The engine folder supplies it. */
typedef struct {
    /* Returns code that has the hot entry and lasts as long as the game, or NULL for now. `seconds`
     * is how long this referee has interpreted the entry since it last asked. */
    const NativeCode *(*find)(void *source, Entry entry, double seconds);
    void *source;
} Supplier;

/* A program on an engine. Threads may share it. */
typedef struct Game Game;
struct Game {
    const Program *program;
    const Supplier *native; /* NULL if the game stays on the interpreter */
    const Fallback *fallback;
    Game **images, **readers; /* one of each for each of the program's mappings */
};

/* How a referee times an entry that it interprets: one call in `stride` stands for them all. */
typedef struct {
    uint32_t calls, stride;
    double seconds;
} Meter;

/* Applies a game's rules, for one thread. A rule that goes wrong (a value out of range, a side stuck
 * with no target) or a failed allocation leaves a fault in it. Answers are then meaningless but safe,
 * so a search need only test referee_has_fault() once a position. Threads may ask about one copy of a
 * state, except in questions of claims and of models' instances, which try moves on it. */
typedef struct {
    const Game *game;
    const Program *program;
    Machine machine;
    void *runner, *scratch;
    size_t scratch_size;
    NativeEntry *entries[HOT_ENTRY_COUNT]; /* NULL until the supplier has one */
    Meter meters[HOT_ENTRY_COUNT];
} Referee;

/* Zero is an empty list. */
typedef struct {
    Move *moves;
    size_t count, capacity;
} MoveList;

typedef enum { RESULT_ONGOING, RESULT_DRAW, RESULT_WIN } Result;

typedef struct {
    Result result;
    int winner;     /* a side, for RESULT_WIN */
    int64_t margin; /* the winner's, in a game that ends with a score; otherwise 0 */
} Outcome;

/* Whether the draws by repetition and by quiet turns apply. Perft and solvers set them aside. */
typedef enum { DRAWS_SET_ASIDE, DRAWS_APPLIED } HistoryDraws;

/* Returns a referee for `game`, which must outlive it, or NULL without memory. */
Referee *referee_new(const Game *game, uint64_t seed);

/* Releases it. NULL is allowed. */
void referee_free(Referee *referee);

/* Returns whether a fault has happened. */
static inline bool referee_has_fault(const Referee *referee) {
    return referee->machine.fault != FAULT_NONE;
}

/* Records a failed allocation as the fault, unless there is one already. */
void referee_lack_memory(Referee *referee);

/* The same for answers that cannot all be true, which only code that was not made from source gives. */
void referee_note_contradiction(Referee *referee);

/* Clears a fault of the rules, which need not cope with a state that play never reaches; a lack of memory or
 * time stays. Returns whether there was a fault of either sort. */
bool referee_forgive(Referee *referee);

/* Turns the fault into an error that names the rule and its line, and clears it. Returns false. */
bool referee_take_fault(Referee *referee, Error *error);

/* Overwrite `state` with the start, or with no pieces and each variable's initial value. */
void referee_start(Referee *referee, State *state);
void referee_blank(Referee *referee, State *state);

/* Runs `settle` on a state that was set up rather than played. */
void referee_settle(Referee *referee, State *state);

/* Gives the turn to `side` in a state between turns, and settles it: the null move. */
void referee_give_turn(Referee *referee, State *state, int side);

/* Appends the legal moves, each once, and returns their number. A finished game has none. */
size_t referee_moves(Referee *referee, const State *state, MoveList *list);

/* The same for an unfinished game, but it may leave out moves whose only argument is a point that is not
 * among `points`. */
size_t referee_moves_at(Referee *referee, const State *state, const Word *points, MoveList *list);

/* Gives the turn to the other side, between turns, as referee_give_turn() does. Returns false, with the
 * state spoilt, if a `forbid` rules that out, as it does in check. */
bool referee_pass(Referee *referee, State *state);

/* Returns what ENTRY_GOAL_TEST or ENTRY_GOAL_BIND says of a goal's instance. */
int64_t referee_ask_goal(Referee *referee, Entry entry, const State *state, Move instance, int owner,
                         int64_t number);

/* Appends what ENTRY_GOAL_TRIES or ENTRY_GOAL_MATTERS emits. `zone` may be NULL. */
void referee_hint(Referee *referee, Entry entry, const State *state, Move instance, int owner, int64_t number,
                  const Word *zone, MoveList *list);

/* Runs an entry for models, with `zones` as its two inputs. Returns its result; or if `list` is not NULL,
 * appends what it emits and returns how many. */
int64_t referee_ask_model(Referee *referee, Entry entry, const State *state, Move instance, int64_t question,
                          const Word *const zones[INPUT_COUNT], MoveList *list);

/* Returns the number of legal moves, without listing them. */
uint64_t referee_count_moves(Referee *referee, const State *state);

/* Plays a legal move, which is one step of a turn. */
void referee_apply(Referee *referee, State *state, Move move);

/* Returns how the game stands. In the middle of a turn it is always going on. */
Outcome referee_outcome(Referee *referee, const State *state, HistoryDraws draws);

/* Plays a legal move and returns the outcome, with the history draws set aside. It is quicker than
 * the two calls, since the game is known not to have ended before the move. */
Outcome referee_play(Referee *referee, State *state, Move move);

/* Returns the sum of referee_count_moves() after each of these legal moves. */
uint64_t referee_count_after(Referee *referee, const State *state, const Move *moves, size_t count);

/* Returns what the file's `evaluate` makes of a state for `side`, or 0 if it has none. */
int64_t referee_evaluate(Referee *referee, const State *state, int side);

/* Ask a question of runtime/ir/claims.h. The first appends the numbers that are emitted, and counts them.
 * The second lets the code see the list, and returns its answer. */
size_t referee_tell(Referee *referee, const State *state, int64_t question, Move move, MoveList *numbers);
int64_t referee_read(Referee *referee, State *state, int64_t question, const MoveList *numbers);

/* Returns a legal move, each as likely, or NO_MOVE. */
Move referee_random_move(Referee *referee, const State *state);

/* Plays random moves on `state` until the game ends or `limit` are played, and adds their number to
 * `*played`. Each legal move is as likely; in a game whose rules can fault, they are the moves that
 * referee_random_move() would give. The outcome has no margin. */
Outcome referee_playout(Referee *referee, State *state, uint64_t limit, uint64_t *played);

/* The same, but the states stay in the history, so that another call can go on with the game. */
Outcome referee_play_on(Referee *referee, State *state, uint64_t limit, uint64_t *played);

/* What came of several playouts. */
typedef struct {
    uint32_t wins[SIDE_COUNT], draws, unfinished;
    uint64_t moves;
} Batch;
enum { LARGEST_BATCH = (1 << TALLY_BITS) - 1 };

/* Runs playouts from one state, of at most `limit` moves each, which is below 2^23. It saves the cost of
 * beginning each anew, and is only for a game without a repetition rule. */
Batch referee_playouts(Referee *referee, const State *state, uint32_t games, uint32_t limit);

/* Sets `result` to where a piece goes in one step from any of `points`, alone on the board with the
 * variables of `state`. `mode` sums REACH_CAPTURING and REACH_REVERSED. `obstacles`, which may be
 * NULL, are added to the board's own. `result` is none of the other sets. */
void referee_reach(Referee *referee, const State *state, int kind, int side, int mode, const Word *points,
                   const Word *obstacles, Word *result);

/* Sets `result` to the points that a piece heads for. Returns true if the file declares them, and
 * false if they come from targets and promotions, when enemy pieces end zones too. */
bool referee_aims(Referee *referee, const State *state, int kind, int side, Word *result);

/* Appends the text of a move whose rule is written. */
void referee_spell(Referee *referee, const State *state, Move move, Text *text);

/* Returns whether the `expect` of this number holds, in a program built for its tests. */
bool referee_probe(Referee *referee, const State *state, int64_t number);

/* Makes room for `more` moves. Returns false without memory. */
bool move_list_reserve(MoveList *list, size_t more);

/* Releases the list's memory and leaves it empty. */
void move_list_free(MoveList *list);

#endif
