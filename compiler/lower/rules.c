#include "compiler/lower/rules.h"

#include <ctype.h>

#include "compiler/lower/domain.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/layout.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/survey.h"
#include "compiler/lower/value.h"

enum { MOVE_BITS = 62 };

uint32_t rule_index(const Lowering *lowering, const MoveRule *rule) {
    return (uint32_t)(rule - lowering->rules);
}

const Action *rule_action(const MoveRule *rule) {
    return rule->general ? &rule->general->action : &rule->lines[0]->action;
}

Span rule_span(const MoveRule *rule) {
    return rule->general ? rule->general->span : rule->lines[0]->span;
}

static const char *skip_blanks(const char *next, const char *end) {
    while (next < end && isspace((unsigned char)*next))
        next++;
    return next;
}

static bool has_same_words(Span left, Span right) {
    if (left.start == left.end || right.start == right.end)
        return left.start == left.end && right.start == right.end;
    const char *a = left.source->text + left.start;
    const char *b = right.source->text + right.start;
    const char *a_end = left.source->text + left.end;
    const char *b_end = right.source->text + right.end;
    while (a < a_end && b < b_end && *a == *b) {
        a = skip_blanks(a + 1, a_end);
        b = skip_blanks(b + 1, b_end);
    }
    return a == a_end && b == b_end;
}

/* On a shared board a piece may join an enemy, so there capturing is an effect of its own. */
static bool has_same_effect(const Lowering *lowering, const PieceLine *left, const PieceLine *right) {
    const unsigned telling = LINE_STRIKES | (lowering->program->board.is_shared ? LINE_CAPTURES : 0);
    return !((left->modes ^ right->modes) & telling) && has_same_words(left->action_span, right->action_span);
}

const MoveRule *reaching_twin(const Lowering *lowering, const MoveRule *rule) {
    if (!lowering->program->board.is_shared || rule->lines[0]->modes != LINE_MOVES)
        return NULL;
    for (const MoveRule *twin = lowering->rules; twin < lowering->rules + lowering->rule_count; twin++)
        for (uint32_t i = 0; i < twin->line_count && twin->kind == rule->kind; i++)
            if (twin->lines[i]->modes == (LINE_MOVES | LINE_CAPTURES) &&
                has_same_words(twin->lines[i]->action_span, rule->lines[0]->action_span))
                return twin;
    return NULL;
}

static void add_line(Lowering *lowering, uint32_t kind, const PieceLine *line) {
    uint32_t index = 0;
    while (index < lowering->rule_count &&
           !(lowering->rules[index].kind == kind &&
             has_same_effect(lowering, lowering->rules[index].lines[0], line)))
        index++;
    if (index == lowering->rule_count)
        ARENA_APPEND(lowering->arena, lowering->rules, lowering->rule_count, (MoveRule){.kind = kind});
    ARENA_APPEND(lowering->arena, lowering->rules[index].lines, lowering->rules[index].line_count, line);
}

uint32_t continuation_index(const Lowering *lowering, Choice choice) {
    uint32_t index = 0;
    for (; index < lowering->continuation_count; index++) {
        const Choice known = lowering->continuations[index].choice;
        if (known.tag == choice.tag &&
            (known.tag == CHOICE_LABEL ? !strcmp(known.label, choice.label) : known.index == choice.index))
            break;
    }
    return index;
}

static void note_continuation(const Statement *statement, void *context) {
    Lowering *lowering = context;
    if (statement->tag != STATEMENT_THEN)
        return;
    if (lowering->layout.step_count <= statement->alternative)
        lowering->layout.step_count = statement->alternative + 1;
    if (continuation_index(lowering, statement->choice) == lowering->continuation_count)
        ARENA_APPEND(lowering->arena, lowering->continuations, lowering->continuation_count,
                     (Continuation){.choice = statement->choice});
}

