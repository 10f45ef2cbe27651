#include "runtime/ir/listing.h"

#include "runtime/ir/symmetries.h"

enum { MOST_POINTS_SHOWN = 8, MOST_ENTRIES_SHOWN = 16, INDENT = 4 };

static const char *const ENTRY_NAMES[ENTRY_TOTAL] = {
    [ENTRY_MOVES] = "moves",
    [ENTRY_COUNT] = "count",
    [ENTRY_APPLY] = "apply",
    [ENTRY_OUTCOME] = "outcome",
    [ENTRY_RANDOM_MOVE] = "random_move",
    [ENTRY_EVALUATE] = "evaluate",
    [ENTRY_CLAIM] = "claim",
    [ENTRY_PLAY] = "play",
    [ENTRY_PERFT] = "perft",
    [ENTRY_PLAYOUTS] = "playouts",
    [ENTRY_PLAYOUT] = "playout",
    [ENTRY_BLANK] = "blank",
    [ENTRY_START] = "start",
    [ENTRY_SETTLE] = "settle",
    [ENTRY_SPELL] = "spell",
    [ENTRY_WHY] = "why",
    [ENTRY_REACH] = "reach",
    [ENTRY_AIMS] = "aims",
    [ENTRY_PROBE] = "probe",
    [ENTRY_MOVES_AT] = "moves_at",
    [ENTRY_PASS] = "pass",
    [ENTRY_GOAL_TEST] = "goal_test",
    [ENTRY_GOAL_TRIES] = "goal_tries",
    [ENTRY_GOAL_MATTERS] = "goal_matters",
    [ENTRY_MODEL_MATCH] = "model_match",
    [ENTRY_MODEL_ASK] = "model_ask",
    [ENTRY_MODEL_EVALUATE] = "model_evaluate",
    [ENTRY_GOAL_BIND] = "goal_bind",
};

static void write_quoted(const char *string, Text *text) {
    text_add_char(text, '"');
    for (; *string; string++) {
        if ((unsigned char)*string < ' ' || *string == '\x7f')
            text_format(text, "\\x%02x", (unsigned)*string);
        else
            text_format(text, "%s%c", *string == '"' || *string == '\\' ? "\\" : "", *string);
    }
    text_add_char(text, '"');
}

/* A slot that is no point is shown by its number. */
static void write_members(const Board *board, const Word *set, Text *text) {
    const char *separator = "";
    text_add_char(text, '{');
    SET_FOR_EACH (slot, set, board->words) {
        text_add(text, separator);
        if (set_has(board->points, slot, board->words))
            board_write_point(board, slot, text);
        else
            text_format(text, "#%d", slot);
        separator = " ";
    }
    text_add_char(text, '}');
}

static bool is_small(const Board *board, const Word *set) {
    return set_count(set, board->words) <= MOST_POINTS_SHOWN;
}

static void write_set(const Board *board, const Word *set, Text *text) {
    if (is_small(board, set)) {
        write_members(board, set, text);
        return;
    }
    text_format(text, "%u members, 0x", set_count(set, board->words));
    for (uint32_t i = board->words; i-- > 0;)
        text_format(text, "%016llx%s", (unsigned long long)set[i], i ? "_" : "");
}

static void write_domain(const Domain *domain, Text *text) {
    static const char *const types[] = {
        [DOMAIN_INT] = "int",   [DOMAIN_BOOL] = "bool", [DOMAIN_POINT] = "point",
        [DOMAIN_KIND] = "kind", [DOMAIN_SIDE] = "side", [DOMAIN_SET] = "set",
    };
    if (domain->type == DOMAIN_NAMED) {
        for (int64_t i = 0; i <= domain->high; i++)
            text_format(text, "%s%s", i ? " | " : "", domain->labels[i]);
        return;
    }
    text_add(text, types[domain->type]);
    if (domain->type != DOMAIN_SET && domain->type != DOMAIN_BOOL && domain->type != DOMAIN_SIDE)
        text_format(text, " %lld..%lld", (long long)domain->low, (long long)domain->high);
}

