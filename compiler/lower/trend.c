#include "compiler/lower/trend.h"

#include "compiler/lower/rules.h"
#include "compiler/lower/storage.h"

/* Definitions may be shared many times over, so after this many terms anything may happen. */
enum { MOST_STEPS = 20000, MOST_ROUNDS = 8 };

static const Trend STEADY = {0, 0};
static const Trend ANY_TREND = {~(Sources)0, ~(Sources)0};

typedef struct Fact Fact;
struct Fact {
    const Local *local;
    Trend trend;
    Fact *outer;
};

typedef struct {
    const Lowering *lowering;
    Fact *facts;
    int me;
    int steps;
    uint64_t growth; /* how often a local's trend has widened */
    Trend change;    /* by the statements so far */
} Survey;

static Trend reversed(Trend trend) {
    return (Trend){trend.falling, trend.rising};
}

static Trend mixed(Trend trend) {
    return joined_trends(trend, reversed(trend));
}

static Trend rising(Sources sources) {
    return (Trend){sources, 0};
}

static Sources field_source(int32_t field) {
    return (Sources)1 << (field < WORD_BITS - FIRST_FIELD_SOURCE ? FIRST_FIELD_SOURCE + field
                                                                 : WORD_BITS - 1);
}

/* NO_INDEX stands for any kind, or for either side. */
static Sources piece_sources(const Lowering *lowering, int64_t kind, int side) {
    Sources sources = 0;
    for (uint32_t each = 0; each < lowering->program->kind_count; each++)
        for (int owner = 0; owner < SIDE_COUNT; owner++)
            if ((kind == NO_INDEX || kind == each) && (side == NO_INDEX || side == owner))
                sources |= field_source(piece_field(lowering, each, owner));
    return sources;
}

static Sources variable_source(const Survey *survey, const Variable *variable) {
    return field_source(survey->lowering->layout.variables[variable->number]);
}

static Fact *fact_of(const Survey *survey, const Local *local) {
    Fact *fact = survey->facts;
    while (fact && fact->local != local)
        fact = fact->outer;
    return fact;
}

static void bind(Survey *survey, const Local *local, Trend trend) {
    survey->facts =
        arena_copy(survey->lowering->arena, &(Fact){local, trend, survey->facts}, 1, sizeof(Fact));
}

static int side_named(const Survey *survey, const Term *term) {
    switch (term->tag) {
    case TERM_ME: return survey->me;
    case TERM_THEY: return other_side(survey->me);
    case TERM_SCALAR: return (int)term->number;
    default: return NO_INDEX;
    }
}

static Trend trend_of(Survey *survey, const Term *term);
static void run_block(Survey *survey, Block block, Trend control);

static Trend trend_of_operand(Survey *survey, const Term *term, uint32_t index) {
    return trend_of(survey, term->operands.items[index]);
}

static Trend trend_of_operands(Survey *survey, const Term *term) {
    Trend trend = STEADY;
    for (uint32_t i = 0; i < term->operands.count; i++)
        trend = joined_trends(trend, trend_of_operand(survey, term, i));
    return trend;
}

static Trend trend_as(Survey *survey, int side, const Term *term) {
    const int outer = survey->me;
    Trend trend = STEADY;
    for (int each = 0; each < SIDE_COUNT; each++) {
        survey->me = each;
        if (side == NO_INDEX || side == each)
            trend = joined_trends(trend, trend_of(survey, term));
    }
    survey->me = outer;
    return trend;
}

/* A constant may name a piece, whose points are read only where it is used. */
static bool names_pieces(const Type *type) {
    return type->tag == TYPE_PIECE || (type->tag == TYPE_LIST && names_pieces(type->element));
}

static Trend trend_of_call(Survey *survey, const Term *call) {
    const Definition *definition = call->definition;
    Fact *outer = survey->facts;
    Fact *arguments = NULL;
    Sources sources = 0;
    for (uint32_t i = 0; i < definition->parameter_count; i++) {
        const Trend trend = trend_of_operand(survey, call, i);
        sources |= mixed(trend).rising;
        arguments = arena_copy(survey->lowering->arena, &(Fact){definition->parameters[i], trend, arguments},
                               1, sizeof(Fact));
    }
    if (definition->result && !definition->reads_state && !sources && !names_pieces(call->type))
        return STEADY;
    survey->facts = arguments;
    run_block(survey, definition->block, STEADY);
    const Trend trend = definition->result ? trend_of(survey, definition->result) : STEADY;
    survey->facts = outer;
    return trend;
}

