#include "runtime/geometry/archive.h"

#include <stdlib.h>

void *archive_allocate(Atlas *atlas, size_t count, size_t size) {
    return atlas_allocate(atlas, &atlas->archive->arena, count, size);
}

static void note_reads(Archive *archive, const Program *program, uint32_t index, bool *is_seen) {
    if (is_seen[index])
        return;
    is_seen[index] = true;
    const Function *function = &program->functions[index];
    for (const Instruction *each = function->code; each < function->code + function->length; each++) {
        const Operand first = each->operands[0];
        if (each->opcode == OP_CALL)
            note_reads(archive, program, first, is_seen);
        else if (each->opcode == OP_EACH)
            archive->is_pointwise = true;
        else if (each->opcode == OP_LOAD || each->opcode == OP_SET_LOAD)
            archive->is_read[first] = program->fields[first].role == FIELD_VARIABLE;
    }
}

bool archive_open(Atlas *atlas) {
    const Program *program = atlas->referee->program;
    const size_t sorts = (size_t)program->kind_count * SIDE_COUNT;
    Archive *archive = atlas->archive = calloc(1, sizeof *archive);
    atlas->owns_archive = true;
    if (!archive)
        return budget_halt(atlas->budget, STOP_MEMORY);
    archive->is_read = archive_allocate(atlas, program->field_count, sizeof(bool));
    archive->takes = archive_allocate(atlas, sorts * program->kind_count, sizeof(bool));
    archive->grasps = archive_allocate(atlas, sorts, sizeof(Grasp *));
    bool *is_seen = archive_allocate(atlas, program->function_count, sizeof(bool));
    if (!archive->is_read || !archive->takes || !archive->grasps || !is_seen)
        return false;
    note_reads(archive, program, program->entries[ENTRY_REACH], is_seen);
    return true;
}

void archive_free(Archive *archive) {
    if (archive)
        arena_free(&archive->arena);
    free(archive);
}

static bool holds_for(const Sheet *sheet, const Atlas *atlas) {
    const Program *program = atlas->referee->program;
    for (uint32_t index = 0; index < program->field_count; index++) {
        const Field *field = &program->fields[index];
        if (atlas->archive->is_read[index] &&
            memcmp((const char *)sheet->state + field->offset, (const char *)atlas->state + field->offset,
                   (size_t)field->size * field->length) != 0)
            return false;
    }
    return true;
}

Sheet *archive_sheet(Atlas *atlas) {
    const Program *program = atlas->referee->program;
    Sheet **place = &atlas->archive->sheets;
    for (; *place; place = &(*place)->next)
        if (holds_for(*place, atlas))
            return *place;
    const size_t table_count = (size_t)program->kind_count * SIDE_COUNT * REACH_VICTIM;
    Sheet *sheet = archive_allocate(atlas, 1, sizeof *sheet);
    State *state = archive_allocate(atlas, 1, program->state_size);
    StepTable *tables = archive_allocate(atlas, table_count, sizeof *tables);
    Rings ***rings = archive_allocate(atlas, table_count, sizeof(Rings **));
    if (!sheet || !state || !tables || !rings)
        return NULL;
    memcpy(state, atlas->state, program->state_size);
    *sheet = (Sheet){.state = state, .tables = tables, .rings = rings};
    return *place = sheet;
}
