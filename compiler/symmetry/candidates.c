#include "compiler/symmetry/candidates.h"

#include <inttypes.h>

enum { LARGEST_GRAPH = 128, MOST_GRAPH_CANDIDATES = 128, MOST_GRAPH_STEPS = 20000, HEXAGON_TURNS = 6 };

static int64_t image_along(const Board *board, const Candidate *candidate, Point point, uint32_t axis) {
    int64_t sum = 0;
    for (uint32_t from = 0; from < board->dimensions; from++)
        sum += (int64_t)candidate->matrix[axis][from] * board_coordinate(board, point, from);
    return sum;
}

/* The image begins where the board does. */
static int64_t offset_along(const Board *board, const Candidate *candidate, uint32_t axis) {
    int64_t least = INT64_MAX;
    int64_t least_image = INT64_MAX;
    SET_FOR_EACH (point, board->points, board->words) {
        const int64_t coordinate = board_coordinate(board, point, axis);
        const int64_t image = image_along(board, candidate, point, axis);
        least = coordinate < least ? coordinate : least;
        least_image = image < least_image ? image : least_image;
    }
    return least - least_image;
}

/* Returns a formula such as "(x, y) -> (9 - x, y)". */
static const char *name_of(Forms *forms, const Candidate *candidate, const int64_t *offsets) {
    static const char letters[MAX_DIMENSIONS] = {'x', 'y', 'z', 'w'};
    Arena *arena = &forms->arena;
    const char *before = "";
    const char *after = "";
    for (uint32_t axis = 0; axis < forms->board->dimensions; axis++) {
        const char *sum = offsets[axis] ? arena_format(arena, "%" PRId64, offsets[axis]) : "";
        for (uint32_t from = 0; from < forms->board->dimensions; from++) {
            const int factor = candidate->matrix[axis][from];
            const char *plus = *sum ? " + " : "";
            if (factor)
                sum = arena_format(arena, "%s%s%c", sum, factor < 0 ? " - " : plus, letters[from]);
        }
        before = arena_format(arena, "%s%s%c", before, axis ? ", " : "", letters[axis]);
        after = arena_format(arena, "%s%s%s", after, axis ? ", " : "", sum);
    }
    return arena_format(arena, "(%s) -> (%s)", before, after);
}

static bool keeps_wraps(const Board *board, const Candidate *candidate) {
    for (uint32_t axis = 0; axis < board->dimensions; axis++)
        for (uint32_t from = 0; from < board->dimensions; from++)
            if (candidate->matrix[axis][from] && (board->wraps[axis] || board->wraps[from]) &&
                (board->wraps[axis] != board->wraps[from] || board->extent[axis] != board->extent[from]))
                return false;
    return true;
}

static Point *unmoved_slots(Forms *forms) {
    Point *images = ARENA_ARRAY(&forms->arena, Point, forms->board->slots + 1);
    for (uint32_t slot = 0; slot < forms->board->slots; slot++)
        images[slot] = (Point)slot;
    return images;
}

static bool are_alike(const Board *board, Point left, Point right) {
    return set_has(board->obstacles, left, board->words) == set_has(board->obstacles, right, board->words);
}

static void try_matrix(Forms *forms, Candidates *found, Candidate candidate) {
    const Board *board = forms->board;
    if (!keeps_wraps(board, &candidate))
        return;
    int64_t offsets[MAX_DIMENSIONS] = {0};
    for (uint32_t axis = 0; axis < board->dimensions; axis++)
        offsets[axis] = offset_along(board, &candidate, axis);
    Point *images = unmoved_slots(forms);
    SET_FOR_EACH (point, board->points, board->words) {
        int64_t coordinates[MAX_DIMENSIONS];
        for (uint32_t axis = 0; axis < board->dimensions; axis++)
            coordinates[axis] = image_along(board, &candidate, point, axis) + offsets[axis];
        images[point] = board_point_at(board, coordinates);
        if (images[point] == NOWHERE || !are_alike(board, point, images[point]))
            return;
    }
    candidate.images = images;
    candidate.name = name_of(forms, &candidate, offsets);
    ARENA_APPEND(&forms->arena, found->items, found->count, candidate);
}

/* Tries each way to take the axes from `axis` on from the axes not `used`, forwards or backwards. */
static void permute_axes(Forms *forms, Candidates *found, Candidate candidate, uint32_t axis, unsigned used) {
    if (axis == forms->board->dimensions) {
        try_matrix(forms, found, candidate);
        return;
    }
    for (uint32_t from = 0; from < forms->board->dimensions; from++) {
        for (int sign = 1; sign >= -1 && !(used >> from & 1); sign -= 2) {
            candidate.matrix[axis][from] = sign;
            permute_axes(forms, found, candidate, axis + 1, used | 1U << from);
        }
        candidate.matrix[axis][from] = 0;
    }
}

