/* Thomsen's lambda search: whether one side can force a goal by threats. docs/goals.md describes it.
 *
 * A Lambda keeps all that it learns about one goal, across orders and across questions. Each question is
 * about the line's present position, and leaves the line as it was. */
#ifndef ABG_GOALS_LAMBDA_H
#define ABG_GOALS_LAMBDA_H

#include "runtime/base/budget.h"
#include "runtime/game/line.h"
#include "runtime/goals/goal.h"

enum { HIGHEST_ORDER = 30 };

typedef struct Lambda Lambda;

/* How far to go beyond the hints and the relevancy zones. A zone that no hint backs is always replayed. */
typedef enum {
    ZONES_AUTO,     /* replay proofs against every reply, and try every attack, while that is cheap */
    ZONES_TRUSTED,  /* do neither */
    ZONES_REPLAYED, /* a proof counts only once it has been replayed */
    ZONES_OFF,      /* search every attack and every reply from the start */
} Zones;

/* Returns a search for a goal that was read in the line's present position, or NULL with an error. The line
 * and the budget outlive it; between questions the line may be played on, and the budget started again. */
Lambda *lambda_new(Line *line, const Goal *goal, Zones zones, Budget *budget, Error *error);

/* Releases it. NULL is allowed. */
void lambda_free(Lambda *lambda);

typedef struct {
    int order;             /* the highest to try; NO_ORDER for any, and a search of every move in the end */
    uint64_t effort;       /* nodes after which to give up, with no error; 0 for no limit */
    bool needs_every_move; /* that works at the order found */
    bool is_hasty;         /* the first proof will do, whatever its order, length or ko */
} ObtainRequest;

typedef enum { OBTAIN_UNKNOWN, OBTAIN_OBTAINED, OBTAIN_FAILED } ObtainResult;

typedef struct {
    ObtainResult result;
    bool is_proved; /* obtained against every reply; or out of reach at any order and without threats too */
    int order;      /* of the proof; without one, the highest known to fail; or NO_ORDER */
    bool is_exact;  /* the orders below the proof's, or up to this one, fail with every attack tried */
    bool has_gap; /* without a proof: lines too long to follow, or a cycle left open, keep it from being exact
                   */
    uint32_t plies; /* enough for the proof */
    MoveList moves; /* that work; none if the goal holds already */
    bool has_every_move;
    MoveList line;

    /* No proof of this order was found that lets the defender retake at once; or it fails, and would not if
     * the attacker might. */
    bool depends_on_ko;
    Move move_without_ko; /* begins one of a higher order that does; or NO_MOVE */
    int order_without_ko;
} Obtainment;

/* Searches with the attacker to move. It fails on a fault, or if the budget runs out before the answer, which
 * then holds what is known. Either way that is to be released with obtainment_free(). */
bool lambda_obtain(Lambda *lambda, ObtainRequest request, Obtainment *answer, Error *error);
void obtainment_free(Obtainment *answer);

/* Sets `*move` to the attacker's move in a replayed proof, or to NO_MOVE if none is found. Asked along any
 * line of play from a position that was obtained and proved, these moves reach the goal. */
bool lambda_follow(Lambda *lambda, Move *move, Error *error);

typedef enum {
    DEFENCE_UNTRIED,
    DEFENCE_IN_ANALYSIS,
    DEFENCE_UNDECIDED,
    DEFENCE_SURVIVES,
    DEFENCE_REFUTED
} DefenceStatus;

typedef struct {
    Move move;
    DefenceStatus status; /* at the present order; only DEFENCE_REFUTED is final */
    int order;            /* that refutes it, or else the highest that it has survived; or NO_ORDER */
    bool is_proved;       /* refuted against every reply; or safe, which survival alone never shows */
    bool depends_on_ko;   /* the result would differ if the side that loses might retake at once */
    uint32_t plies;       /* of the refutation, after the move */
    Move answer;          /* its first move, or NO_MOVE */
} Defence;

typedef enum { AVOID_UNKNOWN, AVOID_SAFE, AVOID_SURVIVES, AVOID_LOST } AvoidResult;

typedef struct {
    AvoidResult result;
    bool is_proved;
    int order;         /* the first defence's */
    int present_order; /* to which the search has risen */
    Defence *defences; /* every legal move, best first: so the most resistant, if all are refuted */
    size_t count, live_count;
} Avoidance;

typedef struct {
    int order;       /* the highest to try, or NO_ORDER */
    uint64_t effort; /* nodes after which to stop, with no error; 0 for no limit */

    /* Called whenever a status changes, which can be thousands of times a second. Until the last call the
     * defences are in the order of the legal moves. It must not touch the line or its referee. May be NULL.
     */
    void (*watch)(void *context, const Avoidance *so_far);
    void *context;
} AvoidRequest;

/* Searches with the defender to move. It fails on a fault or when the budget runs out, and the answer then
 * holds what is known. Either way that is to be released with avoidance_free(). */
bool lambda_avoid(Lambda *lambda, AvoidRequest request, Avoidance *answer, Error *error);
void avoidance_free(Avoidance *answer);

#endif
