#include "runtime/commands/protocols/uci.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/commands/protocols/uci_moves.h"
#include "runtime/commands/protocols/uci_options.h"
#include "runtime/commands/protocols/uci_search.h"
#include "runtime/commands/start.h"
#include "runtime/formats/fen.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/include/abg.h"
#include "runtime/search/agents/lookahead.h"

struct Uci {
    Voice voice;
    UciOptions options;
    UciSearch *search; /* the last one, unless it has been waited for */
    bool is_lost;      /* the last position was refused, so any move would be a wrong one */
    bool is_debugging, has_quit;
};

static bool identify(Uci *uci, char **rest, Error *error) {
    (void)rest, (void)error;
    voice_say(&uci->voice, "id name abg %s (%s)", ABG_VERSION, uci->options.seat->program->title);
    voice_say(&uci->voice, "id author the abg project");
    uci_list_options(&uci->options, &uci->voice);
    voice_say(&uci->voice, "uciok");
    return true;
}

static bool set_debugging(Uci *uci, char **rest, Error *error) {
    (void)error;
    uci->is_debugging = !word_split_at(*rest, "off");
    return true;
}

static bool say_ready(Uci *uci, char **rest, Error *error) {
    (void)rest, (void)error;
    voice_say(&uci->voice, "readyok");
    return true;
}

static bool set_option(Uci *uci, char **rest, Error *error) {
    char *name = word_split_at(*rest, "name");
    if (!name)
        return error_set(error, ERROR_INPUT, "write `setoption name NAME value VALUE`");
    char *value = word_split_at(name, "value");
    Text spaced = {0};
    for (const char *word = word_take(&name); word; word = word_take(&name))
        text_format(&spaced, "%s%s", spaced.length ? " " : "", word);
    const bool is_set =
        uci_set_option(&uci->options, text_string(&spaced), value ? word_trim(value) : "", error);
    text_free(&spaced);
    return is_set;
}

static bool begin_game(Uci *uci, char **rest, Error *error) {
    (void)rest;
    return seat_renew_agent(uci->options.seat, error);
}

static bool set_position(Uci *uci, char **rest, Error *error) {
    Line *line = uci->options.seat->line;
    char *moves = word_split_at(*rest, "moves");
    char *fen = word_split_at(*rest, "fen");
    uci->is_lost = true;
    if (fen ? !*word_trim(fen) : !word_split_at(*rest, "startpos"))
        return error_set(error, ERROR_INPUT, "write `position startpos` or `position fen FEN`");
    if (!start_at_text(line, fen ? word_trim(fen) : NULL, error))
        return false;
    for (const char *turn = moves ? word_take(&moves) : NULL; turn; turn = word_take(&moves))
        if (!uci_play_turn(line, turn, error))
            return false;
    uci->is_lost = false;
    return true;
}

typedef enum {
    LIMIT_WTIME,
    LIMIT_BTIME,
    LIMIT_WINC,
    LIMIT_BINC,
    LIMIT_MOVESTOGO,
    LIMIT_DEPTH,
    LIMIT_NODES,
    LIMIT_MATE,
    LIMIT_MOVETIME,
    LIMIT_PERFT,
    LIMIT_TOTAL
} Limit;

typedef struct {
    int64_t values[LIMIT_TOTAL];
    bool is_given[LIMIT_TOTAL];
} Limits;

static Limit find_limit(const char *word) {
    static const char *const names[LIMIT_TOTAL] = {"wtime", "btime", "winc", "binc",     "movestogo",
                                                   "depth", "nodes", "mate", "movetime", "perft"};
    Limit limit = 0;
    while (limit < LIMIT_TOTAL && strcmp(names[limit], word) != 0)
        limit++;
    return limit;
}

/* Only a turn's first step counts, and a word that is no legal move is passed over. */
static void add_candidate(const Seat *seat, char *word, MoveList *candidates) {
    Move move = NO_MOVE;
    Error ignored;
    word[strcspn(word, ",")] = '\0';
    if (uci_read_move(seat->referee, line_state(seat->line), word, &move, &ignored) &&
        !move_list_has(candidates, move) && move_list_reserve(candidates, 1))
        candidates->moves[candidates->count++] = move;
}

static void read_go(const Seat *seat, char *rest, Limits *limits, UciOrder *order) {
    bool lists_moves = false;
    Limit limit = LIMIT_TOTAL;
    for (char *word = word_take(&rest); word; word = word_take(&rest)) {
        int64_t number = 0;
        if (limit < LIMIT_TOTAL && word_is_integer(word, &number)) {
            limits->values[limit] = number;
            limits->is_given[limit] = true;
        } else if (lists_moves) {
            add_candidate(seat, word, &order->candidates);
        }
        limit = find_limit(word);
        lists_moves |= strcmp(word, "searchmoves") == 0;
        order->is_infinite |= strcmp(word, "infinite") == 0;
        order->is_pondering |= strcmp(word, "ponder") == 0;
    }
}

/* Returns a limit brought to lie from 1 to `most`, or 0 if it was not given. */
static int64_t limit_within(const Limits *limits, Limit limit, int64_t most) {
    const int64_t value = limits->values[limit];
    return !limits->is_given[limit] ? 0 : value < 1 ? 1 : value > most ? most : value;
}

