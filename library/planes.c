#include "library/planes.h"

#include "runtime/game/state.h"
#include "runtime/game/value.h"

typedef enum {
    PLANE_BOARD,    /* the points on which something may stand */
    PLANE_PIECES,   /* how many of a side's pieces of one kind stand on each */
    PLANE_CHOICES,  /* how many have chosen to go there in this concurrent turn */
    PLANE_MOVER,    /* whether the viewer is to move */
    PLANE_VARIABLE, /* one element of a field, or one for each point */
} PlaneType;

struct Plane {
    PlaneType type;
    const Kind *kind;
    int side;
    const Field *fields[SIDE_COUNT]; /* a variable has only the first */
    int64_t indexes[MAX_ARRAY_RANK];
    int spread;    /* the index that runs over the cells, or NO_INDEX */
    int64_t value; /* what it tests for, where a field has a plane for each value */
};

typedef struct {
    Planes *planes;
    Arena *arena;
    size_t count;
    bool has_failed;
} Layout;

static const char *const SIDE_WORDS[SIDE_COUNT] = {"my", "their"};

static bool has_ended(const Layout *layout) {
    return layout->has_failed || layout->count > MOST_PLANES;
}

static void add_plane(Layout *layout, Plane plane) {
    if (has_ended(layout))
        return;
    Plane *items = arena_extend(layout->arena, layout->planes->items, layout->count, sizeof plane);
    layout->has_failed = !items;
    if (items) {
        items[layout->count++] = plane;
        layout->planes->items = items;
    }
}

static bool holds_points(const Field *field) {
    return field->domain.type == DOMAIN_SET || field->domain.type == DOMAIN_POINT;
}

/* Such values have no order that a network could use, so each gets a plane. */
static bool is_categorical(const Field *field) {
    const DomainType type = field->domain.type;
    return type == DOMAIN_KIND || type == DOMAIN_SIDE || type == DOMAIN_NAMED;
}

/* Adds a plane for each value of the indexes from `axis` on. */
static void add_elements(Layout *layout, Plane plane, uint32_t axis) {
    const Field *field = plane.fields[0];
    if (axis == field->rank) {
        const int64_t last = is_categorical(field) ? field->domain.high : 0;
        for (plane.value = 0; plane.value <= last && !has_ended(layout); plane.value++)
            add_plane(layout, plane);
        return;
    }
    const Domain *index = &field->indexes[axis];
    if (index->type == DOMAIN_POINT && plane.spread == NO_INDEX && !holds_points(field)) {
        plane.spread = (int)axis;
        add_elements(layout, plane, axis + 1);
        return;
    }
    for (int64_t value = index->low; value <= index->high && !has_ended(layout); value++) {
        plane.indexes[axis] = value;
        if (index->type != DOMAIN_POINT || grid_cell(layout->planes->grid, value) != NO_INDEX)
            add_elements(layout, plane, axis + 1);
    }
}

static void add_pieces(Layout *layout, int side) {
    const Program *program = layout->planes->program;
    for (const Kind *kind = program->kinds; kind < program->kinds + program->kind_count; kind++) {
        const Plane plane = {
            .type = PLANE_PIECES,
            .kind = kind,
            .side = side == NO_INDEX ? 0 : side,
            .fields = {&program->fields[kind->fields[0]], &program->fields[kind->fields[1]]}};
        if (kind->is_neutral == (side == NO_INDEX))
            add_plane(layout, plane);
    }
}

/* After the pending field of a concurrent game come the choices: a field a side for each kind that moves. */
static void add_choices(Layout *layout) {
    const Program *program = layout->planes->program;
    uint32_t next = (uint32_t)program->pending_field + 1;
    for (const Kind *kind = program->kinds; kind < program->kinds + program->kind_count; kind++) {
        if (!kind->has_reach || next + SIDE_COUNT > program->field_count)
            continue;
        Plane plane = {.type = PLANE_CHOICES,
                       .kind = kind,
                       .fields = {&program->fields[next], &program->fields[next + 1]}};
        next += SIDE_COUNT;
        const int seen_sides = program->turn_order == TURNS_TOGETHER ? 1 : SIDE_COUNT;
        for (plane.side = 0; plane.side < seen_sides; plane.side++)
            add_plane(layout, plane);
    }
}

/* A turn's fields say nothing where each turn is one move, and in a concurrent one they may tell secrets. */
static bool is_shown_as_variable(const Program *program, uint32_t index) {
    const FieldRole role = program->fields[index].role;
    if (role == FIELD_TURN && program->turn_order == TURNS_ALTERNATE)
        return program->pending_field != NO_INDEX;
    if (role == FIELD_TURN)
        return (int32_t)index == program->pending_field;
    return role == FIELD_VARIABLE || role == FIELD_QUIET;
}

bool planes_lay_out(Planes *planes, const Program *program, const Grid *grid, Arena *arena) {
    *planes = (Planes){.program = program, .grid = grid};
    Layout layout = {.planes = planes, .arena = arena};
    for (int side = 0; side < SIDE_COUNT; side++)
        add_pieces(&layout, side);
    add_pieces(&layout, NO_INDEX);
    if (program->board.slots)
        add_plane(&layout, (Plane){.type = PLANE_BOARD});
    add_plane(&layout, (Plane){.type = PLANE_MOVER});
    if (program->turn_order != TURNS_ALTERNATE)
        add_choices(&layout);
    for (uint32_t index = 0; index < program->field_count; index++) {
        const Plane plane = {.type = PLANE_VARIABLE, .fields = {&program->fields[index]}, .spread = NO_INDEX};
        if (is_shown_as_variable(program, index))
            add_elements(&layout, plane, 0);
    }
    planes->shape[0] = layout.count > MOST_PLANES ? 0 : layout.count;
    memcpy(planes->shape + 1, grid->extents, sizeof grid->extents);
    return !layout.has_failed;
}

