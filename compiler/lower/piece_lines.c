#include "compiler/lower/piece_lines.h"

#include "compiler/lower/effects.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/judge.h"
#include "compiler/lower/lookup.h"
#include "compiler/lower/pins.h"
#include "compiler/lower/relation.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/statement.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/survey.h"

/* With more directions than this, a group for each piece costs less than one for each direction. */
enum { MOST_DIRECTION_GROUPS = 6 };

/* A line that asks for attackers is a circle which the checker cannot see. */
const Relation *line_relation(Lowering *lowering, const PieceLine *line) {
    for (const OpenLine *open = lowering->view.open_lines; open; open = open->outer) {
        if (open->line != line || open->side != lowering->view.me || lowering->is_exhausted)
            continue;
        complain(lowering, CODE_LOOKS_IN_A_CIRCLE, line->span,
                 "this line depends on attacks, which depend on this line")
            ->help =
            "state the condition in a `do { require ... }` block or a `forbid`, which attacks ignore";
        lowering->is_exhausted = true;
    }
    const View outer = lowering->view;
    const OpenLine open = {line, outer.me, outer.open_lines};
    lowering->view.open_lines = arena_copy(lowering->arena, &open, 1, sizeof open);
    const Relation *relation = lower_relation(lowering, line->relation);
    lowering->view = outer;
    return relation;
}

Set line_destinations(Lowering *lowering, unsigned modes) {
    Builder *code = lowering->code;
    Set ends = no_points(code);
    if (modes & LINE_MOVES)
        ends = lowering->program->board.is_shared ? subtract(code, all_points(code), lowering->view.obstacles)
                                                  : empty_points(lowering);
    if (modes & (LINE_CAPTURES | LINE_STRIKES))
        ends = unite(code, ends, side_points(lowering, other_side(lowering->view.me)));
    return ends;
}

/* A selected line, worked out once for all the pieces. */
typedef struct {
    const Relation *relation;
    Set destinations;
} Way;

typedef struct Ways Ways;
struct Ways {
    Way *items;
    uint32_t count;
    const Ways *overlap; /* or NULL: those of another rule, which has the moves that both give */
};

static Ways own_ways(Lowering *lowering, const MoveRule *rule, Selection selection) {
    Ways ways = {0};
    for (uint32_t i = 0; i < rule->line_count; i++) {
        const unsigned modes = selected_modes(lowering, selection, rule->kind, rule->lines[i]);
        if (!modes)
            continue;
        const Relation *relation = line_relation(lowering, rule->lines[i]);
        ARENA_APPEND(lowering->arena, ways.items, ways.count,
                     (Way){relation, line_destinations(lowering, modes)});
    }
    return ways;
}

/* On a shared board `moves` and `reaches` are two rules, but do the same where no enemy stands. */
static Ways ways_of(Lowering *lowering, const MoveRule *rule, Selection selection) {
    Ways ways = own_ways(lowering, rule, selection);
    const MoveRule *twin = ways.count ? reaching_twin(lowering, rule) : NULL;
    if (!twin)
        return ways;
    const Ways overlap = own_ways(lowering, twin, selection);
    const Set enemies = side_points(lowering, other_side(lowering->view.me));
    for (Way *way = overlap.items; way < overlap.items + overlap.count; way++)
        way->destinations = subtract(lowering->code, way->destinations, enemies);
    ways.overlap = arena_copy(lowering->arena, &overlap, 1, sizeof overlap);
    return ways;
}

static Set ends_of_ways(Lowering *lowering, Ways ways, Int from) {
    Builder *code = lowering->code;
    Set ends = no_points(code);
    for (const Way *way = ways.items; way < ways.items + ways.count; way++)
        ends = unite(
            code, ends,
            intersect(code, relation_apply(lowering, way->relation, single(code, from)), way->destinations));
    return ways.overlap ? subtract(code, ends, ends_of_ways(lowering, *ways.overlap, from)) : ends;
}

