/* Reads the typed tree into forms. Whatever is constant is worked out, and functions are written out. */
#ifndef ABG_SYMMETRY_READER_H
#define ABG_SYMMETRY_READER_H

#include "compiler/check/typed.h"
#include "compiler/symmetry/form.h"

typedef struct Path Path; /* a relation */
typedef struct Member Member;

typedef enum { MEANING_FORM, MEANING_PATH, MEANING_PIECE, MEANING_LIST, MEANING_ARRAY } MeaningTag;

/* The value of a term. A string is the form of nothing. */
typedef struct {
    MeaningTag tag;
    uint32_t count; /* of members, or of indexes so far */
    union {
        Form *form;
        const Path *path;
        struct {
            Form *side, *kind;
        };
        const Member *members;
        struct {
            const Variable *variable;
            Form *indexes[MAX_ARRAY_RANK];
        };
    };
} Meaning;

/* A list that is chosen during play has the members of every choice, each with its guard. */
struct Member {
    Form *guard;
    int64_t place; /* from 1 */
    Meaning meaning;
};

typedef struct Name Name;
struct Name {
    const Local *local;
    Meaning meaning;
    Name *outer;
};

typedef struct {
    Forms *forms;
    const TypedGame *game;
    int me;
    uint32_t level; /* binders that are open */
    Name *names;
    Form *state;      /* after the effects so far */
    Form *read_state; /* what is read instead, or NULL */
    Choice *choices;  /* those that `can` and `then` name */
    uint32_t choice_count;
    Index constants; /* by definition and side: a Meaning */
} Reader;

/* Payloads of FORM_GIVEN. A step's arguments follow. */
enum { GIVEN_STATE, GIVEN_OLD_STATE, GIVEN_STARTED_STATE, GIVEN_MOVER, GIVEN_ARGUMENT };

/* Payloads of FORM_OTHER. For a built-in term it is OTHER_TERM plus the term's tag. */
enum {
    OTHER_TUPLE,
    OTHER_RESULT,
    OTHER_MOVE,
    OTHER_REMOVE_PIECE,
    OTHER_REMOVE_UNIT,
    OTHER_SHIFT,
    OTHER_FORBID,
    OTHER_THEN,
    OTHER_TERM,
};

static inline Meaning meaning_of(Form *form) {
    return (Meaning){.tag = MEANING_FORM, .form = form};
}

/* terms.c */
Meaning read_term(Reader *reader, const Term *term);
Form *read_form(Reader *reader, const Term *term);

/* Returns the state that terms read. */
Form *state_to_read(const Reader *reader);

/* Returns an element of an array, or a variable, without reading it. */
Meaning read_place(Reader *reader, const Term *term);

/* Returns the program's field of a variable. */
int32_t field_of_variable(const Reader *reader, const Variable *variable);

/* Returns a number for some of the rules, and notes that they are named. */
Form *name_choice(Reader *reader, Choice choice);

/* Gives a local its meaning, until `names` is restored. */
void give_name(Reader *reader, const Local *local, Meaning meaning);

/* Returns the entry of a local that has been given a meaning. */
Name *find_name(const Reader *reader, const Local *local);

/* Returns `chosen` where the condition holds, and `otherwise` elsewhere. */
Meaning choose_meaning(Reader *reader, Form *condition, Meaning chosen, Meaning otherwise);

/* binders.c */

/* Opens a level for a bound name or a hole, and returns it. Lowering `level` closes it. */
uint32_t open_level(Reader *reader);

/* Sets `list` to the members of a list, or of a constant range or set. Returns false for other domains. */
bool list_members(Reader *reader, Meaning domain, const Type *element, Meaning *list);

/* Joins with `op` what `body` returns for each member of the domain, which `local` then names. */
typedef Form *(*Body)(Reader *reader, const void *context);
Form *read_over(Reader *reader, Operator op, const Local *local, Meaning domain, Body body,
                const void *context);

/* Reads a term from TERM_ALL to TERM_FILTER. */
Meaning read_binder(Reader *reader, const Term *term);

/* paths.c */

/* Reads a term that makes a relation. */
const Path *read_path(Reader *reader, const Term *term);

/* Return the union of a list of relations, and the one of two that `condition` picks. NULL leads nowhere. */
const Path *path_of_list(Reader *reader, Meaning list);
const Path *path_choice(Reader *reader, Form *condition, const Path *chosen, const Path *otherwise);

/* Returns the set to which a relation leads from `set`. */
Form *follow_path(Reader *reader, const Path *path, Form *set);

/* statements.c */

/* Runs a block on `state`, leaving its names given. Returns the condition that its `require`s hold. */
Form *read_block(Reader *reader, Block block);

/* rules.c */

/* Returns the form of all that decides how the game goes on from a state. The start is no part of it. */
Form *read_game(Forms *forms, const TypedGame *game);

/* Returns whether a game's form leaves nothing to play: it has no move, or it is always over. */
bool is_lifeless(const Forms *forms, const Form *game);

#endif
