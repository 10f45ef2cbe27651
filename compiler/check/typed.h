/* The typed tree: a game with its names resolved, its conversions explicit, and each function
 * instantiated for the types of its arguments. It lives in the compilation's arena. */
#ifndef ABG_CHECK_TYPED_H
#define ABG_CHECK_TYPED_H

#include "compiler/syntax/source.h"
#include "runtime/ir/program.h"

typedef enum {
    TYPE_ERROR, /* already reported; never in a game that passed the checker */
    TYPE_INT,
    TYPE_BOOL,
    TYPE_POINT,
    TYPE_SIDE,
    TYPE_KIND,
    TYPE_ENUM,
    TYPE_UNIT,
    TYPE_SET,
    TYPE_RELATION,
    TYPE_PIECE,
    TYPE_RANGE, /* of `element`: numbers, or all of an enum, the sides, the kinds or the conditions */
    TYPE_UNITS, /* the domain units(P) */
    TYPE_LIST,  /* of `element` */
    TYPE_ARRAY, /* of `element`, by `index` */
    TYPE_STRING,
    TYPE_BOARD,
} TypeTag;

typedef struct {
    const char *name;
    uint32_t count;
    const char *const *members;
} Enumeration;

typedef struct Type Type;
struct Type {
    TypeTag tag;
    const Type *element, *index;
    const Enumeration *enumeration;
};

typedef struct TypedClaims TypedClaims;
typedef struct TypedMapping TypedMapping;
typedef struct Term Term;
typedef struct Statement Statement;

typedef struct {
    Term **items;
    uint32_t count;
} Terms;

typedef struct {
    Statement **items;
    uint32_t count;
} Block;

/* A parameter, a bound name, a `let` or a local `var`. Its address is its identity. */
typedef struct {
    const char *name;
    Span span;
    const Type *type;
    bool is_mutable; /* then a scalar or a set */
} Local;

/* A function for one list of argument types, or a top-level `const`, `let` or `param`, which has
 * no parameters. It runs `block` and then gives `result`, which a procedure lacks. */
typedef struct {
    const char *name;
    Span span;
    uint32_t number; /* from 0, in order of creation */
    Local **parameters;
    uint32_t parameter_count;
    Block block;
    Term *result;
    Term *allowed;    /* a param's range or list, in which its value must lie; or NULL */
    bool is_set;      /* a param whose value came from a setting */
    bool reads_state; /* through anything that it uses; `mover`, `can` and the like count */
} Definition;

/* The values of a variable or an index: all of `type`, or for numbers those of the constant `range`. */
typedef struct {
    const Type *type;
    Term *range;
} Extent;

typedef struct {
    const char *name;
    Span span;
    uint32_t number; /* its place among the game's variables */
    uint32_t rank;
    Extent indexes[MAX_ARRAY_RANK], values;
    Term *initial;       /* NULL, one element's value, or lists nested up to `rank` deep */
    uint32_t read_count; /* its uses, apart from those in tests and those that only add to it */
} Variable;

/* Some of the game's rules, as `can`, `then` and `compulsory` name them. */
typedef enum { CHOICE_RULE, CHOICE_LABEL, CHOICE_KIND, CHOICE_CAPTURES } ChoiceTag;
typedef struct {
    ChoiceTag tag;
    uint32_t index; /* of the rule or the kind */
    const char *label;
} Choice;

/* The comment on each gives its `operands`. A scalar is a number, condition, point, side, kind,
 * enum member or unit. */
