#include "compiler/lower/concurrent.h"

#include "compiler/lower/effects.h"
#include "compiler/lower/generate.h"
#include "compiler/lower/piece_lines.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/statement.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/survey.h"
#include "compiler/lower/trend.h"

enum { NO_UNIT = -1 };

/* Returns the side's first unit on the board that has lines and is numbered `least` or more. */
static Int next_chooser(Lowering *lowering, int side, Int least) {
    Builder *code = lowering->code;
    const Bounds units = {NO_UNIT, lowering->layout.unit_count - 1};
    const Cell found = int_cell(code, constant(code, NO_UNIT));
    for (uint32_t i = 0; i < lowering->rule_count; i++) {
        const int32_t field = piece_field(lowering, lowering->rules[i].kind, side);
        const int64_t first = lowering->layout.first_units[field];
        begin_if(code, equals_number(code, read_int(code, found, units), NO_UNIT));
        const Int start = arithmetic(code, OP_MAXIMUM, plus_number(code, least, -first), constant(code, 0));
        const Int element =
            begin_for(code, start, constant(code, lowering->program->fields[field].length - 1), KEEPS_STATE);
        const Int is_on_board = less(code, constant(code, NOWHERE), (Int){emit_load(code, field, element)});
        const Int unit = plus_number(code, element, first);
        write_cell(code, found, choose(code, is_on_board, unit, constant(code, NO_UNIT)).operand);
        emit(code, OP_BREAK_IF, is_on_board.operand, 0, 0);
        end_block(code);
        end_block(code);
    }
    return read_int(code, found, units);
}

static Int present_chooser(Lowering *lowering) {
    const Int pending = load_int(lowering, lowering->program->pending_field);
    return next_chooser(lowering, lowering->view.me, plus_number(lowering->code, pending, -1));
}

static int32_t choice_field(const Lowering *lowering, const MoveRule *rule, int side) {
    return lowering->layout.arrivals[piece_field(lowering, rule->kind, side)];
}

static Set chosen_points(Lowering *lowering) {
    Builder *code = lowering->code;
    const Cell chosen = set_cell(code, no_points(code));
    for (uint32_t i = 0; i < lowering->rule_count; i++) {
        const int32_t field = choice_field(lowering, &lowering->rules[i], lowering->view.me);
        for (Elements each = elements_of(lowering, field, KEEPS_STATE); next_element(&each);)
            unite_into_cell(code, chosen, single(code, (Int){emit_load(code, field, each.element)}));
    }
    return read_set(code, chosen);
}

Set unit_options(Lowering *lowering, const MoveRule *rule, Int *from) {
    Builder *code = lowering->code;
    const int32_t field = piece_field(lowering, rule->kind, lowering->view.me);
    const Int unit = present_chooser(lowering);
    const Int point = {emit_load(code, field, plus_number(code, unit, -lowering->layout.first_units[field]))};
    *from = choose(code, is_unit_of(lowering, unit, field), point, constant(code, NOWHERE));

    const Set taken = lowering->program->board.is_shared ? no_points(code) : chosen_points(lowering);
    const Set forced =
        subtract(code, rule_ends(lowering, rule, (Selection){.tag = SELECT_COMPULSORY}, *from), taken);
    const Set optional =
        subtract(code, rule_ends(lowering, rule, (Selection){.tag = SELECT_OPTIONAL}, *from), taken);
    const Set unforced = unite(code, optional, single(code, *from));
    return choose_set(code, has_any(code, forced), forced, unforced);
}

void offer_unit_steps(Lowering *lowering, Sink *sink) {
    for (uint32_t i = 0; i < lowering->rule_count; i++) {
        MoveRule *rule = &lowering->rules[i];
        const RuleParameter *parameters = rule->encoding->parameters;
        Int from;
        const Set ends = unit_options(lowering, rule, &from);
        const Int base =
            plus_number(lowering->code, packed_argument(lowering, &parameters[PARAMETER_FROM], from), i);
        offer_group(lowering, sink, rule, base, INT64_C(1) << parameters[PARAMETER_TO].shift,
                    set_value(ends));
    }
}

/* Makes this unit, or NO_UNIT, the next to choose. Returns whether there is one. */
static Int await_unit(Lowering *lowering, Int unit) {
    store_value(lowering, lowering->program->pending_field, plus_number(lowering->code, unit, 1).operand);
    return is_mid_turn(lowering);
}