/* A set has more members as it rises, but those of a list or a range may change in any way. */
static Trend bind_member(Survey *survey, const Local *local, const Term *domain) {
    const Trend trend = trend_of(survey, domain);
    const bool is_set = domain->type->tag == TYPE_SET;
    bind(survey, local, is_set ? STEADY : mixed(trend));
    return is_set ? trend : mixed(trend);
}

static Trend trend_of_binder(Survey *survey, const Term *term) {
    Fact *outer = survey->facts;
    Trend domains = STEADY;
    for (uint32_t i = 0; i + 1 < term->operands.count; i++)
        domains = joined_trends(domains, bind_member(survey, term->locals[i], term->operands.items[i]));
    const Trend body = trend_of_operand(survey, term, term->operands.count - 1);
    survey->facts = outer;
    switch (term->tag) {
    case TERM_ALL: return joined_trends(reversed(domains), body);
    case TERM_ANY:
    case TERM_COUNT_OF:
    case TERM_UNION_OF:
    case TERM_FILTER:
    case TERM_RELATION_OF: return joined_trends(domains, body);
    default: return mixed(joined_trends(domains, body));
    }
}

static Trend trend_of_attacks(Survey *survey, const Term *term) {
    const TypedGame *game = survey->lowering->game;
    const Term *attacker = term->operands.items[term->operands.count - 1];
    const int side = side_named(survey, attacker);
    Trend trend = joined_trends(trend_of_operands(survey, term), mixed(trend_of(survey, attacker)));
    for (uint32_t kind = 0; kind < game->kind_count; kind++) {
        for (uint32_t i = 0; i < game->kinds[kind].line_count; i++) {
            const PieceLine *line = &game->kinds[kind].lines[i];
            trend.rising |= piece_sources(survey->lowering, kind, side);
            if (line->modes != LINE_MOVES)
                trend = joined_trends(trend, trend_as(survey, side, line->relation));
        }
    }
    return trend;
}

static Trend trend_of_piece(Survey *survey, const Term *term) {
    if (!term->operands.count)
        return rising(SOURCE_PIECES);
    const Term *kind = term->tag == TERM_PIECE ? term->operands.items[1] : NULL;
    const Sources sources =
        piece_sources(survey->lowering, kind && kind->tag == TERM_SCALAR ? kind->number : NO_INDEX,
                      side_named(survey, term->operands.items[0]));
    return joined_trends(rising(sources), mixed(trend_of_operands(survey, term)));
}

static bool is_empty_set(const Term *term) {
    return term->tag == TERM_UNION && !term->operands.count;
}

static Trend trend_of_comparison(Survey *survey, const Term *term) {
    const Term *right = term->operands.items[1];
    const Trend first = trend_of_operand(survey, term, 0);
    const Trend second = trend_of(survey, right);
    if (term->tag == TERM_IN)
        return joined_trends(mixed(first), right->type->tag == TYPE_SET ? second : mixed(second));
    if (term->tag == TERM_EQUAL)
        return is_empty_set(right) ? reversed(first) : mixed(joined_trends(first, second));
    return term->tag == TERM_LESS ? joined_trends(reversed(first), second)
                                  : joined_trends(first, reversed(second));
}

static Trend trend_of_local(const Survey *survey, const Local *local) {
    const Fact *fact = fact_of(survey, local);
    return fact ? fact->trend : STEADY;
}

