#include "compiler/check/statement.h"

#include "compiler/check/declaration.h"
#include "compiler/check/definition.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"

/* Appends a statement with up to two operands, the missing ones NULL. */
static Statement *add(Checker *checker, Block *block, StatementTag tag, Span span, Term *first,
                      Term *second) {
    Statement *statement = ARENA_NEW(checker->arena, Statement);
    *statement = (Statement){.tag = tag, .span = span};
    if (first)
        terms_add(checker, &statement->operands, first);
    if (second)
        terms_add(checker, &statement->operands, second);
    ARENA_APPEND(checker->arena, block->items, block->count, statement);
    return statement;
}

static Binding *add_local(Checker *checker, Block *block, const Node *node, Term *value, const Type *type) {
    Binding *binding = bind_local(checker, node->name->text, node->name->span, type);
    add(checker, block, STATEMENT_LET, node->span, value, NULL)->local = binding->local;
    return binding;
}

static void check_let(Checker *checker, const Node *node, Block *block) {
    Term *value = check_expression(checker, node->value);
    Local *piece = NULL;
    /* The name keeps the points where such pieces stand now, whatever later effects do. */
    if (value->type->tag == TYPE_PIECE) {
        piece = add_local(checker, block, node, value, value->type)->local;
        value = term_local(checker, value->span, piece);
    }
    value = locate_pieces(checker, value);
    const bool has_effects = checker->frame->allowed & USES(USE_EFFECT);
    if (value->type->tag == TYPE_UNITS && has_effects)
        checker_report(checker, CODE_WRONG_TYPE, value->span,
                       "a `let` cannot keep a domain of units where effects may change it")
            ->help = "write `units(...)` where it is used";
    if (value->type->tag == TYPE_ARRAY && has_effects)
        checker_report(checker, CODE_WRONG_TYPE, value->span,
                       "a `let` cannot keep a whole array where effects may change it")
            ->help = "index the array where it is used, or copy it to a list with `[i in DOMAIN: ARRAY[i]]`";
    Binding *binding = add_local(checker, block, node, value, value->type);
    binding->piece = piece;
    ARENA_APPEND(checker->arena, checker->lets, checker->let_count, binding);
}

static void check_local_variable(Checker *checker, const Node *node, Block *block) {
    Term *value = check_expression(checker, node->value);
    if (!type_is_scalar(value->type) && type_is_like_set(value->type)) {
        value = convert_to(checker, value, TYPE_SET);
    } else if (!type_is_scalar(value->type) && !term_failed(value)) {
        report_mismatch(checker, value, "a single value or a set")->help =
            "a name for any other value is made with `let`";
        value = term_failure(checker, value->span);
    }
    const Type *type = value->type->tag == TYPE_ENUM ? value->type : type_plain(value->type->tag);
    Binding *binding = add_local(checker, block, node, value, type);
    binding->local->is_mutable = true;
    ARENA_APPEND(checker->arena, checker->lets, checker->let_count, binding);
}

static bool is_assignable(Checker *checker, const Node *node, const Term *place) {
    const Node *name = node->left;
    while (name->kind == NODE_INDEX)
        name = name->left;
    while (place->tag == TERM_INDEX)
        place = place->operands.items[0];
    const Binding *binding = place->tag == TERM_LOCAL ? find_local(checker, name->text) : NULL;
    if (binding && binding->local->is_mutable)
        return true;
    if (place->tag == TERM_VARIABLE || (binding && binding->is_parameter && place->type->tag == TYPE_ARRAY)) {
        checker_use(checker, USES(USE_EFFECT), node->span);
        return true;
    }
    Diagnostic *diagnostic = checker_report(checker, CODE_NOT_ASSIGNABLE, name->span,
                                            "`%s` is not a variable, so it cannot be changed", name->text);
    if (binding || place->tag == TERM_CALL)
        diagnostic_relate(checker->diagnostics, diagnostic,
                          binding ? binding->local->span : place->definition->span, "it gets its value here");
    diagnostic->help = binding || place->tag == TERM_CALL
                           ? "a name whose value changes is declared with `var`"
                           : "the board is changed by `put`, `remove` and `shift`";
    return false;
}

static void discount_read(Checker *checker, const Term *place) {
    while (place->tag == TERM_INDEX)
        place = place->operands.items[0];
    if (place->tag == TERM_VARIABLE)
        checker->game.variables[place->variable->number]->read_count--;
}

