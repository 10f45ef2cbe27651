#include "compiler/symmetry/rewrite.h"

#include "compiler/symmetry/sets.h"

static void map_set(const Board *board, const Point *images, const Word *set, Word *image) {
    SET_FOR_EACH (point, set, board->words)
        set_add(image, images[point]);
}

static Form *map_constant(Forms *forms, const Attempt *attempt, Form *form) {
    const Board *board = forms->board;
    const Point *images = attempt->candidate->images;
    if (form->op == FORM_SIDE && attempt->swaps_sides)
        return form_side(forms, 1 - (int)form->payload);
    if (!form->words)
        return form;
    Word *words = form_new_words(forms, form->op);
    forms_spend(forms, board->words);
    if (form->op == FORM_SET) {
        map_set(board, images, form->words, words);
    } else if (form->op == FORM_TABLE) {
        SET_FOR_EACH (point, board->points, board->words)
            map_set(board, images, form->words + (size_t)point * board->words,
                    words + (size_t)images[point] * board->words);
    } else {
        SET_FOR_EACH (point, board->points, board->words)
            words[images[point]] = form->words[point];
        words[board->slots] = form->words[board->slots];
    }
    return form_of_words(forms, form->op, words);
}

static int64_t map_vector(const Board *board, const Candidate *candidate, int64_t payload) {
    const Vector vector = vector_unpack(payload);
    Vector image = {0};
    for (uint32_t axis = 0; axis < board->dimensions; axis++)
        for (uint32_t from = 0; from < board->dimensions; from++)
            image.along[axis] += candidate->matrix[axis][from] * vector.along[from];
    return vector_pack(board, image);
}

Form *form_map(Forms *forms, const Attempt *attempt, Form *form) {
    if (form->mapped.stamp == attempt->stamp)
        return form->mapped.result;
    Form *result;
    if (form_is_constant(form)) {
        result = map_constant(forms, attempt, form);
    } else {
        Form **parts = ARENA_ARRAY(&forms->arena, Form *, form->count);
        const int64_t payload = form->op == FORM_SHIFT
                                    ? map_vector(forms->board, attempt->candidate, form->payload)
                                    : form->payload;
        bool is_same = payload == form->payload;
        for (uint32_t i = 0; i < form->count; i++) {
            parts[i] = form_map(forms, attempt, form->parts[i]);
            is_same = is_same && parts[i] == form->parts[i];
        }
        result = is_same ? form : form_make(forms, form->op, payload, parts, form->count);
    }
    form->mapped = (Memo){attempt->stamp, result};
    return result;
}

/* Returns the value at which one of the conditions holds a variable, or NULL. */
static Form *resting_value(Forms *forms, uint64_t conditions, int64_t field) {
    for (uint32_t i = 0; i < forms->condition_count; i++) {
        if (!(conditions >> i & 1) || forms->conditions[i].field != field)
            continue;
        const DomainType type = forms->program->fields[field].domain.type;
        return type == DOMAIN_SET || type == DOMAIN_POINT ? forms->no_points
                                                          : form_number(forms, forms->conditions[i].value);
    }
    return NULL;
}

static bool is_absent(const Forms *forms, uint64_t conditions, const Form *kind) {
    for (uint32_t i = 0; i < forms->condition_count; i++)
        if (conditions >> i & 1 && forms->conditions[i].kind != NO_INDEX &&
            form_is_number(kind, forms->conditions[i].kind))
            return true;
    return false;
}

/* Returns NULL if the conditions do not settle the form. */
static Form *settle(Forms *forms, uint64_t conditions, const Form *form, Form *const *parts) {
    switch (form->op) {
    case FORM_PIECES:
    case FORM_UNITS: return is_absent(forms, conditions, parts[2]) ? forms->no_points : NULL;
    case FORM_VARIABLE: return resting_value(forms, conditions, form->payload);
    case FORM_ASSIGN: return parts[1] == resting_value(forms, conditions, form->payload) ? parts[0] : NULL;
    default: return NULL;
    }
}

Form *form_restrict(Forms *forms, uint64_t conditions, uint32_t stamp, Form *form) {
    if (!(form->mentions & conditions))
        return form;
    if (form->restricted.stamp == stamp)
        return form->restricted.result;
    Form **parts = ARENA_ARRAY(&forms->arena, Form *, form->count);
    parts[0] = form_restrict(forms, conditions, stamp, form->parts[0]);
    const bool is_over_nothing = form->op == FORM_OVER && parts[0] == forms->no_points;
    for (uint32_t i = 1; i < form->count; i++)
        parts[i] = is_over_nothing ? form->parts[i] : form_restrict(forms, conditions, stamp, form->parts[i]);
    Form *result = settle(forms, conditions, form, parts);
    result = result ? result : form_make(forms, form->op, form->payload, parts, form->count);
    form->restricted = (Memo){stamp, result};
    return result;
}
