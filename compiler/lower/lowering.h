/* What the parts of lowering share: values, the point of view, and the game's plan. Lowering runs the
 * typed tree; whatever is constant is worked out now, and the rest leaves instructions behind. */
#ifndef ABG_LOWER_LOWERING_H
#define ABG_LOWER_LOWERING_H

#include "compiler/builder/algebra.h"
#include "compiler/check/typed.h"
#include "compiler/syntax/diagnostics.h"

enum {
    MAX_MEMBERS = 65536, /* of a list, or of a domain that must be constant */
    MAX_INSTRUCTIONS = 2000000,
    MAX_WORK = 20000000, /* terms worked out, and so many more for each slot: */
    MAX_WORK_A_SLOT = 100,
    MAX_LIST_SIZE = 1 << 20,     /* members, with those of the lists within it */
    MAX_RELATION_SIZE = 20000,   /* tests, unions, sequences and repeats */
    LARGEST_TABLED_BOARD = 4096, /* slots; a table has a set for each */
};
#define LARGEST_STORED_NUMBER (INT64_C(1) << 31)

/* The codes of lowering's diagnostics. */
enum {
    CODE_NOT_CONSTANT = 401,
    CODE_OUT_OF_RANGE,
    CODE_TOO_LARGE,
    CODE_BAD_BOARD,
    CODE_LOOKS_IN_A_CIRCLE,
    CODE_TWO_REPETITIONS,
    CODE_NAME_TAKEN,
    CODE_UNREADABLE_MOVE,
    CODE_UNTRIED_STEP,
    CODE_HIDDEN_REPETITION,
    CODE_NEVER_MOVES = 951,
    CODE_NEVER_HOLDS,
    CODE_NEVER_PLACED,
    CODE_SAME_START,
};

typedef struct Relation Relation;

typedef enum {
    VALUE_SCALAR,
    VALUE_SET,
    VALUE_RELATION,
    VALUE_PIECE, /* also the domain of its units */
    VALUE_RANGE,
    VALUE_LIST,
    VALUE_ARRAY,
    VALUE_STRING,
    VALUE_BOARD,
    VALUE_CELL, /* a local variable, as it is bound */
} ValueTag;

typedef struct Value Value;
struct Value {
    ValueTag tag;
    union {
        Int scalar;
        Set set;
        const Relation *relation;
        struct {
            Int side, kind;
        } piece;
        struct {
            Int low, high;
        } range;
        /* A list chosen during play may be shorter than `count`; it then repeats its first member. */
        struct {
            const Value *members;
            uint32_t count;
            Int length;
            uint32_t size; /* the members, with those of the lists within it */
        } list;
        struct {
            int32_t field;
            uint32_t depth; /* indexes given so far */
            Int element;
        } array;
        const char *text;
        Board *board;
        Cell cell;
    };
};

typedef struct Binding Binding;
struct Binding {
    const Local *local;
    Value value;
    const Binding *outer;
};

/* Which copy of the state a rule reads; only `resolve` has more than one. */
typedef enum { READING_PRESENT, READING_ARRIVALS, READING_OLD } Reading;

/* `resolve` is run once for each of these, so that the order of its writes, and of the sides, tells little.
 */
typedef enum { PHASE_WITHDRAW, PHASE_SHIFT, PHASE_PUT } Phase;

/* A run of `resolve`. */
typedef struct {
    Phase phase;
    const Operand *old_record, *arrival_record; /* by field: the turn's record, before any of its writes */
} Resolution;

/* Targets are compiled once for each answer, so that `stuck` costs nothing there. */
typedef enum { STUCK_UNKNOWN, STUCK_NO, STUCK_YES } Stuckness;

typedef struct Judge Judge;
typedef struct KeptClosures KeptClosures;
typedef struct Lookup Lookup;

/* A piece's line whose relation is being worked out. */
typedef struct OpenLine OpenLine;
struct OpenLine {
    const PieceLine *line;
    int side;
    const OpenLine *outer;
};

/* Stands in for the board after any step from the points `lifted`: at its emptiest, and for `pieces`
 * perhaps at its fullest. */
typedef struct {
    Set lifted;
    bool fills_pieces;
} Supposition;

/* An argument of a move, known without unpacking it. */
typedef struct KnownArgument KnownArgument;
struct KnownArgument {
    Int move, value;
    const RuleParameter *parameter; /* NULL for the index of its rule */
    const KnownArgument *next;
};

/* The point of a move's argument that was empty while the pieces stood on `occupied`. */
typedef struct {
    Set point, occupied;
} Vacancy;

/* From where a term is read. It is saved and restored by copying. */
typedef struct {
    int me, mover;
    const Binding *bindings;
    Span user_call;    /* the game's own call, while inside the library */
    Int guard;         /* faults count only where this holds */
    bool is_turn_over; /* the state still holds the record of a turn that has ended */
    Reading reading;
    const Resolution *resolution; /* or NULL */
    Stuckness stuckness;
    Set obstacles;
    const OpenLine *open_lines;
    uint32_t copies;      /* how many times unrolling has multiplied this code */
    const Cell *is_legal; /* while a move is tried: no `forbid` has ruled it out yet, so faults count */
    const Judge *judge;   /* hears `forbid` statements; NULL while a move is really made */
    const Supposition *supposition; /* or NULL for the board as it is */
    const KnownArgument *known_arguments;
    const Vacancy *vacancy; /* or NULL */
    const Set *focus;       /* or NULL; a move whose only argument is another point need not be offered */
    KeptClosures *closures; /* or NULL, where none are kept */
} View;