static void write_board(const Board *board, Text *text) {
    static const char *const shapes[] = {
        [BOARD_NONE] = "none", [BOARD_LATTICE] = "lattice", [BOARD_GRAPH] = "graph"};
    text_format(text, "board %s", shapes[board->shape]);
    for (uint32_t axis = 0; axis < board->dimensions; axis++)
        text_format(text, "%s%u (stride %u%s)", axis ? " by " : " ", board->extent[axis], board->stride[axis],
                    board->wraps[axis] ? ", wraps" : "");
    text_format(text, "%s%s: points %u, obstacles %u, slots %u, words %u\n",
                board->is_skewed ? ", skewed" : "", board->is_shared ? ", shared" : "",
                set_count(board->points, board->words), set_count(board->obstacles, board->words),
                board->slots, board->words);
}

static void write_heading(const Program *program, Text *text) {
    static const char *const orders[] = {[TURNS_ALTERNATE] = "alternate",
                                         [TURNS_ALTERNATE_TOGETHER] = "alternate together",
                                         [TURNS_TOGETHER] = "together"};
    static const char *const repetitions[] = {[REPETITION_FREE] = "free",
                                              [REPETITION_DRAWS] = "draws",
                                              [REPETITION_DECIDES] = "decides",
                                              [REPETITION_FORBIDDEN] = "forbidden"};
    text_add(text, "game ");
    write_quoted(program->title, text);
    text_add_char(text, '\n');
    for (uint32_t i = 0; i < program->setting_count; i++)
        text_format(text, "param %s = %s\n", program->settings[i].name, program->settings[i].value);
    write_board(&program->board, text);
    text_format(text, "sides %s, %s\nturns %s\nrepetition %s\n", program->sides[0], program->sides[1],
                orders[program->turn_order], repetitions[program->repetition]);
}

static void write_field(const Field *field, Text *text) {
    static const char *const roles[] = {
        [FIELD_MOVER] = "mover",       [FIELD_PIECES] = "pieces", [FIELD_UNITS] = "units",
        [FIELD_VARIABLE] = "variable", [FIELD_TURN] = "turn",     [FIELD_QUIET] = "quiet",
    };
    text_format(text, "%*s%-8s %s: ", INDENT, "", roles[field->role], field->name);
    for (uint32_t i = 0; i < field->rank; i++) {
        text_add_char(text, '[');
        write_domain(&field->indexes[i], text);
        text_add(text, "] ");
    }
    write_domain(&field->domain, text);
    text_format(text, ", at %u, %u x %u bytes\n", field->offset, field->length, field->size);
}

static void write_kind(const Kind *kind, Text *text) {
    text_format(text, "piece %s ", kind->name);
    write_quoted(kind->letter, text);
    text_format(text, " value %lld%s\n", (long long)kind->value, kind->is_neutral ? ", neutral" : "");
}

static void write_rule(const Program *program, uint32_t index, Text *text) {
    const Rule *rule = &program->rules[index];
    text_format(text, "rule %u %s", index, rule->name);
    if (rule->kind != NO_INDEX)
        text_format(text, ", of %s", program->kinds[rule->kind].name);
    text_format(text, "%s%s\n", rule->is_strike ? ", a strike" : "", rule->is_written ? ", written" : "");
    for (uint32_t i = 0; i < rule->parameter_count; i++) {
        const RuleParameter *parameter = &rule->parameters[i];
        text_format(text, "%*s%s: ", INDENT, "", parameter->name);
        write_domain(&parameter->domain, text);
        text_format(text, ", %u bits from bit %u\n", parameter->bits, parameter->shift);
    }
}

static void write_table(const Table *table, uint32_t index, Text *text) {
    text_format(text, "table%u = %u %s", index, table->length, table->holds_sets ? "sets" : "integers");
    for (uint32_t i = 0; !table->holds_sets && i < table->length; i++) {
        if (i == MOST_ENTRIES_SHOWN) {
            text_add(text, " ...");
            break;
        }
        text_format(text, "%s %lld", i ? "" : ":", (long long)table->entries[i]);
    }
    text_add_char(text, '\n');
}

