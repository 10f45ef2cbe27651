#include "compiler/check/patterns.h"

#include "compiler/syntax/parse.h"

/* Each `@` stands for the name of a point. They use no library, since a game need not import any. */
static const char POINT_FEATURES[] =
    "    let near_@ = union(dx in -1..1, dy in -1..1: offset(dx, dy))(points & @)\n"
    "    let around_@ = union(dx in -2..2, dy in -2..2: offset(dx, dy))(points & @)\n"
    "    let like_@ = if @ in my.pieces then my.pieces else their.pieces\n"
    "    let group_@ = repeat(steps -> like_@)(like_@ & @)\n"
    "    features count(steps(group_@) & empty), count(group_@), count(near_@ & empty)\n"
    "    features count(near_@ & my.pieces), count(near_@ & their.pieces)\n"
    "    features count(around_@ & my.pieces), count(around_@ & their.pieces)\n";

/* For a move to a point: the pieces at each distance, whether those nearby are alone or in contact, and the
 * edge. */
static const char PLACE_FEATURES[] =
    "    let ring = union(dx in -1..1, dy in -1..1: offset(dx, dy))\n"
    "    let near = ring(points & @)\n"
    "    let around = ring(near)\n"
    "    let wide = ring(ring(around))\n"
    "    let beside = steps(points & @)\n"
    "    let jump = union(step in steps: step -> step)(points & @)\n"
    "    let knight = steps(jump) & around - near\n"
    "    let my_singles = around & my.pieces - steps(my.pieces)\n"
    "    let their_singles = around & their.pieces - steps(their.pieces)\n"
    "    let edge_line = min(axis in 1..2: min(coord(@, axis), extent(axis) + 1 - coord(@, axis)))\n"
    "    let corner_line = max(axis in 1..2: min(coord(@, axis), extent(axis) + 1 - coord(@, axis)))\n"
    "    let my_air = count(steps(repeat(steps -> my.pieces)(points & @)) & empty - @)\n"
    "    let their_air = count(steps(repeat(steps -> their.pieces)(beside & their.pieces)) & empty)\n"
    "    let mine_beside = count(beside & my.pieces)\n"
    "    let theirs_beside = count(beside & their.pieces)\n"
    "    let mine_aslant = count(near & my.pieces - beside)\n"
    "    let theirs_aslant = count(near & their.pieces - beside)\n"
    "    let mine_at_jump = count(jump & my.pieces)\n"
    "    let theirs_at_jump = count(jump & their.pieces)\n"
    "    let mine_at_knight = count(knight & my.pieces)\n"
    "    let theirs_at_knight = count(knight & their.pieces)\n"
    "    let mine_around = count(around & my.pieces)\n"
    "    let theirs_around = count(around & their.pieces)\n"
    "    let mine_wide = count(wide & my.pieces)\n"
    "    let theirs_wide = count(wide & their.pieces)\n"
    "    let all_around = count(around & pieces)\n"
    "    let all_wide = count(wide & pieces)\n"
    "    let outnumbered = count(wide & their.pieces) - count(wide & my.pieces)\n"
    "    let mine_single = count(my_singles)\n"
    "    let theirs_single = count(their_singles)\n"
    "    let mine_touched = count(my_singles & steps(their.pieces))\n"
    "    let theirs_touched = count(their_singles & steps(my.pieces))\n"
    "    let mine_free = count(my_singles - ring(their.pieces))\n"
    "    let theirs_free = count(their_singles - ring(my.pieces))\n"
    "    features edge_line, corner_line, my_air, their_air, mine_beside\n"
    "    features theirs_beside, mine_aslant, theirs_aslant, mine_at_jump, theirs_at_jump\n"
    "    features mine_at_knight, theirs_at_knight, mine_around, theirs_around, mine_wide\n"
    "    features theirs_wide, all_around, all_wide, outnumbered, mine_single\n"
    "    features theirs_single, mine_touched, theirs_touched, mine_free, theirs_free\n";

static const char SQUARE_STEPS[] = "offset(0, 1), offset(1, 0), offset(0, -1), offset(-1, 0)";
static const char SKEWED_STEPS[] = ", offset(1, -1), offset(-1, 1)";

static bool has_features(const Node *model) {
    for (uint32_t i = 0; i < model->body->items.count; i++)
        if (model->body->items.items[i]->kind == NODE_CLAUSE &&
            node_is_word(model->body->items.items[i]->name, "features"))
            return true;
    return false;
}

