#include "compiler/syntax/tree.h"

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
