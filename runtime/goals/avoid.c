/* Avoiding a goal: every defence is put to rising orders, in spells that double while any is undecided. */
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/goals/inquiry.h"

enum {
    FIRST_SPELL = 256,
    LONGEST_SPELL = 1 << 22,
    LONG_SPELL = 1 << 13, /* from here on, higher orders are tried before the present one is settled */
    PATIENCE = 3,    /* rounds after which the order rises for the survivors, though others are undecided */
    SIDE_SHARE = 32, /* the part of a spell that goes to every attack, and to a search without threats */
    SMALL_EFFORT = 20000,
};

typedef struct {
    Inquiry inquiry;
    Inquiry retaken;   /* the same, if the attacker may retake a ko at once */
    bool is_bystander; /* the hints say that it is no better than a null move, so it shares that result */
    bool is_on_its_own;
    Defence shown;
    size_t place;
    double outlook; /* how much nearer its lowest open order is to failing than to a proof */
} Candidate;

typedef struct {
    Lambda *lambda;
    AvoidRequest request;
    Avoidance *answer;
    Candidate *candidates;
    Inquiry idle; /* after a null move */
    bool has_idle;
    bool has_ban; /* a move that might matter is banned for this turn */
    int limit;
    uint64_t start, spell;
} Siege;

static bool may_go_on(const Siege *siege) {
    return inquiry_may_go_on(siege->lambda) &&
           (!siege->request.effort || effort_left(siege->lambda, siege->start, siege->request.effort));
}

static const Inquiry *inquiry_of(const Siege *siege, const Candidate *candidate) {
    return candidate->is_bystander ? &siege->idle : &candidate->inquiry;
}

static bool is_open(const Siege *siege, const Candidate *candidate) {
    return !inquiry_of(siege, candidate)->is_obtained && !candidate->inquiry.is_out_of_reach;
}

static void tell(const Siege *siege) {
    if (siege->request.watch)
        siege->request.watch(siege->request.context, siege->answer);
}

/* `open_status` is for a move that the present order has not settled. */
static void show(const Siege *siege, Candidate *candidate, DefenceStatus open_status) {
    const Lambda *lambda = siege->lambda;
    const Inquiry *inquiry = inquiry_of(siege, candidate);
    Defence defence = {.move = candidate->inquiry.move, .answer = NO_MOVE};
    if (inquiry->is_obtained) {
        defence.status = DEFENCE_REFUTED;
        defence.order = inquiry->order == FULL_WIDTH ? NO_ORDER : inquiry->order;
        defence.is_proved = inquiry->is_replayed && !candidate->is_bystander;
        defence.depends_on_ko = siege->has_ban || lambda->nodes[inquiry->proof].has_ko;
        defence.plies = lambda->nodes[inquiry->proof].plies;
        defence.answer = candidate->is_bystander ? NO_MOVE : inquiry_first_move(lambda, inquiry);
    } else {
        const int present = siege->answer->present_order;
        defence.is_proved = candidate->inquiry.is_out_of_reach;
        defence.status = defence.is_proved || inquiry->floor > present ? DEFENCE_SURVIVES : open_status;
        defence.order = defence.status == DEFENCE_SURVIVES ? present : inquiry->floor - 1;
        defence.depends_on_ko = candidate->retaken.is_obtained && !defence.is_proved;
    }
    const bool has_changed = defence.status != candidate->shown.status;
    siege->answer->live_count +=
        (size_t)(candidate->shown.status == DEFENCE_REFUTED) - (defence.status == DEFENCE_REFUTED);
    siege->answer->defences[candidate->place] = candidate->shown = defence;
    if (has_changed)
        tell(siege);
}

/* Returns the points at which a defence may be better than a null move, or NULL for all. */
static const Word *points_of_interest(Siege *siege) {
    Lambda *lambda = siege->lambda;
    if (!siege->has_idle || !lambda->goal.has_matters || !lambda->goal.has_tries ||
        lambda->zones >= ZONES_REPLAYED)
        return NULL;
    if (siege->idle.is_obtained)
        return siege->idle.proof ? zone_of_replies(lambda, lambda->root, siege->idle.proof) : NULL;
    return expand_hinted_points(lambda, lambda->root, siege->answer->present_order);
}

