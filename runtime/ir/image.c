/* docs/ir.md describes the format. Each put_ function has a get_ function that mirrors it. */
#include "runtime/ir/image.h"

#include <stdlib.h>

#include "runtime/base/hash.h"
#include "runtime/ir/claims.h"
#include "runtime/ir/verify.h"

/* As in PNG, the bytes after the name show whether the file has been treated as text. */
static const char MAGIC[] = "\211ABGC\r\n\032";

enum {
    VERSION = 1,
    NAME_SIZE = 5,
    MAGIC_SIZE = sizeof MAGIC - 1,
    VERSION_SIZE = 4,
    LENGTH_AT = MAGIC_SIZE + VERSION_SIZE,
    CHECKSUM_AT = LENGTH_AT + sizeof(uint64_t),
    HEADER_SIZE = CHECKSUM_AT + sizeof(uint64_t),
    DIGIT_BITS = 7,
    MORE_DIGITS = 1 << DIGIT_BITS,
};

static bool may_be_constant(OperandType type) {
    return type == OPERAND_INT || type == OPERAND_SET || type == OPERAND_FIXED;
}

static size_t table_words(const Program *program, const Table *table) {
    return (size_t)table->length * (table->holds_sets ? program->board.words : 1);
}

static void put_fixed(Text *image, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        text_add_char(image, (char)(value >> 8 * i));
}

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

static void put_program(Text *image, const Program *program);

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
    put_program(image, mapping->image);
    put_program(image, mapping->reader);
}

static void put_program(Text *image, const Program *program) {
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

void image_write(const Program *program, Text *image) {
    Text body = {0};
    put_program(&body, program);
    text_add_bytes(image, MAGIC, MAGIC_SIZE);
    put_fixed(image, VERSION, VERSION_SIZE);
    put_fixed(image, body.length, sizeof(uint64_t));
    put_fixed(image, hash_bytes(body.bytes, body.length), sizeof(uint64_t));
    text_add_bytes(image, body.bytes, body.length);
    image->failed |= body.failed;
    text_free(&body);
}

/* After the first problem every read gives 0 or NULL, so that it is tested once, at the end. */
typedef struct {
    const unsigned char *next, *end;
    Arena *arena;
    const char *problem;
    bool is_out_of_memory;
    uint32_t depth; /* of the image being read, within mappings */
} Reader;

static uint64_t stop(Reader *reader, const char *problem) {
    if (!reader->problem)
        reader->problem = problem;
    reader->next = reader->end;
    return 0;
}

static uint64_t get_fixed(const unsigned char *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static uint64_t get_up_to(Reader *reader, uint64_t greatest) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < WORD_BITS; shift += DIGIT_BITS) {
        if (reader->next == reader->end)
            return stop(reader, "its contents end too soon");
        const unsigned char byte = *reader->next++;
        const uint64_t digit = byte % MORE_DIGITS;
        value |= digit << shift;
        if (value > greatest || value >> shift != digit)
            break;
        if (byte < MORE_DIGITS)
            return value;
    }
    return stop(reader, "a number is out of range");
}

static uint32_t get(Reader *reader) {
    return (uint32_t)get_up_to(reader, UINT32_MAX);
}

static bool get_flag(Reader *reader) {
    return get_up_to(reader, 1);
}

static int64_t unfold_sign(uint64_t folded) {
    return (int64_t)(folded & 1 ? ~(folded >> 1) : folded >> 1);
}

static int64_t get_signed(Reader *reader) {
    return unfold_sign(get_up_to(reader, UINT64_MAX));
}

static int32_t get_index(Reader *reader) {
    return (int32_t)unfold_sign(get(reader));
}

/* Each element takes a byte or more, so a count beyond the bytes left is refused before it costs memory. */
static void *allocate(Reader *reader, uint64_t count, size_t size) {
    if (count > (uint64_t)(reader->end - reader->next))
        stop(reader, "a list is longer than the file");
    if (reader->problem)
        return NULL;
    void *elements = arena_allocate(reader->arena, (size_t)count + 1, size);
    if (!elements) {
        reader->is_out_of_memory = true;
        stop(reader, "out of memory");
    }
    return elements;
}

