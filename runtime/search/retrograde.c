#include "runtime/search/retrograde.h"

enum { CHECK_INTERVAL = 4096 };

/* The won states whose sources have yet to hear of it, to be taken in order of turns to the end. A
 * move into the middle of a turn adds none, so such a state goes first: on a stack, at the far end. */
typedef struct {
    StateNumber *numbers;
    size_t head, tail, top, size;
} Agenda;

static void agenda_add(Agenda *agenda, StateNumber number, Vertex vertex) {
    agenda->numbers[vertex.is_mid_turn ? --agenda->top : agenda->tail++] = number;
}

static StateNumber agenda_take(Agenda *agenda) {
    if (agenda->top < agenda->size)
        return agenda->numbers[agenda->top++];
    return agenda->head < agenda->tail ? agenda->numbers[agenda->head++] : NO_STATE;
}

/* A source is won at once by its mover; by the other side only when no other move is left. */
static void tell_sources(Graph *graph, Agenda *agenda, StateNumber number) {
    const Vertex won = *graph_vertex(graph, number);
    const uint32_t turns = vertex_turns_before(won);
    for (Sources sources = edges_sources(&graph->edges, number); sources_next(&sources);) {
        Vertex *source = graph_vertex(graph, sources.source);
        if (source->verdict != VERDICT_ONGOING)
            continue;
        if (won.verdict != VERDICT_WIN + source->mover && --source->number)
            continue;
        source->verdict = won.verdict;
        source->number = turns;
        agenda_add(agenda, sources.source, *source);
    }
}

bool retrograde_analyse(Graph *graph) {
    Budget *budget = graph->budget;
    budget->activity = "working backwards";
    const size_t count = graph->store.count;
    Block numbers = {0};
    if (!edges_reverse(&graph->edges) || !block_make(&numbers, count * sizeof(StateNumber), budget))
        return false;
    Agenda agenda = {.numbers = numbers.bytes, .top = count, .size = count};
    for (StateNumber number = 0; number < count; number++)
        if (vertex_is_won(*graph_vertex(graph, number)))
            agenda_add(&agenda, number, *graph_vertex(graph, number));
    size_t told = 0;
    for (StateNumber number = agenda_take(&agenda); number != NO_STATE; number = agenda_take(&agenda)) {
        if (++told % CHECK_INTERVAL == 0 && !budget_check(budget))
            break;
        tell_sources(graph, &agenda, number);
    }
    block_free(&numbers, budget);
    edges_free(&graph->edges);
    return budget->stop == STOP_NONE;
}