static void study_null_move(Siege *siege) {
    Lambda *lambda = siege->lambda;
    Candidate *end = siege->candidates + siege->answer->count;
    uint64_t spell = siege->spell;
    for (const Candidate *candidate = siege->candidates; candidate < end; candidate++)
        spell += is_open(siege, candidate) && !candidate->is_bystander ? siege->spell / 2 : 0;
    const int order = siege->answer->present_order + (siege->spell >= LONG_SPELL ? 2 : 0);
    if (siege->has_idle && !siege->idle.is_obtained)
        inquiry_advance(lambda, &siege->idle, order < siege->limit ? order : siege->limit, spell);
    const Word *points = points_of_interest(siege);
    siege->has_ban = spot_has_ban(lambda, lambda->root, points);
    for (Candidate *candidate = siege->candidates; candidate < end; candidate++) {
        Inquiry *inquiry = &candidate->inquiry;
        inquiry->guide = candidate->retaken.guide = siege->idle.proof;
        candidate->is_bystander = points && !candidate->is_on_its_own && !inquiry->is_obtained &&
                                  !inquiry->is_out_of_reach && !move_is_at(lambda, inquiry->move, points);
    }
}

/* What holds although the attacker may retake holds under the real rules too, so that search goes first. */
static void study(Siege *siege, Candidate *candidate) {
    Lambda *lambda = siege->lambda;
    Inquiry *inquiry = &candidate->inquiry;
    const int present = siege->answer->present_order;
    const int reach = present + (siege->spell >= LONG_SPELL);
    const int limit = reach < siege->limit ? reach : siege->limit;
    const uint64_t spell = FIRST_SPELL + (siege->spell >> (present - inquiry->floor));
    if (lambda->has_met_ko && !candidate->retaken.is_obtained && lambda->zones != ZONES_OFF) {
        inquiry_advance(lambda, &candidate->retaken, limit, spell);
        inquiry->floor =
            candidate->retaken.floor > inquiry->floor ? candidate->retaken.floor : inquiry->floor;
        if (!candidate->retaken.is_obtained)
            return;
    }
    if (candidate->retaken.is_obtained)
        inquiry->guide = candidate->retaken.proof;
    inquiry_advance(lambda, inquiry, limit, spell);
}

static void study_all(Siege *siege) {
    Lambda *lambda = siege->lambda;
    study_null_move(siege);
    for (size_t i = 0; i < siege->answer->count && may_go_on(siege); i++) {
        Candidate *candidate = &siege->candidates[i];
        if (is_open(siege, candidate) && !candidate->is_bystander) {
            if (candidate->inquiry.floor <= siege->answer->present_order) {
                show(siege, candidate, DEFENCE_IN_ANALYSIS);
                study(siege, candidate);
            }
            if (lambda->zones != ZONES_TRUSTED && !candidate->inquiry.is_obtained)
                inquiry_widen(lambda, &candidate->inquiry, siege->limit, siege->spell / SIDE_SHARE);
            inquiry_exhaust(lambda, &candidate->inquiry, siege->spell / SIDE_SHARE);
        }
        show(siege, candidate, DEFENCE_UNDECIDED);
    }
}

typedef struct {
    size_t undecided, survivors, own_survivors, safe;
} Count;

static Count count_statuses(const Siege *siege) {
    Count count = {0};
    for (size_t i = 0; i < siege->answer->count; i++) {
        const Candidate *candidate = &siege->candidates[i];
        if (candidate->shown.status == DEFENCE_REFUTED)
            continue;
        const bool survives = candidate->shown.status == DEFENCE_SURVIVES;
        count.safe += candidate->shown.is_proved;
        count.undecided += !survives;
        count.survivors += survives && !candidate->shown.is_proved;
        count.own_survivors += survives && !candidate->shown.is_proved && !candidate->is_bystander;
    }
    return count;
}

/* Returns whether the search has come to its end. */
static bool besiege(Siege *siege) {
    Avoidance *answer = siege->answer;
    for (int rounds = 1; may_go_on(siege); rounds++) {
        study_all(siege);
        const Count count = count_statuses(siege);
        const bool is_highest = answer->present_order == siege->limit;
        if (!count.undecided && (!count.survivors || is_highest))
            return true;
        if (count.safe && siege->spell > LONG_SPELL && siege->request.order == NO_ORDER)
            return true;
        if (count.undecided && siege->spell < LONGEST_SPELL)
            siege->spell += siege->spell / 2;
        if (!is_highest && may_go_on(siege) &&
            (!count.undecided || (count.own_survivors && rounds >= PATIENCE))) {
            answer->present_order++;
            rounds = 0;
            for (size_t i = 0; i < answer->count; i++)
                show(siege, &siege->candidates[i], DEFENCE_UNTRIED);
        }
    }
    return false;
}

