#include "runtime/search/tables/census.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum { OBSERVED_MOVES = 3000, LONGEST_OBSERVED_GAME = 300, BECOMES_PARAMETER = 2 };

/* The guesses name the stored tables, so no budget may cut them short; this bounds them in a wide game. */
enum { MOST_MOVES_LISTED = 1 << 22 };

uint32_t count_pieces(const Program *program, const State *state) {
    uint32_t count = 0;
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        if (field->role == FIELD_PIECES)
            count += set_count(state_set(state, field, 0), program->board.words);
        for (uint32_t unit = 0; field->role == FIELD_UNITS && unit < field->length; unit++)
            count += state_integer(state, field, unit) != NOWHERE;
    }
    return count;
}

static Haunts *new_haunts(Census *census) {
    const Board *board = &census->program->board;
    Haunts *haunts = ARENA_NEW(&census->arena, Haunts);
    if (!haunts)
        return NULL;
    haunts->set = ARENA_ARRAY(&census->arena, Word, board->words);
    haunts->points = ARENA_ARRAY(&census->arena, Point, (size_t)board->words * WORD_BITS);
    haunts->places = ARENA_ARRAY(&census->arena, uint16_t, (size_t)board->words * WORD_BITS);
    return haunts->set && haunts->points && haunts->places ? haunts : NULL;
}

static bool add_holders(Census *census, int kind, int side) {
    const Program *program = census->program;
    const Field *field = &program->fields[program->kinds[kind].fields[side]];
    Haunts *haunts = new_haunts(census);
    const uint32_t count = program->orders_units ? field->length : 1;
    for (uint32_t element = 0; element < count; element++) {
        const uint32_t index = census->holder_count++;
        const uint32_t rival = side ? index - count : index + count;
        census->holders[index] = (Holder){
            .field = field,
            .element = element,
            .length = field->length / count,
            .offset = field->offset + element * field->size,
            .kind = kind,
            .side = side,
            .rival = program->kinds[kind].is_neutral ? index : rival,
            .haunts = haunts,
        };
    }
    return haunts;
}

static bool find_holders(Census *census) {
    const Program *program = census->program;
    size_t count = 0;
    for (uint32_t kind = 0; kind < program->kind_count; kind++)
        for (int side = 0; side < SIDE_COUNT; side++)
            count += program->fields[program->kinds[kind].fields[side]].length;
    census->holders = ARENA_ARRAY(&census->arena, Holder, count + 1);
    bool has_memory = census->holders;
    for (int kind = 0; kind < (int)program->kind_count; kind++)
        for (int side = 0; has_memory && side < (program->kinds[kind].is_neutral ? 1 : SIDE_COUNT); side++)
            has_memory = add_holders(census, kind, side);
    return has_memory;
}

static void fill_mask(Word *mask, const Field *field, int byte) {
    memset((char *)mask + field->offset, byte, (size_t)field->size * field->length);
}

static bool is_blank(const Census *census, const State *state, const Field *field) {
    return memcmp((const char *)state + field->offset, (const char *)census->blank + field->offset,
                  (size_t)field->size * field->length) == 0;
}

static bool holds_no_points(const Program *program, const State *state, const Field *field) {
    if (field->domain.type == DOMAIN_SET)
        return !set_any(state_set(state, field, 0), field->length * program->board.words);
    for (uint32_t element = 0; element < field->length; element++)
        if (state_integer(state, field, element) != NOWHERE)
            return false;
    return field->domain.type == DOMAIN_POINT;
}

static void sort_variables(Census *census, const State *start) {
    const Program *program = census->program;
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        if (field->role != FIELD_MOVER && field->role != FIELD_VARIABLE && field->role != FIELD_TURN)
            continue;
        const bool is_fleeting = holds_no_points(program, start, field) && is_blank(census, start, field);
        fill_mask(field->role == FIELD_TURN || is_fleeting ? census->passing : census->lasting, field, 0xff);
    }
}

bool census_make_lasting(Census *census, const State *state) {
    const Program *program = census->program;
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        if (field->role == FIELD_VARIABLE && !is_blank(census, state, field)) {
            fill_mask(census->passing, field, 0);
            fill_mask(census->lasting, field, 0xff);
        }
    }
    return !census_is_passing(census, state);
}

