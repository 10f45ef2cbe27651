/* No one search suits every position, so each is given short spells of work, and the table carries its
 * results over to the next spell and to the other searches. */
#include "runtime/search/exact/quest.h"

#include "runtime/game/state.h"

typedef enum {
    PLAN_DEEPEN,  /* look for a win just beyond the turns that are known to be safe */
    PLAN_PLUNGE,  /* alpha-beta, for any win that is shorter than the best so far */
    PLAN_NUMBERS, /* the same by proof numbers */
    PLAN_COUNT
} Plan;

enum {
    FIRST_SPELL = 1000, /* of nodes */
    /* The depth at which deepening is charged double, where play ends by itself and where states recur. */
    DOUBLING_DEPTH = 3,
    DOUBLING_DEPTH_IN_CYCLES = 8,
    LONG_SHOT_PRICE = 32,
    NUMBERS_PRICE_IN_CYCLES = 8,
    SPELLS_FOR_FIRST_GOAL = 16, /* to each for the second */
};

typedef struct {
    Prover *prover;
    Searches searches;
    Quest *quests;
    size_t count;
    uint32_t enough;
    uint64_t spent, spells[PLAN_COUNT];
    double charged[PLAN_COUNT]; /* each plan's nodes, at their price */
} Campaign;

Quest quest_begin(Prover *prover, WinGoal goal) {
    return (Quest){goal, prover_known(prover, goal), NO_MOVE, NO_MOVE};
}

static void attempt(Prover *prover, Search *search, Quest *quest, uint32_t turns, uint64_t allowance) {
    Move best = NO_MOVE;
    const Fact fact = search(prover, (Attempt){quest->goal, turns, allowance}, &best);
    if (fact.won_in != FOREVER && fact.won_in <= quest->fact.won_in) {
        quest->fact.won_in = fact.won_in;
        quest->winning = best;
    }
    if (fact.safe_for && fact.safe_for >= quest->fact.safe_for) {
        quest->fact.safe_for = fact.safe_for;
        quest->saving = best;
    }
    /* The callers would ask again for ever. */
    const bool lacks_move = best == NO_MOVE && fact_answers(fact, turns);
    const bool is_won_while_safe = quest->fact.safe_for && fact_is_won(quest->fact, quest->fact.safe_for);
    if (lacks_move || is_won_while_safe)
        referee_note_contradiction(prover->referee);
}

/* Drops the quests that are ruled out, and returns whether one still needs work. */
static bool narrow(Campaign *campaign) {
    for (size_t i = 0; i < campaign->count; i++) {
        Quest *quest = &campaign->quests[i];
        if (quest->fact.won_in != FOREVER) {
            campaign->quests = quest;
            campaign->count = 1;
            return quest->fact.won_in > campaign->enough && !quest_is_exact(quest);
        }
    }
    for (; campaign->count && campaign->quests->fact.safe_for == FOREVER; campaign->count--)
        campaign->quests++;
    while (campaign->count && campaign->quests[campaign->count - 1].fact.safe_for == FOREVER)
        campaign->count--;
    return campaign->count > 0;
}

static Quest *shallowest(const Campaign *campaign) {
    Quest *least = campaign->quests;
    for (size_t i = 1; i < campaign->count; i++)
        if (campaign->quests[i].fact.safe_for < least->fact.safe_for)
            least = &campaign->quests[i];
    return least;
}

static bool has_long_lines(const Prover *prover) {
    return prover->has_cycles || history_decides(prover->program);
}

/* Returns what a node of the plan is charged, or 0 if the plan is not to be used. Deepening pays less and
 * less as it goes down, and a plunge gets lost where states recur. */
