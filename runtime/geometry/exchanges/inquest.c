#include "runtime/geometry/exchanges/inquest.h"

#include <stdlib.h>

#include "runtime/geometry/exchanges/quality.h"

enum {
    MOST_POSITIONS = 2000,          /* beyond these the opposing side only captures or waits, */
    MOST_CAPTURE_POSITIONS = 20000, /* and beyond these a side captures only with its cheapest piece */
    MOST_BUNDLES = 200,
    MOST_CAST = 64,
};

#define BOUNDLESS (INT64_C(1) << 60)

typedef struct {
    Scene *scene;
    const Zone *zone;
    const Piece *main, *target;
    const Piece *cast[MOST_CAST]; /* the zone's pieces, which are the scene's */
    size_t cast_count;
    int32_t progress; /* the main piece's steps so far */
    int64_t positions;
} Inquest;

/* One side's turn. Scores are for that side, and count only what is won from here on. */
typedef struct {
    int side;
    Point last; /* where the other side's last move ended, or NOWHERE */
    int64_t best, enough;
} Turn;

static int64_t play(Inquest *inquest, Turn turn);

static void add_to_cast(Inquest *inquest, const Piece *original) {
    const Piece *piece = scene_piece_at(inquest->scene, original->point);
    for (size_t index = 0; index < inquest->cast_count; index++)
        if (inquest->cast[index] == piece)
            return;
    if (piece && inquest->cast_count < MOST_CAST)
        inquest->cast[inquest->cast_count++] = piece;
}

static Inquest open_inquest(Scene *scene, const Zone *zone) {
    const Attack *attack = zone->attack;
    Inquest inquest = {.scene = scene, .zone = zone, .main = scene_piece_at(scene, zone->path[0])};
    add_to_cast(&inquest, attack->route.piece);
    if (attack->target) {
        inquest.target = scene_piece_at(scene, attack->target->point);
        add_to_cast(&inquest, attack->target);
    }
    for (size_t index = 0; index < zone->negation_count; index++)
        add_to_cast(&inquest, zone->negations[index].route.piece);
    return inquest;
}

static void consider(Inquest *inquest, Turn *turn, int64_t gain, Point last) {
    const int64_t score =
        gain - play(inquest, (Turn){!turn->side, last, gain - turn->enough, gain - turn->best});
    turn->best = score > turn->best ? score : turn->best;
}

/* Makes a move, if the way is clear. A runner that arrives is worth its goal's gain too. */
static void try_move(Inquest *inquest, Turn *turn, const Piece *piece, Point to, int64_t bonus) {
    Scene *scene = inquest->scene;
    const Point from = piece->point;
    if (turn->best >= turn->enough || !scene_can_step(scene, piece, from, to))
        return;
    inquest->positions++;
    const Piece *victim = scene_piece_at(scene, to);
    if (victim)
        scene_place(scene, victim, NOWHERE);
    scene_place(scene, piece, to);
    scene->worths[piece - scene->pieces] += bonus;
    consider(inquest, turn, bonus + (victim ? scene_worth(scene, victim) : 0), to);
    scene->worths[piece - scene->pieces] -= bonus;
    scene_place(scene, piece, from);
    if (victim)
        scene_place(scene, victim, to);
}

/* The zone lasts while the main piece is on its way and the target is where it was. */
static bool is_alive(const Inquest *inquest) {
    const Route route = inquest->zone->attack->route;
    return inquest->progress < route.length &&
           inquest->main->point == inquest->zone->path[inquest->progress] &&
           (!inquest->target || inquest->target->point == route.end);
}

static void advance(Inquest *inquest, Turn *turn) {
    const Zone *zone = inquest->zone;
    const bool arrives = ++inquest->progress == zone->attack->route.length;
    const bool gains = arrives && !inquest->target && zone->attack->kind == ZONE_ATTACK;
    try_move(inquest, turn, inquest->main, zone->path[inquest->progress],
             gains ? scene_goal_gain(inquest->scene, inquest->main) : 0);
    inquest->progress--;
}

/* Returns whether a step shortens an attack on a stop that is still ahead, and is in time there. */
static bool negates(const Inquest *inquest, const Piece *piece, Point to) {
    for (int32_t index = inquest->progress + 1; index <= inquest->zone->attack->route.length; index++) {
        const int32_t *moves =
            chart_distances(inquest->scene->chart, piece, inquest->zone->path[index], ENDING_ATTACK);
        if (moves[to] < moves[piece->point] && moves[to] <= index - inquest->progress)
            return true;
    }
    return false;
}

