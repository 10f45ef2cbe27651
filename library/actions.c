#include "library/actions.h"

enum { BECOMES = 2 };

const RuleParameter *actions_digit(const Rule *rule, uint32_t digit) {
    const bool changes_kind = rule->kind != NO_INDEX && rule->parameter_count == BECOMES + 1;
    return &rule->parameters[changes_kind ? (digit + BECOMES) % rule->parameter_count : digit];
}

/* A point counts by its cell, and `nowhere`, if that is possible, comes after the cells. */
uint64_t actions_radix(const Actions *actions, const RuleParameter *parameter) {
    const Domain *domain = &parameter->domain;
    if (domain->type == DOMAIN_POINT)
        return actions->grid->cell_count + (domain->low == NOWHERE);
    return (uint64_t)(domain->high - domain->low) + 1;
}

static uint64_t block_size(const Actions *actions, const Rule *rule) {
    uint64_t size = 1;
    for (uint32_t index = 0; index < rule->parameter_count; index++)
        size *= actions_radix(actions, &rule->parameters[index]);
    return size;
}

/* Returns the rule's place among those of its kind if it shares a block, and otherwise NO_INDEX. */
static int32_t shared_block(const Program *program, uint32_t rule) {
    const int32_t kind = program->rules[rule].kind;
    if (kind == NO_INDEX || program->board.is_shared)
        return NO_INDEX;
    int32_t place = 0;
    for (uint32_t earlier = 0; earlier < rule; earlier++)
        place += program->rules[earlier].kind == kind;
    return place;
}

bool actions_lay_out(Actions *actions, const Program *program, const Grid *grid, Arena *arena) {
    const uint32_t count = program->rule_count;
    *actions = (Actions){program, grid, 0, ARENA_ARRAY(arena, uint64_t, (size_t)count + 1)};
    int32_t *blocks = ARENA_ARRAY(arena, int32_t, (size_t)count + 1);
    if (!actions->firsts || !blocks)
        return false;
    for (uint32_t rule = 0; rule < count; rule++)
        blocks[rule] = shared_block(program, rule);
    int32_t next_shared = 0;
    for (uint32_t rule = 0; rule < count; rule++) {
        if (blocks[rule] != NO_INDEX && blocks[rule] < next_shared)
            continue;
        next_shared += blocks[rule] != NO_INDEX;
        uint64_t size = 0;
        for (uint32_t member = rule; member < count; member++) {
            if (member != rule && (blocks[rule] == NO_INDEX || blocks[member] != blocks[rule]))
                continue;
            actions->firsts[member] = actions->count;
            const uint64_t own = block_size(actions, &program->rules[member]);
            size = own > size ? own : size;
        }
        actions->count += size;
    }
    return true;
}

static uint64_t digit_value(const Actions *actions, const RuleParameter *parameter, Move move) {
    const int64_t argument = move_argument(move, parameter);
    if (parameter->domain.type != DOMAIN_POINT)
        return (uint64_t)(argument - parameter->domain.low);
    const int32_t cell = grid_cell(actions->grid, argument);
    return cell == NO_INDEX ? actions->grid->cell_count : (uint64_t)cell;
}

bool actions_number(const Actions *actions, Move move, uint64_t *action) {
    if (move_rule(move) >= actions->program->rule_count)
        return false;
    const Rule *rule = &actions->program->rules[move_rule(move)];
    uint64_t number = 0;
    for (uint32_t digit = 0; digit < rule->parameter_count; digit++) {
        const RuleParameter *parameter = actions_digit(rule, digit);
        number = number * actions_radix(actions, parameter) + digit_value(actions, parameter, move);
    }
    *action = actions->firsts[move_rule(move)] + number;
    return *action < actions->count;
}
