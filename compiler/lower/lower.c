#include "compiler/lower/lower.h"

#include "compiler/lower/call.h"
#include "compiler/lower/dead_rules.h"
#include "compiler/lower/display.h"
#include "compiler/lower/entries/entries.h"
#include "compiler/lower/entries/goals.h"
#include "compiler/lower/entries/models.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/layout.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/selection.h"
#include "compiler/lower/survey.h"

/* Returns a lowering with a function open, in which constants can be worked out. */
static Lowering *begin_lowering(Program *program, Passes omitted, Arena *arena, Diagnostics *diagnostics,
                                Error *error, Span span) {
    Builder *code = ARENA_NEW(arena, Builder);
    *code = (Builder){.arena = arena, .program = program, .omitted = omitted};
    code->folded = new_words(code);
    builder_open(code);

    Lowering *lowering = ARENA_NEW(arena, Lowering);
    *lowering = (Lowering){.arena = arena,
                           .diagnostics = diagnostics,
                           .error = error,
                           .program = program,
                           .code = code,
                           .span = span};
    lowering->view = view_of_side(lowering, 0);
    return lowering;
}

static bool is_sound(const Lowering *lowering) {
    return !lowering->is_exhausted && !lowering->diagnostics->error_count;
}

static void apply_clauses(Lowering *lowering, const BoardPlan *plan, Board *board) {
    board->is_shared = plan->is_shared;
    for (uint32_t i = 0; i < plan->wraps.count; i++) {
        const Term *axis = plan->wraps.items[i];
        if (board->shape == BOARD_GRAPH)
            complain(lowering, CODE_BAD_BOARD, axis->span, "a graph has no axes to wrap");
        else
            board
                ->wraps[known_number_in(lowering, lower_scalar(lowering, axis),
                                        (Bounds){1, board->dimensions}, axis->span, "an axis of this board") -
                        1] = true;
    }
    if (plan->letters && board->dimensions == 2) {
        board->letters = keep_text(lowering, plan->letters);
    } else if (plan->has_digit_names && board->shape == BOARD_LATTICE) {
        board->naming = NAMING_DIGITS;
        board->letters = "";
    } else if (plan->letters || plan->has_digit_names) {
        complain(lowering, CODE_BAD_BOARD, plan->span,
                 board->shape == BOARD_GRAPH ? "a graph's points keep their own names"
                                             : "only a lattice of two dimensions has lettered columns");
    }
}

bool lower_board(const BoardPlan *plan, Passes omitted, Program *program, Arena *arena,
                 Diagnostics *diagnostics, Error *error) {
    const Word *nothing = ARENA_NEW(&program->arena, Word);
    program->board =
        (Board){.words = 1, .points = nothing, .obstacles = nothing, .naming = NAMING_DIGITS, .letters = ""};
    if (!plan->shape)
        return true;
    const uint32_t earlier_errors = diagnostics->error_count;
    Lowering *lowering = begin_lowering(program, omitted, arena, diagnostics, error, plan->span);
    lowering->game_file = plan->game_file;
    Board *board = lower_term(lowering, plan->shape).board;
    if (!board || lowering->is_exhausted)
        return false;
    apply_clauses(lowering, plan, board);
    program->board = *board;
    return diagnostics->error_count == earlier_errors;
}

static const Word *known_set(Lowering *lowering, const Term *term) {
    if (!term)
        return new_words(lowering->code);
    const Word *words = known_words(lowering->code, lower_set(lowering, term));
    if (words)
        return words;
    complain(lowering, CODE_NOT_CONSTANT, term->span, "this set is too intricate to work out before play")
        ->help = "write it as `{p in points: CONDITION}`";
    return new_words(lowering->code);
}

/* Both sets are worked out on the whole lattice, before any hole is cut. */
static void cut_holes(Lowering *lowering, const TypedGame *game) {
    Board *board = &lowering->program->board;
    const Word *holes = known_set(lowering, game->holes);
    const Word *more_obstacles = known_set(lowering, game->obstacles);
    Word *points = ARENA_ARRAY(&lowering->program->arena, Word, board->words);
    Word *obstacles = ARENA_ARRAY(&lowering->program->arena, Word, board->words);
    set_subtract(points, board->points, holes, board->words);
    set_union(obstacles, board->obstacles, more_obstacles, board->words);
    set_intersect(obstacles, obstacles, points, board->words);
    board->points = points;
    board->obstacles = obstacles;
    if (board->shape == BOARD_GRAPH && set_any(holes, board->words))
        complain(lowering, CODE_BAD_BOARD, game->holes->span, "a graph has no holes: leave those points out");
    else if (board->shape != BOARD_NONE && !set_any(points, board->words))
        complain(lowering, CODE_BAD_BOARD, game->holes ? game->holes->span : game->span,
                 "the board has no points");
}

