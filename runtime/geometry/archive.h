/* What the atlases of one piece of work remember together. Only runtime/geometry looks inside. */
#ifndef ABG_GEOMETRY_ARCHIVE_H
#define ABG_GEOMETRY_ARCHIVE_H

#include "runtime/geometry/atlas.h"

typedef struct Rings Rings;             /* distance.h */
typedef struct Grasp Grasp;             /* stage.h */
typedef struct MarkedPoint MarkedPoint; /* zone.c */
typedef struct Workspace Workspace;     /* sweep.c */
typedef struct Verdicts Verdicts;       /* skirmish.c */

/* What holds as long as the variables that reach reads keep their values. */
struct Sheet {
    Sheet *next;
    const State *state; /* one with those values */
    StepTable *tables;
    Rings ***rings; /* as the tables, and then by the slot at their centre */
};

/* Where a piece of a kind and side came down after a capture. The latest are kept. */
typedef struct {
    int sort;
    Point from, victim, point;
} Landing;
enum { LANDING_COUNT = 509 };

struct Archive {
    Arena arena;       /* holds all of it */
    bool *is_read;     /* by field: reach depends on it */
    bool is_pointwise; /* the cost of reach grows with the number of points that it is asked about */
    Sheet *sheets;
    bool *takes;    /* by kind, side and victim's kind: such a capture has been seen */
    Grasp **grasps; /* by kind and side */
    Landing landings[LANDING_COUNT];
    MarkedPoint *marks_at;
    Workspace *workspace;
    Verdicts *verdicts;
};

/* Gives the atlas a new archive, which it owns, or stops the work and returns false. */
bool archive_open(Atlas *atlas);

/* Releases an archive. NULL is allowed. */
void archive_free(Archive *archive);

/* As atlas_allocate(), for what is to last as long as the archive. */
void *archive_allocate(Atlas *atlas, size_t count, size_t size);

/* As atlas_reserve(), likewise. */
static inline void *archive_reserve(Atlas *atlas, void *elements, size_t count, size_t *capacity,
                                    size_t size) {
    return count < *capacity ? elements
                             : atlas_reserve(atlas, &atlas->archive->arena, elements, count, capacity, size);
}

/* Returns the sheet for the atlas's state, or NULL. */
Sheet *archive_sheet(Atlas *atlas);

#endif
