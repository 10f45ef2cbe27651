#include "tests/unit/sample_program.h"

#include <stdlib.h>

#include "runtime/game/state.h"

static void give_up(void *context) {
    (void)context;
    abort();
}

static void add_board(Program *program, uint32_t words) {
    Word *points = ARENA_ARRAY(&program->arena, Word, words);
    memset(points, 0xff, words * sizeof(Word));
    program->board = (Board){.shape = BOARD_LATTICE,
                             .dimensions = 2,
                             .extent = {8, 8 * words},
                             .stride = {1, 8},
                             .slots = words * WORD_BITS,
                             .words = words,
                             .points = points,
                             .obstacles = ARENA_ARRAY(&program->arena, Word, words),
                             .letters = "abcdefgh"};
}

static void add_field(Program *program, const char *name, FieldRole role, Domain domain, uint32_t size,
                      uint32_t length) {
    const Field field = {.name = name,
                         .role = role,
                         .domain = domain,
                         .rank = length > 1,
                         .indexes = {{.type = DOMAIN_INT, .low = 1, .high = length}},
                         .offset = program->state_size,
                         .size = size,
                         .length = length};
    ARENA_APPEND(&program->arena, program->fields, program->field_count, field);
    program->state_size += size * length;
}

static void add_fields(Program *program) {
    static const char *const moods[] = {"calm", "wild"};
    static const char *const names[] = {"int64", "int32", "int16", "int8"};
    const uint32_t set_size = program->board.words * sizeof(Word);
    add_field(program, "white.stone", FIELD_PIECES, (Domain){.type = DOMAIN_SET}, set_size, 1);
    add_field(program, "black.stone", FIELD_PIECES, (Domain){.type = DOMAIN_SET}, set_size, 1);
    add_field(program, "sets", FIELD_VARIABLE, (Domain){.type = DOMAIN_SET}, set_size, SAMPLE_LENGTH);
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t size = sizeof(int64_t) >> i;
        const int64_t high = INT64_MAX >> (WORD_BITS - 8 * size);
        add_field(program, names[i], FIELD_VARIABLE, (Domain){.low = -high - 1, .high = high}, size,
                  SAMPLE_LENGTH);
    }
    add_field(program, "mood", FIELD_VARIABLE, (Domain){DOMAIN_NAMED, 0, 1, moods}, 1, 1);
    add_field(program, "mover", FIELD_MOVER, (Domain){.type = DOMAIN_SIDE, .high = 1}, 1, 1);
    program->identity_size = program->state_size = (program->state_size + 7) / 8 * 8;
    program->mover_field = SAMPLE_MOVER;
    program->pending_field = program->quiet_field = NO_INDEX;
}

static void add_rules(Program *program) {
    Arena *arena = &program->arena;
    const Domain point = {.type = DOMAIN_POINT, .high = program->board.slots - 1};
    const RuleParameter parameters[] = {{"from", point, RULE_BITS, 22}, {"to", point, RULE_BITS + 22, 22}};
    const Rule rule = {.name = "step",
                       .parameter_count = 2,
                       .parameters = arena_copy(arena, parameters, 2, sizeof *parameters)};
    ARENA_APPEND(arena, program->rules, program->rule_count, rule);
    ARENA_APPEND(arena, program->kinds, program->kind_count,
                 (Kind){.name = "stone", .letter = "S", .value = 3, .fields = {SAMPLE_WHITE, SAMPLE_BLACK}});
    ARENA_APPEND(arena, program->notes, program->note_count, (Note){"a \"note\"", "sample.abg", "source", 7});
    ARENA_APPEND(arena, program->settings, program->setting_count, (Setting){"size", "8"});
}

static void add_tables(Program *program) {
    static const Word integers[] = {10, (Word)-20, 30};
    const uint32_t words = program->board.words;
    const uint32_t length = program->board.slots - 1;
    Word *rows = ARENA_ARRAY(&program->arena, Word, length * words);
    for (uint32_t point = 0; point < length; point++) {
        set_add(rows + point * words, 0);
        set_add(rows + point * words, (Point)point + 1);
    }
    ARENA_APPEND(&program->arena, program->tables, program->table_count, (Table){false, 3, integers});
    ARENA_APPEND(&program->arena, program->tables, program->table_count, (Table){true, length, rows});
}

Program *sample_program(uint32_t words) {
    Program *program = calloc(1, sizeof *program);
    if (!program)
        abort();
    *program = (Program){.arena.on_failure = give_up, .title = "Sample", .sides = {"white", "black"}};
    add_board(program, words);
    add_fields(program);
    add_rules(program);
    add_tables(program);
    sample_function(program);
    SAMPLE_ADD(program, OP_RETURN, 0, {sample_integer(program, 0)});
    return program;
}

Operand sample_integer(Program *program, int64_t value) {
    ARENA_APPEND(&program->arena, program->integers, program->integer_count, value);
    return CONSTANT_BIT | (program->integer_count - 1);
}

Operand sample_set(Program *program, const Point *points) {
    const uint32_t words = program->board.words;
    program->sets = arena_extend(&program->arena, program->sets, program->set_count, words * sizeof(Word));
    for (; *points != NOWHERE; points++)
        set_add(program->sets + program->set_count * words, *points);
    return CONSTANT_BIT | program->set_count++;
}

uint32_t sample_function(Program *program) {
    const Function function = {
        .name = "f", .int_registers = SAMPLE_REGISTERS, .set_registers = SAMPLE_REGISTERS};
    ARENA_APPEND(&program->arena, program->functions, program->function_count, function);
    return program->function_count - 1;
}

void sample_add(Program *program, Instruction instruction) {
    Function *function = &program->functions[program->function_count - 1];
    ARENA_APPEND(&program->arena, function->code, function->length, instruction);
}

static void scatter(Word *set, const Board *board, Random *random) {
    const uint32_t sparseness = 2 + random_below(random, 3) * random_below(random, board->slots / 2);
    SET_FOR_EACH (point, board->points, board->words)
        if (!random_below(random, sparseness))
            set_add(set, point);
}

State *sample_random_state(const Program *program, Random *random) {
    State *state = state_new(program, 1);
    if (!state)
        abort();
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        const int64_t low = field->domain.low > -2 ? field->domain.low : -2;
        const int64_t high = field->domain.high < 5 ? field->domain.high : 5;
        for (uint32_t i = 0; i < field->length; i++) {
            if (field->domain.type == DOMAIN_SET)
                scatter(state_writable_set(state, field, i), &program->board, random);
            else
                state_put_integer(state, field, i, low + random_below(random, (uint32_t)(high - low + 1)));
        }
    }
    return state;
}
