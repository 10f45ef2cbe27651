/* Keeps each form once, with what is known of it. */
#include "compiler/symmetry/form.h"

#include <errno.h>

#include "compiler/symmetry/sets.h"

enum {
    MOST_WORK = 1500000,
    MOST_DEPTH = 600, /* rewriting recurses this deep */
    MOST_MEMORY = 128 << 20,
    WORDS_PER_WORK = 8,
    SHORT_KEY = 32,
    KEY_HEAD = 2,
};

void forms_give_up(Forms *forms) {
    longjmp(forms->given_up, 1);
}

/* The proof's own limit is part of its bounded work. The machine's is not: the same source must always give
 * the same program, or its checkpoints would go stale. */
static void lack_memory(void *context) {
    Forms *forms = context;
    const Arena *outer = &forms->program->arena;
    if (errno == ENOMEM && outer->on_failure) {
        arena_free(&forms->arena);
        outer->on_failure(outer->context);
    }
    forms_give_up(forms);
}

void forms_spend(Forms *forms, uint64_t work) {
    forms->work += work;
    if (forms->work > MOST_WORK)
        forms_give_up(forms);
}

void forms_begin(Forms *forms, const Program *program) {
    forms->arena = (Arena){.limit = MOST_MEMORY, .on_failure = lack_memory, .context = forms};
    errno = 0;
    forms->program = program;
    forms->board = &program->board;
    forms->points = form_of_words(forms, FORM_SET, program->board.points);
    forms->no_points = form_point(forms, NOWHERE);
    forms->nothing = form_intern(forms, FORM_NOTHING, 0, NULL, 0);
}

/* Returns the form with this key. A new one is blank, and has no depth. */
static Form *find(Forms *forms, Operator op, int64_t payload, const void *rest, size_t words) {
    forms_spend(forms, 1 + words / WORDS_PER_WORK);
    Word short_key[SHORT_KEY];
    Word *key =
        KEY_HEAD + words <= SHORT_KEY ? short_key : ARENA_ARRAY(&forms->arena, Word, KEY_HEAD + words);
    key[0] = op;
    key[1] = (Word)payload;
    if (words)
        memcpy(key + KEY_HEAD, rest, words * sizeof(Word));
    uint64_t *entry = index_entry(&forms->index, &forms->arena, key, (KEY_HEAD + words) * sizeof(Word));
    if (!*entry) {
        Form *form = ARENA_NEW(&forms->arena, Form);
        *form = (Form){.op = op, .payload = payload, .id = forms->count++};
        *entry = (uintptr_t)form;
    }
    return (Form *)(uintptr_t)*entry; // NOLINT(performance-no-int-to-ptr)
}

static uint64_t conditions_on_kind(const Forms *forms, const Form *kind) {
    uint64_t found = 0;
    for (uint32_t i = 0; i < forms->condition_count; i++)
        if (forms->conditions[i].kind != NO_INDEX &&
            (kind->op != FORM_NUMBER || kind->payload == forms->conditions[i].kind))
            found |= UINT64_C(1) << i;
    return found;
}

static uint64_t conditions_on(const Forms *forms, const Form *form) {
    switch (form->op) {
    case FORM_PIECES:
    case FORM_UNITS:
    case FORM_PUT: return conditions_on_kind(forms, form->parts[2]);
    case FORM_BECOMES: return conditions_on_kind(forms, form->parts[0]);
    case FORM_VARIABLE:
    case FORM_ASSIGN:
        for (uint32_t i = 0; i < forms->condition_count; i++)
            if (forms->conditions[i].field == form->payload)
                return UINT64_C(1) << i;
        return 0;
    default: return 0;
    }
}

static void describe(Forms *forms, Form *form) {
    form->depth = 1;
    form->mentions = conditions_on(forms, form);
    if (form->op == FORM_PUT || form->op == FORM_BECOMES || form->op == FORM_ASSIGN)
        form->changes = form->mentions;
    if (form->op == FORM_HOLE || form->op == FORM_BOUND)
        form->levels = UINT64_C(1) << form->payload;
    form->needs_state = form->op == FORM_GIVEN;
    for (uint32_t i = 0; i < form->count; i++) {
        const Form *part = form->parts[i];
        form->depth = part->depth < form->depth ? form->depth : part->depth + 1;
        form->levels |= part->levels;
        form->mentions |= part->mentions;
        form->changes |= part->changes;
        form->needs_state |= part->needs_state;
    }
    if (form->depth > MOST_DEPTH)
        forms_give_up(forms);
    describe_set(forms, form);
}

Form *form_intern(Forms *forms, Operator op, int64_t payload, Form *const *parts, uint32_t count) {
    _Static_assert(sizeof(Form *) == sizeof(Word), "parts are their own key");
    Form *form = find(forms, op, payload, parts, count);
    if (!form->depth) {
        form->parts = ARENA_ARRAY(&forms->arena, Form *, count);
        for (uint32_t i = 0; i < count; i++)
            form->parts[i] = parts[i];
        form->count = count;
        describe(forms, form);
    }
    return form;
}

static size_t length_of(const Board *board, Operator op) {
    if (op == FORM_SET)
        return board->words;
    return op == FORM_NUMBERS ? board->slots + 1 : (size_t)board->slots * board->words;
}

Word *form_new_words(Forms *forms, Operator op) {
    return ARENA_ARRAY(&forms->arena, Word, length_of(forms->board, op));
}

Form *form_of_words(Forms *forms, Operator op, const Word *words) {
    const size_t length = length_of(forms->board, op);
    Form *form = find(forms, op, 0, words, length);
    if (!form->depth) {
        form->depth = 1;
        form->words = arena_copy(&forms->arena, words, length, sizeof(Word));
        form->possible = op == FORM_SET ? form : forms->points;
        form->is_single = op == FORM_SET && set_count(words, forms->board->words) <= 1;
    }
    return form;
}

Form *form_number(Forms *forms, int64_t number) {
    return form_intern(forms, FORM_NUMBER, number, NULL, 0);
}

Form *form_side(Forms *forms, int side) {
    return form_intern(forms, FORM_SIDE, side, NULL, 0);
}

Form *form_point(Forms *forms, Point point) {
    Word *words = form_new_words(forms, FORM_SET);
    if (set_has(forms->board->points, point, forms->board->words))
        set_add(words, point);
    return form_of_words(forms, FORM_SET, words);
}

Form *form_coordinates(Forms *forms, int axis) {
    const Board *board = forms->board;
    if (axis >= (int)board->dimensions)
        forms_give_up(forms);
    Word *numbers = form_new_words(forms, FORM_NUMBERS);
    SET_FOR_EACH (point, board->points, board->words)
        numbers[point] = (Word)(axis == NO_INDEX ? point : board_coordinate(board, point, (uint32_t)axis));
    return form_of_words(forms, FORM_NUMBERS, numbers);
}

Form *form_neutral(Forms *forms, Operator op) {
    switch (op) {
    case FORM_AND:
    case FORM_MULTIPLY: return form_number(forms, 1);
    case FORM_OR:
    case FORM_ADD:
    case FORM_XOR: return form_number(forms, 0);
    case FORM_UNION: return forms->no_points;
    case FORM_MEET: return forms->points;
    default: return forms->nothing;
    }
}
