#include "runtime/geometry/grammar/reasons.h"

#include "runtime/game/state.h"

typedef struct {
    const char *words;
    bool names_piece;
} Wording;

static const Wording wordings[] = {
    [PURPOSE_WAIT] = {"waits", false},         [PURPOSE_STOP] = {"stops, to see what is threatened", false},
    [PURPOSE_CAPTURE] = {"takes", true},       [PURPOSE_RUN] = {"runs for", false},
    [PURPOSE_INTERCEPT] = {"chases", true},    [PURPOSE_ESCORT] = {"escorts", true},
    [PURPOSE_ATTACK] = {"attacks", true},      [PURPOSE_UNBLOCK] = {"unblocks an attack on", true},
    [PURPOSE_CONFINE] = {"hems in", true},     [PURPOSE_RETREAT] = {"answers a threat to", true},
    [PURPOSE_DOMINATE] = {"dominates", false}, [PURPOSE_BLOCK] = {"blocks the way to", false},
    [PURPOSE_FORCED] = {"saves", true},
};

static void write_piece(const Program *program, const State *state, Point point, Text *text) {
    int kind = NO_INDEX;
    int side = NO_INDEX;
    if (state_piece_at(program, state, point, &kind, &side))
        text_format(text, "the %s on ", program->kinds[kind].name);
    board_write_point(&program->board, point, text);
}

static void write_motive(const Program *program, const State *state, Motive motive, Text *text) {
    const Wording *wording = &wordings[motive.purpose];
    text_add(text, wording->words);
    if (motive.point == NOWHERE) {
        text_add(text, motive.purpose == PURPOSE_RUN ? " its goal" : "");
        return;
    }
    text_add_char(text, ' ');
    if (wording->names_piece)
        write_piece(program, state, motive.point, text);
    else
        board_write_point(&program->board, motive.point, text);
}

void reasons_write_move(const Tree *tree, const Node *node, const Branch *branch, Text *text) {
    if (branch->zone_count == 0)
        text_add(text, wordings[PURPOSE_WAIT].words);
    for (size_t index = 0; index < branch->zone_count && index < MOST_MOTIVES; index++) {
        text_add(text, index ? " and " : "");
        write_motive(tree->program, node->state, branch->motives[index], text);
    }
    if (branch->zone_count > MOST_MOTIVES)
        text_format(text, " (%d zones in all)", branch->zone_count);
    text_add(text, branch->is_closed ? ", on a closed stop" : "");
    text_add(text, branch->is_brought_in ? ", brought in after a bad line" : "");
}

void reasons_write_score(int64_t score, Text *text) {
    text_format(text, "%+.1f", (double)score / WORTH_SCALE);
}

void reasons_write_statuses(Tree *tree, const Node *node, Text *text) {
    tree_show(tree, node);
    const Race *race = &tree->race;
    text_add(text, race->count ? "" : "no piece can reach a goal");
    for (const Run *run = race->runs; run < race->runs + race->count; run++) {
        text_add(text, run == race->runs ? "" : ", ");
        board_write_point(&tree->program->board, run->runner->point, text);
        if (run->status == RUN_PROTECT)
            text_format(text, " gets through in %d", run->time);
        else if (run->status == RUN_SHADOWED)
            text_format(text, " is covered for its %d moves", run->time);
        else
            text_add(text, run->status == RUN_INTERCEPT ? " is intercepted" : " is undecided");
    }
}

/* Returns whether the statuses, or the game's end, say anything of the value. */
static bool write_bounds(const Program *program, const Node *node, Text *text) {
    const int winner = node->must_win[1] ? 1 : 0;
    const int loser = node->may_win[0] ? 1 : 0;
    if (node->must_win[winner])
        text_format(text, "%s wins", program->sides[winner]);
    else if (!node->may_win[0] && !node->may_win[1])
        text_add(text, "a draw");
    else if (!node->may_win[loser])
        text_format(text, "%s cannot win", program->sides[loser]);
    else
        return false;
    return true;
}

void reasons_write_end(Tree *tree, const Node *node, Text *text) {
    if (node->is_over) {
        text_add(text, "the end: ");
        write_bounds(tree->program, node, text);
    } else if (node->is_race && write_bounds(tree->program, node, text)) {
        text_add(text, ": ");
        reasons_write_statuses(tree, node, text);
    } else if (!node->is_appraised) {
        text_add(text, "not searched");
    } else if (node->score > SCORE_SURE / 2 || node->score < -SCORE_SURE / 2) {
        text_format(text, "%s gets through first",
                    tree->program->sides[node->score > 0 ? node->mover : !node->mover]);
    } else {
        reasons_write_score(node->mover == tree->root->mover ? node->score : -node->score, text);
        text_format(text, " for %s", tree->program->sides[tree->root->mover]);
    }
}
