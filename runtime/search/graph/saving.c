#include "runtime/search/graph/saving.h"

#include <inttypes.h>

#include "runtime/base/hash.h"
#include "runtime/search/graph/spill.h"

enum { NAME_SIZE = 48, KEPT_GENERATIONS = 2 };

static const char *const endings[KEPT_GENERATIONS] = {"even", "odd"};

/* The first piece of the file. Each shard's progress, keys, journals, oddities and vertices follow. */
typedef struct {
    uint64_t generation, log_length;
    uint64_t nodes, depth;
    uint32_t shard_bits, stage, turns;
    uint32_t stamp; /* shared by the files that the ranks wrote together; 0 for one process */
} Record;

typedef struct {
    char text[NAME_SIZE];
} Name;

/* Graphs that would hold different things have different files. */
static Name name_of(const Graph *graph) {
    const GraphRequest *request = &graph->request;
    Name name;
    const int length = snprintf(name.text, sizeof name.text, "%s%s",
                                request->detail == GRAPH_WITH_VALUES ? "retrograde" : "count",
                                graph->folding.merges_units ? "-merged" : "");
    if (request->most_states)
        snprintf(name.text + length, sizeof name.text - (size_t)length, "-%" PRIu64, request->most_states);
    return name;
}

/* Returns how many of a shard's vertices are filled in. */
static size_t judged_count(const Graph *graph, const Shard *shard) {
    if (graph->request.detail != GRAPH_WITH_VALUES)
        return 0;
    return graph->stage == STAGE_EXPLORING ? shard->progress.expanded : shard->progress.count;
}

static Stop limit_passed(const Graph *graph) {
    Budget probe = graph->limits;
    probe.nodes = graph->budget->nodes;
    probe.report = NULL;
    budget_check(&probe);
    return probe.stop;
}

bool saving_is_due(const Graph *graph) {
    return graph->checkpoint &&
           cluster_greatest(graph->cluster, checkpoint_is_due(graph->checkpoint) || limit_passed(graph));
}

/* Two jobs count their generations alike, so only this tells their files apart. */
static uint32_t make_stamp(const Graph *graph) {
    const double now = clock_read(NULL);
    return graph->cluster ? (uint32_t)cluster_sum(graph->cluster, (uint32_t)hash_bytes(&now, sizeof now)) : 0;
}

static bool write_file(Graph *graph, uint32_t stamp) {
    const Record record = {
        .generation = graph->generation + 1,
        .log_length = graph->log.length,
        .nodes = graph->budget->nodes - graph->first_node,
        .depth = graph->summary->depth,
        .shard_bits = graph->shard_bits,
        .stage = graph->stage,
        .turns = graph->turns,
        .stamp = stamp,
    };
    CheckpointFile file;
    checkpoint_create(&file, graph->checkpoint, name_of(graph).text,
                      endings[record.generation % KEPT_GENERATIONS], &graph->failure);
    checkpoint_put(&file, &record, sizeof record);
    for (const Shard *shard = graph->shards; shard < graph->shards + graph->shard_count; shard++) {
        checkpoint_put(&file, &shard->progress, sizeof shard->progress);
        checkpoint_put(&file, shard->keys.block.bytes, shard->keys.count * sizeof(Stretch));
        checkpoint_put(&file, shard->journals.block.bytes, shard->journals.count * sizeof(Stretch));
        checkpoint_put(&file, shard->oddities.bytes, shard->oddity_count * sizeof(Oddity));
        checkpoint_put(&file, shard->vertices.bytes, judged_count(graph, shard) * sizeof(Vertex));
    }
    return checkpoint_commit(&file) || budget_halt(graph->budget, STOP_MEMORY);
}

static void log_shard(void *context, const Worker *worker, uint32_t index) {
    Graph *graph = context;
    spill_log(graph, &graph->shards[index], worker->budget);
}

