#include "compiler/lower/layout.h"

#include "compiler/lower/expression.h"
#include "compiler/lower/value.h"

enum { MAX_UNITS = 10000, STATE_ALIGNMENT = 8 };

Domain domain_of_type(Lowering *lowering, const Type *type, Bounds numbers) {
    const Bounds all = type_bounds(lowering, type);
    switch (type->tag) {
    case TYPE_SET: return (Domain){DOMAIN_SET, 0, 0, NULL};
    case TYPE_BOOL: return (Domain){DOMAIN_BOOL, all.low, all.high, NULL};
    case TYPE_POINT: return (Domain){DOMAIN_POINT, all.low, all.high, NULL};
    case TYPE_KIND: return (Domain){DOMAIN_KIND, all.low, all.high, NULL};
    case TYPE_SIDE: return (Domain){DOMAIN_SIDE, all.low, all.high, NULL};
    case TYPE_ENUM: break;
    default: return (Domain){DOMAIN_INT, numbers.low, numbers.high, NULL};
    }
    const char **labels = ARENA_ARRAY(&lowering->program->arena, const char *, type->enumeration->count);
    for (uint32_t i = 0; i < type->enumeration->count; i++)
        labels[i] = keep_text(lowering, type->enumeration->members[i]);
    return (Domain){DOMAIN_NAMED, all.low, all.high, labels};
}

static Domain domain_of_tag(Lowering *lowering, TypeTag tag) {
    return domain_of_type(lowering, &(Type){.tag = tag}, UNBOUNDED);
}

static Domain domain_of_extent(Lowering *lowering, Extent extent) {
    Bounds numbers = {0, 0};
    if (extent.range && extent.type->tag == TYPE_INT) {
        const Value range = lower_term(lowering, extent.range);
        const Bounds most = type_bounds(lowering, extent.type);
        numbers.low = known_number_in(lowering, range.range.low, most, extent.range->span, "a range's start");
        numbers.high = known_number_in(lowering, range.range.high, (Bounds){numbers.low, most.high},
                                       extent.range->span, "a range's end");
    }
    return domain_of_type(lowering, extent.type, numbers);
}

static uint32_t element_size(const Program *program, const Domain *domain) {
    if (domain->type == DOMAIN_SET)
        return program->board.words * (uint32_t)sizeof(Word);
    if (domain->low >= INT8_MIN && domain->high <= INT8_MAX)
        return sizeof(int8_t);
    return domain->low >= INT16_MIN && domain->high <= INT16_MAX ? sizeof(int16_t) : sizeof(int32_t);
}

static int32_t add_field(Lowering *lowering, const char *name, FieldRole role, Domain domain,
                         uint32_t length) {
    Program *program = lowering->program;
    const Field field = {.name = keep_text(lowering, name),
                         .role = role,
                         .domain = domain,
                         .size = element_size(program, &domain),
                         .length = length};
    ARENA_APPEND(&program->arena, program->fields, program->field_count, field);
    return (int32_t)program->field_count - 1;
}

static int32_t add_piece_field(Lowering *lowering, const PieceKind *kind, const char *owner) {
    const char *name = arena_format(lowering->arena, "%s.%s", owner, kind->name);
    if (!kind->units)
        return add_field(lowering, name, FIELD_PIECES, domain_of_tag(lowering, TYPE_SET), 1);
    const int64_t count = known_number_in(lowering, lower_scalar(lowering, kind->units),
                                          (Bounds){1, MAX_UNITS}, kind->units->span, "the number of units");
    return add_field(lowering, name, FIELD_UNITS, domain_of_tag(lowering, TYPE_POINT), (uint32_t)count);
}