Set rule_ends(Lowering *lowering, const MoveRule *rule, Selection selection, Int from) {
    const Ways ways = own_ways(lowering, rule, selection);
    return ways.count ? ends_of_ways(lowering, ways, from) : no_points(lowering->code);
}

void bind_ends(Lowering *lowering, const PieceLine *line, Int from, Int to) {
    if (line->from)
        bind_value(lowering, line->from, scalar_value(from));
    if (line->to)
        bind_value(lowering, line->to, scalar_value(to));
}

Set required_ends(Lowering *lowering, const PieceLine *line, Int from, Set ends) {
    Builder *code = lowering->code;
    const Block prelude = line->action.prelude;
    if (!block_has(lowering, prelude, STATEMENT_REQUIRE))
        return ends;
    const View outer = lowering->view;
    const uint32_t depth = block_depth(code);
    const Cell kept = set_cell(code, no_points(code));
    const Int to = begin_each(code, ends, KEEPS_STATE);
    bind_ends(lowering, line, from, to);
    for (uint32_t i = 0; i < prelude.count; i++)
        test_prelude_statement(lowering, prelude.items[i]);
    unite_into_cell(code, kept, single(code, to));
    end_blocks_to(code, depth);
    lowering->view = outer;
    return read_set(code, kept);
}

static bool lists_kind(const Promotion *promotion, int64_t kind) {
    for (uint32_t i = 0; i < promotion->kind_count; i++)
        if (promotion->kinds[i] == kind)
            return true;
    return false;
}

bool can_become(const PieceKind *piece, uint32_t kind) {
    for (uint32_t i = 0; i < piece->promotion_count; i++)
        if (lists_kind(&piece->promotions[i], kind))
            return true;
    return false;
}

Set promotion_region(Lowering *lowering, uint32_t kind, Int from, int64_t becomes) {
    Builder *code = lowering->code;
    const PieceKind *piece = &lowering->game->kinds[kind];
    const View outer = lowering->view;
    Set listed = no_points(code);
    Set unlisted = no_points(code);
    for (uint32_t i = 0; i < piece->promotion_count && becomes != kind; i++) {
        const Promotion *promotion = &piece->promotions[i];
        if (promotion->uses_from)
            bind_value(lowering, promotion->from, scalar_value(from));
        if (lists_kind(promotion, becomes == NO_INDEX ? kind : becomes))
            listed = unite(code, listed, lower_set(lowering, promotion->region));
        else if (becomes == NO_INDEX)
            unlisted = unite(code, unlisted, lower_set(lowering, promotion->region));
    }
    lowering->view = outer;
    return becomes == NO_INDEX ? unite(code, listed, subtract(code, all_points(code), unlisted)) : listed;
}

static bool can_promote(const MoveRule *rule) {
    return rule->encoding->parameter_count > PARAMETER_BECOMES;
}

/* Returns the promotion, if the piece has one only and no choice in it. */
static const Promotion *forced_promotion(const Lowering *lowering, const MoveRule *rule) {
    const PieceKind *piece = &lowering->game->kinds[rule->kind];
    const Promotion *promotion = piece->promotions;
    const bool is_forced = can_promote(rule) && piece->promotion_count == 1 && promotion->kind_count == 1 &&
                           promotion->kinds[0] != rule->kind && !promotion->uses_from &&
                           !term_reads_state(promotion->region);
    return is_forced ? promotion : NULL;
}

/* A fused sink leaves a forced promotion to be found from `to`. That changes the order of the moves,
 * which must stay that of referee_random_move() in a game that can fault. */
static bool leaves_out_promotion(const Lowering *lowering, const Sink *sink, const MoveRule *rule) {
    return forced_promotion(lowering, rule) && !is_judged(lowering, sink, rule) &&
           (sink->mode == SINK_COUNT || sink->mode == SINK_ANY || (sink->is_fused && !lowering->fault_count));
}

