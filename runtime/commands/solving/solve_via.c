#include "runtime/commands/solving/solve_via.h"

#include <stdlib.h>

#include "runtime/commands/proofs/inspection_view.h"
#include "runtime/game/state.h"
#include "runtime/mappings/declared.h"
#include "runtime/mappings/tracker.h"
#include "runtime/search/strategy/checker.h"

/* The mappings of `--via A+B`, each from the image of the last. */
typedef struct {
    Command *command;
    SolveRequest request;
    Tracker trackers[LONGEST_CHAIN];
    uint32_t length;
    bool keeps_lengths, uses_strategy;
    bool was_searched;
    bool is_checked;         /* each check so far was exhaustive */
    Certificate certificate; /* of the last image; it may have no strategy */
    MoveList moves;
} Chain;

static Tracker *last_of(Chain *chain) {
    return &chain->trackers[chain->length - 1];
}

static bool open_certificate(Chain *chain, const char *setting, Error *error) {
    static const char name[] = "certificate=";
    if (strncmp(setting, name, strlen(name)) != 0)
        return error_set(error, ERROR_USAGE,
                         "--via takes MAPPING, A+B or MAPPING:certificate=FILE, and no `%s`", setting);
    if (chain->request.needs_shortest)
        return error_set(
            error, ERROR_USAGE,
            "a certificate does not show that a win is the shortest; leave out one or the other");
    return certificate_read_sound(&chain->certificate, setting + strlen(name), last_of(chain)->line,
                                  &chain->command->budget, error);
}

static bool open_chain(Chain *chain, const char *names, Error *error) {
    const Game *game = chain->command->game;
    do {
        const size_t length = strcspn(names, "+:");
        uint32_t index = 0;
        if (!mapping_find(game->program, names, length, &index, error) ||
            !tracker_open(&chain->trackers[chain->length++], game, index, error))
            return false;
        chain->keeps_lengths &= !last_of(chain)->link.mapping->is_reversible;
        game = game->images[index];
        names += length;
    } while (*names++ == '+');
    if (names[-1] == ':')
        return open_certificate(chain, names, error);
    chain->uses_strategy = declared_exists(game->program) && !chain->request.needs_shortest;
    return chain->keeps_lengths || !chain->request.needs_shortest ||
           error_set(error, ERROR_USAGE,
                     "a reversible mapping keeps values but not lengths, so --shortest needs a search");
}

static bool follow(Chain *chain, Error *error) {
    const Line *line = chain->command->line;
    for (uint32_t i = 0; i < chain->length; line = chain->trackers[i++].line)
        if (!tracker_follow(&chain->trackers[i], line, NULL, &chain->command->budget, error))
            return false;
    return true;
}

static bool judge(const char *name, Inspection *inspection, bool is_done, bool *is_proved, Error *error) {
    *is_proved &= inspection->is_exhaustive;
    if (is_done && inspection->condition)
        is_done = error_set(error, ERROR_INPUT, "%s breaks %s: %s; `verify` shows where", name,
                            inspection->condition, text_string(&inspection->reason));
    inspection_free(inspection);
    return is_done;
}

/* Checks the mappings from this one on, and then the strategy, from where they now stand. */
static bool check_chain(Chain *chain, uint32_t first, Error *error) {
    const Allowance allowance = command_allowance(chain->command);
    Inspection inspection = {0};
    bool *is_proved = &chain->is_checked;
    for (Tracker *tracker = chain->trackers + first; tracker <= last_of(chain); tracker++) {
        const bool is_done = mapping_check(&tracker->link, tracker->state, line_state(tracker->line),
                                           allowance, &inspection, error);
        if (!judge(tracker->link.mapping->name, &inspection, is_done, is_proved, error))
            return false;
    }
    if (!chain->uses_strategy || !*is_proved)
        return true;
    const Tracker *last = last_of(chain);
    const bool is_done =
        declared_check(last->link.image, line_state(last->line), allowance, &inspection, error);
    return judge("the image's strategy", &inspection, is_done, is_proved, error);
}

static bool give_move(Solution *image, Move move, Error *error) {
    if (!move_list_reserve(&image->line, 1))
        return error_out_of_memory(error);
    image->line.moves[0] = move;
    image->line.count = move != NO_MOVE;
    return true;
}

