#include "compiler/lower/entries/reach.h"

#include "compiler/lower/effects.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/piece_lines.h"
#include "compiler/lower/relation.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/statement.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/survey.h"

/* One line of one piece, asked about in one way. */
typedef struct {
    const MoveRule *rule;
    const PieceLine *line;
    bool is_capturing, is_reversed;
    Set points;
} Query;

static void output(Lowering *lowering, Set points) {
    emit(lowering->code, OP_OUTPUT, points.operand, 0, 0);
}

static Set open_points(Lowering *lowering) {
    return subtract(lowering->code, all_points(lowering->code), lowering->view.obstacles);
}

static void clear_board(Lowering *lowering) {
    for (uint32_t kind = 0; kind < lowering->program->kind_count; kind++)
        for (int side = 0; side < SIDE_COUNT; side++)
            clear_field(lowering, piece_field(lowering, kind, side));
}

/* Puts a piece in a field that is empty. */
static void set_down(Lowering *lowering, uint32_t kind, int side, Int point) {
    const int32_t field = piece_field(lowering, kind, side);
    store_value(lowering, field,
                holds_units(lowering, field) ? point.operand : single(lowering->code, point).operand);
}

static Set follow(Lowering *lowering, const Query *query, const Relation *relation) {
    return relation_apply(lowering, query->is_reversed ? relation_reverse(lowering, relation) : relation,
                          query->points);
}

/* Returns where the line leads on the present board. */
static Set ends_from(Lowering *lowering, const Query *query, Int from, unsigned modes) {
    Builder *code = lowering->code;
    const Set ends = relation_apply(lowering, line_relation(lowering, query->line), single(code, from));
    return required_ends(lowering, query->line, from,
                         intersect(code, ends, line_destinations(lowering, modes)));
}

static void output_steps(Lowering *lowering, const Query *query, Int from, Set ends) {
    Builder *code = lowering->code;
    if (!query->is_reversed) {
        output(lowering, ends);
        return;
    }
    begin_if(code, has_any(code, intersect(code, ends, query->points)));
    output(lowering, single(code, from));
    end_block(code);
}

/* Returns {victim} if some move of a `moves` line withdraws it by its `do` block. */
static Set withdrawn_by_effects(Lowering *lowering, const Query *query, Int from, Int victim) {
    Builder *code = lowering->code;
    const View outer = lowering->view;
    const Cell taken = set_cell(code, no_points(code));
    const Int to = begin_each(code, ends_from(lowering, query, from, LINE_MOVES), KEEPS_STATE);
    begin_trial(code);
    bind_ends(lowering, query->line, from, to);
    lower_statements(lowering, query->line->action.prelude);
    carry_out_line(lowering, query->rule, from, to, constant(code, NO_INDEX));
    lower_block(lowering, query->line->action.effects);
    unite_into_cell(code, taken,
                    subtract(code, single(code, victim), side_points(lowering, other_side(outer.me))));
    end_block(code);
    end_block(code);
    lowering->view = outer;
    return read_set(code, taken);
}

static Int is_asked_victim(Builder *code, uint32_t kind) {
    const Int asked = arithmetic(code, OP_DIVIDE, argument(1), constant(code, REACH_VICTIM));
    return either(code, equals_number(code, asked, 0), equals_number(code, asked, (int64_t)kind + 1));
}

/* Tries an enemy of each kind on each of `victims`. */
static void output_captures(Lowering *lowering, const Query *query, Int from, Set victims) {
    Builder *code = lowering->code;
    const Int victim = begin_each(code, subtract(code, victims, single(code, from)), KEEPS_STATE);
    for (uint32_t kind = 0; kind < lowering->program->kind_count; kind++) {
        if (lowering->program->kinds[kind].is_neutral)
            continue;
        begin_if(code, is_asked_victim(code, kind));
        begin_trial(code);
        set_down(lowering, kind, other_side(lowering->view.me), victim);
        output_steps(lowering, query, from,
                     query->line->modes == LINE_MOVES ? withdrawn_by_effects(lowering, query, from, victim)
                                                      : ends_from(lowering, query, from, LINE_CAPTURES));
        end_block(code);
        end_block(code);
    }
    end_block(code);
}

/* The slow way, for lines that look at the pieces: each origin and victim is really set up. Only the
 * pairs of the relaxed relation need trying, unless the victim may stand anywhere. */
static void output_point_by_point(Lowering *lowering, const Query *query, const Relation *relaxed) {
    Builder *code = lowering->code;
    const bool is_anywhere = query->is_capturing && query->line->modes == LINE_MOVES;
    const Set open = open_points(lowering);
    Set origins = query->points;
    if (query->is_reversed)
        origins = is_anywhere ? open : intersect(code, follow(lowering, query, relaxed), open);

    const Int from = begin_each(code, origins, KEEPS_STATE);
    begin_trial(code);
    set_down(lowering, query->rule->kind, lowering->view.me, from);
    if (query->is_capturing) {
        const Set victims = is_anywhere ? open : relation_apply(lowering, relaxed, single(code, from));
        output_captures(lowering, query, from,
                        intersect(code, victims, query->is_reversed ? query->points : open));
    } else {
        output_steps(lowering, query, from, ends_from(lowering, query, from, LINE_MOVES));
    }
    end_block(code);
    end_block(code);
}