Int promotion_of(Lowering *lowering, const MoveRule *rule, Int move, Int to) {
    Builder *code = lowering->code;
    const Int unchanged = constant(code, NO_INDEX);
    if (!can_promote(rule))
        return unchanged;
    const Promotion *promotion = forced_promotion(lowering, rule);
    if (!promotion)
        return unpacked_argument(lowering, &rule->encoding->parameters[PARAMETER_BECOMES], move);
    const Int arrives =
        has_any(code, intersect(code, single(code, to), lower_set(lowering, promotion->region)));
    return choose(code, arrives, constant(code, promotion->kinds[0]), unchanged);
}

static void offer_ends(Lowering *lowering, Sink *sink, MoveRule *rule, Int from, Int base, int64_t stride,
                       Set ends) {
    Builder *code = lowering->code;
    if (!can_promote(rule) || leaves_out_promotion(lowering, sink, rule)) {
        offer_group(lowering, sink, rule, base, stride, set_value(ends));
        return;
    }
    const Set unchanged = intersect(code, ends, promotion_region(lowering, rule->kind, from, NO_INDEX));
    offer_group(lowering, sink, rule, base, stride, set_value(unchanged));

    /* Promotions are rare, so one test guards all their groups. */
    const uint32_t kind_count = lowering->program->kind_count;
    Set *regions = ARENA_ARRAY(lowering->arena, Set, kind_count);
    Set any_region = no_points(code);
    for (uint32_t kind = 0; kind < kind_count; kind++) {
        regions[kind] = promotion_region(lowering, rule->kind, from, kind);
        any_region = unite(code, any_region, regions[kind]);
    }
    begin_if(code, has_any(code, intersect(code, ends, any_region)));
    for (uint32_t kind = 0; kind < kind_count; kind++) {
        const Int change =
            packed_argument(lowering, &rule->encoding->parameters[PARAMETER_BECOMES], constant(code, kind));
        offer_group(lowering, sink, rule, plus(code, base, change), stride,
                    set_value(intersect(code, ends, regions[kind])));
    }
    end_block(code);
}

static bool promotes_by_origin(const PieceKind *piece) {
    for (uint32_t i = 0; i < piece->promotion_count; i++)
        if (piece->promotions[i].uses_from)
            return true;
    return false;
}

static bool find_directions(Lowering *lowering, Ways ways, Set origins, Strands *directions) {
    for (const Way *way = ways.items; way < ways.items + ways.count; way++) {
        Strands strands = {0};
        if (!relation_strands(lowering, way->relation, origins, MOST_DIRECTION_GROUPS, &strands))
            return false;
        for (uint32_t i = 0; i < strands.count; i++) {
            const Set ends = intersect(lowering->code, strands.items[i].arrivals, way->destinations);
            strands_add(lowering, directions, (Strand){strands.items[i].distance, ends});
        }
    }
    return directions->count <= MOST_DIRECTION_GROUPS;
}

static int64_t stride_of(const MoveRule *rule, uint32_t parameter) {
    return INT64_C(1) << rule->encoding->parameters[parameter].shift;
}

static bool tests_each_move(const Sink *sink, const MoveRule *rule) {
    return rule->has_late_test && sink->legality != LEGALITY_PROPOSED;
}

static void offer_by_origin(Lowering *lowering, Sink *sink, MoveRule *rule, Ways ways, Set origins) {
    Builder *code = lowering->code;
    return_if_any(lowering, sink);
    const Int from = begin_each(code, origins, KEEPS_STATE);
    Set ends = ends_of_ways(lowering, ways, from);
    if (tests_each_move(sink, rule))
        ends = required_ends(lowering, rule->lines[0], from, ends);
    const Int base = plus_number(code, times_number(code, from, stride_of(rule, PARAMETER_FROM)),
                                 rule_index(lowering, rule));
    offer_ends(lowering, sink, rule, from, base, stride_of(rule, PARAMETER_TO), ends);
    end_block(code);
}

