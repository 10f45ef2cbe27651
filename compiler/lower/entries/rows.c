#include "compiler/lower/entries/rows.h"

#include "compiler/lower/expression.h"
#include "compiler/lower/rules.h"

enum { MOST_RUNS = 16, FEWEST_WORDS = 5 /* a narrower set is shifted whole in no more time */ };

/* The runs of one length, in one set, of which a condition wants any. */
typedef struct {
    Run items[MOST_RUNS];
    uint32_t count;
} Runs;

struct Rows {
    const Term *condition;
    Cell earlier; /* the set as it was */
    int64_t length;
    uint32_t run_count;
    uint32_t stars;            /* by point: the points of every run through it */
    uint32_t lines[MOST_RUNS]; /* by point: which of those lie along one direction, a bit for each */
};

static bool add_runs(const Builder *code, Set set, Runs *runs) {
    const Run run = facts_of(code, set).run;
    if (!run.length) {
        const Instruction made = definition_of(code, OPERAND_SET, set.operand);
        return made.opcode == OP_UNION && add_runs(code, (Set){made.operands[0]}, runs) &&
               add_runs(code, (Set){made.operands[1]}, runs);
    }
    if (runs->count == MOST_RUNS)
        return false;
    runs->items[runs->count++] = run;
    return run.base.operand == runs->items[0].base.operand && run.length == runs->items[0].length;
}

static bool find_runs(Lowering *lowering, const Term *condition, Runs *runs) {
    const Instruction made =
        definition_of(lowering->code, OPERAND_INT, lower_scalar(lowering, condition).operand);
    runs->count = 0;
    return made.opcode == OP_ANY && add_runs(lowering->code, (Set){made.operands[0]}, runs);
}

/* Adds the points of the runs through `point`. Fails unless any `length` of them in a row are a run. */
static bool add_line(const Builder *code, Run run, Point point, Word *line) {
    const uint32_t words = code->program->board.words;
    int stretches = 0;
    bool was_end = false;
    for (int64_t ahead = 0; ahead < run.length; ahead++) {
        const int64_t end = point + ahead * run.distance;
        const int64_t start = end - (run.length - 1) * run.distance;
        const bool is_end = set_has(known_words(code, run.mask), end, words) && start >= 0 &&
                            start < (int64_t)words * WORD_BITS;
        stretches += is_end && !was_end;
        was_end = is_end;
        for (int64_t back = 0; is_end && back < run.length; back++)
            set_add(line, (Point)(end - back * run.distance));
    }
    return stretches <= 1;
}

static bool make_tables(Lowering *lowering, const Runs *runs, Rows *rows) {
    Builder *code = lowering->code;
    const uint32_t words = lowering->program->board.words;
    const uint32_t slots = lowering->program->board.slots;
    Word *stars = ARENA_ARRAY(lowering->arena, Word, (size_t)slots * words);
    Word *places = ARENA_ARRAY(lowering->arena, Word, (size_t)slots * runs->count);
    Word *line = new_words(code);
    for (uint32_t point = 0; point < slots; point++) {
        Word *star = stars + (size_t)point * words;
        for (uint32_t i = 0; i < runs->count; i++)
            if (!add_line(code, runs->items[i], (Point)point, star))
                return false;
        for (uint32_t i = 0; i < runs->count; i++) {
            set_clear(line, words);
            add_line(code, runs->items[i], (Point)point, line);
            places[(size_t)i * slots + point] = set_extract(line, star, words);
        }
    }
    rows->stars = constant_table(code, true, stars, slots);
    for (uint32_t i = 0; i < runs->count; i++)
        rows->lines[i] = constant_table(code, false, places + (size_t)i * slots, slots);
    return true;
}

/* All the lines go side by side in one integer, each with a spare bit after it. */
static bool fits_an_integer(const Runs *runs) {
    return 2 * runs->items[0].length * runs->count < WORD_BITS;
}

Rows *watch_rows(Lowering *lowering, const Term *condition) {
    Builder *code = lowering->code;
    const Board *board = &lowering->program->board;
    if (!uses_pass(code, PASS_ROWS) || board->words < FEWEST_WORDS || board->slots > LARGEST_TABLED_BOARD)
        return NULL;
    Runs runs;
    const Rehearsal rehearsal = begin_rehearsal(lowering);
    const bool has_runs = find_runs(lowering, condition, &runs);
    end_rehearsal(lowering);
    Rows *rows = ARENA_NEW(lowering->arena, Rows);
    if (!has_runs || !is_faultless(lowering, rehearsal) || !fits_an_integer(&runs) ||
        !find_runs(lowering, condition, &runs) || !make_tables(lowering, &runs, rows))
        return NULL;
    rows->condition = condition;
    rows->earlier = set_cell(code, runs.items[0].base);
    rows->length = runs.items[0].length;
    rows->run_count = runs.count;
    return rows;
}

static Int has_row_through(Builder *code, const Rows *rows, Set set, Int point) {
    const Int star = extracted(code, set, table_row(code, rows->stars, point));
    Int ends = constant(code, 0);
    for (uint32_t i = 0; i < rows->run_count; i++) {
        const Int line = arithmetic(code, OP_GATHER, star, table_entry(code, rows->lines[i], point));
        ends = arithmetic(code, OP_OR, ends, times_number(code, line, INT64_C(1) << 2 * rows->length * i));
    }
    for (int64_t length = 1; length < rows->length;) {
        const int64_t more = 2 * length <= rows->length ? length : rows->length - length;
        ends = arithmetic(code, OP_AND, ends, arithmetic(code, OP_SHIFT_RIGHT, ends, constant(code, more)));
        length += more;
    }
    return negation(code, equals_number(code, ends, 0));
}

/* The whole test is written out only to find its set, and then goes unused. */
Int has_new_row(Lowering *lowering, const Rows *rows, Int likely) {
    Builder *code = lowering->code;
    Runs runs;
    if (!find_runs(lowering, rows->condition, &runs))
        return lower_scalar(lowering, rows->condition);
    const Set set = runs.items[0].base;
    const Set fresh = subtract(code, set, read_set(code, rows->earlier));
    const Set others = subtract(code, fresh, single(code, likely));
    const Cell holds = int_cell(code, has_row_through(code, rows, set, likely));
    const uint32_t depth = block_depth(code);
    write_cell(code, rows->earlier, set.operand);
    begin_if(code, has_any(code, others));
    const Int has_row = has_row_through(code, rows, set, begin_each(code, others, KEEPS_STATE));
    write_cell(code, holds, either(code, read_int(code, holds, (Bounds){0, 1}), has_row).operand);
    end_blocks_to(code, depth);
    return read_int(code, holds, (Bounds){0, 1});
}

/* The move may be by any rule, so a copy is unpacked, whose instructions no rule's own arguments share. */
static Int guessed_argument(Lowering *lowering, const RuleParameter *parameter, Int move) {
    const Int *known = known_argument(lowering, parameter, move);
    if (known)
        return *known;
    return unpacked_argument(lowering, parameter, (Int){emit(lowering->code, OP_COPY, move.operand, 0, 0)});
}

Int likely_point(Lowering *lowering, Int move) {
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++)
        for (uint32_t i = rule->encoding->parameter_count; rule->is_offered && i-- > 0;)
            if (rule->encoding->parameters[i].domain.type == DOMAIN_POINT)
                return guessed_argument(lowering, &rule->encoding->parameters[i], move);
    return constant(lowering->code, NOWHERE);
}