void gather_rules(Lowering *lowering) {
    const TypedGame *game = lowering->game;
    for (uint32_t kind = 0; kind < game->kind_count; kind++)
        for (uint32_t i = 0; i < game->kinds[kind].line_count; i++)
            add_line(lowering, kind, &game->kinds[kind].lines[i]);
    for (uint32_t i = 0; i < game->rule_count; i++)
        ARENA_APPEND(lowering->arena, lowering->rules, lowering->rule_count,
                     (MoveRule){.general = &game->rules[i]});
    if (lowering->rule_count > 1 << RULE_BITS)
        complain(lowering, CODE_TOO_LARGE, lowering->span, "this game has more than %d rules",
                 1 << RULE_BITS);

    for (MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        const Block blocks[] = {game->each_move, rule_action(rule)->effects, game->after_move};
        for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
            visit_statements(lowering, blocks[i], note_continuation, lowering);
            rule->has_then |= block_has(lowering, blocks[i], STATEMENT_THEN);
            rule->has_forbid |= block_has(lowering, blocks[i], STATEMENT_FORBID);
        }
    }
}

uint32_t given_count(const GeneralRule *rule) {
    uint32_t count = 0;
    while (count < rule->parameter_count && rule->parameters[count].given.type)
        count++;
    return count;
}

bool is_chosen_by_place(const Parameter *parameter) {
    return parameter->local->type->tag > TYPE_UNIT;
}

void bind_given(Lowering *lowering, const MoveRule *rule) {
    const GeneralRule *general = rule->general;
    if (!given_count(general))
        return;
    const uint32_t index = continuation_index(
        lowering, (Choice){CHOICE_RULE, (uint32_t)(general - lowering->game->rules), NULL});
    for (uint32_t i = 0; i < given_count(general); i++) {
        const Local *local = general->parameters[i].local;
        const bool is_reached = index < lowering->continuation_count;
        bind_value(lowering, local,
                   is_reached ? load_element(lowering, lowering->continuations[index].fields[i],
                                             constant(lowering->code, 0))
                              : placeholder(lowering, local->type));
    }
}

/* Widens `bounds`, one for each parameter, to hold every argument from parameter `level` on. */
static void survey_parameters(Lowering *lowering, const GeneralRule *rule, uint32_t level, Bounds *bounds) {
    Builder *code = lowering->code;
    if (level == rule->parameter_count)
        return;
    const Parameter *parameter = &rule->parameters[level];
    Value domain = lower_term(lowering, parameter->domain);
    Bounds own = {INT64_MAX, INT64_MIN};
    if (domain.tag == VALUE_PIECE)
        domain = unit_range(lowering, domain);
    if (domain.tag == VALUE_SET)
        own = (Bounds){0, (int64_t)lowering->program->board.slots - 1};
    if (domain.tag == VALUE_RANGE)
        own = (Bounds){bounds_of(code, domain.range.low).low, bounds_of(code, domain.range.high).high};
    for (uint32_t i = 0; domain.tag == VALUE_LIST && i < domain.list.count; i++) {
        const Value member = domain.list.members[i];
        own = joined_bounds(own,
                            is_chosen_by_place(parameter) ? (Bounds){0, i} : bounds_of(code, member.scalar));
        if (is_chosen_by_place(parameter)) {
            bind_value(lowering, parameter->local, member);
            survey_parameters(lowering, rule, level + 1, bounds);
        }
    }
    if (own.low > own.high)
        return;
    bounds[level] = joined_bounds(bounds[level], own);
    if (!is_chosen_by_place(parameter)) {
        bind_value(lowering, parameter->local, scalar_value(unknown_int(code, own)));
        survey_parameters(lowering, rule, level + 1, bounds);
    }
}

/* A member of a written-out list is called by its own name, if it is just that; otherwise by its place. So is
 * one whose name is among those `taken`. */
static const char *member_label(Lowering *lowering, const Term *list, uint32_t place, uint32_t count,
                                Index *taken) {
    while (list->tag == TERM_CALL && !list->operands.count)
        list = list->definition->result;
    if (list->tag == TERM_LIST && list->operands.count == count) {
        const Span span = list->operands.items[place]->span;
        const char *text =
            arena_string(&lowering->program->arena, span.source->text + span.start, span.end - span.start);
        uint64_t *uses = index_entry(taken, lowering->arena, text, strlen(text));
        if (++*uses == 1 && !strpbrk(text, " \t\r\n()[]{},|&-"))
            return text;
    }
    return arena_format(&lowering->program->arena, "%u", place + 1);
}

