#include "runtime/mappings/link.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum { MOVES_LISTED_A_NODE = 32 };

/* The link's scratch states of the image; the source has one. */
enum { IMAGE_FOCUS, IMAGE_NEXT, IMAGE_SCRATCH_COUNT };

bool mapping_find(const Program *program, const char *name, size_t length, uint32_t *index, Error *error) {
    const uint32_t count = program->claims ? program->claims->mapping_count : 0;
    for (*index = 0; *index < count; ++*index) {
        const char *own = program->claims->mappings[*index].name;
        if (strlen(own) == length && memcmp(own, name, length) == 0)
            return true;
    }
    error_set(error, ERROR_USAGE, "%s has no mapping named `%.*s`", program->title, (int)length, name);
    for (uint32_t i = 0; i < count; i++)
        error_append(error, "%s%s", i ? ", " : "; it has ", program->claims->mappings[i].name);
    if (!count || memchr(name, '.', length))
        error_append(error, "; to use a file of mappings, give it in place of the game");
    return false;
}

bool mapping_suits(const Program *program, Error *error) {
    if (program->turn_order == TURNS_TOGETHER)
        return error_set(error, ERROR_INPUT,
                         "in %s both sides move at once, which no claim or mapping covers", program->title);
    if (program->repetition == REPETITION_DECIDES || program->repetition == REPETITION_FORBIDDEN)
        return error_set(error, ERROR_INPUT,
                         "in %s the rule on repetition is more than a draw, and claims and mappings speak of "
                         "positions alone",
                         program->title);
    return true;
}

bool link_open(Link *link, const Game *game, uint32_t index, Error *error) {
    const Mapping *mapping = &game->program->claims->mappings[index];
    *link = (Link){.mapping = mapping,
                   .index = index,
                   .source = referee_new(game, 0),
                   .image = referee_new(game->images[index], 0),
                   .reader = referee_new(game->readers[index], 0),
                   .source_scratch = state_new(game->program, 1),
                   .image_scratch = state_new(mapping->image, IMAGE_SCRATCH_COUNT)};
    if (!link->source || !link->image || !link->reader || !link->source_scratch || !link->image_scratch)
        return error_out_of_memory(error);
    return mapping_suits(game->program, error) && mapping_suits(mapping->image, error);
}

void link_close(Link *link) {
    referee_free(link->source);
    referee_free(link->image);
    referee_free(link->reader);
    move_list_free(&link->numbers);
    move_list_free(&link->candidates);
    free(link->source_scratch);
    free(link->image_scratch);
    *link = (Link){0};
}

bool link_has_fault(const Link *link) {
    return referee_has_fault(link->source) || referee_has_fault(link->reader) ||
           referee_has_fault(link->image);
}

bool link_check(Link *link, Error *error) {
    if (!link_has_fault(link))
        return true;
    Referee *const referees[] = {link->image, link->reader, link->source};
    for (size_t i = 0; i < sizeof referees / sizeof(Referee *); i++)
        if (referee_has_fault(referees[i]))
            referee_take_fault(referees[i], error);
    return error_prefix(error, "under the mapping %s: ", link->mapping->name);
}

void state_after(Referee *referee, const State *state, Move move, State *next) {
    state_copy(referee->program, next, state);
    referee_apply(referee, next, move);
}

void moves_list(Referee *referee, const State *state, MoveList *moves, Budget *budget) {
    moves->count = 0;
    budget_spend(budget, referee_moves(referee, state, moves) / MOVES_LISTED_A_NODE);
}

size_t moves_find(const MoveList *moves, Move move) {
    size_t place = 0;
    while (place < moves->count && moves->moves[place] != move)
        place++;
    return place;
}

static int64_t last_argument(const Program *program, Move move) {
    const Rule *rule = &program->rules[move_rule(move)];
    return rule->parameter_count ? move_argument(move, &rule->parameters[rule->parameter_count - 1]) : 0;
}

