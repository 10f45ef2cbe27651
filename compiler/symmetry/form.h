/* Forms: the meaning of rules, as terms in a normal form. Equal forms are one object.
 *
 * No operator knows one point or side from another: only constants do. So mapping the constants of a game's
 * form gives the form of the mapped game, and if that is the same object, the map is a symmetry. */
#ifndef ABG_SYMMETRY_FORM_H
#define ABG_SYMMETRY_FORM_H

#include <setjmp.h>

#include "compiler/builder/index.h"
#include "runtime/ir/program.h"

enum { MAX_LEVELS = 64 }; /* of binders, one inside another */

/* The comment on each gives its `payload`, if it has one, and its parts. A condition is a number, and a
 * point is a set of at most one. */
typedef enum {
    /* Constants. */
    FORM_NUMBER,  /* the number */
    FORM_NOTHING, /* no move; the least or greatest of no numbers */
    FORM_SIDE,    /* the side */
    FORM_SET,     /* `words` */
    FORM_NUMBERS, /* `words`: a number for each slot, and then one for nowhere */
    FORM_TABLE,   /* `words`: for each slot, the set to which it leads */

    /* Any number of parts, in any order. */
    FORM_AND,
    FORM_OR,
    FORM_ADD,
    FORM_MULTIPLY,
    FORM_XOR,
    FORM_MINIMUM,
    FORM_MAXIMUM,
    FORM_UNION,
    FORM_MEET,
    FORM_MOVES,

    FORM_NOT,
    FORM_EQUAL,
    FORM_LESS,
    FORM_SUBTRACT,
    FORM_DIVIDE,
    FORM_REMAINDER,
    FORM_OR_ZERO, /* a number, or nothing */
    FORM_IF,
    FORM_RANGE,  /* low, high */
    FORM_LOOKUP, /* numbers, point */

    FORM_COMPLEMENT,
    FORM_SHIFT,   /* a packed vector; set */
    FORM_FOLLOW,  /* table, set */
    FORM_ANY,     /* set */
    FORM_COUNT,   /* set or units */
    FORM_ONLY,    /* set */
    FORM_FIRST,   /* the order of the points, set */
    FORM_PLANE,   /* numbers, number: the points that have that number */
    FORM_CLOSURE, /* level; seed, a step from the hole of that level */
    FORM_GROUP,   /* level; seed, a step that can be taken back, the set within which the seed spreads */
    FORM_LINKED,  /* level; two sets in any order, step, within */
    FORM_UNITED,  /* level; step, set */

    FORM_HOLE,  /* level; a number that tells it from the others of that level */
    FORM_BOUND, /* level; domain */
    FORM_OVER,  /* level; domain, body, and as a number the operator that joins the bodies */
    FORM_LOOP,  /* level; domain, order, and for each hole of the next level its first and its next value */

    FORM_GIVEN,    /* which: something that the rules are given, such as the state */
    FORM_PIECES,   /* state, side, kind */
    FORM_UNITS,    /* state, side, kind */
    FORM_VARIABLE, /* its field; state, indexes */
    FORM_ASSIGN,   /* its field; state, value, indexes */
    FORM_PUT,      /* state, side, kind, set; and the order of the points, if they are given units */
    FORM_REMOVE,   /* state, set */
    FORM_BECOMES,  /* kind */
    FORM_OTHER,    /* which: an operation of which nothing is known but that it treats all points alike */
} Operator;

typedef struct Form Form;

/* What a rewriting made of a form. */
typedef struct {
    uint32_t stamp;
    Form *result;
} Memo;

struct Form {
    Operator op;
    uint32_t id, count, depth;
    int64_t payload;
    Form **parts;
    const Word *words;
    Form *possible;             /* a constant that includes it, if it is a set */
    uint64_t levels;            /* of the holes and bound names in it */
    uint64_t mentions, changes; /* the conditions whose kind or variable it uses, and may break */
    bool needs_state, is_single;
    Memo mapped, restricted;
};

typedef struct {
    Form **items;
    uint32_t count;
} FormList;

typedef struct {
    Arena arena;
    jmp_buf given_up;
    const Program *program;
    const Board *board;
    Index index, shifts, steps;
    uint64_t work;
    uint32_t count, stamp;
    bool keeps_victim; /* the rules ask which enemy went last, so effects are not merged */
    Condition conditions[MAX_CONDITIONS];
    uint32_t condition_count;
    Form *points, *no_points, *nothing;
} Forms;

#define FORM(forms, op, payload, ...)                                                                        \
    form_make(forms, op, payload, (Form *[]){__VA_ARGS__}, sizeof((Form *[]){__VA_ARGS__}) / sizeof(Form *))

/* Prepares zeroed `forms`, whose `given_up` is set. */
void forms_begin(Forms *forms, const Program *program);

/* Leaves the proof, by a jump to `given_up`. */
_Noreturn void forms_give_up(Forms *forms);

/* Counts work, and gives up when there has been too much. */
void forms_spend(Forms *forms, uint64_t work);

/* Returns the normal form of an operator with these parts, which it may reorder. */
Form *form_make(Forms *forms, Operator op, int64_t payload, Form **parts, uint32_t count);

/* Returns the form with exactly these parts. */
Form *form_intern(Forms *forms, Operator op, int64_t payload, Form *const *parts, uint32_t count);

/* Return constants. `words` are copied. */
Form *form_number(Forms *forms, int64_t number);
Form *form_side(Forms *forms, int side);
Form *form_point(Forms *forms, Point point);
Form *form_of_words(Forms *forms, Operator op, const Word *words);

/* Returns zeroed room for the words of a constant. */
Word *form_new_words(Forms *forms, Operator op);

/* Returns the coordinate of each point along `axis`, from 0; or for NO_INDEX, its place in their order. */
Form *form_coordinates(Forms *forms, int axis);

/* Returns the value that an operator of any number of parts has for none. */
Form *form_neutral(Forms *forms, Operator op);

static inline bool form_is_constant(const Form *form) {
    return form->op <= FORM_TABLE;
}

static inline bool form_is_number(const Form *form, int64_t number) {
    return form->op == FORM_NUMBER && form->payload == number;
}

static inline void form_list_add(Forms *forms, FormList *list, Form *form) {
    ARENA_APPEND(&forms->arena, list->items, list->count, form);
}

#endif
