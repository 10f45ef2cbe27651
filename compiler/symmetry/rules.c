/* The form of a whole game. Each part is read on any state, so its symmetry holds wherever it is used.
 * Built-ins such as `can` and `attackers` then treat all points alike because the rules they ask about do. */
#include "compiler/symmetry/reader.h"

/* The parts of a side's form that is_lifeless() looks at. */
enum { PART_SIDE, PART_MOVES, PART_ALWAYS_OVER };

static Form *given(Reader *reader, int64_t which) {
    return form_make(reader->forms, FORM_GIVEN, which, NULL, 0);
}

static void begin_part(Reader *reader) {
    reader->names = NULL;
    reader->state = given(reader, GIVEN_STATE);
}

static Form *read_action(Reader *reader, const Action *action, Form *label) {
    Forms *forms = reader->forms;
    Form *before = reader->state;
    Form *holds = read_block(reader, action->prelude);
    if (form_is_number(holds, 0))
        return forms->nothing;
    reader->state = given(reader, GIVEN_STARTED_STATE);
    read_block(reader, action->effects);
    Form *move = FORM(forms, FORM_OTHER, OTHER_MOVE, label, reader->state);
    reader->state = before;
    return FORM(forms, FORM_IF, 0, holds, move, forms->nothing);
}

/* A rule whose parameters before `next` have been given. */
typedef struct {
    const GeneralRule *rule;
    uint32_t next;
} OpenRule;

static Form *read_rule(Reader *reader, const void *context) {
    const OpenRule *open = context;
    const GeneralRule *rule = open->rule;
    if (open->next == rule->parameter_count)
        return read_action(reader, &rule->action, form_number(reader->forms, rule->is_compulsory));
    const Parameter *parameter = &rule->parameters[open->next];
    const OpenRule rest = {rule, open->next + 1};
    if (!parameter->given.type)
        return read_over(reader, FORM_MOVES, parameter->local, read_term(reader, parameter->domain),
                         read_rule, &rest);
    give_name(reader, parameter->local, meaning_of(given(reader, GIVEN_ARGUMENT + open->next)));
    return read_rule(reader, &rest);
}

static Form *read_line_end(Reader *reader, const void *context) {
    const PieceLine *line = context;
    return read_action(reader, &line->action, find_name(reader, line->to)->meaning.form);
}

/* The ends count even where no move goes there, since the piece attacks them. */
static Form *read_line(Reader *reader, const void *context) {
    const PieceLine *line = context;
    Forms *forms = reader->forms;
    Form *from = find_name(reader, line->from)->meaning.form;
    Form *ends = follow_path(reader, read_term(reader, line->relation).path, from);
    Form *moves = line->action.prelude.count || line->action.effects.count
                      ? read_over(reader, FORM_MOVES, line->to, meaning_of(ends), read_line_end, line)
                      : form_number(forms, 0);
    return FORM(forms, FORM_OTHER, OTHER_TUPLE, form_number(forms, line->modes),
                form_number(forms, line->is_compulsory), from, ends, moves);
}

static Form *read_promotion(Reader *reader, const void *context) {
    const Promotion *promotion = context;
    Forms *forms = reader->forms;
    FormList parts = {0};
    form_list_add(forms, &parts, find_name(reader, promotion->from)->meaning.form);
    form_list_add(forms, &parts, read_form(reader, promotion->region));
    for (uint32_t i = 0; i < promotion->kind_count; i++)
        form_list_add(forms, &parts, FORM(forms, FORM_BECOMES, 0, form_number(forms, promotion->kinds[i])));
    return form_make(forms, FORM_OTHER, OTHER_TUPLE, parts.items, parts.count);
}

static Form *for_each_piece(Reader *reader, uint32_t kind, const Local *from, Body body,
                            const void *context) {
    Forms *forms = reader->forms;
    begin_part(reader);
    Form *pieces =
        FORM(forms, FORM_PIECES, 0, reader->state, form_side(forms, reader->me), form_number(forms, kind));
    return read_over(reader, FORM_MOVES, from, meaning_of(pieces), body, context);
}

/* Returns the moves that `choice` names, or for NULL those that can begin a turn. */
static Form *read_moves(Reader *reader, const Choice *choice) {
    const TypedGame *game = reader->game;
    FormList moves = {0};
    for (uint32_t i = 0; i < game->rule_count; i++) {
        begin_part(reader);
        if (choice ? choice->tag == CHOICE_RULE && choice->index == i : !game->rules[i].is_step)
            form_list_add(reader->forms, &moves, read_rule(reader, &(OpenRule){&game->rules[i], 0}));
    }
    for (uint32_t kind = 0; kind < game->kind_count; kind++) {
        for (uint32_t i = 0; i < game->kinds[kind].line_count; i++) {
            const PieceLine *line = &game->kinds[kind].lines[i];
            if (!choice ||
                (choice->tag == CHOICE_LABEL && line->label && strcmp(line->label, choice->label) == 0))
                form_list_add(reader->forms, &moves,
                              for_each_piece(reader, kind, line->from, read_line, line));
        }
    }
    return form_make(reader->forms, FORM_MOVES, 0, moves.items, moves.count);
}

