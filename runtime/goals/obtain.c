/* Obtaining a goal: the orders rise until one has a proof. */
#include "runtime/goals/inquiry.h"

enum {
    FIRST_SPELL = 2000,
    LONGEST_SPELL = 1 << 24,
    WIDE_SHARE = 16, /* the parts of a spell that go to every attack, and to a search without threats */
    FULL_SHARE = 32,
    SMALL_EFFORT = 50000,
    REPLAY_EFFORT = 12000000,
    HOPELESS_BULK = 5 * REPLAY_EFFORT, /* the guess counts a node once for each way to it */
};

static const uint64_t BOUNDLESS_EFFORT = UINT64_MAX / 128; /* small enough to add to */

typedef struct {
    Lambda *lambda;
    ObtainRequest request;
    int limit;
    uint64_t start, spell; /* the budget's count at first; the nodes of the present round */
    Inquiry root;
    Obtainment *answer;
} Quest;

static uint64_t capped(const Quest *quest, uint64_t effort) {
    const uint64_t left =
        quest->request.effort ? effort_left(quest->lambda, quest->start, quest->request.effort) : effort;
    return left < effort ? left : effort;
}

static bool may_go_on(const Quest *quest) {
    return inquiry_may_go_on(quest->lambda) && capped(quest, 1);
}

static uint64_t audit_effort(const Quest *quest) {
    return quest->lambda->zones == ZONES_TRUSTED ? 0 : capped(quest, AUDIT_EFFORT);
}

/* A replay that is likely to finish gets more effort than other checks, and a hopeless one gets little. */
static void replay(const Quest *quest, Inquiry *inquiry) {
    const bool is_hopeless = quest->lambda->nodes[inquiry->proof].bulk > (float)HOPELESS_BULK;
    if (quest->lambda->zones != ZONES_TRUSTED)
        inquiry_replay(quest->lambda, inquiry, capped(quest, is_hopeless ? 2 * SMALL_EFFORT : REPLAY_EFFORT));
}

static void add_move(Lambda *lambda, MoveList *list, Move move) {
    if (move_list_reserve(list, 1))
        list->moves[list->count++] = move;
    else
        referee_lack_memory(lambda->referee);
}

/* A win that no threats lead to is taken only once the orders have had a fair chance. */
static bool rise(Quest *quest) {
    const uint64_t spell = quest->spell;
    Lambda *lambda = quest->lambda;
    Inquiry *root = &quest->root;
    const bool has_limit = quest->request.order != NO_ORDER;
    inquiry_advance(lambda, root, quest->limit, capped(quest, spell));
    const bool is_through = root->floor > quest->limit;
    const uint64_t last_effort = has_limit ? SMALL_EFFORT : spell;
    if (!root->is_obtained && lambda->zones != ZONES_TRUSTED)
        inquiry_widen(lambda, root, quest->limit,
                      is_through ? audit_effort(quest) : capped(quest, spell / WIDE_SHARE));
    if (is_through || !has_limit)
        inquiry_exhaust(lambda, root, capped(quest, is_through ? last_effort : spell / FULL_SHARE));
    if (!has_limit && !root->is_obtained && root->full_width == ANSWER_YES &&
        (is_through || spell > AUDIT_EFFORT))
        inquiry_adopt_full_width(lambda, root);
    if (root->is_obtained && !root->is_replayed && !quest->request.is_hasty)
        inquiry_shorten(lambda, root, capped(quest, SMALL_EFFORT + spell / 2));
    if (root->is_obtained)
        replay(quest, root);
    return root->is_obtained || root->is_out_of_reach ||
           (root->floor > quest->limit && (has_limit || root->full_width));
}

static bool search(Quest *quest) {
    bool is_settled = quest->root.is_obtained || quest->root.is_out_of_reach;
    for (quest->spell = FIRST_SPELL; !is_settled && may_go_on(quest);
         quest->spell *= quest->spell < LONGEST_SPELL ? 2 : 1)
        is_settled = rise(quest);
    return is_settled;
}

/* A lower order found now must stand up to as much as the proof that it replaces. */
static void refine(Quest *quest) {
    Lambda *lambda = quest->lambda;
    Inquiry better = quest->root;
    inquiry_advance(lambda, &better, quest->limit, capped(quest, SMALL_EFFORT + quest->spell));
    inquiry_widen(lambda, &better, quest->limit, audit_effort(quest) / 2);
    inquiry_shorten(lambda, &better, capped(quest, SMALL_EFFORT));
    if (better.proof != quest->root.proof)
        replay(quest, &better);
    if (better.is_obtained)
        quest->root = better;
}

