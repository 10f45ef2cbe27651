#include "compiler/check/definition.h"

#include "compiler/check/expression.h"
#include "compiler/check/scope.h"
#include "compiler/check/statement.h"

enum { MAX_INSTANCES = 1024 };

static void report_cycle(Checker *checker, const Symbol *symbol, Span call) {
    const char *path = symbol->name->text;
    for (const Frame *frame = checker->frame; frame->symbol != symbol; frame = frame->caller)
        path = arena_format(checker->arena, "%s uses %s", frame->symbol->name->text, path);
    Diagnostic *diagnostic = checker_report(checker, CODE_USES_ITSELF, call, "`%s` uses itself: %s uses %s",
                                            symbol->name->text, symbol->name->text, path);
    for (const Frame *frame = checker->frame; frame->symbol != symbol; frame = frame->caller)
        diagnostic_relate(checker->diagnostics, diagnostic, frame->call,
                          arena_format(checker->arena, "`%s` uses `%s` here",
                                       frame->caller->symbol->name->text, frame->symbol->name->text));
    diagnostic->help = "there is no recursion; `repeat`, `for` and the binders do things many times";
}

bool open_frame(Checker *checker, Frame *frame, const Symbol *symbol, Span call) {
    for (const Frame *open = checker->frame; open; open = open->caller) {
        if (open->symbol == symbol) {
            report_cycle(checker, symbol, call);
            return false;
        }
    }
    if (!checker_reach(checker, (Depth){.calls = 1}, call))
        return false;
    checker->depth.calls++;
    *frame = (Frame){.caller = checker->frame,
                     .symbol = symbol,
                     .call = call,
                     .scope = symbol->scope,
                     .deepest = checker->depth};
    checker->frame = frame;
    return true;
}

void close_frame(Checker *checker) {
    checker->frame = checker->frame->caller;
    checker->depth.calls--;
}

static bool is_procedure(const Node *declaration) {
    if (!declaration->body)
        return false;
    const Nodes statements = declaration->body->items;
    return !statements.count || statements.items[statements.count - 1]->kind != NODE_RETURN;
}

static void check_body(Checker *checker, const Node *node, Definition *definition) {
    const Node *result = node->value;
    if (node->body) {
        Nodes statements = node->body->items;
        if (!is_procedure(node))
            result = statements.items[--statements.count]->value;
        check_statements(checker, statements, &definition->block);
    }
    if (result)
        definition->result = check_expression(checker, result);
}

static void enter_definition(Checker *checker, const Node *node) {
    if (node->kind == NODE_PARAM)
        checker_enter(checker, ALLOW_CONSTANT, "a param");
    else if (node->kind == NODE_CONST)
        checker_enter(checker, USES(USE_SIDE), "a const");
    else if (is_procedure(node))
        checker_enter(checker, ALLOW_RULE | USES(USE_OLD), "a procedure");
    else
        checker_enter(checker, ALLOW_READING | USES(USE_OLD), "a function that returns a value");
}

static Instance *instantiate(Checker *checker, Symbol *symbol, Terms arguments) {
    const Node *node = symbol->declaration;
    Instance *instance = ARENA_NEW(checker->arena, Instance);
    ARENA_APPEND(checker->arena, symbol->instances, symbol->instance_count, instance);
    Definition *definition = &instance->definition;
    *definition = (Definition){
        .name = node->name->text,
        .span = node->name->span,
        .number = checker->definition_count++,
        .parameters = ARENA_ARRAY(checker->arena, Local *, arguments.count),
        .parameter_count = arguments.count,
    };

    const uint32_t failures = checker->failure_count;
    enter_definition(checker, node);
    checker->frame->arguments = arguments;
    checker->frame->parameters = definition->parameters;
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Node *name = node->items.items[i];
        Binding *binding = bind_local(checker, name->text, name->span, arguments.items[i]->type);
        binding->is_parameter = true;
        definition->parameters[i] = binding->local;
    }
    check_distinct(checker, node->items);
    if (node->kind == NODE_PARAM)
        check_param(checker, node, definition);
    else
        check_body(checker, node, definition);
    if (definition->result)
        note_type(checker, node->name->span, definition->result->type);

    const Frame *frame = checker->frame;
    instance->usage = frame->usage;
    instance->height =
        (Depth){frame->deepest.calls - checker->depth.calls + 1, frame->deepest.terms - checker->depth.terms};
    instance->size = frame->size;
    instance->has_failed = checker->failure_count != failures;
    definition->reads_state = frame->usage.uses & (USES(USE_STATE) | USES(USE_EFFECT));
    return instance;
}

