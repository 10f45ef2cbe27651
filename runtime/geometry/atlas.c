#include "runtime/geometry/atlas.h"

#include "runtime/game/state.h"

enum { MODE_COUNT = (REACH_CAPTURING | REACH_REVERSED) + 1 };

static void *note_failure(Atlas *atlas, void *allocation) {
    if (!allocation)
        budget_halt(atlas->budget, STOP_MEMORY);
    return allocation;
}

void *atlas_allocate(Atlas *atlas, Arena *arena, size_t count, size_t size) {
    arena->limit = atlas->budget->memory_limit;
    return note_failure(atlas, arena_allocate(arena, count ? count : 1, size));
}

void *atlas_extend(Atlas *atlas, Arena *arena, void *elements, size_t count, size_t size) {
    arena->limit = atlas->budget->memory_limit;
    return note_failure(atlas, arena_extend(arena, elements, count, size));
}

Word *atlas_new_set(Atlas *atlas) {
    return atlas_allocate(atlas, &atlas->arena, atlas->board->words, sizeof(Word));
}

static void list_pieces(Atlas *atlas, int kind, int side) {
    state_pieces(atlas->referee->program, atlas->state, kind, side, atlas->reached);
    SET_FOR_EACH (point, atlas->reached, atlas->board->words) {
        Piece *pieces = atlas_extend(atlas, &atlas->arena, atlas->pieces, atlas->piece_count, sizeof *pieces);
        if (!pieces)
            return;
        atlas->pieces = pieces;
        pieces[atlas->piece_count++] = (Piece){kind, side, point};
    }
}

bool atlas_open(Atlas *atlas, Referee *referee, const State *state, const Word *obstacles, Budget *budget,
                Error *error) {
    const Program *program = referee->program;
    const Board *board = &program->board;
    *atlas = (Atlas){.referee = referee, .state = state, .board = board, .budget = budget};
    atlas->obstacles = atlas_new_set(atlas);
    atlas->origin = atlas_new_set(atlas);
    atlas->reached = atlas_new_set(atlas);
    atlas->neighbours =
        atlas_allocate(atlas, &atlas->arena, (size_t)program->kind_count * SIDE_COUNT * MODE_COUNT,
                       sizeof *atlas->neighbours);
    if (!atlas_check(atlas, error))
        return false;
    set_union(atlas->obstacles, board->obstacles, obstacles ? obstacles : board->obstacles, board->words);
    for (int side = 0; side < SIDE_COUNT; side++)
        for (int kind = 0; kind < (int)program->kind_count; kind++)
            if (!program->kinds[kind].is_neutral)
                list_pieces(atlas, kind, side);
    return atlas_check(atlas, error);
}

void atlas_close(Atlas *atlas) {
    arena_free(&atlas->arena);
}

bool atlas_check(Atlas *atlas, Error *error) {
    if (referee_has_fault(atlas->referee))
        return referee_take_fault(atlas->referee, error);
    return atlas->budget->stop == STOP_NONE || budget_error(atlas->budget, error);
}

bool atlas_spend(Atlas *atlas, uint64_t nodes) {
    return budget_spend(atlas->budget, nodes) && atlas->budget->stop == STOP_NONE &&
           !referee_has_fault(atlas->referee);
}

void atlas_reach(Atlas *atlas, const Piece *piece, int mode, const Word *points, Word *result) {
    const Board *board = atlas->board;
    referee_reach(atlas->referee, atlas->state, piece->kind, piece->side, mode, points, atlas->obstacles,
                  result);
    set_intersect(result, result, board->points, board->words);
    set_subtract(result, result, atlas->obstacles, board->words);
}

static const PointList *find_neighbours(Atlas *atlas, const Piece *piece, int mode, Point point) {
    const uint32_t words = atlas->board->words;
    set_add(atlas->origin, point);
    atlas_reach(atlas, piece, mode, atlas->origin, atlas->reached);
    set_remove(atlas->origin, point);
    set_remove(atlas->reached, point);

    PointList *list = atlas_allocate(atlas, &atlas->arena, 1, sizeof *list);
    Point *points = atlas_allocate(atlas, &atlas->arena, set_count(atlas->reached, words), sizeof *points);
    if (!list || !points)
        return NULL;
    list->points = points;
    SET_FOR_EACH (neighbour, atlas->reached, words)
        points[list->count++] = neighbour;
    return list;
}

PointList atlas_neighbours(Atlas *atlas, const Piece *piece, int mode, Point point) {
    const PointList ***table =
        &atlas->neighbours[(piece->kind * SIDE_COUNT + piece->side) * MODE_COUNT + mode];
    if (!*table)
        *table = atlas_allocate(atlas, &atlas->arena, atlas->board->slots, sizeof(const PointList *));
    if (*table && !(*table)[point])
        (*table)[point] = find_neighbours(atlas, piece, mode, point);
    return *table && (*table)[point] ? *(*table)[point] : (PointList){0};
}

bool atlas_captures(Atlas *atlas, const Piece *piece, Point from, Point to) {
    const PointList origins = atlas_neighbours(atlas, piece, REACH_CAPTURING | REACH_REVERSED, to);
    for (uint32_t index = 0; index < origins.count; index++)
        if (origins.points[index] == from)
            return true;
    return false;
}