Int choose_for_unit(Lowering *lowering, const MoveRule *rule, Int move) {
    Builder *code = lowering->code;
    const int me = lowering->view.me;
    const Int unit = present_chooser(lowering);
    const Int element =
        plus_number(code, unit, -lowering->layout.first_units[piece_field(lowering, rule->kind, me)]);
    const Int to = unpacked_argument(lowering, &rule->encoding->parameters[PARAMETER_TO], move);
    emit_store(code, choice_field(lowering, rule, me), element, to.operand);
    return await_unit(lowering, next_chooser(lowering, me, plus_number(code, unit, 1)));
}

static void note_moved(Lowering *lowering, uint32_t kind, Int has_stayed) {
    Builder *code = lowering->code;
    const int32_t field = lowering->layout.moved;
    if (field != NO_INDEX)
        store_value(lowering, field,
                    choose(code, has_stayed, load_int(lowering, field), constant(code, kind)).operand);
}

void arrive(Lowering *lowering, int side) {
    Builder *code = lowering->code;
    for (uint32_t i = 0; i < lowering->rule_count; i++) {
        const int32_t units = piece_field(lowering, lowering->rules[i].kind, side);
        const int32_t choices = lowering->layout.arrivals[units];
        for (Elements each = elements_of(lowering, units, CHANGES_STATE); next_element(&each);) {
            const Int from = {emit_load(code, units, each.element)};
            const Int chosen = {emit_load(code, choices, each.element)};
            /* `each move` may have put a unit that made no choice, or withdrawn one that did. */
            const Int lower = arithmetic(code, OP_MINIMUM, from, chosen);
            const Int to = choose(code, equals_number(code, lower, NOWHERE), from, chosen);
            const Set origin = single(code, from);
            const Set both_ends = unite(code, origin, single(code, to));
            touch(lowering, choose_set(code, equals(code, from, to), no_points(code), both_ends));
            note_moved(lowering, lowering->rules[i].kind, equals(code, from, to));
            emit_store(code, units, each.element, to.operand);
            emit_store(code, choices, each.element, from.operand);
        }
    }
}

static bool takes_part(const Lowering *lowering, int side) {
    return lowering->program->turn_order == TURNS_TOGETHER || side == lowering->view.mover;
}

static void run_for_each_side(Lowering *lowering, Block block, Reading reading) {
    const View outer = lowering->view;
    lowering->view.reading = reading;
    for (int side = 0; side < SIDE_COUNT; side++) {
        lowering->view.me = side;
        if (takes_part(lowering, side))
            lower_block(lowering, block);
    }
    lowering->view = outer;
}

/* The points were free when they were chosen. What `each move` has brought there since is replaced. */
static void clear_chosen_points(Lowering *lowering, int side) {
    Builder *code = lowering->code;
    const Cell ends = set_cell(code, no_points(code));
    for (uint32_t i = 0; i < lowering->rule_count; i++) {
        const int32_t units = piece_field(lowering, lowering->rules[i].kind, side);
        for (Elements each = elements_of(lowering, units, KEEPS_STATE); next_element(&each);) {
            const Int from = {emit_load(code, units, each.element)};
            const Int chosen = {emit_load(code, lowering->layout.arrivals[units], each.element)};
            const Int stays = either(code, equals_number(code, from, NOWHERE), equals(code, from, chosen));
            unite_into_cell(code, ends, choose_set(code, stays, no_points(code), single(code, chosen)));
        }
    }
    const int outer = lowering->view.me;
    lowering->view.me = side;
    withdraw_all(lowering, read_set(code, ends));
    lowering->view.me = outer;
}

/* A side that takes no part stays where it is, which `old` must be able to see. */
static void arrive_together(Lowering *lowering) {
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (takes_part(lowering, side)) {
            arrive(lowering, side);
            continue;
        }
        for (uint32_t i = 0; i < lowering->rule_count; i++)
            copy_field(lowering, choice_field(lowering, &lowering->rules[i], side),
                       piece_field(lowering, lowering->rules[i].kind, side));
    }
}

