#include "compiler/lower/entries/progress.h"

#include "compiler/lower/piece_lines.h"
#include "compiler/lower/relation_form.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/trend.h"

/* The ways in which a relation can change a point's number, a bit for each. */
enum { GOES_DOWN = 1, STAYS = 2, GOES_UP = 4, GOES_ANYWHERE = 7 };

static unsigned headings_of(const Relation *relation) {
    const unsigned left = relation->left ? headings_of(relation->left) : 0;
    const unsigned right = relation->right ? headings_of(relation->right) : 0;
    switch (relation->tag) {
    case RELATION_TEST:
    case RELATION_REPEAT: return left | STAYS;
    case RELATION_UNION: return left | right;
    case RELATION_SEQUENCE: return ((left | right) & ~STAYS) | (left & right & STAYS);
    case RELATION_RULE: return GOES_ANYWHERE;
    default: break;
    }
    unsigned headings = 0;
    for (uint32_t i = 0; i < relation->strands.count; i++) {
        const int64_t distance = relation->strands.items[i].distance;
        headings |= distance < 0 ? GOES_DOWN : distance ? GOES_UP : STAYS;
    }
    return headings;
}

static bool goes_one_way(Lowering *lowering, uint32_t kind) {
    const PieceKind *piece = &lowering->game->kinds[kind];
    unsigned headings = 0;

    /* A function of its own knows nothing of the present state, which could hide a way. */
    builder_open(lowering->code);
    const View outer = lowering->view;
    lowering->view = view_of_side(lowering, outer.me);
    begin_rehearsal(lowering);
    for (uint32_t i = 0; i < piece->line_count; i++)
        headings |= headings_of(line_relation(lowering, &piece->lines[i]));
    lowering->view = outer;
    builder_close(lowering->code);
    return headings == GOES_UP || headings == GOES_DOWN;
}

Int makes_progress(Lowering *lowering, Int move) {
    Builder *code = lowering->code;
    const int me = lowering->view.me;
    Int is_progress = constant(code, 0);
    if (!uses_pass(code, PASS_PROGRESS) || lowering->program->turn_order != TURNS_ALTERNATE)
        return is_progress;
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        if (rule->general || rule->encoding->is_strike || lowering->game->kinds[rule->kind].is_neutral)
            continue;
        if (lowering->program->fields[piece_field(lowering, rule->kind, me)].is_compared &&
            !can_gain_piece(lowering, rule->kind, me) && goes_one_way(lowering, rule->kind))
            is_progress = either(code, is_progress, is_move_of(lowering, rule, move));
    }
    return is_progress;
}