/* Plays the certificate's strategies against every reply from here. The value is known if one of them wins,
 * or both draw. */
static bool solve_by_certificate(Chain *chain, Solution *image, Error *error) {
    Line *line = last_of(chain)->line;
    const size_t root = line_length(line);
    const int mover = state_mover(line_referee(line)->program, line_state(line));
    int draws = 0;
    for (size_t i = 0; i < chain->certificate.count && image->value == VALUE_UNKNOWN; i++) {
        Strategy *strategy = &chain->certificate.strategies[i];
        const Claim claim = strategy->claim;
        if (claim.goal || claim.promise == PROMISE_LOSS)
            continue;
        Finding finding;
        const bool is_checked =
            check_claim(line, claim, follow_strategy, strategy, &chain->command->budget, &finding, error);
        while (line_length(line) > root)
            line_undo(line);
        if (!is_checked)
            return false;
        if (finding.flaw != FLAW_NONE)
            continue;
        if (claim.promise == PROMISE_WIN)
            *image = (Solution){.value = claim.side == mover ? VALUE_WIN : VALUE_LOSS,
                                .is_proved = true,
                                .turns = (uint32_t)finding.turns};
        else if (++draws == SIDE_COUNT)
            *image = (Solution){.value = VALUE_DRAW, .is_proved = true};
    }
    const bool has_move = image->value == VALUE_WIN || image->value == VALUE_DRAW;
    return !has_move || give_move(image, certificate_move(&chain->certificate, line), error);
}

static bool solve_image(Chain *chain, Solution *image, Error *error) {
    Tracker *last = last_of(chain);
    Budget *budget = &chain->command->budget;
    if (!solve_by_certificate(chain, image, error))
        return false;
    if (image->value != VALUE_UNKNOWN)
        return true;
    chain->was_searched = !chain->uses_strategy;
    if (chain->was_searched)
        return solve_auto(last->line, &chain->request, budget, image, error);
    const State *state = line_state(last->line);
    const bool wins = declared_winner(last->referee, state) == state_mover(last->referee->program, state);
    *image = (Solution){.value = wins ? VALUE_WIN : VALUE_LOSS, .is_proved = true};
    const Move move = declared_move(last->referee, state, &chain->moves, last->joined, budget);
    if (referee_has_fault(last->referee))
        return line_take_fault(last->line, error);
    return give_move(image, move, error);
}

static bool lift_line(Chain *chain, const MoveList *image_line, MoveList *line, Error *error) {
    if (!move_list_reserve(line, image_line->count))
        return error_out_of_memory(error);
    for (size_t i = 0; i < image_line->count; i++) {
        Move move = image_line->moves[i];
        for (uint32_t link = chain->length; link-- > 0;)
            if (!tracker_lift(&chain->trackers[link], move, &move, &chain->command->budget, error))
                return false;
        line->moves[line->count++] = move;
    }
    return true;
}

/* A move that a reversible mapping only undoes may lead to an image that no play of the image reaches, so the
 * checks beyond that mapping have not been there. */
static bool check_after_move(Chain *chain, Error *error) {
    for (uint32_t i = 0; chain->is_checked && i < chain->length; i++)
        if (chain->trackers[i].link.mapping->is_reversible)
            return check_chain(chain, i + 1, error);
    return true;
}

static bool rate_move(Chain *chain, RatedMove *rated, Error *error) {
    Line *line = chain->command->line;
    const int mover = state_mover(chain->command->program, line_state(line));
    Budget *budget = &chain->command->budget;
    if (!budget_check(budget))
        return budget_error(budget, error);
    if (!line_play(line, rated->move, error))
        return false;
    Solution after = {.value = VALUE_UNKNOWN};
    const bool is_done =
        follow(chain, error) && check_after_move(chain, error) && solve_image(chain, &after, error);
    const bool is_turned = state_mover(chain->command->program, line_state(line)) != mover;
    if (after.value != VALUE_UNKNOWN)
        rated->value = after.value;
    if (is_turned && (after.value == VALUE_WIN || after.value == VALUE_LOSS))
        rated->value = after.value == VALUE_WIN ? VALUE_LOSS : VALUE_WIN;
    rated->is_shortest = chain->keeps_lengths && after.is_shortest;
    rated->turns = rated->is_shortest ? after.turns + is_turned : 0;
    solution_free(&after);
    line_undo(line);
    return is_done;
}

