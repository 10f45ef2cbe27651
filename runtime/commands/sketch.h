/* What `trajectories` and `zones` share: paths as text and JSON, and a picture with paths on it. */
#ifndef ABG_COMMANDS_SKETCH_H
#define ABG_COMMANDS_SKETCH_H

#include "runtime/commands/command.h"
#include "runtime/formats/diagram.h"
#include "runtime/geometry/bundle.h"

/* A diagram in the making. Start with its command and `diagram.program`; sketch_finish() releases it. */
typedef struct {
    Command *command;
    Diagram diagram;
    Arena arena;
    Label *labels;
    Arrow *arrows;
} Sketch;

/* Labels a point with a sign and a number. Where a point has several labels, the first is shown. */
void sketch_label(Sketch *sketch, Point point, const char *sign, int32_t number, Tint tint);

/* Adds one arrow, or one for each step of a bundle. */
void sketch_arrow(Sketch *sketch, Point from, Point to, Tint tint);
void sketch_bundle(Sketch *sketch, const Bundle *bundle, Tint tint);

/* Adds the picture to the command's text, unless that is to be one line. If `may_save`, also writes
 * the file that --svg names. */
bool sketch_finish(Sketch *sketch, bool may_save, Error *error);

/* Fails, saying what to add to the game's file, unless it has a board and the kind has reach. With
 * NO_INDEX any kind will do. */
bool require_reach(const Program *program, int kind, Error *error);

/* Reads the point that an option names. It may not be an obstacle. */
bool option_point(const Command *command, Option option, Point *point, Error *error);

/* Write a path of `length` steps: as `36-37-38`, and as a new list. */
void path_write(const Board *board, const Point *path, int32_t length, Text *text);
json_t *json_of_path(Command *command, const Point *path, int32_t length);

/* Write a count, and the noun for it: `one` or `many`. In JSON one beyond 2^63 is a real number. */
void tally_write(Tally tally, const char *one, const char *many, Text *text);
json_t *json_of_tally(Tally tally);

#endif
