/* The quality of zones as `abg zones` shows it. */
#ifndef ABG_COMMANDS_GEOMETRY_ZONE_QUALITY_H
#define ABG_COMMANDS_GEOMETRY_ZONE_QUALITY_H

#include "runtime/commands/command.h"
#include "runtime/geometry/exchanges/quality.h"
#include "runtime/geometry/zones/zone.h"

/* Zero rates nothing. */
typedef struct {
    Command *command;
    Chart chart;
    Scene scene;
    int64_t *constant, *situational; /* worths, by piece of the scene; NULL if nothing is rated */
    bool *is_in_opt;
    bool is_by_search;
} Rater;

/* Finds the pieces' situational values, in the way that --quality asks for. Nothing is rated on a shared
 * board or in concurrent turns, which have no exchanges. A failure shows in the survey's atlas. */
void rater_open(Rater *rater, Command *command, const Survey *survey);
void rater_close(Rater *rater);

/* Returns the situational quality of the attack's trajectory of this rank; `path` has room for it. */
Quality rater_rank(Rater *rater, const Attack *attack, int64_t rank, Point *path);

/* Adds a zone's quality to the command's text and to a JSON object. */
void rater_show_zone(Rater *rater, const Zone *zone, json_t *object);

/* Adds the situational values to the command's answer. */
void rater_show_values(Rater *rater);

#endif