/* A sixth of a turn takes (x, y) to (-y, x + y). A half turn is one of a square's too. */
static void turn_hexagons(Forms *forms, Candidates *found) {
    int x[2] = {1, 0};
    int y[2] = {0, 1};
    for (int turn = 1; turn < HEXAGON_TURNS; turn++) {
        for (int i = 0; i < 2; i++) {
            const int sum = x[i] + y[i];
            x[i] = -y[i];
            y[i] = sum;
        }
        if (turn == HEXAGON_TURNS / 2)
            continue;
        try_matrix(forms, found, (Candidate){.matrix = {{x[0], x[1]}, {y[0], y[1]}}});
        try_matrix(forms, found, (Candidate){.matrix = {{y[0], y[1]}, {x[0], x[1]}}});
    }
}

/* The search for a graph's maps. A symmetry permutes the constants, so it keeps each pair's colour. */
typedef struct {
    Forms *forms;
    Candidates *found;
    bool *is_seen;     /* by form */
    uint64_t *colours; /* by pair of slots: it sums the constants that hold or join the two */
    Point *images;
    bool *is_taken;
    uint32_t steps;
} Matching;

static void colour_pairs(Matching *matching, const Form *form) {
    const Board *board = matching->forms->board;
    if (matching->is_seen[form->id])
        return;
    matching->is_seen[form->id] = true;
    for (uint32_t i = 0; i < form->count; i++)
        colour_pairs(matching, form->parts[i]);
    if (form->op != FORM_SET && form->op != FORM_TABLE)
        return;
    const bool is_table = form->op == FORM_TABLE;
    const uint64_t size = set_count(form->words, board->words * (is_table ? board->slots : 1));
    SET_FOR_EACH (from, is_table ? board->points : form->words, board->words)
        SET_FOR_EACH (to, form->words + (is_table ? (size_t)from * board->words : 0), board->words)
            matching->colours[(size_t)from * board->slots + (size_t)to] += size * size * size + is_table;
}

static bool fits(const Matching *matching, size_t point) {
    const size_t slots = matching->forms->board->slots;
    const size_t image = (size_t)matching->images[point];
    for (size_t other = 0; other <= point; other++) {
        const size_t other_image = (size_t)matching->images[other];
        if (matching->colours[point * slots + other] != matching->colours[image * slots + other_image] ||
            matching->colours[other * slots + point] != matching->colours[other_image * slots + image])
            return false;
    }
    return are_alike(matching->forms->board, (Point)point, (Point)image);
}

static void match_from(Matching *matching, uint32_t point) {
    Forms *forms = matching->forms;
    Candidates *found = matching->found;
    const uint32_t slots = forms->board->slots;
    if (point == slots) {
        const Point *images = arena_copy(&forms->arena, matching->images, slots, sizeof(Point));
        ARENA_APPEND(&forms->arena, found->items, found->count, (Candidate){.images = images});
        return;
    }
    for (uint32_t image = 0; image < slots && found->count < MOST_GRAPH_CANDIDATES; image++) {
        matching->images[point] = (Point)image;
        if (matching->is_taken[image] || matching->steps++ > MOST_GRAPH_STEPS || !fits(matching, point))
            continue;
        matching->is_taken[image] = true;
        match_from(matching, point + 1);
        matching->is_taken[image] = false;
    }
}

Candidates find_candidates(Forms *forms, Form *game) {
    const Board *board = forms->board;
    Candidates found = {0};
    if (board->shape == BOARD_LATTICE) {
        permute_axes(forms, &found, (Candidate){0}, 0, 0);
        if (board->is_skewed && board->dimensions == 2)
            turn_hexagons(forms, &found);
    } else if (board->shape == BOARD_GRAPH && board->slots <= LARGEST_GRAPH) {
        Matching matching = {.forms = forms,
                             .found = &found,
                             .is_seen = ARENA_ARRAY(&forms->arena, bool, forms->count),
                             .colours =
                                 ARENA_ARRAY(&forms->arena, uint64_t, (size_t)board->slots * board->slots),
                             .images = unmoved_slots(forms),
                             .is_taken = ARENA_ARRAY(&forms->arena, bool, board->slots)};
        colour_pairs(&matching, game);
        match_from(&matching, 0);
    } else {
        ARENA_APPEND(&forms->arena, found.items, found.count, (Candidate){.images = unmoved_slots(forms)});
    }
    return found;
}