size_t moves_prefer(const Program *program, MoveList *moves, const Program *other, Move hint) {
    const int64_t wanted = last_argument(other, hint);
    size_t count = 0;
    for (size_t i = 0; i < moves->count; i++) {
        const Move move = moves->moves[i];
        if (last_argument(program, move) == wanted) {
            moves->moves[i] = moves->moves[count];
            moves->moves[count++] = move;
        }
    }
    return count;
}

static size_t tell(Link *link, const State *state, Ask ask, Move move) {
    return referee_tell(link->source, state, ask + (int64_t)ASK_TOTAL * link->index, move, &link->numbers);
}

static void export(Link *link, const State *state) {
    link->numbers.count = 0;
    tell(link, state, ASK_EXPORTS, 0);
}

static State *image_scratch(const Link *link, size_t which) {
    return state_at(link->mapping->image, link->image_scratch, which);
}

void link_build(Link *link, const State *state, State *image) {
    const Program *program = link->mapping->image;
    const int mover = state_mover(link->source->program, state);
    export(link, state);
    referee_blank(link->image, image);
    state_put_integer(image, &program->fields[program->mover_field], 0, mover);
    referee_read(link->reader, image, ASK_BUILD, &link->numbers);
    referee_settle(link->image, image);
}

void link_focus(Link *link, const State *state) {
    if (link->mapping->has_function)
        link_build(link, state, image_scratch(link, IMAGE_FOCUS));
    else if (link->mapping->has_relation)
        export(link, state);
}

bool link_relates(Link *link, const State *image) {
    if (link->mapping->has_function)
        return state_equal(link->mapping->image, image, image_scratch(link, IMAGE_FOCUS));
    return !link->mapping->has_relation ||
           referee_read(link->reader, (State *)image, ASK_RELATED, &link->numbers);
}

Move link_translate(Link *link, const State *state, Move move, const State *image) {
    export(link, state);
    if (!tell(link, state, ASK_MOVE, move))
        return NO_MOVE;
    return referee_read(link->reader, (State *)image, ASK_IMAGE_MOVE, &link->numbers);
}

int64_t link_rank(Link *link, const State *state) {
    return referee_read(link->source, (State *)state, ASK_RANK + (int64_t)ASK_TOTAL * link->index,
                        &link->numbers);
}

Move link_lower(Link *link, const State *state, Move move, const State *image, Budget *budget) {
    MoveList *moves = &link->candidates;
    const Move named = link->mapping->has_moves ? link_translate(link, state, move, image) : NO_MOVE;
    state_after(link->source, state, move, link->source_scratch);
    link_focus(link, link->source_scratch);
    moves_list(link->image, image, moves, budget);
    moves_prefer(link->mapping->image, moves, link->source->program, move);
    State *next = image_scratch(link, IMAGE_NEXT);
    for (size_t i = 0; i < moves->count; i++) {
        if (link->mapping->has_moves && moves->moves[i] != named)
            continue;
        if (!budget_spend(budget, 1))
            break;
        state_after(link->image, image, moves->moves[i], next);
        if (link_relates(link, next))
            return moves->moves[i];
    }
    return NO_MOVE;
}

Move link_lift(Link *link, const State *state, const State *image, Move image_move, Budget *budget) {
    MoveList *moves = &link->candidates;
    State *next = image_scratch(link, IMAGE_NEXT);
    state_after(link->image, image, image_move, next);
    moves_list(link->source, state, moves, budget);
    moves_prefer(link->source->program, moves, link->mapping->image, image_move);
    for (size_t i = 0; i < moves->count && budget_spend(budget, 1); i++) {
        if (link->mapping->has_moves && link_translate(link, state, moves->moves[i], image) != image_move)
            continue;
        state_after(link->source, state, moves->moves[i], link->source_scratch);
        link_focus(link, link->source_scratch);
        if (link_relates(link, next))
            return moves->moves[i];
    }
    return NO_MOVE;
}
