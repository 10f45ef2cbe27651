/* The part of solve_construct.h that puts a construction in words and pictures. */
#include "runtime/commands/geometry/zone_view.h"
#include "runtime/commands/solving/solve_construct.h"
#include "runtime/game/notation.h"
#include "runtime/game/value.h"

enum { MOVES_IN_TEXT = 12 };

static const char *const RACES[] = {[VALUE_LOSS] = "loses", [VALUE_DRAW] = "draws", [VALUE_WIN] = "wins"};

static bool is_goal(const Front *front) {
    return front->region.distance != UNREACHABLE;
}

void construction_write_total(const Construction *construction, const Candidate *candidate, Text *text) {
    const Theatre *theatre = &construction->theatre;
    int goals = 0;
    for (size_t index = 0; index < theatre->front_count; index++)
        if (is_goal(&theatre->fronts[index]))
            text_format(text, "%s%d", goals++ ? " + " : "",
                        candidate ? candidate->distances[index] : theatre->fronts[index].region.distance);
    if (goals > 1)
        text_format(text, " = %d", candidate ? candidate->total : construction->total);
}

static json_t *explain_front(Command *command, const Front *front, Text *text) {
    const Program *program = command->program;
    const Board *board = &program->board;
    const Attack *attack = front->zone.attack;
    const Region *region = &front->region;
    text_add(text, "  ");
    zone_write_purpose(program, attack, text);
    text_format(text, "; status %s\n", front->status ? zone_status_name(front->status) : "undecided");
    if (is_goal(front)) {
        text_add(text, "    ");
        piece_write_in_full(program, region->piece, text);
        text_format(text, " %ss it from the gateways ", zone_status_name(region->wanted));
        value_write_points(board, region->gateways, " ", text);
        text_format(text, ", at distance %d\n", region->distance);
    }
    return json_pack("{s:o, s:o, s:s?, s:o, s:o, s:o}", "side",
                     json_of_string(program->sides[attack->route.piece->side]), "main",
                     json_pack("[o, o]", json_of_point(board, attack->route.piece->point),
                               json_of_point(board, attack->route.end)),
                     "status", zone_status_name(front->status), "approacher",
                     is_goal(front) ? json_of_point(board, region->piece->point) : json_null(), "gateways",
                     is_goal(front) ? json_of_points(board, region->gateways) : json_array(), "distance",
                     is_goal(front) ? json_integer(region->distance) : json_null());
}

static void explain_approach(const Construction *construction, const Candidate *candidate, const char *reply,
                             Text *text) {
    if (candidate->reply == NO_MOVE) {
        text_add(text, candidate->is_kept ? "whatever the reply, a region has been entered"
                                          : "it ends the game too soon");
        return;
    }
    text_format(text, candidate->is_kept ? "whatever the reply, the total falls: after %s, to " : "after %s ",
                reply);
    if (candidate->total == UNREACHABLE) {
        text_add(text, "a region is out of reach");
        return;
    }
    text_add(text, candidate->is_kept ? "" : "the total is ");
    construction_write_total(construction, candidate, text);
}

static json_t *explain_candidate(Command *command, const Construction *construction,
                                 const Candidate *candidate, State *after, Text *text) {
    const State *state = construction->theatre.atlas.state;
    Text move = {0};
    Text reply = {0};
    notation_write(command->referee, state, candidate->move, &move);
    state_copy(command->program, after, state);
    referee_apply(command->referee, after, candidate->move);
    if (candidate->reply != NO_MOVE)
        notation_write(command->referee, after, candidate->reply, &reply);
    text_format(text, "  %-8s %s  ", text_string(&move), candidate->is_kept ? "kept   " : "dropped");
    if (construction->kind == PLAN_APPROACH)
        explain_approach(construction, candidate, text_string(&reply), text);
    else
        text_format(text, "by the statuses after it, it %s", RACES[candidate->standing]);
    text_add_char(text, '\n');
    const bool has_total = candidate->reply != NO_MOVE && candidate->total != UNREACHABLE;
    json_t *json = json_pack("{s:o, s:b, s:o, s:o}", "move", json_of_text(&move), "kept", candidate->is_kept,
                             "reply", candidate->reply == NO_MOVE ? json_null() : json_of_text(&reply),
                             "total", has_total ? json_integer(candidate->total) : json_null());
    text_free(&move);
    text_free(&reply);
    return json;
}

