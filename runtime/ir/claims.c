#include "runtime/ir/claims.h"

static bool fields_are_alike(const Field *left, const Field *right) {
    return left->role == right->role && left->offset == right->offset && left->size == right->size &&
           left->length == right->length && left->domain.low == right->domain.low &&
           left->domain.high == right->domain.high;
}

static bool rules_are_alike(const Rule *left, const Rule *right) {
    bool are_alike = left->parameter_count == right->parameter_count;
    for (uint32_t i = 0; are_alike && i < left->parameter_count; i++)
        are_alike = left->parameters[i].shift == right->parameters[i].shift &&
                    left->parameters[i].domain.low == right->parameters[i].domain.low;
    return are_alike;
}

bool programs_are_alike(const Program *left, const Program *right) {
    bool are_alike = left->state_size == right->state_size && left->board.slots == right->board.slots &&
                     left->field_count == right->field_count && left->rule_count == right->rule_count;
    for (uint32_t i = 0; are_alike && i < left->field_count; i++)
        are_alike = fields_are_alike(&left->fields[i], &right->fields[i]);
    for (uint32_t i = 0; are_alike && i < left->rule_count; i++)
        are_alike = rules_are_alike(&left->rules[i], &right->rules[i]);
    return are_alike;
}

static bool list_is_sound(const Program *program, const SetList *list) {
    const Claims *claims = program->claims;
    for (uint32_t i = 0; i < list->length; i++) {
        const int32_t member = list->members[i];
        const bool is_cell = claims->form == SETS_REDUCIBLE
                                 ? (uint32_t)member < claims->property_count
                                 : set_has(program->board.points, member, program->board.words);
        const bool ends_set = member == NO_INDEX && i && list->members[i - 1] != NO_INDEX;
        if (!ends_set && (!is_cell || i + 1 == list->length))
            return false;
    }
    return true;
}

bool claims_are_sound(const Program *program) {
    const Claims *claims = program->claims;
    if (!claims)
        return true;
    bool is_sound = list_is_sound(program, &claims->sets[0]) && list_is_sound(program, &claims->sets[1]);
    for (uint32_t i = 0; is_sound && i < claims->mapping_count; i++) {
        const Mapping *mapping = &claims->mappings[i];
        is_sound = programs_are_alike(mapping->image, mapping->reader) &&
                   (mapping->has_function || !mapping->is_reversible);
    }
    return is_sound;
}