static double seconds_for(const Uci *uci, const Limits *limits) {
    const Seat *seat = uci->options.seat;
    const int side = state_mover(seat->program, line_state(seat->line));
    const double fixed = (double)limit_within(limits, LIMIT_MOVETIME, INT64_MAX) / 1000;
    if (!limits->is_given[LIMIT_WTIME + side])
        return fixed;
    const double left = ((double)limits->values[LIMIT_WTIME + side] - (double)uci->options.overhead) / 1000;
    const double allotted =
        seat_allot(left, (double)limits->values[LIMIT_WINC + side] / 1000, limits->values[LIMIT_MOVESTOGO]);
    return fixed > 0 ? fmin(fixed, allotted) : allotted;
}

static UciOrder read_order(const Uci *uci, char *rest) {
    const Seat *seat = uci->options.seat;
    Limits limits = {0};
    UciOrder order = {0};
    read_go(seat, rest, &limits, &order);
    order.seconds = seat_cap_seconds(seat, seconds_for(uci, &limits));
    order.nodes = seat_cap_nodes(seat, (uint64_t)limit_within(&limits, LIMIT_NODES, INT64_MAX));
    order.is_perft = limits.is_given[LIMIT_PERFT];
    order.depth = (int)limit_within(&limits, order.is_perft ? LIMIT_PERFT : LIMIT_DEPTH, LOOKAHEAD_DEPTH);
    const int mate_depth = 2 * (int)limit_within(&limits, LIMIT_MATE, LOOKAHEAD_DEPTH / 2) - 1;
    if (mate_depth > 0 && !order.is_perft) {
        order.depth = order.depth && order.depth < mate_depth ? order.depth : mate_depth;
        /* With candidates the agent does not settle for a longer mate that threats happen to find. */
        if (!order.candidates.count)
            referee_moves(seat->referee, line_state(seat->line), &order.candidates);
    }
    return order;
}

static bool go(Uci *uci, char **rest, Error *error) {
    if (uci->is_lost)
        error_set(error, ERROR_INPUT, "the last position was refused");
    else
        uci->search = uci_search_start(uci->options.seat, &uci->voice, read_order(uci, *rest), error);
    if (!uci->search) {
        voice_say(&uci->voice, "info string error: %s", error->message);
        voice_say(&uci->voice, "bestmove " UCI_NULL_MOVE);
    }
    return true;
}

static bool stop(Uci *uci, char **rest, Error *error) {
    (void)rest, (void)error;
    if (uci->search)
        uci_search_stop(uci->search);
    uci_search_finish(uci->search);
    uci->search = NULL;
    return true;
}

static bool note_hit(Uci *uci, char **rest, Error *error) {
    (void)rest, (void)error;
    if (uci->search)
        uci_search_hit(uci->search);
    return true;
}

static bool quit(Uci *uci, char **rest, Error *error) {
    uci->has_quit = true;
    return stop(uci, rest, error);
}

static bool display(Uci *uci, char **rest, Error *error) {
    (void)rest;
    const Seat *seat = uci->options.seat;
    const State *state = line_state(seat->line);
    const Outcome outcome = referee_outcome(seat->referee, state, DRAWS_APPLIED);
    if (referee_has_fault(seat->referee))
        return line_take_fault(seat->line, error);
    Text text = {0};
    text_add(&text, "Fen: ");
    if (fen_fits(seat->program))
        fen_write(seat->program, state, line_turns(seat->line), &text);
    else
        position_write(seat->referee, state, &text);
    voice_say_text(&uci->voice, &text);
    voice_say(&uci->voice, "Result: %s",
              outcome.result == RESULT_ONGOING ? "*"
              : outcome.result == RESULT_DRAW  ? "1/2-1/2"
              : outcome.winner == 0            ? "1-0"
                                               : "0-1");
    return true;
}

typedef struct {
    const char *name;
    bool (*run)(Uci *uci, char **rest, Error *error); /* NULL if there is nothing to do */
    bool needs_seat;                                  /* so it waits for the search */
} UciCommand;

static const UciCommand COMMANDS[] = {
    {"uci", identify, false},
    {"debug", set_debugging, false},
    {"isready", say_ready, false},
    {"setoption", set_option, true},
    {"register", NULL, false},
    {"ucinewgame", begin_game, true},
    {"position", set_position, true},
    {"go", go, true},
    {"stop", stop, false},
    {"ponderhit", note_hit, false},
    {"quit", quit, false},
    {"d", display, true},
};

/* Unknown words before a command are passed over, as the protocol asks. */
static const UciCommand *take_command(char **rest) {
    for (const char *word = word_take(rest); word; word = word_take(rest))
        for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++)
            if (strcmp(COMMANDS[i].name, word) == 0)
                return &COMMANDS[i];
    return NULL;
}

bool uci_take_line(Uci *uci, char *line) {
    if (uci->is_debugging && *word_trim(line))
        voice_say(&uci->voice, "info string received: %s", line);
    const UciCommand *command = take_command(&line);
    if (!command || !command->run)
        return true;
    if (command->needs_seat) {
        uci_search_finish(uci->search);
        uci->search = NULL;
    }
    Error error = {0};
    if (!command->run(uci, &line, &error))
        voice_say(&uci->voice, "info string error: %s", error.message);
    return !uci->has_quit;
}

Uci *uci_open(Command *command, Voice voice, Error *error) {
    Uci *uci = calloc(1, sizeof *uci);
    if (!uci) {
        error_out_of_memory(error);
        return NULL;
    }
    Seat *seat = seat_open(command, seat_choices(command, (size_t)UCI_USUAL_HASH << 20), error);
    *uci = (Uci){.voice = voice, .options = {seat, UCI_USUAL_OVERHEAD}};
    if (seat)
        return uci;
    free(uci);
    return NULL;
}

void uci_close(Uci *uci) {
    if (!uci)
        return;
    uci_search_finish(uci->search);
    seat_close(uci->options.seat);
    free(uci);
}
