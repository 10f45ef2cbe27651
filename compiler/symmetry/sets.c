#include "compiler/symmetry/sets.h"

enum { AXIS_BITS = 16, SHORT_SET = 8 };

/* A distance that leaves the board is cut down to the extent, where it still does. */
int64_t vector_pack(const Board *board, Vector vector) {
    uint64_t payload = 0;
    for (uint32_t axis = 0; axis < board->dimensions; axis++) {
        const int64_t extent = board->extent[axis];
        int64_t distance = vector.along[axis];
        if (board->wraps[axis])
            distance = (distance % extent + extent) % extent;
        else if (distance >= extent || distance <= -extent)
            distance = extent;
        payload |= (uint64_t)(uint16_t)distance << axis * AXIS_BITS;
    }
    return (int64_t)payload;
}

Vector vector_unpack(int64_t payload) {
    Vector vector;
    for (uint32_t axis = 0; axis < MAX_DIMENSIONS; axis++)
        vector.along[axis] = (int16_t)((uint64_t)payload >> axis * AXIS_BITS);
    return vector;
}

int64_t vector_add(const Board *board, int64_t left, int64_t factor, int64_t right) {
    Vector sum = vector_unpack(left);
    const Vector more = vector_unpack(right);
    for (uint32_t axis = 0; axis < MAX_DIMENSIONS; axis++)
        sum.along[axis] += factor * more.along[axis];
    return vector_pack(board, sum);
}

Form *fold_sets(Forms *forms, Operator op, Form *left, Form *right) {
    if (left == right || right == form_neutral(forms, op))
        return left;
    if (left == form_neutral(forms, op))
        return right;
    const uint32_t words = forms->board->words;
    Word short_set[SHORT_SET];
    Word *result = words <= SHORT_SET ? short_set : form_new_words(forms, FORM_SET);
    (op == FORM_UNION ? set_union : set_intersect)(result, left->words, right->words, words);
    return form_of_words(forms, FORM_SET, result);
}

/* Returns where the vector leads from each slot. */
static const Point *steps_of(Forms *forms, int64_t payload) {
    uint64_t *entry = index_entry(&forms->steps, &forms->arena, &payload, sizeof payload);
    if (*entry)
        return (const Point *)(uintptr_t)*entry; // NOLINT(performance-no-int-to-ptr)
    const Board *board = forms->board;
    const Vector vector = vector_unpack(payload);
    Point *steps = ARENA_ARRAY(&forms->arena, Point, board->slots);
    *entry = (uintptr_t)steps;
    forms_spend(forms, board->slots / SHORT_SET);
    SET_FOR_EACH (point, board->points, board->words) {
        int64_t coordinates[MAX_DIMENSIONS];
        for (uint32_t axis = 0; axis < board->dimensions; axis++) {
            coordinates[axis] = board_coordinate(board, point, axis) + vector.along[axis];
            if (board->wraps[axis] && coordinates[axis] > board->extent[axis])
                coordinates[axis] -= board->extent[axis];
        }
        steps[point] = board_point_at(board, coordinates);
    }
    return steps;
}

static Form *shift_constant(Forms *forms, const Form *set, int64_t vector) {
    const Point *steps = steps_of(forms, vector);
    Word *result = form_new_words(forms, FORM_SET);
    forms_spend(forms, forms->board->words);
    SET_FOR_EACH (point, set->words, forms->board->words)
        if (steps[point] != NOWHERE)
            set_add(result, steps[point]);
    return form_of_words(forms, FORM_SET, result);
}