static Trend trend_of(Survey *survey, const Term *term) {
    if (--survey->steps < 0)
        return ANY_TREND;
    Term *const *operands = term->operands.items;
    if (term->tag >= TERM_ALL && term->tag <= TERM_LATTICE_OF)
        return trend_of_binder(survey, term);
    switch (term->tag) {
    case TERM_LOCAL: return trend_of_local(survey, term->local);
    case TERM_VARIABLE: return rising(variable_source(survey, term->variable));
    case TERM_CALL: return trend_of_call(survey, term);
    case TERM_IF: return joined_trends(trend_of_operands(survey, term), mixed(trend_of(survey, operands[0])));
    case TERM_BY_SIDE: return trend_of(survey, operands[survey->me]);
    case TERM_AS:
        return joined_trends(trend_as(survey, side_named(survey, operands[0]), operands[1]),
                             mixed(trend_of(survey, operands[0])));
    case TERM_NOT: return reversed(trend_of(survey, operands[0]));
    case TERM_SUBTRACT:
    case TERM_DIFFERENCE:
    case TERM_LESS:
    case TERM_EQUAL:
    case TERM_IN: return trend_of_comparison(survey, term);
    case TERM_TO_SET:
    case TERM_COUNT:
        return operands[0]->type->tag == TYPE_PIECE || operands[0]->type->tag == TYPE_SET
                   ? trend_of(survey, operands[0])
                   : mixed(trend_of(survey, operands[0]));
    case TERM_AND:
    case TERM_OR:
    case TERM_ADD:
    case TERM_MINIMUM:
    case TERM_MAXIMUM:
    case TERM_TO_CONDITION:
    case TERM_TO_RELATION:
    case TERM_UNION:
    case TERM_INTERSECT:
    case TERM_SEQUENCE:
    case TERM_REPEAT:
    case TERM_REVERSE:
    case TERM_APPLY: return trend_of_operands(survey, term);
    case TERM_EMPTY: return rising(SOURCE_EMPTY);
    case TERM_PIECE:
    case TERM_PIECES: return trend_of_piece(survey, term);
    case TERM_ATTACKERS:
    case TERM_ATTACKS: return trend_of_attacks(survey, term);
    case TERM_KIND_AT:
    case TERM_AT:
        return mixed(joined_trends(trend_of_operands(survey, term),
                                   rising(piece_sources(survey->lowering, NO_INDEX, NO_INDEX))));
    case TERM_MOVER: return mixed(rising(SOURCE_MOVER));
    case TERM_STUCK: return mixed(rising(SOURCE_STUCK));
    case TERM_OLD:
    case TERM_CAN:
    case TERM_TOUCHED:
    case TERM_CAPTURED:
    case TERM_MOVED:
    case TERM_VICTIM: return mixed(rising(SOURCE_OTHER));
    default: return mixed(trend_of_operands(survey, term));
    }
}

static void assign(Survey *survey, const Statement *statement, Trend control) {
    const Term *place = statement->operands.items[0];
    if (place->tag != TERM_LOCAL) {
        /* An array may be a procedure's parameter, whose trend tells which variable it stands for. */
        while (place->tag == TERM_INDEX)
            place = place->operands.items[0];
        const Trend written = mixed(trend_of(survey, place));
        survey->change = joined_trends(survey->change, written);
        return;
    }
    Fact *fact = fact_of(survey, place->local);
    const Trend value = joined_trends(trend_of(survey, statement->operands.items[1]), control);
    survey->growth += (value.rising & ~fact->trend.rising) || (value.falling & ~fact->trend.falling);
    fact->trend = joined_trends(fact->trend, value);
}

/* A round may pass on what the one before it learnt of a local. */
static void run_loop(Survey *survey, const Statement *statement, Trend control) {
    Fact *outer = survey->facts;
    control =
        joined_trends(control, mixed(bind_member(survey, statement->local, statement->operands.items[0])));
    uint64_t growth = 0;
    int rounds = 0;
    do {
        Fact *before = survey->facts;
        growth = survey->growth;
        run_block(survey, statement->body, control);
        survey->facts = before;
    } while (growth != survey->growth && ++rounds < MOST_ROUNDS);
    if (rounds == MOST_ROUNDS)
        survey->steps = -1;
    survey->facts = outer;
}

static Trend change_by_statement(Survey *survey, const Statement *statement) {
    const Sources pieces = piece_sources(survey->lowering, NO_INDEX, NO_INDEX);
    const Trend removal = {SOURCE_EMPTY, pieces | SOURCE_PIECES};
    switch (statement->tag) {
    case STATEMENT_PUT:
        return (Trend){(trend_of(survey, statement->operands.items[0]).rising & pieces) | SOURCE_PIECES,
                       pieces | SOURCE_EMPTY};
    case STATEMENT_REMOVE: return removal;
    case STATEMENT_SHIFT: return mixed(removal);
    default: return STEADY;
    }
}

