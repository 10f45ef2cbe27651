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

static const char *features_of(Arena *arena, const char *name) {
    const char *text = "";
    const char *rest = POINT_FEATURES;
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

static const char *pattern_of(const Checker *checker, const GeneralRule *goal) {
    Arena *arena = checker->arena;
    const char *one = goal->parameters[0].local->name;
    const char *bindings = binding_of(arena, &goal->parameters[0]);
    const char *arguments = one;
    const char *features = features_of(arena, one);
    if (goal->parameter_count == 2) {
        const char *other = goal->parameters[1].local->name;
        bindings = arena_format(arena, "%s, %s", bindings, binding_of(arena, &goal->parameters[1]));
        arguments = arena_format(arena, "%s, %s", one, other);
        features = arena_format(arena,
                                "    let apart = max(axis in 1..2: abs(coord(%s, axis) - coord(%s, axis)))\n"
                                "    when apart in 1..4\n    features apart\n%s%s",
                                one, other, features, features_of(arena, other));
    }
    return arena_format(arena, "model learned_%s(%s) for %s(%s) {\n    let steps = [%s%s]\n%s}\n", goal->name,
                        bindings, goal->name, arguments, SQUARE_STEPS,
                        checker->board->is_skewed ? SKEWED_STEPS : "", features);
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
    Source *source = ARENA_NEW(checker->arena, Source);
    *source = (Source){.path = "the usual patterns", .text = text, .length = strlen(text)};
    const uint32_t earlier_errors = checker->diagnostics->error_count;
    const Nodes patterns = parse_source(source, checker->diagnostics)->items;
    return checker->diagnostics->error_count == earlier_errors ? patterns : (Nodes){0};
}
