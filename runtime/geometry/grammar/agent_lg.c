/* The agent `lg`: the grammar of translations, or a squad where no tree would do. */
#include "runtime/geometry/grammar/grammar.h"

#include <stdlib.h>

#include "runtime/geometry/grammar/reasons.h"
#include "runtime/geometry/squads/squad.h"

typedef struct {
    Tree tree;
    Squad *squad;
} Player;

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
    Player *player = self;
    Tree *tree = &player->tree;
    const Program *program = line_referee(line)->program;
    if (squad_suits(program, line_state(line)))
        return squad_choose(player->squad, line, budget, choice, error);
    const bool is_chosen = grammar_suits(program, error) && tree_open(tree, line, budget, error) &&
                           choose_in_tree(tree, choice, error);
    /* Geometry that was worked out short of memory, or after a fault, may have gaps. */
    if (!is_chosen || budget->stop == STOP_MEMORY)
        tree->root = NULL;
    return is_chosen;
}

static void close_agent(void *self) {
    Player *player = self;
    tree_close(&player->tree);
    squad_free(player->squad);
    free(player);
}

static void *open_agent(const AgentSetup *setup, Error *error) {
    (void)setup;
    Player *player = calloc(1, sizeof *player);
    if (player)
        player->squad = squad_new();
    if (player && player->squad)
        return player;
    free(player);
    error_out_of_memory(error);
    return NULL;
}

const AgentKind agent_lg = {.name = "lg", .open = open_agent, .close = close_agent, .choose = choose};
