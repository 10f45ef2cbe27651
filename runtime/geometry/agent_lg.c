#include "runtime/geometry/grammar.h"

#include <stdlib.h>

#include "runtime/geometry/reasons.h"

static void write_reason(const Tree *tree, const Estimate *estimate, Text *text) {
    static const char *const estimates[] = {
        [VALUE_LOSS] = "a loss", [VALUE_DRAW] = "a draw", [VALUE_WIN] = "a win"};
    reasons_write_move(tree, tree->root, estimate->best, text);
    if (estimate->value != VALUE_UNKNOWN) {
        text_format(text, "; the estimate is %s", estimates[estimate->value]);
    } else if (estimate->depth) {
        text_add(text, "; the estimate is ");
        reasons_write_score(estimate->score, text);
    }
}

static bool choose_in_tree(Tree *tree, Choice *choice, Error *error) {
    Estimate estimate;
    tree_avoid_repetition(tree);
    if (!grammar_search(tree, 1, &estimate, error))
        return false;
    write_reason(tree, &estimate, &choice->reason);
    return grammar_line(tree, &estimate, &choice->line) || error_out_of_memory(error);
}

static bool choose(void *self, Line *line, Budget *budget, Choice *choice, Error *error) {
    Tree *tree = self;
    const bool is_chosen = grammar_suits(line_referee(line)->program, error) &&
                           tree_open(tree, line, budget, error) && choose_in_tree(tree, choice, error);
    /* Geometry that was worked out short of memory, or after a fault, may have gaps. */
    if (!is_chosen || budget->stop == STOP_MEMORY)
        tree->root = NULL;
    return is_chosen;
}

static void *open_agent(const AgentSetup *setup, Error *error) {
    (void)setup;
    Tree *tree = calloc(1, sizeof *tree);
    if (!tree)
        error_out_of_memory(error);
    return tree;
}

static void close_agent(void *self) {
    tree_close(self);
    free(self);
}

const AgentKind agent_lg = {.name = "lg", .open = open_agent, .close = close_agent, .choose = choose};
