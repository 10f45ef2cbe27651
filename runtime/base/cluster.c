#include "runtime/base/cluster.h"

enum { GATHERED_AT_ONCE = 1 << 14 };

void cluster_combine(const Cluster *cluster, uint64_t *values, size_t count, Combination combination) {
    if (cluster)
        cluster->combine(values, count, combination);
}

uint64_t cluster_sum(const Cluster *cluster, uint64_t value) {
    cluster_combine(cluster, &value, 1, COMBINE_SUM);
    return value;
}

uint64_t cluster_greatest(const Cluster *cluster, uint64_t value) {
    cluster_combine(cluster, &value, 1, COMBINE_GREATEST);
    return value;
}

void cluster_broadcast(const Cluster *cluster, void *bytes, size_t length, unsigned sender) {
    if (cluster)
        cluster->broadcast(bytes, length, sender);
}

bool cluster_agree(const Cluster *cluster, bool is_well, Error *error) {
    if (!cluster)
        return is_well;
    const uint64_t from_last = cluster_greatest(cluster, is_well ? 0 : cluster->size - cluster->rank);
    if (!from_last)
        return true;
    const unsigned first = cluster->size - (unsigned)from_last;
    cluster_broadcast(cluster, error, sizeof *error, first);
    return first && error_prefix(error, "rank %u: ", first);
}

bool cluster_goes_on(const Cluster *cluster, Budget *budget) {
    const Stop stop = (Stop)cluster_greatest(cluster, budget->stop);
    return stop == STOP_NONE || budget_halt(budget, stop);
}

static void gather_from(const Cluster *cluster, unsigned sender, Text *text) {
    uint64_t length = text->length;
    cluster_broadcast(cluster, &length, sizeof length, sender);
    char piece[GATHERED_AT_ONCE];
    for (size_t done = 0; done < length; done += sizeof piece) {
        const size_t size = length - done < sizeof piece ? length - done : sizeof piece;
        cluster_broadcast(cluster, cluster->rank == sender ? text->bytes + done : piece, size, sender);
        if (cluster->rank == 0)
            text_add_bytes(text, piece, size);
    }
}

bool cluster_gather(const Cluster *cluster, Text *text, Error *error) {
    for (unsigned sender = 1; sender < cluster_size(cluster); sender++)
        gather_from(cluster, sender, text);
    return cluster_agree(cluster, !text->failed || error_out_of_memory(error), error);
}