static bool leans_on_ko(const Lambda *lambda, const Inquiry *inquiry) {
    return lambda->nodes[inquiry->proof].has_ko;
}

/* Returns the inquiry into whether a move works at this order. */
static Inquiry try_move(const Quest *quest, Move move, int order, NodeId guide, uint64_t effort) {
    Inquiry inquiry = inquiry_begin(quest->lambda, move, 0);
    inquiry.floor = inquiry.sure_floor = order;
    inquiry.guide = guide;
    if (!inquiry.is_obtained)
        inquiry_advance(quest->lambda, &inquiry, order, capped(quest, effort));
    return inquiry;
}

/* Searches again with one side free to retake, at the orders from `floor` to `limit`. */
static Inquiry lift_bans(const Quest *quest, uint8_t mode, int floor, int limit) {
    Lambda *lambda = quest->lambda;
    const uint64_t start = lambda->budget->nodes;
    Inquiry lifted = inquiry_begin(lambda, NO_MOVE, mode);
    lifted.floor = floor;
    lifted.guide = quest->root.proof;
    for (uint64_t spell = FIRST_SPELL;
         !lifted.is_obtained && !lifted.is_out_of_reach && lifted.floor <= limit && may_go_on(quest) &&
         effort_left(lambda, start, AUDIT_EFFORT);
         spell *= 2)
        inquiry_advance(lambda, &lifted, lifted.floor > floor ? limit : floor, capped(quest, spell));
    return lifted;
}

/* Looks for a proof in which the defender may retake. One of the same order gives the move to report. */
static void examine_ko(Quest *quest, Inquiry *chosen) {
    Lambda *lambda = quest->lambda;
    Obtainment *answer = quest->answer;
    const int order = quest->root.order;
    const int limit =
        quest->request.order != NO_ORDER || order >= HIGHEST_ORDER - 2 ? quest->limit : order + 2;
    const Inquiry clean = lift_bans(quest, MODE_DEFENDER_RETAKES, order, limit);
    const Move move = clean.is_obtained ? inquiry_first_move(lambda, &clean) : NO_MOVE;
    answer->depends_on_ko = move == NO_MOVE || clean.order > quest->root.order;
    if (answer->depends_on_ko) {
        answer->move_without_ko = move;
        answer->order_without_ko = clean.order;
    } else if (move != inquiry_first_move(lambda, &quest->root)) {
        Inquiry other =
            try_move(quest, move, quest->root.order, graph_best(lambda, clean.proof).node, AUDIT_EFFORT);
        replay(quest, &other);
        answer->depends_on_ko = !other.is_obtained || (quest->root.is_replayed && !other.is_replayed);
        if (!answer->depends_on_ko)
            *chosen = other;
    }
}

static void trace_line(Lambda *lambda, const Inquiry *inquiry, MoveList *line) {
    if (inquiry->move >= 0)
        add_move(lambda, line, inquiry->move);
    for (NodeId id = inquiry->proof;
         id && !lambda->nodes[id].proof && lambda->nodes[id].edge_count && line->count < lambda->deepest;) {
        const Edge best = graph_best(lambda, id);
        if (best.move >= 0)
            add_move(lambda, line, best.move);
        id = best.node;
    }
}

/* Moves that the hints pass over have a share of the audit's effort between them. */
static void find_every_move(Quest *quest) {
    Lambda *lambda = quest->lambda;
    Obtainment *answer = quest->answer;
    const int order = quest->root.order;
    uint64_t audit = audit_effort(quest);
    const size_t first = lambda->moves.count;
    const size_t end = first + spot_moves(lambda, lambda->root, NULL);
    answer->has_every_move = true;
    for (size_t i = first; i < end; i++) {
        const Move move = lambda->moves.moves[i];
        if (move == answer->moves.moves[0])
            continue;
        Inquiry inquiry = try_move(quest, move, order, NO_NODE, BOUNDLESS_EFFORT);
        const uint64_t start = lambda->budget->nodes;
        inquiry_replay(lambda, &inquiry, audit);
        if (!inquiry.is_obtained && inquiry.floor <= order)
            inquiry_advance(lambda, &inquiry, order, capped(quest, BOUNDLESS_EFFORT));
        if (!inquiry.is_obtained)
            inquiry_widen(lambda, &inquiry, order, effort_left(lambda, start, audit));
        inquiry_replay(lambda, &inquiry, effort_left(lambda, start, audit));
        audit = effort_left(lambda, start, audit);
        if (inquiry.is_obtained)
            add_move(lambda, &answer->moves, move);
        answer->is_proved &= !inquiry.is_obtained || inquiry.is_replayed;
        answer->has_every_move &= inquiry.is_obtained || inquiry.is_out_of_reach ||
                                  (inquiry.sure_floor > order && !inquiry.has_gap);
    }
    lambda->moves.count = first;
}

