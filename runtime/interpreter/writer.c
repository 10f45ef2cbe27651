#include "runtime/interpreter/writer.h"

#include <stdlib.h>

#define NO_PLACE UINT32_MAX

static const Knowledge NOTHING_KNOWN = {.is_reached = true, .held = {NO_PLACE, NO_PLACE}};

Writer writer_begin(Script *script, Cells *cells, bool is_plain) {
    return (Writer){.cells = cells, .script = script, .is_plain = is_plain, .known = NOTHING_KNOWN};
}

bool writer_finish(Writer *writer) {
    for (uint32_t i = 0; i < writer->aside.count && !writer->has_failed; i++) {
        const Step *step = &writer->aside.steps[i];
        writer->has_failed = !step_list_add(&writer->script->list, step->action, step->a, step->b);
    }
    free(writer->aside.steps);
    return !writer->has_failed;
}

Place writer_reserve(Writer *writer, Pool pool, uint32_t count) {
    const Place first = place_in(pool, writer->pool_tops[pool]);
    writer->pool_tops[pool] += count;
    if (writer->pool_tops[pool] > writer->script->pool_sizes[pool])
        writer->script->pool_sizes[pool] = writer->pool_tops[pool];
    return first;
}

static Place source_of(const Knowledge *known, Place place) {
    for (uint32_t i = 0; i < known->copy_count; i++)
        if (known->copies[i].place == place)
            return known->copies[i].source;
    return place;
}

Place writer_source(const Writer *writer, Place place) {
    return source_of(&writer->known, place);
}

bool writer_holds(const Writer *writer, bool is_wide, Place place) {
    return !writer->is_plain && writer->known.held[is_wide] == writer_source(writer, place);
}

/* Forgets all about the places from `first` to `last`. */
static void forget(Knowledge *known, Place first, Place last) {
    for (int is_wide = 0; is_wide < 2; is_wide++)
        if (known->held[is_wide] - first <= last - first)
            known->held[is_wide] = NO_PLACE;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->copy_count; i++) {
        const Copy copy = known->copies[i];
        if (copy.place - first > last - first && copy.source - first > last - first)
            known->copies[kept++] = copy;
    }
    known->copy_count = kept;
}

void writer_forget_state(Writer *writer) {
    forget(&writer->known, 0, writer->cells->zero - 1);
}

/* Only a place of the frame is ever read from elsewhere, since only its writes can be left out. */
static void note_copy(Writer *writer, Place place, Place source) {
    Knowledge *known = &writer->known;
    if (writer->is_plain || place_pool(place) == POOL_SHARED)
        return;
    if (known->copy_count == MAX_COPIES)
        memmove(known->copies, known->copies + 1, --known->copy_count * sizeof(Copy));
    known->copies[known->copy_count++] = (Copy){place, source};
}

static void append(Writer *writer, Action action, uint32_t a, uint32_t b) {
    if (!step_list_add(writer->is_aside ? &writer->aside : &writer->script->list, action, a, b))
        writer->has_failed = true;
}

void writer_add(Writer *writer, Action action, uint32_t a, uint32_t b) {
    Knowledge *known = &writer->known;
    const ActionInfo *info = &ACTION_INFO[action];
    if (!known->is_reached)
        return;
    append(writer, action, info->a == ROLE_READ ? source_of(known, a) : a,
           info->b == ROLE_READ ? source_of(known, b) : b);
    if (info->a == ROLE_WRITTEN)
        forget(known, a, a);
    if (info->b == ROLE_WRITTEN)
        forget(known, b, b);
    if (info->changes & ACCUMULATOR_WORD)
        known->held[false] = NO_PLACE;
    if (info->changes & ACCUMULATOR_WIDE)
        known->held[true] = NO_PLACE;
    known->is_reached = info->conduct != CONDUCT_FINAL;
}

void writer_load(Writer *writer, bool is_wide, Place place) {
    if (writer_holds(writer, is_wide, place))
        return;
    writer_add(writer, is_wide ? ACTION_WIDE_LOAD : ACTION_LOAD, place, 0);
    writer->known.held[is_wide] = writer_source(writer, place);
}

void writer_store(Writer *writer, bool is_wide, Place place) {
    Place *held = &writer->known.held[is_wide];
    writer_add(writer, is_wide ? ACTION_WIDE_STORE : ACTION_STORE, place, 0);
    if (*held != NO_PLACE && place_pool(place) != POOL_SHARED) {
        note_copy(writer, place, *held);
        return;
    }
    if (*held != NO_PLACE)
        note_copy(writer, *held, place);
    *held = place;
}

void writer_copy(Writer *writer, bool is_wide, Place place, Place source) {
    source = writer_source(writer, source);
    if (source == place)
        return;
    if (writer_holds(writer, is_wide, source)) {
        writer_store(writer, is_wide, place);
    } else {
        writer_add(writer, is_wide ? ACTION_WIDE_COPY : ACTION_COPY, place, source);
        note_copy(writer, place, source);
    }
}

Label writer_label(Writer *writer) {
    return (Label){.number = writer->script->label_count++};
}

/* Keeps in `known` only what holds on another path too. */
static void merge(Knowledge *known, const Knowledge *other) {
    if (!other->is_reached)
        return;
    if (!known->is_reached) {
        *known = *other;
        return;
    }
    for (int is_wide = 0; is_wide < 2; is_wide++)
        if (known->held[is_wide] != other->held[is_wide])
            known->held[is_wide] = NO_PLACE;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->copy_count; i++)
        if (source_of(other, known->copies[i].place) == known->copies[i].source)
            known->copies[kept++] = known->copies[i];
    known->copy_count = kept;
}

void writer_jump(Writer *writer, Action action, uint32_t a, Label *target) {
    const bool is_reached = writer->known.is_reached;
    writer_add(writer, action, a, target->number);
    Knowledge leaving = writer->known;
    leaving.is_reached = is_reached;
    merge(&target->arriving, &leaving);
}

void writer_land(Writer *writer, const Label *label) {
    if (!label->arriving.is_reached)
        return;
    append(writer, ACTION_LABEL, label->number, 0);
    merge(&writer->known, &label->arriving);
}

void writer_land_loop(Writer *writer, const Label *label) {
    append(writer, ACTION_LABEL, label->number, 0);
    writer->known = NOTHING_KNOWN;
}
