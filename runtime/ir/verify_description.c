/* Verifies what a program says of its game: the board, the state's layout, the pieces and the rules. */
#include <ctype.h>
#include <stdlib.h>

#include "runtime/ir/symmetries.h"
#include "runtime/ir/verify.h"

#define REFUSE(error, ...) error_set(error, ERROR_INPUT, __VA_ARGS__)

enum { MOVE_BITS = 63 }; /* a move is not negative */

static bool is_index(int64_t index, uint32_t count) {
    return index >= 0 && index < count;
}

static bool has_every_string(const char *const *strings, uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        if (!strings || !strings[i])
            return false;
    return true;
}

static bool verify_lattice(const Board *board, Error *error) {
    if (board->dimensions < 1 || board->dimensions > MAX_DIMENSIONS)
        return REFUSE(error, "a lattice has 1 to %d dimensions", MAX_DIMENSIONS);
    uint64_t least_stride = 1;
    uint64_t last_slot = 0;
    for (uint32_t axis = 0; axis < board->dimensions; axis++) {
        if (board->extent[axis] < 1 || board->extent[axis] > MAX_SLOTS ||
            board->stride[axis] < least_stride || board->stride[axis] > MAX_SLOTS)
            return REFUSE(error, "axis %u has a wrong extent or stride", axis);
        least_stride = (uint64_t)board->stride[axis] * board->extent[axis];
        last_slot += least_stride - board->stride[axis];
    }
    if (last_slot >= board->slots)
        return REFUSE(error, "the lattice does not fit in its slots");
    SET_FOR_EACH (point, board->points, board->words) {
        int64_t coordinates[MAX_DIMENSIONS] = {0};
        for (uint32_t axis = 0; axis < board->dimensions; axis++)
            coordinates[axis] = board_coordinate(board, point, axis);
        if (board_point_at(board, coordinates) != point)
            return REFUSE(error, "point %d lies outside the lattice", point);
    }
    return true;
}

static bool verify_letters(const Board *board, Error *error) {
    const size_t count = strlen(board->letters);
    if (board->dimensions != 2)
        return REFUSE(error, "letters name the points of two dimensions only");
    if (count < 2 && count < board->extent[0])
        return REFUSE(error, "there are too few column letters");
    for (size_t i = 0; i < count; i++)
        if (!isalpha((unsigned char)board->letters[i]))
            return REFUSE(error, "a column's name is not a letter");
    return true;
}

static bool verify_naming(const Board *board, Error *error) {
    if (board->naming == NAMING_LISTED)
        return has_every_string(board->names, board->slots) || REFUSE(error, "a point has no name");
    if (board->shape == BOARD_GRAPH)
        return REFUSE(error, "a graph must list its points' names");
    return board->shape == BOARD_NONE || board->naming == NAMING_DIGITS || verify_letters(board, error);
}

static bool verify_shape(const Board *board, Error *error) {
    if (board->shape == BOARD_LATTICE)
        return verify_lattice(board, error);
    if (board->dimensions)
        return REFUSE(error, "only a lattice has dimensions");
    if (board->shape == BOARD_NONE)
        return (!board->slots && board->words == 1) || REFUSE(error, "it is absent, yet has slots");
    return set_count(board->points, board->words) == board->slots ||
           REFUSE(error, "each slot of a graph must be a point");
}

static bool verify_board(const Board *board, Error *error) {
    if ((unsigned)board->shape > BOARD_GRAPH || (unsigned)board->naming > NAMING_LISTED)
        return REFUSE(error, "its shape or naming is unknown");
    if (board->words < 1 || board->words > MAX_SLOTS / WORD_BITS || board->slots > board->words * WORD_BITS)
        return REFUSE(error, "%u slots do not suit sets of %u words", board->slots, board->words);
    if (!board->points || !board->obstacles || !board->letters)
        return REFUSE(error, "its points, obstacles or letters are missing");
    if (set_next(board->points, (Point)board->slots, board->words) != NOWHERE)
        return REFUSE(error, "a point lies beyond the slots");
    if (!set_within(board->obstacles, board->points, board->words))
        return REFUSE(error, "an obstacle is not a point");
    return verify_shape(board, error) && verify_naming(board, error);
}

static bool lies_within(const Domain *domain, int64_t low, int64_t high) {
    return domain->low >= low && domain->high <= high;
}