static const char *get_string(Reader *reader) {
    const uint32_t length = get(reader);
    char *string = allocate(reader, length, 1);
    if (!string)
        return NULL;
    memcpy(string, reader->next, length);
    reader->next += length;
    if (strlen(string) != length)
        stop(reader, "a name holds a zero byte");
    return string;
}

static const char *const *get_strings(Reader *reader, uint64_t count) {
    const char **strings = allocate(reader, count, sizeof *strings);
    for (uint64_t i = 0; strings && i < count; i++)
        strings[i] = get_string(reader);
    return strings;
}

static Word *get_words(Reader *reader, uint64_t count) {
    Word *words = allocate(reader, count, sizeof *words);
    for (uint64_t i = 0; words && i < count; i++)
        words[i] = get_up_to(reader, UINT64_MAX);
    return words;
}

static void get_board(Reader *reader, Board *board) {
    board->shape = (BoardShape)get(reader);
    board->dimensions = get(reader);
    for (int axis = 0; axis < MAX_DIMENSIONS; axis++) {
        board->extent[axis] = get(reader);
        board->stride[axis] = get(reader);
        board->wraps[axis] = get_flag(reader);
    }
    board->is_skewed = get_flag(reader);
    board->is_shared = get_flag(reader);
    board->slots = get(reader);
    board->words = get(reader);
    board->points = get_words(reader, board->words);
    board->obstacles = get_words(reader, board->words);
    board->naming = (Naming)get(reader);
    board->letters = get_string(reader);
    if (board->naming == NAMING_LISTED)
        board->names = get_strings(reader, board->slots);
}

static void get_domain(Reader *reader, Domain *domain) {
    domain->type = (DomainType)get(reader);
    domain->low = get_signed(reader);
    domain->high = get_signed(reader);
    if (domain->type == DOMAIN_NAMED)
        domain->labels = get_strings(reader, (uint64_t)domain->high + 1);
}

static void get_setting(Reader *reader, Setting *setting) {
    setting->name = get_string(reader);
    setting->value = get_string(reader);
}

static void get_kind(Reader *reader, Kind *kind) {
    kind->name = get_string(reader);
    kind->letter = get_string(reader);
    kind->value = get_signed(reader);
    kind->is_neutral = get_flag(reader);
    kind->has_reach = get_flag(reader);
    for (int side = 0; side < SIDE_COUNT; side++)
        kind->fields[side] = get_index(reader);
}

static void get_field(Reader *reader, Field *field) {
    field->name = get_string(reader);
    field->role = (FieldRole)get(reader);
    get_domain(reader, &field->domain);
    field->rank = (uint32_t)get_up_to(reader, MAX_ARRAY_RANK);
    for (uint32_t i = 0; i < field->rank; i++)
        get_domain(reader, &field->indexes[i]);
    field->offset = get(reader);
    field->size = get(reader);
    field->length = get(reader);
    field->is_compared = get_flag(reader);
    field->is_tally = get_flag(reader);
}

static void get_parameter(Reader *reader, RuleParameter *parameter) {
    parameter->name = get_string(reader);
    get_domain(reader, &parameter->domain);
    parameter->shift = get(reader);
    parameter->bits = get(reader);
}

#define GET_LIST(reader, elements, count, get_element)                                                       \
    do {                                                                                                     \
        (count) = get(reader);                                                                               \
        (elements) = allocate(reader, count, sizeof *(elements));                                            \
        for (uint32_t i = 0; (elements) && i < (count); i++)                                                 \
            get_element(reader, &(elements)[i]);                                                             \
    } while (0)

static void get_rule(Reader *reader, Rule *rule) {
    rule->name = get_string(reader);
    rule->kind = get_index(reader);
    rule->is_strike = get_flag(reader);
    rule->is_written = get_flag(reader);
    RuleParameter *parameters = NULL;
    GET_LIST(reader, parameters, rule->parameter_count, get_parameter);
    rule->parameters = parameters;
}

