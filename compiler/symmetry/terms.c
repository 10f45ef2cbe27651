#include "compiler/symmetry/reader.h"
#include "compiler/symmetry/sets.h"

Form *state_to_read(const Reader *reader) {
    return reader->read_state ? reader->read_state : reader->state;
}

void give_name(Reader *reader, const Local *local, Meaning meaning) {
    const Name name = {local, meaning, reader->names};
    reader->names = arena_copy(&reader->forms->arena, &name, 1, sizeof name);
}

Name *find_name(const Reader *reader, const Local *local) {
    for (Name *name = reader->names; name; name = name->outer)
        if (name->local == local)
            return name;
    forms_give_up(reader->forms);
}

int32_t field_of_variable(const Reader *reader, const Variable *variable) {
    const Program *program = reader->forms->program;
    for (uint32_t i = 0; i < program->field_count; i++)
        if (program->fields[i].role == FIELD_VARIABLE && strcmp(program->fields[i].name, variable->name) == 0)
            return (int32_t)i;
    forms_give_up(reader->forms);
}

Form *name_choice(Reader *reader, Choice choice) {
    for (uint32_t i = 0; i < reader->choice_count; i++) {
        const Choice *known = &reader->choices[i];
        if (known->tag == choice.tag && (choice.tag == CHOICE_LABEL ? strcmp(known->label, choice.label) == 0
                                                                    : known->index == choice.index))
            return form_number(reader->forms, i);
    }
    ARENA_APPEND(&reader->forms->arena, reader->choices, reader->choice_count, choice);
    return form_number(reader->forms, reader->choice_count - 1);
}

static Meaning choose_list(Forms *forms, Form *condition, Meaning chosen, Meaning otherwise) {
    const uint32_t count = chosen.count + otherwise.count;
    forms_spend(forms, count);
    Member *members = ARENA_ARRAY(&forms->arena, Member, count);
    for (uint32_t i = 0; i < count; i++) {
        members[i] = i < chosen.count ? chosen.members[i] : otherwise.members[i - chosen.count];
        Form *guard = i < chosen.count ? condition : FORM(forms, FORM_NOT, 0, condition);
        members[i].guard = FORM(forms, FORM_AND, 0, members[i].guard, guard);
    }
    return (Meaning){.tag = MEANING_LIST, .count = count, .members = members};
}

Meaning choose_meaning(Reader *reader, Form *condition, Meaning chosen, Meaning otherwise) {
    Forms *forms = reader->forms;
    if (condition->op == FORM_NUMBER)
        return condition->payload ? chosen : otherwise;
    if (chosen.tag != otherwise.tag || chosen.tag == MEANING_ARRAY)
        forms_give_up(forms);
    if (chosen.tag == MEANING_LIST)
        return choose_list(forms, condition, chosen, otherwise);
    if (chosen.tag == MEANING_PATH) {
        chosen.path = path_choice(reader, condition, chosen.path, otherwise.path);
    } else if (chosen.tag == MEANING_PIECE) {
        chosen.side = FORM(forms, FORM_IF, 0, condition, chosen.side, otherwise.side);
        chosen.kind = FORM(forms, FORM_IF, 0, condition, chosen.kind, otherwise.kind);
    } else {
        chosen.form = FORM(forms, FORM_IF, 0, condition, chosen.form, otherwise.form);
    }
    return chosen;
}

Form *read_form(Reader *reader, const Term *term) {
    const Meaning meaning = read_term(reader, term);
    if (meaning.tag != MEANING_FORM)
        forms_give_up(reader->forms);
    return meaning.form;
}

static Form *operand(Reader *reader, const Term *term, uint32_t index) {
    return read_form(reader, term->operands.items[index]);
}

static Form *apply_to_operands(Reader *reader, Operator op, const Term *term) {
    FormList parts = {0};
    for (uint32_t i = 0; i < term->operands.count; i++)
        form_list_add(reader->forms, &parts, operand(reader, term, i));
    return form_make(reader->forms, op, 0, parts.items, parts.count);
}

