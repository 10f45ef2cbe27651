/* Finds what a name means. */
#include "compiler/check/scope.h"

void note_type(Checker *checker, Span span, const Type *type) {
    TypeNotes *notes = checker->request.notes;
    if (notes && span.source == checker->request.module->tree->span.source && type->tag != TYPE_ERROR)
        ARENA_APPEND(checker->arena, notes->items, notes->count,
                     (TypeNote){span.start, type_describe(checker->arena, type)});
}

Binding *bind_local(Checker *checker, const char *name, Span span, const Type *type) {
    note_type(checker, span, type);
    Local *local = ARENA_NEW(checker->arena, Local);
    *local = (Local){.name = name, .span = span, .type = type};
    Binding *binding = ARENA_NEW(checker->arena, Binding);
    Binding *outer = checker->frame->bindings;
    *binding = (Binding){.local = local, .count = outer ? outer->count + 1 : 1, .outer = outer};
    checker_limit_count(checker, binding->count, "local names in sight at once", span);
    checker->frame->bindings = binding;
    return binding;
}

void check_distinct(Checker *checker, Nodes nodes) {
    NameTable seen = {0};
    for (uint32_t i = 0; i < nodes.count; i++) {
        Node *name = nodes.items[i]->name ? nodes.items[i]->name : nodes.items[i];
        const Node *first = name_table_store(&seen, checker->arena, name->text, name);
        if (first)
            checker_report_twice(checker, name->span, first->span,
                                 arena_format(checker->arena, "`%s`", name->text));
    }
}

Binding *find_local(Checker *checker, const char *name) {
    uint32_t count = 0;
    for (Binding *binding = checker->frame->bindings; binding && count++ < MAX_RULES;
         binding = binding->outer) {
        if (strcmp(binding->local->name, name) == 0) {
            binding->is_used = true;
            return binding;
        }
    }
    return NULL;
}

static bool imports(const Scope *scope, const Scope *library) {
    for (uint32_t i = 0; i < scope->visible_count; i++)
        if (scope->visible[i] == library)
            return true;
    return false;
}

/* Returns whether another library that `scope` sees imports the symbol's, and defines the name anew. */
static bool is_overridden(const Scope *scope, const Symbol *symbol) {
    for (uint32_t i = 0; i < scope->visible_count; i++)
        if (name_table_find(&scope->visible[i]->table, symbol->name->text) &&
            imports(scope->visible[i], symbol->scope))
            return true;
    return false;
}

static Symbol *find_imported(Checker *checker, const Node *name) {
    const Scope *scope = checker->frame->scope;
    Symbol *found = NULL;
    for (uint32_t i = 0; i < scope->visible_count; i++) {
        Symbol *symbol = name_table_find(&scope->visible[i]->table, name->text);
        if (!symbol || is_overridden(scope, symbol))
            continue;
        if (found) {
            Diagnostic *diagnostic = checker_report(checker, CODE_AMBIGUOUS_NAME, name->span,
                                                    "two imported libraries define `%s`", name->text);
            diagnostic_relate(checker->diagnostics, diagnostic, found->name->span, "one is here");
            diagnostic_relate(checker->diagnostics, diagnostic, symbol->name->span, "the other is here");
            diagnostic->help = "import only one of them, or define the name in this file";
            break;
        }
        found = symbol;
    }
    return found;
}

Symbol *find_symbol(Checker *checker, const Node *name) {
    Symbol *symbol = name_table_find(&checker->frame->scope->table, name->text);
    if (!symbol)
        symbol = find_imported(checker, name);
    if (!symbol)
        return NULL;
    symbol->is_used = true;
    if (symbol->owner)
        symbol->owner->is_used = true;
    return symbol;
}

static bool is_constant_of(const Symbol *symbol, TypeTag tag) {
    return symbol && symbol->tag == SYMBOL_CONSTANT && symbol->type->tag == tag;
}

const Symbol *find_constant(Checker *checker, const Node *name, TypeTag tag) {
    enum { MOST_LISTED = 12 };
    const Scope *scope = checker->frame->scope;
    const Symbol *symbol = name_table_find(&scope->table, name->text);
    if (is_constant_of(symbol, tag))
        return symbol;

    Spelling spelling = {.written = name->text};
    const char *names = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < scope->symbol_count; i++) {
        if (!is_constant_of(scope->symbols[i], tag))
            continue;
        const char *text = scope->symbols[i]->name->text;
        spelling_offer(&spelling, text);
        if (++count <= MOST_LISTED)
            names = names ? arena_format(checker->arena, "%s, %s", names, text) : text;
    }
    const char *noun = tag == TYPE_SIDE ? "side" : "piece";
    Diagnostic *diagnostic =
        checker_report(checker, CODE_UNKNOWN_NAME, name->span, "there is no %s named `%s`", noun, name->text);
    if (scope != checker->scope)
        diagnostic->help = "a library does not see the game's names: pass it as an argument";
    else if (tag == TYPE_KIND && symbol && symbol->tag == SYMBOL_VARIABLE)
        diagnostic->help = arena_format(
            checker->arena, "`%s` is a variable; one that is declared with `[side]` is read as `%s[me]`",
            name->text, name->text);
    else if (!checker_suggest(checker, diagnostic, name->span, spelling.best) && count &&
             count <= MOST_LISTED)
        diagnostic->help = arena_format(checker->arena, "the game's %ss are: %s", noun, names);
    return NULL;
}

void scope_offer(const Scope *scope, Spelling *spelling) {
    for (uint32_t i = 0; i < scope->symbol_count; i++)
        spelling_offer(spelling, scope->symbols[i]->name->text);
}

static void warn_unless_used(Checker *checker, bool is_used, const char *name, Span span, const char *help) {
    if (is_used || name[0] == '_' || span.source != checker->request.module->game->span.source)
        return;
    diagnose(checker->diagnostics, SEVERITY_WARNING, CODE_UNUSED_NAME, span, "`%s` is never used", name)
        ->help = help;
}

void warn_of_unused(Checker *checker) {
    const char *help = "remove it, or begin its name with `_`";
    for (uint32_t i = 0; i < checker->scope->symbol_count; i++) {
        const Symbol *symbol = checker->scope->symbols[i];
        if (symbol->tag != SYMBOL_CONSTANT)
            warn_unless_used(checker, symbol->is_used, symbol->name->text, symbol->name->span, help);
    }
    for (uint32_t i = 0; i < checker->rules.symbol_count; i++) {
        const Symbol *symbol = checker->rules.symbols[i];
        if (symbol->declaration->kind == NODE_STEP)
            warn_unless_used(checker, symbol->is_used, symbol->name->text, symbol->name->span,
                             "a step is reached only by `then`; a `move` can begin a turn");
    }
    for (uint32_t i = 0; i < checker->let_count; i++) {
        const Binding *binding = checker->lets[i];
        warn_unless_used(checker, binding->is_used, binding->local->name, binding->local->span, help);
    }
}