static void hinder(Inquest *inquest, Turn *turn) {
    for (size_t index = 0; index < inquest->cast_count; index++) {
        const Piece *piece = inquest->cast[index];
        if (piece->side != turn->side || piece->point == NOWHERE)
            continue;
        const Steps *steps = chart_steps(inquest->scene->chart, piece, 0, piece->point);
        for (const Step *step = steps->steps; step < steps->steps + steps->count; step++)
            if (inquest->positions < MOST_POSITIONS && inquest->scene->occupants[step->end] == VACANT &&
                (piece == inquest->target || negates(inquest, piece, step->end)))
                try_move(inquest, turn, piece, step->end, 0);
    }
}

/* Takes the piece that has just moved, with any of the side's but `busy`. */
static void capture(Inquest *inquest, Turn *turn, const Piece *busy) {
    const Scene *scene = inquest->scene;
    const bool is_hurried = inquest->positions >= MOST_CAPTURE_POSITIONS;
    const Piece *cheapest = NULL;
    for (size_t index = 0; index < inquest->cast_count; index++) {
        const Piece *piece = inquest->cast[index];
        if (piece->side != turn->side || piece->point == NOWHERE || piece == busy)
            continue;
        if (!is_hurried)
            try_move(inquest, turn, piece, turn->last, 0);
        else if (scene_can_step(scene, piece, piece->point, turn->last) &&
                 (!cheapest || scene_worth(scene, piece) < scene_worth(scene, cheapest)))
            cheapest = piece;
    }
    if (cheapest)
        try_move(inquest, turn, cheapest, turn->last, 0);
}

static int64_t play(Inquest *inquest, Turn turn) {
    const bool is_main = turn.side == inquest->main->side;
    const bool is_on = is_alive(inquest);
    /* Whoever stops ends the search, but the opposing side cannot end the attack so: it can only wait. */
    if (is_main || !is_on)
        turn.best = turn.best > 0 ? turn.best : 0;
    if (turn.last != NOWHERE)
        capture(inquest, &turn, is_on ? inquest->main : NULL);
    if (!is_on || turn.best >= turn.enough)
        return turn.best;
    if (is_main) {
        advance(inquest, &turn);
    } else {
        consider(inquest, &turn, 0, NOWHERE);
        hinder(inquest, &turn);
    }
    return turn.best;
}

static int64_t search(Inquest *inquest) {
    Chart *chart = inquest->scene->chart;
    const Zone *zone = inquest->zone;
    const int side = inquest->main->side;
    const bool has_lead = zone->time == zone->attack->route.length;
    inquest->positions = 0;
    const int64_t result = has_lead ? play(inquest, (Turn){side, NOWHERE, 0, BOUNDLESS})
                                    : -play(inquest, (Turn){!side, zone->path[0], -BOUNDLESS, 0});
    chart->trials += (uint64_t)inquest->positions;
    atlas_spend(chart->atlas, (uint64_t)inquest->positions);
    return result > 0 ? result : 0;
}

int64_t inquest_result(Scene *scene, const Zone *zone) {
    Inquest inquest = open_inquest(scene, zone);
    return inquest.main ? search(&inquest) : 0;
}

static void add_spots(Scene *scene, const Zone *zone, int64_t *spots) {
    Inquest inquest = open_inquest(scene, zone);
    const int64_t result = inquest.main ? search(&inquest) : 0;
    for (size_t index = 0; inquest.main && index < inquest.cast_count && atlas_spend(scene->chart->atlas, 0);
         index++) {
        const Piece *piece = inquest.cast[index];
        const Point point = piece->point;
        if (piece == inquest.target)
            continue;
        scene_place(scene, piece, NOWHERE);
        spots[piece - scene->pieces] += llabs(result - (piece == inquest.main ? 0 : search(&inquest)));
        scene_place(scene, piece, point);
    }
}

void inquest_find_values(Scene *scene, const Survey *survey, int64_t *worths) {
    for (size_t index = 0; index < scene->count; index++)
        worths[index] = 0;
    for (size_t index = 0; index < survey->attack_count && index < MOST_BUNDLES; index++) {
        const Attack *attack = &survey->attacks[index];
        /* No exchange wins a priceless piece, and its worth would swamp every other spot. */
        if (attack->target && scene->is_priceless[attack->target->kind])
            continue;
        Zone zone = zone_outline(survey, attack, 0, zone_has_lead(survey->atlas, attack->route.piece));
        if (zone.path)
            add_spots(scene, &zone, worths);
        zone_free(&zone);
    }
    for (size_t index = 0; index < scene->count; index++)
        worths[index] = scene->worths[index] + worths[index] / SPOT_DIVISOR;
}
