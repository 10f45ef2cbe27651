#include "compiler/lower/display.h"

#include "compiler/lower/call.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/relation.h"

/* Edges are worked out a point at a time, and a larger board is drawn without them. */
enum { MOST_SLOTS_WITH_EDGES = 4096, MOST_HINTED_POINTS = 1 << 17 };

static void add_text(Lowering *lowering, DisplayHint *hint, const char *text) {
    ARENA_APPEND(&lowering->program->arena, hint->texts, hint->text_count, keep_text(lowering, text));
}

static void add_number(Lowering *lowering, DisplayHint *hint, Int number, Span span) {
    ARENA_APPEND(&lowering->program->arena, hint->numbers, hint->number_count,
                 known_number(lowering, number, span, "this number"));
}

static void add_point(Lowering *lowering, DisplayHint *hint, Point point) {
    if (hint->point_count < MOST_HINTED_POINTS)
        ARENA_APPEND(&lowering->program->arena, hint->points, hint->point_count, point);
}

/* Adds each member of the set, after `origin` unless that is NOWHERE. */
static void add_points(Lowering *lowering, DisplayHint *hint, Point origin, Set set, Span span) {
    const Word *words = known_words(lowering->code, set);
    if (!words) {
        complain(lowering, CODE_NOT_CONSTANT, span, "this is too intricate to work out before play");
        return;
    }
    SET_FOR_EACH (point, words, lowering->program->board.words) {
        if (origin != NOWHERE)
            add_point(lowering, hint, origin);
        add_point(lowering, hint, point);
    }
}

static void add_pairs(Lowering *lowering, DisplayHint *hint, const Term *term) {
    const Board *board = &lowering->program->board;
    if (board->slots > MOST_SLOTS_WITH_EDGES)
        return;
    const Relation *relation = lower_relation(lowering, term);
    SET_FOR_EACH (point, board->points, board->words) {
        const Set origin = single(lowering->code, constant(lowering->code, point));
        add_points(lowering, hint, point, relation_apply(lowering, relation, origin), term->span);
    }
}

static void add_argument(Lowering *lowering, DisplayHint *hint, const Term *term) {
    switch (term->type->tag) {
    case TYPE_STRING: add_text(lowering, hint, term->text); break;
    case TYPE_INT: add_number(lowering, hint, lower_scalar(lowering, term), term->span); break;
    case TYPE_RELATION: add_pairs(lowering, hint, term); break;
    case TYPE_POINT:
        add_points(lowering, hint, NOWHERE, single(lowering->code, lower_scalar(lowering, term)), term->span);
        break;
    default: add_points(lowering, hint, NOWHERE, lower_set(lowering, term), term->span); break;
    }
}

static DisplayHint param_hint(Lowering *lowering, const Definition *param) {
    const Type *type = param->result->type;
    DisplayHint hint = {.word = "param"};
    add_text(lowering, &hint, param->name);
    add_text(lowering, &hint,
             type->tag == TYPE_INT      ? "number"
             : type->tag == TYPE_BOOL   ? "switch"
             : type->tag == TYPE_STRING ? "string"
                                        : "enum");
    const Value allowed =
        param->allowed ? lower_term(lowering, param->allowed) : (Value){.tag = VALUE_SCALAR};
    if (allowed.tag == VALUE_LIST) {
        for (uint32_t i = 0; i < allowed.list.count; i++)
            add_text(lowering, &hint, constant_text(lowering, type, allowed.list.members[i]));
    } else if (type->tag == TYPE_ENUM) {
        for (uint32_t i = 0; i < type->enumeration->count; i++)
            add_text(lowering, &hint, type->enumeration->members[i]);
    } else if (allowed.tag == VALUE_RANGE && type->tag == TYPE_INT) {
        add_number(lowering, &hint, allowed.range.low, param->allowed->span);
        add_number(lowering, &hint, allowed.range.high, param->allowed->span);
    }
    return hint;
}

void describe_display(Lowering *lowering) {
    const TypedGame *game = lowering->game;
    Program *program = lowering->program;
    program->hints = ARENA_ARRAY(&program->arena, DisplayHint, game->hint_count + game->param_count);
    for (uint32_t index = 0; index < game->hint_count; index++) {
        const TypedHint *typed = &game->hints[index];
        DisplayHint *hint = &program->hints[program->hint_count++];
        hint->word = typed->word;
        for (uint32_t i = 0; i < typed->arguments.count; i++)
            add_argument(lowering, hint, typed->arguments.items[i]);
    }
    for (uint32_t i = 0; i < game->param_count; i++)
        program->hints[program->hint_count++] = param_hint(lowering, game->params[i]);
}
