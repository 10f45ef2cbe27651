#include "runtime/commands/protocols/uci_search.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/base/threads.h"
#include "runtime/commands/agents.h"
#include "runtime/commands/protocols/uci_moves.h"
#include "runtime/commands/protocols/uci_score.h"
#include "runtime/game/state.h"
#include "runtime/search/agents/walk.h"
#include "runtime/search/perft.h"

static const double REPORT_INTERVAL = 1, LATER_STEP_SECONDS = 0.01;

struct UciSearch {
    Seat *seat;
    const Voice *voice;
    UciOrder order;
    pthread_t thread;

    /* The thread's own. */
    Walk walk;
    Agent *agent, *analyst; /* `agent` is the seat's, or else `analyst` */
    Arena arena;
    Budget watch;
    double reported, pawn;

    pthread_mutex_t lock; /* over what follows */
    pthread_cond_t has_news;
    bool is_stopped, is_hit;
    volatile sig_atomic_t is_interrupted;
};

static void write_effort(UciSearch *search, uint64_t nodes, Text *text) {
    const double seconds = search->reported = budget_seconds(&search->watch);
    text_format(text, " time %.0f nodes %" PRIu64 " nps %.0f", 1000 * seconds, nodes,
                (double)nodes / fmax(seconds, 0.001));
}

static void say_choice(UciSearch *search, const Choice *choice, uint64_t nodes) {
    const int side = state_mover(search->walk.program, line_state(search->walk.line));
    Text text = {0};
    Text turns = {0};
    text_format(&text, "info depth %zu", choice->depth ? (size_t)choice->depth : choice->line.count);
    uci_write_score(choice, side, search->pawn, &text);
    write_effort(search, nodes, &text);
    uci_write_turns(search->walk.line, &choice->line, &turns);
    if (turns.length)
        text_format(&text, " pv %s", turns.bytes);
    text_free(&turns);
    voice_say_text(search->voice, &text);
}

static void report_depth(const Choice *choice, const Budget *budget) {
    UciSearch *search = budget->context;
    say_choice(search, choice, search->watch.nodes + budget->nodes);
}

static void report_effort(const Budget *budget) {
    UciSearch *search = budget->context;
    if (budget_seconds(&search->watch) - search->reported < REPORT_INTERVAL)
        return;
    Text text = {0};
    text_add(&text, "info");
    write_effort(search, search->watch.nodes + budget->nodes, &text);
    voice_say_text(search->voice, &text);
}

/* The interface is the arbiter, and may play on past a repetition or a run of quiet turns. */
static bool overlook_history(UciSearch *search, Error *error) {
    Walk *walk = &search->walk;
    if (referee_outcome(walk->referee, walk->state, DRAWS_APPLIED).result == RESULT_ONGOING)
        return true;
    if (walk->program->quiet_field != NO_INDEX)
        state_put_integer(walk->state, &walk->program->fields[walk->program->quiet_field], 0, 0);
    return line_restart(walk->line, walk->state, 0, error);
}

/* Only alpha-beta can keep to a depth, or to some of the moves. */
static bool pick_agent(UciSearch *search, Error *error) {
    const Seat *seat = search->seat;
    const char *name = seat->choices.agent ? seat->choices.agent : agents_usual(seat->program);
    search->agent = seat->agent;
    if ((!search->order.depth && !search->order.candidates.count) ||
        strncmp(name, "alphabeta", strlen("alphabeta")) == 0)
        return true;
    AgentSetup setup = seat->setup;
    setup.setting_count = 0;
    search->agent = search->analyst = agents_open("alphabeta", setup, &search->arena, error);
    return search->agent != NULL;
}

static bool think(UciSearch *search, bool has_limits, Choice *choice, Error *error) {
    const UciOrder *order = &search->order;
    const MoveList *candidates = order->candidates.count ? &order->candidates : NULL;
    agent_instruct(search->agent, has_limits ? order->seconds : 0, has_limits ? order->nodes : 0,
                   (Errand){order->depth, candidates, report_depth});
    if (!agent_choose(search->agent, search->walk.line, &search->watch, choice, error))
        return false;
    if (candidates && !move_list_has(candidates, choice->line.moves[0])) {
        choice->line.moves[0] = candidates->moves[0]; /* it was stopped before it had weighed any */
        choice->line.count = 1;
    }
    return true;
}

/* Waits until the answer is wanted. Returns whether the search is then to go on within its limits. */
static bool await_word(UciSearch *search) {
    pthread_mutex_lock(&search->lock);
    while (!search->is_stopped && !search->is_hit)
        pthread_cond_wait(&search->has_news, &search->lock);
    const bool goes_on = !search->is_stopped;
    __atomic_store_n(&search->is_interrupted, !goes_on, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&search->lock);
    return goes_on;
}

/* Adds steps to a choice that ends within its first turn. */
static bool complete_turn(UciSearch *search, Choice *choice, Error *error) {
    Line *line = search->walk.line;
    const size_t length = line_length(line);
    Choice later = {0};
    bool is_done = line_play(line, choice->line.moves[0], error);
    agent_instruct(search->agent, LATER_STEP_SECONDS, search->order.nodes, (Errand){0});
    for (size_t i = 1; is_done && state_is_mid_turn(search->walk.program, line_state(line)); i++) {
        if (i == choice->line.count)
            is_done = agent_choose(search->agent, line, &search->watch, &later, error) &&
                      (choice_add(choice, later.line.moves[0]) || error_out_of_memory(error));
        is_done = is_done && line_play(line, choice->line.moves[i], error);
    }
    while (line_length(line) > length)
        line_undo(line);
    choice_free(&later);
    return is_done;
}

