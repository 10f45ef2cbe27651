#include "runtime/formats/binding.h"

#include <strings.h>

const Field *binding_set(const Program *program, const char *name) {
    for (uint32_t index = 0; index < program->field_count; index++) {
        const Field *field = &program->fields[index];
        if (field->role == FIELD_VARIABLE && field->domain.type == DOMAIN_SET && field->rank == 0 &&
            strcmp(field->name, name) == 0)
            return field;
    }
    return NULL;
}

int binding_side(const Program *program, const char *name) {
    for (int side = 0; side < SIDE_COUNT; side++)
        if (strcasecmp(program->sides[side], name) == 0)
            return side;
    return NO_INDEX;
}

const Field *binding_hand(const Program *program) {
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++)
        if (field->role == FIELD_VARIABLE && strcmp(field->name, "hand") == 0 &&
            field->domain.type == DOMAIN_INT && field->domain.low == 0 && field->rank == 2 &&
            field->indexes[0].type == DOMAIN_SIDE && field->indexes[1].type == DOMAIN_KIND &&
            field->length == SIDE_COUNT * program->kind_count)
            return field;
    return NULL;
}

const char *binding_param(const Program *program, const char *name) {
    for (uint32_t index = 0; index < program->setting_count; index++)
        if (strcmp(program->settings[index].name, name) == 0)
            return program->settings[index].value;
    return NULL;
}
