#include "runtime/search/exact/keeper.h"

enum { NODES_BETWEEN_LOOKS = 1 << 10, RECORDS_A_PIECE = 1 << 10 };

static const char NAME[] = "search";
static const char ENDING[] = "table";

/* The first piece of the file. The passes follow, and then pieces of records, of which the last is empty. */
typedef struct {
    uint64_t nodes, bucket_count;
    uint32_t has_cycles, has_margins;
} Record;

static void put_table(CheckpointFile *file, const Transpositions *table) {
    Transposition piece[RECORDS_A_PIECE];
    size_t count = 0;
    for (size_t i = 0; i < table->bucket_count * BUCKET_RECORDS; i++) {
        if (table->records[i].work)
            piece[count++] = table->records[i];
        if (count == RECORDS_A_PIECE) {
            checkpoint_put(file, piece, sizeof piece);
            count = 0;
        }
    }
    if (count)
        checkpoint_put(file, piece, count * sizeof *piece);
    checkpoint_put(file, piece, 0);
}

static bool save(const Prover *prover) {
    Keeper *keeper = prover->keeper;
    const Record record = {keeper->earlier_nodes + prover->budget->nodes, prover->table.bucket_count,
                           prover->has_cycles, prover->has_margins};
    CheckpointFile file;
    checkpoint_begin_saving(keeper->checkpoint);
    checkpoint_create(&file, keeper->checkpoint, NAME, ENDING, &keeper->failure);
    checkpoint_put(&file, &record, sizeof record);
    checkpoint_put(&file, prover->closed.bytes, ((size_t)prover->pass_count + 1) * sizeof(bool));
    put_table(&file, &prover->table);
    const bool is_saved = checkpoint_commit(&file);
    checkpoint_end_saving(keeper->checkpoint);
    return is_saved;
}

/* There is no pass 0, so it is never closed. */
static bool take_passes(CheckpointFile *file, Prover *prover) {
    size_t count = 0;
    if (!checkpoint_take_array(file, &prover->closed, sizeof(bool), &count, prover->budget))
        return false;
    const uint8_t *flags = prover->closed.bytes;
    bool is_sound = count && count <= UINT32_MAX && !flags[0];
    for (size_t i = 0; i < count; i++)
        is_sound &= flags[i] <= 1;
    prover->pass_count = (uint32_t)count - 1;
    return checkpoint_require(file, is_sound);
}

static void take_table(CheckpointFile *file, Prover *prover) {
    Block piece = {0};
    for (size_t count = 1;
         count && checkpoint_take_array(file, &piece, sizeof(Transposition), &count, prover->budget);) {
        Transposition *records = piece.bytes;
        for (Transposition *record = records; record < records + count; record++) {
            if (!checkpoint_require(file, record->work && record->pass <= prover->pass_count))
                break;
            proof_numbers_forget_line(record);
            *transpositions_claim(&prover->table, (WideHash){record->check, record->place}, 0) = *record;
        }
    }
    block_free(&piece, prover->budget);
}

bool keeper_begin(Keeper *keeper, Prover *prover, const SolveRequest *request, Error *error) {
    *keeper = (Keeper){.checkpoint = request->facilities ? request->facilities->checkpoint : NULL};
    if (!keeper->checkpoint)
        return true;
    CheckpointFile file;
    Record record = {0};
    if (checkpoint_read(&file, keeper->checkpoint, NAME, ENDING, error) &&
        checkpoint_take(&file, &record, sizeof record) && take_passes(&file, prover)) {
        const size_t records = file.left / sizeof(Transposition);
        transpositions_expect(&prover->table, records < record.bucket_count ? records : record.bucket_count);
        take_table(&file, prover);
        keeper->is_resumed = true;
    }
    if (!checkpoint_finish(&file))
        return false;
    prover->has_cycles = record.has_cycles;
    prover->has_margins = record.has_margins;
    prover->keeper = keeper;
    keeper->earlier_nodes = record.nodes;
    keeper->checkpoint->resumed_nodes += record.nodes;
    return true;
}

void keeper_look(Prover *prover) {
    Keeper *keeper = prover->keeper;
    if (prover->budget->nodes < keeper->next_look || prover_is_stopped(prover))
        return;
    keeper->next_look = prover->budget->nodes + NODES_BETWEEN_LOOKS;
    if (checkpoint_is_due(keeper->checkpoint) && !save(prover))
        budget_halt(prover->budget, STOP_INTERRUPT);
}

/* A search that ran out of memory may have left a position's moves half listed. */
bool keeper_end(Prover *prover, bool is_done, Error *error) {
    Keeper *keeper = prover->keeper;
    if (!keeper)
        return is_done;
    /* The search believes its table, so what looks like a fault of the rules may come from there. */
    if (!is_done && keeper->is_resumed && error->kind == ERROR_INPUT)
        error_prefix(error, "in the search resumed from %s: ", keeper->checkpoint->folder);
    const bool is_sound = prover->budget->stop != STOP_MEMORY && (is_done || error->kind == ERROR_BUDGET);
    if (keeper->failure.kind == ERROR_NONE && (!is_sound || save(prover)))
        return is_done;
    *error = keeper->failure;
    return false;
}