static void get_goal_step(Reader *reader, GoalStep *step) {
    step->operation = (GoalOperator)get_up_to(reader, GOAL_NOT);
    step->goal = get(reader);
}

static void get_goal(Reader *reader, GoalRule *goal) {
    get_rule(reader, &goal->signature);
    goal->unit_parameters = get_up_to(reader, UINT64_MAX);
    goal->has_needs = get_flag(reader);
    goal->has_tries = get_flag(reader);
    goal->has_matters = get_flag(reader);
    GET_LIST(reader, goal->steps, goal->step_count, get_goal_step);
}

static void get_text(Reader *reader, const char **text) {
    *text = get_string(reader);
}

static void get_model(Reader *reader, ModelRule *model) {
    get_rule(reader, &model->signature);
    model->role = (ModelRole)get_up_to(reader, ROLE_PLAN);
    model->goal = (int32_t)get_up_to(reader, 1 << RULE_BITS) - 1;
    model->inverse = (int32_t)get_up_to(reader, 1 << RULE_BITS) - 1;
    model->has_tries = get_flag(reader);
    model->uses_change = get_flag(reader);
    model->uses_zones = get_flag(reader);
    model->heading = get_string(reader);
    model->conditions = get_string(reader);
    model->effect = get_string(reader);
    GET_LIST(reader, model->features, model->feature_count, get_text);
}

static void get_concept(Reader *reader, Concept *concept) {
    concept->name = get_string(reader);
    concept->sort = (ConceptSort)get_up_to(reader, CONCEPT_PLAN);
}

static void get_link(Reader *reader, ConceptLink *link) {
    link->from = get(reader);
    link->to = get(reader);
    link->hinders = get_flag(reader);
    link->swaps_sides = get_flag(reader);
}

static void get_note(Reader *reader, Note *note) {
    note->text = get_string(reader);
    note->file = get_string(reader);
    note->source = get_string(reader);
    note->line = get(reader);
}

static void get_instruction(Reader *reader, Instruction *instruction) {
    instruction->opcode = (Opcode)get_up_to(reader, OPCODE_COUNT - 1);
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    if (info->result != OPERAND_NONE)
        instruction->result = get(reader);
    for (int i = 0; i < OPERAND_COUNT; i++) {
        Operand operand = info->operands[i] == OPERAND_NONE ? 0 : get(reader);
        if (may_be_constant(info->operands[i]))
            operand = operand >> 1 | (operand & 1 ? CONSTANT_BIT : 0);
        instruction->operands[i] = operand;
    }
}

static void get_function(Reader *reader, Function *function) {
    function->name = get_string(reader);
    function->is_recursive = get_flag(reader);
    function->int_registers = get(reader);
    function->set_registers = get(reader);
    GET_LIST(reader, function->code, function->length, get_instruction);
}

static void get_condition(Reader *reader, Condition *condition) {
    condition->kind = get_index(reader);
    condition->field = get_index(reader);
    condition->value = get_signed(reader);
}

static void get_symmetries(Reader *reader, Program *program) {
    GET_LIST(reader, program->conditions, program->condition_count, get_condition);
    program->symmetry_count = get(reader);
    program->symmetries = allocate(reader, program->symmetry_count, sizeof *program->symmetries);
    for (uint32_t i = 0; program->symmetries && i < program->symmetry_count; i++) {
        Symmetry *symmetry = &program->symmetries[i];
        symmetry->name = get_string(reader);
        symmetry->swaps_sides = get_flag(reader);
        symmetry->conditions = get_up_to(reader, UINT64_MAX);
        Point *images = allocate(reader, program->board.slots, sizeof *images);
        for (uint32_t slot = 0; images && slot < program->board.slots; slot++)
            images[slot] = get_index(reader);
        symmetry->images = images;
    }
}

static void get_member(Reader *reader, int32_t *member) {
    *member = get_index(reader);
}