/* A rule of the program: a `move` or `step`, or those lines of a piece that have one effect. */
typedef struct {
    const GeneralRule *general; /* or NULL */
    uint32_t kind;
    const PieceLine **lines;
    uint32_t line_count;
    bool has_forbid, has_then;
    bool has_late_test; /* a `require` breaks up its groups, and so is skipped for proposed moves */
    bool is_offered;    /* some code that can run offers a move by it */
    Rule *encoding;
} MoveRule;

/* What a `then` may name. Its number in a step field is its index plus 1. */
typedef struct {
    Choice choice;
    int32_t *fields; /* for the given arguments, or the label's point */
    uint32_t field_count;
} Continuation;

/* The fields that are not named by the program itself. Each is NO_INDEX where the game needs none. */
typedef struct {
    int32_t *variables;           /* by Variable.number */
    int32_t *arrivals, *snapshot; /* by field, in concurrent turns */
    int64_t *first_units;         /* by field: the number of its first unit among all */
    int64_t unit_count;
    int32_t *steps; /* a field for each alternative of a `then`; the first is the pending field */
    uint32_t step_count;
    int32_t touched, captured, moved, victim;
} Layout;

typedef struct Routine Routine;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Error *error;
    const TypedGame *game;   /* NULL while the board is worked out */
    const Source *game_file; /* while the board is made */
    Program *program;
    Builder *code;
    Span span; /* of the game as a whole */
    View view;

    Layout layout;
    MoveRule *rules;
    Continuation *continuations;
    uint32_t rule_count, continuation_count;
    const RepetitionRule *repetition; /* or NULL */
    int64_t occurrences, quiet_turns;
    bool has_probes;
    struct {
        uint64_t era;
        Reading reading;
        Set points;
    } occupied; /* as last worked out */
    struct {
        bool are_known;
        bool *by_rule; /* what only_uncovers() answers */
    } pins[SIDE_COUNT];

    Index routine_index, note_index, memo_index;
    Routine *open_routine; /* the innermost being written */
    Routine **routines;    /* by function */
    Index offset_index;    /* from an offset's distances to its place among the memos, plus 1 */
    Index costly_filters;  /* by term: trying it for constancy made too many sets */
    Index lookup_index;    /* from a relation's shape to its place among the lookups, plus 1 */
    Value *memos;
    Lookup **lookups;
    uint32_t memo_count, lookup_count;

    uint64_t work, fault_count, piece_reads, stuck_reads;
    bool *filled_fields; /* by field: some code puts a piece there */
    bool *live_targets;  /* by target: it can hold */
    bool stuck_outranks; /* a target that reads `stuck` comes before one that can hold without it */
    bool is_surveying;   /* the code is only for its bounds, and calls nothing */
    bool is_exhausted;   /* a limit was passed: terms give placeholders */
} Lowering;

/* Wrap a builder's value. */
static inline Value scalar_value(Int scalar) {
    return (Value){.tag = VALUE_SCALAR, .scalar = scalar};
}
static inline Value set_value(Set set) {
    return (Value){.tag = VALUE_SET, .set = set};
}
static inline Value relation_value(const Relation *relation) {
    return (Value){.tag = VALUE_RELATION, .relation = relation};
}

/* Returns the operand of a scalar or a set. */
static inline Operand value_operand(Value value) {
    return value.tag == VALUE_SET ? value.set.operand : value.scalar.operand;
}

/* Returns the side that is not `side`. */
static inline int other_side(int side) {
    return 1 - side;
}

/* Gives a local its value, until the view is restored. */
void bind_value(Lowering *lowering, const Local *local, Value value);

/* Returns the view of a function's first line, with `side` to move. */
View view_of_side(Lowering *lowering, int side);

/* Reports an error at `span`, or at the game's own call if that lies in the library. */
Diagnostic *complain(Lowering *lowering, int code, Span span, const char *format, ...) PRINTF_LIKE(4);

/* Returns the integer's constant value. Otherwise it reports that `what` must be constant, and returns 1. */
int64_t known_number(Lowering *lowering, Int value, Span span, const char *what);

/* Returns the same, but also reports a value outside `allowed`, and then gives its least. */
int64_t known_number_in(Lowering *lowering, Int value, Bounds allowed, Span span, const char *what);

/* Returns the index of a note with this text at `span`, which may have no source. */
uint32_t note_at(Lowering *lowering, Span span, const char *text);

/* Returns the source text of a span, cut short after its first line. */
const char *quotation(Lowering *lowering, Span span);

/* Returns whether a fault counts here. Unless that is constant, a value goes unused where it does not. */
Int faults_count(Lowering *lowering);

/* Records a fault unless `holds`; in `text`, `{}` stands for `value`. A fault that is certain
 * whenever the function runs is reported now. */
void fault_unless(Lowering *lowering, Int holds, Int value, Span span, const char *text);

/* Code written between these two never runs: it only shows what a term would come to. */
typedef struct {
    uint64_t fault_count;
    uint32_t set_count;
} Rehearsal;
Rehearsal begin_rehearsal(Lowering *lowering);
void end_rehearsal(Lowering *lowering);

/* Returns whether nothing written since the rehearsal began could record a fault. */
bool is_faultless(const Lowering *lowering, Rehearsal rehearsal);

/* Returns whether the constant sets made since then are still few enough to go on making more. */
bool is_affordable(const Lowering *lowering, Rehearsal rehearsal);

/* Counts a unit of work. Returns false, reporting it once, when the game has grown past a limit. */
bool lowering_may_go_on(Lowering *lowering);

/* Gives up, reporting it once, because `what` has more than `limit` of these parts. */
void refuse_size(Lowering *lowering, const char *what, int limit, const char *parts);

/* Returns a copy of `text` that the program owns. */
const char *keep_text(Lowering *lowering, const char *text);

#endif
