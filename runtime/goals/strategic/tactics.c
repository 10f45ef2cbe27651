#include "runtime/goals/strategic/tactics.h"

#include "runtime/game/state.h"
#include "runtime/goals/lambda.h"
#include "runtime/goals/points.h"

/* The highest order of threats that an attack may use, and that a defence must survive. */
enum { ATTACK_ORDER = 3, DEFENCE_ORDER = 2 };

typedef struct {
    Matcher *matcher;
    Line *line;
    Goal goal;
    Latches latches; /* the goal's, where it was read */
    Lambda *lambda;  /* NULL until it is needed */
    uint64_t effort;
    MoveList legal, candidates, emitted;
    Error *error;
    bool has_failed;
} Trial;

const char *finding_name(GoalFinding finding) {
    static const char *const names[] = {
        [FINDING_PROVED] = "proved",         [FINDING_OBTAINED] = "obtained",
        [FINDING_SURVIVES] = "survives",     [FINDING_UNVERIFIED] = "unverified",
        [FINDING_NO_MOVE] = "no legal move", [FINDING_REACHED] = "reached already",
        [FINDING_CAN_WAIT] = "can wait",     [FINDING_MISFIT] = "arguments do not suit the goal",
        [FINDING_REFUTED] = "refuted",       [FINDING_OUT_OF_BUDGET] = "out of budget",
    };
    return names[finding];
}

/* Returns whether a list of points that ends in NO_MOVE has one, and steps over the list. */
static bool take_points(const MoveList *emitted, size_t *place, Point point) {
    bool is_there = false;
    for (; *place < emitted->count && emitted->moves[*place] != NO_MOVE; ++*place)
        is_there |= emitted->moves[*place] == point || emitted->moves[*place] == ANY_POINT;
    ++*place;
    return is_there;
}

/* Returns whether the `try` that is emitted at `*place` names the move, and steps over it. */
static bool take_try(const Trial *trial, size_t *place, Move move) {
    Point points[2] = {NOWHERE, NOWHERE};
    const uint32_t count = move_points(trial->matcher->program, move, points);
    const Move rule = trial->emitted.moves[(*place)++];
    const bool starts_there = take_points(&trial->emitted, place, points[0]);
    const bool ends_there = take_points(&trial->emitted, place, points[count ? count - 1 : 0]);
    return starts_there && ends_there && (rule == NO_INDEX || rule == move_rule(move));
}

static int64_t standing_after(const Trial *trial, Move move) {
    const Matcher *matcher = trial->matcher;
    const State *state = line_state(trial->line);
    state_copy(matcher->program, matcher->spare, state);
    referee_apply(matcher->referee, matcher->spare, move);
    return matcher_evaluate(matcher, matcher->spare, state_mover(matcher->program, state));
}

/* Adds a move among the candidates from `first` on, which are in falling order of their `standings`. */
static void add_candidate(Trial *trial, size_t first, int64_t *standings, Move move) {
    MoveList *candidates = &trial->candidates;
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->moves[i] == move)
            return;
    const int64_t standing = standing_after(trial, move);
    size_t place = candidates->count++;
    for (; place > first && standings[place - 1] < standing; place--) {
        candidates->moves[place] = candidates->moves[place - 1];
        standings[place] = standings[place - 1];
    }
    candidates->moves[place] = move;
    standings[place] = standing;
}

/* Lists the legal moves that the emitted `try`s name: in their order, and within each by the evaluation. */
static void find_candidates(Trial *trial) {
    Matcher *matcher = trial->matcher;
    if (!trial->legal.count)
        referee_moves(matcher->referee, line_state(trial->line), &trial->legal);
    trial->candidates.count = 0;
    int64_t *standings = matcher_allocate(matcher, trial->legal.count, sizeof *standings);
    if (!standings || !move_list_reserve(&trial->candidates, trial->legal.count)) {
        referee_lack_memory(matcher->referee);
        return;
    }
    for (size_t start = 0, end = 0; trial->legal.count && start < trial->emitted.count; start = end) {
        const size_t first = trial->candidates.count;
        for (size_t i = 0; i < trial->legal.count; i++) {
            end = start;
            if (take_try(trial, &end, trial->legal.moves[i]))
                add_candidate(trial, first, standings, trial->legal.moves[i]);
        }
    }
}

