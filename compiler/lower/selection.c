#include "compiler/lower/selection.h"

static bool names_rule(const TypedGame *game, Choice choice, const GeneralRule *rule) {
    return choice.tag == CHOICE_RULE && &game->rules[choice.index] == rule;
}

bool selects_rule(const Lowering *lowering, Selection selection, const GeneralRule *rule) {
    const TypedGame *game = lowering->game;
    if (selection.tag == SELECT_CHOICE)
        return names_rule(game, selection.choice, rule);
    bool is_compulsory = rule->is_compulsory;
    for (uint32_t i = 0; i < game->compulsory_count; i++)
        is_compulsory |= names_rule(game, game->compulsory[i], rule);
    return !rule->is_step &&
           (selection.tag == SELECT_OPENING || is_compulsory == (selection.tag == SELECT_COMPULSORY));
}

static unsigned named_modes(Choice choice, uint32_t kind, const PieceLine *line) {
    switch (choice.tag) {
    case CHOICE_KIND: return choice.index == kind ? line->modes : 0;
    case CHOICE_LABEL: return line->label && strcmp(line->label, choice.label) == 0 ? line->modes : 0;
    case CHOICE_CAPTURES: return line->modes & ~(unsigned)LINE_MOVES;
    default: return 0;
    }
}

unsigned selected_modes(const Lowering *lowering, Selection selection, uint32_t kind, const PieceLine *line) {
    if (selection.tag == SELECT_CHOICE)
        return named_modes(selection.choice, kind, line);
    if (selection.tag == SELECT_OPENING)
        return line->modes;
    unsigned compulsory = line->is_compulsory ? line->modes : 0;
    for (uint32_t i = 0; i < lowering->game->compulsory_count; i++)
        compulsory |= named_modes(lowering->game->compulsory[i], kind, line);
    return selection.tag == SELECT_COMPULSORY ? compulsory : line->modes & ~compulsory;
}

bool has_compulsion(const Lowering *lowering) {
    const Selection compulsory = {.tag = SELECT_COMPULSORY};
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        if (rule->general && selects_rule(lowering, compulsory, rule->general))
            return true;
        for (uint32_t i = 0; i < rule->line_count; i++)
            if (selected_modes(lowering, compulsory, rule->kind, rule->lines[i]))
                return true;
    }
    return false;
}

const char *selection_name(Lowering *lowering, Selection selection) {
    const TypedGame *game = lowering->game;
    const Choice choice = selection.choice;
    if (selection.tag != SELECT_CHOICE)
        return selection.tag == SELECT_OPENING    ? "opening"
               : selection.tag == SELECT_OPTIONAL ? "optional"
                                                  : "compulsory";
    switch (choice.tag) {
    case CHOICE_RULE: return arena_format(lowering->arena, "rule_%s", game->rules[choice.index].name);
    case CHOICE_KIND: return arena_format(lowering->arena, "piece_%s", game->kinds[choice.index].name);
    case CHOICE_LABEL: return arena_format(lowering->arena, "label_%s", choice.label);
    default: return "captures";
    }
}
