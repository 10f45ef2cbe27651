/* A compiled game: its description and its code. Nothing in it changes once it is built or loaded. */
#ifndef ABG_IR_PROGRAM_H
#define ABG_IR_PROGRAM_H

#include "runtime/base/arena.h"
#include "runtime/ir/board.h"
#include "runtime/ir/opcode.h"

enum {
    SIDE_COUNT = 2,
    NO_INDEX = -1,      /* no field, no function, no kind */
    MAX_ARRAY_RANK = 3, /* indexes of one variable */
    MAX_BLOCK_DEPTH = 256,
    MAX_RECURSION = 1024, /* calls of recursive functions that may be open at once */
    MAX_STATE_SIZE = 1 << 26,
};

typedef enum {
    DOMAIN_INT,
    DOMAIN_BOOL,
    DOMAIN_POINT, /* a slot, or NOWHERE */
    DOMAIN_KIND,  /* an index into the kinds, or NO_INDEX for `nothing` */
    DOMAIN_SIDE,
    DOMAIN_NAMED, /* an enum, or a choice from a list: value v is labels[v], and low is 0 */
    DOMAIN_SET,
} DomainType;

/* The values that a variable, an array's index or a move's argument may take. */
typedef struct {
    DomainType type;
    int64_t low, high;         /* both included; 0 for a set */
    const char *const *labels; /* DOMAIN_NAMED only */
} Domain;

typedef enum {
    FIELD_MOVER,    /* the side to move */
    FIELD_PIECES,   /* the set of one side's pieces of one kind */
    FIELD_UNITS,    /* instead, a point for each unit; NOWHERE once it is withdrawn */
    FIELD_VARIABLE, /* a `var` */
    FIELD_TURN,     /* a turn under way; between turns it has the value that ENTRY_BLANK gives it */
    FIELD_QUIET,    /* the turns counted by `draw after`; outside the state's identity */
} FieldRole;

/* A part of the state: `length` elements of `size` bytes from `offset`, which `size` divides (8 does
 * for a set). An integer is signed, of 1, 2, 4 or 8 bytes; a set is the board's words. */
typedef struct {
    const char *name;
    FieldRole role;
    Domain domain;
    uint32_t rank; /* a variable's elements are in row-major order of these; 0 for other fields */
    Domain indexes[MAX_ARRAY_RANK];
    uint32_t offset, size, length;
    bool is_compared; /* by the repetition rule */
    bool is_tally;    /* a variable that is only added to, and that nothing reads */
} Field;

typedef struct {
    const char *name;
    const char *letter; /* as declared; by convention the first side's is upper case */
    int64_t value;
    bool is_neutral;
    bool has_reach;             /* it has a moves, captures, reaches or strikes rule */
    int32_t fields[SIDE_COUNT]; /* PIECES or UNITS; a neutral kind has one field, given twice */
} Kind;

/* A move is a rule's index in its low RULE_BITS bits, and the rule's arguments above them. */
typedef int64_t Move;
enum { RULE_BITS = 10, NO_MOVE = -1 };

/* The argument is domain.low plus the `bits` bits of the move from `shift` up. */
typedef struct {
    const char *name;
    Domain domain;
    uint32_t shift, bits;
} RuleParameter;

/* A piece's rule has the parameters `from` and `to`, and then `becomes` (a kind, or NO_INDEX) if the
 * piece can change kind. In a concurrent turn a unit that stays has `from` equal to `to`. */
typedef struct {
    const char *name;
    int32_t kind;    /* the piece whose rule it is, or NO_INDEX for a `move` or a `step` */
    bool is_strike;  /* the piece stays on `from` */
    bool is_written; /* ENTRY_SPELL gives its text */
    uint32_t parameter_count;
    const RuleParameter *parameters;
} Rule;

/* A combination of goals is a list of these, with each operator after its operands. */
typedef enum { GOAL_PART, GOAL_AND, GOAL_OR, GOAL_NOT } GoalOperator;
typedef struct {
    GoalOperator operation;
    uint32_t goal; /* of a GOAL_PART */
} GoalStep;

/* A `goal`. With its arguments it is an *instance*, which is packed as a move is. The one named `win` has
 * only hints, since the rules say when it is achieved. */
typedef struct {
    Rule signature;
    uint64_t unit_parameters; /* a bit for each parameter that is a unit's number */
    bool has_needs, has_tries, has_matters;
    uint32_t step_count; /* 0 unless it combines others */
    GoalStep *steps;
} GoalRule;

