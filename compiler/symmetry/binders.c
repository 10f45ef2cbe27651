#include "compiler/symmetry/reader.h"

enum { LONGEST_UNROLLED_RANGE = 1024 };

uint32_t open_level(Reader *reader) {
    if (reader->level == MAX_LEVELS)
        forms_give_up(reader->forms);
    return reader->level++;
}

static void add_member(Forms *forms, Meaning *list, Form *guard, Meaning meaning) {
    Member *members = (Member *)list->members;
    ARENA_APPEND(&forms->arena, members, list->count, (Member){guard, list->count + 1, meaning});
    list->members = members;
}

bool list_members(Reader *reader, Meaning domain, const Type *element, Meaning *list) {
    Forms *forms = reader->forms;
    if (domain.tag != MEANING_FORM) {
        *list = domain;
        return domain.tag == MEANING_LIST;
    }
    const Form *form = domain.form;
    Form *always = form_number(forms, 1);
    Meaning found = {.tag = MEANING_LIST};
    if (form->op == FORM_SET) {
        SET_FOR_EACH (point, form->words, forms->board->words)
            add_member(forms, &found, always, meaning_of(form_point(forms, point)));
    } else if (form->op == FORM_RANGE && form_is_constant(form->parts[0]) &&
               form_is_constant(form->parts[1]) &&
               form->parts[1]->payload - LONGEST_UNROLLED_RANGE < form->parts[0]->payload) {
        for (int64_t value = form->parts[0]->payload; value <= form->parts[1]->payload; value++)
            add_member(forms, &found, always,
                       meaning_of(element->tag == TYPE_SIDE ? form_side(forms, (int)value)
                                                            : form_number(forms, value)));
    } else {
        return false;
    }
    *list = found;
    return true;
}

static Form *unroll(Reader *reader, Operator op, const Local *local, Meaning list, Body body,
                    const void *context) {
    Forms *forms = reader->forms;
    Name *outer = reader->names;
    FormList parts = {0};
    for (const Member *member = list.members; member < list.members + list.count; member++) {
        give_name(reader, local, member->meaning);
        Form *part = body(reader, context);
        form_list_add(forms, &parts, FORM(forms, FORM_IF, 0, member->guard, part, form_neutral(forms, op)));
        reader->names = outer;
    }
    return form_make(forms, op, 0, parts.items, parts.count);
}

/* A constant set is unrolled only where that may leave a constant. */
Form *read_over(Reader *reader, Operator op, const Local *local, Meaning domain, Body body,
                const void *context) {
    Forms *forms = reader->forms;
    Meaning list;
    const bool is_set = domain.tag == MEANING_FORM && domain.form->op == FORM_SET;
    if ((!is_set || domain.form == forms->no_points) && list_members(reader, domain, local->type, &list))
        return unroll(reader, op, local, list, body, context);

    Form *members = domain.tag == MEANING_PIECE
                        ? FORM(forms, FORM_UNITS, 0, state_to_read(reader), domain.side, domain.kind)
                        : domain.form;
    Name *outer = reader->names;
    const uint32_t level = open_level(reader);
    give_name(reader, local, meaning_of(FORM(forms, FORM_BOUND, level, members)));
    Form *each = body(reader, context);
    reader->level = level;
    reader->names = outer;
    if (is_set && !each->needs_state && list_members(reader, domain, local->type, &list))
        return unroll(reader, op, local, list, body, context);
    return FORM(forms, FORM_OVER, level, members, each, form_number(forms, op));
}

static Operator operator_of(TermTag tag) {
    switch (tag) {
    case TERM_ALL: return FORM_AND;
    case TERM_ANY: return FORM_OR;
    case TERM_COUNT_OF:
    case TERM_SUM_OF: return FORM_ADD;
    case TERM_MINIMUM_OF: return FORM_MINIMUM;
    case TERM_MAXIMUM_OF: return FORM_MAXIMUM;
    case TERM_XOR_OF: return FORM_XOR;
    default: return FORM_UNION;
    }
}

/* A binder whose locals before `next` have been given. */
typedef struct {
    const Term *term;
    uint32_t next;
} OpenBinder;

static Form *read_rest(Reader *reader, const void *context) {
    const OpenBinder *binder = context;
    const Term *term = binder->term;
    const Term *operand = term->operands.items[binder->next];
    if (binder->next + 1 < term->operands.count)
        return read_over(reader, operator_of(term->tag), term->locals[binder->next],
                         read_term(reader, operand), read_rest, &(OpenBinder){term, binder->next + 1});
    Form *body = read_form(reader, operand);
    if (term->tag != TERM_FILTER)
        return body;
    return FORM(reader->forms, FORM_IF, 0, body, find_name(reader, term->locals[0])->meaning.form,
                reader->forms->no_points);
}

/* Adds the bodies of a binder whose domains have known members. */
static void collect(Reader *reader, OpenBinder binder, Form *guard, Meaning *bodies) {
    Forms *forms = reader->forms;
    Meaning domain = read_term(reader, binder.term->operands.items[binder.next]);
    if (binder.next + 1 == binder.term->operands.count) {
        add_member(forms, bodies, guard, domain);
        return;
    }
    const Local *local = binder.term->locals[binder.next];
    if (!list_members(reader, domain, local->type, &domain))
        forms_give_up(forms);
    Name *outer = reader->names;
    for (const Member *member = domain.members; member < domain.members + domain.count; member++) {
        if (binder.term->tag == TERM_LIST_OF && !form_is_number(member->guard, 1))
            forms_give_up(forms);
        give_name(reader, local, member->meaning);
        collect(reader, (OpenBinder){binder.term, binder.next + 1},
                FORM(forms, FORM_AND, 0, guard, member->guard), bodies);
        reader->names = outer;
    }
}

Meaning read_binder(Reader *reader, const Term *term) {
    Forms *forms = reader->forms;
    if (term->tag != TERM_LIST_OF && term->type->tag != TYPE_RELATION) {
        Form *form = read_rest(reader, &(OpenBinder){term, 0});
        const bool is_extreme = term->tag == TERM_MINIMUM_OF || term->tag == TERM_MAXIMUM_OF;
        return meaning_of(is_extreme ? FORM(forms, FORM_OR_ZERO, 0, form) : form);
    }
    Meaning bodies = {.tag = MEANING_LIST};
    collect(reader, (OpenBinder){term, 0}, form_number(forms, 1), &bodies);
    return term->tag == TERM_LIST_OF ? bodies
                                     : (Meaning){.tag = MEANING_PATH, .path = path_of_list(reader, bodies)};
}
