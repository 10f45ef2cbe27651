/* The part of atlas.h that asks the rules about single steps. */
#include <stdlib.h>

#include "runtime/geometry/archive.h"
#include "runtime/geometry/stage.h"
#include "runtime/geometry/tabulate.h"

/* On a wide board one question costs so much that, after a few, a whole table is worth making. */
enum { WIDE_BOARD = 2048, QUESTIONS_BEFORE_TABULATING = 128 };

static bool captures_by_resolve(const Atlas *atlas, int mode) {
    return (mode & REACH_CAPTURING) && atlas->referee->program->turn_order != TURNS_ALTERNATE;
}

static void add_list(Word *set, PointList list) {
    for (uint32_t index = 0; index < list.count; index++)
        set_add(set, list.points[index]);
}

void atlas_reach(Atlas *atlas, const Piece *piece, int mode, const Word *points, Word *result) {
    const Board *board = atlas->board;
    if (captures_by_resolve(atlas, mode)) {
        /* Filling in a table uses the scratch sets, which the result may be. */
        SET_FOR_EACH (point, points, board->words)
            atlas_neighbours(atlas, piece, mode, point);
        set_clear(result, board->words);
        SET_FOR_EACH (point, points, board->words)
            add_list(result, atlas_neighbours(atlas, piece, mode, point));
        return;
    }
    referee_reach(atlas->referee, atlas->state, piece->kind, piece->side, mode, points, atlas->obstacles,
                  result);
    set_intersect(result, result, board->points, board->words);
    set_subtract(result, result, atlas->obstacles, board->words);
}

static PointList ask_rules(Atlas *atlas, const Piece *piece, int mode, Point point) {
    const uint32_t words = atlas->board->words;
    set_add(atlas->origin, point);
    atlas_reach(atlas, piece, mode, atlas->origin, atlas->reached);
    set_remove(atlas->origin, point);
    set_remove(atlas->reached, point);

    Point *points = archive_allocate(atlas, set_count(atlas->reached, words), sizeof *points);
    PointList list = {points, 0};
    if (points)
        SET_FOR_EACH (neighbour, atlas->reached, words)
            points[list.count++] = neighbour;
    return list;
}

static int compare_points(const void *left, const void *right) {
    return *(const Point *)left - *(const Point *)right;
}

/* Sorts the points, and leaves out repeats, obstacles, NOWHERE and `centre`. */
static PointList tidy_points(const Atlas *atlas, Point *points, size_t count, Point centre) {
    qsort(points, count, sizeof *points, compare_points);
    PointList list = {points, 0};
    for (size_t index = 0; index < count; index++) {
        const Point point = points[index];
        if (point != NOWHERE && point != centre && !set_has(atlas->obstacles, point, atlas->board->words) &&
            (list.count == 0 || points[list.count - 1] != point))
            points[list.count++] = point;
    }
    return list;
}

static PointList grasped_from(Atlas *atlas, const Piece *piece, const Grasp *grasp, Point point) {
    const PointList moves = atlas_neighbours(atlas, piece, 0, point);
    Point *points = archive_allocate(atlas, (moves.count + 1) * grasp->count, sizeof *points);
    if (!points)
        return (PointList){0};
    size_t count = 0;
    for (uint32_t step = 0; step <= moves.count; step++)
        for (size_t each = 0; each < grasp->count; each++)
            points[count++] = offset_point(atlas->board, step < moves.count ? moves.points[step] : point,
                                           &grasp->offsets[each], 1);
    return tidy_points(atlas, points, count, point);
}

static PointList grasping(Atlas *atlas, const Piece *piece, const Grasp *grasp, Point victim) {
    Point *points = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (size_t each = 0; each < grasp->count; each++) {
        const Point post = offset_point(atlas->board, victim, &grasp->offsets[each], -1);
        if (post == NOWHERE)
            continue;
        const PointList origins = atlas_neighbours(atlas, piece, REACH_REVERSED, post);
        for (uint32_t step = 0; step <= origins.count; step++) {
            points = archive_reserve(atlas, points, count, &capacity, sizeof *points);
            if (!points)
                return (PointList){0};
            points[count++] = step < origins.count ? origins.points[step] : post;
        }
    }
    return points ? tidy_points(atlas, points, count, victim) : (PointList){0};
}

