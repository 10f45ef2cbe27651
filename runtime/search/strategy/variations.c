#include "runtime/search/strategy/variations.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/game/state.h"

enum { LONGEST_ROW = 12, MOST_REPLIES = 1000, MOST_REPLIES_NAMED = 6, INDENT = 2 };

/* A drawn strategy may go on for ever, and each row is reached by playing those above it. */
enum { DEEPEST_ROW = 200 };

typedef struct Row Row;
struct Row {
    const Row *parent;
    Row *first_child, *sibling, *queued;
    const Move *moves; /* from the parent's position */
    size_t move_count;
    const char *replies, *answer; /* replies that have the same last answer share a row */
    size_t reply_count, depth;
    bool is_over, is_cut; /* the game is; some replies to this row are not shown */
};

typedef struct {
    Arena arena;
    const Strategy *strategy;
    Line *line;
    size_t root;
    Text words;
    Budget *budget;
    Error *error;
    Row *parent; /* the row whose replies are being listed, */
    size_t base; /* the line's length there, */
    size_t room, reply_count, child_count;
} Tree;

static bool is_own_move(const Tree *tree) {
    return state_mover(line_referee(tree->line)->program, line_state(tree->line)) ==
           tree->strategy->claim.side;
}

static bool is_over(const Tree *tree) {
    return claim_outcome(tree->line).result != RESULT_ONGOING;
}

static void go_back(Tree *tree, size_t length) {
    while (line_length(tree->line) > length)
        line_undo(tree->line);
}

static bool go_to(Tree *tree, const Row *row) {
    if (row->parent && !go_to(tree, row->parent))
        return false;
    for (size_t i = 0; i < row->move_count; i++)
        if (!line_play(tree->line, row->moves[i], tree->error))
            return false;
    return true;
}

/* Plays the strategy's moves and the other side's only ones. */
static bool play_forced(Tree *tree) {
    Line *line = tree->line;
    MoveList legal = {0};
    bool is_played = true;
    for (size_t count = 0; is_played && !is_over(tree); count++) {
        legal.count = 0;
        const bool is_forced =
            referee_moves(line_referee(line), line_state(line), &legal) == 1 && count < LONGEST_ROW;
        const Move move = is_own_move(tree) ? strategy_move(tree->strategy, line)
                          : is_forced       ? *legal.moves
                                            : NO_MOVE;
        if (move == NO_MOVE || count == MOST_REPLIES)
            break;
        is_played = line_play(line, move, tree->error);
    }
    move_list_free(&legal);
    return is_played;
}

static void write_ending(Tree *tree) {
    const Outcome outcome = claim_outcome(tree->line);
    text_add(&tree->words, tree->words.length ? " (" : "(");
    if (outcome.result == RESULT_DRAW)
        text_add(&tree->words, "draw");
    else
        text_format(&tree->words, "%s wins", line_referee(tree->line)->program->sides[outcome.winner]);
    if (outcome.margin)
        text_format(&tree->words, " by %" PRId64, outcome.margin);
    text_add_char(&tree->words, ')');
}

static const char *words_from(Tree *tree, size_t first, bool has_ending) {
    text_cut(&tree->words, 0);
    line_write(tree->line, first, &tree->words);
    if (has_ending)
        write_ending(tree);
    return tree->words.failed ? NULL : arena_format(&tree->arena, "%s", text_string(&tree->words));
}