/* Takes a move as far beyond the hints as the effort allows. A bystander keeps its result until it has its
 * own. */
static void audit_candidate(Siege *siege, Candidate *candidate, uint64_t start, uint64_t effort) {
    Lambda *lambda = siege->lambda;
    Inquiry *inquiry = &candidate->inquiry;
    const int order = siege->answer->present_order;
    for (uint64_t spell = FIRST_SPELL;
         !inquiry->is_replayed && !inquiry->is_out_of_reach && inquiry_may_go_on(lambda);
         spell *= spell < effort ? 2 : 1) {
        const uint64_t left = effort_left(lambda, start, effort);
        if (!left || (!inquiry->is_obtained && inquiry->sure_floor > order))
            break;
        if (inquiry->is_obtained)
            inquiry_replay(lambda, inquiry, left);
        else if (inquiry->floor > order)
            inquiry_widen(lambda, inquiry, order, left);
        else
            inquiry_advance(lambda, inquiry, order, spell < left ? spell : left);
    }
    if (inquiry->is_obtained)
        inquiry_widen(lambda, inquiry, order, effort_left(lambda, start, effort));
    if (inquiry->is_obtained || inquiry->floor > order) {
        candidate->is_on_its_own = true;
        candidate->is_bystander = false;
    }
}

static void audit(Siege *siege) {
    Lambda *lambda = siege->lambda;
    Candidate *end = siege->candidates + siege->answer->count;
    uint64_t start = lambda->budget->nodes;
    for (int round = 0; round < 2 && lambda->zones != ZONES_TRUSTED; round++)
        for (Candidate *candidate = siege->candidates; candidate < end; candidate++)
            if ((candidate->shown.status == DEFENCE_REFUTED) == round)
                audit_candidate(siege, candidate, start, 2 * (uint64_t)AUDIT_EFFORT);
    start = lambda->budget->nodes;
    for (Candidate *candidate = siege->candidates; candidate < end; candidate++) {
        Inquiry *inquiry = &candidate->inquiry;
        const uint64_t effort = effort_left(lambda, start, AUDIT_EFFORT / 8) ? SMALL_EFFORT : 0;
        if (effort && !candidate->is_bystander) {
            inquiry_shorten(lambda, inquiry, effort);
            inquiry_exhaust(lambda, inquiry, effort);
        }
        if (siege->request.order == NO_ORDER && !inquiry->is_obtained && inquiry->full_width == ANSWER_YES)
            inquiry_adopt_full_width(lambda, inquiry);
        show(siege, candidate, DEFENCE_UNDECIDED);
    }
}

static int compare_numbers(double left, double right) {
    return (left < right) - (left > right);
}

/* Survivors that lean on a ko, or on the null move's result, come after those that do not. */
static int class_of(const Candidate *candidate) {
    const Defence *defence = &candidate->shown;
    if (defence->status == DEFENCE_REFUTED)
        return 0;
    if (defence->is_proved)
        return 4;
    return candidate->is_bystander ? 1 : defence->depends_on_ko ? 2 : 3;
}

static int rank_order(const Defence *defence) {
    return defence->status == DEFENCE_REFUTED && defence->order == NO_ORDER ? FULL_WIDTH : defence->order;
}

static int compare_candidates(const void *first, const void *second) {
    const Candidate *left = first;
    const Candidate *right = second;
    const int comparisons[] = {
        compare_numbers(class_of(left), class_of(right)),
        compare_numbers(rank_order(&left->shown), rank_order(&right->shown)),
        compare_numbers(left->shown.plies, right->shown.plies),
        compare_numbers(left->outlook, right->outlook),
        compare_numbers((double)right->place, (double)left->place),
    };
    for (size_t i = 0; i < sizeof comparisons / sizeof *comparisons; i++)
        if (comparisons[i])
            return comparisons[i];
    return 0;
}