static Domain parameter_domain(Lowering *lowering, const Parameter *parameter, Bounds bounds) {
    if (bounds.low > bounds.high)
        bounds = (Bounds){0, 0};
    if (!is_chosen_by_place(parameter)) {
        Domain domain = domain_of_type(lowering, parameter->local->type, bounds);
        if (domain.type == DOMAIN_POINT && bounds.low >= 0)
            domain.low = 0;
        return domain;
    }
    const uint32_t count = (uint32_t)bounds.high + 1;
    const char **labels = ARENA_ARRAY(&lowering->program->arena, const char *, count);
    Index taken = {0};
    for (uint32_t i = 0; i < count; i++)
        labels[i] = member_label(lowering, parameter->domain, i, count, &taken);
    return (Domain){DOMAIN_NAMED, 0, bounds.high, labels};
}

static void add_parameter(Lowering *lowering, const MoveRule *rule, const char *name, Domain domain) {
    Rule *encoding = rule->encoding;
    const RuleParameter *last =
        encoding->parameter_count ? &encoding->parameters[encoding->parameter_count - 1] : NULL;
    RuleParameter parameter = {keep_text(lowering, name), domain, last ? last->shift + last->bits : RULE_BITS,
                               0};
    for (uint64_t rest = (uint64_t)domain.high - (uint64_t)domain.low; rest; rest /= 2)
        parameter.bits++;
    if (parameter.shift + parameter.bits > MOVE_BITS) {
        complain(lowering, CODE_TOO_LARGE, rule_span(rule),
                 "the arguments of `%s` need more than %d bits together", encoding->name,
                 MOVE_BITS - RULE_BITS)
            ->help = "narrow their ranges, or choose them in several steps with `then`";
        lowering->is_exhausted = true;
    }
    RuleParameter *parameters = (RuleParameter *)encoding->parameters;
    ARENA_APPEND(&lowering->program->arena, parameters, encoding->parameter_count, parameter);
    encoding->parameters = parameters;
}

static void encode_general_rule(Lowering *lowering, const MoveRule *rule) {
    const GeneralRule *general = rule->general;
    *rule->encoding = (Rule){.name = keep_text(lowering, general->name),
                             .kind = NO_INDEX,
                             .is_written = block_has(lowering, general->action.prelude, STATEMENT_WRITTEN)};
    Bounds *bounds = ARENA_ARRAY(lowering->arena, Bounds, general->parameter_count);
    for (uint32_t i = 0; i < general->parameter_count; i++)
        bounds[i] = (Bounds){INT64_MAX, INT64_MIN};
    for (int side = 0; side < SIDE_COUNT; side++) {
        lowering->view = view_of_side(lowering, side);
        bind_given(lowering, rule);
        survey_parameters(lowering, general, given_count(general), bounds);
    }
    for (uint32_t i = given_count(general); i < general->parameter_count; i++)
        add_parameter(lowering, rule, general->parameters[i].local->name,
                      parameter_domain(lowering, &general->parameters[i], bounds[i]));
}

static void encode_piece_rule(Lowering *lowering, const MoveRule *rule) {
    const Program *program = lowering->program;
    const PieceKind *kind = &lowering->game->kinds[rule->kind];
    const PieceLine *line = rule->lines[0];
    const Domain points = {DOMAIN_POINT, 0, (int64_t)program->board.slots - 1, NULL};
    *rule->encoding = (Rule){.name = keep_text(lowering, line->label ? line->label : kind->name),
                             .kind = (int32_t)rule->kind,
                             .is_strike = line->modes & LINE_STRIKES};
    add_parameter(lowering, rule, "from", points);
    add_parameter(lowering, rule, "to", points);
    if (kind->promotion_count && !rule->encoding->is_strike)
        add_parameter(lowering, rule, "becomes",
                      (Domain){DOMAIN_KIND, NO_INDEX, (int64_t)program->kind_count - 1, NULL});
}

