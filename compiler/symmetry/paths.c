/* Relations. One has no form of its own, only the set to which it leads. */
#include "compiler/symmetry/reader.h"
#include "compiler/symmetry/sets.h"

enum { LARGEST_TABLED_BOARD = 512 };

typedef enum {
    PATH_STEP,
    PATH_TEST,
    PATH_TABLE,
    PATH_RULE, /* relation(p in S: ...), where that is not constant */
    PATH_UNION,
    PATH_CHOICE,
    PATH_SEQUENCE,
    PATH_REPEAT,
} PathTag;

struct Path {
    PathTag tag;
    int64_t vector;
    Form *form; /* a test's points, a table, a rule's origins or a choice's condition */
    const Path *left, *right;
    const Term *rule; /* with the names and the side of the place where it was written */
    Name *names;
    int me;
    bool is_reversed;
};

static const Path *keep(Reader *reader, Path path) {
    forms_spend(reader->forms, 1);
    return arena_copy(&reader->forms->arena, &path, 1, sizeof path);
}

static const Path *path_of_table(Reader *reader, const Word *rows) {
    return keep(reader, (Path){.tag = PATH_TABLE, .form = form_of_words(reader->forms, FORM_TABLE, rows)});
}

static const Path *path_union(Reader *reader, const Path *left, const Path *right) {
    if (!left || !right)
        return left ? left : right;
    if (left->tag != PATH_TABLE || right->tag != PATH_TABLE)
        return keep(reader, (Path){.tag = PATH_UNION, .left = left, .right = right});
    const Board *board = reader->forms->board;
    Word *rows = form_new_words(reader->forms, FORM_TABLE);
    set_union(rows, left->form->words, right->form->words, board->slots * board->words);
    return path_of_table(reader, rows);
}

const Path *path_choice(Reader *reader, Form *condition, const Path *chosen, const Path *otherwise) {
    if (condition->op == FORM_NUMBER)
        return condition->payload ? chosen : otherwise;
    return keep(reader, (Path){.tag = PATH_CHOICE, .form = condition, .left = chosen, .right = otherwise});
}

static const Path *path_of_meaning(Reader *reader, Meaning meaning) {
    if (meaning.tag == MEANING_LIST)
        return path_of_list(reader, meaning);
    return meaning.tag == MEANING_PATH ? meaning.path
                                       : keep(reader, (Path){.tag = PATH_TEST, .form = meaning.form});
}

/* Halving keeps the tree shallow. */
const Path *path_of_list(Reader *reader, Meaning list) {
    if (list.count <= 1)
        return list.count ? path_choice(reader, list.members->guard,
                                        path_of_meaning(reader, list.members->meaning), NULL)
                          : NULL;
    Meaning rest = list;
    list.count /= 2;
    rest.members += list.count;
    rest.count -= list.count;
    const Path *left = path_of_list(reader, list);
    return path_union(reader, left, path_of_list(reader, rest));
}

static const Path *reverse_table(Reader *reader, const Form *table) {
    const Board *board = reader->forms->board;
    Word *rows = form_new_words(reader->forms, FORM_TABLE);
    SET_FOR_EACH (from, board->points, board->words)
        SET_FOR_EACH (to, table->words + (size_t)from * board->words, board->words)
            set_add(rows + (size_t)to * board->words, from);
    return path_of_table(reader, rows);
}

static const Path *reverse_path(Reader *reader, const Path *path) {
    if (!path || path->tag == PATH_TABLE)
        return path ? reverse_table(reader, path->form) : NULL;
    Path reversed = *path;
    reversed.vector = vector_add(reader->forms->board, 0, -1, path->vector);
    reversed.is_reversed = !path->is_reversed;
    reversed.left = reverse_path(reader, path->tag == PATH_SEQUENCE ? path->right : path->left);
    reversed.right = reverse_path(reader, path->tag == PATH_SEQUENCE ? path->left : path->right);
    return keep(reader, reversed);
}

static Form *ends_of_rule(Reader *reader, const Path *path, Form *from) {
    Name *outer_names = reader->names;
    const int outer_side = reader->me;
    reader->names = path->names;
    reader->me = path->me;
    give_name(reader, path->rule->locals[0], meaning_of(from));
    Form *ends = read_form(reader, path->rule->operands.items[1]);
    reader->names = outer_names;
    reader->me = outer_side;
    return ends;
}

/* A rule is followed later, but a local variable in it keeps the value that it has now. */
static Name *names_of_rule(Reader *reader) {
    Name *outer = reader->names;
    for (const Name *name = outer; name; name = name->outer)
        if (name->local->is_mutable)
            give_name(reader, name->local, name->meaning);
    Name *names = reader->names;
    reader->names = outer;
    return names;
}

static const Path *read_rule(Reader *reader, const Term *term) {
    const Board *board = reader->forms->board;
    Form *origins = read_form(reader, term->operands.items[0]);
    const Path *rule = keep(reader, (Path){.tag = PATH_RULE,
                                           .form = origins,
                                           .rule = term,
                                           .names = names_of_rule(reader),
                                           .me = reader->me});
    if (origins->op != FORM_SET || board->slots > LARGEST_TABLED_BOARD)
        return rule;
    Word *rows = form_new_words(reader->forms, FORM_TABLE);
    SET_FOR_EACH (from, origins->words, board->words) {
        const Form *ends = ends_of_rule(reader, rule, form_point(reader->forms, from));
        if (ends->op != FORM_SET)
            return rule;
        set_copy(rows + (size_t)from * board->words, ends->words, board->words);
    }
    return path_of_table(reader, rows);
}

