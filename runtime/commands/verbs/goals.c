/* Unfolds the program's concepts into the goal tree. */
#include "runtime/commands/command.h"

#include <stdlib.h>

enum { DEEPEST_TREE = 200 };

/* A concept, with whose it is and which way it is to go. */
typedef struct {
    uint32_t concept;
    bool destroys, is_enemys;
} Aim;

typedef struct {
    Command *command;
    const Program *program;
    bool *is_on_path;  /* by concept */
    bool *is_unfolded; /* by the number of an aim */
    Text outline, graph, label;
} Tree;

static size_t number_of(Aim aim) {
    return (size_t)aim.concept * 4 + (size_t)aim.destroys * 2 + aim.is_enemys;
}

/* A declared goal hangs only where it was put: under making one's own, or under destroying the enemy's. */
static bool follow(const Tree *tree, Aim aim, const ConceptLink *link, Aim *child) {
    if (link->from != aim.concept || tree->is_on_path[link->to])
        return false;
    *child = (Aim){link->to, aim.destroys != link->hinders, aim.is_enemys != link->swaps_sides};
    if (tree->program->concepts[link->to].sort == CONCEPT_NOTION)
        return true;
    const bool is_under_goal = tree->program->concepts[aim.concept].sort != CONCEPT_NOTION;
    const bool fits = is_under_goal || (!child->destroys && !child->is_enemys);
    *child = (Aim){.concept = link->to};
    return fits;
}

static const char *label_of(Tree *tree, Aim aim) {
    static const char *const sorts[] = {
        [CONCEPT_GOAL] = "goal", [CONCEPT_MODEL] = "model", [CONCEPT_PLAN] = "plan"};
    const Concept *concept = &tree->program->concepts[aim.concept];
    text_cut(&tree->label, 0);
    if (concept->sort == CONCEPT_NOTION)
        text_format(&tree->label, "%s %s ", aim.destroys ? "destroy" : "make",
                    aim.is_enemys ? "enemy" : "own");
    else if (aim.concept)
        text_format(&tree->label, "%s ", sorts[concept->sort]);
    for (const char *next = concept->name; *next; next++)
        text_add_char(&tree->label,
                      (char)((unsigned char)*next < ' ' || strchr("\"\\", *next) ? '?' : *next));
    return text_string(&tree->label);
}

static bool has_children(const Tree *tree, Aim aim) {
    Aim child;
    for (uint32_t i = 0; i < tree->program->link_count; i++)
        if (follow(tree, aim, &tree->program->links[i], &child))
            return true;
    return false;
}

/* A node is unfolded once, where it is first met. */
static json_t *unfold(Tree *tree, Aim aim, int depth) {
    static const char *const shapes[] = {"ellipse", "box", "note", "cds"};
    const bool is_repeated = tree->is_unfolded[number_of(aim)];
    const char *label = label_of(tree, aim);
    json_t *children = json_array();
    json_t *node =
        json_pack("{so sb so}", "name", json_of_string(label), "repeated", is_repeated, "children", children);
    text_format(&tree->outline, "%*s%s%s\n", 2 * depth, "", label,
                is_repeated && has_children(tree, aim) ? " (as above)" : "");
    if (!node || is_repeated || depth == DEEPEST_TREE)
        return node;
    text_format(&tree->graph, "    n%zu [label=\"%s\", shape=%s];\n", number_of(aim), label,
                shapes[tree->program->concepts[aim.concept].sort]);
    tree->is_unfolded[number_of(aim)] = tree->is_on_path[aim.concept] = true;
    for (uint32_t i = 0; i < tree->program->link_count; i++) {
        Aim child;
        if (!follow(tree, aim, &tree->program->links[i], &child))
            continue;
        command_append(tree->command, children, unfold(tree, child, depth + 1));
        text_format(&tree->graph, "    n%zu -> n%zu;\n", number_of(aim), number_of(child));
    }
    tree->is_on_path[aim.concept] = false;
    return node;
}

static bool run(Command *command, Error *error) {
    const size_t count = command->program->concept_count;
    if (!count)
        return error_set(error, ERROR_INPUT, "this program was compiled without its goal tree");
    Tree tree = {.command = command,
                 .program = command->program,
                 .is_on_path = calloc(count, sizeof(bool)),
                 .is_unfolded = calloc(number_of((Aim){.concept = (uint32_t)count}), sizeof(bool))};
    bool is_done = tree.is_on_path && tree.is_unfolded;
    if (is_done) {
        text_add(&tree.graph, "digraph goals {\n    rankdir=LR;\n");
        command_put(command, "tree", unfold(&tree, (Aim){0}, 0));
        text_add(&tree.graph, "}\n");
        command_put(command, "dot", json_of_text(&tree.graph));
        text_add(&command->text,
                 text_string(option_is_given(&command->options, OPTION_DOT) ? &tree.graph : &tree.outline));
        is_done = !tree.graph.failed && !tree.outline.failed && !tree.label.failed;
    }
    free(tree.is_on_path);
    free(tree.is_unfolded);
    text_free(&tree.outline);
    text_free(&tree.graph);
    text_free(&tree.label);
    return is_done || error_out_of_memory(error);
}

const Verb verb_goals = {
    .name = "goals",
    .summary = "show the goal tree, with its goals, models and plans",
    .needs = NEEDS_PROGRAM,
    .options = OPTION_LIST(OPTION_DOT),
    .run = run,
};