bool saving_save(Graph *graph) {
    Budget *budget = graph->budget;
    if (!graph->checkpoint)
        return true;
    checkpoint_begin_saving(graph->checkpoint);
    const uint32_t stamp = make_stamp(graph);
    graph_run(graph, graph->request.threads, graph->shard_count, log_shard, graph);
    if (budget->stop == STOP_NONE && spool_flush(&graph->log, budget))
        write_file(graph, stamp);
    if (!cluster_goes_on(graph->cluster, budget))
        return false;
    graph->generation++;
    checkpoint_end_saving(graph->checkpoint);
    const Stage last = graph->request.detail == GRAPH_WITH_VALUES ? STAGE_SOLVED : STAGE_EXPLORED;
    const Stop stop = graph->stage == last ? STOP_NONE : limit_passed(graph);
    if (stop != STOP_NONE)
        budget_halt(budget, stop);
    return cluster_goes_on(graph->cluster, budget);
}

/* Opens one of the two files and reads its record, whose generation is 0 if there is none. */
static bool open_file(Graph *graph, size_t turn, CheckpointFile *file, Record *record) {
    *record = (Record){0};
    return checkpoint_read(file, graph->checkpoint, name_of(graph).text, endings[turn], &graph->failure) &&
           checkpoint_take(file, record, sizeof *record) &&
           checkpoint_require(file, record->generation && record->generation <= INT64_MAX &&
                                        record->generation % KEPT_GENERATIONS == turn &&
                                        record->shard_bits <= MOST_SHARD_BITS &&
                                        record->stage <= STAGE_SOLVED &&
                                        record->turns <= GREATEST_VERTEX_NUMBER);
}

static void finish_file(Graph *graph, CheckpointFile *file) {
    if (!checkpoint_finish(file))
        budget_halt(graph->budget, STOP_MEMORY);
}

/* Finds the last generation that every rank has. One rank can be ahead of another by one at most. */
static bool choose_generation(Graph *graph) {
    uint64_t newest = 0;
    for (size_t turn = 0; turn < KEPT_GENERATIONS && graph->budget->stop == STOP_NONE; turn++) {
        CheckpointFile file;
        Record record;
        if (open_file(graph, turn, &file, &record) && record.generation > newest)
            newest = record.generation;
        finish_file(graph, &file);
    }
    if (!cluster_goes_on(graph->cluster, graph->budget))
        return false;
    graph->generation = INT64_MAX - cluster_greatest(graph->cluster, INT64_MAX - newest);
    if (cluster_greatest(graph->cluster, newest) - graph->generation > 1 && newest == graph->generation) {
        error_set(&graph->failure, ERROR_INPUT, "the checkpoint in %s lacks this rank's latest files",
                  graph->checkpoint->folder);
        budget_halt(graph->budget, STOP_MEMORY);
    }
    if (!cluster_goes_on(graph->cluster, graph->budget))
        return false;
    if (newest > graph->generation)
        checkpoint_remove(graph->checkpoint, name_of(graph).text, endings[newest % KEPT_GENERATIONS]);
    return true;
}

static bool has_sound_keys(const Graph *graph, const Shard *shard, uint64_t log_length) {
    const ShardProgress *progress = &shard->progress;
    uint64_t count = 0;
    for (size_t i = 0; i < shard->keys.count; i++) {
        const Stretch stretch = reel_at(&shard->keys, i);
        if (!stretch.label || stretch.label > progress->width || !stretch.length ||
            stretch.length > log_length || stretch.length % (stretch.label * sizeof(Word)))
            return false;
        count += stretch.length / sizeof(Word) / stretch.label;
    }
    return count == progress->count && progress->width <= packer_most_words(graph->packer) &&
           progress->expanded <= progress->layer_end && progress->layer_end <= progress->count;
}

static bool has_sound_oddities(const Shard *shard) {
    const Oddity *oddities = shard->oddities.bytes;
    for (size_t i = 0; i < shard->oddity_count; i++)
        if (oddities[i].number >= shard->progress.count)
            return false;
    return true;
}

