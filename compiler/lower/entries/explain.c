#include "compiler/lower/entries/explain.h"

#include <ctype.h>

#include "compiler/lower/concurrent.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/generate.h"
#include "compiler/lower/judge.h"
#include "compiler/lower/piece_lines.h"
#include "compiler/lower/relation.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/statement.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/turn.h"
#include "compiler/lower/value.h"

static void say_text(Lowering *lowering, const char *text) {
    emit(lowering->code, OP_SAY_TEXT, note_at(lowering, (Span){0}, text), 0, 0);
}

/* The first side's letter: the part before any slash, in upper case. */
static const char *kind_letter(Lowering *lowering, int64_t kind) {
    const char *letters = kind == NO_INDEX ? "" : lowering->program->kinds[kind].letter;
    char *letter = arena_string(lowering->arena, letters, letters[0] ? 1 + strcspn(letters + 1, "/") : 0);
    letter[0] = (char)toupper((unsigned char)letter[0]);
    return letter;
}

static const char *scalar_name(Lowering *lowering, const Type *type, int64_t value) {
    switch (type->tag) {
    case TYPE_KIND: return kind_letter(lowering, value);
    case TYPE_SIDE: return lowering->program->sides[value];
    case TYPE_ENUM: return type->enumeration->members[value];
    default: return value ? "true" : "false";
    }
}

static void say_string(Lowering *lowering, const char *text, Span span) {
    if (strpbrk(text, " \t"))
        complain(lowering, CODE_UNREADABLE_MOVE, span,
                 "a move is written without spaces, since they divide one move from the next")
            ->help = "put `-` or `_` in its place";
    say_text(lowering, text);
}

static void say(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    const Value value = lower_term(lowering, term);
    switch (term->type->tag) {
    case TYPE_STRING: say_string(lowering, value.text, term->span); return;
    case TYPE_INT: emit(code, OP_SAY_NUMBER, value.scalar.operand, 0, 0); return;
    case TYPE_POINT: emit(code, OP_SAY_POINT, value.scalar.operand, 0, 0); return;
    case TYPE_SET: emit(code, OP_SAY_POINT, first_member(code, value.set).operand, 0, 0); return;
    default: break;
    }
    const Bounds all = type_bounds(lowering, term->type);
    for (int64_t each = all.low; each <= all.high; each++) {
        begin_if(code, equals_number(code, value.scalar, each));
        say_text(lowering, scalar_name(lowering, term->type, each));
        end_block(code);
    }
}

static void say_written(Lowering *lowering, const MoveRule *rule) {
    const Block prelude = rule_action(rule)->prelude;
    for (uint32_t i = 0; i < prelude.count; i++) {
        const Statement *statement = prelude.items[i];
        lower_statements(lowering, (Block){&prelude.items[i], 1});
        for (uint32_t j = 0; statement->tag == STATEMENT_WRITTEN && j < statement->operands.count; j++)
            say(lowering, statement->operands.items[j]);
    }
}

Int write_spelling(Lowering *lowering) {
    Builder *code = lowering->code;
    lowering->view.guard = constant(code, 0); /* an illegal move has a text too */
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        if (!rule->encoding->is_written)
            continue;
        begin_if(code, is_move_of(lowering, rule, argument(0)));
        visit_arguments(lowering, rule, argument(0), &(MoveVisitor){.use = say_written});
        end_block(code);
    }
    return constant(code, 0);
}

static void demand(Lowering *lowering, Int holds, Span span, const char *otherwise) {
    Builder *code = lowering->code;
    emit(code, OP_DEMAND, note_at(lowering, span, otherwise), holds.operand, 0);
    return_if(code, negation(code, holds), constant(code, 0));
}

static void demand_requirements(Lowering *lowering, const MoveRule *rule) {
    const Block prelude = rule_action(rule)->prelude;
    for (uint32_t i = 0; i < prelude.count; i++) {
        const Statement *statement = prelude.items[i];
        lower_statements(lowering, (Block){&prelude.items[i], 1});
        if (statement->tag == STATEMENT_REQUIRE)
            demand(lowering, lower_scalar(lowering, statement->operands.items[0]), statement->span,
                   arena_format(lowering->arena, "`%s` is not met", quotation(lowering, statement->span)));
    }
}