/* Adds the points of the holder's pieces to `set`. */
static void add_held(const Census *census, const Holder *holder, const State *state, Word *set) {
    const Board *board = &census->program->board;
    if (holder->field->role == FIELD_PIECES) {
        set_union(set, set, state_set(state, holder->field, 0), board->words);
        return;
    }
    for (uint32_t unit = holder->element; unit < holder->element + holder->length; unit++) {
        const int64_t point = state_integer(state, holder->field, unit);
        if (point >= 0 && point < board->slots)
            set_add(set, (Point)point);
    }
}

static void observe_games(Census *census, Referee *referee, State *state) {
    Random random = random_from_seed(0);
    MoveList moves = {0};
    size_t listed = 0;
    for (uint32_t played = 0, length = 0;
         played < OBSERVED_MOVES && listed < MOST_MOVES_LISTED && !referee_has_fault(referee); played++) {
        for (const Holder *holder = census->holders; holder < census->holders + census->holder_count;
             holder++)
            add_held(census, holder, state, holder->haunts->set);
        moves.count = 0;
        listed += referee_moves(referee, state, &moves);
        if (moves.count && ++length < LONGEST_OBSERVED_GAME) {
            referee_apply(referee, state, moves.moves[random_below(&random, (uint32_t)moves.count)]);
        } else {
            referee_start(referee, state);
            length = 0;
        }
    }
    move_list_free(&moves);
}

bool kind_can_change(const Program *program, int kind) {
    for (const Rule *rule = program->rules; rule < program->rules + program->rule_count; rule++)
        if (rule->kind == kind && rule->parameter_count > BECOMES_PARAMETER)
            return true;
    return false;
}

/* Adds all that the piece can reach, except where it aims to become another and was never seen. */
static void spread(Census *census, Referee *referee, const Holder *holder) {
    const uint32_t words = census->program->board.words;
    Word *set = holder->haunts->set;
    Word *reached = census->points[0];
    Word *shunned = census->points[1];
    set_clear(shunned, words);
    if (kind_can_change(census->program, holder->kind))
        referee_aims(referee, census->blank, holder->kind, holder->side, shunned);
    for (uint32_t count = 0; count < set_count(set, words);) {
        count = set_count(set, words);
        for (int mode = 0; mode <= REACH_CAPTURING; mode++) {
            referee_reach(referee, census->blank, holder->kind, holder->side, mode, set, NULL, reached);
            set_subtract(reached, reached, shunned, words);
            set_union(set, set, reached, words);
        }
    }
}

static void list_haunts(Census *census, Referee *referee, const Holder *holder, bool is_anywhere) {
    const Board *board = &census->program->board;
    Haunts *haunts = holder->haunts;
    if (is_anywhere || !census->program->kinds[holder->kind].has_reach) {
        set_subtract(census->points[0], board->points, board->obstacles, board->words);
        set_union(haunts->set, haunts->set, census->points[0], board->words);
    } else {
        spread(census, referee, holder);
    }
    set_intersect(haunts->set, haunts->set, board->points, board->words);
    haunts->count = 0;
    memset(haunts->places, 0xff, (size_t)board->words * WORD_BITS * sizeof *haunts->places);
    SET_FOR_EACH (point, haunts->set, board->words) {
        haunts->places[point] = (uint16_t)haunts->count;
        haunts->points[haunts->count++] = point;
    }
}

/* A fault here only spoils a guess. Returns false if it was for want of memory. */
static bool forget_fault(Referee *referee) {
    Error error = {0};
    if (referee_has_fault(referee))
        referee_take_fault(referee, &error);
    return error.kind != ERROR_SYSTEM;
}

/* Loaded code may leave pieces in its blank state, and then there would be no room for a table's. */
static void make_blank(Census *census, Referee *referee) {
    referee_blank(referee, census->blank);
    for (const Holder *holder = census->holders; holder < census->holders + census->holder_count; holder++)
        fill_mask((Word *)census->blank, holder->field, holder->field->role == FIELD_UNITS ? NOWHERE : 0);
}

