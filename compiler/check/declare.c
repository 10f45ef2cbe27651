/* Enters each file's declarations in a scope. */
#include "compiler/check/scope.h"

enum { LANGUAGE_VERSION = 1 };

/* These words would keep their own meaning somewhere in source, in tests or in position text. */
static void check_name_is_free(Checker *checker, const Node *name, const Node *declaration) {
    static const struct {
        const char *word;
        NodeKind kind; /* NODE_ERROR for any */
    } taken[] = {
        {"my", NODE_ERROR},      {"their", NODE_ERROR},  {"me", NODE_SIDES},
        {"they", NODE_SIDES},    {"draw", NODE_SIDES},   {"none", NODE_SIDES},
        {"neutral", NODE_SIDES}, {"pieces", NODE_PIECE}, {"nothing", NODE_PIECE},
    };
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        if (node_is_word(name, taken[i].word) &&
            (taken[i].kind == NODE_ERROR || taken[i].kind == declaration->kind))
            checker_report_unfit_name(checker, name);
}

/* A name that is given twice keeps its first meaning. */
static Symbol *declare(Checker *checker, Scope *scope, SymbolTag tag, const Node *name,
                       const Node *declaration) {
    if (scope != &checker->rules)
        check_name_is_free(checker, name, declaration);
    Symbol *symbol = ARENA_NEW(checker->arena, Symbol);
    *symbol = (Symbol){.tag = tag, .name = name, .declaration = declaration, .scope = scope};
    ARENA_APPEND(checker->arena, scope->symbols, scope->symbol_count, symbol);
    const Symbol *first = name_table_find(&scope->table, name->text);
    if (!first)
        name_table_store(&scope->table, checker->arena, name->text, symbol);
    else if (first->tag != SYMBOL_LABEL || tag != SYMBOL_LABEL)
        checker_report_twice(checker, name->span, first->name->span,
                             arena_format(checker->arena, "the name `%s`", name->text));
    return symbol;
}

static void declare_members(Checker *checker, Scope *scope, const Node *node, const Type *type,
                            Symbol *owner) {
    for (uint32_t i = 0; i < node->items.count; i++) {
        Symbol *member = declare(checker, scope, SYMBOL_CONSTANT, node->items.items[i], node);
        member->type = type;
        member->index = i;
        member->owner = owner;
    }
}

static void declare_enum(Checker *checker, Scope *scope, const Node *node) {
    const char **members = ARENA_ARRAY(checker->arena, const char *, node->items.count);
    for (uint32_t i = 0; i < node->items.count; i++)
        members[i] = node->items.items[i]->text;
    Enumeration *enumeration = ARENA_NEW(checker->arena, Enumeration);
    *enumeration = (Enumeration){node->name->text, node->items.count, members};
    Type *type = ARENA_NEW(checker->arena, Type);
    *type = (Type){.tag = TYPE_ENUM, .enumeration = enumeration};
    Symbol *symbol = declare(checker, scope, SYMBOL_ENUM, node->name, node);
    symbol->type = type;
    declare_members(checker, scope, node, type, symbol);
}

static void declare_piece(Checker *checker, const Node *node) {
    Symbol *symbol = declare(checker, checker->scope, SYMBOL_CONSTANT, node->name, node);
    symbol->type = node->is_neutral ? type_neutral_kind() : type_plain(TYPE_KIND);
    symbol->index = checker->game.kind_count;
    ARENA_APPEND(
        checker->arena, checker->game.kinds, checker->game.kind_count,
        (PieceKind){.name = node->name->text, .span = node->name->span, .is_neutral = node->is_neutral});
    for (uint32_t i = 0; i < node->items.count; i++)
        if (node->items.items[i]->label)
            declare(checker, &checker->rules, SYMBOL_LABEL, node->items.items[i]->label, node);
}

static void declare_variable(Checker *checker, const Node *node) {
    TypedGame *game = &checker->game;
    declare(checker, checker->scope, SYMBOL_VARIABLE, node->name, node)->index = game->variable_count;
    Variable *variable = ARENA_NEW(checker->arena, Variable);
    *variable =
        (Variable){.name = node->name->text, .span = node->name->span, .number = game->variable_count};
    ARENA_APPEND(checker->arena, game->variables, game->variable_count, variable);
}

static void declare_rule(Checker *checker, const Node *node) {
    TypedGame *game = &checker->game;
    declare(checker, &checker->rules, SYMBOL_RULE, node->name, node)->index = game->rule_count;
    const GeneralRule rule = {
        .name = node->name->text,
        .span = node->name->span,
        .is_step = node->kind == NODE_STEP,
        .parameters = ARENA_ARRAY(checker->arena, Parameter, node->items.count),
        .parameter_count = node->items.count,
        .is_compulsory = node->is_compulsory,
    };
    ARENA_APPEND(checker->arena, game->rules, game->rule_count, rule);
}