static bool is_about_points(const GeneralRule *goal) {
    for (uint32_t i = 0; i < goal->parameter_count; i++)
        if (goal->parameters[i].local->type->tag != TYPE_POINT)
            return false;
    return goal->parameter_count == 1 || goal->parameter_count == 2;
}

static const char *features_of(Arena *arena, const char *form, const char *name) {
    const char *text = "";
    const char *rest = form;
    for (const char *gap = strchr(rest, '@'); gap; gap = strchr(rest, '@')) {
        text = arena_format(arena, "%s%.*s%s", text, (int)(gap - rest), rest, name);
        rest = gap + 1;
    }
    return arena_format(arena, "%s%s", text, rest);
}

static const char *binding_of(Arena *arena, const Parameter *parameter) {
    const Span domain = parameter->domain->span;
    return arena_format(arena, "%s in %.*s", parameter->local->name, (int)(domain.end - domain.start),
                        domain.source->text + domain.start);
}

static const char *steps_of(const Checker *checker) {
    return arena_format(checker->arena, "    let steps = [%s%s]\n", SQUARE_STEPS,
                        checker->board->is_skewed ? SKEWED_STEPS : "");
}

static const char *pattern_of(const Checker *checker, const GeneralRule *goal) {
    Arena *arena = checker->arena;
    const char *one = goal->parameters[0].local->name;
    const char *bindings = binding_of(arena, &goal->parameters[0]);
    const char *arguments = one;
    const char *features = features_of(arena, POINT_FEATURES, one);
    if (goal->parameter_count == 2) {
        const char *other = goal->parameters[1].local->name;
        bindings = arena_format(arena, "%s, %s", bindings, binding_of(arena, &goal->parameters[1]));
        arguments = arena_format(arena, "%s, %s", one, other);
        features = arena_format(arena,
                                "    let apart = max(axis in 1..2: abs(coord(%s, axis) - coord(%s, axis)))\n"
                                "    when apart in 1..4\n    features apart\n%s%s",
                                one, other, features, features_of(arena, POINT_FEATURES, other));
    }
    return arena_format(arena, "model learned_%s(%s) for %s(%s) {\n%s%s}\n", goal->name, bindings, goal->name,
                        arguments, steps_of(checker), features);
}

/* Where there is one kind of piece, such a move is taken to put one down, which gives it a `change`. */
static const char *pattern_of_move(const Checker *checker, const GeneralRule *rule) {
    Arena *arena = checker->arena;
    const char *point = rule->parameters[0].local->name;
    const PieceKind *kind = checker->game.kinds;
    const bool is_plain =
        checker->game.kind_count == 1 && !kind->is_neutral && !kind->units && !kind->line_count;
    const char *effect =
        is_plain ? arena_format(arena, "    assume { put my.%s on %s & empty }\n", kind->name, point) : "";
    return arena_format(arena, "model learned_move_%s(%s) {\n%s%s    try %s(%s)\n%s}\n", rule->name,
                        binding_of(arena, &rule->parameters[0]), steps_of(checker),
                        features_of(arena, PLACE_FEATURES, point), rule->name, point, effect);
}

Nodes usual_patterns(Checker *checker, Nodes models) {
    for (uint32_t i = 0; i < models.count; i++)
        if (has_features(models.items[i]))
            return (Nodes){0};
    if (!checker->board || checker->board->dimensions != 2)
        return (Nodes){0};
    const char *text = "";
    for (uint32_t i = 0; i < checker->game.goal_count; i++)
        if (is_about_points(&checker->game.goals[i].signature))
            text = arena_format(checker->arena, "%s%s", text,
                                pattern_of(checker, &checker->game.goals[i].signature));
    for (uint32_t i = 0; i < checker->game.rule_count; i++) {
        const GeneralRule *rule = &checker->game.rules[i];
        if (rule->parameter_count == 1 && rule->parameters[0].domain && is_about_points(rule))
            text = arena_format(checker->arena, "%s%s", text, pattern_of_move(checker, rule));
    }
    Source *source = ARENA_NEW(checker->arena, Source);
    *source = (Source){.path = "the usual patterns", .text = text, .length = strlen(text)};
    const uint32_t earlier_errors = checker->diagnostics->error_count;
    const Nodes patterns = parse_source(source, checker->diagnostics)->items;
    return checker->diagnostics->error_count == earlier_errors ? patterns : (Nodes){0};
}