/* A built-in that asks about the state, and treats all points alike. */
static Form *ask_state(Reader *reader, const Term *term) {
    Forms *forms = reader->forms;
    FormList parts = {0};
    form_list_add(forms, &parts, state_to_read(reader));
    if (term->tag == TERM_CAN || term->tag == TERM_STUCK)
        form_list_add(forms, &parts, form_side(forms, reader->me));
    if (term->tag == TERM_CAN)
        form_list_add(forms, &parts, name_choice(reader, term->choice));
    for (uint32_t i = 0; i < term->operands.count; i++)
        form_list_add(forms, &parts, operand(reader, term, i));
    return form_make(forms, FORM_OTHER, OTHER_TERM + term->tag, parts.items, parts.count);
}

static Meaning write_out(Reader *reader, const Term *call) {
    const Definition *definition = call->definition;
    Meaning *arguments = ARENA_ARRAY(&reader->forms->arena, Meaning, call->operands.count);
    for (uint32_t i = 0; i < call->operands.count; i++)
        arguments[i] = read_term(reader, call->operands.items[i]);
    Name *outer = reader->names;
    reader->names = NULL;
    for (uint32_t i = 0; i < definition->parameter_count; i++)
        give_name(reader, definition->parameters[i], arguments[i]);
    read_block(reader, definition->block);
    const Meaning result =
        definition->result ? read_term(reader, definition->result) : meaning_of(reader->forms->nothing);
    reader->names = outer;
    return result;
}

static Meaning read_call(Reader *reader, const Term *call) {
    const Definition *definition = call->definition;
    if (definition->parameter_count || definition->reads_state || !definition->result)
        return write_out(reader, call);
    Arena *arena = &reader->forms->arena;
    const uint32_t key[] = {definition->number, (uint32_t)reader->me};
    const uint64_t known = *index_entry(&reader->constants, arena, key, sizeof key);
    if (known)
        return *(const Meaning *)(uintptr_t)known; // NOLINT(performance-no-int-to-ptr)
    const Meaning result = write_out(reader, call);
    *index_entry(&reader->constants, arena, key, sizeof key) =
        (uintptr_t)arena_copy(arena, &result, 1, sizeof result);
    return result;
}

static Meaning read_if(Reader *reader, const Term *term) {
    Form *condition = operand(reader, term, 0);
    if (condition->op == FORM_NUMBER)
        return read_term(reader, term->operands.items[condition->payload ? 1 : 2]);
    const Meaning chosen = read_term(reader, term->operands.items[1]);
    return choose_meaning(reader, condition, chosen, read_term(reader, term->operands.items[2]));
}

static Meaning read_list(Reader *reader, const Term *term) {
    Member *members = ARENA_ARRAY(&reader->forms->arena, Member, term->operands.count);
    for (uint32_t i = 0; i < term->operands.count; i++)
        members[i] =
            (Member){form_number(reader->forms, 1), i + 1, read_term(reader, term->operands.items[i])};
    return (Meaning){.tag = MEANING_LIST, .count = term->operands.count, .members = members};
}

/* An index outside the list is a fault, and may be given any member. */
static Meaning index_list(Reader *reader, Meaning list, Form *index) {
    Forms *forms = reader->forms;
    if (!list.count)
        forms_give_up(forms);
    Meaning result = list.members[list.count - 1].meaning;
    for (uint32_t i = list.count - 1; i--;) {
        const Member *member = &list.members[i];
        if (index->op == FORM_NUMBER && index->payload != member->place)
            continue;
        Form *is_here = FORM(forms, FORM_EQUAL, 0, index, form_number(forms, member->place));
        result =
            choose_meaning(reader, FORM(forms, FORM_AND, 0, member->guard, is_here), member->meaning, result);
    }
    return result;
}

Meaning read_place(Reader *reader, const Term *term) {
    if (term->tag == TERM_VARIABLE)
        return (Meaning){.tag = MEANING_ARRAY, .variable = term->variable};
    Meaning whole = read_term(reader, term->operands.items[0]);
    Form *index = operand(reader, term, 1);
    if (whole.tag == MEANING_LIST)
        return index_list(reader, whole, index);
    whole.indexes[whole.count++] = index;
    return whole;
}

