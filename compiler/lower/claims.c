#include "compiler/lower/claims.h"

#include "compiler/check/typed_claims.h"
#include "compiler/lower/expression.h"
#include "runtime/ir/claims.h"

static void add_member(Lowering *lowering, SetList *list, int32_t member) {
    ARENA_APPEND(&lowering->program->arena, list->members, list->length, member);
}

static void add_points(Lowering *lowering, SetList *list, Set set, Span span) {
    const Word *words = known_words(lowering->code, set);
    if (!words) {
        complain(lowering, CODE_NOT_CONSTANT, span, "these sets are too intricate to work out before play");
        return;
    }
    SET_FOR_EACH (point, words, lowering->program->board.words)
        add_member(lowering, list, point);
}

static void add_properties(Lowering *lowering, SetList *list, Value set, Span span) {
    const Bounds allowed = {0, lowering->program->claims->property_count};
    for (uint32_t i = 0; i < set.list.count; i++) {
        const int64_t number =
            known_number_in(lowering, set.list.members[i].scalar, allowed, span, "the number of a property");
        if (number)
            add_member(lowering, list, (int32_t)number - 1);
    }
}

static void describe_sets(Lowering *lowering, const Term *term) {
    Claims *claims = lowering->program->claims;
    SetList *list = &claims->sets[lowering->view.me];
    const Value sets = lower_term(lowering, term);
    for (uint32_t i = 0; i < sets.list.count && !lowering->diagnostics->error_count; i++) {
        const uint32_t earlier = list->length;
        if (claims->form == SETS_POSITIONAL)
            add_points(lowering, list, sets.list.members[i].set, term->span);
        else
            add_properties(lowering, list, sets.list.members[i], term->span);
        if (list->length > earlier)
            add_member(lowering, list, NO_INDEX);
    }
}

static void write_properties(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    begin_if(code, equals_number(code, argument(0), ASK_PROPERTIES));
    const Value list = lower_term(lowering, term);
    known_number(lowering, list.list.length, term->span, "the number of properties");
    lowering->program->claims->property_count = list.list.count;
    for (uint32_t i = 0; i < list.list.count; i++)
        emit(code, OP_EMIT, list.list.members[i].scalar.operand, 0, 0);
    end_block(code);
}

static void begin_claims(Program *program, const TypedClaims *typed) {
    const SetsClaim form = typed->properties ? SETS_REDUCIBLE : SETS_POSITIONAL;
    Mapping *mappings = ARENA_ARRAY(&program->arena, Mapping, typed->mapping_count);
    program->claims = ARENA_NEW(&program->arena, Claims);
    *program->claims = (Claims){.form = typed->sets ? form : SETS_UNCLAIMED,
                                .has_strategy = typed->loses != NULL,
                                .mapping_count = typed->mapping_count,
                                .mappings = mappings};
}

Int write_claims(Lowering *lowering) {
    Builder *code = lowering->code;
    const TypedClaims *typed = lowering->game->claims;
    if (typed->reading)
        write_mapping_image(lowering, typed->reading);
    if (!lowering->program->claims && (typed->sets || typed->loses || typed->mapping_count))
        begin_claims(lowering->program, typed);
    if (typed->loses) {
        begin_if(code, equals_number(code, argument(0), ASK_LOSES));
        emit_return(code, lower_scalar(lowering, typed->loses));
        end_block(code);
    }
    if (typed->properties)
        write_properties(lowering, typed->properties);
    if (typed->sets)
        describe_sets(lowering, typed->sets);
    for (uint32_t i = 0; i < typed->mapping_count; i++)
        write_mapping_source(lowering, i);
    return constant(code, 0);
}