/* The fields go by side and then by kind, which is the order of the units in a concurrent turn. */
static void add_kinds(Lowering *lowering) {
    Program *program = lowering->program;
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < program->kind_count; i++) {
            const PieceKind *declared = &lowering->game->kinds[i];
            Kind *kind = &program->kinds[i];
            const char *owner = declared->is_neutral ? "neutral" : program->sides[side];
            kind->fields[side] =
                declared->is_neutral && side ? kind->fields[0] : add_piece_field(lowering, declared, owner);
        }
    }
}

void describe_kinds(Lowering *lowering) {
    Program *program = lowering->program;
    program->kind_count = lowering->game->kind_count;
    program->kinds = ARENA_ARRAY(&program->arena, Kind, program->kind_count);
    for (uint32_t i = 0; i < program->kind_count; i++) {
        const PieceKind *kind = &lowering->game->kinds[i];
        const Bounds values = {0, LARGEST_STORED_NUMBER - 1};
        program->kinds[i] =
            (Kind){.name = keep_text(lowering, kind->name),
                   .letter = keep_text(lowering, kind->letter),
                   .value = kind->value ? known_number_in(lowering, lower_scalar(lowering, kind->value),
                                                          values, kind->value->span, "a piece's value")
                                        : 1,
                   .is_neutral = kind->is_neutral,
                   .has_reach = kind->line_count > 0};
    }
}

static int32_t add_variable(Lowering *lowering, const Variable *variable) {
    const int32_t index =
        add_field(lowering, variable->name, FIELD_VARIABLE, domain_of_extent(lowering, variable->values), 1);
    Field *field = &lowering->program->fields[index];
    field->rank = variable->rank;
    field->is_tally = !variable->read_count;
    for (uint32_t i = 0; i < variable->rank; i++) {
        Domain *domain = &field->indexes[i];
        *domain = domain_of_extent(lowering, variable->indexes[i]);
        if (domain->type == DOMAIN_POINT || domain->type == DOMAIN_KIND)
            domain->low = 0;
        const int64_t length = field->length * (domain->high - domain->low + 1);
        if (length >= 1 && length <= MAX_STATE_SIZE / field->size) {
            field->length = (uint32_t)length;
            continue;
        }
        complain(lowering, CODE_TOO_LARGE, variable->span,
                 length < 1 ? "`%s` has no elements" : "`%s` is larger than a state may be, which is 64 MiB",
                 variable->name);
        lowering->is_exhausted = true;
    }
    return index;
}

/* The fields of a turn are named as SPEC.md has it, by reserved words and dots, which no variable can use. */
static const char *alternative_name(Lowering *lowering, uint32_t alternative) {
    if (alternative < 2)
        return alternative ? "or" : "then";
    return arena_format(lowering->arena, "or.%u", alternative);
}

static int32_t add_given_field(Lowering *lowering, const GeneralRule *rule, const Parameter *parameter) {
    const Program *program = lowering->program;
    const char *name = arena_format(lowering->arena, "%s.%s", rule->name, parameter->local->name);
    for (uint32_t i = 0; i < program->field_count; i++)
        if (strcmp(program->fields[i].name, name) == 0)
            complain(lowering, CODE_NAME_TAKEN, rule->span,
                     "`%s` means something else in position text, so rename this step or its parameter",
                     name);
    return add_field(lowering, name, FIELD_TURN, domain_of_extent(lowering, parameter->given), 1);
}

