/* What the verbs of geometry share: paths as text and JSON, and a picture with paths on it. */
#ifndef ABG_COMMANDS_GEOMETRY_SKETCH_H
#define ABG_COMMANDS_GEOMETRY_SKETCH_H

#include "runtime/commands/command.h"
#include "runtime/formats/diagram.h"
#include "runtime/geometry/zones/region.h"

/* A diagram in the making. sketch_finish() releases it. */
typedef struct {
    Command *command;
    Atlas *atlas;
    Diagram diagram;
    Arena arena;
    Label *labels;
    Arrow *arrows;
} Sketch;

/* Labels a point with a sign and a number. Where a point has several labels, the first is shown. */
void sketch_label(Sketch *sketch, Point point, const char *sign, int32_t number, Tint tint);

/* Labels a point with a string that outlives the sketch, and shades it. */
void sketch_shade(Sketch *sketch, Point point, const char *label, Tint tint);

/* Shades a region's gateways as `G`, and its other points as `o`. */
void sketch_region(Sketch *sketch, const Region *region);

/* Returns a sketch of the atlas's position. */
Sketch sketch_of_position(Command *command, Atlas *atlas);

/* Add an arrow for each step of a path, or of a bundle, along a route. A hop's goes to where it lands. */
void sketch_path(Sketch *sketch, Route route, const Point *path, Tint tint);
void sketch_bundle(Sketch *sketch, Route route, const Bundle *bundle, Tint tint);

/* Adds the picture to the command's text, unless that is to be one line. If `may_save`, also writes
 * the file that --svg names. */
bool sketch_finish(Sketch *sketch, bool may_save, Error *error);

/* Fails, saying what to add to the game's file, unless it has a board and the kind has reach. With
 * NO_INDEX any kind will do. */
bool require_reach(const Program *program, int kind, Error *error);

/* Reads the point that an option names. It may not be an obstacle. */
bool option_point(const Command *command, Option option, Point *point, Error *error);

/* Write a path along a route: as `36-37-38`, and as a new list. A hop ends where it lands. */
void path_write(Atlas *atlas, Route route, const Point *path, Text *text);
json_t *json_of_path(Command *command, Atlas *atlas, Route route, const Point *path);

/* Appends "white fighter", and "the white fighter on 88". */
void piece_write(const Program *program, const Piece *piece, Text *text);
void piece_write_in_full(const Program *program, const Piece *piece, Text *text);

/* Write a count, and the noun for it: `one` or `many`. In JSON one beyond 2^63 is a real number. */
void tally_write(PathTally tally, const char *one, const char *many, Text *text);
json_t *json_of_tally(PathTally tally);

#endif
