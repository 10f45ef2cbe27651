/* The syntax tree: a file as it was written, with nothing resolved. It lives in an arena. */
#ifndef ABG_SYNTAX_TREE_H
#define ABG_SYNTAX_TREE_H

#include "compiler/syntax/source.h"

/* The comment on each kind gives the members that it uses; `?` marks one that may be NULL. The rest
 * are zero. `name` and `label` are always NODE_NAMEs, and `body` is always a NODE_BLOCK. */
typedef enum {
    NODE_ERROR, /* a declaration that could not be read, already reported. `name`?: what it declared */
    NODE_FILE,  /* `items`: the declarations */

    /* Declarations. A module is a NODE_NAME or a NODE_STRING. */
    NODE_VERSION,    /* `value`: a NODE_NUMBER */
    NODE_GAME,       /* `value`: the title, a NODE_STRING; `right`?: the module that it extends */
    NODE_IMPORT,     /* `items`: modules */
    NODE_WITHOUT,    /* `items`: names, `forbid` among them */
    NODE_PARAM,      /* `name`, `domain`?, `value` */
    NODE_CONST,      /* `name`, `value` */
    NODE_LET,        /* `name`, `value`; also a statement */
    NODE_FUNCTION,   /* `name`; `items`: names; and either `value` or `body` */
    NODE_ENUM,       /* `name`; `items`: names */
    NODE_BOARD,      /* `value`; `items`: NODE_CLAUSEs and NODE_WITHs */
    NODE_SIDES,      /* `items`: names */
    NODE_TURNS,      /* `form`: ALTERNATE, ALTERNATE_TOGETHER or TOGETHER */
    NODE_PIECE,      /* `name`, `is_neutral`; `left`?: the letter, a NODE_STRING; `value`?; `right`?: the
                        units; `items`: NODE_LINEs, NODE_PROMOTIONs and NODE_AIMS */
    NODE_VARIABLE,   /* `name`; `items`: the indexes; `domain`: the type; `value`? */
    NODE_MOVE,       /* `name`, `is_compulsory`; `items`: NODE_BINDINGs and NODE_GIVENs; `body` */
    NODE_STEP,       /* `name`; `items`: NODE_BINDINGs and NODE_GIVENs; `body` */
    NODE_COMPULSORY, /* `items`: names */
    NODE_HOOK,       /* `form`: START, EACH_MOVE, AFTER_MOVE, RESOLVE or SETTLE; `body` */
    NODE_FORBID,     /* `label`?, `condition`; also a statement, which has no label */
    NODE_TARGET,     /* `label`?; `form`: WIN, LOSS, DRAW or SCORE; `value`?: the score; `name`?: the
                        side; `condition` */
    NODE_REPETITION, /* `form`: FORBIDDEN, or that of `body`, a NODE_TARGET without a condition;
                        `value`?: the occurrences; `items`: the names after `of`; `condition`? */
    NODE_DRAW_AFTER, /* `value`: the turns; `condition`? */
    NODE_EVALUATE,   /* `value` */
    NODE_GOAL,       /* `name`; `items`: NODE_BINDINGs and NODE_GIVENs; and either `body`, of NODE_CLAUSEs, or
                        `value`, which combines other goals; `avoids G` is read as `= not G` */
    NODE_MODEL,  /* `name`; `items`: NODE_BINDINGs and NODE_GIVENs; `value`?: its goal; `body`, of NODE_LETs
                    and NODE_CLAUSEs, of which `assume` has a `body` */
    NODE_PLAN,   /* the same, with a goal and no `items` */
    NODE_SERVES, /* `left`: a goal's name; `items`: parameters, which are a mistake; `value` */
    NODE_APPRAISAL, /* evaluate `value` for `right` */
    NODE_DISPLAY,   /* `items`: NODE_CLAUSEs and NODE_WITHs */
    NODE_TEST,      /* `value`: the title, a NODE_STRING; `items`: NODE_CLAUSEs and NODE_WITHs */

    /* Claims, and the clauses of a mapping beside NODE_WITH, NODE_CONST, NODE_LET and NODE_FUNCTION. */
    NODE_POSITIONAL, /* `value` */
    NODE_REDUCIBLE,  /* `items`: NODE_CLAUSEs and NODE_WITHs */
    NODE_STRATEGY,   /* `condition` */
    NODE_MAPPING,    /* `name`; `left`?: the source, a module; `right`: the image, another; `items` */
    NODE_RELATE,     /* `condition` */
    NODE_IMAGE,      /* `body` */
    NODE_MOVE_AS,    /* `left` as `right`: NODE_NEXT_STEPs */
    NODE_REVERSIBLE, /* `value`?: the rank */

    /* Their parts. */
    NODE_CLAUSE,    /* `name`: any word; `items`: expressions */
    NODE_WITH,      /* `name`, `value` */
    NODE_LINE,      /* `form`: MOVES, CAPTURES, REACHES or STRIKES; `is_compulsory`, `label`?; `value`: the
                       relation; `body`?: the `do` block */
    NODE_PROMOTION, /* `value`: the region; `items`: names */
    NODE_AIMS,      /* `value` */
    NODE_BINDING,   /* name in domain: `name`, `domain` */
    NODE_GIVEN,     /* name: type: `name`, `domain` */

    /* Statements, with NODE_LET, NODE_FORBID, and a NODE_CALL whose `left` is a name. */
    NODE_BLOCK,     /* `items`: statements */
    NODE_LOCAL,     /* a local `var`: `name`, `value` */
    NODE_ASSIGN,    /* `left`: a name, or NODE_INDEXes of one; `operation`: NONE for plain `=`, or ADD,
                       SUBTRACT, UNION or INTERSECT; `value` */
    NODE_PUT,       /* put `left` on `right` */
    NODE_REMOVE,    /* remove `left` from `right`? */
    NODE_SHIFT,     /* shift `left` to `right` */
    NODE_REQUIRE,   /* `condition` */
    NODE_WRITTEN,   /* `items` */
    NODE_THEN,      /* `items`: NODE_NEXT_STEPs */
    NODE_NEXT_STEP, /* `name`; `items`: the arguments */
    NODE_IF,        /* `condition`, `body`; `right`?: after `else`, a NODE_BLOCK or a NODE_IF */
    NODE_FOR,       /* `name`, `domain`, `body` */
    NODE_RETURN,    /* `value` */

    /* Expressions. Parentheses leave no node. A binder is the only member of its parent's `items`. */
    NODE_NAME,        /* `text` */
    NODE_NUMBER,      /* `number`, from 0 to 2^62 */
    NODE_STRING,      /* `text`, without its quotes and escapes */
    NODE_TRUTH,       /* `number`: 1 for `true`, 0 for `false` */
    NODE_CONDITIONAL, /* if `condition` then `left` else `right` */
    NODE_UNARY,       /* `operation`: NOT or NEGATE; `value` */
    NODE_BINARY,      /* `left`, `operation`, `right` */
    NODE_CALL,        /* `left`: what is called; `items`: the arguments */
    NODE_INDEX,       /* `left`[`right`] */
    NODE_MEMBER,      /* `left`.`name` */
    NODE_LIST,        /* [`items`] */
    NODE_SET,         /* {`items`} */
    NODE_BINDER,      /* `items`: NODE_BINDINGs; `value`: what follows the colon */
} NodeKind;

