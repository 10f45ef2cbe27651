/* The points that a move names. */
#ifndef ABG_GOALS_POINTS_H
#define ABG_GOALS_POINTS_H

#include "runtime/ir/program.h"

/* Fills `points` with the first two of a move's arguments that are points, and returns how many there are. */
static inline uint32_t move_points(const Program *program, Move move, Point points[2]) {
    const Rule *rule = &program->rules[move_rule(move)];
    uint32_t count = 0;
    for (uint32_t i = 0; i < rule->parameter_count && count < 2; i++) {
        const int64_t value = move_argument(move, &rule->parameters[i]);
        if (rule->parameters[i].domain.type == DOMAIN_POINT && (uint64_t)value < program->board.slots)
            points[count++] = (Point)value;
    }
    return count;
}

#endif
