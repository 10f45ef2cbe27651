/* The pieces on the board, counted and weighed by their declared values. */
#ifndef ABG_SEARCH_AGENTS_MATERIAL_H
#define ABG_SEARCH_AGENTS_MATERIAL_H

#include "runtime/ir/program.h"

/* By side. Neutral pieces are left out. */
typedef struct {
    int64_t counts[SIDE_COUNT], values[SIDE_COUNT];
} Material;

/* Returns what stands on the board. A piece's value is cut to 32 bits. */
Material material_of(const Program *program, const State *state);

/* Returns by how much the side's pieces outweigh the other's. */
static inline int64_t material_lead(const Material *material, int side) {
    return material->values[side] - material->values[!side];
}

/* Returns whether a move took a piece off the board or changed a piece's worth. Placing a piece and
 * turning one over do not count, since such moves never die down. */
bool material_is_disturbed(const Material *before, const Material *after);

/* Returns whether the sides' kinds of piece differ in value. */
bool material_is_graded(const Program *program);

#endif
