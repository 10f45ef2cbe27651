#include "compiler/syntax/tree.h"

const char *operation_text(Operation operation) {
    static const char *const texts[] = {
        [OPERATION_NONE] = "=",        [OPERATION_NOT] = "not",       [OPERATION_NEGATE] = "-",
        [OPERATION_SEQUENCE] = "->",   [OPERATION_MULTIPLY] = "*",    [OPERATION_DIVIDE] = "/",
        [OPERATION_REMAINDER] = "%",   [OPERATION_ADD] = "+",         [OPERATION_SUBTRACT] = "-",
        [OPERATION_INTERSECT] = "&",   [OPERATION_UNION] = "|",       [OPERATION_RANGE] = "..",
        [OPERATION_EQUAL] = "==",      [OPERATION_NOT_EQUAL] = "!=",  [OPERATION_LESS] = "<",
        [OPERATION_LESS_EQUAL] = "<=", [OPERATION_GREATER] = ">",     [OPERATION_GREATER_EQUAL] = ">=",
        [OPERATION_IN] = "in",         [OPERATION_NOT_IN] = "not in", [OPERATION_AND] = "and",
        [OPERATION_OR] = "or",
    };
    return texts[operation];
}

void node_visit_children(const Node *node, void (*visit)(const Node *child, void *context), void *context) {
    const Node *const members[] = {node->label,     node->name,  node->left, node->domain,
                                   node->condition, node->value, node->body, node->right};
    for (size_t i = 0; i < sizeof members / sizeof members[0]; i++) {
        if (members[i])
            visit(members[i], context);
    }
    for (uint32_t i = 0; i < node->items.count; i++)
        visit(node->items.items[i], context);
}