static Meaning read_element(Reader *reader, const Term *term) {
    const Meaning place = read_place(reader, term);
    if (place.tag != MEANING_ARRAY || place.count < place.variable->rank)
        return place;
    Form *parts[1 + MAX_ARRAY_RANK] = {state_to_read(reader)};
    for (uint32_t i = 0; i < place.count; i++)
        parts[1 + i] = place.indexes[i];
    return meaning_of(form_make(reader->forms, FORM_VARIABLE, field_of_variable(reader, place.variable),
                                parts, 1 + place.count));
}

static Form *read_scalar(Forms *forms, const Term *term) {
    if (term->type->tag == TYPE_POINT)
        return form_point(forms, (Point)term->number);
    return term->type->tag == TYPE_SIDE ? form_side(forms, (int)term->number)
                                        : form_number(forms, term->number);
}

static Form *read_connective(Reader *reader, Operator op, const Term *term) {
    Form *left = operand(reader, term, 0);
    if (form_is_number(left, op == FORM_OR))
        return left;
    return FORM(reader->forms, op, 0, left, operand(reader, term, 1));
}

static Form *subtract_sets(Forms *forms, Form *left, Form *right) {
    return FORM(forms, FORM_MEET, 0, left, FORM(forms, FORM_COMPLEMENT, 0, right));
}

static Form *read_in(Reader *reader, const Term *term) {
    Forms *forms = reader->forms;
    Form *sought = operand(reader, term, 0);
    const Type *type = term->operands.items[1]->type;
    Meaning whole = read_term(reader, term->operands.items[1]);
    if (type->tag == TYPE_SET) {
        Form *outside = FORM(forms, FORM_ANY, 0, subtract_sets(forms, sought, whole.form));
        return FORM(forms, FORM_AND, 0, FORM(forms, FORM_ANY, 0, sought), FORM(forms, FORM_NOT, 0, outside));
    }
    if (!list_members(reader, whole, type->element, &whole))
        return FORM(forms, FORM_OTHER, OTHER_TERM + TERM_IN, sought, whole.form);
    FormList matches = {0};
    for (const Member *member = whole.members; member < whole.members + whole.count; member++) {
        if (member->meaning.tag != MEANING_FORM)
            forms_give_up(forms);
        Form *is_equal = FORM(forms, FORM_EQUAL, 0, sought, member->meaning.form);
        form_list_add(forms, &matches, FORM(forms, FORM_AND, 0, member->guard, is_equal));
    }
    return form_make(forms, FORM_OR, 0, matches.items, matches.count);
}

static Form *read_count(Reader *reader, const Term *term) {
    Forms *forms = reader->forms;
    const Type *type = term->operands.items[0]->type;
    Meaning whole = read_term(reader, term->operands.items[0]);
    if (type->tag == TYPE_SET || !list_members(reader, whole, type->element, &whole))
        return FORM(forms, FORM_COUNT, 0,
                    whole.tag == MEANING_PIECE
                        ? FORM(forms, FORM_UNITS, 0, state_to_read(reader), whole.side, whole.kind)
                        : whole.form);
    FormList guards = {0};
    for (uint32_t i = 0; i < whole.count; i++)
        form_list_add(forms, &guards, whole.members[i].guard);
    return form_make(forms, FORM_ADD, 0, guards.items, guards.count);
}

static Form *set_of_meaning(Reader *reader, Meaning meaning) {
    Forms *forms = reader->forms;
    if (meaning.tag == MEANING_PIECE)
        return FORM(forms, FORM_PIECES, 0, state_to_read(reader), meaning.side, meaning.kind);
    if (meaning.tag != MEANING_LIST)
        return meaning.form;
    FormList sets = {0};
    for (const Member *member = meaning.members; member < meaning.members + meaning.count; member++)
        form_list_add(forms, &sets,
                      FORM(forms, FORM_IF, 0, member->guard, set_of_meaning(reader, member->meaning),
                           forms->no_points));
    return form_make(forms, FORM_UNION, 0, sets.items, sets.count);
}

