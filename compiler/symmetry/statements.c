/* Statements. Each effect makes a new state from the last, so their order is part of the form. */
#include "compiler/symmetry/reader.h"

/* The addresses of all that a statement can change: the state, and then the local variables. */
typedef struct {
    Form ***items;
    uint32_t count;
} Cells;

static Cells cells_in_sight(Reader *reader) {
    Arena *arena = &reader->forms->arena;
    Cells cells = {0};
    ARENA_APPEND(arena, cells.items, cells.count, &reader->state);
    for (Name *name = reader->names; name; name = name->outer)
        if (name->local->is_mutable)
            ARENA_APPEND(arena, cells.items, cells.count, &name->meaning.form);
    return cells;
}

static Form **save_cells(Reader *reader, Cells cells) {
    Form **values = ARENA_ARRAY(&reader->forms->arena, Form *, cells.count);
    for (uint32_t i = 0; i < cells.count; i++)
        values[i] = *cells.items[i];
    return values;
}

static void restore_cells(Cells cells, Form *const *values) {
    for (uint32_t i = 0; i < cells.count; i++)
        *cells.items[i] = values[i];
}

static void read_scope(Reader *reader, Block block) {
    Name *outer = reader->names;
    read_block(reader, block);
    reader->names = outer;
}

static void read_branches(Reader *reader, Form *condition, Block body, Block otherwise) {
    if (condition->op == FORM_NUMBER) {
        read_scope(reader, condition->payload ? body : otherwise);
        return;
    }
    const Cells cells = cells_in_sight(reader);
    Form **before = save_cells(reader, cells);
    read_scope(reader, body);
    Form **chosen = save_cells(reader, cells);
    restore_cells(cells, before);
    read_scope(reader, otherwise);
    for (uint32_t i = 0; i < cells.count; i++)
        *cells.items[i] = FORM(reader->forms, FORM_IF, 0, condition, chosen[i], *cells.items[i]);
}

/* If `next` is `hole` joined by `op` with something that sees no hole of its level, returns that; or NULL.
 * For FORM_REMOVE it is the set removed. */
static Form *increment_of(Forms *forms, Operator op, Form *next, Form *hole) {
    const Operator joiner = op == FORM_REMOVE ? FORM_UNION : op;
    if (next == hole)
        return form_neutral(forms, joiner);
    if (next->op == FORM_IF && !(next->parts[0]->levels & hole->levels)) {
        Form *chosen = increment_of(forms, op, next->parts[1], hole);
        Form *otherwise = increment_of(forms, op, next->parts[2], hole);
        return chosen && otherwise ? FORM(forms, FORM_IF, 0, next->parts[0], chosen, otherwise) : NULL;
    }
    if (next->op != op)
        return NULL;
    FormList parts = {0};
    uint32_t hole_count = 0;
    for (uint32_t i = 0; i < next->count; i++) {
        Form *part = next->parts[i];
        const bool sees_hole = part->levels & hole->levels;
        hole_count += sees_hole;
        part = sees_hole ? increment_of(forms, op, part, hole) : part;
        if (!part || (op == FORM_REMOVE && sees_hole != (i == 0)))
            return NULL;
        form_list_add(forms, &parts, part);
    }
    return hole_count == 1 ? form_make(forms, joiner, 0, parts.items, parts.count) : NULL;
}

/* Returns what a loop makes of `first`, if its rounds may come in any order; or NULL. */
static Form *accumulate(Forms *forms, Form *domain, Form *first, Form *next, Form *hole) {
    if (next == hole)
        return first;
    static const Operator operators[] = {FORM_ADD,     FORM_UNION,   FORM_OR,  FORM_AND,
                                         FORM_MINIMUM, FORM_MAXIMUM, FORM_XOR, FORM_REMOVE};
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
        const Operator op = operators[i];
        Form *each = op == FORM_REMOVE && forms->keeps_victim ? NULL : increment_of(forms, op, next, hole);
        if (each) {
            Form *joiner = form_number(forms, op == FORM_REMOVE ? FORM_UNION : op);
            return FORM(forms, op, 0, first, FORM(forms, FORM_OVER, hole->payload - 1, domain, each, joiner));
        }
    }
    return NULL;
}

