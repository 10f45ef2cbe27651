#include "runtime/search/concurrent/conclusive.h"

#include "runtime/game/state.h"

/* The nearest states are solved first, then so many times more that little work is done twice. */
enum { FIRST_HORIZON = 1 << 10, HORIZON_GROWTH = 16, STATES_A_CHECK = 1 << 12 };

/* A pass makes no positions, so it spends no nodes. */
static bool may_go_on(const Duel *duel, uint32_t number) {
    return number % STATES_A_CHECK || budget_check(duel->budget);
}

/* Returns whether each reply to a part leads to a state in which the aim takes fewer turns than `limit`. */
static bool is_forcing(const Duel *duel, const Junction *junction, Force force, int side, uint32_t part,
                       uint32_t limit) {
    for (uint32_t reply = 0; reply < junction->counts[!side]; reply++)
        if (duel_junction(duel, duel_successor(duel, junction, side, part, reply))->turns[force][side] >=
            limit)
            return false;
    return true;
}

/* Spreads `turns` back from the states where it is 0. */
static bool attract(Duel *duel, Force force, int side) {
    bool has_grown = true;
    for (uint32_t turns = 1; has_grown; turns++) {
        has_grown = false;
        for (uint32_t number = 0; number < duel->expanded; number++) {
            Junction *junction = duel_junction(duel, number);
            uint32_t *own = &junction->turns[force][side];
            const bool is_possible = *own == NEVER && (force == FORCE_WIN || junction->holds[side]);
            for (uint32_t part = 0; is_possible && part < junction->counts[side] && *own == NEVER; part++)
                *own = is_forcing(duel, junction, force, side, part, turns) ? turns : NEVER;
            has_grown |= *own == turns;
            if (!may_go_on(duel, number))
                return false;
        }
    }
    return true;
}

static bool part_holds(const Duel *duel, const Junction *junction, int side, uint32_t part) {
    for (uint32_t reply = 0; reply < junction->counts[!side]; reply++)
        if (!duel_junction(duel, duel_successor(duel, junction, side, part, reply))->holds[side])
            return false;
    return true;
}

/* Leaves `holds` only where some part keeps it, or where every part does. */
static bool erode(Duel *duel, int side, bool needs_every_part) {
    for (uint32_t number = 0; number < duel->states.count; number++) {
        Junction *junction = duel_junction(duel, number);
        junction->holds[side] = junction->verdict == VERDICT_ONGOING
                                    ? number < duel->expanded
                                    : junction->verdict != VERDICT_WIN + !side;
    }
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (uint32_t number = duel->expanded; number--;) {
            Junction *junction = duel_junction(duel, number);
            if (!may_go_on(duel, number))
                return false;
            if (!junction->holds[side] || junction->verdict != VERDICT_ONGOING)
                continue;
            uint32_t part = 0;
            while (part < junction->counts[side] &&
                   part_holds(duel, junction, side, part) == needs_every_part)
                part++;
            junction->holds[side] = (part == junction->counts[side]) == needs_every_part;
            has_shrunk |= !junction->holds[side];
        }
    }
    return true;
}

static bool analyse(Duel *duel, int side) {
    if (!erode(duel, side, true))
        return false;
    for (uint32_t number = 0; number < duel->states.count; number++) {
        Junction *junction = duel_junction(duel, number);
        junction->turns[FORCE_WIN][side] = junction->verdict == VERDICT_WIN + side ? 0 : NEVER;
        junction->turns[FORCE_SAFETY][side] = junction->holds[side] ? 0 : NEVER;
    }
    return erode(duel, side, false) && attract(duel, FORCE_WIN, side) && attract(duel, FORCE_SAFETY, side);
}

bool conclusive_solve(Duel *duel, bool needs_every_state, Error *error) {
    for (uint64_t horizon = needs_every_state ? NEVER : FIRST_HORIZON;; horizon *= HORIZON_GROWTH) {
        if (!duel_explore(duel, horizon < NEVER ? (uint32_t)horizon : NEVER, error))
            return false;
        if (!analyse(duel, 0) || !analyse(duel, 1))
            return budget_error(duel->budget, error);
        const Junction *root = duel_junction(duel, 0);
        if (duel_is_complete(duel) || conclusive_surety(root, 0) == SURE_TO_WIN ||
            conclusive_surety(root, 1) == SURE_TO_WIN)
            return true;
    }
}

Surety conclusive_surety(const Junction *junction, int side) {
    if (junction->turns[FORCE_WIN][side] != NEVER)
        return SURE_TO_WIN;
    if (junction->turns[FORCE_SAFETY][side] != NEVER)
        return SURE_OF_SAFETY;
    return junction->holds[side] ? SURE_TO_HOLD : SURE_OF_NOTHING;
}

Surety conclusive_rate(const Duel *duel, const Junction *junction, int side, uint32_t part, uint32_t *turns) {
    for (Force force = FORCE_WIN; force < FORCE_COUNT; force++) {
        uint32_t most = 0;
        for (uint32_t reply = 0; reply < junction->counts[!side]; reply++) {
            const Junction *next = duel_junction(duel, duel_successor(duel, junction, side, part, reply));
            most = next->turns[force][side] > most ? next->turns[force][side] : most;
        }
        *turns = most + 1;
        if (most != NEVER)
            return force == FORCE_WIN ? SURE_TO_WIN : SURE_OF_SAFETY;
    }
    return part_holds(duel, junction, side, part) ? SURE_TO_HOLD : SURE_OF_NOTHING;
}

uint32_t conclusive_part(const Duel *duel, const Junction *junction, int side) {
    uint32_t best = 0;
    uint32_t fewest = NEVER;
    Surety most = SURE_OF_NOTHING;
    for (uint32_t part = 0; part < junction->counts[side]; part++) {
        uint32_t turns;
        const Surety surety = conclusive_rate(duel, junction, side, part, &turns);
        if (surety > most || (surety == most && turns < fewest)) {
            best = part;
            most = surety;
            fewest = turns;
        }
    }
    return best;
}

bool conclusive_ask(void *context, SolverQuestion question, RatedMove *answer, Error *error) {
    (void)question;
    Duel *duel = context;
    const Program *program = duel->states.program;
    const int side = state_mover(program, line_state(duel->line));
    size_t start = line_length(duel->line);
    uint32_t step = 0;
    while (start && state_is_mid_turn(program, line_state_before(duel->line, start)))
        step += state_mover(program, line_state_before(duel->line, --start)) == side;
    const State *state = line_state_before(duel->line, start);
    const uint32_t number = state_table_find(&duel->states, state, 0);
    *answer = (RatedMove){.move = NO_MOVE};
    if (number >= duel->expanded)
        return true;
    if (!duel_list_parts(duel, state, error))
        return false;
    if (step < duel->parts[side].length)
        answer->move = duel_steps(duel, side, conclusive_part(duel, duel_junction(duel, number), side))[step];
    return true;
}
