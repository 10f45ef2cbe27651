/* The built-in functions that use a lattice's coordinates. `term` is the call, for errors. */
#ifndef ABG_LOWER_LATTICE_H
#define ABG_LOWER_LATTICE_H

#include "compiler/lower/lowering.h"

/* Return point(x, y, ...), coord(point, axis), extent(axis), plane(axis, n) and offset(dx, dy, ...). */
Int lattice_point(Lowering *lowering, const Value *coordinates);
Int lattice_coordinate(Lowering *lowering, const Term *term, Int point, Int axis);
Int lattice_extent(Lowering *lowering, const Term *term, Int axis);
Set lattice_plane(Lowering *lowering, const Term *term, Int axis, Int coordinate);
const Relation *lattice_offset(Lowering *lowering, const Term *term, const Value *distances);

#endif