static void demand_argument(Lowering *lowering, const Parameter *parameter, Int is_member) {
    const Span span = parameter->domain->span;
    const bool is_short =
        span.end - span.start < 40 && !memchr(span.source->text + span.start, '\n', span.end - span.start);
    const char *name = parameter->local->name;
    demand(lowering, is_member, span,
           is_short ? arena_format(lowering->arena, "its `%s` is not in `%.*s`", name,
                                   (int)(span.end - span.start), span.source->text + span.start)
                    : arena_format(lowering->arena, "its `%s` is not one of those allowed", name));
}

static Int move_argument_of(Lowering *lowering, const MoveRule *rule, int parameter) {
    return unpacked_argument(lowering, &rule->encoding->parameters[parameter], argument(0));
}

/* Returns whether the move is among the selected ones, its requirements aside. */
static Int is_selected(Lowering *lowering, const MoveRule *rule, Selection selection) {
    if (rule->general)
        return constant(lowering->code, selects_rule(lowering, selection, rule->general));
    const Set ends = rule_ends(lowering, rule, selection, move_argument_of(lowering, rule, PARAMETER_FROM));
    return has_member(lowering->code, ends, move_argument_of(lowering, rule, PARAMETER_TO));
}

static Span choice_span(const Lowering *lowering, Selection selection) {
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        if (rule->general && selects_rule(lowering, selection, rule->general))
            return rule->general->span;
        for (uint32_t i = 0; i < rule->line_count; i++)
            if (selected_modes(lowering, selection, rule->kind, rule->lines[i]))
                return rule->lines[i]->span;
    }
    return lowering->span;
}

static Int is_pending_move(Lowering *lowering, const MoveRule *rule, uint32_t continuation) {
    Builder *code = lowering->code;
    const Continuation *next = &lowering->continuations[continuation];
    Int fits = is_selected(lowering, rule, (Selection){SELECT_CHOICE, next->choice});
    if (!rule->general && next->choice.tag == CHOICE_LABEL) {
        const Int from = move_argument_of(lowering, rule, PARAMETER_FROM);
        fits = both(code, fits, equals(code, from, load_int(lowering, next->fields[0])));
    }
    return both(code, fits, is_pending(lowering, continuation));
}

static void demand_right_step(Lowering *lowering, const MoveRule *rule) {
    Builder *code = lowering->code;
    Int fits = constant(code, 0);
    for (uint32_t i = 0; i < lowering->continuation_count; i++)
        fits = either(code, fits, is_pending_move(lowering, rule, i));
    for (uint32_t i = 0; i < lowering->continuation_count; i++) {
        const Selection selection = {SELECT_CHOICE, lowering->continuations[i].choice};
        demand(lowering, either(code, fits, negation(code, is_pending(lowering, i))),
               choice_span(lowering, selection), "the turn under way has to go on by this rule");
    }
    if (rule->general && rule->general->is_step)
        demand(lowering, is_mid_turn(lowering), rule_span(rule),
               "this step can only follow another in the same turn");
}

static void demand_no_compulsion(Lowering *lowering, const MoveRule *rule) {
    Builder *code = lowering->code;
    const Selection compulsory = {.tag = SELECT_COMPULSORY};
    const Int is_exempt = is_selected(lowering, rule, compulsory);
    begin_if(code, negation(code, either(code, is_exempt, is_mid_turn(lowering))));
    demand(lowering, negation(code, has_selected_move(lowering, compulsory, LEGALITY_LEGAL)),
           choice_span(lowering, compulsory), "another move is compulsory");
    end_block(code);
}

/* Blames the first line that would lead there on some board; failing that, the piece. */
static void demand_a_line(Lowering *lowering, const MoveRule *rule, Int from, Int to) {
    Builder *code = lowering->code;
    const PieceKind *piece = &lowering->game->kinds[rule->kind];
    const Int leads_there = is_selected(lowering, rule, (Selection){.tag = SELECT_OPENING});
    Int is_ever_possible = constant(code, 0);
    Int *could_lead = ARENA_ARRAY(lowering->arena, Int, rule->line_count);
    for (uint32_t i = 0; i < rule->line_count; i++) {
        const Relation *relaxed = relation_relaxed(lowering, line_relation(lowering, rule->lines[i]));
        could_lead[i] = has_member(code, relation_apply(lowering, relaxed, single(code, from)), to);
        is_ever_possible = either(code, is_ever_possible, could_lead[i]);
    }
    demand(lowering, is_ever_possible, piece->span,
           arena_format(lowering->arena, "no %s goes that way", piece->name));

    for (uint32_t i = 0; i < rule->line_count; i++) {
        const PieceLine *line = rule->lines[i];
        const Int can_end = has_member(code, line_destinations(lowering, line->modes), to);
        begin_if(code, both(code, could_lead[i], negation(code, leads_there)));
        demand(lowering, can_end, line->span,
               line->modes & LINE_MOVES ? "the point where it would end is taken"
                                        : "there is no enemy on the point where it would end");
        demand(lowering, leads_there, line->span, "the way there is not open");
        end_block(code);
    }
}

