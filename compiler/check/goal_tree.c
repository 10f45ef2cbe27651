#include "compiler/check/goal_tree.h"

#include "compiler/check/scope.h"

/* How a term bears on the definition that it stands in. A set of bearings has a bit for each. */
typedef unsigned Bearing;
enum { HINDERS = 1, OTHER_SIDE = 2, BEARING_COUNT = 4, DEEPEST_WALK = 2000 };

/* A term that gives a local its value; NULL for a parameter. */
typedef struct {
    const Local *local;
    const Term *term;
    unsigned seen; /* the bearings with which the local was met */
} Feed;

/* The walk through one definition. The parameters are its first feeds. */
typedef struct Walk Walk;
struct Walk {
    Checker *checker;
    Walk **finished; /* by Definition.number */
    uint32_t concept, depth;
    Feed *feeds;
    uint32_t feed_count;
};

uint32_t goal_tree_concept(Checker *checker, ConceptSort sort, const char *name) {
    DeclaredStrategy *strategy = &checker->game.strategy;
    if (sort == CONCEPT_GOAL && strcmp(name, "win") == 0 && strategy->concept_count)
        return 0;
    for (uint32_t i = 0; i < strategy->concept_count; i++)
        if (strategy->concepts[i].sort == sort && strcmp(strategy->concepts[i].name, name) == 0)
            return i;
    ARENA_APPEND(checker->arena, strategy->concepts, strategy->concept_count, (Concept){name, sort});
    return strategy->concept_count - 1;
}

void goal_tree_link(Checker *checker, ConceptLink link) {
    DeclaredStrategy *strategy = &checker->game.strategy;
    for (uint32_t i = 0; i < strategy->link_count; i++) {
        const ConceptLink *old = &strategy->links[i];
        if (old->from == link.from && old->to == link.to && old->hinders == link.hinders &&
            old->swaps_sides == link.swaps_sides)
            return;
    }
    if (link.from != link.to)
        ARENA_APPEND(checker->arena, strategy->links, strategy->link_count, link);
}

static void mention(Walk *walk, const char *name, Bearing bearing) {
    const uint32_t concept = goal_tree_concept(walk->checker, CONCEPT_NOTION, name);
    goal_tree_link(walk->checker,
                   (ConceptLink){walk->concept, concept, bearing & HINDERS, bearing & OTHER_SIDE});
}

static void add_feed(Walk *walk, const Local *local, const Term *term) {
    ARENA_APPEND(walk->checker->arena, walk->feeds, walk->feed_count, (Feed){local, term, 0});
}

static void gather_feeds(Walk *walk, Block block) {
    for (uint32_t i = 0; i < block.count; i++) {
        const Statement *statement = block.items[i];
        Term *const *operands = statement->operands.items;
        if (statement->tag == STATEMENT_LET || statement->tag == STATEMENT_FOR)
            add_feed(walk, statement->local, operands[0]);
        else if (statement->tag == STATEMENT_ASSIGN && operands[0]->tag == TERM_LOCAL)
            add_feed(walk, operands[0]->local, operands[1]);
        gather_feeds(walk, statement->body);
        gather_feeds(walk, statement->otherwise);
    }
}

static void walk_term(Walk *walk, const Term *term, Bearing bearing);

static void walk_local(Walk *walk, const Local *local, Bearing bearing) {
    for (uint32_t i = 0; i < walk->feed_count; i++) {
        if (walk->feeds[i].local != local || walk->feeds[i].seen >> bearing & 1)
            continue;
        walk->feeds[i].seen |= 1U << bearing;
        if (walk->feeds[i].term)
            walk_term(walk, walk->feeds[i].term, bearing);
    }
}

static const Walk *walk_definition(const Walk *caller, const Definition *definition) {
    Walk **walk = &caller->finished[definition->number];
    if (*walk)
        return *walk;
    *walk = ARENA_NEW(caller->checker->arena, Walk);
    **walk = (Walk){.checker = caller->checker, .finished = caller->finished, .depth = caller->depth};
    if (definition->reads_state) {
        (*walk)->concept = goal_tree_concept(caller->checker, CONCEPT_NOTION, definition->name);
    }
    for (uint32_t i = 0; i < definition->parameter_count; i++)
        add_feed(*walk, definition->parameters[i], NULL);
    gather_feeds(*walk, definition->block);
    if (definition->result)
        walk_term(*walk, definition->result, 0);
    return *walk;
}

/* An argument is worked out on the caller's side, so only the sign carries over from its parameter. */
static void walk_call(Walk *walk, const Term *term, Bearing bearing) {
    if (term->definition->reads_state)
        mention(walk, term->definition->name, bearing);
    const Walk *callee = walk_definition(walk, term->definition);
    for (uint32_t i = 0; i < term->operands.count && i < term->definition->parameter_count; i++) {
        const unsigned seen = callee->feeds[i].seen | callee->feeds[i].seen >> OTHER_SIDE;
        for (Bearing sign = 0; sign <= HINDERS; sign++)
            if (seen >> sign & 1)
                walk_term(walk, term->operands.items[i], bearing ^ sign);
    }
}

static Bearing side_of(const Term *side) {
    return side->tag == TERM_THEY ? OTHER_SIDE : 0;
}

static bool is_nothing(const Term *term) {
    return term->tag == TERM_UNION && !term->operands.count;
}

