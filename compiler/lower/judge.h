/* Deciding whether a candidate move is legal, by trying it. */
#ifndef ABG_LOWER_JUDGE_H
#define ABG_LOWER_JUDGE_H

#include "compiler/lower/sink.h"

/* Returns whether some candidate of the rule might fall short of this legality. */
bool needs_judging(const Lowering *lowering, const MoveRule *rule, Legality legality);

/* Returns the least legality that means the same in this game, so that no function is written twice. */
Legality weakest_legality(const Lowering *lowering, Legality legality);

/* Returns its name, such as "legal". */
const char *legality_name(Legality legality);

/* Returns whether a proposed move of the rule is a candidate. */
Int meets_requirements(Lowering *lowering, const MoveRule *rule, Int move);

/* Returns whether a candidate of the rule has this legality. */
Int is_allowed_move(Lowering *lowering, const MoveRule *rule, Legality legality, Int move);

/* Returns whether it is legal, with a `demand` for each test up to the first that fails. */
Int explain_judgement(Lowering *lowering, const MoveRule *rule, Int move);

/* Returns whether a `forbid` declaration holds once `me` has passed the turn on. */
Int is_turn_forbidden(Lowering *lowering, bool explains);

/* While a move is being tried, makes it illegal if the condition holds. */
void judge_forbid(Lowering *lowering, const Term *condition);

#endif
