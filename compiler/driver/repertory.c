#include "compiler/driver/repertory.h"

#include <stdio.h>
#include <stdlib.h>

#include "compiler/driver/bundle.h"
#include "compiler/driver/report.h"
#include "compiler/syntax/parse.h"
#include "runtime/engine/engine.h"
#include "runtime/mappings/positional.h"

enum { MOST_VARIED = 3, LARGEST_VALUE = 26, MOST_CANDIDATES = 64, NUMBER_SIZE = 24 };

/* A bundled game that is not positional shows it early. */
enum { CHECKED_NODES = 50000 };

bool rival_open(Rival *rival, const CompileRequest *request, Error *error) {
    text_add(&rival->name, request->path);
    rival->setting_count = request->setting_count;
    Compilation *compilation = compile(request);
    if (!compilation)
        return error_out_of_memory(error);
    rival->program = compilation_take_program(compilation, error);
    compilation_free(compilation);
    rival->game = rival->program ? engine_open(rival->program, ENGINE_INTERPRETER, NULL, error) : NULL;
    if (!rival->game)
        return false;
    rival->referee = referee_new(rival->game, 0);
    return rival->referee || error_out_of_memory(error);
}

void rival_close(Rival *rival) {
    family_free(&rival->family);
    referee_free(rival->referee);
    engine_close(rival->game);
    program_free(rival->program);
    text_free(&rival->name);
    memset(rival, 0, sizeof *rival);
}

static uint32_t smallest_set(const Family *family) {
    uint32_t smallest = UINT32_MAX;
    for (uint32_t i = 0; i < family->counts[0]; i++) {
        const uint32_t size = set_count(family_set(family, 0, i), family->words);
        smallest = size < smallest ? size : smallest;
    }
    return smallest;
}

/* Reading is quicker than play, so it goes first, and most games that differ are told apart by their smallest
 * sets. */
static bool find_sets(Rival *rival, const Family *family, Budget *budget, Error *error) {
    if (!positional_read(&rival->family, rival->referee, budget, error))
        return false;
    if (family->origin != SETS_FROM_PLAY || smallest_set(family) != smallest_set(&rival->family))
        return true;
    Inspection inspection = {0};
    family_free(&rival->family);
    const bool is_found =
        family_begin(&rival->family, rival->referee, error) &&
        positional_find(&rival->family, rival->referee, (Allowance){.whole = budget}, &inspection, error);
    inspection_free(&inspection);
    return is_found;
}

/* A game whose sets cannot be found simply does not match. */
bool rival_match(Rival *rival, const Family *family, Allowance allowance, Error *error) {
    const Budget *budget = allowance.whole;
    Error ignored = {0};
    Budget own = {.memory_limit = budget->memory_limit, .interrupted = budget->interrupted};
    budget_start(&own);
    Inspection inspection = {0};
    const bool is_alike = family_begin(&rival->family, rival->referee, &ignored) &&
                          rival->family.cells.count == family->cells.count &&
                          find_sets(rival, family, &own, &ignored);
    const bool is_done = !is_alike || canonical_match(family, &rival->family, &rival->bijection, error);
    allowance.whole = &own;
    if (rival->bijection.is_found)
        rival->bijection.is_found =
            positional_check(&rival->family, rival->referee, allowance, &inspection, &ignored) &&
            !inspection.condition;
    rival->is_checked = inspection.is_exhaustive;
    inspection_free(&inspection);
    if (ignored.kind == ERROR_SYSTEM)
        return error_out_of_memory(error);
    return is_done && (!own.stop || budget_error(&own, error));
}

/* A bundled game, with the params that are whole numbers and the least value of each. */
typedef struct {
    const char *name;
    uint32_t param_count;
    Setting settings[MOST_VARIED];
    int64_t least[MOST_VARIED];
    char values[MOST_VARIED][NUMBER_SIZE];
} Candidate;

/* One with a mapping is left out, since its image is among the others. */
static bool may_be_image(const Node *node) {
    const NodeKind kind = node->kind;
    return kind != NODE_VARIABLE && kind != NODE_STEP && kind != NODE_MAPPING && kind != NODE_HOOK &&
           !(kind == NODE_PIECE && node->items.count) && !(kind == NODE_GAME && node->right);
}

