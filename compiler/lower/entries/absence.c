#include "compiler/lower/entries/absence.h"

#include "compiler/lower/piece_lines.h"
#include "compiler/lower/storage.h"

static bool is_promoted_kind(const Lowering *lowering, uint32_t kind) {
    const TypedGame *game = lowering->game;
    if (!game->kinds[kind].line_count ||
        holds_units(lowering, piece_field(lowering, kind, lowering->view.me)))
        return false;
    for (uint32_t other = 0; other < game->kind_count; other++)
        if (other != kind && can_become(&game->kinds[other], kind))
            return true;
    return false;
}

bool begin_if_unpromoted(Lowering *lowering) {
    Builder *code = lowering->code;
    const int me = lowering->view.me;
    Set promoted = no_points(code);
    for (uint32_t kind = 0; kind < lowering->game->kind_count && uses_pass(code, PASS_ABSENCE); kind++)
        if (is_promoted_kind(lowering, kind))
            promoted = unite(code, promoted, kind_points(lowering, kind, me));
    if (is_always_empty(code, promoted))
        return false;
    begin_if(code, negation(code, has_any(code, promoted)));
    for (uint32_t kind = 0; kind < lowering->game->kind_count; kind++)
        if (is_promoted_kind(lowering, kind))
            store_value(lowering, piece_field(lowering, kind, me), no_points(code).operand);
    return true;
}