static void add_continuation_fields(Lowering *lowering) {
    Program *program = lowering->program;
    const char **names = ARENA_ARRAY(&program->arena, const char *, lowering->continuation_count + 1);
    names[0] = "-";
    for (uint32_t i = 0; i < lowering->continuation_count; i++) {
        Continuation *next = &lowering->continuations[i];
        if (next->choice.tag == CHOICE_LABEL) {
            const char *name = arena_format(lowering->arena, "%s.from", next->choice.label);
            const int32_t origin =
                add_field(lowering, name, FIELD_TURN, domain_of_tag(lowering, TYPE_POINT), 1);
            ARENA_APPEND(lowering->arena, next->fields, next->field_count, origin);
            names[i + 1] = keep_text(lowering, next->choice.label);
            continue;
        }
        const GeneralRule *rule = &lowering->game->rules[next->choice.index];
        for (uint32_t j = 0; j < rule->parameter_count && rule->parameters[j].given.type; j++) {
            const int32_t given = add_given_field(lowering, rule, &rule->parameters[j]);
            ARENA_APPEND(lowering->arena, next->fields, next->field_count, given);
        }
        names[i + 1] = keep_text(lowering, rule->name);
    }
    const Domain steps = {DOMAIN_NAMED, 0, lowering->continuation_count, names};
    Layout *layout = &lowering->layout;
    layout->steps = ARENA_ARRAY(lowering->arena, int32_t, layout->step_count);
    for (uint32_t i = 0; i < layout->step_count; i++) {
        layout->steps[i] = add_field(lowering, alternative_name(lowering, i), FIELD_TURN, steps, 1);
    }
    program->pending_field = layout->steps[0];
}

static int32_t add_record_field(Lowering *lowering, bool is_used, const char *name, TypeTag tag) {
    return is_used ? add_field(lowering, name, FIELD_TURN, domain_of_tag(lowering, tag), 1) : NO_INDEX;
}

static int32_t add_copy(Lowering *lowering, uint32_t original, const char *purpose) {
    const Field field = lowering->program->fields[original];
    const char *name = arena_format(lowering->arena, "%s.%s", field.name, purpose);
    return add_field(lowering, name, FIELD_TURN, field.domain, field.length);
}

/* Returns the first of the fields that hold nothing except while `resolve` runs. */
static uint32_t add_concurrent_fields(Lowering *lowering, uint32_t original_count) {
    Program *program = lowering->program;
    Layout *layout = &lowering->layout;
    program->pending_field =
        add_field(lowering, "turn.unit", FIELD_TURN, (Domain){DOMAIN_INT, 0, layout->unit_count, NULL}, 1);
    for (uint32_t kind = 0; kind < program->kind_count; kind++)
        for (int side = 0; side < SIDE_COUNT && program->kinds[kind].has_reach; side++)
            layout->arrivals[program->kinds[kind].fields[side]] =
                add_copy(lowering, (uint32_t)program->kinds[kind].fields[side], "to");
    const uint32_t first_snapshot = program->field_count;
    for (uint32_t field = 0; field < original_count && lowering->game->resolve.count; field++)
        if (program->fields[field].role != FIELD_MOVER)
            layout->snapshot[field] = add_copy(lowering, field, "arrived");
    return first_snapshot;
}

static int32_t *no_fields(Lowering *lowering, uint32_t count) {
    int32_t *fields = ARENA_ARRAY(lowering->arena, int32_t, count);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = NO_INDEX;
    return fields;
}

/* Places fields `first` up to `end`, the widest first so that each is aligned. Returns the next offset. */
static uint64_t place_fields(Program *program, uint32_t first, uint32_t end, uint64_t offset) {
    for (uint32_t alignment = STATE_ALIGNMENT; alignment; alignment /= 2) {
        for (Field *field = program->fields + first; field < program->fields + end; field++) {
            if (field->size == alignment || (alignment == STATE_ALIGNMENT && field->size > alignment)) {
                field->offset = (uint32_t)offset;
                offset += (uint64_t)field->size * field->length;
            }
        }
    }
    return (offset + STATE_ALIGNMENT - 1) / STATE_ALIGNMENT * STATE_ALIGNMENT;
}

static void mark_compared(Lowering *lowering, uint32_t original_count) {
    const RepetitionRule *rule = lowering->repetition;
    for (uint32_t i = 0; rule && i < original_count; i++) {
        Field *field = &lowering->program->fields[i];
        const bool is_piece = field->role == FIELD_PIECES || field->role == FIELD_UNITS;
        field->is_compared = rule->compares_all || (rule->compares_pieces && is_piece) ||
                             (rule->compares_mover && field->role == FIELD_MOVER);
    }
    for (uint32_t i = 0; rule && i < rule->variable_count; i++)
        lowering->program->fields[lowering->layout.variables[rule->variables[i]->number]].is_compared = true;
}