static const Path *read_offset(Reader *reader, const Term *term) {
    const Board *board = reader->forms->board;
    Vector vector = {0};
    for (uint32_t axis = 0; axis < term->operands.count; axis++) {
        const Form *distance = read_form(reader, term->operands.items[axis]);
        if (distance->op != FORM_NUMBER || (distance->payload && axis >= board->dimensions))
            forms_give_up(reader->forms);
        vector.along[axis] = distance->payload;
    }
    return keep(reader, (Path){.tag = PATH_STEP, .vector = vector_pack(board, vector)});
}

const Path *read_path(Reader *reader, const Term *term) {
    if (term->tag == TERM_OFFSET)
        return read_offset(reader, term);
    if (term->tag == TERM_RELATION_OF)
        return read_rule(reader, term);
    const Path *paths[2] = {NULL, NULL};
    for (uint32_t i = 0; i < term->operands.count && i < 2; i++)
        paths[i] = path_of_meaning(reader, read_term(reader, term->operands.items[i]));
    switch (term->tag) {
    case TERM_TO_RELATION: return paths[0];
    case TERM_UNION: return path_union(reader, paths[0], paths[1]);
    case TERM_SEQUENCE:
        return keep(reader, (Path){.tag = PATH_SEQUENCE, .left = paths[0], .right = paths[1]});
    case TERM_REPEAT: return keep(reader, (Path){.tag = PATH_REPEAT, .left = paths[0]});
    case TERM_REVERSE: return reverse_path(reader, paths[0]);
    default: forms_give_up(reader->forms);
    }
}

typedef struct {
    const Path *path;
    Form *set;
} Following;

static Form *follow_from_one(Reader *reader, const void *context) {
    const Following *following = context;
    Forms *forms = reader->forms;
    Form *from = find_name(reader, following->path->rule->locals[0])->meaning.form;
    Form *ends = ends_of_rule(reader, following->path, from);
    if (!following->path->is_reversed)
        return ends;
    Form *arrives = FORM(forms, FORM_ANY, 0, FORM(forms, FORM_MEET, 0, ends, following->set));
    return FORM(forms, FORM_IF, 0, arrives, from, forms->no_points);
}

static Form *follow_rule(Reader *reader, const Path *path, Form *set) {
    Form *origins = path->is_reversed ? path->form : FORM(reader->forms, FORM_MEET, 0, path->form, set);
    return read_over(reader, FORM_UNION, path->rule->locals[0], meaning_of(origins), follow_from_one,
                     &(Following){path, set});
}

/* Returns the set that the seed spreads to, if that is constant; or NULL. */
static Form *spread_constant(Reader *reader, const Path *step, Form *seed) {
    while (seed->op == FORM_SET) {
        Form *more = FORM(reader->forms, FORM_UNION, 0, seed, follow_path(reader, step, seed));
        if (more == seed)
            return seed;
        seed = more;
    }
    return NULL;
}

/* Returns the spread of a seed within a set, by steps that can be taken back; or NULL if it is not that. */
static Form *spread_in_group(Reader *reader, const Path *step, Form *seed, Form *hole) {
    Forms *forms = reader->forms;
    if (!step || step->tag != PATH_SEQUENCE || !step->right || step->right->tag != PATH_TEST)
        return NULL;
    Form *within = step->right->form;
    if (FORM(forms, FORM_MEET, 0, seed, within) != seed)
        return NULL;
    Form *link = follow_path(reader, step->left, hole);
    if (link != follow_path(reader, reverse_path(reader, step->left), hole))
        return NULL;
    return FORM(forms, FORM_GROUP, hole->payload, seed, link, within);
}

static Form *follow_repeat(Reader *reader, const Path *step, Form *seed) {
    Forms *forms = reader->forms;
    Form *spread = spread_constant(reader, step, seed);
    if (spread)
        return spread;
    const uint32_t level = open_level(reader);
    Form *hole = FORM(forms, FORM_HOLE, level, forms->nothing);
    spread = spread_in_group(reader, step, seed, hole);
    spread = spread ? spread : FORM(forms, FORM_CLOSURE, level, seed, follow_path(reader, step, hole));
    reader->level = level;
    return spread;
}

static void follow_branches(Reader *reader, const Path *path, Form *set, FormList *ends) {
    if (path && path->tag == PATH_UNION) {
        follow_branches(reader, path->left, set, ends);
        follow_branches(reader, path->right, set, ends);
    } else {
        form_list_add(reader->forms, ends, follow_path(reader, path, set));
    }
}

Form *follow_path(Reader *reader, const Path *path, Form *set) {
    Forms *forms = reader->forms;
    forms_spend(forms, 1);
    if (!path || set == forms->no_points)
        return forms->no_points;
    switch (path->tag) {
    case PATH_STEP: return FORM(forms, FORM_SHIFT, path->vector, set);
    case PATH_TEST: return FORM(forms, FORM_MEET, 0, set, path->form);
    case PATH_TABLE: return FORM(forms, FORM_FOLLOW, 0, path->form, set);
    case PATH_RULE: return follow_rule(reader, path, set);
    case PATH_SEQUENCE: return follow_path(reader, path->right, follow_path(reader, path->left, set));
    case PATH_REPEAT: return follow_repeat(reader, path->left, set);
    case PATH_CHOICE: {
        Form *chosen = follow_path(reader, path->left, set);
        return FORM(forms, FORM_IF, 0, path->form, chosen, follow_path(reader, path->right, set));
    }
    case PATH_UNION: break;
    }
    FormList ends = {0};
    follow_branches(reader, path, set, &ends);
    return form_make(forms, FORM_UNION, 0, ends.items, ends.count);
}