static void say_best(UciSearch *search, const Choice *choice) {
    Text turns = {0};
    uci_write_turns(search->walk.line, &choice->line, &turns);
    char *rest = turns.bytes;
    const char *best = rest ? word_take(&rest) : NULL;
    const char *reply = best ? word_take(&rest) : NULL;
    voice_say(search->voice, "bestmove %s%s%s", best ? best : UCI_NULL_MOVE, reply ? " ponder " : "",
              reply ? reply : "");
    text_free(&turns);
}

static void say_ending(UciSearch *search, Outcome outcome) {
    const int side = state_mover(search->walk.program, search->walk.state);
    voice_say(search->voice, "info depth 0 score %s",
              outcome.result == RESULT_DRAW ? "cp 0"
              : outcome.winner == side      ? "mate 1"
                                            : "mate 0");
}

static void play(UciSearch *search, Error *error) {
    Walk *walk = &search->walk;
    const bool waits = search->order.is_infinite || search->order.is_pondering;
    const bool is_ready = overlook_history(search, error) && pick_agent(search, error);
    const Outcome outcome = referee_outcome(walk->referee, line_state(walk->line), DRAWS_APPLIED);
    Choice choice = {0};
    bool has_choice = is_ready && outcome.result == RESULT_ONGOING && think(search, !waits, &choice, error);
    /* The agent keeps what it has learnt, so a second search goes on from the first. */
    if (waits && await_word(search) && has_choice)
        has_choice = think(search, true, &choice, error);
    if (has_choice && complete_turn(search, &choice, error)) {
        voice_say(search->voice, "info string %s", text_string(&choice.reason));
        say_choice(search, &choice, search->watch.nodes);
    } else if (outcome.result != RESULT_ONGOING) {
        say_ending(search, outcome);
    } else {
        voice_say(search->voice, "info string error: %s", error->message);
        choice.line.count = 0;
    }
    say_best(search, &choice);
    choice_free(&choice);
}

static void say_share(void *context, Move move, uint64_t count) {
    UciSearch *search = context;
    Text text = {0};
    uci_write_move(search->walk.referee, line_state(search->walk.line), move, &text);
    text_format(&text, ": %" PRIu64, count);
    voice_say_text(search->voice, &text);
}

static void count_sequences(UciSearch *search, Error *error) {
    const PerftRequest request = {.depth = (uint32_t)search->order.depth,
                                  .threads = search->seat->choices.threads,
                                  .divide = say_share,
                                  .context = search};
    Budget budget = {.time_limit = search->order.seconds,
                     .node_limit = search->order.nodes,
                     .interrupted = &search->is_interrupted};
    budget_start(&budget);
    uint64_t count = 0;
    if (perft(search->walk.line, &request, &budget, &count, error))
        voice_say(search->voice, "Nodes searched: %" PRIu64, count);
    else
        voice_say(search->voice, "info string error: %s", error->message);
}

static void *run(void *context) {
    UciSearch *search = context;
    Error error = {0};
    if (search->order.is_perft)
        count_sequences(search, &error);
    else
        play(search, &error);
    return NULL;
}

static void release(UciSearch *search) {
    agent_close(search->analyst);
    arena_free(&search->arena);
    walk_close(&search->walk);
    move_list_free(&search->order.candidates);
    pthread_mutex_destroy(&search->lock);
    pthread_cond_destroy(&search->has_news);
    free(search);
}

UciSearch *uci_search_start(Seat *seat, const Voice *voice, UciOrder order, Error *error) {
    UciSearch *search = calloc(1, sizeof *search);
    if (!search) {
        move_list_free(&order.candidates);
        error_out_of_memory(error);
        return NULL;
    }
    *search = (UciSearch){.seat = seat, .voice = voice, .order = order, .pawn = uci_pawn(seat->referee)};
    search->watch =
        (Budget){.interrupted = &search->is_interrupted, .report = report_effort, .context = search};
    budget_start(&search->watch);
    pthread_mutex_init(&search->lock, NULL);
    pthread_cond_init(&search->has_news, NULL);
    if (walk_open(&search->walk, seat->game, 0, error) &&
        walk_follow(&search->walk, seat->line, line_length(seat->line), error) &&
        (threads_start(&search->thread, run, search) ||
         error_set(error, ERROR_SYSTEM, "cannot start a thread for the search")))
        return search;
    release(search);
    return NULL;
}

/* Raises one of the search's flags, once. */
static void tell(UciSearch *search, bool *flag) {
    pthread_mutex_lock(&search->lock);
    if (!*flag)
        __atomic_store_n(&search->is_interrupted, 1, __ATOMIC_RELAXED);
    *flag = true;
    pthread_cond_signal(&search->has_news);
    pthread_mutex_unlock(&search->lock);
}

void uci_search_stop(UciSearch *search) {
    tell(search, &search->is_stopped);
}

void uci_search_hit(UciSearch *search) {
    if (search->order.is_pondering && !search->order.is_infinite)
        tell(search, &search->is_hit);
}

void uci_search_finish(UciSearch *search) {
    if (!search)
        return;
    const UciOrder *order = &search->order;
    const bool has_limit = order->seconds > 0 || order->nodes || order->depth;
    if (order->is_infinite || (order->is_pondering && !search->is_hit) || !has_limit)
        uci_search_stop(search);
    pthread_join(search->thread, NULL);
    release(search);
}