static void check_assignment(Checker *checker, const Node *node, Block *block) {
    Term *place = check_expression(checker, node->left);
    Term *value = check_expression(checker, node->value);
    if (term_failed(place) || !is_assignable(checker, node, place))
        return;
    if (place->type->tag == TYPE_ARRAY) {
        checker_report(checker, CODE_NOT_ASSIGNABLE, place->span, "a whole array cannot be assigned at once")
            ->help = "assign its elements in a `for`";
        return;
    }
    if (node->operation == OPERATION_ADD)
        discount_read(checker, place);
    if (node->operation != OPERATION_NONE)
        value = apply_operation(checker, node->operation, node->span, place, value);
    if (node->operation != OPERATION_NONE && place->type->tag == TYPE_POINT && !term_failed(value)) {
        report_mismatch(checker, place, "a variable that holds sets")->help =
            "a variable of sets is declared as `var NAME: set`, or locally as `var NAME = {...}`";
        return;
    }
    add(checker, block, STATEMENT_ASSIGN, node->span, place, convert(checker, value, place->type));
}

static Term *check_set_or_unit(Checker *checker, const Node *node) {
    Term *term = check_expression(checker, node);
    return term->type->tag == TYPE_UNIT ? term : convert_to(checker, term, TYPE_SET);
}

static void check_board_effect(Checker *checker, const Node *node, Block *block) {
    checker_use(checker, USES(USE_EFFECT), node->span);
    const bool names_piece = node->kind != NODE_SHIFT && node->right;
    Term *left =
        names_piece ? check_as(checker, node->left, TYPE_PIECE) : check_set_or_unit(checker, node->left);
    Term *right = node->right ? check_as(checker, node->right, TYPE_SET) : NULL;
    if (node->kind == NODE_REMOVE)
        add(checker, block, STATEMENT_REMOVE, node->span, right ? right : left, right ? left : NULL);
    else
        add(checker, block, node->kind == NODE_PUT ? STATEMENT_PUT : STATEMENT_SHIFT, node->span, left,
            right);
}

static void check_statement(Checker *checker, const Node *node, Block *block);

/* Checks a NODE_BLOCK, or the NODE_IF after an `else`, and forgets its local names. */
static Block check_inner(Checker *checker, const Node *node) {
    Block block = {0};
    if (!checker_reach(checker, (Depth){.terms = 1}, node->span))
        return block;
    Binding *const outer = checker->frame->bindings;
    checker->depth.terms++;
    if (node->kind == NODE_BLOCK)
        check_statements(checker, node->items, &block);
    else
        check_statement(checker, node, &block);
    checker->depth.terms--;
    checker->frame->bindings = outer;
    return block;
}

static void check_if(Checker *checker, const Node *node, Block *block) {
    Term *condition = check_as(checker, node->condition, TYPE_BOOL);
    Statement *statement = add(checker, block, STATEMENT_IF, node->span, condition, NULL);
    statement->body = check_inner(checker, node->body);
    if (node->right)
        statement->otherwise = check_inner(checker, node->right);
}

static void check_for(Checker *checker, const Node *node, Block *block) {
    const Type *member = NULL;
    Term *domain = convert_to_domain(checker, check_expression(checker, node->domain), &member);
    Statement *statement = add(checker, block, STATEMENT_FOR, node->span, domain, NULL);
    const Binding *binding = bind_local(checker, node->name->text, node->name->span, member);
    statement->local = binding->local;
    statement->body = check_inner(checker, node->body);
    checker->frame->bindings = binding->outer;
}

static void check_procedure_call(Checker *checker, const Node *node, Block *block) {
    Symbol *symbol = find_local(checker, node->left->text) ? NULL : find_symbol(checker, node->left);
    if (symbol && symbol->declaration->kind == NODE_FUNCTION)
        add(checker, block, STATEMENT_CALL, node->span, check_function_call(checker, symbol, node, true),
            NULL);
    else if (!term_failed(check_expression(checker, node)))
        checker_report(checker, CODE_NOT_A_VALUE, node->span, "%s only gives a value, which is lost here",
                       checker_quote(checker, node->span))
            ->help = "use it in `let`, `require`, `if` or an effect";
}