/* Lists those that are too long to stand in the code. */
static void write_constants(const Program *program, Text *text) {
    for (uint32_t i = 0; i < program->set_count; i++) {
        if (is_small(&program->board, program_set(program, i)))
            continue;
        text_format(text, "set%u = ", i);
        write_set(&program->board, program_set(program, i), text);
        text_add_char(text, '\n');
    }
    for (uint32_t i = 0; i < program->table_count; i++)
        write_table(&program->tables[i], i, text);
}

static void write_set_operand(const Program *program, Operand operand, Text *text) {
    if (!operand_is_constant(operand))
        text_format(text, "s%u", operand);
    else if (is_small(&program->board, program_set(program, operand)))
        write_members(&program->board, program_set(program, operand), text);
    else
        text_format(text, "set%u", operand_index(operand));
}

static void write_operand(const Program *program, OperandType type, Operand operand, Text *text) {
    switch (type) {
    case OPERAND_INT:
    case OPERAND_FIXED:
        if (operand_is_constant(operand))
            text_format(text, "%lld", (long long)program->integers[operand_index(operand)]);
        else
            text_format(text, "i%u", operand);
        break;
    case OPERAND_SET: write_set_operand(program, operand, text); break;
    case OPERAND_INT_TABLE:
    case OPERAND_SET_TABLE: text_format(text, "table%u", operand); break;
    case OPERAND_INT_FIELD:
    case OPERAND_SET_FIELD: text_add(text, program->fields[operand].name); break;
    case OPERAND_FUNCTION: text_format(text, "%s#%u", program->functions[operand].name, operand); break;
    case OPERAND_NOTE: write_quoted(program->notes[operand].text, text); break;
    case OPERAND_NONE: break;
    }
}

static void write_instruction(const Program *program, const Instruction *instruction, Text *text) {
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    if (info->result != OPERAND_NONE) {
        write_operand(program, info->result, instruction->result, text);
        text_add(text, " = ");
    }
    text_add(text, info->text);
    for (int i = 0; i < OPERAND_COUNT && info->operands[i] != OPERAND_NONE; i++) {
        text_add(text, i ? ", " : " ");
        write_operand(program, info->operands[i], instruction->operands[i], text);
    }
    const Note *note = info->operands[0] == OPERAND_NOTE ? &program->notes[instruction->operands[0]] : NULL;
    if (note && *note->file)
        text_format(text, "  ; %s:%u", note->file, note->line);
    text_add_char(text, '\n');
}

static void write_function(const Program *program, uint32_t index, Text *text) {
    const Function *function = &program->functions[index];
    text_format(text, "\nfunction %s#%u%s: %u integer and %u set registers", function->name, index,
                function->is_recursive ? ", recursive" : "", function->int_registers,
                function->set_registers);
    for (int entry = 0; entry < ENTRY_TOTAL; entry++)
        if (program->entries[entry] == index)
            text_format(text, ", entry %s", ENTRY_NAMES[entry]);
    text_add_char(text, '\n');
    int depth = 1;
    for (uint32_t i = 0; i < function->length; i++) {
        const Opcode opcode = function->code[i].opcode;
        depth -= opcode == OP_END || opcode == OP_ELSE;
        text_format(text, "%5u%*s", i, depth * INDENT, "");
        write_instruction(program, &function->code[i], text);
        depth += opcode_info(opcode)->effect == EFFECT_BLOCK || opcode == OP_ELSE;
    }
}

void listing_write(const Program *program, Text *text) {
    write_heading(program, text);
    for (uint32_t i = 0; i < program->kind_count; i++)
        write_kind(&program->kinds[i], text);
    text_format(text, "\nstate of %u bytes, the first %u its identity\n", program->state_size,
                program->identity_size);
    for (uint32_t i = 0; i < program->field_count; i++)
        write_field(&program->fields[i], text);
    text_add_char(text, '\n');
    for (uint32_t i = 0; i < program->rule_count; i++)
        write_rule(program, i, text);
    text_add_char(text, '\n');
    for (uint32_t i = 0; i < program->symmetry_count; i++) {
        text_add(text, "symmetry ");
        symmetry_describe(program, &program->symmetries[i], text);
        text_add(text, i + 1 < program->symmetry_count ? "\n" : "\n\n");
    }
    write_constants(program, text);
    for (uint32_t i = 0; i < program->function_count; i++)
        write_function(program, i, text);
}