static bool suits_its_type(const Program *program, const Domain *domain) {
    switch (domain->type) {
    case DOMAIN_INT: return true;
    case DOMAIN_BOOL: return lies_within(domain, 0, 1);
    case DOMAIN_POINT: return lies_within(domain, NOWHERE, (int64_t)program->board.slots - 1);
    case DOMAIN_KIND: return lies_within(domain, NO_INDEX, (int64_t)program->kind_count - 1);
    case DOMAIN_SIDE: return lies_within(domain, 0, SIDE_COUNT - 1);
    case DOMAIN_NAMED:
        return domain->low == 0 && has_every_string(domain->labels, (uint64_t)domain->high + 1);
    case DOMAIN_SET: return lies_within(domain, 0, 0);
    default: return false;
    }
}

static bool verify_domain(const Program *program, const Domain *domain, Error *error) {
    if (domain->low <= domain->high && suits_its_type(program, domain))
        return true;
    return REFUSE(error, "the domain %lld..%lld does not suit its type", (long long)domain->low,
                  (long long)domain->high);
}

/* One less than the number of values, so that it cannot overflow. */
static uint64_t domain_span(const Domain *domain) {
    return (uint64_t)domain->high - (uint64_t)domain->low;
}

/* C code indexes such an array by any point, or by either side. */
static bool is_whole_index(const Program *program, const Domain *index) {
    const int64_t size = index->type == DOMAIN_POINT ? program->board.slots : SIDE_COUNT;
    return (index->type != DOMAIN_POINT && index->type != DOMAIN_SIDE) ||
           (index->low == 0 && index->high == size - 1);
}

static bool verify_indexes(const Program *program, const Field *field, Error *error) {
    if (field->rank > (field->role == FIELD_VARIABLE ? MAX_ARRAY_RANK : 0))
        return REFUSE(error, "it has too many indexes");
    uint64_t length = 1;
    for (uint32_t i = 0; i < field->rank; i++) {
        const Domain *index = &field->indexes[i];
        if (!verify_domain(program, index, error))
            return false;
        if (index->type == DOMAIN_SET || index->high == INT64_MAX || domain_span(index) >= MAX_STATE_SIZE ||
            length > MAX_STATE_SIZE)
            return REFUSE(error, "index %u is a set or too large", i);
        if (!is_whole_index(program, index))
            return REFUSE(error, "index %u leaves out a point or a side", i);
        length *= domain_span(index) + 1;
    }
    return field->role != FIELD_VARIABLE || field->length == length ||
           REFUSE(error, "its length is not what its indexes give");
}

static bool verify_layout(const Program *program, const Field *field, Error *error) {
    const bool is_set = field->domain.type == DOMAIN_SET;
    const uint32_t size = field->size;
    if (is_set ? size != program->board.words * sizeof(Word)
               : size != 1 && size != 2 && size != 4 && size != 8)
        return REFUSE(error, "its elements cannot have %u bytes", size);
    if (field->offset % (is_set ? sizeof(Word) : size))
        return REFUSE(error, "it is not aligned");
    if (field->offset + (uint64_t)size * field->length > program->state_size)
        return REFUSE(error, "it reaches beyond the state");
    const int64_t greatest = is_set ? 0 : INT64_MAX >> (WORD_BITS - 8 * size);
    return lies_within(&field->domain, -greatest - 1, greatest) ||
           REFUSE(error, "its domain does not fit in its size");
}

static bool suits_its_role(const Field *field) {
    const DomainType type = field->domain.type;
    switch (field->role) {
    case FIELD_MOVER:
    case FIELD_QUIET: return type != DOMAIN_SET && field->length == 1;
    case FIELD_PIECES: return type == DOMAIN_SET && field->length == 1;
    case FIELD_UNITS: return type == DOMAIN_POINT;
    case FIELD_VARIABLE:
    case FIELD_TURN: return true;
    default: return false;
    }
}

static bool verify_field(const Program *program, const Field *field, Error *error) {
    if (!field->name)
        return REFUSE(error, "it has no name");
    if (!suits_its_role(field))
        return REFUSE(error, "its type or length does not suit its role");
    return verify_domain(program, &field->domain, error) && verify_indexes(program, field, error) &&
           verify_layout(program, field, error);
}

typedef struct {
    uint32_t begin, end;
} Extent;

static int compare_extents(const void *left, const void *right) {
    const Extent *first = left;
    const Extent *second = right;
    return (first->begin > second->begin) - (first->begin < second->begin);
}