static void find_tries(Trial *trial, Instance instance) {
    trial->emitted.count = 0;
    matcher_ask(trial->matcher, line_state(trial->line), instance, QUERY_TRIES, &trial->emitted);
    find_candidates(trial);
}

/* A model without a `try` has one all the same: the points that its effect changes. */
static void find_changes(Trial *trial, Instance instance) {
    Matcher *matcher = trial->matcher;
    const uint32_t words = matcher->program->board.words;
    const Move opening[] = {NO_INDEX, ANY_POINT, NO_MOVE};
    const size_t length = sizeof opening / sizeof *opening;
    Word *changed = matcher_allocate(matcher, words, sizeof *changed);
    if (!changed || !move_list_reserve(&trial->emitted, length + (size_t)words * WORD_BITS)) {
        referee_lack_memory(matcher->referee);
        return;
    }
    instance_predict(matcher, line_state(trial->line), instance, matcher->spare);
    states_add_changes(matcher, line_state(trial->line), matcher->spare, changed);
    memcpy(trial->emitted.moves, opening, sizeof opening);
    trial->emitted.count = length;
    SET_FOR_EACH (point, changed, words)
        trial->emitted.moves[trial->emitted.count++] = point;
    find_candidates(trial);
}

/* A budget that runs out drops the goal, and is no failure. */
static void note_result(Trial *trial, bool is_done) {
    /* A later step may overwrite the error. */
    if (!is_done && trial->error->kind == ERROR_SYSTEM)
        referee_lack_memory(trial->matcher->referee);
    if (!is_done && trial->error->kind == ERROR_BUDGET)
        trial->error->kind = ERROR_NONE;
    else
        trial->has_failed |= !is_done;
}

static bool open_lambda(Trial *trial) {
    if (!trial->lambda && trial->matcher->budget->stop == STOP_NONE) {
        trial->lambda =
            lambda_new(trial->line, &trial->goal, ZONES_TRUSTED, trial->matcher->budget, trial->error);
        note_result(trial, trial->lambda != NULL);
    }
    return trial->lambda;
}

static int64_t test_goal(const Trial *trial, Latches *latches) {
    Referee *referee = trial->matcher->referee;
    const State *state = line_state(trial->line);
    return goal_test(&trial->goal, referee, state, referee_outcome(referee, state, DRAWS_SET_ASIDE), NO_ORDER,
                     latches);
}

/* Turns what the attacker can do into a finding for the goal's owner. */
static GoalFinding finding_of(const Trial *trial, bool is_obtained, bool is_proved) {
    if (trial->goal.is_reversed)
        return is_obtained ? FINDING_REFUTED : FINDING_SURVIVES;
    return !is_obtained ? FINDING_REFUTED : is_proved ? FINDING_PROVED : FINDING_OBTAINED;
}

static int order_of(const Trial *trial) {
    return trial->goal.is_reversed ? DEFENCE_ORDER : ATTACK_ORDER;
}

static Verdict search_attack(Trial *trial, uint64_t effort) {
    Verdict verdict = {FINDING_OUT_OF_BUDGET, NO_MOVE, NULL};
    Obtainment answer = {0};
    const ObtainRequest request = {.order = order_of(trial), .effort = effort, .is_hasty = true};
    note_result(trial, lambda_obtain(trial->lambda, request, &answer, trial->error));
    /* The lower orders have been survived, although the effort did not last for the highest. */
    const bool has_survived = trial->goal.is_reversed && answer.order >= 1;
    if (answer.result != OBTAIN_UNKNOWN || has_survived)
        verdict.finding = finding_of(trial, answer.result == OBTAIN_OBTAINED, answer.is_proved);
    if (answer.moves.count)
        verdict.move = answer.moves.moves[0];
    obtainment_free(&answer);
    return verdict;
}

static Verdict search_defence(Trial *trial, uint64_t effort) {
    Verdict verdict = {FINDING_OUT_OF_BUDGET, NO_MOVE, NULL};
    Avoidance answer = {0};
    const AvoidRequest request = {.order = order_of(trial), .effort = effort};
    note_result(trial, lambda_avoid(trial->lambda, request, &answer, trial->error));
    if (answer.result != AVOID_UNKNOWN)
        verdict.finding = finding_of(trial, answer.result == AVOID_LOST, answer.is_proved);
    if (answer.count)
        verdict.move = answer.defences[0].move;
    avoidance_free(&answer);
    return verdict;
}