/* Every run reads the same, so an assignment that is made again changes nothing. */
static void resolve(Lowering *lowering, const Operand *old_record) {
    const Block block = lowering->game->resolve;
    const bool is_needed[] = {[PHASE_WITHDRAW] = true,
                              [PHASE_SHIFT] = block_has(lowering, block, STATEMENT_SHIFT),
                              [PHASE_PUT] = block_has(lowering, block, STATEMENT_PUT)};
    const Operand *arrival_record = copy_turn_record(lowering);
    for (Phase phase = PHASE_WITHDRAW; phase <= PHASE_PUT; phase++) {
        const Resolution resolution = {phase, old_record, arrival_record};
        lowering->view.resolution = &resolution;
        if (is_needed[phase])
            run_for_each_side(lowering, block, READING_ARRIVALS);
        lowering->view.resolution = NULL;
    }
}

static void check_enemies_are_parted(Lowering *lowering) {
    Builder *code = lowering->code;
    const Set first_sides = side_points(lowering, 0);
    const Int meet = has_any(code, intersect(code, first_sides, side_points(lowering, 1)));
    fault_unless(
        lowering, negation(code, meet), constant(code, 0), lowering->span,
        "the turn leaves enemies on one point; `resolve` has to part them, unless the board is `shared`");
}

void carry_out_turn(Lowering *lowering) {
    const Layout *layout = &lowering->layout;
    const int32_t field_count = lowering->program->mover_field;
    run_for_each_side(lowering, lowering->game->each_move, READING_PRESENT);
    const bool is_shared = lowering->program->board.is_shared;
    for (int side = 0; side < SIDE_COUNT && !is_shared && each_move_changes_pieces(lowering); side++)
        if (takes_part(lowering, side))
            clear_chosen_points(lowering, side);
    const Operand *old_record = copy_turn_record(lowering);
    arrive_together(lowering);
    for (int32_t field = 0; field < field_count; field++)
        if (layout->snapshot[field] != NO_INDEX)
            copy_field(lowering, layout->snapshot[field], field);
    resolve(lowering, old_record);
    for (int32_t field = 0; field < field_count; field++) {
        clear_field(lowering, layout->snapshot[field]);
        clear_field(lowering, layout->arrivals[field]);
    }
    run_for_each_side(lowering, lowering->game->after_move, READING_PRESENT);
    if (!is_shared && lowering->program->turn_order == TURNS_TOGETHER)
        check_enemies_are_parted(lowering);
}

void end_choices(Lowering *lowering) {
    Builder *code = lowering->code;
    if (lowering->program->turn_order == TURNS_TOGETHER && lowering->view.me == 0) {
        begin_if(code, await_unit(lowering, next_chooser(lowering, 1, constant(code, 0))));
        store_value(lowering, lowering->program->mover_field, constant(code, 1).operand);
        emit_return(code, constant(code, 0));
        end_block(code);
    }
    carry_out_turn(lowering);
}

/* Only then can the game end by a side's being stuck. Otherwise that is a fault, found when it comes to
 * choose. */
static bool targets_ask_who_moves(const Lowering *lowering) {
    for (uint32_t i = 0; i < lowering->game->target_count; i++)
        for (int side = 0; side < SIDE_COUNT; side++)
            if (trend_of_term(lowering, lowering->game->targets[i].condition, side).rising &
                (SOURCE_STUCK | SOURCE_MOVER))
                return true;
    return false;
}

static Int can_choose(Lowering *lowering, int side) {
    const View outer = lowering->view;
    lowering->view = view_of_side(lowering, side);
    const Int has_turn = look_ahead(lowering, NULL, lowering->span);
    lowering->view = outer;
    return has_turn;
}

void find_first_chooser(Lowering *lowering) {
    Builder *code = lowering->code;
    const Int first_has_none = equals_number(code, next_chooser(lowering, 0, constant(code, 0)), NO_UNIT);
    const Int second_has_none = equals_number(code, next_chooser(lowering, 1, constant(code, 0)), NO_UNIT);
    store_value(lowering, lowering->program->mover_field,
                less(code, second_has_none, first_has_none).operand);
    if (!lowering->game->forbids.count || !targets_ask_who_moves(lowering))
        return;

    /* Targets are tried only between turns, so a second side that is stuck must be the one to move now. */
    const uint32_t depth = block_depth(code);
    begin_if(code, negation(code, either(code, first_has_none, second_has_none)));
    begin_if(code, negation(code, can_choose(lowering, 1)));
    store_value(lowering, lowering->program->mover_field, can_choose(lowering, 0).operand);
    end_blocks_to(code, depth);
}