/* Makes the row of the moves since `base`, which are a reply, and of what they force. */
static Row *make_row(Tree *tree) {
    const size_t length = line_length(tree->line);
    const char *reply = words_from(tree, tree->base, false);
    if (!play_forced(tree))
        return NULL;
    const size_t count = line_length(tree->line) - tree->base;
    Row *row = ARENA_NEW(&tree->arena, Row);
    Move *moves = ARENA_ARRAY(&tree->arena, Move, count + 1);
    const bool has_ended = is_over(tree);
    const char *answer = words_from(tree, length, has_ended);
    if (!row || !moves || !reply || !answer) {
        error_out_of_memory(tree->error);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        moves[i] = line_move(tree->line, tree->base + i);
    *row = (Row){.parent = tree->parent,
                 .moves = moves,
                 .move_count = count,
                 .replies = reply,
                 .answer = answer,
                 .reply_count = 1,
                 .depth = tree->parent ? tree->parent->depth + 1 : 0,
                 .is_over = has_ended,
                 .is_cut = !has_ended};
    go_back(tree, length);
    return row;
}

static bool add_reply(Tree *tree) {
    Row *row = make_row(tree);
    if (!row)
        return false;
    Row **place = &tree->parent->first_child;
    while (*place && !(row->is_over && (*place)->is_over && strcmp((*place)->answer, row->answer) == 0))
        place = &(*place)->sibling;
    if (*place) {
        if ((*place)->reply_count++ < MOST_REPLIES_NAMED)
            (*place)->replies = arena_format(&tree->arena, "%s | %s", (*place)->replies, row->replies);
        return (*place)->replies || error_out_of_memory(tree->error);
    }
    if (tree->child_count < tree->room) {
        *place = row;
        tree->child_count++;
    } else {
        tree->parent->is_cut = true;
    }
    return true;
}

/* A reply is all the opposing steps until the strategy has the move again, or the turn ends. */
static bool list_replies(Tree *tree) {
    Line *line = tree->line;
    const bool has_begun = line_length(line) > tree->base;
    if (has_begun && (!state_is_mid_turn(line_referee(line)->program, line_state(line)) ||
                      is_own_move(tree) || line_length(line) - tree->base == LONGEST_ROW)) {
        tree->reply_count++;
        return add_reply(tree);
    }
    if (!budget_check(tree->budget))
        return budget_error(tree->budget, tree->error);
    MoveList legal = {0};
    referee_moves(line_referee(line), line_state(line), &legal);
    bool is_listed = true;
    for (size_t i = 0; i < legal.count && is_listed && !tree->parent->is_cut; i++) {
        const size_t length = line_length(line);
        is_listed = line_play(line, legal.moves[i], tree->error) && list_replies(tree);
        go_back(tree, length);
        tree->parent->is_cut |= tree->reply_count > MOST_REPLIES;
    }
    move_list_free(&legal);
    return is_listed;
}

/* Only the first row may show some of its replies and not all. */
static bool grow(Tree *tree, Row *top) {
    Row *last = top;
    for (Row *row = top; row && tree->room; row = row->queued) {
        if (row->is_over || row->depth == DEEPEST_ROW)
            continue;
        go_back(tree, tree->root);
        if (!go_to(tree, row))
            return false;
        tree->parent = row;
        tree->base = line_length(tree->line);
        tree->reply_count = tree->child_count = 0;
        row->is_cut = false;
        if (!list_replies(tree))
            return false;
        if (row->is_cut && row != top) {
            row->first_child = NULL;
            continue;
        }
        tree->room -= tree->child_count;
        for (Row *child = row->first_child; child; child = child->sibling)
            last = last->queued = child;
    }
    return true;
}

static void write_row(const Row *row, int indent, Text *text) {
    if (*row->replies || *row->answer) {
        const char *arrow = *row->answer == '(' ? " " : " -> ";
        indent += INDENT;
        text_format(text, "%*s%s", indent, "", row->replies);
        if (row->reply_count > MOST_REPLIES_NAMED)
            text_format(text, " | %zu more", row->reply_count - MOST_REPLIES_NAMED);
        text_format(text, "%s%s%s\n", *row->replies && *row->answer ? arrow : "", row->answer,
                    row->is_cut && !row->first_child ? " ..." : "");
    }
    for (const Row *child = row->first_child; child; child = child->sibling)
        write_row(child, indent, text);
    if (row->is_cut && row->first_child)
        text_format(text, "%*s...\n", indent + INDENT, "");
}

bool variations_write(const Strategy *strategy, Line *line, size_t most_rows, Budget *budget, Text *text,
                      Error *error) {
    Tree tree = {.strategy = strategy,
                 .line = line,
                 .root = line_length(line),
                 .budget = budget,
                 .error = error,
                 .base = line_length(line),
                 .room = most_rows};
    Row *top = make_row(&tree);
    const bool is_grown = top && grow(&tree, top);
    if (is_grown && most_rows)
        write_row(top, 0, text);
    go_back(&tree, tree.root);
    text_free(&tree.words);
    arena_free(&tree.arena);
    return is_grown;
}
