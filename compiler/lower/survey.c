#include "compiler/lower/survey.h"

void visit_statements(Lowering *lowering, Block block,
                      void (*visit)(const Statement *statement, void *context), void *context) {
    for (uint32_t i = 0; i < block.count && lowering_may_go_on(lowering); i++) {
        const Statement *statement = block.items[i];
        visit(statement, context);
        visit_statements(lowering, statement->body, visit, context);
        visit_statements(lowering, statement->otherwise, visit, context);
        if (statement->tag == STATEMENT_CALL)
            visit_statements(lowering, statement->operands.items[0]->definition->block, visit, context);
    }
}

static void note_tag(const Statement *statement, void *tags) {
    *(uint32_t *)tags |= 1U << statement->tag;
}

bool block_has(Lowering *lowering, Block block, StatementTag tag) {
    uint32_t tags = 0;
    visit_statements(lowering, block, note_tag, &tags);
    return tags >> tag & 1;
}

bool each_move_changes_pieces(Lowering *lowering) {
    const Block block = lowering->game->each_move;
    return block_has(lowering, block, STATEMENT_PUT) || block_has(lowering, block, STATEMENT_REMOVE) ||
           block_has(lowering, block, STATEMENT_SHIFT);
}

bool term_uses_local(const Term *term, const Local *local) {
    for (uint32_t i = 0; i < term->operands.count; i++)
        if (term_uses_local(term->operands.items[i], local))
            return true;
    return term->tag == TERM_LOCAL && term->local == local;
}

/* Definitions may be shared many times over, so after `*steps` terms the answer is a cautious yes. */
static bool reaches_param(const TypedGame *game, const Term *term, int *steps) {
    if (--*steps < 0)
        return true;
    for (uint32_t i = 0; i < term->operands.count; i++)
        if (reaches_param(game, term->operands.items[i], steps))
            return true;
    if (term->tag != TERM_CALL)
        return false;
    for (uint32_t i = 0; i < game->param_count; i++)
        if (term->definition == game->params[i])
            return true;
    return term->definition->result && reaches_param(game, term->definition->result, steps);
}

bool term_uses_param(const TypedGame *game, const Term *term) {
    int steps = 4096;
    return reaches_param(game, term, &steps);
}

bool term_reads_state(const Term *term) {
    for (uint32_t i = 0; i < term->operands.count; i++)
        if (term_reads_state(term->operands.items[i]))
            return true;
    switch (term->tag) {
    case TERM_CALL: return term->definition->reads_state;
    case TERM_TO_SET: return term->operands.items[0]->type->tag == TYPE_PIECE;
    case TERM_UNITS:
    case TERM_VARIABLE:
    case TERM_EMPTY:
    case TERM_MOVER:
    case TERM_PIECE:
    case TERM_PIECES:
    case TERM_KIND_AT:
    case TERM_ATTACKERS:
    case TERM_ATTACKS:
    case TERM_CAN:
    case TERM_EXPORT:
    case TERM_STUCK:
    case TERM_TOUCHED:
    case TERM_CAPTURED:
    case TERM_MOVED:
    case TERM_VICTIM: return true;
    default: return false;
    }
}

bool term_lies_in_empty(const Term *term) {
    switch (term->tag) {
    case TERM_EMPTY: return true;
    case TERM_CALL: return term_lies_in_empty(term->definition->result);
    case TERM_INTERSECT:
        return term->operands.items[1]->tag == TERM_EMPTY || term_lies_in_empty(term->operands.items[0]);
    case TERM_DIFFERENCE:
    case TERM_FILTER: return term_lies_in_empty(term->operands.items[0]);
    default: return false;
    }
}