static bool read_shard(Graph *graph, Shard *shard, CheckpointFile *file, uint64_t log_length) {
    Budget *budget = graph->budget;
    size_t judged = 0;
    shard->is_evicted = true;
    const bool is_read =
        checkpoint_take(file, &shard->progress, sizeof shard->progress) &&
        checkpoint_take_array(file, &shard->keys.block, sizeof(Stretch), &shard->keys.count, budget) &&
        checkpoint_take_array(file, &shard->journals.block, sizeof(Stretch), &shard->journals.count,
                              budget) &&
        checkpoint_take_array(file, &shard->oddities, sizeof(Oddity), &shard->oddity_count, budget) &&
        checkpoint_take_array(file, &shard->vertices, sizeof(Vertex), &judged, budget) &&
        checkpoint_require(file, judged == judged_count(graph, shard) &&
                                     has_sound_keys(graph, shard, log_length) && has_sound_oddities(shard));
    shard->logged = shard->inherited = shard->progress.count;
    return is_read && (graph->request.detail != GRAPH_WITH_VALUES ||
                       block_fit(&shard->vertices, shard->progress.count * sizeof(Vertex), budget));
}

/* A failure stops the budget. */
static void read_file(Graph *graph, Record *record) {
    CheckpointFile file;
    const bool is_open = open_file(graph, graph->generation % KEPT_GENERATIONS, &file, record);
    bool is_read = checkpoint_require(&file, is_open && record->generation == graph->generation) &&
                   graph_make_shards(graph, record->shard_bits);
    graph->stage = is_read ? (Stage)record->stage : STAGE_EXPLORING;
    for (uint32_t index = 0; is_read && index < graph->shard_count; index++)
        is_read = read_shard(graph, &graph->shards[index], &file, record->log_length);
    finish_file(graph, &file);
}

static bool open_log(Graph *graph, uint64_t length) {
    Text path = {0};
    checkpoint_path(graph->checkpoint, name_of(graph).text, "log", &path);
    const bool is_open = path.failed ? budget_halt(graph->budget, STOP_MEMORY)
                                     : spool_open(&graph->log, path.bytes, length, graph->budget);
    text_free(&path);
    return is_open;
}

/* Only exploring needs the keys at once. */
static void recall_shards(Graph *graph) {
    size_t more = spill_catching_up_size(graph);
    for (uint32_t index = 0; index < graph->shard_count && graph->stage == STAGE_EXPLORING; index++) {
        Shard *shard = &graph->shards[index];
        more += store_size_for(shard->progress.count, 0);
        if (spill_is_needed(graph, more) ? !spill_open(graph) : !spill_recall(graph, shard, graph->budget))
            return;
    }
}

/* Folders on local disks may have come from different jobs, whose states are numbered differently. */
static bool is_from_one_job(Graph *graph, uint32_t stamp) {
    if (!cluster_goes_on(graph->cluster, graph->budget))
        return false;
    if (cluster_greatest(graph->cluster, stamp) != stamp) {
        error_set(&graph->failure, ERROR_INPUT, "the checkpoint in %s mixes the files of different jobs",
                  graph->checkpoint->folder);
        budget_halt(graph->budget, STOP_MEMORY);
    }
    return cluster_goes_on(graph->cluster, graph->budget);
}

bool saving_resume(Graph *graph) {
    if (!graph->checkpoint)
        return true;
    if (!choose_generation(graph))
        return false;
    Record record = {0};
    if (graph->generation)
        read_file(graph, &record);
    if (is_from_one_job(graph, record.stamp) && open_log(graph, record.log_length))
        recall_shards(graph);
    graph->turns = record.turns;
    graph->summary->depth = record.depth;
    graph->first_node -= record.nodes;
    graph->checkpoint->resumed_nodes += record.nodes;
    if (cluster_goes_on(graph->cluster, graph->budget))
        return true;
    graph_free_shards(graph);
    return false;
}