static Form *shift_anew(Forms *forms, Form *set, int64_t vector) {
    if (set->op == FORM_SET)
        return shift_constant(forms, set, vector);
    Form *mask = FORM(forms, FORM_SHIFT, vector, set->possible);
    if (mask == forms->no_points)
        return mask;
    if (set->op == FORM_SHIFT) {
        const int64_t sum = vector_add(forms->board, set->payload, 1, vector);
        return FORM(forms, FORM_MEET, 0, mask, FORM(forms, FORM_SHIFT, sum, set->parts[0]));
    }
    if (set->op != FORM_MEET)
        return form_intern(forms, FORM_SHIFT, vector, &set, 1);
    Form **parts = ARENA_ARRAY(&forms->arena, Form *, set->count);
    for (uint32_t i = 0; i < set->count; i++)
        parts[i] = FORM(forms, FORM_SHIFT, vector, set->parts[i]);
    return form_make(forms, FORM_MEET, 0, parts, set->count);
}

static Form *make_shift(Forms *forms, Form *set, int64_t vector) {
    if (!vector)
        return set;
    const int64_t key[] = {set->id, vector};
    const uint64_t known = *index_entry(&forms->shifts, &forms->arena, key, sizeof key);
    if (known)
        return (Form *)(uintptr_t)known; // NOLINT(performance-no-int-to-ptr)
    Form *shifted = shift_anew(forms, set, vector);
    *index_entry(&forms->shifts, &forms->arena, key, sizeof key) = (uintptr_t)shifted;
    return shifted;
}

/* Each factor of a pattern lies on the board, so the pattern loses no point when one is made its origin. */
Form *normal_translate(Forms *forms, Form *set, int64_t *vector) {
    const bool is_meet = set->op == FORM_MEET;
    Form *best = NULL;
    for (uint32_t i = is_meet; i < (is_meet ? set->count : 1); i++) {
        const Form *factor = is_meet ? set->parts[i] : set;
        const int64_t offset = factor->op == FORM_SHIFT ? factor->payload : 0;
        Form *moved = make_shift(forms, set, vector_add(forms->board, 0, -1, offset));
        if (!best || moved->id < best->id || (moved == best && !offset)) {
            best = moved;
            *vector = offset;
        }
    }
    return best;
}

/* Returns the condition that a set meets a group, written alike from both ends; or NULL if it is not that. */
static Form *linked_form(Forms *forms, const Form *meet) {
    Form *group = NULL;
    FormList others = {0};
    for (uint32_t i = 0; i < meet->count; i++) {
        if (meet->parts[i]->op == FORM_GROUP && group)
            return NULL;
        group = meet->parts[i]->op == FORM_GROUP ? meet->parts[i] : group;
    }
    if (!group)
        return NULL;
    for (uint32_t i = 0; i < meet->count; i++)
        form_list_add(forms, &others, meet->parts[i] == group ? group->parts[2] : meet->parts[i]);
    return FORM(forms, FORM_LINKED, group->payload, group->parts[0],
                form_make(forms, FORM_MEET, 0, others.items, others.count), group->parts[1], group->parts[2]);
}

static Form *make_any(Forms *forms, Form *set) {
    if (set->op == FORM_SET)
        return form_number(forms, set != forms->no_points);
    int64_t vector;
    Form *linked = set->op == FORM_MEET ? linked_form(forms, set) : NULL;
    return linked ? linked
                  : form_intern(forms, FORM_ANY, 0, (Form *[]){normal_translate(forms, set, &vector)}, 1);
}

Form *united_form(Forms *forms, const Form *group, Form *set) {
    if (group->op != FORM_GROUP || group->parts[2] != set)
        return NULL;
    Form *first = FORM(forms, FORM_FIRST, 0, form_coordinates(forms, NO_INDEX), set);
    if (group->parts[0] != FORM(forms, FORM_MEET, 0, first, set))
        return NULL;
    return FORM(forms, FORM_UNITED, group->payload, group->parts[1], set);
}

static Form *follow_constant(Forms *forms, const Form *table, const Form *set) {
    const uint32_t words = forms->board->words;
    Word *result = form_new_words(forms, FORM_SET);
    SET_FOR_EACH (point, set->words, words)
        set_union(result, result, table->words + (size_t)point * words, words);
    return form_of_words(forms, FORM_SET, result);
}