static void check_then(Checker *checker, const Node *node, Block *block) {
    checker_use(checker, USES(USE_THEN), node->span);
    Nodes names = {ARENA_ARRAY(checker->arena, Node *, node->items.count), node->items.count};
    for (uint32_t i = 0; i < node->items.count; i++) {
        const Node *step = node->items.items[i];
        Statement *statement = add(checker, block, STATEMENT_THEN, node->span, NULL, NULL);
        statement->alternative = i;
        statement->operands = check_expressions(checker, step->items);
        if (check_choice(checker, step->name, CHOOSER_THEN, &statement->choice))
            convert_given_arguments(checker, step, statement->choice, statement->operands);
        names.items[i] = step->name;
    }
    check_distinct(checker, names);
}

static void report_late_require(Checker *checker, const Node *node) {
    Diagnostic *diagnostic = checker_report(
        checker, CODE_NOT_ALLOWED_HERE, node->span,
        "`require` stands directly in a rule or a `do` block, before any effect or local `var`");
    diagnostic->help = "move it up to test the old position, or write `forbid not (...)` to test it here";
    const Span condition = node->condition->span;
    if (checker->frame->allowed & USES(USE_FORBID))
        checker_offer_fix(
            diagnostic, node->span,
            arena_format(checker->arena, "forbid not (%s)", checker_source(checker, condition)));
    check_as(checker, node->condition, TYPE_BOOL);
}

static void check_statement(Checker *checker, const Node *node, Block *block) {
    switch (node->kind) {
    case NODE_LET: check_let(checker, node, block); break;
    case NODE_LOCAL: check_local_variable(checker, node, block); break;
    case NODE_ASSIGN: check_assignment(checker, node, block); break;
    case NODE_PUT:
    case NODE_REMOVE:
    case NODE_SHIFT: check_board_effect(checker, node, block); break;
    case NODE_IF: check_if(checker, node, block); break;
    case NODE_FOR: check_for(checker, node, block); break;
    case NODE_CALL: check_procedure_call(checker, node, block); break;
    case NODE_THEN: check_then(checker, node, block); break;
    case NODE_FORBID:
        checker_use(checker, USES(USE_FORBID), node->span);
        add(checker, block, STATEMENT_FORBID, node->span, check_as(checker, node->condition, TYPE_BOOL),
            NULL);
        break;
    case NODE_REQUIRE: report_late_require(checker, node); break;
    case NODE_WRITTEN:
        checker_report(checker, CODE_NOT_ALLOWED_HERE, node->span,
                       "`written` stands directly in a `move` or a `step`, before any effect or local `var`");
        break;
    default:
        checker_report(checker, CODE_NOT_ALLOWED_HERE, node->span,
                       "`return` stands only at the very end of a function")
            ->help = "to choose between results, write `return if CONDITION then A else B`";
        break;
    }
}

void check_statements(Checker *checker, Nodes nodes, Block *block) {
    for (uint32_t i = 0; i < nodes.count; i++)
        check_statement(checker, nodes.items[i], block);
}

static Term *convert_to_text(Checker *checker, Term *term) {
    const TypeTag tag = term->type->tag;
    if (tag == TYPE_ERROR || tag == TYPE_STRING || (type_is_scalar(term->type) && tag != TYPE_UNIT))
        return term;
    if (type_is_like_set(term->type))
        return convert_to(checker, term, TYPE_SET);
    report_mismatch(checker, term, "something that can be written")->help =
        "`written` takes strings, numbers, points, sets of one, kinds, sides and members of enums";
    return term;
}

static void check_written(Checker *checker, const Node *node, Block *block) {
    Statement *statement = add(checker, block, STATEMENT_WRITTEN, node->span, NULL, NULL);
    for (uint32_t i = 0; i < node->items.count; i++)
        terms_add(checker, &statement->operands,
                  convert_to_text(checker, check_expression(checker, node->items.items[i])));
}

Action check_action(Checker *checker, const Node *body, bool may_be_written) {
    Action action = {0};
    Nodes rest = body->items;
    for (; rest.count; rest.items++, rest.count--) {
        const Node *node = rest.items[0];
        if (node->kind == NODE_LET)
            check_let(checker, node, &action.prelude);
        else if (node->kind == NODE_REQUIRE)
            add(checker, &action.prelude, STATEMENT_REQUIRE, node->span,
                check_as(checker, node->condition, TYPE_BOOL), NULL);
        else if (node->kind == NODE_WRITTEN && may_be_written)
            check_written(checker, node, &action.prelude);
        else
            break;
    }
    check_statements(checker, rest, &action.effects);
    return action;
}