static double outlook_of(Lambda *lambda, const Candidate *candidate) {
    const bool is_retaken = !candidate->retaken.is_obtained &&
                            candidate->retaken.floor >= candidate->inquiry.floor && candidate->retaken.floor;
    const Inquiry *inquiry = is_retaken ? &candidate->retaken : &candidate->inquiry;
    if (candidate->is_bystander || candidate->inquiry.is_obtained || candidate->inquiry.is_out_of_reach)
        return 0;
    const Node *node = &lambda->nodes[inquiry_open_node(lambda, inquiry)];
    const double share = node->is_expanded ? node->proof / ((double)node->proof + node->disproof) : 0;
    return inquiry->floor + share;
}

static void conclude(Siege *siege) {
    Avoidance *answer = siege->answer;
    for (Candidate *candidate = siege->candidates; candidate < siege->candidates + answer->count;
         candidate++) {
        show(siege, candidate,
             candidate->shown.status == DEFENCE_UNTRIED ? DEFENCE_UNTRIED : DEFENCE_UNDECIDED);
        candidate->outlook = outlook_of(siege->lambda, candidate);
    }
    qsort(siege->candidates, answer->count, sizeof *siege->candidates, compare_candidates);
    answer->is_proved = true;
    for (size_t i = 0; i < answer->count; i++) {
        answer->defences[i] = siege->candidates[i].shown;
        answer->is_proved &= answer->defences[i].is_proved;
    }
    const Defence *best = answer->defences;
    answer->order = best->order;
    if (!answer->live_count) {
        answer->result = AVOID_LOST;
        return;
    }
    answer->is_proved = best->is_proved;
    answer->result = best->is_proved ? AVOID_SAFE : best->order == NO_ORDER ? AVOID_UNKNOWN : AVOID_SURVIVES;
}

static bool list_candidates(Siege *siege) {
    Lambda *lambda = siege->lambda;
    Avoidance *answer = siege->answer;
    const size_t first = lambda->moves.count;
    const size_t count = spot_moves(lambda, lambda->root, NULL);
    siege->candidates = calloc(count + 1, sizeof *siege->candidates);
    answer->defences = calloc(count + 1, sizeof *answer->defences);
    lambda->moves.count = first;
    if (!siege->candidates || !answer->defences) {
        referee_lack_memory(lambda->referee);
        return false;
    }
    answer->count = answer->live_count = count;
    for (size_t i = 0; i < answer->count; i++) {
        const Move move = lambda->moves.moves[first + i];
        answer->defences[i] = (Defence){.move = move, .order = NO_ORDER, .answer = NO_MOVE};
        siege->candidates[i] =
            (Candidate){.inquiry = inquiry_begin(lambda, move, 0), .shown = answer->defences[i], .place = i};
        siege->candidates[i].retaken = (Inquiry){.move = move, .mode = MODE_ATTACKER_RETAKES};
    }
    if (!state_is_mid_turn(lambda->program, spot_state(lambda, lambda->root))) {
        siege->idle = inquiry_begin(lambda, EDGE_NULL, 0);
        siege->has_idle = !siege->idle.is_obtained && !siege->idle.is_out_of_reach;
    }
    return answer->count > 0;
}

bool lambda_avoid(Lambda *lambda, AvoidRequest request, Avoidance *answer, Error *error) {
    *answer = (Avoidance){.order = NO_ORDER};
    spot_take_root(lambda);
    Siege siege = {.lambda = lambda,
                   .request = request,
                   .answer = answer,
                   .limit = order_limit(request.order),
                   .start = lambda->budget->nodes,
                   .spell = FIRST_SPELL};
    bool is_done = lambda->root.tested < 0;
    if (is_done) {
        answer->result = lambda->root.tested == TESTED_ACHIEVED ? AVOID_LOST : AVOID_SAFE;
        answer->is_proved = true;
    } else if (list_candidates(&siege)) {
        tell(&siege);
        while (!is_done && besiege(&siege)) {
            const size_t live_count = answer->live_count;
            audit(&siege);
            is_done = answer->live_count <= live_count;
        }
        conclude(&siege);
    }
    tell(&siege);
    free(siege.candidates);
    return spot_leave_root(lambda, error) &&
           (is_done || lambda->budget->stop == STOP_NONE || budget_error(lambda->budget, error));
}

void avoidance_free(Avoidance *answer) {
    free(answer->defences);
    *answer = (Avoidance){0};
}