enum { MAX_GOAL_PARAMETERS = 16, MAX_TIERS = 8 };

/* What ENTRY_GOAL_TEST returns instead of a number of moves. */
enum { TESTED_ACHIEVED = -1, TESTED_FAILED = -2 };

/* What ENTRY_GOAL_BIND is asked: one of these, plus BIND_TOTAL times the index of a parameter or a step. */
enum {
    BIND_FITS,  /* whether the argument is in its domain, given that the earlier ones are */
    BIND_PLACE, /* the point of the argument, which is a unit */
    BIND_PART,  /* the instance that the step names, or NO_MOVE if an argument is out of range */
    BIND_TOTAL,
};

/* A pattern is a model with `features`: `abg learn` makes rules from it, and the search leaves it out. */
typedef enum { ROLE_MODEL, ROLE_PATTERN, ROLE_PLAN } ModelRole;

/* A `model` or a `plan`. An instance is packed as a move is; a plan's has the arguments of its goal's. */
typedef struct {
    Rule signature;
    ModelRole role;
    int32_t goal, inverse; /* a goal, and a model; each may be NO_INDEX */
    bool has_tries, uses_change, uses_zones;

    /* A pattern's source, for the rules that are made from it. */
    const char *heading, *conditions, *effect; /* from its name to its brace; whole lines; whole lines */
    const char **features;
    uint32_t feature_count;
} ModelRule;

/* What ENTRY_MODEL_ASK is asked. Unless the instance matches, each answer is 0 and nothing is done. */
enum {
    QUERY_MATCHES, /* returns 1 */
    QUERY_ASSUME,  /* makes the state the predicted one */
    /* Returns `value`. The asker adds QUERY_TOTAL * (the change in the evaluation + LARGEST_CHANGE) to it. */
    QUERY_VALUE,
    QUERY_RISK,   /* returns `risk` */
    QUERY_EFFORT, /* returns `budget`, or 0 */
    QUERY_GOAL,   /* returns its goal's instance, or NO_MOVE if an argument is out of range */
    /* Emits for each `try` and rule: the rule, its first points, NO_MOVE, its last points, NO_MOVE. */
    QUERY_TRIES,
    QUERY_FEATURES, /* emits each feature */
    QUERY_TOTAL,
};
enum { LARGEST_CHANGE = 1 << 30, ANY_POINT = -2 /* emitted for a `try` in place of all the points */ };

/* The goal tree is the unfolding of these from concept 0, which is winning. */
typedef enum { CONCEPT_NOTION, CONCEPT_GOAL, CONCEPT_MODEL, CONCEPT_PLAN } ConceptSort;
typedef struct {
    const char *name;
    ConceptSort sort;
} Concept;

/* `from` depends on `to`: on the other side's if `swaps_sides`. A link that both helps and hinders is two. */
typedef struct {
    uint32_t from, to;
    bool hinders, swaps_sides;
} ConceptLink;

/* Words from the source, for faults and explanations. In a fault's text, `{}` stands for its value. */
typedef struct {
    const char *text;
    const char *file;   /* the name alone, without folders; "" if the note has no place */
    const char *source; /* that line of the file, trimmed */
    uint32_t line;
} Note;

typedef struct {
    const char *name, *value;
} Setting;

/* A clause of `display`, with its arguments sorted by type: a name is a text, and a relation is its pairs of
 * points. The word `param` gives a param's name, its type and its choices, or the ends of its range. Only
 * the web page reads these, and it trusts nothing in them. */
typedef struct {
    const char *word;
    uint32_t text_count, number_count, point_count;
    const char **texts;
    int64_t *numbers;
    Point *points;
} DisplayHint;

typedef struct {
    bool holds_sets;
    uint32_t length;
    const Word *entries; /* `length` integers, or as many sets one after another */
} Table;

/* Takes two integers, in integer registers 0 and 1, and returns one. Other registers are written
 * before they are read. Each cycle of calls passes through a recursive function; such a function
 * returns 0 at once if a fault is recorded, and records FAULT_RECURSION beyond MAX_RECURSION. */
typedef struct {
    const char *name;
    bool is_recursive;
    uint32_t int_registers, set_registers;
    uint32_t length;
    Instruction *code;
    uint32_t *tolls; /* toll.h works them out: one for each instruction and one for the whole; or NULL */
} Function;