static void demand_promotion(Lowering *lowering, const MoveRule *rule, Int from, Int to) {
    Builder *code = lowering->code;
    const Int becomes = move_argument_of(lowering, rule, PARAMETER_BECOMES);
    const Span span = lowering->game->kinds[rule->kind].promotions[0].span;
    for (int64_t kind = NO_INDEX; kind < lowering->program->kind_count; kind++) {
        begin_if(code, equals_number(code, becomes, kind));
        demand(lowering, has_member(code, promotion_region(lowering, rule->kind, from, kind), to), span,
               kind == NO_INDEX ? "the piece has to change its kind there"
                                : "the piece cannot become that kind there");
        end_block(code);
    }
}

static void demand_piece_move(Lowering *lowering, const MoveRule *rule) {
    Builder *code = lowering->code;
    const PieceKind *piece = &lowering->game->kinds[rule->kind];
    const Int from = move_argument_of(lowering, rule, PARAMETER_FROM);
    const Int to = move_argument_of(lowering, rule, PARAMETER_TO);
    demand(lowering, has_member(code, kind_points(lowering, rule->kind, lowering->view.me), from),
           piece->span,
           arena_format(lowering->arena, "%s has no %s on the point where it starts",
                        lowering->program->sides[lowering->view.me], piece->name));
    if (lowering->program->turn_order != TURNS_ALTERNATE) {
        Int chooser;
        const Set options = unit_options(lowering, rule, &chooser);
        demand(lowering, equals(code, chooser, from), piece->span, "another unit chooses now");
        demand(lowering, has_member(code, options, to), rule_span(rule),
               "the unit cannot end this turn there");
        return;
    }
    demand_a_line(lowering, rule, from, to);
    if (rule->encoding->parameter_count > PARAMETER_BECOMES)
        demand_promotion(lowering, rule, from, to);
    bind_ends(lowering, rule->lines[0], from, to);
    demand_requirements(lowering, rule);
    demand_right_step(lowering, rule);
}

static void demand_candidate(Lowering *lowering, const MoveRule *rule) {
    if (rule->general) {
        demand_right_step(lowering, rule);
        visit_arguments(lowering, rule, argument(0), &(MoveVisitor){demand_argument, demand_requirements});
    } else {
        demand_piece_move(lowering, rule);
    }
    if (lowering->program->turn_order == TURNS_ALTERNATE && has_compulsion(lowering))
        demand_no_compulsion(lowering, rule);
}

static void demand_no_target(Lowering *lowering) {
    const int mover = lowering->view.mover;
    for (const Target *target = lowering->game->targets;
         target < lowering->game->targets + lowering->game->target_count; target++) {
        for (int turn = 1; turn <= SIDE_COUNT; turn++) {
            const int me = lowering->view.me = (mover + turn) % SIDE_COUNT;
            if (target->side != other_side(me))
                demand(
                    lowering, negation(lowering->code, lower_scalar(lowering, target->condition)),
                    target->span,
                    arena_format(lowering->arena, "this target holds for %s", lowering->program->sides[me]));
        }
    }
}

Int write_reasons(Lowering *lowering) {
    Builder *code = lowering->code;
    const View outer = lowering->view;
    begin_if(code, equals_number(code, argument(0), NO_MOVE));
    demand_no_target(lowering);
    emit_return(code, constant(code, 1));
    end_block(code);
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        lowering->view = outer;
        begin_if(code, is_move_of(lowering, rule, argument(0)));
        demand_candidate(lowering, rule);
        emit_return(code,
                    rule->is_offered ? explain_judgement(lowering, rule, argument(0)) : constant(code, 0));
        end_block(code);
    }
    return constant(code, 0);
}