typedef enum {
    OPERATION_NONE,
    OPERATION_NOT,
    OPERATION_NEGATE,
    OPERATION_SEQUENCE, /* -> */
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_REMAINDER,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_INTERSECT,
    OPERATION_UNION,
    OPERATION_RANGE,
    OPERATION_EQUAL,
    OPERATION_NOT_EQUAL,
    OPERATION_LESS,
    OPERATION_LESS_EQUAL,
    OPERATION_GREATER,
    OPERATION_GREATER_EQUAL,
    OPERATION_IN,
    OPERATION_NOT_IN,
    OPERATION_AND,
    OPERATION_OR,
} Operation;

/* The words that choose between the forms of one kind of node. */
typedef enum {
    FORM_NONE,
    FORM_ALTERNATE,
    FORM_ALTERNATE_TOGETHER,
    FORM_TOGETHER,
    FORM_START,
    FORM_EACH_MOVE,
    FORM_AFTER_MOVE,
    FORM_RESOLVE,
    FORM_SETTLE,
    FORM_WIN,
    FORM_LOSS,
    FORM_DRAW,
    FORM_SCORE,
    FORM_FORBIDDEN,
    FORM_MOVES,
    FORM_CAPTURES,
    FORM_REACHES,
    FORM_STRIKES,
} Form;

typedef struct Node Node;

typedef struct {
    Node **items;
    uint32_t count;
} Nodes;

struct Node {
    NodeKind kind;
    Operation operation;
    Form form;
    bool is_neutral, is_compulsory;
    bool is_parenthesised; /* then the span takes in the parentheses, unless it is a name */
    uint16_t height;       /* the longest way down to a leaf; never above MAX_TREE_HEIGHT */
    Span span;             /* the whole of it */
    const char *text;
    int64_t number;
    Node *name, *label;
    Node *value, *domain, *condition, *body, *left, *right;
    Nodes items;
};

/* Brackets and blocks nest at most MAX_NESTING deep. With chains of operators, a tree may be higher. */
enum { MAX_NESTING = 200, MAX_TREE_HEIGHT = 1000 };

/* Calls `visit` on each node that stands directly below this one. */
void node_visit_children(const Node *node, void (*visit)(const Node *child, void *context), void *context);

#endif