typedef enum {
    TERM_SCALAR,   /* `number`: 0 or 1, a slot or NOWHERE, an index or NO_INDEX */
    TERM_STRING,   /* `text` */
    TERM_LOCAL,    /* `local` */
    TERM_VARIABLE, /* `variable`; an array if it has indexes */
    TERM_CALL,     /* `definition`: the arguments */
    TERM_IF,       /* condition, and two of the term's type */
    TERM_LIST,     /* the members */
    TERM_INDEX,    /* list or array, index */
    TERM_RANGE,    /* low, high: scalars of the element type. The domain `point` is TERM_POINTS */

    TERM_NOT, /* condition */
    TERM_AND, /* two conditions, as is OR */
    TERM_OR,
    TERM_ADD, /* two numbers, down to LESS; the checker spells the other comparisons with NOT */
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_REMAINDER,
    TERM_MINIMUM,
    TERM_MAXIMUM,
    TERM_XOR,
    TERM_LESS,
    TERM_ABSOLUTE, /* number */
    TERM_EQUAL,    /* two scalars of one type, or two sets */
    TERM_IN,       /* point or set, set; or scalar, range; or scalar or set, list of the same */
    TERM_COUNT,    /* set, list, range or units */

    TERM_TO_SET,       /* point, piece, or list of sets */
    TERM_TO_CONDITION, /* set */
    TERM_TO_RELATION,  /* set (a test), or list of relations */

    TERM_UNION,      /* any number of sets, or two relations */
    TERM_INTERSECT,  /* two sets */
    TERM_DIFFERENCE, /* two sets */
    TERM_FIRST,      /* set */
    TERM_ONLY,       /* set */
    TERM_POINT,      /* a number for each dimension */
    TERM_COORDINATE, /* point, axis */
    TERM_PLANE,      /* axis, number */
    TERM_EXTENT,     /* axis */
    TERM_POINTS,
    TERM_OBSTACLES,
    TERM_EMPTY,

    TERM_OFFSET,   /* one to four numbers */
    TERM_SEQUENCE, /* two relations */
    TERM_REPEAT,   /* relation */
    TERM_REVERSE,  /* relation */
    TERM_APPLY,    /* relation, set */

    TERM_ME,
    TERM_THEY,
    TERM_MOVER,
    TERM_BY_SIDE,   /* two of the term's type */
    TERM_AS,        /* side, any */
    TERM_OLD,       /* any */
    TERM_PIECE,     /* side, kind; a neutral kind ignores the side */
    TERM_PIECES,    /* side; or none, for all pieces */
    TERM_KIND_AT,   /* point */
    TERM_VALUE_OF,  /* kind */
    TERM_UNITS,     /* piece */
    TERM_AT,        /* unit */
    TERM_ATTACKERS, /* set, side */
    TERM_ATTACKS,   /* side */
    TERM_CAN,       /* `choice`; several are joined by OR */
    TERM_STUCK,
    TERM_EXPORT, /* `number`: its place among the mapping's exports */
    TERM_TOUCHED,
    TERM_CAPTURED,
    TERM_MOVED,
    TERM_VICTIM,

    /* Binders: `locals`, a domain for each (a range, set, list or units), and last the body. */
    TERM_ALL,
    TERM_ANY,
    TERM_COUNT_OF,
    TERM_SUM_OF,
    TERM_MINIMUM_OF,
    TERM_MAXIMUM_OF,
    TERM_XOR_OF,
    TERM_UNION_OF,    /* of sets or of relations */
    TERM_LIST_OF,     /* one flat list */
    TERM_FILTER,      /* {p in S: C}: one local, over a set */
    TERM_RELATION_OF, /* one local, over a set; the body is a set */
    TERM_LATTICE_OF,  /* over ranges */

    TERM_LATTICE, /* one to four numbers */
    TERM_TERRAIN, /* string, or list of strings; then perhaps the width and the height */
    TERM_SKEWED,  /* board */
    TERM_GRAPH,   /* TERM_STRINGs, all different */
} TermTag;

struct Term {
    TermTag tag;
    Span span;
    const Type *type;
    Terms operands;
    union {
        int64_t number;
        const char *text;
        const Local *local;
        const Variable *variable;
        const Definition *definition;
        Choice choice;
        Local **locals; /* one fewer than the operands */
    };
};

typedef enum {
    STATEMENT_LET,     /* `local`, mutable or not: its value */
    STATEMENT_ASSIGN,  /* place (a LOCAL, VARIABLE or INDEX term; a scalar or set), value; `x += e`
                          is spelt out as `x = x + e` */
    STATEMENT_PUT,     /* piece, set */
    STATEMENT_REMOVE,  /* set or unit; or set, piece */
    STATEMENT_SHIFT,   /* set or unit, set */
    STATEMENT_IF,      /* condition; `body`, `otherwise` */
    STATEMENT_FOR,     /* `local`: domain; `body` */
    STATEMENT_CALL,    /* a TERM_CALL of a procedure */
    STATEMENT_REQUIRE, /* condition; only in a prelude */
    STATEMENT_WRITTEN, /* strings, scalars other than units, and sets; only in a rule's prelude */
    STATEMENT_FORBID,  /* condition; only in the effects of a rule or a `do`, at any depth */
    STATEMENT_THEN,    /* `choice`: a rule and its given arguments, or a label and a point */
} StatementTag;

struct Statement {
    StatementTag tag;
    Span span;
    Terms operands;
    const Local *local;
    Block body, otherwise;
    Choice choice;
    uint32_t alternative; /* from 0; `then a or b` is a STATEMENT_THEN for each */
};

/* What a rule does. The prelude is its leading immutable `let`s, `require`s and `written`. */
typedef struct {
    Block prelude, effects;
} Action;

typedef struct {
    Local *local;
    Extent given; /* for `name: TYPE`, a scalar or a set; otherwise `given.type` is NULL */
    Term *domain; /* for `name in DOMAIN` */
} Parameter;

typedef struct {
    const char *name;
    Span span; /* of the name */
    bool is_step;
    Parameter *parameters;
    uint32_t parameter_count;
    Action action;
    bool is_compulsory;
} GeneralRule;

enum { LINE_MOVES = 1, LINE_CAPTURES = 2, LINE_STRIKES = 4 };

typedef struct {
    Span span;
    unsigned modes;    /* `reaches` is LINE_MOVES | LINE_CAPTURES */
    const char *label; /* or NULL */
    bool is_compulsory;
    Term *relation;
    Span action_span; /* the `do` block; empty without one */
    Local *from, *to; /* as the action sees them */
    Action action;
} PieceLine;