static bool verify_fields_are_apart(const Program *program, Error *error) {
    Extent *extents = calloc((size_t)program->field_count + 1, sizeof *extents);
    if (!extents)
        return error_out_of_memory(error);
    size_t count = 0;
    for (uint32_t i = 0; i < program->field_count; i++) {
        const Field *field = &program->fields[i];
        if (field->length)
            extents[count++] = (Extent){field->offset, field->offset + field->size * field->length};
    }
    qsort(extents, count, sizeof *extents, compare_extents);
    bool are_apart = true;
    for (size_t i = 1; i < count; i++)
        are_apart &= extents[i - 1].end <= extents[i].begin;
    free(extents);
    return are_apart || REFUSE(error, "two fields overlap");
}

static bool has_role(const Program *program, int32_t field, FieldRole role) {
    return is_index(field, program->field_count) && program->fields[field].role == role;
}

static bool verify_special_fields(const Program *program, Error *error) {
    if (!has_role(program, program->mover_field, FIELD_MOVER))
        return REFUSE(error, "the mover's field is wrong");
    if (program->quiet_field != NO_INDEX && !has_role(program, program->quiet_field, FIELD_QUIET))
        return REFUSE(error, "the field of quiet turns is wrong");
    const int32_t pending = program->pending_field;
    if (pending != NO_INDEX && (!has_role(program, pending, FIELD_TURN) || !program->fields[pending].length ||
                                program->fields[pending].domain.type == DOMAIN_SET))
        return REFUSE(error, "the field of the pending step is wrong");
    return true;
}

static bool verify_state(const Program *program, Error *error) {
    if (program->state_size > MAX_STATE_SIZE || program->identity_size > program->state_size ||
        program->state_size % sizeof(Word) || program->identity_size % sizeof(Word))
        return REFUSE(error, "a state cannot have %u bytes, %u of them its identity", program->state_size,
                      program->identity_size);
    for (uint32_t i = 0; i < program->field_count; i++)
        if (!verify_field(program, &program->fields[i], error))
            return error_prefix(error, "field %u: ", i);
    return verify_fields_are_apart(program, error) && verify_special_fields(program, error);
}

static bool verify_kind(const Program *program, const Kind *kind, Error *error) {
    if (!kind->name || !kind->letter)
        return REFUSE(error, "it has no name or no letter");
    for (int side = 0; side < SIDE_COUNT; side++)
        if (!has_role(program, kind->fields[side], FIELD_PIECES) &&
            !has_role(program, kind->fields[side], FIELD_UNITS))
            return REFUSE(error, "its field does not hold pieces");
    return kind->is_neutral == (kind->fields[0] == kind->fields[1]) ||
           REFUSE(error, "the sides share a field exactly if a kind is neutral");
}

/* `taken` has the bits of a move that are spoken for. */
static bool verify_parameter(const Program *program, const RuleParameter *parameter, uint64_t *taken,
                             Error *error) {
    if (!parameter->name || parameter->domain.type == DOMAIN_SET)
        return REFUSE(error, "it has no name, or is a set");
    if (!verify_domain(program, &parameter->domain, error))
        return false;
    if (parameter->bits >= MOVE_BITS || parameter->shift > MOVE_BITS - parameter->bits)
        return REFUSE(error, "its bits lie outside a move");
    const uint64_t greatest = (UINT64_C(1) << parameter->bits) - 1;
    if (domain_span(&parameter->domain) > greatest || parameter->domain.low >= INT64_MAX - (int64_t)greatest)
        return REFUSE(error, "its domain does not fit in its bits");
    if (*taken & greatest << parameter->shift)
        return REFUSE(error, "its bits overlap others");
    *taken |= greatest << parameter->shift;
    return true;
}

static bool has_piece_parameters(const Rule *rule) {
    static const DomainType types[] = {DOMAIN_POINT, DOMAIN_POINT, DOMAIN_KIND};
    if (rule->parameter_count != 2 && rule->parameter_count != 3)
        return false;
    for (uint32_t i = 0; i < rule->parameter_count; i++)
        if (rule->parameters[i].domain.type != types[i] || (i < 2 && rule->parameters[i].domain.low < 0))
            return false;
    return true;
}

