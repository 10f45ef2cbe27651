#include "compiler/lower/shape.h"

#include "compiler/lower/expression.h"
#include "compiler/lower/terrain.h"

static uint32_t words_for(uint64_t slots) {
    return (uint32_t)((slots + WORD_BITS - 1) / WORD_BITS);
}

/* A board, with its two sets while they may still be written. */
typedef struct {
    Board *board;
    Word *points, *obstacles;
} NewBoard;

static NewBoard new_board(Lowering *lowering, Board shape) {
    shape.words = words_for(shape.slots);
    Word *points = ARENA_ARRAY(&lowering->program->arena, Word, shape.words);
    Word *obstacles = ARENA_ARRAY(&lowering->program->arena, Word, shape.words);
    shape.points = points;
    shape.obstacles = obstacles;
    shape.letters = shape.naming == NAMING_LETTERS ? "abcdefghijklmnopqrstuvwxyz" : "";
    return (NewBoard){arena_copy(lowering->arena, &shape, 1, sizeof shape), points, obstacles};
}

static uint64_t lay_out(Board *board, uint32_t padding) {
    uint64_t slots = 1;
    for (uint32_t axis = 0; axis < board->dimensions && slots <= MAX_SLOTS; axis++) {
        board->stride[axis] = (uint32_t)slots;
        slots *= board->extent[axis] + (axis + 1 < board->dimensions ? padding : 0);
    }
    return slots;
}

/* Returns a lattice with no holes. It is padded where that costs no more words, since a step into
 * padding needs no mask to keep it from wrapping round. */
static NewBoard new_lattice(Lowering *lowering, const int64_t *extents, uint32_t dimensions, Span span) {
    Board shape = {.shape = BOARD_LATTICE, .dimensions = dimensions};
    shape.naming = dimensions == 2 ? NAMING_LETTERS : NAMING_DIGITS;
    for (uint32_t axis = 0; axis < dimensions; axis++)
        shape.extent[axis] = (uint32_t)extents[axis];
    const uint64_t padded = lay_out(&shape, 1);
    const uint64_t bare = lay_out(&shape, 0);
    if (bare > MAX_SLOTS) {
        complain(lowering, CODE_TOO_LARGE, span, "this board has more than %d points", MAX_SLOTS);
        return (NewBoard){0};
    }
    const bool is_padded = uses_pass(lowering->code, PASS_PADDING) && words_for(padded) == words_for(bare);
    shape.slots = (uint32_t)lay_out(&shape, is_padded);

    const NewBoard made = new_board(lowering, shape);
    for (Point slot = 0; slot < (Point)shape.slots; slot++) {
        bool is_point = true;
        for (uint32_t axis = 0; axis < dimensions; axis++)
            is_point &= board_coordinate(&shape, slot, axis) <= extents[axis];
        if (is_point)
            set_add(made.points, slot);
    }
    return made;
}

static int64_t known_extent(Lowering *lowering, Int extent, Span span) {
    return known_number_in(lowering, extent, (Bounds){1, MAX_SLOTS}, span, "a board's size");
}

static Board *plain_lattice(Lowering *lowering, const Term *term) {
    int64_t extents[MAX_DIMENSIONS] = {0};
    for (uint32_t axis = 0; axis < term->operands.count; axis++) {
        const Term *extent = term->operands.items[axis];
        extents[axis] = known_extent(lowering, lower_scalar(lowering, extent), extent->span);
    }
    return new_lattice(lowering, extents, term->operands.count, term->span).board;
}

static Board *holed_lattice(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    const uint32_t dimensions = term->operands.count - 1;
    const View outer = lowering->view;
    int64_t extents[MAX_DIMENSIONS] = {0};
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        const Term *domain = term->operands.items[axis];
        const Value range = lower_term(lowering, domain);
        known_number_in(lowering, range.range.low, (Bounds){1, 1}, domain->span,
                        "a lattice's first coordinate");
        extents[axis] = known_extent(lowering, range.range.high, domain->span);
        bind_value(lowering, term->locals[axis], scalar_value(unknown_int(code, (Bounds){1, MAX_SLOTS})));
    }
    lowering->view = outer;

    const NewBoard made = new_lattice(lowering, extents, dimensions, term->span);
    if (!made.board)
        return NULL;
    SET_FOR_EACH (point, made.points, made.board->words) {
        for (uint32_t axis = 0; axis < dimensions; axis++)
            bind_value(lowering, term->locals[axis],
                       scalar_value(constant(code, board_coordinate(made.board, point, axis))));
        const Term *condition = term->operands.items[dimensions];
        if (!known_number(lowering, lower_scalar(lowering, condition), condition->span, "a board's shape"))
            set_remove(made.points, point);
        lowering->view = outer;
    }
    return made.board;
}

static Board *terrain_lattice(Lowering *lowering, const Term *term) {
    Terrain terrain;
    if (!read_terrain(lowering, term->operands.items[0], &terrain))
        return NULL;
    int64_t extents[] = {terrain.width, terrain.height};
    for (uint32_t axis = 1; axis < term->operands.count && axis <= 2; axis++) {
        const Term *size = term->operands.items[axis];
        const int64_t extent = known_number_in(lowering, lower_scalar(lowering, size), (Bounds){0, MAX_SLOTS},
                                               size->span, "a board's size");
        extents[axis - 1] = extent ? extent : extents[axis - 1];
    }
    const NewBoard made = new_lattice(lowering, extents, 2, term->span);
    for (int64_t y = 1; made.board && y <= extents[1]; y++)
        for (int64_t x = 1; x <= extents[0]; x++)
            if (!strchr(".GS", terrain.rows[(extents[1] - y) % terrain.height][(x - 1) % terrain.width]))
                set_add(made.obstacles, board_point_at(made.board, (int64_t[]){x, y}));
    return made.board;
}

static Board *skewed_lattice(Lowering *lowering, const Term *term) {
    const Board *board = lower_term(lowering, term->operands.items[0]).board;
    if (!board)
        return NULL;
    if (board->dimensions != 2) {
        complain(lowering, CODE_BAD_BOARD, term->span, "only a lattice of two dimensions can be skewed");
        return NULL;
    }
    Board *skewed = arena_copy(lowering->arena, board, 1, sizeof *board);
    skewed->is_skewed = true;
    return skewed;
}

static Board *graph(Lowering *lowering, const Term *term) {
    const uint32_t count = term->operands.count;
    const NewBoard made =
        new_board(lowering, (Board){.shape = BOARD_GRAPH, .slots = count, .naming = NAMING_LISTED});
    const char **names = ARENA_ARRAY(&lowering->program->arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = keep_text(lowering, term->operands.items[i]->text);
        set_add(made.points, (Point)i);
    }
    made.board->names = names;
    return made.board;
}

Board *lower_shape(Lowering *lowering, const Term *term) {
    switch (term->tag) {
    case TERM_LATTICE: return plain_lattice(lowering, term);
    case TERM_LATTICE_OF: return holed_lattice(lowering, term);
    case TERM_TERRAIN: return terrain_lattice(lowering, term);
    case TERM_SKEWED: return skewed_lattice(lowering, term);
    default: return graph(lowering, term);
    }
}
