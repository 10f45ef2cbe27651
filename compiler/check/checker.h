/* What the checker's files share: its state, and the means of reporting and of building terms. */
#ifndef ABG_CHECK_CHECKER_H
#define ABG_CHECK_CHECKER_H

#include "compiler/check/check.h"
#include "compiler/check/codes.h"
#include "compiler/check/name_table.h"
#include "compiler/check/types.h"

/* What a piece of source may depend on or do. Each place allows only some of these. */
typedef enum {
    USE_EFFECT,
    USE_THEN,
    USE_FORBID,
    USE_OLD,
    USE_STATE,
    USE_SIDE,
    USE_TOUCHED, /* these four are the record of the turn, and make the state larger */
    USE_CAPTURED,
    USE_MOVED,
    USE_VICTIM,
    USE_COUNT
} Use;

typedef unsigned Uses;
#define USES(use) (1U << (use))

enum {
    ALLOW_CONSTANT = 0,
    ALLOW_BETWEEN_TURNS = USES(USE_STATE) | USES(USE_SIDE),
    ALLOW_READING =
        ALLOW_BETWEEN_TURNS | USES(USE_TOUCHED) | USES(USE_CAPTURED) | USES(USE_MOVED) | USES(USE_VICTIM),
    ALLOW_EFFECTS = ALLOW_READING | USES(USE_EFFECT),
    ALLOW_RULE = ALLOW_EFFECTS | USES(USE_THEN) | USES(USE_FORBID),
};

typedef struct {
    Uses uses;
    Span origins[USE_COUNT]; /* where each first arose */
} Usage;

enum { MAX_RULES = 1 << RULE_BITS };

/* How deep a piece of source goes, through whatever it uses. */
typedef struct {
    uint32_t calls, terms;
} Depth;

typedef struct {
    Definition definition;
    Usage usage;
    Depth height;
    uint32_t size; /* as in its frame */
    bool has_failed;
} Instance;

typedef enum {
    SYMBOL_DEFINITION, /* a param, const, let or fn */
    SYMBOL_ENUM,
    SYMBOL_CONSTANT, /* a side, a kind or an enum's member */
    SYMBOL_VARIABLE,
    SYMBOL_RULE,
    SYMBOL_LABEL,
} SymbolTag;

typedef struct Scope Scope;
typedef struct Symbol Symbol;

struct Symbol {
    SymbolTag tag;
    const Node *name, *declaration;
    const Scope *scope;
    const Type *type; /* of a constant, an enum's members, or a variable once that is known */
    uint32_t index;   /* of a constant, a variable or a rule */
    Symbol *owner;    /* a member's enum */
    Instance **instances;
    uint32_t instance_count;
    bool is_used;
};

/* The names of a library, or of a game with its ancestors. */
struct Scope {
    const Module *module;
    NameTable table;
    Symbol **symbols;
    const Scope **visible; /* the libraries that it imports, directly or not */
    uint32_t symbol_count, visible_count;
};

typedef struct Binding Binding;
struct Binding {
    Local *local;
    Local *piece; /* for `let k = my.king`, which is a set, the piece as `put` needs it; or NULL */
    bool is_used, is_parameter;
    uint32_t count; /* of this and the outer ones */
    Binding *outer;
};

/* The game's own declarations are checked in the outermost frame, and each definition in another. */
typedef struct Frame Frame;
struct Frame {
    Frame *caller;
    const Symbol *symbol;
    Span call;
    Terms arguments;    /* of a function's call */
    Local **parameters; /* one for each */
    const Scope *scope;
    Binding *bindings;
    Uses allowed;
    const char *place; /* such as "a piece's value" */
    Usage usage;
    Depth deepest;
    uint32_t size;        /* terms and statements so far, with the definitions that they use written out */
    bool forgives_points; /* a name like a point's that is not on the board fails in silence */
};

struct Checker {
    CheckRequest request;
    Arena *arena;
    Diagnostics *diagnostics;
    Error *error;