static bool verify_rule(const Program *program, const Rule *rule, Error *error) {
    if (!rule->name)
        return REFUSE(error, "it has no name");
    uint64_t taken = (1 << RULE_BITS) - 1;
    for (uint32_t i = 0; i < rule->parameter_count; i++)
        if (!verify_parameter(program, &rule->parameters[i], &taken, error))
            return error_prefix(error, "parameter %u: ", i);
    if (rule->kind == NO_INDEX)
        return true;
    if (!is_index(rule->kind, program->kind_count))
        return REFUSE(error, "its kind does not exist");
    return has_piece_parameters(rule) || REFUSE(error, "a piece's rule takes two points and perhaps a kind");
}

static bool verify_goal(const Program *program, const GoalRule *goal, Error *error) {
    if (goal->signature.parameter_count > MAX_GOAL_PARAMETERS)
        return REFUSE(error, "it has too many parameters");
    uint32_t operands = 0;
    for (const GoalStep *step = goal->steps; step < goal->steps + goal->step_count; step++) {
        const uint32_t taken = step->operation == GOAL_PART ? 0 : step->operation == GOAL_NOT ? 1 : 2;
        if (operands < taken || step->goal >= program->goal_count)
            return REFUSE(error, "a step lacks its operands");
        operands = operands - taken + 1;
    }
    return operands > 1 ? REFUSE(error, "its parts are not joined")
                        : verify_rule(program, &goal->signature, error);
}

static bool verify_strategy(const Program *program, Error *error) {
    if (program->model_count > 1 << RULE_BITS)
        return REFUSE(error, "there are more than %d models and plans", 1 << RULE_BITS);
    for (uint32_t i = 0; i < program->model_count; i++) {
        const ModelRule *model = &program->models[i];
        if (model->goal >= (int64_t)program->goal_count || model->inverse >= (int64_t)program->model_count ||
            (model->role == ROLE_PLAN && model->goal == NO_INDEX))
            return REFUSE(error, "model %u lacks its goal or its inverse", i);
        if (model->signature.parameter_count > MAX_GOAL_PARAMETERS)
            return REFUSE(error, "model %u has too many parameters", i);
        if (!verify_rule(program, &model->signature, error))
            return error_prefix(error, "model %u: ", i);
    }
    for (uint32_t i = 0; i < program->link_count; i++)
        if (program->links[i].from >= program->concept_count ||
            program->links[i].to >= program->concept_count)
            return REFUSE(error, "link %u of the goal tree lacks an end", i);
    return true;
}

static bool verify_words(const Program *program, Error *error) {
    if (!program->title || !has_every_string(program->sides, SIDE_COUNT))
        return REFUSE(error, "the title or a side's name is missing");
    for (uint32_t i = 0; i < program->setting_count; i++)
        if (!program->settings[i].name || !program->settings[i].value)
            return REFUSE(error, "setting %u is incomplete", i);
    for (uint32_t i = 0; i < program->note_count; i++)
        if (!program->notes[i].text || !program->notes[i].file || !program->notes[i].source)
            return REFUSE(error, "note %u is incomplete", i);
    return true;
}

bool program_verify_description(const Program *program, Error *error) {
    if ((unsigned)program->turn_order > TURNS_TOGETHER ||
        (unsigned)program->repetition > REPETITION_FORBIDDEN)
        return REFUSE(error, "the turn order or the repetition rule is unknown");
    if (!verify_board(&program->board, error))
        return error_prefix(error, "the board: ");
    if (!verify_words(program, error) || !verify_state(program, error))
        return false;
    for (uint32_t i = 0; i < program->kind_count; i++)
        if (!verify_kind(program, &program->kinds[i], error))
            return error_prefix(error, "kind %u: ", i);
    if (program->rule_count > 1 << RULE_BITS || program->goal_count > 1 << RULE_BITS)
        return REFUSE(error, "there are more than %d rules or goals", 1 << RULE_BITS);
    for (uint32_t i = 0; i < program->rule_count; i++)
        if (!verify_rule(program, &program->rules[i], error))
            return error_prefix(error, "rule %u: ", i);
    for (uint32_t i = 0; i < program->goal_count; i++)
        if (!verify_goal(program, &program->goals[i], error))
            return error_prefix(error, "goal %u: ", i);
    if (!verify_strategy(program, error))
        return false;
    for (uint32_t i = 0; i < program->table_count; i++)
        if (program->tables[i].length && !program->tables[i].entries)
            return REFUSE(error, "table %u has no entries", i);
    return symmetries_verify(program, error);
}