static Form *read_optional(Reader *reader, const Term *term) {
    begin_part(reader);
    return term ? read_form(reader, term) : reader->forms->nothing;
}

static Form *read_effects(Reader *reader, Block block) {
    begin_part(reader);
    read_block(reader, block);
    return reader->state;
}

static void add_ending(Reader *reader, FormList *parts, const Target *target) {
    Forms *forms = reader->forms;
    const bool applies = target->side == NO_INDEX || target->side == reader->me;
    Form *holds = target->condition ? read_optional(reader, target->condition) : form_number(forms, 1);
    holds = applies ? holds : form_number(forms, 0);
    Form *score = read_optional(reader, target->score);
    form_list_add(forms, parts, FORM(forms, FORM_IF, 0, holds, score, form_number(forms, 0)));
    form_list_add(forms, parts, holds);
    if (target->condition)
        parts->items[PART_ALWAYS_OVER] = FORM(forms, FORM_OR, 0, parts->items[PART_ALWAYS_OVER], holds);
}

static void add_endings(Reader *reader, FormList *parts) {
    const TypedGame *game = reader->game;
    for (uint32_t i = 0; i < game->target_count; i++)
        add_ending(reader, parts, &game->targets[i]);
    for (uint32_t i = 0; i < game->repetition_count; i++) {
        const RepetitionRule *rule = &game->repetitions[i];
        form_list_add(reader->forms, parts, read_optional(reader, rule->when));
        if (rule->rule != REPETITION_FORBIDDEN)
            add_ending(reader, parts, &rule->ending);
    }
    form_list_add(reader->forms, parts, read_optional(reader, game->quiet_unless));
}

static FormList read_side(Reader *reader) {
    const TypedGame *game = reader->game;
    Forms *forms = reader->forms;
    FormList parts = {0};
    form_list_add(forms, &parts, form_side(forms, reader->me));
    form_list_add(forms, &parts, read_moves(reader, NULL));
    form_list_add(forms, &parts, form_number(forms, 0));
    for (uint32_t kind = 0; kind < game->kind_count; kind++) {
        for (uint32_t i = 0; i < game->kinds[kind].promotion_count; i++) {
            const Promotion *promotion = &game->kinds[kind].promotions[i];
            form_list_add(forms, &parts,
                          for_each_piece(reader, kind, promotion->from, read_promotion, promotion));
        }
    }
    form_list_add(forms, &parts, read_effects(reader, game->each_move));
    form_list_add(forms, &parts, read_effects(reader, game->after_move));
    form_list_add(forms, &parts, read_effects(reader, game->settle));
    reader->read_state = given(reader, GIVEN_STATE);
    form_list_add(forms, &parts, read_effects(reader, game->resolve));
    reader->read_state = NULL;

    FormList forbids = {0};
    for (uint32_t i = 0; i < game->forbids.count; i++)
        form_list_add(forms, &forbids, read_optional(reader, game->forbids.items[i]));
    form_list_add(forms, &parts, form_make(forms, FORM_OR, 0, forbids.items, forbids.count));
    add_endings(reader, &parts);
    return parts;
}

Form *read_game(Forms *forms, const TypedGame *game) {
    Reader reader = {.forms = forms, .game = game};
    for (uint32_t i = 0; i < game->compulsory_count; i++)
        name_choice(&reader, game->compulsory[i]);
    FormList parts[SIDE_COUNT];
    for (reader.me = 0; reader.me < SIDE_COUNT; reader.me++)
        parts[reader.me] = read_side(&reader);

    /* Rules may change places, unless something names them. Reading these can name more. */
    for (uint32_t i = 0; i < reader.choice_count; i++) {
        const Choice choice = reader.choices[i];
        for (reader.me = 0; reader.me < SIDE_COUNT; reader.me++)
            form_list_add(forms, &parts[reader.me], read_moves(&reader, &choice));
    }
    Form *sides[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++)
        sides[side] = form_make(forms, FORM_OTHER, OTHER_TUPLE, parts[side].items, parts[side].count);
    return form_make(forms, FORM_MOVES, 0, sides, SIDE_COUNT);
}

bool is_lifeless(const Forms *forms, const Form *game) {
    Form *const *first = game->parts[0]->parts;
    Form *const *second = game->parts[1]->parts;
    return (first[PART_MOVES] == forms->nothing && second[PART_MOVES] == forms->nothing) ||
           form_is_number(first[PART_ALWAYS_OVER], 1) || form_is_number(second[PART_ALWAYS_OVER], 1);
}
