#include "compiler/builder/formula.h"

#include "compiler/builder/algebra.h"
#include "runtime/ir/meaning.h"

enum { MOST_NODES = 256, MOST_TABLED_POINTS = 12, FEWEST_TABLED_NODES = 6, MOST_ATOMS = 12 };

/* A value, made from earlier nodes unless it is a copy. */
typedef struct {
    Instruction instruction;
    OperandType type;
    uint32_t inputs[OPERAND_COUNT];
    Word value; /* an integer, a set of one word, or a set's bit at one point */
} Node;

typedef struct {
    const Builder *builder;
    bool is_pointwise; /* only unions, intersections and differences are looked into */
    bool is_too_long;
    Node nodes[MOST_NODES];
    uint32_t count;
} Formula;

static bool is_leaf(const Node *node) {
    return node->instruction.opcode == OP_COPY || node->instruction.opcode == OP_SET_COPY;
}

static bool is_value(OperandType type) {
    return type == OPERAND_INT || type == OPERAND_FIXED || type == OPERAND_SET;
}

static uint32_t node_of(Formula *formula, OperandType type, Operand operand, uint32_t depth) {
    type = type == OPERAND_SET ? type : OPERAND_INT;
    for (uint32_t i = 0; i < formula->count; i++)
        if (formula->nodes[i].type == type && formula->nodes[i].instruction.result == operand)
            return i;
    formula->is_too_long |= depth == MOST_NODES;
    Node node = {.instruction = definition_of(formula->builder, type, operand), .type = type};
    const Opcode opcode = node.instruction.opcode;
    if (formula->is_pointwise && opcode != OP_UNION && opcode != OP_INTERSECT && opcode != OP_DIFFERENCE)
        node.instruction.opcode = OP_SET_COPY;
    for (int i = 0; i < OPERAND_COUNT && !is_leaf(&node) && !formula->is_too_long; i++)
        if (is_value(opcode_info(opcode)->operands[i]))
            node.inputs[i] =
                node_of(formula, opcode_info(opcode)->operands[i], node.instruction.operands[i], depth + 1);
    formula->is_too_long |= formula->count == MOST_NODES;
    if (formula->is_too_long)
        return 0;
    formula->nodes[formula->count] = node;
    return formula->count++;
}

/* Works out every node from the leaves' values. */
static void evaluate(Formula *formula) {
    for (Node *node = formula->nodes; node < formula->nodes + formula->count; node++) {
        if (is_leaf(node))
            continue;
        const Opcode opcode = node->instruction.opcode;
        Datum data[OPERAND_COUNT] = {{0}};
        for (int i = 0; i < OPERAND_COUNT; i++) {
            const OperandType type = opcode_info(opcode)->operands[i];
            if (type == OPERAND_SET)
                data[i].set = &formula->nodes[node->inputs[i]].value;
            else if (is_value(type))
                data[i].integer = (int64_t)formula->nodes[node->inputs[i]].value;
            else if (type != OPERAND_NONE)
                data[i].table = &formula->builder->program->tables[node->instruction.operands[i]];
        }
        if (node->type == OPERAND_SET)
            meaning_of_set(opcode, &node->value, data, 1);
        else
            node->value = (Word)meaning_of_integer(opcode, data, 1);
    }
}

/* Gives the constant leaves their values. Returns the one other leaf, if that is a set. */
static Node *lone_variable(Formula *formula, uint32_t *operations) {
    Node *variable = NULL;
    for (Node *node = formula->nodes; node < formula->nodes + formula->count; node++) {
        const Operand operand = node->instruction.result;
        if (!is_leaf(node))
            ++*operations;
        else if (operand_is_constant(operand) && node->type == OPERAND_SET)
            node->value = *known_words(formula->builder, (Set){operand});
        else if (operand_is_constant(operand))
            node->value = (Word)bounds_of(formula->builder, (Int){operand}).low;
        else if (variable || node->type != OPERAND_SET)
            return NULL;
        else
            variable = node;
    }
    return variable;
}

Int tabulated(Builder *builder, Int condition) {
    const Board *board = &builder->program->board;
    if (!uses_pass(builder, PASS_TABLES) || board->words != 1 ||
        set_count(board->points, 1) > MOST_TABLED_POINTS)
        return condition;
    Formula *formula = ARENA_NEW(builder->arena, Formula);
    formula->builder = builder;
    const Node *root = &formula->nodes[node_of(formula, OPERAND_INT, condition.operand, 0)];
    uint32_t operations = 0;
    Node *variable = formula->is_too_long ? NULL : lone_variable(formula, &operations);
    if (!variable || operations < FEWEST_TABLED_NODES)
        return condition;
    const Set set = {variable->instruction.result};
    const Word *possible = facts_of(builder, set).possible;
    if (!possible || !set_within(possible, board->points, 1))
        return condition;

    const uint32_t length = UINT32_C(1) << set_count(possible, 1);
    Word *entries = ARENA_ARRAY(builder->arena, Word, length);
    for (uint32_t i = 0; i < length; i++) {
        evaluate(formula);
        entries[i] = root->value;
        variable->value = (variable->value - *possible) & *possible;
    }
    const Int index = extracted(builder, set, constant_set(builder, possible));
    return with_bounds(builder, table_entry(builder, constant_table(builder, false, entries, length), index),
                       bounds_of(builder, condition));
}

bool agree_outside(const Builder *builder, Set excluded, Set left, Set right) {
    Formula *formula = ARENA_NEW(builder->arena, Formula);
    formula->builder = builder;
    formula->is_pointwise = true;
    const Node *outside = &formula->nodes[node_of(formula, OPERAND_SET, excluded.operand, 0)];
    const Node *first = &formula->nodes[node_of(formula, OPERAND_SET, left.operand, 0)];
    const Node *second = &formula->nodes[node_of(formula, OPERAND_SET, right.operand, 0)];
    Node *atoms[MOST_ATOMS];
    uint32_t count = 0;
    for (Node *node = formula->nodes; node < formula->nodes + formula->count; node++) {
        if (is_leaf(node) && count == MOST_ATOMS)
            return false;
        if (is_leaf(node))
            atoms[count++] = node;
    }
    for (Word values = 0; values < (Word)1 << count && !formula->is_too_long; values++) {
        for (uint32_t i = 0; i < count; i++)
            atoms[i]->value = values >> i & 1;
        evaluate(formula);
        if (!outside->value && first->value != second->value)
            return false;
    }
    return !formula->is_too_long;
}