static int read_axis(Reader *reader, const Term *term, uint32_t index) {
    const Form *axis = operand(reader, term, index);
    if (axis->op != FORM_NUMBER || axis->payload < 1 || axis->payload > reader->forms->board->dimensions)
        forms_give_up(reader->forms);
    return (int)axis->payload - 1;
}

static Form *read_point(Reader *reader, const Term *term) {
    Forms *forms = reader->forms;
    FormList planes = {0};
    for (uint32_t axis = 0; axis < term->operands.count; axis++)
        form_list_add(
            forms, &planes,
            FORM(forms, FORM_PLANE, 0, form_coordinates(forms, (int)axis), operand(reader, term, axis)));
    return form_make(forms, FORM_MEET, 0, planes.items, planes.count);
}

static Meaning read_as_side(Reader *reader, int side, const Term *term) {
    const int outer = reader->me;
    reader->me = side;
    const Meaning meaning = read_term(reader, term);
    reader->me = outer;
    return meaning;
}

static Meaning read_as(Reader *reader, const Term *term) {
    Forms *forms = reader->forms;
    Form *side = operand(reader, term, 0);
    if (side->op == FORM_SIDE)
        return read_as_side(reader, (int)side->payload, term->operands.items[1]);
    const Meaning first = read_as_side(reader, 0, term->operands.items[1]);
    return choose_meaning(reader, FORM(forms, FORM_EQUAL, 0, side, form_side(forms, 0)), first,
                          read_as_side(reader, 1, term->operands.items[1]));
}

static Meaning read_old(Reader *reader, const Term *term) {
    Form *outer = reader->read_state;
    reader->read_state = form_make(reader->forms, FORM_GIVEN, GIVEN_OLD_STATE, NULL, 0);
    const Meaning meaning = read_term(reader, term->operands.items[0]);
    reader->read_state = outer;
    return meaning;
}

static Meaning read_piece(Reader *reader, const Term *term) {
    const Program *program = reader->forms->program;
    Form *side = operand(reader, term, 0);
    Form *kind = operand(reader, term, 1);
    if (kind->op == FORM_NUMBER && kind->payload >= 0 && program->kinds[kind->payload].is_neutral)
        side = reader->forms->nothing;
    return (Meaning){.tag = MEANING_PIECE, .side = side, .kind = kind};
}

static Form *read_value_of(Reader *reader, const Term *term) {
    Form *kind = operand(reader, term, 0);
    if (kind->op == FORM_NUMBER && kind->payload >= 0)
        return form_number(reader->forms, reader->forms->program->kinds[kind->payload].value);
    return FORM(reader->forms, FORM_OTHER, OTHER_TERM + TERM_VALUE_OF, kind);
}

static Form *read_absolute(Reader *reader, const Term *term) {
    Forms *forms = reader->forms;
    Form *number = operand(reader, term, 0);
    return FORM(forms, FORM_MAXIMUM, 0, number, FORM(forms, FORM_SUBTRACT, 0, form_number(forms, 0), number));
}