static double price(const Campaign *campaign, Plan plan) {
    const bool has_alphabeta = campaign->searches & USE_ALPHABETA;
    const bool is_long = has_long_lines(campaign->prover);
    if (plan == PLAN_DEEPEN) {
        const double depth = (double)shallowest(campaign)->fact.safe_for /
                             (is_long ? DOUBLING_DEPTH_IN_CYCLES : DOUBLING_DEPTH);
        return has_alphabeta || campaign->quests->fact.won_in != FOREVER ? 1 + depth * depth : 0;
    }
    if (plan == PLAN_PLUNGE)
        return is_long ? LONG_SHOT_PRICE : has_alphabeta;
    if (campaign->searches != USE_BOTH)
        return !has_alphabeta;
    return is_long ? NUMBERS_PRICE_IN_CYCLES : LONG_SHOT_PRICE;
}

static Plan cheapest_plan(const Campaign *campaign) {
    Plan cheapest = PLAN_COUNT;
    for (Plan plan = 0; plan < PLAN_COUNT; plan++)
        if (price(campaign, plan) > 0 &&
            (cheapest == PLAN_COUNT || campaign->charged[plan] < campaign->charged[cheapest]))
            cheapest = plan;
    return cheapest;
}

static uint32_t below_best(const Quest *quest) {
    return quest->fact.won_in == FOREVER ? FOREVER : quest->fact.won_in - 1;
}

/* Most wins end with the winner's turn, and the others are found one turn late. */
static uint32_t next_depth(const Prover *prover, const Quest *quest) {
    const bool is_to_move = state_mover(prover->program, line_state(prover->line)) == quest->goal.attacker;
    const uint32_t turns = quest->fact.safe_for + 1;
    const uint32_t aligned = turns + (turns % 2 != is_to_move);
    return aligned < below_best(quest) ? aligned : below_best(quest);
}

static void work(Campaign *campaign, Plan plan, uint64_t allowance) {
    Prover *prover = campaign->prover;
    const bool by_numbers =
        plan == PLAN_NUMBERS || (plan == PLAN_DEEPEN && !(campaign->searches & USE_ALPHABETA));
    Search *search = by_numbers ? search_proof_numbers : search_alphabeta;
    if (plan == PLAN_DEEPEN) {
        Quest *quest = shallowest(campaign);
        attempt(prover, search, quest, next_depth(prover, quest), allowance);
        return;
    }
    /* The first goal may be beyond disproof, so the second must not wait for it. */
    const uint64_t period = has_long_lines(prover) ? 2 : SPELLS_FOR_FIRST_GOAL;
    Quest *quest = &campaign->quests[(campaign->spells[plan] + 1) % period ? 0 : campaign->count - 1];
    attempt(prover, search, quest, below_best(quest), allowance);
}

bool quests_settle(Prover *prover, Searches searches, Quest *quests, size_t count, uint32_t enough,
                   uint64_t last_node) {
    const Budget *budget = prover->budget;
    Campaign campaign = {
        .prover = prover, .searches = searches, .quests = quests, .count = count, .enough = enough};
    while (narrow(&campaign)) {
        const uint64_t before = budget->nodes;
        if (prover_is_stopped(prover) || before >= last_node)
            return false;
        const Plan plan = cheapest_plan(&campaign);
        const double rate = price(&campaign, plan);
        const uint64_t allowance = FIRST_SPELL + (uint64_t)((double)campaign.spent / 2 / rate);
        work(&campaign, plan, allowance < last_node - before ? allowance : last_node - before);
        campaign.spent += budget->nodes - before;
        campaign.charged[plan] += rate * (double)(budget->nodes - before);
        campaign.spells[plan]++;
    }
    return true;
}

Move quest_winning_move(Prover *prover, Quest *quest) {
    /* Only a bounded alpha-beta search makes sure that a step leads on to the end of the turn. */
    if (quest->winning == NO_MOVE || prover->program->pending_field != NO_INDEX)
        attempt(prover, search_alphabeta, quest, quest->fact.won_in, UINT64_MAX);
    return quest->winning;
}

Move quest_saving_move(Prover *prover, Quest *quest) {
    while (quest->saving == NO_MOVE && !prover_is_stopped(prover))
        attempt(prover, search_alphabeta, quest, quest->fact.safe_for, UINT64_MAX);
    return quest->saving;
}