/* An outcome is a verdict in its low VERDICT_BITS bits, and a number that is not negative above them. */
enum { VERDICT_ONGOING, VERDICT_DRAW, VERDICT_WIN /* plus the winning side */, VERDICT_BITS = 8 };

/* A tally has TALLY_BITS bits for the count of each verdict, and the number of moves above them. */
enum { TALLY_BITS = 8, TALLY_MOVES_SHIFT = TALLY_BITS * (VERDICT_WIN + SIDE_COUNT) };

/* Added to ENTRY_REACH's second argument; without them it is moving, forwards. The victim is of any
 * kind, unless REACH_VICTIM times one more than a kind is added too. */
enum { REACH_CAPTURING = 1, REACH_REVERSED = 2, REACH_VICTIM = 4 };
enum { INPUT_POINTS, INPUT_OBSTACLES, INPUT_COUNT };

/* What a game can be asked; `a` and `b` are the arguments, and a `piece` is kind * SIDE_COUNT + side. */
typedef enum {
    /* Hot entries, which native code provides. A finished game has no moves, the two draws aside. */
    ENTRY_MOVES,       /* emits each legal move once */
    ENTRY_COUNT,       /* returns how many there are */
    ENTRY_APPLY,       /* plays the legal move a */
    ENTRY_OUTCOME,     /* returns the outcome and its margin; the two history draws apply if a */
    ENTRY_EVALUATE,    /* returns the file's `evaluate` for side a, or 0 */
    ENTRY_CLAIM,       /* answers question a of claims.h */
    ENTRY_PLAY,        /* plays the legal move a and returns the outcome, without the history draws */
    ENTRY_PERFT,       /* returns the sum of the counts after each of the first a listed moves */
    ENTRY_RANDOM_MOVE, /* returns a legal move, each as likely, or NO_MOVE */
    ENTRY_PLAYOUTS,    /* runs a playouts from this state, each of at most b moves, and returns their
                          tally; only for a game without a repetition rule */
    ENTRY_PLAYOUT,  /* plays at most a random moves, remembering each state that can recur, with the history
                       draws applied; returns the verdict and the number of moves played */
    ENTRY_MOVES_AT, /* in an unfinished game, emits the legal moves but perhaps those whose only
                       argument is a point outside INPUT_POINTS */
    ENTRY_PASS,     /* between turns, gives the turn away and returns 1; or 0 if a `forbid` holds */

    /* For goals, a is an instance, and b is its owner plus SIDE_COUNT times a number n. A hint emits
     * MAX_TIERS times each of its points, plus the place in its list of the set that has the point. */
    ENTRY_GOAL_TEST,    /* returns a TESTED value, or else `needs` at order n - 1, or 0 if n is 0 */
    ENTRY_GOAL_TRIES,   /* emits `tries` at order n */
    ENTRY_GOAL_MATTERS, /* emits `matters`, with INPUT_POINTS as the zone */

    /* For models and plans, b is the owner plus SIDE_COUNT times a number n. The two inputs are the pieces
     * that have a protected zone, and those that have an intercepted one. */
    ENTRY_MODEL_MATCH,    /* emits the instances that match, of the models whose role is n */
    ENTRY_MODEL_ASK,      /* answers the QUERY n about instance a */
    ENTRY_MODEL_EVALUATE, /* returns the evaluation that models use */
    HOT_ENTRY_COUNT,

    ENTRY_BLANK = HOT_ENTRY_COUNT, /* makes a zeroed state one with no pieces and initial variables */
    ENTRY_START,                   /* makes a zeroed state the start, settled */
    ENTRY_SETTLE,                  /* runs `settle` on a loaded position */
    ENTRY_SPELL,                   /* says the text of move a, whose rule is written */
    ENTRY_WHY,       /* demands in order what move a, any value of a rule's parameters, needs in order
                        to be legal in an unfinished game; returns 0 at the first that fails, else 1. For
                        NO_MOVE it demands of each target in turn that it does not hold */
    ENTRY_REACH,     /* outputs where piece a goes in one step of mode b from INPUT_POINTS, alone on a
                        board with INPUT_OBSTACLES added to the fixed ones */
    ENTRY_AIMS,      /* outputs the points that piece a heads for; returns 1 if they are declared by `aims
                        at`, and 0 if derived, when enemy pieces are targets as well */
    ENTRY_PROBE,     /* returns whether the `expect` numbered a holds; only in a program built for tests */
    ENTRY_GOAL_BIND, /* answers the BIND question n */
    ENTRY_TOTAL
} Entry;