/* Along one direction `from` is `to` less the distance, so the move is still linear in `to`. */
static void offer_in_fewest_groups(Lowering *lowering, Sink *sink, MoveRule *rule, Ways ways, Set origins) {
    Builder *code = lowering->code;
    Strands directions = {0};
    if (!uses_pass(code, PASS_GROUPS) || ways.overlap || tests_each_move(sink, rule) ||
        promotes_by_origin(&lowering->game->kinds[rule->kind]) ||
        !find_directions(lowering, ways, origins, &directions)) {
        offer_by_origin(lowering, sink, rule, ways, origins);
        return;
    }
    const int64_t from_stride = stride_of(rule, PARAMETER_FROM);
    for (uint32_t i = 0; i < directions.count; i++) {
        const Int base =
            constant(code, rule_index(lowering, rule) - directions.items[i].distance * from_stride);
        offer_ends(lowering, sink, rule, constant(code, NOWHERE), base,
                   from_stride + stride_of(rule, PARAMETER_TO), directions.items[i].arrivals);
    }
}

void offer_piece_moves(Lowering *lowering, Sink *sink, MoveRule *rule, Selection selection, Set origins) {
    Builder *code = lowering->code;
    const Ways ways = ways_of(lowering, rule, selection);
    if (!ways.count)
        return;
    for (Way *way = ways.items; sink->offered_ends && way < ways.items + ways.count; way++)
        way->destinations = subtract(code, way->destinations, sink->offered_ends[rule_index(lowering, rule)]);
    origins = intersect(code, origins, kind_points(lowering, rule->kind, lowering->view.me));
    rule->has_late_test = block_has(lowering, rule_action(rule)->prelude, STATEMENT_REQUIRE);
    if (!sink->has_doubts || !only_uncovers(lowering, rule)) {
        offer_in_fewest_groups(lowering, sink, rule, ways, origins);
        return;
    }
    const Legality legality = sink->legality;
    sink->legality = LEGALITY_CANDIDATE;
    offer_in_fewest_groups(lowering, sink, rule, ways, subtract(code, origins, sink->doubtful));
    sink->legality = legality;
    offer_by_origin(lowering, sink, rule, ways, intersect(code, origins, sink->doubtful));
}

static void change_kind(Lowering *lowering, const MoveRule *rule, Int to, Int becomes) {
    Builder *code = lowering->code;
    const PieceKind *piece = &lowering->game->kinds[rule->kind];
    for (uint32_t kind = 0; kind < lowering->program->kind_count; kind++) {
        if (kind == rule->kind || !can_become(piece, kind))
            continue;
        const Int point = choose(code, equals_number(code, becomes, kind), to, constant(code, NOWHERE));
        add_pieces(lowering, piece_field(lowering, kind, lowering->view.me), single(code, point),
                   piece->promotions[0].span);
    }
}

/* The move was found before `each move` ran, which may have taken the piece away or filled its end. */
static void begin_disturbed_step(Lowering *lowering, const MoveRule *rule, Int from, Int to) {
    Builder *code = lowering->code;
    begin_if(code, has_member(code, kind_points(lowering, rule->kind, lowering->view.me), from));
    if (!lowering->program->board.is_shared)
        withdraw_all(lowering, subtract(code, single(code, to), single(code, from)));
}

void carry_out_line(Lowering *lowering, const MoveRule *rule, Int from, Int to, Int becomes) {
    Builder *code = lowering->code;
    const int32_t field = piece_field(lowering, rule->kind, lowering->view.me);
    unsigned modes = 0;
    for (uint32_t i = 0; i < rule->line_count; i++)
        modes |= rule->lines[i]->modes;
    store_value(lowering, lowering->layout.moved, constant(code, rule->kind).operand);
    if (modes != LINE_MOVES)
        withdraw_side(lowering, other_side(lowering->view.me), single(code, to));
    if (modes & LINE_STRIKES)
        return;

    const uint32_t depth = block_depth(code);
    if (each_move_changes_pieces(lowering))
        begin_disturbed_step(lowering, rule, from, to);
    const Int stays_the_same = equals_number(code, becomes, NO_INDEX);
    move_piece(lowering, field, from, choose(code, stays_the_same, to, constant(code, NOWHERE)));
    if (!is_always(code, stays_the_same, 1)) {
        const bool needs_no_test = forced_promotion(lowering, rule) && uses_pass(code, PASS_SELECTS);
        begin_if(code, needs_no_test ? constant(code, 1) : negation(code, stays_the_same));
        change_kind(lowering, rule, to, becomes);
    }
    end_blocks_to(code, depth);
}