static PointList ask_resolve(Atlas *atlas, const Piece *piece, int mode, Point point) {
    static const Point NO_POINTS[] = {NOWHERE};
    const Grasp *grasp = stage_grasp(atlas, piece);
    if (!grasp || grasp->count == 0)
        return (PointList){NO_POINTS, 0};
    if (grasp->is_meeting)
        return atlas_neighbours(atlas, piece, mode & REACH_REVERSED, point);
    return mode & REACH_REVERSED ? grasping(atlas, piece, grasp, point)
                                 : grasped_from(atlas, piece, grasp, point);
}

PointList atlas_find_neighbours(Atlas *atlas, const Piece *piece, int mode, Point point) {
    StepTable *table = atlas_table(atlas, piece, mode);
    if (!table->lists)
        table->lists = archive_allocate(atlas, atlas->board->slots, sizeof *table->lists);
    if (!table->lists)
        return (PointList){0};
    if (captures_by_resolve(atlas, mode))
        return table->lists[point] = ask_resolve(atlas, piece, mode, point);
    table->lists[point] = ask_rules(atlas, piece, mode, point);
    if (++table->known == QUESTIONS_BEFORE_TABULATING && atlas->board->slots >= WIDE_BOARD &&
        !atlas->archive->is_pointwise)
        tabulate_steps(atlas, piece, mode);
    return table->lists[point];
}

bool atlas_can_take(Atlas *atlas, const Piece *piece, const Piece *victim) {
    if (captures_by_resolve(atlas, REACH_CAPTURING)) {
        const Grasp *grasp = stage_grasp(atlas, piece);
        return grasp && grasp->takes[victim->kind];
    }
    const size_t sort = (size_t)piece->kind * SIDE_COUNT + piece->side;
    bool *takes = &atlas->archive->takes[sort * atlas->referee->program->kind_count + victim->kind];
    const int mode = REACH_CAPTURING + REACH_REVERSED + REACH_VICTIM * (victim->kind + 1);
    if (!*takes) {
        set_add(atlas->origin, victim->point);
        atlas_reach(atlas, piece, mode, atlas->origin, atlas->reached);
        set_remove(atlas->origin, victim->point);
        *takes = set_any(atlas->reached, atlas->board->words);
    }
    return *takes;
}

bool atlas_can_pass(Atlas *atlas, const Piece *piece, int mode, Point from, Point to, const Word *blockers) {
    if (captures_by_resolve(atlas, mode))
        return true;
    set_add(atlas->origin, from);
    referee_reach(atlas->referee, atlas->state, piece->kind, piece->side, mode, atlas->origin, blockers,
                  atlas->reached);
    set_remove(atlas->origin, from);
    return set_has(atlas->reached, to, atlas->board->words);
}

typedef struct {
    Atlas *atlas;
    const Piece *piece;
    int mode;
    Point from, to;
    Word *blockers, *passed;
} Passage;

/* Halves the slots from `low` up to `high` for as long as blocking them all prevents the step. */
static void find_passed(const Passage *passage, Point low, Point high) {
    set_clear(passage->blockers, passage->atlas->board->words);
    for (Point point = low; point < high; point++)
        if (point != passage->from && point != passage->to)
            set_add(passage->blockers, point);
    if (!atlas_spend(passage->atlas, 0) || atlas_can_pass(passage->atlas, passage->piece, passage->mode,
                                                          passage->from, passage->to, passage->blockers))
        return;
    if (high - low == 1) {
        set_add(passage->passed, low);
        return;
    }
    find_passed(passage, low, low + (high - low) / 2);
    find_passed(passage, low + (high - low) / 2, high);
}

void atlas_add_passed(Atlas *atlas, const Piece *piece, int mode, Point from, Point to, Word *passed) {
    Passage passage = {atlas, piece, mode, from, to, .blockers = atlas_new_set(atlas)};
    passage.passed = passed;
    if (passage.blockers && point_list_has(atlas_neighbours(atlas, piece, mode, from), to))
        find_passed(&passage, 0, (Point)atlas->board->slots);
}
