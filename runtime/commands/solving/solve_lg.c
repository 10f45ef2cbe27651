#include "runtime/commands/solving/solve_lg.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/commands/solving/value_name.h"
#include "runtime/game/notation.h"
#include "runtime/geometry/grammar/grammar.h"
#include "runtime/geometry/grammar/reasons.h"

enum { MOVES_IN_TEXT = 1000, MOVES_IN_JSON = 10000, WIDEST_INDENT = 40, MOVE_WIDTH = 8, LED_NODES = 2000000 };

/* The part of the budget that the estimate may use before a proof. */
static const double SHARE_BEFORE_PROOF = 0.25;

typedef struct {
    Command *command;
    Tree *tree;
    json_t *rows; /* NULL for text */
    int64_t room; /* for more moves */
    Text move, reason, end;
} Listing;

/* Where a move stands in the listing. Lines are indented only where the tree forks. */
typedef struct {
    int ply, indent;
} Place;

static size_t count_made(const Node *node) {
    size_t count = node->stop.child != NULL;
    for (uint32_t index = 0; index < node->branch_count; index++)
        count += node->branches[index].child != NULL;
    return count;
}

static void describe(Listing *listing, const Node *node, const Branch *branch) {
    text_cut(&listing->move, 0);
    text_cut(&listing->reason, 0);
    text_cut(&listing->end, 0);
    if (branch->move != NO_MOVE)
        notation_write(listing->tree->referee, node->state, branch->move, &listing->move);
    reasons_write_move(listing->tree, node, branch, &listing->reason);
    if (count_made(branch->child) == 0)
        reasons_write_end(listing->tree, branch->child, &listing->end);
    else if (!branch->is_first)
        text_add(&listing->end, "as elsewhere in the tree");
}

static void add_row(Listing *listing, const Node *node, const Branch *branch, Place place) {
    Command *command = listing->command;
    const char *side = command->program->sides[node->mover];
    describe(listing, node, branch);
    if (listing->rows) {
        command_append(command, listing->rows,
                       json_pack("{s:i, s:o, s:o, s:o, s:i, s:o}", "ply", place.ply, "side",
                                 json_of_string(side), "move",
                                 branch->move == NO_MOVE ? json_null() : json_of_text(&listing->move),
                                 "reason", json_of_text(&listing->reason), "zones",
                                 branch->move == NO_MOVE ? 0 : branch->zone_count, "end",
                                 listing->end.length ? json_of_text(&listing->end) : json_null()));
        return;
    }
    text_format(&command->text, "%*s%d. %s %-*s %s",
                place.indent < WIDEST_INDENT ? place.indent : WIDEST_INDENT, "", place.ply, side, MOVE_WIDTH,
                text_string(&listing->move), text_string(&listing->reason));
    if (listing->end.length)
        text_format(&command->text, " [%s]", text_string(&listing->end));
    text_add_char(&command->text, '\n');
}

static void list_moves(Listing *listing, const Node *node, Place place);

static void list_branch(Listing *listing, const Node *node, const Branch *branch, Place place) {
    if (!branch->child || listing->room == 0)
        return;
    listing->room--;
    add_row(listing, node, branch, place);
    const bool forks = count_made(node) > 1 || count_made(branch->child) > 1;
    if (branch->is_first)
        list_moves(listing, branch->child, (Place){place.ply + 1, place.indent + 2 * forks});
}

static void list_moves(Listing *listing, const Node *node, Place place) {
    list_branch(listing, node, &node->stop, place);
    for (uint32_t index = 0; index < node->branch_count; index++)
        list_branch(listing, node, &node->branches[index], place);
}

static void put_tree(Command *command, Tree *tree) {
    const Options *options = &command->options;
    const bool is_json = option_is_given(options, OPTION_JSON);
    const bool is_brief = option_is_given(options, OPTION_EACH);
    const int64_t limit = option_number(options, OPTION_LIMIT,
                                        is_brief  ? 0
                                        : is_json ? MOVES_IN_JSON
                                                  : MOVES_IN_TEXT);
    Listing listing = {
        .command = command, .tree = tree, .rows = is_json ? json_array() : NULL, .room = limit};
    if (tree->root->is_race && !is_brief) {
        text_add(&command->text, "zones: ");
        reasons_write_statuses(tree, tree->root, &command->text);
        text_add(&command->text, "\n\n");
    }
    list_moves(&listing, tree->root, (Place){1, 0});
    if (is_json)
        command_put(command, "tree", listing.rows);
    if (!is_brief && tree->size > (uint64_t)limit)
        text_format(&command->text, "the tree has %" PRIu64 " moves; --limit shows more of them\n",
                    tree->size);
    text_add(&command->text, is_brief || tree->size == 0 ? "" : "\n");
    command->text.failed |= listing.move.failed || listing.reason.failed || listing.end.failed;
    text_free(&listing.move);
    text_free(&listing.reason);
    text_free(&listing.end);
}