static Instance *find_instance(const Symbol *symbol, Terms arguments) {
    for (uint32_t i = 0; i < symbol->instance_count; i++) {
        Local *const *parameters = symbol->instances[i]->definition.parameters;
        uint32_t same = 0;
        while (same < arguments.count && type_equal(parameters[same]->type, arguments.items[same]->type))
            same++;
        if (same == arguments.count)
            return symbol->instances[i];
    }
    return NULL;
}

/* Returns the definition for these arguments, or NULL after reporting an error. */
static const Instance *instance_for(Checker *checker, Symbol *symbol, Terms arguments, Span span) {
    Frame frame;
    if (!open_frame(checker, &frame, symbol, span))
        return NULL;
    const Instance *instance = find_instance(symbol, arguments);
    if (!instance && symbol->instance_count < MAX_INSTANCES)
        instance = instantiate(checker, symbol, arguments);
    close_frame(checker);
    if (!instance)
        checker_report(checker, CODE_BEYOND_LIMIT, span,
                       "`%s` is called with more than %d different lists of types", symbol->name->text,
                       MAX_INSTANCES);
    return instance;
}

static Term *call_definition(Checker *checker, Symbol *symbol, Terms arguments, Span span) {
    const Instance *instance = instance_for(checker, symbol, arguments, span);
    if (!instance || instance->has_failed || !checker_reach(checker, instance->height, span) ||
        !checker_grow(checker, instance->size, span)) {
        checker->failure_count++;
        return term_failure(checker, span);
    }
    checker_use_all(checker, &instance->usage, span);
    const Term *result = instance->definition.result;
    Term *term = term_of(checker, TERM_CALL, span, result ? result->type : type_plain(TYPE_BOOL), arguments);
    term->definition = &instance->definition;
    return term;
}

static const char *usage_of(Checker *checker, const Node *function) {
    const Nodes names = function->items;
    const Span all = names.count ? (Span){function->span.source, names.items[0]->span.start,
                                          names.items[names.count - 1]->span.end}
                                 : (Span){function->span.source, 0, 0};
    return arena_format(checker->arena, "write `%s(%s)`", function->name->text, checker_source(checker, all));
}

Term *check_definition_use(Checker *checker, Symbol *symbol, Span span) {
    if (symbol->declaration->kind != NODE_FUNCTION)
        return call_definition(checker, symbol, (Terms){0}, span);
    checker_report(checker, CODE_NOT_A_VALUE, span, "`%s` is a function, and needs its arguments",
                   symbol->name->text)
        ->help = usage_of(checker, symbol->declaration);
    return term_failure(checker, span);
}

Term *check_function_call(Checker *checker, Symbol *symbol, const Node *call, bool is_statement) {
    const Node *function = symbol->declaration;
    const Terms arguments = check_expressions(checker, call->items);
    if (has_binder(call))
        return term_failure(checker, call->span);
    if (arguments.count != function->items.count) {
        check_argument_count(checker, call, function->items.count, usage_of(checker, function));
        return term_failure(checker, call->span);
    }
    if (is_procedure(function) == is_statement)
        return call_definition(checker, symbol, arguments, call->span);

    Diagnostic *diagnostic = checker_report(checker, CODE_NOT_A_VALUE, call->span,
                                            is_statement ? "`%s` only gives a value, which is lost here"
                                                         : "`%s` is a procedure, and gives no value",
                                            symbol->name->text);
    diagnostic_relate(checker->diagnostics, diagnostic, symbol->name->span, "it is defined here");
    diagnostic->help = is_statement ? "use it in `let`, `require`, `if` or an effect"
                                    : "a function that gives a value ends with `return`";
    return term_failure(checker, call->span);
}

void check_definition(Checker *checker, Symbol *symbol) {
    if (symbol->instance_count)
        return;
    Terms arguments = {0};
    for (uint32_t i = 0; i < symbol->declaration->items.count; i++)
        terms_add(checker, &arguments, term_failure(checker, symbol->name->span));
    instance_for(checker, symbol, arguments, symbol->name->span);
}