static void add_turn_record(Lowering *lowering) {
    const TypedGame *game = lowering->game;
    Layout *layout = &lowering->layout;
    layout->touched = add_record_field(lowering, game->uses_touched, "turn.touched", TYPE_SET);
    layout->captured = add_record_field(lowering, game->uses_captured, "turn.captured", TYPE_SET);
    layout->moved = add_record_field(lowering, game->uses_moved, "turn.moved", TYPE_KIND);
    layout->victim = add_record_field(lowering, game->uses_victim, "turn.victim", TYPE_KIND);
}

/* Adds the fields of a turn under way. Returns how many fields belong to the state's identity. */
static uint32_t add_turn_fields(Lowering *lowering, uint32_t original_count) {
    Program *program = lowering->program;
    uint32_t identity_count = program->field_count;
    program->pending_field = NO_INDEX;
    if (program->turn_order != TURNS_ALTERNATE)
        identity_count = add_concurrent_fields(lowering, original_count);
    add_turn_record(lowering);
    if (!lowering->continuation_count)
        return identity_count;
    add_continuation_fields(lowering);
    return program->field_count;
}

static int32_t add_quiet_field(Lowering *lowering) {
    static const char name[] = "quiet_turns";
    const TypedGame *game = lowering->game;
    for (uint32_t i = 0; i < game->variable_count; i++)
        if (strcmp(game->variables[i]->name, name) == 0)
            complain(lowering, CODE_NAME_TAKEN, game->variables[i]->span,
                     "position text needs the name `%s` for its record of the turns, so choose another",
                     name);
    return add_field(lowering, name, FIELD_QUIET, (Domain){DOMAIN_INT, 0, INT32_MAX, NULL}, 1);
}

void lay_out_state(Lowering *lowering) {
    const TypedGame *game = lowering->game;
    Program *program = lowering->program;
    Layout *layout = &lowering->layout;
    add_kinds(lowering);
    layout->variables = no_fields(lowering, game->variable_count);
    for (uint32_t i = 0; i < game->variable_count; i++)
        layout->variables[game->variables[i]->number] = add_variable(lowering, game->variables[i]);
    program->mover_field = add_field(lowering, "mover", FIELD_MOVER, domain_of_tag(lowering, TYPE_SIDE), 1);

    const uint32_t original_count = program->field_count;
    layout->arrivals = no_fields(lowering, original_count);
    layout->snapshot = no_fields(lowering, original_count);
    layout->first_units = ARENA_ARRAY(lowering->arena, int64_t, original_count);
    for (uint32_t field = 0; field < original_count; field++) {
        layout->first_units[field] = layout->unit_count;
        layout->unit_count += program->fields[field].role == FIELD_UNITS ? program->fields[field].length : 0;
    }
    mark_compared(lowering, original_count);

    const uint32_t identity_count = add_turn_fields(lowering, original_count);
    program->quiet_field = game->quiet_turns ? add_quiet_field(lowering) : NO_INDEX;
    const uint64_t identity_size = place_fields(program, 0, identity_count, 0);
    const uint64_t state_size = place_fields(program, identity_count, program->field_count, identity_size);
    if (state_size > MAX_STATE_SIZE && !lowering->is_exhausted)
        complain(lowering, CODE_TOO_LARGE, lowering->span,
                 "a state of this game is larger than the limit of 64 MiB");
    program->identity_size = (uint32_t)identity_size;
    program->state_size = (uint32_t)state_size;
    lowering->filled_fields = ARENA_ARRAY(lowering->arena, bool, program->field_count);
}
