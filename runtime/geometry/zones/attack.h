/* Attacks: the bundles of main trajectories in a position. Each of their trajectories has a zone. */
#ifndef ABG_GEOMETRY_ZONES_ATTACK_H
#define ABG_GEOMETRY_ZONES_ATTACK_H

#include "runtime/geometry/bundle.h"

/* The last four serve another zone; see auxiliary.h. */
typedef enum {
    ZONE_ATTACK,
    ZONE_DOMINATION,
    ZONE_BLOCK,
    ZONE_RETREAT,
    ZONE_UNBLOCK,
    ZONE_KIND_COUNT
} ZoneKind;

typedef struct Attack Attack;
struct Attack {
    Route route;
    const Piece *target; /* NULL where the end is a point that the piece heads for */
    int64_t value;       /* the target's; INT64_MAX for such a point; the served zone's */
    Bundle bundle;
    ZoneKind kind;
    Point focus;          /* the point that is attacked, dominated, blocked, left or cleared */
    const Attack *served; /* NULL for ZONE_ATTACK */
};

/* What a piece's map said when it was last asked for attacks, kept side by side for all the pieces. */
typedef struct {
    int32_t radius;
    SlotRange attacked;
} Coverage;

/* All of it lies in the atlas's arena. */
typedef struct {
    Atlas *atlas;
    DistanceMap *maps;  /* from each of the atlas's pieces */
    Coverage *coverage; /* likewise */
    Attack *attacks;    /* the more valuable first, and then the shorter */
    size_t attack_count;
    PathTally zone_count;
    bool has_detours; /* set by the caller, for zones with the negations of detour.h */
} Survey;

/* Finds the attacks of at most `horizon` steps: those of the pieces on `origin`, or with NOWHERE those
 * of every piece of both sides. */
Survey survey_attacks(Atlas *atlas, int32_t horizon, Point origin);

/* Returns the survey's map from one of the atlas's pieces. */
static inline DistanceMap *survey_map(const Survey *survey, const Piece *piece) {
    return &survey->maps[piece - survey->atlas->pieces];
}

/* Returns false if the piece attacks no point of the range within `limit` steps. It is quick, so that pieces
 * far from a zone cost it next to nothing. */
static inline bool survey_may_attack(const Survey *survey, const Piece *piece, int32_t limit,
                                     SlotRange range) {
    Coverage *coverage = &survey->coverage[piece - survey->atlas->pieces];
    if (coverage->radius < limit) {
        const Rings *rings = distance_attacks(survey_map(survey, piece), limit);
        if (rings)
            *coverage = (Coverage){rings->attack_radius, rings->attacked};
    }
    return coverage->attacked.low < range.high && range.low < coverage->attacked.high;
}

/* Returns a survey with its maps and no attacks. The maps are NULL if the work has stopped. */
Survey survey_new(Atlas *atlas);

/* Adds an attack whose route has the least length, and gives it its bundle. */
void survey_add(Survey *survey, Attack attack);

/* Returns "attack", "domination" and so on. */
const char *zone_kind_name(ZoneKind kind);

#endif