static void report_proof(Quest *quest) {
    Lambda *lambda = quest->lambda;
    Obtainment *answer = quest->answer;
    if (quest->root.proof && !quest->request.is_hasty)
        refine(quest);
    Inquiry chosen = quest->root;
    trace_line(lambda, &chosen, &answer->line);
    answer->depends_on_ko = leans_on_ko(lambda, &chosen);
    if (answer->depends_on_ko && !quest->request.is_hasty && chosen.order != FULL_WIDTH)
        examine_ko(quest, &chosen);
    if (chosen.move != NO_MOVE) {
        answer->line.count = 0;
        trace_line(lambda, &chosen, &answer->line);
    }
    answer->result = OBTAIN_OBTAINED;
    answer->is_proved = chosen.is_replayed;
    answer->order = quest->root.order == FULL_WIDTH ? NO_ORDER : quest->root.order;
    answer->is_exact =
        quest->root.sure_floor >= quest->root.order && (!quest->root.has_gap || !quest->root.order);
    answer->plies = lambda->nodes[chosen.proof].plies + (chosen.move != NO_MOVE);
    if (answer->line.count)
        add_move(lambda, &answer->moves, answer->line.moves[0]);
    if (quest->request.needs_every_move && answer->moves.count)
        find_every_move(quest);
}

bool lambda_obtain(Lambda *lambda, ObtainRequest request, Obtainment *answer, Error *error) {
    *answer = (Obtainment){.move_without_ko = NO_MOVE};
    spot_take_root(lambda);
    Quest quest = {.lambda = lambda,
                   .request = request,
                   .limit = order_limit(request.order),
                   .start = lambda->budget->nodes,
                   .root = inquiry_begin(lambda, NO_MOVE, 0),
                   .answer = answer};
    const bool is_settled = search(&quest);
    if (quest.root.is_obtained) {
        report_proof(&quest);
    } else {
        answer->result = is_settled ? OBTAIN_FAILED : OBTAIN_UNKNOWN;
        answer->is_proved = quest.root.is_out_of_reach;
        answer->order = quest.root.floor - 1;
        answer->has_gap = quest.root.has_gap;
        answer->is_exact =
            answer->is_proved || (quest.root.sure_floor == quest.root.floor && !quest.root.has_gap);
        answer->depends_on_ko = is_settled && !request.is_hasty && lambda->has_met_ko &&
                                lift_bans(&quest, MODE_ATTACKER_RETAKES, 0, quest.limit).is_obtained;
    }
    if (!spot_leave_root(lambda, error))
        return false;
    const bool is_whole =
        is_settled && (!request.needs_every_move || answer->has_every_move || !answer->moves.count);
    return is_whole || lambda->budget->stop == STOP_NONE || budget_error(lambda->budget, error);
}

void obtainment_free(Obtainment *answer) {
    move_list_free(&answer->moves);
    move_list_free(&answer->line);
}

/* Returns the shortest replayed proof of the root. Its later nodes are shorter still, so such moves cannot go
 * round in a circle. */
static NodeId find_replayed(Lambda *lambda) {
    NodeId found = NO_NODE;
    for (int order = 0; order <= FULL_WIDTH; order++) {
        for (int mode = 0; mode <= (MODE_ALL_ATTACKS | MODE_ALL_REPLIES | MODE_DIRECT); mode++) {
            const NodeId id = graph_find(lambda, lambda->root, (Aim){(uint8_t)order, (uint8_t)mode, 0});
            const Node *node = &lambda->nodes[id];
            if (id && !node->proof && (node->is_replayed || mode & MODE_ALL_REPLIES) &&
                (!found || node->plies < lambda->nodes[found].plies))
                found = id;
        }
    }
    return found;
}

bool lambda_follow(Lambda *lambda, Move *move, Error *error) {
    spot_take_root(lambda);
    const Inquiry known = {.proof = find_replayed(lambda)};
    *move = inquiry_first_move(lambda, &known);
    if (*move != NO_MOVE)
        return spot_leave_root(lambda, error);
    const Zones zones = lambda->zones;
    Obtainment answer;
    lambda->zones = zones == ZONES_OFF ? zones : ZONES_REPLAYED;
    const bool is_done =
        lambda_obtain(lambda, (ObtainRequest){.order = NO_ORDER, .is_hasty = true}, &answer, error);
    lambda->zones = zones;
    *move = answer.moves.count ? answer.moves.moves[0] : NO_MOVE;
    obtainment_free(&answer);
    return is_done;
}
