/* The table of rules, and how a move packs its rule and arguments. */
#ifndef ABG_LOWER_RULES_H
#define ABG_LOWER_RULES_H

#include "compiler/lower/lowering.h"

/* The parameters of a piece's rule. */
enum { PARAMETER_FROM, PARAMETER_TO, PARAMETER_BECOMES };

/* Groups the pieces' lines into rules, and finds what `then` statements name. */
void gather_rules(Lowering *lowering);

/* Describes each rule in the program. The state has been laid out. */
void encode_rules(Lowering *lowering);

/* Does the same for parameters that belong to no move. */
void encode_signature(Lowering *lowering, const GeneralRule *general, Rule *encoding);

/* Return a rule's index, what it does, and where it is written. */
uint32_t rule_index(const Lowering *lowering, const MoveRule *rule);
const Action *rule_action(const MoveRule *rule);
Span rule_span(const MoveRule *rule);

/* Returns, for a piece's rule of `moves` lines on a shared board, the rule of its `reaches` lines with the
 * same `do` block. Otherwise it returns NULL. */
const MoveRule *reaching_twin(const Lowering *lowering, const MoveRule *rule);

/* Returns the number of a general rule's leading parameters that `then` gives. */
uint32_t given_count(const GeneralRule *rule);

/* Returns whether a parameter is chosen from a list of things that are no scalars, by their place. */
bool is_chosen_by_place(const Parameter *parameter);

/* Binds the parameters that `then` gave, as the state holds them. */
void bind_given(Lowering *lowering, const MoveRule *rule);

/* Returns what an argument adds to a move. */
Int packed_argument(Lowering *lowering, const RuleParameter *parameter, Int value);

/* Tells the view an argument of a move, or for a NULL parameter its rule's index; and asks for one,
 * which is NULL if it was not told. */
void know_argument(Lowering *lowering, Int move, const RuleParameter *parameter, Int value);
const Int *known_argument(const Lowering *lowering, const RuleParameter *parameter, Int move);

/* Returns a move's argument, in a block that runs only for moves by the parameter's rule. Its bounds are
 * recorded on its instructions, which outside such a block another rule's argument might share. */
Int unpacked_argument(Lowering *lowering, const RuleParameter *parameter, Int move);

/* Return the index of a move's rule, and whether the move is by this rule. */
Int rule_of_move(Lowering *lowering, Int move);
Int is_move_of(Lowering *lowering, const MoveRule *rule, Int move);

/* Returns the index of the continuation for this choice, or the count of them if there is none. */
uint32_t continuation_index(const Lowering *lowering, Choice choice);

/* Leaves no step pending. */
void clear_continuation(Lowering *lowering);

/* Returns whether the turn under way may go on by this continuation. */
Int is_pending(Lowering *lowering, uint32_t continuation);

/* Returns whether a turn is under way. */
Int is_mid_turn(Lowering *lowering);

#endif
