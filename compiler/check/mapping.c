/* The two halves of a `mapping`. */
#include "compiler/check/claims.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"
#include "compiler/check/statement.h"

static bool can_cross(const Type *type) {
    return type->tag == TYPE_INT || type->tag == TYPE_BOOL || type->tag == TYPE_SIDE;
}

static bool is_export_use(const Node *node) {
    return node->kind == NODE_MEMBER && node_is_word(node->left, "source");
}

static Export *find_export(const TypedMapping *mapping, const Node *name) {
    for (uint32_t i = 0; i < mapping->export_count; i++)
        if (node_is_word(name, mapping->exports[i].name))
            return &mapping->exports[i];
    return NULL;
}

static void add_export(Checker *checker, TypedMapping *mapping, const Node *name) {
    checker_enter(checker, ALLOW_READING, "a mapping");
    const Symbol *symbol = find_symbol(checker, name);
    const NodeKind kind = symbol ? symbol->declaration->kind : NODE_LET;
    if (kind == NODE_FUNCTION) {
        checker_report(checker, CODE_NOT_A_VALUE, name->span, "a mapping cannot call the source's functions")
            ->help = arena_format(checker->arena,
                                  "list the values outside the mapping, as in `let values = [n in 1..9: "
                                  "%s(n)]`, and read `source.values[n]`",
                                  name->text);
        return;
    }
    Term *value = check_expression(checker, name);
    const Type *type = value->type;
    if (type->tag == TYPE_ARRAY && type->index->tag == TYPE_INT)
        type = type_of_many(checker->arena, TYPE_LIST, type->element);
    if (!term_failed(value) && !can_cross(type->tag == TYPE_LIST ? type->element : type))
        report_mismatch(checker, value, "a number, a condition, a side or a list of those")->help =
            "the two games have different boards: say what matters in numbers, with a `let` outside the "
            "mapping";
    ARENA_APPEND(checker->arena, mapping->exports, mapping->export_count,
                 (Export){.name = name->text,
                          .value = value,
                          .type = type,
                          .is_constant = kind == NODE_PARAM || kind == NODE_CONST});
}

typedef struct {
    Checker *checker;
    TypedMapping *mapping;
} Gathering;

static void gather_exports(const Node *node, void *context) {
    const Gathering *gathering = context;
    if (!is_export_use(node))
        node_visit_children(node, gather_exports, context);
    else if (!find_export(gathering->mapping, node->name))
        add_export(gathering->checker, gathering->mapping, node->name);
}

Term *check_export_use(Checker *checker, const Node *node) {
    const TypedMapping *mapping = checker->request.mapping;
    const Export *export = mapping && is_export_use(node) ? find_export(mapping, node->name) : NULL;
    if (!export)
        return NULL;
    if (!export->is_constant)
        checker_use(checker, USES(USE_STATE), node->span);
    Term *term = term_new(checker, TERM_EXPORT, node->span, export->type, NULL, NULL);
    term->number = export - mapping->exports;
    return term;
}

/* Returns the rule that a side of a `move` clause names, or NULL after reporting an error. */
static const GeneralRule *find_rule(Checker *checker, const Node *call, MovePattern *pattern) {
    const Symbol *symbol = name_table_find(&checker->rules.table, call->name->text);
    if (!symbol || symbol->tag != SYMBOL_RULE) {
        Diagnostic *diagnostic =
            checker_report(checker, CODE_UNKNOWN_NAME, call->name->span,
                           "%s has no `move` or `step` named `%s`", checker->game.title, call->name->text);
        diagnostic->help = "the moves of a piece are matched through `relate` or `image` instead";
        Spelling spelling = {.written = call->name->text};
        for (uint32_t i = 0; i < checker->game.rule_count; i++)
            spelling_offer(&spelling, checker->game.rules[i].name);
        checker_suggest(checker, diagnostic, call->name->span, spelling.best);
        return NULL;
    }
    const GeneralRule *rule = &checker->game.rules[symbol->index];
    pattern->rule = symbol->index;
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < rule->parameter_count; i++)
        chosen += rule->parameters[i].domain != NULL;
    return check_argument_count(checker, call, chosen, "give the parameters that the player chooses") ? rule
                                                                                                      : NULL;
}

/* A parameter that is chosen from a list of sets or relations goes by its place in that list. */
static const Type *argument_type(const GeneralRule *rule, const Node *call, uint32_t index) {
    const Type *type = rule->parameters[rule->parameter_count - call->items.count + index].local->type;
    return type_is_scalar(type) || type->tag == TYPE_ERROR ? type : type_plain(TYPE_INT);
}

/* A member of an enum may be given by its place as well. */
static Term *check_argument(Checker *checker, const Node *node, const Type *type) {
    if (type->tag == TYPE_ENUM && node->kind == NODE_NUMBER && node->number >= 1 &&
        node->number <= type->enumeration->count)
        return term_scalar(checker, node->span, type, node->number - 1);
    return convert(checker, check_expression(checker, node), type);
}

static bool is_new_name(Checker *checker, const Node *node) {
    if (node->kind != NODE_NAME)
        return false;
    const Board *board = checker->board;
    const Symbol *symbol = name_table_find(&checker->scope->table, node->text);
    const bool is_point = board && board->shape != BOARD_NONE &&
                          board_find_point(board, node->text, strlen(node->text)) != NOWHERE;
    return !is_point && !(symbol && symbol->tag == SYMBOL_CONSTANT);
}