static bool read_candidate(const BundledFile *file, Arena *arena, Candidate *candidate) {
    size_t length = 0;
    const char *name = bundle_source_name(file, EXAMPLE_FOLDER, &length);
    if (!name)
        return false;
    const Source source = {.path = file->path, .text = file->text, .length = file->length};
    const Nodes nodes = parse_source(&source, &(Diagnostics){.arena = arena})->items;
    *candidate = (Candidate){.name = arena_string(arena, name, length)};
    for (uint32_t i = 0; i < nodes.count; i++) {
        const Node *node = nodes.items[i];
        if (!may_be_image(node))
            return false;
        const Node *least = node->kind == NODE_PARAM && node->domain ? node->domain->left : NULL;
        if (least && least->kind == NODE_NUMBER && candidate->param_count < MOST_VARIED) {
            candidate->settings[candidate->param_count].name = node->name->text;
            candidate->least[candidate->param_count++] = least->number;
        }
    }
    return true;
}

typedef struct {
    Rival *rival;
    const Family *family;
    Budget *budget;
    Candidate candidates[MOST_CANDIDATES];
    uint32_t count;
} Search;

static void gather_candidates(Search *search, Arena *arena) {
    for (const BundledFile *file = bundled_files; file->path && search->count < MOST_CANDIDATES; file++)
        search->count += read_candidate(file, arena, &search->candidates[search->count]);
}

/* Tries a game with so many of its settings, and gives its number of cells, or 0 if it has none. */
static bool try_game(Search *search, const Candidate *candidate, size_t setting_count, size_t *cells,
                     Error *error) {
    const CompileRequest request = {
        .path = candidate->name, .settings = candidate->settings, .setting_count = setting_count};
    Error ignored = {0};
    const Allowance allowance = {.whole = search->budget, .nodes = CHECKED_NODES};
    const bool is_done = !rival_open(search->rival, &request, &ignored) ||
                         rival_match(search->rival, search->family, allowance, error);
    *cells = search->rival->family.cells.count;
    if (!search->rival->bijection.is_found)
        rival_close(search->rival);
    return is_done;
}

/* Raises a param, and for each value those after it, until there are too many cells or it is seen to add none
 * that are lacking. `*fewest` is the number of cells with all of them at their least. */
static bool vary(Search *search, Candidate *candidate, uint32_t index, size_t *fewest, Error *error) {
    if (index == candidate->param_count)
        return try_game(search, candidate, index, fewest, error);
    const size_t wanted = search->family->cells.count;
    size_t before = 0;
    candidate->settings[index].value = candidate->values[index];
    for (int64_t value = candidate->least[index];
         value <= LARGEST_VALUE && !search->rival->bijection.is_found; value++) {
        size_t cells = 0;
        snprintf(candidate->values[index], NUMBER_SIZE, "%lld", (long long)value);
        if (!vary(search, candidate, index + 1, &cells, error))
            return false;
        *fewest = value == candidate->least[index] ? cells : *fewest;
        if (cells > wanted || (cells == before && (cells < wanted || value > smallest_set(search->family))))
            break;
        before = cells;
    }
    return true;
}

static bool search_candidates(void *context, Diagnostics *diagnostics, Error *error) {
    Search *search = context;
    size_t cells = 0;
    bool is_done = true;
    gather_candidates(search, diagnostics->arena);
    for (uint32_t i = 0; is_done && i < search->count && !search->rival->bijection.is_found; i++)
        is_done = try_game(search, &search->candidates[i], 0, &cells, error);
    for (uint32_t varied = 1; varied <= MOST_VARIED; varied++)
        for (uint32_t i = 0; is_done && i < search->count && !search->rival->bijection.is_found; i++)
            if (search->candidates[i].param_count == varied)
                is_done = vary(search, &search->candidates[i], 0, &cells, error);
    return is_done;
}

bool repertory_search(Rival *rival, const Family *family, Command *command, Error *error) {
    Search search = {.rival = rival, .family = family, .budget = &command->budget};
    return report_work(command, search_candidates, &search, error);
}