typedef struct {
    Span span;
    Local *from;
    bool uses_from;
    Term *region; /* a set */
    uint32_t *kinds;
    uint32_t kind_count;
} Promotion;

typedef struct {
    const char *name, *letter;
    Span span; /* of the name */
    bool is_neutral;
    Term *value, *units, *aims; /* two numbers and a set; each may be NULL */
    PieceLine *lines;
    Promotion *promotions;
    uint32_t line_count, promotion_count;
} PieceKind;

typedef enum { TARGET_WIN, TARGET_LOSS, TARGET_DRAW, TARGET_SCORE } TargetTag;

typedef struct {
    TargetTag tag;
    Span span;
    int side; /* NO_INDEX for both */
    Term *condition, *score;
} Target;

typedef struct {
    Repetition rule;
    Span span;
    Target ending;                        /* without a condition; unless it is forbidden */
    Term *occurrences, *when;             /* each may be NULL */
    bool compares_all;                    /* there is no `of`; otherwise: */
    bool compares_pieces, compares_mover; /* and these variables: */
    const Variable **variables;
    uint32_t variable_count;
} RepetitionRule;

/* One step of a combination of goals, with the arguments of a GOAL_PART. */
typedef struct {
    GoalStep step;
    Terms arguments;
} GoalPart;

typedef enum {
    CLAUSE_ACHIEVED,
    CLAUSE_FAILED,
    CLAUSE_NEEDS,
    CLAUSE_TRIES,
    CLAUSE_MATTERS,
    CLAUSE_TOTAL
} GoalClause;

/* A goal has either clauses or parts. */
typedef struct {
    GeneralRule signature;       /* without an action; each parameter is a scalar with a domain */
    Term *clauses[CLAUSE_TOTAL]; /* two conditions, a number and two lists of sets; each may be NULL */
    Local *order, *zone;         /* as the hints see them */
    GoalPart *parts;
    uint32_t part_count;
} DeclaredGoal;

/* A `try`: the moves whose last point is in `to`, and whose first is in `from`. */
typedef struct {
    bool names_rule; /* only the moves of `choice`, a rule or a kind */
    Choice choice;
    Term *from, *to; /* sets; NULL for any point */
} TryClause;

/* A model, or a plan, which has its goal's parameters. */
typedef struct {
    GeneralRule signature; /* its prelude is the `let`s and `when`s, and its effects are `assume` */
    ModelRule rule;        /* without the signature; its strings are the compilation's */
    GoalPart goal;
    Term *value, *risk, *effort; /* numbers; each may be NULL */
    Local *change;               /* as `value` sees it */
    Local *zones[INPUT_COUNT];   /* `protected` and `intercepted`, or NULL where they are not used */
    TryClause *attempts;
    uint32_t attempt_count;
    Terms features;
} DeclaredModel;

typedef struct {
    DeclaredModel *models;
    Concept *concepts;
    ConceptLink *links;
    uint32_t model_count, concept_count, link_count;
    Term *evaluation; /* `evaluate ... for models`, or NULL */
} DeclaredStrategy;

typedef struct {
    Span span;
    const Source *game_file; /* which may be a variant of the one that declares the board */
    Term *shape;             /* of TYPE_BOARD; NULL if the game has no board */
    const char *letters;     /* of `names "..."`, distinct ASCII letters; or NULL */
    bool has_digit_names, is_shared;
    Terms wraps; /* numbers */
} BoardPlan;

/* A clause of `display`. Its arguments are constant, and a name among them has become a TERM_STRING. */
typedef struct {
    const char *word;
    Terms arguments;
} TypedHint;

typedef struct {
    const char *title;
    Span span; /* of the `game` declaration */
    const char *sides[SIDE_COUNT];
    TurnOrder turn_order;
    Term *holes, *obstacles; /* sets, or NULL */

    Definition **params;
    PieceKind *kinds;
    Variable **variables;
    GeneralRule *rules;
    Choice *compulsory; /* from `compulsory NAME` declarations */
    Target *targets;
    RepetitionRule *repetitions;
    uint32_t param_count, kind_count, variable_count, rule_count, compulsory_count, target_count;
    DeclaredGoal *goals;
    DeclaredStrategy strategy;
    uint32_t repetition_count, goal_count;

    Block start, each_move, after_move, resolve, settle; /* each sort's blocks, joined */
    Terms forbids;                                       /* conditions */
    Term *quiet_turns, *quiet_unless;                    /* `draw after`: a number and a condition, or NULL */
    Term *evaluation;                                    /* a number, or NULL */
    Terms probes; /* the `expect` conditions of the file's tests, in order */

    const TypedClaims *claims;
    TypedHint *hints;
    uint32_t hint_count;

    bool has_then; /* whether any statement is a `then` */
    bool uses_touched, uses_captured, uses_moved, uses_victim;
} TypedGame;

#endif