static bool draw(Command *command, Construction *construction, Error *error) {
    static const char *const LEGEND =
        "P a gateway to protecting, I to intercepting; * a stop of a main trajectory, and its time\n";
    Theatre *theatre = &construction->theatre;
    Sketch sketch = sketch_of_position(command, &theatre->atlas);
    sketch.diagram.caption = LEGEND;
    sketch.diagram.is_close_up = false;
    Word *shared = atlas_new_set(&theatre->atlas);
    Word *seen[] = {atlas_new_set(&theatre->atlas), atlas_new_set(&theatre->atlas)};
    const uint32_t words = theatre->atlas.board->words;
    if (!atlas_check(&theatre->atlas, error))
        return false;
    for (const Front *front = theatre->fronts; front < theatre->fronts + theatre->front_count; front++) {
        Word *gateways = seen[front->region.wanted == ZONE_INTERCEPT];
        if (is_goal(front))
            set_union(gateways, gateways, front->region.gateways, words);
    }
    set_intersect(shared, seen[0], seen[1], words);
    SET_FOR_EACH (point, shared, words)
        sketch_shade(&sketch, point, "PI", TINT_PLAIN);
    for (int is_enemy = 0; is_enemy < 2; is_enemy++)
        SET_FOR_EACH (point, seen[is_enemy], words)
            sketch_shade(&sketch, point, is_enemy ? "I" : "P", is_enemy ? TINT_ENEMY : TINT_FRIEND);
    for (const Front *front = theatre->fronts; front < theatre->fronts + theatre->front_count; front++) {
        const Zone *zone = &front->zone;
        for (int32_t index = 1; index <= zone->attack->route.length; index++)
            sketch_label(&sketch, zone->path[index], "*", zone_stop_time(zone, index), TINT_MAIN);
        sketch_path(&sketch, zone->attack->route, zone->path, TINT_MAIN);
    }
    const bool is_drawn = sketch_finish(&sketch, true, error);
    if (!option_is_given(&command->options, OPTION_EACH))
        text_format(&command->text, "%s\n", LEGEND);
    return is_drawn;
}

static void write_aim(const Command *command, const Construction *construction, Text *text) {
    const char *side = command->program->sides[construction->theatre.side];
    text_format(text, "as the zones stand, %s %s the race", side, RACES[construction->theatre.standing]);
    if (construction->kind == PLAN_APPROACH && construction->total > 0) {
        text_format(text, "; to %s, it must enter a region\nthe total distance is ",
                    construction->aim == VALUE_WIN ? "win" : "draw");
        construction_write_total(construction, NULL, text);
        text_add(text, ", and a move is kept only if that falls after every reply");
    }
    text_add(text, construction->candidate_count ? ":\n" : "\n");
}

json_t *construction_explain(Command *command, Construction *construction, Error *error) {
    Theatre *theatre = &construction->theatre;
    State *after = atlas_allocate(&theatre->atlas, &theatre->atlas.arena, 1, command->program->state_size);
    if (!draw(command, construction, error))
        return NULL;
    Text text = {0};
    json_t *zones = json_array();
    json_t *moves = json_array();
    text_add(&text, "zones:\n");
    for (size_t index = 0; index < theatre->front_count; index++)
        command_append(command, zones, explain_front(command, &theatre->fronts[index], &text));
    write_aim(command, construction, &text);
    size_t shown = text.length;
    for (size_t index = 0; index < construction->candidate_count; index++) {
        command_append(
            command, moves,
            explain_candidate(command, construction, &construction->candidates[index], after, &text));
        shown = index < MOVES_IN_TEXT ? text.length : shown;
    }
    text_cut(&text, shown);
    if (construction->candidate_count > MOVES_IN_TEXT)
        text_add(&text, "  and more, which --json lists\n");
    if (!option_is_given(&command->options, OPTION_EACH))
        text_add(&command->text, text_string(&text));
    command->text.failed |= text.failed;
    text_free(&text);
    const bool is_approach = construction->kind == PLAN_APPROACH;
    json_t *json =
        json_pack("{s:s, s:o, s:o, s:o}", "plan", is_approach ? "approach" : "play_out", "zones", zones,
                  "total", is_approach ? json_integer(construction->total) : json_null(), "moves", moves);
    if (!json)
        error_out_of_memory(error);
    return json;
}