static void run_branches(Survey *survey, const Statement *statement, Trend control) {
    Fact *outer = survey->facts;
    control = joined_trends(control, mixed(trend_of(survey, statement->operands.items[0])));
    run_block(survey, statement->body, control);
    survey->facts = outer;
    run_block(survey, statement->otherwise, control);
    survey->facts = outer;
}

/* `control` is the trend of whatever decides that the block runs. */
static void run_block(Survey *survey, Block block, Trend control) {
    for (uint32_t i = 0; i < block.count && --survey->steps >= 0; i++) {
        const Statement *statement = block.items[i];
        switch (statement->tag) {
        case STATEMENT_LET:
            bind(survey, statement->local, trend_of(survey, statement->operands.items[0]));
            break;
        case STATEMENT_ASSIGN: assign(survey, statement, control); break;
        case STATEMENT_IF: run_branches(survey, statement, control); break;
        case STATEMENT_FOR: run_loop(survey, statement, control); break;
        case STATEMENT_CALL: trend_of(survey, statement->operands.items[0]); break;
        default: {
            const Trend change = change_by_statement(survey, statement);
            survey->change = joined_trends(survey->change, change);
        }
        }
    }
}

static Survey begin_survey(const Lowering *lowering, int me) {
    return (Survey){.lowering = lowering, .me = me, .steps = MOST_STEPS};
}

Trend trend_of_term(const Lowering *lowering, const Term *term, int me) {
    Survey survey = begin_survey(lowering, me);
    const Trend trend = trend_of(&survey, term);
    return survey.steps < 0 ? ANY_TREND : trend;
}

static Trend change_so_far(const Survey *survey) {
    return survey->steps < 0 ? ANY_TREND : joined_trends(survey->change, mixed(rising(SOURCE_OTHER)));
}

Trend change_by_effects(const Lowering *lowering, const MoveRule *rule, int me) {
    Survey survey = begin_survey(lowering, me);

    /* An argument may be any piece. */
    for (uint32_t i = 0; rule->general && i < rule->general->parameter_count; i++)
        bind(&survey, rule->general->parameters[i].local, ANY_TREND);
    run_block(&survey, rule_action(rule)->prelude, STEADY);
    run_block(&survey, lowering->game->each_move, STEADY);
    run_block(&survey, rule_action(rule)->effects, STEADY);
    run_block(&survey, lowering->game->after_move, STEADY);
    return change_so_far(&survey);
}

Trend change_by_step(const Lowering *lowering, const MoveRule *rule, int me) {
    if (rule->general)
        return STEADY;
    const PieceKind *piece = &lowering->game->kinds[rule->kind];
    Trend change = mixed(rising(piece_sources(lowering, rule->kind, me) | SOURCE_EMPTY | SOURCE_PIECES));
    for (const Promotion *each = piece->promotions; each < piece->promotions + piece->promotion_count; each++)
        for (uint32_t i = 0; i < each->kind_count; i++)
            change.rising |= piece_sources(lowering, each->kinds[i], me);
    for (uint32_t i = 0; i < rule->line_count; i++)
        if (rule->lines[i]->modes != LINE_MOVES)
            change.falling |= piece_sources(lowering, NO_INDEX, other_side(me));
    return change;
}

Trend change_by_turn(const Lowering *lowering, int me) {
    if (lowering->program->turn_order != TURNS_ALTERNATE)
        return ANY_TREND;
    Survey survey = begin_survey(lowering, other_side(me));
    run_block(&survey, lowering->game->settle, STEADY);
    Trend change = joined_trends(change_so_far(&survey), mixed(rising(SOURCE_MOVER | SOURCE_STUCK)));
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++)
        if (rule->is_offered)
            change = joined_trends(change, joined_trends(change_by_effects(lowering, rule, me),
                                                         change_by_step(lowering, rule, me)));
    return change;
}

bool can_gain_piece(const Lowering *lowering, uint32_t kind, int side) {
    Sources rising = 0;
    for (int me = 0; me < SIDE_COUNT; me++) {
        Survey survey = begin_survey(lowering, me);
        run_block(&survey, lowering->game->settle, STEADY);
        rising |= change_so_far(&survey).rising;
        for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
            rising |= change_by_effects(lowering, rule, me).rising;
            if (rule->kind != kind)
                rising |= change_by_step(lowering, rule, me).rising;
        }
    }
    return rising & piece_sources(lowering, kind, side);
}