    Nodes declarations; /* the game's, with those that it inherits */
    Scope *scope;       /* the game's */
    Scope rules;        /* the rules and the lines' labels, whose names clash with no others */
    Scope **libraries;
    Binding **lets; /* the local names to warn of if they stay unused */
    uint32_t library_count, let_count;

    NameTable missing_imports; /* the libraries that have been asked for, each once for a file */

    Frame *frame, outermost;
    Depth depth;
    uint32_t definition_count, goal_tree_steps;
    uint32_t failure_count; /* errors, with those passed over in silence */

    const Node *board_declaration; /* or NULL */
    NameTable graph_points;        /* the names in `board graph(...)` */
    bool is_board_stage;
    bool is_in_test;
    const Board *board; /* NULL in the board's stage, and after it if that failed */
    BoardPlan plan;
    TypedGame game;
};

/* Reports an error. One inside the standard library is shown at the user's call. */
Diagnostic *checker_report(Checker *checker, CheckCode code, Span span, const char *format, ...)
    PRINTF_LIKE(4);

/* Reports that `what` was already given at `first`. */
void checker_report_twice(Checker *checker, Span span, Span first, const char *what);

/* Reports that the word already means something where this name would be used. */
void checker_report_unfit_name(Checker *checker, const Node *name);

/* Offers `text` in place of `span`, unless that is in the standard library. */
void checker_offer_fix(Diagnostic *diagnostic, Span span, const char *text);

/* Asks "did you mean" and offers that fix, unless `meant` is NULL. Returns whether it did. */
bool checker_suggest(Checker *checker, Diagnostic *diagnostic, Span span, const char *meant);

/* Returns the source of the span. */
const char *checker_source(Checker *checker, Span span);

/* Returns the source of the span in backquotes, or "this" if it is long. */
const char *checker_quote(Checker *checker, Span span);

/* Begins a part of the game's own declarations, with no local names. */
void checker_enter(Checker *checker, Uses allowed, const char *place);

/* Notes what `span` does, or what it calls does, and reports what this place does not allow. */
void checker_use(Checker *checker, Uses uses, Span span);
void checker_use_all(Checker *checker, const Usage *usage, Span span);

/* Notes that source at the present depth goes `height` deeper. Returns false after reporting that
 * this is too deep. */
bool checker_reach(Checker *checker, Depth height, Span span);

/* Adds to the frame's size. Returns false, reporting it once, if that is then too large. */
bool checker_grow(Checker *checker, uint32_t size, Span span);

/* Reports that there are too many of `what`, if `count` is the first beyond MAX_RULES. */
void checker_limit_count(Checker *checker, uint32_t count, const char *what, Span span);

typedef enum { NEED_NOTHING, NEED_BOARD, NEED_LATTICE } Need;

/* Returns whether the game has, by now, the board that `span` needs. Otherwise it is an error. */
bool checker_need(Checker *checker, Need need, Span span);

/* Returns whether the node is that name. */
bool node_is_word(const Node *node, const char *word);

/* Returns a term with `operands`, which it keeps; a failed one if any of them or the type has failed. */
Term *term_of(Checker *checker, TermTag tag, Span span, const Type *type, Terms operands);

/* The same for up to two operands, the missing ones NULL. */
Term *term_new(Checker *checker, TermTag tag, Span span, const Type *type, Term *first, Term *second);

/* Return a scalar; a string; the value of a local; a term whose error is already reported. */
Term *term_scalar(Checker *checker, Span span, const Type *type, int64_t number);
Term *term_string(Checker *checker, Span span, const char *text);
Term *term_local(Checker *checker, Span span, const Local *local);
Term *term_failure(Checker *checker, Span span);

/* Returns the range of the first `count` values of a type. */
Term *term_all_of(Checker *checker, Span span, const Type *type, uint32_t count);

/* Returns whether the term has an error that is already reported. */
static inline bool term_failed(const Term *term) {
    return term->type->tag == TYPE_ERROR;
}

/* Appends a term. */
void terms_add(Checker *checker, Terms *terms, Term *term);

#endif
