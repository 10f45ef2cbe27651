#include "runtime/geometry/zones/attack.h"

#include <stdlib.h>

#include "runtime/geometry/trajectory.h"

const char *zone_kind_name(ZoneKind kind) {
    static const char *const NAMES[ZONE_KIND_COUNT] = {"attack", "domination", "block", "retreat", "unblock"};
    return NAMES[kind];
}

Survey survey_new(Atlas *atlas) {
    Survey survey = {.atlas = atlas};
    survey.coverage = atlas_allocate(atlas, &atlas->arena, atlas->piece_count, sizeof *survey.coverage);
    if (survey.coverage)
        survey.maps = atlas_allocate(atlas, &atlas->arena, atlas->piece_count, sizeof *survey.maps);
    for (size_t index = 0; survey.maps && index < atlas->piece_count; index++)
        survey.maps[index] = distance_map_from(atlas, &atlas->pieces[index]);
    return survey;
}

void survey_add(Survey *survey, Attack attack) {
    Atlas *atlas = survey->atlas;
    Attack *attacks =
        atlas_extend(atlas, &atlas->arena, survey->attacks, survey->attack_count, sizeof *attacks);
    attack.bundle =
        trajectories_shortest(survey_map(survey, attack.route.piece), attack.route, &atlas->arena);
    if (!attacks || !attack.bundle.layers)
        return;
    survey->attacks = attacks;
    attacks[survey->attack_count++] = attack;
    survey->zone_count = tally_add(survey->zone_count, attack.bundle.count);
}

static void consider(Survey *survey, const Piece *piece, Point end, const Piece *target, int32_t horizon) {
    Atlas *atlas = survey->atlas;
    DistanceMap *map = survey_map(survey, piece);
    const Route route = {piece, end, target ? ENDING_ATTACK : ENDING_ARRIVAL,
                         target ? distance_to_attack(map, end, horizon) : distance_of(map, end, horizon)};
    if (end == piece->point || route.length == UNREACHABLE ||
        (target && !atlas_can_take(atlas, piece, target)))
        return;
    const int64_t value = target ? atlas->referee->program->kinds[target->kind].value : INT64_MAX;
    survey_add(survey, (Attack){.route = route, .target = target, .value = value, .focus = end});
}

static void add_attacks(Survey *survey, const Piece *piece, int32_t horizon, Word *aims) {
    Atlas *atlas = survey->atlas;
    const bool are_declared = referee_aims(atlas->referee, atlas->state, piece->kind, piece->side, aims);
    SET_FOR_EACH (aim, aims, atlas->board->words)
        consider(survey, piece, aim, NULL, horizon);
    for (size_t index = 0; !are_declared && index < atlas->piece_count; index++) {
        const Piece *enemy = &atlas->pieces[index];
        if (enemy->side != piece->side)
            consider(survey, piece, enemy->point, enemy, horizon);
    }
}

static int compare_attacks(const void *left_attack, const void *right_attack) {
    const Attack *left = left_attack;
    const Attack *right = right_attack;
    if (left->value != right->value)
        return left->value > right->value ? -1 : 1;
    if (left->route.length != right->route.length)
        return left->route.length < right->route.length ? -1 : 1;
    if (left->route.piece != right->route.piece)
        return left->route.piece < right->route.piece ? -1 : 1;
    if (left->target != right->target)
        return left->target < right->target ? -1 : 1;
    return left->route.end - right->route.end;
}

Survey survey_attacks(Atlas *atlas, int32_t horizon, Point origin) {
    Survey survey = survey_new(atlas);
    Word *aims = atlas_new_set(atlas);
    if (!survey.maps || !aims)
        return survey;
    for (size_t index = 0; index < atlas->piece_count; index++) {
        const Piece *piece = &atlas->pieces[index];
        if (atlas_has_reach(atlas, piece) && (origin == NOWHERE || origin == piece->point))
            add_attacks(&survey, piece, horizon, aims);
    }
    if (survey.attack_count > 1)
        qsort(survey.attacks, survey.attack_count, sizeof *survey.attacks, compare_attacks);
    return survey;
}
