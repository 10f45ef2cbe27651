#include "runtime/commands/solving/solve_construct.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/commands/geometry/sketch.h"
#include "runtime/game/notation.h"
#include "runtime/geometry/construction/replay.h"

enum {
    USUAL_REPLAY_STATES = 500000, /* unless --nodes or --time sets the limit */
    MOST_REPLAYED_MOVES = 4,
};

typedef struct {
    Command *command;
    Solution *solution;
    Atlas atlas;
    Construction plans[2]; /* by PlanKind */
    size_t plan_count;
    Construction *chosen; /* the plan that is explained */
    const Candidate *best;
    Replay replay; /* of the best move, with the counts of all */
    Text notes;    /* lines that follow the explanation */
} Job;

static void say_inapplicable(const Job *job, const char *reason) {
    Command *command = job->command;
    command_put(command, "applies", json_false());
    command_put(command, "reason", json_string(reason));
    if (!option_is_given(&command->options, OPTION_EACH))
        text_format(&command->text, "construction does not apply: %s; try --method lg, or no --method\n",
                    reason);
}

static Replay replay_move(Job *job, Construction *plan, Move move) {
    const Options *options = &job->command->options;
    const bool has_limit = option_is_given(options, OPTION_NODES) || option_is_given(options, OPTION_TIME);
    job->command->budget.activity = "replaying";
    Replay replay = replay_construction(plan, move, has_limit ? UINT64_MAX : USUAL_REPLAY_STATES);
    replay.nodes += job->replay.nodes;
    replay.states += job->replay.states;
    return replay;
}

/* Replays the kept moves in their order, until one is not refuted. */
static void try_plan(Job *job, Construction *plan) {
    for (size_t index = 0; !job->best && index < plan->kept_count && index < MOST_REPLAYED_MOVES; index++) {
        const Candidate *candidate = &plan->candidates[index];
        job->replay = replay_move(job, plan, candidate->move);
        /* That neither side gets through, with passes allowed, says too little without a proof. */
        const bool is_blind = plan->kind == PLAN_PLAY_OUT && candidate->standing == VALUE_DRAW &&
                              candidate->arrival == UNREACHABLE;
        if (job->replay.verdict == REPLAY_OPEN && is_blind)
            return;
        if (job->replay.verdict != REPLAY_REFUTED) {
            job->chosen = plan;
            job->best = candidate;
            return;
        }
        text_add(&job->notes, "the replay shows that ");
        notation_write(job->command->referee, job->atlas.state, candidate->move, &job->notes);
        text_add(&job->notes, job->replay.cannot_lose ? " only draws, where there is a win\n" : " loses\n");
        job->solution->cannot_lose |= job->replay.cannot_lose;
    }
}

static void choose_plan(Job *job) {
    for (PlanKind kind = PLAN_APPROACH; !job->best && kind <= PLAN_PLAY_OUT && atlas_spend(&job->atlas, 0);
         kind++) {
        Construction *plan = &job->plans[job->plan_count++];
        job->command->budget.activity = "constructing";
        construction_open(plan, &job->atlas, job->atlas.state, kind);
        if (!atlas_spend(&job->atlas, 0))
            return;
        if (!job->chosen || job->chosen->candidate_count == 0)
            job->chosen = plan;
        try_plan(job, plan);
    }
    if (job->best || !job->chosen || job->chosen->theatre.standing != VALUE_LOSS ||
        job->chosen->candidate_count == 0)
        return;
    job->replay = replay_move(job, job->chosen, NO_MOVE);
    job->best = job->replay.verdict == REPLAY_LOSES ? job->chosen->candidates : NULL;
    job->solution->cannot_lose |= job->replay.cannot_lose;
}

static bool add_to_line(Solution *solution, Move move) {
    if (!move_list_reserve(&solution->line, 1))
        return false;
    solution->line.moves[solution->line.count++] = move;
    return true;
}