/* Searches the line's present position, whoever is to move there. */
static Verdict search_goal(Trial *trial, uint64_t effort) {
    const bool attacks =
        state_mover(trial->matcher->program, line_state(trial->line)) == trial->goal.attacker;
    return attacks ? search_attack(trial, effort) : search_defence(trial, effort);
}

/* With no effort it only looks whether the move settles the goal at once. */
static GoalFinding try_move(Trial *trial, Move move, uint64_t effort) {
    if (!line_play(trial->line, move, trial->error)) {
        trial->has_failed = true;
        return FINDING_REFUTED;
    }
    Latches latches = trial->latches;
    const int64_t tested = test_goal(trial, &latches);
    GoalFinding finding = FINDING_OUT_OF_BUDGET;
    if (tested == TESTED_ACHIEVED || tested == TESTED_FAILED)
        finding = finding_of(trial, tested == TESTED_ACHIEVED, true);
    else if (effort)
        finding = search_goal(trial, effort).finding;
    line_undo(trial->line);
    return finding;
}

static Verdict run_plan(Trial *trial, Instance plan) {
    const Matcher *matcher = trial->matcher;
    const char *name = instance_model(matcher->program, plan)->signature.name;
    const int64_t allowed = matcher_ask(matcher, line_state(trial->line), plan, QUERY_EFFORT, NULL);
    const uint64_t effort = allowed > 0 ? (uint64_t)allowed : trial->effort;
    const uint64_t last_node = matcher->budget->nodes + effort;
    find_tries(trial, plan);
    const MoveList *candidates = &trial->candidates;
    for (size_t i = 0; i < candidates->count && !trial->has_failed; i++) {
        const Verdict verdict = {try_move(trial, candidates->moves[i], 0), candidates->moves[i], name};
        if (verdict_holds(verdict))
            return verdict;
    }
    GoalFinding failure = candidates->count ? FINDING_REFUTED : FINDING_NO_MOVE;
    for (size_t i = 0; i < candidates->count && !trial->has_failed; i++) {
        if (!open_lambda(trial) || matcher->budget->stop != STOP_NONE || matcher->budget->nodes >= last_node)
            return (Verdict){FINDING_OUT_OF_BUDGET, NO_MOVE, name};
        /* Half of what is left is kept for the later candidates. */
        const uint64_t left = last_node - matcher->budget->nodes;
        const uint64_t share = i + 1 < candidates->count ? left / 2 + 1 : left;
        const Verdict verdict = {try_move(trial, candidates->moves[i], share), candidates->moves[i], name};
        if (verdict_holds(verdict))
            return verdict;
        if (verdict.finding == FINDING_OUT_OF_BUDGET)
            failure = FINDING_OUT_OF_BUDGET;
    }
    return (Verdict){failure, NO_MOVE, name};
}

static Verdict run_lambda(Trial *trial, uint64_t effort) {
    if (!open_lambda(trial))
        return (Verdict){FINDING_OUT_OF_BUDGET, NO_MOVE, NULL};
    const Verdict verdict = search_goal(trial, effort);
    return verdict_holds(verdict) && verdict.move == NO_MOVE ? (Verdict){FINDING_REACHED, NO_MOVE, NULL}
                                                             : verdict;
}

/* The model's own `try` is its first plan. Lambda search is for a goal to which no plan applies. */
static Verdict run_plans(Trial *trial, Instance instance) {
    const Matcher *matcher = trial->matcher;
    const Program *program = matcher->program;
    const ModelRule *model = instance_model(program, instance);
    const Move goal = matcher_ask(matcher, line_state(trial->line), instance, QUERY_GOAL, NULL);
    Verdict verdict =
        model->has_tries ? run_plan(trial, instance) : (Verdict){FINDING_NO_MOVE, NO_MOVE, NULL};
    for (uint32_t i = 0; i < program->model_count && !verdict_holds(verdict) && !trial->has_failed; i++) {
        const Instance plan = {.packed = goal - move_rule(goal) + i, .owner = instance.owner};
        if (program->models[i].role == ROLE_PLAN && program->models[i].goal == model->goal &&
            matcher_ask(matcher, line_state(trial->line), plan, QUERY_MATCHES, NULL))
            verdict = program->models[i].has_tries ? run_plan(trial, plan) : run_lambda(trial, trial->effort);
        if (!verdict.plan && verdict.finding != FINDING_NO_MOVE)
            verdict.plan = program->models[i].signature.name;
    }
    if (verdict.plan)
        return verdict;
    const int64_t allowed = matcher_ask(matcher, line_state(trial->line), instance, QUERY_EFFORT, NULL);
    return run_lambda(trial, allowed > 0 ? (uint64_t)allowed : trial->effort);
}