/* Runs the body once, with a hole in each cell that it changes. Returns what the cells then began with. */
static Form **read_round(Reader *reader, Block body, Cells cells, uint32_t level) {
    Forms *forms = reader->forms;
    Form **first = save_cells(reader, cells);
    for (uint32_t i = 0; i < cells.count; i++)
        *cells.items[i] = FORM(forms, FORM_HOLE, level, form_number(forms, i));
    Form **holes = save_cells(reader, cells);
    read_scope(reader, body);
    for (uint32_t i = 0; i < cells.count; i++)
        holes[i] = *cells.items[i] == holes[i] ? first[i] : holes[i];
    restore_cells(cells, holes);
    read_scope(reader, body);
    return holes;
}

static void read_loop(Reader *reader, const Statement *loop, Form *domain) {
    Forms *forms = reader->forms;
    const Cells cells = cells_in_sight(reader);
    Form **first = save_cells(reader, cells);
    const uint32_t level = open_level(reader);
    Form *member = FORM(forms, FORM_BOUND, level, domain);
    give_name(reader, loop->local, meaning_of(member));
    Form **holes = read_round(reader, loop->body, cells, open_level(reader));
    reader->level = level;

    FormList parts = {0};
    form_list_add(forms, &parts, domain);
    bool sees_point = false;
    for (uint32_t i = 0; i < cells.count; i++)
        sees_point |= loop->local->type->tag == TYPE_POINT && (*cells.items[i])->levels >> level & 1;
    form_list_add(forms, &parts, sees_point ? form_coordinates(forms, NO_INDEX) : forms->nothing);
    for (uint32_t i = 0; i < cells.count; i++) {
        form_list_add(forms, &parts, first[i]);
        form_list_add(forms, &parts, *cells.items[i]);
    }
    Form *ordered = form_make(forms, FORM_LOOP, level, parts.items, parts.count);
    for (uint32_t i = 0; i < cells.count; i++) {
        Form *last =
            holes[i] == first[i] ? first[i] : accumulate(forms, domain, first[i], *cells.items[i], holes[i]);
        *cells.items[i] = last ? last : FORM(forms, FORM_OTHER, OTHER_RESULT, ordered, form_number(forms, i));
    }
}

static void read_for(Reader *reader, const Statement *loop) {
    Name *outer = reader->names;
    const Meaning domain = read_term(reader, loop->operands.items[0]);
    Meaning list;
    if (list_members(reader, domain, loop->local->type, &list)) {
        for (const Member *member = list.members; member < list.members + list.count; member++) {
            give_name(reader, loop->local, member->meaning);
            read_branches(reader, member->guard, loop->body, (Block){0});
            reader->names = outer;
        }
        return;
    }
    read_loop(reader, loop,
              domain.tag == MEANING_PIECE
                  ? FORM(reader->forms, FORM_UNITS, 0, state_to_read(reader), domain.side, domain.kind)
                  : domain.form);
    reader->names = outer;
}

static void read_assignment(Reader *reader, const Term *target, Form *value) {
    if (target->tag == TERM_LOCAL) {
        find_name(reader, target->local)->meaning.form = value;
        return;
    }
    const Meaning place = read_place(reader, target);
    if (place.tag != MEANING_ARRAY)
        forms_give_up(reader->forms);
    Form *parts[2 + MAX_ARRAY_RANK] = {reader->state, value};
    for (uint32_t i = 0; i < place.count; i++)
        parts[2 + i] = place.indexes[i];
    reader->state = form_make(reader->forms, FORM_ASSIGN, field_of_variable(reader, place.variable), parts,
                              2 + place.count);
}