/* Follows the approach against the most stubborn replies, for as long as no region has been entered. */
static bool follow_approach(Job *job, State *state) {
    Referee *referee = job->command->referee;
    Candidate step = *job->best;
    state_copy(referee->program, state, job->atlas.state);
    while (add_to_line(job->solution, step.move)) {
        if (step.reply == NO_MOVE || !step.is_kept)
            return true;
        if (!add_to_line(job->solution, step.reply))
            return false;
        referee_apply(referee, state, step.move);
        text_add(&job->notes, "then after ");
        notation_write(referee, state, step.reply, &job->notes);
        referee_apply(referee, state, step.reply);
        Construction next;
        construction_open(&next, &job->atlas, state, PLAN_APPROACH);
        const bool goes_on = next.kept_count > 0 && atlas_spend(&job->atlas, 0) && next.total <= step.total;
        if (goes_on) {
            step = next.candidates[0];
            text_add(&job->notes, ", at ");
            construction_write_total(&next, NULL, &job->notes);
            text_add(&job->notes, ", comes ");
            notation_write(referee, state, step.move, &job->notes);
        }
        text_add(&job->notes, goes_on ? (step.reply == NO_MOVE ? ", which enters a region\n" : "\n")
                                      : " no move is kept\n");
        construction_close(&next);
        if (!goes_on)
            return true;
    }
    return false;
}

/* A race that is won as the zones stand is only drawn if the other side can then gain on them. One that is
 * level is settled by what follows it, which the zones do not show. */
static Value estimate_value(Job *job, State *state) {
    if (job->chosen->kind == PLAN_APPROACH)
        return job->chosen->aim;
    if (job->best->standing != VALUE_WIN)
        return VALUE_UNKNOWN;
    state_copy(job->command->program, state, job->atlas.state);
    referee_apply(job->command->referee, state, job->best->move);
    Construction defence;
    construction_open(&defence, &job->atlas, state, PLAN_APPROACH);
    const bool can_gain = defence.kept_count > 0 && defence.theatre.standing == VALUE_LOSS;
    construction_close(&defence);
    return can_gain ? VALUE_DRAW : VALUE_WIN;
}

/* The replay takes a position that comes again for a draw. */
static bool is_replay_a_proof(const Program *program) {
    return program->repetition == REPETITION_FREE || program->repetition == REPETITION_DRAWS;
}

/* Without a proof, the race is no guide to the value unless the other pieces are evenly matched. */
static void judge(Job *job, State *state) {
    static const char *const NO_PROOF = "the replay was not finished; --nodes or --time lets it go on";
    Solution *solution = job->solution;
    if (job->replay.verdict == REPLAY_OPEN) {
        solution->value =
            job->chosen->theatre.free_material == 0 ? estimate_value(job, state) : VALUE_UNKNOWN;
        solution->cannot_lose |= job->replay.cannot_lose;
        solution->doubt = NO_PROOF;
        return;
    }
    static const Value VALUES[] = {
        [REPLAY_DRAWS] = VALUE_DRAW, [REPLAY_WINS] = VALUE_WIN, [REPLAY_LOSES] = VALUE_LOSS};
    solution->value = VALUES[job->replay.verdict];
    solution->is_proved = is_replay_a_proof(job->command->program);
}

/* Only the move that was replayed has a value, unless all lose. */
static bool rate_moves(const Job *job) {
    Solution *solution = job->solution;
    const Construction *plan = job->chosen;
    const Value others = solution->value == VALUE_LOSS && !solution->doubt ? VALUE_LOSS : VALUE_UNKNOWN;
    solution->moves = calloc(plan->candidate_count, sizeof *solution->moves);
    if (!solution->moves)
        return false;
    solution->moves[solution->move_count++] = (RatedMove){.move = job->best->move, .value = solution->value};
    for (const Candidate *each = plan->candidates; each < plan->candidates + plan->candidate_count; each++)
        if (each != job->best)
            solution->moves[solution->move_count++] = (RatedMove){.move = each->move, .value = others};
    return true;
}