static MoveClause check_source_move(Checker *checker, const Node *node) {
    const Nodes arguments = node->left->items;
    MoveClause clause = {.node = node,
                         .types = ARENA_ARRAY(checker->arena, const Type *, arguments.count),
                         .slots = ARENA_ARRAY(checker->arena, Slot, arguments.count),
                         .locals = ARENA_ARRAY(checker->arena, Local *, arguments.count)};
    const GeneralRule *rule = find_rule(checker, node->left, &clause.source);
    Nodes names = {0};
    checker_enter(checker, ALLOW_READING, "a mapping");
    for (uint32_t i = 0; rule && i < arguments.count; i++) {
        const Type *type = argument_type(rule, node->left, i);
        Term *value = NULL;
        if (is_new_name(checker, arguments.items[i])) {
            clause.types[i] = can_cross(type) ? type : type_plain(TYPE_INT);
            ARENA_APPEND(checker->arena, names.items, names.count, arguments.items[i]);
        } else {
            value = check_argument(checker, arguments.items[i], type);
        }
        terms_add(checker, &clause.source.arguments, value);
    }
    check_distinct(checker, names);
    return clause;
}

static void check_image_move(Checker *checker, MoveClause *clause) {
    checker_enter(checker, ALLOW_READING, "a mapping");
    for (uint32_t i = 0; i < clause->source.arguments.count; i++) {
        const Node *name = clause->node->left->items.items[i];
        if (clause->types[i])
            clause->locals[i] = bind_local(checker, name->text, name->span, clause->types[i])->local;
    }
    const Node *call = clause->node->right;
    const GeneralRule *rule = find_rule(checker, call, &clause->image);
    for (uint32_t i = 0; rule && i < call->items.count; i++)
        terms_add(checker, &clause->image.arguments,
                  check_argument(checker, call->items.items[i], argument_type(rule, call, i)));
}

static void check_setting(Checker *checker, TypedMapping *mapping, const Node *clause) {
    checker_enter(checker, ALLOW_CONSTANT, "a param");
    Term *value = check_expression(checker, clause->value);
    const TypeTag tag = value->type->tag;
    if (tag != TYPE_INT && tag != TYPE_BOOL && tag != TYPE_STRING && tag != TYPE_ENUM && tag != TYPE_ERROR)
        report_mismatch(checker, value, "a number, a condition, a string or a member of an enum");
    uint32_t count = mapping->params.count;
    ARENA_APPEND(checker->arena, mapping->settings, count, (Setting){.name = clause->name->text});
    terms_add(checker, &mapping->params, value);
}

static void keep_single(Checker *checker, const Node **kept, const Node *clause, const char *what) {
    if (*kept)
        checker_report_twice(checker, clause->span, (*kept)->span, what);
    *kept = clause;
}

static void check_completeness(Checker *checker, const TypedMapping *mapping) {
    const Node *reversible = mapping->reversible;
    if (!mapping->relate && !mapping->build && !mapping->move_count)
        checker_report(checker, CODE_BAD_CLAUSE, mapping->node->name->span, "this mapping relates nothing")
            ->help = "give it `relate when CONDITION`, `image { ... }` or `move RULE(...) as RULE(...)`";
    else if (reversible && (!mapping->build || mapping->relate || mapping->move_count))
        checker_report(checker, CODE_BAD_CLAUSE, reversible->span,
                       "`reversible` goes with `image { ... }`, and without `relate` or `move`");
    else if (mapping->relate && mapping->build)
        checker_report(checker, CODE_BAD_CLAUSE, mapping->build->span,
                       "a mapping has `relate` or `image`, not both");
}

TypedMapping check_mapping_source(Checker *checker, const Node *node) {
    TypedMapping mapping = {.node = node};
    for (uint32_t i = 0; i < node->items.count; i++) {
        Node *clause = node->items.items[i];
        switch (clause->kind) {
        case NODE_WITH: check_setting(checker, &mapping, clause); break;
        case NODE_RELATE: keep_single(checker, &mapping.relate, clause, "`relate`"); break;
        case NODE_IMAGE: keep_single(checker, &mapping.build, clause, "`image`"); break;
        case NODE_REVERSIBLE: keep_single(checker, &mapping.reversible, clause, "`reversible`"); break;
        case NODE_MOVE_AS:
            ARENA_APPEND(checker->arena, mapping.moves, mapping.move_count,
                         check_source_move(checker, clause));
            break;
        default:
            ARENA_APPEND(checker->arena, mapping.definitions.items, mapping.definitions.count, clause);
            break;
        }
    }
    if (mapping.reversible && mapping.reversible->value) {
        checker_enter(checker, ALLOW_READING, "a rank");
        mapping.rank = check_as(checker, mapping.reversible->value, TYPE_INT);
    }
    gather_exports(node, &(Gathering){checker, &mapping});
    check_completeness(checker, &mapping);
    return mapping;
}

void check_mapping_image(Checker *checker, TypedMapping *mapping) {
    if (mapping->relate) {
        checker_enter(checker, ALLOW_READING, "`relate`");
        mapping->relation = check_as(checker, mapping->relate->condition, TYPE_BOOL);
    }
    if (mapping->build) {
        checker_enter(checker, ALLOW_EFFECTS, "`image`");
        check_statements(checker, mapping->build->body->items, &mapping->function);
    }
    for (uint32_t i = 0; i < mapping->move_count; i++)
        check_image_move(checker, &mapping->moves[i]);
}