static void mark(const Grid *grid, int64_t point, float *cells) {
    if (grid_cell(grid, point) != NO_INDEX)
        cells[grid_cell(grid, point)] += 1;
}

static void mark_element(const Planes *planes, const State *state, const Field *field, uint32_t element,
                         float *cells) {
    if (field->domain.type != DOMAIN_SET) {
        mark(planes->grid, state_integer(state, field, element), cells);
        return;
    }
    const Word *set = state_set(state, field, element);
    SET_FOR_EACH (point, set, planes->program->board.words)
        mark(planes->grid, point, cells);
}

static void fill(const Grid *grid, float value, float *cells) {
    for (size_t cell = 0; cell < grid->cell_count; cell++)
        cells[cell] = value;
}

static uint32_t element_of(const Plane *plane, int viewer, Point point) {
    const Field *field = plane->fields[0];
    int64_t element = 0;
    for (uint32_t axis = 0; axis < field->rank; axis++) {
        const Domain *index = &field->indexes[axis];
        int64_t value = (int)axis == plane->spread ? point : plane->indexes[axis];
        value = index->type == DOMAIN_SIDE ? value ^ viewer : value;
        element = element * (index->high - index->low + 1) + value - index->low;
    }
    return (uint32_t)element;
}

static float number_of(const Plane *plane, const State *state, int viewer, Point point) {
    const Field *field = plane->fields[0];
    const int64_t value = state_integer(state, field, element_of(plane, viewer, point));
    if (!is_categorical(field))
        return (float)value;
    return value == (field->domain.type == DOMAIN_SIDE ? plane->value ^ viewer : plane->value) ? 1 : 0;
}

static void observe_variable(const Planes *planes, const Plane *plane, const State *state, int viewer,
                             float *cells) {
    const Board *board = &planes->program->board;
    if (holds_points(plane->fields[0])) {
        mark_element(planes, state, plane->fields[0], element_of(plane, viewer, NOWHERE), cells);
    } else if (plane->spread == NO_INDEX) {
        fill(planes->grid, number_of(plane, state, viewer, NOWHERE), cells);
    } else {
        SET_FOR_EACH (point, board->points, board->words)
            cells[grid_cell(planes->grid, point)] = number_of(plane, state, viewer, point);
    }
}

static void observe_plane(const Planes *planes, const Plane *plane, const State *state, int viewer,
                          float *cells) {
    const Board *board = &planes->program->board;
    const Field *pieces = plane->fields[plane->side ^ viewer];
    switch (plane->type) {
    case PLANE_BOARD:
        SET_FOR_EACH (point, board->points, board->words)
            cells[grid_cell(planes->grid, point)] = set_has(board->obstacles, point, board->words) ? 0 : 1;
        break;
    case PLANE_PIECES:
    case PLANE_CHOICES:
        for (uint32_t element = 0; element < pieces->length; element++)
            mark_element(planes, state, pieces, element, cells);
        break;
    case PLANE_MOVER: fill(planes->grid, state_mover(planes->program, state) == viewer ? 1 : 0, cells); break;
    case PLANE_VARIABLE: observe_variable(planes, plane, state, viewer, cells); break;
    }
}

void planes_observe(const Planes *planes, const State *state, int viewer, float *values) {
    const size_t cell_count = planes->grid->cell_count;
    memset(values, 0, planes->shape[0] * cell_count * sizeof *values);
    for (size_t index = 0; index < planes->shape[0]; index++)
        observe_plane(planes, &planes->items[index], state, viewer, values + index * cell_count);
}

static void write_value(const Program *program, const Domain *domain, int64_t value, Text *text) {
    if (domain->type == DOMAIN_SIDE)
        text_add(text, SIDE_WORDS[value]);
    else
        value_write(program, domain, value, text);
}

static void write_variable_name(const Program *program, const Plane *plane, Text *text) {
    const Field *field = plane->fields[0];
    text_add(text, field->name);
    for (uint32_t axis = 0; axis < field->rank; axis++) {
        if ((int)axis == plane->spread)
            continue;
        text_add_char(text, '[');
        write_value(program, &field->indexes[axis], plane->indexes[axis], text);
        text_add_char(text, ']');
    }
    if (is_categorical(field)) {
        text_add(text, " = ");
        write_value(program, &field->domain, plane->value, text);
    }
}

void planes_write_name(const Planes *planes, size_t index, Text *text) {
    const Plane *plane = &planes->items[index];
    switch (plane->type) {
    case PLANE_BOARD: text_add(text, "board"); break;
    case PLANE_PIECES:
    case PLANE_CHOICES:
        text_format(text, "%s %s%s", plane->kind->is_neutral ? "neutral" : SIDE_WORDS[plane->side],
                    plane->kind->name, plane->type == PLANE_CHOICES ? " choices" : "");
        break;
    case PLANE_MOVER: text_add(text, "my turn"); break;
    case PLANE_VARIABLE: write_variable_name(planes->program, plane, text); break;
    }
}