static Form *complement_constant(Forms *forms, const Form *set) {
    Word *result = form_new_words(forms, FORM_SET);
    set_subtract(result, forms->board->points, set->words, forms->board->words);
    return form_of_words(forms, FORM_SET, result);
}

static Form *first_of_constant(Forms *forms, const Form *order, const Form *set) {
    Point first = NOWHERE;
    SET_FOR_EACH (point, set->words, forms->board->words)
        if (first == NOWHERE || order->words[point] < order->words[first])
            first = point;
    return form_point(forms, first);
}

static Form *plane_of_constant(Forms *forms, const Form *numbers, int64_t number) {
    Word *result = form_new_words(forms, FORM_SET);
    SET_FOR_EACH (point, forms->board->points, forms->board->words)
        if ((int64_t)numbers->words[point] == number)
            set_add(result, point);
    return form_of_words(forms, FORM_SET, result);
}

static Form *look_up_constant(Forms *forms, const Form *numbers, const Form *set) {
    const Point point = set_next(set->words, 0, forms->board->words);
    return form_number(forms,
                       (int64_t)numbers->words[point == NOWHERE ? forms->board->slots : (uint32_t)point]);
}

static Form *make_count(Forms *forms, Form *set) {
    if (set->op == FORM_SET)
        return form_number(forms, set_count(set->words, forms->board->words));
    int64_t vector;
    return form_intern(forms, FORM_COUNT, 0, (Form *[]){normal_translate(forms, set, &vector)}, 1);
}

Form *simplify_set(Forms *forms, Operator op, int64_t payload, Form **parts) {
    switch (op) {
    case FORM_SHIFT: return make_shift(forms, parts[0], payload);
    case FORM_ANY: return make_any(forms, parts[0]);
    case FORM_COUNT: return make_count(forms, parts[0]);
    case FORM_COMPLEMENT: return parts[0]->op == FORM_SET ? complement_constant(forms, parts[0]) : NULL;
    case FORM_FOLLOW: return parts[1]->op == FORM_SET ? follow_constant(forms, parts[0], parts[1]) : NULL;
    case FORM_LOOKUP: return parts[1]->op == FORM_SET ? look_up_constant(forms, parts[0], parts[1]) : NULL;
    case FORM_PLANE:
        return parts[1]->op == FORM_NUMBER ? plane_of_constant(forms, parts[0], parts[1]->payload) : NULL;
    case FORM_ONLY:
        if (parts[0]->is_single)
            return parts[0];
        return parts[0]->op == FORM_SET ? forms->no_points : NULL;
    case FORM_FIRST:
        if (parts[1]->is_single)
            return parts[1];
        return parts[1]->op == FORM_SET ? first_of_constant(forms, parts[0], parts[1]) : NULL;
    case FORM_CLOSURE:
    case FORM_GROUP: return parts[0] == forms->no_points ? parts[0] : NULL;
    case FORM_LINKED:
        if (parts[0]->id <= parts[1]->id)
            return NULL;
        return FORM(forms, op, payload, parts[1], parts[0], parts[2], parts[3]);
    default: return NULL;
    }
}

void describe_set(Forms *forms, Form *form) {
    Form *const *parts = form->parts;
    form->possible = forms->points;
    switch (form->op) {
    case FORM_MEET:
        form->possible = parts[0];
        for (uint32_t i = 0; i < form->count; i++)
            form->is_single |= parts[i]->is_single;
        break;
    case FORM_SHIFT:
        form->possible = make_shift(forms, parts[0]->possible, form->payload);
        form->is_single = parts[0]->is_single;
        break;
    case FORM_BOUND:
        form->possible = parts[0]->possible;
        form->is_single = true;
        break;
    case FORM_ONLY:
    case FORM_FIRST: form->is_single = true; break;
    default: break;
    }
}
