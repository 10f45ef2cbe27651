/* The pieces' own lines: where they lead, the moves that they offer, and what those do. */
#ifndef ABG_LOWER_PIECE_LINES_H
#define ABG_LOWER_PIECE_LINES_H

#include "compiler/lower/selection.h"
#include "compiler/lower/sink.h"

/* Returns the line's relation, for `me`. */
const Relation *line_relation(Lowering *lowering, const PieceLine *line);

/* Returns the points on which a line with these modes may end. */
Set line_destinations(Lowering *lowering, unsigned modes);

/* Returns where the selected lines of a rule lead from one point, before any `require`. */
Set rule_ends(Lowering *lowering, const MoveRule *rule, Selection selection, Int from);

/* Binds a line's `from` and `to`. */
void bind_ends(Lowering *lowering, const PieceLine *line, Int from, Int to);

/* Returns those of `ends` that meet the `require`s of the line. */
Set required_ends(Lowering *lowering, const PieceLine *line, Int from, Set ends);

/* Returns whether any of a piece's promotions lists the kind. */
bool can_become(const PieceKind *piece, uint32_t kind);

/* Returns the points on which a piece coming from `from` may become a kind, or for NO_INDEX stay as it is. */
Set promotion_region(Lowering *lowering, uint32_t kind, Int from, int64_t becomes);

/* Offers the selected moves of a piece's rule, by the pieces that stand on `origins`. */
void offer_piece_moves(Lowering *lowering, Sink *sink, MoveRule *rule, Selection selection, Set origins);

/* Returns the kind that a move to `to` makes of its piece, or NO_INDEX. */
Int promotion_of(Lowering *lowering, const MoveRule *rule, Int move, Int to);

/* Carries out a line's own effect: the capture, the step and the change of kind. */
void carry_out_line(Lowering *lowering, const MoveRule *rule, Int from, Int to, Int becomes);

/* Return attackers(points, side) and attacks(side). */
Set attackers_of(Lowering *lowering, Set points, int side);
Set attacks_by(Lowering *lowering, int side);

#endif
