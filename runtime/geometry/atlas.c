#include "runtime/geometry/atlas.h"

#include "runtime/game/state.h"
#include "runtime/geometry/archive.h"

enum { FIRST_CAPACITY = 16 };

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

void *atlas_reserve(Atlas *atlas, Arena *arena, void *elements, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity)
        return elements;
    void *larger = atlas_allocate(atlas, arena, 2 * count + FIRST_CAPACITY, size);
    if (!larger)
        return NULL;
    if (count)
        memcpy(larger, elements, count * size);
    *capacity = 2 * count + FIRST_CAPACITY;
    return larger;
}

Word *atlas_new_set(Atlas *atlas) {
    return atlas_allocate(atlas, &atlas->arena, atlas->board->words, sizeof(Word));
}

static void list_pieces(Atlas *atlas, int kind, int side) {
    state_pieces(atlas->referee->program, atlas->state, kind, side, atlas->reached);
    SET_FOR_EACH (point, atlas->reached, atlas->board->words) {
        Piece *pieces = atlas_reserve(atlas, &atlas->arena, atlas->pieces, atlas->piece_count,
                                      &atlas->piece_capacity, sizeof *pieces);
        if (!pieces)
            return;
        atlas->pieces = pieces;
        pieces[atlas->piece_count++] = (Piece){kind, side, point};
    }
}

void atlas_move_to(Atlas *atlas, const State *state) {
    const Program *program = atlas->referee->program;
    atlas->state = state;
    atlas->piece_count = 0;
    Sheet *sheet = archive_sheet(atlas);
    if (!sheet)
        return;
    atlas->sheet = sheet;
    atlas->tables = sheet->tables;
    for (int side = 0; side < SIDE_COUNT; side++)
        for (int kind = 0; kind < (int)program->kind_count; kind++)
            if (!program->kinds[kind].is_neutral)
                list_pieces(atlas, kind, side);
}

bool atlas_open(Atlas *atlas, Referee *referee, const State *state, const Word *obstacles, Budget *budget,
                Error *error) {
    const Board *board = &referee->program->board;
    *atlas = (Atlas){.referee = referee, .state = state, .board = board, .budget = budget};
    atlas->obstacles = atlas_new_set(atlas);
    atlas->origin = atlas_new_set(atlas);
    atlas->reached = atlas_new_set(atlas);
    if (!archive_open(atlas) || !atlas->obstacles || !atlas->origin || !atlas->reached)
        return atlas_check(atlas, error);
    set_union(atlas->obstacles, board->obstacles, obstacles ? obstacles : board->obstacles, board->words);
    atlas_move_to(atlas, state);
    return atlas_check(atlas, error);
}

void atlas_follow(Atlas *atlas, const Atlas *earlier, const State *state) {
    *atlas = *earlier;
    atlas->arena = (Arena){0};
    atlas->pieces = NULL;
    atlas->piece_capacity = 0;
    atlas->owns_archive = false;
    atlas_move_to(atlas, state);
}

void atlas_close(Atlas *atlas) {
    arena_free(&atlas->arena);
    if (atlas->owns_archive)
        archive_free(atlas->archive);
    atlas->archive = NULL;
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

const Piece *atlas_piece_at(const Atlas *atlas, Point point) {
    for (size_t index = 0; index < atlas->piece_count; index++)
        if (atlas->pieces[index].point == point)
            return &atlas->pieces[index];
    return NULL;
}