/* Returns the signs of an operand, a bit for each: 1 if more of it helps, and 2 if it hinders. */
static unsigned signs_of(const Term *term, uint32_t place) {
    switch (term->tag) {
    case TERM_NOT: return 2;
    case TERM_LESS: return place == 0 ? 2 : 1;
    case TERM_SUBTRACT:
    case TERM_DIFFERENCE:
    case TERM_DIVIDE: return place == 1 ? 2 : 1;
    case TERM_IF: return place == 0 ? 3 : 1;
    case TERM_EQUAL: return is_nothing(term->operands.items[1 - place]) ? 2 : 3;
    case TERM_XOR:
    case TERM_REMAINDER:
    case TERM_ABSOLUTE: return 3;
    default: return 1;
    }
}

static void walk_operands(Walk *walk, const Term *term, Bearing bearing) {
    for (uint32_t i = 0; i < term->operands.count; i++)
        for (Bearing sign = 0; sign <= HINDERS; sign++)
            if (signs_of(term, i) >> sign & 1)
                walk_term(walk, term->operands.items[i], bearing ^ sign);
}

static void walk_term(Walk *walk, const Term *term, Bearing bearing) {
    enum { MOST_STEPS = 200000 }; /* nested conditions double the walk */
    Term *const *operands = term->operands.items;
    if (term_failed(term) || walk->depth > DEEPEST_WALK || walk->checker->goal_tree_steps++ > MOST_STEPS)
        return;
    walk->depth++;
    if (term->tag == TERM_LOCAL)
        walk_local(walk, term->local, bearing);
    else if (term->tag == TERM_CALL)
        walk_call(walk, term, bearing);
    else if (term->tag == TERM_VARIABLE)
        mention(walk, term->variable->name, bearing);
    else if (term->tag == TERM_INDEX)
        walk_term(walk, operands[0], bearing ^ side_of(operands[1]));
    else if (term->tag == TERM_AS)
        walk_term(walk, operands[1], bearing ^ side_of(operands[0]));
    else if (term->tag == TERM_STUCK || term->tag == TERM_CAN)
        mention(walk, "moves", bearing ^ (term->tag == TERM_STUCK ? HINDERS : 0));
    else if (term->tag == TERM_PIECE && operands[1]->tag == TERM_SCALAR && operands[1]->number >= 0)
        mention(walk, walk->checker->game.kinds[operands[1]->number].name, bearing ^ side_of(operands[0]));
    else if (term->tag == TERM_PIECE || (term->tag == TERM_PIECES && term->operands.count))
        mention(walk, "pieces", bearing ^ side_of(operands[0]));
    else
        walk_operands(walk, term, bearing);
    walk->depth--;
}

void goal_tree_derive(Checker *checker) {
    const TypedGame *game = &checker->game;
    Walk walk = {.checker = checker,
                 .finished = ARENA_ARRAY(checker->arena, Walk *, checker->definition_count + 1),
                 .concept = goal_tree_concept(checker, CONCEPT_GOAL, "win")};
    for (uint32_t i = 0; i < game->target_count; i++) {
        const Target *target = &game->targets[i];
        if (target->tag == TARGET_SCORE)
            walk_term(&walk, target->score, 0);
        else if (target->tag != TARGET_DRAW)
            walk_term(&walk, target->condition, target->tag == TARGET_LOSS ? OTHER_SIDE : 0);
    }
    if (game->evaluation)
        walk_term(&walk, game->evaluation, 0);
    if (game->strategy.evaluation)
        walk_term(&walk, game->strategy.evaluation, 0);
}

void goal_tree_serve(Checker *checker, uint32_t concept, const Node *node) {
    const DeclaredStrategy *strategy = &checker->game.strategy;
    const bool undoes = node->kind == NODE_UNARY && node->operation == OPERATION_NOT;
    const Node *name = undoes ? node->value : node;
    Spelling spelling = {.written = name->kind == NODE_NAME ? name->text : ""};
    for (uint32_t i = 0; i < strategy->concept_count; i++) {
        if (strategy->concepts[i].sort > CONCEPT_GOAL)
            continue;
        if (node_is_word(name, strategy->concepts[i].name)) {
            goal_tree_link(checker, (ConceptLink){i, concept, undoes, undoes});
            return;
        }
        spelling_offer(&spelling, strategy->concepts[i].name);
    }
    Diagnostic *diagnostic =
        checker_report(checker, CODE_UNKNOWN_NAME, name->span, "%s is not a node of the goal tree",
                       checker_quote(checker, name->span));
    if (name->kind != NODE_NAME || !checker_suggest(checker, diagnostic, name->span, spelling.best))
        diagnostic->help = "name `win`, a goal, or a definition that a target or an evaluation depends on";
}

static bool has_place(const DeclaredStrategy *strategy, uint32_t concept) {
    for (uint32_t i = 0; i < strategy->link_count; i++)
        if (strategy->links[i].to == concept)
            return true;
    return concept == 0;
}

void goal_tree_finish(Checker *checker) {
    const TypedGame *game = &checker->game;
    for (uint32_t i = 0; i < game->goal_count; i++) {
        const DeclaredGoal *goal = &game->goals[i];
        const uint32_t concept = goal_tree_concept(checker, CONCEPT_GOAL, goal->signature.name);
        if (has_place(&game->strategy, concept) || goal->part_count != 2 ||
            goal->parts[0].step.operation != GOAL_PART)
            continue;
        const char *avoided = game->goals[goal->parts[0].step.goal].signature.name;
        goal_tree_link(checker,
                       (ConceptLink){goal_tree_concept(checker, CONCEPT_GOAL, avoided), concept, true, true});
    }
    for (uint32_t i = 0; i < game->strategy.concept_count; i++)
        if (!has_place(&game->strategy, i))
            goal_tree_link(checker, (ConceptLink){.to = i});
}