/* A term that this does not know gives up the proof, so a new one can cost symmetries but not soundness. */
static Form *read_plain(Reader *reader, const Term *term) {
    Forms *forms = reader->forms;
    const Term *const *operands = (const Term *const *)term->operands.items;
    switch (term->tag) {
    case TERM_SCALAR: return read_scalar(forms, term);
    case TERM_STRING: return forms->nothing;
    case TERM_RANGE: return apply_to_operands(reader, FORM_RANGE, term);
    case TERM_NOT: return apply_to_operands(reader, FORM_NOT, term);
    case TERM_AND: return read_connective(reader, FORM_AND, term);
    case TERM_OR: return read_connective(reader, FORM_OR, term);
    case TERM_ADD: return apply_to_operands(reader, FORM_ADD, term);
    case TERM_SUBTRACT: return apply_to_operands(reader, FORM_SUBTRACT, term);
    case TERM_MULTIPLY: return apply_to_operands(reader, FORM_MULTIPLY, term);
    case TERM_DIVIDE: return apply_to_operands(reader, FORM_DIVIDE, term);
    case TERM_REMAINDER: return apply_to_operands(reader, FORM_REMAINDER, term);
    case TERM_MINIMUM: return apply_to_operands(reader, FORM_MINIMUM, term);
    case TERM_MAXIMUM: return apply_to_operands(reader, FORM_MAXIMUM, term);
    case TERM_XOR: return apply_to_operands(reader, FORM_XOR, term);
    case TERM_LESS: return apply_to_operands(reader, FORM_LESS, term);
    case TERM_ABSOLUTE: return read_absolute(reader, term);
    case TERM_EQUAL:
        if (operands[0]->type->tag == TYPE_STRING)
            forms_give_up(forms);
        return apply_to_operands(reader, FORM_EQUAL, term);
    case TERM_IN: return read_in(reader, term);
    case TERM_COUNT: return read_count(reader, term);
    case TERM_TO_SET: return set_of_meaning(reader, read_term(reader, operands[0]));
    case TERM_TO_CONDITION: return apply_to_operands(reader, FORM_ANY, term);
    case TERM_UNION: return apply_to_operands(reader, FORM_UNION, term);
    case TERM_INTERSECT: return apply_to_operands(reader, FORM_MEET, term);
    case TERM_DIFFERENCE: {
        Form *left = operand(reader, term, 0);
        return subtract_sets(forms, left, operand(reader, term, 1));
    }
    case TERM_FIRST:
        return FORM(forms, FORM_FIRST, 0, form_coordinates(forms, NO_INDEX), operand(reader, term, 0));
    case TERM_ONLY: return apply_to_operands(reader, FORM_ONLY, term);
    case TERM_POINT: return read_point(reader, term);
    case TERM_COORDINATE:
        return FORM(forms, FORM_LOOKUP, 0, form_coordinates(forms, read_axis(reader, term, 1)),
                    operand(reader, term, 0));
    case TERM_PLANE:
        return FORM(forms, FORM_PLANE, 0, form_coordinates(forms, read_axis(reader, term, 0)),
                    operand(reader, term, 1));
    case TERM_EXTENT: return form_number(forms, forms->board->extent[read_axis(reader, term, 0)]);
    case TERM_POINTS: return forms->points;
    case TERM_OBSTACLES: return form_of_words(forms, FORM_SET, forms->board->obstacles);
    case TERM_APPLY: {
        const Path *path = read_term(reader, operands[0]).path;
        return follow_path(reader, path, operand(reader, term, 1));
    }
    case TERM_ME: return form_side(forms, reader->me);
    case TERM_THEY: return form_side(forms, 1 - reader->me);
    case TERM_MOVER: return form_make(forms, FORM_GIVEN, GIVEN_MOVER, NULL, 0);
    case TERM_VALUE_OF: return read_value_of(reader, term);
    case TERM_EMPTY:
    case TERM_PIECES:
    case TERM_KIND_AT:
    case TERM_AT:
    case TERM_ATTACKERS:
    case TERM_ATTACKS:
    case TERM_CAN:
    case TERM_STUCK:
    case TERM_TOUCHED:
    case TERM_CAPTURED:
    case TERM_MOVED:
    case TERM_VICTIM: return ask_state(reader, term);
    default: forms_give_up(forms);
    }
}

Meaning read_term(Reader *reader, const Term *term) {
    forms_spend(reader->forms, 1);
    switch (term->tag) {
    case TERM_LOCAL: return find_name(reader, term->local)->meaning;
    case TERM_VARIABLE:
    case TERM_INDEX: return read_element(reader, term);
    case TERM_CALL: return read_call(reader, term);
    case TERM_IF: return read_if(reader, term);
    case TERM_LIST: return read_list(reader, term);
    case TERM_BY_SIDE: return read_term(reader, term->operands.items[reader->me]);
    case TERM_AS: return read_as(reader, term);
    case TERM_OLD: return read_old(reader, term);
    case TERM_PIECE: return read_piece(reader, term);
    case TERM_UNITS: return read_term(reader, term->operands.items[0]);
    default: break;
    }
    if (term->tag >= TERM_ALL && term->tag <= TERM_FILTER)
        return read_binder(reader, term);
    if (term->type->tag == TYPE_RELATION)
        return (Meaning){.tag = MEANING_PATH, .path = read_path(reader, term)};
    return meaning_of(read_plain(reader, term));
}