static void get_number(Reader *reader, int64_t *number) {
    *number = get_signed(reader);
}

static void get_hint(Reader *reader, DisplayHint *hint) {
    hint->word = get_string(reader);
    GET_LIST(reader, hint->texts, hint->text_count, get_text);
    GET_LIST(reader, hint->numbers, hint->number_count, get_number);
    GET_LIST(reader, hint->points, hint->point_count, get_member);
}

static void get_description(Reader *reader, Program *program) {
    program->title = get_string(reader);
    program->edition = get_up_to(reader, UINT64_MAX);
    for (int side = 0; side < SIDE_COUNT; side++)
        program->sides[side] = get_string(reader);
    get_board(reader, &program->board);
    program->turn_order = (TurnOrder)get(reader);
    program->repetition = (Repetition)get(reader);
    program->state_size = get(reader);
    program->identity_size = get(reader);
    program->mover_field = get_index(reader);
    program->pending_field = get_index(reader);
    program->quiet_field = get_index(reader);
    program->has_evaluation = get_flag(reader);
    program->orders_units = get_flag(reader);
    GET_LIST(reader, program->settings, program->setting_count, get_setting);
    GET_LIST(reader, program->kinds, program->kind_count, get_kind);
    GET_LIST(reader, program->fields, program->field_count, get_field);
    GET_LIST(reader, program->rules, program->rule_count, get_rule);
    GET_LIST(reader, program->goals, program->goal_count, get_goal);
    GET_LIST(reader, program->models, program->model_count, get_model);
    GET_LIST(reader, program->concepts, program->concept_count, get_concept);
    GET_LIST(reader, program->links, program->link_count, get_link);
    GET_LIST(reader, program->notes, program->note_count, get_note);
    GET_LIST(reader, program->hints, program->hint_count, get_hint);
    get_symmetries(reader, program);
}

static void get_code(Reader *reader, Program *program) {
    program->integer_count = get(reader);
    program->integers = allocate(reader, program->integer_count, sizeof *program->integers);
    for (uint32_t i = 0; program->integers && i < program->integer_count; i++)
        program->integers[i] = get_signed(reader);
    program->set_count = get(reader);
    program->sets = get_words(reader, (uint64_t)program->set_count * program->board.words);
    program->table_count = get(reader);
    program->tables = allocate(reader, program->table_count, sizeof *program->tables);
    for (uint32_t i = 0; program->tables && i < program->table_count; i++) {
        Table *table = &program->tables[i];
        table->holds_sets = get_flag(reader);
        table->length = get(reader);
        table->entries = get_words(reader, table_words(program, table));
    }
    GET_LIST(reader, program->functions, program->function_count, get_function);
    for (int entry = 0; entry < ENTRY_TOTAL; entry++)
        program->entries[entry] = get(reader);
}

static void get_program(Reader *reader, Program *program);

static Program *get_inner_program(Reader *reader) {
    if (reader->depth == LONGEST_CHAIN)
        stop(reader, "its mappings nest too deeply");
    if (reader->problem)
        return NULL;
    Program *program = calloc(1, sizeof *program);
    if (!program) {
        reader->is_out_of_memory = true;
        stop(reader, "out of memory");
        return NULL;
    }
    Arena *outer = reader->arena;
    reader->arena = &program->arena;
    reader->depth++;
    get_program(reader, program);
    reader->depth--;
    reader->arena = outer;
    return program;
}

static void get_mapping(Reader *reader, Mapping *mapping) {
    mapping->name = get_string(reader);
    mapping->has_relation = get_flag(reader);
    mapping->has_function = get_flag(reader);
    mapping->has_moves = get_flag(reader);
    mapping->is_reversible = get_flag(reader);
    mapping->has_rank = get_flag(reader);
    mapping->image = get_inner_program(reader);
    mapping->reader = get_inner_program(reader);
}