static int compare_values(const void *left, const void *right) {
    const RatedMove *one = left;
    const RatedMove *other = right;
    return one->value != other->value ? (int)other->value - (int)one->value
                                      : (one->move > other->move) - (one->move < other->move);
}

/* In a lost position every move is as good, and the image may have none to lift. */
static bool rate_moves(Chain *chain, bool needs_all, Solution *solution, Error *error) {
    moves_list(chain->command->referee, line_state(chain->command->line), &chain->moves,
               &chain->command->budget);
    const size_t count = chain->moves.count;
    solution->moves = calloc(count + 1, sizeof(RatedMove));
    if (!solution->moves)
        return error_out_of_memory(error);
    solution->move_count = count;
    const Move best = solution->line.count ? solution->line.moves[0] : chain->moves.moves[0];
    for (size_t i = 0; i < count; i++) {
        const Move move = chain->moves.moves[i];
        solution->moves[i] =
            (RatedMove){.move = move, .value = move == best ? solution->value : VALUE_UNKNOWN};
    }
    const size_t place = count ? moves_find(&chain->moves, best) : 0;
    const RatedMove first = solution->moves[place];
    solution->moves[place] = solution->moves[0];
    solution->moves[0] = first;
    for (size_t i = 0; needs_all && i < count; i++)
        if (!rate_move(chain, &solution->moves[i], error))
            return false;
    if (needs_all && count)
        qsort(solution->moves + 1, count - 1, sizeof(RatedMove), compare_values);
    return true;
}

static void put_source(const Chain *chain) {
    const char *source = chain->was_searched ? "search" : chain->uses_strategy ? "strategy" : "certificate";
    command_put(chain->command, "image_by", json_string(source));
    if (chain->was_searched && chain->certificate.count)
        text_add(&chain->command->remarks,
                 "the certificate does not settle this position, so the image was searched\n");
}

static bool solve_chain(Chain *chain, bool needs_all, Solution *solution, Error *error) {
    Budget *budget = &chain->command->budget;
    Solution image = {.value = VALUE_UNKNOWN};
    if (!follow(chain, error) || !check_chain(chain, 0, error))
        return false;
    /* The checks have had their own allowance, and the image now has the whole budget. */
    budget->node_limit += budget->node_limit ? budget->nodes : 0;
    budget->time_limit += budget->time_limit > 0 ? budget_seconds(budget) : 0;
    bool is_done = solve_image(chain, &image, error);
    if (is_done) {
        put_source(chain);
        solution->value = image.value;
        solution->is_shortest = chain->keeps_lengths && image.is_shortest;
        solution->turns = chain->keeps_lengths ? image.turns : 0;
        is_done = lift_line(chain, &image.line, &solution->line, error) &&
                  rate_moves(chain, needs_all, solution, error);
        solution->is_proved = image.is_proved && chain->is_checked;
        solution->doubt = chain->is_checked
                              ? image.doubt
                              : "the mapping or the strategy is too large to exhaust, and was only sampled";
    }
    solution_free(&image);
    return is_done;
}

bool solve_by_mapping(Command *command, const SolveRequest *request, Solution *solution, Error *error) {
    if (option_is_given(&command->options, OPTION_METHOD))
        return error_set(error, ERROR_USAGE,
                         "--via chooses its own way to solve the image, so leave out --method");
    Chain chain = {.command = command, .request = *request, .keeps_lengths = true, .is_checked = true};
    chain.request.needs_every_move = false;
    const uint64_t node_limit = command->budget.node_limit;
    const bool is_over =
        referee_outcome(command->referee, line_state(command->line), DRAWS_SET_ASIDE).result !=
        RESULT_ONGOING;
    const bool is_done = open_chain(&chain, option_text(&command->options, OPTION_VIA), error) &&
                         (is_over ? solve_auto(command->line, request, &command->budget, solution, error)
                                  : solve_chain(&chain, request->needs_every_move, solution, error));
    command->budget.node_limit = node_limit;
    for (uint32_t i = 0; i < chain.length; i++)
        tracker_close(&chain.trackers[i]);
    certificate_free(&chain.certificate);
    move_list_free(&chain.moves);
    return is_done;
}
