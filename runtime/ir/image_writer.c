#include "runtime/ir/claims.h"
#include "runtime/ir/image_body.h"

static void put(Text *image, uint64_t value) {
    for (; value >= MORE_DIGITS; value >>= DIGIT_BITS)
        text_add_char(image, (char)(value | MORE_DIGITS));
    text_add_char(image, (char)value);
}

static void put_signed(Text *image, int64_t value) {
    put(image, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

static void put_string(Text *image, const char *string) {
    put(image, strlen(string));
    text_add(image, string);
}

static void put_strings(Text *image, const char *const *strings, size_t count) {
    for (size_t i = 0; i < count; i++)
        put_string(image, strings[i]);
}

static void put_words(Text *image, const Word *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        put(image, words[i]);
}

static void put_board(Text *image, const Board *board) {
    put(image, board->shape);
    put(image, board->dimensions);
    for (int axis = 0; axis < MAX_DIMENSIONS; axis++) {
        put(image, board->extent[axis]);
        put(image, board->stride[axis]);
        put(image, board->wraps[axis]);
    }
    put(image, board->is_skewed);
    put(image, board->is_shared);
    put(image, board->slots);
    put(image, board->words);
    put_words(image, board->points, board->words);
    put_words(image, board->obstacles, board->words);
    put(image, board->naming);
    put_string(image, board->letters);
    if (board->naming == NAMING_LISTED)
        put_strings(image, board->names, board->slots);
}

static void put_domain(Text *image, const Domain *domain) {
    put(image, domain->type);
    put_signed(image, domain->low);
    put_signed(image, domain->high);
    if (domain->type == DOMAIN_NAMED)
        put_strings(image, domain->labels, (size_t)domain->high + 1);
}

static void put_setting(Text *image, const Setting *setting) {
    put_string(image, setting->name);
    put_string(image, setting->value);
}

static void put_kind(Text *image, const Kind *kind) {
    put_string(image, kind->name);
    put_string(image, kind->letter);
    put_signed(image, kind->value);
    put(image, kind->is_neutral);
    put(image, kind->has_reach);
    for (int side = 0; side < SIDE_COUNT; side++)
        put_signed(image, kind->fields[side]);
}

static void put_field(Text *image, const Field *field) {
    put_string(image, field->name);
    put(image, field->role);
    put_domain(image, &field->domain);
    put(image, field->rank);
    for (uint32_t i = 0; i < field->rank; i++)
        put_domain(image, &field->indexes[i]);
    put(image, field->offset);
    put(image, field->size);
    put(image, field->length);
    put(image, field->is_compared);
    put(image, field->is_tally);
}

static void put_parameter(Text *image, const RuleParameter *parameter) {
    put_string(image, parameter->name);
    put_domain(image, &parameter->domain);
    put(image, parameter->shift);
    put(image, parameter->bits);
}

#define PUT_LIST(image, elements, count, put_element)                                                        \
    do {                                                                                                     \
        put(image, count);                                                                                   \
        for (uint32_t i = 0; i < (count); i++)                                                               \
            put_element(image, &(elements)[i]);                                                              \
    } while (0)

static void put_rule(Text *image, const Rule *rule) {
    put_string(image, rule->name);
    put_signed(image, rule->kind);
    put(image, rule->is_strike);
    put(image, rule->is_written);
    PUT_LIST(image, rule->parameters, rule->parameter_count, put_parameter);
}

static void put_goal_step(Text *image, const GoalStep *step) {
    put(image, step->operation);
    put(image, step->goal);
}

static void put_goal(Text *image, const GoalRule *goal) {
    put_rule(image, &goal->signature);
    put(image, goal->unit_parameters);
    put(image, goal->has_needs);
    put(image, goal->has_tries);
    put(image, goal->has_matters);
    PUT_LIST(image, goal->steps, goal->step_count, put_goal_step);
}

static void put_model(Text *image, const ModelRule *model) {
    put_rule(image, &model->signature);
    put(image, model->role);
    put(image, (uint32_t)(model->goal + 1));
    put(image, (uint32_t)(model->inverse + 1));
    put(image, model->has_tries);
    put(image, model->uses_change);
    put(image, model->uses_zones);
    put_string(image, model->heading);
    put_string(image, model->conditions);
    put_string(image, model->effect);
    put(image, model->feature_count);
    for (uint32_t i = 0; i < model->feature_count; i++)
        put_string(image, model->features[i]);
}

static void put_concept(Text *image, const Concept *concept) {
    put_string(image, concept->name);
    put(image, concept->sort);
}

static void put_link(Text *image, const ConceptLink *link) {
    put(image, link->from);
    put(image, link->to);
    put(image, link->hinders);
    put(image, link->swaps_sides);
}

static void put_note(Text *image, const Note *note) {
    put_string(image, note->text);
    put_string(image, note->file);
    put_string(image, note->source);
    put(image, note->line);
}

static void put_instruction(Text *image, const Instruction *instruction) {
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    put(image, instruction->opcode);
    if (info->result != OPERAND_NONE)
        put(image, instruction->result);
    for (int i = 0; i < OPERAND_COUNT; i++) {
        const Operand operand = instruction->operands[i];
        if (may_be_constant(info->operands[i]))
            put(image, operand_index(operand) << 1 | operand_is_constant(operand));
        else if (info->operands[i] != OPERAND_NONE)
            put(image, operand);
    }
}

static void put_function(Text *image, const Function *function) {
    put_string(image, function->name);
    put(image, function->is_recursive);
    put(image, function->int_registers);
    put(image, function->set_registers);
    PUT_LIST(image, function->code, function->length, put_instruction);
}

static void put_condition(Text *image, const Condition *condition) {
    put_signed(image, condition->kind);
    put_signed(image, condition->field);
    put_signed(image, condition->value);
}

static void put_symmetries(Text *image, const Program *program) {
    PUT_LIST(image, program->conditions, program->condition_count, put_condition);
    put(image, program->symmetry_count);
    for (uint32_t i = 0; i < program->symmetry_count; i++) {
        const Symmetry *symmetry = &program->symmetries[i];
        put_string(image, symmetry->name);
        put(image, symmetry->swaps_sides);
        put(image, symmetry->conditions);
        for (uint32_t slot = 0; slot < program->board.slots; slot++)
            put_signed(image, symmetry->images[slot]);
    }
}

static void put_hint(Text *image, const DisplayHint *hint) {
    put_string(image, hint->word);
    put(image, hint->text_count);
    put_strings(image, hint->texts, hint->text_count);
    put(image, hint->number_count);
    for (uint32_t i = 0; i < hint->number_count; i++)
        put_signed(image, hint->numbers[i]);
    put(image, hint->point_count);
    for (uint32_t i = 0; i < hint->point_count; i++)
        put_signed(image, hint->points[i]);
}

static void put_description(Text *image, const Program *program) {
    put_string(image, program->title);
    put_words(image, &program->edition, 1);
    put_strings(image, program->sides, SIDE_COUNT);
    put_board(image, &program->board);
    put(image, program->turn_order);
    put(image, program->repetition);
    put(image, program->state_size);
    put(image, program->identity_size);
    put_signed(image, program->mover_field);
    put_signed(image, program->pending_field);
    put_signed(image, program->quiet_field);
    put(image, program->has_evaluation);
    put(image, program->orders_units);
    PUT_LIST(image, program->settings, program->setting_count, put_setting);
    PUT_LIST(image, program->kinds, program->kind_count, put_kind);
    PUT_LIST(image, program->fields, program->field_count, put_field);
    PUT_LIST(image, program->rules, program->rule_count, put_rule);
    PUT_LIST(image, program->goals, program->goal_count, put_goal);
    PUT_LIST(image, program->models, program->model_count, put_model);
    PUT_LIST(image, program->concepts, program->concept_count, put_concept);
    PUT_LIST(image, program->links, program->link_count, put_link);
    PUT_LIST(image, program->notes, program->note_count, put_note);
    PUT_LIST(image, program->hints, program->hint_count, put_hint);
    put_symmetries(image, program);
}

static void put_code(Text *image, const Program *program) {
    put(image, program->integer_count);
    for (uint32_t i = 0; i < program->integer_count; i++)
        put_signed(image, program->integers[i]);
    put(image, program->set_count);
    put_words(image, program->sets, (size_t)program->set_count * program->board.words);
    put(image, program->table_count);
    for (uint32_t i = 0; i < program->table_count; i++) {
        const Table *table = &program->tables[i];
        put(image, table->holds_sets);
        put(image, table->length);
        put_words(image, table->entries, table_words(program, table));
    }
    PUT_LIST(image, program->functions, program->function_count, put_function);
    for (int entry = 0; entry < ENTRY_TOTAL; entry++)
        put(image, program->entries[entry]);
}

static void put_member(Text *image, const int32_t *member) {
    put_signed(image, *member);
}

static void put_mapping(Text *image, const Mapping *mapping) {
    put_string(image, mapping->name);
    put(image, mapping->has_relation);
    put(image, mapping->has_function);
    put(image, mapping->has_moves);
    put(image, mapping->is_reversible);
    put(image, mapping->has_rank);
    image_body_write(mapping->image, image);
    image_body_write(mapping->reader, image);
}

void image_body_write(const Program *program, Text *image) {
    const Claims *claims = program->claims;
    put_description(image, program);
    put_code(image, program);
    put(image, claims != NULL);
    if (!claims)
        return;
    put(image, claims->form);
    put(image, claims->property_count);
    for (int side = 0; side < SIDE_COUNT; side++)
        PUT_LIST(image, claims->sets[side].members, claims->sets[side].length, put_member);
    put(image, claims->has_strategy);
    PUT_LIST(image, claims->mappings, claims->mapping_count, put_mapping);
}
