/* Finding moves, for `me`. */
#ifndef ABG_LOWER_GENERATE_H
#define ABG_LOWER_GENERATE_H

#include "compiler/lower/selection.h"
#include "compiler/lower/sink.h"

/* Writes out the search for the moves that the state allows now, whether or not a target holds.
 * Returns what the sink makes of them. */
Int generate_moves(Lowering *lowering, SinkMode mode, Legality legality, Int number);

/* Offer a part of those: the moves of some rules, by any pieces that stand on `origins`; the steps of
 * one continuation. */
void offer_selected(Lowering *lowering, Sink *sink, Selection selection, Set origins);
void offer_continuation(Lowering *lowering, Sink *sink, uint32_t continuation);

/* The same as generate_moves() as a call, for any mode but SINK_ANY. */
Int call_generator(Lowering *lowering, SinkMode mode, Legality legality, Int number);

/* Return whether there is a move: among some rules; for the turn under way; that is legal and begins a turn.
 */
Int has_selected_move(Lowering *lowering, Selection selection, Legality legality);
Int has_next_step(Lowering *lowering, Legality legality);
Int has_opening_move(Lowering *lowering);

/* Returns can(choice), or without a choice whether `me` can begin a turn. */
Int look_ahead(Lowering *lowering, const Choice *choice, Span span);

#endif
