/* What a set of games shows about the rules: who wins, how long it takes, and what never happens. */
#ifndef ABG_COMMANDS_MATCHES_PORTRAIT_H
#define ABG_COMMANDS_MATCHES_PORTRAIT_H

#include "runtime/commands/command.h"
#include "runtime/search/agents/match.h"

typedef struct {
    uint64_t legal, played; /* positions in which the rule had a move; its moves that were made */
    uint64_t last_position; /* that was counted as `legal` */
} RuleUse;

typedef struct {
    const Note *note; /* the target's line */
    uint64_t games;
} Ending;

typedef struct {
    const Program *program;
    uint64_t games, wins[SIDE_COUNT], first_wins, draws;
    uint64_t turns, fewest_turns, most_turns;
    uint64_t positions, choices, most_choices;
    uint64_t repeated, quiet, cut; /* games that no target ended */
    RuleUse *rules;
    Ending *endings;
    size_t ending_count;
    MoveList moves;
} Portrait;

/* Begins an empty portrait of the game whose unfinished position is at the end of `line`. portrait_free()
 * releases it, whether or not this succeeds. */
bool portrait_begin(Portrait *portrait, Line *line, Error *error);
void portrait_free(Portrait *portrait);

/* Adds a game: a Match's `record`, whose context is the portrait. */
bool portrait_record(void *context, const Bout *bout, Line *line, Error *error);

/* Appends the figures to the command's text, indented, and returns them as a JSON object. */
json_t *portrait_report(const Portrait *portrait, Command *command);

#endif
