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