static void put_replay(Job *job) {
    static const char *const VERDICTS[] = {[REPLAY_OPEN] = "open",
                                           [REPLAY_REFUTED] = "refuted",
                                           [REPLAY_DRAWS] = "draws",
                                           [REPLAY_WINS] = "wins",
                                           [REPLAY_LOSES] = "loses"};
    const Replay *replay = &job->replay;
    command_put(job->command, "replay",
                json_pack("{s:s, s:b, s:b, s:I, s:I}", "verdict", VERDICTS[replay->verdict], "leaves_plan",
                          replay->leaves_plan, "cannot_lose", replay->cannot_lose, "states",
                          (json_int_t)replay->states, "nodes", (json_int_t)replay->nodes));
    if (replay->verdict == REPLAY_REFUTED)
        return;
    if (replay->leaves_plan)
        text_add(
            &job->notes,
            "in some lines the distances mislead, so the replay is free to leave the plan after this move\n");
    text_format(&job->notes, "replayed against all replies, over %" PRIu64 " states: ", replay->states);
    if (replay->verdict == REPLAY_OPEN)
        text_add(&job->notes, replay->cannot_lose ? "it cannot lose, and the rest is open\n"
                                                  : "not finished, and not refuted\n");
    else if (replay->verdict == REPLAY_LOSES)
        text_add(&job->notes, "every move loses\n");
    else
        text_add(&job->notes,
                 replay->verdict == REPLAY_WINS ? "it wins\n" : "it cannot lose, and no strategy wins\n");
}

static const char *why_no_plan(const Job *job) {
    const Theatre *theatre = &job->chosen->theatre;
    if (theatre->is_crowded)
        return "there are too many pieces for the zones to be fought one by one";
    if (theatre->front_count == 0)
        return "no piece is on its way to a point that it heads for";
    if (job->replay.verdict == REPLAY_REFUTED)
        return "the replay refutes what the zones suggest";
    return "no move gains on the zones, which cannot see that a side may be hurt by having to move";
}

static bool answer(Job *job, Error *error) {
    Command *command = job->command;
    choose_plan(job);
    if (!job->chosen)
        return atlas_check(&job->atlas, error);
    /* What was constructed before the budget ran out in the replay is still shown. */
    const Stop stop = command->budget.stop;
    Budget *budget = &command->budget;
    const Budget spent = *budget;
    *budget = (Budget){.memory_limit = spent.memory_limit, .next_check = UINT64_MAX};
    bool is_done = true;
    if (job->chosen->theatre.front_count > 0) {
        json_t *explanation = construction_explain(command, job->chosen, error);
        is_done = explanation != NULL;
        if (is_done)
            command_put(command, "construction", explanation);
    }
    if (is_done && job->best) {
        State *state = atlas_allocate(&job->atlas, &job->atlas.arena, 1, command->program->state_size);
        if (state)
            judge(job, state);
        is_done = (state && rate_moves(job) && follow_approach(job, state)) || error_out_of_memory(error);
    }
    *budget = spent;
    job->solution->cannot_lose &= is_replay_a_proof(command->program);
    if (job->replay.states)
        put_replay(job);
    if (!option_is_given(&command->options, OPTION_EACH))
        text_add(&command->text, text_string(&job->notes));
    if (job->best)
        command_put(command, "applies", json_true());
    else if (stop == STOP_NONE)
        say_inapplicable(job, why_no_plan(job));
    return is_done && atlas_check(&job->atlas, error);
}

bool solve_by_construction(Command *command, const SolveRequest *request, Solution *solution, Error *error) {
    const State *state = line_state(command->line);
    if (request->needs_shortest)
        return error_set(error, ERROR_USAGE,
                         "construction gives no lengths, so --shortest needs another --method");
    if (referee_outcome(command->referee, state, DRAWS_SET_ASIDE).result != RESULT_ONGOING)
        return solve_alphabeta(command->line, request, &command->budget, solution, error);
    Job job = {.command = command, .solution = solution};
    const char *obstacle = construction_obstacle(command->program);
    if (obstacle) {
        say_inapplicable(&job, obstacle);
        return true;
    }
    const bool is_done =
        atlas_open(&job.atlas, command->referee, state, NULL, &command->budget, error) && answer(&job, error);
    /* The replay's work is given with it, and all the rest was done within zones. */
    command->budget.nodes -= job.replay.nodes;
    solution->local_nodes = command->budget.nodes;
    for (size_t index = 0; index < job.plan_count; index++)
        construction_close(&job.plans[index]);
    atlas_close(&job.atlas);
    text_free(&job.notes);
    return is_done;
}
