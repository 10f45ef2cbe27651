/* What a verb is, and what it is given. To add one, define `const Verb verb_NAME` in verbs/NAME.c
 * and name it in verbs.def; or do so in compiler/driver, if it needs source or is abg's alone. */
#ifndef ABG_COMMANDS_COMMAND_H
#define ABG_COMMANDS_COMMAND_H

#include <jansson.h>

#include "runtime/base/cluster.h"
#include "runtime/commands/options.h"
#include "runtime/formats/record.h"
#include "runtime/game/line.h"

typedef enum {
    STATUS_ANSWER, /* an answer */
    STATUS_FAULT,  /* a fault in the user's file, position or move, or a check that failed */
    STATUS_USAGE,  /* a wrong call */
    STATUS_BUDGET, /* a budget ran out first */
} Status;

/* What the frame prepares for a verb. Each level takes the options of those before it. */
typedef enum {
    NEEDS_NOTHING,  /* --json, --help */
    NEEDS_SOURCE,   /* `path`, unopened; -D */
    NEEDS_PROGRAM,  /* `program`; --unoptimised */
    NEEDS_GAME,     /* `game`, `referee`, `line` at the start, `budget`; --engine, budgets, --seed */
    NEEDS_POSITION, /* `line` at the position; --position, --record, --at, --moves, --turn, --each */
} Needs;

/* How long a verb runs, which decides the engine under `--engine auto`. */
typedef enum {
    PACE_BRIEF,  /* the interpreter */
    PACE_VARIED, /* cached code, or else the interpreter until a thread has compiled what proves hot */
    PACE_LONG,   /* waits for native code, as a measurement of speed must */
} Pace;

typedef struct Command Command;

typedef struct {
    const char *name;
    const char *summary;  /* for the help: lower case, no full stop */
    const char *operands; /* those after GAME, such as "MOVE" or "[FILE...]"; NULL for none */
    size_t least_operands, most_operands;
    Needs needs;
    Pace pace;
    bool spreads;           /* over the ranks that mpirun launches; see team.h */
    const Option *options;  /* an OPTION_LIST of those it may take beyond its level's, or NULL */
    const Option *required; /* an OPTION_LIST of those it must be given, or NULL */

    /* Puts the answer in both `text` and `json`, and prints nothing: the frame prints one of them.
     * On false the frame prints what is there and then the error, whose kind gives the exit status;
     * so a verb whose budget runs out fills in what it knows and returns budget_error(). With --each
     * it is called once a position. */
    bool (*run)(Command *command, Error *error);
} Verb;

/* The program that the verbs run in: abg, or an executable that abg built. */
typedef struct {
    const char *name;         /* for usage lines and messages */
    const Verb *const *verbs; /* its own, beside the runtime's, ending in NULL; or NULL */

    /* A built executable has a `program`, perhaps `native` code, and no GAME operand. */
    const Program *program;
    const NativeCode *native;

    /* Otherwise this opens `command->path`, for the frame to release; or returns NULL with an error. */
    Program *(*open)(Command *command, Error *error);

    /* The same for `serve`, which opens it again when it changes. This reports warnings too, and appends the
     * path of each file that the game is made from, followed by a NUL. */
    Program *(*reload)(Command *command, Text *paths, bool *is_source, Error *error);
} Host;

struct Command {
    const Host *host;
    const Verb *verb;
    Options options;
    const char *path;            /* the GAME operand; NULL in a built executable */
    const char *const *operands; /* those after it */
    size_t operand_count;
    const Cluster *cluster; /* NULL for a process alone. Only rank 0's answer is printed */
    bool has_met;           /* the other ranks */

    /* As far as the verb's `needs` reach, and otherwise NULL. The verb may play on the line. */
    const Program *program;
    const Game *game;
    Referee *referee;
    Line *line;
    Collection records;   /* the games in the --record file */
    const Record *record; /* the one to start from, or NULL */
    Budget budget;        /* started just before the verb runs */

    /* If it is not NULL, a long verb may call this with an object that holds its answer so far, and then
     * draws no progress of its own. It takes the object over. */
    void (*preview)(Command *command, json_t *partial);

    Text text;     /* the answer for a person: whole lines */
    json_t *json;  /* the answer for a script: an object */
    Text remarks;  /* whole lines for standard error, such as diagnostics; printed in either case */
    Status status; /* a verb that returns true sets STATUS_FAULT here if its check failed */
    bool has_coloured_remarks; /* standard error is a terminal that takes colour */
    bool has_left_thread;      /* one is still compiling; see engine_close() */
    bool has_lost_memory;      /* a part of `json` could not be made */
};

/* Runs the call in `arguments`, as main() receives them, and returns the exit status. */
int command_main(const Host *host, int count, char **arguments);

/* Returns how many threads the verb may use: --threads, or else the cores. */
unsigned command_threads(const Command *command);

/* Fails if `path`, to which an answer is to be written, names a game's own file. */
bool command_may_write(const char *path, Error *error);

/* Sets a key of the JSON answer and takes over `value`. If that is NULL, as after a failed
 * allocation, the command ends with that error. */
void command_put(Command *command, const char *key, json_t *value);

/* Adds `seconds` and `engine` to the JSON answer, and a line that says both to the text unless there
 * is to be one line a position. `work`, which may be NULL, opens that line: "549946 nodes". */
void command_put_effort(Command *command, const char *work);

/* Sets a key of another JSON object in the same way. */
void command_set(Command *command, json_t *object, const char *key, json_t *value);

/* Appends `value` to a JSON array and takes it over, as command_put() does. */
void command_append(Command *command, json_t *array, json_t *value);

/* Each returns a new JSON value, or NULL without memory. Bytes that are not UTF-8 become U+FFFD. */
json_t *json_of_string(const char *string);
json_t *json_of_text(const Text *text);
json_t *json_take_text(Text *text); /* and releases the text */
json_t *json_of_point(const Board *board, Point point);
json_t *json_of_points(const Board *board, const Word *set);
json_t *json_of_move(Referee *referee, const State *state, Move move);
json_t *json_of_position(Referee *referee, const State *state);
json_t *json_of_sides(const Program *program, const uint64_t counts[SIDE_COUNT]); /* by name */

#endif