bool census_open(Census *census, Referee *referee) {
    const Program *program = referee->program;
    const size_t state_words = program->state_size / sizeof(Word);
    *census = (Census){.program = program, .words = program->identity_size / sizeof(Word)};
    State *state = (State *)ARENA_ARRAY(&census->arena, Word, state_words);
    census->blank = (State *)ARENA_ARRAY(&census->arena, Word, state_words);
    census->lasting = ARENA_ARRAY(&census->arena, Word, state_words);
    census->passing = ARENA_ARRAY(&census->arena, Word, state_words);
    census->points[0] = ARENA_ARRAY(&census->arena, Word, program->board.words);
    census->points[1] = ARENA_ARRAY(&census->arena, Word, program->board.words);
    if (!state || !census->blank || !census->lasting || !census->passing || !census->points[0] ||
        !census->points[1] || !find_holders(census))
        return false;
    make_blank(census, referee);
    referee_start(referee, state);
    sort_variables(census, state);
    observe_games(census, referee, state);
    for (const Holder *holder = census->holders; holder < census->holders + census->holder_count; holder++)
        if (!holder->element)
            list_haunts(census, referee, holder, false);
    return forget_fault(referee);
}

bool census_is_stray(const Census *census, const State *state) {
    const uint32_t words = census->program->board.words;
    for (const Holder *holder = census->holders; holder < census->holders + census->holder_count; holder++) {
        const Field *field = holder->field;
        if (field->role == FIELD_PIECES) {
            const Word *held = state_set(state, field, 0);
            if (set_within(held, census->program->board.points, words) &&
                !set_within(held, holder->haunts->set, words))
                return true;
            continue;
        }
        for (uint32_t unit = holder->element; unit < holder->element + holder->length; unit++) {
            const int64_t point = state_integer(state, field, unit);
            if (set_has(census->program->board.points, point, words) &&
                !set_has(holder->haunts->set, point, words))
                return true;
        }
    }
    return false;
}

void census_widen(Census *census, Referee *referee, const State *state) {
    const uint32_t words = census->program->board.words;
    for (const Holder *holder = census->holders; holder < census->holders + census->holder_count; holder++) {
        Haunts *haunts = holder->haunts;
        add_held(census, holder, state, haunts->set);
        if (set_count(haunts->set, words) == haunts->count)
            continue;
        list_haunts(census, referee, holder, haunts->was_widened);
        haunts->was_widened = true;
    }
    forget_fault(referee);
}

bool census_is_passing(const Census *census, const State *state) {
    Word difference = 0;
    for (size_t i = 0; i < census->words; i++)
        difference |= (((const Word *)state)[i] ^ ((const Word *)census->blank)[i]) & census->passing[i];
    return difference;
}

static uint32_t count_held(const Holder *holder, const State *state, uint32_t words) {
    uint32_t count = 0;
    if (holder->field->role == FIELD_UNITS) {
        for (uint32_t i = 0; i < holder->length && count <= MOST_PIECES; i++)
            count += state_integer(state, holder->field, holder->element + i) != NOWHERE;
        return count;
    }
    const Word *set = (const Word *)((const char *)state + holder->offset);
    for (uint32_t word = 0; word < words; word++)
        for (Word members = set[word]; members && count <= MOST_PIECES; members &= members - 1)
            count++;
    return count;
}

void census_material(const Census *census, const State *state, Word *material) {
    const uint32_t words = census->program->board.words;
    for (size_t i = 0; i < census->words; i++)
        material[i] = ((const Word *)state)[i] & census->lasting[i];
    for (const Holder *holder = census->holders; holder < census->holders + census->holder_count; holder++)
        ((uint8_t *)material)[holder->offset] = (uint8_t)count_held(holder, state, words);
}

uint32_t census_held(const Word *material, const Holder *holder) {
    return ((const uint8_t *)material)[holder->offset];
}

void census_clear_board(const Census *census, const Word *material, State *state) {
    state_copy(census->program, state, census->blank);
    Word *words = (Word *)state;
    for (size_t i = 0; i < census->words; i++)
        words[i] = (words[i] & ~census->lasting[i]) | (material[i] & census->lasting[i]);
}

void census_put(const Holder *holder, State *state, Point point) {
    if (holder->field->role == FIELD_PIECES) {
        set_add((Word *)((char *)state + holder->offset), point);
        return;
    }
    uint32_t unit = holder->element;
    while (state_integer(state, holder->field, unit) != NOWHERE)
        unit++;
    state_put_integer(state, holder->field, unit, point);
}

void census_free(Census *census) {
    arena_free(&census->arena);
}
