#include <stdlib.h>

#include "runtime/ir/claims.h"
#include "runtime/ir/image_body.h"

/* After the first problem every read gives 0 or NULL, so that it is tested once, at the end. */
typedef struct {
    const unsigned char *next, *end;
    Arena *arena;
    const char *problem;
    bool is_out_of_memory;
    uint32_t depth; /* of the image being read, within mappings */
    uint32_t inner_count;
} Reader;

static uint64_t stop(Reader *reader, const char *problem) {
    if (!reader->problem)
        reader->problem = problem;
    reader->next = reader->end;
    return 0;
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

static void *take_memory(Reader *reader, size_t count, size_t size) {
    void *elements = arena_allocate(reader->arena, count, size);
    if (!elements) {
        reader->is_out_of_memory = true;
        stop(reader, "out of memory");
    }
    return elements;
}

/* Each element takes a byte or more, so a count beyond the bytes left is refused before it costs memory. */
static void *allocate(Reader *reader, uint64_t count, size_t size) {
    if (count > (uint64_t)(reader->end - reader->next))
        stop(reader, "a list is longer than the file");
    return reader->problem ? NULL : take_memory(reader, (size_t)count + 1, size);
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

/* A move or an instance has room for any index, and code may emit any. So these lists are made as long as
 * that, with blanks after their count. */
static void *with_blanks(Reader *reader, const void *elements, uint32_t count, const void *blank,
                         size_t size) {
    if (count > 1 << RULE_BITS)
        stop(reader, "it has too many rules, goals or models");
    char *all = reader->problem ? NULL : take_memory(reader, 1 << RULE_BITS, size);
    for (size_t i = 0; all && i < 1 << RULE_BITS; i++)
        memcpy(all + i * size, i < count ? (const char *)elements + i * size : blank, size);
    return all;
}

static void add_blanks(Reader *reader, Program *program) {
    const Rule rule = {.name = "", .kind = NO_INDEX};
    const GoalRule goal = {.signature = rule};
    const ModelRule model = {.signature = rule,
                             .goal = NO_INDEX,
                             .inverse = NO_INDEX,
                             .heading = "",
                             .conditions = "",
                             .effect = ""};
    program->rules = with_blanks(reader, program->rules, program->rule_count, &rule, sizeof rule);
    program->goals = with_blanks(reader, program->goals, program->goal_count, &goal, sizeof goal);
    program->models = with_blanks(reader, program->models, program->model_count, &model, sizeof model);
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
    add_blanks(reader, program);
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
    if (++reader->inner_count > 2 * MAX_MAPPINGS)
        stop(reader, "it has too many mappings");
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

bool image_body_read(Program *program, const unsigned char *bytes, size_t length, Error *error) {
    Reader reader = {.next = bytes, .end = bytes + length, .arena = &program->arena};
    get_program(&reader, program);
    if (reader.next != reader.end)
        stop(&reader, "bytes follow its contents");
    if (reader.is_out_of_memory)
        return error_out_of_memory(error);
    return !reader.problem || error_set(error, ERROR_INPUT, "%s", reader.problem);
}