static bool may_have_units(const Reader *reader, const Form *kind) {
    for (uint32_t i = 0; i < reader->game->kind_count; i++)
        if (reader->game->kinds[i].units && (kind->op != FORM_NUMBER || kind->payload == i))
            return true;
    return false;
}

/* Units are given out to the points in rising order. */
static Form *read_put(Reader *reader, const Statement *statement) {
    Forms *forms = reader->forms;
    const Meaning piece = read_term(reader, statement->operands.items[0]);
    Form *points = read_form(reader, statement->operands.items[1]);
    if (!may_have_units(reader, piece.kind))
        return FORM(forms, FORM_PUT, 0, reader->state, piece.side, piece.kind, points);
    Form *order = points->is_single ? forms->nothing : form_coordinates(forms, NO_INDEX);
    return FORM(forms, FORM_PUT, 0, reader->state, piece.side, piece.kind, points, order);
}

static Form *read_other_effect(Reader *reader, int64_t which, const Statement *statement) {
    Forms *forms = reader->forms;
    FormList parts = {0};
    form_list_add(forms, &parts, reader->state);
    if (statement->tag == STATEMENT_THEN) {
        form_list_add(forms, &parts, name_choice(reader, statement->choice));
        form_list_add(forms, &parts, form_number(forms, statement->alternative));
    }
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const Meaning operand = read_term(reader, statement->operands.items[i]);
        if (operand.tag == MEANING_PIECE)
            form_list_add(forms, &parts, operand.side);
        form_list_add(forms, &parts, operand.tag == MEANING_PIECE ? operand.kind : operand.form);
    }
    return form_make(forms, FORM_OTHER, which, parts.items, parts.count);
}

static Form *read_remove(Reader *reader, const Statement *statement) {
    const Term *first = statement->operands.items[0];
    if (statement->operands.count > 1 || first->type->tag == TYPE_UNIT)
        return read_other_effect(
            reader, statement->operands.count > 1 ? OTHER_REMOVE_PIECE : OTHER_REMOVE_UNIT, statement);
    return FORM(reader->forms, FORM_REMOVE, 0, reader->state, read_form(reader, first));
}

static void read_statement(Reader *reader, const Statement *statement) {
    Term *const *operands = statement->operands.items;
    switch (statement->tag) {
    case STATEMENT_LET: give_name(reader, statement->local, read_term(reader, operands[0])); break;
    case STATEMENT_ASSIGN: read_assignment(reader, operands[0], read_form(reader, operands[1])); break;
    case STATEMENT_PUT: reader->state = read_put(reader, statement); break;
    case STATEMENT_REMOVE: reader->state = read_remove(reader, statement); break;
    case STATEMENT_SHIFT: reader->state = read_other_effect(reader, OTHER_SHIFT, statement); break;
    case STATEMENT_FORBID: reader->state = read_other_effect(reader, OTHER_FORBID, statement); break;
    case STATEMENT_THEN: reader->state = read_other_effect(reader, OTHER_THEN, statement); break;
    case STATEMENT_IF:
        read_branches(reader, read_form(reader, operands[0]), statement->body, statement->otherwise);
        break;
    case STATEMENT_FOR: read_for(reader, statement); break;
    case STATEMENT_CALL: read_term(reader, operands[0]); break;
    case STATEMENT_WRITTEN: break;
    default: forms_give_up(reader->forms);
    }
}

Form *read_block(Reader *reader, Block block) {
    Form *holds = form_number(reader->forms, 1);
    for (uint32_t i = 0; i < block.count && !form_is_number(holds, 0); i++) {
        const Statement *statement = block.items[i];
        if (statement->tag == STATEMENT_REQUIRE)
            holds = FORM(reader->forms, FORM_AND, 0, holds, read_form(reader, statement->operands.items[0]));
        else
            read_statement(reader, statement);
    }
    return holds;
}
