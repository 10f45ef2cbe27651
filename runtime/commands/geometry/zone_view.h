/* One zone as `abg zones` shows it: a heading, a picture and its trajectories, or the same in JSON. */
#ifndef ABG_COMMANDS_GEOMETRY_ZONE_VIEW_H
#define ABG_COMMANDS_GEOMETRY_ZONE_VIEW_H

#include "runtime/commands/geometry/sketch.h"
#include "runtime/commands/geometry/zone_quality.h"
#include "runtime/geometry/zones/translation.h"

typedef struct {
    Command *command;
    Atlas *atlas;
    Zone *zone; /* filled, or else each piece shows one trajectory a level */
    ZoneStatus status;
    int64_t number;                 /* from 1; the first zone is the one that --svg saves */
    const Region *region;           /* drawn in place of the negations; may be NULL */
    const Translation *translation; /* shown in place of the zone's trajectories; may be NULL */
    const State *state;             /* to draw */
    Rater *rater;                   /* adds the zone's quality; may be NULL */
} ZoneView;

/* Adds the zone to the command's text, or appends it to `zones`. Fails if the picture cannot be saved. */
bool zone_view_show(const ZoneView *view, json_t *zones, Error *error);

/* Returns the lines that explain the picture's signs. */
const char *zone_view_legend(bool has_region);

/* Appends what the main piece sets out to do: "the white bomber on 36 heads for 38". */
void zone_write_purpose(const Program *program, const Attack *attack, Text *text);

#endif
