/* A folder in which long work on one position is saved now and then, to be taken up by a later run.
 *
 * A file there is a heading and then pieces, each with its length and a checksum of all so far. It is
 * written whole or not at all. One that is damaged, or is of other work, is refused by name and kept. */
#ifndef ABG_SEARCH_STORAGE_CHECKPOINT_H
#define ABG_SEARCH_STORAGE_CHECKPOINT_H

#include <stdio.h>

#include "runtime/base/cluster.h"
#include "runtime/game/line.h"
#include "runtime/search/block.h"

/* What the work is on. */
typedef struct {
    uint64_t rules, position;
} Subject;

/* Finds the subject of work on the line's position. Fails only without memory. */
bool subject_of(const Line *line, Subject *subject, Error *error);

typedef struct {
    const char *folder;
    const Cluster *cluster;
    Subject subject;
    int lock;
    double interval;           /* in seconds; 0 to let it grow with the work */
    double opened, saved, due; /* by the system's clock */
    uint64_t resumed_nodes;    /* the work that was taken up from earlier runs */
} Checkpoint;

/* Makes the folder if need be, and takes this rank's part of it, which fails if another process has that.
 * `folder` must outlive the checkpoint. On success it is to be released with checkpoint_close(). */
bool checkpoint_open(Checkpoint *checkpoint, const char *folder, double interval, const Line *line,
                     const Cluster *cluster, Error *error);

/* Lets another process have the folder. */
void checkpoint_close(Checkpoint *checkpoint);

/* Returns whether it is time to save. */
bool checkpoint_is_due(const Checkpoint *checkpoint);

/* Call these before and after saving: a save that is slow puts off the next. */
void checkpoint_begin_saving(Checkpoint *checkpoint);
void checkpoint_end_saving(Checkpoint *checkpoint);

/* Appends the path of this rank's file: FOLDER/NAME.RANK.ENDING. */
void checkpoint_path(const Checkpoint *checkpoint, const char *name, const char *ending, Text *path);

/* Removes such a file, if there is one. */
void checkpoint_remove(const Checkpoint *checkpoint, const char *name, const char *ending);

/* One file that is being written or read. After a failure the functions on it do nothing. */
typedef struct {
    const Checkpoint *checkpoint;
    Text path, part; /* it is written under the second name */
    FILE *stream;
    uint64_t checksum;
    uint64_t left; /* the bytes not yet read */
    bool is_well;
    Error *error;
} CheckpointFile;

/* Begins a file. It takes the place of an earlier one only in checkpoint_commit(), which must follow. */
void checkpoint_create(CheckpointFile *file, const Checkpoint *checkpoint, const char *name,
                       const char *ending, Error *error);

/* Appends a piece. */
void checkpoint_put(CheckpointFile *file, const void *bytes, size_t length);

/* Puts the file on the disk and in its place. Returns whether all went well. */
bool checkpoint_commit(CheckpointFile *file);

/* Opens a file and tests its heading. Returns false if there is none or on a failure; either way
 * checkpoint_finish() must follow. */
bool checkpoint_read(CheckpointFile *file, const Checkpoint *checkpoint, const char *name, const char *ending,
                     Error *error);

/* Reads a piece, which must have this length. */
bool checkpoint_take(CheckpointFile *file, void *bytes, size_t length);

/* Reads a piece of elements of `size` bytes into `block`, which grows if need be, and sets their count. */
bool checkpoint_take_array(CheckpointFile *file, Block *block, size_t size, size_t *count, Budget *budget);

/* Fails, calling the file damaged, unless `is_sound`. */
bool checkpoint_require(CheckpointFile *file, bool is_sound);

/* Closes a file that was read. Returns whether all went well. */
bool checkpoint_finish(CheckpointFile *file);

#endif