static void put_estimate(Command *command, const Tree *tree, const Estimate *estimate) {
    const bool has_score = !estimate->is_race && estimate->depth && llabs(estimate->score) < SCORE_SURE / 2;
    json_t *move =
        estimate->best ? json_of_move(tree->referee, tree->root->state, estimate->best->move) : json_null();
    command_put(command, "estimate",
                json_pack("{s:s, s:o, s:o, s:I}", "value", value_name(estimate->value), "move", move, "score",
                          has_score ? json_real((double)estimate->score / WORTH_SCALE) : json_null(), "nodes",
                          (json_int_t)tree->size));
    if (has_score && !option_is_given(&command->options, OPTION_EACH)) {
        text_add(&command->text, "score: ");
        reasons_write_score(estimate->score, &command->text);
        text_add_char(&command->text, '\n');
    }
}

/* The best move comes first, and then the others by their values. */
static bool rate_moves(Tree *tree, const Estimate *estimate, bool rates_all, Solution *solution) {
    Node *root = tree->root;
    solution->moves = calloc(root->branch_count + 1, sizeof *solution->moves);
    if (!solution->moves)
        return false;
    for (Branch *branch = root->branches; branch < root->branches + root->branch_count; branch++) {
        const bool is_best = branch == estimate->best;
        const Value value = is_best || rates_all ? grammar_rate(tree, estimate, branch) : VALUE_UNKNOWN;
        size_t place = solution->move_count++;
        for (; place > 0 && (is_best || (solution->moves[place - 1].value < value &&
                                         solution->moves[place - 1].move != estimate->best->move));
             place--)
            solution->moves[place] = solution->moves[place - 1];
        solution->moves[place] = (RatedMove){.move = branch->move, .value = value};
    }
    return true;
}

/* Alpha-beta gains the most from the order of moves. What it cannot prove soon is left to whichever method
 * suits. */
static bool search_exactly(Command *command, const SolveRequest *request, Solution *solution, Error *error) {
    Budget *budget = &command->budget;
    const uint64_t limit = budget->node_limit;
    const bool is_capped = !limit || budget->nodes + LED_NODES < limit;
    if (is_capped)
        budget->node_limit = budget->nodes + LED_NODES;
    const bool is_solved = solve_alphabeta(command->line, request, budget, solution, error);
    budget->node_limit = limit;
    if (is_solved || error->kind != ERROR_BUDGET || budget->stop != STOP_NODES || !is_capped)
        return is_solved;
    budget->stop = STOP_NONE;
    solution_free(solution);
    return solve_auto(command->line, request, budget, solution, error);
}

static bool prove(Command *command, Tree *tree, const Estimate *estimate, SolveRequest request,
                  Solution *solution, Error *error) {
    request.advice = grammar_advice(tree);
    request.threads = 1; /* the advice has one scene */
    const bool is_done = search_exactly(command, &request, solution, error);
    const char *verdict = estimate->value == VALUE_UNKNOWN ? "settles" : "corrects";
    if (solution->value == estimate->value || !is_done)
        verdict = is_done ? "confirms" : "did not finish checking";
    if (!option_is_given(&command->options, OPTION_EACH))
        text_format(&command->text, "estimate: %s, which the exact search %s\n", value_name(estimate->value),
                    verdict);
    return is_done;
}

static bool answer(Command *command, Tree *tree, const SolveRequest *request, Solution *solution,
                   Error *error) {
    const bool proves = option_is_given(&command->options, OPTION_PROVE);
    Estimate estimate;
    if (!grammar_search(tree, proves ? SHARE_BEFORE_PROOF : 1, &estimate, error))
        return false;
    if (!proves) {
        *solution = (Solution){.value = estimate.value, .is_proved = tree->root->is_over};
        solution->doubt = solution->is_proved ? NULL : "an estimate, which --prove checks";
        if (!rate_moves(tree, &estimate, request->needs_every_move, solution) ||
            !grammar_line(tree, &estimate, &solution->line))
            return error_out_of_memory(error);
    }
    put_tree(command, tree);
    put_estimate(command, tree, &estimate);
    if (referee_has_fault(tree->referee))
        return line_take_fault(command->line, error);
    if (proves)
        return prove(command, tree, &estimate, *request, solution, error);
    /* A fight deepens until its nodes or its time are used, so only the other limits cut the answer short. */
    const Stop stop = command->budget.stop;
    const bool is_short =
        stop == STOP_MEMORY || stop == STOP_INTERRUPT || (stop && !estimate.is_race && !estimate.depth);
    return !is_short || budget_error(&command->budget, error);
}

bool solve_by_lg(Command *command, const SolveRequest *request, Solution *solution, Error *error) {
    const Options *options = &command->options;
    const bool needs_proof =
        option_is_given(options, OPTION_CERTIFICATE) || option_is_given(options, OPTION_SHORTEST);
    if (needs_proof && !option_is_given(options, OPTION_PROVE))
        return error_set(error, ERROR_USAGE, "--method lg only estimates; add --prove for %s",
                         request->needs_shortest ? "--shortest" : "--certificate");
    if (!grammar_suits(command->program, error))
        return false;
    Tree tree = {0};
    const bool is_done = tree_open(&tree, command->line, &command->budget, error) &&
                         answer(command, &tree, request, solution, error);
    solution->local_nodes += tree.chart.trials;
    tree_close(&tree);
    return is_done;
}
