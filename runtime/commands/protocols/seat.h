/* An engine's place at a game: the rules, the line of play and the agent. A protocol that changes a param
 * opens another seat, and gives up the old one only if that succeeds. */
#ifndef ABG_COMMANDS_PROTOCOLS_SEAT_H
#define ABG_COMMANDS_PROTOCOLS_SEAT_H

#include "runtime/commands/command.h"
#include "runtime/search/agent.h"

typedef struct {
    const char *agent; /* as --agent takes it; NULL for the one that suits the game */
    uint32_t threads;
    size_t memory; /* in bytes */
} SeatChoices;

typedef struct {
    Command *command;
    const Program *program;
    Game *game;
    Referee *referee;
    Line *line;

    SeatChoices choices;
    Agent *agent;
    AgentSetup setup; /* its `seconds` and `nodes` are the most that the call allows a move, or 0 */

    Program *compiled; /* the program, unless that is the command's */
    Setting *settings; /* what it was compiled with */
    size_t setting_count;
    Arena arena;
} Seat;

/* Returns what the call's options choose, with `memory` bytes unless it has --memory. */
SeatChoices seat_choices(const Command *command, size_t memory);

/* Returns a seat at the start of the command's program, or NULL with an error. */
Seat *seat_open(Command *command, SeatChoices choices, Error *error);

/* Returns a seat like this one with the game compiled afresh under these params, or NULL with an error. It
 * fails in a built executable if a param would change. */
Seat *seat_vary(const Seat *seat, const Setting *changes, size_t count, SeatChoices choices, Error *error);

/* Releases it. NULL is allowed. */
void seat_close(Seat *seat);

/* Replaces the agent with one that remembers nothing. On failure the old one stays. */
bool seat_renew_agent(Seat *seat, Error *error);

/* Returns the seconds to spend on a move. `moves` are to be made in the time `left`; 0 means all of them. */
double seat_allot(double left, double increment, int64_t moves);

/* Return a limit, where 0 is none, cut down to what the call allows a move. */
double seat_cap_seconds(const Seat *seat, double seconds);
uint64_t seat_cap_nodes(const Seat *seat, uint64_t nodes);

/* Returns whether the list has the move. */
bool move_list_has(const MoveList *list, Move move);

#endif