typedef struct {
    Set pieces;
    const Relation *relation;
    bool is_reversed;
} Attack;

typedef struct {
    Attack *items;
    uint32_t count;
    bool has_lookup;
} Attacks;

/* A rule is never reversed: that would work it out, and might fault, where no such piece stands. */
static Attacks attacks_of(Lowering *lowering, int side, bool may_reverse) {
    const View outer = lowering->view;
    Attacks attacks = {0};
    lowering->view.me = side;
    for (uint32_t kind = 0; kind < lowering->game->kind_count; kind++) {
        const PieceKind *piece = &lowering->game->kinds[kind];
        for (uint32_t i = 0; i < piece->line_count; i++) {
            if (piece->lines[i].modes == LINE_MOVES)
                continue;
            const Relation *relation = line_relation(lowering, &piece->lines[i]);
            const bool is_reversed = may_reverse && !relation_has_rule(relation);
            relation = is_reversed ? relation_reverse(lowering, relation) : relation;
            attacks.has_lookup |= has_lookup(lowering, relation);
            ARENA_APPEND(lowering->arena, attacks.items, attacks.count,
                         (Attack){kind_points(lowering, kind, side), relation, is_reversed});
        }
    }
    lowering->view = outer;
    return attacks;
}

static Set attackers_by_line(Lowering *lowering, const Attack *attack, Set victims) {
    Builder *code = lowering->code;
    if (attack->is_reversed)
        return intersect(code, attack->pieces, relation_apply(lowering, attack->relation, victims));
    const Cell found = set_cell(code, no_points(code));
    const Set piece = single(code, begin_each(code, attack->pieces, KEEPS_STATE));
    const Int arrives =
        has_any(code, intersect(code, relation_apply(lowering, attack->relation, piece), victims));
    unite_into_cell(code, found, choose_set(code, arrives, piece, no_points(code)));
    end_block(code);
    return read_set(code, found);
}

static Set attackers_among(Lowering *lowering, Attacks attacks, Set victims) {
    Builder *code = lowering->code;
    Set all = no_points(code);
    for (const Attack *attack = attacks.items; attack < attacks.items + attacks.count; attack++)
        all = unite(code, all, attackers_by_line(lowering, attack, victims));
    return all;
}

/* The sets that are asked about are small as a rule, so a lookup for each point beats a fill. */
Set attackers_of(Lowering *lowering, Set points, int side) {
    Builder *code = lowering->code;
    const Attacks attacks = attacks_of(lowering, side, true);
    if (!attacks.has_lookup || facts_of(code, points).is_single)
        return attackers_among(lowering, attacks, points);
    const Cell all = set_cell(code, no_points(code));
    const Set victim = single(code, begin_each(code, points, KEEPS_STATE));
    unite_into_cell(code, all, attackers_among(lowering, attacks, victim));
    end_block(code);
    return read_set(code, all);
}

Set attacks_by(Lowering *lowering, int side) {
    Builder *code = lowering->code;
    const Attacks attacks = attacks_of(lowering, side, false);
    const Cell all = set_cell(code, no_points(code));
    for (const Attack *attack = attacks.items; attack < attacks.items + attacks.count; attack++) {
        const uint32_t depth = block_depth(code);
        Set origins = attack->pieces;
        if (has_lookup(lowering, attack->relation) && !facts_of(code, origins).is_single)
            origins = single(code, begin_each(code, origins, KEEPS_STATE));
        unite_into_cell(code, all, relation_apply(lowering, attack->relation, origins));
        end_blocks_to(code, depth);
    }
    return read_set(code, all);
}
