#include "runtime/geometry/exchanges/scene.h"

#include "runtime/game/state.h"

enum { MOST_CAPTORS = 24, MOST_CAPTURES = 2000, WINNING_FACTOR = 8, PRICELESS_FACTOR = 3 };

static void *allocate(const Scene *scene, size_t count, size_t size) {
    return atlas_allocate(scene->chart->atlas, &scene->chart->atlas->arena, count, size);
}

static bool kind_is_priceless(const Program *program, int kind) {
    int64_t others = 0;
    for (int other = 0; other < (int)program->kind_count; other++)
        others += other == kind ? 0 : program->kinds[other].value;
    return others > 0 && program->kinds[kind].value > PRICELESS_FACTOR * others;
}

bool scene_open(Scene *scene, Chart *chart) {
    const Program *program = chart->atlas->referee->program;
    *scene = (Scene){.chart = chart, .program = program};
    scene->occupants = allocate(scene, program->board.slots, sizeof *scene->occupants);
    scene->is_priceless = allocate(scene, program->kind_count, sizeof *scene->is_priceless);
    scene->occupied = atlas_new_set(chart->atlas);
    scene->scratch = atlas_new_set(chart->atlas);
    if (!scene->occupants || !scene->is_priceless || !scene->occupied || !scene->scratch)
        return false;
    for (uint32_t slot = 0; slot < program->board.slots; slot++)
        scene->occupants[slot] = VACANT;
    for (int kind = 0; kind < (int)program->kind_count; kind++) {
        const int64_t worth = scene_kind_worth(scene, kind);
        scene->is_priceless[kind] = kind_is_priceless(program, kind);
        if (worth > 0 && (worth < scene->least_worth || !scene->least_worth))
            scene->least_worth = worth;
    }
    for (const Rule *rule = program->rules; rule < program->rules + program->rule_count; rule++)
        for (uint32_t index = 0; rule->kind == NO_INDEX && index < rule->parameter_count; index++)
            scene->has_placements |= rule->parameters[index].domain.type == DOMAIN_POINT;
    return true;
}

static bool make_room(Scene *scene) {
    if (scene->count < scene->capacity)
        return true;
    const size_t capacity = 2 * scene->capacity + MOST_CAPTORS;
    Piece *pieces = allocate(scene, capacity, sizeof *pieces);
    int64_t *worths = allocate(scene, capacity, sizeof *worths);
    if (!pieces || !worths)
        return false;
    for (size_t index = 0; index < scene->count; index++) {
        pieces[index] = scene->pieces[index];
        worths[index] = scene->worths[index];
    }
    scene->pieces = pieces;
    scene->worths = worths;
    scene->capacity = capacity;
    return true;
}

static void add_pieces(Scene *scene, const State *state, int kind, int side) {
    const Program *program = scene->program;
    state_pieces(program, state, kind, side, scene->scratch);
    SET_FOR_EACH (point, scene->scratch, program->board.words) {
        set_add(scene->occupied, point);
        scene->occupants[point] = NEUTRAL;
        if (program->kinds[kind].is_neutral || !make_room(scene))
            continue;
        scene->occupants[point] = (int32_t)scene->count;
        scene->worths[scene->count] = scene_kind_worth(scene, kind);
        scene->pieces[scene->count++] = (Piece){kind, side, point};
    }
}

void scene_set(Scene *scene, const State *state) {
    const Program *program = scene->program;
    SET_FOR_EACH (point, scene->occupied, program->board.words)
        scene->occupants[point] = VACANT;
    set_clear(scene->occupied, program->board.words);
    scene->count = 0;
    scene->mover = state_mover(program, state);
    for (int side = 0; side < SIDE_COUNT; side++)
        for (int kind = 0; kind < (int)program->kind_count; kind++)
            add_pieces(scene, state, kind, side);
}

void scene_place(Scene *scene, const Piece *piece, Point point) {
    const int32_t index = (int32_t)(piece - scene->pieces);
    if (piece->point != NOWHERE)
        scene->occupants[piece->point] = VACANT;
    if (point != NOWHERE)
        scene->occupants[point] = index;
    scene->pieces[index].point = point;
}

uint32_t scene_count_blockers(const Scene *scene, const Step *step) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < step->passed.count; index++)
        count += scene->occupants[step->passed.points[index]] != VACANT;
    return count;
}

bool scene_dominates(const Scene *scene, const Piece *piece, Point from, Point point) {
    const Step *step = chart_step(scene->chart, piece, REACH_CAPTURING, from, point);
    return step && scene_count_blockers(scene, step) == 0;
}