/* Returns whether the goal holds although its owner gives the turn away. */
static bool can_wait(Trial *trial) {
    Trial waiting = {.matcher = trial->matcher,
                     .line = matcher_pass(trial->matcher, line_state(trial->line)),
                     .goal = trial->goal,
                     .error = trial->error};
    const bool holds =
        waiting.line && open_lambda(&waiting) && verdict_holds(search_goal(&waiting, trial->effort));
    lambda_free(waiting.lambda);
    trial->has_failed |= waiting.has_failed;
    return holds;
}

/* A goal with an inverse is a race, and worth a move only if it matters who starts. Attacks are searched
 * before defences, since those take longer. */
static Verdict run_race(Trial *trial, Instance instance) {
    const Verdict waits = {FINDING_CAN_WAIT, NO_MOVE, NULL};
    if (trial->goal.is_reversed && can_wait(trial))
        return waits;
    const Verdict verdict = run_plans(trial, instance);
    return verdict_holds(verdict) && !trial->goal.is_reversed && can_wait(trial) ? waits : verdict;
}

static Verdict find_any_move(Trial *trial, Instance instance) {
    if (instance_model(trial->matcher->program, instance)->has_tries)
        find_tries(trial, instance);
    else
        find_changes(trial, instance);
    if (!trial->candidates.count)
        return (Verdict){FINDING_NO_MOVE, NO_MOVE, NULL};
    return (Verdict){FINDING_UNVERIFIED, trial->candidates.moves[0], NULL};
}

/* Returns whether the goal is still to be decided; otherwise the verdict says why not. */
static bool read_goal(Trial *trial, const char *text, Verdict *verdict) {
    const State *state = line_state(trial->line);
    Error misfit = {0};
    *verdict = (Verdict){FINDING_MISFIT, NO_MOVE, NULL};
    if (!goal_read(&trial->goal, trial->matcher->referee, state, state_mover(trial->matcher->program, state),
                   text, &misfit))
        return false;
    const int64_t tested = test_goal(trial, &trial->latches);
    verdict->finding =
        (tested == TESTED_ACHIEVED) != trial->goal.is_reversed ? FINDING_REACHED : FINDING_REFUTED;
    return tested != TESTED_ACHIEVED && tested != TESTED_FAILED;
}

static bool close_trial(Trial *trial) {
    lambda_free(trial->lambda);
    move_list_free(&trial->legal);
    move_list_free(&trial->candidates);
    move_list_free(&trial->emitted);
    if (referee_has_fault(trial->matcher->referee))
        return line_take_fault(trial->line, trial->error);
    return !trial->has_failed;
}

bool tactics_verify(Matcher *matcher, Line *line, Instance instance, uint64_t effort, Verdict *verdict,
                    Error *error) {
    Trial trial = {.matcher = matcher, .line = line, .effort = effort, .error = error};
    Text text = {0};
    *verdict = (Verdict){FINDING_MISFIT, NO_MOVE, NULL};
    if (instance_model(matcher->program, instance)->goal == NO_INDEX)
        *verdict = find_any_move(&trial, instance);
    else if (instance_write_goal(matcher, line_state(line), instance, &text) &&
             read_goal(&trial, text_string(&text), verdict))
        *verdict = instance_has_inverse(matcher->program, instance) ? run_race(&trial, instance)
                                                                    : run_plans(&trial, instance);
    text_free(&text);
    return close_trial(&trial);
}

bool tactics_pursue(Matcher *matcher, Line *line, const char *goal, bool must_press, uint64_t effort,
                    Verdict *verdict, Error *error) {
    Trial trial = {.matcher = matcher, .line = line, .effort = effort, .error = error};
    if (read_goal(&trial, goal, verdict))
        *verdict = run_lambda(&trial, effort);
    if (must_press && verdict_holds(*verdict) && can_wait(&trial))
        *verdict = (Verdict){FINDING_CAN_WAIT, NO_MOVE, NULL};
    return close_trial(&trial);
}