static void output_line(Lowering *lowering, const Query *query) {
    Builder *code = lowering->code;
    const PieceLine *line = query->line;
    const bool captures_by_effect =
        line->modes == LINE_MOVES && block_has(lowering, line->action.effects, STATEMENT_REMOVE);
    if (query->is_capturing ? line->modes == LINE_MOVES && !captures_by_effect : !(line->modes & LINE_MOVES))
        return;

    const uint64_t piece_reads = lowering->piece_reads;
    const Relation *relation = line_relation(lowering, line);
    begin_trial(code);
    clear_board(lowering);
    const Set bare_ends = follow(lowering, query, line_relation(lowering, line));
    /* A line that looks at the pieces may see the traveller itself, as well as its victim. */
    const bool needs_pieces =
        (query->is_capturing && captures_by_effect) || lowering->piece_reads != piece_reads;
    if (needs_pieces || block_has(lowering, line->action.prelude, STATEMENT_REQUIRE))
        output_point_by_point(lowering, query, relation_relaxed(lowering, relation));
    else
        output(lowering, intersect(code, bare_ends, open_points(lowering)));
    end_block(code);
}

Set input_set(Builder *code, int64_t number) {
    return intersect(code, (Set){emit(code, OP_INPUT, constant(code, number).operand, 0, 0)},
                     all_points(code));
}

static void begin_if_piece(Lowering *lowering, uint32_t kind, int side) {
    lowering->view = view_of_side(lowering, side);
    begin_if(lowering->code, equals_number(lowering->code, argument(0), (int64_t)kind * SIDE_COUNT + side));
}

static void output_rule(Lowering *lowering, const MoveRule *rule) {
    Builder *code = lowering->code;
    lowering->view.obstacles = unite(code, lowering->view.obstacles, input_set(code, INPUT_OBSTACLES));
    const Set points = subtract(code, input_set(code, INPUT_POINTS), lowering->view.obstacles);
    const Int asked = arithmetic(code, OP_REMAINDER, argument(1), constant(code, REACH_VICTIM));
    for (int mode = 0; mode < REACH_VICTIM; mode++) {
        begin_if(code, equals_number(code, asked, mode));
        for (uint32_t i = 0; i < rule->line_count; i++)
            output_line(lowering, &(Query){rule, rule->lines[i], mode & REACH_CAPTURING,
                                           mode & REACH_REVERSED, points});
        end_block(code);
    }
}

Int write_reach(Lowering *lowering) {
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        for (int side = 0; side < SIDE_COUNT && !rule->general; side++) {
            begin_if_piece(lowering, rule->kind, side);
            output_rule(lowering, rule);
            end_block(lowering->code);
        }
    }
    return constant(lowering->code, 0);
}

/* Returns whether the term is `my.KIND`, for this kind, or `my.pieces`. */
static bool is_own_set(Lowering *lowering, const Term *term, uint32_t kind) {
    const int me = lowering->view.me;
    if (term->tag == TERM_PIECES)
        return term->operands.count &&
               is_always(lowering->code, lower_scalar(lowering, term->operands.items[0]), me);
    if (term->tag != TERM_TO_SET || term->operands.items[0]->type->tag != TYPE_PIECE)
        return false;
    return is_always(lowering->code,
                     is_piece(lowering, lower_term(lowering, term->operands.items[0]), kind, me), 1);
}

static void output_named_regions(Lowering *lowering, const Term *term, uint32_t kind) {
    Term *const *operands = term->operands.items;
    if (term->tag == TERM_INTERSECT ||
        (term->tag == TERM_IN && operands[0]->type->tag == TYPE_SET && operands[1]->type->tag == TYPE_SET)) {
        for (int i = 0; i < 2; i++)
            if (is_own_set(lowering, operands[i], kind))
                output(lowering, lower_set(lowering, operands[1 - i]));
    } else if (term->tag == TERM_AND || term->tag == TERM_OR || term->tag == TERM_TO_CONDITION) {
        for (uint32_t i = 0; i < term->operands.count; i++)
            output_named_regions(lowering, operands[i], kind);
    } else if (term->tag == TERM_CALL && !term->operands.count && !term->definition->block.count &&
               lowering_may_go_on(lowering)) {
        output_named_regions(lowering, term->definition->result, kind);
    }
}

static void output_derived_aims(Lowering *lowering, uint32_t kind) {
    const TypedGame *game = lowering->game;
    for (uint32_t becomes = 0; becomes < game->kind_count; becomes++)
        output(lowering, promotion_region(lowering, kind, constant(lowering->code, NOWHERE), becomes));
    for (const Target *target = game->targets; target < game->targets + game->target_count; target++)
        if (target->tag == TARGET_WIN && target->side != other_side(lowering->view.me))
            output_named_regions(lowering, target->condition, kind);
}

Int write_aims(Lowering *lowering) {
    Builder *code = lowering->code;
    for (uint32_t kind = 0; kind < lowering->game->kind_count; kind++) {
        const PieceKind *piece = &lowering->game->kinds[kind];
        for (int side = 0; side < SIDE_COUNT && piece->line_count; side++) {
            begin_if_piece(lowering, kind, side);
            if (piece->aims)
                output(lowering, lower_set(lowering, piece->aims));
            else
                output_derived_aims(lowering, kind);
            emit_return(code, constant(code, piece->aims != NULL));
            end_block(code);
        }
    }
    return constant(code, 0);
}
