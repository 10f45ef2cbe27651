/* Agents: whatever chooses moves. To add one, define an AgentKind and name it in
 * runtime/commands/agents.def, which opens agents by name. */
#ifndef ABG_SEARCH_AGENT_H
#define ABG_SEARCH_AGENT_H

#include "runtime/base/budget.h"
#include "runtime/game/line.h"

/* A move and the grounds for it. Zero is an empty choice. */
typedef struct {
    MoveList line;  /* the move, which is one step of a turn, and then the play that is expected */
    uint64_t nodes; /* what the budget counted */
    Text reason;    /* for a person: one line without its end, in lower case */
    bool is_proved; /* `outcome` is how the game ends under best play; never for an estimate */
    Outcome outcome;

    /* As far as the agent knows them, and otherwise zero. */
    int depth;      /* the turns that it looked ahead; `value` means nothing without it */
    int64_t value;  /* the evaluation that it expects for the side to move */
    double share;   /* instead, the part of its playouts that the side won */
    int64_t length; /* the most moves until the win that `outcome` names, proved or not */
} Choice;

/* What an engine's protocol may ask of one move. Only `alphabeta` heeds it. Zero asks nothing. */
typedef struct {
    int depth;                  /* the most turns to look ahead */
    const MoveList *candidates; /* the legal moves to choose among; NULL for all */
    void (*progress)(const Choice *choice, const Budget *budget); /* told of each depth that is finished */
} Errand;

/* Zero means no limit, no argument and no settings. The strings outlive the agent. */
typedef struct {
    const Game *game;
    uint64_t seed;
    uint32_t threads;     /* at least 1 */
    double seconds;       /* for each move */
    uint64_t nodes;       /* for each move */
    size_t memory;        /* in bytes, for all that the agent holds */
    const char *argument; /* the MAPPING of `via:MAPPING` */
    const Setting *settings;
    size_t setting_count;
    Errand errand;
    const volatile sig_atomic_t *interrupted; /* as in a Budget, for the work of opening the agent */
} AgentSetup;

typedef struct {
    const char *name;
    const char *argument;        /* what must follow the name, such as "MAPPING"; or NULL */
    const char *const *settings; /* the names of its own settings, ending in NULL; or NULL */
    bool reads_threats;          /* lambda search looks for a forced win before `choose` is asked */

    /* Returns what the agent keeps between moves, or NULL with an error. `setup` outlives that. Both
     * functions are NULL for an agent that keeps nothing, whose `self` is then its AgentSetup. */
    void *(*open)(const AgentSetup *setup, Error *error);
    void (*close)(void *self);

    /* Fills in an empty choice, all but its nodes, for the side to move, which has a move. The line may be
     * any line of the game, though most often it extends the last one; it must be left as it was. A budget
     * that runs out is no failure: the best move so far is the answer. */
    bool (*choose)(void *self, Line *line, Budget *budget, Choice *choice, Error *error);
} AgentKind;

typedef struct Agent Agent;

/* Plays each legal move with the same chance. */
extern const AgentKind agent_random;

/* Returns an agent with a copy of `setup`, or NULL with an error. */
Agent *agent_open(const AgentKind *kind, const AgentSetup *setup, Error *error);

/* Releases it. NULL is allowed. */
void agent_close(Agent *agent);

/* Sets the limits, where zero means none, and the errand for the moves to come. */
void agent_instruct(Agent *agent, double seconds, uint64_t nodes, Errand errand);

/* Replaces `choice` with a legal move for the line, within the agent's own limits. Of `watch` only Ctrl-C,
 * the clock and the progress report apply; the nodes are added to it. Fails if the game is over.
 *
 * Where both sides move at once, the kind is shown a line in which random steps stand in for those that
 * the other side has hidden, so no agent can see them. */
bool agent_choose(Agent *agent, Line *line, Budget *watch, Choice *choice, Error *error);

/* Returns how many of the line's moves come before the present turn, if the side to move may not see
 * the other's part of that turn; and otherwise the line's length. */
size_t agent_visible_length(const Line *line);

/* Returns the text of the setting of this name, or NULL if it is not given. */
const char *agent_setting(const AgentSetup *setup, const char *name);

/* Reads the setting of this name, if it is given, as a number from `least` to `most`. */
bool agent_read_setting(const AgentSetup *setup, const char *name, double least, double most, double *value,
                        Error *error);

/* Appends a move to the choice's line. Returns false without memory. */
bool choice_add(Choice *choice, Move move);

/* Releases the choice's memory and leaves it empty. */
void choice_free(Choice *choice);

#endif
