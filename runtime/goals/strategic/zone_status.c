#include "runtime/goals/strategic/zone_status.h"

#include "runtime/game/state.h"
#include "runtime/geometry/zones/skirmish.h"

enum { HORIZON = 3, SKIRMISH_NODES = 200 };

static ZoneStatus status_of(const Survey *survey, const Attack *attack) {
    Zone zone = zone_make(survey, attack, WHOLE_BUNDLE);
    const ZoneStatus status = zone.path ? skirmish_status(survey, &zone, SKIRMISH_NODES) : ZONE_UNDECIDED;
    zone_free(&zone);
    return status;
}

static void settle_runs(Atlas *atlas, Word *protected, Word *intercepted) {
    const uint32_t words = atlas->board->words;
    const Survey survey = survey_attacks(atlas, HORIZON, NOWHERE);
    Word *open = atlas_new_set(atlas);
    for (size_t i = 0; open && i < survey.attack_count; i++) {
        const Attack *attack = &survey.attacks[i];
        const Point start = attack->route.piece->point;
        if (attack->target || set_has(protected, start, words))
            continue;
        const ZoneStatus status =
            atlas->budget->stop == STOP_NONE ? status_of(&survey, attack) : ZONE_UNDECIDED;
        if (status == ZONE_UNDECIDED || atlas->budget->stop != STOP_NONE)
            set_add(open, start);
        else
            set_add(status == ZONE_PROTECT ? protected : intercepted, start);
    }
    if (open)
        set_subtract(intercepted, intercepted, open, words);
    set_subtract(intercepted, intercepted, protected, words);
}

bool zone_status_find(Referee *referee, const State *state, Budget *budget, Word *protected,
                      Word *intercepted, Error *error) {
    if (!referee->program->board.slots || state_is_mid_turn(referee->program, state))
        return true;
    Atlas atlas;
    bool is_done = atlas_open(&atlas, referee, state, NULL, budget, error);
    if (is_done) {
        settle_runs(&atlas, protected, intercepted);
        is_done = atlas_check(&atlas, error);
    }
    atlas_close(&atlas);
    if (!is_done && error->kind != ERROR_BUDGET)
        return false;
    error->kind = ERROR_NONE;
    return true;
}
