/* Translation: what is left of a zone as moves are made. It never adds a trajectory. */
#ifndef ABG_GEOMETRY_ZONES_TRANSLATION_H
#define ABG_GEOMETRY_ZONES_TRANSLATION_H

#include "runtime/geometry/stage.h"
#include "runtime/geometry/zones/zone.h"

/* What is left of one bundle. A frozen one gives no moves and supports no other, but it may thaw. */
typedef struct {
    Piece piece; /* where it now stands */
    Point end;
    Bundle bundle;
    int32_t level, time;
    bool is_frozen;
} Remnant;

/* A translation never changes, so a move is taken back by returning to the one before it. Whoever is to move,
 * its times are those of a zone whose main piece moves second, or together with the other side. */
typedef struct {
    Remnant *remnants; /* by level, so the main one is first; none once that has vanished */
    size_t count;
    bool has_target;
    Piece target;
} Translation;

/* Returns a filled zone as a translation. It lies in `arena`, and the zone must outlive it. */
Translation translation_start(Atlas *atlas, const Zone *zone, Arena *arena);

/* Returns the translation after some moves that were made at once and led to `state`: one move, or the steps
 * of a concurrent turn. It lies in `arena`, and `before` must outlive it. */
Translation translation_follow(Atlas *atlas, const Translation *before, const Move *moves, size_t move_count,
                               const State *state, Arena *arena);

#endif