static void describe_params(Lowering *lowering) {
    Program *program = lowering->program;
    program->setting_count = lowering->game->param_count;
    program->settings = ARENA_ARRAY(&program->arena, Setting, program->setting_count);
    for (uint32_t i = 0; i < program->setting_count; i++) {
        const Definition *param = lowering->game->params[i];
        const char *value = constant_text(lowering, param->result->type, lower_param(lowering, param));
        program->settings[i] = (Setting){keep_text(lowering, param->name), keep_text(lowering, value)};
    }
}

static bool is_false_for_both_sides(Lowering *lowering, const Term *condition) {
    const View outer = lowering->view;
    bool is_false = true;
    for (int side = 0; side < SIDE_COUNT; side++) {
        lowering->view.me = side;
        is_false &= is_always(lowering->code, lower_scalar(lowering, condition), 0);
    }
    lowering->view = outer;
    return is_false;
}

/* The `when` of a forbidden repetition may read the state, which is not laid out yet, so only its
 * constant conditions can switch it off. */
static bool is_switched_off(Lowering *lowering, const Term *when) {
    if (when->tag == TERM_AND)
        return is_switched_off(lowering, when->operands.items[0]) ||
               is_switched_off(lowering, when->operands.items[1]);
    return !term_reads_state(when) && is_false_for_both_sides(lowering, when);
}

static void choose_history_rules(Lowering *lowering) {
    const TypedGame *game = lowering->game;
    for (const RepetitionRule *rule = game->repetitions; rule < game->repetitions + game->repetition_count;
         rule++) {
        if (rule->when && is_switched_off(lowering, rule->when))
            continue;
        if (lowering->repetition)
            diagnostic_relate(lowering->diagnostics,
                              complain(lowering, CODE_TWO_REPETITIONS, rule->span,
                                       "only one repetition rule can apply at a time"),
                              lowering->repetition->span, "this one applies too");
        if (rule->when && rule->rule != REPETITION_FORBIDDEN)
            known_number(lowering, lower_scalar(lowering, rule->when), rule->when->span, "this `when`");
        if (rule->rule == REPETITION_FORBIDDEN && game->turn_order == TURNS_TOGETHER)
            complain(lowering, CODE_HIDDEN_REPETITION, rule->span,
                     "repetition cannot be forbidden when both sides move together")
                ->help =
                "neither side knows what state its choices lead to; let repetition end the game instead";
        lowering->repetition = rule;
        lowering->program->repetition = rule->rule;
        if (rule->occurrences)
            lowering->occurrences =
                known_number_in(lowering, lower_scalar(lowering, rule->occurrences), (Bounds){2, INT32_MAX},
                                rule->occurrences->span, "the number of occurrences");
    }
    if (game->quiet_turns)
        lowering->quiet_turns =
            known_number_in(lowering, lower_scalar(lowering, game->quiet_turns), (Bounds){1, INT32_MAX},
                            game->quiet_turns->span, "the number of turns");
}

static bool plan_game(Lowering *lowering) {
    Program *program = lowering->program;
    const TypedGame *game = lowering->game;
    program->title = keep_text(lowering, game->title);
    program->turn_order = game->turn_order;
    for (int side = 0; side < SIDE_COUNT; side++)
        program->sides[side] = keep_text(lowering, game->sides[side]);
    describe_kinds(lowering);
    describe_params(lowering);
    choose_history_rules(lowering);
    gather_rules(lowering);
    /* A unit that chooses early can take the point to which a later one would have been compelled. */
    program->orders_units =
        game->turn_order != TURNS_ALTERNATE && !program->board.is_shared && has_compulsion(lowering);
    if (is_sound(lowering))
        lay_out_state(lowering);
    if (is_sound(lowering))
        encode_rules(lowering);
    if (is_sound(lowering))
        describe_goals(lowering);
    return is_sound(lowering);
}

bool lower_game(const TypedGame *game, LowerOptions options, Program *program, Arena *arena,
                Diagnostics *diagnostics, Error *error) {
    Lowering *lowering = begin_lowering(program, options.omitted, arena, diagnostics, error, game->span);
    cut_holes(lowering, game);
    if (!is_sound(lowering))
        return false;

    /* The constants worked out so far were for a board without holes. */
    lowering = begin_lowering(program, options.omitted, arena, diagnostics, error, game->span);
    lowering->game = game;
    lowering->has_probes = options.has_probes;
    lowering->live_targets = ARENA_ARRAY(arena, bool, game->target_count);
    if (!plan_game(lowering))
        return false;
    write_playing_entries(lowering);
    if (!is_sound(lowering))
        return false;
    warn_of_dead_rules(lowering);
    /* A lookup reads a whole line, which would blur the points that `why` blames. */
    lowering->code->omitted |= 1 << PASS_LOOKUPS | 1 << PASS_TABLES;
    write_describing_entries(lowering, options.is_only_checked);
    write_strategy(lowering);
    if (!is_sound(lowering))
        return false;
    builder_finish(lowering->code);

    /* A lowering of its own keeps the hints' constants out of the program. */
    lowering = begin_lowering(program, lowering->code->omitted, arena, diagnostics, error, game->span);
    lowering->game = game;
    describe_display(lowering);
    return is_sound(lowering);
}