/* Returns whether the entry may write to its state. The engines keep any other from doing so. */
static inline bool entry_changes_state(Entry entry) {
    return entry == ENTRY_APPLY || entry == ENTRY_PLAY || entry == ENTRY_PLAYOUT || entry == ENTRY_PASS ||
           entry == ENTRY_CLAIM || entry == ENTRY_MODEL_ASK || entry == ENTRY_BLANK || entry == ENTRY_START ||
           entry == ENTRY_SETTLE;
}

typedef enum { TURNS_ALTERNATE, TURNS_ALTERNATE_TOGETHER, TURNS_TOGETHER } TurnOrder;

typedef enum {
    REPETITION_FREE,
    REPETITION_DRAWS,
    REPETITION_DECIDES, /* ends the game, and not always in a draw */
    REPETITION_FORBIDDEN,
} Repetition;

enum { MAX_CONDITIONS = 64, MAX_SYMMETRIES = 1024 };

/* Something that stays true of a game once it is true: neither side has a piece of `kind`, or every
 * element of the variable `field` is `value` (0 for an empty set). The other of the two is NO_INDEX. */
typedef struct {
    int32_t kind, field;
    int64_t value;
} Condition;

/* A map of states that the compiler proved to keep the rules: the image of a state has the images of
 * its successors, and the same outcome (with the winner changed if the sides are swapped). */
typedef struct {
    const char *name;
    const Point *images; /* by slot; a slot that is no point stays where it is */
    bool swaps_sides;
    uint64_t conditions; /* it holds in the states that meet these of the program's, a bit each */
} Symmetry;

/* A state is `state_size` bytes aligned to 8, with every byte outside a field zero. Two states are
 * the same position if their first `identity_size` bytes are equal. Both sizes are multiples of 8. */
typedef struct State State;

typedef struct Claims Claims;

typedef struct {
    Arena arena; /* owns everything below */
    const char *title;
    uint64_t edition; /* a hash of the source, which no new compiler changes */
    const char *sides[SIDE_COUNT];
    Board board;
    TurnOrder turn_order;
    Repetition repetition;
    bool has_evaluation; /* the file has an `evaluate` */
    bool orders_units;   /* the rules may tell units of one kind apart, as a `for` through them can */
    uint32_t state_size, identity_size;
    int32_t mover_field;
    int32_t pending_field; /* not 0 in the middle of a turn; NO_INDEX if every turn is one move */
    int32_t quiet_field;   /* or NO_INDEX */

    uint32_t setting_count, kind_count, field_count, rule_count, goal_count, note_count;
    Setting *settings; /* the params' values */
    Kind *kinds;
    Field *fields;
    Rule *rules;
    GoalRule *goals;
    uint32_t model_count, concept_count, link_count; /* 0 where a call has no use for them */
    ModelRule *models;
    Concept *concepts;
    ConceptLink *links;
    Note *notes;
    uint32_t hint_count;
    DisplayHint *hints;

    Claims *claims; /* NULL if the file makes none */

    uint32_t condition_count, symmetry_count;
    Condition *conditions;
    Symmetry *symmetries; /* without the identity */

    uint32_t integer_count, set_count, table_count, function_count;
    int64_t *integers;
    Word *sets; /* one after another */
    Table *tables;
    Function *functions;
    uint32_t entries[ENTRY_TOTAL]; /* a function each */
} Program;

/* Releases a program that came from malloc, with its arena. NULL is allowed. */
void program_free(Program *program);

/* Returns the set that a constant operand names. */
static inline const Word *program_set(const Program *program, Operand constant) {
    return program->sets + (size_t)operand_index(constant) * program->board.words;
}

/* Returns the index of the move's rule. */
static inline uint32_t move_rule(Move move) {
    return (uint32_t)(move & ((1 << RULE_BITS) - 1));
}

/* Returns one of the move's arguments, which lies in its domain whatever the move. */
static inline int64_t move_argument(Move move, const RuleParameter *parameter) {
    const int64_t argument =
        parameter->domain.low + (move >> parameter->shift & ((INT64_C(1) << parameter->bits) - 1));
    return argument < parameter->domain.high ? argument : parameter->domain.high;
}

#endif