static void get_program(Reader *reader, Program *program) {
    get_description(reader, program);
    get_code(reader, program);
    Claims *claims = get_flag(reader) ? allocate(reader, 1, sizeof *claims) : NULL;
    if (!claims)
        return;
    program->claims = claims;
    claims->form = (SetsClaim)get_up_to(reader, SETS_REDUCIBLE);
    claims->property_count = (uint32_t)get_up_to(reader, MAX_SLOTS);
    for (int side = 0; side < SIDE_COUNT; side++)
        GET_LIST(reader, claims->sets[side].members, claims->sets[side].length, get_member);
    claims->has_strategy = get_flag(reader);
    GET_LIST(reader, claims->mappings, claims->mapping_count, get_mapping);
    if (!claims->mappings)
        claims->mapping_count = 0;
}

static bool verify_with_images(const Program *program, Error *error) {
    bool is_sound = program_verify(program, error);
    for (uint32_t i = 0; is_sound && program->claims && i < program->claims->mapping_count; i++)
        is_sound = verify_with_images(program->claims->mappings[i].image, error) &&
                   verify_with_images(program->claims->mappings[i].reader, error);
    return is_sound &&
           (claims_are_sound(program) || error_set(error, ERROR_INPUT, "its claims do not fit it"));
}

bool image_is_recognised(const void *bytes, size_t length) {
    return length && memcmp(bytes, MAGIC, length < NAME_SIZE ? length : NAME_SIZE) == 0;
}

static bool refuse_as_damaged(Error *error, const char *problem) {
    return error_set(error, ERROR_INPUT, "the compiled game is damaged (%s): compile it again", problem);
}

static bool refuse_as_cut_short(Error *error, size_t length) {
    return error_set(error, ERROR_INPUT, "the compiled game is cut short, at %zu bytes: compile it again",
                     length);
}

static bool check_header(const unsigned char *bytes, size_t length, Error *error) {
    if (!image_is_recognised(bytes, length))
        return error_set(error, ERROR_INPUT, "this is not a compiled game");
    if (length < HEADER_SIZE)
        return refuse_as_cut_short(error, length);
    if (memcmp(bytes, MAGIC, MAGIC_SIZE) != 0)
        return refuse_as_damaged(error, "it seems to have been copied as text");
    const uint64_t version = get_fixed(bytes + MAGIC_SIZE, VERSION_SIZE);
    if (version > VERSION)
        return error_set(error, ERROR_INPUT,
                         "the compiled game has format version %lu, and this abg reads version %d: "
                         "use a newer abg, or compile it again",
                         (unsigned long)version, VERSION);
    if (version != VERSION)
        return refuse_as_damaged(error, "it has no version");
    const uint64_t body_length = get_fixed(bytes + LENGTH_AT, sizeof(uint64_t));
    if (body_length > length - HEADER_SIZE)
        return refuse_as_cut_short(error, length);
    if (body_length < length - HEADER_SIZE)
        return refuse_as_damaged(error, "bytes follow its end");
    if (get_fixed(bytes + CHECKSUM_AT, sizeof(uint64_t)) != hash_bytes(bytes + HEADER_SIZE, body_length))
        return refuse_as_damaged(error, "its checksum is wrong");
    return true;
}

static bool read_body(Program *program, const unsigned char *bytes, size_t length, Error *error) {
    Reader reader = {.next = bytes + HEADER_SIZE, .end = bytes + length, .arena = &program->arena};
    get_program(&reader, program);
    if (reader.next != reader.end)
        stop(&reader, "bytes follow its contents");
    if (reader.is_out_of_memory)
        return error_out_of_memory(error);
    if (reader.problem)
        return refuse_as_damaged(error, reader.problem);
    return verify_with_images(program, error) || error_prefix(error, "the compiled game cannot be run: ");
}

Program *image_read(const void *bytes, size_t length, Error *error) {
    if (!check_header(bytes, length, error))
        return NULL;
    Program *program = calloc(1, sizeof *program);
    if (!program) {
        error_out_of_memory(error);
        return NULL;
    }
    if (read_body(program, bytes, length, error))
        return program;
    program_free(program);
    return NULL;
}