static void declare_node(Checker *checker, Scope *scope, const Node *node) {
    switch (node->kind) {
    case NODE_PARAM:
    case NODE_CONST:
    case NODE_LET:
    case NODE_FUNCTION: declare(checker, scope, SYMBOL_DEFINITION, node->name, node); break;
    case NODE_ENUM: declare_enum(checker, scope, node); break;
    case NODE_SIDES: declare_members(checker, scope, node, type_plain(TYPE_SIDE), NULL); break;
    case NODE_PIECE: declare_piece(checker, node); break;
    case NODE_VARIABLE: declare_variable(checker, node); break;
    case NODE_MOVE:
    case NODE_STEP: declare_rule(checker, node); break;
    default: break;
    }
}

static void check_version(Checker *checker, const Node *node, uint32_t place) {
    if (node->value->number != LANGUAGE_VERSION)
        checker_report(checker, CODE_UNKNOWN_VERSION, node->value->span,
                       "this file asks for version %lld of the language, and this abg knows version %d",
                       (long long)node->value->number, LANGUAGE_VERSION);
    else if (place > 0)
        checker_report(checker, CODE_MISPLACED_DECLARATION, node->span,
                       "the language's version must come first in the file");
}

/* Checks what concerns a file by itself, whether or not a variant drops it. */
static void check_file(Checker *checker, const Module *module) {
    const Nodes nodes = module->tree->items;
    for (uint32_t i = 0; i < nodes.count; i++) {
        const Node *node = nodes.items[i];
        if (node->kind == NODE_VERSION)
            check_version(checker, node, i);
        else if (node->kind == NODE_GAME && node != module->game)
            checker_report_twice(checker, node->span, module->game->span, "`game`");
        else if (node->kind == NODE_WITHOUT && module->game && !module->parent)
            checker_report(checker, CODE_MISPLACED_DECLARATION, node->span,
                           "`without` drops what a game inherits, and this game extends no other");
    }
}

static bool suits_library(const Node *node) {
    return node->kind == NODE_VERSION || node->kind == NODE_IMPORT || node->kind == NODE_CONST ||
           node->kind == NODE_LET || node->kind == NODE_FUNCTION || node->kind == NODE_ENUM ||
           node->kind == NODE_GOAL || node->kind == NODE_MODEL || node->kind == NODE_PLAN ||
           node->kind == NODE_SERVES || node->kind == NODE_APPRAISAL;
}

static void make_visible(Checker *checker, Scope *scope, const Scope *library) {
    for (uint32_t i = 0; i < scope->visible_count; i++)
        if (scope->visible[i] == library)
            return;
    ARENA_APPEND(checker->arena, scope->visible, scope->visible_count, library);
    for (uint32_t i = 0; i < library->visible_count; i++)
        make_visible(checker, scope, library->visible[i]);
}

static const Scope *library_scope(Checker *checker, const Module *module);

static void add_file(Checker *checker, Scope *scope, const Module *module) {
    check_file(checker, module);
    for (uint32_t i = 0; i < module->import_count; i++)
        make_visible(checker, scope, library_scope(checker, module->imports[i]));
}

static const Scope *library_scope(Checker *checker, const Module *module) {
    for (uint32_t i = 0; i < checker->library_count; i++)
        if (checker->libraries[i]->module == module)
            return checker->libraries[i];
    Scope *scope = ARENA_NEW(checker->arena, Scope);
    scope->module = module;
    ARENA_APPEND(checker->arena, checker->libraries, checker->library_count, scope);
    add_file(checker, scope, module);
    for (uint32_t i = 0; i < module->tree->items.count; i++) {
        const Node *node = module->tree->items.items[i];
        if (suits_library(node))
            declare_node(checker, scope, node);
        else
            checker_report(checker, CODE_MISPLACED_DECLARATION, node->span,
                           "this belongs in a game, and the file is imported as a library")
                ->help = "a library has only `import`, `const`, `let`, `fn`, `enum`, goals, models and plans";
    }
    return scope;
}

void declare_game(Checker *checker) {
    checker->scope = ARENA_NEW(checker->arena, Scope);
    checker->scope->module = checker->request.module;
    checker->outermost.scope = checker->scope;
    for (const Module *module = checker->request.module; module; module = module->parent)
        add_file(checker, checker->scope, module);
    for (uint32_t i = 0; i < checker->declarations.count; i++)
        declare_node(checker, checker->scope, checker->declarations.items[i]);
}