/* Works out the arguments' bounds in a function of its own, which is then dropped. */
static void survey_and_encode(Lowering *lowering, const MoveRule *rule) {
    lowering->is_surveying = true;
    builder_open(lowering->code);
    begin_if(lowering->code, unknown_int(lowering->code, (Bounds){0, 1})); /* so that no fault is certain */
    encode_general_rule(lowering, rule);
    builder_close(lowering->code);
    lowering->is_surveying = false;
}

void encode_rules(Lowering *lowering) {
    Program *program = lowering->program;
    program->rule_count = lowering->rule_count;
    program->rules = ARENA_ARRAY(&program->arena, Rule, program->rule_count);
    for (uint32_t i = 0; i < lowering->rule_count; i++) {
        MoveRule *rule = &lowering->rules[i];
        rule->encoding = &program->rules[i];
        if (rule->general)
            survey_and_encode(lowering, rule);
        else
            encode_piece_rule(lowering, rule);
    }
}

void encode_signature(Lowering *lowering, const GeneralRule *general, Rule *encoding) {
    survey_and_encode(lowering, &(MoveRule){.general = general, .encoding = encoding});
}

Int packed_argument(Lowering *lowering, const RuleParameter *parameter, Int value) {
    return times_number(lowering->code, plus_number(lowering->code, value, -parameter->domain.low),
                        INT64_C(1) << parameter->shift);
}

void know_argument(Lowering *lowering, Int move, const RuleParameter *parameter, Int value) {
    const KnownArgument known = {move, value, parameter, lowering->view.known_arguments};
    lowering->view.known_arguments = arena_copy(lowering->arena, &known, 1, sizeof known);
}

const Int *known_argument(const Lowering *lowering, const RuleParameter *parameter, Int move) {
    const KnownArgument *known = lowering->view.known_arguments;
    while (known && (known->parameter != parameter || known->move.operand != move.operand))
        known = known->next;
    return known ? &known->value : NULL;
}

Int unpacked_argument(Lowering *lowering, const RuleParameter *parameter, Int move) {
    Builder *code = lowering->code;
    const Int *known = known_argument(lowering, parameter, move);
    if (known)
        return *known;
    const Int high_bits = arithmetic(code, OP_SHIFT_RIGHT, move, constant(code, parameter->shift));
    const Int bits = arithmetic(code, OP_AND, high_bits, constant(code, (INT64_C(1) << parameter->bits) - 1));
    return with_bounds(code, plus_number(code, bits, parameter->domain.low),
                       (Bounds){parameter->domain.low, parameter->domain.high});
}

Int rule_of_move(Lowering *lowering, Int move) {
    const Int *known = known_argument(lowering, NULL, move);
    return known ? *known
                 : arithmetic(lowering->code, OP_AND, move, constant(lowering->code, (1 << RULE_BITS) - 1));
}

Int is_move_of(Lowering *lowering, const MoveRule *rule, Int move) {
    return equals_number(lowering->code, rule_of_move(lowering, move), rule_index(lowering, rule));
}

void clear_continuation(Lowering *lowering) {
    for (uint32_t i = 0; i < lowering->layout.step_count; i++)
        clear_field(lowering, lowering->layout.steps[i]);
    for (uint32_t i = 0; i < lowering->continuation_count; i++)
        for (uint32_t j = 0; j < lowering->continuations[i].field_count; j++)
            clear_field(lowering, lowering->continuations[i].fields[j]);
}

Int is_pending(Lowering *lowering, uint32_t continuation) {
    Builder *code = lowering->code;
    Int is_named = constant(code, 0);
    for (uint32_t i = 0; i < lowering->layout.step_count; i++)
        is_named =
            either(code, is_named,
                   equals_number(code, load_int(lowering, lowering->layout.steps[i]), continuation + 1));
    return is_named;
}

Int is_mid_turn(Lowering *lowering) {
    Builder *code = lowering->code;
    const int32_t pending = lowering->program->pending_field;
    return pending == NO_INDEX ? constant(code, 0)
                               : less(code, constant(code, 0), load_int(lowering, pending));
}