bool scene_can_step(const Scene *scene, const Piece *piece, Point from, Point to) {
    const Piece *victim = scene_piece_at(scene, to);
    const Step *step = chart_step(scene->chart, piece, victim ? REACH_CAPTURING : 0, from, to);
    if (!step || scene_count_blockers(scene, step) || scene->occupants[to] == NEUTRAL)
        return false;
    return !victim || (victim->side != piece->side && chart_can_take(scene->chart, piece, victim));
}

int64_t scene_goal_gain(const Scene *scene, const Piece *runner) {
    const KindGoal *goal = chart_goal(scene->chart, runner);
    const int64_t worth = scene_kind_worth(scene, runner->kind);
    if (goal->reward == GOAL_PROMOTES)
        return scene_kind_worth(scene, goal->becomes) - worth;
    return (goal->reward == GOAL_OTHER ? 1 : WINNING_FACTOR) * scene->least_worth;
}

bool scene_is_dominated(const Scene *scene, int side, Point point) {
    for (const Piece *piece = scene->pieces; piece < scene->pieces + scene->count; piece++)
        if (piece->side == side && piece->point != NOWHERE &&
            scene_dominates(scene, piece, piece->point, point))
            return true;
    return false;
}

/* A piece that could capture on the point of an exchange, if nothing were in its way. */
typedef struct {
    const Piece *piece;
    const Step *step;
    bool screens; /* it stands in the way of another */
} Captor;

/* The captors are in rising order of their worth. */
typedef struct {
    Scene *scene;
    Point point;
    Captor captors[MOST_CAPTORS];
    size_t count;
    size_t captures; /* tried so far */
} Exchange;

static void add_captor(Exchange *exchange, Captor captor) {
    const Scene *scene = exchange->scene;
    size_t place = exchange->count++;
    for (; place > 0 &&
           scene_worth(scene, exchange->captors[place - 1].piece) > scene_worth(scene, captor.piece);
         place--)
        exchange->captors[place] = exchange->captors[place - 1];
    exchange->captors[place] = captor;
}

static void mark_screens(Exchange *exchange) {
    for (const Captor *behind = exchange->captors; behind < exchange->captors + exchange->count; behind++)
        for (uint32_t index = 0; index < behind->step->passed.count; index++)
            for (Captor *captor = exchange->captors; captor < exchange->captors + exchange->count; captor++)
                captor->screens |= captor->piece->point == behind->step->passed.points[index];
}

/* Of the captors that open no line, only the cheapest need be tried. The others have too many orders where
 * many sliders stand in rows, so in the end only the cheapest of all is. */
static int64_t gain(Exchange *exchange, const Piece *victim) {
    Scene *scene = exchange->scene;
    const int64_t prize = scene_worth(scene, victim);
    int64_t best = 0;
    bool has_tried_plain = false;
    for (size_t index = 0; index < exchange->count && best < prize; index++) {
        const Captor *captor = &exchange->captors[index];
        const Point point = captor->piece->point;
        if (captor->piece->side == victim->side || point == NOWHERE ||
            (has_tried_plain && !captor->screens) || scene_count_blockers(scene, captor->step) ||
            !chart_can_take(scene->chart, captor->piece,
                            &(Piece){victim->kind, victim->side, exchange->point}))
            continue;
        has_tried_plain |= !captor->screens;
        scene_place(scene, captor->piece, NOWHERE);
        const int64_t result = prize - gain(exchange, captor->piece);
        scene_place(scene, captor->piece, point);
        best = result > best ? result : best;
        if (++exchange->captures >= MOST_CAPTURES)
            break;
    }
    return best;
}

int64_t exchange_threat(Scene *scene, const Piece *piece) {
    Exchange exchange;
    exchange.scene = scene;
    exchange.point = piece->point;
    exchange.count = exchange.captures = 0;
    for (const Piece *other = scene->pieces;
         other < scene->pieces + scene->count && exchange.count < MOST_CAPTORS; other++) {
        if (other == piece || other->point == NOWHERE)
            continue;
        const Step *step = chart_step(scene->chart, other, REACH_CAPTURING, other->point, piece->point);
        if (step)
            add_captor(&exchange, (Captor){other, step, false});
    }
    mark_screens(&exchange);
    return gain(&exchange, piece);
}

int64_t exchange_on_arrival(Scene *scene, const Piece *piece, Point point) {
    const Point start = piece->point;
    const Piece *victim = point == start ? NULL : scene_piece_at(scene, point);
    const int32_t occupant = scene->occupants[point];
    if (victim)
        scene_place(scene, victim, NOWHERE);
    scene_place(scene, piece, point);
    const int64_t loss = exchange_threat(scene, piece);
    scene_place(scene, piece, start);
    if (victim)
        scene_place(scene, victim, point);
    scene->occupants[point] = occupant;
    return (victim ? scene_worth(scene, victim) : 0) - loss;
}
